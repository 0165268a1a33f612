//! Flies the phases of a case of `simulate`, and logs what happens.

use serde::{Serialize, Serializer};
use serde_json::{Value, json};

use super::{
    case::{Case, Phase},
    error::CaseError,
    watch::Column,
};
use crate::{
    cli::prelude::*,
    engine::sim::{Cooling, Switched, TestFlight},
    model::{fitting::State, flight::Vitals},
};

/// The logs of a case's flight. They are kept as plain numbers, which take a tenth of the memory of JSON values.
#[derive(Default, Serialize)]
pub(super) struct Log {
    #[serde(skip_serializing_if = "Option::is_none")]
    trace: Option<Trace>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shots: Option<Vec<(f64, usize)>>,
    /// A row for each step with a hit: the time, and the target's shield, armour, stress, 1 if disabled, x, y, vx and
    /// vy.
    #[serde(skip_serializing_if = "Option::is_none")]
    hits: Option<Vec<[f64; 9]>>,
    /// This field and the two below are present only in eras that have scripts.
    #[serde(skip_serializing_if = "Option::is_none")]
    states: Option<Vec<(f64, String, State)>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    calls: Option<Vec<Value>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    mem: Option<Vec<(String, Value)>>,
}

/// A table of numbers, stored row after row.
struct Trace {
    columns: Vec<Column>,
    cells: Vec<f64>,
}

impl Serialize for Trace {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_seq(self.cells.chunks(self.columns.len()))
    }
}

pub(super) struct Flight {
    test_flight: TestFlight,
    dt: f64,
    steps: u32,
    distance: f64,
    /// The value of [`Controls::switches`]: the outfits that a phase has switched on, and that are still on.
    switches: u32,
    /// The last logged state of each switchable outfit, so that only changes are logged.
    states: BTreeMap<Place, State>,
    log: Log,
}

impl Flight {
    pub fn new(test_flight: TestFlight, dt: f64) -> Self {
        let has_scripts = test_flight.ship().is_some_and(|ship| ship.fitted.rules.runs_scripts);
        let log = Log { calls: has_scripts.then(Vec::new), mem: has_scripts.then(Vec::new), ..Log::default() };
        let mut flight = Self { test_flight, dt, steps: 0, distance: 0.0, switches: 0, states: BTreeMap::new(), log };
        flight.log_scripts();
        flight
    }

    /// Flies the `drive` of `case`, with the logs that only such a case has.
    pub fn fly(&mut self, case: &Case, columns: Vec<Column>) -> Result<(), CaseError> {
        self.log.trace = Some(Trace { columns, cells: Vec::new() });
        self.log.shots = case.target.map(|_| Vec::new());
        self.log.hits = case.target_ship.as_ref().map(|_| Vec::new());
        self.log.states = self.log.calls.as_ref().map(|_| Vec::new());
        self.log_scripts();
        self.log_row();
        let mut ends = 0.0;
        for phase in case.phases() {
            ends += phase.seconds;
            let mut pressed = self.begin(phase)?;
            while (f64::from(self.steps) + 0.5) * self.dt < ends {
                self.step(Controls {
                    thrust: phase.thrust,
                    turn: phase.turn,
                    primary: phase.fire,
                    secondary: phase.fire,
                    afterburn: phase.afterburn || pressed.afterburn,
                    switches: self.switches,
                    ..std::mem::take(&mut pressed)
                });
                if self.steps.is_multiple_of(case.steps_between_rows(self.dt)) {
                    self.log_row();
                }
                if self.log.calls.as_ref().is_some_and(|calls| calls.len() > limits::TRACE_CALLS) {
                    return Err(CaseError::TooManyCalls);
                }
            }
        }
        Ok(())
    }

    /// Takes the ship out of the scene one step after its drive, as the game's recorder does, so that `cleanup` runs.
    /// Returns the logs and the findings on the ship's scripts.
    pub fn finish(mut self) -> (Log, Vec<Diagnostic>) {
        self.steps += u32::from(self.log.trace.is_some());
        self.test_flight.leave();
        self.log_calls();
        if let Some((memories, ship)) = self.log.mem.as_mut().zip(self.test_flight.ship()) {
            memories.extend(self.test_flight.instances().iter().filter_map(|instance| {
                Some((ship.current.name_at(instance.place)?.to_owned(), self.test_flight.memory(instance)?))
            }));
        }
        (self.log, self.test_flight.script_findings())
    }

    fn time(&self) -> f64 {
        f64::from(self.steps) * self.dt
    }

