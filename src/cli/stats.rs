//! `shakedown stats`.

use std::sync::Arc;

use serde_json::{Value, json};

use super::{
    Answer, Basis, Body, Data, Failure, Outcome,
    data::{blueprint, files_among, with_outfits},
    table, within,
};
use crate::{
    base::{diagnostic::printable, limits},
    model::{
        blueprint::{Aids, Blueprint, Design, ShipDesign},
        fitting::{Figure, Figures, Fit, Term},
        measure::Measure,
    },
};

/// What follows a table with a mark in it.
pub(super) const UNCERTAIN: &str = "* The game may differ. The notes say why.";

#[derive(clap::Args)]
pub(super) struct Subject {
    /// A ship's name, or its XML file
    ship: String,
    /// An outfit to add. It takes the first free slot that it fits, or else replaces a stock outfit
    #[arg(long, value_name = "OUTFIT")]
    fit: Vec<String>,
    /// Tonnes of cargo to load
    #[arg(long, value_name = "TONNES", default_value_t = 0.0, value_parser = within(0.0..=limits::NUMBER))]
    cargo: f64,
    /// Print JSON
    #[arg(long)]
    pub json: bool,
}

#[derive(clap::Args)]
pub(super) struct Options {
    #[command(flatten)]
    subject: Subject,
    /// Show how each figure comes about, term by term
    #[arg(long)]
    explain: bool,
}

impl Subject {
    pub fn build(&self, data: &Data) -> Result<Arc<Blueprint>, Failure> {
        let catalogue = data.read(&files_among(std::slice::from_ref(&self.ship)))?;
        let name = catalogue.resolve(&self.ship)?;
        let fit = Fit { cargo: self.cargo, ..with_outfits(&catalogue, &name, &self.fit)? };
        Ok(blueprint(&catalogue, &name, &fit, Aids::NONE)?)
    }
}

pub(super) fn run(data: &Data, options: &Options) -> Outcome {
    let blueprint = options.subject.build(data)?;
    let body = match (&blueprint.design, options.subject.json) {
        (Design::Ship(ship), true) if options.explain => Body::json(explained(&ship.figures)),
        (design, true) => Body::json(design.clone()),
        (Design::Ship(ship), false) => Body::Text(describe(ship, options.explain)),
        (Design::Vehicle(_), false) => {
            let rows: Vec<[String; 3]> = blueprint.measures().iter().map(row).collect();
            let title = format!("{}, a Dirtside vehicle", printable(&blueprint.name));
            Body::Text(format!("{title}\n\n{}\n\n`shakedown dirtside` shows its card.", table(&rows, 1..2)))
        }
    };
    Ok(Answer::new(body, Basis::of_figures([&*blueprint])))
}

fn explained(figures: &Figures) -> Value {
    let explain =
        |figure: Figure| (figure.key(), json!({ "terms": figures.terms(figure), "caveats": figures.caveats(figure) }));
    let mut object = json!(figures);
    object["explain"] = Figure::all().map(explain).collect();
    object
}

fn row(measure: &Measure) -> [String; 3] {
    [measure.quantity.label.to_owned(), measure.shown(), format!("{}{}", measure.quantity.unit, measure.mark())]
}

fn describe(ship: &ShipDesign, explain: bool) -> String {
    let figures = &ship.figures;
    let mut rows = Vec::new();
    for figure in Figure::all() {
        rows.push(row(&figures.measure(figure)));
        let source = |term: &Term| term.at.as_ref().map(|at| format!("  ({at})")).unwrap_or_default();
        let terms = figures.terms(figure).iter().filter(|_| explain);
        rows.extend(terms.map(|term| [String::new(), term.step.clone(), format!("  {}{}", term.what, source(term))]));
    }
    let mut verdict: Vec<String> = figures.faults.iter().map(|fault| format!("Not spaceworthy: {fault}.")).collect();
    verdict.extend(figures.is_spaceworthy().then(|| "Spaceworthy.".to_owned()));
    verdict.extend(figures.measures().iter().any(|measure| measure.is_uncertain).then(|| UNCERTAIN.to_owned()));
    let hull = ship.hull();
    let class = hull.info.class.as_deref().map_or("no class", String::as_str);
    let title = format!("{} ({class}), by the rules of {}", *hull.name, ship.fitted.rules.era.game());
    format!("{}\n\n{}\n\n{}", printable(&title), table(&rows, 1..2), verdict.join("\n"))
}
