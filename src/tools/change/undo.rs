//! Takes back the latest change to a folder, and recovers changes that a killed run left unfinished.

use crate::{
    base::writer::{self, Record, WriteError},
    tools::prelude::*,
};

/// A change that can be taken back. It holds one record for each folder, and is never empty.
#[derive(Debug)]
pub(crate) struct Undo(Vec<Record>);

#[derive(Debug, thiserror::Error)]
pub(crate) enum UndoError {
    #[error("{} has changed since {title}, so nothing was taken back", list(.files))]
    ChangedSince { title: String, files: Vec<PathBuf> },
    #[error(transparent)]
    Write(#[from] WriteError),
}

/// The first of `files`, and how many more there are.
fn list(files: &[PathBuf]) -> String {
    let more =
        if files.len() > 1 { format!(", like {},", counted(files.len() - 1, "other file")) } else { String::new() };
    format!("{}{more}", files.first().map(|file| file.shown()).unwrap_or_default())
}

impl Undo {
    /// The changes to `folder` that can be taken back, the latest first. Their parts in other folders are left out.
    pub fn all(folder: &Path) -> impl Iterator<Item = io::Result<Self>> {
        Record::all(folder).map(|record| Ok(Self(vec![record?])))
    }

    /// The latest change to `folder`, with whatever it did in other folders.
    pub fn latest(folder: &Path) -> Option<io::Result<Self>> {
        Some(Record::all(folder).next()?.and_then(Record::with_partners).map(Self))
    }

    /// Of the folders that the user may change in `layers`, the one that was changed last.
    pub fn latest_folder(layers: &Layers) -> Option<PathBuf> {
        let own = layers.iter().filter(|layer| layers.foreign(layer).is_none()).filter_map(Layer::folder);
        let (_, folder) = own.filter_map(|folder| Some((Record::time_of_latest(folder)?, folder))).max()?;
        Some(folder.to_owned())
    }

    pub fn title(&self) -> String {
        quoted(self.0[0].title())
    }

    /// The size and age of the change, such as "3 files, 5 minutes ago".
    pub fn summary(&self) -> String {
        let minutes = self.0[0].age().as_secs() as usize / 60;
        let age = match minutes {
            0 => "just now".to_owned(),
            1..120 => format!("{} ago", counted(minutes, "minute")),
            120..2880 => format!("{} ago", counted(minutes / 60, "hour")),
            _ => format!("{} ago", counted(minutes / 1440, "day")),
        };
        format!("{}, {age}", counted(self.files().count(), "file"))
    }

    /// Each file of the change, with `true` if undoing restores it and `false` if undoing removes it.
    pub fn files(&self) -> impl Iterator<Item = (PathBuf, bool)> {
        self.0.iter().flat_map(|record| record.files().map(|(path, was_there)| (record.folder.join(path), was_there)))
    }

    /// Fails if any of the files is no longer as the change left it.
    pub fn verify(&self) -> Result<(), UndoError> {
        let changed =
            self.0.iter().flat_map(|record| record.changed_since().into_iter().map(|path| record.folder.join(path)));
        let files: Vec<PathBuf> = changed.collect();
        if files.is_empty() { Ok(()) } else { Err(UndoError::ChangedSince { title: self.title(), files }) }
    }

    /// Restores every file or else none, and refreshes `layers`. A layer whose folder is thereby removed is dropped.
    pub fn apply(&self, layers: &mut Layers) -> Result<(), UndoError> {
        self.verify()?;
        let folders: Vec<PathBuf> = self.0.iter().map(|record| storage::resolved(&record.folder)).collect();
        Record::undo(&self.0)?;
        for (record, folder) in self.0.iter().zip(folders) {
            layers.refresh(&record.files().map(|(path, _)| folder.join(path)).collect());
            let gone = layers.iter().position(|layer| layer.place == folder && !folder.exists());
            gone.into_iter().for_each(|height| layers.remove(height));
        }
        Ok(())
    }
}

/// Finishes or rolls back what killed runs left in the folders of `layers`, and returns a sentence on each.
pub(crate) fn recover(layers: &mut Layers) -> Vec<String> {
    let folders: BTreeSet<PathBuf> = layers.iter().filter_map(Layer::folder).map(Path::to_owned).collect();
    let mut notes = Vec::new();
    for folder in folders {
        let outcomes = writer::recover(&folder);
        if !outcomes.is_empty() {
            layers.refresh(&[folder].into());
        }
        notes.extend(outcomes);
    }
    notes
}
