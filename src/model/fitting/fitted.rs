//! A hull with outfits in its slots, and the rules for what fits where.

use super::{Caveat, Fit, Place, Tuning};
use crate::data::{
    naev::{DamageType, Definitions, Kind, Slot, SlotProperty, StatTerm, Switch, Weapon},
    prelude::*,
    scripts::{Libraries, Library},
};

/// A ship with its outfits in place, from which its [`Figures`](super::Figures) are worked out.
#[derive(Clone, Debug)]
pub(crate) struct Fitted {
    pub ship: Arc<Ship>,
    pub rules: Rules,
    /// The slots, in the order in which the game adds up their outfits' stats.
    pub slots: Vec<FittedSlot>,
    pub intrinsics: Vec<Arc<Outfit>>,
    /// The fit that was asked for. Its cargo may be more than the hold takes.
    pub fit: Arc<Fit>,
    /// The stats of a stand-in engine or battery, for a ship that could not otherwise be flown.
    pub lent: Vec<StatTerm>,
    pub tuning: Tuning,
    pub libraries: Libraries,
    pub scripts: Arc<ScriptReport>,
}

/// An outfit that the pilot can switch on and off.
pub(crate) struct Switchable<'a> {
    pub slot: SlotId,
    pub outfit: &'a Outfit,
    pub by_script: bool,
    /// Its bit in `Controls::presses` if it is switched `by_script`, and otherwise in `Controls::switches`.
    pub bit: u32,
}

/// What happened when a ship's scripts were run during fitting.
#[derive(Clone, Debug, Default)]
pub(crate) struct ScriptReport {
    pub findings: Vec<Diagnostic>,
    /// Why each script that failed may have left the figures wrong.
    pub doubts: Vec<(Place, String)>,
    /// What went wrong in a second `init` or the first `update`, which `check` does not judge.
    pub later_findings: Vec<Diagnostic>,
    /// The figures that a second `init` would change.
    pub second_init: Option<Caveat>,
    /// The tuning as it was before the first `update`, which the figures count but a flight has yet to run.
    pub before_update: Option<Tuning>,
    /// The slots that scripts filled.
    pub additions: Vec<SlotId>,
    /// Each slot that a script emptied, and why.
    pub removals: Vec<(SlotId, String)>,
    /// How many of the ship's intrinsic outfits, at the end of the list, its scripts gave it.
    pub granted: usize,
    /// Whether any of the scripts does something in flight, so that the simulation must run them.
    pub acts_in_flight: bool,
}

#[derive(Clone, Debug)]
pub(crate) struct FittedSlot {
    pub slot: Slot,
    property: Option<Arc<SlotProperty>>,
    pub stock: Option<Arc<Outfit>>,
    /// The name of what should be here, even if no such outfit is known.
    pub wanted: Option<String>,
    pub outfit: Option<Arc<Outfit>>,
    pub weapon: Option<Arc<Weapon>>,
    /// Whether the wanted outfit may be defined in a file that could not be read.
    pub is_unreadable: bool,
}

impl FittedSlot {
    pub fn empty(slot: &Slot, definitions: &Definitions, rules: &Rules) -> Self {
        // In an era that takes no flags from a slot's property, a flag that the slot does not give is off.
        let or_default = |flag: Option<bool>| flag.or((!rules.slots_take_flags).then_some(false));
        let [required, exclusive] = [slot.required, slot.exclusive].map(or_default);
        Self {
            slot: Slot { required, exclusive, ..slot.clone() },
            property: slot.prop.as_ref().and_then(|prop| definitions.slots.get(prop.as_str())).cloned(),
            stock: None,
            wanted: None,
            outfit: None,
            weapon: None,
            is_unreadable: false,
        }
    }

    pub fn id(&self) -> SlotId {
        self.slot.id
    }

    pub fn prop(&self) -> Option<&str> {
        self.slot.prop.as_ref().map(|prop| prop.as_str())
    }

    /// The slot property's name as it is shown to users.
    pub fn prop_display(&self) -> Option<&str> {
        self.property.as_ref().and_then(|property| property.display.as_deref()).or(self.prop())
    }

    fn property_says(&self, flag: fn(&SlotProperty) -> bool) -> bool {
        self.property.as_deref().is_some_and(flag)
    }

    pub fn is_exclusive(&self) -> bool {
        self.slot.exclusive.unwrap_or(self.property_says(|property| property.exclusive))
    }

    pub fn is_required(&self) -> bool {
        self.slot.required.unwrap_or(self.is_core())
    }

    pub fn is_locked(&self) -> bool {
        self.slot.locked.unwrap_or(self.property_says(|property| property.locked))
    }

    /// Whether this is a core slot. A core's mass counts towards the hull's heat capacity.
    pub fn is_core(&self) -> bool {
        self.property_says(|property| property.required)
    }

