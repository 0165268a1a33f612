//! Flat pictures of a model: for lists and cards, and to know where its hull is.

use std::f32::consts::TAU;

use glam::{Affine3A, Vec3, Vec3Swizzles};
use image::RgbaImage;
use rayon::prelude::*;

use super::{
    Model, Painted, Paints, Part, STOCK_LIGHTS, Silhouette, Studio, picture,
    raster::{game_view, scan},
};
use crate::data::layers::Layers;

/// The headings at which a model's outline is taken.
pub(crate) const MODEL_HEADINGS: u32 = 36;

/// The game's view at `heading`, moved in until `parts` nearly fill the picture.
pub(crate) fn close_up(parts: &[Part], heading: f32) -> Affine3A {
    let view = game_view(heading);
    let seen = parts.iter().flat_map(Part::triangles).flatten().map(|corner| view * corner);
    let (min, max) = seen.fold((Vec3::MAX, Vec3::MIN), |(min, max), corner| (min.min(corner), max.max(corner)));
    let zoom = 1.9 / (max - min).xy().max_element().max(1e-3);
    Affine3A::from_mat3_translation(view * zoom, -zoom * min.midpoint(max))
}

/// The hull at `heading`, in a square `side` pixels wide.
pub(crate) fn model_portrait(model: &Model, layers: &Layers, heading: f32, side: u32) -> RgbaImage {
    let hull = Painted::new(&model.hull, &Paints::of(&model.hull, |path| picture::load(layers, path).ok()));
    Studio::new(&hull, STOCK_LIGHTS, side).photograph(close_up(&model.hull, heading), side).image()
}

/// Where a `hull` is at each of a ring of `headings`, when a radius of 1 is drawn `size` pixels across.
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
