//! Fits that are kept on disk: those with a name, and for each ship the one that it last had.

use std::fs;

use serde::{Deserialize, Serialize};
use toml::Spanned;
use walkdir::WalkDir;

use super::{Fit, FitError, layout::SlotLayout};
use crate::{
    base::writer::own::{self, NewName},
    data::{catalogue::loosely, names::Mention, prelude::*},
};

/// Version 2 adds `slots`, and the fit with no name.
const VERSION: u32 = 2;

#[derive(Serialize, Deserialize)]
struct SavedFit {
    version: u32,
    ship: String,
    /// The fit's name, which is empty for the fit that the ship last had.
    name: String,
    /// The ship's slots when the fit was saved, which the fit's slot numbers refer to.
    slots: Option<SlotLayout>,
    fit: Fit,
}

/// One saved fit, as far as it names a ship and outfits.
pub(crate) struct FitFile {
    pub path: PathBuf,
    pub source: Arc<Source>,
    /// The fit's name, which is empty for the fit that the ship last had.
    pub name: String,
    pub mentions: Vec<Mention>,
}

impl FitFile {
    fn read(path: PathBuf) -> Option<Self> {
        #[derive(Deserialize)]
        struct Names {
            ship: Spanned<String>,
            name: String,
            fit: Outfits,
        }
        #[derive(Deserialize)]
        struct Outfits {
            #[serde(default)]
            slots: BTreeMap<String, Spanned<String>>,
            #[serde(default)]
            intrinsics: Vec<Spanned<String>>,
            #[serde(default)]
            fighters: BTreeMap<Spanned<String>, Outfits>,
        }
        let source = storage::read_text(&path).ok()?;
        let Names { ship, name, fit } = storage::parse_versioned(&source, VERSION).ok()?;
        let (mut unread, mut mentions) = (vec![(ship, fit)], Vec::new());
        while let Some((ship, Outfits { slots, intrinsics, fighters })) = unread.pop() {
            let outfits = slots.into_values().chain(intrinsics).filter(|outfit| !outfit.get_ref().is_empty());
            let named = [(Referent::Ship, ship)].into_iter().chain(outfits.map(|outfit| (Referent::Outfit, outfit)));
            mentions.extend(named.map(|(kind, name)| Mention::in_toml(kind, name, &source, "saved fit")));
            unread.extend(fighters);
        }
        Some(Self { path, source, name, mentions })
    }
}

fn is_toml(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "toml")
}

/// The fits saved for one ship, each in its own file. They are renumbered on loading to suit the ship's present slots.
#[derive(Default)]
pub(crate) struct SavedFits {
    folder: PathBuf,
    ship: String,
    layout: SlotLayout,
    pub fits: BTreeMap<String, Fit>,
    pub unnamed: Option<Fit>,
    /// For each fit's name, the outfits that it has lost because their slots are gone.
    displaced: BTreeMap<String, Vec<String>>,
    /// Files that could not be read. They are left as they are.
    pub problems: Vec<Diagnostic>,
    /// For each fit's name, its file and whether that file records the ship's slots.
    paths: BTreeMap<String, (PathBuf, bool)>,
}

impl SavedFits {
    /// Reads the fits of `ship` from under `config`, the folder of the settings.
    pub fn of(ship: &Ship, config: &Path) -> Self {
        Self::in_folder(Self::folder_of(&ship.name, config), &ship.name, SlotLayout::of(ship))
    }

    /// The folder under `config` that has every ship's fits.
    pub fn folder(config: &Path) -> PathBuf {
        config.join("fits")
    }

    pub fn folder_of(ship: &str, config: &Path) -> PathBuf {
        let (fits, stem) = (Self::folder(config), user_files::file_stem(ship));
        // `file_stem` adds `_` to names that Windows reserves, such as `aux`. On other systems the user may already
        // have a folder without it.
        Some(fits.join(stem.trim_end_matches('_'))).filter(|folder| folder.is_dir()).unwrap_or(fits.join(stem))
    }

