//! Packs a plugin for publishing: zips it, checks the zip, and optionally writes a page about its ships.

mod contents;
mod page;
mod referred;
mod stray;

use contents::Contents;
use page::Page;
use referred::Referred;

use super::{change, manifest::Manifests};
use crate::tools::{check::check_naming_unchecked, prelude::*};

/// Records the showcase of a ship as a GIF.
pub(crate) type Film = fn(&Catalogue, &str) -> io::Result<Vec<u8>>;

/// What is to be packed, and how.
#[derive(Default)]
pub(crate) struct Packing {
    pub folder: PathBuf,
    pub zip: PathBuf,
    pub page: Option<PathBuf>,
    /// Records the page's clips. With `None`, the page has no clips.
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
    /// A line on each file or folder that is not packed.
    pub left_out: Vec<String>,
    pub warnings: Vec<Diagnostic>,
    /// Further sentences for the plugin's author.
    pub notes: Vec<String>,
}

impl Packed {
    /// The zip's size for a message, such as "12 files, 340 kB".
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
    #[error("{path} is a link to {}, which is hidden or outside the plugin", .target.shown())]
    OutwardLink { path: String, target: PathBuf },
    /// Findings that only the zip has, so a file that was left out must be the cause.
    #[error("the folder is sound, but its zip would have {}", counted(.0.len(), "problem"))]
    Incomplete(Vec<Diagnostic>),
    #[error(transparent)]
    Unwritten(#[from] change::Refusal),
    #[error("{} is not the top folder of a plugin", .0.shown())]
    NotARoot(PathBuf),
    #[error("there is no {} in the plugin to keep", .0.shown())]
    NothingToKeep(PathBuf),
    #[error("rename {0}, since a name must be valid UTF-8 with no `\\` or `:`")]
    BadName(String),
    #[error("the plugin has more than {} files", limits::LAYER_FILES)]
    TooManyFiles,
    #[error("cannot read the plugin: {0}")]
    Walk(String),
    #[error("cannot read {}: {}", .0.shown(), .1)]
    Read(PathBuf, io::Error),
    #[error("cannot write {}: {}", .0.shown(), .1)]
    Write(PathBuf, io::Error),
}

impl Packing {
    /// Packs the plugin as it is saved on disk. It must be one of `layers`. `progress` gets the name of each stage.
    pub fn run(&self, layers: Layers, choices: Choices, progress: impl Fn(String)) -> Result<Packed, Refusal> {
        let root = self.folder.canonical().map_err(|error| Refusal::Read(self.folder.to_owned(), error))?;
        if !Manifest::is_in(&root) {
            return Err(Refusal::NoManifest(self.folder.clone()));
        }
        // A file that another plugin overrides would go unchecked.
        let mut layers = layers.saved();
        let height = layers.uncover(&root).ok_or_else(|| Refusal::NotARoot(self.folder.clone()))?;
        let folder = Catalogue::read(layers, choices);
        let plugin = folder.layers.at_index(height).expect("it has just been found");
        let mut referred = Referred::of(&folder, plugin);
        let contents = Contents::of(&root, self, &folder.layers, &mut referred)?;

        progress("Zipping".to_owned());
        let mut outputs = Outputs::protecting([&folder], []);
        self.page.iter().try_for_each(|page| outputs.reserve(page, OutputKind::Page))?;
        let (file, draft) = outputs.create(&self.zip, OutputKind::Zip)?;
        contents.zip(&folder.layers, file, &self.zip)?;
        let cannot_read = |error| Refusal::Read(self.zip.to_owned(), error);
        let bytes = draft.metadata().map_err(cannot_read)?.len();

        progress("Checking".to_owned());
        let mut zipped = folder.layers.clone();
        zipped.replace_with_zip(height, &draft).map_err(cannot_read)?;
        let zipped = Catalogue::read(zipped, folder.choices.clone());
        let (warnings, unchecked) = self.check(&zipped, &plugin.name).map_err(|of_zip| {
            // The folder's own findings are preferred, since they lead to files that can be opened and mended.
            self.check(&folder, &plugin.name).map_or_else(Refusal::Mistakes, |_| Refusal::Incomplete(of_zip))
        })?;
        if let Some(path) = &self.page {
            let manifests =
                Manifests::read_or_new(&root, folder.era()).map_err(|problem| Refusal::Mistakes(vec![problem]))?;
            Page { catalogue: &folder, path, film: self.film }.write(height, &manifests, &mut outputs, &progress)?;
        }
        outputs.commit()?;
        let notes = notes(&folder, plugin, &referred, &contents, &unchecked);
        let left_out = contents.left_out.iter().map(|(path, why)| format!("{path}: {why}")).collect();
        Ok(Packed { files: contents.files.len(), bytes, left_out, warnings, notes })
    }

    /// Checks the layer named `plugin`. `Err` holds the findings that stop the packing. `Ok` holds the lesser findings,
    /// and the names that could not be checked.
    fn check(
        &self,
        catalogue: &Catalogue,
        plugin: &str,
    ) -> Result<(Vec<Diagnostic>, BTreeSet<String>), Vec<Diagnostic>> {
        let (mut findings, unchecked) = check_naming_unchecked(catalogue, |origin| &*origin.layer == plugin);
        findings.retain(|finding| finding.severity != Severity::Note || finding.code == Code::BaseGameMissing);
        findings.sort_by_key(Diagnostic::severity);
        let (mistakes, others): (Vec<_>, Vec<_>) = findings
            .into_iter()
            .partition(|finding| finding.is_error() || (self.denies_warnings && finding.severity == Severity::Warning));
        if mistakes.is_empty() { Ok((others, unchecked)) } else { Err(mistakes) }
    }
}

/// Notes on files that were added to the zip, on other plugins that it needs, and on names that could not be checked.
fn notes(
    catalogue: &Catalogue,
    plugin: &Layer,
    referred: &Referred,
    contents: &Contents,
    unchecked: &BTreeSet<String>,
) -> Vec<String> {
    let origins = referred.needed.iter().filter_map(|path| catalogue.layers.origin(path));
    let layers = origins.filter_map(|origin| catalogue.layers.layer_of(&origin));
    let others: BTreeSet<&str> =
        layers.filter(|layer| layer.name != plugin.name).filter_map(Layer::plugin_name).collect();
    let count = counted(unchecked.len(), "name");
    let notes = [
        listed(&contents.from_fleet).map(|paths| {
            format!(
                "the plugin uses files of the built-in fleet, which the game lacks, so the zip has them too: {paths}"
            )
        }),
        listed(&contents.guessed).map(|paths| format!("these are packed since a script seems to open them: {paths}")),
        listed(others).map(|plugins| format!("the plugin uses files of {plugins}, which players will need as well")),
        listed(unchecked)
            .map(|names| format!("{count} could not be checked, for want of the game's own data: {names}")),
    ];
    notes.into_iter().flatten().collect()
}

/// `names` in backticks with commas between, unless there are none.
fn listed(names: impl IntoIterator<Item: AsRef<str>>) -> Option<String> {
    names.into_iter().map(|name| quoted(name.as_ref())).reduce(|list, name| format!("{list}, {name}"))
}
