//! A small rasteriser, for pictures made without a graphics adapter.
//!
//! `examples/render_fleet` includes this file as it is, so it uses nothing else from the crate.

use std::f32::consts::FRAC_PI_4;

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};

/// Turns ship axes into the view of the game's 45° camera: x right, y up, z towards the eye.
pub(crate) fn game_view(heading: f32) -> Mat3 {
    Mat3::from_rotation_x(-FRAC_PI_4) * Mat3::from_rotation_z(heading)
}

/// One triangle at one pixel.
#[derive(Clone, Copy)]
pub(crate) struct Fragment {
    pub triangle: usize,
    /// The barycentric weight of each of the triangle's corners.
    pub weights: Vec3,
    /// Greater is nearer.
    pub depth: f32,
}

/// Visits each pixel that each triangle covers, in a square picture. Corners are in pixels from its centre, with y up,
/// and pixels are numbered row by row from the top.
pub(crate) fn scan(side: u32, triangles: impl Iterator<Item = [Vec3; 3]>, mut visit: impl FnMut(usize, Fragment)) {
    /// Keeps rounding from opening a crack between two triangles.
    const OVERLAP: f32 = 1e-3;
    // The pixels whose middles lie between two coordinates.
    let between = |low: f32, high: f32| (low - 0.5).ceil() as u32..((high + 0.5) as u32).min(side);
    for (triangle, corners) in triangles.enumerate() {
        let [a, b, c] = corners.map(|corner| corner.xy() * Vec2::new(1.0, -1.0) + side as f32 / 2.0);
        let area = (b - a).perp_dot(c - a);
        if !area.is_normal() {
            continue;
        }
        let depths = Vec3::from(corners.map(|corner| corner.z));
        // How the weights change for each pixel across and down.
        let across = Vec3::new(b.y - c.y, c.y - a.y, a.y - b.y) / area;
        let down = Vec3::new(c.x - b.x, a.x - c.x, b.x - a.x) / area;
        for y in between(a.y.min(b.y).min(c.y), a.y.max(b.y).max(c.y)) {
            let level = y as f32 + 0.5;
            let (mut left, mut right) = (f32::MAX, f32::MIN);
            for (from, to) in [(a, b), (b, c), (c, a)] {
                if (from.y <= level) != (to.y <= level) {
                    let x = from.x + (to.x - from.x) * (level - from.y) / (to.y - from.y);
                    (left, right) = (left.min(x), right.max(x));
                }
            }
            for x in between(left - OVERLAP, right + OVERLAP) {
                let weights =
                    (Vec3::X + across * (x as f32 + 0.5 - a.x) + down * (level - a.y)).clamp(Vec3::ZERO, Vec3::ONE);
                visit((y * side + x) as usize, Fragment { triangle, weights, depth: weights.dot(depths) });
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_triangle_covers_the_pixels_whose_middles_it_holds() {
        let mut seen = Vec::new();
        let corners = [Vec3::new(-2.0, 2.0, 0.0), Vec3::new(1.2, 2.0, 3.2), Vec3::new(-2.0, -1.2, 0.0)];
        scan(4, [corners].into_iter(), |pixel, fragment| seen.push((pixel, (fragment.depth * 10.0).round())));
        assert_eq!(seen, [(0, 5.0), (1, 15.0), (2, 25.0), (4, 5.0), (5, 15.0), (8, 5.0)]);
    }
}
