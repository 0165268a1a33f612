//! `duel --cases`: fights a list of pairings, in the format of the fights recorded from the game in `tests/oracle`.

use serde::Deserialize;

use super::{Options, RUNS, fight, summary::Summary};
use crate::{
    cli::{entrants::holding_only, prelude::*, simulate::parse_json},
    engine::sim::Duel,
    model::{
        combat::{Contender, Entry, Member, Terms, Unarmed},
        fitting::FitError,
        measure::mean,
        outfitting::{Fitter, resolve_faction},
    },
};

#[derive(Deserialize)]
struct Pairing {
    label: Option<String>,
    sides: [Side; 2],
    runs: Option<u32>,
    /// The number of bouts that were drawn in the game.
    draws: Option<u32>,
}

#[derive(Deserialize)]
struct Side {
    ship: String,
    /// Every outfit to fit, cores included. Without this list the ship has its stock outfits.
    outfits: Option<Vec<String>>,
    /// The faction that fits the ship for each bout, if there is no such list.
    faction: Option<String>,
    /// The number of bouts that this side won in the game.
    wins: Option<u32>,
}

impl Pairing {
    fn has_too_many_results(&self) -> bool {
        let results = [self.sides[0].wins, self.sides[1].wins, self.draws].into_iter().flatten().map(u64::from);
        self.runs.is_some_and(|runs| results.sum::<u64>() > runs.into())
    }

    /// The first side's wins and half the draws, as a share of the game's bouts.
    fn share(&self) -> Option<f64> {
        let (wins, losses) = (f64::from(self.sides[0].wins?), self.sides[1].wins.map(f64::from));
        let runs = f64::from(self.runs.filter(|runs| *runs > 0)?);
        Some((wins + self.draws.map(f64::from).or(losses.map(|losses| runs - wins - losses))? / 2.0) / runs)
    }
}

impl Side {
    fn contender(&self, fitter: &Arc<Fitter>, name: &str, mut terms: Terms) -> Result<Contender, FitError> {
        let catalogue = &fitter.catalogue;
        let (fit, rejected) = holding_only(catalogue, name, self.outfits.as_deref())?;
        if let Some(outfit) = rejected.into_iter().next() {
            return Err(FitError::NoSlot { ship: name.to_owned(), outfit, why: None });
        }
        if self.outfits.is_some() && terms.unarmed == Unarmed::Fitted {
            terms.unarmed = Unarmed::AsSold;
        }
        let given = self.faction.as_ref().filter(|_| self.outfits.is_none()).zip(catalogue.definitions.ships.get(name));
        let faction = given.map(|(faction, hull)| resolve_faction(catalogue, hull, faction)).transpose()?;
        Contender::new(fitter, &Member { faction, ..Member::of(Entry { ship: name.to_owned(), fit }) }, terms)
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
    if let Some(index) = pairings.iter().position(Pairing::has_too_many_results) {
        return Err(format!("{}: pairing {} has more wins and draws than `runs`", file.shown(), index + 1).into());
    }
    let names: Vec<String> = pairings.iter().flat_map(|pairing| &pairing.sides).map(|side| side.ship.clone()).collect();
    let ships = data.find_each(&Arc::new(data.read(&[])?), &names)?;
    let mut fitters = HashMap::new();
    let duel = |(index, pairing): (usize, &Pairing)| {
        let [first, second] = [0, 1].map(|side| {
            let (catalogue, name) = &ships[2 * index + side];
            let fitter =
                fitters.entry(Arc::as_ptr(catalogue)).or_insert_with(|| Arc::new(Fitter::new(catalogue.clone())));
            let ship = pairing.sides[side].contender(fitter, name, options.terms());
            ship.map_err(|why| format!("{}: pairing {}: {why}", file.shown(), index + 1))
        });
        Ok::<_, String>(Duel { sides: [vec![first?], vec![second?]], terms: options.terms() })
    };
    let duels: Vec<Duel> = pairings.iter().enumerate().map(duel).collect::<Result<_, _>>()?;
    // Each pairing has the next seed, so that one run of luck does not tilt them all.
    let each =
        duels.iter().zip(runs).zip(0..).map(|((duel, runs), index)| (duel, runs, options.seed.wrapping_add(index)));
    let (results, basis) = fight(&Vec::from_iter(each), options.jobs, 0);
    let summaries = duels.iter().zip(&results).map(|(duel, bouts)| Summary::of(duel, bouts));
    let rows: Vec<_> =
        summaries.zip(&pairings).map(|(row, pairing)| Summary { label: pairing.label.clone(), ..row }).collect();
    let remarks = agreement(&pairings, &rows);
    Ok(Answer::new(Body::json(rows), basis).remarking(remarks))
}

/// A line for each pairing whose share here is far from the one in the file, and then how far they are on the whole.
fn agreement(pairings: &[Pairing], rows: &[Summary]) -> Vec<String> {
    /// The points of share by which a pairing may differ without being named.
    const FAR: f64 = 20.0;
    let (mut lines, mut gaps) = (Vec::new(), Vec::new());
    for ((pairing, row), number) in pairings.iter().zip(rows).zip(1..) {
        let Some(there) = pairing.share() else { continue };
        let ([first, second], there) = (&row.tally.sides, 100.0 * there);
        let here = 100.0 * first.share.value;
        gaps.push((here - there).abs());
        if (here - there).abs() > FAR {
            let label = pairing.label.clone().unwrap_or_else(|| format!("{} v {}", first.name, second.name));
            lines.push(format!("Differs: pairing {number}, {label}: {here:.0}% here and {there:.0}% in the file"));
        }
    }
    if let Some(worst) = gaps.iter().copied().reduce(f64::max) {
        let (count, mean) = (counted(gaps.len(), "pairing"), mean(gaps.into_iter()));
        lines.push(format!(
            "Over {count}, the share is {mean:.1} points from the file's on average, and {worst:.1} at worst."
        ));
    }
    lines
}
