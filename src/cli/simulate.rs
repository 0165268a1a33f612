//! `shakedown simulate`: fits and flies cases, in the format that the game itself was measured in.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc, time::Duration};

use bevy::math::DVec2;
use rayon::prelude::*;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{Answer, Basis, Body, Data, Failure, Outcome, data::blueprint, within};
use crate::{
    base::{
        diagnostic::{did_you_mean, quoted},
        limits, storage,
    },
    data::catalogue::Catalogue,
    engine::sim::{Energy, Health, Latching, TestFlight},
    model::{
        blueprint::{Aids, Blueprint},
        fitting::Fit,
        flight::{Controls, Motion},
    },
};

const COLUMNS: [&str; 10] = ["t", "x", "y", "vx", "vy", "heading", "distance", "energy", "weapon_heat", "hull_temp"];
/// The ship that the game was measured against. Data without it has each ship shoot at its twin.
const TARGET: &str = "Llama";
const QUESTIONS: [&str; 9] =
    ["ship", "outfits", "cargo", "drive", "sample", "target", "target_ship", "target_velocity", "heading"];
const ANSWERS: [&str; 9] = ["hits", "stats", "ammo", "rejected", "dt", "columns", "trace", "shots", "mounts"];

#[derive(clap::Args)]
pub(super) struct Options {
    /// A JSON list of cases. Earlier output is valid input
    #[arg(value_name = "CASES.json")]
    cases: PathBuf,
    /// Steps in a game second
    #[arg(long, default_value_t = 60.0, value_parser = within(limits::STEP_RATE))]
    hz: f64,
    /// Accepted for symmetry; the output is always JSON
    #[arg(long, hide = true)]
    json: bool,
}

#[derive(Deserialize)]
struct Case {
    ship: String,
    /// All that is fitted, cores too. Without it the ship is stock.
    outfits: Option<Vec<String>>,
    cargo: Option<f64>,
    drive: Option<Vec<Phase>>,
    sample: Option<f64>,
    target: Option<DVec2>,
    /// Makes the target this stock ship, which has no pilot and can be hurt.
    target_ship: Option<String>,
    target_velocity: Option<DVec2>,
    /// In degrees.
    heading: Option<f64>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Phase {
    seconds: f64,
    #[serde(default)]
    thrust: bool,
    #[serde(default)]
    turn: f64,
    #[serde(default)]
    fire: bool,
    #[serde(default)]
    afterburn: bool,
}

/// A case with its answers. The long lists stay numbers until they are printed, which takes a tenth of the memory.
#[derive(Default, Serialize)]
struct Answered {
    #[serde(flatten)]
    fields: Map<String, Value>,
    #[serde(skip_serializing_if = "Option::is_none")]
    trace: Option<Vec<[f64; 10]>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    shots: Option<Vec<(f64, usize)>>,
    /// The target's time, shield, armour, stress, whether it is disabled, place and velocity, after each step with a hit.
    #[serde(skip_serializing_if = "Option::is_none")]
    hits: Option<Vec<[f64; 9]>>,
}

pub(super) fn run(data: &Data, options: &Options) -> Outcome {
    let source = storage::read_text(&options.cases)?;
    let bad =
        |error: serde_json::Error| format!("{}:{}:{}: {error}", options.cases.display(), error.line(), error.column());
    let cases: Vec<Case> = serde_json::from_str(&source.text).map_err(bad)?;
    let written: Vec<Map<String, Value>> = serde_json::from_str(&source.text).map_err(bad)?;
    let plain = Arc::new(data.read(&[])?);
    let ships = data.find_each(&plain, &cases.iter().map(|case| case.ship.clone()).collect::<Vec<_>>())?;
    // The game's clock counts whole nanoseconds.
    let dt = Duration::from_nanos((1e9 / options.hz) as u64).as_secs_f64();
    let place = |index: usize| format!("{}: case {}", options.cases.display(), index + 1);
    for (index, case) in cases.iter().enumerate() {
        case.validate().map_err(|why| format!("{}: {why}", place(index)))?;
    }
    if cases.iter().map(|case| case.seconds() / dt / f64::from(case.steps_between_rows(dt))).sum::<f64>()
        > limits::TRACE_ROWS
    {
        return Err(format!(
            "{}: the traces would have more than {} rows; raise `sample`",
            options.cases.display(),
            limits::TRACE_ROWS
        )
        .into());
    }
    let answer = |(index, mut fields): (usize, Map<String, Value>)| {
        let (catalogue, name) = &ships[index];
        fields.retain(|key, _| !ANSWERS.contains(&key.as_str()));
        // Other fields, such as a label, pass through.
        let unread = fields.keys().filter(|key| key.len() > 3 && !QUESTIONS.contains(&key.as_str()));
        let slips: Vec<String> = unread
            .filter_map(|key| {
                Some(format!("{}: {} is not read; {}", place(index), quoted(key), did_you_mean(key, QUESTIONS)?))
            })
            .collect();
        cases[index].answer(catalogue, name, dt, fields).map(|(answered, basis)| (answered, basis.noting(slips)))
    };
    let answers: Vec<(Answered, Basis)> =
        written.into_par_iter().enumerate().map(answer).collect::<Result<_, Failure>>()?;
    let (answers, bases): (Vec<Answered>, Vec<Basis>) = answers.into_iter().unzip();
    Ok(Answer::new(Body::json(answers), bases.into_iter().fold(Basis::none(), Basis::and)))
}

impl Case {
    fn seconds(&self) -> f64 {
        self.drive.iter().flatten().map(|phase| phase.seconds).sum()
    }

