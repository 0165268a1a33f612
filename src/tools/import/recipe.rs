//! Which artist's file each ship of a plugin was made from, so that its art can be made again, and which files
//! Shakedown made, so that it never removes any other.

use std::{
    collections::BTreeMap,
    path::{Component, Path, PathBuf},
    sync::Arc,
};

use serde::{Deserialize, Serialize};

use super::{Hull, Kind, Nose, art_files::File};
use crate::{
    base::{
        diagnostic::Source,
        limits,
        storage::{self, resolved},
        writer::digest,
    },
    tools::change::Change,
};

/// It is hidden, so the game passes over it and it is not published.
const FILE: &str = ".shakedown-art.toml";
/// Version 2 adds `made`.
const VERSION: u32 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Recipe {
    /// In the file it is written from the plugin's folder, so that the two can be moved together.
    pub art: PathBuf,
    pub nose: Nose,
    pub kind: Option<Kind>,
}

#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Recipes {
    version: u32,
    #[serde(default)]
    ships: BTreeMap<String, Recipe>,
    /// The digest of each file of art as it was made, by its path in the plugin.
    #[serde(default)]
    made: BTreeMap<String, String>,
    /// The file as it was read, so that what another run adds meanwhile is not written over.
    #[serde(skip)]
    read: Option<Vec<u8>>,
}

impl Recipes {
    pub fn of(plugin: &Path) -> Result<Self, String> {
        let file = plugin.join(FILE);
        if !file.exists() {
            return Ok(Self::default());
        }
        let parse = |source: Arc<Source>| {
            Ok(Self { read: Some(source.encode()), ..storage::parse_versioned(&source, VERSION)? })
        };
        storage::read_text(&file).and_then(parse).map_err(|problem| problem.to_string())
    }

    pub fn get(&self, plugin: &Path, ship: &str) -> Option<Recipe> {
        self.ships.get(ship).map(|recipe| Recipe { art: resolved(&plugin.join(&recipe.art)), ..recipe.clone() })
    }

    /// The artist's files that the ships of `plugin` are made from.
    pub fn sources(plugin: &Path) -> Vec<PathBuf> {
        Self::of(plugin).unwrap_or_default().ships.into_values().map(|recipe| plugin.join(recipe.art)).collect()
    }

    /// Whether the file at `path` in `plugin` is just as Shakedown made it.
    pub fn made(&self, plugin: &Path, path: &str) -> bool {
        let now = || storage::read(&plugin.join(path), limits::BINARY_BYTES).ok().as_deref().map(digest);
        self.made.get(path).is_some_and(|made| now().as_ref() == Some(made))
    }

    /// Notes that `ship` is made from `hull`.
    pub fn note(&mut self, plugin: &Path, ship: &str, hull: &Hull) {
        let art = way_between(&resolved(plugin), &resolved(&hull.art.file)).to_string_lossy().into_owned().into();
        self.ships.insert(ship.to_owned(), Recipe { art, nose: hull.nose, kind: hull.art.kind() });
    }

    /// Has `change` write these recipes, with `files` among what was made. A plugin with no recipe gets no file.
    pub(super) fn add_to(mut self, change: &mut Change, plugin: &Path, files: &[File]) -> Result<(), String> {
        if self.ships.is_empty() {
            return Ok(());
        }
        self.version = VERSION;
        self.made.retain(|path, _| plugin.join(path).exists());
        self.made.extend(files.iter().map(|(path, bytes)| (path.clone(), digest(bytes))));
        let text = toml::to_string(&self).map_err(|error| error.to_string())?;
        change.replace(plugin, FILE, self.read, Some(text.into_bytes()));
        Ok(())
    }
}

fn way_between(folder: &Path, file: &Path) -> PathBuf {
    match folder.ancestors().enumerate().find_map(|(up, shared)| Some((up, file.strip_prefix(shared).ok()?))) {
        Some((up, down)) => std::iter::repeat_n(Component::ParentDir, up).chain(down.components()).collect(),
        None => file.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_version_opens_and_only_an_untouched_file_counts_as_made() {
        let plugin = tempfile::tempdir().unwrap();
        let plugin = &resolved(plugin.path());
        std::fs::write(plugin.join("sheet.webp"), "").unwrap();
        for (text, knows_its_files) in [
            (include_str!("../../../tests/fixtures/recipes-1.toml"), false),
            (include_str!("../../../tests/fixtures/recipes-2.toml"), true),
        ] {
            std::fs::write(plugin.join(FILE), text).unwrap();
            let recipes = Recipes::of(plugin).unwrap();
            let recipe = Recipe { art: plugin.join("kite.png"), nose: Nose::Up, kind: Some(Kind::Picture) };
            assert_eq!(
                (recipes.get(plugin, "Kite"), recipes.made(plugin, "sheet.webp")),
                (Some(recipe), knows_its_files)
            );
        }
        std::fs::write(plugin.join("sheet.webp"), "repainted").unwrap();
        assert!(!Recipes::of(plugin).unwrap().made(plugin, "sheet.webp"));
    }
}
