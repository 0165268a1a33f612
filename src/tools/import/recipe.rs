//! A plugin's `.shakedown-art.toml`. It records which artist's file each ship was made from, so that the art can be
//! made again, and which files Shakedown made, so that it never removes any others.

use std::path::Component;

use serde::{Deserialize, Serialize, de::IgnoredAny};
use toml::Spanned;

use super::{Hull, Kind, Nose, Refusal, art_files::File};
use crate::{
    base::{storage::resolved, writer::digest},
    data::names::Mention,
    tools::prelude::*,
};

/// The name starts with a dot so that the game ignores the file and `pack` leaves it out.
const FILE: &str = ".shakedown-art.toml";
/// Version 2 adds `made`.
const VERSION: u32 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) struct Recipe {
    /// The artist's file. It is stored relative to the plugin's folder, so that the two can be moved together.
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
    /// The bytes that were read, so that writing fails if another run has changed the file meanwhile.
    #[serde(skip)]
    read: Option<Vec<u8>>,
}

impl Recipes {
    pub fn of(plugin: &Path) -> Result<Self, Refusal> {
        let file = plugin.join(FILE);
        if !file.exists() {
            return Ok(Self::default());
        }
        let source = storage::read_text(&file)?;
        Ok(Self { read: Some(source.encode()), ..storage::parse_versioned(&source, VERSION)? })
    }

    pub fn get(&self, plugin: &Path, ship: &str) -> Option<Recipe> {
        self.ships.get(ship).map(|recipe| Recipe { art: resolved(&plugin.join(&recipe.art)), ..recipe.clone() })
    }

    /// The artist's files that the ships of `plugin` are made from.
    pub fn sources(plugin: &Path) -> Vec<PathBuf> {
        Self::of(plugin).unwrap_or_default().ships.into_values().map(|recipe| plugin.join(recipe.art)).collect()
    }

    /// Where the recipes in the folder of `layer`, which has this `index`, name their ships.
    pub fn mentions(layer: &Layer, index: usize) -> Vec<Mention> {
        #[derive(Deserialize)]
        struct Names {
            #[serde(default)]
            ships: BTreeMap<Spanned<String>, IgnoredAny>,
        }
        let read = || {
            let origin = Some(layer.origin(FILE, index)).filter(|_| layer.role != Role::File)?;
            let bytes = storage::read(origin.disk.as_ref()?, limits::TEXT_BYTES).ok()?;
            let source = Source::decode(origin, &bytes, encoding_rs::UTF_8).ok()?;
            let Names { ships } = storage::parse_versioned(&source, VERSION).ok()?;
            Some(ships.into_keys().map(|name| Mention::in_toml(Referent::Ship, name, &source, "art recipe")).collect())
        };
        read().unwrap_or_default()
    }

    /// Whether the file at `path` in `plugin` is just as Shakedown made it.
    pub fn made(&self, plugin: &Path, path: &str) -> bool {
        let now = || storage::read(&plugin.join(path), limits::BINARY_BYTES).ok().as_deref().map(digest);
        self.made.get(path).is_some_and(|made| now().as_ref() == Some(made))
    }

    /// Notes that `ship` is made from `hull`.
    pub fn note(&mut self, plugin: &Path, ship: &str, hull: &Hull) {
        let art = relative_path(&resolved(plugin), &resolved(&hull.art.file)).to_string_lossy().into_owned().into();
        self.ships.insert(ship.to_owned(), Recipe { art, nose: hull.nose, kind: hull.art.kind() });
    }

    /// Adds the updated recipes to `change`, with `files` listed as made by Shakedown. Nothing is written if no ship
    /// has a recipe.
    pub(super) fn add_to(mut self, change: &mut Change, plugin: &Path, files: &[File]) -> Result<(), Refusal> {
        if self.ships.is_empty() {
            return Ok(());
        }
        self.version = VERSION;
        self.made.retain(|path, _| plugin.join(path).exists());
        self.made.extend(files.iter().map(|(path, bytes)| (path.clone(), digest(bytes))));
        let text = toml::to_string(&self).map_err(std::io::Error::other)?;
        change.replace(plugin, FILE, self.read, Some(text.into_bytes()));
        Ok(())
    }
}

fn relative_path(folder: &Path, file: &Path) -> PathBuf {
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
            assert_eq!(recipes.get(plugin, "Kite"), Some(recipe));
            assert_eq!(recipes.made(plugin, "sheet.webp"), knows_its_files);
        }
        std::fs::write(plugin.join("sheet.webp"), "repainted").unwrap();
        assert!(!Recipes::of(plugin).unwrap().made(plugin, "sheet.webp"));
    }
}
