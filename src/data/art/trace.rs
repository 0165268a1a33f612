//! Tracing one simple polygon around the solid pixels of a frame.

use glam::{DVec2, IVec2};

/// How far the outline may cut inside the pixels' edge, in pixels. A diagonal edge needs 0.71 to become one line.
const CUT: f64 = 0.75;
/// The outline may stand outside that edge by one pixel plus this share of the frame's width.
const SPARE: f64 = 1.0 / 100.0;
/// A piece that lies apart is left out if it has less than this share of the largest piece's pixels.
const SPECK: f64 = 0.005;
/// The most pieces that are joined up.
const MOST_PIECES: usize = 16;

const SIDES: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// Which pixels are solid. Here y is down.
struct Mask {
    size: IVec2,
    solid: Vec<bool>,
}

impl Mask {
    fn of(size: IVec2, pixels: impl IntoIterator<Item = IVec2>) -> Self {
        let mut mask = Self { size, solid: vec![false; size.element_product() as usize] };
        pixels.into_iter().for_each(|pixel| mask.set(pixel, true));
        mask
    }

    fn has(&self, IVec2 { x, y }: IVec2) -> bool {
        (0..self.size.x).contains(&x) && (0..self.size.y).contains(&y) && self.solid[(y * self.size.x + x) as usize]
    }

    fn set(&mut self, pixel: IVec2, solid: bool) {
        self.solid[(pixel.y * self.size.x + pixel.x) as usize] = solid;
    }

    /// Flood fill: clears and returns the pixels that are joined to `start` by their sides.
    fn take_piece(&mut self, start: IVec2) -> Vec<IVec2> {
        let (mut piece, mut waiting) = (Vec::new(), vec![start]);
        while let Some(pixel) = waiting.pop() {
            if self.has(pixel) {
                self.set(pixel, false);
                piece.push(pixel);
                waiting.extend(SIDES.map(|side| pixel + side));
            }
        }
        piece
    }

    /// Walks clockwise round the piece whose top left pixel is `start`, and returns each corner at which it turns.
    fn edge_from(&self, start: IVec2) -> Vec<DVec2> {
        let (mut corner, mut way, mut edge) = (start, IVec2::X, vec![start.as_dvec2()]);
        loop {
            corner += way;
            if corner == start {
                return edge;
            }
            let is_solid_ahead = |side: IVec2| self.has(corner + (way + side - 1) / 2);
            let next = match (is_solid_ahead(way.perp()), is_solid_ahead(-way.perp())) {
                (false, _) => way.perp(),
                (true, true) => -way.perp(),
                (true, false) => continue,
            };
            edge.push(corner.as_dvec2());
            way = next;
        }
    }
}

/// A polygon around `pixels`, measured from the top left of a frame of `size`. It is empty if there are no pixels.
pub(super) fn outline(size: IVec2, pixels: &[IVec2]) -> Vec<DVec2> {
    let joined = joined(size, pixels);
    let Some(start) = joined.iter().copied().min_by_key(|pixel| (pixel.y, pixel.x)) else { return Vec::new() };
    let edge = Mask::of(size, joined).edge_from(start);
    let spare = 1.0 + SPARE * f64::from(size.max_element());
    // A loose outline may cross itself in a narrow gap, so tighter ones are tried until one does not.
    let mut tries =
        [(CUT, spare), (CUT, 1.0), (0.4, 0.75)].into_iter().map(|(cut, spare)| simplified(&edge, cut, spare));
    tries.find(|corners| corners.len() >= 3 && !crosses_itself(corners)).unwrap_or(edge)
}

