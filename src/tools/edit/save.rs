//! Saving several drafts as one change.

use std::{collections::BTreeMap, io, path::Path};

use super::{Draft, Home};
use crate::{
    base::{limits, shown::Shown, storage},
    data::catalogue::Catalogue,
    tools::change::Change,
};

/// What saving would do. Nothing has been written.
pub(crate) struct Save {
    pub files: Vec<SavedFile>,
    /// Those files, and then any manifest that they need.
    pub change: Change,
}

pub(crate) struct SavedFile {
    /// In the layers.
    pub path: String,
    pub home: Home,
    /// Whether what is at its home is not what its edits began from, so that saving would destroy something unseen.
    pub is_unseen: bool,
    pub diff: String,
}

impl Save {
    /// A draft of a file that is not the user's own goes into `plugin`.
    pub fn of<'a>(drafts: impl Iterator<Item = &'a Draft>, catalogue: &Catalogue, plugin: &Path) -> io::Result<Self> {
        let drafts: Vec<&Draft> = drafts.collect();
        let mut change = Change::new(match &drafts[..] {
            [draft] => format!("Save {}", draft.origin().path),
            [first, rest @ ..] => format!("Save {} and {} more", first.origin().path, rest.len()),
            [] => String::new(),
        });
        let mut files = Vec::new();
        // One manifest serves every override, so it takes the lowest `priority` that any of them needs.
        let mut overrides = BTreeMap::new();
        for draft in drafts {
            let home = Home::of(&catalogue.layers, draft.origin(), plugin);
            let there = storage::read_if_there(&home.file(), limits::TEXT_BYTES)
                .map_err(|error| io::Error::other(format!("cannot read {}: {error}", home.file().shown())))?;
            let is_unseen = there.as_ref().map_or(home.foreign.is_none(), |there| *there != draft.base.encode());
            let diff = draft.diff_from(there.as_deref());
            change.replace(&home.folder, &home.path, there, Some(draft.file().source.encode()));
            if home.foreign.is_some() {
                overrides.insert(home.priority.unwrap_or(i64::MAX), (home.clone(), catalogue.era_of(draft.origin())));
            }
            files.push(SavedFile { path: draft.origin().path.clone(), home, is_unseen, diff });
        }
        if let Some((home, era)) = overrides.values().next() {
            home.prepare(&mut change, &catalogue.layers, *era)?;
        }
        Ok(Self { files, change })
    }
}
