//! Where edits are saved: in the file itself, or as an override in a plugin of the user's own.

use std::{
    collections::BTreeMap,
    io,
    path::{Path, PathBuf},
};

use quick_xml::escape::escape;

use crate::{
    base::{
        diagnostic::{Origin, Source},
        limits, storage, user_files,
        xml::{Document, edit::text_element},
    },
    data::{
        catalogue::Catalogue,
        layers::{Layer, Manifest, Role},
        naev::Era,
    },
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
        priority.map_or(Ok(()), |priority| {
            Manifest::FILES.iter().try_for_each(|name| lower_priority(&plugin.join(name), priority))
        })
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

/// Changes that one value of a manifest. One that is absent or cannot be read is left alone.
fn lower_priority(manifest: &Path, highest: i64) -> io::Result<()> {
    let Ok(bytes) = storage::read(manifest, limits::TEXT_BYTES) else { return Ok(()) };
    let origin =
        Origin { path: manifest.file_name().unwrap_or_default().display().to_string(), ..Origin::on_disk(manifest) };
    if !Manifest::parse(origin.clone(), &bytes, &mut Vec::new()).is_ok_and(|read| read.priority > highest) {
        return Ok(());
    }
    let edited = if let Ok(document) = Document::from_bytes(origin.clone(), &bytes) {
        let splices = match document.root.child("priority") {
            Some(element) => document.set_text(element, &highest.to_string()),
            None => document.append(&document.root, &text_element("priority", &highest.to_string())),
        };
        document.source.rewritten(origin, document.spliced(splices))
    } else {
        let source = Source::decode(origin.clone(), &bytes, encoding_rs::UTF_8).map_err(io::Error::other)?;
        let keys: BTreeMap<String, toml::Spanned<toml::Value>> =
            storage::parse_toml(&source).map_err(io::Error::other)?;
        let mut text = source.text.clone();
        match keys.get("priority") {
            Some(value) => text.replace_range(value.span(), &highest.to_string()),
            None => text.insert_str(0, &format!("priority = {highest}\n")),
        }
        source.rewritten(origin, text)
    };
    storage::write(manifest, &edited.encode())
}

pub(crate) fn write_manifests(plugin: &Path, name: &str, era: Era, priority: i64) -> io::Result<()> {
    if Manifest::is_in(plugin) {
        return Ok(());
    }
    let minor = era.minor();
    let about = "Ships made in Shakedown.";
    let fields = [
        ("author", "Unknown"),
        ("version", "0.1.0"),
        ("description", about),
        ("compatibility", &format!("^0\\.{minor}\\..*")),
        ("priority", &priority.to_string()),
    ]
    .map(|(element, text)| format!(" {}\n", text_element(element, text)));
    let xml = format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<plugin name=\"{}\">\n{}</plugin>\n",
        escape(name),
        fields.concat()
    );
    storage::write(&plugin.join("plugin.xml"), xml.as_bytes())?;
    if era < Era::V0_13 {
        return Ok(());
    }
    let identifier: String = name.chars().filter(char::is_ascii_alphanumeric).chain("Ships".chars()).take(25).collect();
    let range = format!(">=0.{minor}.0-0");
    let toml = toml::toml! {
        identifier = identifier
        name = name
        author = "Unknown"
        version = "0.1.0"
        abstract = about
        naev_version = range
        priority = priority
    };
    user_files::write_toml(&plugin.join("plugin.toml"), &toml)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn lowering_a_priority_changes_that_value_alone_and_never_raises_it() {
        let folder = tempfile::tempdir().unwrap();
        for (name, before, after) in [
            (
                "plugin.xml",
                "<plugin name='A'><priority> 1 </priority><!--c--></plugin>",
                "<plugin name='A'><priority> -1 </priority><!--c--></plugin>",
            ),
            (
                "plugin.xml",
                "<plugin name='A'><author/></plugin>",
                "<plugin name='A'><author/><priority>-1</priority></plugin>",
            ),
            ("plugin.toml", "name = 'A'\npriority = 4 # c\n", "name = 'A'\npriority = -1 # c\n"),
            ("plugin.toml", "name = 'A'\n", "priority = -1\nname = 'A'\n"),
            ("plugin.toml", "name = 'A'\npriority = -7", "name = 'A'\npriority = -7"),
        ] {
            let path = folder.path().join(name);
            fs::write(&path, before).unwrap();
            lower_priority(&path, -1).unwrap();
            assert_eq!(fs::read_to_string(path).unwrap(), after);
        }
    }
}
