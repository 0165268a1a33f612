//! Engine flames for art that has none of its own: painted onto sprites, or as meshes for a model.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec2, Vec3, Vec4};
use image::{RgbaImage, imageops};

use crate::data::art::{Flames, Material, Part, Shot, face_normals, raster::game_view};

/// The radius that a hull is given, so that its flames fit in a picture whose radius is 1.
pub(super) const HULL_RADIUS: f32 = 0.78;

/// The blue of most of the game's engines.
const BLUE: Vec3 = Vec3::new(0.03, 0.25, 1.0);

/// Puts a flame at each emitter that has the same trail as the rearmost. Others are taken for vapour from wing tips.
pub(super) fn flames(emitters: &[(String, Vec3)]) -> Flames {
    let sternmost = emitters.iter().min_by(|a, b| a.1.x.total_cmp(&b.1.x)).map(|(trail, _)| trail);
    let nozzles: Vec<Vec3> =
        emitters.iter().filter(|(trail, _)| Some(trail) == sternmost).map(|(_, place)| *place).collect();
    Flames { radius: if nozzles.len() > 2 { 0.055 } else { 0.07 }, nozzles, colour: BLUE }
}

/// A frame of a finished sheet, with `flames` over it or behind it.
pub(super) fn lit_frame(frame: &RgbaImage, flames: &Flames, heading: f32) -> RgbaImage {
    let side = frame.width().max(frame.height());
    let [left, top] = [side - frame.width(), side - frame.height()].map(|spare| spare / 2);
    let mut shot = Shot::blank(Affine3A::from_mat3(game_view(heading)), side);
    let fine = shot.samples_across();
    for sample in 0..fine * fine {
        let [x, y] = [sample % fine, sample / fine].map(|at| at * side / fine);
        if frame.get_pixel_checked(x.wrapping_sub(left), y.wrapping_sub(top)).is_some_and(|pixel| pixel[3] > 127) {
            shot.cover(sample as usize, Vec4::ZERO, 0.0);
        }
    }
    shot.add_flames(flames);
    let mut lit = frame.clone();
    imageops::overlay(&mut lit, &shot.image(), -i64::from(left), -i64::from(top));
    lit
}

/// The flames as meshes: for each, a white core within a blue sheath.
pub(super) fn cones(flames: &Flames) -> Vec<Part> {
    const SIDES: u32 = 12;
    /// Each ring's distance behind the nozzle and its radius, both in nozzle radii.
    const RINGS: [(f32, f32); 4] = [(-0.3, 0.05), (0.2, 0.8), (1.4, 0.65), (3.4, 0.02)];
    let cone = |nozzle: Vec3, scale: f32, colour: Vec3, opacity: f32| {
        let ring = |(back, radius): (f32, f32)| {
            (0..SIDES).map(move |side| {
                let spoke = Vec2::from_angle(side as f32 * TAU / SIDES as f32) * radius;
                nozzle + Vec3::new(-back, spoke.x, spoke.y) * flames.radius * scale
            })
        };
        let positions: Vec<Vec3> = RINGS.into_iter().flat_map(ring).collect();
        let quad = |corner: u32| {
            let next = corner - corner % SIDES + (corner + 1) % SIDES;
            [corner, corner + SIDES, next, next, corner + SIDES, next + SIDES]
        };
        let indices: Vec<u32> = (0..SIDES * (RINGS.len() as u32 - 1)).flat_map(quad).collect();
        let material = Material {
            colour: Vec3::ZERO.extend(opacity),
            emissive: colour,
            roughness: 1.0,
            blended: true,
            ..Material::default()
        };
        Part { normals: face_normals(&positions, &indices), positions, indices, material, ..Part::default() }
    };
    let shells = [(0.6, flames.colour.midpoint(Vec3::ONE), 0.85), (1.0, flames.colour, 0.5)];
    let at_each_nozzle =
        |(scale, colour, opacity)| flames.nozzles.iter().map(move |nozzle| cone(*nozzle, scale, colour, opacity));
    shells.into_iter().flat_map(at_each_nozzle).collect()
}
