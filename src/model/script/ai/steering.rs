//! The calls by which an AI thrusts, turns and works out a course. Each turn takes the place of any before it.

use std::f64::consts::{FRAC_PI_2, PI};

use glam::DVec2;

use super::{Goal, Helm, Scene, at_helm};
use crate::model::{
    flight::{STOPPED, aim, angle_between},
    script::api::prelude::*,
};

/// The rudder for each radian that the nose is off its course, so that it eases off in the last 6°.
const GAIN: f64 = 10.0;
/// At this sideways drift, in pixels a second, an intercept course is 45° off the goal.
const HALF_LEAD_DRIFT: f64 = 200.0;
/// The seconds of its own sideways drift that a pilot allows for, when asked to.
const DRIFT_SECONDS: f64 = 100.0;
/// A braking ship thrusts when its nose is within this angle of astern.
const BRAKING_ERROR: f64 = 0.5_f64.to_radians();
/// A fighter can dock when its speed is within this many pixels a second of its carrier's.
const DOCKING_SPEED: f64 = 25.0;

/// How a pilot steers until it next thinks.
#[derive(Clone, Copy)]
pub(super) enum Rudder {
    Fixed(f64),
    /// It turns to this heading, and eases off as it nears it.
    EasedTo(f64),
    /// It turns to this heading as hard as it can.
    HardTo(f64),
}

impl Default for Rudder {
    fn default() -> Self {
        Self::Fixed(0.0)
    }
}

impl Rudder {
    /// The turn of a ship that is on `heading`.
    pub fn at(self, heading: f64) -> f64 {
        match self {
            Self::Fixed(turn) => turn,
            Self::EasedTo(course) => GAIN * angle_between(heading, course),
            Self::HardTo(course) if course == heading => 0.0,
            Self::HardTo(course) => angle_between(heading, course).signum(),
        }
    }
}

/// Adds a call that gives an angle, which `act` works out in radians.
fn add_angle<A: mlua::FromLuaMulti>(
    ai: &Module,
    name: &str,
    act: impl Fn(&Pilot, &mut Helm, &Scene, A) -> Result<f64> + Send + 'static,
) -> Result<()> {
    ai.add(name, move |lua, arguments: A| {
        let angle = at_helm(lua, |own, helm, scene| act(own, helm, scene, arguments))?;
        Ok(angle / angle_unit(lua))
    })
}

/// Turns towards `direction`, and returns how far off it the nose is.
fn turn_to(own: &Motion, helm: &mut Helm, direction: DVec2) -> f64 {
    helm.held.rudder = Rudder::EasedTo(direction.to_angle());
    angle_between(own.heading, direction.to_angle()).abs()
}

/// The turn that puts the nose on a course which meets `goal`, and whether the goal is ahead. If it is not, this is the
/// turn towards the goal itself.
fn intercept(own: &Motion, goal: &Motion) -> (f64, bool) {
    let offset = goal.position - own.position;
    let bearing = angle_between(own.heading, offset.to_angle());
    let sideways = offset.normalize_or(DVec2::X).perp_dot(goal.velocity - own.velocity);
    let is_ahead = bearing.abs() < FRAC_PI_2;
    let lead = if is_ahead { FRAC_PI_2 * sideways / (sideways.abs() + HALF_LEAD_DRIFT) } else { 0.0 };
    (bearing + lead, is_ahead)
}

pub(super) fn install(ai: &Module) -> Result<()> {
    ai.add("accel", |lua, ()| at_helm(lua, |_, helm, _| Ok(helm).map(|helm| helm.held.thrust = true)))?;
    ai.add("turn", |lua, Finite(rudder)| {
        at_helm(lua, |_, helm, _| Ok(helm).map(|helm| helm.held.rudder = Rudder::Fixed(rudder)))
    })?;
    add_angle(ai, "face", |own, helm, scene, (goal, turns_away, allows_for_drift): (Goal, bool, bool)| {
        let offset = scene.motion(goal)?.position - own.motion.position;
        let drift = if allows_for_drift { own.motion.velocity.reject_from(offset) } else { DVec2::ZERO };
        let error = turn_to(&own.motion, helm, offset - DRIFT_SECONDS * drift);
        if turns_away {
            helm.held.rudder = Rudder::Fixed(-helm.held.rudder.at(own.motion.heading));
        }
        Ok(error)
    })?;
    // The game's also steers clear of other enemies.
    ai.alias("careful_face", "face")?;
    add_angle(ai, "aim", |own, helm, scene, goal| {
        let (own, goal) = (&own.motion, scene.motion(goal)?);
        let speed = helm.arsenal.reach(helm.chosen, None).speed;
        Ok(turn_to(own, helm, aim::lead(goal.position - own.position, goal.velocity - own.velocity, speed)))
    })?;
    add_angle(ai, "iface", |own, helm, scene, goal| {
        let (turn, is_ahead) = intercept(&own.motion, &scene.motion(goal)?);
        helm.held.rudder = Rudder::HardTo(own.motion.heading + turn);
        Ok(if is_ahead { turn.abs() } else { PI })
    })?;
    // The game gives this one with the opposite sign to `dir`.
    add_angle(ai, "idir", |own, _, scene, goal| {
        let (turn, is_ahead) = intercept(&own.motion, &scene.motion(goal)?);
        Ok(if is_ahead { -turn } else { PI })
    })?;
    add_angle(ai, "dir", |own, _, scene, goal| {
        Ok(angle_between(own.motion.heading, (scene.motion(goal)?.position - own.motion.position).to_angle()))
    })?;
    add_angle(ai, "drift_facing", |own, _, _, ()| {
        Ok(angle_between(own.motion.velocity.to_angle(), own.motion.heading))
    })?;
    install_station_keeping(ai)?;
    install_stopping(ai)
}

