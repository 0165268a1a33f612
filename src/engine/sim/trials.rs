//! Sea trials: handling and firepower, measured by flying.

use std::f64::consts::PI;

use bevy::math::DVec2;
use serde::Serialize;

use super::{Cancel, Energy, RangeStats, TestFlight, Tick};
use crate::model::{
    blueprint::{in_flight, is_flight_in_doubt},
    flight::{Barrage, STEP, STEPS_PER_SECOND, angle_between},
    prelude::*,
};

/// No manoeuvre is waited for longer than this many seconds.
const LONGEST_WAIT: u32 = 180;
/// The seconds that the last shots are given to reach the target.
const LAST_SHOTS: u32 = 5;

/// Times are game seconds and lengths are pixels. What a ship cannot do is `None`.
#[derive(Debug, Default, Serialize)]
pub(crate) struct Trials {
    /// The time from rest to 99% of top speed.
    pub time_to_top_speed: Option<f64>,
    pub half_turn: Option<f64>,
    /// The diameter of the circle that full thrust and full turn settle into.
    pub turning_circle: Option<f64>,
    /// The distance to stop from top speed, by turning about and thrusting, or by reverse thrust if the ship has that.
    pub stopping_distance: Option<f64>,
    /// Damage a second that reaches a target, before its defences.
    pub burst_damage: f64,
    pub sustained_damage: f64,
    /// `None` if the energy outlasts the trial.
    pub energy_endurance: Option<f64>,
    /// Whether the limit on fighters kept some in their bays, which makes the damage too low.
    #[serde(skip)]
    pub held_fighters_back: bool,
    /// Whether no drag limits its speed.
    #[serde(skip)]
    has_no_top_speed: bool,
    /// The unit in which lengths are shown, and the pixels in one.
    #[serde(skip)]
    length: (&'static str, f64),
    /// Whether the craft has no energy to run out of, as a vehicle has none.
    #[serde(skip)]
    has_no_energy: bool,
    /// What went wrong in its scripts.
    #[serde(skip)]
    pub findings: Vec<Diagnostic>,
    /// The results that may differ in the game, by their names in JSON.
    pub uncertain: Vec<&'static str>,
    /// This and the next three are series of points for the Trials page to plot, with lengths in the shown unit.
    #[serde(skip)]
    pub speed: Vec<[f64; 2]>,
    #[serde(skip)]
    pub circle: Vec<[f64; 2]>,
    #[serde(skip)]
    pub damage: Vec<[f64; 2]>,
    #[serde(skip)]
    pub energy: Vec<[f64; 2]>,
}

/// One result, for a table.
pub(crate) struct Row {
    key: &'static str,
    pub label: &'static str,
    pub value: Option<f64>,
    pub unit: &'static str,
    /// What follows the unit if the result is uncertain.
    pub mark: &'static str,
}

impl Trials {
    /// Flies every trial. Returns `None` if it is cancelled.
    pub fn run(blueprint: &Arc<Blueprint>, cancel: &Cancel) -> Option<Self> {
        let (length, has_no_energy) = (blueprint.unit_of_length(), blueprint.as_ship().is_none());
        let mut trials = Self { length, has_no_energy, ..Self::default() };
        trials.sprint(blueprint);
        trials.turn(blueprint);
        trials.shoot(blueprint, cancel);
        trials.findings = in_flight(std::mem::take(&mut trials.findings));
        let is_in_doubt = is_flight_in_doubt([&**blueprint], &trials.findings);
        let keys = trials.rows().into_iter().map(|row| row.key);
        trials.uncertain =
            keys.filter(|key| is_in_doubt || (trials.held_fighters_back && key.ends_with("damage"))).collect();
        (!cancel.is_set()).then_some(trials)
    }

    /// Why results are missing, or may differ from the game's beyond what the ship's figures say.
    pub fn caveats(&self) -> Vec<String> {
        let held = format!("the damage is that of the first {} fighters, which is the limit", limits::FIGHTERS);
        let unlimited = "with no drag there is no top speed to reach or to stop from".to_owned();
        self.held_fighters_back.then_some(held).into_iter().chain(self.has_no_top_speed.then_some(unlimited)).collect()
    }

    pub fn rows(&self) -> Vec<Row> {
        let (length, pixels) = self.length;
        [
            ("time_to_top_speed", "Time to top speed", self.time_to_top_speed, "s"),
            ("half_turn", "180° turn", self.half_turn, "s"),
            ("turning_circle", "Turning circle", self.turning_circle.map(|it| it / pixels), length),
            ("stopping_distance", "Stopping distance", self.stopping_distance.map(|it| it / pixels), length),
            ("burst_damage", "Burst damage", Some(self.burst_damage), "/s"),
            ("sustained_damage", "Sustained damage", Some(self.sustained_damage), "/s"),
            ("energy_endurance", "Energy endurance", self.energy_endurance, "s"),
        ]
        .into_iter()
        .filter(|(key, ..)| !(self.has_no_energy && *key == "energy_endurance"))
        .map(|(key, label, value, unit)| Row {
            key,
            label,
            value,
            unit,
            mark: if self.uncertain.contains(&key) { " *" } else { "" },
        })
        .collect()
    }

