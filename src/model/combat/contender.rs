//! The ships of a duel, which may be fitted afresh for each bout.

use super::Entry;
use crate::model::{
    fitting::FitError,
    outfitting::{self, Bench, Fitter, Method},
    prelude::*,
    script::Mind,
};

/// A ship as a user has entered it, with its label, such as "Llama@Trader".
#[derive(Clone, PartialEq)]
pub(crate) struct Member {
    pub label: String,
    pub entry: Entry,
    /// The faction whose script fits the ship, around any outfits that the entry has chosen.
    pub faction: Option<String>,
}

impl Member {
    pub fn stock(ship: &str) -> Self {
        Self::of(Entry { ship: ship.to_owned(), fit: Fit::default() })
    }

    pub fn of(entry: Entry) -> Self {
        Self { label: entry.ship.clone(), entry, faction: None }
    }

    /// The name of a wing, such as `2 × Shark, Hyena`.
    pub fn name_of<'a>(wing: impl IntoIterator<Item = &'a Self>) -> String {
        wing_name(wing.into_iter().map(|member| &*member.label))
    }
}

/// The name of a wing of these ships.
pub(crate) fn wing_name<'a>(ships: impl IntoIterator<Item = &'a str>) -> String {
    let name = |alike: &[&str]| match alike.len() {
        1 => alike[0].to_owned(),
        count => format!("{count} × {}", alike[0]),
    };
    Vec::from_iter(Vec::from_iter(ships).chunk_by(PartialEq::eq).map(name)).join(", ")
}

/// What is done for a ship that has no gun.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Unarmed {
    /// It is fitted as the game would fit it. So is a bioship, whose stock guns are only those of its first stage.
    #[default]
    Fitted,
    /// Every ship gets a test weapon on each empty mount.
    TestWeapons,
    AsSold,
}

/// How the ships of a duel are armed and flown.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Terms {
    pub unarmed: Unarmed,
    /// Whether a ship keeps any guns that it has, and a faction fits the rest of it.
    pub fills: bool,
    /// Whether Shakedown's pilot flies even the ships whose data has an AI.
    pub own_pilot: bool,
}

impl Terms {
    pub fn aids(self) -> Aids {
        Aids::in_flight(self.unarmed == Unarmed::TestWeapons)
    }
}

/// One ship of a duel.
#[derive(Clone)]
pub(crate) struct Contender {
    pub fitter: Arc<Fitter>,
    pub member: Member,
    hull: Arc<Ship>,
    aids: Aids,
    /// The faction that fits it for each bout, if any does.
    faction: Option<String>,
    /// The outfits that the faction must leave in place.
    kept: Fit,
    /// The ship as it was entered.
    entered: Arc<Blueprint>,
}

/// A contender as it is in one bout.
pub(crate) struct Drawn {
    pub entry: Entry,
    pub blueprint: Arc<Blueprint>,
    /// What fitted it, if it was fitted for the bout.
    pub method: Option<Method>,
}

impl Contender {
    pub fn new(fitter: &Arc<Fitter>, member: &Member, terms: Terms) -> Result<Self, FitError> {
        let (catalogue, Entry { ship, fit }, aids) = (&fitter.catalogue, &member.entry, terms.aids());
        let entered = Blueprint::named(catalogue, ship, fit, aids).ok_or_else(|| catalogue.no_such_craft(ship))?;
        let hull = entered.as_ship().ok_or_else(|| FitError::Vehicle(ship.clone(), "fight duels"))?.hull().clone();
        let is_ungrown = fit.is_stock() && hull.tags.iter().any(|tag| tag == "bioship");
        let is_unarmed = !entered.is_armed() && !entered.mounts.is_empty();
        let fills = terms.fills && !is_ungrown;
        let needs_fit = (terms.unarmed == Unarmed::Fitted && (is_unarmed || is_ungrown)) || fills;
        let slots = entered.as_ship().into_iter().flat_map(|ship| ship.fitted.outfits());
        let guns = slots.filter(|(slot, _)| fills && slot.id().kind == SlotKind::Weapon);
        let kept = guns.fold(fit.clone(), |kept, (slot, gun)| kept.with(slot.id(), &gun.name));
        let faction = member.faction.clone().or_else(|| needs_fit.then(|| outfitting::usual_faction(catalogue, &hull)));
        Ok(Self {
            fitter: fitter.clone(),
            member: member.clone(),
            hull,
            aids,
            faction,
            kept,
            entered: Arc::new(entered),
        })
    }

