//! The values that a thing's file gives, found by the schema, and sentences on those that differ and are not numbers.

use super::{Versions, pairing::Entry};
use crate::{
    data::naev::{Kind, Value},
    tools::prelude::*,
};

/// A value that is no longer than this is quoted when it changes.
const SHORT: usize = 40;
/// The groups that add nothing to the key of a value inside them.
const PLAIN_GROUPS: [&str; 2] = ["general", "specific"];

pub(super) enum Leaf {
    Number {
        value: f64,
        default: f64,
    },
    /// The text of each element or attribute of one kind, and the kind of thing that it names, if any.
    Text(Vec<String>, Option<Referent>),
}

impl Entry<'_> {
    /// Each value by its key, such as `damage_physical`. A ship's slots and intrinsic outfits are left out.
    pub(super) fn fields(&self) -> BTreeMap<String, Leaf> {
        let mut fields = BTreeMap::new();
        if let Some((element, kind)) = self.element.zip(Kind::of(&self.origin().path)) {
            let scope = Scope::of(element, self.catalogue.era_of(self.origin()));
            add_members(&mut fields, element, kind.row(), "", scope);
        }
        fields
    }
}

fn add_members(fields: &mut BTreeMap<String, Leaf>, element: &Element, row: &Field, prefix: &str, scope: Scope) {
    let attributes = element.attributes.iter().map(|it| (format!("@{}", it.name), &it.value, None));
    let children = element.children.iter().map(|child| (child.name.clone(), &child.text, Some(child)));
    for (name, text, child) in attributes.chain(children) {
        let Some(member) = row.member(&name, scope).or_else(|| row.member_of_other_eras(&name, scope)) else {
            continue;
        };
        if matches!(member.name, "slots" | "intrinsics" | "lua_inline") || (prefix.is_empty() && name == "@name") {
            continue;
        }
        // A value goes by its latest name, so that an upgrade changes none.
        let latest = member.other_name.filter(|_| !member.eras.contains(Era::LATEST)).unwrap_or(member.bare_name());
        let key = match latest {
            _ if PLAIN_GROUPS.contains(&latest) => String::new(),
            // Each `tag` goes by the name of its group.
            _ if member.repeats && prefix.strip_suffix("s_") == Some(latest) => format!("{latest} list"),
            _ => format!("{prefix}{latest}"),
        };
        match (member.value, number::exact(text)) {
            (Value::Group, _) => {}
            (Value::Number | Value::Whole, Some(value)) if !member.repeats => {
                fields.insert(key.clone(), Leaf::Number { value, default: member.default.parse().unwrap_or(0.0) });
            }
            (value, _) => {
                let referent = if let Value::Name(referent) = value { Some(referent) } else { None };
                if let Leaf::Text(all, _) = fields.entry(key.clone()).or_insert(Leaf::Text(Vec::new(), referent)) {
                    all.push(if matches!(value, Value::Flag) {
                        "yes".to_owned()
                    } else {
                        Vec::from_iter(text.split_whitespace()).join(" ")
                    });
                }
            }
        }
        let inner = if key.is_empty() { key } else { format!("{key}_") };
        child.filter(|_| !member.repeats).inspect(|child| add_members(fields, child, member, &inner, scope));
    }
}

impl Versions<'_> {
    /// A sentence on each difference that is not a number. A name that only follows a renaming is none.
    pub(super) fn details(&self, old: &Entry, new: &Entry) -> Vec<String> {
        let [before, after] = [old, new].map(Entry::fields);
        let texts = |fields: &BTreeMap<String, Leaf>, key: &String, is_old: bool| {
            let Some(Leaf::Text(texts, referent)) = fields.get(key) else { return String::new() };
            // A family and a display name may repeat a ship's name.
            let kind = referent.unwrap_or(old.thing.kind);
            let kind = if kind == Referent::Licence { Referent::Outfit } else { kind };
            Vec::from_iter(texts.iter().map(|text| if is_old { self.pairing.new_name(kind, text) } else { text }))
                .join(", ")
        };
        // Where a model lies is nothing to a player, and renaming its family writes that out.
        let keys = BTreeSet::from_iter(before.keys().chain(after.keys()).filter(|key| *key != "base_type_path"));
        let detail = |key: &String| {
            let (was, now) = (texts(&before, key, true), texts(&after, key, false));
            let is_same =
                was == now || matches!(before.get(key), Some(Leaf::Text(texts, _)) if texts.join(", ") == now);
            let (key, is_short) = (key.replace('_', " "), was.len().max(now.len()) <= SHORT);
            Some(match (was.is_empty(), now.is_empty()) {
                _ if is_same => return None,
                _ if !is_short => format!("Its {key} has changed"),
                (true, _) => format!("Its {key} is now {now}"),
                (_, true) => format!("Its {key} is no longer {was}"),
                _ => format!("Its {key} is now {now}, and was {was}"),
            })
        };
        let mut details = Vec::from_iter(keys.into_iter().filter_map(detail));
        if new.thing.kind == Referent::Ship {
            details
                .extend(self.details_of_slots([old, new].map(|it| &*it.catalogue.definitions.ships[&it.thing.name])));
        }
        details
    }

    fn details_of_slots(&self, [old, new]: [&Ship; 2]) -> Vec<String> {
        let slots = |ship: &Ship| {
            let prop = |prop: &At<String>| format!(" for {}", self.pairing.new_name(Referent::SlotProperty, prop));
            let each = ship.slots.iter().map(|slot| {
                format!(
                    "a {} {} slot{}",
                    slot.size.name(),
                    slot.id.kind.name(),
                    slot.prop.as_ref().map(prop).unwrap_or_default()
                )
            });
            Vec::from_iter(each)
        };
        let stock = |ship: &Ship| {
            let names = ship.slots.iter().flat_map(|slot| &slot.stock).chain(&ship.intrinsics);
            Vec::from_iter(names.map(|name| self.pairing.new_name(Referent::Outfit, name).to_owned()))
        };
        let mut details = Vec::new();
        for (gains, loses, [before, after]) in [
            ("It gains", "It loses", [old, new].map(slots)),
            ("It now comes with", "It no longer comes with", [old, new].map(stock)),
        ] {
            details.extend(surplus(&after, &before).map(|items| format!("{gains} {items}")));
            details.extend(surplus(&before, &after).map(|items| format!("{loses} {items}")));
        }
        let [before, after] = [old, new].map(|ship| Vec::from_iter(ship.weapon_slots().map(|slot| slot.mount)));
        details.extend((before.len() == after.len() && before != after).then(|| "Its mounts have moved".to_owned()));
        details
    }
}

/// Those of `items` that `others` does not have as many of, as words.
fn surplus(items: &[String], others: &[String]) -> Option<String> {
    let count = |all: &[String], item: &String| all.iter().filter(|other| *other == item).count();
    let words = BTreeSet::from_iter(items).into_iter().filter_map(|item| {
        match count(items, item).saturating_sub(count(others, item)) {
            0 => None,
            1 => Some(item.clone()),
            more => Some(format!("{item} × {more}")),
        }
    });
    words.reduce(|all, one| format!("{all}, {one}"))
}
