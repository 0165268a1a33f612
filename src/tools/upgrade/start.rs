//! The era that an upgrade starts from, and so which values it converts.

use std::{collections::BTreeMap, sync::Arc};

use crate::{
    data::{
        catalogue::{Catalogue, DataFile},
        layers::{Layer, Role},
        naev::Era,
    },
    tools::dating::{Spelt, claimed},
};

/// What is known of the era that a plugin is written for.
pub(super) struct Start {
    /// The earliest era that it says it is for. The steps begin there.
    pub claimed: Era,
    /// The earliest and the latest era that it can be for, once its spellings are taken in.
    pub earliest: Era,
    latest: Era,
    /// Whether the era was taken from the game beneath, as the plugin itself does not say.
    is_borrowed: bool,
    pub spelt: Spelt,
    /// By path.
    files: BTreeMap<String, Spelt>,
}

/// What becomes of the values in one file that change on entering one era.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Convert,
    Leave,
    /// The same two, where something speaks against it, so that each value is listed.
    ConvertAndList,
    LeaveAndList,
    /// Nothing tells, so the user must.
    Ask,
}

impl Start {
    pub fn of(catalogue: &Catalogue, layer: &Layer, files: &[Arc<DataFile>], to: Era) -> Self {
        let files: BTreeMap<String, Spelt> =
            files.iter().map(|file| (file.source.origin.path.clone(), Spelt::of(file))).collect();
        let spelt = Spelt::common(files.values().copied());
        let (mut claimed, mut latest) = claimed(layer);
        // The manifest wins over an earlier `--era`, so that running the same command again converts nothing twice.
        if let Some(chosen) = catalogue.choices.era {
            claimed = if layer.states_era() { claimed.max(chosen) } else { chosen };
            latest = claimed;
        }
        let mut earliest = if claimed == latest { claimed } else { claimed.max(spelt.first) };
        latest = if spelt.last >= earliest { latest.min(spelt.last) } else { latest }.max(earliest);
        let is_named_game = |game: &&Layer| game.role == Role::Game && !game.discovered && game.name != layer.name;
        let beneath = catalogue.layers.iter().rev().filter(is_named_game).find_map(Layer::version);
        let borrowed = beneath.filter(|game| earliest < latest && (earliest..=latest).contains(game) && *game < to);
        (earliest, latest) = borrowed.map_or((earliest, latest), |game| (game, game));
        Self { claimed, earliest, latest, is_borrowed: borrowed.is_some(), spelt, files }
    }

    /// Whether the file at `path` is known to be written for `era` or a later one.
    pub fn has_reached(&self, path: &str, era: Era) -> bool {
        era <= self.earliest || self.files.get(path).is_some_and(|file| era <= file.first)
    }

    pub fn verdict(&self, path: &str, entered: Era) -> Verdict {
        let file = self.files.get(path).unwrap_or(&self.spelt);
        let is_own_spelling = entered <= file.first && self.earliest > self.claimed;
        match self.has_reached(path, entered) {
            true if file.last < entered => Verdict::LeaveAndList,
            true if entered <= self.claimed || is_own_spelling => Verdict::Leave,
            true => Verdict::LeaveAndList,
            false if entered <= self.latest => Verdict::Ask,
            false if self.is_borrowed || entered <= self.spelt.first => Verdict::ConvertAndList,
            false => Verdict::Convert,
        }
    }

    /// Such as "Naev 0.10 to 0.12".
    pub fn range(&self) -> String {
        format!("{} to {}", self.earliest.game(), self.latest)
    }
}
