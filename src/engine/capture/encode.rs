//! Frames to files, as they come. Nothing takes its real name until the clip is whole.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    path::{Path, PathBuf},
    sync::LazyLock,
};

use image::{DynamicImage, ImageFormat, RgbaImage};
use regex::Regex;
use tempfile::TempDir;

use super::{palette, video::Video};
use crate::base::storage::{self, PendingFile};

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
}

/// Encodes in memory first. `image`'s own saving drops the error of its last write, as on a full disk.
pub(crate) fn write_png(path: &Path, image: &DynamicImage) -> io::Result<()> {
    let mut bytes = io::Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).map_err(io::Error::other)?;
    storage::write(path, bytes.get_ref())
}

/// Dropping one leaves no trace of it.
pub(crate) struct Clip {
    sink: Sink,
    path: PathBuf,
    fps: u32,
    frames: u32,
}

enum Sink {
    Still(Option<RgbaImage>),
    Sequence(TempDir),
    Gif(gif::Encoder<BufWriter<File>>, PendingFile),
    Apng(png::Writer<File>, PendingFile),
    Video(Video),
}

impl Clip {
    pub fn create(path: &Path, format: Format, [width, height]: [u32; 2], fps: u32, frames: u32) -> io::Result<Self> {
        // Made for every format, since it also shows at once whether the place can be written.
        let file = PendingFile::create(path)?;
        let handle = file.temporary.as_file().try_clone()?;
        let sink = match format {
            Format::Still => Sink::Still(None),
            Format::Sequence => Sink::Sequence(
                tempfile::Builder::new().prefix(".shakedown-").tempdir_in(file.temporary.path().with_file_name(""))?,
            ),
            Format::Gif => {
                let mut encoder = gif::Encoder::new(BufWriter::new(handle), width as u16, height as u16, &[])
                    .map_err(io::Error::other)?;
                encoder.set_repeat(gif::Repeat::Infinite).map_err(io::Error::other)?;
                Sink::Gif(encoder, file)
            }
            Format::Apng => {
                let mut encoder = png::Encoder::new(handle, width, height);
                encoder.set_color(png::ColorType::Rgba);
                encoder.set_animated(frames, 0)?;
                encoder.set_frame_delay(1, fps as u16)?;
                Sink::Apng(encoder.write_header()?, file)
            }
            Format::Mp4 | Format::WebM => Sink::Video(Video::start(file, format, [width, height], fps)?),
        };
        Ok(Self { sink, path: path.to_owned(), fps, frames: 0 })
    }

    /// The files that a clip of this many `frames` is written to.
    pub fn files(path: &Path, format: Format, frames: u32) -> Vec<PathBuf> {
        if format == Format::Sequence {
            (1..=frames).map(|number| numbered(path, number)).collect()
        } else {
            vec![path.to_owned()]
        }
    }

    /// The frames of an earlier, longer sequence that follow on from this one's.
    pub fn leftovers(path: &Path, format: Format, frames: u32) -> Vec<PathBuf> {
        let following = (frames + 1..).map(|number| numbered(path, number));
        following.take_while(|file| format == Format::Sequence && file.exists()).collect()
    }

    /// Adds a frame, with the samples heard during it.
    pub fn push(&mut self, frame: RgbaImage, sound: &[f32]) -> io::Result<()> {
        let index = self.frames;
        self.frames += 1;
        match &mut self.sink {
            Sink::Still(last) => *last = Some(frame),
            Sink::Sequence(folder) => write_png(&folder.path().join(index.to_string()), &frame.into())?,
            Sink::Gif(encoder, _) => {
                let (palette, pixels) = palette::index(&frame);
                let mut indexed =
                    gif::Frame::from_palette_pixels(frame.width() as u16, frame.height() as u16, pixels, palette, None);
                // Delays are in hundredths of a second, so they take turns to keep the clip's length.
                indexed.delay = (100 * (index + 1) / self.fps - 100 * index / self.fps) as u16;
                encoder.write_frame(&indexed).map_err(io::Error::other)?;
            }
            Sink::Apng(writer, _) => writer.write_image_data(&frame)?,
            Sink::Video(video) => video.push(&frame, sound)?,
        }
        Ok(())
    }

    pub fn finish(self) -> io::Result<()> {
        match self.sink {
            Sink::Still(last) => write_png(&self.path, &last.unwrap_or_default().into()),
            Sink::Sequence(folder) => {
                let files = Self::files(&self.path, Format::Sequence, self.frames);
                // Every name is tried before any frame is replaced.
                files.iter().try_for_each(|file| storage::require_replaceable(file))?;
                files
                    .iter()
                    .enumerate()
                    .try_for_each(|(index, file)| fs::rename(folder.path().join(index.to_string()), file))
            }
            Sink::Gif(encoder, file) => {
                encoder.into_inner().map_err(io::Error::other)?.flush().and_then(|()| file.commit())
            }
            Sink::Apng(writer, file) => writer.finish().map_err(io::Error::from).and_then(|()| file.commit()),
            Sink::Video(video) => video.finish(),
        }
    }
}

fn numbered(pattern: &Path, number: u32) -> PathBuf {
    let name = pattern.file_name().unwrap_or_default().to_string_lossy();
    pattern.with_file_name(
        &*NUMBER.replace(&name, |found: &regex::Captures| {
            format!("{number:0width$}", width = found[1].parse().unwrap_or(0))
        }),
    )
}
