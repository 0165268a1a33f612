//! The asset loaders. Each only fetches bytes and hands them to the engine-free half.

use std::{io::Cursor, marker::PhantomData, sync::Arc};

use bevy::{
    asset::{AssetLoader, LoadContext, RenderAssetUsages, io::Reader},
    image::{ImageAddressMode, ImageSampler, ImageSamplerDescriptor},
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use image::{RgbaImage, imageops};
use rodio::Source;

use super::source::{Mounted, layer_path};
use crate::{
    art::picture,
    catalogue::DataFile,
    diagnostic::{Code, Diagnostic, Origin, Severity},
    storage,
};

/// A model is a few hundred pixels across at most, so more texture than this is never seen.
const TEXTURE_SIDE: u32 = 1024;
/// A longer sound is cut short, in samples.
const LONGEST_SOUND: usize = 48_000 * 2 * 60;

pub(super) fn plugin(app: &mut App) {
    fn register<A: Decode>(app: &mut App) {
        let mounted =
            app.world().get_resource::<Mounted>().expect("`DataPlugin` must be added before `DefaultPlugins`").clone();
        app.init_asset::<A>().register_asset_loader(LayerLoader::<A>(mounted, PhantomData));
    }
    app.add_plugins((register::<Data>, register::<Picture>, register::<Texture>, register::<Sound>));
}

/// An asset that is made from one file in the layers.
trait Decode: Asset + Sized {
    fn decode(origin: Origin, bytes: Vec<u8>, context: &mut LoadContext) -> Result<Self, Diagnostic>;
}

/// Loads are typed, so each kind of asset has a loader of its own and none claims an extension.
#[derive(TypePath)]
struct LayerLoader<A>(Mounted, PhantomData<A>);

impl<A: Decode> AssetLoader for LayerLoader<A> {
    type Asset = A;
    type Settings = ();
    type Error = Diagnostic;

    async fn load(&self, reader: &mut dyn Reader, (): &(), context: &mut LoadContext<'_>) -> Result<A, Diagnostic> {
        let path = layer_path(context.path().path());
        let origin = self.0.get().origin(&path).unwrap_or(Origin { path, ..default() });
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await.map_err(|error| storage::unreadable(&origin, &error))?;
        A::decode(origin, bytes, context)
    }
}

/// A ship, outfit, slot, trail, faction or vehicle file.
#[derive(Asset, TypePath)]
pub(super) struct Data(pub Arc<DataFile>);

impl Decode for Data {
    fn decode(origin: Origin, bytes: Vec<u8>, _: &mut LoadContext) -> Result<Self, Diagnostic> {
        DataFile::parse(origin, &bytes).map(|file| Self(Arc::new(file)))
    }
}

/// A sprite sheet, premultiplied by alpha.
#[derive(Asset, TypePath, Clone)]
pub(crate) struct Picture {
    pub image: Handle<Image>,
    pub size: UVec2,
    /// Its average colour, for the flash of a gun that fires it.
    pub tint: Vec3,
}

impl Decode for Picture {
    fn decode(origin: Origin, bytes: Vec<u8>, context: &mut LoadContext) -> Result<Self, Diagnostic> {
        let mut pixels = picture::decode(&origin, &bytes)?;
        picture::scale_by_alpha(&mut pixels, picture::GAMMA.recip());
        let samples = pixels.as_chunks::<4>().0.iter().step_by(1 + pixels.len() / 40_000);
        let total: Vec3 = samples.map(|pixel| Vec4::from(pixel.map(f32::from)).truncate()).sum();
        let size = UVec2::from(pixels.dimensions());
        let image = on_gpu(size, pixels.into_raw(), TextureFormat::Rgba8UnormSrgb, ImageSamplerDescriptor::linear());
        Ok(Self {
            image: context.add_labeled_asset("picture".to_owned(), image),
            size,
            tint: total / total.max_element().max(1.0),
        })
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
        let levels: Vec<RgbaImage> = all.filter(|level| level.width().max(level.height()) <= TEXTURE_SIDE).collect();
        let mut sampler = ImageSamplerDescriptor::linear();
        sampler.set_address_mode(ImageAddressMode::Repeat);
        let pixels = levels.iter().map(|level| level.as_raw().as_slice()).collect::<Vec<_>>().concat();
        let mut image = on_gpu(levels[0].dimensions().into(), pixels, TextureFormat::Rgba8Unorm, sampler);
        image.texture_descriptor.mip_level_count = levels.len() as u32;
        Ok(Self(context.add_labeled_asset("texture".to_owned(), image)))
    }
}

/// An image that leaves main memory once it has been uploaded.
fn on_gpu(size: UVec2, pixels: Vec<u8>, format: TextureFormat, sampler: ImageSamplerDescriptor) -> Image {
    let extent = Extent3d { width: size.x, height: size.y, depth_or_array_layers: 1 };
    Image {
        data: Some(pixels),
        sampler: ImageSampler::Descriptor(sampler),
        ..Image::new_uninit(extent, TextureDimension::D2, format, RenderAssetUsages::RENDER_WORLD)
    }
}

/// A sound that is known to decode. Bevy would otherwise find out when playing it, and panic.
#[derive(Asset, TypePath, Clone)]
pub(crate) struct Sound(pub Handle<AudioSource>);

impl Decode for Sound {
    fn decode(origin: Origin, bytes: Vec<u8>, context: &mut LoadContext) -> Result<Self, Diagnostic> {
        let source = AudioSource { bytes: bytes.into() };
        let silent = |cause| {
            Diagnostic::new(Code::UnknownSound, &origin.location(), format!("cannot play the sound: {cause}"))
                .graded(Severity::Note)
        };
        decode_sound(&source).map_err(silent)?;
        Ok(Self(context.add_labeled_asset("sound".to_owned(), source)))
    }
}

/// A sound's samples in mono, and how many there are to a second.
pub(crate) fn decode_sound(source: &AudioSource) -> Result<(Vec<f32>, u32), String> {
    let decoder = rodio::Decoder::builder()
        .with_byte_len(source.bytes.len() as u64)
        .with_data(Cursor::new(source.clone()))
        .build();
    let decoder = decoder.map_err(|error| error.to_string())?;
    let channels = usize::from(decoder.channels().get());
    let rate = decoder.sample_rate().get();
    let samples: Vec<f32> = decoder.take(LONGEST_SOUND).collect();
    let mono: Vec<f32> =
        samples.chunks_exact(channels).map(|frame| frame.iter().sum::<f32>() / channels as f32).collect();
    if mono.is_empty() { Err("it holds no samples".to_owned()) } else { Ok((mono, rate)) }
}
