//! The only code that opens a file for writing, which a test requires.
//!
//! A user's files change through a [`Transaction`], and only `tools::change` starts one, after judging what it holds.
//! Shakedown's own files, such as its settings, are written by [`own`].

mod history;
pub(crate) mod interrupt;
pub(crate) mod own;
mod plan;
#[cfg(test)]
mod tests;
mod transaction;
mod work_area;

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Component, Path, PathBuf},
};

pub(crate) use history::{Record, has_history};
pub(crate) use plan::digest;
pub(crate) use transaction::{Transaction, WriteError};
pub(crate) use work_area::recover;

use super::storage;

/// The hidden folder, inside each folder that is changed, that holds work in progress and the records for `undo`.
pub(crate) const RECORDS: &str = ".shakedown";

/// `path` relative to `folder`, with links resolved. It is `None` if a link or a `..` leads out of the folder, or into
/// a hidden folder such as `.git`.
pub(crate) fn inside(folder: &Path, path: &Path) -> Option<PathBuf> {
    let folder = storage::resolved(folder);
    let way = storage::resolved(&folder.join(path)).strip_prefix(&folder).ok()?.to_owned();
    let is_plain = way.components().all(|part| matches!(part, Component::Normal(_)));
    let is_in_view = way.parent()?.iter().all(|name| !name.as_encoded_bytes().starts_with(b"."));
    (is_plain && is_in_view).then_some(way)
}

/// Fails if something is at `path` that a new file must not be renamed over.
fn require_replaceable(path: &Path) -> io::Result<()> {
    match fs::symlink_metadata(path) {
        Ok(there) if !there.is_file() => Err(io::Error::other("something that is not a file has that name")),
        Ok(there) if there.permissions().readonly() => {
            Err(io::Error::new(io::ErrorKind::PermissionDenied, "the file is read-only"))
        }
        _ => Ok(()),
    }
}

/// Makes a file where there is none, and waits until its bytes are on the disk.
fn write_new(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let mut file = File::create_new(path)?;
    file.write_all(bytes)?;
    file.sync_all()
}

fn ignore_not_found(error: io::Error) -> io::Result<()> {
    if error.kind() == io::ErrorKind::NotFound { Ok(()) } else { Err(error) }
}

fn rename(from: &Path, to: &Path) -> io::Result<()> {
    storage::retry_while_locked(|| fs::rename(from, to))
}

/// Removes each of `folders` that is empty. Parents must be listed before their children.
fn remove_empty(folders: impl DoubleEndedIterator<Item = impl AsRef<Path>>) {
    folders.rev().for_each(|folder| drop(fs::remove_dir(folder)));
}
