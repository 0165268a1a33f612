//! Moves each craft by its controls: thrust, turning and afterburners.

use std::f64::consts::{FRAC_PI_8, PI};

use bevy::{ecs::query::QueryData, math::DVec2, prelude::*};

use super::*;
use crate::{
    data::naev::TrailState,
    model::{
        demo::Behaviour,
        flight::{Push, aim, angle_between, fade_glow},
        prelude::*,
        script::Cue,
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Step,
        (run_afterburners, fly, drive, hold_places, place_mounts).chain().in_set(StepSystems::MoveCrafts),
    );
}

/// What a craft's engine did in the latest step.
#[derive(Component, Clone, Copy, Default)]
pub(crate) struct Engine {
    /// How far the ship's picture has faded to the one with its engine lit, from 0 to 1.
    pub glow: f64,
    /// Roll in radians, which only models show.
    pub bank: f64,
    pub state: TrailState,
    /// The acceleration along the heading in the last step.
    pub thrust: f64,
    /// The extra thrust and speed that an afterburner is giving, as fractions.
    boost: Option<(f64, f64)>,
}

impl Engine {
    pub fn attitude(&self, motion: &Motion) -> Attitude {
        Attitude { heading: motion.heading, bank: self.bank }
    }

    /// Sets the glow and the trails' state from the thrust in `push`. `full` is the push at full throttle.
    fn show_thrust(&mut self, push: Push, full: Push, rules: &Rules, dt: f64) {
        self.thrust = push.thrust;
        self.glow = fade_glow(self.glow, push.thrust > 0.0, full, rules, dt);
        self.state = match self.boost {
            Some(_) => TrailState::Afterburn,
            None if push.thrust > 0.0 || (rules.trails_follow_glow && self.glow > 0.0) => TrailState::Glow,
            None => TrailState::Idle,
        };
    }
}

