//! Decides which era's rules each file is read by. No other module does.
//!
//! The first of these that applies gives the era of the data as a whole:
//!
//! 1. The user's choice, or else the era that the playing demo was flown by. These hold for every file.
//! 2. The `VERSION` file of a game that the user opened.
//! 3. The manifest of a plugin that the user opened (see `claims`).
//! 4. The `VERSION` file of an installed game, or else a guess from the files (see `evidence`).
//!
//! A file may still belong to another era than the whole, as [`Detected::of_file`] says.

mod claims;
mod evidence;

pub(super) use claims::manifest_era;
pub(crate) use evidence::Evidence;

use crate::data::prelude::*;

/// The era of some data, and how it was decided.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Detected {
    pub era: Era,
    /// The end of the phrase "going by…".
    pub reason: String,
    /// Whether the era was stated, rather than guessed from spellings.
    pub certain: bool,
    /// Whether the era holds for every file, whatever its layer says.
    imposed: bool,
    /// Whether a game of this era lies among the layers.
    pub has_base_game: bool,
    /// The era of the topmost game among the layers, whatever the user or a manifest asks for.
    pub game_era: Option<Era>,
}

impl Detected {
    /// What `layers` and their `files` say of their own era.
    pub(super) fn of(layers: &Layers, files: &[&Arc<DataFile>]) -> Self {
        let game = layers.games().next_back();
        let (era, reason) = match layers.game_version() {
            Some(Era::Naikari) => (Era::Naikari, Some("its VERSION file and its radar stats")),
            Some(era) => (era, Some("its VERSION file")),
            None => evidence::guess(layers, files).map_or((Era::BUILT_IN, None), |(era, clue)| (era, Some(clue))),
        };
        let found = Self {
            era,
            reason: reason.unwrap_or("the default").to_owned(),
            certain: layers.game_version().is_some(),
            imposed: false,
            has_base_game: game.is_some(),
            game_era: game.map(|_| era),
        };
        // A game that the user opened is the one that runs. One that merely lies on this computer need not be.
        let is_merely_installed = game.is_some_and(|game| game.discovered);
        if found.certain && !is_merely_installed {
            return found;
        }
        let mut opened = layers.iter().rev().filter(|layer| !layer.discovered);
        match opened.find_map(|layer| Some((layer.nearest_supported(era)?, layer.plugin_name()?))) {
            Some((claimed, name)) if claimed != era || reason.is_none() => Self {
                era: claimed,
                reason: format!("the manifest of {name}"),
                certain: false,
                has_base_game: found.has_base_game && !is_merely_installed,
                ..found
            },
            _ => found,
        }
    }

    /// Puts the user's `chosen` era in force, or else that of a `demo`, which is given with the file of its ship.
    pub(super) fn overrule(&mut self, layers: &Layers, chosen: Option<Era>, demo: Option<(&Origin, Option<Era>)>) {
        let of_demo = demo.and_then(|(ship, era)| {
            // Demos of version 1 name no era. They were flown on a built-in fleet that was written for 0.12.
            let era = era.or(layers.is_of_fleet(ship).then_some(Era::V0_12));
            // If the ship flies by that era anyway, its targets keep their own eras, as when the demo was made.
            era.filter(|era| *era != self.of_file(layers, ship).0)
        });
        if let Some((era, reason)) = chosen.map(|era| (era, "your choice")).or(of_demo.map(|era| (era, "the demo"))) {
            *self = Self { era, reason: reason.to_owned(), certain: true, imposed: true, ..*self };
        }
    }

    /// The era that the file at `origin` is read by, and the reason.
    pub(super) fn of_file(&self, layers: &Layers, origin: &Origin) -> (Era, &str) {
        let claimed = layers.plugin_of_fleet(origin).and_then(|plugin| plugin.nearest_supported(self.era));
        // A plugin for another version may have been opened over the installed game.
        let of_game = layers.game_version().filter(|_| layers.is_in_game(&origin.path));
        match (claimed, of_game) {
            _ if self.imposed => (self.era, &self.reason),
            _ if layers.is_of_fleet(origin) => (Era::BUILT_IN, "the built-in fleet"),
            (Some(claimed), _) if claimed != self.era => (claimed, "its plugin's manifest"),
            (_, Some(version)) if version != self.era => (version, "the game's VERSION file"),
            _ => (self.era, &self.reason),
        }
    }

    /// The era by which the art of the ship at `origin` is found. A built-in ship keeps its art under any rules.
    pub(super) fn of_art(&self, layers: &Layers, origin: &Origin) -> Era {
        if origin.built_in { Era::BUILT_IN } else { self.of_file(layers, origin).0 }
    }

    /// The era of the game among `layers`, if that game could not load the built-in fleet.
    pub(super) fn of_game_unlike_fleet(&self, layers: &Layers) -> Option<Era> {
        let has_game = layers.games().next().is_some();
        Some(layers.game_version().unwrap_or(self.era)).filter(|era| has_game && *era != Era::BUILT_IN)
    }
}
