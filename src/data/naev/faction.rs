//! Reads as much of a faction as the shipyard and scripts need.

use super::Entry;
use crate::base::diagnostic::At;

/// The game's colour names, in sRGB.
const COLOURS: &[(&str, [f32; 3])] = &[
    ("white", [1.0, 1.0, 1.0]),
    ("black", [0.0, 0.0, 0.0]),
    ("silver", [0.75, 0.75, 0.75]),
    ("green", [0.2, 0.8, 0.2]),
    ("darkgreen", [0.1, 0.5, 0.1]),
    ("red", [0.8, 0.2, 0.2]),
    ("darkred", [0.6, 0.1, 0.1]),
    ("orange", [0.9, 0.7, 0.1]),
    ("gold", [1.0, 0.84, 0.0]),
    ("yellow", [0.8, 0.8, 0.0]),
    ("blue", [0.2, 0.2, 0.8]),
    ("darkblue", [0.1, 0.1, 0.6]),
    ("midnightblue", [0.1, 0.1, 0.4]),
    ("lightblue", [0.4, 0.4, 1.0]),
    ("cyan", [0.0, 1.0, 1.0]),
    ("aqua", [0.0, 0.75, 1.0]),
    ("purple", [0.9, 0.1, 0.9]),
    ("darkpurple", [0.68, 0.18, 0.64]),
    ("brown", [0.59, 0.28, 0.0]),
    ("primered", [1.0, 0.0, 0.0]),
    ("primegreen", [0.0, 1.0, 0.0]),
    ("primeblue", [0.0, 0.0, 1.0]),
];

pub(super) fn name(faction: Entry) -> Option<At<String>> {
    faction.get("@name").some_text().or_else(|| faction.get("name").some_text())
}

/// The colour of a `<faction>`, by name or else by its `r`, `g` and `b`.
fn colour(faction: Entry) -> Option<[f32; 3]> {
    let colour = faction.get("colour");
    let name = colour.text()?.to_lowercase();
    if name.is_empty() {
        return Some(["@r", "@g", "@b"].map(|channel| colour.get(channel).number() as f32));
    }
    let grey =
        name.strip_prefix("grey").and_then(|level| level.parse::<u8>().ok()).map(|level| [f32::from(level) / 100.0; 3]);
    grey.or_else(|| COLOURS.iter().find(|(known, _)| *known == name).map(|(_, colour)| *colour))
}

/// What the shop and scripts need of a faction.
#[derive(Clone, Debug, Default)]
pub(crate) struct Faction {
    pub colour: Option<[f32; 3]>,
    /// The player's reputation with it at the start.
    pub reputation: f64,
    /// The stem of the script that fits its pilots' ships.
    pub equip: Option<String>,
    pub allies: Vec<String>,
    pub enemies: Vec<String>,
    pub tags: Vec<String>,
}

impl Faction {
    pub(super) fn read(root: Entry) -> Self {
        let [allies, enemies, tags] =
            ["allies", "enemies", "tags"].map(|list| root.get(list).children().filter_map(Entry::string).collect());
        let (reputation, equip) = (root.get("player").number(), root.get("equip").string());
        Self { colour: colour(root), reputation, equip, allies, enemies, tags }
    }
}
