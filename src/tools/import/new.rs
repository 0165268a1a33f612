//! A new ship from an artist's file, with the numbers and slots of one that exists.

use std::{
    borrow::Cow,
    io,
    path::{Path, PathBuf},
    sync::Arc,
};

use super::{
    Art, Hull, Nose, Progress,
    art_files::ArtFiles,
    recipe::{Recipe, resolved},
    sale::Sale,
    ship_text::ShipText,
};
use crate::{
    base::{
        diagnostic::{counted, quoted},
        limits,
        shown::Shown,
        user_files,
    },
    data::{
        art::Search,
        catalogue::{Catalogue, Readings},
        layers::{self, Role},
        naev::{Era, Grid, ModelName, Ship},
    },
    model::blueprint::Look,
    tools::{
        manifest::write_manifests,
        needs::Needs,
        rewrite::{self, Rewrite},
    },
};

/// Shipyards that are named when a ship goes on sale.
const NAMED_SHIPYARDS: usize = 3;

/// What is asked for. Whatever is left out follows from the art, or from the ship that it is like.
#[derive(Clone)]
pub(crate) struct NewShip {
    pub name: String,
    pub art: Arc<Art>,
    pub like: Arc<Ship>,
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
    /// The first is its XML.
    pub rewrites: Vec<Rewrite>,
    /// What was made, and how to find it in the game, a sentence to a line.
    pub report: Vec<String>,
    /// The name and era of the manifests that the plugin is given if it has none. A game's own folder gets none.
    manifests: Option<(PathBuf, String, Era)>,
}

/// Why a ship was not made.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Refusal {
    /// Overwriting would get past this.
    #[error("{0}")]
    InTheWay(String),
    #[error("{0}")]
    Other(String),
}

impl From<String> for Refusal {
    fn from(why: String) -> Self {
        Self::Other(why)
    }
}

impl From<io::Error> for Refusal {
    fn from(error: io::Error) -> Self {
        Self::Other(error.to_string())
    }
}

