//! The one table of what may be written in ships, outfits, slots, trails, effects and manifests.
//!
//! `check`, its fixes, `upgrade`, the language server, the Edit tab and `docs/reference.md` all read it.

mod describe;
mod field;
mod outfit;
mod ship;
mod small;

pub(crate) use describe::reference_page;
pub(crate) use field::{Choice, Field, Need, Referent, Value, When};
pub(crate) use outfit::Types;
pub(crate) use small::{PLUGIN_TOML, PLUGIN_XML};

use super::{Era, Eras, Hull};
use crate::base::xml::Element;

/// The top-level element of each kind of file.
const ROOTS: [&Field; 6] = [&ship::SHIP, &outfit::OUTFIT, &small::SLOT, &small::TRAIL, &small::EFFECT, &PLUGIN_XML];

/// What decides which fields a file may have.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Scope {
    pub era: Era,
    /// An outfit's own type. It is [`Types::ALL`] for anything else, and for an outfit whose type is unknown.
    pub outfit_type: Types,
}

impl Scope {
    /// For a file with the `type` of its `<specific>`, if it has one.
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
    /// The top-level element of this name, in any letter case.
    pub fn root(name: &str) -> Option<&'static Self> {
        ROOTS.into_iter().find(|root| root.name.eq_ignore_ascii_case(name))
    }

    /// The attributes and elements that the game reads inside it.
    pub fn members(&self, scope: Scope) -> impl Iterator<Item = &'static Self> + Clone + use<> {
        self.inside.iter().filter(move |member| scope.covers(member.eras, member.types))
    }

    /// One of [`Self::members`]. An attribute's `name` starts with `@`.
    pub fn member(&self, name: &str, scope: Scope) -> Option<&'static Self> {
        self.members(scope).find(|member| member.name == name)
    }

    /// A member that only other eras read.
    pub fn member_of_other_eras(&self, name: &str, scope: Scope) -> Option<&'static Self> {
        self.inside.iter().find(|member| member.name == name && member.types.meets(scope.outfit_type))
    }

    /// Whether its other children are read as ship stats.
    pub fn holds_stats(&self, scope: Scope) -> bool {
        self.stats.iter().any(|&(eras, types)| scope.covers(eras, types))
    }

    /// Whether some era reads `name` as a field of this type's `<specific>`, and so not as a stat.
    pub fn is_of_outfit_type(name: &str, kind: Types) -> bool {
        outfit::SPECIFIC.iter().any(|field| field.types.meets(kind) && field.name.eq_ignore_ascii_case(name))
    }

    /// The row of one of a hull's numbers.
    pub fn of_hull(number: Hull) -> &'static Self {
        match number.group() {
            Some(group) => Self::of_ship(&[group, number.name()]),
            None => Self::of_ship(&[number.name()]),
        }
    }

    /// The row that `names` lead to from `<ship>`.
    pub fn of_ship(names: &[&str]) -> &'static Self {
        let row = |parent: &'static Self, name: &&str| parent.inside.iter().find(|member| member.name == *name);
        names.iter().try_fold(&ship::SHIP, row).expect("the code names only rows that there are")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn each_field(field: &'static Field, visit: &mut impl FnMut(&'static Field)) {
        visit(field);
        field.inside.iter().for_each(|member| each_field(member, visit));
    }

    #[test]
    fn no_name_has_two_rows_in_one_scope_and_each_other_name_has_a_row() {
        for root in ROOTS {
            each_field(root, &mut |field| {
                for (index, one) in field.inside.iter().enumerate() {
                    let overlaps = |other: &Field| {
                        let shares_an_era =
                            Era::ALL.iter().any(|&era| one.eras.contains(era) && other.eras.contains(era));
                        other.name == one.name && other.types.meets(one.types) && shares_an_era
                    };
                    assert!(!field.inside[..index].iter().any(overlaps), "{} in {}", one.name, field.name);
                    assert!(one.other_name.is_none_or(|name| field.inside.iter().any(|other| other.name == name)));
                }
            });
        }
    }

    #[test]
    fn each_of_a_hulls_numbers_is_a_number() {
        assert!(Hull::all().all(|number| matches!(Field::of_hull(number).value, Value::Number | Value::Whole)));
    }
}
