//! The versions of the game whose rules differ, and how to tell which one some data is for.

use std::{fmt, str::FromStr};

use crate::{
    base::{limits, xml::Element},
    data::layers::{Layers, Role},
};

/// A span of Naev's history with one set of rules.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Era {
    /// Naev 0.8.
    V0_8,
    /// The Naikari fork, which left between 0.8 and 0.9.
    Naikari,
    /// Naev 0.9 and 0.10.
    V0_9,
    /// Naev 0.11.
    V0_11,
    /// Naev 0.12.
    V0_12,
    /// Naev 0.13.
    V0_13,
    /// Naev 0.14.
    V0_14,
}

impl Era {
    #[cfg(any(feature = "engine", test))]
    pub(crate) const ALL: [Self; 7] =
        [Self::V0_8, Self::Naikari, Self::V0_9, Self::V0_11, Self::V0_12, Self::V0_13, Self::V0_14];
    /// The era that the built-in fleet is written for.
    pub(crate) const BUILT_IN: Self = Self::V0_12;

    fn of_minor(minor: u64) -> Self {
        match minor {
            ..=8 => Self::V0_8,
            9 | 10 => Self::V0_9,
            11 => Self::V0_11,
            12 => Self::V0_12,
            13 => Self::V0_13,
            _ => Self::V0_14,
        }
    }

    fn of_version(version: &str) -> Option<Self> {
        let minor = version.trim_start_matches(|c: char| !c.is_ascii_digit()).strip_prefix("0.")?;
        minor.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok().map(Self::of_minor)
    }

    /// The game's name with its version, for a sentence.
    pub(crate) fn game(self) -> String {
        if self == Self::Naikari { self.to_string() } else { format!("Naev {self}") }
    }

    /// The `N` of the latest Naev 0.N in this era.
    pub(crate) fn minor(self) -> u64 {
        [8, 8, 10, 11, 12, 13, 14][self as usize]
    }
}

impl fmt::Display for Era {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(["0.8", "Naikari", "0.9-0.10", "0.11", "0.12", "0.13", "0.14"][*self as usize])
    }
}

impl FromStr for Era {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let known = |era: &Self| *era != Self::V0_14 || text.contains("0.14");
        let fork = text.trim().eq_ignore_ascii_case("naikari").then_some(Self::Naikari);
        fork.or_else(|| Self::of_version(text).filter(known))
            .ok_or_else(|| "the eras are 0.8, naikari, 0.9, 0.10, 0.11, 0.12, 0.13 and 0.14".to_owned())
    }
}

/// A set of eras.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Eras(u8);

impl Eras {
    pub const ALL: Self = Self::between(Era::V0_8, Era::V0_14);

    pub const fn between(first: Era, last: Era) -> Self {
        Self((2 << last as u8) - (1 << first as u8))
    }

    pub const fn since(first: Era) -> Self {
        Self::between(first, Era::V0_14)
    }

    pub const fn until(last: Era) -> Self {
        Self::between(Era::V0_8, last)
    }

    pub const fn without(self, era: Era) -> Self {
        Self(self.0 & !(1 << era as u8))
    }

    pub fn contains(self, era: Era) -> bool {
        self.0 & (1 << era as u8) != 0
    }
}

/// What one file's spellings say about its era.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Evidence(Option<(Era, &'static str)>);

impl Evidence {
    pub fn of(element: &Element) -> Self {
        let own = match element.name.as_str() {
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
}

/// An era, and how we came by it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Detected {
    pub era: Era,
    pub reason: String,
    /// Whether it was stated, rather than guessed from spellings.
    pub certain: bool,
    /// Whether a game of this era lies among the layers.
    pub has_base_game: bool,
}

impl Detected {
    /// `in_game` and `anywhere` are the latest spellings in the game's own layers and in all of the user's.
    pub fn from_layers(layers: &Layers, chosen: Option<Era>, in_game: Evidence, anywhere: Evidence) -> Self {
        let base = layers.iter().rev().find(|layer| layer.role == Role::Game);
        let mut detected = match base {
            Some(_) => Self::of_game(layers, in_game),
            None => Self::guess(layers, anywhere),
        };
        // A game that was asked for is the one that runs. One that merely lies on this computer is not.
        let asked_for = layers.iter().rev().filter(|layer| !layer.discovered);
        if let Some(manifest) = asked_for.filter_map(|layer| layer.manifest.as_ref()).next()
            && base.is_none_or(|base| base.discovered)
            && let Some(supported) = manifest.supports(detected.era.minor())
            && let Some(earliest) = (9..=14).find(|&minor| manifest.supports(minor) == Some(true))
            && !supported
        {
            let reason = format!("the manifest of {}", manifest.name);
            detected = Self { era: Era::of_minor(earliest), reason, certain: false, has_base_game: false };
        }
        match chosen {
            Some(era) => Self { era, reason: "your choice".to_owned(), certain: true, ..detected },
            None => detected,
        }
    }

    fn of_game(layers: &Layers, evidence: Evidence) -> Self {
        let version = layers.read("VERSION", limits::TEXT_BYTES).ok();
        let guess = Self::guess(layers, evidence);
        match version.and_then(|(_, bytes)| Era::of_version(&String::from_utf8_lossy(&bytes))) {
            // Naikari numbers its own releases.
            Some(era) if !layers.has("trails.xml") => {
                Self { era, reason: "its VERSION file".to_owned(), certain: true, has_base_game: true }
            }
            _ => Self { has_base_game: true, ..guess },
        }
    }

    fn guess(layers: &Layers, Evidence(spelling): Evidence) -> Self {
        let has_game = layers.iter().any(|layer| layer.role == Role::Game);
        let telling = || {
            layers.iter().filter(|layer| if has_game { layer.role == Role::Game } else { layer.role != Role::BuiltIn })
        };
        let has =
            |prefix: &str, suffix: &str| telling().any(|layer| layer.list(prefix).any(|path| path.ends_with(suffix)));
        let by_files = [
            (has("slots/", ".toml"), Era::V0_14, "slot files in TOML"),
            (
                has("start.toml", "") || has("constants.lua", "") || has("plugin.toml", ""),
                Era::V0_13,
                "TOML and constants files",
            ),
            (has("gfx/ship3d/", ""), Era::V0_12, "3D models"),
            (has("trails.xml", ""), Era::Naikari, "a single trails.xml"),
            (has("trails/", "") || has("slots/", ""), Era::V0_9, "its trails and slots folders"),
            (has("slots.xml", ""), Era::V0_8, "a single slots.xml and no trails"),
        ];
        let by_files = by_files.into_iter().find(|(found, ..)| *found).map(|(_, era, reason)| (era, reason));
        let (era, reason) = by_files.max(spelling).unwrap_or((Era::BUILT_IN, "the default"));
        Self { era, reason: reason.to_owned(), certain: false, has_base_game: false }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn eras_parse_from_any_release_number_and_from_their_own_names() {
        assert_eq!("0.8.2+dev".parse(), Ok(Era::V0_8));
        assert_eq!("0.10".parse(), Ok(Era::V0_9));
        assert!("0.99".parse::<Era>().is_err());
        for era in Era::ALL {
            assert_eq!(era.to_string().parse(), Ok(era));
        }
    }
}
