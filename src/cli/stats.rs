//! `shakedown stats`: prints the figures of one fitted ship or vehicle.

use serde_json::{Value, json};

use super::{entrants::settled, layout::wrapped_table, outfits::Sheets, prelude::*};
use crate::model::{
    blueprint::{Design, Hangar, ShipDesign},
    fitting::Term,
    measure::{self, JsonNumber, Measure, Measures, WeaponMeasures},
};

/// The footnote for a table in which a figure is marked as uncertain.
pub(super) const UNCERTAIN: &str = "* The game may differ. The notes say why.";

/// The arguments that choose a ship and its fit, which `trials` takes too.
#[derive(clap::Args)]
pub(super) struct Subject {
    /// A ship's name, or its XML file. SHIP@FIT names a saved fit, and SHIP@FACTION one that the faction would give it.
    /// `stats` takes an outfit too
    ship: String,
    /// An outfit to add, or several as "4xLaser Cannon". Each takes the first free slot that it fits, or else replaces
    /// a stock outfit
    #[arg(long, value_name = "OUTFIT")]
    fit: Vec<String>,
    /// Tonnes of cargo to load
    #[arg(long, value_name = "TONNES", value_parser = within(0.0..=limits::NUMBER))]
    cargo: Option<f64>,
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
        let catalogue = data.read(&files_among([&self.ship]))?;
        let (name, mut fit) = settled(&catalogue, &self.ship, &self.fit)?;
        fit.cargo = self.cargo.unwrap_or(fit.cargo);
        Ok(blueprint(&catalogue, &name, &fit, Aids::NONE)?)
    }
}

pub(super) fn run(data: &Data, options: &Options) -> Outcome {
    let blueprint = match options.subject.build(data) {
        Ok(blueprint) => blueprint,
        Err(why) => return of_outfit(data, &options.subject).unwrap_or(Err(why)),
    };
    let body = match (&blueprint.design, options.subject.json) {
        (Design::Ship(ship), true) if options.explain => Body::json(explained(&ship.figures, figures_json(&blueprint))),
        (_, true) => Body::json(figures_json(&blueprint)),
        (Design::Ship(ship), false) => Body::Text(describe(ship, &blueprint.measures(), options.explain)),
        (Design::Vehicle(_), false) => {
            let rows: Vec<[String; 3]> = blueprint.measures().iter().map(row).collect();
            let title = format!("{}, a Dirtside vehicle", printable(&blueprint.name));
            Body::Text(format!("{title}\n\n{}\n\n`shakedown dirtside` shows its card.", table(&rows, 1..2)))
        }
    };
    Ok(Answer::new(body, Basis::of_figures([&*blueprint])))
}

/// The answer if the subject is an outfit by itself, or a near miss of one.
fn of_outfit(data: &Data, subject: &Subject) -> Option<Outcome> {
    let plain = data.read(&[]).ok().filter(|_| subject.fit.is_empty() && subject.cargo.is_none())?;
    let Some(sheets) = Sheets::named(data, &plain, std::slice::from_ref(&subject.ship)) else {
        let is_near = |names: &mut dyn Iterator<Item = &str>| did_you_mean(&subject.ship, names).is_some();
        let means_outfit =
            is_near(&mut plain.definitions.outfits.keys().map(String::as_str)) && !is_near(&mut plain.ship_names());
        return means_outfit.then(|| Err(plain.no_such_outfit(&subject.ship).into()));
    };
    let sheets = sheets.ok()?;
    let body =
        if subject.json { Body::json(sheets.json()[0]["stats"].take()) } else { Body::Text(sheets.side_by_side()) };
    Some(Ok(Answer::new(body, sheets.basis())))
}

/// The figures of `craft`, with those of its fighters if it has any bays.
pub(super) fn figures_json(craft: &Blueprint) -> Value {
    let (mut object, hangars) = (json!(craft.design), craft.hangars());
    let add = |object: &mut Value, measures: &[Measure]| {
        measures.iter().for_each(|one| object[one.quantity.key] = json!(JsonNumber(one.value)));
    };
    let bay = |hangar: &Hangar| {
        let WeaponMeasures { name, count, measures } = hangar.as_weapon();
        let mut object = json!({ "name": name, "count": count });
        add(&mut object, &measures);
        object
    };
    if !hangars.is_empty() {
        let totals = Hangar::totals(&hangars);
        add(&mut object, &totals);
        object["bays"] = hangars.iter().map(bay).collect();
        let uncertain = totals.iter().filter(|one| one.is_uncertain).map(|one| json!(one.quantity.key));
        object["uncertain"].as_array_mut().expect("a ship's figures have this list").extend(uncertain);
    }
    object
}

