//! Who flies each craft, which enemy it aims at, and the autopilots of crafts that are not fighting.

use bevy::{ecs::query::QueryData, math::DVec2, prelude::*};

use super::*;
use crate::model::{
    demo::Behaviour,
    flight::{aim, angle_between},
    prelude::*,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Step,
        (follow_bays, echo_player, choose_targets, find_enemies, steer).chain().in_set(StepSystems::Autopilots),
    );
}

/// Who writes a craft's controls.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Pilot {
    /// Something outside the simulation: keys, a demo or the app.
    #[default]
    Outside,
    /// Like `Outside`, but the craft is held on the turntable, which turns at `spin` radians a second.
    Stand { spin: f64 },
    /// A target of the scene. `index` is its place among them, and `distance` how far from the player it started.
    Target { behaviour: Behaviour, home: DVec2, distance: f64, index: usize },
    /// A fighter that a bay launched. `station` is its place in the formation.
    Escort { carrier: Entity, bay: Entity, station: u32 },
    /// Has no target and touches no control.
    Nobody,
    /// Fights the nearest enemy.
    Combat,
    /// Copies the player's controls.
    Ghost,
    /// Aims at the nearest enemy, and leaves the controls to others.
    Sentry,
    /// A ship of the benchmark's fleet. It thrusts, turns and fires for ever, and cannot be harmed.
    Drill { home: DVec2, neighbour: Option<Entity> },
}

impl Pilot {
    /// Whether the combat pilot takes over while there is an enemy.
    pub(super) fn fights(&self) -> bool {
        matches!(self, Self::Combat | Self::Escort { .. } | Self::Target { behaviour: Behaviour::Shooting, .. })
    }
}

/// Marks a craft that keeps a beam or an afterburner lit after letting go of the key, as the game's own pilots do.
#[derive(Component)]
pub(crate) struct Latching;

/// The ship that a craft aims at.
#[derive(Component, Clone, Copy, Default)]
pub(crate) struct AimsAt(pub Option<Entity>);

/// When a carrier is refitted, its fighters take the new version of their design, or go if their bay no longer holds
/// it.
fn follow_bays(
    mut commands: Commands,
    mut crafts: Query<(Entity, &Pilot, &Built, &mut Craft)>,
    mut bays: Query<&mut Armed>,
) {
    for (entity, pilot, built, mut craft) in &mut crafts {
        let Pilot::Escort { bay, .. } = pilot else { continue };
        let mut bay = bays.get_mut(*bay).ok();
        match bay.as_ref().and_then(|bay| bay.gun.fighter.as_ref()).filter(|fighter| fighter.name == built.name) {
            Some(fighter) => drop(craft.set_if_neq(Craft::fixed(fighter.clone()))),
            None => {
                if let Some(bay) = &mut bay {
                    bay.fighters_out = bay.fighters_out.saturating_sub(1);
                }
                commands.entity(entity).despawn();
            }
        }
    }
}

fn echo_player(player: Single<&Controls, With<Player>>, mut others: Query<(&Pilot, &mut Controls), Without<Player>>) {
    for (_, mut controls) in others.iter_mut().filter(|(pilot, _)| **pilot == Pilot::Ghost) {
        *controls = **player;
    }
}

/// Gives each craft that is flown from outside the enemy that its [`Controls::target`] picks, or the next that is
/// alive.
fn choose_targets(
    mut crafts: Query<(&Craft, &Pilot, &Side, &Controls, &mut AimsAt)>,
    others: Query<(Entity, &Pilot, &Side, &Health, Option<&Contestant>, Has<Player>)>,
    scripted: Query<(&Directed, Option<&AddedByScript>)>,
    mut targets: Local<Vec<(usize, Entity, Side, bool)>>,
) {
    /// The rank of a launched fighter, which comes after every other craft.
    const FIGHTER: usize = usize::MAX;
    targets.clear();
    for (entity, pilot, side, health, contestant, is_player) in &others {
        let (directed, added) = scripted.get(entity).ok().unzip();
        let rank = match (pilot, contestant) {
            _ if let Some(order) = added.flatten().and_then(|added| added.id.added_as()) => {
                limits::WING + limits::TARGETS + order
            }
            (_, Some(Contestant(place))) => *place,
            (Pilot::Target { index, .. }, _) => limits::WING + index,
            (Pilot::Outside | Pilot::Nobody, _) if is_player => 0,
            (Pilot::Outside | Pilot::Nobody, _) => FIGHTER - 1,
            (Pilot::Escort { .. }, _) => FIGHTER,
            _ => continue,
        };
        targets.push((rank, entity, *side, health.is_alive() && directed.is_none_or(|it| it.can_be_targeted())));
    }
    // A query's order changes as crafts gain components, and the chosen target must not change with it.
    targets.sort_unstable_by_key(|(rank, entity, ..)| (*rank, entity.index_u32()));
    for (craft, pilot, side, controls, mut aims_at) in &mut crafts {
        // The ghost belongs to neither side, and aims as the player does.
        let side = if *pilot == Pilot::Ghost { Side::Ours } else { *side };
        // A demo stores its target as a place among the scene's own crafts, so fighters must not join that list.
        let enemies = targets
            .iter()
            .filter(|(rank, _, other, _)| side.opposes(*other) && (*rank != FIGHTER || craft.is_apps_own()));
        let mut enemies = enemies.map(|&(_, target, _, is_alive)| (target, is_alive));
        aims_at.0 = match pilot {
            Pilot::Drill { neighbour, .. } => neighbour.or_else(|| Some(enemies.next()?.0)),
            Pilot::Outside | Pilot::Ghost => {
                let count = enemies.clone().count();
                let mut from_chosen = enemies.cycle().skip(controls.target % count.max(1)).take(count);
                from_chosen.find(|(_, is_alive)| *is_alive).map(|(target, _)| target)
            }
            _ if pilot.fights() || *pilot == Pilot::Sentry => continue,
            _ => None,
        };
    }
}

