//! What is sold where.
//!
//! A planet sells what its `<tech>` lists, and an item there may name a further list. A unidiff adds items to either,
//! once a script applies it.

use std::{collections::VecDeque, sync::LazyLock};

use regex::Regex;

use super::{Chart, FileNames, Thing};
use crate::data::{
    naev::{Scope, universe},
    prelude::*,
    scripts::Header,
};

/// The game's system for testing, to which no jump leads.
const UNREACHABLE: &str = "Zied";
/// The lists of everything, which only that system has.
const FOR_TESTING: [&str; 2] = ["All Outfits", "All Ships"];
/// How many places a sentence names.
const NAMED_PLACES: usize = 3;

/// When a unidiff is applied.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Timing {
    /// Whenever a game is started or loaded.
    OnLoading,
    /// When some script sees fit, as after a mission.
    Later,
    Never,
}

/// One item of goods in a list or at a place.
#[derive(Clone)]
pub(crate) struct Listing {
    /// The list or the place.
    pub holder: Thing,
    /// The element that names the item.
    pub at: Location,
    /// The unidiff that adds it, if it is not there from the start.
    pub unidiff: Option<String>,
}

/// The unidiff that must be applied before something holds, or `None` if it holds from the start.
type Gate = Option<String>;

#[derive(Default)]
struct Place {
    /// Its `shipyard` and its `outfits`, if it has them.
    services: HashMap<String, Gate>,
    system: Option<(String, Gate)>,
}

#[derive(Default)]
pub(crate) struct Shops {
    /// By the name of the item.
    listings: HashMap<String, Vec<Listing>>,
    places: HashMap<String, Place>,
    timings: HashMap<String, Timing>,
}

/// Where one ship or outfit is sold.
#[derive(Clone, Default)]
pub(crate) struct Availability {
    /// In order of name, with those that have it from the start first.
    pub outlets: Vec<Outlet>,
    /// The lists that hold it directly.
    pub lists: BTreeSet<String>,
    /// Whether it is in a list or at a place of the game's that the data is too short to follow.
    pub goes_beyond_data: bool,
    /// A unidiff that would add it, but that no script applies.
    pub unapplied: Option<String>,
    is_of_ship: bool,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub(crate) struct Outlet {
    /// The unidiff that a script must apply first.
    pub after: Gate,
    pub place: String,
    pub system: String,
}

impl Shops {
    pub(super) fn of(catalogue: &Catalogue) -> Self {
        let mut shops = Self::default();
        let [lists, places, systems, unidiffs] =
            [Chart::Lists, Chart::Places, Chart::Systems, Chart::Unidiffs].map(|it| catalogue.chart(it, |_| true));
        for (document, list, name) in entries(&lists, &universe::LIST) {
            shops.add_items(document, list.named("item"), &Thing::new(Referent::List, name), None);
        }
        for (document, place, name) in entries(&places, &universe::SPOB) {
            let items = place.named("tech").flat_map(|goods| goods.named("item"));
            shops.add_items(document, items, &Thing::new(Referent::Spob, name), None);
            let services = Route::of("general/services").element(place).into_iter().flat_map(|all| &all.children);
            shops.place(name).services.extend(services.map(|service| (service.name.clone(), None)));
        }
        for (_, system, name) in entries(&systems, &universe::SYSTEM) {
            for place in system.named("spobs").chain(system.named("assets")).flat_map(|all| &all.children) {
                shops.place(&place.text).system = Some((name.to_owned(), None));
            }
        }
        let scripts = catalogue.chart(Chart::Scripts, |origin| catalogue.layers.is_plugins(origin));
        for (document, unidiff, name) in entries(&unidiffs, &universe::UNIDIFF) {
            let origin = &document.source.origin;
            let is_games = catalogue.layers.is_in_game(&origin.path);
            shops.timings.insert(name.to_owned(), timing(name, &scripts, is_games));
            shops.apply(document, unidiff, name, Scope::new(catalogue.era_of(origin), None));
        }
        shops
    }

    fn place(&mut self, name: &str) -> &mut Place {
        self.places.entry(name.to_owned()).or_default()
    }

    fn add_items<'a>(
        &mut self,
        document: &Document,
        items: impl IntoIterator<Item = &'a Element>,
        holder: &Thing,
        unidiff: Option<&str>,
    ) {
        for item in items {
            let at = document.source.at(item.span.clone());
            let listing = Listing { holder: holder.clone(), at, unidiff: unidiff.map(str::to_owned) };
            self.listings.entry(item.text.clone()).or_default().push(listing);
        }
    }

