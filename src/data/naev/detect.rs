//! Telling which era some data is for: by the user's choice, the game's version, a manifest, and last the files.

use super::{Era, Kind};
use crate::{
    base::{
        limits,
        xml::{Document, Element},
    },
    data::layers::{Layer, Layers, Role},
};

/// What one file's spellings say about its era.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Evidence(Option<(Era, &'static str)>);

impl Evidence {
    pub fn of(element: &Element) -> Self {
        let own = match element.name.as_str() {
            "action_speed" => Some((Era::V0_14, "`action_speed`")),
            // Slots and factions have had one all along.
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

/// An era, and how we came by it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Detected {
    pub era: Era,
    pub reason: String,
    /// Whether it was stated, rather than guessed from spellings.
    pub certain: bool,
    /// Whether it holds for every file, even the built-in fleet's.
    pub imposed: bool,
    /// Whether a game of this era lies among the layers.
    pub has_base_game: bool,
}

impl Detected {
    /// `in_game` and `anywhere` are the latest spellings in the game's own layers and in all of the user's.
    pub fn from_layers(layers: &Layers, in_game: Evidence, anywhere: Evidence) -> Self {
        let base = layers.iter().rev().find(|layer| layer.role == Role::Game);
        let (era, reason) = match (layers.game_version(), base) {
            (Some(Era::Naikari), _) => (Era::Naikari, "its VERSION file and its radar stats"),
            (Some(era), _) => (era, "its VERSION file"),
            (None, Some(_)) => guess(layers, in_game.max(Evidence::of_displaced(layers))),
            (None, None) => guess(layers, anywhere),
        };
        let certain = layers.game_version().is_some();
        let found = Self { era, reason: reason.to_owned(), certain, imposed: false, has_base_game: base.is_some() };
        // A game that was asked for is the one that runs. One that merely lies on this computer is not.
        let is_merely_installed = base.is_some_and(|base| base.discovered);
        if certain && !is_merely_installed {
            return found;
        }
        let mut asked_for = layers.iter().rev().filter(|layer| !layer.discovered);
        match asked_for.find_map(|layer| Some((layer.nearest_supported(era)?, layer.plugin_name()?))) {
            Some((claimed, name)) if claimed != era || reason == NO_EVIDENCE => Self {
                era: claimed,
                reason: format!("the manifest of {name}"),
                certain: false,
                has_base_game: found.has_base_game && !is_merely_installed,
                ..found
            },
            _ => found,
        }
    }

    /// Puts `era` in place of what was found.
    pub fn impose(&mut self, era: Era, reason: &str) {
        *self = Self { era, reason: reason.to_owned(), certain: true, imposed: true, ..*self };
    }
}

const NO_EVIDENCE: &str = "the default";

fn guess(layers: &Layers, Evidence(spelling): Evidence) -> (Era, &'static str) {
    let has_game = layers.iter().any(|layer| layer.role == Role::Game);
    let telling =
        || layers.iter().filter(|layer| if has_game { layer.role == Role::Game } else { layer.role != Role::BuiltIn });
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
    by_files.max(spelling).unwrap_or((Era::BUILT_IN, NO_EVIDENCE))
}
