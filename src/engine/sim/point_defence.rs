//! Guns that pick their own targets, and missiles that are shot down.

use bevy::{math::DVec2, prelude::*};

use super::*;
use crate::model::flight::Motion;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Step, shoot_down.in_set(StepSystems::ShootDownMissiles))
        .add_systems(Step, pick_threats.in_set(StepSystems::PickThreats));
}

/// A shot that point defence can hit, with the armour that it has left.
#[derive(Component)]
pub(super) struct Interceptable(pub f64);

/// A gun keeps its missile while that is in range, and else takes the nearest. With none, it takes a small enemy.
fn pick_threats(
    mut guns: Query<(&mut Armed, &ChildOf)>,
    crafts: Query<(Entity, &Motion, &Side, &AimsAt, &Signature, &Health)>,
    missiles: Query<(Entity, &Shot), With<Interceptable>>,
) {
    for (mut armed, craft) in guns.iter_mut().filter(|(armed, _)| armed.gun.is_automatic) {
        let Ok((_, own, side, aims_at, ..)) = crafts.get(craft.parent()) else { continue };
        let (gun, current) = (&armed.gun, armed.target);
        let first_of = |threats: &mut dyn Iterator<Item = (Entity, DVec2)>| {
            let threats = threats.map(|(threat, place)| (threat, place.distance(own.position)));
            let in_range = threats.filter(|(_, distance)| *distance <= armed.rating.range);
            in_range.min_by_key(|(threat, distance)| (Some(*threat) != current, *distance as u64)).map(|found| found.0)
        };
        let hostile = missiles.iter().filter(|(_, missile)| side.opposes(missile.side));
        let ship = || {
            let enemies = crafts.iter().filter(|(enemy, _, other, _, presence, health)| {
                let is_small = presence.signature < gun.weapon.signatures.1;
                let is_wanted = is_small || (gun.rules.defence_takes_any_ship && aims_at.0 == Some(*enemy));
                side.opposes(**other) && health.can_act() && is_wanted && !gun.weapon.round.misses_ships
            });
            first_of(&mut enemies.map(|(enemy, motion, ..)| (enemy, motion.position)))
        };
        armed.target = first_of(&mut hostile.map(|(entity, shot)| (entity, shot.motion.position))).or_else(ship);
    }
}

fn shoot_down(
    mut commands: Commands,
    mut missiles: Query<(Entity, &Shot, &mut Interceptable)>,
    shots: Query<(Entity, &Shot)>,
    guns: Query<(&Armed, &Mount, &ChildOf)>,
    crafts: Query<(&Motion, &Side)>,
    (space, dt): (Res<Space>, Res<StepLength>),
) {
    if missiles.is_empty() {
        return;
    }
    let mut bolts: Vec<_> = shots.iter().filter(|(_, shot)| shot.gun.weapon.round.point_defence).collect();
    let beams = guns.iter().filter(|(armed, ..)| armed.burn.is_some() && armed.gun.weapon.round.point_defence);
    let beams: Vec<_> =
        beams.filter_map(|(armed, mount, craft)| Some((armed, mount, crafts.get(craft.parent()).ok()?))).collect();
    for (entity, missile, mut armour) in &mut missiles {
        let (at, round) = (missile.motion.position, &missile.gun.weapon.round);
        // `from` and `to` are relative to the missile.
        let touches = |from: DVec2, to: DVec2, extent: DVec2| {
            let (direction, length) = (to - from).normalize_and_length();
            let nearest = from + direction * (-from.dot(direction)).clamp(0.0, length);
            nearest.length() <= extent.max_element() + missile.gun.shape().extent.max_element().max(2.0)
        };
        let mut blows = Vec::new();
        bolts.retain(|(bolt, shot)| {
            let hits = missile.side.opposes(shot.side)
                && touches(shot.previous - missile.previous, shot.motion.position - at, shot.gun.shape().extent);
            if hits {
                blows.push(shot.blow());
                Shot::end(&mut commands, *bolt);
            }
            !hits
        });
        for (armed, mount, (motion, _)) in beams.iter().filter(|(.., (_, side))| missile.side.opposes(**side)) {
            let from = mount.position(motion, &space) - at;
            if touches(from, from + DVec2::from_angle(armed.aim) * armed.rating.range, armed.gun.shape().extent) {
                blows.push(armed.gun.blow(&armed.rating, dt.0));
            }
        }
        for blow in blows {
            let passes = blow.passes(round.absorb, missile.gun.rules.absorption);
            armour.0 -= blow.physical * blow.kind.armour * passes + blow.disable;
        }
        if armour.0 <= 0.0 {
            commands.spawn(Effect::impact(at, &missile.motion, None, &missile.gun, Tick(missile.steps)));
            Shot::end(&mut commands, entity);
        }
    }
}