    /// Takes in those changes of the unidiff `name` that its era reads.
    fn apply(&mut self, document: &Document, unidiff: &Element, name: &str, scope: Scope) {
        let (timing, gate) = (self.timing_of(name), self.gate(Some(name)));
        for target in &unidiff.children {
            let Some((row, own)) = universe::UNIDIFF.member(&target.name, scope).zip(name_of(target)) else { continue };
            let holder = Thing::new(if row.name == "tech" { Referent::List } else { Referent::Spob }, own);
            for change in target.children.iter().filter(|change| row.member(&change.name, scope).is_some()) {
                match change.name.as_str() {
                    "add" | "item_add" | "tech_add" => self.add_items(document, [change], &holder, Some(name)),
                    _ if timing == Timing::Never => {}
                    "remove" | "item_remove" | "tech_remove" if timing == Timing::OnLoading => {
                        self.listings.entry(change.text.clone()).or_default().retain(|it| it.holder != holder);
                    }
                    "service_add" => _ = self.place(own).services.entry(change.text.clone()).or_insert(gate.clone()),
                    "spob" | "asset" if change.text == "add" => {
                        let place = self.place(name_of(change).unwrap_or_default());
                        place.system.get_or_insert((own.to_owned(), gate.clone()));
                    }
                    _ => {}
                }
            }
        }
    }

    pub fn timing_of(&self, unidiff: &str) -> Timing {
        self.timings.get(unidiff).copied().unwrap_or(Timing::Never)
    }

    fn gate(&self, unidiff: Option<&str>) -> Gate {
        unidiff.filter(|name| self.timing_of(name) != Timing::OnLoading).map(str::to_owned)
    }

    /// Each place where an item of this `name` is written.
    pub fn listings_of(&self, name: &str) -> &[Listing] {
        self.listings.get(name).map_or(&[], Vec::as_slice)
    }

    /// Whether an item of this `name` is in some list or at some place from the start of a game.
    pub fn stocks(&self, name: &str) -> bool {
        let is_real = |listing: &Listing| !FOR_TESTING.contains(&listing.holder.name.as_str());
        self.listings_of(name).iter().any(|listing| is_real(listing) && self.gate(listing.unidiff.as_deref()).is_none())
    }

    /// Where `thing`, a ship or an outfit, is sold.
    pub fn availability(&self, catalogue: &Catalogue, thing: &Thing) -> Availability {
        let is_meant = catalogue.goods_named(&thing.name) == Some(thing.kind);
        self.reached_by(catalogue, thing.kind, if is_meant { self.listings_of(&thing.name) } else { &[] })
    }

    /// Where a ship or an outfit, as `kind` says, is sold by `listings`.
    pub fn reached_by(&self, catalogue: &Catalogue, kind: Referent, listings: &[Listing]) -> Availability {
        let mut found = Availability { is_of_ship: kind == Referent::Ship, ..Availability::default() };
        let (mut queue, mut seen) = (VecDeque::new(), HashSet::new());
        found.unapplied = self.follow(listings, &None, &mut queue);
        let lists = queue.iter().map(|(holder, _)| holder).filter(|holder| holder.kind == Referent::List);
        found.lists = lists.map(|list| list.name.clone()).collect();
        while let Some((holder, gate)) = queue.pop_front() {
            if !seen.insert(holder) {
                continue;
            }
            found.goes_beyond_data |= is_beyond_data(catalogue, holder);
            match holder.kind {
                Referent::Spob => found.outlets.extend(self.outlet(&holder.name, kind, gate)),
                _ => {
                    found.unapplied = self.follow(self.listings_of(&holder.name), &gate, &mut queue).or(found.unapplied)
                }
            }
        }
        found.outlets.sort();
        found
    }

    /// Queues the holder of each of `listings`, which lie behind `gate`. Those that hold from the start go first, so
    /// that a place is found by its most open way. Returns any unidiff that is passed over because no script applies
    /// it.
    fn follow<'a>(
        &self,
        listings: &'a [Listing],
        gate: &Gate,
        queue: &mut VecDeque<(&'a Thing, Gate)>,
    ) -> Option<String> {
        let mut unapplied = None;
        for Listing { holder, unidiff, .. } in
            listings.iter().filter(|it| !FOR_TESTING.contains(&it.holder.name.as_str()))
        {
            match gate.clone().or(self.gate(unidiff.as_deref())) {
                _ if unidiff.as_ref().is_some_and(|name| self.timing_of(name) == Timing::Never) => {
                    unapplied.clone_from(unidiff)
                }
                None => queue.push_front((holder, None)),
                gate => queue.push_back((holder, gate)),
            }
        }
        unapplied
    }

    fn outlet(&self, name: &str, kind: Referent, gate: Gate) -> Option<Outlet> {
        let place = self.places.get(name)?;
        let of_service = place.services.get(if kind == Referent::Ship { "shipyard" } else { "outfits" })?;
        let (system, of_system) = place.system.clone().filter(|(system, _)| system != UNREACHABLE)?;
        Some(Outlet { after: gate.or(of_service.clone()).or(of_system), place: name.to_owned(), system })
    }
}

/// The names in every list of goods but those for testing.
pub(super) fn listed_goods(catalogue: &Catalogue) -> HashSet<String> {
    let files = catalogue.chart(Chart::Lists, |_| true);
    let lists = entries(&files, &universe::LIST).filter(|(.., name)| !FOR_TESTING.contains(name));
    lists.flat_map(|(_, list, _)| list.named("item")).map(|item| item.text.clone()).collect()
}

