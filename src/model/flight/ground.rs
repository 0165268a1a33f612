//! How ground vehicles move. Dirtside II is played in turns, so these numbers are our own and not from its rules.

use glam::DVec2;

use super::{Controls, Motion};
use crate::data::dirtside::Gait;

impl Gait {
    /// The seconds to reach top speed, the turn rate in degrees a second, and the decay rates per second of coasting
    /// and of sideways slip.
    fn character(self) -> [f64; 4] {
        match self {
            Self::Wheeled => [2.2, 85.0, 0.6, 12.0],
            Self::Tracked => [1.4, 70.0, 2.5, 20.0],
            Self::Gev => [2.6, 110.0, 0.25, 0.55],
            Self::Grav => [1.2, 130.0, 1.0, 2.5],
            Self::Vtol => [3.2, 95.0, 0.35, 1.0],
        }
    }

    pub fn acceleration(self, top_speed: f64) -> f64 {
        top_speed / self.character()[0]
    }

    pub fn degrees_per_second(self) -> f64 {
        self.character()[1]
    }

    pub fn drive(self, motion: &mut Motion, controls: &Controls, top_speed: f64, dt: f64) {
        let [_, turn, coasting, grip] = self.character();
        // Wheels steer only while they roll, and the other way in reverse.
        let rolling = motion.velocity.dot(motion.forward()) / top_speed.max(1e-6);
        let steering = if self == Self::Wheeled { (2.0 * rolling).clamp(-1.0, 1.0) } else { 1.0 };
        motion.heading += controls.turn * turn.to_radians() * steering * dt;

        let forward = motion.forward();
        let along = motion.velocity.dot(forward);
        let across = motion.velocity.dot(forward.perp());
        let along = match f64::from(i8::from(controls.thrust) - i8::from(controls.reverse)) {
            0.0 => along * (-coasting * dt).exp(),
            throttle => (along + throttle * self.acceleration(top_speed) * dt).max((-top_speed / 2.0).min(along)),
        };
        motion.velocity =
            forward.rotate(DVec2::new(along, across * (-grip * dt).exp())).clamp_length_max(top_speed.max(0.0));
        motion.position += motion.velocity * dt;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn after_a_second(gait: Gait, velocity: DVec2, controls: Controls) -> Motion {
        let mut motion = Motion { velocity, ..Motion::default() };
        for _ in 0..60 {
            gait.drive(&mut motion, &controls, 100.0, 1.0 / 60.0);
        }
        motion
    }

    #[test]
    fn tracks_pivot_on_the_spot_and_wheels_do_not() {
        let turning = Controls { turn: 1.0, ..Controls::default() };
        assert!(after_a_second(Gait::Tracked, DVec2::ZERO, turning).heading > 1.0);
        assert_eq!(after_a_second(Gait::Wheeled, DVec2::ZERO, turning).heading, 0.0);
    }

    #[test]
    fn a_hovercraft_slides_where_tracks_grip() {
        let slide = |gait| after_a_second(gait, DVec2::Y * 100.0, Controls::default()).position.y;
        assert!(slide(Gait::Gev) > 10.0 * slide(Gait::Tracked));
    }
}
