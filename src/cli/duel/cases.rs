//! `duel --cases`: pairings in the format that the game's own pilots were recorded in.

use std::{path::Path, sync::Arc};

use serde::Deserialize;

use super::{Options, RUNS, fight, summary::Summary};
use crate::{
    base::{diagnostic::quoted, limits, shown::Shown, storage},
    cli::{
        Answer, Body, Data, Outcome,
        entrants::{blueprint, holding_only},
    },
    data::catalogue::Catalogue,
    engine::sim::{Duel, Wing},
    model::blueprint::Aids,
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
    /// All that is fitted. Without it, the ship is stock.
    outfits: Option<Vec<String>>,
    /// What the game's pilot won.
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
    fn wing(&self, (catalogue, name): &(Arc<Catalogue>, String), aids: Aids) -> Result<Wing, String> {
        let fitted = self.outfits.as_ref().map(|outfits| holding_only(catalogue, name, outfits));
        let (fit, rejected) = fitted.transpose()?.unwrap_or_default();
        if let Some(outfit) = rejected.first() {
            return Err(format!("{} has no slot left for {}", quoted(name), quoted(outfit)));
        }
        Ok(Wing { name: name.clone(), ships: vec![blueprint(catalogue, name, &fit, aids)?] })
    }
}

pub(super) fn run(data: &Data, options: &Options, file: &Path) -> Outcome {
    let pairings: Vec<Pairing> = serde_json::from_str(&storage::read_text(file)?.text)
        .map_err(|error| format!("{}:{}:{}: {error}", file.shown(), error.line(), error.column()))?;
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
        let duel = wing(0).and_then(|first| Duel::new([first, wing(1)?]));
        duel.map_err(|why| format!("{}: pairing {}: {why}", file.shown(), index + 1))
    };
    let duels: Vec<Duel> = pairings.iter().enumerate().map(duel).collect::<Result<_, _>>()?;
    let (results, basis) = fight(&duels.iter().zip(runs).collect::<Vec<_>>(), options.seed, options.jobs);
    let summarise = |((duel, bouts), pairing): ((_, _), &Pairing)| {
        let mut summary = Summary::of(duel, bouts);
        summary.label.clone_from(&pairing.label);
        summary
    };
    let rows: Vec<Summary> = duels.iter().zip(&results).zip(&pairings).map(summarise).collect();
    let remarks = agreement(&pairings, &rows);
    Ok(Answer::new(Body::json(rows), basis).remarking(remarks))
}

/// How the results stand to those in the file, where it has any.
fn agreement(pairings: &[Pairing], rows: &[Summary]) -> Vec<String> {
    let clear = pairings
        .iter()
        .zip(rows.iter().map(|row| &row.tally))
        .zip(1..)
        .filter(|((pairing, _), _)| pairing.clear_winner().is_some());
    let differing = clear.clone().filter(|((pairing, tally), _)| pairing.clear_winner() != tally.leader());
    let mut lines: Vec<String> = differing
        .map(|((pairing, _), number)| format!("Differs: pairing {number}, {}", pairing.label.as_deref().unwrap_or("")))
        .collect();
    let count = clear.count();
    let agreed = count - lines.len();
    lines.extend(
        (count > 0).then(|| format!("The same winner in {agreed} of the {count} pairings that have a clear one.")),
    );
    lines
}
