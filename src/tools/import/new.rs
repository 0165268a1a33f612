//! A new ship from an artist's file, with the numbers and slots of one that exists.

use super::{
    Art, Hull, Nose, Progress, Refusal,
    art_files::{ArtFiles, File},
    own_art::{other_users, plain_stem},
    recipe::Recipes,
    ship_text::ShipText,
    variant::{inherits_from, text_of_variant},
};
use crate::{
    base::storage::resolved,
    data::naev::ModelName,
    tools::{
        manifest::provide_manifests,
        needs::Needs,
        prelude::*,
        sale::{Sale, Unsold},
    },
};

/// A request for a new ship. An option that is `None` follows from the art, or from the ship that it is `like`.
#[derive(Clone)]
pub(crate) struct NewShip {
    pub name: String,
    pub art: Arc<Art>,
    pub like: Arc<Ship>,
    /// Whether it is of the family of `like`, and inherits from it where the era allows.
    pub is_variant: bool,
    pub plugin: PathBuf,
    pub nose: Option<Nose>,
    pub size: Option<u32>,
    pub grid: Option<Grid>,
    /// Whether a model is rendered to sheets even where the game reads models.
    pub sprites: bool,
    /// Whether a ship of this name in the plugin, and files in the way of this one's, are replaced.
    pub overwrite: bool,
}

/// Every file of a new ship, not yet written.
pub(crate) struct Made {
    pub change: Change,
    /// The ship's XML.
    pub file: PathBuf,
    /// What was made, and how to find it in the game, a sentence to a line.
    pub report: Vec<String>,
}

/// `name` trimmed, if it is valid and no craft has it.
pub(crate) fn free_name<'a>(catalogue: &Catalogue, name: &'a str) -> Result<&'a str, Refusal> {
    let name = one_line(name).ok_or(Refusal::BadName)?;
    if catalogue.has_craft(name) { Err(Refusal::NameTaken(name.to_owned())) } else { Ok(name) }
}

/// `name` without its padding, unless it is empty or has characters that XML cannot hold on a line.
pub(crate) fn one_line(name: &str) -> Option<&str> {
    let is_unfit = |c: char| c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}');
    Some(name.trim()).filter(|name| !name.is_empty() && !name.contains(is_unfit))
}

impl NewShip {
    pub fn era(&self, catalogue: &Catalogue) -> Era {
        catalogue.era_of(self.like.name.at.origin())
    }

    pub fn size(&self, catalogue: &Catalogue) -> u32 {
        let of_like = || Look::of(catalogue, &self.like, &mut Vec::new()).size.round() as u32;
        let size = self.size.or(self.art.frames().map(|(_, size)| size)).unwrap_or_else(of_like);
        size.clamp(*limits::NEW_SIZE.start(), *limits::NEW_SIZE.end())
    }

    pub fn hull(&self, catalogue: &Catalogue) -> Result<Hull, Refusal> {
        let may_be_a_model = !self.sprites && self.era(catalogue).rules().model_name != ModelName::NoModels;
        Hull::new(&self.art, self.nose.unwrap_or(self.art.nose), &self.like, may_be_a_model)
    }

