//! Mounts, trail emitters and slots, and the edits that place, copy and add them.

use super::Edit;
use crate::tools::prelude::*;

/// A weapon mount or a trail emitter, by its index among those of its kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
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
    pub(super) fn moved(self, from: Point, to: Point) -> Edit {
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

/// The points of a ship's mounts and emitters that its file places.
pub(crate) struct Placed(pub Vec<(Part, Point)>);

impl Placed {
    fn point(&self, part: Part) -> Option<Point> {
        self.0.iter().find(|(other, _)| *other == part).map(|(_, point)| *point)
    }

    /// The parts of the same kind as `part`, with their points.
    fn like(&self, part: Part) -> impl Iterator<Item = (Part, Point)> {
        self.0.iter().copied().filter(move |(other, _)| std::mem::discriminant(other) == std::mem::discriminant(&part))
    }

    /// The part at the exact mirror image of `part`. Two stacks are paired in order.
    pub fn twin(&self, part: Part) -> Option<Part> {
        let point = self.point(part).filter(|point| point.y != 0.0)?;
        let at = |place: Point| self.like(part).filter(move |(_, other)| *other == place).map(|(other, _)| other);
        at(mirrored(point)).nth(at(point).position(|other| other == part)?)
    }

    /// The part that Mirror would move: of those that have no twin, the nearest to the mirror image. It must lie on the
    /// other side, or else on the keel in a stack or abreast of `part`.
    pub fn stray_twin(&self, part: Part) -> Option<Part> {
        let image = mirrored(self.point(part).filter(|_| self.twin(part).is_none())?);
        let is_spare = |other, at: &Point| (at.x, at.h) == (image.x, image.h) || !self.stacked_with(other).is_empty();
        let may_move = |(other, at): &(Part, Point)| at.y * image.y > 0.0 || (at.y == 0.0 && is_spare(*other, at));
        let strays = self.like(part).filter(may_move).filter(|(other, _)| self.twin(*other).is_none());
        let distance = |at: &Point| (at.x - image.x).hypot(at.y - image.y);
        strays.min_by(|(_, a), (_, b)| distance(a).total_cmp(&distance(b))).map(|(other, _)| other)
    }

    /// The edit that gives `part` a twin, by moving its stray one or else adding a copy. A part that has a twin, or lies
    /// on the keel, needs none.
    pub fn mirror(&self, part: Part) -> Option<Edit> {
        let image = mirrored(self.point(part).filter(|point| point.y != 0.0 && self.twin(part).is_none())?);
        self.stray_twin(part).map_or(Some(part.copied(image)), |stray| Some(stray.moved(self.point(stray)?, image)))
    }

    /// The edit that moves `part` to a point, and any `twin` to the mirror image of that.
    pub fn moved(&self, part: Part, twin: Option<Part>, to: Point) -> Edit {
        let moves = [(part, to)].into_iter().chain(twin.map(|twin| (twin, mirrored(to))));
        Edit::All(moves.filter_map(|(part, to)| Some(part.moved(self.point(part)?, to))).collect())
    }

    /// The other parts of its kind that lie just where `part` does.
    pub fn stacked_with(&self, part: Part) -> Vec<Part> {
        let point = self.point(part);
        self.like(part).filter(|(other, at)| *other != part && Some(*at) == point).map(|(other, _)| other).collect()
    }
}

fn mirrored(point: Point) -> Point {
    // Subtracting keeps a zero from becoming −0.
    Point { y: 0.0 - point.y, ..point }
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
    fn twins_are_exact_images_and_mirror_takes_the_nearest_stray() {
        let mounts = [(7.0, 3.0), (7.0, 3.0), (7.0, -3.0), (1.0, -9.0), (6.0, -4.0), (9.0, 0.0), (9.0, 0.0)];
        let mounts = mounts.into_iter().enumerate().map(|(index, (x, y))| (Part::Mount(index), Point { x, y, h: 0.0 }));
        let placed = Placed(mounts.chain([(Part::Emitter(0), mirrored(NOSE))]).collect());
        let twins = [0, 1, 2, 5].map(|index| placed.twin(Part::Mount(index)));
        assert_eq!(twins, [Some(Part::Mount(2)), None, Some(Part::Mount(0)), None]);
        assert_eq!(placed.stray_twin(Part::Mount(1)), Some(Part::Mount(4)));
        assert_eq!(placed.stray_twin(Part::Emitter(0)), None);
        assert!([0, 5].iter().all(|index| placed.mirror(Part::Mount(*index)).is_none()));
        assert_eq!(placed.stacked_with(Part::Mount(6)), [Part::Mount(5)]);
        let beside = |x| Placed(vec![(Part::Mount(0), NOSE), (Part::Mount(1), Point { x, y: 0.0, ..NOSE })]);
        assert_eq!([NOSE.x, NOSE.x + 5.0].map(|x| beside(x).stray_twin(Part::Mount(0))), [Some(Part::Mount(1)), None]);
    }

    #[test]
    fn a_new_mount_has_every_axis_and_follows_the_last_one() {
        let added = "<!--nose-->\r\n\t\t<weapon size='small' x='0' y='0' h='0' />";
        check(&Edit::add_slot(&read(SHIP), SlotKind::Weapon), "<!--nose-->", added);
    }
}
