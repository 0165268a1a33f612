//! One case: what it asks, and the fitting and staging of it.

use std::{collections::BTreeMap, sync::Arc};

use bevy::math::DVec2;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{
    flight::{Flight, Log},
    watch::Column,
};
use crate::{
    base::limits,
    cli::{
        Basis,
        entrants::{blueprint, holding_only},
    },
    data::catalogue::Catalogue,
    engine::sim::{Latching, TestFlight},
    model::{
        blueprint::{Aids, Blueprint, in_flight, is_flight_in_doubt},
        fitting::Fit,
        flight::Motion,
    },
};

/// The ship that the game was measured against. Data without it has each ship shoot at its twin.
const TARGET: &str = "Llama";

#[derive(Deserialize)]
pub(super) struct Case {
    pub ship: String,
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
    watch: Option<Vec<String>>,
    attacker: Option<Attacker>,
}

/// A still, stock ship that aims at this one.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Attacker {
    ship: String,
    at: DVec2,
    /// In degrees.
    #[serde(default)]
    heading: f64,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Phase {
    pub seconds: f64,
    #[serde(default)]
    pub thrust: bool,
    #[serde(default)]
    pub turn: f64,
    #[serde(default)]
    pub fire: bool,
    #[serde(default)]
    pub afterburn: bool,
    #[serde(default)]
    pub under_fire: bool,
    /// These act once, as the phase starts, and in this order.
    pub set: Option<Levels>,
    pub cooldown: Option<bool>,
    #[serde(default)]
    pub on: Vec<String>,
    #[serde(default)]
    pub off: Vec<String>,
}

/// In percent.
#[derive(Clone, Copy, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Levels {
    armour: Option<f64>,
    shield: Option<f64>,
    energy: Option<f64>,
}

impl Levels {
    pub fn shares(self) -> [Option<f64>; 3] {
        [self.armour, self.shield, self.energy].map(|percent| Some(percent? / 100.0))
    }
}

/// A case with its answers.
#[derive(Serialize)]
pub(super) struct Answered {
    #[serde(flatten)]
    fields: Map<String, Value>,
    #[serde(flatten)]
    log: Log,
}

impl Case {
    fn phases(&self) -> &[Phase] {
        self.drive.as_deref().unwrap_or_default()
    }

    fn seconds(&self) -> f64 {
        self.phases().iter().map(|phase| phase.seconds).sum()
    }

    fn steps_between_rows(&self, dt: f64) -> u32 {
        ((self.sample.unwrap_or(0.1) / dt).round() as u32).max(1)
    }

    /// The rows of its trace, where ten watched columns count as a row of their own.
    pub fn rows(&self, dt: f64) -> f64 {
        let width = 1.0 + self.watch.as_ref().map_or(0, Vec::len) as f64 / 10.0;
        width * self.seconds() / dt / f64::from(self.steps_between_rows(dt))
    }

    pub fn validate(&self) -> Result<(), String> {
        let places = self.target.iter().chain(&self.target_velocity).chain(self.attacker.iter().map(|one| &one.at));
        let mut shares = self.phases().iter().filter_map(|phase| phase.set).flat_map(Levels::shares).flatten();
        if self.phases().iter().any(|phase| phase.seconds < 0.0) || self.seconds() > limits::FLIGHT_SECONDS {
            Err(format!("a drive lasts from 0 to {} seconds", limits::FLIGHT_SECONDS))
        } else if self.sample.is_some_and(|sample| sample <= 0.0) || self.cargo.is_some_and(|cargo| cargo < 0.0) {
            Err("`sample` must be above 0, and `cargo` not below it".to_owned())
        } else if self.target_ship.is_some() && self.target.is_none() {
            Err("`target_ship` needs `target`, its place".to_owned())
        } else if self.target_velocity.is_some() && self.target_ship.is_none() {
            Err("`target_velocity` needs `target_ship`".to_owned())
        } else if self.attacker.is_none() && self.phases().iter().any(|phase| phase.under_fire) {
            Err("`under_fire` needs `attacker`".to_owned())
        } else if places.into_iter().any(|pair| pair.abs().max_element() > limits::NUMBER) {
            Err(format!("places and velocities lie within ±{}", limits::NUMBER))
        } else if shares.any(|share| !(0.0..=1.0).contains(&share)) {
            Err("`set` takes percentages from 0 to 100".to_owned())
        } else {
            Ok(())
        }
    }

