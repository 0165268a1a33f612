//! Points each gun at its target, and advances each launcher's lock.

use bevy::prelude::*;

use super::*;
use crate::model::{
    flight::{GunState, Lock, Sighting, aim},
    prelude::*,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Step, take_aim.in_set(StepSystems::Aim));
}

fn take_aim(
    mut guns: Query<(&mut Armed, &Mount, &ChildOf)>,
    crafts: Query<(&Motion, &Signature, &Previous, &TimeRate, &Controls, &AimsAt, &Pilot)>,
    missiles: Query<&Shot>,
    (space, dt): (Res<Space>, Res<StepLength>),
) {
    for (mut armed, mount, craft) in &mut guns {
        let Ok((motion, _, _, time_rate, controls, aims_at, pilot)) = crafts.get(craft.parent()) else { continue };
        let Armed { gun, state: GunState { rating, burn, .. }, aim, lock, target, tracking, order, .. } = &mut *armed;
        let (weapon, dt) = (&gun.weapon, time_rate.own_time(dt.0));
        let wanted = order.or((!gun.is_automatic).then_some(aims_at.0));
        let is_new = wanted.is_some_and(|wanted| std::mem::replace(target, wanted) != wanted);
        let sight = |target, presence, last_speed| Sighting {
            weapon,
            rating,
            rules: &gun.rules,
            shooter: motion,
            target,
            presence,
            last_speed,
        };
        let sighting = target.and_then(|target| match crafts.get(target) {
            Ok((motion, signature, previous, ..)) => {
                Some(sight(motion, Some(&**signature), previous.0.map_or(0.0, |_| motion.velocity.length())))
            }
            Err(_) => missiles.get(target).ok().map(|missile| sight(&missile.motion, None, 0.0)),
        });
        *tracking = sighting.as_ref().map_or(1.0, Sighting::tracking);
        if is_new {
            *lock = Lock::default();
        } else {
            lock.advance(sighting.as_ref().and_then(Sighting::lock_rate), rating.lockon, dt);
        }

        let muzzle = mount.offset / space.squash;
        let by_hand = controls.aim.filter(|mark| mark.is_finite() && !gun.is_automatic && order.is_none());
        let is_players = matches!(pilot, Pilot::Outside | Pilot::Ghost);
        let direction = by_hand
            .map(|mark| (mark - muzzle).to_angle())
            .or(sighting.map(|sighting| sighting.direction(muzzle, is_players)));
        let wanted =
            direction.map_or(motion.heading, |direction| aim::within(motion.heading, rating.swivel, direction));
        let sweeps = burn.is_some() && rating.turn > 0.0 && (weapon.turret || gun.rules.fixed_beams_sweep);
        let swung = |rate| aim::within(motion.heading, rating.swivel, aim::steer(*aim, wanted, rate, dt));
        *aim = mount.traverse.or(sweeps.then_some(rating.turn)).map_or(wanted, swung);
    }
}
