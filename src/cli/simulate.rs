//! `shakedown simulate`: fits and flies cases, in the format that the game itself was measured in.

use std::{collections::BTreeMap, path::PathBuf, sync::Arc, time::Duration};

use bevy::math::DVec2;
use rayon::prelude::*;
use serde::Deserialize;
use serde_json::{Map, Value, json};

use super::{Data, Failure, Outcome, blueprint, print_json, within};
use crate::{
    blueprint::{Aids, Blueprint},
    catalogue::Catalogue,
    diagnostic::{did_you_mean, quoted},
    flight::{Controls, Motion},
    limits,
    naev::Fit,
    sim::{Energy, HullHeat, Latching, Rig},
    storage,
};

const COLUMNS: [&str; 10] = ["t", "x", "y", "vx", "vy", "heading", "distance", "energy", "weapon_heat", "hull_temp"];
/// The ship that the game was measured against. Data without it has each ship shoot at its twin.
const TARGET: &str = "Llama";
const QUESTIONS: [&str; 7] = ["ship", "outfits", "cargo", "drive", "sample", "target", "heading"];
const ANSWERS: [&str; 8] = ["stats", "ammo", "rejected", "dt", "columns", "trace", "shots", "mounts"];

#[derive(clap::Args)]
pub(super) struct Options {
    /// A JSON list of cases. Earlier output is valid input
    #[arg(value_name = "CASES.json")]
    cases: PathBuf,
    /// Steps in a game second
    #[arg(long, default_value_t = 60.0, value_parser = within(10.0..=1000.0))]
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

pub(super) fn run(data: &Data, options: &Options) -> Outcome {
    let source = storage::read_text(&options.cases)?;
    let bad =
        |error: serde_json::Error| format!("{}:{}:{}: {error}", options.cases.display(), error.line(), error.column());
    let cases: Vec<Case> = serde_json::from_str(&source.text).map_err(bad)?;
    let written: Vec<Map<String, Value>> = serde_json::from_str(&source.text).map_err(bad)?;
    let plain = Arc::new(data.read(&[])?.0);
    let ships = data.read_apart(&plain, &cases.iter().map(|case| case.ship.clone()).collect::<Vec<_>>())?;
    // The game's clock counts whole nanoseconds.
    let dt = Duration::from_nanos((1e9 / options.hz) as u64).as_secs_f64();
    let answer = |(index, mut answer): (usize, Map<String, Value>)| {
        let (case, (catalogue, name)) = (&cases[index], &ships[index]);
        let place = format!("{}: case {}", options.cases.display(), index + 1);
        answer.retain(|key, _| !ANSWERS.contains(&key.as_str()));
        // Other fields, such as a label, pass through.
        for key in answer.keys().filter(|key| key.len() > 3 && !QUESTIONS.contains(&key.as_str())) {
            if let Some(advice) = did_you_mean(key, QUESTIONS) {
                anstream::eprintln!("warning: {place}: {} is not read; {advice}", quoted(key));
            }
        }
        case.validate().map_err(|why| format!("{place}: {why}"))?;
        case.answer(catalogue, name, dt, &mut answer).map(|()| answer)
    };
    print_json(&written.into_par_iter().enumerate().map(answer).collect::<Result<Vec<_>, Failure>>()?)
}

impl Case {
    fn validate(&self) -> Result<(), String> {
        let phases = || self.drive.iter().flatten();
        if phases().any(|phase| phase.seconds < 0.0)
            || phases().map(|phase| phase.seconds).sum::<f64>() > limits::FLIGHT_SECONDS
        {
            Err(format!("a drive lasts from 0 to {} seconds", limits::FLIGHT_SECONDS))
        } else if self.sample.is_some_and(|sample| sample <= 0.0) || self.cargo.is_some_and(|cargo| cargo < 0.0) {
            Err("`sample` must be above 0, and `cargo` not below it".to_owned())
        } else {
            Ok(())
        }
    }