    /// The ship of this name that the plugin already has.
    pub fn namesake<'a>(&self, catalogue: &'a Catalogue) -> Option<&'a Arc<Ship>> {
        let ship = catalogue.definitions.ships.get(self.name.trim())?;
        self.holds(catalogue, &ship.name.at.origin().path).then_some(ship)
    }

    /// The plugin's height among `layers`, unless it does not exist yet.
    fn height_in(&self, layers: &Layers) -> Option<usize> {
        layers.iter().position(|layer| layer.place == resolved(&self.plugin))
    }

    /// Whether the file in force at `path` is the plugin's.
    fn holds(&self, Catalogue { layers, .. }: &Catalogue, path: &str) -> bool {
        layers.origin(path).is_some_and(|origin| Some(origin.layer_index) == self.height_in(layers))
    }

    /// Works out every file, and writes none.
    pub fn make(&self, catalogue: &Catalogue, progress: Progress) -> Result<Made, Refusal> {
        let catalogue = &with_plugin(catalogue, &self.plugin)?;
        let (name, era, size) = (self.name.trim(), self.era(catalogue), self.size(catalogue));
        let namesake = self.namesake(catalogue);
        if namesake.is_none() {
            free_name(catalogue, name)?;
        } else if !self.overwrite {
            let plugin = self.plugin.shown();
            return Err(Refusal::InTheWay(format!("{plugin} already has a ship named {}", quoted(name))));
        }
        let (plugin, mut recipes) = (&self.plugin, Recipes::of(&self.plugin)?);
        let stem = self.stem(catalogue, era, &recipes);
        let path = namesake.map_or(format!("ships/{stem}.xml"), |ship| ship.name.at.origin().path.clone());
        let grid = self.art.frames().map(|(grid, _)| grid).or(self.grid).unwrap_or(self.like.art.grid);
        let mut hull = self.hull(catalogue)?;
        let mut report = vec![self.summary(&hull, era, size, grid), hull.placement()];
        report.extend(hull.name_trails(catalogue, &self.like));
        let heir = self.is_variant.then(|| text_of_variant(catalogue, &self.like, name)).transpose()?;
        let text =
            ShipText { name, stem: &stem, hull: &hull, size, grid, era }.like(catalogue, &self.like, heir.as_ref());
        let xml = (path, text?.encode());
        let art = ArtFiles::named(&stem, era, hull.stays_a_model).of(&hull, size, grid, progress)?;

        let paths: Vec<String> = art.iter().map(|(path, _)| path.clone()).collect();
        if let Some(other) = other_users(catalogue, namesake.map(AsRef::as_ref), &paths).first() {
            return Err(Refusal::ArtInUse(other.clone()));
        } else if let Some(there) =
            paths.iter().chain([&xml.0]).find(|path| !self.overwrite && plugin.join(path).exists())
        {
            return Err(Refusal::InTheWay(format!("{} is there already", plugin.join(there).shown())));
        }
        let mut change = Change::new(format!("Make the {name}"));
        change.made_from(&self.art.inputs);
        for (path, bytes) in [&xml].into_iter().chain(&art) {
            change.put(plugin, path, Some(bytes.clone()))?;
        }
        for path in namesake.map(|old| self.stale_art(catalogue, old, &art, &recipes)).unwrap_or_default() {
            change.put(plugin, &path, None)?;
        }
        let sale = Sale { catalogue, thing: Thing::new(Referent::Ship, name), like: &self.like.name, plugin };
        report.extend(directions(&sale, Some(&mut change), &self.like, era));
        report.extend(self.warnings(catalogue, era));
        let mut needs = Needs::new(catalogue);
        needs.all_but_art_of(&self.like);
        if self.is_variant
            && inherits_from(&self.like, era)
            && catalogue.layers.is_built_in_or_tried_out(self.like.name.at.origin())
        {
            needs.ship(&self.like.name);
        }
        hull.emitters.iter().for_each(|(trail, _)| needs.trail(trail));
        needs.copy_built_in_files(&mut change, plugin)?;
        recipes.note(plugin, name, &hull);
        recipes.add_to(&mut change, plugin, &art)?;
        provide_manifests(&mut change, &catalogue.layers, plugin, name, era, DEFAULT_PRIORITY)?;
        Ok(Made { change, file: plugin.join(xml.0), report })
    }

    /// Warns of ships that inherit from the one being replaced, and of a plugin that is meant for another era.
    fn warnings(&self, catalogue: &Catalogue, era: Era) -> Vec<String> {
        let is_heir = |ship: &&Arc<Ship>| ship.parent.as_ref().is_some_and(|parent| **parent == self.name.trim());
        let heirs = catalogue.definitions.ships.values().filter(is_heir);
        let own = self.height_in(&catalogue.layers).and_then(|height| catalogue.layers.at_index(height));
        let claimed = own.filter(|own| own.supports(era) == Some(false)).and_then(Layer::first_supported);
        let mismatch = claimed.map(|claimed| {
            let advice = "Make it like one of that game's ships, or upgrade the plugin.";
            format!("But {} is for {}, and this ship is not. {advice}", self.plugin.shown(), claimed.game())
        });
        heirs.map(|heir| format!("The {} inherits from it, so check that too.", *heir.name)).chain(mismatch).collect()
    }

    /// Picks a name for the ship's files. They must not replace another ship's art, another layer's files, or anything
    /// that the artist has made or repainted.
    fn stem(&self, catalogue: &Catalogue, era: Era, recipes: &Recipes) -> String {
        let namesake = self.namesake(catalogue).map(AsRef::as_ref);
        let inputs: Vec<PathBuf> = self.art.inputs.iter().map(|input| resolved(input)).collect();
        let is_free = |stem: &String| {
            let paths = [false, true].map(|is_model| ArtFiles::named(stem, era, is_model).paths()).concat();
            let is_theirs = |path: &String| {
                let found = Search::image("", path).find(&catalogue.layers);
                found.is_some_and(|found| !self.holds(catalogue, &found))
                    || inputs.contains(&resolved(&self.plugin.join(path)))
                    || (namesake.is_some() && self.plugin.join(path).exists() && !recipes.made(&self.plugin, path))
            };
            let is_named = |ship: &Arc<Ship>| {
                let gfx = ship.art.gfx.as_ref().filter(|gfx| namesake.is_none_or(|own| !own.owns(&gfx.at)));
                gfx.is_some_and(|gfx| gfx.value == *stem)
            };
            // The game prefers a model, so one left at this path would hide the new sheets.
            let model = format!("gfx/ship3d/{}/{stem}.gltf", self.name.trim());
            (namesake.is_some() || !catalogue.layers.has(&format!("ships/{stem}.xml")))
                && (!catalogue.layers.has(&model) || recipes.made(&self.plugin, &model))
                && !catalogue.definitions.ships.values().any(is_named)
                && !paths.iter().any(is_theirs)
                && other_users(catalogue, namesake, &paths).is_empty()
        };
        user_files::numbered(&plain_stem(&self.name)).find(is_free).unwrap_or_default()
    }

    /// The files to delete with the `old` ship: art that only it used, that is unchanged since Shakedown made it, and
    /// that none of the new `files` replaces.
    fn stale_art(&self, catalogue: &Catalogue, old: &Ship, files: &[File], recipes: &Recipes) -> Vec<String> {
        let mut own = Needs::new(catalogue);
        own.art_of(old);
        let is_stale = |path: &String| {
            recipes.made(&self.plugin, path)
                && files.iter().all(|(new, _)| new != path)
                && self.art.inputs.iter().all(|input| resolved(input) != resolved(&self.plugin.join(path)))
                && other_users(catalogue, Some(old), std::slice::from_ref(path)).is_empty()
        };
        own.paths.into_iter().filter(is_stale).collect()
    }

    fn summary(&self, hull: &Hull, era: Era, size: u32, Grid { columns, rows }: Grid) -> String {
        let form = match hull.stays_a_model {
            true => format!("a model {size} px wide"),
            false => format!("{columns}×{rows} frames of {size} px"),
        };
        let nose = hull.nose.label(self.art.kind().is_none());
        let (name, art) = (self.name.trim(), self.art.describe());
        format!("Made the {name} for {} as {form}, from {art} with its nose pointing {nose}.", era.game())
    }
}

