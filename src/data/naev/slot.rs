//! Reads the slots on a hull, and the slot properties that restrict what they take.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use super::{Entry, Keys, Kind, Point, Rules};
use crate::base::prelude::*;

/// What a slot takes. The kinds are in the order that the game adds outfits up.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(feature = "engine", derive(bevy::reflect::Reflect))]
#[non_exhaustive]
pub enum SlotKind {
    /// Engines, plating and holds.
    Structure,
    /// Core systems, afterburners and other devices.
    Utility,
    /// Guns, launchers and fighter bays.
    Weapon,
}

impl SlotKind {
    pub(crate) const ALL: [Self; 3] = [Self::Structure, Self::Utility, Self::Weapon];

    /// The name of the slot's element in a ship's file.
    pub fn name(self) -> &'static str {
        ["structure", "utility", "weapon"][self as usize]
    }

    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(name))
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Size {
    #[default]
    Small,
    Medium,
    Large,
}

impl Size {
    pub fn name(self) -> &'static str {
        ["small", "medium", "large"][self as usize]
    }

    pub fn named(text: &str) -> Option<Self> {
        [Self::Small, Self::Medium, Self::Large].into_iter().find(|size| size.name().eq_ignore_ascii_case(text))
    }
}

/// Names a slot by its kind and its place among that kind. `index` counts from 0, and text from 1, as in `weapon 2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct SlotId {
    pub kind: SlotKind,
    pub index: usize,
}

impl SlotId {
    pub fn weapon(index: usize) -> Self {
        Self { kind: SlotKind::Weapon, index }
    }
}

impl fmt::Display for SlotId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind.name(), self.index + 1)
    }
}

/// The error of parsing text that is not a [`SlotId`].
#[derive(Debug, thiserror::Error)]
#[error("`{0}` is no slot; write `weapon 1`, `utility 2` or `structure 3`")]
pub(crate) struct UnknownSlot(String);

impl TryFrom<String> for SlotId {
    type Error = UnknownSlot;

    fn try_from(text: String) -> Result<Self, UnknownSlot> {
        let parse = || {
            let (kind, number) = text.trim().split_once([' ', '_', '-'])?;
            Some(Self { kind: SlotKind::named(kind)?, index: number.trim().parse::<usize>().ok()?.checked_sub(1)? })
        };
        parse().ok_or(UnknownSlot(text))
    }
}

impl From<SlotId> for String {
    fn from(id: SlotId) -> Self {
        id.to_string()
    }
}

impl FromStr for SlotId {
    type Err = UnknownSlot;

    fn from_str(text: &str) -> Result<Self, UnknownSlot> {
        text.to_owned().try_into()
    }
}

/// A slot as a ship's file gives it. A flag that it leaves out comes from its property.
#[derive(Clone, Debug)]
pub(crate) struct Slot {
    pub id: SlotId,
    /// Where the whole element is written.
    pub at: Location,
    pub size: Size,
    pub states_size: bool,
    pub name: Option<At<String>>,
    pub prop: Option<At<String>>,
    pub exclusive: Option<bool>,
    pub required: Option<bool>,
    pub locked: Option<bool>,
    pub mount: Point,
    /// The outfit that the ship is sold with in this slot.
    pub stock: Option<At<String>>,
}

impl Slot {
    pub(super) fn read(entry: Entry, id: SlotId) -> Option<Self> {
        let size = entry.get("@size").text();
        Some(Self {
            id,
            at: entry.node?.at_whole(),
            states_size: size.is_some(),
            size: size.and_then(|size| Size::named(&size)).unwrap_or_default(),
            name: entry.get("@name").some_text(),
            prop: entry.get("@prop").some_text(),
            exclusive: entry.get("@exclusive").switch(),
            required: entry.get("@required").switch(),
            locked: entry.get("@locked").switch(),
            mount: if id.kind == SlotKind::Weapon { Point::read(entry) } else { Point::default() },
            stock: entry.some_text(),
        })
    }

    /// This slot with the size that it has on a ship of this `class`, which may decide a size that is not stated.
    pub fn sized(&self, class: &str, rules: &Rules) -> Self {
        let size = match class {
            _ if self.states_size || !rules.slots_take_size => self.size,
            "Bulk Carrier" | "Cruiser" | "Carrier" | "Mothership" => Size::Large,
            "Cruise Ship" | "Freighter" | "Destroyer" | "Corvette" | "Armoured Transport" => Size::Medium,
            _ => Size::Small,
        };
        Self { size, ..self.clone() }
    }
}

/// A slot property, which a slot's `prop` names. Its flags are the defaults for such slots.
#[derive(Debug)]
pub(crate) struct SlotProperty {
    pub name: At<String>,

    pub display: Option<String>,
    pub exclusive: bool,
    pub required: bool,
    pub locked: bool,
    /// Words for scripts, such as `secondary`.
    pub tags: Vec<String>,
}

impl SlotProperty {
    pub(super) fn read(root: Entry, name: At<String>) -> Self {
        Self {
            name,
            display: root.get("display").string(),
            exclusive: root.get("exclusive").is_written(),
            required: root.get("required").is_written(),
            locked: root.get("locked").is_written(),
            tags: root.get("tags").children().filter_map(Entry::string).collect(),
        }
    }

    pub(super) fn from_toml(source: &Arc<Source>) -> Result<Self, Diagnostic> {
        let keys = Keys::parse(Kind::Slot.row(), source)?;
        Ok(Self {
            display: keys.get("display")?,
            exclusive: keys.get("exclusive")?.unwrap_or_default(),
            required: keys.get("required")?.unwrap_or_default(),
            locked: keys.get("locked")?.unwrap_or_default(),
            tags: keys.get("tags")?.unwrap_or_default(),
            name: keys.name()?,
        })
    }
}