/// Whether `holder` is a list or a place that may lead to shops which the data does not have.
fn is_beyond_data(catalogue: &Catalogue, holder: &Thing) -> bool {
    let is_games = |at: Location| catalogue.layers.is_in_game(&at.origin().path);
    !catalogue.has_chart_of(Referent::Spob)
        && catalogue.place_of(holder.kind, &holder.name).map_or(!catalogue.has_chart_of(holder.kind), is_games)
}

fn name_of(element: &Element) -> Option<&str> {
    Some(&element.attribute("name")?.value)
}

/// Each entry of `files` that `row` describes and that has a name.
fn entries<'a>(
    files: &'a [Arc<FileNames>],
    row: &'static Field,
) -> impl Iterator<Item = (&'a Document, &'a Element, &'a str)> {
    let documents = files.iter().filter_map(|file| file.document.as_ref());
    documents.flat_map(move |document| {
        document.entries(row).into_iter().filter_map(move |entry| Some((document, entry, name_of(entry)?)))
    })
}

/// When the unidiff `name` is applied, going by the `scripts` of plugins. One that `is_games` is part of its story.
fn timing(name: &str, scripts: &[Arc<FileNames>], is_games: bool) -> Timing {
    let applies = |script: &&Arc<FileNames>| script.mentions.iter().any(|it| it.role == "apply" && *it.name == name);
    // A script may put the name together from a start and a number.
    let may_apply = |script: &Arc<FileNames>| script.strings().any(|it| it.len() > 3 && name.starts_with(&*it));
    match Vec::from_iter(scripts.iter().filter(applies)) {
        sure if sure.iter().filter_map(|script| script.source.as_ref()).any(always_runs) => Timing::OnLoading,
        sure if is_games || !sure.is_empty() || scripts.iter().any(may_apply) => Timing::Later,
        _ => Timing::Never,
    }
}

/// Whether `source` is an event that starts whenever a game is loaded, and asks nothing but what it has applied
/// already.
fn always_runs(source: &Arc<Source>) -> bool {
    static TEST: LazyLock<Regex> =
        LazyLock::new(|| Regex::new(r"(?m)^[^-\n]*\bif\b(.*)").expect("the pattern is valid"));
    let starts = |header: Header| {
        let says = |element, text| header.get(element).is_some_and(|element| element.text == text);
        (says("location", "load") || says("trigger", "load")) && says("chance", "100") && header.condition().is_none()
    };
    Header::of(source).is_some_and(starts) && TEST.captures_iter(&source.text).all(|it| it[1].contains("isApplied"))
}

impl Availability {
    pub fn is_sold(&self) -> bool {
        self.goes_beyond_data || !self.outlets.is_empty()
    }

    /// The shops and the lists that this has, and `other` does not.
    pub fn without(&self, other: &Self) -> Self {
        let outlets = self.outlets.iter().filter(|outlet| other.outlets.binary_search(outlet).is_err());
        let lists = &self.lists - &other.lists;
        let goes_beyond_data = self.goes_beyond_data && !(other.goes_beyond_data && lists.is_empty());
        Self { outlets: outlets.cloned().collect(), lists, goes_beyond_data, unapplied: None, ..*self }
    }

    /// Where it is sold, to follow the word "sold", such as "at Darkshed (Alteris) and 12 more shops".
    pub fn whereabouts(&self) -> Option<String> {
        let (named, more) = self.outlets.split_at(self.outlets.len().min(NAMED_PLACES));
        if named.is_empty() {
            let lists = Vec::from_iter(self.lists.iter().map(String::as_str)).join(", ");
            let ways =
                if lists.is_empty() { "at a place of the game's".to_owned() } else { format!("through {lists}") };
            return self.goes_beyond_data.then_some(ways);
        }
        let named = Vec::from_iter(named.iter().map(Outlet::to_string)).join(", ");
        let noun = if self.is_of_ship { "more shipyard" } else { "more shop" };
        let more = if more.is_empty() { String::new() } else { format!(" and {}", counted(more.len(), noun)) };
        Some(format!("at {named}{more}"))
    }
}

impl std::fmt::Display for Outlet {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let after = self.after.as_ref().map(|unidiff| format!(", after the unidiff {unidiff}")).unwrap_or_default();
        write!(f, "{} ({}{after})", self.place, self.system)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::testing;

    #[test]
    #[ignore = "needs Naev's data"]
    fn each_ship_and_outfit_has_as_many_shops_as_in_a_new_game_of_0_8_2() {
        let recorded: BTreeMap<String, BTreeMap<String, usize>> =
            serde_json::from_str(include_str!("../../../tests/oracle/naev-0.8.2/shops.json")).unwrap();
        let catalogue = Catalogue::open(&[testing::NAEV.into()]).unwrap();
        for (kind, key) in [(Referent::Ship, "ships"), (Referent::Outfit, "outfits")] {
            let count = |name: &str| {
                let outlets = catalogue.shops().availability(&catalogue, &Thing::new(kind, name)).outlets;
                (name.to_owned(), outlets.iter().filter(|outlet| outlet.after.is_none()).count())
            };
            let counts = catalogue.names_of(kind).into_iter().map(count).filter(|(_, count)| *count > 0);
            assert_eq!(BTreeMap::from_iter(counts), recorded[key]);
        }
    }
}