    /// The ship for a bout, in which its fit and its fighters' follow from `seed`.
    pub fn draw(&self, bench: &mut Bench, seed: u64) -> Drawn {
        let Self { fitter, hull, member: Member { entry, .. }, .. } = self;
        let (fit, method) = match &self.faction {
            Some(faction) => {
                let (fit, method) = fitter.fit(bench, hull, faction, &self.kept, seed);
                (fit, Some(method))
            }
            None => (fitter.with_fighters(bench, hull, entry.fit.clone(), seed), None),
        };
        let blueprint = if fit == entry.fit { self.entered.clone() } else { Arc::new(self.blueprint(&fit)) };
        Drawn { entry: Entry { ship: entry.ship.clone(), fit }, blueprint, method }
    }

    pub fn blueprint(&self, fit: &Fit) -> Blueprint {
        Blueprint::of_ship(&self.fitter.catalogue, &self.hull, fit, self.aids, 0)
    }

    /// Whether it is fitted afresh for each bout.
    pub fn is_fitted(&self) -> bool {
        self.faction.is_some()
    }

    /// The slots that it leaves empty, if it fights with guns of its own and no more.
    pub fn spare_slots(&self) -> usize {
        let has_own_gun = self.entered.guns().any(|gun| !gun.is_test);
        let ship = self.entered.as_ship().filter(|_| has_own_gun && !self.is_fitted() && !self.aids.test_weapons);
        ship.map_or(0, |ship| {
            ship.fitted.slots.iter().filter(|slot| slot.wanted.is_none() && !slot.is_locked()).count()
        })
    }

    /// A sentence on how it was fitted for a bout, by `method`. With none, there is one only if it is not fully fitted.
    pub fn how_fitted(&self, method: Option<&Method>) -> Option<String> {
        let (label, catalogue) = (&self.member.label, &self.fitter.catalogue);
        let Some(method) = method else {
            return match (self.entered.guns().filter(|gun| gun.is_test).count(), self.spare_slots()) {
                (0, 0) => None,
                (0, spare) => {
                    Some(format!("{label} has a gun, so it fights as it is, with {} empty", counted(spare, "slot")))
                }
                (lent, _) => Some(format!("{label} is lent {}", counted(lent, "test weapon"))),
            };
        };
        let keeps_guns = !self.kept.is_stock();
        let why = match (&self.member.faction, self.entered.guns().any(|gun| !gun.is_test)) {
            (Some(_), _) => "",
            (None, true) if keeps_guns => " keeps its guns, and the rest of it",
            (None, true) => " is a bioship that has yet to grow, so it",
            (None, false) => " has no gun, so it",
        };
        let is_real = |faction: &&str| catalogue.definitions.factions.contains_key(*faction);
        let faction = self.faction.as_deref().filter(is_real).filter(|_| matches!(method, Method::Script(_)));
        let faction = faction.map(|faction| format!(" as {faction} fits it,")).unwrap_or_default();
        Some(format!("{label}{why} is fitted afresh for each bout,{faction} by {method}"))
    }

    /// The data's script that flies it, if there is one that Shakedown can run.
    pub fn ai(&self) -> Option<&'static str> {
        Mind::duellist().script_for(&self.entered.as_ship()?.fitted)
    }
}
