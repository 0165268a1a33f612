//! Plugins of the user's own: where overrides are saved, and where new ships start.

use std::{
    collections::BTreeSet,
    io,
    path::{Path, PathBuf},
};

use quick_xml::escape::escape;

use crate::{
    catalogue::Catalogue,
    diagnostic::{Origin, quoted},
    layers::{self, Layer, Manifest},
    limits,
    naev::{Era, Ship},
    storage,
    xml::edit::text_element,
};

/// Where a file's edits are saved.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Home {
    InPlace(PathBuf),
    /// At the same path in this plugin, since the original is installed, zipped or built in.
    Override {
        plugin: PathBuf,
        file: PathBuf,
    },
}

impl Home {
    pub fn of(catalogue: &Catalogue, origin: &Origin, plugin: &Path) -> Self {
        match origin.disk.clone().filter(|_| catalogue.layers.at_height(origin.height).is_some_and(Layer::is_writable))
        {
            Some(place) => Self::InPlace(place),
            None => Self::Override { plugin: plugin.to_owned(), file: plugin.join(&origin.path) },
        }
    }

    /// The plugin that overrides go to unless the user picks another.
    pub fn default_plugin() -> PathBuf {
        layers::user_plugin_folder().unwrap_or_default().join("my-ships")
    }

    pub fn file(&self) -> &Path {
        let (Self::InPlace(file) | Self::Override { file, .. }) = self;
        file
    }

    /// Gives an override's plugin its manifests, if it has none, at a priority that beats the usual.
    pub fn prepare(&self, era: Era) -> io::Result<()> {
        match self {
            Self::InPlace(_) => Ok(()),
            Self::Override { plugin, .. } => write_manifests(plugin, "My ships", era, 1),
        }
    }
}

fn write_manifests(plugin: &Path, name: &str, era: Era, priority: i64) -> io::Result<()> {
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
    storage::write_toml(&plugin.join("plugin.toml"), &toml)
}

/// Writes a copy of `ship` called `name` into `plugin`, and returns its file. Nothing there is replaced.
pub(crate) fn new_ship(catalogue: &Catalogue, ship: &Ship, name: &str, plugin: &Path) -> io::Result<PathBuf> {
    let name = name.trim();
    if name.is_empty() || name.contains(char::is_control) {
        return Err(io::Error::other("give the ship a name"));
    } else if catalogue.has_craft(name) {
        return Err(io::Error::other(format!("there is already a ship named {}", quoted(name))));
    }
    let document = &ship.document;
    let origin = ship.name.at.origin();
    let mut splices = document.set_attribute(&document.root, "name", name);
    splices.extend(document.root.child("display").into_iter().flat_map(|display| document.set_text(display, name)));
    // A path that any layer already has would override that file.
    let stems = (1..).map(|number| {
        if number == 1 { storage::file_stem(name) } else { format!("{}_{number}", storage::file_stem(name)) }
    });
    let mut paths = stems.map(|stem| format!("ships/{stem}.xml"));
    let file =
        plugin.join(paths.find(|path| !catalogue.layers.has(path) && !plugin.join(path).exists()).unwrap_or_default());
    write_manifests(plugin, name, catalogue.era_of(origin), 5)?;
    for path in fleet_files(catalogue, ship).into_iter().filter(|path| !plugin.join(path).exists()) {
        let (_, bytes) = catalogue.layers.read(path, limits::BINARY_BYTES).map_err(io::Error::other)?;
        storage::write(&plugin.join(path), &bytes)?;
    }
    storage::write(&file, &document.source.rewritten(origin.clone(), document.spliced(splices)).encode())?;
    Ok(file)
}

/// The game does not have the built-in fleet, so a plugin made from one of its ships takes the fleet along.
fn fleet_files<'a>(catalogue: &'a Catalogue, ship: &Ship) -> BTreeSet<&'a str> {
    let fleet = catalogue.layers.at_height(0).filter(|_| catalogue.is_of_fleet(ship.name.at.origin()));
    // The game has its own slot properties of the same names.
    fleet
        .into_iter()
        .flat_map(|fleet| fleet.list(""))
        .filter(|path| !path.starts_with("slots/") && !path.starts_with("vehicles/"))
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{diagnostic::Severity, naev::Figure, testing};

    #[test]
    fn a_new_ship_is_a_plugin_that_checks_clean_and_has_its_originals_figures() {
        let folder = tempfile::tempdir().unwrap();
        let fleet = testing::fleet();
        let name = "Fish & \"Chips\"";
        new_ship(&fleet, &fleet.definitions.ships["Petrel"], name, folder.path()).unwrap();
        let plugin = Catalogue::open(&[folder.path().to_owned()]).unwrap();
        assert_eq!(plugin.figures(name).unwrap()[Figure::Mass], fleet.figures("Petrel").unwrap()[Figure::Mass]);
        assert_eq!(plugin.layers.iter().last().unwrap().manifest.as_ref().unwrap().name, name);
        let findings = plugin.check();
        assert!(findings.iter().all(|finding| finding.severity == Severity::Note), "{findings:#?}");
    }
}
