//! Notes a plugin's ship or outfit that nobody can buy.

use super::Report;
use crate::{
    data::{
        naev::Purpose,
        names::{Availability, Chart},
        scripts::ScriptKind,
    },
    tools::prelude::*,
};

pub(super) fn check(report: &mut Report, files: &[&Arc<DataFile>]) {
    let catalogue = report.catalogue;
    let layers = &catalogue.layers;
    // An override is sold as the game's own was, and a copy of a built-in file is there only for what needs it.
    let is_new = |origin: &Origin| layers.is_plugins(origin) && layers.beneath(origin).is_none();
    let own = files.iter().filter(|file| is_new(&file.source.origin)).filter_map(|file| for_players(catalogue, file));
    let own = Vec::from_iter(own);
    if own.is_empty() || !catalogue.has_chart_of(Referent::List) {
        return;
    }
    let given = given_otherwise(catalogue);
    for (thing, at) in own.into_iter().filter(|(thing, _)| !given.contains(&thing.name)) {
        let availability = catalogue.shops().availability(catalogue, &thing);
        if !availability.is_sold() {
            let message =
                format!("nobody can buy {}, since {}", quoted(&thing.name), why(catalogue, &thing, &availability));
            let advice = match catalogue.goods_named(&thing.name) == Some(thing.kind) {
                true => "to put it on sale, run `shakedown sell`, or use “Sell it beside…” in its form",
                false => "rename one of the two",
            };
            report.add(Diagnostic::new(Code::NotOnSale, at, message).help(advice));
        }
    }
}

/// What `file` defines, if it is a ship or an outfit that a player could have.
fn for_players<'a>(catalogue: &Catalogue, file: &'a DataFile) -> Option<(Thing, &'a Location)> {
    if let Some(own) = file.ship() {
        let ship = catalogue.definitions.ships.get(own.name.as_str())?;
        let is_flown = !ship.is_for_no_player() && !ship.is_moored();
        return is_flown.then(|| (Thing::new(Referent::Ship, &own.name), &own.name.at));
    }
    let outfit = file.outfit().filter(|outfit| !outfit.is_for_no_player())?;
    let is_goods = outfit.slot.is_some() || matches!(outfit.purpose, Purpose::Licence(_));
    is_goods.then(|| (Thing::new(Referent::Outfit, &outfit.name), &outfit.name.at))
}

/// The names of what has a use that needs no shop: a fighter, a part of a hull, or what a mission or an event names.
fn given_otherwise(catalogue: &Catalogue) -> HashSet<String> {
    let definitions = &catalogue.definitions;
    let fighters = definitions.outfits.values().filter_map(|outfit| definitions.weapon(outfit)?.round.ship);
    let mut names: HashSet<String> = fighters.map(|name| name.value).collect();
    for ship in definitions.ships.values().filter(|ship| catalogue.layers.is_plugins(ship.name.at.origin())) {
        let fitted = Fitted::before_scripts(catalogue, ship, &Fit::default());
        names.extend(fitted.slots.iter().filter(|slot| slot.is_locked()).filter_map(|slot| slot.wanted.clone()));
        names.extend(ship.intrinsics.iter().map(|name| name.value.clone()));
    }
    let is_story =
        |origin: &Origin| catalogue.layers.is_plugins(origin) && ScriptKind::usually_at(&origin.path).is_none();
    for file in [Chart::Scripts, Chart::Start].into_iter().flat_map(|chart| catalogue.chart(chart, is_story)) {
        names.extend(file.mentions.iter().map(|one| one.name.value.clone()).chain(file.strings().map(Into::into)));
    }
    names
}

fn why(catalogue: &Catalogue, thing: &Thing, availability: &Availability) -> String {
    let is_listed = !catalogue.shops().listings_of(&thing.name).is_empty();
    match (catalogue.goods_named(&thing.name), &availability.unapplied, availability.lists.first()) {
        (Some(kind), ..) if kind != thing.kind => format!("shops take it for the {} of that name", kind.noun()),
        (_, Some(unidiff), _) => format!("no script applies the unidiff {}", quoted(unidiff)),
        (_, _, Some(list)) => format!("no shop for it has the list {}", quoted(list)),
        _ if is_listed => "no shop that a player can reach has it".to_owned(),
        _ => "no list sells it".to_owned(),
    }
}