/// The radius and the angle of a station about a leader, and the gains on the errors of position and of velocity.
type Station = (Finite, Finite, Finite, Finite);

/// A place to fly at, in order to reach a station about `leader`. Its angle is counted from `zero`.
fn course_to(own: &Motion, leader: &Motion, (radius, angle, near, pace): Station, unit: f64, zero: f64) -> Vector {
    let station = leader.position + radius.0 * DVec2::from_angle(zero + angle.0 * unit);
    Vector(own.position + near.0 * (station - own.position) + pace.0 * (leader.velocity - own.velocity))
}

fn install_station_keeping(ai: &Module) -> Result<()> {
    type Following = (PilotId, Finite, Finite, Finite, Finite, Option<String>);
    ai.add("follow_accurate", |lua, (leader, radius, angle, near, pace, method): Following| {
        let unit = angle_unit(lua);
        at_helm(lua, |own, _, scene| {
            let (own, leader) = (&own.motion, &scene.pilot(leader)?.motion);
            let (unit, zero) = match method.as_deref() {
                Some("absolute") => (unit, 0.0),
                Some("keepangle") => (0.0, (own.position - leader.position).to_angle()),
                _ => (unit, leader.velocity.to_angle()),
            };
            Ok(course_to(own, leader, (radius, angle, near, pace), unit, zero))
        })
    })?;
    ai.add("face_accurate", |lua, (Vector(position), Vector(velocity), station): (_, _, Station)| {
        let (unit, leader) = (angle_unit(lua), Motion { position, velocity, heading: 0.0 });
        at_helm(lua, |own, _, _| Ok(course_to(&own.motion, &leader, station, unit, 0.0)))
    })
}

fn install_stopping(ai: &Module) -> Result<()> {
    ai.add("brake", |lua, ()| {
        at_helm(lua, |own, helm, _| {
            let is_moving = own.motion.velocity.length() > STOPPED;
            helm.held.thrust = turn_to(&own.motion, helm, -own.motion.velocity) < BRAKING_ERROR && is_moving;
            Ok(!is_moving)
        })
    })?;
    ai.add("stop", |lua, ()| {
        let id = at_helm(lua, |_, _, scene| Ok(scene.own))?;
        let mut host = host(lua);
        let velocity = &mut host.pilot(id)?.motion.velocity;
        *velocity *= f64::from(velocity.length() > STOPPED);
        Ok(())
    })?;
    // The distance covered in turning about, with a tenth to spare, and then in slowing to the other's pace.
    ai.add("minbrakedist", |lua, other: Option<PilotId>| {
        at_helm(lua, |own, _, scene| {
            let pace = other.map_or(Ok(DVec2::ZERO), |other| scene.pilot(other).map(|other| other.motion.velocity))?;
            let (excess, thrust) = ((own.motion.velocity - pace).length(), own.figures[Figure::Thrust]);
            let speed = excess.min(own.figures[Figure::Speed] - pace.length()).max(0.0);
            let (turning, slowing) = (1.1 * PI / own.figures[Figure::Turn].to_radians(), excess / thrust);
            Ok(speed * (turning + slowing) - thrust * slowing * slowing / 2.0)
        })
    })?;
    ai.add("dock", |lua, carrier: PilotId| {
        at_helm(lua, |own, helm, scene| {
            let (theirs, size) = scene.pilot(carrier).map(|it| (it.motion, it.facts.size.unwrap_or(0.0)))?;
            helm.held.docks = own.facts.carrier == Some(carrier)
                && own.motion.position.distance(theirs.position) <= size
                && own.motion.velocity.distance(theirs.velocity) <= DOCKING_SPEED;
            Ok(())
        })
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_intercept_leads_a_goal_that_is_ahead_by_its_sideways_drift() {
        let course = |x: f64, drift: f64| {
            let goal = Motion { position: DVec2::new(x, 1.0), velocity: DVec2::Y * drift, heading: 0.0 };
            let (turn, is_ahead) = intercept(&Motion::default(), &goal);
            (turn.to_degrees().round(), is_ahead)
        };
        assert_eq!([course(1e4, 200.0), course(1e4, -600.0)], [(45.0, true), (-67.0, true)]);
        assert_eq!(course(-1e4, 200.0), (180.0, false));
    }
}
