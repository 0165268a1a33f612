//! Gives the user a file of their own to open in a text editor: the file itself, or an override of it.

use super::Home;
use crate::tools::{needs::Needs, prelude::*};

/// What makes a file the user's to edit. Nothing has been written.
pub(crate) struct OwnFile {
    /// It is empty if the user has the file already.
    pub change: Change,
    pub home: Home,
}

impl OwnFile {
    /// Plans a copy in `plugin` of the saved file at `origin`, if the user may not change that one. An override that
    /// `plugin` has already is never replaced.
    pub fn of(catalogue: &Catalogue, origin: &Origin, plugin: &Path) -> io::Result<Self> {
        let (layers, home) = (&catalogue.layers, Home::of(&catalogue.layers, origin, plugin));
        let mut change = Change::new(format!("Copy {} to edit it", origin.path));
        if home.foreign.is_none() || home.file().exists() {
            return Ok(Self { change, home });
        }
        let (_, bytes) = layers.saved().read(&origin.path, limits::TEXT_BYTES).map_err(io::Error::other)?;
        change.create(plugin, &home.path, bytes);
        // The game may load the plugin, and it has none of the built-in fleet's art or outfits.
        let (mut needs, file) = (Needs::new(catalogue), catalogue.file(&origin.path));
        if let Some(ship) = file.and_then(|file| catalogue.definitions.ships.get(file.ship()?.name.as_str())) {
            needs.parts_of(ship);
        } else if let Some(outfit) = file.and_then(|file| file.outfit()) {
            needs.outfit(&outfit.name);
        }
        needs.paths.remove(&origin.path);
        needs.copy_built_in_files(&mut change, plugin)?;
        home.prepare(&mut change, layers, catalogue.era_of(origin))?;
        Ok(Self { change, home })
    }
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;
    use crate::testing;

    #[test]
    fn a_built_in_ship_is_copied_once_with_what_the_game_lacks() {
        let (folder, fleet) = (tempfile::tempdir().unwrap(), testing::fleet());
        let origin = fleet.definitions.ships["Petrel"].name.at.origin();
        let own = OwnFile::of(&fleet, origin, folder.path()).unwrap();
        testing::write(&own.change);
        let copy = folder.path().join("ships/shakedown/petrel.xml");
        assert_eq!(own.home.file(), copy);
        assert_eq!(fs::read(&copy).unwrap(), include_bytes!("../../../assets/fleet/ships/shakedown/petrel.xml"));
        assert!(folder.path().join("gfx/ship/petrel/petrel.webp").exists());

        // The plugin is not among the layers, so the built-in file is still the one in use.
        assert!(OwnFile::of(&fleet, origin, folder.path()).unwrap().change.is_empty());
        let plugin = Catalogue::open(&[folder.path().to_owned()]).unwrap();
        let origin = plugin.definitions.ships["Petrel"].name.at.origin();
        let own = OwnFile::of(&plugin, origin, Path::new("elsewhere")).unwrap();
        assert!(own.change.is_empty() && same_file::is_same_file(own.home.file(), copy).unwrap());
    }
}
