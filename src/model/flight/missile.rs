//! A missile: how it steers, how it is jammed, and what its trail shows.

use super::{Motion, Presence, aim, angle_between};
use crate::{
    data::naev::{Guidance, MissileTrail, Round, Rules, Steering, TrailState},
    model::fitting::Rating,
};

/// The state of a guided missile in flight.
#[derive(Clone, Debug)]
pub(crate) struct Seeker {
    /// The missile's speed along its heading. It keeps none of the launching ship's sideways drift.
    speed: f64,
    /// How well the launcher tracked the target, from 0 to 1.
    tracking: f64,
    /// The distance at which jamming is tried, as a fraction of the target's signature. It is `None` once it has been
    /// tried.
    jammable_within: Option<f64>,
    jam: Option<Jam>,
    rng: fastrand::Rng,
}

/// What jamming has done to a missile.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Jam {
    Dead,
    /// The missile turns at this fraction of its full rate, whatever the target does.
    Blind(f64),
    /// The missile still steers, but at this fraction of its top speed.
    Slowed(f64),
}

impl Seeker {
    pub fn new(launch: &Motion, tracking: f64, rules: &Rules, mut rng: fastrand::Rng) -> Self {
        let jammable_within = rules.jamming.then(|| rng.f64());
        Self { speed: launch.velocity.length(), tracking, jammable_within, jam: None, rng }
    }

    /// A jammed missile hits whatever it meets, and not only its target.
    pub fn is_jammed(&self) -> bool {
        self.jam.is_some()
    }

    pub fn is_dead(&self) -> bool {
        self.jam == Some(Jam::Dead)
    }

    /// Rolls once for the target's jamming, when the missile first comes near enough.
    pub fn risk_jamming(&mut self, distance: f64, target: &Presence, round: &Round) {
        let is_near = self.jammable_within.take_if(|share| distance < *share * target.signature).is_some();
        if is_near && self.rng.f64() < target.jamming - round.resist {
            self.jam = Some(match self.rng.f64() {
                ..0.3 => Jam::Dead,
                ..0.6 => Jam::Blind(if self.rng.bool() { 1.0 } else { -1.0 }),
                ..0.8 => Jam::Blind(0.0),
                _ => Jam::Slowed(self.rng.f64() / 2.0),
            });
        }
    }

    pub fn steer(&self, own: &mut Motion, target: &Motion, (round, rating, law): (&Round, &Rating, Steering), dt: f64) {
        let offset = target.position - own.position;
        let drift = target.velocity - own.velocity;
        let most = rating.turn * dt;
        let eased = |mark: glam::DVec2, rate| aim::steer(own.heading, mark.to_angle(), rate, dt) - own.heading;
        let is_smart = round.guidance == Guidance::Smart;
        let lead = if is_smart { drift * offset.length() / rating.top_speed.max(1.0) } else { glam::DVec2::ZERO };
        own.heading += match (self.jam, law) {
            (Some(Jam::Blind(share)), _) => share * most,
            (_, Steering::Bearing) if is_smart && self.speed > 0.0 => {
                let side = if offset.dot(own.velocity) < 0.0 {
                    own.velocity.perp_dot(offset)
                } else if drift.dot(own.velocity) > 0.0 {
                    own.velocity.perp_dot(target.velocity)
                } else {
                    offset.perp_dot(drift)
                };
                most.copysign(side)
            }
            (_, Steering::Eased | Steering::Bearing) => eased(offset + lead, rating.turn),
            (_, Steering::EasedByTracking) => eased(offset + lead, rating.turn * self.tracking),
            (_, Steering::Direct) => {
                let mark = if is_smart { aim::lead(offset, target.velocity, self.speed) } else { offset };
                angle_between(own.heading, mark.to_angle()).clamp(-most.abs(), most.abs())
            }
        };
    }

    /// Accelerates the missile along its heading.
    pub fn burn(&mut self, own: &mut Motion, rating: &Rating, dt: f64) {
        let top_speed = rating.top_speed * if let Some(Jam::Slowed(share)) = self.jam { share } else { 1.0 };
        self.speed = (self.speed + rating.accel * dt).min(top_speed);
        own.velocity = own.forward() * self.speed;
    }
}

