//! One layer: an index of its files, and the way to their bytes.

use std::ops::Bound;

use super::{
    EMBEDDED, Manifest, Overlay, discover, fleet, manifest, owner,
    revision::Revision,
    scan::{self, Entry, Index},
    zipped::Zipped,
};
use crate::data::{naev::Kind, prelude::*};

/// What a layer is to the stack.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    BuiltIn,
    /// A whole game's data, or its art.
    Game,
    Plugin,
    /// One file that was opened by name.
    #[default]
    File,
}

/// Where a layer's bytes are.
#[derive(Clone, Default)]
pub(super) enum Store {
    Embedded,
    /// Nowhere: the layer holds only unsaved text.
    #[default]
    Nowhere,
    Folder,
    Zip(Arc<Zipped>),
    Revision(Arc<Revision>),
    /// One file, listed at this path. Its neighbours can be read but are not listed.
    File(String),
}

#[derive(Clone, Default)]
pub(crate) struct Layer {
    pub name: Arc<str>,
    pub role: Role,
    /// Each of the layer's manifests that can be read, the newer kind first.
    pub manifests: Vec<Manifest>,
    /// The era whose kind of manifest counts. With `None`, the newest that the layer has counts.
    pub(super) read_by: Option<Era>,
    /// What went wrong with the layer itself.
    pub problems: Vec<Diagnostic>,
    /// Whether the layer was found installed on this computer, rather than opened by the user.
    pub discovered: bool,
    /// Whether its ships and outfits are offered to the user, rather than only lent to the files that name them.
    pub is_listed: bool,
    pub(super) is_installed_game: bool,
    /// Whether the layer was found among the game's plugins, with nothing to show that it is the user's own work.
    pub(super) is_someone_elses: bool,
    /// Whether it is the plugin that takes the user's edits when they are working on no other.
    pub(super) is_default: bool,
    /// Its position in the order that the layers were given.
    pub(super) given: usize,
    /// The folder, zip or file as the user wrote it.
    pub shown: PathBuf,
    /// The same with links resolved, which is how a watcher reports it.
    pub place: PathBuf,
    pub(super) store: Store,
    pub(super) files: Index,
    /// The unsaved text that is read in place of what is on disk.
    pub(super) unsaved: Overlay,
}

impl Layer {
    pub(super) fn of_folder(shown: &Path, role: Role) -> io::Result<Self> {
        Self::open(shown, role, Store::Folder)
    }

    pub(super) fn zip(shown: &Path) -> io::Result<Self> {
        Self::open(shown, Role::Plugin, Store::Zip(Arc::new(Zipped::open(shown)?)))
    }

    pub(super) fn unread(role: Role, shown: &Path, store: Store) -> Self {
        Self { name: shown.shown().into(), role, is_listed: true, shown: shown.to_owned(), store, ..Self::default() }
    }

    /// `folder` as it was in the git revision `name`. Such a layer has no place on disk.
    pub(super) fn of_revision(folder: &Path, name: &str) -> io::Result<Self> {
        let store = Store::Revision(Arc::new(Revision::open(folder, name)?));
        Ok(Self { place: format!("git:{name}").into(), ..Self::unread(Role::Plugin, name.as_ref(), store) }.indexed())
    }

    pub(super) fn open(shown: &Path, role: Role, store: Store) -> io::Result<Self> {
        let place = shown.canonical()?;
        let is_default = place.ends_with(owner::DEFAULT_PLUGIN) && place == storage::resolved(&owner::default_plugin());
        Ok(Self {
            is_installed_game: discover::is_installed(&place),
            is_default,
            place,
            ..Self::unread(role, shown, store)
        }
        .indexed())
    }

    fn indexed(mut self) -> Self {
        self.files = self.scan("");
        self.read_manifest();
        if self.role == Role::Plugin && self.looks_like_a_game() {
            self.role = Role::Game;
        }
        self
    }

    /// Whether the layer is a whole game: it has no manifest, and has either a `VERSION` or slots, outfits and ships.
    fn looks_like_a_game(&self) -> bool {
        // A plugin may keep its own number in a `VERSION`.
        let minor = self.text("VERSION").and_then(|version| Era::minor_of(&version));
        !self.holds("plugin.")
            && (minor.is_some_and(|minor| minor >= Era::V0_8.minor())
                || (self.holds("slots") && self.holds("outfits/") && self.holds("ships/")))
    }

