//! What becomes of a destroyed craft: its explosion, the blast that follows, and respawning.

use bevy::{math::DVec2, prelude::*};

use super::{
    damage::{Strike, Strikes},
    *,
};
use crate::{
    data::art::Bursts,
    model::{demo::Behaviour, flight::Detonation, prelude::*, script::Flag},
};

/// Seconds from an explosion until the ship is back.
const RESPAWN_SECONDS: f64 = 2.0;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Destroyed>()
        .add_systems(Step, blow_up.in_set(StepSystems::WreckBlasts))
        .add_systems(Step, (explode, light_fuses, age_wrecks).chain().in_set(StepSystems::Wrecks));
}

/// Brings a destroyed craft back whole after two seconds. Without this plugin the craft drifts on, unseen and harmless,
/// until the app despawns it. A ship that a bay launched or a script added is always despawned.
pub struct RespawnPlugin;

impl Plugin for RespawnPlugin {
    fn build(&self, app: &mut App) {
        app.add_systems(Step, respawn.in_set(StepSystems::Respawn));
    }
}

/// Written once when a craft loses the last of its armour.
#[derive(Message, Clone, Debug, Reflect)]
#[non_exhaustive]
pub struct Destroyed {
    /// The [`Craft`](super::Craft). If it is a fighter that a bay launched, it has been despawned.
    pub craft: Entity,
    /// The [`Hit::attacker`] of the hit that destroyed it.
    pub attacker: Option<Entity>,
    /// Where it was, in the units of [`Motion::position`].
    pub position: DVec2,
}

/// A ship that has been destroyed and has yet to blow up. Its [`Effect`] says where it has drifted to.
#[derive(Component)]
pub(super) struct Wreck {
    /// The ship that this was. It may respawn before the blast, and must not be caught in it.
    of: Entity,
    detonation: Detonation,
    bursts: Arc<Bursts>,
}

fn explode(
    mut commands: Commands,
    crafts: Query<(Entity, &Health, &Built, &Motion)>,
    mut hits: MessageReader<Hit>,
    (mut destroyed, mut sounds): (MessageWriter<Destroyed>, MessageWriter<SoundEvent>),
) {
    let hits: Vec<&Hit> = hits.read().collect();
    for (craft, _, blueprint, motion) in crafts.iter().filter(|(_, health, ..)| is_newly_destroyed(health)) {
        let attacker = hits.iter().rfind(|hit| hit.craft == craft).and_then(|hit| hit.attacker);
        destroyed.write(Destroyed { craft, attacker, position: motion.position });
        // A ship burns for a while first, as a `Wreck`.
        if blueprint.as_ship().is_none() {
            commands.spawn(Effect::explosion(motion, 0.6 * blueprint.look.size, &blueprint.look.bursts));
        }
        sounds.write(SoundEvent::Explosion(motion.position));
    }
}

fn is_newly_destroyed(health: &Health) -> bool {
    !health.is_alive() && health.wrecked_for == 0.0
}

/// Leaves a [`Wreck`] where a ship has just been destroyed.
fn light_fuses(mut commands: Commands, ships: Query<(Entity, &Health, &Spacecraft, &Built, &Motion, &Mass)>) {
    for (of, health, ship, blueprint, motion, mass) in &ships {
        if is_newly_destroyed(health) {
            let figures = [mass.0, ship.in_force[Figure::FuelMax], blueprint.look.size];
            let mut detonation = Detonation::of(&health.vitals, figures, ship.splash, &ship.fitted.rules);
            detonation.fuse = detonation.fuse.min(limits::SHOT_SECONDS);
            let look = &blueprint.look;
            // The embers are given longer than the fuse, so that it is the blast that ends them.
            commands.spawn((
                Wreck { of, detonation, bursts: look.bursts.clone() },
                Effect::embers(motion, blueprint, 2.0 * detonation.fuse),
            ));
        }
    }
}

/// Sets off each wreck whose fuse has run out. The blast harms both sides.
fn blow_up(
    mut commands: Commands,
    mut wrecks: Query<(Entity, &mut Wreck, &Effect)>,
    crafts: Query<(Entity, &Motion, &Built, &Side)>,
    (mut strikes, mut sounds): (ResMut<Strikes>, MessageWriter<SoundEvent>),
    dt: Res<StepLength>,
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
            strikes.0.extend(blow.map(|blow| Strike { velocity: offset, ..Strike::new(victim, at, blow) }));
        }
        commands.entity(entity).despawn();
        commands.spawn(Effect::explosion(&embers.motion, wreck.detonation.radius, &wreck.bursts));
        sounds.write(SoundEvent::Explosion(at));
    }
}

/// Counts each wreck's time. A destroyed fighter is removed instead, which frees its place in its bay. So is any craft
/// that a script has taken out, and one that a script added, once its own scripts have heard of its end.
fn age_wrecks(
    mut commands: Commands,
    mut crafts: Query<(Entity, &mut Health, &Pilot, Option<&Directed>, Has<AddedByScript>)>,
    mut bays: Query<&mut Armed>,
    dt: Res<StepLength>,
) {
    for (entity, mut health, pilot, directed, is_added) in &mut crafts {
        let is_removed = directed.is_some_and(|directed| directed.has(Flag::Removed));
        if health.is_alive() && !is_removed {
            let vitals = health.vitals;
            let is_damaged = vitals.shield < vitals.shield_max || vitals.armour < vitals.armour_max;
            health.first_hit = health.first_hit.filter(|_| is_damaged);
        } else if let Pilot::Escort { bay, .. } = pilot {
            if let Ok(mut bay) = bays.get_mut(*bay) {
                bay.fighters_out = bay.fighters_out.saturating_sub(1);
            }
            commands.entity(entity).despawn();
        } else if is_removed || (is_added && health.wrecked_for > 0.0) {
            commands.entity(entity).despawn();
        } else {
            health.wrecked_for += dt.0;
        }
    }
}

/// The ships of a bout stay destroyed.
fn respawn(
    mut crafts: Query<(&mut Health, &mut Energy, &mut Motion, &mut Previous, &Protection, &Pilot), Without<Contestant>>,
) {
    for (mut health, mut energy, mut motion, mut previous, protection, pilot) in &mut crafts {
        if !health.is_alive() && health.wrecked_for >= RESPAWN_SECONDS {
            *health = Health::whole(protection);
            energy.level = energy.max;
            if let Pilot::Target { behaviour: Behaviour::Still, home, .. } = pilot {
                (motion.position, motion.velocity, previous.0) = (*home, DVec2::ZERO, None);
            }
        }
    }
}
