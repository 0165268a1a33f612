//! Matches the things of two versions: by name, and then by signs that one is the other under a new name.

use super::Side;
use crate::{
    data::naev::{Kind, Purpose},
    tools::prelude::*,
};

/// The kinds of thing that are compared.
#[rustfmt::skip]
const KINDS: [Referent; 7] = [
    Referent::Ship, Referent::Outfit, Referent::Vehicle, Referent::Effect, Referent::Trail, Referent::SlotProperty,
    Referent::Faction,
];

/// A shorter description, such as the one that a new ship starts with, may be alike in two things by chance.
const TELLING_LENGTH: usize = 40;

/// One thing in one version.
#[derive(Clone)]
pub(super) struct Entry<'a> {
    pub thing: Thing,
    pub catalogue: &'a Catalogue,
    pub file: &'a Arc<DataFile>,
    /// The element that defines it, unless its file is TOML.
    pub element: Option<&'a Element>,
}

#[derive(Default)]
pub(super) struct Pairing<'a> {
    pub added: Vec<Entry<'a>>,
    pub removed: Vec<Entry<'a>>,
    /// The old and the new of each thing that both versions have, in order of its new name.
    pub pairs: Vec<[Entry<'a>; 2]>,
    /// For each thing that was renamed, its old name by its new one, and the reverse.
    pub old_names: BTreeMap<Thing, String>,
    pub new_names: BTreeMap<Thing, String>,
}

impl<'a> Entry<'a> {
    fn of(catalogue: &'a Catalogue, thing: &Thing) -> Option<Self> {
        let at = catalogue.place_of(thing.kind, &thing.name)?;
        let file = catalogue.file(&at.origin().path)?;
        let depth = if thing.kind == Referent::Vehicle { limits::NESTING } else { 1 };
        let element = file.document.as_ref().and_then(|it| match it.root.is(thing_element(file)) {
            true => Some(&it.root),
            false => Route::holding(&it.root, at.span.start, depth).element(&it.root),
        });
        Some(Self { thing: thing.clone(), catalogue, file, element })
    }

    pub fn origin(&self) -> &'a Origin {
        &self.file.source.origin
    }

    /// Whether it is an heir that lacks a parent, and so has no figures to speak of.
    pub fn is_orphan(&self) -> bool {
        let ships = &self.catalogue.definitions.ships;
        let ship = ships.get(&self.thing.name).filter(|_| self.thing.kind == Referent::Ship);
        let eldest = ship.and_then(|ship| ship.ancestry(ships).take(limits::INHERITANCE + 1).last());
        eldest.is_some_and(|eldest| eldest.parent.is_some())
    }

    /// Its path, if the file has nothing else.
    fn own_path(&self) -> Option<String> {
        (self.file.definitions.len() + self.file.dirtside.vehicles.len() == 1).then(|| self.origin().path.clone())
    }

    /// All that it says but its name.
    fn contents(&self) -> Option<String> {
        fn flatten(element: &Element, name: &str, into: &mut String) {
            let values = element.attributes.iter().map(|attribute| &attribute.value).chain([&element.text]);
            into.extend(
                [element.name.as_str()]
                    .into_iter()
                    .chain(values.map(String::as_str).filter(|it| *it != name))
                    .flat_map(|it| [it, "\0"]),
            );
            element.children.iter().for_each(|child| flatten(child, name, into));
        }
        let mut contents = String::new();
        flatten(self.element?, &self.thing.name, &mut contents);
        Some(contents)
    }

    fn description(&self) -> Option<String> {
        let text =
            ["description", "general/description"].into_iter().find_map(|route| Route::of(route).value(self.element?));
        text.map(|text| text.replace(&self.thing.name, "")).filter(|text| text.len() >= TELLING_LENGTH)
    }
}

/// The element that defines one thing in `file`, or nothing for a file of vehicles.
fn thing_element(file: &DataFile) -> &'static str {
    Kind::of(&file.source.origin.path).or(file.ship().map(|_| Kind::Ship)).map_or("", Kind::element)
}

