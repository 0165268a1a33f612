//! Beams, while they burn.

use bevy::{math::DVec2, prelude::*};

use super::{
    Armed, Energy, Health, HullHeat, Latching, Mount, Side, Slot, Space, Step, StepLength, StepSystems,
    craft::Rated,
    damage::{Colliders, Hit, Hits},
};
use crate::model::flight::{Controls, Motion};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Step, burn.in_set(StepSystems::Strike).after(super::shots::advance));
}

#[derive(Clone, Copy, Default)]
pub(crate) struct Burn {
    /// Seconds since it was lit.
    pub age: f64,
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
        let (Some(Burn { age }), Ok((has_heat, rated, motion, controls, latches, health, side, mut energy))) =
            (armed.burn, crafts.get_mut(craft.parent()))
        else {
            continue;
        };
        let dt = rated.own_time(dt.0);
        let gun = armed.gun.clone();
        let rating = armed.rating;
        let weapon = &gun.weapon;

        let is_held = latches || armed.is_triggered(controls, slot) || age < weapon.least_duration;
        if !is_held || energy.level < rating.energy * dt || !health.can_act() {
            put_out(&mut armed, age);
            continue;
        }
        armed.burn = Some(Burn { age: age + dt });
        if age + dt >= rating.life {
            put_out(&mut armed, age + dt);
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
                hits.0.push(Hit { victim, at, gun: gun.clone(), blow: gun.blow(&rating, dt), velocity: DVec2::ZERO });
            }
        }
    }
}

/// A beam rests for the same share of its delay as it burnt of its duration.
fn put_out(armed: &mut Armed, burnt: f64) {
    let share = (burnt / armed.rating.life.max(1e-9)).clamp(0.0, 2.0);
    armed.burn = None;
    armed.timer = armed.gun.weapon.least_delay.max(armed.rating.delay * share);
}
