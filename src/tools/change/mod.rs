//! The one road by which a user's files change.
//!
//! A tool works out a [`Change`] in memory and returns it. [`Change::write`] judges it, applies all of it or none,
//! records it for `undo`, and tells the layers. A command's outputs, such as clips and zips, go through [`Outputs`].

mod judge;
mod output;
mod undo;

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
    path::{Path, PathBuf},
};

use encoding_rs::{Encoding, UTF_8};
pub(crate) use judge::Refusal;
pub(crate) use output::{OutputKind, Outputs, PAGE_MARK};
use similar::TextDiff;
pub(crate) use undo::{Undo, recover};

use crate::{
    base::{
        diagnostic::Source,
        limits,
        shown::Shown,
        storage,
        writer::{Transaction, WriteError},
    },
    data::{
        catalogue::DataFile,
        layers::{self, Layers},
    },
};

/// New bytes for some files, none of which is written yet.
#[derive(Clone, Debug, Default)]
pub(crate) struct Change {
    /// What `undo` calls it, such as "Upgrade to Naev 0.13".
    title: String,
    files: Vec<FileChange>,
    /// The artist's files that it was made from, which it must not replace.
    inputs: Vec<PathBuf>,
    /// Whether the user has asked for a link that leads out of its folder to be written through.
    pub follows_links: bool,
}

/// What becomes of one file.
#[derive(Clone, Debug)]
pub(crate) struct FileChange {
    /// The folder that the user named, and the path from there.
    pub folder: PathBuf,
    pub path: String,
    /// `None` where there is no file.
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
    /// How its text is decoded for a diff.
    encoding: &'static Encoding,
}

impl FileChange {
    pub fn place(&self) -> PathBuf {
        self.folder.join(&self.path)
    }

    /// Such as "Wrote kite/ships/kite.xml".
    pub fn report(&self) -> String {
        let verb = match (&self.before, &self.after) {
            (_, None) => "Removed",
            _ => "Wrote",
        };
        format!("{verb} {}", self.place().shown())
    }

    pub fn diff(&self) -> String {
        let shown = self.place().shown();
        let name = |side: &Option<_>| if side.is_some() { shown.as_str() } else { "/dev/null" };
        let [before, after] =
            [&self.before, &self.after].map(|side| self.encoding.decode(side.as_deref().unwrap_or_default()).0);
        let diff = TextDiff::from_lines(&*before, &*after);
        diff.unified_diff().header(name(&self.before), name(&self.after)).to_string()
    }
}

impl Change {
    pub fn new(title: impl Into<String>) -> Self {
        Self { title: title.into(), ..Self::default() }
    }

    pub fn files(&self) -> &[FileChange] {
        &self.files
    }

    pub fn is_empty(&self) -> bool {
        self.files.is_empty()
    }

    /// Has the file at `path` in `folder` go from `before` to `after`. If it holds anything else by the time that the
    /// change is written, nothing is.
    pub fn replace(&mut self, folder: &Path, path: &str, before: Option<Vec<u8>>, after: Option<Vec<u8>>) {
        if before != after {
            self.files.push(FileChange {
                folder: folder.to_owned(),
                path: path.to_owned(),
                before,
                after,
                encoding: UTF_8,
            });
        }
    }

    /// Adds a file where there is none.
    pub fn create(&mut self, folder: &Path, path: &str, bytes: Vec<u8>) {
        self.replace(folder, path, None, Some(bytes));
    }

    /// Has the file at `path` in `folder` hold `after`, whatever it holds now. `None` removes it.
    pub fn put(&mut self, folder: &Path, path: &str, after: Option<Vec<u8>>) -> io::Result<()> {
        let place = folder.join(path);
        let before = storage::read_if_there(&place, limits::BINARY_BYTES)
            .map_err(|error| io::Error::other(format!("cannot read {}: {error}", place.shown())))?;
        self.replace(folder, path, before, after);
        Ok(())
    }

    /// Gives the file at `path` in `folder`, which was read as `before`, the text of `after`.
    pub fn rewrite(&mut self, folder: &Path, path: &str, before: &Source, after: &Source) {
        let count = self.files.len();
        self.replace(folder, path, Some(before.encode()), Some(after.encode()));
        self.files[count..].iter_mut().for_each(|file| file.encoding = before.encoding);
    }

    /// The same for a file of `layers`, where it lies. One that is not on disk is passed over.
    pub fn edit(&mut self, layers: &Layers, before: &Source, after: &Source) {
        let origin = &before.origin;
        if let Some((folder, path)) = layers.layer_of(origin).and_then(|layer| layer.folder_and_path(&origin.path)) {
            self.rewrite(&folder, &path, before, after);
        }
    }

    /// Takes in the files of `other`, but for any that this change has already.
    pub fn extend(&mut self, other: Self) {
        let mut own: BTreeSet<PathBuf> = self.files.iter().map(|file| storage::resolved(&file.place())).collect();
        self.files.extend(other.files.into_iter().filter(|file| own.insert(storage::resolved(&file.place()))));
        self.inputs.extend(other.inputs);
    }

    /// Notes that the change was made from these files.
    pub fn made_from(&mut self, inputs: &[PathBuf]) {
        self.inputs.extend(inputs.iter().map(|input| storage::resolved(input)));
    }