    fn steps_between_rows(&self, dt: f64) -> u32 {
        ((self.sample.unwrap_or(0.1) / dt).round() as u32).max(1)
    }

    fn validate(&self) -> Result<(), String> {
        if self.drive.iter().flatten().any(|phase| phase.seconds < 0.0) || self.seconds() > limits::FLIGHT_SECONDS {
            Err(format!("a drive lasts from 0 to {} seconds", limits::FLIGHT_SECONDS))
        } else if self.sample.is_some_and(|sample| sample <= 0.0) || self.cargo.is_some_and(|cargo| cargo < 0.0) {
            Err("`sample` must be above 0, and `cargo` not below it".to_owned())
        } else if self.target_ship.is_some() && self.target.is_none() {
            Err("`target_ship` needs `target`, its place".to_owned())
        } else if self.target_velocity.is_some() && self.target_ship.is_none() {
            Err("`target_velocity` needs `target_ship`".to_owned())
        } else if self.target.iter().chain(&self.target_velocity).any(|pair| pair.abs().max_element() > limits::NUMBER)
        {
            Err(format!("`target` and `target_velocity` lie within ±{}", limits::NUMBER))
        } else {
            Ok(())
        }
    }

    fn answer(
        &self,
        catalogue: &Catalogue,
        name: &str,
        dt: f64,
        mut fields: Map<String, Value>,
    ) -> Result<(Answered, Basis), Failure> {
        let (fit, rejected) = self.fit(catalogue, name)?;
        let ship = blueprint(catalogue, name, &Fit { cargo: self.cargo.unwrap_or(0.0), ..fit }, Aids::NONE)?;
        let mut ammo: BTreeMap<&str, u32> = BTreeMap::new();
        for gun in ship.guns().filter(|gun| gun.weapon.uses_ammunition()) {
            *ammo.entry(gun.weapon.ammo.as_deref().unwrap_or(&gun.name)).or_default() += gun.rating.capacity;
        }
        let mut test_flight = TestFlight::new(&ship, self.heading.unwrap_or(0.0).to_radians(), dt);
        test_flight.insert(Latching);
        let mut set = |key: &str, value: Option<Value>| fields.extend(value.map(|value| (key.to_owned(), value)));
        let outfits = ship.as_ship().into_iter().flat_map(|ship| ship.fitted.outfits());
        set("outfits", Some(outfits.map(|(_, outfit)| outfit.name.as_str()).collect()));
        set("cargo", Some(json!(ship.as_ship().map_or(0, |ship| ship.figures.cargo as u64))));
        set("stats", Some(json!(ship.design)));
        set("ammo", (!ammo.is_empty()).then(|| json!(ammo)));
        set("rejected", (!rejected.is_empty()).then(|| json!(rejected)));
        set("mounts", self.heading.map(|_| test_flight.mounts().map(|mount| json!(mount.offset)).collect()));
        let Some(drive) = &self.drive else {
            return Ok((Answered { fields, ..Answered::default() }, Basis::of_figures([&*ship])));
        };
        let victim = self.target_ship.as_ref().map(|name| -> Result<_, Failure> {
            Ok(blueprint(catalogue, &catalogue.resolve_name(name)?, &Fit::default(), Aids::NONE)?)
        });
        let victim = victim.transpose()?;
        if let Some((victim, position)) = victim.clone().zip(self.target) {
            let velocity = self.target_velocity.unwrap_or_default();
            test_flight.add_victim(victim, Motion { position, velocity, heading: 0.0 });
        } else if let Some(position) = self.target {
            let target = Blueprint::named(catalogue, TARGET, &Fit::default(), Aids::NONE);
            test_flight.add_target(Arc::new(target.as_ref().unwrap_or(&ship).practice_target()), position);
        }
        let flown = self.fly(&mut test_flight, drive, dt);
        set("dt", Some(json!(dt)));
        set("columns", Some(json!(COLUMNS)));
        Ok((Answered { fields, ..flown }, Basis::of_flight(victim.iter().chain([&ship]).map(Arc::as_ref))))
    }

