//! `duel --cases`: fights a list of pairings, in the format of the fights recorded from the game in `tests/oracle`.

use std::fmt::Display;

use serde::Deserialize;

use super::{Options, RUNS, fight, summary::Summary};
use crate::{
    cli::{entrants::holding_only, prelude::*, simulate::parse_json},
    engine::sim::{Duel, Wing},
    model::fitting::FitError,
};

#[derive(Deserialize)]
struct Pairing {
    label: Option<String>,
    sides: [Side; 2],
    runs: Option<u32>,
}

#[derive(Deserialize)]
struct Side {
    ship: String,
    /// Every outfit to fit, cores included. Without this list the ship has its stock outfits.
    outfits: Option<Vec<String>>,
    /// The number of bouts that this side won in the game.
    wins: Option<u32>,
}

impl Pairing {
    /// The side that won at least four in five of the game's bouts.
    fn clear_winner(&self) -> Option<usize> {
        let runs = u64::from(self.runs.filter(|runs| *runs > 0)?);
        self.sides.iter().position(|side| side.wins.is_some_and(|wins| 5 * u64::from(wins) >= 4 * runs))
    }
}

impl Side {
    fn wing(&self, (catalogue, name): &(Arc<Catalogue>, String), aids: Aids) -> Result<Wing, FitError> {
        let (fit, rejected) = holding_only(catalogue, name, self.outfits.as_deref())?;
        if let Some(outfit) = rejected.into_iter().next() {
            return Err(FitError::NoSlot { ship: name.clone(), outfit, why: None });
        }
        Ok(Wing { name: name.clone(), ships: vec![blueprint(catalogue, name, &fit, aids)?] })
    }
}

pub(super) fn run(data: &Data, options: &Options, file: &Path) -> Outcome {
    let pairings: Vec<Pairing> = parse_json(file, &storage::read_text(file)?.text)?;
    let runs: Vec<u32> = pairings.iter().map(|pairing| options.runs.or(pairing.runs).unwrap_or(RUNS)).collect();
    let total: u64 = runs.iter().copied().map(u64::from).sum();
    if runs.contains(&0) || total > u64::from(*limits::BOUTS.end()) {
        let most = limits::BOUTS.end();
        return Err(format!("{}: each pairing needs a bout, and all together may have {most}", file.shown()).into());
    }
    let names: Vec<String> = pairings.iter().flat_map(|pairing| &pairing.sides).map(|side| side.ship.clone()).collect();
    let ships = data.find_each(&Arc::new(data.read(&[])?), &names)?;
    let duel = |(index, pairing): (usize, &Pairing)| {
        let wing =
            |side: usize| pairing.sides[side].wing(&ships[2 * index + side], Aids::in_flight(options.test_weapons));
        let failure = |why: &dyn Display| Failure::from(format!("{}: pairing {}: {why}", file.shown(), index + 1));
        let [first, second] = [0, 1].map(|side| wing(side).map_err(|why| failure(&why)));
        Duel::new([first?, second?]).map_err(|why| failure(&why))
    };
    let duels: Vec<Duel> = pairings.iter().enumerate().map(duel).collect::<Result<_, _>>()?;
    let (results, basis) = fight(&duels.iter().zip(runs).collect::<Vec<_>>(), options.seed, options.jobs);
    let summaries = duels.iter().zip(&results).map(|(duel, bouts)| Summary::of(duel, bouts));
    let rows: Vec<_> =
        summaries.zip(&pairings).map(|(row, pairing)| Summary { label: pairing.label.clone(), ..row }).collect();
    let remarks = agreement(&pairings, &rows);
    Ok(Answer::new(Body::json(rows), basis).remarking(remarks))
}

/// A line for each pairing whose clear winner in the game did not win here, and then a count of those that agree.
fn agreement(pairings: &[Pairing], rows: &[Summary]) -> Vec<String> {
    let (mut lines, mut clear) = (Vec::new(), 0);
    for ((pairing, row), number) in pairings.iter().zip(rows).zip(1..) {
        let Some(winner) = pairing.clear_winner() else { continue };
        clear += 1;
        if row.tally.leader() != Some(winner) {
            lines.push(format!("Differs: pairing {number}, {}", pairing.label.as_deref().unwrap_or("")));
        }
    }
    if clear > 0 {
        let same = clear - lines.len();
        lines.push(format!("The same winner in {same} of the {clear} pairings that have a clear one."));
    }
    lines
}
