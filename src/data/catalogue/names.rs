//! Finds the ship, vehicle or outfit that the user means by a name or a file.

use super::Catalogue;
use crate::{
    base::prelude::*,
    data::{dirtside::Army, naev::Kind},
};

/// Why a name or a file that the user gave leads to nothing.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum NameError {
    #[error("no ship is named {}; {advice}{}", quoted(.name), listed(.unread))]
    NoCraft { name: String, advice: String, unread: Vec<Diagnostic> },
    #[error("no outfit is named {}{}{}", quoted(.name), .advice.iter().flat_map(|it| ["; ", it]).collect::<String>(), listed(.unread))]
    NoOutfit { name: String, advice: Option<String>, unread: Vec<Diagnostic> },
    #[error("{} holds no ship or vehicle", .0.shown())]
    EmptyFile(PathBuf),
    #[error(transparent)]
    BrokenFile(Diagnostic),
}

/// A line for each of the first few files that could not be read, since one of them may define the name.
fn listed(unread: &[Diagnostic]) -> String {
    unread.iter().take(5).map(|problem| format!("\n  unread: {problem}")).collect()
}

/// The built-in ship that a first run opens on.
const FLAGSHIP: &str = "Petrel";

impl Catalogue {
    /// Whether `given` is meant as a file rather than a name.
    pub(crate) fn names_a_file(given: &str) -> bool {
        let path = Path::new(given);
        path.is_file() || user_files::has_extension(path, &["xml"])
    }

    /// Each listed ship and then each listed vehicle, with where it comes from.
    pub(crate) fn crafts(&self) -> impl Iterator<Item = (&str, &Origin)> {
        let vehicles = self.listed_vehicles().map(|(name, vehicle)| (name.as_str(), vehicle.at.origin()));
        self.ships().map(|ship| (ship.name.as_str(), ship.name.at.origin())).chain(vehicles)
    }

    /// The craft to fly when none is named. It comes from the topmost layer that the user opened, and is `preferred` if
    /// that layer has it.
    pub(crate) fn any_craft(&self, preferred: Option<&str>) -> String {
        let was_asked_for =
            |height: &usize| self.layers.at_index(*height).is_some_and(|layer| layer.is_on_disk() && !layer.discovered);
        let top = self.crafts().map(|(_, origin)| origin.layer_index).filter(was_asked_for).max();
        let choices = || {
            self.crafts().filter(|(_, origin)| top.is_none_or(|top| origin.layer_index == top)).map(|(name, _)| name)
        };
        choices()
            .find(|name| preferred == Some(name))
            .or(top.and_then(|_| choices().next()))
            .unwrap_or(FLAGSHIP)
            .to_owned()
    }

    pub(crate) fn has_craft(&self, name: &str) -> bool {
        self.definitions.ships.contains_key(name) || self.vehicles.contains_key(name)
    }

    /// The ship or vehicle that `given` means: a name in any letter case, or a file that lies in the layers.
    pub(crate) fn resolve(&self, given: &str) -> Result<String, NameError> {
        if !self.has_craft(given) && Self::names_a_file(given) {
            return self.resolve_file(Path::new(given));
        }
        self.resolve_name(given)
    }

    pub(crate) fn resolve_name(&self, given: &str) -> Result<String, NameError> {
        let all = self.definitions.ships.keys().chain(self.vehicles.keys());
        loosely(given, all.map(String::as_str)).map(str::to_owned).ok_or_else(|| self.no_such_craft(given))
    }

    /// The error for a craft named `given` that is not there, with the nearest name and any file that cannot be read.
    pub(crate) fn no_such_craft(&self, given: &str) -> NameError {
        let listed = self.crafts().map(|(name, _)| name);
        let advice =
            did_you_mean(given, listed).unwrap_or_else(|| "`shakedown list` shows those that were found".to_owned());
        let broken =
            self.readings.broken.iter().filter(|(path, _)| path.starts_with("ships/") || path.starts_with("vehicles/"));
        NameError::NoCraft {
            name: given.to_owned(),
            advice,
            unread: broken.map(|(_, problem)| problem.clone()).collect(),
        }
    }

    /// The outfit that `given` names, in any letter case.
    pub(crate) fn resolve_outfit(&self, given: &str) -> Result<String, NameError> {
        let names = self.definitions.outfits.keys().map(String::as_str);
        loosely(given, names).map(str::to_owned).ok_or_else(|| self.no_such_outfit(given))
    }

    pub(crate) fn no_such_outfit(&self, given: &str) -> NameError {
        NameError::NoOutfit {
            name: given.to_owned(),
            advice: did_you_mean(given, self.definitions.outfits.keys().map(String::as_str)),
            unread: self.unreadable_sources(Kind::Outfit, given, true).cloned().collect(),
        }
    }

    /// The name of the ship in the file at `place`, or else of its first vehicle, or else of the first vehicle in its
    /// army.
    pub(crate) fn resolve_file(&self, place: &Path) -> Result<String, NameError> {
        let nothing = || NameError::EmptyFile(place.to_owned());
        let path = self.layers.path_of(place).ok_or_else(nothing)?;
        let file = self
            .file(&path)
            .ok_or_else(|| self.readings.broken.get(&path).cloned().map_or_else(nothing, NameError::BrokenFile))?;
        let fielded = |army: &Arc<Army>| {
            let designs = self.designs_for(army, file).ok()?;
            army.units
                .iter()
                .flat_map(|(_, entries)| entries)
                .find_map(|entry| designs.dirtside.design(&entry.vehicle))
                .cloned()
        };
        let vehicle = file.dirtside.vehicles.first().cloned().or_else(|| file.dirtside.armies.iter().find_map(fielded));
        let vehicle_name =
            || self.vehicles.iter().find(|(_, known)| vehicle.as_ref().is_some_and(|vehicle| vehicle.is(known)));
        file.ship().map(|ship| ship.name.value.clone()).or_else(|| Some(vehicle_name()?.0.clone())).ok_or_else(nothing)
    }
}

/// The one of `names` that is `given`, or else the only one that differs in letter case and padding alone.
pub(crate) fn loosely<'a>(given: &str, names: impl Iterator<Item = &'a str>) -> Option<&'a str> {
    let wanted = given.trim().to_lowercase();
    let alike: Vec<&str> = names.filter(|name| name.to_lowercase() == wanted).collect();
    alike.iter().find(|name| alike.len() == 1 || **name == given.trim()).copied()
}
