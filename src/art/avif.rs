//! AVIF in pure Rust: avif-parse opens the container and rav1d decodes the AV1 inside.

use avif_parse::AvifData;
use image::{Rgba, RgbaImage};
use re_rav1d::dav1d::{
    Decoder, Picture, PixelLayout, PlanarImageComponent as Component, Plane, Settings,
    pixel::{MatrixCoefficients, YUVRange},
};

use super::picture;
use crate::limits;

pub(super) struct File {
    data: AvifData,
    pub size: (u32, u32),
}

impl File {
    pub fn parse(mut bytes: &[u8]) -> Result<Self, String> {
        let data = avif_parse::read_avif(&mut bytes).map_err(|error| error.to_string())?;
        let header = data.primary_item_metadata().map_err(|error| error.to_string())?;
        Ok(Self { size: (header.max_frame_width.get(), header.max_frame_height.get()), data })
    }

    pub fn decode(&self) -> Result<RgbaImage, String> {
        let (colour, alpha) =
            rayon::join(|| decode_av1(&self.data.primary_item), || self.data.alpha_item.as_deref().map(decode_av1));
        let colour = colour?;
        let alpha = alpha.transpose()?;
        if alpha.as_ref().is_some_and(|alpha| (alpha.width(), alpha.height()) != (colour.width(), colour.height())) {
            return Err("its alpha is not the size of its colours".to_owned());
        }
        let luma = Samples::of(&colour, Component::Y);
        let chroma = (colour.pixel_layout() != PixelLayout::I400)
            .then(|| [Component::U, Component::V].map(|part| Samples::of(&colour, part)));
        let alpha = alpha.as_ref().map(|alpha| Samples::of(alpha, Component::Y));
        let weights = luma_weights(colour.matrix_coefficients());
        let mut image = RgbaImage::from_fn(colour.width(), colour.height(), |x, y| {
            let level = luma.level(x, y);
            let [red, green, blue] = match (&chroma, weights) {
                (None, _) => [level; 3],
                (Some([u, v]), None) => [v.level(x, y), level, u.level(x, y)],
                (Some([u, v]), Some((kr, kb))) => {
                    let red = level + 2.0 * (1.0 - kr) * v.difference(x, y);
                    let blue = level + 2.0 * (1.0 - kb) * u.difference(x, y);
                    [red, (level - kr * red - kb * blue) / (1.0 - kr - kb), blue]
                }
            };
            Rgba(
                [red, green, blue, alpha.as_ref().map_or(1.0, |alpha| alpha.level(x, y))]
                    .map(|level| (level * 255.0 + 0.5) as u8),
            )
        });
        if self.data.premultiplied_alpha {
            picture::scale_by_alpha(&mut image, -1.0);
        }
        Ok(image)
    }
}

fn decode_av1(bytes: &[u8]) -> Result<Picture, String> {
    let mut settings = Settings::new();
    settings.set_n_threads(1);
    settings.set_max_frame_delay(1);
    settings.set_frame_size_limit(limits::IMAGE_SIDE * limits::IMAGE_SIDE);
    let decode = || {
        let mut decoder = Decoder::with_settings(&settings)?;
        decoder
            .send_data(bytes.to_vec(), None, None, None)
            .or_else(|error| if error.is_again() { Ok(()) } else { Err(error) })?;
        decoder.get_picture()
    };
    if bytes.is_empty() { Err("it holds no picture".to_owned()) } else { decode().map_err(|error| error.to_string()) }
}

/// The weights of red and blue in luma (ITU-T H.273), or `None` if the planes are plain G, B and R.
fn luma_weights(matrix: MatrixCoefficients) -> Option<(f32, f32)> {
    match matrix {
        MatrixCoefficients::Identity => None,
        MatrixCoefficients::BT709 => Some((0.2126, 0.0722)),
        MatrixCoefficients::BT2020NonConstantLuminance | MatrixCoefficients::BT2020ConstantLuminance => {
            Some((0.2627, 0.0593))
        }
        _ => Some((0.299, 0.114)),
    }
}

/// One plane of a decoded picture, addressed in whole-picture pixels.
struct Samples {
    plane: Plane,
    stride: usize,
    shift: (u32, u32),
    wide: bool,
    /// The size of one 8-bit step, and the largest sample.
    step: f32,
    top: f32,
    limited: bool,
}

impl Samples {
    fn of(picture: &Picture, component: Component) -> Self {
        let bits = picture.bits_per_component().map_or(8, |bits| bits.0);
        Self {
            plane: picture.plane(component),
            stride: picture.stride(component) as usize,
            shift: match (component, picture.pixel_layout()) {
                (Component::Y, _) | (_, PixelLayout::I444 | PixelLayout::I400) => (0, 0),
                (_, PixelLayout::I422) => (1, 0),
                (_, PixelLayout::I420) => (1, 1),
            },
            wide: bits > 8,
            step: (1 << (bits - 8)) as f32,
            top: ((1 << bits) - 1) as f32,
            limited: picture.color_range() == YUVRange::Limited,
        }
    }

    fn raw(&self, x: u32, y: u32) -> f32 {
        let row = &self.plane[(y >> self.shift.1) as usize * self.stride..];
        let x = (x >> self.shift.0) as usize;
        if self.wide { u16::from_ne_bytes([row[2 * x], row[2 * x + 1]]).into() } else { row[x].into() }
    }

    /// From 0 to 1.
    fn level(&self, x: u32, y: u32) -> f32 {
        if self.limited { (self.raw(x, y) / self.step - 16.0) / 219.0 } else { self.raw(x, y) / self.top }
    }

    /// From −0.5 to 0.5.
    fn difference(&self, x: u32, y: u32) -> f32 {
        (self.raw(x, y) - 128.0 * self.step) / if self.limited { 224.0 * self.step } else { self.top }
    }
}
