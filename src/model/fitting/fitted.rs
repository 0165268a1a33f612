//! A hull with outfits in its slots, and the rules for what fits where.

use std::sync::Arc;

use super::{Caveat, Fit, Place, Tuning};
use crate::{
    base::diagnostic::{Diagnostic, quoted},
    data::{
        catalogue::Catalogue,
        naev::{
            DamageType, Definitions, Kind, Outfit, Rules, Ship, Slot, SlotId, SlotProperty, StatTerm, Switch, Weapon,
        },
        scripts::{Libraries, Library},
    },
};

#[derive(Clone, Debug)]
pub(crate) struct Fitted {
    pub ship: Arc<Ship>,
    pub rules: Rules,
    /// In the order that the game adds them up.
    pub slots: Vec<FittedSlot>,
    pub intrinsics: Vec<Arc<Outfit>>,
    /// Tonnes asked for, which may be more than the hold takes.
    pub cargo: f64,
    /// What the sandbox lends a ship that could not otherwise be flown.
    pub lent: Vec<StatTerm>,
    pub tuning: Tuning,
    pub libraries: Libraries,
    pub scripts: Arc<ScriptReport>,
}

#[cfg(feature = "engine")]
pub(crate) struct Switchable<'a> {
    pub slot: SlotId,
    pub outfit: &'a Outfit,
    pub by_script: bool,
    pub bit: u32,
}

/// How a ship's scripts fared as it was fitted.
#[derive(Clone, Debug, Default)]
pub(crate) struct ScriptReport {
    pub findings: Vec<Diagnostic>,
    /// Why each script that failed may have left the figures wrong.
    pub doubts: Vec<(Place, String)>,
    /// What went wrong in a second `init` or the first `update`, which `check` does not judge.
    pub later_findings: Vec<Diagnostic>,
    /// What a second `init` changes, and what the first `update` does.
    pub second_init: Option<Caveat>,
    pub first_update: Option<Caveat>,
    /// Each slot that a script emptied, and why.
    pub removals: Vec<(SlotId, String)>,
    /// How many of the ship's intrinsic outfits, at the end of the list, its scripts gave it.
    pub granted: usize,
    /// Whether any has a hook that runs in flight.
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
    /// Whether a file that cannot be read may be the one that defines what should be here.
    pub is_unreadable: bool,
}

impl FittedSlot {
    pub fn empty(slot: &Slot, definitions: &Definitions, rules: &Rules) -> Self {
        let unless_taken = |flag: Option<bool>| flag.or((!rules.slots_take_flags).then_some(false));
        Self {
            slot: Slot {
                required: unless_taken(slot.required),
                exclusive: unless_taken(slot.exclusive),
                ..slot.clone()
            },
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

    /// The property's name for people.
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

    /// Whether its outfit counts as part of the hull when heat spreads.
    pub fn is_core(&self) -> bool {
        self.property_says(|property| property.required)
    }

    /// Its property's tags. Without the base game's slot files, the words of the property's name have to tell.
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

impl Catalogue {
    /// `ship` with the outfits of `fit` in its slots, before any script has run.
    pub(crate) fn slotted(&self, ship: &Arc<Ship>, fit: &Fit) -> Fitted {
        let definitions = &self.definitions;
        let outfit = |name: &str| definitions.outfits.get(name).cloned();
        let (rules, library) = (self.rules_of(ship), self.libraries.of(ship.name.at.origin()));
        let slots = ship.slots.iter().map(|slot| {
            let slot = &slot.sized(ship.class(), &rules);
            let stock = slot.stock.as_ref().map(|name| &name.value);
            let wanted = fit.slots.get(&slot.id).or(stock).filter(|name| !name.is_empty()).cloned();
            let fitted = wanted.as_deref().and_then(outfit);
            FittedSlot {
                weapon: fitted.as_ref().and_then(|outfit| definitions.weapon(outfit)).map(Arc::new),
                is_unreadable: wanted
                    .as_deref()
                    .is_some_and(|name| self.unreadable_sources(Kind::Outfit, name, fitted.is_none()).next().is_some()),
                outfit: fitted,
                wanted,
                stock: stock.and_then(|name| outfit(name)),
                ..FittedSlot::empty(slot, &library.definitions, &rules)
            }
        });
        let intrinsics = ship.intrinsics.iter().filter_map(|name| outfit(name)).collect();
        Fitted {
            slots: slots.collect(),
            intrinsics,
            cargo: fit.cargo,
            rules,
            ship: ship.clone(),
            lent: Vec::new(),
            tuning: Tuning::default(),
            libraries: self.libraries.clone(),
            scripts: Arc::default(),
        }
    }
}

impl Fitted {
    /// The one that holds for its hull.
    pub fn library(&self) -> &Arc<Library> {
        self.libraries.of(self.ship.name.at.origin())
    }

    /// The kind of damage that `outfit` deals by this `name`.
    pub fn damage_type(&self, outfit: &Outfit, name: &str) -> DamageType {
        self.libraries.of(outfit.name.at.origin()).definitions.damage_type(name)
    }

    pub fn slot(&self, id: SlotId) -> Option<&FittedSlot> {
        self.slots.iter().find(|slot| slot.id() == id)
    }

    pub fn outfits(&self) -> impl Iterator<Item = (&FittedSlot, &Arc<Outfit>)> {
        self.slots.iter().filter_map(|slot| Some((slot, slot.outfit.as_ref()?)))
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

    /// The switch that `outfit`'s file gives it. A script takes the place of a modification's.
    pub fn plain_switch(&self, place: Place, outfit: &Outfit) -> Option<Switch> {
        outfit.switch().filter(|_| outfit.afterburner().is_some() || !self.tuning.scripted.contains_key(&place))
    }

    /// The outfits that a pilot switches, but for afterburners, in the order of their bits in the controls.
    #[cfg(feature = "engine")]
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
    #[cfg(feature = "engine")]
    pub fn pinned(&self) -> Fit {
        Fit {
            cargo: self.cargo,
            slots: self.slots.iter().map(|slot| (slot.id(), slot.wanted.clone().unwrap_or_default())).collect(),
        }
    }

    /// This fit with nothing in any slot that can be emptied and that `empties` picks.
    #[cfg(feature = "engine")]
    pub fn stripped(&self, empties: impl Fn(&FittedSlot) -> bool) -> Fit {
        self.slots
            .iter()
            .filter(|slot| !slot.is_locked() && empties(slot))
            .fold(self.pinned(), |fit, slot| fit.with(slot.id(), ""))
    }

    /// Why `outfit` cannot replace what is in `slot`, given the rest of the ship.
    pub fn refusal(&self, slot: &FittedSlot, outfit: &Outfit) -> Option<String> {
        if slot.is_locked() {
            return Some("the slot is locked".to_owned());
        }
        slot.misfit(outfit).or_else(|| self.clash(slot, outfit))
    }

    /// Why a player cannot put `outfit` in `slot` beside the other outfits. A ship that is sold so still flies.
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
