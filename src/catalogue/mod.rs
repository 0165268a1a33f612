//! Everything that a stack of layers defines, with names resolved. The sandbox and every command
//! read this one view, so they cannot disagree.

mod armies;
mod file;
mod names;

use std::{
    collections::{BTreeMap, BTreeSet},
    path::PathBuf,
    sync::Arc,
};

use rayon::prelude::*;

pub(crate) use file::DataFile;

use crate::{
    art::Studio,
    diagnostic::{Diagnostic, Origin},
    dirtside::{RuleTable, Vehicle},
    layers::{Layers, Role},
    naev::{Definitions, Detected, Era, Evidence, Figures, Fit, Fitted, Outfit, Ship},
};

/// A file as it now reads, or why it does not.
pub(crate) type Reading = Result<Arc<DataFile>, Diagnostic>;

/// The ships, outfits and vehicles of some data, over the built-in fleet.
#[derive(Clone)]
#[cfg_attr(feature = "engine", derive(bevy::ecs::resource::Resource))]
pub struct Catalogue {
    pub(crate) layers: Layers,
    /// The last good reading of each file, by path.
    files: BTreeMap<String, Arc<DataFile>>,
    /// Why the latest reading of a file failed.
    pub(crate) broken: BTreeMap<String, Diagnostic>,
    /// Unsaved edits, which stand in for their files.
    drafts: BTreeMap<String, Arc<DataFile>>,
    /// Files that were asked for by name, which win over others that use the same name.
    favoured: BTreeSet<String>,
    chosen_era: Option<Era>,
    pub(crate) detected: Detected,
    pub(crate) definitions: Arc<Definitions>,
    pub(crate) vehicles: BTreeMap<String, Arc<Vehicle>>,
    pub(crate) table: Arc<RuleTable>,
    pub(crate) studio: Arc<Studio>,
}

impl Catalogue {
    /// Reads `data`, as `--data` does: roots, checkouts and plugins, each above the last.
    /// With none, it reads an installed Naev if there is one, and lists the built-in fleet.
    ///
    /// # Errors
    /// If one of the paths cannot be opened. A bad file inside one is no error; [`Self::check`] reports it.
    pub fn open(data: &[PathBuf]) -> Result<Self, Diagnostic> {
        Ok(Self::load(Layers::open(data, &[])?, None))
    }

    /// The name of each ship, in order.
    pub fn ship_names(&self) -> impl Iterator<Item = &str> {
        self.ships().map(|ship| ship.name.as_str())
    }

    /// The figures of a ship with its stock outfits.
    pub fn figures(&self, ship: &str) -> Option<Figures> {
        Some(self.fitted(self.definitions.ships.get(ship)?, &Fit::default()).figures())
    }

    /// The era whose rules the data is read by.
    pub fn era(&self) -> Era {
        self.detected.era
    }

    /// A catalogue that has yet to read any file.
    pub(crate) fn unread(layers: Layers, chosen_era: Option<Era>) -> Self {
        Self {
            detected: Detected::from_layers(&layers, chosen_era, Evidence::default(), Evidence::default()),
            layers,
            files: BTreeMap::new(),
            broken: BTreeMap::new(),
            drafts: BTreeMap::new(),
            favoured: BTreeSet::new(),
            chosen_era,
            definitions: Arc::default(),
            vehicles: BTreeMap::new(),
            table: RuleTable::standard(),
            studio: Arc::default(),
        }
    }

    pub(crate) fn load(layers: Layers, chosen_era: Option<Era>) -> Self {
        let mut catalogue = Self::unread(layers, chosen_era);
        catalogue.read_all();
        catalogue
    }

    pub(crate) fn read_all(&mut self) {
        let read = |path: &str| (path.to_owned(), DataFile::load(&self.layers, path).map(Arc::new));
        let readings = Self::data_paths(&self.layers).into_par_iter().map(read).collect();
        self.update(self.layers.clone(), readings);
    }

    pub(crate) fn data_paths(layers: &Layers) -> Vec<&str> {
        layers.list("").into_iter().filter(|path| DataFile::is_data(path)).collect()
    }

    /// Takes new `layers`, and fresh `readings` of the files that changed. A broken file keeps its last good reading.
    pub(crate) fn update(&mut self, layers: Layers, readings: Vec<(String, Reading)>) {
        for (path, reading) in readings {
            match reading {
                Ok(file) => {
                    self.broken.remove(&path);
                    self.files.insert(path, file);
                }
                Err(problem) => {
                    self.broken.insert(path, problem);
                }
            }
        }
        self.files.retain(|path, _| layers.has(path));
        self.broken.retain(|path, _| layers.has(path));
        if layers.changed_since(&self.layers, |path| !DataFile::is_data(path)) {
            self.studio = Arc::default();
        }
        self.layers = layers;
        self.gather();
    }

