//! Decides the era that an upgrade starts from, and so which values it converts.

use crate::tools::{
    dating::{AllowedEras, claimed},
    prelude::*,
};

/// What is known of the era that a plugin is written for.
pub(super) struct Start {
    /// The earliest era that the plugin says it is for. The steps begin there.
    pub claimed: Era,
    /// The plugin can be for any era from `earliest` to `latest`, given its claim and its spellings.
    pub earliest: Era,
    pub latest: Era,
    /// Whether the era was taken from the game beneath, as the plugin itself does not say.
    is_from_game: bool,
    /// The eras that the spellings of all the files allow.
    pub allowed: AllowedEras,
    /// The same for each file, by its path.
    files: BTreeMap<String, AllowedEras>,
}

/// What becomes of the values in one file that change on entering one era.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Verdict {
    Convert,
    Leave,
    /// This and the next also list each value, because the plugin gives conflicting signs of its era.
    ConvertAndList,
    LeaveAndList,
    /// Nothing tells the file's era, so the user must.
    Ask,
}

impl Start {
    pub fn of(catalogue: &Catalogue, layer: &Layer, files: &[Arc<DataFile>], to: Era) -> Self {
        let files: BTreeMap<String, AllowedEras> =
            files.iter().map(|file| (file.source.origin.path.clone(), AllowedEras::of(file))).collect();
        let allowed = AllowedEras::common(files.values().copied());
        let (mut claimed, mut latest) = claimed(layer);
        // The manifest wins over an earlier `--era`, so that running the same command again converts nothing twice.
        if let Some(chosen) = catalogue.choices.era {
            claimed = if layer.states_era() { claimed.max(chosen) } else { chosen };
            latest = claimed;
        }
        let mut earliest = if claimed == latest { claimed } else { claimed.max(allowed.first) };
        latest = if allowed.last >= earliest { latest.min(allowed.last) } else { latest }.max(earliest);
        let is_named_game = |game: &&Layer| !game.discovered && game.name != layer.name;
        let beneath = catalogue.layers.games().rev().filter(is_named_game).find_map(Layer::version);
        let from_game = beneath.filter(|game| earliest < latest && (earliest..=latest).contains(game) && *game < to);
        (earliest, latest) = from_game.map_or((earliest, latest), |game| (game, game));
        Self { claimed, earliest, latest, is_from_game: from_game.is_some(), allowed, files }
    }

    /// Whether the file at `path` is known to be written for `era` or a later one.
    pub fn has_reached(&self, path: &str, era: Era) -> bool {
        era <= self.earliest || self.files.get(path).is_some_and(|file| era <= file.first)
    }

    /// What to do with the values in the file at `path` that change in the era `entered`.
    pub fn verdict(&self, path: &str, entered: Era) -> Verdict {
        let file = self.files.get(path).unwrap_or(&self.allowed);
        let is_own_spelling = entered <= file.first && self.earliest > self.claimed;
        match self.has_reached(path, entered) {
            true if file.last < entered => Verdict::LeaveAndList,
            true if entered <= self.claimed || is_own_spelling => Verdict::Leave,
            true => Verdict::LeaveAndList,
            false if entered <= self.latest => Verdict::Ask,
            false if self.is_from_game || entered <= self.allowed.first => Verdict::ConvertAndList,
            false => Verdict::Convert,
        }
    }
}
