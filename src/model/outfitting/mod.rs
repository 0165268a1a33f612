//! Fits a ship as the game would fit one of its pilots': by the data's own scripts, or without any by a plain fitter.

mod named;
mod plain;

use std::sync::Mutex;

pub(crate) use named::{Named, resolve_with_fit};
use plain::Menu;

use crate::{
    base::lock::locked,
    data::catalogue::loosely,
    model::{
        blueprint::in_flight,
        fitting::FitError,
        prelude::*,
        script::{Carried, FactionScript, Scripts},
    },
};

/// Stands for the factions that have no script of their own.
pub(crate) const GENERIC: &str = FactionScript::GENERIC;

/// Fits the ships of one catalogue. Threads may share it, each with a [`Bench`] of its own.
pub(crate) struct Fitter {
    pub catalogue: Arc<Catalogue>,
    /// By ship, what the plain fitter chooses from.
    menus: Mutex<HashMap<String, Arc<Menu>>>,
}

/// The Lua state in which fitting scripts run. They take far longer to load than to fit a ship, so it serves many fits.
#[derive(Default)]
pub(crate) struct Bench(Option<Scripts>);

/// What made a fit.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Method {
    Script(FactionScript),
    Plain,
    /// The plain fitter, in place of this script, which failed.
    StandIn(FactionScript),
}

impl std::fmt::Display for Method {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Script(script) => f.write_str(&script.path()),
            Self::Plain => f.write_str("Shakedown's plain fitter, from what is on sale"),
            Self::StandIn(script) => write!(f, "Shakedown's plain fitter, since {} failed", script.path()),
        }
    }
}

impl Bench {
    /// What has gone wrong in the scripts of `catalogue`.
    pub fn findings(&self, catalogue: &Catalogue) -> Vec<Diagnostic> {
        in_flight(self.0.iter().flat_map(|scripts| scripts.findings(&catalogue.libraries)))
    }
}

impl Fitter {
    pub fn new(catalogue: Arc<Catalogue>) -> Self {
        Self { catalogue, menus: Mutex::default() }
    }

    /// One of the fits that `faction` gives `ship`, with fits for its fighters. The slots that `own` names keep
    /// their outfits. If the faction's script fails, the plain fitter stands in.
    pub fn fit(&self, bench: &mut Bench, ship: &Arc<Ship>, faction: &str, own: &Fit, seed: u64) -> (Fit, Method) {
        let mut dice = fastrand::Rng::with_seed(seed);
        let (drawn, method) = self.draw(bench, ship, faction, None, &mut dice);
        let mut fit = self.keeping(ship, drawn, own);
        self.add_fighters(bench, ship, faction, &mut fit, &mut dice, 0);
        (fit, method)
    }

    /// `fit` with a fit for each of its fighters that has none, as the game gives a player's.
    pub fn with_fighters(&self, bench: &mut Bench, ship: &Arc<Ship>, mut fit: Fit, seed: u64) -> Fit {
        self.add_fighters(bench, ship, GENERIC, &mut fit, &mut fastrand::Rng::with_seed(seed), 0);
        fit
    }

    /// The strongest fit, by the plain fitter's reckoning, that costs no more than `budget` with the hull.
    pub fn best_buy(&self, bench: &mut Bench, ship: &Arc<Ship>, budget: f64) -> Result<Fit, FitError> {
        let menu = self.menu(ship);
        let too_dear = || FitError::OverBudget { ship: ship.name.value.clone(), bare: menu.bare_price() };
        let fit = menu.choose(&self.catalogue, budget, || 1.0).ok_or_else(too_dear)?;
        Ok(self.with_fighters(bench, ship, fit, 0))
    }

    fn draw(
        &self,
        bench: &mut Bench,
        ship: &Arc<Ship>,
        faction: &str,
        carried: Option<Carried>,
        dice: &mut fastrand::Rng,
    ) -> (Fit, Method) {
        /// How far the plain fitter's liking for an outfit varies from fit to fit.
        const WHIM: f64 = 0.2;
        let script = script_of(&self.catalogue, ship, faction);
        let by_script = script.clone().and_then(|script| {
            let stock = Fitted::before_scripts(&self.catalogue, ship, &Fit::default());
            let fit = bench.0.get_or_insert_default().equip(&script, faction, stock, carried, dice.fork())?;
            Some((fit, Method::Script(script)))
        });
        by_script.unwrap_or_else(|| {
            let liking = || 1.0 + WHIM * (2.0 * dice.f64() - 1.0);
            (
                self.menu(ship).choose(&self.catalogue, f64::INFINITY, liking).unwrap_or_default(),
                script.map_or(Method::Plain, Method::StandIn),
            )
        })
    }

    fn menu(&self, ship: &Arc<Ship>) -> Arc<Menu> {
        let mut menus = locked(&self.menus);
        menus.entry(ship.name.value.clone()).or_insert_with(|| Arc::new(Menu::of(&self.catalogue, ship))).clone()
    }

