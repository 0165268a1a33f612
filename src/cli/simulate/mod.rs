//! `shakedown simulate`: fits and flies cases, in the format that the game itself was measured in.

mod case;
mod flight;
mod watch;

use std::{path::PathBuf, sync::Arc, time::Duration};

use case::{Answered, Case};
use rayon::prelude::*;
use serde_json::{Map, Value};

use super::{Answer, Basis, Body, Data, Failure, Outcome, within};
use crate::base::{
    diagnostic::{did_you_mean, quoted},
    limits,
    shown::Shown,
    storage,
};

#[rustfmt::skip]
const QUESTIONS: [&str; 11] = [
    "ship", "outfits", "cargo", "drive", "sample", "target", "target_ship", "target_velocity", "heading", "watch", "attacker",
];
#[rustfmt::skip]
const ANSWERS: [&str; 12] = [
    "hits", "stats", "ammo", "rejected", "dt", "columns", "trace", "shots", "mounts", "calls", "states", "mem",
];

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

pub(super) fn run(data: &Data, options: &Options) -> Outcome {
    let source = storage::read_text(&options.cases)?;
    let bad =
        |error: serde_json::Error| format!("{}:{}:{}: {error}", options.cases.shown(), error.line(), error.column());
    let cases: Vec<Case> = serde_json::from_str(&source.text).map_err(bad)?;
    let written: Vec<Map<String, Value>> = serde_json::from_str(&source.text).map_err(bad)?;
    let plain = Arc::new(data.read(&[])?);
    let ships = data.find_each(&plain, &cases.iter().map(|case| case.ship.clone()).collect::<Vec<_>>())?;
    // The game's clock counts whole nanoseconds.
    let dt = Duration::from_nanos((1e9 / options.hz) as u64).as_secs_f64();
    let place = |index: usize| format!("{}: case {}", options.cases.shown(), index + 1);
    for (index, case) in cases.iter().enumerate() {
        case.validate().map_err(|why| format!("{}: {why}", place(index)))?;
    }
    if cases.iter().map(|case| case.rows(dt)).sum::<f64>() > limits::TRACE_ROWS {
        let file = options.cases.shown();
        return Err(
            format!("{file}: the traces would have more than {} rows; raise `sample`", limits::TRACE_ROWS).into()
        );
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
        let answered = cases[index].answer(catalogue, name, dt, fields);
        answered
            .map(|(answered, basis)| (answered, basis.noting(slips)))
            .map_err(|why| format!("{}: {why}", place(index)))
    };
    let answers: Vec<(Answered, Basis)> =
        written.into_par_iter().enumerate().map(answer).collect::<Result<_, String>>().map_err(Failure::Input)?;
    let (answers, bases): (Vec<Answered>, Vec<Basis>) = answers.into_iter().unzip();
    Ok(Answer::new(Body::json(answers), bases.into_iter().fold(Basis::none(), Basis::and)))
}
