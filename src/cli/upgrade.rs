//! `shakedown upgrade`: rewrites a plugin for a later game, and reports what is left for its author.

use super::prelude::*;
use crate::tools::upgrade::{Upgrade, UpgradeError};

#[derive(clap::Args)]
pub(super) struct Options {
    /// The plugin's folder
    path: PathBuf,
    #[arg(long, value_name = "ERA")]
    #[arg(help = format!("The game to write it for: {}", Eras::since(Era::V0_9).listed("or")))]
    to: Era,
    /// Show the changes as a diff, and write nothing
    #[arg(long)]
    diff: bool,
    #[command(flatten)]
    writing: Writing,
}

pub(super) fn run(data: &Data, options: &Options) -> Outcome {
    let Options { path, to, diff, writing } = options;
    if *to == Era::Naikari {
        return Err(Failure::Usage("Naikari is a fork, and not a later Naev to upgrade to".to_owned()));
    }
    let catalogue = data.read(std::slice::from_ref(path))?;
    let places = [path.clone(), path.join("dat")].map(|place| place.canonical().ok().filter(|place| place.is_dir()));
    let layer = catalogue.layers.iter().rfind(|layer| places.iter().flatten().any(|place| *place == layer.place));
    let layer =
        layer.ok_or_else(|| format!("{} is not the folder of a plugin; a zip must be unpacked first", path.shown()))?;
    let Upgrade { from, change, fixes, tasks, doubts, moved } = match Upgrade::plan(&catalogue, layer, *to) {
        Ok(upgrade) => upgrade,
        Err(UpgradeError::Unusable(problem)) => return Err(problem.into()),
        Err(ref error @ UpgradeError::UnknownEra { ref values, .. }) => {
            let refusal = format!("error: {error}. Say which with `--era`. No file was changed");
            let lines = values.iter().map(ToString::to_string).chain([refusal]);
            return Ok(Answer::new(Body::Nothing, Basis::none()).remarking(lines).failing_if(true));
        }
    };
    let mut report = section("Figures that move, for each ship as it is sold:", moved.into_iter());
    report.extend(section("For a person to do:", describe_tasks(&tasks)));
    report.extend(section("Values whose era is in doubt, to look over:", doubts.iter().map(ToString::to_string)));
    let verb = if *diff { "Would change" } else { "Changed" };
    let fixes =
        if fixes == 0 { String::new() } else { format!(", with the safe fixes of {}", counted(fixes, "finding")) };
    report.push(format!("{verb} {}, from {} to {to}{fixes}", counted(change.files().len(), "file"), from.game()));
    if *diff {
        return Ok(Answer::new(Body::Diff(change.diff()), Basis::none()).remarking(report));
    }
    writing.write(change, &catalogue.layers)?;
    Ok(Answer::new(Body::Lines(report), Basis::none()))
}

fn section(title: &str, lines: impl Iterator<Item = String>) -> Vec<String> {
    let lines: Vec<String> = lines.map(|line| format!("  {line}")).collect();
    if lines.is_empty() { lines } else { [vec![title.to_owned()], lines, vec![String::new()]].concat() }
}

/// Each thing to do, followed by each place to do it.
fn describe_tasks(tasks: &[Diagnostic]) -> impl Iterator<Item = String> {
    let mut places: BTreeMap<String, Vec<String>> = BTreeMap::new();
    for task in tasks {
        let advice = task.help.as_ref().map(|help| format!("; {help}")).unwrap_or_default();
        let place = format!("    {}", printable(&task.at.to_string()));
        places.entry(format!("{}{advice}", task.message)).or_default().push(place);
    }
    places.into_iter().flat_map(|(what, places)| [what].into_iter().chain(places))
}
