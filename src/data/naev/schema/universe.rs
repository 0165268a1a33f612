//! The schema's rows for the files that say what is sold where, and for the others that name a ship or an outfit.
//! They are described only as far as Shakedown reads them.

use super::field::*;
use crate::data::naev::{Era::*, era::spans::*};

const ITEM: Field = name("item", Referent::Goods, "A list, an outfit, a ship or a commodity, tried in that order.")
    .repeated()
    .with(&[lua("@avail", "A Lua condition that must hold for it to be sold.").since(V0_14)]);

pub(crate) const LIST: Field = group(
    "tech",
    "A list of goods, in `tech.xml` or, from 0.10, a file under `tech/`.",
    &[text("@name", "What places and other lists call it."), ITEM],
);

#[rustfmt::skip]
pub(crate) const SPOB: Field = group("spob",
    "A planet or a station, in a file under `spob/`. Before 0.10 it is an `asset`, under `assets/`.", &[
    text("@name", "What its system calls it."),
    group("presence", "Who holds it.", &[name("faction", Referent::Faction, "That faction.")]),
    group("general", "What it is like.", &[group("services", "What it offers.", &[
        flag("shipyard", "It sells the ships among its goods."),
        flag("outfits", "It sells the outfits among its goods."),
    ])]),
    group("tech", "Its goods.", &[ITEM]),
]).also_called("asset");

#[rustfmt::skip]
pub(crate) const SYSTEM: Field = group("ssys", "A star system, in a file under `ssys/`.", &[
    text("@name", "What maps call it."),
    group("assets", "Its places.", &[name("asset", Referent::Spob, "One place.").repeated()]).during(TO_9),
    group("spobs", "Its places.", &[name("spob", Referent::Spob, "One place.").repeated()]).since(V0_10),
]);

const fn goods(element: &'static str, help: &'static str) -> Field {
    name(element, Referent::Goods, help).repeated()
}

#[rustfmt::skip]
const PLACE_CHANGE: Field = group("spob", "Changes to a planet or a station.", &[
    name("@name", Referent::Spob, "Which one."),
    name("faction", Referent::Faction, "Who takes it over."),
    goods("tech_add", "Goods that it gains.").since(V0_9),
    goods("tech_remove", "Goods that it loses.").since(V0_9),
    text("service_add", "A service that it gains, such as `shipyard`.").repeated().since(V0_9),
]).repeated();

const JOINING: Field = text("spob", "`add` puts a place in it.").repeated().with(&[text("@name", "Which place.")]);

#[rustfmt::skip]
pub(crate) const UNIDIFF: Field = group("unidiff",
    "Changes to the universe that a script applies, in a file under `unidiff/`.", &[
    text("@name", "What `diff.apply` calls it."),
    group("tech", "Changes to a list of goods.", &[
        name("@name", Referent::List, "Which one."),
        goods("add", "Goods that it gains.").during(TO_11).also_called("item_add"),
        goods("item_add", "Goods that it gains.").since(V0_12).also_called("add"),
        goods("remove", "Goods that it loses.").during(TO_11).also_called("item_remove"),
        goods("item_remove", "Goods that it loses.").since(V0_12).also_called("remove"),
    ]).repeated(),
    PLACE_CHANGE.named("asset").during(TO_9).also_called("spob"),
    PLACE_CHANGE.since(V0_10).also_called("asset"),
    group("system", "Changes to a system.", &[
        text("@name", "Which one."),
        JOINING.named("asset").during(TO_9).also_called("spob"),
        JOINING.since(V0_10).also_called("asset"),
    ]).repeated(),
    group("faction", "Changes to a faction.", &[
        name("@name", Referent::Faction, "Which one."),
        text("faction", "`ally`, `enemy` or `neutral`: how it now stands to another.").repeated()
            .with(&[name("@name", Referent::Faction, "That other.")]),
    ]).repeated(),
]);

#[rustfmt::skip]
pub(crate) const EVENT: Field = group("event",
    "The header of an event, in the first comment of a Lua file under `events/`.", &[
    text("trigger", "When it starts. `load` is whenever a game is started or loaded.").during(TO_9)
        .also_called("location"),
    text("location", "When it starts. `load` is whenever a game is started or loaded.").since(V0_10)
        .also_called("trigger"),
    amount("chance", "%", "How likely it is to start then."),
    lua("cond", "A Lua condition that must hold for it to start."),
    name("faction", Referent::Faction, "A faction at whose places it may start. A mission's header has the same.")
        .repeated(),
]);

#[rustfmt::skip]
pub(crate) const FLEET: Field = group("fleet", "Pilots that scripts add together, in `fleet.xml`.", &[
    name("faction", Referent::Faction, "Whose they are."),
    group("pilots", "The pilots.", &[
        text("pilot", "One pilot.").repeated().with(&[name("@ship", Referent::Ship, "What it flies.")]),
    ]),
]).during(TO_9);

#[rustfmt::skip]
pub(crate) const START: Field = group("Start",
    "How a game starts, in `start.xml`. From 0.13 that is `start.toml`, where the ship is `ship_model`.", &[
    group("player", "The new player.", &[name("ship", Referent::Ship, "What they fly.")]),
]).during(TO_12);

pub(crate) const COMMODITY: Field = group("commodity", "A kind of cargo.", &[]);
pub(crate) const SPFX: Field = group("spfx", "A special effect.", &[]);

/// The rows that the reference page lists.
pub(super) const DESCRIBED: [&Field; 7] = [&LIST, &SPOB, &SYSTEM, &UNIDIFF, &EVENT, &FLEET, &START];
