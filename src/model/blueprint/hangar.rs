//! A bay as figures: how many fighters it holds, and what they deal and take.

use super::{Aids, Blueprint};
use crate::model::{
    fitting::Modifiers,
    measure::{Measure, Quantity, WeaponMeasures},
    prelude::*,
};

/// All the copies of one bay on a ship.
pub(crate) struct Hangar {
    name: String,
    bays: usize,
    /// The fighters in one bay.
    capacity: f64,
    /// A fighter with its carrier's fit for it, and with what its carrier's stats give it.
    fighter: Arc<Blueprint>,
}

impl Hangar {
    const COUNT: Quantity = Quantity::new("fighters", "Fighters", "", 1);
    pub const DAMAGE: Quantity = Quantity::new("fighter_damage_per_second", "Fighters' damage", "MW", 1);
    const HEALTH: Quantity = Quantity::new("fighter_health", "Fighters' health", "MJ", 1);
    pub const QUANTITIES: [Quantity; 3] = [Self::COUNT, Self::DAMAGE, Self::HEALTH];

    /// One copy of `outfit` on no ship, if it is a bay whose fighter is known.
    pub fn alone(catalogue: &Catalogue, outfit: &Outfit) -> Option<Self> {
        let rules = catalogue.rules_at(outfit.name.at.origin());
        let weapon = catalogue.definitions.weapon_under(outfit, &rules)?;
        let fighter = Blueprint::named(catalogue, weapon.round.ship.as_ref()?, &Fit::default(), Aids::NONE)?;
        let capacity = weapon.rated(&Modifiers::of_terms(&[], rules.stacking), &rules).capacity.into();
        Some(Self { name: outfit.name.value.clone(), bays: 1, capacity, fighter: Arc::new(fighter) })
    }

    /// The totals over the fighters of one bay, in the order of [`Self::QUANTITIES`].
    pub fn measures(&self) -> Vec<Measure> {
        let Some(ship) = self.fighter.as_ship() else { return Vec::new() };
        let total = |quantity, figure| {
            let each = ship.figures.measure(figure);
            Measure { quantity, value: self.capacity * each.value, ..each }
        };
        let mut damage = total(Self::DAMAGE, Figure::DamagePerSecond);
        damage.is_uncertain |= self.doubt().is_some();
        vec![Self::COUNT.at(self.capacity), damage, total(Self::HEALTH, Figure::EffectiveHealth)]
    }

    /// A sentence if the fighter is sold with no weapon, since the game then arms it as it leaves.
    pub fn doubt(&self) -> Option<String> {
        let is_unarmed = self.fighter.guns().all(|gun| gun.is_test) && !self.fighter.mounts.is_empty();
        is_unarmed
            .then(|| format!("counts no damage for {}, which the game arms as it leaves", quoted(&self.fighter.name)))
    }

    pub fn as_weapon(&self) -> WeaponMeasures {
        WeaponMeasures { name: self.name.clone(), count: self.bays, measures: self.measures() }
    }

    /// The totals over every bay of `hangars`, or nothing if there is none.
    pub fn totals(hangars: &[Self]) -> Vec<Measure> {
        let each = hangars.iter().map(|hangar| {
            let all = |one: Measure| Measure { value: one.value * hangar.bays as f64, ..one };
            Vec::from_iter(hangar.measures().into_iter().map(all))
        });
        let sum = |(a, b): (Measure, Measure)| Measure {
            value: a.value + b.value,
            is_uncertain: a.is_uncertain || b.is_uncertain,
            ..a
        };
        each.reduce(|all, next| all.into_iter().zip(next).map(sum).collect()).unwrap_or_default()
    }
}

impl Blueprint {
    pub fn hangars(&self) -> Vec<Hangar> {
        let mut hangars: Vec<Hangar> = Vec::new();
        for (gun, fighter) in self.guns().filter(|gun| !gun.is_test).filter_map(|gun| Some((gun, gun.fighter.clone()?)))
        {
            match hangars.iter_mut().find(|hangar| hangar.name == gun.name) {
                Some(hangar) => hangar.bays += 1,
                None => hangars.push(Hangar {
                    name: gun.name.clone(),
                    bays: 1,
                    capacity: gun.rating.capacity.into(),
                    fighter,
                }),
            }
        }
        hangars
    }
}
