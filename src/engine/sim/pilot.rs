//! Autopilots. They see what a player sees, and act only through [`Controls`].

use bevy::{math::DVec2, prelude::*};

use super::{
    Armed, Built, Contestant, Craft, GroundVehicle, Health, Player, Side, Step, StepLength, StepSystems, Turn,
};
use crate::{
    base::limits,
    model::{
        demo::Behaviour,
        flight::{Controls, Motion, aim, angle_between},
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Step,
        (follow_bays, echo_player, choose_targets, find_enemies, steer).chain().in_set(StepSystems::Steer),
    );
}

/// Who writes a craft's controls.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Pilot {
    /// Keys, a demo or another plugin.
    #[default]
    Outside,
    /// The same, but held on the turntable, which turns at `spin` radians a second.
    Stand {
        spin: f64,
    },
    /// `berth` is its place among the scene's targets, and `distance` how far it first was from the player.
    Target {
        behaviour: Behaviour,
        home: DVec2,
        distance: f64,
        berth: usize,
    },
    /// `berth` is its place in the formation.
    Escort {
        carrier: Entity,
        bay: Entity,
        berth: u32,
    },
    /// Fights the nearest enemy.
    Combat,
    Ghost,
    /// Aims at the nearest enemy, and leaves the controls to others.
    Sentry,
    /// Thrusts, turns and fires for ever, and cannot be harmed.
    Drill {
        home: DVec2,
        neighbour: Option<Entity>,
    },
}

impl Pilot {
    /// Whether the combat pilot takes over while there is an enemy.
    pub(super) fn fights(&self) -> bool {
        matches!(self, Self::Combat | Self::Escort { .. } | Self::Target { behaviour: Behaviour::Shooting, .. })
    }
}

/// Marks a craft that, like the game's own pilots, lights a beam or an afterburner and never lets go of it.
#[derive(Component)]
pub(crate) struct Latching;

/// The ship that a craft aims at.
#[derive(Component, Clone, Copy, Default)]
pub(crate) struct AimsAt(pub Option<Entity>);

/// When a carrier is refitted, its fighters take the new version of their design, or go if their bay no longer holds it.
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
                    bay.aloft = bay.aloft.saturating_sub(1);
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

/// The chosen target of whoever is flown from outside. While that is a wreck, it is the next.
fn choose_targets(
    mut crafts: Query<(&Pilot, &Side, &Controls, &mut AimsAt)>,
    others: Query<(Entity, &Pilot, &Side, &Health, Option<&Contestant>)>,
    mut targets: Local<Vec<(usize, Entity, bool)>>,
) {
    targets.clear();
    for (entity, pilot, _, health, contestant) in others.iter().filter(|(_, _, side, ..)| **side == Side::Theirs) {
        let berth = match (pilot, contestant) {
            (_, Some(Contestant(berth))) => *berth,
            (Pilot::Target { berth, .. }, _) => limits::WING + berth,
            (Pilot::Outside, _) => usize::MAX,
            _ => continue,
        };
        targets.push((berth, entity, health.is_alive()));
    }
    targets.sort_by_key(|(berth, ..)| *berth);
    for (pilot, side, controls, mut aims_at) in &mut crafts {
        aims_at.0 = match pilot {
            Pilot::Drill { neighbour, .. } => neighbour.or(targets.first().map(|target| target.1)),
            Pilot::Outside | Pilot::Ghost if *side != Side::Theirs => {
                let from_chosen =
                    targets.iter().cycle().skip(controls.target % targets.len().max(1)).take(targets.len());
                from_chosen.filter(|(.., is_alive)| *is_alive).map(|target| target.1).next()
            }
            _ if pilot.fights() || *pilot == Pilot::Sentry => continue,
            _ => None,
        };
    }
}

