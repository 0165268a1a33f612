//! One layer: an index of its files, and the way to their bytes.

use std::{
    collections::BTreeSet,
    io,
    ops::Bound,
    path::{Path, PathBuf},
    sync::Arc,
};

use walkdir::WalkDir;

use super::{EMBEDDED, Manifest, discover, manifest, zipped::Zipped};
use crate::{
    diagnostic::{Code, Diagnostic, Origin},
    limits, storage,
};

/// The folders of a data root that matter to ships. The rest is neither indexed nor watched.
pub(super) const FOLDERS: [&str; 10] =
    ["ships", "outfits", "slots", "trails", "factions", "gfx", "snd", "collision", "constants", "vehicles"];

/// What a layer is to the stack.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Role {
    BuiltIn,
    /// A whole game's data, or its art.
    Game,
    Plugin,
    /// One file that was opened by name.
    File,
}

#[derive(Clone)]
enum Store {
    Embedded,
    Folder,
    Zip(Arc<Zipped>),
    /// One file, listed at this path. Its neighbours can be read but are not listed.
    File(String),
}

#[derive(Clone)]
pub(crate) struct Layer {
    pub name: Arc<str>,
    pub role: Role,
    pub manifest: Option<Manifest>,
    /// What went wrong with the layer itself.
    pub problems: Vec<Diagnostic>,
    /// Whether it was found on this computer rather than asked for.
    pub discovered: bool,
    /// Its position in the order that the layers were given.
    pub(super) given: usize,
    /// The folder, zip or file as the user wrote it.
    pub shown: PathBuf,
    /// The same with links resolved, which is how a watcher reports it.
    pub place: PathBuf,
    store: Store,
    files: BTreeSet<Arc<str>>,
}

impl Layer {
    pub(super) fn built_in() -> Self {
        let mut layer = Self::unread(Role::BuiltIn, Path::new("built-in"), Store::Embedded);
        let mut folders = Vec::from_iter(EMBEDDED.get_dir("fleet"));
        while let Some(folder) = folders.pop() {
            folders.extend(folder.dirs());
            layer
                .files
                .extend(folder.files().filter_map(|file| relative(file.path(), "fleet".as_ref())).map(Arc::from));
        }
        layer
    }

    pub(super) fn folder(shown: &Path, role: Role) -> io::Result<Self> {
        Self::open(shown, role, Store::Folder)
    }

    pub(super) fn zip(shown: &Path) -> io::Result<Self> {
        Self::open(shown, Role::Plugin, Store::Zip(Arc::new(Zipped::open(shown)?)))
    }

    pub(super) fn file(shown: &Path, listed_as: String) -> io::Result<Self> {
        Self::open(shown, Role::File, Store::File(listed_as))
    }

    fn unread(role: Role, shown: &Path, store: Store) -> Self {
        Self {
            name: shown.display().to_string().into(),
            role,
            manifest: None,
            problems: Vec::new(),
            discovered: false,
            given: 0,
            shown: shown.to_owned(),
            place: PathBuf::new(),
            store,
            files: BTreeSet::new(),
        }
    }

    fn open(shown: &Path, role: Role, store: Store) -> io::Result<Self> {
        let mut layer = Self { place: shown.canonicalize()?, ..Self::unread(role, shown, store) };
        layer.files = layer.scan("");
        layer.read_manifest();
        if layer.role == Role::Plugin && layer.looks_like_a_game() {
            layer.role = Role::Game;
        }
        Ok(layer)
    }

    /// A game has a version, or else no manifest and everything that a ship refers to.
    fn looks_like_a_game(&self) -> bool {
        let holds = |prefix| self.list(prefix).next().is_some();
        !holds("plugin.") && (self.has("VERSION") || (holds("slots") && holds("outfits/") && holds("ships/")))
    }

    fn read_manifest(&mut self) {
        self.problems.clear();
        if self.files.len() >= limits::LAYER_FILES {
            let message = format!("more than {} files; the rest are left out", limits::LAYER_FILES);
            self.problems.push(Diagnostic::new(Code::OverLimit, &Origin::on_disk(&self.shown).location(), message));
        }
        let mut problems = Vec::new();
        let files = manifest::FILES.into_iter().filter(|path| self.role != Role::File && self.has(path));
        let manifests: Vec<Manifest> = files
            .filter_map(|path| {
                let origin = self.origin(path, 0);
                let bytes = self.read(path, limits::TEXT_BYTES).map_err(|error| storage::unreadable(&origin, &error));
                bytes
                    .and_then(|bytes| Manifest::parse(origin, &bytes, &mut problems))
                    .map_err(|fatal| problems.push(fatal))
                    .ok()
            })
            .collect();
        self.manifest = manifests.into_iter().next();
        self.problems.extend(problems);
    }

    pub fn priority(&self) -> i64 {
        self.manifest.as_ref().map_or(manifest::DEFAULT_PRIORITY, |manifest| manifest.priority)
    }

    /// Whether edits may be saved in place, rather than as an override in a plugin.
    pub fn is_writable(&self) -> bool {
        matches!(self.store, Store::Folder | Store::File(_)) && !discover::is_installed(&self.place)
    }

    pub fn has(&self, path: &str) -> bool {
        self.files.contains(path)
            || (self.role == Role::File && self.on_disk(&self.place, path).is_some_and(|file| file.is_file()))
    }

