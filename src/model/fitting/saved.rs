//! Named fits, kept on disk.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::Fit;
use crate::base::{
    diagnostic::Diagnostic,
    storage,
    user_files::{self, NewName},
};

const VERSION: u32 = 1;

#[derive(Serialize, Deserialize)]
struct SavedFit {
    version: u32,
    ship: String,
    name: String,
    fit: Fit,
}

/// The fits saved for one ship, a file each.
pub(crate) struct SavedFits {
    folder: PathBuf,
    ship: String,
    pub fits: BTreeMap<String, Fit>,
    /// Files that could not be read. They are left as they are.
    pub problems: Vec<Diagnostic>,
    paths: BTreeMap<String, PathBuf>,
}

impl SavedFits {
    /// `config` is the folder of the settings.
    pub fn of(ship: &str, config: &Path) -> Self {
        Self::in_folder(config.join("fits").join(user_files::file_stem(ship)), ship)
    }

    fn in_folder(folder: PathBuf, ship: &str) -> Self {
        let paths = fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut saved =
            Self { folder, ship: ship.to_owned(), fits: BTreeMap::new(), problems: Vec::new(), paths: BTreeMap::new() };
        for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "toml")) {
            match storage::read_text(&path).and_then(|source| storage::parse_versioned::<SavedFit>(&source, VERSION)) {
                Ok(file) if file.ship == ship => {
                    saved.paths.insert(file.name.clone(), path);
                    saved.fits.insert(file.name, file.fit);
                }
                Ok(_) => {}
                Err(problem) => saved.problems.push(problem),
            }
        }
        saved
    }

    pub fn ship(&self) -> &str {
        &self.ship
    }

    /// Saves `fit`, replacing only an earlier fit of exactly this name.
    pub fn save(&mut self, name: &str, fit: Fit) -> io::Result<()> {
        let fresh = NewName::claim(&self.folder, name, "toml")?;
        let path = self.paths.get(name).unwrap_or(&fresh.path).clone();
        let file = SavedFit { version: VERSION, ship: self.ship.clone(), name: name.to_owned(), fit };
        user_files::write_toml(&path, &file)?;
        self.paths.insert(file.name.clone(), path);
        self.fits.insert(file.name, file.fit);
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::naev::SlotId;

    #[test]
    fn names_that_share_a_file_stem_do_not_overwrite_each_other() {
        let folder = tempfile::tempdir().unwrap();
        let open = || SavedFits::in_folder(folder.path().to_owned(), "Llama");
        let armed = Fit::default().with(SlotId::weapon(1), "Laser");
        open().save("Mk 1", armed.clone()).unwrap();
        open().save("mk/1", Fit::default()).unwrap();
        assert_eq!(open().fits, BTreeMap::from([("Mk 1".to_owned(), armed), ("mk/1".to_owned(), Fit::default())]));
    }

    #[test]
    fn version_1_opens_and_a_later_version_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let text = include_str!("../../../tests/fixtures/fit-1.toml");
        fs::write(folder.path().join("guns.toml"), text).unwrap();
        fs::write(folder.path().join("later.toml"), "version = 2").unwrap();
        let saved = SavedFits::in_folder(folder.path().to_owned(), "Llama");
        assert_eq!(saved.fits["Guns"], Fit { cargo: 5.0, ..Fit::default() }.with(SlotId::weapon(1), "Laser"));
        assert!(saved.problems[0].message.contains("version 2"));
    }
}
