//! `shakedown upgrade`.

use std::path::PathBuf;

use super::{Answer, Basis, Body, Data, Failure, Outcome};
use crate::{
    base::{
        diagnostic::{Diagnostic, counted, printable, tidy},
        shown::Shown,
        storage::Canonical,
    },
    data::naev::Era,
    tools::{
        check::grouped,
        rewrite,
        upgrade::{Moved, Upgrade},
    },
};

#[derive(clap::Args)]
pub(super) struct Options {
    /// The plugin's folder
    path: PathBuf,
    /// The game to write it for: 0.9, 0.10, 0.11, 0.12, 0.13 or 0.14
    #[arg(long, value_name = "ERA")]
    to: Era,
    /// Show the changes as a diff, and write nothing
    #[arg(long)]
    diff: bool,
}

pub(super) fn run(data: &Data, options: &Options) -> Outcome {
    let Options { path, to, diff } = options;
    if *to == Era::Naikari {
        return Err(Failure::Usage("Naikari is a fork, and not a later Naev to upgrade to".to_owned()));
    }
    let catalogue = data.read(std::slice::from_ref(path))?;
    let places = [path.clone(), path.join("dat")].map(|place| place.canonical().ok().filter(|place| place.is_dir()));
    let height = catalogue.layers.iter().rposition(|layer| places.iter().flatten().any(|place| *place == layer.place));
    let height = height
        .ok_or_else(|| format!("{} is not the folder of a plugin; a zip must be unpacked first", path.shown()))?;
    let Upgrade { from, rewrites, mut tasks, moved } = Upgrade::plan(&catalogue, height, *to)?;
    tidy(&mut tasks);

    let verb = if *diff { "Would change" } else { "Changed" };
    let mut report = Vec::new();
    report.extend(section("Figures that move, for each ship as it is sold:", moved.iter().map(describe_ship)));
    report.extend(section("For a person to do:", grouped(&tasks).iter().flat_map(|group| describe_task(group))));
    report.push(format!("{verb} {}, from {} to {to}", counted(rewrites.len(), "file"), from.game()));
    if *diff {
        return Ok(Answer::new(Body::Diff(rewrite::diff(&rewrites)), Basis::none()).remarking(report));
    }
    rewrite::write_all(&rewrites)?;
    Ok(Answer::new(Body::Text(report.join("\n")), Basis::none()))
}

fn section(title: &str, lines: impl Iterator<Item = String>) -> Vec<String> {
    let lines: Vec<String> = lines.map(|line| format!("  {line}")).collect();
    if lines.is_empty() { lines } else { [vec![title.to_owned()], lines, vec![String::new()]].concat() }
}

fn describe_ship(Moved { ship, figures }: &Moved) -> String {
    let changes: Vec<String> =
        figures.iter().map(|(figure, old, new)| format!("{} {old} → {new}", figure.label())).collect();
    format!("{}: {}", printable(ship), changes.join(", "))
}

/// What to do, and then each place to do it.
fn describe_task(group: &[&Diagnostic]) -> Vec<String> {
    let first = group[0];
    let place = |task: &&Diagnostic| match task.message == first.message {
        true => format!("    {}", printable(&task.at.to_string())),
        false => format!("    {task}"),
    };
    std::iter::once(first.message.clone()).chain(group.iter().map(place)).collect()
}
