//! The one table of what differs between eras. Nothing else asks which era it is in order to compute.

use std::f64::consts::FRAC_1_SQRT_2;

use super::Era;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Rules {
    pub era: Era,
    pub stacking: Stacking,
    pub overload: Overload,
    /// Whether `mass_mod` scales outfits as well as the hull.
    pub mass_mod_covers_outfits: bool,
    /// The least that a fitted ship can weigh, as a share of its hull.
    pub least_mass: f64,
    pub ammunition_weighs: bool,
    /// Whether shield, energy and regeneration stop at zero before drains are taken off.
    pub floors_capacities: bool,
    /// Whether a weapon's own stats apply. In 0.8 a weapon counts as an outfit that is switched off.
    pub weapons_give_stats: bool,
    /// Deceleration per unit of speed above the ship's `speed`, per second.
    pub drag: f64,
    pub speed_mod_eases_drag: bool,
    pub integrator: Integrator,
    /// Reverse thrust, as a share of forward thrust.
    pub reverse_thrust: f64,
    pub heat: bool,
    pub recharge: Recharge,
    pub fire_rate: FireRate,
    /// Whether a shot takes the speed that turning gives its mount.
    pub shots_take_spin: bool,
    /// Whether a missile's `speed` is its top speed, rather than its speed at launch.
    pub missile_speed_is_top: bool,
    pub glow: GlowRule,
    pub projection: Projection,
    /// Screen y for each unit of world y.
    pub world_squash: f64,
    pub trails_default_under: bool,
}

/// How percentages on one stat combine.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Stacking {
    /// They add, never falling below zero on the way, and fire rates diminish.
    Sum,
    Product,
    /// They add, except those where lower is better, which multiply.
    Mixed,
    /// As `Mixed` within the hull and within the outfits; then the two multiply.
    Grouped,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Overload {
    Ratio,
    RatioCubed,
    Polynomial,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Integrator {
    /// Moves and then accelerates, covering slightly more ground than the speed says.
    PositionFirst,
    /// Accelerates, slightly harder than the thrust says, and then moves.
    VelocityFirst,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Recharge {
    /// Slows as the battery fills.
    Exponential,
    Linear,
}

/// How a fire rate stat changes the delay between shots.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum FireRate {
    /// `delay · (2 − rate)`, for bolts only.
    Subtracts,
    Divides,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GlowRule {
    SpeedOverThrust,
    ThrustOverSpeed,
}

/// How a weapon's x, y and h become a place on the picture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Projection {
    /// Turned by the shown frame's angle, with h added on screen.
    Snapped,
    /// Turned by the exact heading, with h squashed like y.
    Exact,
    /// Seen from straight above, as ground vehicles are.
    Plan,
}

impl Era {
    /// Each era is the one before it, but for what changed.
    pub(crate) fn rules(self) -> Rules {
        let since = |before: Self| Rules { era: self, ..before.rules() };
        match self {
            Self::V0_8 => Rules {
                era: self,
                stacking: Stacking::Sum,
                overload: Overload::Ratio,
                mass_mod_covers_outfits: false,
                least_mass: 0.0,
                ammunition_weighs: true,
                floors_capacities: false,
                weapons_give_stats: false,
                drag: 3.0,
                speed_mod_eases_drag: false,
                integrator: Integrator::PositionFirst,
                reverse_thrust: 0.4,
                heat: true,
                recharge: Recharge::Exponential,
                fire_rate: FireRate::Subtracts,
                shots_take_spin: false,
                missile_speed_is_top: true,
                glow: GlowRule::SpeedOverThrust,
                projection: Projection::Snapped,
                world_squash: 1.0,
                trails_default_under: false,
            },
            Self::Naikari => Rules { overload: Overload::RatioCubed, ..since(Self::V0_9) },
            Self::V0_9 => Rules {
                stacking: Stacking::Product,
                fire_rate: FireRate::Divides,
                weapons_give_stats: true,
                ..since(Self::V0_8)
            },
            Self::V0_11 => Rules {
                overload: Overload::Polynomial,
                mass_mod_covers_outfits: true,
                shots_take_spin: true,
                missile_speed_is_top: false,
                ..since(Self::V0_9)
            },
            Self::V0_12 => Rules {
                stacking: Stacking::Mixed,
                integrator: Integrator::VelocityFirst,
                recharge: Recharge::Linear,
                glow: GlowRule::ThrustOverSpeed,
                trails_default_under: true,
                ..since(Self::V0_11)
            },
            Self::V0_13 => Rules {
                stacking: Stacking::Grouped,
                least_mass: 0.5,
                floors_capacities: true,
                drag: 4.0,
                speed_mod_eases_drag: true,
                heat: false,
                projection: Projection::Exact,
                world_squash: FRAC_1_SQRT_2,
                ..since(Self::V0_12)
            },
            Self::V0_14 => Rules { ammunition_weighs: false, ..since(Self::V0_13) },
        }
    }
}

impl Rules {
    /// What thrust, turn and speed are multiplied by when `mass` rides on an engine rated for `limit`.
    pub fn overload_factor(&self, mass: f64, limit: f64) -> f64 {
        if limit <= 0.0 || mass <= limit {
            return 1.0;
        }
        let excess = (mass - limit) / limit;
        match self.overload {
            Overload::Ratio => limit / mass,
            Overload::RatioCubed => (limit / mass).powi(3),
            Overload::Polynomial => 1.0 / (1.0 + 2.0 * excess + 4.0 * excess.powi(3)),
        }
    }

    /// Applies one of the constants that data may set from 0.13, if it is one we know and within reason.
    pub(super) fn set_constant(&mut self, name: &str, value: f64) {
        match name {
            "PHYSICS_SPEED_DAMP" if (0.01..=50.0).contains(&value) => self.drag = value,
            "SHIP_MIN_MASS" if (0.0..=1.0).contains(&value) => self.least_mass = value,
            "PILOT_REVERSE_THRUST" if (0.0..=10.0).contains(&value) => self.reverse_thrust = value,
            "CAMERA_ANGLE" if value.sin() >= 0.1 => self.world_squash = value.sin(),
            _ => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn twice_the_limit_costs_each_era_its_own_share() {
        let factor = |era: Era| era.rules().overload_factor(200.0, 100.0);
        assert_eq!([Era::V0_8, Era::Naikari, Era::V0_13].map(factor), [1.0 / 2.0, 1.0 / 8.0, 1.0 / 7.0]);
        assert_eq!(Era::V0_8.rules().overload_factor(200.0, 0.0), 1.0);
    }
}
