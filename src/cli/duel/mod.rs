//! `shakedown duel`: fights many bouts between two sides, and reports who wins.

mod cases;
mod sides;
mod summary;
mod sweep;

pub(super) use sides::Lineup;

use super::prelude::*;
use crate::{
    engine::sim::{Bouts, Cancel, Duel},
    model::combat::{self, Bout, Terms, Unarmed},
};

/// The number of bouts unless the user gives another.
pub(super) const RUNS: u32 = 200;

/// `--save` chooses among this many bouts at most, since each must keep its ships' fits until then.
const MOST_TO_SAVE_FROM: usize = 1000;

#[derive(clap::Args)]
pub(super) struct Options {
    /// Two sides. Each is a ship as for `compare`, or a wing: "3xShark", "Lancelot@Empire,2xHyena". A ship
    /// with a faction, or with no gun, is fitted afresh for each bout as the game would fit it
    #[arg(value_name = "SIDE", num_args = 2, required_unless_present = "cases")]
    sides: Vec<String>,
    /// Fight each pairing in this list instead, and print JSON
    #[arg(long, value_name = "FILE.json", conflicts_with_all = ["sides", "save", "sweep"])]
    cases: Option<PathBuf>,
    /// The number of bouts [default: 200, or a pairing's own `runs`]
    #[arg(long, value_name = "N", value_parser = within(limits::BOUTS))]
    runs: Option<u32>,
    /// The same seed gives the same bouts
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Let a ship with no gun fight as it is
    #[arg(long, conflicts_with = "test_weapons")]
    as_sold: bool,
    /// Put a test weapon on each empty mount instead, as the sandbox does
    #[arg(long)]
    test_weapons: bool,
    /// Let a ship that has guns keep them, and have the rest of it fitted for each bout as the game would
    #[arg(long, conflicts_with_all = ["as_sold", "test_weapons", "cases"])]
    fill: bool,
    /// Have Shakedown's pilot fly, even if the data has an AI of its own
    #[arg(long)]
    own_pilot: bool,
    /// Fight at each of several values of one number in a ship's or an outfit's file, and plot the first side's share:
    /// "Laser Cannon:physical=5..8", "Shark:armour=40..120". No file is changed
    #[arg(long, value_name = "NAME:NUMBER=FROM..TO", conflicts_with = "save")]
    sweep: Option<sweep::Sweep>,
    /// The number of those values
    #[arg(long, value_name = "N", default_value_t = 7, requires = "sweep", value_parser = within(limits::SWEEP_STEPS))]
    steps: usize,
    /// Save one of the bouts as a demo, to open or to record
    #[arg(long, value_name = "FILE.toml")]
    save: Option<PathBuf>,
    /// Which bout that is, counting from 1 [default: the middle one, by length, of the commonest result]
    #[arg(long, value_name = "N", requires = "save", value_parser = within(limits::BOUTS))]
    bout: Option<u32>,
    /// The number of threads [default: one for each core]
    #[arg(long, value_name = "N", value_parser = within(1..=1024_usize))]
    jobs: Option<usize>,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

impl Options {
    fn terms(&self) -> Terms {
        let flags = [(self.as_sold, Unarmed::AsSold), (self.test_weapons, Unarmed::TestWeapons)];
        let unarmed = flags.into_iter().find(|(is_set, _)| *is_set).map_or(Unarmed::Fitted, |(_, unarmed)| unarmed);
        Terms { unarmed, fills: self.fill, own_pilot: self.own_pilot }
    }
}

pub(super) fn run(data: &Data, options: &Options) -> Outcome {
    if let Some(file) = &options.cases {
        return cases::run(data, options, file);
    }
    let runs = options.runs.unwrap_or(RUNS);
    if options.bout.is_some_and(|bout| bout > runs) {
        return Err(Failure::Usage(format!("--bout must be one of the {runs} that are fought")));
    }
    require_extension("demo", options.save.as_ref(), &["toml"])?;
    let plain = Arc::new(data.read(&[])?);
    let lineup = Lineup::enter(data, &plain, [&options.sides[0], &options.sides[1]])?;
    if let Some(sweep) = &options.sweep {
        return sweep::run(&lineup, sweep, options);
    }
    let duel = lineup.duel_under(options.terms(), |catalogue| Ok(catalogue.clone()))?;
    let mut outputs = Outputs::protecting(lineup.catalogues().chain([&*plain]), []);
    if let Some(path) = &options.save {
        lineup.require_one_version_of_each()?;
        outputs.judge_file(path, OutputKind::Demo)?;
    }
    let kept = options.save.as_ref().map_or(0, |_| options.bout.map_or(MOST_TO_SAVE_FROM, |bout| bout as usize));
    let (mut results, basis) = fight(&[(&duel, runs, options.seed)], options.jobs, kept);
    let bouts = results.remove(0);

    let mut remarks = Vec::new();
    if let Some(path) = &options.save {
        let index =
            options.bout.map_or_else(|| typical(&bouts.outcomes[..bouts.entries.len()]), |bout| bout as usize - 1);
        let (outcome, names) = (&bouts.outcomes[index], duel.names());
        outputs.add(path, OutputKind::Demo, duel.demo(&bouts.entries[index], outcome).text().as_bytes())?;
        outputs.commit()?;
        remarks.push(format!("Wrote {}. {}.", path.shown(), outcome.describe(names.each_ref().map(String::as_str))));
    }
    let result = summary::Summary::of(&duel, &bouts);
    let unarmed = result.tally.sides.iter().filter(|side| !side.is_armed);
    let advice = unarmed.map(|side| format!("{} is unarmed; add weapons as in \"SHIP+OUTFIT\"", side.name));
    let basis = basis.noting(advice.collect::<Vec<_>>());
    let body = if options.json { Body::json(result) } else { Body::Text(result.text()) };
    Ok(Answer::new(body, basis).remarking(remarks))
}

/// Fights each duel for its number of bouts from its seed, and shows a progress bar. The first `kept` bouts of each
/// keep their fits.
pub(super) fn fight(duels: &[(&Duel, u32, u64)], jobs: Option<usize>, kept: usize) -> (Vec<Bouts>, Basis) {
    let each = |(index, (duel, runs, seed)): (usize, &(_, u32, u64))| {
        Bout::seeds(*seed).take(*runs as usize).map(|seed| (index, (*duel, seed))).collect::<Vec<_>>()
    };
    let (owners, bouts): (Vec<usize>, Vec<(&Duel, u32)>) = duels.iter().enumerate().flat_map(each).unzip();
    let mut results = vec![Bouts::default(); duels.len()];
    let bar = progress_bar(bouts.len(), "Fighting");
    Duel::fight_all(&bouts, jobs.unwrap_or_else(rayon::current_num_threads), &Cancel::default(), |index, fought| {
        results[owners[index]].add(fought, kept);
        bar.inc(1);
    });
    let basis = Basis::of_findings(results.iter().flat_map(|bouts| bouts.findings.clone()));
    let basis = basis.noting(results.iter().flat_map(|bouts| bouts.notes.clone()));
    let handicaps = BTreeSet::from_iter(duels.iter().filter_map(|(duel, ..)| duel.handicap()));
    (results, basis.noting(handicaps.into_iter().map(|it| format!("{it}; `duel --fill` fits it too, around its guns"))))
}

/// The index of the bout of median length among those with the commonest result.
fn typical(outcomes: &[combat::Outcome]) -> usize {
    let with = |winner| Vec::from_iter((0..outcomes.len()).filter(|index| outcomes[*index].winner == winner));
    let mut alike = [None, Some(1), Some(0)].map(with).into_iter().max_by_key(Vec::len).unwrap_or_default();
    alike.sort_by_key(|index| outcomes[*index].ticks);
    alike[alike.len() / 2]
}
