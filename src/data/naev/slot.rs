//! Slots on a hull, and the properties that restrict them.

use std::{fmt, str::FromStr, sync::Arc};

use serde::{Deserialize, Serialize};
use toml::Spanned;

use super::{Point, Rules};
use crate::base::{
    diagnostic::{At, Diagnostic, Location, Source},
    storage,
    xml::{Node, choose},
};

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

    /// The name of its element in a ship's file.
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

    /// That of a slot which gives none, on a ship of this `class`.
    pub fn implied(class: &str, rules: &Rules) -> Self {
        match class {
            _ if !rules.slots_take_size => Self::Small,
            "Bulk Carrier" | "Cruiser" | "Carrier" | "Mothership" => Self::Large,
            "Cruise Ship" | "Freighter" | "Destroyer" | "Corvette" | "Armoured Transport" => Self::Medium,
            _ => Self::Small,
        }
    }

    pub(super) fn named(text: &str) -> Option<Self> {
        choose(text, [Self::Small, Self::Medium, Self::Large].map(|size| (size.name(), size)))
    }
}

/// A slot by its kind and its place among that kind. It is written from 1, as in `weapon 2`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(into = "String", try_from = "String")]
pub(crate) struct SlotId {
    pub kind: SlotKind,
    pub index: usize,
}

impl SlotId {
    #[cfg(any(feature = "engine", test))]
    pub fn weapon(index: usize) -> Self {
        Self { kind: SlotKind::Weapon, index }
    }
}

impl fmt::Display for SlotId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.kind.name(), self.index + 1)
    }
}

impl FromStr for SlotId {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let parse = || {
            let (kind, number) = text.trim().split_once([' ', '_', '-'])?;
            Some(Self { kind: SlotKind::named(kind)?, index: number.trim().parse::<usize>().ok()?.checked_sub(1)? })
        };
        parse().ok_or_else(|| format!("`{text}` is no slot; write `weapon 1`, `utility 2` or `structure 3`"))
    }
}

impl From<SlotId> for String {
    fn from(id: SlotId) -> Self {
        id.to_string()
    }
}

impl TryFrom<String> for SlotId {
    type Error = String;

    fn try_from(text: String) -> Result<Self, String> {
        text.parse()
    }
}

/// A slot as a ship's file gives it. A flag that it leaves out comes from its property.
#[derive(Clone, Debug)]
pub(crate) struct Slot {
    pub id: SlotId,
    /// The whole element.
    pub at: Location,
    pub size: Size,
    pub states_size: bool,
    pub name: Option<At<String>>,
    pub prop: Option<At<String>>,
    pub exclusive: Option<bool>,
    pub required: Option<bool>,
    pub locked: Option<bool>,
    pub mount: Point,
    pub stock: Option<At<String>>,
}

impl Slot {
    pub(super) fn read(node: Node, id: SlotId) -> Self {
        let is_weapon = id.kind == SlotKind::Weapon;
        Self {
            id,
            at: node.at_whole(),
            size: node.attribute("size").and_then(|size| Size::named(&size)).unwrap_or_default(),
            states_size: node.attribute("size").is_some(),
            name: node.some_attribute("name"),
            prop: node.some_attribute("prop"),
            exclusive: node.flag_attribute("exclusive"),
            required: node.flag_attribute("required"),
            locked: node.flag_attribute("locked"),
            mount: if is_weapon { Point::read(node) } else { Point::default() },
            stock: node.some_text(),
        }
    }

    /// The same with the size that it has on a ship of this `class`.
    pub fn sized(&self, class: &str, rules: &Rules) -> Self {
        Self { size: if self.states_size { self.size } else { Size::implied(class, rules) }, ..self.clone() }
    }
}

/// What a slot's `prop` names.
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
    pub(super) fn read(node: Node, name: At<String>) -> Self {
        let has = |flag| node.child(flag).is_some();
        Self {
            name,
            display: node.child("display").map(|display| display.text().value),
            exclusive: has("exclusive"),
            required: has("required"),
            locked: has("locked"),
            tags: node.child("tags").into_iter().flat_map(Node::children).map(|tag| tag.text().value).collect(),
        }
    }

    pub(super) fn from_toml(source: &Arc<Source>) -> Result<Self, Diagnostic> {
        #[derive(Deserialize)]
        struct Toml {
            name: Spanned<String>,
            display: Option<String>,
            exclusive: Option<bool>,
            required: Option<bool>,
            locked: Option<bool>,
            tags: Option<Vec<String>>,
        }
        let toml: Toml = storage::parse_toml(source)?;
        Ok(Self {
            name: At { at: source.at(toml.name.span()), value: toml.name.into_inner() },
            display: toml.display,
            exclusive: toml.exclusive.unwrap_or_default(),
            required: toml.required.unwrap_or_default(),
            locked: toml.locked.unwrap_or_default(),
            tags: toml.tags.unwrap_or_default(),
        })
    }
}
