//! Autopilots. They see what a player sees, and act only through [`Controls`].

use bevy::{math::DVec2, prelude::*};

use super::{Armed, Built, Craft, GroundVehicle, Health, Player, Side, Step, StepLength, StepSystems, Turn};
use crate::model::{
    demo::Behaviour,
    flight::{Controls, Motion, aim, angle_between},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Step, (follow_bays, echo_player, pick_targets, steer).chain().in_set(StepSystems::Steer));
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
    Ghost,
    /// Aims at the nearest enemy, and leaves the controls to others.
    Sentry,
    /// Thrusts, turns and fires for ever, and cannot be harmed.
    Drill {
        home: DVec2,
        neighbour: Option<Entity>,
    },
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

fn pick_targets(
    mut crafts: Query<(&Pilot, &Side, &Motion, &Controls, &mut AimsAt)>,
    others: Query<(Entity, &Pilot, &Side, &Motion, &Health)>,
) {
    let mut targets: Vec<(usize, Entity, bool)> = Vec::new();
    for (entity, pilot, _, _, health) in others.iter().filter(|(_, _, side, ..)| **side == Side::Theirs) {
        match pilot {
            Pilot::Target { berth, .. } => targets.push((*berth, entity, health.is_alive())),
            Pilot::Outside => targets.push((usize::MAX, entity, health.is_alive())),
            _ => {}
        }
    }
    targets.sort_by_key(|(berth, ..)| *berth);
    let alive = [Side::Ours, Side::Theirs].map(|wanted| {
        let members = others.iter().filter(|(_, _, side, _, health)| **side == wanted && health.is_alive());
        (wanted, members.map(|(entity, _, _, motion, _)| (entity, motion.position)).collect::<Vec<_>>())
    });
    for (pilot, side, motion, controls, mut aims_at) in &mut crafts {
        aims_at.0 = match pilot {
            Pilot::Drill { neighbour, .. } => neighbour.or(targets.first().map(|target| target.1)),
            Pilot::Outside | Pilot::Ghost if *side != Side::Theirs => {
                // The chosen one, or while that is a wreck, the next.
                let from_chosen =
                    targets.iter().cycle().skip(controls.target % targets.len().max(1)).take(targets.len());
                from_chosen.filter(|(.., is_alive)| *is_alive).map(|target| target.1).next()
            }
            Pilot::Sentry | Pilot::Escort { .. } | Pilot::Target { behaviour: Behaviour::Shooting, .. } => {
                let gap = |place: DVec2| place.distance_squared(motion.position);
                let foes = alive.iter().filter(|(other, _)| side.opposes(*other)).flat_map(|(_, members)| members);
                foes.min_by(|a, b| gap(a.1).total_cmp(&gap(b.1))).map(|foe| foe.0)
            }
            _ => None,
        };
    }
}

fn steer(
    mut crafts: Query<(&Pilot, &Built, &Motion, &Turn, &AimsAt, Has<GroundVehicle>, &mut Controls)>,
    places: Query<(&Motion, &Built)>,
    player: Query<&Motion, With<Player>>,
    dt: Res<StepLength>,
) {
    for (pilot, blueprint, motion, turn, aims_at, is_on_ground, mut controls) in &mut crafts {
        let autopilot = Autopilot { blueprint, motion, is_on_ground, turn_per_step: turn.0 * dt.0 };
        let foe = aims_at.0.and_then(|foe| places.get(foe).ok()).map(|(foe, _)| foe);
        *controls = match (*pilot, foe) {
            (Pilot::Outside | Pilot::Stand { .. } | Pilot::Ghost | Pilot::Sentry, _) => continue,
            (Pilot::Drill { .. }, _) => Controls { thrust: true, turn: 1.0, primary: true, ..default() },
            (Pilot::Target { behaviour: Behaviour::Leading, .. }, _) => Controls { thrust: true, ..default() },
            (Pilot::Target { behaviour: Behaviour::Orbiting, distance, home, .. }, _) => {
                autopilot.orbit(player.single().map_or(home, |player| player.position), distance)
            }
            (Pilot::Target { .. }, Some(foe)) => autopilot.attack(foe, 0.6),
            (Pilot::Target { .. }, None) => Controls::default(),
            (Pilot::Escort { carrier, berth, .. }, _) => {
                let Ok((lead, carrier)) = places.get(carrier) else { continue };
                let rank = f64::from(berth / 2);
                let side = if berth % 2 == 0 { 1.0 } else { -1.0 };
                let station = DVec2::new(-rank, side * (1.0 + 0.6 * rank)) * blueprint.look.size * 0.7
                    + DVec2::Y * side * carrier.look.size * 0.4;
                autopilot.escort(lead, station, foe)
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
    /// Small ships close in, bombers stand off, and anything larger fights from beside its carrier.
    fn escort(&self, lead: &Motion, station: DVec2, foe: Option<&Motion>) -> Controls {
        let place = lead.position + lead.forward().rotate(station);
        let formation = self.fly_at(lead.velocity + (place - self.motion.position) * 0.7, lead.heading);
        match (foe, self.blueprint.class.as_str()) {
            (None, _) => formation,
            (Some(foe), "Bomber" | "Heavy Drone") => self.attack(foe, 0.8),
            (Some(foe), "Fighter" | "Light Fighter" | "Interceptor" | "Scout" | "Drone" | "Yacht") => {
                self.attack(foe, 0.3)
            }
            (Some(foe), _) => Controls { thrust: formation.thrust, turn: formation.turn, ..self.attack(foe, 1.0) },
        }
    }

    /// Fights from this share of its guns' range.
    fn attack(&self, foe: &Motion, stand_off: f64) -> Controls {
        let offset = foe.position - self.motion.position;
        let drift = foe.velocity - self.motion.velocity;
        let range = self.blueprint.fighting_range().unwrap_or(600.0);
        let shot_speed = self
            .blueprint
            .guns()
            .map(|gun| gun.weapon.round.speed)
            .find(|speed| *speed > 0.0)
            .unwrap_or(f64::MAX.sqrt());
        let bearing = aim::lead(offset, drift, shot_speed).to_angle();
        let error = angle_between(self.motion.heading, bearing).abs();
        let gap = offset.length() - stand_off * range;
        let closing = -drift.dot(offset.normalize_or_zero());
        let bears = offset.length() < range
            && (error < 0.3 || self.blueprint.guns().any(|gun| gun.rating.swivel >= std::f64::consts::PI));
        let course = if offset.length() > range {
            self.fly_at(foe.velocity + offset * 0.6, bearing)
        } else {
            Controls { thrust: error < 0.5 && gap > 2.0 * closing.max(0.0), turn: self.face(bearing), ..default() }
        };
        Controls { primary: bears, secondary: bears, ..course }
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
            turn: self.face(bearing),
            ..default()
        }
    }

    fn face(&self, bearing: f64) -> f64 {
        aim::rudder(self.motion.heading, bearing, self.turn_per_step)
    }
}
