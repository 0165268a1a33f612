//! Where edits are saved: in the file itself, or as an override in a plugin of the user's own.

use std::{
    io,
    path::{Path, PathBuf},
};

use crate::{
    base::diagnostic::Origin,
    data::{
        catalogue::Catalogue,
        layers::{Layer, Role},
        naev::Era,
    },
    tools::manifest::{lower_priority, write_manifests},
};

/// Where a file's edits are saved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Home {
    InPlace(PathBuf),
    /// At the same path in this plugin, since the original is installed, zipped or built in.
    Override {
        plugin: PathBuf,
        file: PathBuf,
        /// The highest `priority` number at which the plugin lies above the original, if that is in a plugin too.
        priority: Option<i64>,
    },
}

impl Home {
    pub fn of(catalogue: &Catalogue, origin: &Origin, plugin: &Path) -> Self {
        let layer = catalogue.layers.at_height(origin.height);
        match origin.disk.clone().filter(|_| layer.is_some_and(Layer::is_writable)) {
            Some(place) => Self::InPlace(place),
            None => Self::Override {
                plugin: plugin.to_owned(),
                file: plugin.join(&origin.path),
                // Equal numbers are ordered by name, so only a lower one is sure to win.
                priority: layer
                    .filter(|layer| layer.role == Role::Plugin)
                    .map(|layer| layer.priority().saturating_sub(1)),
            },
        }
    }

    /// The plugin that overrides go to unless the user picks another.
    #[cfg(feature = "engine")]
    pub fn default_plugin() -> PathBuf {
        crate::data::layers::user_plugin_folder().unwrap_or_default().join("my-ships")
    }

    #[cfg(feature = "engine")]
    pub fn file(&self) -> &Path {
        let (Self::InPlace(file) | Self::Override { file, .. }) = self;
        file
    }

    /// Gives an override's plugin its manifests if it has none, and lowers the `priority` in them if it must.
    pub fn prepare(&self, era: Era) -> io::Result<()> {
        let Self::Override { plugin, priority, .. } = self else { return Ok(()) };
        write_manifests(plugin, "My ships", era, 1)?;
        priority.map_or(Ok(()), |priority| lower_priority(plugin, priority))
    }

    /// Why the file that was saved for `path` is not the one in force in `layers`, if it is not.
    #[cfg(feature = "engine")]
    pub fn hidden_in(&self, layers: &crate::data::layers::Layers, path: &str) -> Option<String> {
        let winner = layers.origin(path).filter(|_| layers.path_of(self.file()).as_deref() != Some(path))?;
        Some(format!(
            "{} lies above it, and has the same file. Remove that layer under Data to see the saved one.",
            winner.layer
        ))
    }
}
