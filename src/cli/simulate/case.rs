//! One case of `simulate`: its fields, their checks, and how its scene is set up. `docs/commands.md` lists the fields.

use bevy::math::DVec2;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{
    error::CaseError,
    flight::{Flight, Log},
    watch::Column,
};
use crate::{
    cli::{entrants::holding_only, prelude::*},
    data::naev::starting_ship,
    engine::sim::{Latching, TestFlight},
    model::blueprint::{in_flight, is_flight_in_doubt},
};

#[derive(Deserialize)]
pub(super) struct Case {
    pub ship: String,
    /// Every outfit to fit, cores included. Without this list the ship has its stock outfits.
    outfits: Option<Vec<String>>,
    cargo: Option<f64>,
    drive: Option<Vec<Phase>>,
    sample: Option<f64>,
    pub target: Option<DVec2>,
    /// Makes the target this stock ship, which has no pilot and can be hurt.
    pub target_ship: Option<String>,
    target_velocity: Option<DVec2>,
    /// In degrees.
    heading: Option<f64>,
    watch: Option<Vec<String>>,
    attacker: Option<Attacker>,
}

/// A stock ship that stays where it is and aims at the case's ship.
#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Attacker {
    ship: String,
    at: DVec2,
    /// In degrees.
    #[serde(default)]
    heading: f64,
}

/// One part of a flight, during which the controls stay the same.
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
    /// This and the fields below act once, in this order, when the phase starts.
    pub set: Option<Levels>,
    pub cooldown: Option<bool>,
    #[serde(default)]
    pub on: Vec<String>,
    #[serde(default)]
    pub off: Vec<String>,
}

