//! `shakedown simulate`: fits and flies a list of cases, in the format of the game's recordings in `tests/oracle`.

mod case;
mod error;
mod flight;
mod watch;

use std::time::Duration;

use case::{Answered, Case};
use error::CaseError;
use rayon::prelude::*;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

use super::prelude::*;

/// The fields that a case is asked with.
#[rustfmt::skip]
const QUESTIONS: [&str; 11] = [
    "ship", "outfits", "cargo", "drive", "sample", "target", "target_ship", "target_velocity", "heading", "watch",
    "attacker",
];
/// The fields that are added to a case. Earlier output is valid input, so these are dropped from it first.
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
    let cases: Vec<Case> = parse_json(&options.cases, &source.text)?;
    let written: Vec<Map<String, Value>> = parse_json(&options.cases, &source.text)?;
    let plain = Arc::new(data.read(&[])?);
    let ships = data.find_each(&plain, &cases.iter().map(|case| case.ship.clone()).collect::<Vec<_>>())?;
    // The step is cut to whole nanoseconds, as it was when the game was recorded.
    let dt = Duration::from_nanos((1e9 / options.hz) as u64).as_secs_f64();
    let place = |index: usize| format!("{}: case {}", options.cases.shown(), index + 1);
    let failure = |index: usize, why: CaseError| format!("{}: {why}", place(index));
    for (index, case) in cases.iter().enumerate() {
        case.validate().map_err(|why| failure(index, why))?;
    }
    if cases.iter().map(|case| case.rows(dt)).sum::<f64>() > limits::TRACE_ROWS {
        let (file, most) = (options.cases.shown(), limits::TRACE_ROWS);
        return Err(format!("{file}: the traces would have more than {most} rows; raise `sample`").into());
    }

    let answer = |(index, mut fields): (usize, Map<String, Value>)| {
        let (catalogue, name) = &ships[index];
        fields.retain(|key, _| !ANSWERS.contains(&key.as_str()));
        // Other fields, such as a label, pass through.
        let unread = fields.keys().filter(|key| key.len() > 3 && !QUESTIONS.contains(&key.as_str()));
        let misspelt = |key: &String| {
            Some(format!("{}: {} is not read; {}", place(index), quoted(key), did_you_mean(key, QUESTIONS)?))
        };
        let notes: Vec<String> = unread.filter_map(misspelt).collect();
        let (answered, basis) = cases[index].answer(catalogue, name, dt, fields).map_err(|why| failure(index, why))?;
        Ok((answered, basis.noting(notes)))
    };
    let (answers, bases): (Vec<Answered>, Vec<Basis>) =
        written.into_par_iter().enumerate().map(answer).collect::<Result<_, Failure>>()?;
    Ok(Answer::new(Body::json(answers), bases.into_iter().fold(Basis::none(), Basis::and)))
}

/// Parses `text`, which was read from `file`. An error names its line and column.
pub(super) fn parse_json<T: DeserializeOwned>(file: &Path, text: &str) -> Result<T, Failure> {
    serde_json::from_str(text)
        .map_err(|error| format!("{}:{}:{}: {error}", file.shown(), error.line(), error.column()).into())
}
