//! Pictures as assets.

use bevy::{
    asset::{LoadContext, RenderAssetUsages},
    image::ImageSampler,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use half::f16;
use image::{RgbaImage, imageops};

use super::{loaders::Decode, stencil::Stencil};
use crate::model::prelude::*;

/// The most pixels in a picture that is decoded from sRGB beforehand, which doubles its memory. Otherwise a software adapter
/// decodes four samples for each pixel of the screen, and small pictures, such as bolts and fighters, come in crowds.
const SMALL: u32 = 512 * 512;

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
        let image = if size.element_product() <= SMALL {
            on_gpu(size, in_linear_light(&pixels), TextureFormat::Rgba16Float)
        } else {
            on_gpu(size, pixels.into_raw(), TextureFormat::Rgba8UnormSrgb)
        };
        Self { image: add(image), size, stencil, tint: total / total.max_element().max(1.0) }
    }
}

/// The bytes of `pixels` as 16-bit floats.
fn in_linear_light(pixels: &RgbaImage) -> Vec<u8> {
    let table = |decode: fn(f32) -> f32| -> [[u8; 2]; 256] {
        std::array::from_fn(|level| f16::from_f32(decode(level as f32 / 255.0)).to_le_bytes())
    };
    let (colours, alphas) = (table(Srgba::gamma_function), table(|alpha| alpha));
    let decode = |&[red, green, blue, alpha]: &[u8; 4]| {
        [colours[red as usize], colours[green as usize], colours[blue as usize], alphas[alpha as usize]]
    };
    Vec::from_iter(pixels.as_chunks().0.iter().map(decode)).into_flattened().into_flattened()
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn colours_are_decoded_from_srgb_and_alpha_is_not() {
        let bytes = in_linear_light(&RgbaImage::from_pixel(1, 1, [255, 188, 10, 51].into()));
        let expected = [1.0, ((188.0 / 255.0 + 0.055) / 1.055_f32).powf(2.4), 10.0 / 255.0 / 12.92, 0.2];
        assert_eq!(bytes.len(), 8);
        for (&bytes, expected) in bytes.as_chunks().0.iter().zip(expected) {
            assert!((f16::from_le_bytes(bytes).to_f32() / expected - 1.0).abs() < 1e-3, "{expected}");
        }
    }
}