/// Sentences on how to install the plugin and get a new ship in the game. With a `change`, the ship is put on sale in
/// it.
pub(super) fn directions(sale: &Sale, change: Option<&mut Change>, like: &Ship, era: Era) -> Vec<String> {
    let (plugin, installed) = (sale.plugin.shown(), layers::installed_era());
    let install = match layers::user_plugin_folder().filter(|_| era.rules().manifest.is_some()) {
        _ if let Some(installed) = installed.filter(|installed| *installed != era) => format!(
            "The installed {} cannot load it. \
                 For that game, make it like one of that game's own ships, as with `--like Lancelot`.",
            installed.game()
        ),
        None => {
            format!("{} loads no plugins, so copy what is in {plugin} into the game's `dat` folder.", era.game())
        }
        Some(folder) if resolved(sale.plugin).parent() == Some(&resolved(&folder)) => {
            "The game loads the plugin when it next starts.".to_owned()
        }
        Some(folder) => format!("To play it, put {plugin} in {}.", folder.shown()),
    };
    let licence = like.info.licence.as_ref().map(|licence| format!(", to holders of the {}", **licence));
    let buy = change.map(|change| match sale.add_to(change) {
        Ok(whereabouts) => format!("{whereabouts}{}.", licence.unwrap_or_default()),
        Err(Unsold::Already(_, like)) => format!("It is still sold beside the {like}."),
        Err(why) => format!("No shipyard has it, since {why}."),
    });
    let name = sale.thing.name.replace('\\', "\\\\").replace('"', "\\\"");
    let console = format!("To be given one, land, press F2 and enter: (player.shipAdd or player.addShip)(\"{name}\")");
    [Some(install), buy, Some(console)].into_iter().flatten().collect()
}

/// `catalogue` with `plugin` among its layers, if that exists yet.
pub(super) fn with_plugin(catalogue: &Catalogue, plugin: &Path) -> Result<Catalogue, Refusal> {
    let mut layers = catalogue.layers.clone();
    if plugin.is_dir() {
        layers.add(plugin)?;
    } else if plugin.exists() {
        return Err(Refusal::NotAFolder(plugin.to_owned()));
    }
    Ok(if layers.iter().len() == catalogue.layers.iter().len() {
        catalogue.clone()
    } else {
        catalogue.following(layers)
    })
}
