//! The files that a plugin's data refers to, which are packed whatever their kind.

use std::{
    collections::{BTreeSet, HashSet},
    path::Path,
    sync::LazyLock,
};

use regex::Regex;

use crate::{
    base::{limits, storage},
    data::{
        catalogue::Catalogue,
        layers::{self, Layer},
        naev::Definition,
    },
    tools::needs::Needs,
};

/// A quoted string in Lua, TOML or JSON, or the text of an XML element.
static LITERAL: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#""([^"\n]{1,300})"|'([^'\n]{1,300})'|>([^<>\n]{1,300})</"#).expect("the pattern is valid")
});

pub(super) struct Referred {
    /// The files that its ships, outfits and trails rest on, in whatever layer.
    pub needed: BTreeSet<String>,
    /// Each string in its scripts and data, which may be the name of a file that a script opens.
    literals: HashSet<String>,
}

impl Referred {
    pub fn of(catalogue: &Catalogue, plugin: &Layer) -> Self {
        let mut needs = Needs::new(catalogue);
        let own = catalogue.files().filter(|file| file.source.origin.layer == plugin.name);
        for definition in own.flat_map(|file| &file.definitions) {
            match definition {
                Definition::Ship(ship) => needs.ship(&ship.name),
                Definition::Outfit(outfit) => needs.outfit(&outfit.name),
                Definition::Trail(trail) => needs.trail(&trail.name),
                _ => {}
            }
        }
        Self { needed: needs.paths, literals: HashSet::new() }
    }

    /// Takes in the strings of the file at `place`, if it is of a kind that can name others.
    pub fn read_names_in(&mut self, place: &Path) {
        if place.extension().is_some_and(|own| ["lua", "xml", "toml", "gltf"].iter().any(|kind| own == *kind)) {
            let bytes = storage::read(place, limits::TEXT_BYTES).unwrap_or_default();
            let text = encoding_rs::UTF_8.decode(&bytes).0;
            let strings = LITERAL.captures_iter(&text).map(|found| found.extract::<1>().1[0].trim());
            self.literals
                .extend(strings.filter(|it| it.contains(['.', '/'])).map(|it| it.trim_start_matches('/').to_owned()));
        }
    }

    /// Whether the data may name the file at `path`: by the end of its path, or by a folder of the plugin's own making
    /// whose files a script lists or joins names to.
    pub fn may_name(&self, path: &str) -> bool {
        let mut endings = path.match_indices('/').map(|(at, _)| &path[at + 1..]);
        let folder = layers::parent(path);
        let is_named_folder = || [format!("{folder}/"), folder.to_owned()].iter().any(|it| self.literals.contains(it));
        self.needed.contains(path)
            || self.literals.contains(path)
            || endings.any(|ending| self.literals.contains(ending))
            || (!super::stray::is_in_game_folder(path) && is_named_folder())
    }

    /// Whether a file that the data needs lies in the folder at `path`.
    pub fn needs_within(&self, path: &str) -> bool {
        let prefix = format!("{path}/");
        self.needed.range(prefix.clone()..).next().is_some_and(|needed| needed.starts_with(&prefix))
    }
}
