//! The files that a plugin's data refers to, which are packed whatever their kind.

use std::sync::LazyLock;

use regex::Regex;

use super::stray;
use crate::tools::{needs::Needs, prelude::*};

/// Each pattern matches a comment, which names nothing, or else captures a string.
static IN_LUA: LazyLock<Regex> =
    LazyLock::new(|| pattern(r#"--\[=*\[(?s:.*?)\]=*\]|--.*|"([^"\n]*)"|'([^'\n]*)'|\[\[([^\]\n]*)\]\]"#));
static IN_XML: LazyLock<Regex> = LazyLock::new(|| pattern(r#"<!--(?s:.*?)-->|"([^"\n]*)"|'([^'\n<]*)'|>([^<>\n]*)</"#));
static IN_SHADER: LazyLock<Regex> = LazyLock::new(|| pattern(r#"(?m)^\s*#include\s*"([^"\n]*)""#));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is valid")
}

pub(super) struct Referred {
    /// The files that the plugin's ships, outfits and trails depend on, in any layer.
    pub needed: BTreeSet<String>,
    /// Each string in the plugin's scripts and data that may name a file, cut at any `%` where a script fills in the
    /// rest.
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

    /// Collects the strings in the file at `place`, if it is of a kind that can name other files.
    pub fn read_names_in(&mut self, place: &Path) {
        let pattern = match place.extension().and_then(|extension| extension.to_str()) {
            Some("lua") => &IN_LUA,
            Some("xml" | "gltf") => &IN_XML,
            Some("frag" | "vert" | "glsl") => &IN_SHADER,
            _ => return,
        };
        let bytes = storage::read(place, limits::TEXT_BYTES).unwrap_or_default();
        let text = encoding_rs::UTF_8.decode(&bytes).0;
        let strings = pattern.captures_iter(&text).filter_map(|found| found.iter().skip(1).flatten().next());
        let names = strings.filter_map(|string| string.as_str().trim().trim_start_matches('/').split('%').next());
        self.literals.extend(names.filter(|name| name.contains(['.', '/'])).map(str::to_owned));
    }

    /// Whether a script may open the file at `path`. Either a string matches the end of the path, or one matches its
    /// start through its whole folder, as when a script appends the name. A note in one of the game's folders must
    /// match by its end.
    pub fn may_name(&self, path: &str) -> bool {
        let endings = path.match_indices('/').map(|(at, _)| &path[at + 1..]).chain([path]);
        let folder = layers::parent(path);
        let needs_its_name = folder.is_empty() || (stray::is_in_game_folder(path) && stray::is_note(path));
        let starts = (folder.len()..path.len()).filter(|_| !needs_its_name).filter_map(|end| path.get(..end));
        endings.chain(starts).any(|name| self.literals.contains(name))
    }

    /// Whether a file that the data needs lies in the folder at `path`.
    pub fn needs_within(&self, path: &str) -> bool {
        let prefix = format!("{path}/");
        self.needed.range(prefix.clone()..).next().is_some_and(|needed| needed.starts_with(&prefix))
    }
}
