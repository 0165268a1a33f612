//! Every change to a user's files goes through this module.
//!
//! A tool works out a [`Change`] in memory and returns it. [`Change::write`] checks it against the rules, applies all
//! of it or none, records it for `undo`, and refreshes the layers. A command's outputs, such as clips and zips, go
//! through [`Outputs`].

mod judge;
mod output;
mod undo;

use encoding_rs::{Encoding, UTF_8};
pub(crate) use judge::Refusal;
pub(crate) use output::{OutputKind, Outputs, PAGE_MARK};

pub(crate) use undo::{Undo, recover};

use crate::{
    base::{
        diff,
        writer::{Transaction, WriteError, digest},
    },
    model::prelude::*,
};

/// New bytes for some files, none of which is written yet.
#[derive(Clone, Debug, Default)]
pub(crate) struct Change {
    /// The name that `undo` shows, such as "Upgrade to Naev 0.13".
    title: String,
    files: Vec<FileChange>,
    /// The artist's files that the change was made from, which it must not replace.
    inputs: Vec<PathBuf>,
    /// Whether the user allows writing through a link that leads out of the folder.
    pub follows_links: bool,
}

/// What becomes of one file.
#[derive(Clone, Debug)]
pub(crate) struct FileChange {
    /// The folder that the user named, and the path from there.
    pub folder: PathBuf,
    pub path: String,
    /// The file's bytes before and after. `None` means that there is no file.
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
    /// The encoding of its text, for a diff.
    encoding: &'static Encoding,
}

impl FileChange {
    pub fn place(&self) -> PathBuf {
        self.folder.join(&self.path)
    }

    /// A line for the user, such as "Wrote kite/ships/kite.xml".
    pub fn report(&self) -> String {
        format!("{} {}", if self.after.is_some() { "Wrote" } else { "Removed" }, self.place().shown())
    }

    pub fn diff(&self) -> String {
        let shown = self.place().shown();
        let name = |side: &Option<_>| if side.is_some() { shown.as_str() } else { "/dev/null" };
        let hunks = self.hunks(3);
        if hunks.is_empty() { hunks } else { format!("--- {}\n+++ {}\n{hunks}", name(&self.before), name(&self.after)) }
    }

    /// The changed lines, with `context` unchanged ones around each run of them.
    pub fn hunks(&self, context: usize) -> String {
        let [before, after] =
            [&self.before, &self.after].map(|side| self.encoding.decode(side.as_deref().unwrap_or_default()).0);
        diff::hunks(&before, &after, context, "\n\\ No newline at end of file\n")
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

    /// Changes the file at `path` in `folder` from `before` to `after`. The whole change is refused if the file no
    /// longer holds `before` when it is written.
    pub fn replace(&mut self, folder: &Path, path: &str, before: Option<Vec<u8>>, after: Option<Vec<u8>>) {
        if before != after {
            let (folder, path) = (folder.to_owned(), path.to_owned());
            self.files.push(FileChange { folder, path, before, after, encoding: UTF_8 });
        }
    }

    /// Adds a file where there is none.
    pub fn create(&mut self, folder: &Path, path: &str, bytes: Vec<u8>) {
        self.replace(folder, path, None, Some(bytes));
    }

    /// Sets the file at `path` in `folder` to `after`, whatever it holds now. `None` removes it.
    pub fn put(&mut self, folder: &Path, path: &str, after: Option<Vec<u8>>) -> io::Result<()> {
        self.replace(folder, path, bytes_at(&folder.join(path), limits::BINARY_BYTES)?, after);
        Ok(())
    }

    /// Gives the file at `path` in `folder`, which was read as `before`, the text of `after`.
    pub fn rewrite(&mut self, folder: &Path, path: &str, before: &Source, after: &Source) {
        let count = self.files.len();
        self.replace(folder, path, Some(before.encode()), Some(after.encode()));
        self.files[count..].iter_mut().for_each(|file| file.encoding = before.encoding);
    }

    /// Like [`Self::rewrite`], in the folder of the layer that `before` came from. A file that is not on disk is
    /// skipped.
    pub fn edit(&mut self, layers: &Layers, before: &Source, after: &Source) {
        let origin = &before.origin;
        if let Some((folder, path)) = layers.layer_of(origin).and_then(|layer| layer.folder_and_path(&origin.path)) {
            self.rewrite(&folder, &path, before, after);
        }
    }

    /// Adds the files of `other`, except those that this change already has.
    pub fn extend(&mut self, other: Self) {
        let mut own: BTreeSet<PathBuf> = self.files.iter().map(|file| storage::resolved(&file.place())).collect();
        self.files.extend(other.files.into_iter().filter(|file| own.insert(storage::resolved(&file.place()))));
        self.inputs.extend(other.inputs);
    }

    /// Protects `inputs` from being replaced by this change.
    pub fn made_from(&mut self, inputs: &[PathBuf]) {
        self.inputs.extend(inputs.iter().map(|input| storage::resolved(input)));
    }

    /// A unified diff of all the files.
    pub fn diff(&self) -> String {
        self.files.iter().map(FileChange::diff).collect()
    }

    /// Writes every file or else none, and refreshes `layers`. A folder that is not yet a layer becomes one.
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
                transaction.replace(path, file.before.as_deref().map(digest), file.after.as_deref())?;
            }
            Ok(transaction)
        };
        Transaction::commit(by_folder.values().map(stage).collect::<Result<_, _>>()?)?;
        self.refresh(layers);
        Ok(())
    }

    /// Refreshes `layers` at once. The old files would otherwise stay in use until a watcher reported the new ones.
    fn refresh(&self, layers: &mut Layers) {
        let places =
            |file: &FileChange| [storage::resolved(&file.folder).join(&file.path), storage::resolved(&file.place())];
        layers.refresh(&self.files.iter().flat_map(places).collect());
        let folders: BTreeSet<&PathBuf> = self.files.iter().map(|file| &file.folder).collect();
        for folder in folders {
            let is_new_data = |file: &&FileChange| {
                file.folder == *folder && file.before.is_none() && DataFile::is_data(&format!("vehicles/{}", file.path))
            };
            // Errors are ignored, because the files have just been written and so can be opened.
            if layers::is_root(folder) {
                drop(layers.add(folder));
            } else {
                self.files.iter().filter(is_new_data).for_each(|file| drop(layers.add(&file.place())));
            }
        }
    }
}

/// What the file at `place` holds now, if it exists. An error names the file.
pub(crate) fn bytes_at(place: &Path, limit: u64) -> io::Result<Option<Vec<u8>>> {
    storage::read_if_there(place, limit)
        .map_err(|error| io::Error::other(format!("cannot read {}: {error}", place.shown())))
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
