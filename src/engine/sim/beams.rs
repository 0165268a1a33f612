//! Beams, while they burn.

use bevy::{math::DVec2, prelude::*};

use super::{
    Armed, Energy, Health, HullHeat, Latching, Mass, Mount, Side, Slot, Space, Step, StepLength, StepSystems,
    craft::Rated,
    damage::{Colliders, Hit, Hits},
};
use crate::model::{
    fitting::Place,
    flight::{Controls, Motion, heat},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Step, burn.in_set(StepSystems::Strike).after(super::shots::strike))
        .add_systems(Step, recoil.in_set(StepSystems::Fire).after(super::guns::fire));
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Burn {
    /// Seconds since it was lit.
    pub age: f64,
    /// The seconds of its duration that are used up, which heat may make more.
    spent: f64,
    /// The seconds that the gun's timer has counted, which heat may make fewer.
    counted: f64,
}

impl Burn {
    /// The same after another `dt`, in a gun at this `heat` if that bears on it.
    fn after(self, dt: f64, heat: Option<&heat::Body>) -> Self {
        let (strain, rate) = heat.map_or((0.0, 1.0), |heat| (heat.strain(), heat.fire_rate()));
        Self {
            age: self.age + dt,
            spent: self.spent + dt / (1.0 - strain).max(1e-9),
            counted: self.counted + dt * rate,
        }
    }
}

/// A beam passes through what it hits, and burns everything along its length.
pub(super) fn burn(
    mut guns: Query<(&mut Armed, &Slot, &Mount, &ChildOf)>,
    mut crafts: Query<(Has<HullHeat>, &Rated, &Motion, &Controls, Has<Latching>, &Health, &Side, &mut Energy)>,
    colliders: Colliders,
    mut hits: ResMut<Hits>,
    (space, dt): (Res<Space>, Res<StepLength>),
) {
    let sides = colliders.by_side();
    for (mut armed, slot, mount, craft) in &mut guns {
        let (Some(burn), Ok((has_heat, rated, motion, controls, latches, health, side, mut energy))) =
            (armed.burn, crafts.get_mut(craft.parent()))
        else {
            continue;
        };
        let dt = rated.own_time(dt.0);
        let gun = armed.gun.clone();
        let rating = armed.rating;
        let weapon = &gun.weapon;

        let is_held = latches || armed.is_triggered(controls, slot) || burn.age < weapon.least_duration;
        if !is_held || energy.level < rating.energy * dt || !health.can_act() {
            put_out(&mut armed, burn);
            continue;
        }
        let burn = burn.after(dt, armed.beam_heat());
        armed.burn = Some(burn);
        if burn.spent >= rating.life {
            put_out(&mut armed, burn);
        }
        energy.level -= rating.energy * dt;
        if has_heat {
            armed.heat.work(dt * rating.heat, weapon.heatup);
        }
        let from = motion.position + mount.offset / space.squash;
        let direction = DVec2::from_angle(armed.aim);
        let to = from + direction * rating.range;
        let in_the_way = sides.opposing(*side).iter().filter(|_| !weapon.round.misses_ships);
        for &victim in in_the_way.filter(|victim| !weapon.round.hits_only_target || armed.target == Some(**victim)) {
            if let Some(at) = colliders.swept_contact(victim, [from, to], direction, gun.shape().extent) {
                hits.0.push(Hit {
                    victim,
                    at,
                    gun: Some(gun.clone()),
                    from: Some((craft.parent(), Place::Slot(slot.id()))),
                    blow: gun.blow(&rating, dt),
                    velocity: DVec2::ZERO,
                });
            }
        }
    }
}

fn recoil(guns: Query<(&Armed, &ChildOf)>, mut crafts: Query<(&mut Motion, &Mass, &Rated)>, dt: Res<StepLength>) {
    for (armed, craft) in guns.iter().filter(|(armed, _)| armed.burn.is_some() && armed.rating.recoil != 0.0) {
        if let Ok((mut motion, mass, rated)) = crafts.get_mut(craft.parent()) {
            motion.recoil(armed.aim, armed.rating.recoil * rated.own_time(dt.0), mass.0);
        }
    }
}

impl Armed {
    /// Its heat, in the eras in which that shortens a burn.
    fn beam_heat(&self) -> Option<&heat::Body> {
        self.gun.rules.heat_shortens_beams.then_some(&self.heat)
    }
}

/// A beam rests for the same share of its delay as it burnt of its duration. Heat makes what was left count for less.
fn put_out(armed: &mut Armed, burn: Burn) {
    let life = armed.rating.life;
    let burnt = burn.counted + (life - burn.counted) * armed.beam_heat().map_or(0.0, heat::Body::strain);
    let share = (burnt / life.max(1e-9)).clamp(0.0, 2.0);
    armed.burn = None;
    armed.timer = armed.gun.weapon.least_delay.max(armed.rating.delay * share);
}
