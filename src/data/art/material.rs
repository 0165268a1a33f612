//! A model's materials, as one era of the game reads them.

use glam::{Vec3, Vec4};
use gltf::{
    material::AlphaMode,
    texture::{MagFilter, WrappingMode},
};

use crate::data::prelude::*;

/// A glTF material, with linear colours.
#[derive(Clone, Debug, Default)]
pub(crate) struct Material {
    /// The index among the file's materials. The default material has none.
    pub index: Option<usize>,
    pub colour: Vec4,
    pub emissive: Vec3,
    /// Whether the emissive texture is taken as linear, and not as sRGB.
    pub glow_is_linear: bool,
    pub metallic: f32,
    pub roughness: f32,
    pub normal_scale: f32,
    pub blended: bool,
    /// Whether a triangle is not drawn from behind.
    pub one_sided: bool,
    /// Whether its colour has been shaded already, as a drawing has. No glTF material is so.
    pub is_prelit: bool,
    /// The textures for colour, emission, metal and roughness, normals, and occlusion, in that order.
    pub textures: [Option<Map>; 5],
}

/// A texture, and how a material lays it on a mesh.
#[derive(Clone, Debug, Default)]
pub(crate) struct Map {
    pub path: String,
    /// Which of the two sets of texture coordinates it goes by.
    pub set: u32,
    pub sampling: Sampling,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sampling {
    /// Across and down.
    pub wraps: [Wrap; 2],
    /// Whether texels are enlarged as squares, and not blended.
    pub is_blocky: bool,
}

/// What lies beyond the edge of a texture.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Wrap {
    #[default]
    Repeat,
    Clamp,
    Mirror,
}

impl Wrap {
    /// The place from 0 to 1 that `coordinate` comes to.
    pub fn applied(self, coordinate: f32) -> f32 {
        match self {
            Self::Repeat => coordinate.rem_euclid(1.0),
            Self::Clamp => coordinate.clamp(0.0, 1.0),
            Self::Mirror => 1.0 - (coordinate.rem_euclid(2.0) - 1.0).abs(),
        }
    }
}

impl Sampling {
    fn of(sampler: &gltf::texture::Sampler, rules: &Rules) -> Self {
        let wrap = |mode| match mode {
            _ if sampler.index().is_none() && rules.textures_clamp => Wrap::Clamp,
            WrappingMode::Repeat => Wrap::Repeat,
            WrappingMode::ClampToEdge => Wrap::Clamp,
            WrappingMode::MirroredRepeat => Wrap::Mirror,
        };
        let is_blocky = sampler.mag_filter() == Some(MagFilter::Nearest);
        Self { wraps: [sampler.wrap_s(), sampler.wrap_t()].map(wrap), is_blocky }
    }
}

impl Material {
    /// Indices into `textures`.
    pub const COLOUR: usize = 0;
    pub const GLOW: usize = 1;
    pub const FINISH: usize = 2;
    pub const NORMALS: usize = 3;
    pub const OCCLUSION: usize = 4;
    /// A material that is this metallic takes so little light in the game that it is nearly black.
    pub const BARE_METAL: f32 = 0.9;

    /// How metallic a texture for metal and roughness is on the whole, from 0 to 1.
    pub fn metal_in(finish: &image::RgbaImage) -> f32 {
        let total: u64 = finish.pixels().map(|texel| u64::from(texel[2])).sum();
        total as f32 / (255 * finish.pixels().len()).max(1) as f32
    }

    /// `images` has the path of each of the file's images that was found.
    pub(super) fn read(material: &gltf::Material, images: &[Option<String>], rules: &Rules) -> Self {
        if material.index().is_none() {
            let white = if rules.unset_is_black { 0.0 } else { 1.0 };
            return Self {
                colour: Vec3::splat(white).extend(1.0),
                roughness: white,
                one_sided: true,
                ..Self::default()
            };
        }
        let pbr = material.pbr_metallic_roughness();
        let map = |texture: gltf::Texture, set: u32| {
            let path = images.get(texture.source().index())?.clone()?;
            Some(Map { path, set: u32::from(set == 1), sampling: Sampling::of(&texture.sampler(), rules) })
        };
        let plain = |info: Option<gltf::texture::Info>| info.and_then(|info| map(info.texture(), info.tex_coord()));
        let (paint, emissive) = (plain(pbr.base_color_texture()), plain(material.emissive_texture()));
        // A glow that is shaped by a missing texture would light the whole hull.
        let glows = emissive.is_some() || (material.emissive_texture().is_none() && !rules.unset_is_black);
        let strength = if glows { material.emissive_strength().unwrap_or(1.0) } else { 0.0 };
        Self {
            index: material.index(),
            colour: if paint.is_some() && rules.texture_replaces_colour {
                Vec4::ONE
            } else {
                pbr.base_color_factor().into()
            },
            emissive: Vec3::from(material.emissive_factor()) * strength,
            glow_is_linear: rules.glow_may_be_linear && paint.is_some(),
            is_prelit: false,
            metallic: pbr.metallic_factor(),
            roughness: pbr.roughness_factor(),
            normal_scale: material.normal_texture().map_or(0.0, |normal| normal.scale()),
            blended: material.alpha_mode() == AlphaMode::Blend,
            one_sided: !material.double_sided(),
            textures: [
                paint,
                emissive,
                plain(pbr.metallic_roughness_texture()),
                material.normal_texture().and_then(|normal| map(normal.texture(), normal.tex_coord())),
                material.occlusion_texture().and_then(|occlusion| map(occlusion.texture(), occlusion.tex_coord())),
            ],
        }
    }
}