    /// The tags of the slot's property. Without the game's slot files, the words of the property's name serve as tags.
    pub fn tags(&self) -> Vec<&str> {
        match self.property.as_ref().filter(|property| !property.name.at.origin().built_in) {
            Some(property) => property.tags.iter().map(String::as_str).collect(),
            None => self.prop().into_iter().flat_map(|prop| prop.split('_')).collect(),
        }
    }

    /// The name of an outfit that should be here but is not in the data.
    pub fn missing(&self) -> Option<&str> {
        self.wanted.as_deref().filter(|_| self.outfit.is_none())
    }

    /// Why `outfit` cannot go here, if it cannot.
    pub fn misfit(&self, outfit: &Outfit) -> Option<String> {
        let kind = self.id().kind;
        let size = self.slot.size;
        let props = [&outfit.prop, &outfit.prop_extra].map(|prop| prop.as_ref().map(|prop| prop.as_str()));
        let props_match = self.prop() == props[0] || (self.prop().is_some() && self.prop() == props[1]);
        match outfit.slot {
            None => Some("it is not something that goes in a slot".to_owned()),
            Some(needed) if needed != kind => {
                Some(format!("it needs a {} slot, and this is a {} slot", needed.name(), kind.name()))
            }
            _ if outfit.size > size => Some(format!("it is {}, and the slot is {}", outfit.size.name(), size.name())),
            _ if props_match => None,
            _ => match props[0] {
                Some(prop) => Some(format!("it needs a slot with the property {}", quoted(prop))),
                None => self
                    .is_exclusive()
                    .then(|| format!("the slot takes only {} outfits", quoted(self.prop().unwrap_or_default()))),
            },
        }
    }
}

impl Fitted {
    /// `ship` with the outfits of `fit` in its slots, before any script has run.
    pub fn before_scripts(catalogue: &Catalogue, ship: &Arc<Ship>, fit: &Fit) -> Self {
        let is_unreadable =
            |name: &str, is_missing| catalogue.unreadable_sources(Kind::Outfit, name, is_missing).next().is_some();
        Self::slotted(&catalogue.libraries, catalogue.rules_of(ship), ship, fit, is_unreadable)
    }

    /// Another stock ship under this one's data and rules, before any script has run.
    pub fn sibling(&self, ship: &Arc<Ship>) -> Self {
        Self::slotted(&self.libraries, self.rules, ship, &Fit::default(), |_, _| false)
    }

    /// The ship as it starts a flight, which is before its scripts' first `update`.
    pub fn at_start(&self) -> Self {
        let mut ship = self.clone();
        if self.scripts.before_update.is_some() {
            ship.tuning = Arc::make_mut(&mut ship.scripts).before_update.take().unwrap_or_default();
        }
        ship
    }

    /// `is_unreadable` is given an outfit's name and whether it is missing.
    fn slotted(
        libraries: &Libraries,
        rules: Rules,
        ship: &Arc<Ship>,
        fit: &Fit,
        is_unreadable: impl Fn(&str, bool) -> bool,
    ) -> Self {
        let definitions = &libraries.whole.definitions;
        let outfit = |name: &str| definitions.outfits.get(name).cloned();
        let library = libraries.of(ship.name.at.origin());
        let slots = ship.slots.iter().map(|slot| {
            let slot = &slot.sized(ship.class(), &rules);
            let stock = slot.stock.as_ref().map(|name| &name.value);
            let wanted = fit.slots.get(&slot.id).or(stock).filter(|name| !name.is_empty()).cloned();
            let fitted = wanted.as_deref().and_then(outfit);
            FittedSlot {
                weapon: fitted.as_ref().and_then(|outfit| definitions.weapon_under(outfit, &rules)).map(Arc::new),
                is_unreadable: wanted.as_deref().is_some_and(|name| is_unreadable(name, fitted.is_none())),
                outfit: fitted,
                wanted,
                stock: stock.and_then(|name| outfit(name)),
                ..FittedSlot::empty(slot, &library.definitions, &rules)
            }
        });
        let intrinsics = ship.intrinsics.iter().map(|name| &name.value).chain(&fit.intrinsics).take(limits::SLOTS);
        Self {
            slots: slots.collect(),
            intrinsics: intrinsics.filter_map(|name| outfit(name)).collect(),
            fit: Arc::new(fit.clone()),
            rules,
            ship: ship.clone(),
            lent: Vec::new(),
            tuning: Tuning::default(),
            libraries: libraries.clone(),
            scripts: Arc::default(),
        }
    }

    /// The scripts and definitions that apply to the ship's hull.
    pub fn library(&self) -> &Arc<Library> {
        self.libraries.of(self.ship.name.at.origin())
    }

    /// The damage type called `name`, as it is defined for the data that `outfit` comes from.
    pub fn damage_type(&self, outfit: &Outfit, name: &str) -> DamageType {
        self.libraries.of(outfit.name.at.origin()).definitions.damage_type(name)
    }

