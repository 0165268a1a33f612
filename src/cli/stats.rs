//! `shakedown stats` and `shakedown trials`.

use std::sync::Arc;

use serde_json::{Map, Value, json};

use super::{Data, Failure, Outcome, blueprint, complain, print, print_json, table, within};
use crate::{
    blueprint::{Aids, Blueprint},
    catalogue::Catalogue,
    diagnostic::{Code, Diagnostic, quoted, rounded},
    limits,
    naev::{Figure, Figures, Fit},
    sim::trials::Trials,
};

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
    json: bool,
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
    fn build(&self, data: &Data, aids: Aids) -> Result<(Catalogue, Arc<Blueprint>), Failure> {
        let (catalogue, names) = data.read(std::slice::from_ref(&self.ship))?;
        let fit = Fit { cargo: self.cargo, ..with_outfits(&catalogue, &names[0], &self.fit)? };
        let blueprint = blueprint(&catalogue, &names[0], &fit, aids)?;
        Ok((catalogue, blueprint))
    }
}

/// The stock fit with `outfits` added.
pub(super) fn with_outfits(catalogue: &Catalogue, ship: &str, outfits: &[String]) -> Result<Fit, Failure> {
    outfits.iter().try_fold(Fit::default(), |fit, given| {
        let name = catalogue.resolve_outfit(given)?;
        let outfit = &catalogue.definitions.outfits[&name];
        let hull = catalogue.definitions.ships.get(ship).ok_or("a vehicle takes no outfits".to_owned())?;
        let fitted = catalogue.fitted(hull, &fit);
        let slot = fitted
            .place_for(outfit, |slot| slot.wanted.is_none())
            .or_else(|| fitted.place_for(outfit, |slot| !fit.slots.contains_key(&slot.id())));
        let why = fitted
            .slots
            .iter()
            .filter(|slot| Some(slot.id().kind) == outfit.slot)
            .map(|slot| fitted.refusal(slot, outfit))
            .min()
            .flatten();
        let refused = || {
            format!(
                "{} has no slot left for {}{}",
                quoted(ship),
                quoted(&name),
                why.map(|why| format!(": {why}")).unwrap_or_default()
            )
        };
        Ok(fit.clone().with(slot.ok_or_else(refused)?, &name))
    })
}

/// The errors that make a ship's figures differ from what its author wrote.
pub(super) fn misreadings<'a>(catalogue: &'a Catalogue, blueprint: &Blueprint) -> Vec<&'a Diagnostic> {
    let ship = blueprint.ship();
    let fitted = &blueprint.fitted;
    let names = fitted.outfits().map(|(_, outfit)| &outfit.name).chain([&ship.name]).map(|name| &name.at);
    let paths: std::collections::BTreeSet<&str> =
        names.chain(ship.numbers.values().map(|number| &number.at)).map(|at| at.origin().path.as_str()).collect();
    let of_files = paths
        .iter()
        .filter_map(|path| catalogue.file(path))
        .flat_map(|file| &file.findings)
        .filter(|finding| matches!(finding.code, Code::BadNumber | Code::OverLimit));
    let of_line = catalogue
        .definitions
        .problems
        .iter()
        .filter(|problem| matches!(problem.code, Code::Inheritance | Code::OverLimit) && ship.owns(&problem.at));
    of_files.chain(of_line).filter(|finding| finding.is_error()).collect()
}

pub(super) fn run(data: &Data, options: &Options) -> Outcome {
    let (catalogue, blueprint) = options.subject.build(data, Aids::NONE)?;
    if blueprint.chassis.is_some() {
        return Err(format!("{} is a vehicle; `shakedown dirtside` shows its card", quoted(&blueprint.name)).into());
    }
    let figures = &blueprint.figures;
    if options.subject.json {
        let mut object = json!(figures);
        let by_figure = |value: &dyn Fn(Figure) -> Value| {
            Figure::all().map(|figure| (figure.key().to_owned(), value(figure))).collect::<Map<_, _>>()
        };
        if options.explain {
            object["explain"] =
                by_figure(&|figure| json!({ "terms": figures.terms(figure), "caveats": figures.caveats(figure) }))
                    .into();
        }
        print_json(&object)?;
        for caveat in caveats(figures).iter() {
            anstream::eprintln!("note: {caveat}");
        }
    } else {
        print(describe(&blueprint, options.explain))?;
    }
    let ship = blueprint.ship();
    for parent in ship.parent.iter().filter(|parent| !catalogue.definitions.ships.contains_key(parent.as_str())) {
        anstream::eprintln!("warning: its parent {} is missing; add the base game with --data", quoted(parent));
    }
    complain(misreadings(&catalogue, &blueprint))
}

fn caveats(figures: &Figures) -> std::collections::BTreeSet<&String> {
    Figure::all().flat_map(|figure| figures.caveats(figure)).collect()
}

fn describe(blueprint: &Blueprint, explain: bool) -> String {
    let figures = &blueprint.figures;
    let ship = blueprint.ship();
    let mut rows = Vec::new();
    for figure in Figure::all() {
        let mark = if figures.caveats(figure).is_empty() { "" } else { " *" };
        rows.push([figure.label().to_owned(), figures.shown(figure), format!("{}{mark}", figure.unit())]);
        let source = |term: &crate::naev::Term| term.at.as_ref().map(|at| format!("  ({at})")).unwrap_or_default();
        rows.extend(
            figures
                .terms(figure)
                .iter()
                .filter(|_| explain)
                .map(|term| [String::new(), term.step.clone(), format!("  {}{}", term.what, source(term))]),
        );
    }
    let verdict = if figures.is_spaceworthy() {
        vec!["Spaceworthy.".to_owned()]
    } else {
        figures.faults.iter().map(|fault| format!("Not spaceworthy: {fault}.")).collect()
    };
    let notes: Vec<String> =
        verdict.into_iter().chain(caveats(figures).into_iter().map(|caveat| format!("* {caveat}"))).collect();
    format!(
        "{} ({}), by the rules of {}\n\n{}\n\n{}",
        blueprint.name,
        ship.info.class.as_deref().map_or("no class", String::as_str),
        blueprint.fitted.rules.era.game(),
        table(&rows, 1..2),
        notes.join("\n")
    )
}

pub(super) fn run_trials(data: &Data, subject: &Subject) -> Outcome {
    let (catalogue, blueprint) = subject.build(data, Aids::NONE)?;
    let trials = Trials::run(&blueprint);
    if subject.json {
        print_json(&trials)?;
    } else {
        let row = |(label, value, unit): (&str, Option<f64>, &str)| {
            [label.to_owned(), value.map_or("-".to_owned(), |value| rounded(value, 2)), unit.to_owned()]
        };
        print(table(&trials.rows().map(row), 1..2))?;
    }
    complain(misreadings(&catalogue, &blueprint))
}
