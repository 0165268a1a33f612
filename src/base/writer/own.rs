//! Writes the files that belong to Shakedown and need no `undo`: settings, fits, drafts, scratch files, and outputs
//! whose names it picks.

use std::{
    fs::{self, File},
    io::{self, Write},
    path::{Path, PathBuf},
};

use serde::Serialize;
use tempfile::TempDir;

use super::{ignore_not_found, rename, require_replaceable};
use crate::base::{storage, user_files::file_stem};

/// Replaces a file whole, or not at all.
pub(crate) fn write(path: &Path, bytes: &[u8]) -> io::Result<()> {
    // Renaming over a link would replace the link rather than the file that it names.
    let target = storage::resolved(path);
    require_replaceable(&target)?;
    let folder = target.with_file_name("");
    fs::create_dir_all(&folder)?;
    // `tempfile` would make the file private, and `File::create_new` gives it the usual permissions.
    let mut draft = tempfile::Builder::new().prefix(".shakedown-").make_in(folder, |path| File::create_new(path))?;
    if let Ok(there) = fs::metadata(&target) {
        draft.as_file().set_permissions(there.permissions())?;
    }
    draft.write_all(bytes)?;
    draft.as_file().sync_all()?;
    rename(&draft.into_temp_path(), &target)
}

pub(crate) fn write_toml(path: &Path, value: &impl Serialize) -> io::Result<()> {
    write(path, toml::to_string(value).map_err(io::Error::other)?.as_bytes())
}

/// Removes a file, if it is there.
pub(crate) fn remove(path: &Path) -> io::Result<()> {
    fs::remove_file(path).or_else(ignore_not_found)
}

/// Creates the `.lock` file beside `path`. Whoever uses `path` locks that file first.
pub(crate) fn lock_file(path: &Path) -> io::Result<File> {
    fs::create_dir_all(path.with_file_name(""))?;
    File::create(path.with_extension("lock"))
}

/// A temporary folder, which is deleted with its contents on drop.
pub(crate) struct Scratch(TempDir);

impl Scratch {
    pub fn new() -> io::Result<Self> {
        tempfile::tempdir().map(Self)
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn create(&self, name: &str) -> io::Result<File> {
        File::create(self.path(name))
    }

    /// Writes a file, and returns its path.
    pub fn holding(&self, name: &str, bytes: &[u8]) -> io::Result<PathBuf> {
        self.create(name)?.write_all(bytes).map(|()| self.path(name))
    }
}

/// An unused file name, reserved against other threads and processes until this value is dropped.
pub(crate) struct NewName {
    pub path: PathBuf,
    /// The hidden file whose existence reserves the name.
    claim: PathBuf,
}

impl NewName {
    /// The first of `name.extension`, `name-2.extension` and so on that is free in `folder`.
    pub fn claim(folder: &Path, name: &str, extension: &str) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let stem = file_stem(name);
        let mut number = 0;
        loop {
            number += 1;
            let file = if number == 1 { format!("{stem}.{extension}") } else { format!("{stem}-{number}.{extension}") };
            let (path, claim) = (folder.join(&file), folder.join(format!(".{file}.claimed")));
            if path.exists() {
                continue;
            }
            match File::create_new(&claim).map(|_| Self { path, claim }) {
                // Another run may have written the file and released its claim since the check above.
                Ok(name) if name.path.exists() => {}
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                outcome => return outcome,
            }
        }
    }

    pub fn write(&self, bytes: &[u8]) -> io::Result<()> {
        write(&self.path, bytes)
    }
}

impl Drop for NewName {
    fn drop(&mut self) {
        // A claim that stays behind only makes later names skip a number.
        let _ = fs::remove_file(&self.claim);
    }
}
