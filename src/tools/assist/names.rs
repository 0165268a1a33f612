//! Lists the names that make sense at one place, such as the outfits that fit a slot.

use super::Question;
use crate::{
    data::naev::{Size, Slot},
    model::fitting::FittedSlot,
    tools::prelude::*,
};

impl<'a> Question<'a> {
    /// Each name for `referent` in `tag`, with a few words on what it names.
    pub(super) fn names(&self, tag: usize, referent: Referent) -> Vec<(&'a str, Option<String>)> {
        let catalogue = self.catalogue;
        let own_name = self.cursor.attribute(tag, "name").filter(|_| self.cursor.name(tag) == self.root.name);
        let mut names = catalogue.names_for(referent, self.cursor.name(tag), &self.origin, self.scope.era);
        names.retain(|name| own_name.as_deref() != Some(*name));
        if referent != Referent::Outfit {
            return names.into_iter().map(|name| (name, None)).collect();
        }
        let slot = self.slot(tag);
        let suits = |outfit: &Outfit| slot.as_ref().is_none_or(|slot| slot.misfit(outfit).is_none());
        let outfits = names.into_iter().filter_map(|name| Some((name, catalogue.definitions.outfits.get(name)?)));
        outfits.filter(|(_, outfit)| suits(outfit)).map(|(name, outfit)| (name, Some(in_brief(outfit)))).collect()
    }

    /// The slot that `tag` is, going by its attributes as they are now typed.
    fn slot(&self, tag: usize) -> Option<FittedSlot> {
        let Self { catalogue, cursor, .. } = self;
        let at = self.origin.location();
        let size = cursor.attribute(tag, "size").and_then(|size| Size::named(&size));
        let prop = cursor.attribute(tag, "prop").filter(|prop| !prop.is_empty());
        let slot = Slot {
            id: SlotId { kind: SlotKind::named(cursor.name(tag))?, index: 0 },
            size: size.unwrap_or_default(),
            states_size: size.is_some(),
            prop: prop.map(|prop| At { value: prop.into_owned(), at: at.clone() }),
            exclusive: cursor.attribute(tag, "exclusive").map(|flag| flag.parse::<i32>().is_ok_and(|flag| flag != 0)),
            at,
            name: None,
            required: None,
            locked: None,
            mount: Point::default(),
            stock: None,
        };
        let class = cursor.find("class").map(|class| cursor.value(&cursor.tags[class].content).into_owned());
        let class = class.or_else(|| Some(self.ship()?.class().to_owned())).unwrap_or_default();
        let rules = catalogue.definitions.rules(self.scope.era);
        Some(FittedSlot::empty(&slot.sized(&class, &rules), &catalogue.definitions, &rules))
    }
}

/// An outfit in one line, such as "small weapon, 3 t, -4 CPU, 9000 credits".
pub(super) fn in_brief(outfit: &Outfit) -> String {
    let slot = outfit.slot.map(|kind| format!("{} {}", outfit.size.name(), kind.name()));
    let cpu = outfit.cpu.as_ref().map_or(0.0, |cpu| cpu.value);
    let amounts = [(outfit.mass(), "t"), (cpu, "CPU"), (outfit.price, "credits")].into_iter();
    let amounts =
        amounts.filter(|(amount, _)| *amount != 0.0).map(|(amount, unit)| format!("{} {unit}", rounded(amount, 2)));
    slot.into_iter().chain(amounts).collect::<Vec<_>>().join(", ")
}
