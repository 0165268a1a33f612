//! Decodes AVIF in pure Rust: avif-parse opens the container, and rav1d decodes the AV1 inside.
//!
//! The rav1d here is the `re_rav1d` fork, since upstream's has only an unsafe C interface.

use avif_parse::AvifData;
use image::{Rgba, RgbaImage, metadata::Orientation};
use re_rav1d::dav1d::{
    Decoder, Picture, PixelLayout, PlanarImageComponent as Component, Settings,
    pixel::{MatrixCoefficients, YUVRange},
};

use super::picture;
use crate::base::limits;

#[derive(Debug, thiserror::Error)]
pub(super) enum AvifError {
    #[error("it is cut short, damaged, or a kind of AVIF that Shakedown does not read ({0})")]
    Container(#[from] avif_parse::Error),
    #[error("its pixels are damaged ({0})")]
    Av1(#[from] re_rav1d::dav1d::Error),
    #[error("it holds no picture")]
    Empty,
    #[error("its alpha is not the size of its colours")]
    AlphaSize,
}

pub(super) struct File {
    data: AvifData,
    pub size: (u32, u32),
}

impl File {
    pub fn parse(mut bytes: &[u8]) -> Result<Self, AvifError> {
        let data = avif_parse::read_avif(&mut bytes)?;
        let header = data.primary_item_metadata()?;
        Ok(Self { size: (header.max_frame_width.get(), header.max_frame_height.get()), data })
    }

    pub fn decode(&self) -> Result<RgbaImage, AvifError> {
        let (colour, alpha) =
            rayon::join(|| decode_av1(&self.data.primary_item), || self.data.alpha_item.as_deref().map(decode_av1));
        let colour = colour?;
        let alpha = alpha.transpose()?;
        if alpha.as_ref().is_some_and(|alpha| (alpha.width(), alpha.height()) != (colour.width(), colour.height())) {
            return Err(AvifError::AlphaSize);
        }
        let mut image = to_rgba(&colour, alpha.as_ref());
        if self.data.premultiplied_alpha {
            picture::scale_by_alpha(&mut image, -1.0);
        }
        Ok(image)
    }
}

/// The turn and then the flip that the file's `irot` and `imir` properties ask for, which avif-parse does not read.
pub(super) fn orientations(file: &[u8]) -> Vec<Orientation> {
    use Orientation::*;
    // The contents of `meta` start with four bytes of version and flags.
    let properties = || contents(contents(contents(file, b"meta")?.get(4..)?, b"iprp")?, b"ipco");
    let setting = |name| Some(usize::from(*contents(properties()?, name)?.first()?));
    let turn = setting(b"irot").map(|quarters| [NoTransforms, Rotate270, Rotate180, Rotate90][quarters & 3]);
    turn.into_iter().chain(setting(b"imir").map(|axis| [FlipVertical, FlipHorizontal][axis & 1])).collect()
}

/// What the first of the `boxes` that has this `name` holds. Each box starts with its size and its name.
fn contents<'a>(mut boxes: &'a [u8], name: &[u8; 4]) -> Option<&'a [u8]> {
    loop {
        let (first, rest) = boxes.split_at_checked(u32::from_be_bytes(*boxes.first_chunk()?) as usize)?;
        if first.get(4..8)? == name {
            return first.get(8..);
        }
        boxes = rest;
    }
}

fn decode_av1(bytes: &[u8]) -> Result<Picture, AvifError> {
    if bytes.is_empty() {
        return Err(AvifError::Empty);
    }
    let mut settings = Settings::new();
    settings.set_n_threads(1);
    settings.set_max_frame_delay(1);
    settings.set_frame_size_limit(limits::IMAGE_SIDE * limits::IMAGE_SIDE);
    let mut decoder = Decoder::with_settings(&settings)?;
    match decoder.send_data(bytes.to_vec(), None, None, None) {
        Err(error) if !error.is_again() => Err(error.into()),
        _ => Ok(decoder.get_picture()?),
    }
}

/// Converts luma and chroma to RGB by the equations of ITU-T H.273. The crates for this take minutes to build.
fn to_rgba(picture: &Picture, alpha: Option<&Picture>) -> RgbaImage {
    let matrix = picture.matrix_coefficients();
    // The shares of red and of blue in luma.
    let (red, blue) = match matrix {
        MatrixCoefficients::BT709 => (0.2126, 0.0722),
        MatrixCoefficients::BT2020NonConstantLuminance | MatrixCoefficients::BT2020ConstantLuminance => {
            (0.2627, 0.0593)
        }
        _ => (0.299, 0.114),
    };
    let (luma, alpha) = (samples(picture, Component::Y), alpha.map(|alpha| samples(alpha, Component::Y)));
    let has_colour = picture.pixel_layout() != PixelLayout::I400;
    let chroma = has_colour.then(|| [Component::U, Component::V].map(|part| samples(picture, part)));
    RgbaImage::from_fn(picture.width(), picture.height(), |x, y| {
        let luma = luma(x, y);
        let [r, g, b] = match &chroma {
            None => [luma; 3],
            Some([u, v]) if matrix == MatrixCoefficients::Identity => [v(x, y), luma, u(x, y)],
            Some([green, orange]) if matrix == MatrixCoefficients::YCgCo => {
                let (green, orange) = (green(x, y), orange(x, y));
                [luma - green + orange, luma + green, luma - green - orange]
            }
            Some([u, v]) => {
                let (r, b) = (luma + 2.0 * (1.0 - red) * v(x, y), luma + 2.0 * (1.0 - blue) * u(x, y));
                [r, (luma - red * r - blue * b) / (1.0 - red - blue), b]
            }
        };
        Rgba([r, g, b, alpha.as_ref().map_or(1.0, |alpha| alpha(x, y))].map(|share| (255.0 * share + 0.5) as u8))
    })
}