    pub fn list<'a>(&'a self, prefix: &str) -> impl Iterator<Item = &'a str> + use<'a> {
        let prefix = prefix.to_owned();
        let from = self.files.range::<str, _>((Bound::Included(prefix.as_str()), Bound::Unbounded));
        from.map(Arc::as_ref).take_while(move |path| path.starts_with(&prefix))
    }

    /// Where `path` lies on disk, if `base` is where the layer does.
    fn on_disk(&self, base: &Path, path: &str) -> Option<PathBuf> {
        match &self.store {
            Store::Embedded | Store::Zip(_) => None,
            Store::Folder => Some(base.join(path)),
            Store::File(listed) if listed == path => Some(base.to_owned()),
            Store::File(listed) => {
                Some(base.parent()?.join(path.strip_prefix(super::parent(listed))?.strip_prefix('/')?))
            }
        }
    }

    pub(super) fn origin(&self, path: &str, height: usize) -> Origin {
        let shown = self.on_disk(&self.shown, path).unwrap_or_else(|| self.shown.join(path));
        Origin {
            path: path.to_owned(),
            display: shown.display().to_string(),
            disk: self.on_disk(&self.place, path),
            layer: self.name.clone(),
            height,
            built_in: self.role == Role::BuiltIn,
        }
    }

    pub fn read(&self, path: &str, limit: u64) -> io::Result<Vec<u8>> {
        let found = match &self.store {
            Store::Embedded => EMBEDDED.get_file(format!("fleet/{path}")).map(|file| Ok(file.contents().to_vec())),
            Store::Zip(zip) => Some(zip.read(path, limit)),
            Store::Folder | Store::File(_) => self.on_disk(&self.place, path).map(|file| storage::read(&file, limit)),
        };
        found.unwrap_or_else(|| Err(io::ErrorKind::NotFound.into()))
    }

    /// The files now at or under `path`.
    fn scan(&self, path: &str) -> BTreeSet<Arc<str>> {
        match &self.store {
            Store::Embedded => self.files.clone(),
            Store::Zip(zip) => zip.paths().filter(|path| is_indexed(path, false)).map(Arc::from).collect(),
            Store::File(listed) => self.place.is_file().then(|| listed.as_str().into()).into_iter().collect(),
            // walkdir reports a loop of links as an error, which is skipped like any unreadable entry.
            Store::Folder => WalkDir::new(if path.is_empty() { self.place.clone() } else { self.place.join(path) })
                .follow_links(true)
                .into_iter()
                .filter_entry(|entry| {
                    relative(entry.path(), &self.place)
                        .is_some_and(|path| is_indexed(&path, entry.file_type().is_dir()))
                })
                .take(2 * limits::LAYER_FILES)
                .flatten()
                .filter(|entry| entry.file_type().is_file())
                .filter_map(|entry| relative(entry.path(), &self.place).map(Arc::from))
                .take(limits::LAYER_FILES)
                .collect(),
        }
    }

    /// The folders to watch for changes to this layer, and whether to watch inside their folders too.
    pub fn watched(&self) -> Vec<(PathBuf, bool)> {
        let mut folders = Vec::from_iter(self.place.parent().map(|parent| (parent.to_owned(), false)));
        if matches!(self.store, Store::Folder) {
            folders.push((self.place.clone(), false));
            folders.extend(FOLDERS.map(|folder| (self.place.join(folder), true)));
        }
        folders
    }

    pub(super) fn is_touched_by(&self, place: &Path) -> bool {
        match &self.store {
            Store::Embedded => false,
            Store::Folder | Store::Zip(_) => place.starts_with(&self.place) || self.place.starts_with(place),
            Store::File(_) => place.parent() == self.place.parent() || self.place.starts_with(place),
        }
    }

    /// Brings the index up to date for `places`, and returns the paths that were or are there.
    pub(super) fn refresh(&mut self, places: &[&Path]) -> BTreeSet<String> {
        let mut affected = BTreeSet::new();
        for place in places {
            let path = relative(place, &self.place).unwrap_or_default();
            match &mut self.store {
                // A zip that is half written keeps its last good index until the next change.
                Store::Zip(zip) if self.place.exists() => {
                    *zip = Zipped::open(&self.place).map_or(zip.clone(), Arc::new)
                }
                Store::File(listed) if !self.place.starts_with(place) => {
                    affected
                        .extend(place.file_name().and_then(|name| super::join(super::parent(listed), name.to_str()?)));
                    continue;
                }
                _ => {}
            }
            let is_within =
                |file: &&str| path.is_empty() || file.len() == path.len() || file[path.len()..].starts_with('/');
            let before: Vec<String> = self.list(&path).filter(is_within).map(str::to_owned).collect();
            for file in &before {
                self.files.remove(file.as_str());
            }
            let now = if self.place.exists() { self.scan(&path) } else { BTreeSet::new() };
            affected.extend(before.into_iter().chain(now.iter().map(|file| file.to_string())));
            self.files.extend(now);
        }
        self.read_manifest();
        affected
    }
}

/// Whether `path` is a top-level file or lies in one of [`FOLDERS`], and is not hidden.
fn is_indexed(path: &str, is_folder: bool) -> bool {
    let top = path.split('/').next().unwrap_or_default();
    let wanted = path.is_empty() || FOLDERS.contains(&top) || (!is_folder && top == path);
    wanted && !path.split('/').any(|part| part.starts_with('.'))
}

pub(super) fn relative(path: &Path, base: &Path) -> Option<String> {
    let parts: Option<Vec<&str>> = path.strip_prefix(base).ok()?.iter().map(|part| part.to_str()).collect();
    Some(parts?.join("/"))
}