fn run_afterburners(
    mut crafts: Query<(&Spacecraft, Has<HullHeat>, Has<Scripted>, &TimeRate, &Mass, &mut Energy, &mut Engine)>,
    mut cues: ResMut<Cues>,
    mut switches: Query<(&mut Switched, &ChildOf)>,
    dt: Res<StepLength>,
) {
    for (.., mut engine) in crafts.iter_mut() {
        engine.boost = None;
    }
    for (mut switched, craft) in switches.iter_mut().filter(|(switched, _)| switched.is_on) {
        let outfit = switched.outfit.clone();
        let (Some(burner), Ok((ship, has_heat, is_scripted, time_rate, mass, mut energy, mut engine))) =
            (outfit.afterburner(), crafts.get_mut(craft.parent()))
        else {
            continue;
        };
        let dt = time_rate.own_time(dt.0);
        if is_scripted && energy.level < burner.energy * dt {
            cues.add(craft.parent(), Cue::RunDry);
        }
        energy.level = (energy.level - burner.energy * dt).max(0.0);
        if has_heat && energy.level > 0.0 {
            switched.heat.work(dt, burner.heatup);
        }
        let share = (burner.mass_limit / mass.0.max(1e-6)).min(1.0).powi(ship.fitted.rules.burner_mass_power)
            * switched.efficiency();
        if switched.efficiency() > 0.0 && energy.level > 0.0 {
            engine.boost = Some((share * burner.thrust, share * burner.speed));
        } else {
            switched.turn_off();
        }
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Mover {
    time_rate: &'static TimeRate,
    pilot: &'static Pilot,
    controls: &'static Controls,
    health: &'static Health,
    cooling: &'static Cooling,
    thrust: &'static Thrust,
    turn: &'static Turn,
    speed: &'static Speed,
    engine: &'static mut Engine,
    motion: &'static mut Motion,
    previous: &'static mut Previous,
}

fn fly(mut crafts: Query<(Mover, &Spacecraft)>, dt: Res<StepLength>) {
    for (mut craft, ship) in &mut crafts {
        let (controls, dt) = craft.begin(dt.0);
        let rules = &ship.fitted.rules;
        let push = craft.push(ship, &controls, dt);
        if !craft.turn_on_stand(push.turn, dt) {
            craft.motion.fly(push, rules.integrator, dt);
        }
        let engine = &mut *craft.engine;
        engine.show_thrust(push, Push { thrust: craft.thrust.0, speed: craft.speed.0, ..push }, rules, dt);
        // A ship rolls into a turn and back out, at a rate in proportion to how fast it can turn.
        let wanted = if push.turn.abs() > 0.05 { -FRAC_PI_8 * push.turn / craft.turn.0 } else { 0.0 };
        let most = craft.turn.0.abs() / PI * dt;
        engine.bank += (wanted - engine.bank).clamp(-most, most);
    }
}

fn drive(mut crafts: Query<(Mover, &GroundVehicle)>, dt: Res<StepLength>) {
    for (mut craft, vehicle) in &mut crafts {
        let (controls, dt) = craft.begin(dt.0);
        let full = Push { thrust: craft.thrust.0, turn: craft.turn.0, speed: craft.speed.0, drag: 0.0 };
        if !craft.turn_on_stand(controls.turn * full.turn, dt) {
            vehicle.gait().drive(&mut craft.motion, &controls, full.speed, dt);
        }
        let push = Push { thrust: if controls.thrust { full.thrust } else { 0.0 }, ..full };
        craft.engine.show_thrust(push, full, &Rules::default(), dt);
    }
}

impl MoverItem<'_, '_> {
    /// Saves the craft's motion as [`Previous`]. Returns the controls that the craft obeys, and the seconds that the
    /// step lasts for it.
    fn begin(&mut self, dt: f64) -> (Controls, f64) {
        self.previous.0 = Some(*self.motion);
        let mut controls = match self.cooling {
            Cooling::Idle if self.health.can_act() => *self.controls,
            Cooling::Braking => {
                let astern = (-self.motion.velocity).to_angle();
                let turn = aim::rudder(self.motion.heading, astern, self.turn.0 * self.time_rate.own_time(dt));
                Controls { thrust: angle_between(self.motion.heading, astern).abs() < 0.1, turn, ..default() }
            }
            _ => Controls::default(),
        };
        controls.turn = if controls.turn.is_finite() { controls.turn.clamp(-1.0, 1.0) } else { 0.0 };
        (controls, self.time_rate.own_time(dt))
    }

    /// Turns a craft that is on the turntable, and returns whether it is.
    fn turn_on_stand(&mut self, turn: f64, dt: f64) -> bool {
        let Pilot::Stand { spin } = self.pilot else { return false };
        self.motion.heading += spin * dt + turn.clamp(-1.5, 1.5) * dt;
        true
    }

    fn push(&self, ship: &Spacecraft, controls: &Controls, dt: f64) -> Push {
        let stats = &ship.in_force.modifiers;
        let rules = &ship.fitted.rules;
        let astern = if stats[Stat::MiscReverseThrust] > 0.0 {
            rules.reverse_thrust
        } else {
            stats[Stat::ReverseThrust] / 100.0
        };
        // Turning about overrides the turn keys. A ship at rest turns to face −x, as in the game.
        let rudder = if controls.reverse && astern <= 0.0 {
            aim::rudder(self.motion.heading, (-self.motion.velocity).to_angle(), self.turn.0 * dt)
        } else {
            controls.turn
        };
        let throttle = match self.engine.boost {
            Some((extra, _)) => 1.0 + extra,
            None if controls.reverse && astern > 0.0 => -astern,
            None => f64::from(u8::from(controls.thrust)),
        };
        let speed = self.speed.0.max(0.0) * (1.0 + self.engine.boost.map_or(0.0, |(_, extra)| extra));
        // Drag acts on the whole speed of a ship that is disabled or cooling down.
        let speed = if (self.health.is_disabled() && self.health.is_alive()) || self.cooling.is_running() {
            0.0
        } else {
            speed
        };
        Push { thrust: throttle * self.thrust.0, turn: rudder * self.turn.0, speed, drag: ship.in_force.drag }
    }
}

/// Places the ships that are held rather than flown: a target that stays ahead of the player, and the benchmark's
/// fleet.
fn hold_places(
    player: Query<&Motion, With<Player>>,
    mut props: Query<(&Pilot, &mut Motion, &mut Previous), Without<Player>>,
    tick: Res<Tick>,
    dt: Res<StepLength>,
) {
    /// The seconds by which a leading target lags behind the player's heading. That is about a shot's flight, so the
    /// target stays where fixed guns were pointing.
    const LAG: f64 = 0.25;
    const STEPS_AWAY_FROM_HOME: u32 = 20;
    for (pilot, mut motion, mut previous) in &mut props {
        match (*pilot, player.single(), previous.0) {
            (Pilot::Target { behaviour: Behaviour::Leading, distance, .. }, Ok(player), Some(before)) => {
                let heading = before.heading + (player.heading - before.heading) * dt.0 / LAG;
                let position = player.position + DVec2::from_angle(heading) * distance;
                *motion = Motion { position, heading, velocity: (position - before.position) / dt.0 };
            }
            (Pilot::Drill { home, .. }, ..) if tick.0.is_multiple_of(STEPS_AWAY_FROM_HOME) => {
                motion.position = home;
                motion.velocity = DVec2::ZERO;
                previous.0 = None;
            }
            _ => {}
        }
    }
}

fn place_mounts(mut mounts: Query<(&mut Mount, &ChildOf)>, crafts: Query<(&Motion, &Engine)>) {
    for (mut mount, craft) in &mut mounts {
        if let Ok((motion, engine)) = crafts.get(craft.parent()) {
            mount.offset = mount.anchor.offset(engine.attitude(motion));
        }
    }
}
