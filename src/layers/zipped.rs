//! A plugin in a zip.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, BufReader},
    path::Path,
    sync::{Mutex, PoisonError},
};

use zip::ZipArchive;

use super::layer::FOLDERS;
use crate::{limits, storage};

pub(super) struct Zipped {
    archive: Mutex<ZipArchive<BufReader<File>>>,
    /// Each file's index in the archive, by its path in the layer.
    entries: BTreeMap<String, usize>,
}

impl Zipped {
    pub fn open(path: &Path) -> io::Result<Self> {
        let archive = ZipArchive::new(BufReader::new(File::open(path)?))?;
        if archive.len() > limits::LAYER_FILES {
            return Err(io::Error::other(format!("it holds more than {} files", limits::LAYER_FILES)));
        }
        let mut entries = BTreeMap::new();
        for (index, name) in archive.file_names().enumerate() {
            let name = name?.replace('\\', "/");
            if !name.ends_with('/') && !name.starts_with("__MACOSX/") {
                entries.extend(super::join("", &name).map(|path| (path, index)));
            }
        }
        Ok(Self { archive: Mutex::new(archive), entries: without_wrapper(entries) })
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    pub fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        let index = *self.entries.get(path).ok_or(io::ErrorKind::NotFound)?;
        let mut archive = self.archive.lock().unwrap_or_else(PoisonError::into_inner);
        let entry = archive.by_index(index)?;
        let size = entry.size();
        storage::read_bounded(entry, size, limit)
    }
}

/// Zipping a plugin's folder, as file managers and GitHub do, wraps everything in one more folder.
fn without_wrapper(entries: BTreeMap<String, usize>) -> BTreeMap<String, usize> {
    let top = entries.keys().next().and_then(|path| path.split_once('/')).map(|(top, _)| top);
    let Some(wrapper) = top.filter(|top| !FOLDERS.contains(top)).map(|top| format!("{top}/")) else { return entries };
    let unwrapped = entries.iter().map(|(path, index)| Some((path.strip_prefix(&wrapper)?.to_owned(), *index)));
    unwrapped.collect::<Option<_>>().unwrap_or(entries)
}
