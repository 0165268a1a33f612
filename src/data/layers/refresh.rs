//! Keeping the stack up to date as files change on disk.

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    sync::Arc,
    time::SystemTime,
};

use super::{
    Layer, Layers, Manifest,
    layer::Store,
    scan::{Index, relative},
    zipped::Zipped,
};

/// The length and the time of last change of each file on disk. Comparing two finds the changes without a watcher.
pub(crate) struct Stamps(BTreeMap<PathBuf, (u64, Option<SystemTime>)>);

impl Stamps {
    pub fn of<'a>(layers: impl Iterator<Item = &'a Layer>) -> Self {
        let places = layers.flat_map(|layer| match layer.store {
            Store::Embedded | Store::Nowhere | Store::Revision(_) => Vec::new(),
            Store::Folder => layer.scan("").keys().map(|path| layer.place.join(&**path)).collect(),
            Store::Zip(_) | Store::File(_) => vec![layer.place.clone()],
        });
        let stamp = |place: PathBuf| place.metadata().ok().map(|file| (place, (file.len(), file.modified().ok())));
        Self(places.filter_map(stamp).collect())
    }

    /// The files that have come, gone or changed since `earlier`.
    pub fn changes_since(&self, earlier: &Self) -> BTreeSet<PathBuf> {
        let places = self.0.keys().chain(earlier.0.keys());
        places.filter(|place| self.0.get(*place) != earlier.0.get(*place)).cloned().collect()
    }
}

impl Layers {
    /// A number that changes whenever `path` may read differently.
    pub fn revision(&self, path: &str) -> u64 {
        self.touched.get(path).copied().unwrap_or(self.restacked)
    }

    /// Whether any path that `counts` may read differently than it did in `earlier`.
    pub fn changed_since(&self, earlier: &Self, counts: impl Fn(&str) -> bool) -> bool {
        self.touched_since(earlier).is_none_or(|mut paths| paths.any(counts))
    }

    /// The paths that may read differently than they did in `earlier`, or `None` if any may.
    pub fn touched_since(&self, earlier: &Self) -> Option<impl Iterator<Item = &str>> {
        let since = earlier.clock;
        let paths = self.touched.iter().filter(move |(_, when)| **when > since).map(|(path, _)| path.as_str());
        (self.restacked == earlier.restacked).then_some(paths)
    }

    /// Looks again at `changed` places on disk.
    pub fn refresh(&mut self, changed: &BTreeSet<PathBuf>) {
        let mut affected = BTreeSet::new();
        for layer in &mut self.stack {
            let places = layer.touched_by(changed);
            if !places.is_empty() {
                affected.extend(Arc::make_mut(layer).refresh(&places));
            }
        }
        self.touch(&affected);
    }

    /// Notes that the `affected` paths may read differently from now on.
    pub(super) fn touch(&mut self, affected: &BTreeSet<String>) {
        self.clock += 1;
        Arc::make_mut(&mut self.touched).extend(affected.iter().map(|path| (path.clone(), self.clock)));
        if affected.iter().any(|path| path == "VERSION" || Manifest::FILES.contains(&path.as_str())) {
            self.restack();
        }
    }

    /// Puts the zip at `zip` in place of the layer at `layer_index`, under that layer's name.
    pub fn replace_with_zip(&mut self, layer_index: usize, zip: &std::path::Path) -> std::io::Result<()> {
        let old = &self.stack[layer_index];
        let mut layer = Layer::zip(zip)?;
        (layer.name, layer.shown, layer.given) = (old.name.clone(), old.shown.clone(), old.given);
        layer.read_manifest();
        self.stack[layer_index] = Arc::new(layer);
        self.restack();
        Ok(())
    }