    pub(super) fn read_manifest(&mut self) {
        let (mut problems, whole) = (Vec::new(), Origin::on_disk(&self.shown).location());
        if let Store::Zip(zip) = &self.store {
            problems.extend(zip.faults(&whole));
        }
        if self.files.len() >= limits::LAYER_FILES {
            let message = format!("more than {} files; the rest are left out", limits::LAYER_FILES);
            problems.push(Diagnostic::new(Code::OverLimit, &whole, message));
        }
        let files = Manifest::FILES.into_iter().filter(|path| self.role != Role::File && self.has(path));
        let read = |path| {
            let loaded = self.load(path, 0, limits::TEXT_BYTES);
            let manifest = loaded.and_then(|(origin, bytes)| Manifest::parse(origin, &bytes, &mut problems));
            manifest.map_err(|fatal| problems.push(fatal)).ok()
        };
        self.manifests = files.filter_map(read).collect();
        problems.extend(self.unread_manifest());
        self.problems = problems;
    }

    /// A finding if the layer's only manifest is of a kind that the game does not read.
    fn unread_manifest(&self) -> Option<Diagnostic> {
        let era = self.read_by?;
        let wanted = era.rules().manifest.filter(|wanted| !self.has(wanted))?;
        let other = &self.manifests.first()?.file;
        let message = format!("{} reads only `{wanted}`, so nothing in this manifest counts", era.game());
        Some(
            Diagnostic::new(Code::Missing, &self.origin(other, 0).location(), message)
                .help(format!("add a `{wanted}`")),
        )
    }

    /// Whether the layer is a folder, a zip or a file, rather than built in or only unsaved text.
    pub fn is_on_disk(&self) -> bool {
        !matches!(self.store, Store::Embedded | Store::Nowhere)
    }

    /// The manifest in force.
    pub fn manifest(&self) -> Option<&Manifest> {
        let wanted = self.read_by.and_then(|era| era.rules().manifest);
        self.manifests
            .iter()
            .find(|manifest| wanted.is_none_or(|wanted| manifest.file == wanted))
            .filter(|manifest| !manifest.is_refused_by(self.read_by))
    }

    pub fn plugin_name(&self) -> Option<&str> {
        self.manifests.first().map(|manifest| manifest.name.as_str())
    }

    /// Whether this is another version of the plugin `other`, such as its installed release. Such a copy would hide the
    /// loss of a file from `other` by supplying it.
    pub fn is_copy_of(&self, other: &Self) -> bool {
        self.place != other.place
            && self.plugin_name().is_some_and(|name| !name.is_empty() && other.plugin_name() == Some(name))
    }

    /// The text of a small file, such as `VERSION`.
    pub fn text(&self, path: &str) -> Option<String> {
        Some(String::from_utf8_lossy(&self.read(path, limits::TEXT_BYTES).ok()?).into_owned())
    }

    pub fn priority(&self) -> i64 {
        self.manifest().map_or(manifest::DEFAULT_PRIORITY, |manifest| manifest.priority)
    }

    pub fn has(&self, path: &str) -> bool {
        self.unsaved.get(path).map_or_else(|| self.has_saved(path), Option::is_some)
    }

    /// Whether any of its paths starts with `prefix`.
    pub fn holds(&self, prefix: &str) -> bool {
        self.list(prefix).next().is_some()
    }

    pub(super) fn has_saved(&self, path: &str) -> bool {
        self.files.contains_key(path)
            || (self.role == Role::File && self.on_disk(&self.place, path).is_some_and(|file| file.is_file()))
    }

