//! `shakedown equip`: fits a ship as the game would fit a pilot's, or as a player could for a budget.

use serde::Serialize;

use super::{entrants::named_with, prelude::*};
use crate::model::{
    fitting::FitError,
    outfitting::{self, Bench, Fitter, GENERIC, Method},
};

#[derive(clap::Args)]
pub(super) struct Options {
    /// A ship's name, or its XML file
    ship: String,
    /// The faction whose script fits it, or the name of a script in factions/equip [default: the ship's own faction, or
    /// else "generic"]
    #[arg(long = "as", value_name = "FACTION")]
    faction: Option<String>,
    /// Pick the best that a player could buy for this many credits, the hull included
    #[arg(long, value_name = "CREDITS", conflicts_with_all = ["faction", "count", "seed"])]
    #[arg(value_parser = within(0.0..=limits::NUMBER))]
    budget: Option<f64>,
    /// The number of fits to make. Of several, the text says how often each outfit is chosen
    #[arg(long, value_name = "N", default_value_t = 1, value_parser = within(limits::FITS))]
    count: u32,
    /// The same seed gives the same fits
    #[arg(long, value_name = "N", default_value_t = 1)]
    seed: u64,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Equipped {
    ship: String,
    faction: Option<String>,
    /// What is in each slot that is not empty.
    outfits: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    intrinsics: Vec<String>,
    /// By the name of each fighter in its bays, that fighter's outfits.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    fighters: BTreeMap<String, Vec<String>>,
    spaceworthy: bool,
    price: f64,
    fitted_by: String,
}

pub(super) fn run(data: &Data, options: &Options) -> Outcome {
    let catalogue = Arc::new(data.read(&files_among([&options.ship]))?);
    let named = named_with(&catalogue, &options.ship, &[])?;
    if options.budget.is_some() && !named.fit.is_stock() {
        return Err(Failure::Usage("`--budget` picks every outfit, so it takes no fit and no `+`".to_owned()));
    }
    let hull = catalogue.definitions.ships.get(&named.ship);
    let hull = hull.ok_or_else(|| FitError::Vehicle(named.ship.clone(), "are fitted"))?;
    let given =
        options.faction.as_ref().map(|given| outfitting::resolve_faction(&catalogue, hull, given)).transpose()?;
    let faction = given.or(named.faction).unwrap_or_else(|| outfitting::usual_faction(&catalogue, hull));

    let (fitter, mut bench) = (Fitter::new(catalogue.clone()), Bench::default());
    let bar = progress_bar(options.count as usize, "Fitting");
    let (mut all, mut basis, mut first) = (Vec::new(), Basis::none(), None);
    for seed in bar.wrap_iter(outfitting::seeds(options.seed).take(options.count as usize)) {
        let (fit, method) = match options.budget {
            Some(budget) => (fitter.best_buy(&mut bench, hull, budget)?, Method::Plain),
            None => fitter.fit(&mut bench, hull, &faction, &named.fit, seed),
        };
        let ship = Blueprint::of_ship(&catalogue, hull, &fit, Aids::NONE, 0);
        let is_factions = faction != GENERIC && options.budget.is_none();
        all.extend(Equipped::of(&ship, is_factions.then(|| faction.clone()), &method));
        basis = basis.and(Basis::of_figures([&ship]));
        first.get_or_insert(ship);
    }
    let basis = basis.and(Basis::of_findings(bench.findings(&catalogue))).noting(named.loss);
    let body = match first.filter(|_| all.len() == 1) {
        _ if options.json => Body::json(all),
        Some(ship) => Body::Text(describe(&ship, &all[0])),
        None => Body::Text(summarise(&all)),
    };
    Ok(Answer::new(body, basis))
}

impl Equipped {
    fn of(blueprint: &Blueprint, faction: Option<String>, method: &Method) -> Option<Self> {
        let outfits = |craft: &Blueprint| {
            let slots = craft.as_ship().into_iter().flat_map(|ship| &ship.fitted.slots);
            Vec::from_iter(slots.filter_map(|slot| slot.wanted.clone()))
        };
        let (ship, fighters) = (blueprint.as_ship()?, blueprint.guns().filter_map(|gun| gun.fighter.as_deref()));
        Some(Self {
            ship: blueprint.name.clone(),
            faction,
            outfits: outfits(blueprint),
            intrinsics: ship.fitted.fit.intrinsics.clone(),
            fighters: fighters.map(|fighter| (fighter.name.clone(), outfits(fighter))).collect(),
            spaceworthy: ship.figures.is_spaceworthy(),
            price: ship.figures[Figure::PriceFitted],
            fitted_by: method.to_string(),
        })
    }
}

/// The ship, and what made `all` its fits.
fn title(all: &[Equipped]) -> String {
    let faction = all[0].faction.as_ref().map(|faction| format!("@{faction}")).unwrap_or_default();
    let mut makers: BTreeMap<&str, usize> = BTreeMap::new();
    all.iter().for_each(|one| *makers.entry(&one.fitted_by).or_default() += 1);
    let by = |(maker, count): (&str, usize)| match count == all.len() {
        true => format!("by {maker}"),
        false => format!("by {maker} ({count} of {})", all.len()),
    };
    printable(&format!(
        "{}{faction}, fitted {}",
        all[0].ship,
        Vec::from_iter(makers.into_iter().rev().map(by)).join(" and ")
    ))
}

/// What is in each slot of one fit, and its main figures.
fn describe(blueprint: &Blueprint, equipped: &Equipped) -> String {
    const FIGURES: [Figure; 6] = [
        Figure::PriceFitted,
        Figure::Mass,
        Figure::Cpu,
        Figure::SpeedMax,
        Figure::EffectiveHealth,
        Figure::DamagePerSecond,
    ];
    let Some(ship) = blueprint.as_ship() else { return String::new() };
    let slots = ship.fitted.slots.iter().map(|slot| [slot.id().to_string(), slot.wanted.clone().unwrap_or("-".into())]);
    let intrinsics = equipped.intrinsics.iter().map(|name| ["intrinsic".to_owned(), name.clone()]);
    let fighters = equipped.fighters.iter().flat_map(|(fighter, outfits)| {
        let counted = outfits.chunk_by(PartialEq::eq).map(|alike| format!("{} × {}", alike.len(), alike[0]));
        counted
            .enumerate()
            .map(move |(line, outfit)| [if line == 0 { format!("each {fighter}") } else { String::new() }, outfit])
    });
    let figures = FIGURES.map(|figure| super::stats::row(&ship.figures.measure(figure)));
    let slots = table(&Vec::from_iter(slots.chain(intrinsics).chain(fighters)), 0..0);
    [title(std::slice::from_ref(equipped)), slots, table(&figures, 1..2), super::stats::spaceworthiness(&ship.figures)]
        .join("\n\n")
}

/// How many of each outfit the ships carry on average.
fn summarise(all: &[Equipped]) -> String {
    let mut totals: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
    for equipped in all {
        let carried = Vec::from_iter(equipped.outfits.iter().chain(&equipped.intrinsics));
        carried.iter().for_each(|name| totals.entry(name).or_default().0 += 1);
        BTreeSet::from_iter(carried).into_iter().for_each(|name| totals.entry(name).or_default().1 += 1);
    }
    let (mut totals, count) = (Vec::from_iter(totals), all.len() as f64);
    totals.sort_by_key(|(_, (copies, _))| std::cmp::Reverse(*copies));
    let row = |(name, (copies, ships)): (&str, (usize, usize))| {
        [name.to_owned(), format!("{:.2}", copies as f64 / count), format!("{:.0}%", 100.0 * ships as f64 / count)]
    };
    let outfits = headed(["Outfit", "On each ship", "Ships with it"], totals.into_iter().map(row), 1);
    let sound = all.iter().filter(|equipped| equipped.spaceworthy).count();
    format!("{}\n\n{outfits}\n\n{sound} of {} are spaceworthy.", title(all), counted(all.len(), "fit"))
}
