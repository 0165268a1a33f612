//! Follows a name through the layers, and through the art recipes and saved fits that lie beside them.

mod rename;
mod renaming;

pub(crate) use rename::{Left, Rename};
pub(crate) use renaming::Renaming;

use super::import::Recipes;
use crate::{
    data::{catalogue::loosely, names::Mention},
    model::fitting::{FitFile, SavedFits},
    tools::prelude::*,
};

/// The kinds of thing that a plugin defines by a name, each with the word for it on the command line and in JSON.
pub(crate) const KINDS: [(Referent, &str); 11] = [
    (Referent::Ship, "ship"),
    (Referent::Outfit, "outfit"),
    (Referent::Vehicle, "vehicle"),
    (Referent::Effect, "effect"),
    (Referent::Trail, "trail"),
    (Referent::SlotProperty, "slot"),
    (Referent::Faction, "faction"),
    (Referent::Licence, "licence"),
    (Referent::DamageType, "damage-type"),
    (Referent::List, "list"),
    (Referent::Unidiff, "unidiff"),
];

impl Referent {
    /// Its word among [`KINDS`], if it is one of them.
    pub(crate) fn word(self) -> Option<&'static str> {
        KINDS.iter().find(|(kind, _)| *kind == self).map(|(_, word)| *word)
    }
}

/// Why a name that the user gave is not that of one thing.
#[derive(Debug, thiserror::Error)]
pub(crate) enum Unclear {
    #[error("nothing is named {}{}", quoted(.0), .1.iter().flat_map(|advice| ["; ", advice]).collect::<String>())]
    Unknown(String, Option<String>),
    #[error("{} names more than one thing, so say which with `--kind`: {}", quoted(.0), .1.join(" or "))]
    Several(String, Vec<&'static str>),
}

/// The thing of one of `kinds` that `given` names, in any letter case. Those that `is_own` picks come first.
pub(crate) fn thing_named(
    catalogue: &Catalogue,
    given: &str,
    kinds: &[Referent],
    is_own: impl Fn(&Origin) -> bool,
) -> Result<Thing, Unclear> {
    let named = |kind: &Referent| Some(Thing::new(*kind, loosely(given, catalogue.names_of(*kind).into_iter())?));
    let things = BTreeSet::from_iter(kinds.iter().filter_map(named).map(|thing| catalogue.holder_of_name(thing)));
    let mut things = Vec::from_iter(things);
    let rank = |thing: &Thing| {
        let place = catalogue.place_of(thing.kind, &thing.name);
        let holds = |test: &dyn Fn(&Origin) -> bool| place.as_ref().is_some_and(|at| test(at.origin()));
        (holds(&is_own), holds(&|origin| catalogue.lists(origin)), thing.name == given.trim())
    };
    let best = things.iter().map(rank).max();
    things.retain(|thing| Some(rank(thing)) == best);
    match &things[..] {
        [] => Err(Unclear::Unknown(
            given.to_owned(),
            did_you_mean(given, kinds.iter().flat_map(|it| catalogue.names_of(*it))),
        )),
        [only] => Ok(only.clone()),
        _ => Err(Unclear::Several(given.to_owned(), things.iter().filter_map(|thing| thing.kind.word()).collect())),
    }
}

/// Every place that names `thing`. `config` is the folder of the user's settings, which has their saved fits.
pub(crate) fn uses(catalogue: &Catalogue, thing: &Thing, config: Option<&Path>) -> Vec<Mention> {
    let recipes = catalogue.layers.iter().enumerate().flat_map(|(index, layer)| Recipes::mentions(layer, index));
    let fits = config.map(SavedFits::files).unwrap_or_default().into_iter().filter(|fit| !fit.name.is_empty());
    let records = recipes.chain(fits.flat_map(|fit| fit.mentions));
    let mut all = catalogue.uses_of(thing);
    all.extend(records.filter(|one| one.referent == thing.kind && *one.name == thing.name));
    all
}

/// A note if `mention`, which is in a `record` such as "a saved fit", names nothing.
pub(crate) fn stale_record(catalogue: &Catalogue, mention: &Mention, record: &str) -> Option<Diagnostic> {
    let Mention { referent, name, .. } = mention;
    (!catalogue.defines(*referent, name)).then(|| {
        let message = format!("{record} names the {} {}, and there is none", referent.noun(), quoted(name));
        Diagnostic::new(Code::StaleRecord, &name.at, message)
            .help("if it has been renamed, give `shakedown rename` the old name and the new")
            .help_if_any(did_you_mean(name, catalogue.names_of(*referent)))
    })
}

/// A note on each name that leads nowhere, in the saved fits that have a `wanted` ship or outfit.
pub(crate) fn stale_fits(catalogue: &Catalogue, config: &Path, wanted: impl Fn(&Origin) -> bool) -> Vec<Diagnostic> {
    // A fit for one of the game's ships may have been made with any other plugin.
    let is_wanted = |one: &Mention| {
        let place = catalogue.place_of(one.referent, &one.name);
        place.is_some_and(|at| {
            wanted(at.origin()) && catalogue.layers.is_plugins(at.origin()) && catalogue.is_complete_for(at.origin())
        })
    };
    let fits =
        SavedFits::files(config).into_iter().filter(|fit| !fit.name.is_empty() && fit.mentions.iter().any(is_wanted));
    let notes = |fit: FitFile| {
        let record = format!("the saved fit {}", quoted(&fit.name));
        Vec::from_iter(fit.mentions.iter().filter_map(|one| stale_record(catalogue, one, &record)))
    };
    fits.flat_map(notes).collect()
}
