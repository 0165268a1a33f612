//! Unsaved work, kept on disk so that it outlives a window that is killed.
//!
//! Each window writes a file of its own, and locks a second file beside it. A file whose lock is free was left behind.

use std::fs::{self, File};

use encoding_rs::{Encoding, UTF_8};
use serde::{Deserialize, Serialize};

use super::Draft;
use crate::{
    base::writer::own::{self, NewName},
    tools::prelude::*,
};

const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct UnsavedWork {
    version: u32,
    /// The ship that was being flown.
    pub ship: String,
    /// Unsaved fits by ship. Only files from earlier releases have any, since fits are now saved as they change.
    #[serde(default, skip_serializing)]
    pub fits: BTreeMap<String, Fit>,
    #[serde(default)]
    pub edits: Vec<UnsavedEdit>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct UnsavedEdit {
    /// The file's path in the layers.
    pub path: String,
    /// The file on disk, or else the zip that holds it. A built-in file has neither.
    pub place: Option<PathBuf>,
    encoding: String,
    bom: bool,
    /// The file's text when the edits began, and after them.
    base: String,
    text: String,
}

impl UnsavedWork {
    pub fn new<'a>(ship: &str, drafts: impl Iterator<Item = &'a Draft>, layers: &Layers) -> Self {
        let edit = |draft: &Draft| {
            let origin = draft.origin();
            let zip = || layers.layer_of(origin).filter(|layer| layer.is_on_disk()).map(|layer| layer.place.clone());
            UnsavedEdit {
                path: origin.path.clone(),
                // TOML cannot hold a path that is not Unicode. The edits are still worth keeping without it.
                place: origin.disk.clone().or_else(zip).filter(|place| place.to_str().is_some()),
                encoding: draft.base.encoding.name().to_owned(),
                bom: draft.base.has_bom,
                base: draft.base.text.clone(),
                text: draft.file().source.text.clone(),
            }
        };
        Self { version: VERSION, ship: ship.to_owned(), fits: BTreeMap::new(), edits: drafts.map(edit).collect() }
    }

    pub fn is_empty(&self) -> bool {
        self.fits.is_empty() && self.edits.is_empty()
    }
}

impl UnsavedEdit {
    /// Rebuilds the draft, and adds its file to `layers` if they lack it. The edits come back even if the file is gone.
    pub fn restore(&self, layers: &mut Layers) -> Option<Draft> {
        let place = self.place.as_ref().filter(|place| layers.path_of(place).is_some() || layers.add(place).is_ok());
        let path = place.and_then(|place| layers.path_of(place)).unwrap_or_else(|| self.path.clone());
        let origin =
            layers.origin(&path).unwrap_or_else(|| Origin { display: path.clone(), path, ..Origin::default() });
        let encoding = Encoding::for_label(self.encoding.as_bytes()).unwrap_or(UTF_8);
        Draft::from_texts(&Source::saved_as(origin, self.base.clone(), encoding, self.bom), self.text.clone())
    }
}

/// One window's recovery file, locked against other windows until this is dropped.
pub(crate) struct RecoveryFile {
    pub path: PathBuf,
    _lock: File,
}

impl RecoveryFile {
    pub fn create(folder: &Path) -> io::Result<Self> {
        let name = NewName::claim(folder, "unsaved", "lock")?;
        Self::lock(name.path.with_extension("toml"))
    }

    /// The newest readable file that a window left behind, with its contents, or else the error of an unreadable one.
    pub fn left_behind(folder: &Path) -> Option<Result<(Self, UnsavedWork), Diagnostic>> {
        let paths = fs::read_dir(folder).ok()?.flatten().map(|entry| entry.path());
        let mut paths: Vec<PathBuf> =
            paths.filter(|path| path.extension().is_some_and(|extension| extension == "toml")).collect();
        paths.sort_by_key(|path| fs::metadata(path).and_then(|metadata| metadata.modified()).ok());
        let read = |file: Self| {
            let work =
                storage::parse_versioned(&storage::read_text_within(&file.path, limits::BINARY_BYTES)?, VERSION)?;
            Ok((file, work))
        };
        let free = paths.into_iter().rev().filter_map(|path| Self::lock(path).ok());
        free.map(read).min_by_key(Result::is_err)
    }

    fn lock(path: PathBuf) -> io::Result<Self> {
        let lock = own::lock_file(&path)?;
        lock.try_lock()?;
        Ok(Self { path, _lock: lock })
    }

    pub fn write(&self, work: &UnsavedWork) -> io::Result<()> {
        own::write_toml(&self.path, work)
    }

    pub fn remove(self) -> io::Result<()> {
        let Self { path, _lock: lock } = self;
        own::remove(&path)?;
        drop(lock);
        own::remove(&path.with_extension("lock"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{
        testing,
        tools::edit::{Edit, Save},
    };

    #[test]
    fn work_is_offered_only_once_its_window_has_gone_and_saves_as_it_would_have() {
        let ship = "\u{feff}<ship name='É'>\r\n<price>5</price></ship>";
        let (plugin, catalogue) = testing::plugin(&[("ships/a.xml", ship)]);
        let mut draft = Draft::of(catalogue.file("ships/a.xml").unwrap());
        draft.apply(Edit::Number(Route::of("price"), 6.0));
        let folder = tempfile::tempdir().unwrap();
        let own = RecoveryFile::create(folder.path()).unwrap();
        own.write(&UnsavedWork::new("É", [&draft].into_iter(), &catalogue.layers)).unwrap();
        assert!(RecoveryFile::left_behind(folder.path()).is_none());
        drop(own);

        let (file, work) = RecoveryFile::left_behind(folder.path()).unwrap().unwrap();
        let mut layers = Layers::built_in();
        let restored = work.edits[0].restore(&mut layers).unwrap();
        testing::write(&Save::of([&restored].into_iter(), &catalogue.following(layers), folder.path()).unwrap().change);
        assert_eq!(fs::read_to_string(plugin.path().join("ships/a.xml")).unwrap(), ship.replace('5', "6"));
        file.remove().unwrap();
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 0);
    }

    #[test]
    fn version_1_opens_whole_even_when_its_file_is_gone() {
        let folder = tempfile::tempdir().unwrap();
        fs::write(folder.path().join("unsaved.toml"), include_str!("../../../tests/fixtures/recovery-1.toml")).unwrap();
        let (_, work) = RecoveryFile::left_behind(folder.path()).unwrap().unwrap();
        let draft = work.edits[0].restore(&mut Layers::built_in()).unwrap();
        assert_eq!(draft.file().ship().unwrap().number(Hull::Mass), 77.0);
        assert_eq!(work.fits["Kite"], Fit { cargo: 2.0, ..Fit::default() }.with(SlotId::weapon(0), "Pulse Cannon"));
    }
}