    /// The paths that start with `prefix`: those on disk in order, and then any that are only unsaved.
    pub fn list<'a>(&'a self, prefix: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let from = (Bound::Included(prefix), Bound::Unbounded);
        let saved = self.files.range::<str, _>(from).map(|(path, _)| path.as_ref());
        let unsaved = self.unsaved.range::<str, _>(from).map(|(path, _)| path.as_str());
        let prefix = prefix.to_owned();
        let is_within = move |path: &&str| path.starts_with(&prefix);
        let unsaved = unsaved.take_while(is_within.clone()).filter(|path| !self.files.contains_key(*path));
        saved.take_while(is_within).chain(unsaved).filter(|path| !matches!(self.unsaved.get(*path), Some(None)))
    }

    /// Where `path` lies on disk, taking the layer to lie at `base`.
    fn on_disk(&self, base: &Path, path: &str) -> Option<PathBuf> {
        match &self.store {
            Store::Embedded | Store::Nowhere | Store::Zip(_) | Store::Revision(_) => None,
            Store::Folder => Some(base.join(path)),
            Store::File(listed) if listed == path => Some(base.to_owned()),
            Store::File(listed) => {
                Some(base.parent()?.join(path.strip_prefix(super::parent(listed))?.strip_prefix('/')?))
            }
        }
    }

    pub fn origin(&self, path: &str, layer_index: usize) -> Origin {
        let shown = self.on_disk(&self.shown, path).unwrap_or_else(|| self.shown.join(path));
        Origin {
            path: path.to_owned(),
            display: shown.shown(),
            disk: self.on_disk(&self.place, path),
            layer: self.name.clone(),
            layer_index,
            built_in: self.role == Role::BuiltIn,
        }
    }

    /// A file's origin and bytes, or else the finding that says why it cannot be read.
    pub fn load(&self, path: &str, layer_index: usize, limit: u64) -> Result<(Origin, Vec<u8>), Diagnostic> {
        let origin = self.origin(path, layer_index);
        let bytes = self.read(path, limit).map_err(|error| storage::unreadable(&origin, &error))?;
        Ok((origin, bytes))
    }

    pub fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        if let Some(bytes) = self.unsaved.get(path) {
            let bytes = bytes.as_ref().ok_or(io::ErrorKind::NotFound)?;
            return storage::read_bounded(&**bytes, bytes.len() as u64, limit);
        }
        match self.files.get(path) {
            Some(Entry::Unreadable(why)) => return Err(io::Error::other(*why)),
            Some(Entry::Link(target)) if !target.exists() => {
                return Err(io::Error::other(format!("it is a link to {}, where there is no file", target.shown())));
            }
            _ => {}
        }
        let found = match &self.store {
            Store::Embedded => {
                EMBEDDED.get_file(format!("{}/{path}", fleet::FOLDER)).map(|file| Ok(file.contents().to_vec()))
            }
            Store::Nowhere => None,
            Store::Zip(zip) => Some(zip.read(path, limit)),
            Store::Revision(revision) => Some(revision.read(path, limit)),
            Store::Folder | Store::File(_) => self.on_disk(&self.place, path).map(|file| storage::read(&file, limit)),
        };
        found.unwrap_or_else(|| Err(io::ErrorKind::NotFound.into()))
    }

    /// The files now at or under `path`.
    pub(super) fn scan(&self, path: &str) -> Index {
        match &self.store {
            Store::Embedded | Store::Nowhere => self.files.clone(),
            Store::Zip(zip) => zip.paths().filter(|path| scan::is_indexed(path, false)).map(listed).collect(),
            Store::Revision(revision) => {
                revision.paths().filter(|path| scan::is_indexed(path, false)).map(listed).collect()
            }
            Store::File(path) => self.place.is_file().then(|| listed(path.as_str())).into_iter().collect(),
            Store::Folder => scan::scan(&self.place, path),
        }
    }

    /// The places on disk that definitions are read from: the layer's zip, its one file, or the data files of its
    /// folder.
    pub fn places_read(&self) -> Vec<PathBuf> {
        let is_text = |path: &&str| {
            ["VERSION", "start.toml"].contains(path) || Manifest::FILES.contains(path) || Kind::of(path).is_some()
        };
        match self.store {
            Store::Embedded | Store::Nowhere | Store::Revision(_) => Vec::new(),
            Store::Zip(_) | Store::File(_) => vec![self.place.clone()],
            Store::Folder => self.list("").filter(is_text).map(|path| self.place.join(path)).collect(),
        }
    }

    /// Each path that is a link, and the place that it leads to.
    pub(super) fn links(&self) -> impl Iterator<Item = (&str, &Path)> {
        self.files.iter().filter_map(|(path, entry)| match entry {
            Entry::Link(target) => Some((path.as_ref(), target.as_path())),
            _ => None,
        })
    }
}

fn listed(path: impl Into<Arc<str>>) -> (Arc<str>, Entry) {
    (path.into(), Entry::File)
}
