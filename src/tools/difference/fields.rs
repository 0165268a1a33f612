//! The values that a thing's file gives, found by the schema, and sentences on those that differ and are not numbers.

use super::{Versions, pairing::Entry};
use crate::{
    data::naev::{Kind, Slot, Value},
    tools::prelude::*,
};

/// A value that is no longer than this is quoted when it changes.
const SHORT: usize = 40;
/// The groups that add nothing to the key of a value inside them.
const PLAIN_GROUPS: [&str; 3] = ["general", "specific", "flags"];
/// The elements that are compared by what is read from them, and not by their text.
const COMPARED_APART: [&str; 4] = ["slots", "intrinsics", "lua_inline", "trail_generator"];

pub(super) enum Leaf {
    Number {
        value: f64,
        default: f64,
    },
    Flag,
    /// A text, and the kind of thing that it names, if any.
    Text(String, Option<Referent>),
    /// The same, for an element that repeats.
    List(Vec<String>, Option<Referent>),
}

impl Entry<'_> {
    /// Each value by its key, such as `damage_physical`. An heir has its ancestors' too.
    pub(super) fn fields(&self) -> BTreeMap<String, Leaf> {
        let mut fields = BTreeMap::new();
        let Some((own, kind)) = self.element.zip(Kind::of(&self.origin().path)) else { return fields };
        let scope = Scope::of(own, self.catalogue.era_of(self.origin()));
        let ships = &self.catalogue.definitions.ships;
        let ship = ships.get(&self.thing.name).filter(|_| self.thing.kind == Referent::Ship);
        let ancestors = ship.into_iter().flat_map(|ship| ship.ancestry(ships).skip(1).take(limits::INHERITANCE));
        let mut nearer: HashSet<&str> = HashSet::new();
        for element in [own].into_iter().chain(ancestors.map(|ship| &ship.document.root)) {
            let is_wanted = |name: &str| name != "@name" && (name == "flags" || !nearer.contains(name));
            add_members(&mut fields, element, kind.row(), ("", scope), &is_wanted);
            nearer.extend(element.children.iter().map(|child| child.name.as_str()).chain(["@inherits"]));
        }
        fields
    }
}

/// Adds what `element` holds, under keys that start with `prefix`.
fn add_members(
    fields: &mut BTreeMap<String, Leaf>,
    element: &Element,
    row: &Field,
    (prefix, scope): (&str, Scope),
    is_wanted: &dyn Fn(&str) -> bool,
) {
    let attributes = element.attributes.iter().map(|it| (format!("@{}", it.name), &it.value, None));
    let children = element.children.iter().map(|child| (child.name.clone(), &child.text, Some(child)));
    for (name, text, child) in attributes.chain(children).filter(|(name, ..)| is_wanted(name)) {
        let member = row.member(&name, scope).or_else(|| row.member_of_other_eras(&name, scope));
        let Some(member) = member.filter(|member| !COMPARED_APART.contains(&member.name)) else { continue };
        // A value goes by its latest name, so that an upgrade changes none.
        let latest = member.other_name.filter(|_| !member.eras.contains(Era::LATEST)).unwrap_or(member.bare_name());
        let key = match latest {
            _ if PLAIN_GROUPS.contains(&latest) => String::new(),
            // Each `tag` goes by the name of its group.
            _ if member.repeats && prefix.ends_with("s_") => prefix.trim_end_matches('_').to_owned(),
            "inherits" => "parent".to_owned(),
            "provides" => "provided_licence".to_owned(),
            _ => format!("{prefix}{latest}"),
        };
        let referent = match member.value {
            Value::Name(referent) => Some(referent),
            _ => (latest == "provides").then_some(Referent::Licence),
        };
        let words = || Vec::from_iter(text.split_whitespace()).join(" ");
        match (member.value, number::exact(text)) {
            (Value::Group, _) => {}
            _ if member.repeats => {
                if let Leaf::List(all, _) = fields.entry(key.clone()).or_insert(Leaf::List(Vec::new(), referent)) {
                    all.extend(Some(words()).filter(|words| !words.is_empty()));
                }
            }
            (Value::Flag, _) => _ = fields.insert(key.clone(), Leaf::Flag),
            (Value::Number | Value::Whole, Some(value)) => {
                fields.insert(key.clone(), Leaf::Number { value, default: member.default.parse().unwrap_or(0.0) });
            }
            _ => _ = fields.insert(key.clone(), Leaf::Text(words(), referent)),
        }
        let inner = if key.is_empty() { key } else { format!("{key}_") };
        if let Some(child) = child.filter(|_| !member.repeats) {
            add_members(fields, child, member, (&inner, scope), &|_| true);
        }
    }
}

