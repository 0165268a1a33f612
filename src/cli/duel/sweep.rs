//! `duel --sweep`: fights the duel at each of several values of one number, and plots the first side's share.

use serde::Serialize;

use super::{Lineup, Options, RUNS, fight, summary::Summary};
use crate::{
    cli::{prelude::*, stats::UNCERTAIN},
    model::combat::{Balance, Estimate},
    tools::dial::{self, Dial},
};

/// The characters across the plot, from 0 to 100%.
const PLOT_WIDTH: usize = 41;

/// `OWNER:NUMBER=FROM..TO`, as it was given.
#[derive(Clone)]
pub(super) struct Sweep {
    owner: String,
    key: String,
    ends: [f64; 2],
}

#[derive(Debug, thiserror::Error)]
#[error(
    "write it as \"Laser Cannon:physical=5..8\": a ship or an outfit, a number in its file, and two different values within ±10¹²"
)]
pub(super) struct NotASweep;

impl std::str::FromStr for Sweep {
    type Err = NotASweep;

    fn from_str(given: &str) -> Result<Self, NotASweep> {
        let parse = || {
            let (number, range) = given.rsplit_once('=')?;
            let ((owner, key), (from, to)) =
                (number.rsplit_once(':')?, range.split_once("..").filter(|_| !range.contains("..."))?);
            let [from, to] = [from, to].map(|end| within(-limits::NUMBER..=limits::NUMBER)(end).ok());
            Some(Self { owner: owner.trim().to_owned(), key: key.to_owned(), ends: [from?, to?] })
        };
        parse().filter(|sweep| sweep.ends[0] != sweep.ends[1]).ok_or(NotASweep)
    }
}

#[derive(Serialize)]
struct Point {
    value: f64,
    #[serde(flatten)]
    summary: Summary,
}

pub(super) fn run(lineup: &Lineup, sweep: &Sweep, options: &Options) -> Outcome {
    let (values, runs) = (dial::steps(sweep.ends, options.steps), options.runs.unwrap_or(RUNS));
    if values.len() as u64 * u64::from(runs) > u64::from(*limits::BOUTS.end()) {
        return Err(Failure::Usage(format!("all the steps together may have {} bouts", limits::BOUTS.end())));
    }
    // Ships that were given as files may come from different catalogues, and only some may have the number.
    let find = |catalogue: &Catalogue| Dial::find(catalogue, &sweep.owner, &sweep.key);
    let mut found = Vec::from_iter(lineup.catalogues().map(find));
    let dial = found.swap_remove(found.iter().position(Result::is_ok).unwrap_or(0))?;
    let duel_at = |value: &f64| {
        let turned = |catalogue: &Arc<Catalogue>| match find(catalogue) {
            Ok(dial) => Ok(Arc::new(dial.turned_to(catalogue, *value)?)),
            Err(_) => Ok(catalogue.clone()),
        };
        lineup.duel_under(options.terms(), turned)
    };
    let duels = values.iter().map(duel_at).collect::<Result<Vec<_>, _>>()?;
    let (results, basis) = fight(&Vec::from_iter(duels.iter().map(|duel| (duel, runs, options.seed))), options.jobs, 0);

    let is_idle = results.iter().all(|bouts| bouts.outcomes == results[0].outcomes);
    let advice = "if no ship carries that outfit, add it as in \"SHIP+OUTFIT\"";
    let basis = basis.noting(is_idle.then(|| format!("{dial} changed nothing in any bout; {advice}")));
    let summaries = duels.iter().zip(&results).map(|(duel, bouts)| Summary::of(duel, bouts));
    let points = Vec::from_iter(values.into_iter().zip(summaries).map(|(value, summary)| Point { value, summary }));
    Ok(Answer::new(if options.json { Body::json(points) } else { Body::Text(text(&dial, &points)) }, basis))
}

fn text(dial: &Dial, points: &[Point]) -> String {
    let first = &points[0].summary;
    let [ours, theirs] = first.tally.sides.each_ref().map(|side| &side.name);
    let row = |Point { value, summary: Summary { tally, uncertain, .. } }: &Point| {
        let (side, mark) = (&tally.sides[0], if *uncertain { " *" } else { "" });
        [
            rounded(*value, 4),
            tally.draws.to_string(),
            side.share.shown(),
            side.margin.shown_signed(),
            plot(side.share) + mark,
        ]
    };
    let scale = format!("{:<half$}50{:>half$}", "0", "100", half = PLOT_WIDTH / 2).replacen("  ", " ", 1);
    let heading = ["Value", "Draws", "Share", "Margin", &scale].map(str::to_owned);
    let rows = table(&Vec::from_iter([heading].into_iter().chain(points.iter().map(row))), ..4);
    let even = Balance::of(points.iter().map(|point| (point.value, &point.summary.tally))).in_words();
    let doubt =
        if points.iter().any(|point| point.summary.uncertain) { format!("\n{UNCERTAIN}") } else { String::new() };
    let [title, now] =
        [format!("{ours} against {theirs}, by the {dial}"), rounded(dial.value, 4)].map(|it| printable(&it));
    let bouts = counted(first.tally.runs, "bout");
    format!(
        "{title}, which is now {now}.\n{even}\n\n{rows}\n\nEach row is {bouts}. The share is the first side's wins and half \
         the draws.\nBrackets and bars are 95% intervals.\n{}{doubt}",
        first.method()
    )
}

/// A line on which `o` is the share and `=` its interval.
fn plot(share: Estimate) -> String {
    let [low, middle, high] = [share.interval[0], share.value, share.interval[1]]
        .map(|share| (share * (PLOT_WIDTH - 1) as f64).round() as usize);
    let mark = |place| match place {
        _ if place == middle => 'o',
        _ if (low..=high).contains(&place) => '=',
        _ if place % (PLOT_WIDTH / 2) == 0 => '|',
        _ => ' ',
    };
    (0..PLOT_WIDTH).map(mark).collect()
}
