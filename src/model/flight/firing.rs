//! One gun from shot to shot: its timer, its magazine, its heat, and a beam's burn.

use super::heat;
use crate::{
    data::{naev::Weapon, prelude::*},
    model::fitting::Rating,
};

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct GunState {
    pub rating: Rating,
    /// The seconds until the gun can fire again.
    pub timer: f64,
    pub ammo: u32,
    pub heat: heat::Body,
    pub burn: Option<Burn>,
    /// A bay's fighters that are in flight. The bay does not build replacements for them.
    pub fighters_out: u32,
    reloading: f64,
    /// The idle seconds that the gun has stored to strengthen its next volley.
    charge: f64,
}

/// The progress of a beam that is firing.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Burn {
    /// The seconds since the beam was lit.
    pub age: f64,
    /// The seconds of the beam's duration that are used up. Heat makes this run faster than `age`.
    spent: f64,
    /// The seconds that count towards the beam's rest afterwards. Heat makes this run slower than `age`.
    counted: f64,
}

impl GunState {
    /// A gun that is cold, loaded and ready. Its `mass`, in tonnes, sets its heat capacity.
    pub fn new(rating: Rating, mass: f64) -> Self {
        Self { rating, ammo: rating.capacity, heat: heat::Body::outfit(mass), ..Self::default() }
    }

    /// This new gun with the timer, heat and spent ammunition of the gun `before` it, whose rating was `old`. It is
    /// used when a ship is refitted or reloaded in flight.
    pub fn continuing(self, before: &Self, old: &Rating) -> Self {
        let rating = self.rating;
        Self {
            rating,
            timer: if rating.delay < old.delay { before.timer.min(rating.delay) } else { before.timer },
            ammo: rating.capacity.saturating_sub(old.capacity.saturating_sub(before.ammo)),
            heat: self.heat.as_hot_as(&before.heat),
            ..*before
        }
    }

    /// Refills the magazine to at least this fraction of its capacity.
    pub fn refill(&mut self, share: f64) {
        let wanted = (share * f64::from(self.rating.capacity)).round() as u32;
        self.ammo = self.ammo.max(wanted.saturating_sub(self.fighters_out));
    }

    pub fn is_loaded(&self, weapon: &Weapon) -> bool {
        self.ammo > 0 || !weapon.uses_ammunition()
    }

    pub fn is_ready(&self, weapon: &Weapon) -> bool {
        self.timer <= 0.0 && self.burn.is_none() && self.is_loaded(weapon)
    }

    /// The key of the gun that fires now, if any, among identical `twins`. They take evenly spaced turns, and the one
    /// with most ammunition, and then the coolest, goes first. Beams do not use this, since they do not take turns.
    pub fn next_of<'a, K>(twins: impl Iterator<Item = (K, &'a Self)> + Clone, weapon: &Weapon) -> Option<K> {
        let twins = twins.filter(|(_, twin)| twin.is_loaded(weapon));
        let order = |a: &Self, b: &Self| b.ammo.cmp(&a.ammo).then(a.heat.temperature.total_cmp(&b.heat.temperature));
        let (key, first) = twins.clone().filter(|(_, twin)| twin.is_ready(weapon)).min_by(|a, b| order(a.1, b.1))?;
        let (count, longest) =
            twins.fold((0.0, 0.0), |(count, longest), (_, twin)| (count + 1.0, twin.timer.max(longest)));
        (longest <= first.rating.delay * (count - 1.0) / count).then_some(key)
    }

    /// Spends the stored charge, as far as `energy` allows. Returns the factor on the volley's damage and energy.
    pub fn discharge(&mut self, weapon: &Weapon, energy: f64) -> f64 {
        let power = 1.0 + std::mem::take(&mut self.charge) / weapon.delay.max(limits::SHORTEST_DELAY);
        if power * self.rating.energy > energy { energy / self.rating.energy } else { power }
    }

    /// Pays for a volley of this `power`, or lights a beam, which pays as it burns.
    pub fn fire(&mut self, weapon: &Weapon, power: f64, energy: &mut f64, has_heat: bool) {
        if weapon.kind == WeaponKind::Beam {
            self.burn = Some(Burn::default());
            return;
        }
        *energy = (*energy - self.rating.energy * power).max(0.0);
        self.timer += self.rating.delay;
        self.ammo = self.ammo.saturating_sub(1);
        if has_heat {
            self.heat.work(weapon.delay * self.rating.heat, weapon.heatup);
        }
    }

    /// Burns a lit beam for `dt`, and returns true. If it `may_not` burn or lacks the energy, it goes out instead.
    pub fn burn_for(&mut self, dt: f64, (weapon, rules): (&Weapon, &Rules), may_not: bool, energy: &mut f64) -> bool {
        let Some(mut burn) = self.burn else { return false };
        let (strain, rate) =
            if rules.heat_shortens_beams { (self.heat.strain(), self.heat.fire_rate()) } else { (0.0, 1.0) };
        let burns = !may_not && *energy >= self.rating.energy * dt;
        if burns {
            burn.age += dt;
            burn.spent += dt / (1.0 - strain).max(1e-9);
            burn.counted += dt * rate;
            *energy -= self.rating.energy * dt;
            if rules.heat {
                self.heat.work(dt * self.rating.heat, weapon.heatup);
            }
        }
        let Rating { life, delay, .. } = self.rating;
        self.burn = Some(burn).filter(|burn| burns && burn.spent < life);
        if self.burn.is_none() {
            // The beam rests for the same fraction of its delay as it used of its duration. A hot beam is also charged
            // for part of the duration that it did not use.
            let burnt = burn.counted + (life - burn.counted) * strain;
            self.timer = weapon.least_delay.max(delay * (burnt / life.max(1e-9)).clamp(0.0, 2.0));
        }
        burns
    }

    pub fn run_timers(&mut self, dt: f64) {
        if self.timer > 0.0 {
            self.timer -= dt * self.heat.fire_rate();
        } else if self.rating.charge > 0.0 {
            self.charge = (self.charge + dt - std::mem::take(&mut self.timer)).min(self.rating.charge);
        }
        self.reloading = if self.ammo + self.fighters_out < self.rating.capacity { self.reloading + dt } else { 0.0 };
        if self.reloading > 0.0 && self.reloading >= self.rating.reload {
            self.ammo += 1;
            self.reloading -= self.rating.reload;
        }
    }
}
