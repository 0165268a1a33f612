//! A catalogue that follows an editor's unsaved text and the files on disk.

use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
    sync::Arc,
};

use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

use super::belonging::is_ours;
use crate::{
    base::{
        diagnostic::{Diagnostic, Origin, Source},
        limits, storage,
    },
    data::{
        catalogue::{Catalogue, Choices, DataFile},
        layers::{Layers, Stamps},
    },
    tools::check::KeptArt,
};

pub(crate) struct Workspace {
    /// These are ahead of the catalogue's own while `is_behind`.
    layers: Layers,
    catalogue: Catalogue,
    is_behind: bool,
    stamps: Stamps,
    /// For each open file, since decoding a ship's sheets takes far longer than a keystroke.
    art: HashMap<PathBuf, KeptArt>,
}

impl Workspace {
    pub fn new(layers: Layers, choices: Choices) -> Self {
        let stamps = Stamps::of(&layers);
        let catalogue = Catalogue::read(layers.clone(), choices);
        Self { layers, catalogue, is_behind: false, stamps, art: HashMap::new() }
    }

    /// Takes `bytes` for the file at `place`, or with `None` goes back to the disk. Returns whether that matters here.
    pub fn set_unsaved(&mut self, place: &Path, bytes: Option<&Arc<[u8]>>) -> bool {
        if bytes.is_none() {
            self.art.remove(place);
        }
        let matters = self.layers.set_unsaved(place, bytes);
        self.is_behind |= matters;
        matters
    }

    /// Takes in what has changed on disk, and returns those files.
    pub fn look_at_disk(&mut self) -> BTreeSet<PathBuf> {
        let stamps = Stamps::of(&self.layers);
        let changed = stamps.changes_since(&self.stamps);
        self.stamps = stamps;
        if !changed.is_empty() {
            self.layers.refresh(&changed);
            self.is_behind = true;
        }
        changed
    }

    /// The file at `place`, if it is one of those in force.
    pub fn origin_at(&self, place: &Path) -> Option<Origin> {
        self.layers.origin_at(place)
    }

    pub fn catalogue(&mut self) -> &Catalogue {
        if std::mem::take(&mut self.is_behind) {
            if !self.catalogue.art.is_current(&self.layers) {
                self.art.clear();
            }
            self.catalogue = self.catalogue.following(self.layers.clone());
        }
        &self.catalogue
    }

    /// What `check` finds in the file at `place`. Some of it may lie in other files, such as a ship's pictures.
    pub fn findings(&mut self, place: &Path) -> Vec<Diagnostic> {
        let Some(own) = self.origin_at(place) else { return Vec::new() };
        if !is_ours(self.catalogue(), &own) {
            return Vec::new();
        }
        if let Some(problem) = self.catalogue.readings.broken.get(&own.path) {
            return vec![problem.clone()];
        }
        let art = self.art.entry(place.to_owned()).or_default();
        let is_own = |origin: &Origin| origin.path == own.path && origin.disk == own.disk;
        let mut findings = self.catalogue.check_keeping(art, is_own);
        // A script is tried through the files that use it, but their mistakes are not its own.
        findings.retain(|finding| DataFile::is_data(&own.path) || is_own(finding.at.origin()));
        findings
    }
}

/// The bytes that an editor would write for `text` at `place`, going by how the file there is encoded.
pub(crate) fn as_saved(text: &str, place: &Path) -> Arc<[u8]> {
    let saved = storage::read(place, limits::TEXT_BYTES).unwrap_or_default();
    let marked = Encoding::for_bom(&saved).map(|(encoding, _)| encoding);
    if marked.is_none()
        && str::from_utf8(&saved).is_err()
        && let (latin, _, false) = WINDOWS_1252.encode(text)
    {
        return latin.into();
    }
    // With a byte order mark the text reads back the same, whatever encoding it declares.
    Source::saved_as(Origin::default(), text.to_owned(), marked.unwrap_or(UTF_8), true).encode().into()
}