/// What a phase sets the ship's armour, shield and energy to, in percent of full.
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
    pub fn phases(&self) -> &[Phase] {
        self.drive.as_deref().unwrap_or_default()
    }

    fn seconds(&self) -> f64 {
        self.phases().iter().map(|phase| phase.seconds).sum()
    }

    pub fn steps_between_rows(&self, dt: f64) -> u32 {
        ((self.sample.unwrap_or(0.1) / dt).round() as u32).max(1)
    }

    /// The size of the case's trace, to compare with the limit. Ten watched columns weigh as much as one row.
    pub fn rows(&self, dt: f64) -> f64 {
        let width = 1.0 + self.watch.as_ref().map_or(0, Vec::len) as f64 / 10.0;
        width * self.seconds() / dt / f64::from(self.steps_between_rows(dt))
    }

    pub fn validate(&self) -> Result<(), CaseError> {
        let places = self.target.iter().chain(&self.target_velocity).chain(self.attacker.iter().map(|one| &one.at));
        let mut shares = self.phases().iter().filter_map(|phase| phase.set).flat_map(Levels::shares).flatten();
        if self.phases().iter().any(|phase| phase.seconds < 0.0) || self.seconds() > limits::FLIGHT_SECONDS {
            Err(CaseError::DriveLength)
        } else if self.sample.is_some_and(|sample| sample <= 0.0) || self.cargo.is_some_and(|cargo| cargo < 0.0) {
            Err(CaseError::SampleOrCargo)
        } else if self.target_ship.is_some() && self.target.is_none() {
            Err(CaseError::Incomplete { field: "target_ship", needs: "`target`, its place" })
        } else if self.target_velocity.is_some() && self.target_ship.is_none() {
            Err(CaseError::Incomplete { field: "target_velocity", needs: "`target_ship`" })
        } else if self.attacker.is_none() && self.phases().iter().any(|phase| phase.under_fire) {
            Err(CaseError::Incomplete { field: "under_fire", needs: "`attacker`" })
        } else if places.into_iter().any(|pair| pair.abs().max_element() > limits::NUMBER) {
            Err(CaseError::TooFar)
        } else if shares.any(|share| !(0.0..=1.0).contains(&share)) {
            Err(CaseError::Percentage)
        } else {
            Ok(())
        }
    }

    /// Fits the ship `name` and flies the case in steps of `dt` seconds. The answers are added to its written `fields`.
    pub fn answer(
        &self,
        catalogue: &Catalogue,
        name: &str,
        dt: f64,
        mut fields: Map<String, Value>,
    ) -> Result<(Answered, Basis), CaseError> {
        let (fit, rejected) = holding_only(catalogue, name, self.outfits.as_deref())?;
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
        // As in the game's recordings, these are the figures before any script's first `update`.
        set("stats", Some(ship.as_ship().map_or_else(|| json!(ship.design), |ship| json!(*ship.flown_figures))));
        set("ammo", (!ammo.is_empty()).then(|| json!(ammo)));
        set("rejected", (!rejected.is_empty()).then(|| json!(rejected)));
        set("mounts", self.heading.map(|_| test_flight.mounts().map(|mount| json!(mount.offset)).collect()));
        if self.drive.is_none() {
            let (log, _) = Flight::new(test_flight, dt).finish();
            return Ok((Answered { fields, log }, Basis::of_figures([&*ship])));
        }
        let others = self.stage(catalogue, &ship, &mut test_flight)?;
        let columns = self.columns(&ship)?;
        set("dt", Some(json!(dt)));
        set("columns", Some(columns.iter().map(|(name, _)| name.as_str()).collect()));
        let mut flight = Flight::new(test_flight, dt);
        flight.fly(self, columns.into_iter().map(|(_, column)| column).collect())?;
        let (log, findings) = flight.finish();
        let flown = || others.iter().chain([&ship]).map(Arc::as_ref);
        set("uncertain", Some(json!(is_flight_in_doubt(flown(), &findings))));
        Ok((Answered { fields, log }, Basis::of_flight(flown()).and(Basis::of_findings(in_flight(findings)))))
    }

    /// Adds the target and the attacker to the flight. Returns those that are real ships, and not a practice target.
    fn stage(
        &self,
        catalogue: &Catalogue,
        ship: &Blueprint,
        test_flight: &mut TestFlight,
    ) -> Result<Vec<Arc<Blueprint>>, CaseError> {
        let stock = |name: &str| blueprint(catalogue, &catalogue.resolve_name(name)?, &Fit::default(), Aids::NONE);
        let mut others = Vec::new();
        if let Some((name, position)) = self.target_ship.as_ref().zip(self.target) {
            let motion = Motion { position, velocity: self.target_velocity.unwrap_or_default(), heading: 0.0 };
            test_flight.add_victim(others.push_mut(stock(name)?).clone(), motion);
        } else if let Some(position) = self.target {
            let like = starting_ship(&catalogue.layers).and_then(|name| stock(&name).ok());
            test_flight.add_target(Arc::new(like.as_deref().unwrap_or(ship).practice_target()), position);
        }
        if let Some(Attacker { ship, at, heading }) = &self.attacker {
            let motion = Motion { position: *at, heading: heading.to_radians(), ..Motion::default() };
            test_flight.add_attacker(others.push_mut(stock(ship)?).clone(), motion);
        }
        Ok(others)
    }

    /// The columns of the trace. As in the game's recordings, armour and shield are left out unless the case has
    /// something that could change them.
    fn columns(&self, ship: &Blueprint) -> Result<Vec<(String, Column)>, CaseError> {
        let fitted = ship.as_ship().map(|ship| &ship.fitted);
        let is_switched =
            fitted.is_some_and(|fitted| fitted.tuning.scripted.values().any(|setting| setting.is_switched));
        let changes_state =
            self.phases().iter().any(|phase| phase.set.is_some() || phase.cooldown.is_some() || !phase.on.is_empty());
        let has_health = is_switched || changes_state || self.watch.is_some() || self.attacker.is_some();
        let usual = Column::USUAL.into_iter().take(if has_health { 12 } else { 10 });
        let watched = self.watch.iter().flatten().map(|name| Ok((name.clone(), Column::watched(name, fitted)?)));
        usual.map(|(name, column)| Ok((name.to_owned(), column))).chain(watched).collect()
    }
}
