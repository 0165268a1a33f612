//! A hull with outfits in its slots, and the rules for what fits where.

use std::sync::Arc;

use super::{Figures, Fit};
use crate::{
    base::diagnostic::quoted,
    data::{
        catalogue::Catalogue,
        naev::{Kind, Outfit, Rules, Ship, Slot, SlotId, SlotProperty, Weapon},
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
    pub fn id(&self) -> SlotId {
        self.slot.id
    }

    pub fn prop(&self) -> Option<&str> {
        self.slot.prop.as_ref().map(|prop| prop.as_str())
    }

    /// The property's name for people.
    #[cfg(feature = "engine")]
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

    /// Without the base game's slot files, the property's name has to tell.
    pub(super) fn is_secondary(&self) -> bool {
        self.property
            .as_ref()
            .map_or(self.prop().is_some_and(|prop| prop.ends_with("_secondary")), |property| property.secondary)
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
    /// The figures of a ship with its stock outfits.
    pub fn figures(&self, ship: &str) -> Option<Figures> {
        Some(self.fitted(self.definitions.ships.get(ship)?, &Fit::default()).figures())
    }

    pub(crate) fn fitted(&self, ship: &Arc<Ship>, fit: &Fit) -> Fitted {
        let definitions = &self.definitions;
        let outfit = |name: &str| definitions.outfits.get(name).cloned();
        let rules = self.rules_of(ship);
        let slots = ship.slots.iter().map(|slot| {
            let slot = &slot.sized(ship.class(), &rules);
            let stock = slot.stock.as_ref().map(|name| &name.value);
            let wanted = fit.slots.get(&slot.id).or(stock).filter(|name| !name.is_empty()).cloned();
            let fitted = wanted.as_deref().and_then(outfit);
            FittedSlot {
                slot: if rules.slots_take_flags {
                    slot.clone()
                } else {
                    Slot {
                        required: slot.required.or(Some(false)),
                        exclusive: slot.exclusive.or(Some(false)),
                        ..slot.clone()
                    }
                },
                property: slot.prop.as_ref().and_then(|prop| definitions.slots.get(prop.as_str())).cloned(),
                stock: stock.and_then(|name| outfit(name)),
                weapon: fitted.as_ref().and_then(|outfit| definitions.weapon(outfit)).map(Arc::new),
                is_unreadable: wanted
                    .as_deref()
                    .is_some_and(|name| self.unreadable_sources(Kind::Outfit, name, fitted.is_none()).next().is_some()),
                outfit: fitted,
                wanted,
            }
        });
        let intrinsics = ship.intrinsics.iter().filter_map(|name| outfit(name)).collect();
        Fitted { slots: slots.collect(), intrinsics, cargo: fit.cargo, rules, ship: ship.clone() }
    }
}

impl Fitted {
    pub fn slot(&self, id: SlotId) -> Option<&FittedSlot> {
        self.slots.iter().find(|slot| slot.id() == id)
    }

    pub fn outfits(&self) -> impl Iterator<Item = (&FittedSlot, &Arc<Outfit>)> {
        self.slots.iter().filter_map(|slot| Some((slot, slot.outfit.as_ref()?)))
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
        others.chain(&self.intrinsics).find_map(|other| {
            let same_core = outfit.prop.as_deref().is_some() && outfit.prop.as_deref() == other.prop.as_deref();
            let clashes =
                (outfit.limit.is_some() && outfit.limit == other.limit) || (same_core && (outfit.alone || other.alone));
            clashes.then(|| format!("it cannot be carried together with {}", quoted(&other.name)))
        })
    }

    /// The first slot that takes `outfit`, among those that are `available`.
    pub fn place_for(&self, outfit: &Outfit, available: impl Fn(&FittedSlot) -> bool) -> Option<SlotId> {
        self.slots.iter().find(|slot| available(slot) && self.refusal(slot, outfit).is_none()).map(FittedSlot::id)
    }
}
