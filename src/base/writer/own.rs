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
        Self::claim_alike(folder, name, [extension]).map(|[name]| name)
    }

    /// As [`Self::claim`], for files that belong together, and so take the first number that is free for them all.
    pub fn claim_alike<const N: usize>(folder: &Path, name: &str, extensions: [&str; N]) -> io::Result<[Self; N]> {
        fs::create_dir_all(folder)?;
        let stem = file_stem(name);
        let mut number = 0;
        loop {
            number += 1;
            let stem = if number == 1 { stem.clone() } else { format!("{stem}-{number}") };
            let names = extensions.iter().map(|extension| Self::claim_just(folder, &format!("{stem}.{extension}")));
            if let Ok(names) = names.map_while(Result::transpose).collect::<io::Result<Vec<_>>>()?.try_into() {
                return Ok(names);
            }
        }
    }

    /// Returns `None` if the name is taken.
    fn claim_just(folder: &Path, file: &str) -> io::Result<Option<Self>> {
        let (path, claim) = (folder.join(file), folder.join(format!(".{file}.claimed")));
        if path.exists() {
            return Ok(None);
        }
        match File::create_new(&claim) {
            // Another run may have written the file and released its claim since the check above.
            Ok(_) => Ok(Some(Self { path, claim }).filter(|name| !name.path.exists())),
            Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(None),
            Err(error) => Err(error),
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
