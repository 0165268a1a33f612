//! Encodes frames as they come into a picture, a sequence or a clip. No file takes its real name until all are done.

use std::{
    fs::File,
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    sync::LazyLock,
};

use image::{DynamicImage, ImageFormat, RgbaImage};
use regex::Regex;

use super::{palette, video::Video};
use crate::tools::change::{OutputKind, Outputs, Refusal};

/// Where a sequence's file name takes its number, as in `frame-%04d.png`.
static NUMBER: LazyLock<Regex> = LazyLock::new(|| Regex::new("%0?([0-9]?)d").expect("the pattern is valid"));

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Format {
    Still,
    Sequence,
    Gif,
    Apng,
    Mp4,
    WebM,
}

impl Format {
    pub fn of(path: &Path) -> Option<Self> {
        Some(match path.extension()?.to_str()?.to_lowercase().as_str() {
            "png" if NUMBER.is_match(path.file_name()?.to_str()?) => Self::Sequence,
            "png" => Self::Still,
            "gif" => Self::Gif,
            "apng" => Self::Apng,
            "mp4" => Self::Mp4,
            "webm" => Self::WebM,
            _ => return None,
        })
    }

    fn kind(self) -> OutputKind {
        match self {
            Self::Still | Self::Sequence | Self::Apng => OutputKind::Png,
            Self::Gif => OutputKind::Gif,
            Self::Mp4 | Self::WebM => OutputKind::Video,
        }
    }
}

/// The bytes of a PNG. `image`'s own saving drops the error of its last write, as on a full disk.
pub(crate) fn png_of(image: &DynamicImage) -> io::Result<Vec<u8>> {
    let mut bytes = io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).map_err(io::Error::other)?;
    Ok(bytes.into_inner())
}

#[derive(Debug, thiserror::Error)]
pub(crate) enum ClipError {
    #[error(transparent)]
    Refused(#[from] Refusal),
    #[error(transparent)]
    Io(#[from] io::Error),
}

/// A clip that is being written. If it is dropped before `finish`, its temporary files are removed.
pub(crate) struct Clip {
    // This field comes first so that its file is closed before `outputs` removes it.
    sink: Sink,
    outputs: Outputs,
    path: PathBuf,
    fps: u32,
    frames: u32,
}

enum Sink {
    Still(File, Option<RgbaImage>),
    Sequence,
    Gif(gif::Encoder<BufWriter<File>>),
    Apng(png::Writer<File>),
    Video(Video),
}

impl Clip {
    /// Starts a clip of this many `frames`. Its file takes its real name at the same time as the other `outputs`.
    pub fn create(
        mut outputs: Outputs,
        path: &Path,
        format: Format,
        [width, height]: [u32; 2],
        fps: u32,
        frames: u32,
    ) -> Result<Self, ClipError> {
        let mut file = || outputs.create(path, format.kind()).map(|(file, _)| file);
        let sink = match format {
            Format::Still => Sink::Still(file()?, None),
            Format::Sequence => {
                (1..=frames).try_for_each(|number| outputs.reserve(&numbered(path, number), format.kind()))?;
                Sink::Sequence
            }
            Format::Gif => {
                let mut encoder = gif::Encoder::new(BufWriter::new(file()?), width as u16, height as u16, &[])
                    .map_err(io::Error::other)?;
                encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
                Sink::Gif(encoder)
            }
            Format::Apng => {
                let mut encoder = png::Encoder::new(file()?, width, height);
                encoder.set_color(png::ColorType::Rgba);
                let timed = encoder.set_animated(frames, 0).and_then(|()| encoder.set_frame_delay(1, fps as u16));
                Sink::Apng(timed.and_then(|()| encoder.write_header()).map_err(io::Error::from)?)
            }
            Format::Mp4 | Format::WebM => Sink::Video(Video::start(file()?, format, [width, height], fps)?),
        };
        Ok(Self { sink, outputs, path: path.to_owned(), fps, frames: 0 })
    }

    /// The files left by an earlier, longer sequence, whose numbers follow on from the last of these `frames`.
    pub fn leftovers(path: &Path, format: Format, frames: u32) -> Vec<PathBuf> {
        let following = (frames + 1..).map(|number| numbered(path, number));
        following.take_while(|file| format == Format::Sequence && file.exists()).collect()
    }

    /// Adds a frame, with the samples heard during it.
    pub fn push(&mut self, frame: RgbaImage, sound: &[f32]) -> Result<(), ClipError> {
        let index = self.frames;
        self.frames += 1;
        match &mut self.sink {
            Sink::Still(_, last) => *last = Some(frame),
            Sink::Sequence => {
                self.outputs.add(&numbered(&self.path, self.frames), OutputKind::Png, &png_of(&frame.into())?)?
            }
            Sink::Gif(encoder) => {
                let (palette, pixels) = palette::index(&frame);
                let mut indexed =
                    gif::Frame::from_palette_pixels(frame.width() as u16, frame.height() as u16, pixels, palette, None);
                // A GIF's delays are whole hundredths of a second, so they vary from frame to frame to keep the true
                // length.
                indexed.delay = (100 * (index + 1) / self.fps - 100 * index / self.fps) as u16;
                encoder.write_frame(&indexed).map_err(io::Error::other)?;
            }
            Sink::Apng(writer) => writer.write_image_data(&frame).map_err(io::Error::from)?,
            Sink::Video(video) => video.push(&frame, sound)?,
        }
        Ok(())
    }

    pub fn finish(self) -> Result<(), ClipError> {
        match self.sink {
            Sink::Still(mut file, last) => file.write_all(&png_of(&last.unwrap_or_default().into())?),
            Sink::Sequence => Ok(()),
            Sink::Gif(encoder) => encoder.into_inner().map_err(io::Error::other)?.flush(),
            Sink::Apng(writer) => writer.finish().map_err(io::Error::from),
            Sink::Video(video) => video.finish(),
        }?;
        Ok(self.outputs.commit()?)
    }
}

fn numbered(pattern: &Path, number: u32) -> PathBuf {
    let name = pattern.file_name().unwrap_or_default().to_string_lossy();
    let digits = |found: &regex::Captures| format!("{number:0width$}", width = found[1].parse().unwrap_or(0));
    pattern.with_file_name(&*NUMBER.replace(&name, digits))
}
