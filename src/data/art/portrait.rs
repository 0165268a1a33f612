//! Flat pictures of a model: for lists and cards, and to know where its hull is.

use std::f32::consts::TAU;

use glam::{Vec2, Vec3, Vec4};
use image::RgbaImage;

use super::{
    Model, Part, Silhouette, picture,
    raster::{Fragment, game_view, rasterise, resolve},
};
use crate::data::layers::Layers;

/// The headings at which a model's outline is taken.
pub(crate) const MODEL_HEADINGS: u32 = 36;

/// Each triangle of the hull, with the index of its part.
fn triangles(model: &Model) -> Vec<(usize, [usize; 3])> {
    let of = |(index, part): (usize, &Part)| {
        part.indices
            .as_chunks::<3>()
            .0
            .iter()
            .map(|corners| (index, corners.map(|corner| corner as usize)))
            .collect::<Vec<_>>()
    };
    model.hull.iter().enumerate().flat_map(of).collect()
}

fn draw(model: &Model, triangles: &[(usize, [usize; 3])], heading: f32, side: u32) -> Vec<Option<Fragment>> {
    let view = game_view(heading) * (side as f32 / 2.0);
    rasterise(
        side,
        triangles.iter().map(|(part, corners)| corners.map(|corner| view * model.hull[*part].positions[corner])),
    )
}

/// The hull at `heading`, simply lit, in a square `side` pixels wide.
pub(crate) fn model_portrait(model: &Model, layers: &Layers, heading: f32, side: u32) -> RgbaImage {
    const SAMPLES: u32 = 2;
    let mut paints = std::collections::HashMap::new();
    for (path, _) in model.hull.iter().filter_map(|part| part.material.textures[0].as_ref()) {
        paints.entry(path).or_insert_with(|| picture::load(layers, path).ok());
    }
    let triangles = triangles(model);
    let view = game_view(heading);
    let light = Vec3::new(-0.4, 0.6, 0.7).normalize();
    let shade = |fragment: Fragment| {
        let (part, corners) = triangles[fragment.triangle];
        let part = &model.hull[part];
        let weighted = || corners.into_iter().zip(fragment.weights.to_array());
        let normal = (view * weighted().map(|(corner, weight)| part.normals[corner] * weight).sum::<Vec3>())
            .normalize_or(Vec3::Z);
        let paint = part.material.textures[0].as_ref().and_then(|(path, set)| {
            let paint = paints[path].as_ref()?;
            let uv = weighted()
                .map(|(corner, weight)| Vec2::from(part.uvs[*set as usize][corner]) * weight)
                .sum::<Vec2>()
                .fract_gl();
            let texel =
                paint.get_pixel_checked((uv.x * paint.width() as f32) as u32, (uv.y * paint.height() as f32) as u32)?;
            Some(Vec4::from(texel.0.map(|level| f32::from(level) / 255.0)).powf(2.2))
        });
        ((part.material.colour * paint.unwrap_or(Vec4::ONE)).truncate() * (0.25 + 0.9 * normal.dot(light).max(0.0)))
            .extend(1.0)
    };
    let colours: Vec<Vec4> = draw(model, &triangles, heading, side * SAMPLES)
        .into_iter()
        .map(|fragment| fragment.map_or(Vec4::ZERO, shade))
        .collect();
    resolve(side, SAMPLES, &colours)
}

/// Where the hull is at each of a ring of headings, when it is drawn `size` pixels wide.
pub(crate) fn model_silhouette(model: &Model, size: f64) -> Silhouette {
    let triangles = triangles(model);
    let side = (size as u32).clamp(8, 256);
    let mut silhouette = Silhouette::new([side; 2], size / f64::from(side));
    for frame in 0..MODEL_HEADINGS {
        let fragments = draw(model, &triangles, frame as f32 * TAU / MODEL_HEADINGS as f32, side);
        silhouette.add_frame(|y| fragments[(y * side) as usize..][..side as usize].iter().map(Option::is_some));
    }
    silhouette
}