    /// The file of every fit under `config` that can be read, in order of path.
    pub fn files(config: &Path) -> Vec<FitFile> {
        let entries = WalkDir::new(Self::folder(config)).min_depth(2).max_depth(2).sort_by_file_name().into_iter();
        entries
            .flatten()
            .map(walkdir::DirEntry::into_path)
            .filter(|path| is_toml(path))
            .filter_map(FitFile::read)
            .collect()
    }

    fn in_folder(folder: PathBuf, ship: &str, layout: SlotLayout) -> Self {
        let paths = fs::read_dir(&folder).into_iter().flatten().flatten().map(|entry| entry.path());
        let mut saved = Self { folder, ship: ship.to_owned(), layout, ..Self::default() };
        for path in paths.filter(|path| is_toml(path)) {
            match storage::read_text(&path).and_then(|source| storage::parse_versioned::<SavedFit>(&source, VERSION)) {
                Ok(file) if file.ship == ship => saved.insert(path, file),
                Ok(_) => {}
                Err(problem) => saved.problems.push(problem),
            }
        }
        saved
    }

    fn insert(&mut self, path: PathBuf, SavedFit { name, slots, fit, .. }: SavedFit) {
        let mut displaced = Vec::new();
        self.paths.insert(name.clone(), (path, slots.is_some()));
        let fit = slots.map(|slots| slots.carry(&fit, &self.layout, None, &mut displaced)).unwrap_or(fit);
        self.displaced.insert(name.clone(), displaced.into_iter().map(|it| it.outfit).collect());
        if name.is_empty() {
            self.unnamed = Some(fit);
        } else {
            self.fits.insert(name, fit);
        }
    }

    /// Whether these are the fits of `ship`, with the slots that it has now.
    pub fn are_for(&self, ship: &Ship) -> bool {
        self.ship == *ship.name && self.layout == SlotLayout::of(ship)
    }

    /// A sentence that lists the outfits which the fit called `name` has lost, if it has lost any.
    pub fn loss_of(&self, name: &str) -> Option<String> {
        let outfits: Vec<String> = self.displaced.get(name)?.iter().map(|outfit| quoted(outfit)).collect();
        let (fit, ship) = (quoted(name), &self.ship);
        (!outfits.is_empty()).then(|| {
            format!("the fit {fit} goes without {}, as the {ship} no longer has the slot", outfits.join(" and "))
        })
    }

    /// Saves each version 1 fit again with the ship's present slots, so that it can follow later changes to them.
    pub fn upgrade_version_1_files(mut self) -> io::Result<()> {
        let old = self.paths.iter().filter(|(_, (_, has_layout))| !has_layout);
        let old: Vec<(String, Fit)> =
            old.filter_map(|(name, _)| Some((name.clone(), self.fits.get(name)?.clone()))).collect();
        old.into_iter().try_for_each(|(name, fit)| self.save(&name, fit))
    }

    /// Saves `fit` as the one that the ship last had, unless it is the stock fit or equals a named one.
    pub fn keep_unnamed(&mut self, fit: &Fit) -> io::Result<()> {
        match fit {
            _ if fit.is_stock() => self.delete(""),
            _ if self.fits.values().any(|named| named == fit) => Ok(()),
            _ => self.save("", fit.clone()),
        }
    }

    /// Fails if a fit is called `new` already.
    pub fn rename(&mut self, old: &str, new: &str) -> io::Result<()> {
        if self.fits.contains_key(new) {
            return Err(io::Error::other(format!("there is already a fit named {}", quoted(new))));
        }
        self.fits.get(old).cloned().map_or(Ok(()), |fit| self.save(new, fit))?;
        self.delete(old)
    }

    pub fn delete(&mut self, name: &str) -> io::Result<()> {
        self.paths.get(name).map_or(Ok(()), |(path, _)| own::remove(path))?;
        self.paths.remove(name);
        self.fits.remove(name);
        Ok(())
    }

