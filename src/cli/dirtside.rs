//! `shakedown dirtside`.

use std::{path::PathBuf, sync::Arc};

use serde_json::{Value, json};

use super::{Data, Outcome, complain, print, print_json, table};
use crate::{
    diagnostic::{Code, Diagnostic, tidy},
    dirtside::{Appraisal, Card, Muster, RuleTable, page},
    storage,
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
    let Some(place) = &options.file else { return print(RuleTable::standard_text().trim_end()) };
    let catalogue = data.unread([])?;
    let file = catalogue.read_garage(place)?;
    let appraise = |vehicle| Appraisal::of(vehicle, &catalogue.table);
    let vehicles: Vec<Appraisal> = file.garage.vehicles.iter().map(appraise).collect();
    let armies: Vec<Muster> = file.garage.armies.iter().map(|army| catalogue.muster(army, &file)).collect();
    let fielded = armies
        .iter()
        .flat_map(|army| &army.vehicles)
        .filter(|used| !file.garage.vehicles.iter().any(|own| Arc::ptr_eq(own, used)));
    let fielded: Vec<Appraisal> = fielded.map(appraise).collect();
    let cards: Vec<Card> = vehicles.iter().chain(&fielded).map(Card::of).collect();
    if options.json {
        let vehicle = |one: &Appraisal| json!({ "name": *one.vehicle.name, "points": number(one.points()), "capacity": number(one.capacity()), "capacity_used": number(one.capacity_used()) });
        let army = |army: &Muster| json!({ "points": number(army.points()), "units": army.units.iter().map(|unit| json!({ "name": unit.name, "points": number(unit.points()) })).collect::<Value>() });
        print_json(
            &json!({ "vehicles": vehicles.iter().map(vehicle).collect::<Value>(), "armies": armies.iter().map(army).collect::<Value>() }),
        )?;
    } else {
        cards.iter().try_for_each(|card| print(describe(card)))?;
        armies
            .iter()
            .try_for_each(|army| print(format!("Army list\n\n{}\n", headed(Muster::COLUMNS, &army.rows(), 1))))?;
    }
    if let Some(path) = &options.html {
        let title = place.file_stem().unwrap_or_default().to_string_lossy();
        storage::write(path, page(&title, &cards, &armies).as_bytes())
            .map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    }
    let of_designs = vehicles.iter().chain(&fielded).flat_map(|one| &one.findings);
    let mut findings: Vec<Diagnostic> =
        file.findings.iter().chain(of_designs).chain(armies.iter().flat_map(|army| &army.findings)).cloned().collect();
    tidy(&mut findings);
    // An illegal design still has a true cost, and `check` is the command that fails on one.
    let is_only_illegal = |finding: &Diagnostic| {
        matches!(
            finding.code,
            Code::OverCapacity | Code::ExceedsSize | Code::ArmourSpecials | Code::WeaponClass | Code::Oversize
        )
    };
    let (illegal, uncostable): (Vec<_>, Vec<_>) = findings.iter().partition(|finding| is_only_illegal(finding));
    for finding in illegal.iter() {
        anstream::eprintln!("illegal design: {finding}");
    }
    complain(uncostable)
}

/// Whole figures are written without a point.
fn number(value: f64) -> Value {
    if value.fract() == 0.0 { json!(value as i64) } else { json!(value) }
}

fn headed<const N: usize>(headings: [&str; N], rows: &[[String; N]], first_numeric: usize) -> String {
    table(&[&[headings.map(str::to_owned)], rows].concat(), first_numeric..)
}

fn describe(card: &Card) -> String {
    let facts: Vec<[String; 2]> =
        card.facts.iter().map(|(label, value)| [(*label).to_owned(), value.clone()]).collect();
    let title = format!("{}  {}", card.name, card.subtitle);
    let tables = [
        table(&facts, 0..0),
        headed(Card::WEAPON_COLUMNS, &card.weapons, 9),
        headed(Card::BILL_COLUMNS, &card.bill, 1),
    ];
    format!("{}\n{}\n{}\n", title.trim_end(), "=".repeat(title.trim_end().chars().count()), tables.join("\n\n"))
}
