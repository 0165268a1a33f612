//! Reads, writes and cuts up pictures. PNG, WebP, JPEG and AVIF are read, and a picture that is too large is refused
//! from its header.

use std::{f64::consts::TAU, io::Cursor};

use image::{DynamicImage, ImageDecoder, ImageFormat, ImageReader, RgbaImage, imageops};

use super::avif;
pub(crate) use super::shot::GAMMA;
use crate::data::prelude::*;

/// The extensions of pictures, in the order in which the game tries them.
pub(crate) const EXTENSIONS: [&str; 5] = ["avif", "webp", "png", "jpeg", "jpg"];

/// Whether `path` ends in one of [`EXTENSIONS`].
pub(crate) fn is_picture(path: &str) -> bool {
    path.rsplit_once('.').is_some_and(|(_, extension)| EXTENSIONS.contains(&extension))
}

pub(crate) fn load(layers: &Layers, path: &str) -> Result<RgbaImage, Diagnostic> {
    let (origin, bytes) = layers.read(path, limits::BINARY_BYTES)?;
    decode(&origin, &bytes)
}

/// The width and height, from the header alone.
pub(crate) fn measure(layers: &Layers, path: &str) -> Result<(u32, u32), Diagnostic> {
    let (origin, bytes) = layers.read(path, limits::BINARY_BYTES)?;
    Ok(open(&origin, &bytes)?.1)
}

pub(crate) fn decode(origin: &Origin, bytes: &[u8]) -> Result<RgbaImage, Diagnostic> {
    match open(origin, bytes)?.0 {
        Opened::Avif(file) => file.decode().map_err(|cause| bad(origin, cause)),
        Opened::Other(decoder) => {
            DynamicImage::from_decoder(decoder).map(DynamicImage::into_rgba8).map_err(|cause| bad(origin, cause))
        }
    }
}

/// Decodes a picture, and turns it as its metadata says, as a viewer does. The game never turns one.
pub(crate) fn decode_upright(origin: &Origin, bytes: &[u8]) -> Result<RgbaImage, Diagnostic> {
    let turns = match open(origin, bytes)?.0 {
        Opened::Avif(_) => avif::orientations(bytes),
        Opened::Other(mut decoder) => Vec::from_iter(decoder.orientation().ok()),
    };
    let mut image = DynamicImage::from(decode(origin, bytes)?);
    turns.into_iter().for_each(|turn| image.apply_orientation(turn));
    Ok(image.into_rgba8())
}

enum Opened<'a> {
    Avif(avif::File),
    Other(Box<dyn ImageDecoder + 'a>),
}

fn open<'a>(origin: &Origin, bytes: &'a [u8]) -> Result<(Opened<'a>, (u32, u32)), Diagnostic> {
    let format = image::guess_format(bytes).map_err(|_| bad(origin, "it is not PNG, WebP, JPEG or AVIF"))?;
    let (size, opened) = if format == ImageFormat::Avif {
        let file = avif::File::parse(bytes).map_err(|cause| bad(origin, cause))?;
        (file.size, Opened::Avif(file))
    } else {
        let reader = ImageReader::with_format(Cursor::new(bytes), format);
        let decoder = reader.into_decoder().map_err(|cause| bad(origin, cause))?;
        (decoder.dimensions(), Opened::Other(Box::new(decoder)))
    };
    if [size.0, size.1].iter().all(|side| (1..=limits::IMAGE_SIDE).contains(side)) {
        return Ok((opened, size));
    }
    let message = format!("the image is {}×{}, and the limit is {} a side", size.0, size.1, limits::IMAGE_SIDE);
    Err(Diagnostic::new(Code::OverLimit, &origin.location(), message))
}

fn bad(origin: &Origin, cause: impl std::fmt::Display) -> Diagnostic {
    Diagnostic::new(Code::BadImage, &origin.location(), format!("cannot decode the image: {cause}"))
}

/// Encodes `image` for a file with this `extension`, which must be `png` or `webp`.
pub(crate) fn encode(image: RgbaImage, extension: &str) -> io::Result<Vec<u8>> {
    let Some(format @ (ImageFormat::Png | ImageFormat::WebP)) = ImageFormat::from_extension(extension) else {
        return Err(io::Error::other(format!("Shakedown writes PNG and WebP, and not `.{extension}`")));
    };
    let mut bytes = Cursor::new(Vec::new());
    DynamicImage::from(image).write_to(&mut bytes, format).map_err(io::Error::other)?;
    Ok(bytes.into_inner())
}

