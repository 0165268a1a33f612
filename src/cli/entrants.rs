//! Reads ships from the command line, where each is written `SHIP[@FIT][+OUTFIT]...`. `SHIP` is a name or a file,
//! and `FIT` a saved fit or a faction.

use super::prelude::*;
use crate::model::{
    fitting::{FitError, ship_and_fit},
    outfitting::{Named, resolve_with_fit},
};

/// One ship in a comparison or a duel.
pub(super) struct Entrant {
    pub label: String,
    pub named: Named,
    pub catalogue: Arc<Catalogue>,
}

impl Entrant {
    pub fn stock(catalogue: &Arc<Catalogue>, ship: &str) -> Self {
        let named = Named { ship: ship.to_owned(), ..Named::default() };
        Self { label: ship.to_owned(), named, catalogue: catalogue.clone() }
    }

    /// The ship with one fit, of which any notes are printed.
    pub fn build(&self) -> Result<Arc<Blueprint>, FitError> {
        let (fit, notes) = self.named.settled(&self.catalogue);
        print_notes(&notes);
        blueprint(&self.catalogue, &self.named.ship, &fit, Aids::NONE)
    }
}

/// Finds each of the `given` ships. `plain` is the data without any files that they name.
pub(super) fn enter(data: &Data, plain: &Arc<Catalogue>, given: &[String]) -> Result<Vec<Entrant>, Failure> {
    // A ship's name may itself contain `+` or `@`, and that ship may be found only in the folder of a given file.
    let files: Vec<PathBuf> = files_among(given).into_iter().filter(|file| file.is_file()).collect();
    let has_sign = given.iter().any(|ship| ship.contains(['+', '@']));
    let whole = if has_sign && !files.is_empty() { Arc::new(data.read(&files)?) } else { plain.clone() };
    let is_ship = |given: &str| Path::new(given).is_file() || whole.resolve_name(given).is_ok();
    let split = |given: &String| {
        let is_whole =
            is_ship(given) || resolve_with_fit(&whole, given, user_files::config_folder().as_deref()).is_ok();
        let mut parts = given.splitn(if is_whole { 1 } else { usize::MAX }, '+');
        let head = parts.next().unwrap_or_default();
        let (ship, fit) =
            ship_and_fit(head).find(|(ship, _)| is_ship(ship)).or(ship_and_fit(head).nth(1)).unwrap_or((head, None));
        (ship.to_owned(), (fit.map(str::to_owned), parts.map(str::to_owned).collect()))
    };
    let (ships, fits): (Vec<String>, Vec<(Option<String>, Vec<String>)>) = given.iter().map(split).unzip();
    let found = data.find_each(plain, &ships)?;
    let mut entrants = Vec::new();
    for (((catalogue, name), (saved, outfits)), given) in found.iter().zip(fits).zip(given) {
        let named = match &saved {
            Some(saved) => named_with(catalogue, &format!("{name}@{saved}"), &outfits)?,
            None => Named {
                fit: with_outfits(catalogue, name, Fit::default(), &outfits)?,
                ..Entrant::stock(catalogue, name).named
            },
        };
        let is_namesake = Catalogue::names_a_file(given) && found.iter().filter(|(_, other)| other == name).count() > 1;
        let label = if is_namesake || saved.is_some() || !outfits.is_empty() { given } else { name };
        entrants.push(Entrant { label: label.clone(), named, catalogue: catalogue.clone() });
    }
    Ok(entrants)
}

/// The paths of those `ships` that are given as files.
pub(super) fn files_among<'a>(ships: impl IntoIterator<Item = &'a String>) -> Vec<PathBuf> {
    let file = |given| ship_and_fit(given).map(|(ship, _)| ship).find(|ship| Catalogue::names_a_file(ship));
    let file = |given: &'a str| file(given).or_else(|| file(given.split_once('+')?.0));
    ships.into_iter().map(String::as_str).filter_map(file).map(PathBuf::from).collect()
}

/// Resolves `SHIP[@FIT][+OUTFIT]...`, and adds `outfits` too.
pub(super) fn named_with(catalogue: &Catalogue, given: &str, outfits: &[String]) -> Result<Named, FitError> {
    let resolve = |given| resolve_with_fit(catalogue, given, user_files::config_folder().as_deref());
    let (named, added) = match (resolve(given), given.split_once('+')) {
        (Err(_), Some((ship, added))) => (resolve(ship)?, Vec::from_iter(added.split('+').map(str::to_owned))),
        (named, _) => (named?, Vec::new()),
    };
    let outfits = &[&added, outfits].concat();
    Ok(Named { fit: with_outfits(catalogue, &named.ship, named.fit.clone(), outfits)?, ..named })
}

