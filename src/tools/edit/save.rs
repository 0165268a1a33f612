//! Saving several drafts as one change.

use super::{Draft, Home};
use crate::tools::{change, prelude::*};

/// What saving would do. Nothing has been written.
pub(crate) struct Save {
    pub files: Vec<SavedFile>,
    /// The change that writes those files, and any manifest that they need.
    pub change: Change,
}

pub(crate) struct SavedFile {
    /// The file's path in the layers.
    pub path: String,
    pub home: Home,
    /// Whether the file at `home` differs from what the edits began from, so that saving would overwrite a version that
    /// the user has not seen.
    pub is_unseen: bool,
    pub diff: String,
}

impl Save {
    /// Plans saving `drafts`. A draft of a file that the user may not change is saved as an override in `plugin`.
    pub fn of<'a>(drafts: impl Iterator<Item = &'a Draft>, catalogue: &Catalogue, plugin: &Path) -> io::Result<Self> {
        let drafts: Vec<&Draft> = drafts.collect();
        let mut change = Change::new(match &drafts[..] {
            [draft] => format!("Save {}", draft.origin().path),
            [first, rest @ ..] => format!("Save {} and {} more", first.origin().path, rest.len()),
            [] => String::new(),
        });
        let (mut files, mut overrides) = (Vec::new(), Vec::new());
        for draft in drafts {
            let home = Home::of(&catalogue.layers, draft.origin(), plugin);
            let there = change::bytes_at(&home.file(), limits::TEXT_BYTES)?;
            let is_unseen = there.as_ref().map_or(home.foreign.is_none(), |there| *there != draft.base.encode());
            let diff = draft.diff_from(there.as_deref());
            change.replace(&home.folder, &home.path, there, Some(draft.file().source.encode()));
            if home.foreign.is_some() {
                overrides.push((home.clone(), catalogue.era_of(draft.origin())));
            }
            files.push(SavedFile { path: draft.origin().path.clone(), home, is_unseen, diff });
        }
        Home::prepare_all(&overrides, &mut change, &catalogue.layers)?;
        Ok(Self { files, change })
    }
}
