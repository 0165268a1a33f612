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

use std::sync::OnceLock;

pub(crate) use file::DataFile;
pub(crate) use names::{NameError, loosely};
pub(crate) use readings::{Reading, Readings};

use crate::data::{
    art::{ArtCache, Bursts},
    dirtside::{Army, RuleTable, Vehicle},
    eras::Detected,
    layers::Overlay,
    naev::Definitions,
    names::Index,
    prelude::*,
    scripts::{Libraries, Library},
};

/// How the user wants the data read.
#[derive(Clone)]
pub(crate) struct Choices {
    /// The era that the user chose. With `None` it is detected.
    pub era: Option<Era>,
    /// The ship of the demo that is playing, and the era that the demo was made in. The user's `era` wins over that.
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
    /// The layers as they were when the catalogue was made.
    pub(crate) layers: Layers,
    pub(crate) readings: Readings,
    pub(crate) choices: Choices,

    pub(crate) detected: Detected,
    pub(crate) definitions: Arc<Definitions>,
    pub(crate) vehicles: BTreeMap<String, Arc<Vehicle>>,
    pub(crate) art: Arc<ArtCache>,
    bursts: Arc<OnceLock<Arc<Bursts>>>,
    pub(crate) libraries: Libraries,
    pub(crate) index: Arc<Index>,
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
    pub(crate) fn unread(layers: Layers, choices: Choices) -> Self {
        Self::index(layers, Readings::default(), choices)
    }

    /// The catalogue of `layers`, which are a later state of this one's. Only the files that differ are read.
    pub(crate) fn following(&self, layers: Layers) -> Self {
        let readings = self.readings.following(&self.layers, &layers);
        Self::index(layers, readings, self.choices.clone()).keeping_caches_of(self)
    }

    /// Takes over what `earlier` has decoded and read, as far as those files are unchanged.
    pub(crate) fn keeping_caches_of(mut self, earlier: &Self) -> Self {
        if earlier.art.is_current(&self.layers) {
            self.art = earlier.art.clone();
        }
        self.index = Arc::new(earlier.index.following(&earlier.layers, &self.layers));
        self
    }

    /// The catalogue as it would be if the layer named `layer` held `files`. Tools try their changes this way.
    pub(crate) fn trying(&self, layer: &str, files: Overlay) -> Self {
        let mut layers = self.layers.clone();
        layers.lay_over(layer, files);
        self.following(layers)
    }

    /// Joins the `readings` of the files by name. Of two definitions with one name, that of the higher layer wins.
    pub(crate) fn index(layers: Layers, readings: Readings, choices: Choices) -> Self {
        let named: Vec<String> = choices.named_files.iter().filter_map(|place| layers.path_of(place)).collect();
        let mut files: Vec<&Arc<DataFile>> = readings.good.values().collect();
        files.sort_by_cached_key(|file| {
            let origin = &file.source.origin;
            (named.iter().rposition(|path| *path == origin.path), origin.layer_index)
        });
        let detected = Detected::of(&layers, &files);
        let definitions = files.iter().flat_map(|file| &file.definitions);
        let libraries = Libraries {
            whole: Arc::new(Library::new(layers.clone(), definitions, detected.has_base_game)),
            fleets: detected.of_game_unlike_fleet(&layers).map(|era| {
                let apart = layers.apart_from_game(era);
                let own: Vec<_> = files.iter().filter(|file| apart.layer_of(&file.source.origin).is_some()).collect();
                Arc::new(Library::new(apart, own.into_iter().flat_map(|file| &file.definitions), false))
            }),
        };
        let mut catalogue = Self {
            detected,
            vehicles: name_vehicles(&files, &libraries.whole.definitions),
            definitions: libraries.whole.definitions.clone(),
            libraries,
            index: Arc::default(),
            bursts: Arc::default(),
            art: Arc::new(ArtCache::new(layers.clone())),
            layers,
            readings,
            choices,
        };
        let demo =
            catalogue.choices.demo.as_ref().and_then(|(ship, era)| Some((catalogue.resolve_name(ship).ok()?, *era)));
        let demo = demo.and_then(|(ship, era)| Some((catalogue.definitions.ships.get(&ship)?.name.at.origin(), era)));
        catalogue.detected.overrule(&catalogue.layers, catalogue.choices.era, demo);
        catalogue
    }

