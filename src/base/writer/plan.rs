//! The list of what a transaction does. It is on the disk before any file is touched, so that a later run can finish
//! the work or roll it back, and it is kept afterwards as the record for `undo`.
//!
//! Beside it lie `N.new`, which is renamed to become the Nth file, and `N.old`, a copy of what that file held.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use encoding_rs::UTF_8;
use serde::{Deserialize, Serialize};

use super::{inside, remove_empty, rename, write_new};
use crate::base::{
    diagnostic::{Origin, Source},
    limits,
    shown::Shown,
    storage,
};

const VERSION: u32 = 1;
const FILE: &str = "plan.toml";

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Plan {
    version: u32,
    /// What the change was, for `undo` to say. An output such as a clip has no title, and gets no record.
    pub title: Option<String>,
    /// Seconds since 1970.
    pub time: u64,
    /// The number of the record that this plan takes back.
    pub undoes: Option<u64>,
    /// The folders that the files need and that were not there, parents first. An empty path is the folder itself.
    pub new_folders: Vec<PathBuf>,
    pub files: Vec<Step>,
    pub joint: Option<Joint>,
}

/// What ties together the plans of one change to several folders.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Joint {
    /// No other change has the same.
    pub id: String,
    /// Every one of the folders, with links resolved.
    pub folders: Vec<PathBuf>,
}

/// What becomes of one file, as digests of its bytes. `None` means that there is no file.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Step {
    pub path: PathBuf,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// A name for `bytes` that no other bytes have.
pub(crate) fn digest(bytes: &[u8]) -> String {
    blake3::hash(bytes).to_hex()[..32].to_owned()
}

/// The digest of the file at `path`, if there is one.
pub(super) fn digest_at(path: &Path) -> io::Result<Option<String>> {
    Ok(storage::read_if_there(path, limits::OUTPUT_BYTES)?.as_deref().map(digest))
}

pub(super) fn new_file(area: &Path, index: usize) -> PathBuf {
    area.join(format!("{index}.new"))
}

pub(super) fn old_file(area: &Path, index: usize) -> PathBuf {
    area.join(format!("{index}.old"))
}

impl Plan {
    pub fn new(title: Option<String>) -> Self {
        let time = std::time::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
        Self { version: VERSION, title, time, undoes: None, new_folders: Vec::new(), files: Vec::new(), joint: None }
    }

    /// The other folders that its change was made in. A plan that has been copied or moved from its `folder` has none.
    pub fn partners<'a>(&'a self, folder: &Path) -> Vec<&'a PathBuf> {
        let own = storage::resolved(folder);
        let folders = self.joint.iter().map(|joint| &joint.folders).find(|folders| folders.contains(&own));
        folders.into_iter().flatten().filter(|other| **other != own).collect()
    }

    pub fn file_in(area: &Path) -> PathBuf {
        area.join(FILE)
    }

    /// Reads the plan in `area`. It may have come with a stranger's plugin, so nothing in it may lead out of `folder`.
    pub fn read(folder: &Path, area: &Path) -> io::Result<Self> {
        let file = Self::file_in(area);
        let source = Source::decode(Origin::on_disk(&file), &storage::read(&file, limits::BINARY_BYTES)?, UTF_8);
        let plan: Self =
            source.and_then(|source| storage::parse_versioned(&source, VERSION)).map_err(io::Error::other)?;
        let folders = plan.new_folders.iter().map(|path| path.join(FILE));
        let mut paths = plan.files.iter().map(|step| step.path.clone()).chain(folders);
        if let Some(path) = paths.find(|path| inside(folder, path).is_none()) {
            return Err(io::Error::other(format!("{} now leads out of the folder", path.shown())));
        }
        let is_plain =
            |entry: io::Result<fs::DirEntry>| entry.and_then(|it| it.file_type()).is_ok_and(|it| it.is_file());
        if area.is_symlink() || !fs::read_dir(area)?.all(is_plain) {
            return Err(io::Error::other(format!("{} holds something that Shakedown did not put there", area.shown())));
        }
        Ok(plan)
    }

    /// Puts the plan in `area`, whole. From then on the change is bound to happen, or to be rolled back.
    pub fn write(&self, area: &Path) -> io::Result<()> {
        let draft = area.join("plan.new");
        write_new(&draft, toml::to_string(self).map_err(io::Error::other)?.as_bytes())?;
        rename(&draft, &Self::file_in(area))?;
        // This puts the names on the disk, against a power cut. Windows cannot open a folder, and has no need to.
        drop(fs::File::open(area).and_then(|folder| folder.sync_all()));
        Ok(())
    }

    /// Gives the file at `index` its new bytes, or removes it.
    pub fn take_step(&self, folder: &Path, area: &Path, index: usize) -> io::Result<()> {
        let Step { path, after, .. } = &self.files[index];
        let target = folder.join(path);
        if after.is_none() {
            return storage::patiently(|| fs::remove_file(&target));
        }
        fs::create_dir_all(target.with_file_name(""))?;
        rename(&new_file(area, index), &target)
    }

    /// Takes the steps that a killed run did not. It fails, having done nothing, if one of their files has changed
    /// since, or if someone has put back a file whose step was taken.
    pub fn finish(&self, folder: &Path, area: &Path) -> io::Result<()> {
        let mut waiting = Vec::new();
        for (index, Step { path, before, after }) in self.files.iter().enumerate() {
            let now = digest_at(&folder.join(path))?;
            let is_waiting = if after.is_some() { new_file(area, index).exists() } else { now.is_some() };
            if is_waiting != (now == *before) && before != after {
                return Err(io::Error::other(format!("{} has changed since", path.shown())));
            }
            waiting.extend(is_waiting.then_some(index));
        }
        waiting.into_iter().try_for_each(|index| self.take_step(folder, area, index))
    }

    /// Puts back each file that still holds what its step wrote. It only renames and removes, so a full disk does not
    /// stop it.
    pub fn roll_back(&self, folder: &Path, area: &Path) -> io::Result<()> {
        for (index, Step { path, before, after }) in self.files.iter().enumerate().rev() {
            let target = folder.join(path);
            if before == after || new_file(area, index).exists() || digest_at(&target)? != *after {
                continue;
            }
            if before.is_some() { rename(&old_file(area, index), &target) } else { fs::remove_file(&target) }?;
        }
        remove_empty(self.new_folders.iter().map(|path| folder.join(path)));
        Ok(())
    }
}