    /// Applies the one-off actions of `phase`, and returns the keys to press in its first step.
    fn begin(&mut self, phase: &Phase) -> Result<Controls, CaseError> {
        let flight = &mut self.test_flight;
        flight.set_under_fire(phase.under_fire);
        phase.set.inspect(|levels| flight.set_levels(levels.shares()));
        let is_cooling = *flight.get::<Cooling>() != Cooling::Idle;
        let mut pressed = Controls { cooldown: phase.cooldown == Some(!is_cooling), ..Controls::NONE };
        let to_switch = phase.on.iter().map(|name| (name, true)).chain(phase.off.iter().map(|name| (name, false)));
        for (name, wanted) in to_switch {
            let ship = &flight.ship().ok_or(CaseError::SwitchOnVehicle)?.current;
            let fitted = || ship.outfits().map(|(_, outfit)| &**outfit);
            let named = fitted().find(|outfit| outfit.name.eq_ignore_ascii_case(name.trim())).ok_or_else(|| {
                let advice = did_you_mean(name, fitted().map(|outfit| outfit.name.as_str()));
                let advice = advice.map(|advice| format!("; {advice}")).unwrap_or_default();
                CaseError::NotFitted { outfit: name.clone(), advice }
            })?;
            let is_meant =
                |outfit: &Outfit| *outfit.name == *named.name || (named.group.is_some() && outfit.group == named.group);
            pressed.afterburn |= wanted && fitted().any(|outfit| is_meant(outfit) && outfit.afterburner().is_some());
            for outfit in ship.switchable().filter(|one| is_meant(one.outfit)) {
                let state = ship.tuning.state(Place::Slot(outfit.slot));
                match (outfit.by_script, wanted) {
                    (true, _) => {
                        pressed.presses |= u32::from(state == if wanted { State::Off } else { State::On }) << outfit.bit
                    }
                    (false, true) => self.switches |= 1 << outfit.bit,
                    (false, false) => self.switches &= !(1 << outfit.bit),
                }
            }
            if !wanted && named.afterburner().is_some() {
                flight.put_out_afterburner();
            }
        }
        Ok(pressed)
    }

    fn step(&mut self, controls: Controls) {
        let (start, flight) = (self.time(), &mut self.test_flight);
        let before = flight.get::<Motion>().position;
        let hits_before = flight.target().map_or(0, |(health, _)| health.hits);
        let fired = flight.step(controls);
        self.steps += 1;
        self.distance += flight.get::<Motion>().position.distance(before);
        if let Some(shots) = &mut self.log.shots {
            shots.extend(fired.iter().map(|fired| (start, flight.gun_number(fired.mount))));
        }
        let struck = flight.target().filter(|(health, _)| health.hits > hits_before);
        if let Some((hits, (health, motion))) = self.log.hits.as_mut().zip(struck) {
            let Vitals { shield, armour, stress, .. } = health.vitals;
            let (time, disabled) = (f64::from(self.steps) * self.dt, f64::from(health.vitals.is_disabled()));
            let (at, velocity) = (motion.position, motion.velocity);
            hits.push([time, shield, armour, stress, disabled, at.x, at.y, velocity.x, velocity.y]);
        }
        // A phase presses a switch only once, so an outfit that times out does not come on again after its cooldown.
        for bit in flight.parts::<Switched>().filter(|switched| !switched.is_on).filter_map(|switched| switched.bit) {
            self.switches &= !(1 << bit);
        }
        self.log_scripts();
    }

    fn log_row(&mut self) {
        let time = self.time();
        if let Some(Trace { columns, cells }) = &mut self.log.trace {
            cells.extend(columns.iter().map(|column| column.read(&self.test_flight, time, self.distance)));
        }
    }

    fn log_scripts(&mut self) {
        self.log_calls();
        let time = self.time();
        let Some((log, ship)) = self.log.states.as_mut().zip(self.test_flight.ship()) else { return };
        let plain = self.test_flight.switches().map(|(slot, switched)| (Place::Slot(slot), switched.state()));
        let mut now: BTreeMap<Place, State> =
            ship.current.tuning.scripted.iter().map(|(place, setting)| (*place, setting.state)).collect();
        now.extend(plain);
        for (place, state) in now {
            if self.states.insert(place, state).unwrap_or_default() != state {
                log.extend(ship.current.name_at(place).map(|name| (time, name.to_owned(), state)));
            }
        }
    }

    fn log_calls(&mut self) {
        let time = self.time();
        let Some(log) = &mut self.log.calls else { return };
        for call in self.test_flight.take_calls() {
            let row = [json!(time), json!(call.owner), json!(call.hook.name()), json!(call.arguments)];
            log.push(row.into_iter().chain(call.result).collect());
        }
    }
}