/// One plane's value at each pixel: from -0.5 to 0.5 for a colour difference, and otherwise from 0 to 1.
fn samples(picture: &Picture, component: Component) -> impl Fn(u32, u32) -> f32 + Sync + use<> {
    let (bytes, stride) = (picture.plane(component).to_vec(), picture.stride(component) as usize);
    let bits = picture.bits_per_component().map_or(8, |bits| bits.0);
    let is_luma = component == Component::Y;
    let (halves_x, halves_y) = match picture.pixel_layout() {
        PixelLayout::I420 if !is_luma => (1, 1),
        PixelLayout::I422 if !is_luma => (1, 0),
        _ => (0, 0),
    };
    let is_difference = !is_luma && picture.matrix_coefficients() != MatrixCoefficients::Identity;
    let (step, most) = ((1 << (bits - 8)) as f32, ((1 << bits) - 1) as f32);
    let (zero, span) = match (picture.color_range() == YUVRange::Limited, is_difference) {
        (true, true) => (128.0 * step, 224.0 * step),
        (true, false) => (16.0 * step, 219.0 * step),
        (false, true) => (128.0 * step, most),
        (false, false) => (0.0, most),
    };
    move |x, y| {
        let (row, x) = ((y >> halves_y) as usize * stride, (x >> halves_x) as usize);
        let wide = || u16::from_ne_bytes([bytes[row + 2 * x], bytes[row + 2 * x + 1]]);
        (f32::from(if bits == 8 { bytes[row + x].into() } else { wide() }) - zero) / span
    }
}

#[cfg(test)]
mod tests {
    use std::process::Command;

    use super::*;

    #[test]
    fn a_picture_is_turned_anticlockwise_and_then_flipped_as_its_properties_say() {
        let folder = tempfile::tempdir().unwrap();
        let [png, avif] = ["a.png", "a.avif"].map(|name| folder.path().join(name));
        // Only the top left corner is white.
        RgbaImage::from_fn(4, 2, |x, y| Rgba([u8::from(x + y == 0) * 255; 4])).save(&png).unwrap();
        for (options, corner) in [("--irot 1", (0, 3)), ("--irot 2", (3, 1)), ("--irot 1 --imir 1", (1, 3))] {
            let mut encoder = Command::new("avifenc");
            encoder.arg("--lossless").args(options.split(' ')).args([&png, &avif]);
            assert!(encoder.output().expect("`./dev test` installs avifenc").status.success(), "{options}");
            let image = picture::decode_upright(&Default::default(), &std::fs::read(&avif).unwrap()).unwrap();
            assert_eq!(image[corner], Rgba([255; 4]), "{options}");
        }
    }

    #[test]
    fn each_layout_range_matrix_and_depth_gives_back_the_colours_that_were_encoded() {
        let colours = [[200, 40, 90, 255], [20, 180, 60, 128], [60, 90, 230, 255], [128, 128, 128, 30]];
        let folder = tempfile::tempdir().unwrap();
        let [png, avif] = ["a.png", "a.avif"].map(|name| folder.path().join(name));
        RgbaImage::from_fn(63, 63, |x, y| Rgba(colours[(x / 32 + y / 32 * 2) as usize])).save(&png).unwrap();
        let matrices = ["-y 420 -r limited --cicp 1/13/1", "-y 422 -d 10 --cicp 9/13/9", "-y 444 --cicp 1/13/8"];
        for options in matrices.into_iter().chain(["-y 444 -d 12", "--lossless"]) {
            let mut encoder = Command::new("avifenc");
            encoder.args(["--min", "0", "--max", "0"]).args(options.split(' ')).args([&png, &avif]);
            assert!(encoder.output().expect("`./dev test` installs avifenc").status.success(), "{options}");
            let image = File::parse(&std::fs::read(&avif).unwrap()).unwrap().decode().unwrap();
            for (colour, (x, y)) in colours.iter().zip([(0, 0), (62, 0), (0, 62), (62, 62)]) {
                let Rgba(decoded) = image[(x, y)];
                assert!(colour.iter().zip(decoded).all(|(a, b)| a.abs_diff(b) <= 2), "{options}: {decoded:?}");
            }
        }
    }
}
