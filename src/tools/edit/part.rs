//! Mounts, trail emitters and slots, and the edits that place, copy and add them.

use super::Edit;
use crate::tools::prelude::*;

/// A weapon mount or a trail emitter, by its index among those of its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Part {
    Mount(usize),
    Emitter(usize),
}

/// The label on the hull: `2` for a mount, and `t2` for a trail emitter.
impl std::fmt::Display for Part {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Mount(index) => write!(f, "{}", index + 1),
            Self::Emitter(index) => write!(f, "t{}", index + 1),
        }
    }
}

impl SlotId {
    pub(crate) fn route(self) -> Route {
        Route::of("slots").nth(self.kind.name(), self.index)
    }

    /// The slot that `route` leads to or into.
    pub(crate) fn at(route: &Route) -> Option<Self> {
        let [slots, slot] = &route.steps[..] else { return None };
        Some(Self { kind: SlotKind::named(&slot.name).filter(|_| slots.name == "slots")?, index: slot.index? })
    }
}

impl Part {
    pub fn route(self) -> Route {
        match self {
            Self::Mount(index) => SlotId::weapon(index).route(),
            Self::Emitter(index) => Route::default().nth("trail_generator", index),
        }
    }

    /// The edit that moves the part. It writes only the axes that differ.
    pub fn moved(self, from: Point, to: Point) -> Edit {
        let changed = axes(to).into_iter().zip(axes(from)).filter(|(new, old)| new != old);
        Edit::All(changed.map(|((axis, value), _)| Edit::Number(self.route().to(axis), value)).collect())
    }

    /// Adds a copy at `point`, after the last of its kind.
    pub fn copied(self, point: Point) -> Edit {
        let mut copy = self.route();
        copy.steps.iter_mut().for_each(|step| step.index = None);
        // Two slots may not share a name, and the game warns of a mount that lacks an axis.
        let edits = [Edit::Copy(self.route()), Edit::Remove(copy.to("@name"))].into_iter();
        Edit::All(edits.chain(axes(point).map(|(axis, value)| Edit::Number(copy.to(axis), value))).collect())
    }
}

impl Edit {
    /// Adds a small, empty slot to the ship in `document`.
    pub fn add_slot(document: &Document, kind: SlotKind) -> Self {
        let place = if kind == SlotKind::Weapon { AT_THE_CENTRE } else { "" };
        Self::Add(Route::of("slots"), with_quotes(document, &format!(r#"<{} size="small"{place} />"#, kind.name())))
    }

    pub fn add_emitter(document: &Document, trail: &str) -> Self {
        let xml = with_quotes(document, &format!("<trail_generator{AT_THE_CENTRE} />"));
        Self::All(vec![Self::Add(Route::default(), xml), Self::Set(Route::of("trail_generator"), trail.to_owned())])
    }
}

const AT_THE_CENTRE: &str = r#" x="0" y="0" h="0""#;

fn axes(point: Point) -> [(&'static str, f64); 3] {
    [("@x", point.x), ("@y", point.y), ("@h", point.h)]
}

/// `xml` with the kind of quotation mark that the document uses.
fn with_quotes(document: &Document, xml: &str) -> String {
    let example = Route::of("slots/weapon").element(&document.root).unwrap_or(&document.root);
    xml.replace('"', document.quote_near(example))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::tools::edit::change::tests::{SHIP, check, read};

    const NOSE: Point = Point { x: 7.0, y: 3.0, h: 0.0 };

    #[test]
    fn a_move_rewrites_only_the_axes_that_changed() {
        check(&Part::Mount(0).moved(NOSE, Point { y: -1.5, h: 2.0, ..NOSE }), "y='3'", "y='-1.5' h='2'");
    }

    #[test]
    fn a_mirror_image_keeps_the_outfit_but_not_the_name_and_has_every_axis() {
        let mirror = Part::Mount(0).copied(Point { y: -3.0, ..NOSE });
        check(&mirror, "<!--nose-->", "<!--nose-->\r\n\t\t<weapon x='+7' y='-3' h='0'>Gun</weapon>");
    }

    #[test]
    fn a_new_mount_has_every_axis_and_follows_the_last_one() {
        let added = "<!--nose-->\r\n\t\t<weapon size='small' x='0' y='0' h='0' />";
        check(&Edit::add_slot(&read(SHIP), SlotKind::Weapon), "<!--nose-->", added);
    }
}
