//! Renders a model as a portrait for lists and cards, or as a silhouette for collisions and checks.

use std::f32::consts::TAU;

use glam::{Affine3A, Mat3, Vec3, Vec3Swizzles};
use image::RgbaImage;
use rayon::prelude::*;

use super::{
    Lighting, Model, Painted, Part, Silhouette, Textures, picture,
    raster::{game_view, scan},
};
use crate::data::layers::Layers;

/// How many headings a model's silhouette has.
pub(crate) const MODEL_HEADINGS: u32 = 36;

/// The lowest and highest corner of the box around `parts`, after `turn`.
pub(crate) fn bounds(parts: &[Part], turn: Mat3) -> (Vec3, Vec3) {
    let corners = parts.iter().flat_map(Part::triangles).flatten().map(|corner| turn * corner);
    corners.fold((Vec3::MAX, Vec3::MIN), |(min, max), corner| (min.min(corner), max.max(corner)))
}

/// Renders `parts` at `heading` from the game's angle and in the shipyard's light, so close that they nearly fill a
/// square `side` pixels wide.
pub(crate) fn close_up(parts: &[Part], paints: &Textures, heading: f32, side: u32) -> RgbaImage {
    let view = game_view(heading);
    let (min, max) = bounds(parts, view);
    let zoom = 1.9 / (max - min).xy().max_element().max(1e-3);
    let view = Affine3A::from_mat3_translation(view * zoom, -zoom * min.midpoint(max));
    Painted::new(parts, paints).photograph(Lighting::Shipyard, view, side).image()
}

/// A close-up of the model's hull, with its textures read from `layers`.
pub(crate) fn model_portrait(model: &Model, layers: &Layers, heading: f32, side: u32) -> RgbaImage {
    close_up(&model.hull, &Textures::of(&model.hull, |path| picture::load(layers, path).ok()), heading, side)
}

/// The pixels that `hull` covers at each of `headings` even turns, when the model is drawn `size` pixels wide.
pub(crate) fn model_silhouette(hull: &[Part], size: f64, headings: u32) -> Silhouette {
    let side = (size as u32).clamp(8, 256);
    let mask = |frame: u32| {
        let view = game_view(frame as f32 * TAU / headings as f32) * (side as f32 / 2.0);
        let mut solid = vec![false; (side * side) as usize];
        let seen = hull.iter().flat_map(Part::triangles).map(|corners| corners.map(|corner| view * corner));
        scan(side, seen, |pixel, _| solid[pixel] = true);
        solid
    };
    let mut silhouette = Silhouette::new([side; 2], size / f64::from(side));
    for solid in (0..headings).into_par_iter().map(mask).collect::<Vec<_>>() {
        silhouette.add_frame(|y| solid[(y * side) as usize..][..side as usize].iter().copied());
    }
    silhouette
}