    fn answer(&self, catalogue: &Catalogue, name: &str, dt: f64, answer: &mut Map<String, Value>) -> Outcome {
        let (fit, rejected) = self.fit(catalogue, name)?;
        let ship = blueprint(catalogue, name, &Fit { cargo: self.cargo.unwrap_or(0.0), ..fit }, Aids::NONE)?;
        let mut ammo: BTreeMap<&str, u32> = BTreeMap::new();
        for gun in ship.guns().filter(|gun| gun.weapon.uses_ammunition()) {
            *ammo.entry(gun.weapon.ammo.as_deref().unwrap_or(&gun.name)).or_default() +=
                gun.weapon.capacity(&ship.figures.modifiers);
        }
        let mut rig = Rig::new(&ship, self.heading.unwrap_or(0.0).to_radians(), dt);
        rig.insert(Latching);
        let mut set = |key: &str, value: Option<Value>| answer.extend(value.map(|value| (key.to_owned(), value)));
        set("outfits", Some(ship.fitted.outfits().map(|(_, outfit)| outfit.name.as_str()).collect()));
        set("cargo", Some(json!(ship.figures.cargo as u64)));
        set("stats", Some(json!(ship.figures)));
        set("ammo", (!ammo.is_empty()).then(|| json!(ammo)));
        set("rejected", (!rejected.is_empty()).then(|| json!(rejected)));
        set("mounts", self.heading.map(|_| rig.mounts().map(|mount| json!(mount.offset)).collect()));
        if let Some(drive) = &self.drive {
            if let Some(position) = self.target {
                let target = Blueprint::named(catalogue, TARGET, &Fit::default(), Aids::NONE);
                rig.add_target(Arc::new(target.as_ref().unwrap_or(&ship).practice_target()), position);
            }
            let (trace, shots) = self.fly(&mut rig, &ship, drive, dt);
            set("dt", Some(json!(dt)));
            set("columns", Some(json!(COLUMNS)));
            set("trace", Some(json!(trace)));
            set("shots", self.target.map(|_| json!(shots)));
        }
        Ok(())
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

    fn fly(&self, rig: &mut Rig, ship: &Blueprint, drive: &[Phase], dt: f64) -> (Vec<[f64; 10]>, Vec<(f64, usize)>) {
        let row = |rig: &Rig, time: f64, distance: f64| {
            let Motion { position, velocity, heading } = *rig.get();
            let heat = rig.guns().map(|armed| armed.heat.gauge()).fold(0.0, f64::max);
            [
                time,
                position.x,
                position.y,
                velocity.x,
                velocity.y,
                heading.to_degrees(),
                distance,
                rig.get::<Energy>().level,
                heat,
                rig.get::<HullHeat>().0.temperature,
            ]
        };
        let every = ((self.sample.unwrap_or(0.1) / dt).round() as u32).max(1);
        let mut trace = vec![row(rig, 0.0, 0.0)];
        let mut shots = Vec::new();
        let mut distance = 0.0;
        let mut steps = 0;
        let mut ends = 0.0;
        for phase in drive {
            ends += phase.seconds;
            while (f64::from(steps) + 0.5) * dt < ends {
                let before = rig.get::<Motion>().position;
                let fired = rig.step(Controls {
                    thrust: phase.thrust,
                    turn: phase.turn,
                    primary: phase.fire,
                    secondary: phase.fire,
                    afterburn: phase.afterburn,
                    ..Controls::default()
                });
                // Guns are counted among those that are fitted, not among the slots.
                shots.extend(fired.iter().map(|fired| {
                    (
                        f64::from(steps) * dt,
                        ship.mounts[..fired.mount].iter().filter(|mount| mount.gun.is_some()).count(),
                    )
                }));
                steps += 1;
                distance += rig.get::<Motion>().position.distance(before);
                trace.extend((steps % every == 0).then(|| row(rig, f64::from(steps) * dt, distance)));
            }
        }
        (trace, shots)
    }
}