    /// Measures the time to top speed, and then the distance to stop.
    fn sprint(&mut self, blueprint: &Arc<Blueprint>) {
        let mut flight = Manoeuvre::new(blueprint);
        let top = blueprint.performance().cruising_speed();
        self.has_no_top_speed = blueprint.performance().top_speed.is_infinite();
        let sprint = flight.until(|_| THRUST, |motion| top > 0.0 && motion.velocity.length() >= 0.99 * top);
        self.time_to_top_speed = sprint.filter(|_| !self.has_no_top_speed);
        let start = flight.motion().position.x;
        let brake = |motion: &Motion| Controls {
            reverse: true,
            thrust: angle_between(motion.heading, PI).abs() < 0.1,
            ..Controls::default()
        };
        self.stopping_distance = self
            .time_to_top_speed
            .and_then(|_| flight.until(brake, |motion| motion.velocity.x <= 0.0))
            .map(|_| flight.motion().position.x - start);
        self.speed = flight
            .path
            .iter()
            .enumerate()
            .map(|(step, motion)| [seconds(step), motion.velocity.length() / self.length.1])
            .collect();
        self.findings.extend(flight.test_flight.script_findings());
    }

    /// Measures the half turn and the turning circle.
    fn turn(&mut self, blueprint: &Arc<Blueprint>) {
        let mut flight = Manoeuvre::new(blueprint);
        let hard_over = |_: &Motion| Controls { turn: 1.0, ..THRUST };
        self.half_turn = flight.until(hard_over, |motion| motion.heading >= PI);
        let whole_turns = |turns: f64| move |motion: &Motion| motion.heading >= 2.0 * PI * turns;
        if self.half_turn.and_then(|_| flight.until(hard_over, whole_turns(3.0))).is_some() {
            let settled = flight.path.len();
            // Below its speed limit nothing slows a ship, so the circle also drifts. Take that drift out.
            self.turning_circle = flight.until(hard_over, whole_turns(4.0)).map(|lap_time| {
                let lap = &flight.path[settled - 1..];
                let drift = (flight.motion().position - lap[0].position) / lap_time;
                lap.iter().map(|motion| (motion.velocity - drift).length()).sum::<f64>() / lap.len() as f64 * lap_time
                    / PI
            });
        }
        self.circle = flight.path.iter().map(|motion| (motion.position / self.length.1).to_array()).collect();
        self.findings.extend(flight.test_flight.script_findings());
    }

    /// Measures damage and energy, with every trigger held.
    fn shoot(&mut self, blueprint: &Arc<Blueprint>, cancel: &Cancel) {
        let mut test_flight = Manoeuvre::new(blueprint).test_flight;
        let target = blueprint.practice_target();
        // With every mount inside the target no shot misses or fades, however hot its gun. Fighters need room to attack.
        let has_bays = blueprint.guns().any(|gun| gun.fighter.is_some());
        let gap =
            if has_bays { 0.4 * target.look.size + 0.5 * blueprint.look.size + 20.0 } else { 0.1 * target.look.size };
        test_flight.add_target(Arc::new(target), DVec2::X * gap);
        // The clock starts once every launcher has its lock.
        for _ in 0..LONGEST_WAIT * STEPS_PER_SECOND {
            if test_flight.guns().all(|armed| !armed.needs_lock() || armed.lock.holds(armed.rating.lockon)) {
                break;
            }
            test_flight.step(Controls::NONE);
        }
        let start = test_flight.world.resource::<Tick>().0;
        test_flight.world.resource_mut::<RangeStats>().deliveries = Some(Vec::new());
        for second in 0..Barrage::SECONDS {
            self.energy.push([second as f64, test_flight.get::<Energy>().level]);
            for _ in 0..STEPS_PER_SECOND {
                if cancel.is_set() {
                    return;
                }
                test_flight.step(Controls { primary: true, secondary: true, ..Controls::NONE });
            }
        }
        let RangeStats { ran_dry_after, held_fighters_back, .. } = *test_flight.world.resource::<RangeStats>();
        (self.energy_endurance, self.held_fighters_back) = (ran_dry_after, held_fighters_back);
        self.findings.extend(test_flight.script_findings());
        for _ in 0..LAST_SHOTS * STEPS_PER_SECOND {
            test_flight.step(Controls::NONE);
        }

        // A shot counts in the second that fired it, so that the distance to the target makes no difference.
        let mut by_second = [0.0; Barrage::SECONDS];
        for (fired, damage) in test_flight.world.resource::<RangeStats>().deliveries.iter().flatten() {
            let second =
                fired.0.checked_sub(start).and_then(|step| by_second.get_mut((step / STEPS_PER_SECOND) as usize));
            second.into_iter().for_each(|total| *total += damage);
        }
        let rate = |(from, to): (usize, usize)| by_second[from..to].iter().sum::<f64>() / (to - from) as f64;
        self.burst_damage = rate(Barrage::BURST);
        self.sustained_damage = rate(Barrage::SUSTAINED);
        self.damage = Barrage::periods().map(|period| [period.1 as f64, rate(period)]).collect();
    }
}

const THRUST: Controls = Controls { thrust: true, ..Controls::NONE };

fn seconds(steps: usize) -> f64 {
    steps as f64 * STEP.as_secs_f64()
}

struct Manoeuvre {
    test_flight: TestFlight,
    path: Vec<Motion>,
}

impl Manoeuvre {
    fn new(blueprint: &Arc<Blueprint>) -> Self {
        Self { test_flight: TestFlight::new(blueprint, 0.0, STEP.as_secs_f64()), path: vec![Motion::default()] }
    }

    fn motion(&self) -> &Motion {
        self.test_flight.get()
    }

    /// Flies until `is_done`, and returns how long that took.
    fn until(&mut self, controls: impl Fn(&Motion) -> Controls, is_done: impl Fn(&Motion) -> bool) -> Option<f64> {
        let steps = (1..=(LONGEST_WAIT * STEPS_PER_SECOND) as usize).find(|_| {
            self.test_flight.step(controls(self.motion()));
            self.path.push(*self.motion());
            is_done(self.motion())
        });
        steps.map(seconds)
    }
}
