//! `shakedown compare`: prints the figures of several ships side by side.

use serde_json::json;

use super::{
    entrants::{Entrant, enter},
    line_up, list,
    prelude::*,
    stats::{UNCERTAIN, weapon_table},
};
use crate::{
    model::measure::{Measures, Quantity},
    tools::report,
};

#[derive(clap::Args)]
pub(super) struct Options {
    /// Two or more ships, by name or file. For another fit, name a saved one or add outfits: "Llama@Trader", "Llama+Ion
    /// Cannon"
    #[arg(value_name = "SHIP", required_unless_present = "all")]
    ships: Vec<String>,
    /// Every ship in the data
    #[arg(long, conflicts_with = "ships")]
    all: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print CSV, one row for each ship
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Also draw the ships to one scale, in this PNG
    #[arg(long, value_name = "FILE")]
    line_up: Option<PathBuf>,
}

pub(super) fn run(data: &Data, options: &Options) -> Outcome {
    if options.ships.len() == 1 && options.line_up.is_none() {
        return Err(Failure::Usage("compare needs two ships or more".to_owned()));
    }
    let plain = Arc::new(data.read(&[])?);
    let entrants = if options.all {
        let stock = |name| Entrant::new(&plain, name, Fit::default(), Aids::NONE);
        plain.ship_names().map(stock).collect::<Result<_, _>>()?
    } else {
        enter(data, &plain, &options.ships, Aids::NONE)?
    };
    let mut basis = Basis::of_figures(entrants.iter().map(|entrant| &*entrant.ship))
        .noting(entrants.iter().filter_map(|entrant| entrant.ship.grounding(&entrant.label)));
    if options.all {
        basis = basis.and(list::basis(&plain));
    }
    if let Some(path) = &options.line_up {
        let ships = entrants.iter().map(|entrant| entrant.ship.clone()).collect();
        basis = basis.and(line_up::draw(data, &options.ships, ships, path)?);
    }
    let rows: Vec<_> = entrants.iter().map(|one| (&*one.label, &*one.ship.class, one.ship.measures())).collect();
    let body = if options.json {
        let row = |entrant: &Entrant| json!({ "name": entrant.label, "stats": entrant.ship.design });
        Body::json(entrants.iter().map(row).collect::<Vec<_>>())
    } else if options.csv {
        Body::Text(String::from_utf8_lossy(&report::csv(&rows)?).trim_end_matches('\n').to_owned())
    } else {
        Body::Text(side_by_side(&rows))
    };
    Ok(Answer::new(body, basis))
}

/// The table of figures. One that differs from the first ship's is marked `+` if it is better, `-` if it is worse, and
/// `~` if it is neither.
fn side_by_side(ships: &[(&str, &str, Measures)]) -> String {
    let all = || ships.iter().map(|(.., measures)| measures);
    let has_doubt = all().flat_map(Measures::iter).any(|measure| measure.is_uncertain);
    let margin = if has_doubt { "    " } else { "  " };
    let heading =
        std::iter::once(String::new()).chain(ships.iter().map(|(label, ..)| format!("{label}{margin}"))).collect();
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
    let quantities = Measures::by_group(all());
    let rows: Vec<_> = std::iter::once(heading).chain(quantities.into_iter().map(row)).collect();
    let weapons =
        ships.iter().flat_map(|(label, _, measures)| measures.weapons.iter().map(|weapon| (Some(*label), weapon)));
    let parts = [Some(table(&rows, 1..)), weapon_table(weapons), has_doubt.then(|| UNCERTAIN.to_owned())];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
}
