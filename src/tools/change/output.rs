//! Writes a command's outputs, such as a clip, a page or a zip. They appear together once all are complete, and each
//! may replace only an earlier file of its own kind.

use std::{
    collections::btree_map::Entry,
    fs::File,
    io::{Read, Write},
};

use encoding_rs::UTF_8;
use image::ImageFormat;

use super::{
    Refusal,
    judge::{Content, keeps_extension},
};
use crate::{
    base::writer::{self, Transaction, WriteError},
    model::prelude::*,
    tools::import::Recipes,
};

/// The first line of every page that `pack` writes. A file without it is someone's own work.
pub(crate) const PAGE_MARK: &str =
    "<!-- Written by `shakedown pack`, which replaces this file while this line is in it. -->";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum OutputKind {
    Png,
    Gif,
    Video,
    Zip,
    Html,
    Demo,
    /// The Markdown of `pack --page`.
    Page,
    /// The Markdown of `record --against`.
    Note,
    Manual,
}

impl OutputKind {
    /// Whether an existing file that starts with `bytes` is of this kind. A binary file of no known kind is taken for a
    /// damaged one. Many things are TOML or Markdown, so those must show that Shakedown wrote them.
    fn recognises(self, bytes: &[u8]) -> bool {
        let text = || UTF_8.decode(bytes).0;
        let is_or_damaged = |wanted| [wanted, Content::Unknown].contains(&Content::of(bytes));
        bytes.is_empty()
            || match self {
                Self::Png => is_or_damaged(Content::Picture(ImageFormat::Png)),
                Self::Gif => is_or_damaged(Content::Picture(ImageFormat::Gif)),
                Self::Video => is_or_damaged(Content::Unknown),
                Self::Zip => is_or_damaged(Content::Zip),
                Self::Html => is_or_damaged(Content::Xml("html".to_owned())),
                Self::Demo => text()
                    .parse::<toml::Table>()
                    .is_ok_and(|file| file.get("scene").is_some_and(|scene| scene.get("ship").is_some())),
                Self::Page => text().contains(PAGE_MARK),
                Self::Note => text().starts_with("### "),
                Self::Manual => text().contains(".TH "),
            }
    }

    fn noun(self) -> &'static str {
        match self {
            Self::Png => "a PNG",
            Self::Gif => "a GIF",
            Self::Video => "a video",
            Self::Zip => "a zip",
            Self::Html => "a web page",
            Self::Demo => "a demo",
            Self::Page => "a page that `pack` wrote",
            Self::Note => "a note that `record` wrote",
            Self::Manual => "a manual page",
        }
    }
}

/// The outputs of one command. Dropping this before [`Self::commit`] leaves every earlier file as it was.
pub(crate) struct Outputs {
    /// The files that the command has read, with links resolved.
    inputs: BTreeSet<PathBuf>,
    /// The data that the command has read.
    layers: Vec<Layers>,
    /// One transaction for each folder, by its path with links resolved.
    transactions: BTreeMap<PathBuf, Transaction>,
}