    pub(crate) fn set_drafts(&mut self, drafts: BTreeMap<String, Arc<DataFile>>) {
        self.drafts = drafts;
        self.gather();
    }

    pub(crate) fn chosen_era(&self) -> Option<Era> {
        self.chosen_era
    }

    pub(crate) fn choose_era(&mut self, era: Option<Era>) {
        self.chosen_era = era;
        self.gather();
    }

    fn gather(&mut self) {
        let mut files: Vec<&DataFile> = self.files().collect();
        files.sort_by_key(|file| (self.favoured.contains(&file.source.origin.path), file.source.origin.height));
        let evidence = |counts: fn(Role) -> bool| {
            let in_such_a_layer = |file: &&&DataFile| {
                self.layers.at_height(file.source.origin.height).is_some_and(|layer| counts(layer.role))
            };
            files.iter().filter(in_such_a_layer).map(|file| file.evidence).max().unwrap_or_default()
        };
        let in_game = evidence(|role| role == Role::Game);
        let anywhere = evidence(|role| role != Role::BuiltIn);
        let definitions = Definitions::gather(files.iter().flat_map(|file| &file.definitions));
        let mut vehicles = BTreeMap::new();
        // Army lists tell vehicles apart by file, so two may share a name. Users' own keep theirs.
        let mut uses: BTreeMap<&str, usize> = definitions.ships.keys().map(|name| (name.as_str(), 1)).collect();
        for vehicle in files.iter().rev().flat_map(|file| &file.garage.vehicles) {
            let name = vehicle.name.as_str();
            let count = *uses.entry(name).and_modify(|count| *count += 1).or_insert(1);
            vehicles.insert(if count == 1 { name.to_owned() } else { format!("{name} ({count})") }, vehicle.clone());
        }
        self.detected = Detected::from_layers(&self.layers, self.chosen_era, in_game, anywhere);
        self.definitions = Arc::new(definitions);
        self.vehicles = vehicles;
    }

    /// Each file in force, with drafts in place of what is saved.
    pub(crate) fn files(&self) -> impl Iterator<Item = &DataFile> {
        let saved = self.files.iter().filter(|(path, _)| !self.drafts.contains_key(*path));
        saved.chain(&self.drafts).map(|(_, file)| file.as_ref())
    }

    pub(crate) fn file(&self, path: &str) -> Option<&Arc<DataFile>> {
        self.drafts.get(path).or(self.files.get(path))
    }

    /// A file as it was last read from disk, whatever has been drafted since.
    pub(crate) fn saved_file(&self, path: &str) -> Option<&Arc<DataFile>> {
        self.files.get(path)
    }

    /// Whether what comes from `origin` is offered, rather than only lent to other files.
    pub(crate) fn lists(&self, origin: &Origin) -> bool {
        self.layers.lists_built_in || !origin.built_in
    }

    pub(crate) fn ships(&self) -> impl Iterator<Item = &Arc<Ship>> {
        self.definitions.ships.values().filter(|ship| self.lists(ship.name.at.origin()))
    }

    pub(crate) fn listed_vehicles(&self) -> impl Iterator<Item = (&String, &Arc<Vehicle>)> {
        self.vehicles.iter().filter(|(_, vehicle)| self.lists(vehicle.at.origin()))
    }

    /// Whether `origin` is part of the built-in fleet, or an override of a part.
    pub(crate) fn is_of_fleet(&self, origin: &Origin) -> bool {
        self.layers.at_height(0).is_some_and(|fleet| fleet.has(&origin.path))
    }

    /// The outfits on offer to `ship`. The fleet and the user's data keep to their own, unless the data has none.
    pub(crate) fn outfits_for(&self, ship: &Ship) -> impl Iterator<Item = &Arc<Outfit>> {
        let of_fleet = self.is_of_fleet(ship.name.at.origin());
        let has_game = self.detected.has_base_game;
        self.definitions
            .outfits
            .values()
            .filter(move |outfit| !has_game || self.is_of_fleet(outfit.name.at.origin()) == of_fleet)
    }

    pub(crate) fn era_of(&self, origin: &Origin) -> Era {
        if self.is_of_fleet(origin) { self.chosen_era.unwrap_or(Era::BUILT_IN) } else { self.detected.era }
    }

    pub(crate) fn fitted(&self, ship: &Arc<Ship>, fit: &Fit) -> Fitted {
        let rules = self.definitions.rules(self.era_of(ship.name.at.origin()));
        Fitted::new(&self.definitions, ship.clone(), rules, fit)
    }
}
