//! A virtual screen with the sandbox on it, worked by real key presses and read pixel by pixel.

use std::{
    fs::File,
    io::{BufRead, BufReader},
    os::unix::fs::FileExt,
    process::{Child, Command, Stdio},
};

use image::{Rgba, RgbaImage};
use tempfile::TempDir;

use crate::support::{Home, wait_for};

/// The left, top, width and height of the part of the window that no panel covers.
pub const SCENE: [u32; 4] = [220, 90, 740, 440];

/// A child process that is killed on drop.
pub struct Process(pub Child);

impl Drop for Process {
    fn drop(&mut self) {
        // Killing and waiting fail only if the process has already ended.
        let _ = (self.0.kill(), self.0.wait());
    }
}

pub struct Desktop {
    pub display: String,
    _server: Process,
    /// The folder in which Xvfb keeps the screen's memory as a file.
    folder: TempDir,
}

impl Desktop {
    pub fn new() -> Self {
        Self::with(&[])
    }

    /// With more `arguments` for Xvfb.
    pub fn with(arguments: &[&str]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        let mut server = Command::new("Xvfb")
            .args("-displayfd 1 -screen 0 1280x720x24 -nolisten tcp -nocursor -noreset -fbdir".split(' '))
            .arg(folder.path())
            .args(arguments)
            .stdout(Stdio::piped())
            .stderr(Stdio::null())
            .spawn()
            .map(Process)
            .expect("Xvfb is needed; `./dev test` installs it");
        let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        Self { display: format!(":{number}"), _server: server, folder }
    }

    /// Starts the program, with its output going to the file `log` in its home.
    pub fn launch(&self, home: &Home, arguments: &[&str]) -> Process {
        self.start(&mut home.command(arguments), home)
    }

    pub fn start(&self, command: &mut Command, home: &Home) -> Process {
        let log = File::create(home.path("log")).unwrap();
        command.env("DISPLAY", &self.display).stdout(Stdio::null()).stderr(log).spawn().map(Process).unwrap()
    }

    pub fn xdotool(&self, words: &str) -> String {
        let output = Command::new("xdotool").args(words.split(' ')).env("DISPLAY", &self.display).output();
        String::from_utf8(output.expect("xdotool is needed; `./dev test` installs it").stdout).unwrap()
    }

    pub fn title(&self) -> String {
        self.xdotool("search --onlyvisible --name Shakedown getwindowname")
    }

    /// Waits for the window to have this title, and gives it the keyboard.
    #[track_caller]
    pub fn wait_for_title(&self, title: &str) {
        wait_for(title, || (self.title().trim() == format!("{title} - Shakedown")).then_some(()));
        self.xdotool("search --onlyvisible --name Shakedown windowfocus --sync");
    }

    /// A part of the screen. Xvfb keeps it as an XWD image: a header, a palette, and then rows of BGRx.
    pub fn capture(&self, [left, top, width, height]: [u32; 4]) -> RgbaImage {
        let screen = File::open(self.folder.path().join("Xvfb_screen0")).unwrap();
        let read = |start: u32, length: u32| {
            let mut bytes = vec![0; length as usize];
            screen.read_exact_at(&mut bytes, start.into()).unwrap();
            bytes
        };
        let field = |index: u32| u32::from_be_bytes(read(4 * index, 4).try_into().unwrap());
        let stride = field(12);
        let rows = read(field(0) + 12 * field(19) + top * stride, height * stride);
        RgbaImage::from_fn(width, height, |x, y| {
            let pixel = &rows[(y * stride + 4 * (left + x)) as usize..];
            Rgba([pixel[2], pixel[1], pixel[0], u8::MAX])
        })
    }
}
