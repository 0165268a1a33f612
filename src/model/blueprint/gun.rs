//! What fires from each mount.

use std::{cmp::Reverse, collections::HashMap, sync::Arc};

use super::{Aids, Blueprint, findings};
use crate::{
    base::{
        diagnostic::{At, Diagnostic},
        limits,
    },
    data::{
        art::Search,
        catalogue::Catalogue,
        naev::{DamageType, Outfit, Size, SlotKind, Trail, Weapon, WeaponKind},
    },
    model::fitting::{Fit, Fitted, FittedSlot, Modifiers, Rating},
};

/// A weapon, with the files and ships that it names found.
#[derive(Default)]
pub(crate) struct Gun {
    pub name: String,
    pub weapon: Weapon,
    /// With every switchable outfit off.
    pub rating: Rating,
    /// Tonnes, which soak up its heat.
    pub mass: f64,
    /// Lent by the sandbox. It weighs nothing and draws no energy.
    pub is_test: bool,
    pub damage_type: DamageType,
    pub image: Option<String>,
    pub image_end: Option<String>,
    pub sound: Option<String>,
    pub sound_hit: Option<String>,
    pub trail: Option<Arc<Trail>>,
    pub fighter: Option<Arc<Blueprint>>,
    /// What could not be read of its fighter or its kind of damage.
    pub findings: Vec<Diagnostic>,
}

/// The gun in each weapon slot. Slots with the same outfit share one.
pub(super) fn arm(
    catalogue: &Catalogue,
    fitted: &Fitted,
    stats: &Modifiers,
    aids: Aids,
    depth: usize,
) -> Vec<Option<Arc<Gun>>> {
    let mut made = HashMap::new();
    let mut gun = |slot: &FittedSlot| {
        let is_test = slot.outfit.is_none();
        let outfit =
            slot.outfit.as_ref().or_else(|| aids.test_weapons.then(|| test_weapon(catalogue, fitted, slot))?)?;
        let rate = |gun: Gun| Arc::new(Gun { rating: gun.weapon.rated(stats, &fitted.rules), ..gun });
        let make = || Gun::of(catalogue, outfit, is_test, aids, depth).map(rate);
        made.entry((outfit.name.value.clone(), is_test)).or_insert_with(make).clone()
    };
    fitted.slots.iter().filter(|slot| slot.id().kind == SlotKind::Weapon).map(&mut gun).collect()
}

/// The cheapest gun of the largest size that fits: a turret in a large slot, and a cannon in others.
fn test_weapon<'a>(catalogue: &'a Catalogue, fitted: &Fitted, slot: &FittedSlot) -> Option<&'a Arc<Outfit>> {
    let rank = |outfit: &'a Arc<Outfit>| {
        let weapon = outfit.weapon()?;
        let is_plain = weapon.kind == WeaponKind::Bolt && !weapon.secondary && weapon.round.damage.physical > 0.0;
        let is_sold = outfit.price > 0.0 && outfit.script.is_none();
        let fits = slot.misfit(outfit).is_none();
        // A slot that nothing fits still shows where it fires from.
        (fits || (is_plain && outfit.size <= slot.slot.size)).then(|| {
            let suits = weapon.turret == (slot.slot.size == Size::Large);
            let is_theirs = !outfit.name.at.origin().built_in || fitted.ship.name.at.origin().built_in;
            ((fits, is_plain, is_theirs, is_sold, outfit.size, suits, Reverse(outfit.price as u64)), outfit)
        })
    };
    let best = |ranked: &mut dyn Iterator<Item = &'a Arc<Outfit>>| {
        ranked.filter_map(rank).max_by_key(|(rank, _)| *rank).map(|(_, outfit)| outfit)
    };
    best(&mut catalogue.outfits_for(&fitted.ship)).or_else(|| best(&mut catalogue.definitions.outfits.values()))
}

impl Gun {
    fn of(catalogue: &Catalogue, outfit: &Outfit, is_test: bool, aids: Aids, depth: usize) -> Option<Self> {
        let definitions = &catalogue.definitions;
        let mut weapon = definitions.weapon(outfit)?;
        if is_test {
            weapon.round.energy = 0.0;
            weapon.round.mass = 0.0;
        }
        let round = &weapon.round;
        let find =
            |name: &Option<At<String>>, search: fn(&str) -> Search| search(name.as_ref()?).find(&catalogue.layers);
        let fighter = round
            .ship
            .as_ref()
            .filter(|_| depth < limits::BAY_DEPTH)
            .and_then(|name| definitions.ships.get(name.as_str()));
        let fighter =
            fighter.map(|ship| Arc::new(Blueprint::of_ship(catalogue, ship, &Fit::default(), aids, depth + 1)));
        Some(Self {
            name: outfit.name.value.clone(),
            mass: outfit.mass(),
            is_test,
            damage_type: definitions.damage_type(&round.damage.kind),
            image: find(&round.look.image, Search::shot),
            image_end: find(&round.look.image_end, Search::shot),
            sound: find(&round.sound, Search::sound),
            sound_hit: find(&round.sound_hit, Search::sound),
            trail: round.trail.as_ref().and_then(|emitter| definitions.trails.get(emitter.trail.as_str())).cloned(),
            findings: findings::of_weapon(catalogue, &weapon, fighter.as_deref()),
            rating: Rating::default(),
            fighter,
            weapon,
        })
    }
}
