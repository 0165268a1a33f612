//! Bolts and missiles in flight.

use std::sync::Arc;

use bevy::{math::DVec2, prelude::*};

use super::{
    Armed, Side, Step, StepLength, StepSystems,
    damage::{Colliders, Hit, Hits},
    guns::ShooterItem,
};
use crate::{
    data::naev::{Guidance, TrailState},
    model::{
        blueprint::Gun,
        fitting::Rating,
        flight::{Motion, Wake, aim},
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Step, advance.in_set(StepSystems::Strike));
}

#[derive(Component)]
pub(crate) struct Shot {
    pub gun: Arc<Gun>,
    pub side: Side,
    pub motion: Motion,
    pub previous: DVec2,
    pub age: f64,
    pub wake: Wake,
    rating: Rating,
    aims_at: Option<Entity>,
    /// The speed that its own motor has given it.
    speed: f64,
    /// The velocity that it took from the ship, which a guided missile loses as it steers.
    carried: DVec2,
}

impl Shot {
    pub(super) fn leaving(craft: &mut ShooterItem, armed: &Armed, at: DVec2, dt: f64) -> Self {
        let weapon = &armed.gun.weapon;
        let motion = craft.motion;
        let rng = &mut craft.rng.0;
        let heading =
            armed.aim + weapon.dispersion * aim::deviate(rng, 1.0) + armed.heat.scatter() * aim::deviate(rng, 2.0);
        let speed = armed.rating.speed + weapon.speed_dispersion * aim::deviate(rng, 1.0);
        let spin = craft
            .previous
            .0
            .filter(|_| armed.rating.takes_spin)
            .map_or(0.0, |before| (motion.heading - before.heading) / dt);
        let carried = motion.velocity + spin * (at - motion.position).perp();
        Self {
            gun: armed.gun.clone(),
            side: *craft.side,
            motion: Motion { position: at, velocity: carried + DVec2::from_angle(heading) * speed, heading },
            previous: at,
            age: 0.0,
            wake: Wake::default(),
            rating: armed.rating,
            aims_at: craft.aims_at.0,
            speed,
            carried,
        }
    }

    /// From 1, down to 0 as it fades. It scales both damage and opacity.
    pub fn strength(&self) -> f64 {
        ((self.rating.life - self.age) / (self.rating.life - self.rating.fades_at).max(1e-9)).clamp(0.0, 1.0)
    }

    /// The share of its life that has passed.
    pub fn spent(&self) -> f64 {
        (self.age / self.rating.life).clamp(0.0, 1.0)
    }

    fn steer(&mut self, foe: &Motion, dt: f64) {
        let offset = foe.position - self.motion.position;
        let mark = if self.gun.weapon.round.guidance == Guidance::Smart {
            aim::lead(offset, foe.velocity, self.rating.top_speed)
        } else {
            offset
        };
        self.motion.heading = aim::steer(self.motion.heading, mark.to_angle(), self.rating.turn, dt);
        self.carried = self.carried.move_towards(DVec2::ZERO, self.rating.accel.max(200.0) * dt);
    }
}

pub(super) fn advance(
    mut commands: Commands,
    mut shots: Query<(Entity, &mut Shot)>,
    colliders: Colliders,
    mut hits: ResMut<Hits>,
    dt: Res<StepLength>,
) {
    let (dt, sides) = (dt.0, colliders.by_side());
    for (entity, shot) in &mut shots {
        let shot = shot.into_inner();
        shot.age += dt;
        let round = &shot.gun.weapon.round;
        if let Some(foe) = shot
            .aims_at
            .filter(|_| round.guidance != Guidance::Unguided && shot.age >= round.steer_after)
            .and_then(|foe| colliders.motion(foe))
        {
            shot.steer(foe, dt);
        }
        shot.speed = (shot.speed + shot.rating.accel * dt).min(shot.rating.top_speed.max(shot.speed));
        shot.motion.velocity = shot.carried + shot.motion.forward() * shot.speed;
        shot.previous = shot.motion.position;
        shot.motion.position += shot.motion.velocity * dt;
        if let Some((trail, emitter)) = shot.gun.trail.as_ref().map(|trail| (trail, &shot.gun.weapon.round.trail)) {
            let tail =
                shot.motion.position + shot.motion.forward() * emitter.as_ref().map_or(0.0, |emitter| emitter.point.x);
            shot.wake.advance(trail, tail, -shot.motion.forward() * shot.rating.accel, TrailState::Glow, dt);
        }
        // A shot passes through its own side, unless that is what it was aimed at.
        let aimed_at = shot.aims_at.filter(|_| shot.side != Side::Apart);
        let mut in_the_way = aimed_at.iter().chain(sides.opposing(shot.side));
        let struck = in_the_way
            .find_map(|&victim| Some((victim, colliders.first_contact(victim, shot.previous, shot.motion.position)?)));
        if let Some((victim, at)) = struck {
            hits.0.push(Hit {
                victim,
                at,
                gun: shot.gun.clone(),
                strength: shot.strength() * shot.rating.damage,
                disabling: shot.rating.disabling,
            });
        }
        if struck.is_some() || shot.age >= shot.rating.life {
            commands.entity(entity).despawn();
        }
    }
}
