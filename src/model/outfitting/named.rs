//! A ship with a fit, as a user names it: `SHIP`, `SHIP@FIT` or `SHIP@FACTION`.

use super::{Bench, Fitter, resolve_faction, seeds};
use crate::model::{
    fitting::{FitError, SavedFits, ship_and_fit},
    prelude::*,
};

#[derive(Default)]
pub(crate) struct Named {
    pub ship: String,
    /// The saved fit, or else the stock one.
    pub fit: Fit,
    /// The faction whose script is to fit the ship.
    pub faction: Option<String>,
    /// A sentence on any outfits that the saved fit has lost.
    pub loss: Option<String>,
}

/// Finds the ship that is `given`, and after any `@` its fit saved under `config`, or else the faction of that name.
pub(crate) fn resolve_with_fit(catalogue: &Catalogue, given: &str, config: Option<&Path>) -> Result<Named, FitError> {
    let (ship, after) = match ship_and_fit(given).find_map(|(ship, fit)| Some((catalogue.resolve(ship).ok()?, fit))) {
        Some(found) => found,
        None => (catalogue.resolve(given.split('@').next().unwrap_or(given))?, None),
    };
    let Some(after) = after else { return Ok(Named { ship, ..Named::default() }) };
    let hull = catalogue.definitions.ships.get(&ship).ok_or(FitError::SavedFitOfVehicle)?;
    let saved = config.map(|config| SavedFits::of(hull, config)).unwrap_or_default();
    match (saved.find(&ship, after), resolve_faction(catalogue, hull, after)) {
        (Ok((fit, loss)), _) => Ok(Named { ship, fit, loss, faction: None }),
        (_, Ok(faction)) => Ok(Named { ship, faction: Some(faction), ..Named::default() }),
        (Err(FitError::NotSaved { ship, fit, advice }), Err(FitError::NoFaction { advice: of_factions, .. })) => {
            Err(FitError::NotSaved { ship, fit, advice: format!("{advice}. For a faction, {of_factions}") })
        }
        (Err(why), _) => Err(why),
    }
}

impl Named {
    /// One fit of the ship, and notes on it. For a faction, it is the first that `equip` lists, except that the slots
    /// which [`Self::fit`] has changed keep their outfits.
    pub fn settled(&self, catalogue: &Catalogue) -> (Fit, Vec<String>) {
        let Some((faction, hull)) = self.faction.as_ref().zip(catalogue.definitions.ships.get(&self.ship)) else {
            return (self.fit.clone(), Vec::from_iter(self.loss.clone()));
        };
        let (fitter, mut bench) = (Fitter::new(Arc::new(catalogue.clone())), Bench::default());
        let (fit, method) = fitter.fit(&mut bench, hull, faction, &self.fit, seeds(1).next().unwrap_or_default());
        let how = format!("{}@{faction} is one of many fits, by {method}", self.ship);
        (fit, bench.findings(catalogue).iter().map(ToString::to_string).chain([how]).collect())
    }
}