    /// The data's own hits and explosions, which are read when they are first asked for.
    pub(crate) fn bursts(&self) -> &Arc<Bursts> {
        self.bursts.get_or_init(|| Arc::new(Bursts::load(&self.layers, &self.era().rules())))
    }

    /// Each data file that could be read, and that no higher layer covers.
    pub(crate) fn files(&self) -> impl Iterator<Item = &Arc<DataFile>> {
        self.readings.good.values()
    }

    pub(crate) fn file(&self, path: &str) -> Option<&Arc<DataFile>> {
        self.readings.good.get(path)
    }

    /// Whether what the file at `origin` defines is listed for the user. Under `--data`, the built-in fleet is not.
    pub(crate) fn lists(&self, origin: &Origin) -> bool {
        self.layers.layer_of(origin).map_or(!origin.built_in, |layer| layer.is_listed)
    }

    pub(crate) fn ships(&self) -> impl Iterator<Item = &Arc<Ship>> {
        self.definitions.ships.values().filter(|ship| self.lists(ship.name.at.origin()))
    }

    pub(crate) fn listed_vehicles(&self) -> impl Iterator<Item = (&String, &Arc<Vehicle>)> {
        self.vehicles.iter().filter(|(_, vehicle)| self.lists(vehicle.at.origin()))
    }

    /// Whether every file that the one at `origin` may name is here, so that a name which leads nowhere is a mistake.
    /// A plugin that is opened without its game may be naming something of the game's.
    pub(crate) fn is_complete_for(&self, origin: &Origin) -> bool {
        self.detected.has_base_game || self.layers.is_of_fleet(origin)
    }

    /// The outfits on offer to `ship`.
    pub(crate) fn outfits_for(&self, ship: &Ship) -> impl Iterator<Item = &Arc<Outfit>> {
        let origin = ship.name.at.origin().clone();
        self.definitions.outfits.values().filter(move |outfit| self.offers(outfit.name.at.origin(), &origin))
    }

    /// Whether what the file at `offered` defines is on offer to the file at `to`.
    pub(crate) fn offers(&self, offered: &Origin, to: &Origin) -> bool {
        !self.detected.has_base_game || self.layers.are_on_one_side(to, offered)
    }

    /// The era that the file at `origin` is read by.
    pub(crate) fn era_of(&self, origin: &Origin) -> Era {
        self.era_and_reason(origin).0
    }

    pub(crate) fn era_and_reason(&self, origin: &Origin) -> (Era, &str) {
        self.detected.of_file(&self.layers, origin)
    }

    /// The era by which the art of `ship` is found and read.
    pub(crate) fn art_era(&self, ship: &Ship) -> Era {
        self.detected.of_art(&self.layers, ship.name.at.origin())
    }

    pub(crate) fn rules_of(&self, ship: &Ship) -> Rules {
        self.rules_at(ship.name.at.origin())
    }

    /// The rules of the file at `origin`: those of its era, with its data's own constants.
    pub(crate) fn rules_at(&self, origin: &Origin) -> Rules {
        self.libraries.of(origin).definitions.rules(self.era_of(origin))
    }

    /// The file that holds the vehicles of `army`: the one that the army names, or else `home`, which is its own file.
    pub(crate) fn designs_for(&self, army: &Army, home: &Arc<DataFile>) -> Reading {
        let Some(href) = &army.href else { return Ok(home.clone()) };
        let origin = href.at.origin();
        let in_force = |path: String| self.readings.latest(&path);
        // Dirtside files follow no layout, so an army may name a file in another layer, or outside them all.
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
    pub(crate) fn armies_drawing_on(&self, path: &str) -> Vec<(&Arc<DataFile>, &Army)> {
        let all = self.files().flat_map(|file| file.dirtside.armies.iter().map(move |army| (file, &**army)));
        let mut armies: Vec<_> = all
            .filter(|(file, army)| self.designs_for(army, file).is_ok_and(|designs| designs.source.origin.path == path))
            .collect();
        armies.sort_by_key(|&(file, _)| &file.source.origin.path);
        armies
    }
}

/// Gives each vehicle a name of its own. Two files may use one name, so the topmost keeps it and the others are
/// numbered.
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
