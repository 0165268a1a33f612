//! The result of reading each data file.

use rayon::prelude::*;

use super::DataFile;
use crate::{base::prelude::*, data::layers::Layers};

/// A file's contents, or the finding that says why it cannot be read.
pub(crate) type Reading = Result<Arc<DataFile>, Diagnostic>;

/// The readings of all the data files, by path. A file that breaks while the sandbox runs is in both maps, so that its
/// ship flies on.
#[derive(Clone, Default)]
pub(crate) struct Readings {
    /// The last good reading of each file.
    pub good: BTreeMap<String, Arc<DataFile>>,
    /// Why the latest reading of a file failed.
    pub broken: BTreeMap<String, Diagnostic>,
}

impl Readings {
    /// Reads every data file of `layers`, on all cores. A reading that `known` has of the same file is reused.
    pub fn of(layers: &Layers, known: &Self) -> Self {
        let read = |path: &str| {
            let same = known.good.get(path).filter(|file| layers.origin(path).as_ref() == Some(&file.source.origin));
            (path.to_owned(), same.cloned().map_or_else(|| DataFile::load(layers, path).map(Arc::new), Ok))
        };
        let mut readings = Self::default();
        for (path, reading) in DataFile::paths_in(layers).into_par_iter().map(read).collect::<Vec<_>>() {
            readings.note(path, reading);
        }
        readings
    }

    /// Brings these readings of the `earlier` layers up to date with `layers`. A file that is half typed keeps its last
    /// good reading, so that the files which refer to it get no findings.
    pub(super) fn following(&self, earlier: &Layers, layers: &Layers) -> Self {
        let paths: BTreeSet<&str> = match layers.touched_since(earlier) {
            Some(touched) => touched.filter(|path| DataFile::is_data(path)).collect(),
            None => {
                let known = self.good.keys().chain(self.broken.keys()).map(String::as_str);
                known.chain(DataFile::paths_in(layers)).collect()
            }
        };
        let read = |path| (path, layers.has(path).then(|| DataFile::load(layers, path).map(Arc::new)));
        let mut next = self.clone();
        for (path, reading) in paths.into_par_iter().map(read).collect::<Vec<_>>() {
            match reading {
                Some(reading) => next.note(path.to_owned(), reading),
                None => {
                    next.good.remove(path);
                    next.broken.remove(path);
                }
            }
        }
        next
    }

    pub fn latest(&self, path: &str) -> Option<Reading> {
        self.broken.get(path).cloned().map(Err).or_else(|| self.good.get(path).cloned().map(Ok))
    }

    pub fn note(&mut self, path: String, reading: Reading) {
        match reading {
            Ok(file) => {
                self.broken.remove(&path);
                self.good.insert(path, file);
            }
            Err(problem) => {
                self.broken.insert(path, problem);
            }
        }
    }
}
