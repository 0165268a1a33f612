//! Making a plugin ready to publish: it is checked, and then zipped, with a page about its ships if that is wanted.

mod contents;
mod page;
mod stray;

use std::{
    io,
    path::{Path, PathBuf},
};

use contents::Contents;
pub(crate) use contents::LeftOut;
use page::Page;

use super::manifest::Manifests;
use crate::{
    base::{
        diagnostic::{Code, Diagnostic, Severity, counted},
        shown::Shown,
        storage::Canonical,
    },
    data::{
        catalogue::{Catalogue, Choices},
        layers::{Layer, Layers, Manifest},
    },
};

/// Records the showcase of a ship to a file.
pub(crate) type Film = fn(&Catalogue, &str, &Path) -> io::Result<()>;

/// What is to be packed, and how.
#[derive(Default)]
pub(crate) struct Packing {
    pub folder: PathBuf,
    pub zip: PathBuf,
    pub page: Option<PathBuf>,
    /// With none, the page has no clips.
    pub film: Option<Film>,
    /// Paths in the plugin to pack although they look stray.
    pub keep: Vec<PathBuf>,
    /// Whether a link may bring in a file from outside the folder.
    pub follows_links: bool,
    pub denies_warnings: bool,
}

pub(crate) struct Packed {
    pub files: usize,
    /// The size of the zip.
    pub bytes: u64,
    pub left_out: Vec<LeftOut>,
    pub warnings: Vec<Diagnostic>,
}

impl Packed {
    /// Such as "12 files, 340 kB".
    pub fn summary(&self) -> String {
        format!("{}, {} kB", counted(self.files, "file"), self.bytes.div_ceil(1000))
    }
}

/// Why no zip was written.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    #[error("{} has no `plugin.xml` or `plugin.toml`", .0.shown())]
    NoManifest(PathBuf),
    /// The findings that stand in the way, the worst first.
    #[error("the plugin has {} to mend first", counted(.0.len(), "problem"))]
    Mistakes(Vec<Diagnostic>),
    #[error("{path} is a link to {}, outside the plugin", .target.shown())]
    OutwardLink { path: String, target: PathBuf },
    #[error("{0}")]
    Other(String),
}

impl Refusal {
    fn cannot(verb: &str, path: &Path, error: &io::Error) -> Self {
        Self::Other(format!("cannot {verb} {}: {error}", path.shown()))
    }
}

impl Packing {
    /// Packs the plugin as it is on disk. It must be one of `layers`. `progress` is told of each stage.
    pub fn run(&self, layers: Layers, choices: Choices, progress: impl Fn(String)) -> Result<Packed, Refusal> {
        let root = self.folder.canonical().map_err(|error| Refusal::cannot("read", &self.folder, &error))?;
        if !Manifest::is_in(&root) {
            return Err(Refusal::NoManifest(self.folder.clone()));
        }
        let (layers, height) = uncovered(layers, &root)
            .ok_or_else(|| Refusal::Other(format!("{} is not the top folder of a plugin", self.folder.shown())))?;
        let contents = Contents::of(&root, self)?;

        progress("Checking".to_owned());
        let catalogue = Catalogue::read(layers, choices);
        let warnings = self.check(&catalogue, height)?;

        progress("Zipping".to_owned());
        let cannot_write = |error| Refusal::cannot("write", &self.zip, &error);
        let zip = contents.zipped(&self.zip)?;
        let bytes = zip.temporary.as_file().metadata().map_err(cannot_write)?.len();
        let zip = zip.seal().map_err(cannot_write)?;
        if let Some(path) = &self.page {
            let manifests =
                Manifests::read_or_new(&root, catalogue.era()).map_err(|problem| Refusal::Mistakes(vec![problem]))?;
            Page { catalogue: &catalogue, path, film: self.film }
                .write(height, &manifests, &progress)
                .map_err(|error| Refusal::cannot("write", path, &error))?;
        }
        zip.commit().map_err(cannot_write)?;
        Ok(Packed { files: contents.files.len(), bytes, left_out: contents.left_out, warnings })
    }

    /// Returns what the user should know of, although it does not stop the packing.
    fn check(&self, catalogue: &Catalogue, height: usize) -> Result<Vec<Diagnostic>, Refusal> {
        let plugin = catalogue.layers.at_height(height).map(|layer| &layer.name);
        // A manifest's findings do not know their layer's height.
        let mut findings = catalogue.check_where(|origin| Some(&origin.layer) == plugin, |_| {});
        findings.retain(|finding| finding.severity != Severity::Note || finding.code == Code::BaseGameMissing);
        findings.sort_by_key(Diagnostic::severity);
        let (mistakes, others): (Vec<_>, Vec<_>) = findings
            .into_iter()
            .partition(|finding| finding.is_error() || (self.denies_warnings && finding.severity == Severity::Warning));
        if mistakes.is_empty() { Ok(others) } else { Err(Refusal::Mistakes(mistakes)) }
    }
}

/// `layers` without those that cover a file of the plugin at `root`, which would go unchecked, and its height in them.
fn uncovered(mut layers: Layers, root: &Path) -> Option<(Layers, usize)> {
    loop {
        let height = layers.iter().position(|layer| layer.place == root)?;
        let plugin = layers.at_height(height)?;
        // Every plugin has its own manifest, licence and README.
        let covers = |other: &Layer| plugin.list("").any(|path| path.contains('/') && other.has(path));
        let above = layers.iter().rposition(covers).filter(|&other| other > height);
        match above {
            Some(other) => layers.remove(other),
            None => return Some((layers, height)),
        }
    }
}
