//! All that changes with a new name, and the writing of it.

use crate::{
    base::writer::own,
    model::fitting::{FitFile, SavedFits},
    tools::{change, prelude::*},
};

/// What a renaming would do. Nothing has been written.
pub(crate) struct Rename {
    pub thing: Thing,
    pub name: String,
    /// The splices for each file of the folder, by its name in messages.
    pub edits: BTreeMap<String, (Arc<Source>, Vec<Splice>)>,
    /// How many places change, besides the definition.
    pub followed: usize,
    /// Those of them that are strings in Lua which no known call takes.
    pub guessed: Vec<Location>,
    pub left: Vec<Left>,
    /// The file of the definition and its new path, if it is to move.
    pub moved: Option<(Origin, String)>,
    /// Each saved fit that changes, with its new text.
    pub(super) fits: Vec<(FitFile, Arc<Source>)>,
    pub(super) config: Option<PathBuf>,
}

/// A place that keeps the old name.
pub(crate) struct Left {
    pub at: Location,
    pub why: String,
}

impl Rename {
    /// Adds `splices` to the file of `at`, unless it has them already. Returns whether it did.
    pub(super) fn splice(&mut self, at: &Location, splices: Vec<Splice>) -> bool {
        let (_, known) = self.edits.entry(at.origin().display.clone()).or_insert((at.source.clone(), Vec::new()));
        let is_new = splices.iter().all(|splice| known.iter().all(|other| other.span != splice.span));
        known.extend(splices.into_iter().filter(|_| is_new));
        is_new
    }

    pub(super) fn leave(&mut self, at: Location, why: String) {
        self.left.push(Left { at, why });
    }

    /// Such as "Renamed the ship `Kite` to `Harrier`, and 4 places that name it", with `verb` as the first word.
    pub fn summary(&self, verb: &str) -> String {
        let followed = match self.followed {
            0 => String::new(),
            1 => ", and 1 place that names it".to_owned(),
            count => format!(", and {count} places that name it"),
        };
        format!("{verb} {} to {}{followed}", self.thing, quoted(&self.name))
    }

    /// A sentence on the file that moves, if one does.
    pub fn moving(&self) -> Option<String> {
        let (_, path) = self.moved.as_ref()?;
        Some(format!("Its file moves to {path}, since the built-in ships still need the original"))
    }

    /// What the new name does to those who already play the plugin, if anything.
    pub fn caution(&self) -> Option<&'static str> {
        matches!(self.thing.kind, Referent::Ship | Referent::Outfit)
            .then_some("A saved game knows it by its old name, so a player who owns one will lose it")
    }

    /// The change to the folder's files and to the named fits. A file's unsaved text is saved with it.
    pub fn change(&self, layers: &Layers) -> io::Result<Change> {
        let mut change = Change::new(format!("Rename {} to {}", self.thing.name, self.name));
        for (source, splices) in self.edits.values() {
            let (origin, after) = (&source.origin, source.spliced(splices.clone()));
            let place = |path: &str| layers.layer_of(origin)?.folder_and_path(path);
            let moved = self.moved.as_ref().filter(|(from, _)| from == origin).and_then(|(_, to)| place(to));
            match (place(&origin.path), moved) {
                (Some((folder, path)), Some((_, new_path))) => {
                    change.put(&folder, &path, None)?;
                    change.create(&folder, &new_path, after.encode());
                }
                (Some((folder, path)), None) if layers.is_unsaved(&origin.path) => {
                    change.put(&folder, &path, Some(after.encode()))?
                }
                _ => change.edit(layers, source, &after),
            }
        }
        let Some(folder) = self.config.as_deref().map(SavedFits::folder) else { return Ok(change) };
        for (fit, text) in self.fits.iter().filter(|(fit, _)| !fit.name.is_empty()) {
            let [old, new] =
                [&fit.path, &self.new_place(fit)].map(|place| layers::relative(place, &folder).unwrap_or_default());
            if old == new {
                change.rewrite(&folder, &old, &fit.source, text);
            } else {
                change.replace(&folder, &old, change::bytes_at(&fit.path, limits::TEXT_BYTES)?, None);
                change.create(&folder, &new, text.encode());
            }
        }
        Ok(change)
    }

    /// Carries the name to the fit that each ship last had. The window rewrites those at every refit, so a record of
    /// them would soon keep the change from being taken back.
    pub fn follow_last_fits(&self) -> io::Result<()> {
        for (fit, text) in self.fits.iter().filter(|(fit, _)| fit.name.is_empty()) {
            let place = self.new_place(fit);
            own::write(&place, &text.encode())?;
            if place != fit.path {
                own::remove(&fit.path)?;
            }
        }
        Ok(())
    }

    /// A ship's fits lie in a folder that is named after it.
    fn new_place(&self, fit: &FitFile) -> PathBuf {
        let config = self.config.as_deref().filter(|_| self.thing.kind == Referent::Ship);
        let folder = config.map(|config| SavedFits::folder_of(&self.name, config));
        let Some(folder) = folder.filter(|folder| Some(folder.as_path()) != fit.path.parent()) else {
            return fit.path.clone();
        };
        let stem = fit.path.file_stem().unwrap_or_default().to_string_lossy();
        let mut places = user_files::numbered(&stem).map(|stem| folder.join(format!("{stem}.toml")));
        places.find(|place| !place.exists()).unwrap_or_default()
    }
}
