//! The list of what a transaction does. It is on the disk before any file is touched, so that a later run can finish
//! the work or roll it back, and it is kept afterwards as the record for `undo`.
//!
//! Two files lie beside the plan for its Nth step: `N.new` holds the new bytes and is renamed into place, and `N.old`
//! is a backup of the old ones.

use std::fs;

use serde::{Deserialize, Serialize};

use super::{inside, remove_empty, rename, write_new};
use crate::base::prelude::*;

const VERSION: u32 = 1;
const FILE: &str = "plan.toml";

#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Plan {
    version: u32,
    /// The name that `undo` shows. An output such as a clip has no title, and gets no record.
    pub title: Option<String>,
    /// Seconds since 1970.
    pub time: u64,
    /// The number of the record that this plan takes back.
    pub undoes: Option<u64>,
    /// The folders that the change creates, parents first. An empty path means the changed folder itself.
    pub new_folders: Vec<PathBuf>,
    pub files: Vec<Step>,
    pub joint: Option<Joint>,
}

/// Links the plans of a change that spans several folders, each of which has a plan of its own.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Joint {
    /// A random identifier that all those plans share.
    pub id: String,
    /// All the folders of the change, with links resolved.
    pub folders: Vec<PathBuf>,
}

/// What becomes of one file, as digests of its bytes. `None` means that there is no file.
#[derive(Debug, Serialize, Deserialize)]
pub(super) struct Step {
    pub path: PathBuf,
    pub before: Option<String>,
    pub after: Option<String>,
}

/// A 128-bit hash of `bytes`, in hexadecimal.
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

    /// The other folders of the same change. A plan that was copied or moved to `folder` from elsewhere has none.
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
        let source = storage::read_text_within(&Self::file_in(area), limits::BINARY_BYTES);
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

    /// Writes the plan into `area` atomically. From then on, a later run will finish the change or roll it back.
    pub fn write(&self, area: &Path) -> io::Result<()> {
        let draft = area.join("plan.new");
        write_new(&draft, toml::to_string(self).map_err(io::Error::other)?.as_bytes())?;
        rename(&draft, &Self::file_in(area))?;
        // Syncing the folder makes the rename survive a power cut. Windows cannot open a folder, and does not need to.
        drop(fs::File::open(area).and_then(|folder| folder.sync_all()));
        Ok(())
    }

    /// Gives the file at `index` its new bytes, or removes it.
    pub fn take_step(&self, folder: &Path, area: &Path, index: usize) -> io::Result<()> {
        let Step { path, after, .. } = &self.files[index];
        let target = folder.join(path);
        if after.is_none() {
            return storage::retry_while_locked(|| fs::remove_file(&target));
        }
        fs::create_dir_all(target.with_file_name(""))?;
        rename(&new_file(area, index), &target)
    }

    /// Takes the steps that a killed run left undone. It fails before touching anything if the file of such a step has
    /// changed since, or if someone has restored a file whose step was already taken.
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