    pub fn answer(
        &self,
        catalogue: &Catalogue,
        name: &str,
        dt: f64,
        mut fields: Map<String, Value>,
    ) -> Result<(Answered, Basis), String> {
        let (fit, rejected) =
            self.outfits.as_ref().map_or(Ok(Default::default()), |outfits| holding_only(catalogue, name, outfits))?;
        let ship = blueprint(catalogue, name, &Fit { cargo: self.cargo.unwrap_or(0.0), ..fit }, Aids::NONE)?;
        let mut ammo: BTreeMap<&str, u32> = BTreeMap::new();
        for gun in ship.guns().filter(|gun| gun.weapon.uses_ammunition()) {
            *ammo.entry(gun.weapon.ammo.as_deref().unwrap_or(&gun.name)).or_default() += gun.rating.capacity;
        }
        let mut test_flight = TestFlight::watching_scripts(&ship, self.heading.unwrap_or(0.0).to_radians(), dt);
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
            let (log, _) = Flight::new(test_flight, dt).finish();
            return Ok((Answered { fields, log }, Basis::of_figures([&*ship])));
        };
        let others = self.stage(catalogue, &ship, &mut test_flight)?;
        let columns = self.columns(&ship)?;
        set("dt", Some(json!(dt)));
        set("columns", Some(columns.iter().map(|(name, _)| name.as_str()).collect()));
        let mut flight = Flight::new(test_flight, dt);
        flight.log_flight(
            columns.into_iter().map(|(_, column)| column).collect(),
            self.target.is_some(),
            self.target_ship.is_some(),
        );
        flight.fly(drive, self.steps_between_rows(dt))?;
        let (log, findings) = flight.finish();
        let cast = || others.iter().chain([&ship]).map(Arc::as_ref);
        set("uncertain", Some(json!(is_flight_in_doubt(cast(), &findings))));
        Ok((Answered { fields, log }, Basis::of_flight(cast()).and(Basis::of_findings(in_flight(findings)))))
    }

    /// Adds the target and the attacker, and returns those of them that are real ships.
    fn stage(
        &self,
        catalogue: &Catalogue,
        ship: &Blueprint,
        test_flight: &mut TestFlight,
    ) -> Result<Vec<Arc<Blueprint>>, String> {
        let stock = |name: &str| blueprint(catalogue, &catalogue.resolve_name(name)?, &Fit::default(), Aids::NONE);
        let mut others = Vec::new();
        if let Some((name, position)) = self.target_ship.as_ref().zip(self.target) {
            let motion = Motion { position, velocity: self.target_velocity.unwrap_or_default(), heading: 0.0 };
            test_flight.add_victim(others.push_mut(stock(name)?).clone(), motion);
        } else if let Some(position) = self.target {
            let target = Blueprint::named(catalogue, TARGET, &Fit::default(), Aids::NONE);
            test_flight.add_target(Arc::new(target.as_ref().unwrap_or(ship).practice_target()), position);
        }
        if let Some(Attacker { ship, at, heading }) = &self.attacker {
            let motion = Motion { position: *at, heading: heading.to_radians(), ..Motion::default() };
            test_flight.add_attacker(others.push_mut(stock(ship)?).clone(), motion);
        }
        Ok(others)
    }

    /// Armour and shield follow the usual ten when there is a switched script, or anything that could change them.
    fn columns(&self, ship: &Blueprint) -> Result<Vec<(String, Column)>, String> {
        let fitted = ship.as_ship().map(|ship| &ship.fitted);
        let is_switched =
            fitted.is_some_and(|fitted| fitted.tuning.scripted.values().any(|setting| setting.is_switched));
        let is_tried =
            self.phases().iter().any(|phase| phase.set.is_some() || phase.cooldown.is_some() || !phase.on.is_empty());
        let has_health = is_switched || is_tried || self.watch.is_some() || self.attacker.is_some();
        let usual = Column::USUAL.into_iter().take(if has_health { 12 } else { 10 });
        let watched = self.watch.iter().flatten().map(|name| Ok((name.clone(), Column::watched(name, fitted)?)));
        usual.map(|(name, column)| Ok((name.to_owned(), column))).chain(watched).collect()
    }
}
