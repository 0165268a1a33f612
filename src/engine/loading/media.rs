//! Pictures as assets.

use bevy::{
    asset::{LoadContext, RenderAssetUsages},
    image::ImageSampler,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use image::{RgbaImage, imageops};

use super::{loaders::Decode, stencil::Stencil};
use crate::model::prelude::*;

/// A sprite sheet, premultiplied by alpha.
#[derive(Asset, TypePath, Clone)]
pub(crate) struct Picture {
    pub image: Handle<Image>,
    pub size: UVec2,
    pub stencil: Arc<Stencil>,
    /// The picture's average colour, for the flash of a gun that fires it.
    pub tint: Vec3,
}

impl Decode for Picture {
    fn decode(origin: Origin, bytes: Vec<u8>, context: &mut LoadContext) -> Result<Self, Diagnostic> {
        Ok(Self::new(picture::decode(&origin, &bytes)?, |image| context.add_labeled_asset("picture".to_owned(), image)))
    }
}

impl Picture {
    /// Prepares `pixels` for drawing. `add` stores the image as an asset, and returns its handle.
    pub(super) fn new(mut pixels: RgbaImage, add: impl FnOnce(Image) -> Handle<Image>) -> Self {
        picture::scale_by_alpha(&mut pixels, picture::GAMMA.recip());
        let samples = pixels.as_chunks::<4>().0.iter().step_by(1 + pixels.len() / 40_000);
        let total: Vec3 = samples.map(|pixel| Vec4::from(pixel.map(f32::from)).truncate()).sum();
        let (size, stencil) = (UVec2::from(pixels.dimensions()), Arc::new(Stencil::of(&pixels)));
        let image = on_gpu(size, pixels.into_raw(), TextureFormat::Rgba8UnormSrgb);
        Self { image: add(image), size, stencil, tint: total / total.max_element().max(1.0) }
    }
}

/// A model's texture, with mipmaps. It may hold normals rather than colours, so the shader does any decoding.
#[derive(Asset, TypePath, Clone)]
pub(crate) struct Texture(pub Handle<Image>);

impl Decode for Texture {
    fn decode(origin: Origin, bytes: Vec<u8>, context: &mut LoadContext) -> Result<Self, Diagnostic> {
        let halve = |level: &RgbaImage| {
            (level.len() > 4)
                .then(|| imageops::thumbnail(level, (level.width() / 2).max(1), (level.height() / 2).max(1)))
        };
        let all = std::iter::successors(Some(picture::decode(&origin, &bytes)?), halve);
        let levels: Vec<RgbaImage> =
            all.filter(|level| level.width().max(level.height()) <= limits::TEXTURE_SIDE).collect();
        let pixels = levels.iter().map(|level| level.as_raw().as_slice()).collect::<Vec<_>>().concat();
        let mut image = on_gpu(levels[0].dimensions().into(), pixels, TextureFormat::Rgba8Unorm);
        image.texture_descriptor.mip_level_count = levels.len() as u32;
        Ok(Self(context.add_labeled_asset("texture".to_owned(), image)))
    }
}

/// An image that leaves main memory once it has been uploaded.
fn on_gpu(size: UVec2, pixels: Vec<u8>, format: TextureFormat) -> Image {
    let extent = Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
    Image {
        data: Some(pixels),
        sampler: ImageSampler::linear(),
        ..Image::new_uninit(extent, TextureDimension::D2, format, RenderAssetUsages::RENDER_WORLD)
    }
}
