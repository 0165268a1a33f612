//! `shakedown duel`: fights many bouts between two sides, and reports who wins.

mod cases;
mod sides;
mod summary;

pub(super) use sides::Lineup;

use super::prelude::*;
use crate::{
    engine::sim::{Cancel, Duel},
    model::combat::{self, Bout},
};

/// The number of bouts unless the user gives another.
pub(super) const RUNS: u32 = 200;

#[derive(clap::Args)]
pub(super) struct Options {
    /// Two sides. Each is a ship as for `compare`, or a wing: "3xShark", "Lancelot@Patrol,2xHyena"
    #[arg(value_name = "SIDE", num_args = 2, required_unless_present = "cases")]
    sides: Vec<String>,
    /// Fight each pairing in this list instead, and print JSON
    #[arg(long, value_name = "FILE.json", conflicts_with_all = ["sides", "save"])]
    cases: Option<PathBuf>,
    /// The number of bouts [default: 200, or a pairing's own `runs`]
    #[arg(long, value_name = "N", value_parser = within(limits::BOUTS))]
    runs: Option<u32>,
    /// The same seed gives the same bouts
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Put a test weapon on each empty mount, as the sandbox does
    #[arg(long)]
    test_weapons: bool,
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
    let lineup =
        Lineup::enter(data, &plain, [&options.sides[0], &options.sides[1]], Aids::in_flight(options.test_weapons))?;
    let duel = lineup.duel()?;
    let mut outputs = Outputs::protecting(lineup.catalogues().chain([&*plain]), []);
    options.save.iter().try_for_each(|path| outputs.judge_file(path, OutputKind::Demo))?;
    let (mut results, basis) = fight(&[(&duel, runs)], options.seed, options.jobs);
    let bouts = results.remove(0);
    let outcomes = &bouts.outcomes;
    let mut remarks = Vec::new();
    if let Some(path) = &options.save {
        let bout = options.bout.map_or_else(|| typical(outcomes), |bout| &outcomes[bout as usize - 1]);
        let demo = lineup.demo(bout, options.test_weapons)?;
        outputs.add(path, OutputKind::Demo, demo.text().as_bytes())?;
        outputs.commit()?;
        remarks.push(format!("Wrote {}. {}.", path.shown(), bout.describe(duel.0.each_ref().map(|side| &*side.name))));
    }
    let result = summary::Summary::of(&duel, &bouts);
    let advice = result.tally.sides.iter().filter(|side| !side.is_armed).map(|side| {
        format!("{} is unarmed; add weapons as in \"SHIP+OUTFIT\", or lend some with --test-weapons", side.name)
    });
    let basis = basis.noting(advice.collect::<Vec<_>>());
    let body = if options.json { Body::json(result) } else { Body::Text(result.text()) };
    Ok(Answer::new(body, basis).remarking(remarks))
}

/// How the bouts of one duel went.
#[derive(Clone, Default)]
pub(super) struct Bouts {
    pub outcomes: Vec<combat::Outcome>,
    /// Errors and warnings from the ships' scripts during the bouts.
    findings: Vec<Diagnostic>,
}

/// Fights each duel for its number of bouts, and shows a progress bar.
pub(super) fn fight(duels: &[(&Duel, u32)], seed: u64, jobs: Option<usize>) -> (Vec<Bouts>, Basis) {
    let each = |(index, (duel, runs)): (usize, &(_, u32))| {
        Bout::seeds(seed).take(*runs as usize).map(|seed| (index, (*duel, seed))).collect::<Vec<_>>()
    };
    let (owners, bouts): (Vec<usize>, Vec<(&Duel, u32)>) = duels.iter().enumerate().flat_map(each).unzip();
    let mut results = vec![Bouts::default(); duels.len()];
    let bar = progress_bar(bouts.len(), "Fighting");
    Duel::fight_all(&bouts, jobs.unwrap_or_else(rayon::current_num_threads), &Cancel::default(), |index, fought| {
        let Bouts { outcomes, findings } = &mut results[owners[index]];
        outcomes.push(fought.outcome);
        findings.extend(fought.findings);
        tidy(findings);
        bar.inc(1);
    });
    let ships = duels.iter().flat_map(|(duel, _)| duel.ships());
    let of_scripts = Basis::of_findings(results.iter().flat_map(|bouts| bouts.findings.clone()));
    (results, Basis::of_flight(ships).and(of_scripts).noting(duels.iter().flat_map(|(duel, _)| duel.notes())))
}

/// The bout of median length among those with the commonest result.
fn typical(outcomes: &[combat::Outcome]) -> &combat::Outcome {
    let with = |winner| outcomes.iter().filter(|bout| bout.winner == winner).collect::<Vec<_>>();
    let mut alike = [None, Some(1), Some(0)].map(with).into_iter().max_by_key(Vec::len).unwrap_or_default();
    alike.sort_by_key(|bout| bout.ticks);
    alike[alike.len() / 2]
}
