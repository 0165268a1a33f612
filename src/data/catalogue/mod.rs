//! Everything that a stack of layers defines, with names resolved. The sandbox and every command
//! read this one view, so they cannot disagree.
//!
//! A catalogue never changes. It is an index of three inputs, each with an owner of its own, and a change to
//! any of them makes a new one: the [`Layers`], the [`Readings`] of their files, and the user's [`Choices`].

mod file;
mod gaps;
mod names;
mod readings;
mod referents;

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::Arc,
};

pub(crate) use file::DataFile;
pub(crate) use names::loosely;
pub(crate) use readings::{Reading, Readings};

use crate::{
    base::diagnostic::{Code, Diagnostic, Origin, quoted},
    data::{
        art::ArtCache,
        dirtside::{Army, RuleTable, Vehicle},
        layers::{self, Layer, Layers, Overlay, Role},
        naev::{Definitions, Detected, Era, Outfit, Rules, Ship},
        scripts::{Libraries, Library},
    },
};

/// How the user wants the data read.
#[derive(Clone)]
pub(crate) struct Choices {
    /// `None` leaves the era to be detected.
    pub era: Option<Era>,
    /// The ship of the demo that is playing, and the era that it was flown by. It gives way to `era`.
    pub demo: Option<(String, Option<Era>)>,
    /// Files that were asked for by name. They win over others that define the same name, and the last wins most.
    pub named_files: Vec<PathBuf>,
    /// Dirtside's rules, with any house rules laid over them.
    pub table: Arc<RuleTable>,
}

impl Default for Choices {
    fn default() -> Self {
        Self { era: None, demo: None, named_files: Vec::new(), table: RuleTable::standard() }
    }
}

/// The ships, outfits and vehicles of some data, over the built-in fleet.
#[derive(Clone)]
#[cfg_attr(feature = "engine", derive(bevy::ecs::resource::Resource))]
pub struct Catalogue {
    /// As they were when it was made.
    pub(crate) layers: Layers,
    pub(crate) readings: Readings,
    pub(crate) choices: Choices,

    pub(crate) detected: Detected,
    pub(crate) definitions: Arc<Definitions>,
    pub(crate) vehicles: BTreeMap<String, Arc<Vehicle>>,
    pub(crate) art: Arc<ArtCache>,
    pub(crate) libraries: Libraries,
    pub(crate) atlas: Arc<referents::Atlas>,
}

impl Catalogue {
    /// Reads `data`, as `--data` does: roots, checkouts and plugins, each above the last.
    /// With none, it reads an installed Naev if there is one, and lists the built-in fleet.
    ///
    /// # Errors
    /// If one of the paths cannot be opened. A bad file inside one is no error; [`Self::check`] reports it.
    pub fn open(data: &[PathBuf]) -> Result<Self, Diagnostic> {
        Ok(Self::read(Layers::open(data, &[])?, Choices::default()))
    }

    /// The name of each ship, in order.
    pub fn ship_names(&self) -> impl Iterator<Item = &str> {
        self.ships().map(|ship| ship.name.as_str())
    }

    /// The era whose rules the data is read by.
    pub fn era(&self) -> Era {
        self.detected.era
    }

    /// Reads every data file of `layers` now, on all cores.
    pub(crate) fn read(layers: Layers, choices: Choices) -> Self {
        let readings = Readings::of(&layers, &Readings::default());
        Self::index(layers, readings, choices)
    }

    /// A catalogue of `layers` with none of their files read yet.
    #[cfg(feature = "engine")]
    pub(crate) fn unread(layers: Layers, choices: Choices) -> Self {
        Self::index(layers, Readings::default(), choices)
    }

    /// The catalogue of `layers`, which are a later state of this one's. Only the files that differ are read.
    pub(crate) fn following(&self, layers: Layers) -> Self {
        let readings = self.readings.following(&self.layers, &layers);
        let mut next = Self::index(layers, readings, self.choices.clone());
        if self.art.is_current(&next.layers) {
            next.art = self.art.clone();
        }
        if !next.layers.changed_since(&self.layers, |path| !DataFile::is_data(path) && !path.ends_with(".lua")) {
            next.atlas = self.atlas.clone();
        }
        next
    }

    /// This data as it would be if the layer named `layer` held `files`.
    pub(crate) fn trying(&self, layer: &str, files: Overlay) -> Self {
        let mut layers = self.layers.clone();
        layers.lay_over(layer, files);
        self.following(layers)
    }

