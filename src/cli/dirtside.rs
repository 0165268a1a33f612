//! `shakedown dirtside`: costs the vehicles and army lists in one file, and prints them as cards, JSON or a web page.

use serde_json::{Value, json};

use super::prelude::*;
use crate::{
    data::dirtside::RuleTable,
    model::{
        costing::{Appraisal, Card, CostedArmy, page},
        measure::JsonNumber,
    },
};

#[derive(clap::Args)]
pub(super) struct Options {
    /// A Yagsbook XML file of vehicles, army lists or both
    #[arg(required_unless_present = "print_rules")]
    file: Option<PathBuf>,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Also write the cards and army lists as a page to print
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Print the standard rule table, to copy lines from for --rules
    #[arg(long, conflicts_with = "file")]
    print_rules: bool,
}

pub(super) fn run(data: &Data, options: &Options) -> Outcome {
    let Some(place) = &options.file else {
        return Ok(Answer::new(Body::Text(RuleTable::standard_text().trim_end().to_owned()), Basis::none()));
    };
    require_extension("page", options.html.as_ref(), &["html", "htm"])?;
    let catalogue = data.unread(&[])?;
    let file = DataFile::load_dirtside(place)?;
    let own = &file.dirtside.vehicles;
    let vehicles: Vec<Appraisal> = own.iter().map(|vehicle| Appraisal::of(vehicle, &catalogue.choices.table)).collect();
    let armies: Vec<CostedArmy> =
        file.dirtside.armies.iter().map(|army| CostedArmy::of(&catalogue, army, &file)).collect();
    let is_borrowed = |used: &&Appraisal| !own.iter().any(|own| Arc::ptr_eq(own, &used.vehicle));
    let fielded = armies.iter().flat_map(|army| &army.vehicles).filter(is_borrowed);
    let designs: Vec<&Appraisal> = vehicles.iter().chain(fielded).collect();
    let cards: Vec<Card> = designs.iter().map(|design| Blueprint::card_of(&catalogue, &design.vehicle)).collect();

    if let Some(path) = &options.html {
        let of_designs = designs.iter().filter_map(|design| design.vehicle.at.origin().disk.as_ref());
        let mut outputs = Outputs::protecting([&catalogue], of_designs.chain([place]).cloned());
        let title = place.file_stem().unwrap_or_default().to_string_lossy();
        outputs.add(path, OutputKind::Html, page(&title, &cards, &armies).as_bytes())?;
        outputs.commit()?;
    }
    let body = if options.json {
        let vehicles: Value = vehicles.iter().map(vehicle_json).collect();
        Body::json(json!({ "vehicles": vehicles, "armies": armies.iter().map(army_json).collect::<Value>() }))
    } else {
        let lists = armies
            .iter()
            .map(|army| format!("{}\n\n{}\n", printable(&army.name), headed(CostedArmy::COLUMNS, army.rows(), 1)));
        Body::Text(cards.iter().map(describe).chain(lists).collect::<Vec<_>>().join("\n"))
    };
    let of_designs = vehicles.iter().flat_map(|design| &design.findings);
    let mut findings: Vec<Diagnostic> =
        file.findings.iter().chain(of_designs).chain(armies.iter().flat_map(|army| &army.findings)).cloned().collect();
    findings.extend(file.breaches().iter().map(|breach| breach.clone().graded(Severity::Warning)));
    tidy(&mut findings);
    // An illegal design can still be costed, so it is only remarked on here. `check` fails on it.
    let (illegal, uncostable): (Vec<_>, Vec<_>) = findings.into_iter().partition(Appraisal::is_only_illegal);
    Ok(Answer::new(body, Basis::of_findings(uncostable))
        .remarking(illegal.iter().map(|finding| format!("illegal design: {finding}"))))
}

fn vehicle_json(design: &Appraisal) -> Value {
    json!({
        "name": *design.vehicle.name,
        "points": JsonNumber(design.points()),
        "capacity": JsonNumber(design.capacity()),
        "capacity_used": JsonNumber(design.capacity_used()),
    })
}

fn army_json(army: &CostedArmy) -> Value {
    let units: Value =
        army.units.iter().map(|unit| json!({ "name": unit.name, "points": JsonNumber(unit.points()) })).collect();
    json!({ "name": army.name, "points": JsonNumber(army.points()), "units": units })
}

fn describe(card: &Card) -> String {
    let facts: Vec<[String; 2]> =
        card.facts.iter().map(|(label, value)| [(*label).to_owned(), value.clone()]).collect();
    let title = printable(&format!("{}  {}", card.name, card.subtitle));
    let title = title.trim_end();
    let weapons = headed(Card::WEAPON_COLUMNS, card.weapons.clone(), 9);
    let bill = headed(Card::BILL_COLUMNS, card.bill.clone(), 1);
    format!("{title}\n{}\n{}\n\n{weapons}\n\n{bill}\n", "=".repeat(title.chars().count()), table(&facts, 0..0))
}