    /// The fit called `name`, in any letter case if that is unambiguous, with a sentence on any outfits that it has
    /// lost.
    pub fn find(&self, ship: &str, name: &str) -> Result<(Fit, Option<String>), FitError> {
        if let Some(found) = loosely(name, self.fits.keys().map(String::as_str)) {
            return Ok((self.fits[found].clone(), self.loss_of(found)));
        }
        let names: Vec<String> = self.fits.keys().map(|name| quoted(name)).collect();
        let known = if names.is_empty() {
            "Save one in the Outfit tab".to_owned()
        } else {
            format!("It has {}", names.join(", "))
        };
        let unread =
            self.problems.first().map(|problem| format!(". One cannot be read: {problem}")).unwrap_or_default();
        Err(FitError::NotSaved { ship: ship.to_owned(), fit: name.to_owned(), advice: known + &unread })
    }

    /// Saves `fit`, replacing only an earlier fit of exactly this name.
    pub fn save(&mut self, name: &str, fit: Fit) -> io::Result<()> {
        let fresh = NewName::claim(&self.folder, name, "toml")?;
        let path = self.paths.get(name).map_or(&fresh.path, |(path, _)| path).clone();
        let slots = Some(self.layout.clone());
        let file = SavedFit { version: VERSION, ship: self.ship.clone(), name: name.to_owned(), slots, fit };
        own::write_toml(&path, &file)?;
        self.insert(path, file);
        Ok(())
    }
}

/// Each way to split `given` into `SHIP` or `SHIP@FIT`, starting with no split, since either name may contain an `@`.
pub(crate) fn ship_and_fit(given: &str) -> impl Iterator<Item = (&str, Option<&str>)> {
    let splits = given.match_indices('@').map(|(at, _)| (&given[..at], Some(&given[at + 1..])));
    std::iter::once((given, None)).chain(splits)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::outfitting::{Named, resolve_with_fit};

    fn open(folder: &tempfile::TempDir) -> SavedFits {
        SavedFits::in_folder(folder.path().to_owned(), "Llama", SlotLayout::default())
    }

    #[test]
    fn names_that_share_a_file_stem_do_not_overwrite_each_other() {
        let folder = tempfile::tempdir().unwrap();
        let armed = Fit::default().with(SlotId::weapon(1), "Laser");
        open(&folder).save("Mk 1", armed.clone()).unwrap();
        open(&folder).save("mk/1", Fit::default()).unwrap();
        assert_eq!(
            open(&folder).fits,
            BTreeMap::from([("Mk 1".to_owned(), armed), ("mk/1".to_owned(), Fit::default())])
        );
    }

    #[test]
    fn a_fit_is_renamed_or_deleted_on_disk_and_never_over_another() {
        let folder = tempfile::tempdir().unwrap();
        let laden = Fit { cargo: 3.0, ..Fit::default() };
        open(&folder).save("a", laden.clone()).unwrap();
        open(&folder).save("b", Fit::default()).unwrap();
        assert!(open(&folder).rename("a", "b").is_err());
        open(&folder).delete("b").unwrap();
        open(&folder).rename("a", "A").unwrap();
        assert_eq!(open(&folder).fits, BTreeMap::from([("A".to_owned(), laden)]));
    }

    #[test]
    fn version_1_opens_and_a_later_version_is_refused() {
        let folder = tempfile::tempdir().unwrap();
        let text = include_str!("../../../tests/fixtures/fit-1.toml");
        fs::write(folder.path().join("guns.toml"), text).unwrap();
        fs::write(folder.path().join("later.toml"), "version = 3").unwrap();
        let saved = open(&folder);
        assert_eq!(saved.fits["Guns"], Fit { cargo: 5.0, ..Fit::default() }.with(SlotId::weapon(1), "Laser"));
        assert!(saved.problems[0].message.contains("version 3"));
    }

    #[test]
    fn version_2_opens_and_follows_its_slots() {
        let ship = "<ship name='Llama'><slots><weapon x='9' y='-4'/></slots></ship>";
        let (folder, catalogue) = crate::testing::plugin(&[
            ("ships/a.xml", ship),
            ("fits/llama/a.toml", include_str!("../../../tests/fixtures/fit-2.toml")),
        ]);
        let Named { fit, loss, .. } = resolve_with_fit(&catalogue, "Llama@Guns", Some(folder.path())).unwrap();
        assert_eq!(fit, Fit { cargo: 5.0, ..Fit::default() }.with(SlotId::weapon(0), "Laser"));
        assert!(loss.unwrap().contains("`Ion Cannon`"));
    }
}
