//! Guesses the era of data that does not state one, from its spellings and from how its files are laid out.

use crate::data::{naev::Kind, prelude::*};

/// The earliest era that knows every spelling in a file, with the spelling that shows it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Evidence(Option<(Era, &'static str)>);

impl Evidence {
    pub fn of(element: &Element) -> Self {
        let own = match element.name.as_str() {
            "action_speed" => Some((Era::V0_14, "`action_speed`")),
            // Slots and factions had a `<display>` long before ships and outfits did.
            "ship" | "general" if element.child("display").is_some() => Some((Era::V0_14, "`<display>`")),
            "lua_inline" => Some((Era::V0_13, "`<lua_inline>`")),
            "intrinsics" => Some((Era::V0_13, "`<intrinsics>`")),
            "licence" => Some((Era::V0_13, "`<licence>`")),
            "ship" if element.child("gfx").is_some_and(|gfx| gfx.text.ends_with(".gltf")) => {
                Some((Era::V0_13, "a `.gltf` name"))
            }
            "ship" if element.children.iter().any(|child| child.name == "gfx") => {
                Some((Era::V0_12, "a lower-case `<gfx>`"))
            }
            "ship" if element.attribute("inherits").is_some() => Some((Era::V0_12, "`inherits`")),
            "trail" if element.child("shader").is_some() => Some((Era::V0_12, "a trail's `<shader>`")),
            "accel" | "accel_mod" => Some((Era::V0_11, "`accel`")),
            "rdr_range" | "rdr_scale" => Some((Era::Naikari, "radar stats")),
            "GUI" if element.text == "neo" => Some((Era::Naikari, "the `neo` GUI")),
            _ if element.attribute("prop").is_some_and(|prop| prop.value.ends_with("_secondary")) => {
                Some((Era::V0_13, "secondary slots"))
            }
            _ => None,
        };
        element.children.iter().map(Self::of).fold(Self(own), Self::max)
    }

    /// The first era that reads all of the file.
    pub fn era(self) -> Option<Era> {
        self.0.map(|(era, _)| era)
    }

    /// The latest spelling in the game's files that plugins hide or replace.
    fn of_displaced(layers: &Layers) -> Self {
        let read = |(layer, path): (&Layer, &str)| {
            let bytes = layer.read(path, limits::TEXT_BYTES).ok()?;
            Some(Self::of(&Document::from_bytes(layer.origin(path, 0), &bytes).ok()?.root))
        };
        *layers.displaced_evidence.get_or_init(|| {
            let files = layers.displaced().filter(|(_, path)| Kind::of(path).is_some_and(Kind::is_xml));
            files.filter_map(read).max().unwrap_or_default()
        })
    }
}

/// The latest era that anything in `layers` or their `files` points to, with the clue. A game speaks for all the
/// layers, and with no game the user's own layers do.
pub(super) fn guess(layers: &Layers, files: &[&Arc<DataFile>]) -> Option<(Era, &'static str)> {
    let has_game = layers.games().next().is_some();
    let tells = |layer: &Layer| if has_game { layer.role == Role::Game } else { layer.role != Role::BuiltIn };
    let files = files.iter().filter(|file| layers.at_index(file.source.origin.layer_index).is_some_and(tells));
    let displaced = has_game.then(|| Evidence::of_displaced(layers));
    let Evidence(spelling) = files.map(|file| file.evidence).chain(displaced).max().unwrap_or_default();
    let telling = || layers.iter().filter(|layer| tells(layer));
    let has = |prefix: &str, suffix: &str| telling().any(|layer| layer.list(prefix).any(|path| path.ends_with(suffix)));
    // Naikari keeps its files as 0.9 does, so only its spellings tell the two apart.
    let is_fork = spelling.is_some_and(|(era, _)| era == Era::Naikari);
    let by_files = [
        (has("slots/", ".toml"), Era::V0_14, "slot files in TOML"),
        (
            has("start.toml", "") || has("constants.lua", "") || has("plugin.toml", ""),
            Era::V0_13,
            "TOML and constants files",
        ),
        (has("gfx/ship3d/", ".gltf"), Era::V0_12, "glTF models"),
        (has("trails.xml", "") && !is_fork, Era::V0_9, "a single trails.xml"),
        ((has("trails/", "") || has("slots/", "")) && !is_fork, Era::V0_10, "its trails and slots folders"),
        (has("slots.xml", ""), Era::V0_8, "a single slots.xml and no trails"),
    ];
    let by_files = by_files.into_iter().find(|(found, ..)| *found).map(|(_, era, reason)| (era, reason));
    by_files.max(spelling)
}
