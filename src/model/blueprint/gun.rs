//! What fires from each mount.

use std::{
    cmp::Reverse,
    sync::{Mutex, OnceLock},
};

use glam::DVec2;

use super::{Aids, Blueprint, findings, stand_in};
use crate::{
    base::lock::locked,
    data::{
        art::{ArtCache, Bursts, ShotShape},
        naev::{Burst, DamageType, Size, StatTerm, Trail, Weapon},
        prelude::*,
    },
    model::{
        fitting::{Figures, Fit, Fitted, FittedSlot, Modifiers, Rating},
        flight::Blow,
    },
};

/// A weapon, with the files and ships that it names found.
#[derive(Default)]
pub(crate) struct Gun {
    pub name: String,
    pub weapon: Weapon,
    /// The outfit that the gun is. A test weapon and a vehicle's gun have none.
    pub outfit: Option<Arc<Outfit>>,
    /// The gun's figures on this ship, with every switchable outfit off.
    pub rating: Rating,
    /// The gun's mass in tonnes, which sets how fast it heats.
    pub mass: f64,
    /// Whether it is a test weapon, which weighs nothing and draws no energy.
    pub is_test: bool,

    pub is_automatic: bool,
    pub rules: Rules,
    pub damage_type: DamageType,
    pub image: Option<String>,
    pub image_end: Option<String>,
    /// The hits and explosions that its data has.
    pub bursts: Arc<Bursts>,
    pub sound: Option<String>,
    pub sound_hit: Option<String>,
    pub trail: Option<Arc<Trail>>,
    pub fighter: Option<Arc<Blueprint>>,
    /// What could not be read of its fighter or its kind of damage.
    pub findings: Vec<Diagnostic>,
    pub(super) art: Option<Arc<ArtCache>>,
    pub(super) shape: OnceLock<Arc<ShotShape>>,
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
        let make = || Gun::of(catalogue, outfit, (stats, fitted), is_test, aids, depth).map(Arc::new);
        made.entry((outfit.name.value.clone(), is_test)).or_insert_with(make).clone()
    };
    fitted.slots.iter().filter(|slot| slot.id().kind == SlotKind::Weapon).map(&mut gun).collect()
}

/// Makes guns and blueprints on demand for a ship's scripts, which may fire any outfit and fit any ship.
pub(crate) struct Armoury {
    catalogue: Catalogue,
    made: Mutex<HashMap<String, Option<Arc<Gun>>>>,
}

impl Armoury {
    pub(super) fn new(catalogue: &Catalogue) -> Self {
        Self { catalogue: catalogue.clone(), made: Mutex::default() }
    }

    /// The blueprint of a ship that scripts have added or refitted in flight.
    pub fn blueprint(&self, fitted: &Fitted, test_weapons: bool) -> Arc<Blueprint> {
        let mut fitted = fitted.clone();
        Arc::make_mut(&mut fitted.scripts).acts_in_flight = true;
        let aids = Aids { stand_ins: false, ..Aids::in_flight(test_weapons) };
        Arc::new(Blueprint::of_fitted(&self.catalogue, fitted, aids, 0))
    }

    pub fn gun(&self, outfit: &Arc<Outfit>, fitted: &Fitted, figures: &Figures) -> Option<Arc<Gun>> {
        let make = || Gun::of(&self.catalogue, outfit, (&figures.modifiers, fitted), false, Aids::NONE, 0);
        let mut made = locked(&self.made);
        made.entry(outfit.name.value.clone()).or_insert_with(|| make().map(Arc::new)).clone()
    }
}

/// A fighter with what its carrier's `fbay_` stats give it.
fn as_launched(fighter: &Arc<Ship>, carrier: &Modifiers) -> Arc<Ship> {
    let gifts = [
        (Stat::FbayDamage, &["fwd_damage", "tur_damage", "launch_damage"][..]),
        (Stat::FbayHealth, &["armour_mod", "shield_mod"]),
        (Stat::FbayMovement, &["speed_mod", "turn_mod", "accel_mod"]),
    ];
    let gifts = gifts.into_iter().filter(|(stat, _)| carrier[*stat] != 1.0);
    let term = |stat: Stat, name| StatTerm::named(name, 100.0 * (carrier[stat] - 1.0), fighter.name.at.clone());
    let stats: Vec<_> = gifts.flat_map(|(stat, names)| names.iter().filter_map(move |name| term(stat, name))).collect();
    let mut launched = fighter.clone();
    if !stats.is_empty() {
        Arc::make_mut(&mut launched).stats.extend(stats);
    }
    launched
}

