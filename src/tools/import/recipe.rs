//! Which artist's file each ship of a plugin was made from, so that its art can be made again.

use std::{
    collections::BTreeMap,
    path::{self, Component, Path, PathBuf},
};

use serde::{Deserialize, Serialize};

use super::{Hull, Kind, Nose};
use crate::{
    base::storage::{self, Canonical},
    tools::rewrite::Rewrite,
};

/// It is hidden, so the game passes over it and it is not published.
const FILE: &str = ".shakedown-art.toml";
const VERSION: u32 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Recipe {
    /// In the file it is written from the plugin's folder, so that the two can be moved together.
    pub art: PathBuf,
    pub nose: Nose,
    pub kind: Option<Kind>,
}

#[derive(Serialize, Deserialize)]
struct Recipes {
    version: u32,
    #[serde(default)]
    ships: BTreeMap<String, Recipe>,
}

impl Recipes {
    fn of(plugin: &Path) -> Result<Self, String> {
        let file = plugin.join(FILE);
        if !file.exists() {
            return Ok(Self { version: VERSION, ships: BTreeMap::new() });
        }
        let read = storage::read_text(&file).and_then(|source| storage::parse_versioned(&source, VERSION));
        read.map_err(|problem| problem.to_string())
    }
}

impl Recipe {
    pub(super) fn read(plugin: &Path, ship: &str) -> Result<Option<Self>, String> {
        let recipe = Recipes::of(plugin)?.ships.remove(ship);
        Ok(recipe.map(|recipe| Self { art: resolved(&plugin.join(&recipe.art)), ..recipe }))
    }

    /// Notes that `ship` was made from `hull`.
    pub(super) fn write(plugin: &Path, ship: &str, hull: &Hull) -> Result<Rewrite, String> {
        let mut recipes = Recipes::of(plugin)?;
        let art = way_between(&resolved(plugin), &resolved(&hull.art.file)).to_string_lossy().into_owned().into();
        recipes.ships.insert(ship.to_owned(), Self { art, nose: hull.nose, kind: hull.art.kind() });
        let text = toml::to_string(&recipes).map_err(|error| error.to_string())?;
        Rewrite::replacing(plugin.join(FILE), Some(text.into_bytes())).map_err(|error| error.to_string())
    }
}

/// `place` from the root, with the links resolved in as much of it as exists.
pub(super) fn resolved(place: &Path) -> PathBuf {
    let place = path::absolute(place).unwrap_or_else(|_| place.to_owned());
    let through = |start: &Path| {
        Some(start.canonical().ok()?.components().chain(place.strip_prefix(start).ok()?.components()).collect())
    };
    place.ancestors().find_map(through).unwrap_or(place)
}

fn way_between(folder: &Path, file: &Path) -> PathBuf {
    match folder.ancestors().enumerate().find_map(|(up, shared)| Some((up, file.strip_prefix(shared).ok()?))) {
        Some((up, down)) => std::iter::repeat_n(Component::ParentDir, up).chain(down.components()).collect(),
        None => file.to_owned(),
    }
}
