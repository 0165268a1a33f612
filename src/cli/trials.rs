//! `shakedown trials`: prints a ship's handling and firepower, as measured by flying it.

use super::{
    prelude::*,
    stats::{Subject, UNCERTAIN},
};
use crate::engine::sim::{
    Cancel,
    trials::{Row, Trials},
};

pub(super) type Options = Subject;

pub(super) fn run(data: &Data, subject: &Subject) -> Outcome {
    let blueprint = subject.build(data)?;
    let trials = Trials::run(&blueprint, &Cancel::default()).expect("nothing cancels it");
    let basis = Basis::of_flight([&*blueprint]).and(Basis::of_findings(trials.findings.clone()));
    let is_still = blueprint.as_ship().is_some_and(|ship| !ship.figures.can_move());
    let name = &blueprint.name;
    let still = is_still.then(|| format!("{name} lacks thrust, turn or speed, and `trials` lends it no engine"));
    let basis = basis.noting(trials.caveats()).noting(blueprint.grounding(name)).noting(still);
    let row = |Row { label, value, unit, mark, .. }| {
        [label.to_owned(), value.map_or("-".to_owned(), |value| rounded(value, 2)), format!("{unit}{mark}")]
    };
    let legend = if trials.uncertain.is_empty() { String::new() } else { format!("\n\n{UNCERTAIN}") };
    let body = if subject.json {
        Body::json(trials)
    } else {
        Body::Text(table(&Vec::from_iter(trials.rows().into_iter().map(row)), 1..2) + &legend)
    };
    Ok(Answer::new(body, basis))
}