impl<'a> Pairing<'a> {
    /// With `covers_all`, what lies beneath the versions is compared too.
    pub fn of(sides: [&'a Side; 2], covers_all: bool) -> Self {
        let things = sides.map(|side| things_of(side, covers_all));
        let (mut pairing, mut uncovered) = (Self::default(), BTreeMap::new());
        for thing in BTreeSet::from_iter(things.iter().flat_map(BTreeMap::keys)) {
            // A thing that is in only one version's scope may still be in the game beneath the other.
            let [old, new] = [0, 1].map(|side| {
                let beneath = || Entry::of(&sides[side].catalogue, thing).filter(|entry| !entry.origin().built_in);
                things[side].get(thing).cloned().or_else(beneath)
            });
            let may_be_unread = |side: &Side, other: &Entry| {
                let catalogue = &side.catalogue;
                let of_kind = Kind::of(&other.origin().path);
                catalogue.readings.broken.contains_key(&other.origin().path)
                    || of_kind
                        .is_some_and(|kind| catalogue.unreadable_sources(kind, &thing.name, false).next().is_some())
            };
            match (old, new) {
                // The copy of a built-in thing may have been renamed, which uncovers the original.
                (Some(old), Some(new)) if new.origin().built_in && !old.origin().built_in => {
                    pairing.removed.push(old);
                    uncovered.insert(thing, new);
                }
                (Some(old), Some(new)) => pairing.pairs.push([old, new]),
                (Some(old), None) if !may_be_unread(sides[1], &old) => pairing.removed.push(old),
                (None, Some(new)) if !may_be_unread(sides[0], &new) => pairing.added.push(new),
                _ => {}
            }
        }
        for sign in [Entry::own_path, Entry::contents, Entry::description] {
            pairing.match_by(sign);
        }
        for old in pairing.removed.extract_if(.., |old| uncovered.contains_key(&old.thing)) {
            let new = uncovered[&old.thing].clone();
            pairing.pairs.push([old, new]);
        }
        pairing.match_licences();
        pairing.pairs.sort_by(|[_, a], [_, b]| a.thing.cmp(&b.thing));
        pairing
    }

    /// Takes a removed thing and an added one for the same, if they alone of their kind have one `sign`.
    fn match_by(&mut self, sign: fn(&Entry<'a>) -> Option<String>) {
        let mut alike: BTreeMap<(Referent, String), [Vec<&Entry<'a>>; 2]> = BTreeMap::new();
        for (side, entries) in [&self.removed, &self.added].into_iter().enumerate() {
            for (entry, sign) in entries.iter().filter_map(|entry| Some((entry, sign(entry)?))) {
                alike.entry((entry.thing.kind, sign)).or_default()[side].push(entry);
            }
        }
        for [old, new] in alike.into_values() {
            if let ([old], [new]) = (&old[..], &new[..]) {
                self.old_names.insert(new.thing.clone(), old.thing.name.clone());
                self.new_names.insert(old.thing.clone(), new.thing.name.clone());
                self.pairs.push([(*old).clone(), (*new).clone()]);
            }
        }
        self.removed.retain(|entry| !self.new_names.contains_key(&entry.thing));
        self.added.retain(|entry| !self.old_names.contains_key(&entry.thing));
    }

    /// Takes a licence as renamed if its outfit now provides another, and nothing else provides it.
    fn match_licences(&mut self) {
        for pair in self.pairs.iter().filter(|[_, new]| new.thing.kind == Referent::Outfit) {
            let purposes = pair.each_ref().map(|it| &it.catalogue.definitions.outfits[&it.thing.name].purpose);
            let [Purpose::Licence(old), Purpose::Licence(new)] = purposes else { continue };
            if *old != pair[0].thing.name && !pair[1].catalogue.defines(Referent::Licence, old) {
                self.old_names.insert(Thing::new(Referent::Licence, new), old.clone());
                self.new_names.insert(Thing::new(Referent::Licence, old), new.clone());
            }
        }
    }

    /// What the old version's `name` is now, as that of a thing of this `kind`.
    pub fn new_name<'n>(&'n self, kind: Referent, name: &'n str) -> &'n str {
        let of = |kind| self.new_names.get(&Thing::new(kind, name));
        // A licence may go by its outfit's name.
        of(kind).or_else(|| of(Referent::Outfit).filter(|_| kind == Referent::Licence)).map_or(name, String::as_str)
    }

    /// The same, for a `name` whose kind is not known.
    pub fn any_new_name<'n>(&'n self, name: &'n str) -> &'n str {
        KINDS.into_iter().find_map(|kind| self.new_names.get(&Thing::new(kind, name))).map_or(name, String::as_str)
    }
}

fn things_of(side: &Side, covers_all: bool) -> BTreeMap<Thing, Entry<'_>> {
    let catalogue = &side.catalogue;
    // With no game, the built-in fleet is what a plugin's overrides change.
    let is_beneath =
        |origin: &Origin| !origin.built_in || (catalogue.lists(origin) && !catalogue.detected.has_base_game);
    let is_covered = |entry: &Entry| side.owns(entry.origin()) || (covers_all && is_beneath(entry.origin()));
    let things =
        KINDS.into_iter().flat_map(|kind| catalogue.names_of(kind).into_iter().map(move |name| Thing::new(kind, name)));
    things
        .filter_map(|thing| Entry::of(catalogue, &thing))
        .filter(is_covered)
        .map(|entry| (entry.thing.clone(), entry))
        .collect()
}
