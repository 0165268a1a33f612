//! Shakedown's own fitter, which picks from what a player can buy.
//!
//! It makes a ship as strong as it can: its damage, times what it can take, times the root of its agility. Each outfit
//! is tried alone, to find what it adds to that and what it uses up, and an integer program then picks among them.

use crate::model::{
    fitting::{FittedSlot, WeaponGroup},
    measure::mean,
    prelude::*,
    program::{Column, Program, Row},
};

/// The seconds of the fight that a ship is fitted for. They weigh a battery or a magazine against what refills it.
const FIGHT: f64 = 30.0;
/// The share of that fight for which the guns fire.
const FIRING: f64 = 0.5;
/// A weapon of less range than this, in pixels, is worth less in proportion.
const ENOUGH_RANGE: f64 = 800.0;
/// How many times the program is solved again, when outfits together use more than they do apart.
const RETRIES: usize = 6;

/// What a ship has to spare of CPU, mass, power at rest, power in a fight, and credits, where less than none is its
/// price.
type Spare = [f64; 5];
const CREDITS: usize = 4;

fn spare(figures: &Figures) -> Spare {
    let (mass, power) = (figures[Figure::EngineLimit] - figures[Figure::Mass], figures[Figure::EnergyRegen]);
    let in_a_fight = power + figures[Figure::Energy] / FIGHT - FIRING * figures[Figure::WeaponEnergy];
    [figures[Figure::Cpu], mass, power, in_a_fight, -figures[Figure::PriceFitted]]
}

/// What there is to choose from for one ship.
pub(super) struct Menu {
    ship: Arc<Ship>,
    /// The ship with only its cores and what is locked in place.
    bare: Fit,
    bare_spare: Spare,
    bare_faults: usize,
    /// The limits that what is locked in place has used.
    taken: Vec<String>,
    shelves: Vec<Shelf>,
}

/// Slots that are alike, and the outfits that they take.
struct Shelf {
    slots: Vec<SlotId>,
    offers: Vec<Offer>,
}

struct Offer {
    outfit: Arc<Outfit>,
    /// The share by which one makes the ship stronger.
    worth: f64,
    gain: Spare,
}

impl Menu {
    pub fn of(catalogue: &Catalogue, ship: &Arc<Ship>) -> Self {
        let stock = Fitted::before_scripts(catalogue, ship, &Fit::default());
        let bare = stock.stripped(|slot| !slot.is_required());
        let figures = |fit: &Fit| Fitted::of(catalogue, ship, fit).figures();
        let on_sale = Vec::from_iter(catalogue.outfits_for(ship).filter(|outfit| catalogue.can_be_bought(outfit)));
        let firepower = Firepower::of(catalogue, &on_sale);

        let mut alike: Vec<Vec<&FittedSlot>> = Vec::new();
        for slot in stock.slots.iter().filter(|slot| !slot.is_locked()) {
            match alike.iter_mut().find(|group| are_alike(group[0], slot)) {
                Some(group) => group.push(slot),
                None => alike.push(vec![slot]),
            }
        }
        let takes = |slot: &FittedSlot| {
            let own = slot.stock.iter().filter(|own| !on_sale.iter().any(|outfit| Arc::ptr_eq(outfit, own)));
            Vec::from_iter(on_sale.iter().copied().chain(own).filter(|it| slot.misfit(it).is_none()).cloned())
        };

        // What an outfit does to damage shows only on a ship with guns, so all but guns are tried on one that has them.
        let armed = alike.iter().flatten().fold(bare.clone(), |fit, slot| {
            let guns = takes(slot).into_iter().filter_map(|outfit| WeaponGroup::alone(catalogue, &outfit));
            let best = guns.max_by(|a, b| damage(a).total_cmp(&damage(b)));
            best.map_or(fit.clone(), |gun| fit.with(slot.id(), &gun.outfit.name))
        });
        let [of_bare, of_armed] = [&bare, &armed].map(figures);
        let full_damage = total_damage(&of_armed).max(firepower.of_small_gun).max(1e-9);
        let shelf = |slots: &Vec<&FittedSlot>| {
            let is_weapon = slots[0].id().kind == SlotKind::Weapon;
            let (fit, before) = if is_weapon { (&bare, &of_bare) } else { (&armed, &of_armed) };
            let offer = |outfit: Arc<Outfit>| {
                let after = figures(&fit.clone().with(slots[0].id(), &outfit.name));
                let more_damage = total_damage(&after) - total_damage(before) + firepower.of_bay(catalogue, &outfit);
                let [old, new] = [before, &after].map(spare);
                let worth =
                    more_damage / full_damage + growth(toughness, before, &after) + growth(agility, before, &after);
                Offer { outfit, worth, gain: std::array::from_fn(|index| new[index] - old[index]) }
            };
            let offers = takes(slots[0]).into_iter().map(offer);
            let offers = offers.filter(|offer| offer.worth.is_finite() && offer.gain.iter().all(|it| it.is_finite()));
            Shelf { slots: slots.iter().map(|slot| slot.id()).collect(), offers: offers.collect() }
        };
        let locked = stock.outfits().filter(|(slot, _)| slot.is_locked()).map(|(_, outfit)| outfit);
        Self {
            taken: locked.chain(&stock.intrinsics).filter_map(|outfit| outfit.limit.clone()).collect(),
            shelves: alike.iter().map(shelf).collect(),
            bare_spare: spare(&of_bare),
            bare_faults: of_bare.faults.len(),
            ship: ship.clone(),
            bare,
        }
    }

