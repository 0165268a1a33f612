//! Beams that are lit: the energy that they draw, what they strike and their recoil.

use std::cell::LazyCell;

use bevy::{math::DVec2, prelude::*};

use super::{
    colliders::Colliders,
    damage::{Strike, Strikes},
    *,
};
use crate::model::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Step, burn.in_set(StepSystems::Beams)).add_systems(Step, recoil.in_set(StepSystems::BeamRecoil));
}

/// A beam passes through what it strikes, and burns everything along its length.
fn burn(
    mut guns: Query<(&mut Armed, &Slot, &Mount, &ChildOf)>,
    mut crafts: Query<(&TimeRate, &Motion, &Controls, Has<Latching>, &Health, (&Side, &Pilot), &mut Energy)>,
    colliders: Colliders,
    (mut strikes, mut referee): (ResMut<Strikes>, ResMut<Referee>),
    (space, dt): (Res<Space>, Res<StepLength>),
) {
    let sides = LazyCell::new(|| colliders.by_side());
    for (mut armed, slot, mount, craft) in &mut guns {
        let (Some(burn), Ok((time_rate, motion, controls, latches, health, (side, pilot), mut energy))) =
            (armed.burn, crafts.get_mut(craft.parent()))
        else {
            continue;
        };
        let dt = time_rate.own_time(dt.0);
        let gun = armed.gun.clone();
        let rating = armed.rating;
        let weapon = &gun.weapon;

        let is_held = latches || armed.is_triggered(controls, slot) || burn.age < weapon.least_duration;
        if !armed.burn_for(dt, (weapon, &gun.rules), !is_held || !health.can_act(), &mut energy.level) {
            continue;
        }
        referee.count_shots(*side, pilot, &gun, 1);
        let from = mount.position(motion, &space);
        let direction = DVec2::from_angle(armed.aim);
        let to = from + direction * rating.range;
        let in_the_way = sides.opposing(*side).iter().filter(|_| !weapon.round.misses_ships);
        for &victim in in_the_way.filter(|victim| !weapon.round.hits_only_target || armed.target == Some(**victim)) {
            if let Some(at) = colliders.swept_contact(victim, [from, to], direction, gun.shape().extent) {
                let (blow, from) = (gun.blow(&rating, dt), Some((craft.parent(), Place::Slot(slot.id()))));
                strikes.0.push(Strike {
                    gun: Some(gun.clone()),
                    from,
                    heading: armed.aim,
                    ..Strike::new(victim, at, blow)
                });
            }
        }
    }
}

fn recoil(guns: Query<(&Armed, &ChildOf)>, mut crafts: Query<(&mut Motion, &Mass, &TimeRate)>, dt: Res<StepLength>) {
    for (armed, craft) in guns.iter().filter(|(armed, _)| armed.burn.is_some() && armed.rating.recoil != 0.0) {
        if let Ok((mut motion, mass, time_rate)) = crafts.get_mut(craft.parent()) {
            motion.recoil(armed.aim, armed.rating.recoil * time_rate.own_time(dt.0), mass.0);
        }
    }
}