    pub(crate) fn index(layers: Layers, readings: Readings, choices: Choices) -> Self {
        let named: Vec<String> = choices.named_files.iter().filter_map(|place| layers.path_of(place)).collect();
        let mut files: Vec<&Arc<DataFile>> = readings.good.values().collect();
        files.sort_by_cached_key(|file| {
            let origin = &file.source.origin;
            (named.iter().rposition(|path| *path == origin.path), origin.height)
        });
        let role = |file: &DataFile| layers.at_height(file.source.origin.height).map(|layer| layer.role);
        let files_of = |counts: fn(Role) -> bool| files.iter().filter(move |file| role(file).is_some_and(counts));
        let evidence = |counts| files_of(counts).map(|file| file.evidence).max().unwrap_or_default();

        let mut detected =
            Detected::from_layers(&layers, evidence(|role| role == Role::Game), evidence(|role| role != Role::BuiltIn));
        let has_game = layers.iter().any(|layer| layer.role == Role::Game);
        let other_era =
            Some(layers.game_version().unwrap_or(detected.era)).filter(|era| has_game && *era != Era::BUILT_IN);
        let definitions = files.iter().flat_map(|file| &file.definitions);
        let libraries = Libraries {
            whole: Arc::new(Library::new(layers.clone(), definitions, detected.has_base_game)),
            fleets: other_era.map(|era| {
                let apart = layers.apart_from_game(era);
                let own: Vec<_> = files.iter().filter(|file| apart.layer_of(&file.source.origin).is_some()).collect();
                Arc::new(Library::new(apart, own.into_iter().flat_map(|file| &file.definitions), false))
            }),
        };
        if let Some(era) = choices.era {
            detected.impose(era, "your choice");
        }
        let mut catalogue = Self {
            detected,
            vehicles: name_vehicles(&files, &libraries.whole.definitions),
            definitions: libraries.whole.definitions.clone(),
            libraries,
            atlas: Arc::default(),
            art: Arc::new(ArtCache::new(layers.clone())),
            layers,
            readings,
            choices,
        };
        if let Some(era) = catalogue.era_for_demo() {
            catalogue.detected.impose(era, "the demo");
        }
        catalogue
    }

    /// The demo's era, if its ship would now fly by another. Otherwise its targets keep their own, as when it was flown.
    fn era_for_demo(&self) -> Option<Era> {
        let (ship, era) = self.choices.demo.as_ref().filter(|_| self.choices.era.is_none())?;
        let ship = self.definitions.ships.get(&self.resolve_name(ship).ok()?)?;
        let origin = ship.name.at.origin();
        // Demos with no era were flown on a built-in fleet that was written for 0.12.
        era.or(self.is_of_fleet(origin).then_some(Era::V0_12)).filter(|era| *era != self.era_of(origin))
    }

