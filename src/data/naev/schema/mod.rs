//! The schema: the one description of Naev's data files and manifests.
//!
//! Readers reach XML through an [`Entry`], and TOML slots and manifests through [`Keys`], which know only the schema's
//! rows. `check`, `upgrade`, the language server, the Edit tab and `docs/reference.md` use the same rows.

mod describe;
mod entry;
mod field;
mod keys;
mod other;
mod outfit;
mod ship;
#[cfg(test)]
mod tests;
mod types;
pub(crate) mod universe;

pub(crate) use describe::reference_page;
pub(crate) use entry::Entry;
pub(crate) use field::{Choice, Field, Need, Range, Referent, Value, When};
pub(crate) use keys::Keys;
pub(crate) use other::{PLUGIN_TOML, PLUGIN_XML, RELEASE_STATUS};
pub(crate) use types::Types;

use super::{Era, Eras, Kind};
use crate::base::xml::Element;

/// The top-level element of each kind of file that the schema describes in full, so that any other name in it is a
/// mistake. Factions and damage types are described only as far as Shakedown reads them.
const ROOTS: [&Field; 6] = [&ship::SHIP, &outfit::OUTFIT, &other::SLOT, &other::TRAIL, &other::EFFECT, &PLUGIN_XML];

/// What decides which fields a file may have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scope {
    pub era: Era,
    /// An outfit's own type. It is [`Types::ALL`] for anything else, and for an outfit whose type is unknown.
    pub outfit_type: Types,
}

impl Scope {
    /// `outfit_type` is the `type` attribute of the file's `<specific>`, if it has one.
    pub fn new(era: Era, outfit_type: Option<&str>) -> Self {
        Self { era, outfit_type: outfit_type.and_then(Types::named).unwrap_or(Types::ALL) }
    }

    pub fn of(root: &Element, era: Era) -> Self {
        let written = root.child("specific").and_then(|specific| specific.attribute("type"));
        Self::new(era, written.map(|written| written.value.as_str()))
    }

    pub fn covers(self, eras: Eras, types: Types) -> bool {
        eras.contains(self.era) && types.meets(self.outfit_type)
    }
}

impl Field {
    /// The one of [`ROOTS`] with this name, in any letter case.
    pub fn root(name: &str) -> Option<&'static Self> {
        ROOTS.into_iter().find(|root| root.name.eq_ignore_ascii_case(name))
    }

    /// The attributes and elements that the game reads inside this element.
    pub fn members(&self, scope: Scope) -> impl Iterator<Item = &'static Self> + Clone + use<> {
        self.inside.iter().filter(move |member| scope.covers(member.eras, member.types))
    }

    /// The one of [`Self::members`] called `name`, which for an attribute starts with `@`.
    pub fn member(&self, name: &str, scope: Scope) -> Option<&'static Self> {
        self.members(scope).find(|member| member.name == name)
    }

    /// The member called `name` in any era. Callers try [`Self::member`] first.
    pub fn member_of_other_eras(&self, name: &str, scope: Scope) -> Option<&'static Self> {
        self.inside.iter().find(|member| member.name == name && member.types.meets(scope.outfit_type))
    }

    /// Whether children of this element that have no row are read as ship stats.
    pub fn holds_stats(&self, scope: Scope) -> bool {
        self.stats.iter().any(|&(eras, types)| scope.covers(eras, types))
    }

    /// The row that a `path` such as `gfx/@comm` leads to. Where rows share a name, one for `outfit_type` is preferred.
    ///
    /// Panics if there is none, since the code may name only fields that the schema describes.
    pub fn at(&'static self, path: &str, outfit_type: Types) -> &'static Self {
        path.split('/').filter(|name| !name.is_empty()).fold(self, |parent, name| {
            let mut rows = parent.inside.iter().filter(|row| row.name == name);
            let row = rows.clone().find(|row| row.types.meets(outfit_type)).or_else(|| rows.next());
            row.unwrap_or_else(|| panic!("the schema has no `{name}` in `{}`", parent.name))
        })
    }

    /// The row that `names` lead to from `<ship>`.
    pub fn of_ship(names: &[&str]) -> &'static Self {
        ship::SHIP.at(&names.join("/"), Types::ALL)
    }
}

impl Kind {
    /// The row of the element that defines one thing of this kind.
    pub(crate) fn row(self) -> &'static Field {
        match self {
            Self::Ship => &ship::SHIP,
            Self::Outfit => &outfit::OUTFIT,
            Self::Slot | Self::SlotToml => &other::SLOT,
            Self::Trail => &other::TRAIL,
            Self::Faction => &other::FACTION,
            Self::DamageType | Self::DamageTypeToml => &other::DAMAGE_TYPE,
            Self::Effect => &other::EFFECT,
        }
    }
}

impl Era {
    /// Whether the game of this era reads the field at a `path` such as `ship/gfx/@comm`, in any type of outfit.
    pub(crate) fn reads(self, path: &str) -> bool {
        let (root, path) = path.split_once('/').expect("the path starts with a top-level element");
        let root = Field::root(root).expect("the path starts with a top-level element");
        let parent = root.at(path.rsplit_once('/').map_or("", |(parent, _)| parent), Types::ALL);
        let name = root.at(path, Types::ALL).name;
        parent.member(name, Scope::new(self, None)).is_some()
    }
}