/// The frame to show at `heading` in radians, out of `frames` that are spread evenly round the circle.
pub(crate) fn frame_at(heading: f64, frames: u32) -> u32 {
    (heading.rem_euclid(TAU) * f64::from(frames) / TAU + 0.5) as u32 % frames
}

/// The left, top, width and height of a frame. A sheet need not divide evenly.
pub(crate) fn frame_bounds(sheet: &RgbaImage, grid: Grid, frame: u32) -> [u32; 4] {
    let (Grid { columns, rows }, (width, height)) = (grid, sheet.dimensions());
    [frame % columns * width / columns, frame / columns * height / rows, width / columns, height / rows]
}

pub(crate) fn frame(sheet: &RgbaImage, grid: Grid, frame: u32) -> RgbaImage {
    let [left, top, width, height] = frame_bounds(sheet, grid, frame);
    imageops::crop_imm(sheet, left, top, width.max(1), height.max(1)).to_image()
}

pub(crate) fn frames(sheet: &RgbaImage, grid: Grid) -> Vec<RgbaImage> {
    (0..grid.frames()).map(|index| frame(sheet, grid, index)).collect()
}

/// `image` in the middle of a clear square, which must be large enough for it.
pub(crate) fn centred(image: &RgbaImage, side: u32) -> RgbaImage {
    let mut square = RgbaImage::new(side, side);
    imageops::replace(&mut square, image, ((side - image.width()) / 2).into(), ((side - image.height()) / 2).into());
    square
}

/// Lays out `frames`, which must all have one size, as a sheet.
pub(crate) fn sheet(frames: &[RgbaImage], grid: Grid) -> RgbaImage {
    let (width, height) = frames.first().map_or((1, 1), RgbaImage::dimensions);
    let mut sheet = RgbaImage::new(grid.columns * width, grid.rows * height);
    for (index, frame) in (0..).zip(frames) {
        let [left, top, ..] = frame_bounds(&sheet, grid, index);
        imageops::replace(&mut sheet, frame, left.into(), top.into());
    }
    sheet
}

/// Resizes `image` with premultiplied alpha, so that the colour of clear pixels does not bleed into the edge.
pub(crate) fn resized(mut image: RgbaImage, width: u32, height: u32) -> RgbaImage {
    if image.dimensions() != (width, height) {
        scale_by_alpha(&mut image, 1.0);
        image = DynamicImage::from(image).resize_exact(width, height, imageops::CatmullRom).into_rgba8();
        scale_by_alpha(&mut image, -1.0);
    }
    image
}

/// Multiplies each colour by its alpha raised to `power`.
///
/// With 1 / 2.2 that premultiplies sRGB in linear light, so that filtering does not draw in the
/// colour of clear pixels. A negative power undoes the same positive one.
pub(crate) fn scale_by_alpha(image: &mut RgbaImage, power: f32) {
    let factors: [f32; 256] =
        std::array::from_fn(|alpha| if alpha == 0 { 0.0 } else { (alpha as f32 / 255.0).powf(power) });
    for pixel in image.as_chunks_mut::<4>().0.iter_mut().filter(|pixel| pixel[3] != u8::MAX && **pixel != [0; 4]) {
        let factor = factors[usize::from(pixel[3])];
        for channel in &mut pixel[..3] {
            *channel = (f32::from(*channel) * factor + 0.5) as u8;
        }
    }
}

/// `image` without its clear margin.
pub(crate) fn trimmed(image: &RgbaImage) -> RgbaImage {
    let solid = image.enumerate_pixels().filter(|(_, _, pixel)| pixel[3] > 8);
    let bounds = solid.fold(None, |bounds: Option<[u32; 4]>, (x, y, _)| {
        Some(bounds.map_or([x, y, x, y], |[left, top, right, _]| [left.min(x), top, right.max(x), y]))
    });
    let Some([left, top, right, bottom]) = bounds else { return image.clone() };
    imageops::crop_imm(image, left, top, right - left + 1, bottom - top + 1).to_image()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn truncated_and_oversize_images_are_refused() {
        let png = |width, height| encode(RgbaImage::new(width, height), "png").unwrap();
        let code = |bytes: &[u8]| decode(&Origin::default(), bytes).unwrap_err().code;
        assert_eq!(code(&png(64, 64)[..50]), Code::BadImage);
        assert_eq!(code(&png(limits::IMAGE_SIDE + 1, 1)), Code::OverLimit);
    }

    #[test]
    fn frames_round_to_the_nearest_and_wrap() {
        assert_eq!([2.0, 3.0, 359.0, -90.0].map(|degrees: f64| frame_at(degrees.to_radians(), 64)), [0, 1, 0, 48]);
    }
}
