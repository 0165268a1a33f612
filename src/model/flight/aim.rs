//! The geometry of aiming: leading a target, turning towards it, and scatter.

use glam::DVec2;

use super::angle_between;

/// The point at which a shot of this `speed` meets a target at `offset` that moves at `velocity`, all relative to the
/// gun. If the shot cannot catch the target, this is where the target is now.
pub(crate) fn lead(offset: DVec2, velocity: DVec2, speed: f64) -> DVec2 {
    offset + velocity * time_to_meet(offset, velocity, speed)
}

/// The seconds that a shot aimed by [`lead`] takes to arrive, or 0 if it cannot catch the target.
pub(crate) fn time_to_meet(offset: DVec2, velocity: DVec2, speed: f64) -> f64 {
    let closing = offset.dot(velocity);
    let spare = speed * speed - velocity.length_squared();
    let time = offset.length_squared() / ((closing * closing + spare * offset.length_squared()).sqrt() - closing);
    if time.is_finite() && time > 0.0 { time } else { 0.0 }
}

/// The direction nearest to `wanted` that is within `swivel` of `heading`.
pub(crate) fn within(heading: f64, swivel: f64, wanted: f64) -> f64 {
    heading + angle_between(heading, wanted).clamp(-swivel, swivel)
}

/// `direction` after `dt` of steering towards `wanted` at up to `rate`, easing off over the last few degrees.
pub(crate) fn steer(direction: f64, wanted: f64, rate: f64, dt: f64) -> f64 {
    let error = angle_between(direction, wanted);
    direction + ((10.0 * error).clamp(-1.0, 1.0) * rate * dt).clamp(-error.abs(), error.abs())
}

/// The turn control, from −1 to 1, that brings `heading` round to `wanted` at up to `per_step` radians.
pub(crate) fn rudder(heading: f64, wanted: f64, per_step: f64) -> f64 {
    (angle_between(heading, wanted) / per_step.max(1e-9)).clamp(-1.0, 1.0)
}

/// A random number from the standard normal distribution, redrawn until it is within ±`limit`.
pub(crate) fn random_normal(rng: &mut fastrand::Rng, limit: f64) -> f64 {
    loop {
        let z = (2.0 * rng.f64() - 1.0) * limit;
        if rng.f64() < (-z * z / 2.0).exp() {
            return z;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_crossing_target_is_led_and_a_fleeing_one_is_not() {
        assert!(
            lead(DVec2::new(400.0, 0.0), DVec2::new(0.0, 300.0), 500.0).abs_diff_eq(DVec2::new(400.0, 300.0), 1e-9)
        );
        assert_eq!(lead(DVec2::new(400.0, 0.0), DVec2::new(900.0, 0.0), 500.0), DVec2::new(400.0, 0.0));
    }
}
