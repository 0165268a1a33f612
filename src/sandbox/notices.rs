//! Short messages that show in the status bar for a few seconds, and are printed to stderr.

use std::time::{Duration, Instant};

use super::prelude::*;

#[derive(Resource, Default)]
pub(crate) struct Notices {
    list: Vec<Notice>,
    /// The last screenshot, clip or other output that was saved. The status bar links to it.
    pub latest_output: Option<PathBuf>,
}

pub(crate) struct Notice {
    pub text: String,
    pub is_failure: bool,
    since: Instant,
}

impl Notice {
    fn is_current(&self) -> bool {
        self.since.elapsed() < Duration::from_secs(if self.is_failure { 12 } else { 6 })
    }
}

impl Notices {
    pub fn say(&mut self, text: impl Into<String>) {
        self.add(text.into(), false);
    }

    pub fn fail(&mut self, text: impl ToString) {
        self.add(text.to_string(), true);
    }

    /// Says each of a tool's `notes`, which are sentences with no full stop.
    pub fn note(&mut self, notes: impl IntoIterator<Item = String>) {
        notes.into_iter().for_each(|note| self.say(format!("Note: {note}.")));
    }

    /// Says whether the file at `path` was saved.
    pub fn wrote(&mut self, path: &Path, outcome: io::Result<()>) {
        match outcome {
            Ok(()) => self.say(format!("Saved {}", path.shown())),
            Err(error) => self.fail(format!("Cannot save {}: {error}", path.shown())),
        }
    }

    /// As [`Self::wrote`], for an output that the user will want to open.
    pub fn made(&mut self, path: &Path, outcome: io::Result<()>) {
        if outcome.is_ok() {
            self.latest_output = Some(path.to_owned());
        }
        self.wrote(path, outcome);
    }

    fn add(&mut self, text: String, is_failure: bool) {
        anstream::eprintln!("{}", printable(&text));
        // Good news gives way to whatever comes next, unless the two are parts of one answer.
        let is_kept = |notice: &Notice| notice.is_failure || notice.since.elapsed() < Duration::from_millis(500);
        self.list.retain(|notice| notice.text != text && notice.is_current() && is_kept(notice));
        self.list.push(Notice { text, is_failure, since: Instant::now() });
    }

    /// Those of the latest three that have not expired, the oldest first.
    pub fn current(&self) -> impl Iterator<Item = &Notice> {
        self.list.iter().rev().take(3).rev().filter(|notice| notice.is_current())
    }
}
