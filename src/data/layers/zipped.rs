//! A plugin in a zip.

use std::{
    collections::BTreeMap,
    fs::File,
    io::{self, BufReader},
    path::Path,
    sync::{Mutex, PoisonError},
};

use zip::ZipArchive;

use super::scan::FOLDERS;
use crate::base::{limits, storage};

pub(super) struct Zipped {
    archive: Mutex<ZipArchive<BufReader<File>>>,
    /// Each file's index in the archive, by its path in the layer.
    entries: BTreeMap<String, usize>,
    /// The one folder that holds everything, which those paths leave out.
    pub wrapper: Option<String>,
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
        let wrapper = wrapper(&entries);
        let skipped = wrapper.as_ref().map_or(0, String::len);
        let entries = entries.into_iter().map(|(path, index)| (path[skipped..].to_owned(), index)).collect();
        Ok(Self { archive: Mutex::new(archive), entries, wrapper })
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
fn wrapper(entries: &BTreeMap<String, usize>) -> Option<String> {
    let (top, _) = entries.keys().next()?.split_once('/').filter(|(top, _)| !FOLDERS.contains(top))?;
    Some(format!("{top}/")).filter(|wrapper| entries.keys().all(|path| path.starts_with(wrapper)))
}
