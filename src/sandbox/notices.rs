//! Short messages that show over the scene for a few seconds, and are printed to stderr.

use std::time::{Duration, Instant};

use super::prelude::*;

#[derive(Resource, Default)]
pub(crate) struct Notices(Vec<Notice>);

pub(crate) struct Notice {
    pub text: String,
    pub is_failure: bool,
    until: Instant,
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

    fn add(&mut self, text: String, is_failure: bool) {
        anstream::eprintln!("{}", printable(&text));
        self.0.retain(|notice| notice.text != text && notice.until > Instant::now());
        let until = Instant::now() + Duration::from_secs(if is_failure { 12 } else { 6 });
        self.0.push(Notice { text, is_failure, until });
    }

    /// Those of the latest three that have not expired, the oldest first.
    pub fn current(&self) -> impl Iterator<Item = &Notice> {
        self.0.iter().rev().take(3).rev().filter(|notice| notice.until > Instant::now())
    }
}
