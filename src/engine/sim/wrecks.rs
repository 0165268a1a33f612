//! Crafts that are destroyed: the blast that a ship ends with, and coming back.

use bevy::{math::DVec2, prelude::*};

use super::{
    Armed, Built, Contestant, Effect, Energy, Health, Mass, Pilot, Previous, Rated, Side, SoundEvent, Spacecraft, Step,
    StepLength, StepSystems, Tick,
    damage::{Hit, Hits},
};
use crate::{
    base::limits,
    model::{
        demo::Behaviour,
        fitting::Figure,
        flight::{Detonation, Motion},
    },
};

/// Seconds from an explosion until the ship is back.
const ABSENCE: f64 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Step, blow_up.in_set(StepSystems::Strike).after(super::beams::burn)).add_systems(
        Step,
        (explode, light_fuses, tend).chain().in_set(StepSystems::Count).after(super::damage::count_wounds),
    );
}

/// A ship that has been destroyed and has yet to blow up. Its [`Effect`] says where it has drifted to.
#[derive(Component)]
pub(super) struct Wreck {
    /// The ship may be back by then, and is not caught in its own blast.
    of: Entity,
    detonation: Detonation,
}

pub(super) fn explode(
    mut commands: Commands,
    crafts: Query<(&Health, &Built, &Motion)>,
    mut sounds: MessageWriter<SoundEvent>,
    tick: Res<Tick>,
) {
    for (_, blueprint, motion) in crafts.iter().filter(|(health, ..)| !health.is_alive() && health.wrecked_for == 0.0) {
        commands.spawn(Effect::explosion(motion, blueprint.look.size, tick.0));
        sounds.write(SoundEvent::Explosion(motion.position));
    }
}

fn light_fuses(mut commands: Commands, ships: Query<(Entity, &Health, &Spacecraft, &Built, &Motion, &Mass)>) {
    for (of, health, ship, blueprint, motion, mass) in &ships {
        if !health.is_alive() && health.wrecked_for == 0.0 {
            let figures = [mass.0, ship.in_force[Figure::FuelMax], blueprint.look.size];
            let mut detonation = Detonation::of(&health.vitals, figures, ship.splash, &ship.fitted.rules);
            detonation.fuse = detonation.fuse.min(limits::SHOT_SECONDS);
            // The embers outlast the fuse, and the blast puts them out.
            commands
                .spawn((Wreck { of, detonation }, Effect::embers(motion, blueprint.look.size, 2.0 * detonation.fuse)));
        }
    }
}

/// A blast harms both sides.
pub(super) fn blow_up(
    mut commands: Commands,
    mut wrecks: Query<(Entity, &mut Wreck, &Effect)>,
    crafts: Query<(Entity, &Motion, &Built, &Side)>,
    (mut hits, mut sounds): (ResMut<Hits>, MessageWriter<SoundEvent>),
    (dt, tick): (Res<StepLength>, Res<Tick>),
) {
    for (entity, mut wreck, embers) in &mut wrecks {
        wreck.detonation.fuse -= dt.0;
        if wreck.detonation.fuse >= 0.0 {
            continue;
        }
        let at = embers.motion.position;
        for (victim, motion, blueprint, side) in &crafts {
            let offset = motion.position - at;
            let blow = wreck.detonation.blow(offset, blueprint.look.size);
            let blow = blow.filter(|_| victim != wreck.of && *side != Side::Apart);
            hits.0.extend(blow.map(|blow| Hit { victim, at, gun: None, from: None, blow, velocity: offset, steps: 0 }));
        }
        commands.entity(entity).despawn();
        commands.spawn(Effect::explosion(&embers.motion, wreck.detonation.radius, tick.0));
        sounds.write(SoundEvent::Explosion(at));
    }
}

pub(super) fn tend(
    mut commands: Commands,
    mut crafts: Query<(Entity, &mut Health, &mut Energy, &mut Motion, &mut Previous, &Rated, &Pilot, Has<Contestant>)>,
    mut bays: Query<&mut Armed>,
    dt: Res<StepLength>,
) {
    for (entity, mut health, mut energy, mut motion, mut previous, rated, pilot, stays_dead) in &mut crafts {
        if health.is_alive() {
            let vitals = health.vitals;
            health.first_hit =
                health.first_hit.filter(|_| vitals.shield < vitals.shield_max || vitals.armour < vitals.armour_max);
        } else if let Pilot::Escort { bay, .. } = pilot {
            if let Ok(mut bay) = bays.get_mut(*bay) {
                bay.aloft = bay.aloft.saturating_sub(1);
            }
            commands.entity(entity).despawn();
        } else if health.wrecked_for < ABSENCE || stays_dead {
            health.wrecked_for += dt.0;
        } else {
            *health = Health::whole(&rated.defences);
            energy.level = energy.max;
            if let Pilot::Target { behaviour: Behaviour::Still, home, .. } = pilot {
                motion.position = *home;
                motion.velocity = DVec2::ZERO;
                previous.0 = None;
            }
        }
    }
}
