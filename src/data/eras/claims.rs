//! What a layer says of its own era: a game in its `VERSION` file, and a plugin in its manifest.

use crate::data::prelude::*;

/// How many of a game's ships are read in order to tell Naikari from Naev.
const SAMPLED_SHIPS: usize = 8;

/// The era whose kind of manifest counts for `plugin`, given the user's `chosen` era and the `game` beneath it.
/// With none, the plugin's newest manifest counts.
pub(crate) fn manifest_era(
    plugin: &Layer,
    chosen: Option<Era>,
    game: Option<Era>,
    is_game_merely_installed: bool,
) -> Option<Era> {
    // A plugin that the user opened need not be for the game that happens to be installed.
    let applies = |&era: &Era| !is_game_merely_installed || plugin.discovered || plugin.supports(era) != Some(false);
    chosen.or(game.filter(applies))
}

impl Layer {
    /// The era that its `VERSION` file names.
    pub fn version(&self) -> Option<Era> {
        let era = Era::of_version(&self.text("VERSION")?)?;
        // Naikari numbers its own releases. It keeps its files as 0.9 does, but each of its ships has radar.
        let mut ships = self.list("ships/").take(SAMPLED_SHIPS).filter_map(|path| self.text(path));
        let is_fork = self.has("trails.xml") && ships.any(|ship| ship.contains("<rdr_"));
        Some(if is_fork { Era::Naikari } else { era })
    }

    /// Whether the layer claims to be for `era`, or `None` if it does not say. The manifest that `era` reads is asked
    /// first.
    pub fn supports(&self, era: Era) -> Option<bool> {
        let own = self.manifests.iter().find(|manifest| Some(manifest.file.as_str()) == era.rules().manifest);
        own.or(self.manifests.last())?.supports(era.minor())
    }

    /// The first era that its newest manifest claims.
    pub fn first_supported(&self) -> Option<Era> {
        let manifest = self.manifests.first()?;
        let reads_it = |era: &Era| *era >= if manifest.file == "plugin.toml" { Era::V0_13 } else { Era::V0_10 };
        Era::ALL.into_iter().filter(reads_it).find(|era| manifest.supports(era.minor()) == Some(true))
    }

    /// Whether its `VERSION` or its manifest names any era.
    pub fn states_era(&self) -> bool {
        self.first_supported().is_some() || (self.role == Role::Game && self.version().is_some())
    }

    /// The first and the last era that the layer may be written for, going by its newest manifest. A plugin that asks
    /// for some version or any later one is taken to be written for that version.
    pub fn claimed_eras(&self) -> Option<(Era, Era)> {
        let manifest = self.manifests.first()?;
        let readers = if manifest.file == "plugin.toml" { (Era::V0_13, Era::V0_14) } else { (Era::V0_10, Era::V0_12) };
        let Some(claimed) = self.first_supported() else { return Some(readers) };
        let latest = Era::ALL.into_iter().rfind(|era| manifest.supports(era.minor()) == Some(true));
        Some((claimed, latest.filter(|_| !manifest.has_no_last_version()).unwrap_or(claimed)))
    }

    /// The claimed era nearest to `era`: `era` itself, or else the next later one, or else the latest.
    pub fn nearest_supported(&self, era: Era) -> Option<Era> {
        if !self.supports(era)? {
            let claimed =
                || Era::ALL.into_iter().filter(|&other| other >= Era::V0_9 && self.supports(other) == Some(true));
            return claimed().find(|&other| other > era).or_else(|| claimed().next_back());
        }
        Some(era)
    }
}
