//! `shakedown list`: prints each ship with its class and file.

use serde_json::json;

use super::prelude::*;
use crate::data::naev::Kind;

#[derive(clap::Args)]
pub(super) struct Options {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub(super) fn run(data: &Data, options: &Options) -> Outcome {
    let catalogue = data.read(&[])?;
    let row = |ship: &Arc<Ship>| [&ship.name, ship.class(), &ship.name.at.origin().display].map(str::to_owned);
    let rows: Vec<_> = catalogue.ships().map(row).collect();
    let basis = basis(&catalogue);
    if options.json {
        let ships: Vec<_> =
            rows.iter().map(|[name, class, file]| json!({ "name": name, "class": class, "file": file })).collect();
        return Ok(Answer::new(Body::json(ships), basis));
    }
    let (ships, game) = (counted(rows.len(), "ship"), catalogue.era().game());
    let summary = format!("{ships}, read by the rules of {game} ({})", catalogue.detected.reason);
    Ok(Answer::new(Body::Text(table(&rows, 0..0)), basis).remarking([summary]))
}

/// The errors that could hide a ship from a list: those in ships' files and in manifests.
pub(super) fn basis(catalogue: &Catalogue) -> Basis {
    Basis::of_findings(catalogue.unreadable(Kind::Ship).chain(catalogue.layer_errors(None)).cloned())
}
