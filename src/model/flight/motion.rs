//! How things move in space: thrust, drag, turning and collisions.

use std::f64::consts::{PI, TAU};

#[cfg(feature = "engine")]
use bevy::prelude::{Component, Reflect, ReflectComponent, ReflectDefault};
use glam::DVec2;

use crate::data::naev::{GlowRule, Integrator, Rules};

/// Where something is, how it moves and which way it faces.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "engine", derive(Component, Reflect), reflect(Component, Default))]
#[non_exhaustive]
pub struct Motion {
    /// In pixels, with y up.
    pub position: DVec2,
    /// In pixels a second.
    pub velocity: DVec2,
    /// In radians anticlockwise from +x. It keeps counting through whole turns.
    pub heading: f64,
}

/// What acts on a ship for one step.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Push {
    /// The acceleration along the heading. Mass does not divide it.
    pub thrust: f64,
    /// The rate of turn in radians a second. Turning has no inertia.
    pub turn: f64,
    /// The speed above which drag starts.
    pub speed: f64,
    pub drag: f64,
}

/// The velocities of two bodies, each with its mass, once they have struck. An `elasticity` of 0 sticks them together.
pub(crate) fn collide([(a, mass_a), (b, mass_b)]: [(Motion, f64); 2], elasticity: f64) -> [DVec2; 2] {
    let total = (mass_a + mass_b).max(1e-9);
    let common = (a.velocity * mass_a + b.velocity * mass_b) / total;
    let normal = (a.position - b.position).normalize_or_zero();
    let change = normal * 2.0 * elasticity * (a.velocity - b.velocity).dot(normal) / total;
    [a.velocity - change * mass_b, b.velocity + change * mass_a].map(|bounced| common.lerp(bounced, elasticity))
}

impl Motion {
    pub(crate) fn forward(&self) -> DVec2 {
        DVec2::from_angle(self.heading)
    }

    /// Advances by `dt`, in the same sub-steps as the game. `slip` reproduces a small error in the game's integrators.
    pub(crate) fn fly(&mut self, push: Push, integrator: Integrator, dt: f64) {
        /// A limit on the work in one step. The game has none, but only speeds of 100,000 px/s reach it.
        const MOST_PARTS: f64 = 1000.0;
        let parts = (dt / 0.01).floor().max((self.velocity.length() / 100.0).floor()).clamp(1.0, MOST_PARTS);
        let h = dt / parts;
        let slip = 1.0 + 1.5 * h + 5.0 * h * h / 6.0 + h * h * h / 6.0;
        for _ in 0..parts as u32 {
            let excess = (self.velocity.length() - push.speed).max(0.0);
            let acceleration = push.thrust * self.forward() - push.drag * excess * self.velocity.normalize_or_zero();
            match integrator {
                Integrator::PositionFirst => {
                    self.position += self.velocity * h * slip;
                    self.velocity += acceleration * h;
                }
                Integrator::VelocityFirst => {
                    self.velocity += acceleration * h * slip;
                    self.position += self.velocity * h;
                }
            }
            self.heading += push.turn * h;
        }
    }

    /// Pushes a craft of `mass` tonnes back, as it fires a shot with this `momentum` in `direction`.
    pub(crate) fn recoil(&mut self, direction: f64, momentum: f64, mass: f64) {
        self.velocity -= DVec2::from_angle(direction) * momentum / mass.max(1.0);
    }

    /// The state a `share` of the way to `next`.
    pub(crate) fn lerp(&self, next: &Self, share: f64) -> Self {
        Self {
            position: self.position.lerp(next.position, share),
            velocity: self.velocity.lerp(next.velocity, share),
            heading: self.heading + (next.heading - self.heading) * share,
        }
    }
}

/// The shortest turn from one direction to another.
pub(crate) fn angle_between(from: f64, to: f64) -> f64 {
    (to - from + PI).rem_euclid(TAU) - PI
}

/// The engine glow, from 0 to 1, after `dt` of thrusting or not.
pub(crate) fn fade_glow(glow: f64, thrusting: bool, push: Push, rules: &Rules, dt: f64) -> f64 {
    let thrust = push.thrust.max(1e-6);
    let speed = push.speed.max(1e-6);
    let rate = match rules.glow {
        GlowRule::SpeedOverThrust => speed / thrust,
        GlowRule::ThrustOverSpeed => thrust / speed,
    };
    (glow + dt * if thrusting { rate } else { -rate.max(rules.least_glow_fade) }).clamp(0.0, 1.0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::naev::Era;

    #[test]
    fn a_slow_ships_glow_fades_in_two_seconds_at_most_from_0_13() {
        let push = Push { thrust: 25.0, turn: 0.0, speed: 100.0, drag: 3.0 };
        let left = [Era::V0_11, Era::V0_12, Era::V0_13].map(|era| fade_glow(1.0, false, push, &era.rules(), 0.125));
        assert_eq!(left, [4.0, 0.25, 0.5].map(|rate| 1.0 - rate * 0.125));
    }

    #[test]
    fn top_speed_is_speed_plus_thrust_over_drag_in_every_era() {
        for integrator in [Integrator::PositionFirst, Integrator::VelocityFirst] {
            let mut motion = Motion::default();
            for _ in 0..1200 {
                motion.fly(Push { thrust: 120.0, turn: 0.0, speed: 200.0, drag: 4.0 }, integrator, 1.0 / 60.0);
            }
            assert!((motion.velocity.x - 230.0).abs() < 1e-6, "{motion:?}");
        }
    }
}
