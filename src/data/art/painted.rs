//! Joins a model's parts to their decoded textures, as a [`Subject`] for the software renderer.

use std::{collections::BTreeMap, sync::Arc};

use glam::{Mat3, Vec2, Vec3, Vec4};
use image::RgbaImage;

use super::{
    Part,
    raster::Fragment,
    studio::{Lights, Subject, Surface},
    texture::Texture,
};

/// Plain white light with deep shadows, as on the game's own sheets.
pub(crate) const STOCK_LIGHTS: Lights =
    Lights { sun: Vec3::splat(0.72), sky: Vec3::new(0.12, 0.125, 0.135), rim: Vec3::splat(0.12) };

/// Indices into a material's `textures`.
const COLOUR: usize = 0;
const GLOW: usize = 1;

/// The decoded colour and glow textures of some parts, by path and by whether their alpha counts.
#[derive(Default)]
pub(crate) struct Textures(BTreeMap<(String, bool), Option<Arc<Texture>>>);

impl Textures {
    /// Decodes the textures of `parts` with `load`. A part whose texture does not load is drawn without it.
    pub fn of<'a>(parts: impl IntoIterator<Item = &'a Part>, mut load: impl FnMut(&str) -> Option<RgbaImage>) -> Self {
        let mut paints = BTreeMap::new();
        for key in parts.into_iter().flat_map(Self::keys).flatten() {
            paints.entry(key).or_insert_with_key(|(path, blended)| Some(Arc::new(Texture::new(load(path)?, *blended))));
        }
        Self(paints)
    }

    fn keys(part: &Part) -> [Option<(String, bool)>; 2] {
        let material = &part.material;
        [COLOUR, GLOW]
            .map(|role| Some((material.textures[role].as_ref()?.path.clone(), role == COLOUR && material.blended)))
    }
}

pub(crate) struct Painted<'a> {
    parts: Vec<(&'a Part, [Option<Arc<Texture>>; 2])>,
    triangles: Vec<[Vec3; 3]>,
    /// For each triangle, the index of its part and of its three vertices there.
    sources: Vec<(usize, [u32; 3])>,
}

impl<'a> Painted<'a> {
    pub fn new(parts: &'a [Part], paints: &Textures) -> Self {
        let textures = |part| Textures::keys(part).map(|key| paints.0.get(&key?)?.clone());
        let of =
            |(index, part): (usize, &'a Part)| part.indices.as_chunks().0.iter().map(move |corners| (index, *corners));
        Self {
            parts: parts.iter().map(|part| (part, textures(part))).collect(),
            triangles: parts.iter().flat_map(Part::triangles).collect(),
            sources: parts.iter().enumerate().flat_map(of).collect(),
        }
    }
}

impl Subject for Painted<'_> {
    fn triangles(&self) -> &[[Vec3; 3]] {
        &self.triangles
    }

    fn is_opaque(&self, triangle: usize) -> bool {
        !self.parts[self.sources[triangle].0].0.material.blended
    }

    fn is_one_sided(&self, triangle: usize) -> bool {
        self.parts[self.sources[triangle].0].0.material.one_sided
    }

    fn surface(&self, Fragment { triangle, weights, .. }: Fragment, grain: f32) -> Surface {
        let (part, vertices) = self.sources[triangle];
        let (part, textures) = &self.parts[part];
        let material = &part.material;
        let paint = |role: usize| {
            let (Some(texture), Some(map)) = (&textures[role], &material.textures[role]) else { return Vec4::ONE };
            let [u, v, w] = vertices.map(|vertex| Vec2::from(part.uvs[map.set as usize][vertex as usize]));
            let [a, b, c] = self.triangles[triangle];
            let stretch = ((v - u).perp_dot(w - u).abs() / (b - a).cross(c - a).length()).sqrt();
            texture.sample(u * weights.x + v * weights.y + w * weights.z, grain * stretch, map.sampling)
        };
        let [a, b, c] = vertices.map(|vertex| part.normals[vertex as usize]);
        let colour = material.colour * paint(COLOUR);
        Surface {
            normal: (Mat3::from_cols(a, b, c) * weights).normalize_or(Vec3::Z),
            // With nothing around to reflect, a metal keeps most of its colour so that it does not go black.
            colour: colour.truncate() * (1.0 - 0.25 * material.metallic),
            opacity: colour.w,
            glow: material.emissive * paint(GLOW).truncate(),
            gloss: (1.0 - material.roughness).powi(2) * (1.0 + material.metallic),
        }
    }
}
