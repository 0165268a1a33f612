//! The shape with which a shot collides.

use std::f64::consts::TAU;

use glam::{DVec2, IVec2};

use super::{Outline, frame_at};

/// An outline is searched this many pixels out from its middle, which is well beyond any shot of the game's.
const WIDEST: f64 = 48.0;
const MOST_FRAMES: u32 = 64;
/// Pixels between the places that are tried.
const GRAIN: f64 = 0.5;

#[derive(Debug, Default)]
pub(crate) struct ShotShape {
    /// How far it reaches ahead of its middle, and to either side.
    pub extent: DVec2,
    /// Points along the shot's edge, for each heading that its sheet has a frame for.
    edges: Vec<Vec<DVec2>>,
    is_polygon: bool,
}

impl ShotShape {
    pub fn reaching(extent: DVec2) -> Self {
        Self { extent: extent.clamp(DVec2::ZERO, DVec2::splat(WIDEST)), ..Self::default() }
    }

    pub(super) fn of(outline: &Outline, frames: u32) -> Self {
        let level = edge(outline, 0.0, WIDEST);
        let extent = level.iter().fold(DVec2::ZERO, |most, place| most.max(place.with_y(place.y.abs())));
        let reach = level.iter().map(|place| place.length()).fold(0.0, f64::max) + 3.0;
        let frames = frames.min(MOST_FRAMES);
        let edges = (0..frames).map(|frame| edge(outline, TAU * f64::from(frame) / f64::from(frames), reach));
        Self { extent, edges: edges.collect(), is_polygon: matches!(outline, Outline::Polygons(_)) }
    }

    /// Points along its edge at this heading, from its middle. There are none if it has no picture.
    pub fn edge(&self, heading: f64) -> &[DVec2] {
        if self.edges.is_empty() { &[] } else { &self.edges[frame_at(heading, self.edges.len() as u32) as usize] }
    }

    /// A point of its edge, from its middle, that touches `hull` when that middle is at `place` in the hull's picture.
    /// `headings` are the shot's and the hull's.
    ///
    /// The game finds two polygons touching only where their edges cross. So a shot that has jumped wholly inside a
    /// hull does no harm, and may jump out again.
    pub fn touch(&self, place: DVec2, hull: &Outline, headings: [f64; 2]) -> Option<DVec2> {
        let edge = self.edge(headings[0]);
        let is_inside = |point: &&DVec2| hull.contains(headings[1], place + **point);
        let must_cross = self.is_polygon && matches!(hull, Outline::Polygons(_));
        edge.iter().find(is_inside).filter(|_| !must_cross || !edge.iter().all(|point| is_inside(&point))).copied()
    }
}

/// The points on the edge of `outline` within `reach` of its middle, with the corners if it is a polygon.
fn edge(outline: &Outline, heading: f64, reach: f64) -> Vec<DVec2> {
    let steps = (reach / GRAIN) as i32;
    let places = (-steps..=steps).flat_map(|x| (-steps..=steps).map(move |y| IVec2::new(x, y).as_dvec2() * GRAIN));
    let covers = |place| outline.contains(heading, place);
    let sides = [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y];
    let corners = match outline {
        Outline::Polygons(polygons) => &polygons.0[frame_at(heading, polygons.frames()) as usize].value[..],
        _ => &[],
    };
    let rim = places.filter(|&place| covers(place) && !sides.iter().all(|side| covers(place + side * GRAIN)));
    rim.chain(corners.iter().copied().filter(|corner| corner.length() <= WIDEST)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::{art::Polygons, prelude::*};

    #[test]
    fn two_polygons_touch_only_where_their_edges_cross() {
        let square = |half: f64| {
            let corners = [(1.0, 1.0), (-1.0, 1.0), (-1.0, -1.0), (1.0, -1.0)].map(|it| DVec2::from(it) * half);
            Outline::Polygons(Polygons(vec![At { value: corners.to_vec(), at: Origin::default().location() }]))
        };
        let shot = ShotShape::of(&square(2.0), 1);
        let touches =
            |hull: Outline| [0.0, 7.0, 9.0, 11.0, 13.0].map(|x| shot.touch(DVec2::X * x, &hull, [0.0; 2]).is_some());
        assert_eq!(touches(square(10.0)), [false, false, true, true, false]);
        assert_eq!(touches(Outline::Disc(10.0)), [true, true, true, true, false]);
    }

    #[test]
    fn a_disc_reaches_its_radius_and_has_only_its_rim_for_an_edge() {
        let shape = ShotShape::of(&Outline::Disc(5.0), 4);
        assert_eq!(shape.extent, DVec2::splat(5.0));
        let rim = shape.edge(2.0);
        assert!(!rim.is_empty() && rim.iter().all(|place| (4.5..=5.0).contains(&place.length())));
    }
}