    pub fn bare_price(&self) -> f64 {
        -self.bare_spare[CREDITS]
    }

    /// The best fit within `budget`, with each outfit's worth multiplied by a new `liking`. It has enough CPU, and
    /// lacks no more of engine or power than the bare ship does.
    pub fn choose(&self, catalogue: &Catalogue, budget: f64, mut liking: impl FnMut() -> f64) -> Option<Fit> {
        /// Of two outfits that are as good, this makes the cheaper win, and an empty slot win over a useless outfit.
        const THRIFT: f64 = 1e-4;
        let offers = || self.shelves.iter().flat_map(|shelf| shelf.offers.iter().map(move |offer| (shelf, offer)));
        let dearest = offers().map(|(_, offer)| offer.gain[CREDITS].abs()).fold(1.0, f64::max);
        let column = |(shelf, offer): (&Shelf, &Offer)| Column {
            worth: offer.worth * liking() + THRIFT * (offer.gain[CREDITS] / dearest - 0.01),
            bounds: (0.0, shelf.slots.len() as f64),
            is_whole: true,
        };
        let mut program = Program { maximises: true, columns: offers().map(column).collect(), rows: Vec::new() };

        let [_, mass, power, in_a_fight, _] = self.bare_spare;
        // A ship with no engine has no limit to its mass, and one with no battery is lent one.
        let mass = if mass < 0.0 { f64::NEG_INFINITY } else { 0.0 };
        let floors = [0.0, mass, power.min(1.0), in_a_fight.min(0.0), -budget];
        let scales = [1.0, 1.0, 1.0, 1.0, dearest];
        for index in 0..floors.len() {
            let uses = offers().map(|(_, offer)| -offer.gain[index] / scales[index]).enumerate();
            program.rows.push(Row::at_most((self.bare_spare[index] - floors[index]) / scales[index], uses));
        }
        let count_of = |is_counted: &dyn Fn(&Shelf, &Offer) -> bool| {
            let counted = offers().enumerate().filter(|(_, (shelf, offer))| is_counted(shelf, offer));
            Vec::from_iter(counted.map(|(column, _)| (column, 1.0)))
        };
        for shelf in &self.shelves {
            program.rows.push(Row::at_most(shelf.slots.len() as f64, count_of(&|other, _| std::ptr::eq(other, shelf))));
        }
        for limit in BTreeSet::from_iter(offers().filter_map(|(_, offer)| offer.outfit.limit.as_ref())) {
            let room = if self.taken.contains(limit) { 0.0 } else { 1.0 };
            program.rows.push(Row::at_most(room, count_of(&|_, offer| offer.outfit.limit.as_ref() == Some(limit))));
        }

        for _ in 0..RETRIES {
            let counts = program.solve().ok()?;
            let fit = self.fit_of(&counts);
            let figures = Fitted::of(catalogue, &self.ship, &fit).figures();
            let left = spare(&figures);
            let mut is_sound = true;
            for (index, row) in program.rows.iter_mut().enumerate().take(floors.len()) {
                let shortfall = (floors[index] - left[index]) / scales[index];
                if shortfall > 1e-9 {
                    (row.bounds.1, is_sound) = (row.value(&counts) - shortfall - 1e-6, false);
                }
            }
            if is_sound && figures.faults.len() <= self.bare_faults {
                return Some(fit);
            }
            // Some outfit grounds the ship in another way, so the next try must do without one of those chosen.
            let chosen = counts.iter().enumerate().filter(|(_, count)| is_sound && **count > 0.0);
            let (columns, total): (Vec<_>, Vec<f64>) = chosen.map(|(column, count)| ((column, 1.0), count)).unzip();
            program.rows.extend(is_sound.then(|| Row::at_most(total.iter().sum::<f64>() - 1.0, columns)));
        }
        (self.bare_price() <= budget).then(|| self.bare.clone())
    }