fn explained(figures: &Figures, mut object: Value) -> Value {
    let explain =
        |figure: Figure| (figure.key(), json!({ "terms": figures.terms(figure), "caveats": figures.caveats(figure) }));
    object["explain"] = Figure::all().map(explain).collect();
    object
}

pub(super) fn row(measure: &Measure) -> [String; 3] {
    [measure.quantity.label.to_owned(), measure.shown(), format!("{}{}", measure.quantity.unit, measure.mark())]
}

/// A table with a column for each weapon, or `None` if there are no weapons. Ship names, if given, head the columns.
pub(super) fn weapon_table<'a>(weapons: impl Iterator<Item = (Option<&'a str>, &'a WeaponMeasures)>) -> Option<String> {
    let (ships, weapons): (Vec<Option<&str>>, Vec<&WeaponMeasures>) = weapons.unzip();
    let line = |label: &str, cell: &dyn Fn(&WeaponMeasures) -> String| {
        std::iter::once(label.to_owned()).chain(weapons.iter().map(|weapon| cell(weapon))).collect::<Vec<_>>()
    };
    let owners: Option<Vec<String>> = [Some("")].into_iter().chain(ships).map(|ship| Some(ship?.to_owned())).collect();
    let mut rows = Vec::from_iter(owners);
    rows.push(line("Each weapon", &|weapon| weapon.name.clone()));
    rows.push(line("Fitted", &|weapon| weapon.count.to_string()));
    for quantity in measure::quantities(weapons.iter().map(|weapon| &weapon.measures)) {
        let value =
            |weapon: &WeaponMeasures| measure::find(&weapon.measures, quantity).map_or("-".to_owned(), Measure::shown);
        rows.push(line(&quantity.heading(), &value));
    }
    (!weapons.is_empty()).then(|| wrapped_table(&rows))
}

/// A line for each reason that a ship cannot take off, or one that says it can.
pub(super) fn spaceworthiness(figures: &Figures) -> String {
    let faults = Vec::from_iter(figures.faults.iter().map(|fault| format!("Not spaceworthy: {fault}.")));
    if faults.is_empty() { "Spaceworthy.".to_owned() } else { faults.join("\n") }
}

fn term_row(term: &Term) -> [String; 3] {
    let source = term.at.as_ref().map(|at| format!("  ({at})")).unwrap_or_default();
    [String::new(), term.step.clone(), format!("  {}{source}", term.what)]
}

fn describe(ship: &ShipDesign, measures: &Measures, explain: bool) -> String {
    let figures = &ship.figures;
    let mut rows = Vec::new();
    let is_shown = |group: &[Figure]| !figures.weapons.is_empty() || !group.contains(&Figure::DamagePerSecond);
    for (title, group) in figures.groups().filter(|(_, group)| is_shown(group)) {
        rows.extend((!rows.is_empty()).then(Default::default));
        rows.push([title.to_uppercase(), String::new(), String::new()]);
        for figure in group {
            rows.push(row(&figures.measure(figure)));
            rows.extend(figures.terms(figure).iter().filter(|_| explain).map(term_row));
        }
    }
    let of_fighters = Vec::from_iter(Hangar::QUANTITIES.into_iter().filter_map(|it| measures.get(it)).map(row));
    if !of_fighters.is_empty() {
        rows.extend([Default::default(), ["BAYS".to_owned(), String::new(), String::new()]]);
        rows.extend(of_fighters);
    }
    let mut verdict = vec![spaceworthiness(figures)];
    verdict.extend(measures.iter().any(|measure| measure.is_uncertain).then(|| UNCERTAIN.to_owned()));
    let hull = ship.hull();
    let class = hull.info.class.as_deref().map_or("no class", String::as_str);
    let title = format!("{} ({class}), by the rules of {}", *hull.name, ship.fitted.rules.era.game());
    let weapons = weapon_table(measures.weapons.iter().map(|weapon| (None, weapon)));
    let parts = [Some(printable(&title)), Some(table(&rows, 1..2)), weapons, Some(verdict.join("\n"))];
    parts.into_iter().flatten().collect::<Vec<_>>().join("\n\n")
}
