//! AVIF in pure Rust: avif-parse opens the container, rav1d decodes the AV1 inside, and yuv gives its colours.
//!
//! The rav1d here is the `re_rav1d` fork, since upstream's has only an unsafe C interface.

use avif_parse::AvifData;
use image::{Rgba, RgbaImage};
use re_rav1d::dav1d::{
    Decoder, Picture, PixelLayout, PlanarImageComponent as Component, Settings,
    pixel::{MatrixCoefficients, YUVRange},
};
use yuv::{YuvError, YuvGrayImage, YuvPlanarImage, YuvRange, YuvStandardMatrix};

use super::picture;
use crate::base::limits;

#[derive(Debug, thiserror::Error)]
pub(super) enum AvifError {
    #[error(transparent)]
    Container(#[from] avif_parse::Error),
    #[error(transparent)]
    Av1(#[from] re_rav1d::dav1d::Error),
    #[error(transparent)]
    Colours(#[from] YuvError),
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
        let mut image = to_rgba(&colour)?;
        if let Some(alpha) = alpha {
            let levels = to_grey(&alpha)?;
            for (Rgba([.., alpha]), Rgba([level, ..])) in image.pixels_mut().zip(levels.pixels()) {
                *alpha = *level;
            }
        }
        if self.data.premultiplied_alpha {
            picture::scale_by_alpha(&mut image, -1.0);
        }
        Ok(image)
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

fn to_rgba(picture: &Picture) -> Result<RgbaImage, YuvError> {
    let convert = match picture.pixel_layout() {
        PixelLayout::I400 => return to_grey(picture),
        PixelLayout::I420 => yuv::yuv420_to_rgba,
        PixelLayout::I422 => yuv::yuv422_to_rgba,
        PixelLayout::I444 => yuv::yuv444_to_rgba,
    };
    let [(y, y_stride), (u, u_stride), (v, v_stride)] =
        [Component::Y, Component::U, Component::V].map(|part| plane(picture, part));
    let (width, height) = (picture.width(), picture.height());
    let planes = YuvPlanarImage { y_plane: &y, y_stride, u_plane: &u, u_stride, v_plane: &v, v_stride, width, height };
    let mut image = RgbaImage::new(width, height);
    let matrix = match picture.matrix_coefficients() {
        MatrixCoefficients::Identity => {
            return yuv::gbr_to_rgba(&planes, &mut image, 4 * width, range(picture)).map(|()| image);
        }
        MatrixCoefficients::BT709 => YuvStandardMatrix::Bt709,
        MatrixCoefficients::BT2020NonConstantLuminance | MatrixCoefficients::BT2020ConstantLuminance => {
            YuvStandardMatrix::Bt2020
        }
        _ => YuvStandardMatrix::Bt601,
    };
    convert(&planes, &mut image, 4 * width, range(picture), matrix).map(|()| image)
}

/// Converts only the luma plane, which is all that a grey picture or an alpha channel has.
fn to_grey(picture: &Picture) -> Result<RgbaImage, YuvError> {
    let (y, y_stride) = plane(picture, Component::Y);
    let (width, height) = (picture.width(), picture.height());
    let mut image = RgbaImage::new(width, height);
    let grey = YuvGrayImage { y_plane: &y, y_stride, width, height };
    yuv::yuv400_to_rgba(&grey, &mut image, 4 * width, range(picture), YuvStandardMatrix::Bt601).map(|()| image)
}

fn range(picture: &Picture) -> YuvRange {
    if picture.color_range() == YUVRange::Limited { YuvRange::Limited } else { YuvRange::Full }
}

/// One plane reduced to 8 bits a sample, and its stride in samples.
fn plane(picture: &Picture, component: Component) -> (Vec<u8>, u32) {
    let (bytes, stride) = (picture.plane(component), picture.stride(component));
    match picture.bits_per_component().map_or(8, |bits| bits.0) {
        8 => (bytes.to_vec(), stride),
        bits => (
            bytes.as_chunks().0.iter().map(|sample| (u16::from_ne_bytes(*sample) >> (bits - 8)) as u8).collect(),
            stride / 2,
        ),
    }
}