/// `pixels` as one piece: without specks, and with a thin bridge to each other piece.
fn joined(size: IVec2, pixels: &[IVec2]) -> Vec<IVec2> {
    let whole = Mask::of(size, pixels.iter().copied());
    let mut left = Mask::of(size, pixels.iter().copied());
    let mut pieces = Vec::new();
    for &pixel in pixels {
        if left.has(pixel) {
            pieces.push(left.take_piece(pixel));
        }
    }
    pieces.sort_by_key(|piece| std::cmp::Reverse(piece.len()));
    let mut pieces = pieces.into_iter().take(MOST_PIECES);
    let mut joined = pieces.next().unwrap_or_default();
    let least = SPECK * joined.len() as f64;
    let rim = |piece: &[IVec2]| -> Vec<IVec2> {
        let rim: Vec<_> =
            piece.iter().copied().filter(|pixel| SIDES.iter().any(|side| !whole.has(pixel + side))).collect();
        rim.iter().copied().step_by(rim.len() / 1000 + 1).collect()
    };
    for piece in pieces.filter(|piece| piece.len() as f64 >= least) {
        let (near, far) = (rim(&joined), rim(&piece));
        let pairs = near.iter().flat_map(|from| far.iter().map(move |to| (*from, *to)));
        let Some((mut from, to)) = pairs.min_by_key(|(from, to)| from.distance_squared(*to)) else { continue };
        while from != to {
            let gap = to - from;
            from += gap.signum() * if gap.x.abs() > gap.y.abs() { IVec2::X } else { IVec2::Y };
            joined.push(from);
        }
        joined.extend(piece);
    }
    joined
}

/// Simplifies `edge` by the Douglas-Peucker method. The result may lie `cut` pixels inside it, or `spare` pixels
/// outside.
fn simplified(edge: &[DVec2], cut: f64, spare: f64) -> Vec<DVec2> {
    let from_start = |index: &usize| edge[*index].distance_squared(edge[0]);
    let furthest = (0..edge.len()).max_by(|a, b| from_start(a).total_cmp(&from_start(b))).unwrap_or(0);
    let mut corners = Vec::new();
    let mut stretches = vec![(furthest, edge.len()), (0, furthest)];
    while let Some((first, last)) = stretches.pop() {
        let (from, chord) = (edge[first], edge[last % edge.len()] - edge[first]);
        let fault = |index: usize| {
            let offset = edge[index] - from;
            let along = (offset.dot(chord) / chord.length_squared().max(1.0)).clamp(0.0, 1.0);
            (index, offset.distance(chord * along) / if chord.perp_dot(offset) > 0.0 { spare } else { cut })
        };
        match (first + 1..last).map(fault).max_by(|a, b| a.1.total_cmp(&b.1)).filter(|(_, fault)| *fault > 1.0) {
            Some((worst, _)) => stretches.extend([(worst, last), (first, worst)]),
            None => corners.push(from),
        }
    }
    corners
}

fn crosses_itself(corners: &[DVec2]) -> bool {
    let sides: Vec<(DVec2, DVec2)> = corners.iter().copied().zip(corners.iter().copied().cycle().skip(1)).collect();
    let straddles =
        |(a, b): (DVec2, DVec2), (c, d): (DVec2, DVec2)| (b - a).perp_dot(c - a) * (b - a).perp_dot(d - a) < 0.0;
    let crosses_later =
        |(index, &side)| sides[index..].iter().any(|&other| straddles(side, other) && straddles(other, side));
    sides.iter().enumerate().any(crosses_later)
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn block(x: std::ops::Range<i32>, y: std::ops::Range<i32>) -> Vec<IVec2> {
        y.flat_map(|y| x.clone().map(move |x| IVec2::new(x, y))).collect()
    }

    fn area(corners: &[DVec2]) -> f64 {
        corners.iter().zip(corners.iter().cycle().skip(1)).map(|(a, b)| a.perp_dot(*b)).sum::<f64>() / 2.0
    }

    #[test]
    fn a_block_gives_its_four_corners_and_a_speck_is_left_out() {
        let pixels = [block(0..1, 0..1), block(5..35, 10..30)].concat();
        let corners = [(5.0, 10.0), (35.0, 10.0), (35.0, 30.0), (5.0, 30.0)].map(DVec2::from);
        assert_eq!(outline(IVec2::splat(40), &pixels), corners);
    }

    #[test]
    fn two_hulls_are_joined_by_a_bridge_that_leaves_the_gap_open() {
        let pixels = [block(0..10, 0..20), block(30..40, 0..20)].concat();
        let area = area(&outline(IVec2::splat(40), &pixels));
        assert!((400.0..=450.0).contains(&area), "{area}");
    }

    proptest! {
        #![proptest_config(crate::testing::seeded(200))]

        #[test]
        fn any_pixels_give_a_polygon_that_does_not_cross_itself(dots in prop::collection::vec((0..12, 0..12), 1..120)) {
            let pixels: Vec<IVec2> = dots.into_iter().map(IVec2::from).collect();
            let corners = outline(IVec2::splat(12), &pixels);
            prop_assert!(area(&corners) > 0.0 && !crosses_itself(&corners));
        }
    }
}
