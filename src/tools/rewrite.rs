//! New text for some files: shown as a diff, and written all together or not at all.

use std::{
    collections::BTreeSet,
    fs, io,
    path::{Path, PathBuf},
};

use similar::TextDiff;

use crate::base::{
    diagnostic::Source,
    limits,
    shown::Shown,
    storage::{self, PendingFile, SealedFile},
};

/// What becomes of one file.
#[derive(Clone, Debug)]
pub(crate) struct Rewrite {
    pub place: PathBuf,
    /// Its name in the diff.
    pub shown: String,
    /// `None` where there is no file.
    pub before: Option<Vec<u8>>,
    pub after: Option<Vec<u8>>,
    /// The same as text, for the diff.
    texts: [String; 2],
}

impl Rewrite {
    /// `None` if it is not a file on disk.
    pub fn of(before: &Source, after: Option<&Source>) -> Option<Self> {
        Some(Self {
            place: before.origin.disk.clone()?,
            shown: before.origin.display.clone(),
            before: Some(before.encode()),
            after: after.map(Source::encode),
            texts: [before.text.clone(), after.map(|after| after.text.clone()).unwrap_or_default()],
        })
    }

    /// A new file at `path` in the folder `root`.
    pub fn new_file(root: &Path, path: &str, bytes: Vec<u8>) -> Self {
        let place = root.join(path);
        let texts = [String::new(), String::from_utf8_lossy(&bytes).into_owned()];
        Self { shown: place.shown(), place, before: None, after: Some(bytes), texts }
    }

    /// Makes the file at `place` hold `after`, whatever it holds now. `None` removes it.
    pub fn replacing(place: PathBuf, after: Option<Vec<u8>>) -> io::Result<Self> {
        let shown = place.shown();
        let before = contents(&place).map_err(|error| io::Error::other(format!("cannot read {shown}: {error}")))?;
        let text = |bytes: &Option<Vec<u8>>| {
            bytes.as_deref().and_then(|bytes| str::from_utf8(bytes).ok()).unwrap_or_default().to_owned()
        };
        Ok(Self { texts: [text(&before), text(&after)], shown, place, before, after })
    }

    /// What undoes it.
    pub fn reversed(&self) -> Self {
        let [before, after] = self.texts.clone();
        Self { before: self.after.clone(), after: self.before.clone(), texts: [after, before], ..self.clone() }
    }

    fn stage(&self) -> io::Result<Option<SealedFile>> {
        if contents(&self.place)? != self.before {
            let why = if self.before.is_some() { "it has changed since it was read" } else { "it is there already" };
            return Err(io::Error::other(why));
        }
        storage::require_replaceable(&self.place)?;
        self.after.as_ref().map(|bytes| PendingFile::holding(&self.place, bytes)?.seal()).transpose()
    }

    fn commit(&self, staged: Option<SealedFile>) -> io::Result<()> {
        staged.map_or_else(|| fs::remove_file(&self.place), SealedFile::commit)
    }

    fn blame(&self, error: &io::Error) -> io::Error {
        io::Error::other(format!("cannot write {}: {error}. No file was changed", self.shown))
    }
}

fn contents(place: &Path) -> io::Result<Option<Vec<u8>>> {
    match storage::read(place, limits::BINARY_BYTES) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(None),
        read => read.map(Some),
    }
}

/// A unified diff of `rewrites`.
pub(crate) fn diff(rewrites: &[Rewrite]) -> String {
    let one = |rewrite: &Rewrite| {
        let name = |side: &Option<_>| if side.is_some() { rewrite.shown.as_str() } else { "/dev/null" };
        let [before, after] = &rewrite.texts;
        let diff = TextDiff::from_lines(before, after);
        diff.unified_diff().header(name(&rewrite.before), name(&rewrite.after)).to_string()
    };
    rewrites.iter().map(one).collect()
}

/// Writes all of `rewrites`, or else none. A file that is no longer as it was read stops them.
pub(crate) fn write_all(rewrites: &[Rewrite]) -> io::Result<()> {
    let folders = rewrites.iter().flat_map(|rewrite| rewrite.place.ancestors().skip(1));
    let new_folders: BTreeSet<&Path> = folders.filter(|folder| !folder.exists()).collect();
    write_files(rewrites).inspect_err(|_| {
        // The deepest go first, and one that is not empty stays.
        new_folders.iter().rev().for_each(|folder| drop(fs::remove_dir(folder)));
    })
}

fn write_files(rewrites: &[Rewrite]) -> io::Result<()> {
    // No file takes its name until all have been written.
    let stage = |rewrite: &Rewrite| rewrite.stage().map_err(|error| rewrite.blame(&error));
    let staged: Vec<Option<SealedFile>> = rewrites.iter().map(stage).collect::<io::Result<_>>()?;
    for (done, (rewrite, staged)) in rewrites.iter().zip(staged).enumerate() {
        if let Err(error) = rewrite.commit(staged) {
            for undo in rewrites[..done].iter().map(Rewrite::reversed) {
                undo.commit(undo.stage()?)?;
            }
            return Err(rewrite.blame(&error));
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::diagnostic::Origin;

    #[test]
    fn one_file_that_changed_meanwhile_stops_them_all_and_a_write_can_be_undone() {
        let folder = tempfile::tempdir().unwrap();
        let places = ["a", "b"].map(|name| folder.path().join(name));
        let rewrites = places.clone().map(|place| {
            let source = |text: &str| Source::new(Origin::on_disk(&place), text.to_owned());
            fs::write(&place, "old").unwrap();
            Rewrite::of(&source("old"), Some(&source("new"))).unwrap()
        });
        let on_disk = || places.clone().map(|place| fs::read_to_string(place).unwrap());
        fs::write(&places[1], "theirs").unwrap();
        assert!(write_all(&rewrites).is_err());
        assert_eq!(on_disk(), ["old", "theirs"]);
        fs::write(&places[1], "old").unwrap();
        write_all(&rewrites).unwrap();
        assert_eq!(on_disk(), ["new", "new"]);
        write_all(&rewrites.map(|rewrite| rewrite.reversed())).unwrap();
        assert_eq!(on_disk(), ["old", "old"]);
    }
}
