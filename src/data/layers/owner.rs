//! Which layers are the user's own to change.

use super::{Layer, Layers, Role, discover, layer::Store};
use crate::base::{prelude::*, writer};

/// Why a layer's files are not changed where they lie. Each message completes the sentence "the file is…".
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub(crate) enum Foreign {
    #[error("built in")]
    BuiltIn,
    #[error("in a zip")]
    Zipped,
    /// The layer holds only unsaved text, or is a git revision.
    #[error("no longer there")]
    Nowhere,
    #[error("part of an installed game")]
    InstalledGame,
    /// The user has neither opened the plugin nor had Shakedown change it before.
    #[error("in an installed plugin that you have not opened")]
    InstalledPlugin,
    #[error("part of the game beneath your plugin")]
    GameBeneath,
}

pub(super) const DEFAULT_PLUGIN: &str = "my-ships";

/// The plugin that takes the user's edits when they are working on no other.
pub(crate) fn default_plugin() -> PathBuf {
    discover::user_plugin_folder().unwrap_or_default().join(DEFAULT_PLUGIN)
}

/// Whether an installed plugin is the user's own work. It is if Shakedown has a record of changes to it, since that
/// record is never packed or committed.
pub(crate) fn is_users_own(plugin: &Path) -> bool {
    writer::has_history(plugin) || same_file::is_same_file(plugin, default_plugin()).unwrap_or(false)
}

impl Layers {
    /// The layer that a file was read from.
    pub fn layer_of(&self, origin: &Origin) -> Option<&Layer> {
        self.iter().rfind(|layer| layer.name == origin.layer)
    }

    /// Whether the file at `origin` is a plugin's.
    pub fn is_plugins(&self, origin: &Origin) -> bool {
        self.at_index(origin.layer_index).is_some_and(|layer| layer.role == Role::Plugin)
    }

    /// Why the files of `layer` are not the user's to change, unless they are.
    pub fn foreign(&self, layer: &Layer) -> Option<Foreign> {
        let mut above = self.iter().skip_while(|other| other.name != layer.name);
        match layer.store {
            Store::Embedded => Some(Foreign::BuiltIn),
            Store::Nowhere | Store::Revision(_) => Some(Foreign::Nowhere),
            Store::Zip(_) => Some(Foreign::Zipped),
            _ if layer.is_installed_game => Some(Foreign::InstalledGame),
            _ if layer.is_someone_elses => Some(Foreign::InstalledPlugin),
            _ if layer.role == Role::Game && above.any(|other| other.role == Role::Plugin && !other.discovered) => {
                Some(Foreign::GameBeneath)
            }
            _ => None,
        }
    }

    /// Why the file at `origin` is not the user's to change, unless it is.
    pub fn foreign_file(&self, origin: &Origin) -> Option<Foreign> {
        self.layer_of(origin).map_or(Some(Foreign::Nowhere), |layer| self.foreign(layer))
    }

    /// Whether `layer` is a whole folder that the user may change.
    pub fn is_own_folder(&self, layer: &Layer) -> bool {
        layer.role != Role::File && self.foreign(layer).is_none()
    }

    /// Why the file at `place`, with links resolved, is not to be written even on request.
    pub fn protection_of(&self, place: &Path) -> Option<Foreign> {
        let is_someone_elses = self.iter().any(|layer| layer.is_someone_elses && place.starts_with(&layer.place));
        discover::is_installed(place)
            .then_some(Foreign::InstalledGame)
            .or(is_someone_elses.then_some(Foreign::InstalledPlugin))
    }
}

impl Layer {
    /// The folder in which a change to its file at `path` is made, and the path from there. A file that was opened
    /// alone is changed in the folder that holds it.
    pub fn folder_and_path(&self, path: &str) -> Option<(PathBuf, String)> {
        let file = self.origin(path, 0).disk?;
        match self.store {
            Store::Folder => Some((self.shown.clone(), path.to_owned())),
            _ => Some((file.parent()?.to_owned(), file.file_name()?.to_str()?.to_owned())),
        }
    }

    /// The folder that holds its record of changes.
    pub fn folder(&self) -> Option<&Path> {
        match self.store {
            Store::Folder => Some(&self.place),
            Store::File(_) => self.place.parent(),
            Store::Embedded | Store::Nowhere | Store::Zip(_) | Store::Revision(_) => None,
        }
    }
}
