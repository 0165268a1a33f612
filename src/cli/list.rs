//! `shakedown list`.

use serde_json::json;

use super::{Data, Outcome, complain, print, print_json, table};
use crate::diagnostic::counted;

#[derive(clap::Args)]
pub(super) struct Options {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(data: &Data, options: &Options) -> Outcome {
    let (catalogue, _) = data.read(&[])?;
    let rows: Vec<[String; 3]> = catalogue
        .ships()
        .map(|ship| [&ship.name, ship.class(), &ship.name.at.origin().display].map(str::to_owned))
        .collect();
    if options.json {
        print_json(
            &rows
                .iter()
                .map(|[name, class, file]| json!({ "name": name, "class": class, "file": file }))
                .collect::<Vec<_>>(),
        )?;
    } else {
        print(table(&rows, 0..0))?;
        anstream::eprintln!(
            "{}, read by the rules of {} ({})",
            counted(rows.len(), "ship"),
            catalogue.era().game(),
            catalogue.detected.reason
        );
    }
    complain(catalogue.broken.iter().filter(|(path, _)| path.starts_with("ships/")).map(|(_, problem)| problem))
}
