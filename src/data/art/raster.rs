//! A small depth-buffered rasteriser, for pictures made without a graphics adapter.
//!
//! `examples/render_fleet` includes this file as it is, so it uses nothing else from the crate.

use std::f32::consts::FRAC_PI_4;

use glam::{Mat3, Vec2, Vec3, Vec3Swizzles};
use image::{Rgba, RgbaImage};

/// Turns ship axes into the view of the game's 45° camera: x right, y up, z towards the eye.
pub(crate) fn game_view(heading: f32) -> Mat3 {
    Mat3::from_rotation_x(-FRAC_PI_4) * Mat3::from_rotation_z(heading)
}

/// The nearest surface at one pixel.
#[derive(Clone, Copy)]
pub(crate) struct Fragment {
    pub triangle: usize,
    /// The weight of each corner.
    pub weights: Vec3,
    pub depth: f32,
}

/// A square picture, row by row from the top, of triangles given in pixels from its centre.
pub(crate) fn rasterise(side: u32, triangles: impl Iterator<Item = [Vec3; 3]>) -> Vec<Option<Fragment>> {
    let mut nearest: Vec<Option<Fragment>> = vec![None; (side * side) as usize];
    let half = side as f32 / 2.0;
    for (triangle, corners) in triangles.enumerate() {
        let [a, b, c] = corners.map(|corner| corner.xy() * Vec2::new(1.0, -1.0) + half);
        let area = (b - a).perp_dot(c - a);
        let min = a.min(b).min(c).floor().as_uvec2();
        let max = a.max(b).max(c).ceil().as_uvec2();
        for y in min.y..max.y.min(side) {
            for x in min.x..max.x.min(side) {
                let p = Vec2::new(x as f32, y as f32) + 0.5;
                let weights =
                    Vec3::new((c - b).perp_dot(p - b), (a - c).perp_dot(p - c), (b - a).perp_dot(p - a)) / area;
                let depth = weights.dot(corners.map(|corner| corner.z).into());
                let pixel = &mut nearest[(y * side + x) as usize];
                if weights.cmpge(Vec3::ZERO).all() && pixel.is_none_or(|seen| depth > seen.depth) {
                    *pixel = Some(Fragment { triangle, weights, depth });
                }
            }
        }
    }
    nearest
}

/// An sRGB image `side` wide, from linear colours premultiplied by alpha at `samples` times that.
pub(crate) fn resolve(side: u32, samples: u32, colours: &[glam::Vec4]) -> RgbaImage {
    RgbaImage::from_fn(side, side, |x, y| {
        let index = |sample: u32| (y * samples + sample / samples) * side * samples + x * samples + sample % samples;
        let total: glam::Vec4 = (0..samples * samples).map(|sample| colours[index(sample) as usize]).sum();
        let colour =
            (total.truncate() / total.w.max(1e-6)).powf(1.0 / 2.2).extend(total.w / (samples * samples) as f32);
        Rgba(colour.to_array().map(|level| (level * 255.0 + 0.5) as u8))
    })
}
