//! `shakedown compare`: prints the figures of several ships, or of outfits, side by side.

use serde_json::json;

use super::{
    entrants::{Entrant, enter},
    layout::{short_labels, wrapped_table},
    line_up, list,
    outfits::Sheets,
    prelude::*,
    stats::{UNCERTAIN, figures_json, weapon_table},
};
use crate::{
    model::measure::{Measures, Quantity},
    tools::report,
};

#[derive(clap::Args)]
pub(super) struct Options {
    /// Two or more ships, by name or file. For another fit, name a saved one or a faction, or add outfits:
    /// "Llama@Trader", "Llama+Ion Cannon", "Llama+2xIon Cannon". Or two or more outfits
    #[arg(value_name = "SHIP", required_unless_present_any = ["all", "kind"])]
    ships: Vec<String>,
    /// Every ship in the data
    #[arg(long, conflicts_with = "ships")]
    all: bool,
    /// Every outfit whose kind has these words in it, such as "small engines" or "bay". "" takes them all
    #[arg(long, value_name = "WORDS", conflicts_with_all = ["ships", "line_up"])]
    kind: Option<String>,
    /// Sort those outfits by the figure that has this key in JSON, with the best first
    #[arg(long, value_name = "KEY", requires = "kind", conflicts_with = "ships")]
    sort: Option<String>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print CSV, one row for each ship or outfit
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Also draw the ships to one scale, in this PNG
    #[arg(long, value_name = "FILE")]
    line_up: Option<PathBuf>,
}

pub(super) fn run(data: &Data, options: &Options) -> Outcome {
    if options.ships.len() == 1 && options.line_up.is_none() {
        return Err(Failure::Usage("compare needs two ships or more, or two outfits, or --kind".to_owned()));
    }
    let plain = Arc::new(data.read(&[])?);
    if let Some(words) = &options.kind {
        return of_outfits(&Sheets::of_kind(&plain, words, options.sort.as_deref())?, options, Sheets::rows);
    }
    let entrants = if options.all {
        plain.ship_names().map(|name| Entrant::stock(&plain, name)).collect()
    } else {
        match enter(data, &plain, &options.ships) {
            Ok(entrants) => entrants,
            Err(why) => {
                let sheets = Sheets::named(data, &plain, &options.ships).filter(|_| options.line_up.is_none());
                return of_outfits(&sheets.unwrap_or(Err(why))?, options, Sheets::side_by_side);
            }
        }
    };
    let ships = entrants.iter().map(Entrant::build).collect::<Result<Vec<_>, _>>()?;
    let labelled = || entrants.iter().map(|entrant| &*entrant.label).zip(&ships);
    let mut basis = Basis::of_figures(ships.iter().map(Arc::as_ref))
        .noting(labelled().filter_map(|(label, ship)| ship.grounding(label)));
    if options.all {
        basis = basis.and(list::basis(&plain));
    }
    if let Some(path) = &options.line_up {
        basis = basis.and(line_up::draw(data, &options.ships, ships.clone(), path)?);
    }
    let rows: Vec<_> = labelled().map(|(label, ship)| (label, &*ship.class, ship.measures())).collect();
    let body = if options.json {
        let row = |(label, ship): (&str, &Arc<Blueprint>)| json!({ "name": label, "stats": figures_json(ship) });
        Body::json(labelled().map(row).collect::<Vec<_>>())
    } else if options.csv {
        csv_body(&report::csv(&rows)?)
    } else {
        Body::Text(side_by_side(&rows, Measures::by_group(rows.iter().map(|(.., measures)| measures))))
    };
    Ok(Answer::new(body, basis))
}

fn of_outfits(sheets: &Sheets, options: &Options, text: fn(&Sheets) -> String) -> Outcome {
    let body = match (options.json, options.csv) {
        (true, _) => Body::json(sheets.json()),
        (_, true) => csv_body(&sheets.csv()?),
        _ => Body::Text(text(sheets)),
    };
    Ok(Answer::new(body, sheets.basis()))
}

fn csv_body(bytes: &[u8]) -> Body {
    Body::Text(String::from_utf8_lossy(bytes).trim_end_matches('\n').to_owned())
}

/// The table of `quantities`. One that differs from the first ship's is marked `+` if it is better, `-` if it is worse,
/// and `~` if it is neither.
pub(super) fn side_by_side(ships: &[(&str, &str, Measures)], quantities: Vec<Quantity>) -> String {
    let (labels, legend) = short_labels(ships.iter().map(|(label, ..)| *label));
    let all = || ships.iter().map(|(.., measures)| measures);
    let has_doubt = all().flat_map(Measures::iter).any(|measure| measure.is_uncertain);
    let margin = if has_doubt { "    " } else { "  " };
    let heading = std::iter::once(String::new()).chain(labels.iter().map(|label| format!("{label}{margin}"))).collect();
    let row = |quantity: Quantity| {
        let first = ships[0].2.get(quantity);
        let cell = |measures: &Measures| {
            let Some(own) = measures.get(quantity) else { return String::new() };
            let change = first.filter(|first| first.shown() != own.shown()).map(|first| own.improves_on(first));
            let sign = change.map_or(' ', |change| change.map_or('~', |better| if better { '+' } else { '-' }));
            format!("{}{:width$}", own.shown(), format!(" {sign}{}", own.mark()), width = margin.len())
        };
        std::iter::once(quantity.heading()).chain(all().map(cell)).collect::<Vec<_>>()
    };
    let rows: Vec<_> = std::iter::once(heading).chain(quantities.into_iter().map(row)).collect();
    let weapons =
        labels.iter().zip(all()).flat_map(|(label, it)| it.weapons.iter().map(|weapon| (Some(label.as_str()), weapon)));
    let parts = [legend, Some(wrapped_table(&rows)), weapon_table(weapons), has_doubt.then(|| UNCERTAIN.to_owned())];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
}