/// The others take the nearest enemy that can still fight, and keep it until another is much nearer.
fn find_enemies(
    mut crafts: Query<(&Pilot, &Side, &Motion, &mut AimsAt)>,
    others: Query<(Entity, &Side, &Motion, &Health, Has<Contestant>)>,
) {
    const LOYALTY: f64 = 0.6;
    for (_, side, motion, mut aims_at) in
        crafts.iter_mut().filter(|(pilot, ..)| pilot.fights() || **pilot == Pilot::Sentry)
    {
        let foes = others.iter().filter(|(_, other, _, health, is_contestant)| {
            side.opposes(**other) && if *is_contestant { health.can_act() } else { health.is_alive() }
        });
        let foes = foes.map(|(foe, _, place, health, _)| {
            let distance =
                place.position.distance(motion.position) * if aims_at.0 == Some(foe) { LOYALTY } else { 1.0 };
            (foe, health.is_disabled(), distance)
        });
        aims_at.0 = foes.min_by(|a, b| a.1.cmp(&b.1).then(a.2.total_cmp(&b.2))).map(|(foe, ..)| foe);
    }
}

/// Flies whoever is not fighting.
pub(super) fn steer(
    mut crafts: Query<(&Pilot, &Built, &Motion, &Turn, &AimsAt, Has<GroundVehicle>, &mut Controls)>,
    places: Query<(&Motion, &Built)>,
    player: Query<&Motion, With<Player>>,
    dt: Res<StepLength>,
) {
    for (pilot, blueprint, motion, turn, aims_at, is_on_ground, mut controls) in &mut crafts {
        let autopilot = Autopilot { blueprint, motion, is_on_ground, turn_per_step: turn.0 * dt.0 };
        *controls = match *pilot {
            Pilot::Outside | Pilot::Stand { .. } | Pilot::Ghost | Pilot::Sentry => continue,
            _ if pilot.fights() && aims_at.0.is_some() => continue,
            Pilot::Drill { .. } => Controls { thrust: true, turn: 1.0, primary: true, ..default() },
            Pilot::Target { behaviour: Behaviour::Leading, .. } => Controls { thrust: true, ..default() },
            Pilot::Target { behaviour: Behaviour::Orbiting, distance, home, .. } => {
                autopilot.orbit(player.single().map_or(home, |player| player.position), distance)
            }
            Pilot::Target { .. } | Pilot::Combat => Controls::default(),
            Pilot::Escort { carrier, berth, .. } => {
                let Ok((lead, carrier)) = places.get(carrier) else { continue };
                let rank = f64::from(berth / 2);
                let side = if berth % 2 == 0 { 1.0 } else { -1.0 };
                let station = DVec2::new(-rank, side * (1.0 + 0.6 * rank)) * blueprint.look.size * 0.7
                    + DVec2::Y * side * carrier.look.size * 0.4;
                autopilot.keep_station(lead, station)
            }
        };
    }
}

struct Autopilot<'a> {
    blueprint: &'a Built,
    motion: &'a Motion,
    turn_per_step: f64,
    is_on_ground: bool,
}

impl Autopilot<'_> {
    /// `station` is from the `lead`, in its frame.
    fn keep_station(&self, lead: &Motion, station: DVec2) -> Controls {
        let place = lead.position + lead.forward().rotate(station);
        self.fly_at(lead.velocity + (place - self.motion.position) * 0.7, lead.heading)
    }

    fn orbit(&self, centre: DVec2, radius: f64) -> Controls {
        let outwards = (self.motion.position - centre).normalize_or(DVec2::X);
        let gap = self.motion.position.distance(centre) - radius;
        // Holding a circle takes v² / r of thrust.
        let speed = (0.7 * self.blueprint.performance.speed)
            .min((0.5 * self.blueprint.performance.thrust * radius).max(0.0).sqrt());
        self.fly_at(outwards.perp() * speed - outwards * (0.8 * gap + 0.3 * speed), outwards.perp().to_angle())
    }

    /// Works towards a velocity, and once it has it, faces `at_rest`.
    fn fly_at(&self, velocity: DVec2, at_rest: f64) -> Controls {
        let velocity = velocity.clamp_length_max(self.blueprint.performance.top_speed.max(0.0));
        // A vehicle goes where it points.
        let change = if self.is_on_ground { velocity } else { velocity - self.motion.velocity };
        let bearing = if change.length() > 20.0 { change.to_angle() } else { at_rest };
        Controls {
            thrust: change.length() > 20.0 && angle_between(self.motion.heading, bearing).abs() < 0.6,
            turn: aim::rudder(self.motion.heading, bearing, self.turn_per_step),
            ..default()
        }
    }
}
