//! Formats paths for messages.

use std::path::{MAIN_SEPARATOR, Path};

pub(crate) trait Shown {
    /// The path with forward slashes on every system. The game's data uses those, so messages on Windows would
    /// otherwise mix both kinds.
    fn shown(&self) -> String;
}

impl Shown for Path {
    fn shown(&self) -> String {
        self.to_string_lossy().replace(MAIN_SEPARATOR, "/")
    }
}
