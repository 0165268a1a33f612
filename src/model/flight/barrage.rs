//! The damage that a ship deals while it holds every trigger, as its guns heat up and its energy and ammunition run
//! out.
//!
//! This steps the same guns and battery as a flight does, but with no shots, no target and no scripts.

use super::{Blow, GunState, STEP, STEPS_PER_SECOND, heat, recharged};
use crate::model::{blueprint::Performance, fitting::WeaponGroup, prelude::*};

#[derive(Clone, Debug)]
pub(crate) struct Barrage {
    /// For each weapon group, the total volleys fired by each whole second. For beams it is the total seconds of
    /// burning.
    volleys: Vec<Vec<f64>>,
    /// The second at which the battery first could not pay for the costliest weapon, or else [`Self::SECONDS`].
    pub battery_lasts: f64,
}

/// The first and the last second of a stretch of the barrage over which a rate is averaged.
pub(crate) type Period = (usize, usize);

impl Barrage {
    pub const SECONDS: usize = 120;
    pub const BURST: Period = (0, 5);
    pub const SUSTAINED: Period = (60, Self::SECONDS);

    /// Periods as long as the burst, one ending at each second, for plotting a moving average.
    pub fn periods() -> impl Iterator<Item = Period> {
        (Self::BURST.1..=Self::SECONDS).map(|end| (end - Self::BURST.1, end))
    }

    pub fn of(figures: &Figures) -> Self {
        let groups = &figures.weapons;
        let mut barrage = Self { volleys: vec![vec![0.0]; groups.len()], battery_lasts: Self::SECONDS as f64 };
        let triggered = || groups.iter().filter(|group| !group.is_automatic);
        let greatest_cost = triggered().map(|group| group.rating.energy).fold(0.0, f64::max);
        let dt = STEP.as_secs_f64() * Performance::from(figures).time_rate;
        let guns_of = |group: &WeaponGroup| {
            vec![GunState::new(group.rating, group.mass); if group.is_automatic { 0 } else { group.count }]
        };
        let mut guns: Vec<Vec<GunState>> = groups.iter().map(guns_of).collect();
        let (mut energy, mut hull) = (figures[Figure::Energy].max(0.0), heat::Body::hull(figures.core_mass));
        let mut totals = vec![0.0; groups.len()];
        let steps = if groups.is_empty() { 0 } else { Self::SECONDS as u32 * STEPS_PER_SECOND };
        for step in 1..=steps {
            for ((group, twins), total) in groups.iter().zip(&mut guns).zip(&mut totals) {
                *total += fire(group, twins, figures, &mut energy, dt);
            }
            guns.iter_mut().flatten().for_each(|gun| gun.run_timers(dt));
            if figures.rules.heat {
                let passed = guns.iter_mut().flatten().map(|gun| gun.heat.conduct(&hull, dt)).sum();
                hull.radiate(passed, figures.modifiers[Stat::HeatDissipation], dt);
            }
            energy = recharged(energy, figures, dt).clamp(0.0, figures[Figure::Energy].max(0.0));
            if energy < greatest_cost {
                barrage.battery_lasts = barrage.battery_lasts.min(f64::from(step - 1) / f64::from(STEPS_PER_SECOND));
            }
            if step.is_multiple_of(STEPS_PER_SECOND) {
                barrage.volleys.iter_mut().zip(&totals).for_each(|(series, total)| series.push(*total));
            }
        }
        barrage
    }

    /// The damage a second of each of `groups` during a period. `worth` gives the damage of one volley.
    pub fn rates(
        &self,
        groups: &[WeaponGroup],
        (from, to): Period,
        worth: impl Fn(&Blow) -> f64,
    ) -> impl Iterator<Item = f64> {
        let rate = move |(group, volleys): (&WeaponGroup, &Vec<f64>)| {
            worth(&group.volley) * (volleys[to] - volleys[from]) / (to - from) as f64
        };
        groups.iter().zip(&self.volleys).map(rate)
    }
}

/// Steps the guns of one group. Returns the volleys that they fired, or for beams the seconds that they burnt.
fn fire(group: &WeaponGroup, twins: &mut [GunState], figures: &Figures, energy: &mut f64, dt: f64) -> f64 {
    let (weapon, rules, cost) = (&*group.weapon, &figures.rules, group.rating.energy);
    if weapon.kind == WeaponKind::Beam {
        let mut burnt = 0.0;
        for gun in twins {
            burnt += if gun.burn_for(dt, (weapon, rules), false, energy) { dt } else { 0.0 };
            if gun.is_ready(weapon) && *energy >= cost {
                gun.fire(weapon, 1.0, energy, rules.heat);
            }
        }
        return burnt;
    }
    let Some(next) = GunState::next_of(twins.iter().enumerate(), weapon).filter(|_| *energy >= cost) else {
        return 0.0;
    };
    let power = twins[next].discharge(weapon, *energy);
    twins[next].fire(weapon, power, energy, rules.heat);
    power
}