    /// Removes each layer that overrides a file of the one at `place`, and returns that layer's index if there is one.
    pub fn uncover(&mut self, place: &std::path::Path) -> Option<usize> {
        loop {
            let own = self.iter().position(|layer| layer.place == place)?;
            // Top-level files do not count, because every plugin has its own manifest, licence and README.
            let covers = |other: &Layer| self.stack[own].list("").any(|path| path.contains('/') && other.has(path));
            let above = self.iter().rposition(covers).filter(|&other| other > own);
            match above {
                Some(other) => self.remove(other),
                None => return Some(own),
            }
        }
    }

    /// Removes the layer at `layer_index`, unless it is the built-in one.
    pub fn remove(&mut self, layer_index: usize) {
        if (1..self.stack.len()).contains(&layer_index) {
            self.stack.remove(layer_index);
            self.restack();
        }
        if let [only] = &mut self.stack[..] {
            Arc::make_mut(only).is_listed = true;
        }
    }
}

impl Layer {
    /// The folders to watch for changes to this layer, and whether to watch inside their folders too.
    pub fn watched(&self) -> Vec<(PathBuf, bool)> {
        use super::scan::{FOLDERS, REFERRED_TO};

        let files = self.links().map(|(_, target)| target).chain([self.place.as_path()]);
        let mut folders: Vec<_> = files.filter_map(|file| Some((file.parent()?.to_owned(), false))).collect();
        if matches!(self.store, Store::Folder) {
            folders.push((self.place.clone(), false));
            folders.extend(FOLDERS.iter().chain(&REFERRED_TO).map(|folder| (self.place.join(folder), true)));
        }
        folders
    }

    /// The layer's own places on disk that are among the `changed`, or that are links to one of those.
    fn touched_by(&self, changed: &BTreeSet<PathBuf>) -> Vec<PathBuf> {
        let is_own = |place: &&PathBuf| match &self.store {
            Store::Embedded | Store::Nowhere | Store::Revision(_) => false,
            Store::Folder | Store::Zip(_) => place.starts_with(&self.place) || self.place.starts_with(place),
            Store::File(_) => place.parent() == self.place.parent() || self.place.starts_with(place),
        };
        let linked = self.links().filter(|(_, target)| target.ancestors().any(|place| changed.contains(place)));
        changed.iter().filter(is_own).cloned().chain(linked.map(|(path, _)| self.place.join(path))).collect()
    }

    /// Brings the index up to date for `places`, and returns the paths that may read differently.
    pub(super) fn refresh(&mut self, places: &[PathBuf]) -> BTreeSet<String> {
        let mut affected = BTreeSet::new();
        for place in places {
            let path = relative(place, &self.place).unwrap_or_default();
            match &mut self.store {
                // A zip that is half written keeps its last good index until the next change.
                Store::Zip(zip) if self.place.exists() => {
                    *zip = Zipped::open(&self.place).map_or(zip.clone(), Arc::new)
                }
                Store::File(listed) if !self.place.starts_with(place) => {
                    let neighbour =
                        place.file_name().and_then(|name| super::join(super::parent(listed), name.to_str()?));
                    affected.extend(neighbour.filter(|path| is_ever_read(path)));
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
            let now = if self.place.exists() { self.scan(&path) } else { Index::new() };
            affected.extend(
                before.into_iter().chain(now.keys().map(ToString::to_string)).filter(|path| is_ever_read(path)),
            );
            self.files.extend(now);
        }

        self.read_manifest();
        affected
    }
}

/// Whether a file at `path` could matter. A log or an editor's backup beside the data changes nothing.
fn is_ever_read(path: &str) -> bool {
    const EXTENSIONS: [&str; 13] =
        ["xml", "toml", "lua", "py", "template", "avif", "webp", "png", "jpeg", "jpg", "frag", "vert", "glsl"];
    let extension = path.rsplit_once('.').map_or("", |(_, extension)| extension);
    path == "VERSION"
        || ["gfx/", "snd/", "glsl/", "shaders/"].iter().any(|folder| path.starts_with(folder))
        || EXTENSIONS.iter().any(|known| known.eq_ignore_ascii_case(extension))
}
