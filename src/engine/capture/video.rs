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
/// Pads to the even sides that both codecs need, and converts the colours. A newer ffmpeg takes its tags from the frames.
const FILTERS: &str = "pad=ceil(iw/2)*2:ceil(ih/2)*2,scale=out_color_matrix=bt709:out_range=tv,\
    setparams=color_primaries=bt709:color_trc=iec61966-2-1:colorspace=bt709:range=tv";
/// The encoders of H.264 that need no particular graphics card, the best first. Only libx264 can aim at a quality.
const H264: [&str; 4] = ["libx264", "libopenh264", "h264_videotoolbox", "h264_mf"];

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
        let scratch = Scratch::new()?;
        let encoders = encoders(&scratch)?;
        let has = |name: &&str| encoders.split_whitespace().any(|word| word == *name);
        let lacks = |what, other| io::Error::other(format!("this ffmpeg cannot encode {what}; record {other} instead"));
        let (codec, packaging) = if format == Format::Mp4 {
            let codec = match H264.into_iter().find(has).ok_or_else(|| lacks("H.264", "a .webm"))? {
                "libx264" => "libx264 -preset veryfast -crf 18".to_owned(),
                // A quarter of a bit for each pixel keeps the stars sharp.
                other => format!("{other} -b:v {}", (u64::from(width * height) * u64::from(fps) / 4).max(200_000)),
            };
            (codec + " -f mp4", "aac -movflags +faststart -f mp4")
        } else if ["libvpx-vp9", "libopus"].iter().all(has) {
            ("libvpx-vp9 -deadline realtime -cpu-used 6 -crf 28 -b:v 0 -f webm".to_owned(), "libopus -f webm")
        } else {
            return Err(lacks("VP9 and Opus", "an .mp4"));
        };
        let arguments = format!(
            "-f rawvideo -pix_fmt rgba -s {width}x{height} -r {fps} -i - -vf {FILTERS} -pix_fmt yuv420p \
             {COLOUR_TAGS} -c:v {codec} picture"
        );
        let encoder = ffmpeg(&scratch, &arguments)?.stdin(Stdio::piped()).spawn()?;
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

/// ffmpeg's list of its encoders.
fn encoders(scratch: &Scratch) -> io::Result<String> {
    match ffmpeg(scratch, "-encoders")?.stdin(Stdio::null()).output() {
        Ok(output) => Ok(String::from_utf8_lossy(&output.stdout).into_owned()),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Err(io::Error::other(
            "MP4 and WebM need ffmpeg, which is not installed; install it, or record a .gif or .apng",
        )),
        Err(error) => Err(error),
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
