//! Paths as people are shown them.

use std::path::{MAIN_SEPARATOR, Path};

pub(crate) trait Shown {
    /// With forward slashes on every system. The game's files name paths that way, so on Windows the two would be mixed.
    fn shown(&self) -> String;
}

impl Shown for Path {
    fn shown(&self) -> String {
        self.to_string_lossy().replace(MAIN_SEPARATOR, "/")
    }
}