impl Outputs {
    /// Starts a set of outputs that may replace neither a file of `catalogues` nor one of the `other` inputs.
    pub fn protecting<'a>(
        catalogues: impl IntoIterator<Item = &'a Catalogue>,
        other: impl IntoIterator<Item = PathBuf>,
    ) -> Self {
        let (mut inputs, mut layers) = (Vec::from_iter(other), vec![Layers::built_in()]);
        for catalogue in catalogues {
            inputs.extend(catalogue.choices.table.house_rules.clone());
            inputs.extend(catalogue.layers.iter().flat_map(Layer::places_read));
            inputs.extend(catalogue.layers.iter().filter_map(Layer::folder).flat_map(Recipes::sources));
            layers.push(catalogue.layers.clone());
        }
        let inputs = inputs.iter().filter(|place| place.exists()).map(|place| storage::resolved(place)).collect();
        Self { inputs, layers, transactions: BTreeMap::new() }
    }

    /// Fails if an output of this `kind` may not be written at `path` within `folder`.
    fn judge(&self, folder: &Path, path: &Path, kind: OutputKind) -> Result<(), Refusal> {
        let (file, resolved) = (folder.join(path), storage::resolved(&folder.join(path)));
        if self.inputs.contains(&resolved) {
            return Err(Refusal::IsInput(file));
        } else if let Some(why) = self.layers.iter().find_map(|layers| layers.protection_of(&resolved)) {
            return Err(Refusal::Protected { file, why });
        } else if is_data(&resolved) {
            return Err(Refusal::IsData(file));
        } else if writer::inside(folder, path).is_none() {
            let folder = Path::new(".").join(folder);
            return Err(Refusal::LeadsOut { file, target: resolved, folder });
        }
        let mut start = Vec::new();
        if resolved.is_file() {
            let read = File::open(&resolved).and_then(|file| file.take(limits::TEXT_BYTES).read_to_end(&mut start));
            read.map_err(|cause| WriteError::Failed { file: file.clone(), cause })?;
        }
        let is_same_kind = keeps_extension(&file, &resolved) && kind.recognises(&start);
        if is_same_kind { Ok(()) } else { Err(Refusal::OtherKind { file, kind: kind.noun().to_owned() }) }
    }

    /// Fails now if `file` would be refused later, so that no long work is wasted.
    pub fn judge_file(&self, file: &Path, kind: OutputKind) -> Result<(), Refusal> {
        let (folder, name) = split(file);
        self.judge(folder, name, kind)
    }

    /// Fails now if `file` would be refused, or if its folder cannot be written in.
    pub fn reserve(&mut self, file: &Path, kind: OutputKind) -> Result<(), Refusal> {
        let (folder, name) = split(file);
        self.transaction(folder, name, kind).map(drop)
    }

    fn transaction(&mut self, folder: &Path, path: &Path, kind: OutputKind) -> Result<&mut Transaction, Refusal> {
        self.judge(folder, path, kind)?;
        Ok(match self.transactions.entry(storage::resolved(folder)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(free) => free.insert(Transaction::unrecorded(folder, path)?),
        })
    }

    /// Returns an empty file that becomes `file` on commit, and its temporary path.
    pub fn create(&mut self, file: &Path, kind: OutputKind) -> Result<(File, PathBuf), Refusal> {
        let (folder, name) = split(file);
        Ok(self.transaction(folder, name, kind)?.create(name)?)
    }

    pub fn add(&mut self, file: &Path, kind: OutputKind, bytes: &[u8]) -> Result<(), Refusal> {
        let (folder, name) = split(file);
        self.add_in(folder, name, kind, bytes)
    }

    /// Adds an output whose `path` Shakedown chose, inside a `folder` that the user named and that it must not leave.
    pub fn add_in(&mut self, folder: &Path, path: &Path, kind: OutputKind, bytes: &[u8]) -> Result<(), Refusal> {
        let (mut file, _) = self.transaction(folder, path, kind)?.create(path)?;
        Ok(file.write_all(bytes).map_err(|cause| WriteError::Failed { file: folder.join(path), cause })?)
    }

    /// Moves every output into place, or else none.
    pub fn commit(self) -> Result<(), Refusal> {
        Ok(Transaction::commit(self.transactions.into_values().collect())?)
    }
}

/// Whether the game would read a file at `place` as a manifest or a definition, or `place` is an existing piece of its
/// art.
fn is_data(place: &Path) -> bool {
    let defines = |root: &Path| {
        layers::relative(place, root).is_some_and(|path| DataFile::is_data(&path)) && layers::is_root(root)
    };
    Manifest::is_at(place) || place.ancestors().any(defines) || (place.exists() && layers::is_among_art(place))
}

fn split(file: &Path) -> (&Path, &Path) {
    (file.parent().unwrap_or(file), file.file_name().unwrap_or_default().as_ref())
}
