//! Follows the game's own outfits to their new names, wherever a plugin names them.
//!
//! The names are those that the game gives to the outfits in an old saved game.

use super::{FileEdit, Upgrader, lasts};
use crate::{
    data::naev::Era::{V0_11, V0_12, V0_13},
    tools::prelude::*,
};

/// Each outfit that only changed its name, with the first era that has the new one. Earlier eras come first.
const RENAMED: &[(Era, &str, &str)] = &[
    (V0_11, "Nexus Bolt 3500 Engine", "Nexus Bolt 3000 Engine"),
    (V0_11, "Nexus Dart 150 Engine", "Nexus Dart 160 Engine"),
    (V0_11, "Unicorp D-4 Light Plating", "Unicorp D-9 Light Plating"),
    (V0_11, "Unicorp D-12 Medium Plating", "Unicorp D-23 Medium Plating"),
    (V0_11, "Unicorp D-24 Medium Plating", "Unicorp D-38 Medium Plating"),
    (V0_11, "Unicorp D-48 Heavy Plating", "Unicorp D-58 Heavy Plating"),
    (V0_11, "Unicorp D-68 Heavy Plating", "Unicorp D-72 Heavy Plating"),
    (V0_11, "Unicorp Eagle 7000 Engine", "Unicorp Eagle 6500 Engine"),
    (V0_11, "Unicorp Falcon 1300 Engine", "Unicorp Falcon 1400 Engine"),
    (V0_11, "Unicorp Hawk 350 Engine", "Unicorp Hawk 360 Engine"),
    (V0_12, "Unicorp PT-500 Core System", "Unicorp PT-440 Core System"),
    (V0_12, "Unicorp PT-2200 Core System", "Unicorp PT-1750 Core System"),
    (V0_13, "Adaptive Stealth Plating", "Adaptive Camouflage Plating"),
    (V0_13, "Auxiliary Proccessing Unit I", "Auxiliary Processing Unit I"),
    (V0_13, "Auxiliary Proccessing Unit II", "Auxiliary Processing Unit II"),
    (V0_13, "Auxiliary Proccessing Unit III", "Auxiliary Processing Unit III"),
    (V0_13, "Auxiliary Proccessing Unit IV", "Auxiliary Processing Unit IV"),
    (V0_13, "Avatar of Sirichana", "Avatar of the Sirichana"),
    (V0_13, "Camouflage Burster", "Stealth Burster"),
    (V0_13, "Nexus Heavy Stealth Plating", "Nexus Phantasm Weave"),
    (V0_13, "Nexus Medium Stealth Plating", "Nexus Ghost Weave"),
    (V0_13, "Nexus Stealth Coating", "Nexus Concealment Coating"),
    (V0_13, "Nexus Ultralight Stealth Plating", "Nexus Shadow Weave"),
    (V0_13, "Ratchet Point Defense", "Ratchet Point Defence"),
    (V0_13, "S&K Heavy Combat Plating", "S&K War Plating"),
    (V0_13, "S&K Medium Combat Plating", "S&K Battle Plating"),
    (V0_13, "S&K Ultralight Combat Plating", "S&K Skirmish Plating"),
];

/// Each heavy core that 0.13 dropped, and the lighter one of which a pair takes its place.
const PAIRED: &[(&str, &str)] = &[
    ("Krain Patagium Engine", "Krain Patagium Twin Engine"),
    ("Melendez Buffalo XL Engine", "Melendez Buffalo Engine"),
    ("Melendez Mammoth XL Engine", "Melendez Mammoth Engine"),
    ("Melendez Ox XL Engine", "Melendez Ox Engine"),
    ("Milspec Orion 3701 Core System", "Milspec Orion 2301 Core System"),
    ("Milspec Orion 5501 Core System", "Milspec Orion 4801 Core System"),
    ("Milspec Orion 9901 Core System", "Milspec Orion 8601 Core System"),
    ("Milspec Thalos 3602 Core System", "Milspec Thalos 2202 Core System"),
    ("Milspec Thalos 5402 Core System", "Milspec Thalos 4702 Core System"),
    ("Milspec Thalos 9802 Core System", "Milspec Thalos 8502 Core System"),
    ("Nexus Arrow 1400 Engine", "Nexus Arrow 700 Engine"),
    ("Nexus Bolt 6500 Engine", "Nexus Bolt 3000 Engine"),
    ("Nexus Dart 360 Engine", "Nexus Dart 160 Engine"),
    ("Nexus Light Stealth Plating", "Nexus Shadow Weave"),
    ("S&K Light Combat Plating", "S&K Skirmish Plating"),
    ("S&K Medium-Heavy Combat Plating", "S&K Battle Plating"),
    ("S&K Superheavy Combat Plating", "S&K War Plating"),
    ("Tricon Cyclone II Engine", "Tricon Cyclone Engine"),
    ("Tricon Typhoon II Engine", "Tricon Typhoon Engine"),
    ("Tricon Zephyr II Engine", "Tricon Zephyr Engine"),
    ("Unicorp D-9 Light Plating", "Unicorp D-2 Light Plating"),
    ("Unicorp D-38 Medium Plating", "Unicorp D-23 Medium Plating"),
    ("Unicorp D-72 Heavy Plating", "Unicorp D-58 Heavy Plating"),
    ("Unicorp Eagle 6500 Engine", "Unicorp Eagle 3000 Engine"),
    ("Unicorp Falcon 1400 Engine", "Unicorp Falcon 700 Engine"),
    ("Unicorp Hawk 360 Engine", "Unicorp Hawk 160 Engine"),
    ("Unicorp PT-68 Core System", "Unicorp PT-16 Core System"),
    ("Unicorp PT-310 Core System", "Unicorp PT-200 Core System"),
    ("Unicorp PT-1750 Core System", "Unicorp PT-440 Core System"),
];

