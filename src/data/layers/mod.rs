//! The merged tree that the game sees: folders, zips and the built-in fleet, one above another.
//!
//! Every path here is relative, uses `/`, and is matched exactly, as it is in the game.

mod discover;
mod installs;
mod layer;
mod manifest;
mod open;
mod owner;
mod refresh;
mod scan;
mod unsaved;
mod zipped;

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
    path::PathBuf,
    sync::{Arc, OnceLock},
};

use include_dir::{Dir, include_dir};

pub(crate) use discover::{installed_era, user_plugin_folder};
pub(crate) use layer::{Layer, Role};
pub(crate) use manifest::{ABSTRACT_BYTES, DEFAULT_PRIORITY, IDENTIFIER_LETTERS, Manifest};
pub(crate) use open::{is_among_art, is_known_by_contents, is_root, root_around};
pub(crate) use owner::Foreign;
#[cfg(feature = "engine")]
pub(crate) use owner::{default_plugin, is_users_own};
pub(crate) use refresh::Stamps;
pub(crate) use scan::relative;
pub(crate) use unsaved::Overlay;

use crate::{
    base::{
        diagnostic::{Diagnostic, Origin},
        storage,
    },
    data::naev::{Era, Evidence},
};

/// The `assets` folder, compiled into the program.
pub(crate) static EMBEDDED: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");

/// A snapshot of the stack. Cloning is cheap.
#[derive(Clone)]
pub(crate) struct Layers {
    /// Bottom first. The built-in fleet is always the bottom one.
    stack: Vec<Arc<Layer>>,
    /// Whether the built-in ships are offered, or only lend their outfits and trails.
    pub lists_built_in: bool,
    /// The era that the user asked for.
    chosen: Option<Era>,
    /// The era that the topmost game's `VERSION` names.
    game_version: Option<Era>,
    /// What the files of [`Self::displaced`] say about the era. They are read once for each stack.
    pub displaced_evidence: Arc<OnceLock<Evidence>>,
    /// Counts changes.
    clock: u64,
    /// When the stack last changed, and when each file has since.
    restacked: u64,
    touched: Arc<BTreeMap<String, u64>>,
}

impl Layers {
    /// Bottom first.
    pub fn iter(&self) -> impl DoubleEndedIterator<Item = &Layer> + ExactSizeIterator {
        self.stack.iter().map(Arc::as_ref)
    }

    pub fn at_height(&self, height: usize) -> Option<&Layer> {
        self.stack.get(height).map(Arc::as_ref)
    }

    /// The layer that supplies `path`, and its height.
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

    /// Each file of the game that a plugin hides or replaces.
    pub fn displaced(&self) -> impl Iterator<Item = (&Layer, &str)> {
        let games = self.iter().filter(|layer| layer.role == Role::Game);
        let files = games.flat_map(|game| game.list("").map(move |path| (game, path)));
        files.filter(|(_, path)| self.find(path).is_none_or(|(_, layer)| layer.role != Role::Game))
    }

    pub fn game_version(&self) -> Option<Era> {
        self.game_version
    }

    /// The fleet, and the plugins made from it that only happen to lie over an installed game of this `era`.
    pub fn apart_from_game(&self, era: Era) -> Self {
        let is_installed = self.iter().all(|layer| layer.role != Role::Game || layer.discovered);
        let is_apart = |layer: &Arc<Layer>| match layer.role {
            Role::Plugin => is_installed && self.draws_on_fleet(layer) && layer.supports(era) != Some(true),
            role => role == Role::BuiltIn,
        };
        let stack = self.stack.iter().filter(|layer| is_apart(layer)).cloned().collect();
        Self { stack, game_version: None, displaced_evidence: Arc::default(), ..self.clone() }
    }

    /// Whether `plugin` holds copies or overrides of the built-in fleet's files.
    pub fn draws_on_fleet(&self, plugin: &Layer) -> bool {
        self.stack[0].list("").any(|path| plugin.has(path))
    }

    /// Has the plugins read as `era` would read them. `None` leaves that to the game's version.
    pub fn choose_era(&mut self, era: Option<Era>) {
        if self.chosen != era {
            self.chosen = era;
            self.restack();
        }
    }