/// The test weapon for an empty slot: the cheapest plain gun of the largest size that fits. A large slot gets a turret,
/// and any other a cannon. What no player can buy is never lent.
fn test_weapon<'a>(catalogue: &'a Catalogue, fitted: &Fitted, slot: &FittedSlot) -> Option<&'a Arc<Outfit>> {
    let rank = |outfit: &'a Arc<Outfit>| {
        let weapon = outfit.weapon().filter(|_| catalogue.may_be_bought(outfit))?;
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
    /// The damage of one hit. `share` is the strength left in a fading shot, or the seconds for which a beam burns.
    pub fn blow(&self, rating: &Rating, share: f64) -> Blow {
        self.weapon.blow(self.damage_type, (rating, &self.rules), share)
    }

    /// The harm of every kind that it would do in a second, if all of it hit.
    pub fn nominal_damage(&self) -> f64 {
        self.blow(&self.rating, 1.0).total() * f64::from(self.rating.shots) * self.rating.cadence(self.weapon.kind)
    }

    /// What its file says that a hit looks like.
    pub fn hit(&self, on_shield: bool) -> Option<&Arc<Burst>> {
        self.bursts.named(self.weapon.round.look.hits[usize::from(!on_shield)].as_ref()?)
    }

    /// The shape of what it fires. The first call may decode its image.
    pub fn shape(&self) -> &ShotShape {
        let look = &self.weapon.round.look;
        let of_image = || {
            let art = self.art.as_ref()?;
            let polygon = Search::shot_polygon(look.image.as_ref()?).find(&art.layers);
            Some(art.shot_shape(polygon.as_deref(), self.image.as_ref()?, look.grid, self.rules.era))
        };
        self.shape.get_or_init(|| match (self.weapon.kind, look.radius) {
            (WeaponKind::Beam, _) => {
                ShotShape::reaching(DVec2::Y * look.size.filter(|_| self.rules.wide_beams).unwrap_or(0.0) / 2.0).into()
            }
            (_, Some(radius)) => ShotShape::reaching(DVec2::splat(radius)).into(),
            (_, None) => of_image().unwrap_or_default(),
        })
    }

    fn of(
        catalogue: &Catalogue,
        outfit: &Arc<Outfit>,
        (stats, fitted): (&Modifiers, &Fitted),
        is_test: bool,
        aids: Aids,
        depth: usize,
    ) -> Option<Self> {
        let (definitions, rules) = (&catalogue.definitions, fitted.rules);
        let mut weapon = definitions.weapon_under(outfit, &rules)?;
        if is_test {
            weapon.round.energy = 0.0;
            weapon.round.mass = 0.0;
        }
        if !rules.blasts {
            let round = &mut weapon.round;
            (round.blast, round.point_defence, round.misses_ships, round.hits_only_target) =
                (None, false, false, false);
        }
        let round = &weapon.round;
        let image = |name: &Option<At<String>>| Search::shot(name.as_ref()?).find(&catalogue.layers);
        let sound = |name: &Option<At<String>>| catalogue.sound(name.as_ref()?).find(&catalogue.layers);
        let fighter = round.ship.as_ref().and_then(|name| definitions.ships.get(name.as_str()));
        let fighter = fighter.filter(|_| depth < limits::BAY_DEPTH).map(|ship| {
            let fit = fitted.fit.fighters.get(ship.name.as_str());
            let aids = Aids { test_weapons: aids.armed_fighters && fit.is_none(), ..aids };
            let (ship, stock) = (as_launched(ship, stats), Fit::default());
            Arc::new(Blueprint::of_ship(catalogue, &ship, fit.unwrap_or(&stock), aids, depth + 1))
        });
        Some(Self {
            name: outfit.name.value.clone(),
            outfit: (!is_test).then(|| outfit.clone()),
            mass: weapon.bare_mass(outfit, &rules),
            is_test,
            is_automatic: weapon.is_automatic(outfit, &rules),
            rules,
            art: Some(catalogue.art.clone()),
            shape: OnceLock::new(),
            damage_type: fitted.damage_type(outfit, &round.damage.kind),
            image: image(&round.look.image),
            image_end: image(&round.look.image_end),
            bursts: catalogue.bursts().clone(),
            sound: sound(&round.sound),
            sound_hit: sound(&round.sound_hit),
            trail: round.trail.as_ref().and_then(|emitter| stand_in::trail(catalogue, &emitter.trail)),
            findings: findings::of_weapon(catalogue, &weapon, fighter.as_deref()),
            rating: weapon.rated(stats, &rules),
            fighter,
            weapon,
        })
    }
}