    pub fn slot(&self, id: SlotId) -> Option<&FittedSlot> {
        self.slots.iter().find(|slot| slot.id() == id)
    }

    pub fn outfits(&self) -> impl Iterator<Item = (&FittedSlot, &Arc<Outfit>)> {
        self.slots.iter().filter_map(|slot| Some((slot, slot.outfit.as_ref()?)))
    }

    /// Each fitted weapon, with the outfit that it is.
    pub fn weapons(&self) -> impl Iterator<Item = (&Arc<Weapon>, &Arc<Outfit>)> {
        self.outfits().filter_map(|(slot, outfit)| Some((slot.weapon.as_ref()?, outfit)))
    }

    /// The outfit in each slot, and then each intrinsic one.
    pub fn places(&self) -> impl Iterator<Item = (Place, &Arc<Outfit>)> {
        let intrinsics = self.intrinsics.iter().enumerate().map(|(index, outfit)| (Place::Intrinsic(index), outfit));
        self.outfits().map(|(slot, outfit)| (Place::Slot(slot.id()), outfit)).chain(intrinsics)
    }

    pub fn outfit_at(&self, place: Place) -> Option<&Arc<Outfit>> {
        match place {
            Place::Hull => None,
            Place::Slot(id) => self.slot(id)?.outfit.as_ref(),
            Place::Intrinsic(index) => self.intrinsics.get(index),
        }
    }

    /// The name of the outfit in `place`, or of the ship.
    pub fn name_at(&self, place: Place) -> Option<&str> {
        if place == Place::Hull { Some(&self.ship.name) } else { Some(&self.outfit_at(place)?.name) }
    }

    /// The on and off timing that `outfit`'s XML gives it. A script overrides that, except on an afterburner.
    pub fn plain_switch(&self, place: Place, outfit: &Outfit) -> Option<Switch> {
        outfit.switch().filter(|_| outfit.afterburner().is_some() || !self.tuning.scripted.contains_key(&place))
    }

    /// The outfits that the pilot can switch, except afterburners, in the order of their bits in the controls.
    pub fn switchable(&self) -> impl Iterator<Item = Switchable<'_>> {
        let of_kind = move |by_script: bool| {
            self.outfits().filter_map(move |(slot, outfit)| {
                let place = Place::Slot(slot.id());
                let has_switch = match self.tuning.scripted.get(&place) {
                    Some(setting) => by_script && setting.has_switch,
                    None => !by_script && outfit.switch().is_some() && outfit.afterburner().is_none(),
                };
                has_switch.then_some((slot.id(), outfit, by_script))
            })
        };
        let all = of_kind(false).chain(of_kind(true)).zip(0..u32::BITS);
        all.map(|((slot, outfit, by_script), bit)| Switchable { slot, outfit, by_script, bit })
    }

    /// This fit with every slot stated, so that it stays the same if the stock outfits change.
    pub fn pinned(&self) -> Fit {
        let slots = self.slots.iter().map(|slot| (slot.id(), slot.wanted.clone().unwrap_or_default()));
        Fit { slots: slots.collect(), ..Fit::clone(&self.fit) }
    }

    /// This fit with nothing in any slot that can be emptied and that `empties` picks.
    pub fn stripped(&self, empties: impl Fn(&FittedSlot) -> bool) -> Fit {
        let emptied = self.slots.iter().filter(|slot| !slot.is_locked() && empties(slot));
        emptied.fold(self.pinned(), |fit, slot| fit.with(slot.id(), ""))
    }

    /// Why `outfit` cannot replace what is in `slot`, given the rest of the ship.
    pub fn refusal(&self, slot: &FittedSlot, outfit: &Outfit) -> Option<String> {
        if slot.is_locked() {
            return Some("the slot is locked".to_owned());
        }
        slot.misfit(outfit).or_else(|| self.clash(slot, outfit))
    }

    /// Why `outfit` cannot go in `slot` because of the `limit` of another outfit. The game refuses this only when a
    /// player equips the ship, so a stock ship with such a clash still flies.
    pub fn clash(&self, slot: &FittedSlot, outfit: &Outfit) -> Option<String> {
        let others = self.outfits().filter(|(other, _)| other.id() != slot.id()).map(|(_, other)| other);
        let rival = others.chain(&self.intrinsics).find(|other| outfit.limit.is_some() && outfit.limit == other.limit);
        rival.map(|rival| format!("it cannot be carried together with {}", quoted(&rival.name)))
    }

    /// The first slot that takes `outfit`, among those that are `available`.
    pub fn place_for(&self, outfit: &Outfit, available: impl Fn(&FittedSlot) -> bool) -> Option<SlotId> {
        self.slots.iter().find(|slot| available(slot) && self.refusal(slot, outfit).is_none()).map(FittedSlot::id)
    }
}