impl Versions<'_> {
    /// A sentence on each difference that is not a number. A name that only follows a renaming is none.
    pub(super) fn details(&self, old: &Entry, new: &Entry) -> Vec<String> {
        let [before, after] = [old, new].map(Entry::fields);
        // A family and a display name may repeat a ship's name.
        let renamed = |text: &String, referent: &Option<Referent>| match referent {
            Some(kind) => self.pairing.new_name(*kind, text).to_owned(),
            None => self.pairing.any_new_name(text).to_owned(),
        };
        let texts = |leaf: Option<&Leaf>| match leaf {
            Some(Leaf::Text(text, referent)) => vec![renamed(text, referent)],
            Some(Leaf::List(texts, referent)) => texts.iter().map(|text| renamed(text, referent)).collect(),
            _ => Vec::new(),
        };
        let mut details = Vec::new();
        // Where a model lies is nothing to a player, and renaming its family writes that out.
        for key in BTreeSet::from_iter(before.keys().chain(after.keys()).filter(|key| *key != "base_type_path")) {
            let (leaves, label) = ([before.get(key), after.get(key)], key.replace('_', " "));
            let [was, now] = leaves.map(texts);
            match leaves {
                [None, Some(Leaf::Flag)] => details.push(format!("It is now marked {key}")),
                [Some(Leaf::Flag), None] => details.push(format!("It is no longer marked {key}")),
                [Some(Leaf::List(..)), _] | [_, Some(Leaf::List(..))] => {
                    details.extend(surplus(&now, &was).map(|items| format!("It gains {items} among its {label}")));
                    details.extend(surplus(&was, &now).map(|items| format!("It loses {items} from its {label}")));
                }
                _ => details.extend(change_of_text(&label, &was.concat(), &now.concat())),
            }
        }
        if new.thing.kind == Referent::Ship {
            details
                .extend(self.details_of_parts([old, new].map(|it| &*it.catalogue.definitions.ships[&it.thing.name])));
        }
        details
    }

    /// The same, for a ship's slots, stock outfits and trails.
    fn details_of_parts(&self, ships: [&Ship; 2]) -> Vec<String> {
        let renamed = |kind, name: &At<String>| self.pairing.new_name(kind, name).to_owned();
        let slot = |slot: &Slot| {
            let flags = [("exclusive", slot.exclusive), ("locked", slot.locked), ("required", slot.required)];
            let flags =
                flags.map(|(name, is_on)| is_on.map(|is_on| format!("{}{name}", if is_on { "" } else { "not " })));
            let name = slot.name.as_ref().filter(|name| Some(&name.value) != slot.prop.as_deref());
            let marks = Vec::from_iter(
                name.map(|name| format!("named {}", **name)).into_iter().chain(flags.into_iter().flatten()),
            );
            let marks = if marks.is_empty() { String::new() } else { format!(" ({})", marks.join(", ")) };
            let prop = slot.prop.as_ref().map(|prop| format!(" for {}", renamed(Referent::SlotProperty, prop)));
            format!("a {} {} slot{}{marks}", slot.size.name(), slot.id.kind.name(), prop.unwrap_or_default())
        };
        let slots = ships.map(|ship| Vec::from_iter(ship.slots.iter().map(slot)));
        let stock = ships.map(|ship| {
            let names = ship.slots.iter().flat_map(|slot| &slot.stock).chain(&ship.intrinsics);
            Vec::from_iter(names.map(|name| renamed(Referent::Outfit, name)))
        });
        let trails =
            ships.map(|ship| Vec::from_iter(ship.emitters.iter().map(|it| renamed(Referent::Trail, &it.trail))));
        let mut details = Vec::new();
        for (gains, loses, [before, after]) in [
            ("It gains", "It loses", slots),
            ("It now comes with", "It no longer comes with", stock),
            ("It gains the trail", "It loses the trail", trails),
        ] {
            details.extend(surplus(&after, &before).map(|items| format!("{gains} {items}")));
            details.extend(surplus(&before, &after).map(|items| format!("{loses} {items}")));
        }
        let mounts = ships.map(|ship| Vec::from_iter(ship.weapon_slots().map(|slot| slot.mount)));
        let emitters = ships.map(|ship| Vec::from_iter(ship.emitters.iter().map(|emitter| emitter.point)));
        for (points, [before, after]) in [("mounts", mounts), ("trail emitters", emitters)] {
            details
                .extend((before.len() == after.len() && before != after).then(|| format!("Its {points} have moved")));
        }
        details
    }
}

fn change_of_text(label: &str, was: &str, now: &str) -> Option<String> {
    let is_prose = |text: &str| text.len() > SHORT || text.ends_with('.');
    Some(match (was.is_empty(), now.is_empty()) {
        _ if was == now => return None,
        _ if is_prose(was) || is_prose(now) => format!("Its {label} has changed"),
        (true, _) => format!("Its {label} is now {now}"),
        (_, true) => format!("Its {label} is no longer {was}"),
        _ => format!("Its {label} is now {now}, and was {was}"),
    })
}

/// Those of `items` that `others` does not have as many of, as words.
fn surplus(items: &[String], others: &[String]) -> Option<String> {
    let mut counts: BTreeMap<&String, isize> = BTreeMap::new();
    for (all, step) in [(items, 1), (others, -1)] {
        all.iter().for_each(|item| *counts.entry(item).or_default() += step);
    }
    let words = counts.into_iter().filter_map(|(item, count)| match count {
        ..=0 => None,
        1 => Some(item.clone()),
        more => Some(format!("{item} × {more}")),
    });
    words.reduce(|all, one| format!("{all}, {one}"))
}