    /// A unified diff.
    pub fn diff(&self) -> String {
        self.files.iter().map(FileChange::diff).collect()
    }

    /// Writes every file or else none, and brings `layers` up to date. A folder that they lack joins them.
    pub fn write(&self, layers: &mut Layers) -> Result<(), Refusal> {
        // Folders are locked in order, so that two runs never wait for each other.
        let mut by_folder: BTreeMap<PathBuf, (PathBuf, Vec<(PathBuf, &FileChange)>)> = BTreeMap::new();
        for file in &self.files {
            let judge::Target { folder, path } = judge::target_of(self, file, layers)?;
            // The folder that the user named gets a record even if every file is reached through a link.
            by_folder.entry(storage::resolved(&file.folder)).or_insert((file.folder.clone(), Vec::new()));
            by_folder.entry(storage::resolved(&folder)).or_insert((folder, Vec::new())).1.push((path, file));
        }
        let stage = |(folder, files): &(PathBuf, Vec<(PathBuf, &FileChange)>)| -> Result<Transaction, WriteError> {
            let mut transaction = Transaction::recorded(folder, &self.title)?;
            for (path, file) in files {
                transaction.replace(path, file.before.as_deref(), file.after.as_deref())?;
            }
            Ok(transaction)
        };
        Transaction::commit(by_folder.values().map(stage).collect::<Result<_, _>>()?)?;
        self.tell(layers);
        Ok(())
    }

    /// Without this, the old files would stay in use until a watcher had reported the new ones.
    fn tell(&self, layers: &mut Layers) {
        let places =
            |file: &FileChange| [storage::resolved(&file.folder).join(&file.path), storage::resolved(&file.place())];
        layers.refresh(&self.files.iter().flat_map(places).collect());
        let folders: BTreeSet<&PathBuf> = self.files.iter().map(|file| &file.folder).collect();
        for folder in folders {
            let is_new_data = |file: &&FileChange| {
                file.folder == *folder && file.before.is_none() && DataFile::is_data(&format!("vehicles/{}", file.path))
            };
            // The files have just been written, so they can be opened.
            if layers::is_root(folder) {
                drop(layers.add(folder));
            } else {
                self.files.iter().filter(is_new_data).for_each(|file| drop(layers.add(&file.place())));
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::testing;

    const SHIP: &str = "<ship name='A'/>";

    fn refusal_of(change: impl FnOnce(&mut Change, &Path)) -> Refusal {
        let (folder, mut catalogue) = testing::plugin(&[("ships/a.xml", SHIP), ("gfx/a.png", "\u{89}PNG")]);
        let mut made = Change::new("Test");
        made.create(folder.path(), "ships/b.xml", b"<ship name='B'/>".into());
        change(&mut made, folder.path());
        let refusal = made.write(&mut catalogue.layers).unwrap_err();
        assert_eq!(fs::read_to_string(folder.path().join("ships/a.xml")).unwrap(), SHIP);
        assert_eq!(walkdir::WalkDir::new(folder.path()).into_iter().count(), 5);
        refusal
    }

    #[test]
    fn one_file_that_breaks_a_rule_stops_them_all() {
        for path in ["../c.xml", "ships/../../c.xml", "new/../../c.xml", ".git/config"] {
            let refusal = refusal_of(|change, folder| change.create(folder, path, Vec::new()));
            assert!(matches!(refusal, Refusal::LeadsOut { .. }), "{path}: {refusal}");
        }
        let refusal =
            refusal_of(|change, folder| change.put(folder, "ships/a.xml", Some(b"<polygons/>".into())).unwrap());
        assert!(matches!(refusal, Refusal::OtherKind { .. }), "{refusal}");
        let refusal = refusal_of(|change, folder| {
            change.made_from(&[folder.join("ships/../gfx/a.png")]);
            change.put(folder, "gfx/a.png", None).unwrap();
        });
        assert!(matches!(refusal, Refusal::IsInput(_)), "{refusal}");
        let refusal = refusal_of(|change, folder| change.create(folder, "ships/a.xml", b"<ship name='C'/>".into()));
        assert!(refusal.to_string().contains("it is there already"), "{refusal}");
    }

    #[test]
    fn a_file_with_unsaved_text_is_written_only_with_that_text() {
        let (folder, mut catalogue) = testing::plugin(&[("ships/a.xml", SHIP)]);
        let (layers, typed) = (&mut catalogue.layers, b"<ship name='Typed'/>");
        layers.replace_unsaved(&[("ships/a.xml".to_owned(), typed[..].into())].into());
        let mut write = |bytes: &[u8]| {
            let mut change = Change::new("Test");
            change.put(folder.path(), "ships/a.xml", Some(bytes.into())).unwrap();
            change.write(layers)
        };
        assert!(matches!(write(b"<ship name='Other'/>"), Err(Refusal::Unsaved(_))));
        write(typed).unwrap();
    }

    #[test]
    fn the_layers_have_the_new_files_at_once_even_in_a_new_folder() {
        let (folder, mut layers) = (tempfile::tempdir().unwrap(), Layers::built_in());
        for path in ["ships/a.xml", "ships/b.xml"] {
            let mut change = Change::new("Test");
            change.create(&folder.path().join("new"), path, SHIP.into());
            change.write(&mut layers).unwrap();
            assert_eq!(layers.read(path, 99).unwrap().1, SHIP.as_bytes());
        }
    }
}
