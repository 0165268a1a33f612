//! The edits that the workbench can make.

use std::collections::BTreeMap;

use quick_xml::escape::escape;

use crate::{
    base::{
        diagnostic::rounded,
        limits,
        xml::{
            Document, Element,
            edit::{Splice, text_element},
        },
    },
    data::naev::{Hull, Point, Ship, SlotId, SlotKind},
};

/// A point on the hull, by its place among its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    Mount(usize),
    Emitter(usize),
}

/// As it is labelled on the hull: `2` for a mount, and `t2` for a trail emitter.
impl std::fmt::Display for Part {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Mount(index) => write!(f, "{}", index + 1),
            Self::Emitter(index) => write!(f, "t{}", index + 1),
        }
    }
}

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Edit {
    Move(Part, Point),
    /// Adds a copy of the part at this point, after the last of its kind.
    Copy(Part, Point),
    AddMount,
    /// Adds an emitter of this trail.
    AddEmitter(String),
    SetTrail(usize, String),
    SetSize(usize, &'static str),
    Delete(Part),
    Number(Hull, f64),
    /// Adds a number that the ship lacks, under the name that its era reads.
    AddNumber(Hull, &'static str, f64),
    /// Sets one of `<stats>`, or removes it.
    Stat(&'static str, Option<f64>),
    /// Makes these the default outfits. An empty name empties the slot.
    Stock(BTreeMap<SlotId, String>),
    /// Adds this XML, which the ship has so far inherited, to its own file.
    Adopt(String),
}

impl Edit {
    /// The edit that gives `ship` its own copy of an inherited `<slots>` or `<stats>`, which children replace whole.
    pub fn adopting(ship: &Ship, parents: &BTreeMap<String, std::sync::Arc<Ship>>, element: &str) -> Option<Self> {
        let owner = ship
            .ancestry(parents)
            .take(limits::INHERITANCE)
            .find(|ancestor| ancestor.document.root.child(element).is_some())?;
        let xml = owner.document.written(owner.document.root.child(element)?);
        (!std::ptr::eq(owner, ship)).then(|| Self::Adopt(ship.document.with_own_line_endings(xml)))
    }

    /// Whether making this edit after `earlier` continues one gesture, to be undone as one.
    pub(super) fn continues(&self, earlier: &Self) -> bool {
        match (self, earlier) {
            (Self::Move(a, _), Self::Move(b, _)) => a == b,
            (Self::Number(a, _), Self::Number(b, _)) => a == b,
            (Self::Stat(a, Some(_)), Self::Stat(b, Some(_))) => a == b,
            _ => false,
        }
    }

    fn numbers(&self) -> Vec<f64> {
        match self {
            Self::Move(_, point) | Self::Copy(_, point) => vec![point.x, point.y, point.h],
            Self::Number(_, value) | Self::AddNumber(.., value) | Self::Stat(_, Some(value)) => vec![*value],
            _ => Vec::new(),
        }
    }

    /// The text after this edit, or `None` if what it names is not in `document` or what it writes is not a number.
    pub(super) fn apply(&self, document: &Document) -> Option<String> {
        let root = &document.root;
        let splices = match self {
            _ if !self.numbers().iter().all(|number| number.abs() <= limits::NUMBER) => return None,
            Self::Move(part, point) => place(document, find(root, *part)?, *point),
            Self::Copy(part, point) => {
                let original = find(root, *part)?;
                // Two slots may not share a name.
                let changes =
                    place(document, original, *point).into_iter().chain(document.remove_attribute(original, "name"));
                document
                    .insert_after(siblings(root, *part).last()?, &document.written_with(original, changes.collect()))
            }
            Self::AddMount => {
                let xml = with_quotes(document, r#"<weapon size="small" x="0" y="0" h="0" />"#);
                siblings(root, Part::Mount(0))
                    .last()
                    .map_or_else(|| add_within(document, "slots", &xml), |last| document.insert_after(last, &xml))
            }
            Self::AddEmitter(trail) => {
                let xml = format!(
                    "{}{}</trail_generator>",
                    with_quotes(document, r#"<trail_generator x="0" y="0" h="0">"#),
                    escape(trail)
                );
                siblings(root, Part::Emitter(0))
                    .last()
                    .map_or_else(|| document.append(root, &xml), |last| document.insert_after(last, &xml))
            }
            Self::SetTrail(index, trail) => document.set_text(find(root, Part::Emitter(*index))?, trail),
            Self::SetSize(index, size) => document.set_attribute(find(root, Part::Mount(*index))?, "size", size),
            Self::Delete(part) => document.remove(find(root, *part)?),
            Self::Number(number, value) => {
                let holders = root.children.iter().filter(|child| number.group().is_some_and(|group| child.is(group)));
                match holders
                    .chain(number.group().is_none().then_some(root))
                    .filter_map(|holder| written(holder, *number))
                    .next_back()
                {
                    Some(element) => set_number(document, element, *value),
                    None => return Self::AddNumber(*number, number.name(), *value).apply(document),
                }
            }
            Self::AddNumber(number, name, value) => {
                let xml = text_element(name, &show(*value));
                number.group().map_or_else(|| document.append(root, &xml), |group| add_within(document, group, &xml))
            }
            Self::Stat(name, value) => match (root.child("stats").and_then(|stats| stats.child(name)), value) {
                (Some(element), Some(value)) => set_number(document, element, *value),
                (Some(element), None) => document.remove(element),
                (None, value) => add_within(document, "stats", &text_element(name, &show((*value)?))),
            },
            Self::Stock(outfits) => {
                let set =
                    |(id, name): (&SlotId, &String)| Some(document.set_text(slots(root, id.kind).nth(id.index)?, name));
                outfits.iter().map(set).collect::<Option<Vec<_>>>()?.into_iter().flatten().collect()
            }
            Self::Adopt(xml) => document.append(root, xml),
        };
        Some(document.spliced(splices))
    }
}

fn show(value: f64) -> String {
    rounded(value, 4)
}

fn with_quotes(document: &Document, xml: &str) -> String {
    let example = slots(&document.root, SlotKind::Weapon).last().unwrap_or(&document.root);
    xml.replace('"', document.quote_near(example))
}

fn written(holder: &Element, number: Hull) -> Option<&Element> {
    holder.children.iter().rfind(|child| child.is(number.name()) || (number == Hull::Accel && child.is("thrust")))
}

/// Leaves a number alone if it already has this value, however it is written.
fn set_number(document: &Document, element: &Element, value: f64) -> Vec<Splice> {
    if element.text.parse() == Ok(value) { Vec::new() } else { document.set_text(element, &show(value)) }
}

fn place(document: &Document, element: &Element, point: Point) -> Vec<Splice> {
    let reads = |axis: &str| {
        element
            .attribute(axis)
            .map_or(Ok(0.0), |given| if given.value.is_empty() { Ok(0.0) } else { given.value.parse() })
    };
    let changed =
        [("x", point.x), ("y", point.y), ("h", point.h)].into_iter().filter(|(axis, value)| reads(axis) != Ok(*value));
    changed.flat_map(|(axis, value)| document.set_attribute(element, axis, &show(value))).collect()
}

fn slots(root: &Element, kind: SlotKind) -> impl Iterator<Item = &Element> {
    root.child("slots").into_iter().flat_map(|slots| &slots.children).filter(move |slot| slot.is(kind.name()))
}

fn siblings(root: &Element, part: Part) -> Vec<&Element> {
    match part {
        Part::Mount(_) => slots(root, SlotKind::Weapon).collect(),
        Part::Emitter(_) => root.children.iter().filter(|child| child.is("trail_generator")).collect(),
    }
}

fn find(root: &Element, part: Part) -> Option<&Element> {
    let (Part::Mount(index) | Part::Emitter(index)) = part;
    siblings(root, part).get(index).copied()
}

/// Adds `xml` to the root's `group`, which is made if need be.
fn add_within(document: &Document, group: &str, xml: &str) -> Vec<Splice> {
    match document.root.child(group) {
        Some(holder) => document.append(holder, xml),
        None => document.append(&document.root, &document.wrapped(group, xml)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::diagnostic::Origin;

    const SHIP: &str = "<ship name='A'>\r\n\t<slots>\r\n\t\t<weapon name='n' x='+7' y='3'>Gun</weapon> <!--nose-->\r\n\t\t<utility/>\r\n\t</slots>\r\n</ship>";

    #[track_caller]
    fn check(edit: &Edit, old: &str, new: &str) {
        let document = Document::from_bytes(Origin::default(), SHIP.as_bytes()).unwrap();
        assert_eq!(edit.apply(&document).unwrap(), SHIP.replacen(old, new, 1));
    }

    #[test]
    fn a_move_rewrites_only_the_axes_that_changed() {
        check(&Edit::Move(Part::Mount(0), Point { x: 7.0, y: -1.5, h: 2.0 }), "y='3'", "y='-1.5' h='2'");
    }

    #[test]
    fn a_mirror_image_keeps_the_outfit_but_not_the_name() {
        let mirror = Edit::Copy(Part::Mount(0), Point { x: 7.0, y: -3.0, h: 0.0 });
        check(&mirror, "<!--nose-->", "<!--nose-->\r\n\t\t<weapon x='+7' y='-3'>Gun</weapon>");
    }

    #[test]
    fn a_new_group_is_laid_out_like_the_rest() {
        check(
            &Edit::Stat("turn_mod", Some(5.0)),
            "</slots>",
            "</slots>\r\n\t<stats>\r\n\t\t<turn_mod>5</turn_mod>\r\n\t</stats>",
        );
    }

    #[test]
    fn a_stock_outfit_is_escaped() {
        let slot = SlotId { kind: SlotKind::Utility, index: 0 };
        check(&Edit::Stock([(slot, "S&K".to_owned())].into()), "<utility/>", "<utility>S&amp;K</utility>");
    }

    #[test]
    fn what_is_not_a_number_is_never_written() {
        let document = Document::from_bytes(Origin::default(), SHIP.as_bytes()).unwrap();
        for bad in [f64::NAN, f64::INFINITY, 1e300] {
            let point = Point { h: bad, ..Point::default() };
            for edit in
                [Edit::Number(Hull::Mass, bad), Edit::Stat("turn_mod", Some(bad)), Edit::Move(Part::Mount(0), point)]
            {
                assert_eq!(edit.apply(&document), None, "{edit:?}");
            }
        }
    }
}
