//! Where edits are saved: in the file itself, or as an override in a plugin of the user's own.

use super::manifest::provide_manifests;
use crate::tools::prelude::*;

/// The `priority` of a plugin that is made to hold overrides, which puts it above most others.
const OF_OVERRIDES: i64 = 1;

/// Where a file's edits are saved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Home {
    pub folder: PathBuf,
    pub path: String,
    /// Why the original may not be changed, if this is an override.
    pub foreign: Option<Foreign>,
    /// The highest `priority` at which the override wins, if the original is in another plugin. Lower numbers win.
    pub priority: Option<i64>,
}

impl Home {
    /// The file's own place if the user may change it, and otherwise the same path in `plugin`.
    pub fn of(layers: &Layers, origin: &Origin, plugin: &Path) -> Self {
        let foreign = layers.foreign_file(origin);
        let own = layers.layer_of(origin).filter(|_| foreign.is_none());
        match own.and_then(|layer| layer.folder_and_path(&origin.path)) {
            Some((folder, path)) => Self { folder, path, foreign, priority: None },
            None => Self { foreign: foreign.or(Some(Foreign::Nowhere)), ..Self::within(layers, origin, plugin) },
        }
    }

    /// The same path in `plugin`, wherever the original lies.
    pub fn within(layers: &Layers, origin: &Origin, plugin: &Path) -> Self {
        let is_other_plugin = |layer: &&Layer| layer.role == Role::Plugin && layer.place != storage::resolved(plugin);
        // Equal numbers are ordered by name, so only a lower one is sure to win.
        let priority = layers.layer_of(origin).filter(is_other_plugin).map(|layer| layer.priority().saturating_sub(1));
        Self { folder: plugin.to_owned(), path: origin.path.clone(), foreign: None, priority }
    }

    pub fn file(&self) -> PathBuf {
        self.folder.join(&self.path)
    }

    /// Adds to `change` the manifests that the folder needs to hold an override, or a lower `priority` in them.
    pub fn prepare(&self, change: &mut Change, layers: &Layers, era: Era) -> io::Result<()> {
        let folder = storage::resolved(&self.folder);
        let name = folder.file_name().unwrap_or_default().to_string_lossy();
        let name = if name == "my-ships" { "My ships" } else { &name };
        let priority = self.priority.unwrap_or(DEFAULT_PRIORITY).min(OF_OVERRIDES);
        provide_manifests(change, layers, &self.folder, name, era, priority)?;
        self.priority.map_or(Ok(()), |highest| super::manifest::lower_priority(change, &self.folder, highest))
    }

    /// [`Self::prepare`] for several `overrides` in one folder, each with its original's era. One manifest serves them
    /// all, so it takes the lowest `priority` that any of them needs.
    pub fn prepare_all(overrides: &[(Self, Era)], change: &mut Change, layers: &Layers) -> io::Result<()> {
        let neediest = overrides.iter().rev().min_by_key(|(home, _)| home.priority.unwrap_or(i64::MAX));
        neediest.map_or(Ok(()), |(home, era)| home.prepare(change, layers, *era))
    }

    /// A warning if a higher layer overrides the file that was saved for `path`, so that the save has no effect.
    pub fn hidden_in(&self, layers: &Layers, path: &str) -> Option<String> {
        let winner = layers.origin(path).filter(|_| layers.path_of(&self.file()).as_deref() != Some(path))?;
        Some(format!(
            "{} lies above it, and has the same file. Remove that layer under File > Data and settings to see the saved one.",
            winner.layer
        ))
    }
}

/// The folder that the user is working on: that of the `flown` craft if it is theirs, or else the topmost plugin of
/// theirs that they have opened.
pub(crate) fn plugin_in_use<'a>(layers: &'a Layers, flown: Option<&Origin>) -> Option<&'a Path> {
    let is_own = |layer: &&Layer| layers.is_own_folder(layer);
    let opened = || layers.iter().rev().filter(is_own).find(|layer| layer.role == Role::Plugin && !layer.discovered);
    Some(&flown.and_then(|origin| layers.layer_of(origin)).filter(is_own).or_else(opened)?.place)
}

/// A path in `folder` for a new file about `name`. No layer has that path, so the new file overrides nothing, and the
/// folder `on_disk` has no file of that name.
pub(crate) fn free_path(catalogue: &Catalogue, folder: &str, name: &str, extension: &str, on_disk: &Path) -> String {
    let stem = user_files::file_stem(name);
    let mut names = user_files::numbered(&stem).map(|stem| format!("{stem}.{extension}"));
    let free = names.find(|name| !catalogue.layers.has(&format!("{folder}/{name}")) && !on_disk.join(name).exists());
    format!("{folder}/{}", free.unwrap_or_default())
}
