//! A catalogue that follows an editor's unsaved text and the files on disk.

use encoding_rs::UTF_8;

use super::recognition::is_naev_layer;
use crate::{
    base::xml,
    data::layers::Stamps,
    tools::{
        check::{KeptArt, check_keeping},
        prelude::*,
    },
};

pub(crate) struct Workspace {
    /// The layers as they are now. While `is_behind`, the catalogue has yet to read their latest changes.
    pub layers: Layers,
    catalogue: Catalogue,
    is_behind: bool,
    stamps: Stamps,
    /// The decoded art of each open file, kept because decoding a ship's sheets takes far longer than a keystroke.
    art: HashMap<PathBuf, KeptArt>,
}

impl Workspace {
    pub fn new(layers: Layers, choices: Choices) -> Self {
        let stamps = Stamps::of(layers.iter());
        let catalogue = Catalogue::read(layers.clone(), choices);
        Self { layers, catalogue, is_behind: false, stamps, art: HashMap::new() }
    }

    /// Takes `bytes` as the file at `place`, or with `None` goes back to the disk. Returns whether the file is in these
    /// layers.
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
        let stamps = Stamps::of(self.layers.iter());
        let changed = stamps.changes_since(&self.stamps);
        self.stamps = stamps;
        if !changed.is_empty() {
            self.layers.refresh(&changed);
            self.is_behind = true;
        }
        changed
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
        let Some(own) = self.layers.origin_at(place) else { return Vec::new() };
        if !is_naev_layer(self.catalogue(), &own) {
            return Vec::new();
        }
        if let Some(problem) = self.catalogue.readings.broken.get(&own.path) {
            return vec![problem.clone()];
        }
        let art = self.art.entry(place.to_owned()).or_default();
        let is_own = |origin: &Origin| origin.path == own.path && origin.disk == own.disk;
        let mut findings = check_keeping(&self.catalogue, art, is_own);
        // A script is checked by running the files that use it, whose own mistakes must not show in the script.
        findings.retain(|finding| DataFile::is_data(&own.path) || is_own(finding.at.origin()));
        findings
    }
}

/// The bytes that an editor would write for `text` at `place`, in the encoding that the file there states for itself.
pub(crate) fn as_saved(text: &str, place: &Path) -> Arc<[u8]> {
    let saved = storage::read(place, limits::TEXT_BYTES).unwrap_or_default();
    let encoding = match Source::decode(Origin::default(), &saved, xml::stated_encoding(&saved)) {
        Ok(file) if !saved.is_ascii() => file.encoding,
        // The file is not in the encoding that it states, and saving this text would not mend that.
        Err(_) if !text.is_ascii() => return saved.into(),
        _ => UTF_8,
    };
    // With a byte order mark, Unicode text reads back the same whatever encoding it declares.
    let is_unicode = encoding.output_encoding() == UTF_8;
    Source::saved_as(Origin::default(), text.to_owned(), encoding, is_unicode).encode().into()
}
