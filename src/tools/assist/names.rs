//! The names that make sense at one place, such as the outfits that fit a slot.

use super::Question;
use crate::{
    base::diagnostic::{At, rounded},
    data::{
        art::picture::EXTENSIONS,
        naev::{Era, ModelName, Outfit, Point, Purpose, Referent, Size, Slot, SlotId, SlotKind},
    },
    model::fitting::FittedSlot,
};

impl<'a> Question<'a> {
    /// Each name for `referent` in `tag`, with a few words on what it names.
    pub(super) fn names(&self, tag: usize, referent: Referent) -> Vec<(&'a str, Option<String>)> {
        let catalogue = self.catalogue;
        let own_name = self.cursor.attribute(tag, "name").filter(|_| self.cursor.name(tag) == self.root.name);
        let offered = catalogue.offered_to(&self.origin);
        let is_offered = |name: &&str| {
            own_name.as_deref() != Some(*name)
                && catalogue.place_of(referent, name).is_none_or(|at| offered(at.origin()))
        };
        let mut names = match referent {
            Referent::Body => self.bodies(tag),
            _ => catalogue.names_of(referent).into_iter().filter(is_offered).collect(),
        };
        // 0.8 adds the extension itself.
        if matches!(referent, Referent::Image(_)) && self.scope.era == Era::V0_8 {
            names = names.into_iter().filter_map(|name| name.strip_suffix(".png")).collect();
        }
        names.dedup();
        if referent != Referent::Outfit {
            return names.into_iter().map(|name| (name, None)).collect();
        }
        let slot = self.slot(tag);
        let wants_ammunition = self.cursor.name(tag) == "ammo";
        let suits = |outfit: &Outfit| match &slot {
            Some(slot) => slot.misfit(outfit).is_none(),
            None => matches!(outfit.purpose, Purpose::Ammunition(_)) == wants_ammunition,
        };
        let outfits = names.into_iter().filter_map(|name| Some((name, catalogue.definitions.outfits.get(name)?)));
        outfits.filter(|(_, outfit)| suits(outfit)).map(|(name, outfit)| (name, Some(in_brief(outfit)))).collect()
    }

    /// The slot that `tag` is, going by its attributes as they are now typed.
    fn slot(&self, tag: usize) -> Option<FittedSlot> {
        let Self { catalogue, cursor, .. } = self;
        let at = self.origin.location();
        let written = cursor.attribute(tag, "size").unwrap_or_default();
        let size = [Size::Small, Size::Medium, Size::Large]
            .into_iter()
            .find(|size| size.name().eq_ignore_ascii_case(&written));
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

    /// The sheets and models that a ship can name in `tag`.
    fn bodies(&self, tag: usize) -> Vec<&'a str> {
        let catalogue = self.catalogue;
        let offered = catalogue.offered_to(&self.origin);
        let is_offered = move |path: &&str| catalogue.layers.origin(path).is_some_and(|origin| offered(&origin));
        let files = |folder| catalogue.layers.list(folder).into_iter().filter(is_offered);
        let is_picture = |path: &&str| path.rsplit_once('.').is_some_and(|(_, ending)| EXTENSIONS.contains(&ending));
        if !self.cursor.name(tag).eq_ignore_ascii_case("gfx") {
            return files("gfx/ship/").filter(is_picture).filter_map(|path| path.strip_prefix("gfx/")).collect();
        }
        let stem = |path: &'a str| Some(path.rsplit('/').next()?.rsplit_once('.')?.0);
        let sheets = files("gfx/ship/").filter(is_picture).filter_map(stem);
        let sheets = sheets.filter(|stem| !stem.ends_with("_engine") && !stem.ends_with("_comm"));
        let reads_models = self.scope.era.rules().model_name != ModelName::NoModels;
        let models = files("gfx/ship3d/").filter(|path| reads_models && path.ends_with(".gltf")).filter_map(stem);
        let mut all: Vec<&str> = sheets.chain(models).collect();
        all.sort_unstable();
        all
    }
}

/// Such as "small weapon, 3 t, -4 CPU, 9000 credits".
pub(super) fn in_brief(outfit: &Outfit) -> String {
    let slot = outfit.slot.map(|kind| format!("{} {}", outfit.size.name(), kind.name()));
    let cpu = outfit.cpu.as_ref().map_or(0.0, |cpu| cpu.value);
    let amounts = [(outfit.mass(), "t"), (cpu, "CPU"), (outfit.price, "credits")].into_iter();
    let amounts =
        amounts.filter(|(amount, _)| *amount != 0.0).map(|(amount, unit)| format!("{} {unit}", rounded(amount, 2)));
    slot.into_iter().chain(amounts).collect::<Vec<_>>().join(", ")
}