    pub fn has(&self, path: &str) -> bool {
        self.find(path).is_some()
    }

    pub fn origin(&self, path: &str) -> Option<Origin> {
        self.find(path).map(|(height, layer)| layer.origin(path, height))
    }

    pub fn read(&self, path: &str, limit: u64) -> Result<(Origin, Vec<u8>), Diagnostic> {
        let Some((height, layer)) = self.find(path) else {
            let nowhere = Origin { path: path.to_owned(), display: path.to_owned(), ..Origin::default() };
            return Err(storage::unreadable(&nowhere, &io::Error::new(io::ErrorKind::NotFound, "no layer has it")));
        };
        layer.load(path, height, limit)
    }

    /// The visible paths that start with `prefix`, in order.
    pub fn list(&self, prefix: &str) -> BTreeSet<&str> {
        self.iter().flat_map(|layer| layer.list(prefix).filter(move |path| !self.hides(layer, path))).collect()
    }

    /// Each file that a higher layer covers: its path, and its place on disk or else its zip's.
    pub fn covered(&self) -> impl Iterator<Item = (&str, PathBuf)> {
        self.iter().enumerate().flat_map(move |(height, layer)| {
            let is_covered = move |path: &&str| self.iter().skip(height + 1).any(|higher| higher.has(path));
            layer
                .list("")
                .filter(is_covered)
                .map(move |path| (path, layer.origin(path, height).disk.unwrap_or_else(|| layer.place.clone())))
        })
    }

    /// The first file that is `path`, or `path` with one of `extensions` added.
    pub fn probe(&self, path: &str, extensions: &[&str]) -> Option<String> {
        candidates(path, extensions).find(|candidate| self.has(candidate))
    }

    /// The file that [`Self::probe`] would find where letter case does not count.
    pub fn probe_any_case(&self, path: &str, extensions: &[&str]) -> Option<String> {
        let wanted: Vec<String> = candidates(path, extensions).collect();
        let mut all = self.iter().flat_map(|layer| layer.list(""));
        all.find(|found| wanted.iter().any(|wanted| wanted.eq_ignore_ascii_case(found))).map(str::to_owned)
    }

    /// Whether any layer but the built-in one has files under `prefix`.
    pub fn users_have(&self, prefix: &str) -> bool {
        self.iter().any(|layer| layer.role != Role::BuiltIn && layer.list(prefix).next().is_some())
    }

    /// Puts the era's manifests in force, and orders the plugins among themselves, so
    /// that the lower `priority` number lies higher.
    /// Any file may read differently afterwards.
    fn restack(&mut self) {
        self.clock += 1;
        self.restacked = self.clock;
        self.touched = Arc::default();
        self.displaced_evidence = Arc::default();
        let version = self.iter().rev().filter(|layer| layer.role == Role::Game).find_map(Layer::version);
        self.game_version = version;
        let is_installed = self.iter().any(|layer| layer.role == Role::Game && layer.discovered);
        for layer in self.stack.iter_mut().filter(|layer| layer.role == Role::Plugin) {
            // A plugin that was asked for need not be for the game that happens to be installed.
            let applies = |&era: &Era| !is_installed || layer.discovered || layer.supports(era) != Some(false);
            let era = self.chosen.or(version.filter(applies));
            if layer.read_by != era {
                let layer = Arc::make_mut(layer);
                layer.read_by = era;
                layer.read_manifest();
            }
        }
        let places: Vec<usize> = (0..self.stack.len()).filter(|&i| self.stack[i].role == Role::Plugin).collect();
        let mut plugins: Vec<Arc<Layer>> = places.iter().map(|&i| self.stack[i].clone()).collect();
        plugins.sort_by_key(|plugin| (std::cmp::Reverse(plugin.priority()), plugin.given));
        for (place, plugin) in places.into_iter().zip(plugins) {
            self.stack[place] = plugin;
        }
    }
}

fn candidates<'a>(path: &'a str, extensions: &'a [&str]) -> impl Iterator<Item = String> + 'a {
    std::iter::once(path.to_owned()).chain(extensions.iter().map(move |extension| format!("{path}.{extension}")))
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
