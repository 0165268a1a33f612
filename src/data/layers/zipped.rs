//! A plugin in a zip.

use std::{fs::File, io::BufReader, sync::Mutex};

use zip::{System, ZipArchive};

use super::scan::FOLDERS;
use crate::base::{lock::locked, prelude::*};

pub(super) struct Zipped {
    archive: Mutex<ZipArchive<BufReader<File>>>,
    /// Each file's index in the archive, by its path in the layer.
    entries: BTreeMap<String, usize>,
    /// The folder that wraps everything in the zip, if there is one. The paths in `entries` leave it out.
    wrapper: Option<String>,
    /// The first entry that the game would not find, because its name has a backslash or starts with `./`.
    misnamed: Option<String>,
}

impl Zipped {
    pub fn open(path: &Path) -> io::Result<Self> {
        let archive = ZipArchive::new(BufReader::new(File::open(path)?))?;
        if archive.len() > limits::LAYER_FILES {
            return Err(io::Error::other(format!("it holds more than {} files", limits::LAYER_FILES)));
        }
        let (mut entries, mut misnamed) = (BTreeMap::new(), None);
        for (index, written) in archive.file_names().enumerate() {
            let written = written?;
            let name = written.replace('\\', "/");
            let Some(path) = super::join("", &name).filter(|_| !name.ends_with('/') && !name.starts_with("__MACOSX/"))
            else {
                continue;
            };
            // The game turns backslashes into slashes only in a zip that says it was made on Windows.
            let seen = if archive.by_index_data(index)?.system() == System::Dos { &*name } else { &*written };
            misnamed = misnamed.or((seen != path).then(|| written.to_string()));
            entries.insert(path, index);
        }
        let wrapper = wrapper(&entries);
        let skipped = wrapper.as_ref().map_or(0, String::len);
        let entries = entries.into_iter().map(|(path, index)| (path[skipped..].to_owned(), index)).collect();
        Ok(Self { archive: Mutex::new(archive), entries, wrapper, misnamed })
    }

    /// Why the game would not find the files that Shakedown finds in this zip. `at` is the zip's location.
    pub fn faults(&self, at: &Location) -> impl Iterator<Item = Diagnostic> {
        let wrapped = self.wrapper.as_ref().map(|wrapper| {
            let message = format!("everything in this zip lies inside the folder {}", quoted(wrapper));
            Diagnostic::new(Code::WrappedZip, at, message)
                .help("zip what is in the plugin's folder, and not the folder itself")
        });
        let misnamed = self.misnamed.as_ref().map(|name| {
            Diagnostic::new(Code::ZipNames, at, format!("this zip names a file {}", quoted(name)))
                .help("write paths with `/` alone and no `./` in front, as `shakedown pack` does")
        });
        wrapped.into_iter().chain(misnamed)
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.entries.keys().map(String::as_str)
    }

    pub fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        let index = *self.entries.get(path).ok_or(io::ErrorKind::NotFound)?;
        let mut archive = locked(&self.archive);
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
