//! MP4 and WebM, through ffmpeg. The picture is encoded as it comes, and the sound is added at the end.

use std::{
    fs::{self, File},
    io::{self, BufWriter, Write},
    process::{Child, Command, Stdio},
};

use image::RgbaImage;

use super::{Format, Mixer};
use crate::base::writer::own::Scratch;

/// Arguments that say how the colours are encoded. Without them, a player guesses from the picture's size.
const COLOUR_TAGS: &str = "-colorspace bt709 -color_primaries bt709 -color_trc iec61966-2-1 -color_range tv";

pub(super) struct Video {
    encoder: Child,
    sound: BufWriter<File>,
    scratch: Scratch,
    file: File,
    /// ffmpeg's arguments for the sound and the container.
    packaging: &'static str,
}

impl Video {
    pub fn start(file: File, format: Format, [width, height]: [u32; 2], fps: u32) -> io::Result<Self> {
        let (codec, packaging) = match format {
            Format::Mp4 => ("libx264 -preset veryfast -crf 18 -f mp4", "aac -movflags +faststart -f mp4"),
            _ => ("libvpx-vp9 -deadline realtime -cpu-used 6 -crf 28 -b:v 0 -f webm", "libopus -f webm"),
        };
        let scratch = Scratch::new()?;
        // Both codecs need even sides.
        let filters = "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv";
        let arguments = format!(
            "-f rawvideo -pix_fmt rgba -s {width}x{height} -r {fps} -i - -vf {filters} -pix_fmt yuv420p \
             {COLOUR_TAGS} -c:v {codec} picture"
        );
        let encoder =
            ffmpeg(&scratch, &arguments)?.stdin(Stdio::piped()).spawn().map_err(|error| match error.kind() {
                io::ErrorKind::NotFound => io::Error::other(
                    "MP4 and WebM need ffmpeg, which is not installed; install it, or record a .gif or .apng",
                ),
                _ => error,
            })?;
        Ok(Self { encoder, sound: BufWriter::new(scratch.create("sound")?), scratch, file, packaging })
    }

    pub fn push(&mut self, frame: &RgbaImage, sound: &[f32]) -> io::Result<()> {
        sound.iter().try_for_each(|sample| self.sound.write_all(&sample.to_le_bytes()))?;
        self.encoder.stdin.iter_mut().try_for_each(|pipe| pipe.write_all(frame)).map_err(|_| self.failure())
    }

    pub fn finish(mut self) -> io::Result<()> {
        self.sound.flush()?;
        let arguments = format!(
            "-nostdin -i picture -f f32le -ar {} -ac 1 -i sound -c:v copy -c:a {} whole",
            Mixer::RATE,
            self.packaging
        );
        if !self.encoder.wait()?.success() || !ffmpeg(&self.scratch, &arguments)?.status()?.success() {
            return Err(self.failure());
        }
        io::copy(&mut File::open(self.scratch.path("whole"))?, &mut self.file).map(drop)
    }

    fn failure(&self) -> io::Error {
        let log = fs::read_to_string(self.scratch.path("log")).unwrap_or_default();
        io::Error::other(format!("ffmpeg failed: {}", log.lines().next().unwrap_or("it was stopped")))
    }
}

impl Drop for Video {
    fn drop(&mut self) {
        // These calls fail only if ffmpeg has already ended.
        let _ = (self.encoder.kill(), self.encoder.wait());
    }
}

/// A command that runs ffmpeg in `scratch`, on file names that we chose, so that no user's path is read as an option.
fn ffmpeg(scratch: &Scratch, arguments: &str) -> io::Result<Command> {
    let mut command = Command::new("ffmpeg");
    command
        .current_dir(scratch.path(""))
        .args(["-loglevel", "error"])
        .args(arguments.split(' '))
        .stderr(scratch.create("log")?);
    Ok(command)
}
