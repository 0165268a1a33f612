//! Projects a point on a hull, given as x, y and h, to its place on the ship's picture, and back.

use std::f64::consts::{FRAC_1_SQRT_2, SQRT_2, TAU};

use glam::{DMat2, DVec2};

use crate::data::{art::frame_at, naev::Projection, prelude::*};

/// How a hull is turned.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Attitude {
    pub heading: f64,
    /// Roll about the nose, which only models show.
    pub bank: f64,
}

impl Attitude {
    pub fn level(heading: f64) -> Self {
        Self { heading, bank: 0.0 }
    }

    pub fn of_frame(frame: u32, frames: u32) -> Self {
        Self::level(f64::from(frame) * TAU / f64::from(frames))
    }
}

/// A point on a hull, with the rule that places it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Anchor {
    /// A weapon slot's x, y and h, the era's projection, and the number of frames if the ship is a sprite sheet.
    Weapon(Point, Projection, Option<u32>),
    /// A `trail_generator`'s x, y and h.
    Trail(Point),
    /// A marker in a model, which banks with it.
    Marker(Point),
}

impl Anchor {
    pub fn point(self) -> Point {
        let (Self::Weapon(point, ..) | Self::Trail(point) | Self::Marker(point)) = self;
        point
    }

    fn with_point(mut self, new: Point) -> Self {
        let (Self::Weapon(point, ..) | Self::Trail(point) | Self::Marker(point)) = &mut self;
        *point = new;
        self
    }

    /// The point's place on the picture, measured from the ship's centre.
    pub fn offset(self, attitude: Attitude) -> DVec2 {
        let Point { x, y, h } = self.point();
        let tilted = |heading: f64, y: f64, h: f64| {
            (DVec2::from_angle(heading).rotate(DVec2::new(x, y)) + DVec2::Y * h) * DVec2::new(1.0, FRAC_1_SQRT_2)
        };
        match self {
            Self::Weapon(_, Projection::Snapped, frames) => {
                let shown =
                    frames.map_or(attitude, |frames| Attitude::of_frame(frame_at(attitude.heading, frames), frames));
                tilted(shown.heading, SQRT_2 * y, SQRT_2 * h)
            }
            Self::Weapon(_, Projection::Exact, _) => tilted(attitude.heading, SQRT_2 * y, h),
            Self::Weapon(_, Projection::Plan, _) => DVec2::from_angle(attitude.heading).rotate(DVec2::new(x, y)),
            Self::Trail(_) => tilted(attitude.heading, y, h),
            Self::Marker(_) => {
                let rolled = DVec2::from_angle(attitude.bank).rotate(DVec2::new(y, h));
                tilted(attitude.heading, rolled.x, rolled.y)
            }
        }
    }

    /// The point at the same height that shows at `offset`.
    pub fn slid_to(self, offset: DVec2, attitude: Attitude) -> Point {
        let basis = DMat2::from_cols(self.unit([1.0, 0.0, 0.0], attitude), self.unit([0.0, 1.0, 0.0], attitude));
        let point = self.point();
        let change = basis.inverse() * (offset - self.offset(attitude));
        Point { x: point.x + change.x, y: point.y + change.y, ..point }
    }

    /// The point with the same x and y that shows as high on screen as `offset`.
    pub fn raised_to(self, offset: DVec2, attitude: Attitude) -> Point {
        let point = self.point();
        let rise = self.unit([0.0, 0.0, 1.0], attitude).y;
        Point { h: point.h + if rise == 0.0 { 0.0 } else { (offset - self.offset(attitude)).y / rise }, ..point }
    }

    /// Where one axis of the hull lands on the picture. Every projection is linear, so the axes are enough to invert
    /// it.
    fn unit(self, [x, y, h]: [f64; 3], attitude: Attitude) -> DVec2 {
        self.with_point(Point { x, y, h }).offset(attitude)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    const POINT: Point = Point { x: 10.0, y: 4.0, h: 2.0 };

    #[test]
    fn each_rule_places_a_point_as_the_game_does_when_facing_up() {
        let up = Attitude::level(TAU / 4.0);
        let k = FRAC_1_SQRT_2;
        for (anchor, expected) in [
            (Anchor::Weapon(POINT, Projection::Snapped, Some(64)), DVec2::new(-4.0 * SQRT_2, 10.0 * k + 2.0)),
            (Anchor::Weapon(POINT, Projection::Exact, Some(64)), DVec2::new(-4.0 * SQRT_2, 12.0 * k)),
            (Anchor::Trail(POINT), DVec2::new(-4.0, 12.0 * k)),
            (Anchor::Marker(POINT), DVec2::new(-4.0, 12.0 * k)),
        ] {
            assert!(anchor.offset(up).abs_diff_eq(expected, 1e-9), "{anchor:?}");
        }
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(256))]

        #[test]
        fn a_dragged_point_lands_under_the_pointer(heading in -7.0..7.0, x in -99.0..99.0, y in -99.0..99.0) {
            let (attitude, pointer) = (Attitude::level(heading), DVec2::new(x, y));
            let on_sheet = Anchor::Weapon(POINT, Projection::Snapped, Some(36));
            for anchor in [on_sheet, Anchor::Weapon(POINT, Projection::Exact, None), Anchor::Trail(POINT)] {
                let slid = anchor.slid_to(pointer, attitude);
                prop_assert!(anchor.with_point(slid).offset(attitude).abs_diff_eq(pointer, 1e-9) && slid.h == POINT.h);
                let raised = anchor.raised_to(pointer, attitude);
                prop_assert!((anchor.with_point(raised).offset(attitude).y - y).abs() < 1e-9 && raised.y == POINT.y);
            }
        }
    }
}