    /// Each outfit takes the first free slot that it fits. Those that fit none come back.
    fn fit(&self, catalogue: &Catalogue, name: &str) -> Result<(Fit, Vec<String>), Failure> {
        let Some((outfits, ship)) = self.outfits.as_ref().zip(catalogue.definitions.ships.get(name)) else {
            return Ok(Default::default());
        };
        let mut fit = catalogue.fitted(ship, &Fit::default()).stripped(|_| true);
        let mut rejected = Vec::new();
        let mut locked: Vec<String> = fit.slots.values().cloned().collect();
        for given in outfits {
            let outfit = catalogue.resolve_outfit(given)?;
            if let Some(index) = locked.iter().position(|locked| *locked == outfit) {
                locked.swap_remove(index);
            } else if let Some(slot) = catalogue
                .fitted(ship, &fit)
                .place_for(&catalogue.definitions.outfits[&outfit], |slot| slot.wanted.is_none())
            {
                fit = fit.with(slot, &outfit);
            } else {
                rejected.push(outfit);
            }
        }
        Ok((fit, rejected))
    }

    fn fly(&self, test_flight: &mut TestFlight, drive: &[Phase], dt: f64) -> Answered {
        let row = |test_flight: &TestFlight, time: f64, distance: f64| {
            let Motion { position, velocity, heading } = *test_flight.get();
            let heat = test_flight.guns().map(|armed| armed.heat.gauge()).fold(0.0, f64::max);
            [
                time,
                position.x,
                position.y,
                velocity.x,
                velocity.y,
                heading.to_degrees(),
                distance,
                test_flight.get::<Energy>().level,
                heat,
                test_flight.hull_temperature(),
            ]
        };
        let every = self.steps_between_rows(dt);
        let mut trace = vec![row(test_flight, 0.0, 0.0)];
        let mut shots = Vec::new();
        let mut hits = Vec::new();
        let mut distance = 0.0;
        let mut steps = 0;
        let mut ends = 0.0;
        for phase in drive {
            ends += phase.seconds;
            while (f64::from(steps) + 0.5) * dt < ends {
                let before = test_flight.get::<Motion>().position;
                let hits_before = test_flight.target().map_or(0, |(health, _)| health.hits);
                let fired = test_flight.step(Controls {
                    thrust: phase.thrust,
                    turn: phase.turn,
                    primary: phase.fire,
                    secondary: phase.fire,
                    afterburn: phase.afterburn,
                    ..Controls::default()
                });
                shots.extend(fired.iter().map(|fired| (f64::from(steps) * dt, test_flight.gun_number(fired.mount))));
                steps += 1;
                let struck =
                    test_flight.target().filter(|(health, _)| self.target_ship.is_some() && health.hits > hits_before);
                hits.extend(struck.map(|(Health { vitals, .. }, Motion { position: at, velocity, .. })| {
                    let (time, disabled) = (f64::from(steps) * dt, f64::from(u8::from(vitals.is_disabled())));
                    [time, vitals.shield, vitals.armour, vitals.stress, disabled, at.x, at.y, velocity.x, velocity.y]
                }));
                distance += test_flight.get::<Motion>().position.distance(before);
                trace.extend((steps % every == 0).then(|| row(test_flight, f64::from(steps) * dt, distance)));
            }
        }
        Answered {
            fields: Map::new(),
            trace: Some(trace),
            shots: self.target.map(|_| shots),
            hits: self.target_ship.as_ref().map(|_| hits),
        }
    }
}