    /// Each file in force.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Arc<DataFile>> {
        self.readings.good.values()
    }

    pub(crate) fn file(&self, path: &str) -> Option<&Arc<DataFile>> {
        self.readings.good.get(path)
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

    /// The outfits on offer to `ship`.
    pub(crate) fn outfits_for(&self, ship: &Ship) -> impl Iterator<Item = &Arc<Outfit>> {
        let is_offered = self.offered_to(ship.name.at.origin());
        self.definitions.outfits.values().filter(move |outfit| is_offered(outfit.name.at.origin()))
    }

    /// Tells what is on offer to the file at `origin`. The fleet and the user's data keep to their own, unless the
    /// data has no game.
    pub(crate) fn offered_to(&self, origin: &Origin) -> impl Fn(&Origin) -> bool + Copy + use<'_> {
        let is_fleets = |origin: &Origin| self.is_of_fleet(origin) || self.plugin_of_fleet(origin).is_some();
        let of_fleet = is_fleets(origin);
        move |other| {
            !self.detected.has_base_game || if of_fleet { is_fleets(other) } else { !self.is_apart_from_game(other) }
        }
    }

    /// Whether `origin` only happens to be open beside the game: it is built in, or in a plugin made from what is.
    pub(crate) fn is_apart_from_game(&self, origin: &Origin) -> bool {
        origin.built_in || self.plugin_of_fleet(origin).is_some()
    }

    pub(crate) fn era_of(&self, origin: &Origin) -> Era {
        self.era_and_reason(origin).0
    }

    /// The era that one file is read by, and what that goes by.
    pub(crate) fn era_and_reason(&self, origin: &Origin) -> (Era, &str) {
        let Detected { era, reason, imposed, .. } = &self.detected;
        let claimed = self.plugin_of_fleet(origin).and_then(|plugin| plugin.nearest_supported(*era));
        // A plugin for another version may have been opened over the installed game.
        let of_game = self.layers.game_version().filter(|_| self.games().any(|game| game.has(&origin.path)));
        match (claimed, of_game) {
            _ if *imposed => (*era, reason),
            _ if self.is_of_fleet(origin) => (Era::BUILT_IN, "the built-in fleet"),
            (Some(claimed), _) if claimed != *era => (claimed, "its plugin's manifest"),
            (_, Some(version)) if version != *era => (version, "the game's VERSION file"),
            _ => (*era, reason),
        }
    }

    fn games(&self) -> impl Iterator<Item = &Layer> {
        self.layers.iter().filter(|layer| layer.role == Role::Game)
    }

    /// The plugin that `origin` is in, if that was made from the built-in fleet and only happens to lie over an
    /// installed game. An override of one of the game's own files does not count.
    fn plugin_of_fleet(&self, origin: &Origin) -> Option<&Layer> {
        let is_apart = self.games().all(|game| game.discovered && !game.has(&origin.path));
        let layer = self.layers.at_height(origin.height).filter(|layer| is_apart && layer.role == Role::Plugin);
        layer.filter(|plugin| self.layers.draws_on_fleet(plugin))
    }

    /// The era whose way of finding and reading art holds for `ship`. The fleet keeps its pictures under any rules.
    pub(crate) fn art_era(&self, ship: &Ship) -> Era {
        let origin = ship.name.at.origin();
        if origin.built_in { Era::BUILT_IN } else { self.era_of(origin) }
    }

    pub(crate) fn rules_of(&self, ship: &Ship) -> Rules {
        let origin = ship.name.at.origin();
        self.libraries.of(origin).definitions.rules(self.era_of(origin))
    }

    /// The file that holds the vehicles of `army`: the one that it names, or else `home`, its own.
    pub(crate) fn designs_for(&self, army: &Army, home: &Arc<DataFile>) -> Reading {
        let Some(href) = &army.href else { return Ok(home.clone()) };
        let origin = href.at.origin();
        let in_force = |path: String| self.readings.latest(&path);
        // Yagsbook documents lie anywhere, so a list may name a file in another layer, or outside them all.
        let place = Path::new(&origin.display).with_file_name("").join(href.as_str());
        let beside = layers::join(layers::parent(&origin.path), href).and_then(in_force);
        if let Some(reading) = beside.or_else(|| in_force(self.layers.path_of(&place)?)) {
            return reading;
        }
        if origin.disk.is_none() || !place.is_file() {
            return Err(Diagnostic::new(Code::MissingFile, &href.at, format!("there is no file {}", quoted(href))));
        }
        DataFile::load_dirtside(&place)
    }

    /// Each army that takes its vehicles from the file at `path`, with its own file.
    #[cfg(feature = "engine")]
    pub(crate) fn armies_drawing_on(&self, path: &str) -> Vec<(&Arc<DataFile>, &Army)> {
        let all = self.files().flat_map(|file| file.dirtside.armies.iter().map(move |army| (file, &**army)));
        let mut armies: Vec<_> = all
            .filter(|(file, army)| self.designs_for(army, file).is_ok_and(|designs| designs.source.origin.path == path))
            .collect();
        armies.sort_by_key(|&(file, _)| &file.source.origin.path);
        armies
    }
}

/// Army lists tell vehicles apart by file, so two may share a name. The topmost keeps it, and the others are numbered.
fn name_vehicles(files: &[&Arc<DataFile>], definitions: &Definitions) -> BTreeMap<String, Arc<Vehicle>> {
    let mut uses: BTreeMap<&str, usize> = definitions.ships.keys().map(|name| (name.as_str(), 1)).collect();
    let mut vehicles = BTreeMap::new();
    for vehicle in files.iter().rev().flat_map(|file| &file.dirtside.vehicles) {
        let name = vehicle.name.as_str();
        let count = *uses.entry(name).and_modify(|count| *count += 1).or_insert(1);
        vehicles.insert(if count == 1 { name.to_owned() } else { format!("{name} ({count})") }, vehicle.clone());
    }
    vehicles
}
