//! The things that a name in a file can refer to: which there are, and where each is defined.

use super::Catalogue;
use crate::data::{
    art::picture::is_picture,
    naev::{Definition, ModelName, Purpose},
    names::GOODS,
    prelude::*,
};

impl Referent {
    /// Where the file called `name` may be, if this is a kind of file.
    pub fn search(self, name: &str, era: Era) -> Option<Search> {
        match self {
            Self::Sound => Some(Search::sound(name, era)),
            Self::Image(folder) => Some(Search::image(folder, name)),
            Self::Script => Some(Search::script(name)),
            Self::ShipScript => Some(Search::ship_script(name)),
            _ => None,
        }
    }
}

impl Catalogue {
    /// Where the sound `name` may be, by the era of the file that names it.
    pub(crate) fn sound(&self, name: &At<String>) -> Search {
        Search::sound(name, self.era_of(name.at.origin()))
    }

    /// Every name that there is for `referent`. A picture's has its extension, and a sound's has none.
    pub(crate) fn names_of(&self, referent: Referent) -> Vec<&str> {
        fn keys<V>(table: &BTreeMap<String, V>) -> Vec<&str> {
            table.keys().map(String::as_str).collect()
        }
        let definitions = &self.definitions;
        let within = |folder: &str| {
            let start = folder.len();
            self.layers.list(folder).into_iter().map(move |path| &path[start..])
        };
        match referent {
            Referent::Outfit => keys(&definitions.outfits),
            Referent::Ship => keys(&definitions.ships),
            Referent::Trail => keys(&definitions.trails),
            Referent::SlotProperty => keys(&definitions.slots),
            Referent::Faction => keys(&definitions.factions),
            Referent::Licence => keys(&definitions.licences),
            Referent::DamageType => keys(&definitions.damage_types),
            Referent::Effect => keys(&definitions.effects),
            Referent::Vehicle => keys(&self.vehicles),
            Referent::Goods => GOODS.into_iter().flat_map(|kind| self.names_of(kind)).collect(),
            Referent::Spfx
            | Referent::System
            | Referent::Spob
            | Referent::List
            | Referent::Commodity
            | Referent::Unidiff => self.charted(referent).map(keys).unwrap_or_default(),
            Referent::Sound => within("snd/sounds/").filter_map(|name| Some(name.rsplit_once('.')?.0)).collect(),
            Referent::Image("") => self.layers.list("gfx/").into_iter().collect(),
            Referent::Image(folder) => within(&format!("{folder}/")).collect(),
            Referent::Script => within("").filter(|name| name.ends_with(".lua")).collect(),
            Referent::ShipScript => within("ships/lua/").collect(),
            Referent::Body => Vec::new(),
        }
    }

    /// The names for `referent` that make sense in `element`, in the file at `origin`.
    pub(crate) fn names_for(&self, referent: Referent, element: &str, origin: &Origin, era: Era) -> Vec<&str> {
        let offered = |other: &Origin| self.offers(other, origin);
        let is_offered = |name: &&str| self.place_of(referent, name).is_none_or(|at| offered(at.origin()));
        let is_ammunition = |name: &str| matches!(self.definitions.outfits[name].purpose, Purpose::Ammunition(_));
        let all = self.names_of(referent).into_iter().filter(is_offered);
        let mut names = match referent {
            Referent::Body => self.bodies(element, offered, era),
            Referent::Outfit => all.filter(|name| is_ammunition(name) == (element == "ammo")).collect(),
            // 0.8 adds the extension itself.
            Referent::Image(_) if era == Era::V0_8 => all.filter_map(|name| name.strip_suffix(".png")).collect(),
            _ => all.collect(),
        };
        names.dedup();
        names
    }

    /// The sheets and models that a ship can name in `element`.
    fn bodies<'a>(&'a self, element: &str, offered: impl Fn(&Origin) -> bool, era: Era) -> Vec<&'a str> {
        let is_offered = |path: &&str| self.layers.origin(path).is_some_and(|origin| offered(&origin));
        let files = |folder| self.layers.list(folder).into_iter().filter(is_offered);
        let pictures = files("gfx/ship/").filter(|path| is_picture(path));
        if !element.eq_ignore_ascii_case("gfx") {
            return pictures.filter_map(|path| path.strip_prefix("gfx/")).collect();
        }
        let stem = |path: &'a str| Some(layers::file_name(path).rsplit_once('.')?.0);
        let sheets = pictures.filter_map(stem).filter(|stem| !stem.ends_with("_engine") && !stem.ends_with("_comm"));
        let reads_models = era.rules().model_name != ModelName::NoModels;
        let models = files("gfx/ship3d/").filter(|path| reads_models && path.ends_with(".gltf")).filter_map(stem);
        let mut all: Vec<&str> = sheets.chain(models).collect();
        all.sort_unstable();
        all
    }

    /// Whether `name` is one of [`Self::names_of`], or the name of a file that is there.
    pub(crate) fn defines(&self, referent: Referent, name: &str) -> bool {
        match referent {
            Referent::Trail => self.definitions.trails.contains_key(name),
            Referent::Faction => self.definitions.factions.contains_key(name),
            Referent::DamageType => self.definitions.damage_types.contains_key(name),
            _ => self.place_of(referent, name).is_some(),
        }
    }

    /// Where `name` is defined, or the start of the file that it names. A [`Referent::Body`] has no one place.
    pub(crate) fn place_of(&self, referent: Referent, name: &str) -> Option<Location> {
        let definitions = &self.definitions;
        if let Some(search) = referent.search(name, self.era()) {
            return Some(self.layers.origin(&search.find(&self.layers)?)?.location());
        }
        let defined = match referent {
            Referent::Outfit => &definitions.outfits.get(name)?.name,
            Referent::Ship => &definitions.ships.get(name)?.name,
            Referent::SlotProperty => &definitions.slots.get(name)?.name,
            Referent::Licence => &definitions.licences.get(name)?.name,
            Referent::Trail | Referent::Faction | Referent::DamageType => return self.find_in_files(referent, name),
            Referent::Effect => &definitions.effects.get(name)?.name,
            Referent::Vehicle => &self.vehicles.get(name)?.name,
            Referent::Goods => return self.place_of(self.goods_named(name)?, name),
            _ => return self.charted(referent)?.get(name).cloned(),
        };
        Some(defined.at.clone())
    }

    /// The kind of thing that an item of this `name` in a list of goods is.
    pub(crate) fn goods_named(&self, name: &str) -> Option<Referent> {
        GOODS.into_iter().find(|kind| self.defines(*kind, name))
    }

    fn find_in_files(&self, referent: Referent, name: &str) -> Option<Location> {
        let all = self.files().flat_map(|file| file.definitions.iter().map(move |definition| (file, definition)));
        let places = all.filter_map(|(file, definition)| match (definition, referent) {
            (Definition::Trail(trail), Referent::Trail) if *trail.name == name => Some(trail.name.at.clone()),
            (Definition::Faction(own, _), Referent::Faction) if **own == name => Some(own.at.clone()),
            (Definition::DamageType(own, _), Referent::DamageType) if own == name => Some(file.source.at(0..0)),
            _ => None,
        });
        places.max_by_key(|at| at.origin().layer_index)
    }

    /// Whether the game's own files under `prefix` are here. An extract of its data may lack whole folders.
    pub(crate) fn game_has(&self, prefix: &str) -> bool {
        self.layers.games().any(|game| game.holds(prefix))
    }
}
