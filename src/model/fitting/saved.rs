//! Named fits, kept on disk.

use std::{
    collections::BTreeMap,
    fs, io,
    path::{Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::Fit;
use crate::{
    base::{
        diagnostic::{Diagnostic, quoted},
        storage,
        user_files::{self, NewName},
    },
    data::catalogue::{Catalogue, loosely},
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
        let (fits, stem) = (config.join("fits"), user_files::file_stem(ship));
        // A folder that has the name of one of Windows's devices can be there already on other systems.
        let plain = Some(fits.join(stem.trim_end_matches('_'))).filter(|folder| folder.is_dir());
        Self::in_folder(plain.unwrap_or(fits.join(stem)), ship)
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

    /// Gives a fit a name that no other has.
    pub fn rename(&mut self, old: &str, new: &str) -> io::Result<()> {
        if self.fits.contains_key(new) {
            return Err(io::Error::other(format!("there is already a fit named {}", quoted(new))));
        }
        self.fits.get(old).cloned().map_or(Ok(()), |fit| self.save(new, fit))?;
        self.delete(old)
    }

    pub fn delete(&mut self, name: &str) -> io::Result<()> {
        self.paths.get(name).map_or(Ok(()), fs::remove_file)?;
        self.paths.remove(name);
        self.fits.remove(name);
        Ok(())
    }

    /// The fit of this name, in any letter case if only one matches so.
    fn find(&self, name: &str) -> Result<Fit, String> {
        if let Some(found) = loosely(name, self.fits.keys().map(String::as_str)) {
            return Ok(self.fits[found].clone());
        }
        let names: Vec<String> = self.fits.keys().map(|name| quoted(name)).collect();
        let known = if names.is_empty() {
            "Save one in the Outfit tab".to_owned()
        } else {
            format!("It has {}", names.join(", "))
        };
        let unread =
            self.problems.first().map(|problem| format!(". One cannot be read: {problem}")).unwrap_or_default();
        Err(format!("{} has no saved fit named {}. {known}{unread}", quoted(&self.ship), quoted(name)))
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

/// Each way to read `given` as `SHIP` or `SHIP@FIT`, the whole first, since either name may hold an `@`.
pub(crate) fn ship_and_fit(given: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    let splits = given.match_indices('@').map(|(at, _)| (&given[..at], Some(&given[at + 1..])));
    std::iter::once((given, None)).chain(splits)
}

impl Catalogue {
    /// The craft that `given` means, with its stock fit, or after an `@` one that is saved in the folder `config`.
    pub(crate) fn resolve_with_fit(&self, given: &str, config: Option<&Path>) -> Result<(String, Fit), String> {
        let found = ship_and_fit(given).find_map(|(ship, fit)| Some((self.resolve(ship).ok()?, fit)));
        match (found, config) {
            (None, _) => Err(self.resolve(given.split('@').next().unwrap_or(given)).err().unwrap_or_default()),
            (Some((ship, None)), _) => Ok((ship, Fit::default())),
            (Some(_), None) => Err("there is no folder for settings, and so no saved fit".to_owned()),
            (Some((ship, Some(fit))), Some(config)) => SavedFits::of(&ship, config).find(fit).map(|fit| (ship, fit)),
        }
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
    fn a_fit_is_renamed_or_deleted_on_disk_and_never_over_another() {
        let folder = tempfile::tempdir().unwrap();
        let open = || SavedFits::in_folder(folder.path().to_owned(), "Llama");
        let laden = Fit { cargo: 3.0, ..Fit::default() };
        open().save("a", laden.clone()).unwrap();
        open().save("b", Fit::default()).unwrap();
        assert!(open().rename("a", "b").is_err());
        open().delete("b").unwrap();
        open().rename("a", "A").unwrap();
        assert_eq!(open().fits, BTreeMap::from([("A".to_owned(), laden)]));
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