/// `name` as a ship would have it, unless it cannot be one or is taken.
pub(crate) fn free_name<'a>(catalogue: &Catalogue, name: &'a str) -> Result<&'a str, String> {
    let name = one_line(name).ok_or("give the ship a name, on one line")?;
    if catalogue.has_craft(name) { Err(format!("there is already a ship named {}", quoted(name))) } else { Ok(name) }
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

    pub fn hull(&self, catalogue: &Catalogue) -> Result<Hull, String> {
        let may_be_a_model = !self.sprites && self.era(catalogue).rules().model_name != ModelName::NoModels;
        Hull::new(&self.art, self.nose.unwrap_or(self.art.nose), &self.like, may_be_a_model)
    }

    /// The ship of this name that the plugin already has.
    pub fn namesake<'a>(&self, catalogue: &'a Catalogue) -> Option<&'a Arc<Ship>> {
        catalogue
            .definitions
            .ships
            .get(self.name.trim())
            .filter(|ship| self.holds(catalogue, &ship.name.at.origin().path))
    }

    /// Whether the file in force at `path` is the plugin's.
    fn holds(&self, catalogue: &Catalogue, path: &str) -> bool {
        let layer = catalogue.layers.origin(path).and_then(|origin| catalogue.layers.at_height(origin.height));
        layer.is_some_and(|layer| layer.place == resolved(&self.plugin))
    }

    /// Works out every file, and writes none.
    pub fn make(&self, catalogue: &Catalogue, progress: Progress) -> Result<Made, Refusal> {
        let catalogue = &*with_plugin(catalogue, &self.plugin)?;
        let (name, era, size) = (self.name.trim(), self.era(catalogue), self.size(catalogue));
        let namesake = self.namesake(catalogue);
        match namesake {
            Some(_) if self.overwrite => {}
            Some(_) => {
                return Err(Refusal::InTheWay(format!(
                    "{} already has a ship named {}",
                    self.plugin.shown(),
                    quoted(name)
                )));
            }
            None => drop(free_name(catalogue, name)?),
        }
        let stem = self.stem(catalogue, era);
        let path = namesake.map_or(format!("ships/{stem}.xml"), |ship| ship.name.at.origin().path.clone());
        let grid = self.art.frames().map(|(grid, _)| grid).or(self.grid).unwrap_or(self.like.art.grid);
        let mut hull = self.hull(catalogue)?;
        let mut report = vec![self.summary(&hull, era, size, grid), hull.placement()];
        report.extend(hull.name_trails(catalogue, &self.like));

        let text = ShipText { name, stem: &stem, hull: &hull, size, grid, era }.like(catalogue, &self.like);
        let mut files = vec![(path, text.map_err(|problem| problem.to_string())?.encode())];
        files.extend(ArtFiles::named(&stem, era, hull.stays_a_model).of(&hull, size, grid, progress)?);
        let replacing = |(path, bytes): (String, Vec<u8>)| Rewrite::replacing(self.plugin.join(path), Some(bytes));
        let stale = namesake.map(|old| self.stale_art(catalogue, old, &files)).unwrap_or_default();
        let mut rewrites: Vec<Rewrite> = files.into_iter().map(replacing).collect::<io::Result<_>>()?;
        if let Some(there) = rewrites.iter().find(|rewrite| rewrite.before.is_some() && !self.overwrite) {
            return Err(Refusal::InTheWay(format!("{} is there already", there.shown)));
        }

        let sale = Sale::beside(&catalogue.layers, &self.like.name, name);
        report.extend(self.directions(&sale, era));
        let mut needs = Needs::new(catalogue);
        needs.all_but_art_of(&self.like);
        hull.emitters.iter().for_each(|(trail, _)| needs.trail(trail));
        let removals = stale.into_iter().map(|place| Rewrite::replacing(place, None));
        for rewrite in sale.files.into_iter().map(replacing).chain(removals) {
            rewrites.push(rewrite?);
        }
        rewrites.extend(needs.taken_along(&self.plugin)?);
        rewrites.push(Recipe::write(&self.plugin, name, &hull)?);
        let is_game =
            catalogue.layers.iter().any(|layer| layer.role == Role::Game && layer.place == resolved(&self.plugin));
        let manifests = (!is_game).then(|| (self.plugin.clone(), name.to_owned(), era));
        Ok(Made { rewrites, report, manifests })
    }

    /// A plain name for its files, under which they replace no other ship's, no other layer's, and not the artist's own.
    fn stem(&self, catalogue: &Catalogue, era: Era) -> String {
        let plain: String = self.name.chars().map(|c| if c.is_ascii() { c } else { ' ' }).collect();
        let plain = user_files::file_stem(&plain);
        let own = self.namesake(catalogue).map(|ship| ship.name.at.origin().path.as_str());
        let others = || catalogue.definitions.ships.values().filter(|ship| *ship.name != self.name.trim());
        let art = resolved(&self.art.file);
        let is_free = |stem: &String| {
            let xml = format!("ships/{stem}.xml");
            let is_theirs = |path: String| {
                let found = Search::image("", &path).find(&catalogue.layers);
                found.is_some_and(|found| !self.holds(catalogue, &found)) || resolved(&self.plugin.join(path)) == art
            };
            (own.is_some() || !catalogue.layers.has(&xml))
                && others().all(|ship| ship.art.gfx.as_deref() != Some(stem))
                && ![false, true]
                    .into_iter()
                    .flat_map(|is_model| ArtFiles::named(stem, era, is_model).paths())
                    .any(is_theirs)
        };
        let mut stems = (1..).map(|number| if number == 1 { plain.clone() } else { format!("{plain}_{number}") });
        stems.find(is_free).unwrap_or_default()
    }

    /// The art in the plugin that only `old` used, and that none of the new `files` replaces. A model would hide a sheet.
    fn stale_art(&self, catalogue: &Catalogue, old: &Ship, files: &[(String, Vec<u8>)]) -> Vec<PathBuf> {
        let (mut own, mut shared) = (Needs::new(catalogue), Needs::new(catalogue));
        own.art_of(old);
        let neighbours = catalogue
            .ships()
            .filter(|ship| *ship.name != *old.name && self.holds(catalogue, &ship.name.at.origin().path));
        neighbours.for_each(|ship| shared.art_of(ship));
        let is_stale = |path: &&String| {
            ["gfx/ship", "collision/"].iter().any(|folder| path.starts_with(folder))
                && self.holds(catalogue, path)
                && files.iter().all(|(new, _)| new != *path)
        };
        let places = own.paths.difference(&shared.paths).filter(is_stale).map(|path| self.plugin.join(path));
        // The artist's own files may lie in the plugin too, and only what was made here is known not to be among them.
        let was_made_here = Recipe::read(&self.plugin, &old.name).is_ok_and(|recipe| recipe.is_some());
        places.filter(|place| was_made_here && resolved(place) != resolved(&self.art.file)).collect()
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

    fn directions(&self, sale: &Sale, era: Era) -> Vec<String> {
        let (plugin, like) = (self.plugin.shown(), &*self.like.name);
        let install = match layers::user_plugin_folder().filter(|_| era.rules().manifest.is_some()) {
            None => {
                format!("{} loads no plugins, so copy what is in {plugin} into the game's `dat` folder.", era.game())
            }
            Some(folder) if resolved(&self.plugin).parent() == Some(&resolved(&folder)) => {
                "The game loads the plugin when it next starts.".to_owned()
            }
            Some(folder) => format!("To play it, put {plugin} in {}.", folder.shown()),
        };
        let (named, more) = sale.shipyards.split_at(sale.shipyards.len().min(NAMED_SHIPYARDS));
        let more =
            if more.is_empty() { String::new() } else { format!(" and {}", counted(more.len(), "more shipyard")) };
        let licence = self.like.info.licence.as_ref().map(|licence| format!(", to holders of the {}", **licence));
        let buy = match named {
            [] if sale.files.is_empty() => {
                format!("This data does not sell the {like}, so no shipyard has the new ship.")
            }
            [] => format!("It is on every list of goods that has the {like}."),
            _ => format!("It is sold beside the {like} at {}{more}{}.", named.join(", "), licence.unwrap_or_default()),
        };
        let name = self.name.trim().replace('\\', "\\\\").replace('"', "\\\"");
        let console =
            format!("To be given one, land, press F2 and enter: (player.shipAdd or player.addShip)(\"{name}\")");
        vec![install, buy, console]
    }
}

/// `catalogue` with `plugin` among its layers, if that exists yet.
fn with_plugin<'a>(catalogue: &'a Catalogue, plugin: &Path) -> Result<Cow<'a, Catalogue>, String> {
    if !plugin.exists() {
        return Ok(Cow::Borrowed(catalogue));
    } else if !plugin.is_dir() {
        return Err(format!("{} is not a folder", plugin.shown()));
    }
    let mut layers = catalogue.layers.clone();
    layers.add(plugin).map_err(|problem| problem.to_string())?;
    if layers.iter().len() == catalogue.layers.iter().len() {
        return Ok(Cow::Borrowed(catalogue));
    }
    let readings = Readings::of(&layers, &catalogue.readings);
    Ok(Cow::Owned(Catalogue::index(layers, readings, catalogue.choices.clone(), catalogue.drafts.clone())))
}

impl Made {
    /// Writes all of its files, or none.
    pub fn write(&self) -> io::Result<()> {
        rewrite::write_all(&self.rewrites)?;
        self.manifests.iter().try_for_each(|(plugin, name, era)| write_manifests(plugin, name, *era, 5))
    }
}