    /// `drawn` with what the user chose in `own`, less any outfit that cannot be carried together with that.
    fn keeping(&self, ship: &Arc<Ship>, mut drawn: Fit, own: &Fit) -> Fit {
        let chosen = Fitted::before_scripts(&self.catalogue, ship, own);
        let chosen = Vec::from_iter(chosen.outfits().filter(|(slot, _)| own.slots.contains_key(&slot.id())));
        let outfits = &self.catalogue.definitions.outfits;
        for name in drawn.slots.values_mut() {
            let limit = outfits.get(name).and_then(|outfit| outfit.limit.as_ref());
            if limit.is_some() && chosen.iter().any(|(_, outfit)| outfit.limit.as_ref() == limit) {
                name.clear();
            }
        }
        drawn.cargo = own.cargo;
        chosen.into_iter().fold(drawn, |fit, (slot, outfit)| fit.with(slot.id(), &outfit.name))
    }

    /// A script fits every fighter. Without one, only a fighter that has no gun is fitted.
    fn add_fighters(
        &self,
        bench: &mut Bench,
        ship: &Arc<Ship>,
        faction: &str,
        fit: &mut Fit,
        dice: &mut fastrand::Rng,
        depth: usize,
    ) {
        let catalogue = &*self.catalogue;
        let carrier = Fitted::before_scripts(catalogue, ship, fit);
        for slot in carrier.slots.iter().filter(|_| depth < limits::BAY_DEPTH) {
            let name = slot.weapon.as_ref().and_then(|weapon| weapon.round.ship.as_deref());
            let unfitted = name.filter(|name| !fit.fighters.contains_key(*name));
            let Some(fighter) = unfitted.and_then(|name| catalogue.definitions.ships.get(name)) else { continue };
            let has_gun = || Fitted::before_scripts(catalogue, fighter, &Fit::default()).weapons().next().is_some();
            if script_of(catalogue, fighter, faction).is_some() || !has_gun() {
                let carried = Carried { carrier: carrier.clone(), bay: slot.id() };
                let (mut own, _) = self.draw(bench, fighter, faction, Some(carried), dice);
                self.add_fighters(bench, fighter, faction, &mut own, dice, depth + 1);
                fit.fighters.insert(fighter.name.value.clone(), own);
            }
        }
    }
}

/// The script by which `faction` fits `ship`, if the data has one. A script's own name serves for a faction's.
fn script_of(catalogue: &Catalogue, ship: &Ship, faction: &str) -> Option<FactionScript> {
    let library = catalogue.libraries.of(ship.name.at.origin());
    let stem = catalogue.definitions.factions.get(faction).map_or(Some(faction), |known| known.equip.as_deref());
    stem.and_then(|stem| FactionScript::named(library, stem)).or_else(|| FactionScript::named(library, GENERIC))
}

/// [`GENERIC`], the factions that have a way of their own to fit `ship`, and any script that no faction names.
pub(crate) fn factions<'a>(catalogue: &'a Catalogue, ship: &Ship) -> Vec<&'a str> {
    let stems = BTreeSet::from_iter(FactionScript::stems(catalogue.libraries.of(ship.name.at.origin())));
    let all = catalogue.definitions.factions.iter();
    let own = all.filter_map(|(name, faction)| Some((name.as_str(), *stems.get(faction.equip.as_deref()?)?)));
    let (names, used): (Vec<&str>, BTreeSet<&str>) = own.unzip();
    let unused = stems.difference(&used).copied().filter(|stem| *stem != GENERIC);
    [GENERIC].into_iter().chain(names).chain(unused).collect()
}

/// The faction that most likely flies `ship`: the one that its file names, or else the faction or the script that
/// starts its name.
pub(crate) fn usual_faction(catalogue: &Catalogue, ship: &Ship) -> String {
    let (factions, name) = (factions(catalogue, ship), ship.name.to_lowercase());
    let named = factions.iter().copied().find(|faction| ship.info.faction.as_deref().is_some_and(|own| own == faction));
    // Of two that are as long the later wins, so a faction wins over its script.
    let all = FactionScript::stems(catalogue.libraries.of(ship.name.at.origin())).chain(factions.iter().copied());
    let leading = all.filter(|faction| name.starts_with(&format!("{} ", faction.to_lowercase())));
    named.or(leading.max_by_key(|faction| faction.len())).unwrap_or(GENERIC).to_owned()
}

/// The proper name of the faction, or of the script, that the user has `given` for `ship`.
pub(crate) fn resolve_faction(catalogue: &Catalogue, ship: &Ship, given: &str) -> Result<String, FitError> {
    let library = catalogue.libraries.of(ship.name.at.origin());
    let defined = || catalogue.definitions.factions.keys().map(String::as_str);
    let found = loosely(given, defined()).or_else(|| loosely(given, FactionScript::stems(library)));
    found.or(loosely(given, [GENERIC].into_iter())).map(str::to_owned).ok_or_else(|| {
        let listed =
            || format!("try {}", Vec::from_iter(factions(catalogue, ship).into_iter().take(8).map(quoted)).join(", "));
        FitError::NoFaction { faction: given.to_owned(), advice: did_you_mean(given, defined()).unwrap_or_else(listed) }
    })
}

/// The seed of each fit in a series.
pub(crate) fn seeds(of_series: u64) -> impl Iterator<Item = u64> {
    let mut dice = fastrand::Rng::with_seed(of_series);
    std::iter::repeat_with(move || dice.u64(..))
}
