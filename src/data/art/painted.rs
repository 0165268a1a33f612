//! Joins a model's parts to their decoded textures, as a [`Subject`] for the software renderer.

use std::{collections::BTreeMap, sync::Arc};

use glam::{Affine3A, Mat3, Vec2, Vec3, Vec4};
use image::RgbaImage;

use super::{
    Lighting, Material, Part, Shot,
    lighting::Surface,
    picture::GAMMA,
    raster::Fragment,
    studio::{Subject, expose, photograph},
    texture::Texture,
};

/// The share of a drawing's colour that shows whichever way it faces, and the share that facing the light adds.
const PRELIT: [f32; 2] = [0.55, 0.6];

/// The decoded textures of some parts, by path and by whether their alpha counts.
#[derive(Default)]
pub(crate) struct Textures(BTreeMap<(String, bool), Option<Arc<Texture>>>);

impl Textures {
    /// Decodes the textures of `parts` with `load`. A part whose texture does not load is drawn without it.
    pub fn of<'a>(parts: impl IntoIterator<Item = &'a Part>, mut load: impl FnMut(&str) -> Option<RgbaImage>) -> Self {
        let mut paints = BTreeMap::new();
        for key in parts.into_iter().flat_map(Self::keys).flatten() {
            paints.entry(key).or_insert_with_key(|(path, alpha)| Some(Arc::new(Texture::new(load(path)?, *alpha))));
        }
        Self(paints)
    }

    fn keys(part: &Part) -> [Option<(String, bool)>; 5] {
        let material = &part.material;
        let has_alpha = |role| role == Material::GLOW || (role == Material::COLOUR && material.blended);
        std::array::from_fn(|role| Some((material.textures[role].as_ref()?.path.clone(), has_alpha(role))))
    }
}

pub(crate) struct Painted<'a> {
    parts: Vec<(&'a Part, [Option<Arc<Texture>>; 5])>,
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

    /// Renders it `side` pixels wide. A drawing keeps its own colours, and only leans a little towards the light.
    pub fn photograph(&self, lighting: Lighting, view: Affine3A, side: u32) -> Shot {
        if !self.parts.iter().any(|(part, _)| part.material.is_prelit) {
            return photograph(self, lighting, view, side);
        }
        let star = Lighting::Star.lights().each.pop().map_or(Vec3::Z, |star| star.place);
        let towards = (Mat3::from(view.matrix3).transpose() * star).normalize();
        expose(self, view, side, |_, surface| {
            surface.colour * (PRELIT[0] + PRELIT[1] * surface.normal.dot(towards).max(0.0))
        })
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
        let [a, b, c] = self.triangles[triangle];
        let uvs = |set: u32| vertices.map(|vertex| Vec2::from(part.uvs[set as usize][vertex as usize]));
        let sampled = |role: usize| {
            let (texture, map) = textures[role].as_ref().zip(material.textures[role].as_ref())?;
            let [u, v, w] = uvs(map.set);
            let stretch = ((v - u).perp_dot(w - u).abs() / (b - a).cross(c - a).length()).sqrt();
            Some(texture.sample(u * weights.x + v * weights.y + w * weights.z, grain * stretch, map.sampling))
        };
        let [paint, glow, finish, occlusion] =
            [Material::COLOUR, Material::GLOW, Material::FINISH, Material::OCCLUSION]
                .map(|role| sampled(role).unwrap_or(Vec4::ONE));
        let [first, second, third] = vertices.map(|vertex| part.normals[vertex as usize]);
        let mut normal = (Mat3::from_cols(first, second, third) * weights).normalize_or(Vec3::Z);
        if let Some((bump, map)) = sampled(Material::NORMALS).zip(material.textures[Material::NORMALS].as_ref()) {
            let (bump, [u, v, w]) = (2.0 * bump - 1.0, uvs(map.set));
            let (first, second) = (v - u, w - u);
            // The ways in which the texture's right and its top lie on the hull.
            let [right, top] = [(b - a) * second.y - (c - a) * first.y, (b - a) * second.x - (c - a) * first.x]
                .map(|way| (way * first.perp_dot(second).signum()).reject_from_normalized(normal).normalize_or_zero());
            normal = ((right * bump.x + top * bump.y) * material.normal_scale + normal * bump.z.max(1e-3))
                .normalize_or(normal);
        }
        Surface {
            normal,
            colour: material.colour.truncate() * paint.truncate().powf(GAMMA),
            opacity: material.colour.w * paint.w,
            glow: material.emissive * glow.truncate().powf(if material.glow_is_linear { 1.0 } else { GAMMA }) * glow.w,
            metallic: material.metallic * finish.z,
            roughness: material.roughness * finish.y,
            openness: occlusion.x,
        }
    }
}
