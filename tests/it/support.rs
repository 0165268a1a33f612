//! Running the program on files made for the purpose.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
};

use proptest::test_runner::{Config, RngSeed, contextualize_config};
use serde_json::Value;
use tempfile::TempDir;

/// Where Debian's `naev-data` puts Naev 0.8.2.
pub const NAEV: &str = "/usr/share/naev/dat";

/// One of the reference files, whose folder `SHAKEDOWN_REFERENCE` names.
pub fn reference(path: &str) -> String {
    let folder = std::env::var("SHAKEDOWN_REFERENCE").expect("SHAKEDOWN_REFERENCE names the reference files");
    format!("{folder}/{path}")
}

/// A file of answers that were recorded from the game.
pub fn recorded(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/oracle").join(path)
}

/// A file of the built-in fleet.
pub fn fleet(path: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/fleet").join(path)
}

/// A `plugin.toml` that the game accepts, with `more` in it.
pub fn manifest(more: &str) -> String {
    let about = "identifier = 'mod'\nname = 'Mod'\nauthor = 'A'\nversion = '1.0.0'\nabstract = 'B'";
    format!("{about}\nnaev_version = '>=0.13'\n{more}")
}

/// The same cases of a property on every run, unless `PROPTEST_CASES` or `PROPTEST_RNG_SEED` is set.
pub fn seeded(cases: u32) -> Config {
    contextualize_config(Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })
}

pub fn read(path: impl AsRef<Path>) -> String {
    fs::read_to_string(path).unwrap()
}

/// `text` with the first `old` replaced, which must be there.
#[track_caller]
pub fn edited(text: &str, old: &str, new: &str) -> String {
    assert!(text.contains(old), "there is no `{old}` to replace");
    text.replacen(old, new, 1)
}

/// The line, from 1, on which `needle` first appears.
#[track_caller]
pub fn line_of(text: &str, needle: &str) -> usize {
    1 + text.lines().position(|line| line.contains(needle)).unwrap()
}

pub fn list(value: &Value) -> &[Value] {
    value.as_array().unwrap()
}

#[track_caller]
pub fn number(value: &Value) -> f64 {
    value.as_f64().unwrap_or_else(|| panic!("{value} is no number"))
}

#[track_caller]
pub fn assert_near(actual: f64, expected: f64, tolerance: f64, what: &str) {
    assert!((actual - expected).abs() <= tolerance, "{what}: {actual}, where {expected} ± {tolerance} is expected");
}

/// Asks `probe` until it has an answer, and fails if none has come within a minute and a half.
#[track_caller]
#[cfg(feature = "engine")]
pub fn wait_for<T>(what: &str, mut probe: impl FnMut() -> Option<T>) -> T {
    use std::time::{Duration, Instant};

    let deadline = Instant::now() + Duration::from_secs(90);
    loop {
        if let Some(answer) = probe() {
            return answer;
        }
        assert!(Instant::now() < deadline, "gave up waiting for {what}");
        std::thread::sleep(Duration::from_millis(2));
    }
}

/// An empty folder that is the program's working folder and its user's home.
pub struct Home(TempDir);

impl Home {
    pub fn new() -> Self {
        Self(tempfile::Builder::new().prefix("shake down é ").tempdir().unwrap())
    }

    pub fn path(&self, path: &str) -> PathBuf {
        self.0.path().join(path)
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) -> &Self {
        let path = self.path(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
        self
    }

    /// Copies a folder, with all that is in it, to `path`.
    pub fn copy(&self, folder: impl AsRef<Path>, path: &str) -> &Self {
        for entry in walkdir::WalkDir::new(&folder).into_iter().map(Result::unwrap) {
            if entry.file_type().is_file() {
                let inner = entry.path().strip_prefix(&folder).unwrap();
                self.write(&format!("{path}/{}", inner.display()), fs::read(entry.path()).unwrap());
            }
        }
        self
    }

    /// The bytes of each file under `folder`, by its path from there. The records for `undo` are left out.
    pub fn files(&self, folder: &str) -> BTreeMap<PathBuf, Vec<u8>> {
        let folder = self.path(folder);
        let entries =
            walkdir::WalkDir::new(&folder).into_iter().filter_entry(|entry| entry.file_name() != ".shakedown");
        let files = entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file());
        files.map(|path| (path.strip_prefix(&folder).unwrap().to_owned(), fs::read(path).unwrap())).collect()
    }

    /// The program, with no display, no installed game and none of the real user's files.
    pub fn command(&self, arguments: &[&str]) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_shakedown"));
        command
            .args(arguments)
            .current_dir(self.0.path())
            .env("HOME", self.0.path())
            .env("USERPROFILE", self.0.path())
            .env("APPDATA", self.path("share"))
            .env("XDG_DATA_HOME", self.path("share"))
            .env("XDG_RUNTIME_DIR", self.0.path())
            .env("SHAKEDOWN_CONFIG", self.path("config"))
            .env("SHAKEDOWN_NAEV", "")
            .env_remove("DISPLAY")
            .env_remove("WAYLAND_DISPLAY");
        command
    }

    pub fn run(&self, arguments: &[&str]) -> Run {
        self.command(arguments).output().unwrap().into()
    }

    /// Runs the program where no file can grow past 512 bytes, which to a writer is a full disk.
    #[cfg(unix)]
    pub fn run_on_a_full_disk(&self, arguments: &[&str]) -> Run {
        let usual = self.command(arguments);
        let mut shell = Command::new("sh");
        shell.args(["-c", r#"trap '' XFSZ; ulimit -f 1; exec "$0" "$@""#]).arg(usual.get_program()).args(arguments);
        for (name, value) in usual.get_envs() {
            match value {
                Some(value) => shell.env(name, value),
                None => shell.env_remove(name),
            };
        }
        shell.current_dir(self.path("")).output().unwrap().into()
    }

    /// The JSON of a run that must succeed.
    #[track_caller]
    pub fn json(&self, arguments: &[&str]) -> Value {
        self.run(arguments).exits(0).json()
    }

    /// Each finding of `check` that is more than a deprecation, as its code and line.
    pub fn findings(&self, arguments: &[&str]) -> Vec<(String, usize)> {
        let all = self.run(&[&["check", "--json", "--allow", "deprecated"], arguments].concat()).json();
        let brief = |one: &Value| (one["code"].as_str().unwrap().to_owned(), number(&one["line"]) as usize);
        list(&all).iter().map(brief).collect()
    }
}

/// A home with the built-in fleet in `game`, as a game of its own, which checks clean.
pub fn with_game() -> Home {
    let home = Home::new();
    home.copy(fleet(""), "game").write("game/VERSION", "0.13.0");
    home
}

#[derive(Debug)]
pub struct Run {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

impl From<Output> for Run {
    fn from(output: Output) -> Self {
        let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
        Self { code: output.status.code(), stdout, stderr }
    }
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "{}\n{}", self.stdout, self.stderr);
        self
    }

    /// Requires `text` in either stream.
    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(
            self.stdout.contains(text) || self.stderr.contains(text),
            "no `{text}` in:\n{}\n{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}:\n{}\n{}", self.stdout, self.stderr))
    }
}