/// The state of the trail of a missile that has moved from `before` to `now`, with its motor giving `thrust`.
pub(crate) fn trail_state(
    [before, now]: [&Motion; 2],
    thrust: f64,
    (round, rating, law): (&Round, &Rating, MissileTrail),
) -> TrailState {
    let is_burning = match law {
        MissileTrail::WhileThrusting => thrust > 0.0,
        MissileTrail::UntilTopSpeed => {
            let is_gaining = now.velocity.length_squared() + 1.0 < rating.top_speed * rating.top_speed;
            round.guidance == Guidance::Unguided || (rating.accel > 0.0 && rating.speed == 0.0 && is_gaining)
        }
    };
    match (is_burning, now.heading != before.heading) {
        (true, _) => TrailState::Afterburn,
        (false, true) => TrailState::Glow,
        (false, false) => TrailState::Idle,
    }
}

#[cfg(test)]
mod tests {
    use glam::DVec2;

    use super::*;
    use crate::data::naev::Era;

    #[test]
    fn a_seeker_turns_as_its_era_steers() {
        // It flies along +x and can turn by 0.02 in the step. The target is 0.05 to the left, and crosses to the right.
        let turned = |era: Era, guidance| {
            let mut own = Motion { velocity: DVec2::X * 500.0, ..Motion::default() };
            let target =
                Motion { position: DVec2::from_angle(0.05) * 1000.0, velocity: DVec2::Y * -100.0, heading: 0.0 };
            let rating = Rating { turn: 2.0, top_speed: 500.0, ..Rating::default() };
            let (round, rules) = (Round { guidance, ..Round::default() }, era.rules());
            let seeker = Seeker::new(&own, 0.25, &rules, fastrand::Rng::with_seed(0));
            seeker.steer(&mut own, &target, (&round, &rating, rules.steering), 0.01);
            own.heading
        };
        // Easing gives 10 × 0.05 of the full rate.
        for (era, expected) in [(Era::V0_8, 0.01), (Era::Naikari, 0.0025), (Era::V0_11, 0.01), (Era::V0_13, 0.02)] {
            assert!((turned(era, Guidance::Seek) - expected).abs() < 1e-12, "{era}");
            assert!(turned(era, Guidance::Smart) < 0.0, "{era}");
        }
        assert_eq!([Era::V0_11, Era::V0_13].map(|era| turned(era, Guidance::Smart)), [-0.02; 2]);
    }

    #[test]
    fn a_seekers_trail_burns_while_it_thrusts_or_from_0_11_until_its_top_speed() {
        use TrailState::{Afterburn, Glow, Idle};
        let states = |era: Era, guidance| {
            let rating = Rating { accel: 100.0, top_speed: 300.0, ..Rating::default() };
            let round = Round { guidance, ..Round::default() };
            [(100.0, 0.1, 100.0), (300.0, 0.1, 100.0), (300.0, 0.0, 0.0)].map(|(speed, heading, thrust)| {
                let now = Motion { velocity: DVec2::X * speed, heading, ..Motion::default() };
                trail_state([&Motion::default(), &now], thrust, (&round, &rating, era.rules().missile_trail))
            })
        };
        assert_eq!(states(Era::V0_9, Guidance::Seek), [Afterburn, Afterburn, Idle]);
        assert_eq!(states(Era::V0_11, Guidance::Seek), [Afterburn, Glow, Idle]);
        assert_eq!(states(Era::V0_11, Guidance::Unguided), [Afterburn; 3]);
    }

    #[test]
    fn jamming_gets_one_chance_less_the_missiles_resistance_and_kills_three_in_ten() {
        let target = Presence { signature: 1000.0, jamming: 0.7, ..Presence::default() };
        let round = Round { resist: 0.2, ..Round::default() };
        let count = |era: Era, has: fn(&Seeker) -> bool| {
            let fly = |seed| {
                let mut seeker = Seeker::new(&Motion::default(), 1.0, &era.rules(), fastrand::Rng::with_seed(seed));
                for distance in [900.0, 500.0, 0.0, 0.0] {
                    seeker.risk_jamming(distance, &target, &round);
                }
                seeker
            };
            (0..4000).map(fly).filter(has).count()
        };
        assert!((1900..2100).contains(&count(Era::V0_11, Seeker::is_jammed)));
        assert!((520..680).contains(&count(Era::V0_11, Seeker::is_dead)));
        assert_eq!([Era::V0_8, Era::Naikari].map(|era| count(era, Seeker::is_jammed)), [0, 0]);
    }
}