/// What takes the place of one of the game's outfits.
#[derive(Clone, Copy)]
pub(super) struct Replacement {
    pub name: &'static str,
    /// Whether it takes two, in a main and a secondary slot.
    pub is_pair: bool,
}

/// The rows of both tables, earlier eras first.
fn rows() -> impl Iterator<Item = (Era, &'static str, Replacement)> {
    let renamed = RENAMED.iter().map(|&(since, old, name)| (since, old, Replacement { name, is_pair: false }));
    renamed.chain(PAIRED.iter().map(|&(old, name)| (V0_13, old, Replacement { name, is_pair: true })))
}

impl Replacement {
    /// What `era` has in place of the outfit `name`, for the layer named `plugin`. An outfit that the data will still
    /// have is not replaced, whatever the tables say.
    fn of(name: &str, era: Era, catalogue: &Catalogue, plugin: &str) -> Option<Self> {
        let is_kept = |name: &str, since: Era| {
            let outfit = catalogue.definitions.outfits.get(name);
            let layer = outfit.and_then(|outfit| catalogue.layers.layer_of(outfit.name.at.origin()));
            layer.is_some_and(|layer| lasts(layer, since, catalogue, plugin))
        };
        rows().fold(None, |found: Option<Self>, (since, old, next)| {
            let is_named = old == found.map_or(name, |found| found.name);
            if is_named && since <= era && !is_kept(old, since) { Some(next) } else { found }
        })
    }

    /// What replaces the outfit in `slot`, an element of the ship being edited.
    pub fn in_slot(slot: &Element, edit: &FileEdit, catalogue: &Catalogue) -> Option<Self> {
        Self::of(&slot.text, edit.to, catalogue, &edit.document.source.origin.layer)
    }
}

/// Gives the outfits that a ship is sold with their new names.
pub(super) fn rename_outfits(edit: &mut FileEdit, catalogue: &Catalogue) {
    let slots = ["slots", "intrinsics"].into_iter().filter_map(|path| edit.get(path)).flat_map(|group| &group.children);
    let rename = |slot| Some(edit.document.set_text(slot, Replacement::in_slot(slot, edit, catalogue)?.name));
    let splices = slots.filter_map(rename).flatten().collect();
    edit.splice(splices);
}

/// A task for each place where a script, a shop's list or the like names a replaced outfit. These are not rewritten,
/// since a script may be comparing the name with an old saved one, or may have to give two.
pub(super) fn mentions(upgrader: &Upgrader) -> Vec<Diagnostic> {
    let (layer, game) = (upgrader.layer(), upgrader.to.game());
    let mut replaced = Vec::new();
    for (_, old, _) in rows() {
        let Some(new) = Replacement::of(old, upgrader.to, &upgrader.catalogue, &layer.name) else { continue };
        let what =
            format!("{game} has {}`{}` in place of `{old}`", if new.is_pair { "a pair of " } else { "" }, new.name);
        replaced.push((old, what));
    }
    let is_art = |path: &str| path.starts_with("gfx/") || path.starts_with("collision/");
    let mut tasks = Vec::new();
    for source in upgrader.sources(|path| path.ends_with(".lua") || (path.ends_with(".xml") && !is_art(path))) {
        for (old, what) in &replaced {
            tasks.extend(source.whole_names(old).map(|at| Diagnostic::new(Code::WrongEra, &at, what)));
        }
    }
    tasks
}
