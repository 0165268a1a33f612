//! The merged tree that the game sees: folders, zips and the built-in fleet, one above another.
//!
//! Every path here is relative, uses `/`, and is matched exactly, as it is in the game.

mod discover;
mod fleet;
mod installs;
mod layer;
mod manifest;
mod open;
mod owner;
mod refresh;
mod revision;
mod scan;
mod unsaved;
mod versions;
mod zipped;

use std::sync::OnceLock;

use include_dir::{Dir, include_dir};

pub(crate) use discover::{installed_era, user_plugin_folder};
pub(crate) use layer::{Layer, Role};
pub(crate) use manifest::{ABSTRACT_BYTES, DEFAULT_PRIORITY, IDENTIFIER_LETTERS, Manifest};
pub(crate) use open::{is_among_art, is_known_by_contents, is_root, root_around};
pub(crate) use owner::{Foreign, default_plugin, is_users_own};
pub(crate) use refresh::Stamps;
pub(crate) use scan::relative;
pub(crate) use unsaved::Overlay;
pub(crate) use versions::Version;

use crate::data::{
    eras::{self, Evidence},
    prelude::*,
};

/// The `assets` folder, compiled into the program.
pub(crate) static EMBEDDED: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");

/// A snapshot of the stack. Cloning is cheap. Start from [`Self::built_in`] or [`Self::open`], which add the fleet.
#[derive(Clone, Default)]
pub(crate) struct Layers {
    /// Bottom first. The built-in fleet is always the bottom one.
    stack: Vec<Arc<Layer>>,
    /// Whether plugins stay in the order that they were given, whatever their priorities.
    keeps_order: bool,
    /// The era that the user asked for.
    chosen: Option<Era>,
    /// The era that the topmost game's `VERSION` names.
    game_version: Option<Era>,
    /// What the files of [`Self::displaced`] say about the era. They are read once for each stack.
    pub displaced_evidence: Arc<OnceLock<Evidence>>,
    /// A count of the changes so far, which serves as a time.
    clock: u64,
    /// The `clock` when the layers were last reordered, which may change any file.
    restacked: u64,
    /// The `clock` when each file last changed since then.
    touched: Arc<BTreeMap<String, u64>>,
}

