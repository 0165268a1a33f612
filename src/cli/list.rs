//! `shakedown list`: prints each ship with its class and file.

use serde_json::json;

use super::{Answer, Basis, Body, Data, Outcome, table};
use crate::{data::naev::Kind, model::prelude::*};

#[derive(clap::Args)]
pub(super) struct Options {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(data: &Data, options: &Options) -> Outcome {
    let catalogue = data.read(&[])?;
    let rows: Vec<[String; 3]> = catalogue
        .ships()
        .map(|ship| [&ship.name, ship.class(), &ship.name.at.origin().display].map(str::to_owned))
        .collect();
    let basis = basis(&catalogue);
    if options.json {
        let ships: Vec<_> =
            rows.iter().map(|[name, class, file]| json!({ "name": name, "class": class, "file": file })).collect();
        return Ok(Answer::new(Body::json(ships), basis));
    }
    let summary = format!(
        "{}, read by the rules of {} ({})",
        counted(rows.len(), "ship"),
        catalogue.era().game(),
        catalogue.detected.reason
    );
    Ok(Answer::new(Body::Text(table(&rows, 0..0)), basis).remarking([summary]))
}

/// The errors that could hide a ship from a list: those in ships' files and in manifests.
pub(super) fn basis(catalogue: &Catalogue) -> Basis {
    Basis::of_findings(catalogue.unreadable(Kind::Ship).chain(catalogue.layer_errors(None)).cloned())
}