/// Gives each craft that fights the nearest enemy that can still fight. It keeps that until another is much nearer.
fn find_enemies(
    mut crafts: Query<(&Pilot, &Side, &Motion, &mut AimsAt), Without<GameAi>>,
    others: Query<(Entity, &Side, &Motion, &Health, Has<Contestant>)>,
    directed: Query<&Directed>,
) {
    /// The present target counts as this much nearer than it is.
    const STICKINESS: f64 = 0.6;
    for (_, side, motion, mut aims_at) in
        crafts.iter_mut().filter(|(pilot, ..)| pilot.fights() || **pilot == Pilot::Sentry)
    {
        let foes = others.iter().filter(|(foe, other, _, health, is_contestant)| {
            let can_fight = if *is_contestant { health.can_act() } else { health.is_alive() };
            side.opposes(**other) && can_fight && directed.get(*foe).ok().is_none_or(|it| it.can_be_targeted())
        });
        let foes = foes.map(|(foe, _, place, health, _)| {
            let distance =
                place.position.distance(motion.position) * if aims_at.0 == Some(foe) { STICKINESS } else { 1.0 };
            (foe, health.is_disabled(), distance)
        });
        aims_at.0 = foes.min_by(|a, b| a.1.cmp(&b.1).then(a.2.total_cmp(&b.2))).map(|(foe, ..)| foe);
    }
}

/// Writes the controls of each autopiloted craft that has no enemy to fight.
fn steer(
    mut crafts: Query<(&Pilot, &Built, Autopilot, &AimsAt, &mut Controls)>,
    places: Query<(&Motion, &Built)>,
    player: Query<&Motion, With<Player>>,
    dt: Res<StepLength>,
) {
    for (pilot, blueprint, autopilot, aims_at, mut controls) in &mut crafts {
        *controls = match *pilot {
            Pilot::Outside | Pilot::Stand { .. } | Pilot::Ghost | Pilot::Sentry | Pilot::Nobody => continue,
            _ if pilot.fights() && aims_at.0.is_some() => continue,
            Pilot::Drill { .. } => Controls { thrust: true, turn: 1.0, primary: true, ..default() },
            Pilot::Target { behaviour: Behaviour::Leading, .. } => Controls { thrust: true, ..default() },
            Pilot::Target { behaviour: Behaviour::Orbiting, distance, home, .. } => {
                autopilot.orbit(player.single().map_or(home, |player| player.position), distance, dt.0)
            }
            Pilot::Target { .. } | Pilot::Combat => Controls::default(),
            Pilot::Escort { carrier, station, .. } => {
                let Ok((lead, carrier)) = places.get(carrier) else { continue };
                let rank = f64::from(station / 2);
                let side = if station % 2 == 0 { 1.0 } else { -1.0 };
                let offset = DVec2::new(-rank, side * (1.0 + 0.6 * rank)) * blueprint.look.size * 0.7
                    + DVec2::Y * side * carrier.look.size * 0.4;
                autopilot.keep_station(lead, offset, dt.0)
            }
        };
    }
}

/// What an autopilot knows of its craft.
#[derive(QueryData)]
pub(super) struct Autopilot {
    pub motion: &'static Motion,
    thrust: &'static Thrust,
    pub turn: &'static Turn,
    speed: &'static Speed,
    top_speed: &'static TopSpeed,
    is_on_ground: Has<GroundVehicle>,
}

impl AutopilotItem<'_, '_> {
    /// Flies to `offset` from the `lead` ship, where +x is ahead of that ship.
    pub fn keep_station(&self, lead: &Motion, offset: DVec2, dt: f64) -> Controls {
        let place = lead.position + lead.forward().rotate(offset);
        self.fly_at(lead.velocity + (place - self.motion.position) * 0.7, lead.heading, dt)
    }

    fn orbit(&self, centre: DVec2, radius: f64, dt: f64) -> Controls {
        let outwards = (self.motion.position - centre).normalize_or(DVec2::X);
        let gap = self.motion.position.distance(centre) - radius;
        // Holding a circle takes v² / r of thrust.
        let speed = (0.7 * self.speed.0).min((0.5 * self.thrust.0 * radius).max(0.0).sqrt());
        self.fly_at(outwards.perp() * speed - outwards * (0.8 * gap + 0.3 * speed), outwards.perp().to_angle(), dt)
    }

    /// Works towards `velocity`. Once the craft has it, it turns to the heading `at_rest`.
    pub fn fly_at(&self, velocity: DVec2, at_rest: f64, dt: f64) -> Controls {
        let velocity = velocity.clamp_length_max(self.top_speed.0.max(0.0));
        // A vehicle goes where it points.
        let change = if self.is_on_ground { velocity } else { velocity - self.motion.velocity };
        let bearing = if change.length() > 20.0 { change.to_angle() } else { at_rest };
        Controls {
            thrust: change.length() > 20.0 && angle_between(self.motion.heading, bearing).abs() < 0.6,
            turn: aim::rudder(self.motion.heading, bearing, self.turn.0 * dt),
            ..default()
        }
    }
}