    /// The fit with so many of each offer, in the order of the shelves.
    fn fit_of(&self, counts: &[f64]) -> Fit {
        let mut counts = counts.iter();
        self.shelves.iter().fold(self.bare.clone(), |fit, shelf| {
            let each = shelf.offers.iter().zip(counts.by_ref());
            let chosen = Vec::from_iter(each.flat_map(|(offer, count)| std::iter::repeat_n(offer, *count as usize)));
            shelf.slots.iter().zip(chosen).fold(fit, |fit, (slot, offer)| fit.with(*slot, &offer.outfit.name))
        })
    }
}

fn are_alike(a: &FittedSlot, b: &FittedSlot) -> bool {
    let kind = |it: &FittedSlot| (it.id().kind, it.slot.size, it.is_exclusive(), it.is_required());
    kind(a) == kind(b) && a.prop() == b.prop() && a.wanted == b.wanted
}

/// The harm that one copy of a weapon does in each second of the fight.
fn damage(group: &WeaponGroup) -> f64 {
    let WeaponGroup { weapon, rating, volley, .. } = group;
    let supply = (f64::from(rating.capacity) + FIGHT / rating.reload.max(1e-9)) / (FIRING * FIGHT);
    let rate = rating.cadence(weapon.kind).min(if weapon.uses_ammunition() { supply } else { f64::INFINITY });
    let harm = volley.physical * volley.kind.shield.midpoint(volley.kind.armour) + volley.disable / 2.0;
    if weapon.round.misses_ships { 0.0 } else { rate * harm * (rating.range / ENOUGH_RANGE).min(1.0) }
}

fn total_damage(figures: &Figures) -> f64 {
    figures.weapons.iter().map(|group| group.count as f64 * damage(group)).sum()
}

fn toughness(figures: &Figures) -> f64 {
    figures[Figure::EffectiveHealth] + FIGHT * (figures[Figure::ShieldRegen] + figures[Figure::ArmourRegen])
}

/// The square root of the geometric mean of thrust, turn and speed.
fn agility(figures: &Figures) -> f64 {
    figures.unladen.iter().product::<f64>().max(0.0).powf(1.0 / 6.0)
}

/// The share by which `measure` has grown. A ship that had none of it doubles at most.
fn growth(measure: fn(&Figures) -> f64, before: &Figures, after: &Figures) -> f64 {
    let (before, after) = (measure(before), measure(after));
    (after - before) / if before > 0.0 { before } else { after.max(1e-9) }
}

/// What fighters are reckoned to deal, since most are sold with no gun.
struct Firepower {
    of_small_gun: f64,
}

impl Firepower {
    fn of(catalogue: &Catalogue, on_sale: &[&Arc<Outfit>]) -> Self {
        let guns = Vec::from_iter(on_sale.iter().filter_map(|outfit| WeaponGroup::alone(catalogue, outfit)));
        let smallest = guns.iter().map(|gun| gun.outfit.size).min();
        Self { of_small_gun: mean(guns.iter().filter(|gun| Some(gun.outfit.size) == smallest).map(damage)) }
    }

    /// A small gun on each mount of each fighter, halved since fighters are lost. It is 0 for anything but a bay.
    fn of_bay(&self, catalogue: &Catalogue, outfit: &Outfit) -> f64 {
        let bay = catalogue.definitions.weapon_under(outfit, &catalogue.rules_at(outfit.name.at.origin()));
        let mounts = bay.and_then(|bay| {
            let fighter = catalogue.definitions.ships.get(bay.round.ship.as_deref()?)?;
            Some(bay.amount * fighter.weapon_slots().count() as f64)
        });
        mounts.unwrap_or(0.0) * self.of_small_gun / 2.0
    }
}