/// The name of the ship that is `given`, and one fit for it with `outfits` added. Any notes on that fit are printed.
pub(super) fn settled(catalogue: &Catalogue, given: &str, outfits: &[String]) -> Result<(String, Fit), FitError> {
    let named = named_with(catalogue, given, outfits)?;
    let (fit, notes) = named.settled(catalogue);
    print_notes(&notes);
    Ok((named.ship, fit))
}

/// The blueprint of a name that the catalogue has resolved.
pub(super) fn blueprint(catalogue: &Catalogue, name: &str, fit: &Fit, aids: Aids) -> Result<Arc<Blueprint>, FitError> {
    let blueprint = Blueprint::named(catalogue, name, fit, aids);
    blueprint.map(Arc::new).ok_or_else(|| catalogue.no_such_craft(name).into())
}

/// The count and the name in such as "4xLaser Cannon".
pub(super) fn with_count(given: &str) -> Option<(usize, &str)> {
    let (count, name) = given.split_once(['x', 'X', '×', '*'])?;
    Some((count.trim().parse().ok()?, name.trim()))
}

/// `fit` with `outfits` added, each of which may have a count. Each takes a free slot, or else replaces an outfit that
/// this call has not added.
pub(super) fn with_outfits(
    catalogue: &Catalogue,
    ship: &str,
    mut fit: Fit,
    outfits: &[String],
) -> Result<Fit, FitError> {
    let (mut taken, mut names) = (Vec::new(), Vec::new());
    for given in outfits {
        let counted = with_count(given).filter(|(count, _)| *count > 0 && catalogue.resolve_outfit(given).is_err());
        let (count, given) = counted.unwrap_or((1, given));
        // No ship has a slot for one more than this.
        names.extend(std::iter::repeat_n(catalogue.resolve_outfit(given)?, count.min(limits::SLOTS + 1)));
    }
    for name in names {
        let outfit = &catalogue.definitions.outfits[&name];
        let hull = catalogue.definitions.ships.get(ship).ok_or(FitError::OutfitOnVehicle)?;
        let fitted = Fitted::before_scripts(catalogue, hull, &fit);
        let free = fitted.place_for(outfit, |slot| slot.wanted.is_none());
        let Some(slot) = free.or_else(|| fitted.place_for(outfit, |slot| !taken.contains(&slot.id()))) else {
            let of_its_kind = fitted.slots.iter().filter(|slot| Some(slot.id().kind) == outfit.slot);
            let why = of_its_kind.map(|slot| fitted.refusal(slot, outfit)).min().flatten();
            return Err(FitError::NoSlot { ship: ship.to_owned(), outfit: name, why });
        };
        taken.push(slot);
        fit = fit.with(slot, &name);
    }
    Ok(fit)
}

/// The fit that holds only `outfits`, cores included, or the stock fit if there is no list. Each outfit takes the first
/// free slot that it fits, and those that fit none are returned.
#[cfg(feature = "engine")]
pub(super) fn holding_only(
    catalogue: &Catalogue,
    ship: &str,
    outfits: Option<&[String]>,
) -> Result<(Fit, Vec<String>), FitError> {
    let Some((ship, outfits)) = catalogue.definitions.ships.get(ship).zip(outfits) else {
        return Ok(Default::default());
    };
    let mut fit = Fitted::before_scripts(catalogue, ship, &Fit::default()).stripped(|_| true);
    let mut rejected = Vec::new();
    let mut locked: Vec<String> = fit.slots.values().cloned().collect();
    for given in outfits {
        let name = catalogue.resolve_outfit(given)?;
        let outfit = &catalogue.definitions.outfits[&name];
        if let Some(index) = locked.iter().position(|locked| *locked == name) {
            locked.swap_remove(index);
        } else if let Some(slot) =
            Fitted::before_scripts(catalogue, ship, &fit).place_for(outfit, |slot| slot.wanted.is_none())
        {
            fit = fit.with(slot, &name);
        } else {
            rejected.push(name);
        }
    }
    Ok((fit, rejected))
}