impl Layers {
    /// Bottom first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Layer> + ExactSizeIterator {
        self.stack.iter().map(Arc::as_ref)
    }

    /// The layers that are a game's, bottom first.
    pub fn games(&self) -> impl DoubleEndedIterator<Item = &Layer> {
        self.iter().filter(|layer| layer.role == Role::Game)
    }

    pub fn at_index(&self, layer_index: usize) -> Option<&Layer> {
        self.stack.get(layer_index).map(Arc::as_ref)
    }

    /// The layer that supplies `path`, and its index.
    fn find(&self, path: &str) -> Option<(usize, &Layer)> {
        self.iter().enumerate().rev().find(|(_, layer)| layer.has(path) && !self.hides(layer, path))
    }

    /// Blacklists hide the game's files, never another plugin's.
    fn hides(&self, layer: &Layer, path: &str) -> bool {
        let manifests = || self.iter().filter_map(Layer::manifest);
        layer.role == Role::Game
            && manifests().any(|manifest| manifest.blacklists(path))
            && !manifests().any(|manifest| manifest.whitelists(path))
    }

    /// Whether a game has a file at `path`, even if a plugin hides or replaces it.
    pub fn is_in_game(&self, path: &str) -> bool {
        self.games().any(|game| game.has(path))
    }

    /// The layer whose file the one at `origin` takes the place of.
    pub fn beneath(&self, origin: &Origin) -> Option<&Layer> {
        self.iter().take(origin.layer_index).rfind(|layer| layer.has(&origin.path))
    }

    /// Each file of the game that a plugin hides or replaces.
    pub fn displaced(&self) -> impl Iterator<Item = (&Layer, &str)> {
        let files = self.games().flat_map(|game| game.list("").map(move |path| (game, path)));
        files.filter(|(_, path)| self.find(path).is_none_or(|(_, layer)| layer.role != Role::Game))
    }

    pub fn game_version(&self) -> Option<Era> {
        self.game_version
    }

    /// Sets the era whose kind of manifest counts. `None` leaves that to the game's version.
    pub fn choose_era(&mut self, era: Option<Era>) {
        if self.chosen != era {
            self.chosen = era;
            self.restack();
        }
    }

    /// Stacks the plugins in the order that they were given, as another run of the program had them.
    pub fn keep_given_order(&mut self) {
        self.keeps_order = true;
        self.restack();
    }

    pub fn has(&self, path: &str) -> bool {
        self.find(path).is_some()
    }

    pub fn origin(&self, path: &str) -> Option<Origin> {
        self.find(path).map(|(layer_index, layer)| layer.origin(path, layer_index))
    }

    pub fn read(&self, path: &str, limit: u64) -> Result<(Origin, Vec<u8>), Diagnostic> {
        let Some((layer_index, layer)) = self.find(path) else {
            let nowhere = Origin { path: path.to_owned(), display: path.to_owned(), ..Origin::default() };
            return Err(storage::unreadable(&nowhere, &io::Error::new(io::ErrorKind::NotFound, "no layer has it")));
        };
        layer.load(path, layer_index, limit)
    }

    /// The visible paths that start with `prefix`, in order.
    pub fn list(&self, prefix: &str) -> BTreeSet<&str> {
        self.iter().flat_map(|layer| layer.list(prefix).filter(move |path| !self.hides(layer, path))).collect()
    }

    /// Each file that a higher layer covers: its path, and its place on disk or else its zip's.
    pub fn covered(&self) -> impl Iterator<Item = (&str, PathBuf)> {
        self.iter().enumerate().flat_map(move |(layer_index, layer)| {
            let is_covered = move |path: &&str| self.iter().skip(layer_index + 1).any(|higher| higher.has(path));
            layer
                .list("")
                .filter(is_covered)
                .map(move |path| (path, layer.origin(path, layer_index).disk.unwrap_or_else(|| layer.place.clone())))
        })
    }

    /// Whether any layer but the built-in one has files under `prefix`.
    pub fn has_outside_fleet(&self, prefix: &str) -> bool {
        self.iter().any(|layer| layer.is_on_disk() && layer.holds(prefix))
    }

    /// Reads each plugin's manifest by the right era, and sorts the plugins so that a lower `priority` lies higher. Any
    /// file may read differently afterwards.
    fn restack(&mut self) {
        self.clock += 1;
        self.restacked = self.clock;
        self.touched = Arc::default();
        self.displaced_evidence = Arc::default();
        let version = self.games().rev().find_map(Layer::version);
        self.game_version = version;
        let is_installed = self.games().any(|game| game.discovered);
        for layer in self.stack.iter_mut().filter(|layer| layer.role == Role::Plugin) {
            let era = eras::manifest_era(layer, self.chosen, version, is_installed);
            if layer.read_by != era {
                let layer = Arc::make_mut(layer);
                layer.read_by = era;
                layer.read_manifest();
            }
        }
        let places: Vec<usize> = (0..self.stack.len()).filter(|&i| self.stack[i].role == Role::Plugin).collect();
        let mut plugins: Vec<Arc<Layer>> = places.iter().map(|&i| self.stack[i].clone()).collect();
        plugins.sort_by_key(|plugin| ((!self.keeps_order).then(|| std::cmp::Reverse(plugin.priority())), plugin.given));
        // What was once tried out in the default plugin must not hide the folder that the user has opened to work on.
        let opened =
            plugins.iter().position(|plugin| !plugin.discovered && matches!(plugin.store, layer::Store::Folder));
        let default = plugins.iter().position(|plugin| plugin.is_default && !self.keeps_order);
        if let Some((opened, default)) = opened.zip(default).filter(|(opened, default)| opened < default) {
            plugins[opened..=default].rotate_right(1);
        }
        for (place, plugin) in places.into_iter().zip(plugins) {
            self.stack[place] = plugin;
        }
    }
}

/// Resolves a path from data against `folder`. A leading `/` starts from the root of the layers,
/// and a path that climbs out of them is `None`.
pub(crate) fn join(folder: &str, relative: &str) -> Option<String> {
    let folder = if relative.starts_with('/') { "" } else { folder };
    let mut parts = Vec::new();
    for part in folder.split('/').chain(relative.split('/')) {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            _ if part.contains(['\\', ':']) => return None,
            _ => parts.push(part),
        }
    }
    Some(parts.join("/"))
}

/// The last part of `path`.
pub(crate) fn file_name(path: &str) -> &str {
    path.rsplit_once('/').map_or(path, |(_, name)| name)
}

/// The folder that holds `path`.
pub(crate) fn parent(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_from_data_may_climb_but_never_leave() {
        assert_eq!(join("gfx/ship3d/Kestrel", "../textures/a").as_deref(), Some("gfx/ship3d/textures/a"));
        assert_eq!(join("gfx/ship", "/etc/passwd").as_deref(), Some("etc/passwd"));
        assert_eq!(join("gfx", "../../secret"), None);
        assert_eq!(join("gfx", r"..\..\secret"), None);
        assert_eq!(join("gfx", "C:/secret"), None);
    }
}
