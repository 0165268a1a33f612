//! The rules that the data's `constants.lua` may set, from 0.13.

use std::{f64::consts::PI, ops::RangeInclusive};

use super::Rules;
use crate::base::limits::NUMBER;

/// A constant of the game that Shakedown follows.
pub(crate) struct Constant {
    pub name: &'static str,
    /// The values that Shakedown can fly and draw. The game takes any.
    pub range: RangeInclusive<f64>,
    set: fn(&mut Rules, f64),
}

const fn constant(name: &'static str, range: RangeInclusive<f64>, set: fn(&mut Rules, f64)) -> Constant {
    Constant { name, range, set }
}

impl Constant {
    pub const ALL: &[Self] = &[
        constant("PHYSICS_SPEED_DAMP", 0.0..=Rules::MOST_DRAG, |rules, value| rules.drag = value),
        constant("SHIP_MIN_MASS", 0.0..=NUMBER, |rules, value| rules.least_mass = value),
        constant("STEALTH_MIN_DIST", 0.0..=NUMBER, |rules, value| rules.least_stealth_range = value),
        constant("TIMEDATE_HYPERSPACE_INCREMENTS", 0.0..=NUMBER, |rules, value| rules.jump_time = value),
        constant("PILOT_REVERSE_THRUST", 0.0..=10.0, |rules, value| rules.reverse_thrust = value),
        constant("PILOT_SHIELD_DOWN_TIME", 0.0..=f64::INFINITY, |rules, value| rules.shield_down = value),
        constant("PILOT_STRESS_RECOVERY_TIME", 0.0..=f64::INFINITY, |rules, value| rules.stress_wait = value),
        constant("PILOT_DISABLED_ARMOUR", 0.0..=1.0, |rules, value| rules.disabled_armour = value),
        constant("CAMERA_ANGLE", 0.1..=PI - 0.1, |rules, value| rules.world_squash = value.sin()),
    ];

    pub fn named(name: &str) -> Option<&'static Self> {
        Self::ALL.iter().find(|constant| constant.name == name)
    }

    /// The value in range that is nearest to `value`.
    pub fn nearest(&self, value: f64) -> f64 {
        value.clamp(*self.range.start(), *self.range.end())
    }
}

impl Rules {
    /// With more drag than this, a step of 1/60 s would overshoot.
    pub const MOST_DRAG: f64 = 50.0;

    /// Applies a constant, if it is one that Shakedown follows.
    pub fn set_constant(&mut self, name: &str, value: f64) {
        if let Some(constant) = Constant::named(name) {
            (constant.set)(self, constant.nearest(value));
        }
    }
}
