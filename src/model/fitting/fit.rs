//! A fit: how a ship's outfits and cargo differ from stock.

use serde::{Deserialize, Serialize};

use crate::data::{catalogue::NameError, prelude::*};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Fit {
    /// The cargo to load, in tonnes.
    pub cargo: f64,
    /// An outfit's name, or an empty string for an empty slot. Any other slot keeps its stock outfit.
    pub slots: BTreeMap<SlotId, String>,
    /// Outfits that take no slot, beyond the hull's own, such as a bioship's skills.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub intrinsics: Vec<String>,
    /// The fits of the fighters in the ship's bays, by their names. Any other fighter is stock.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub fighters: BTreeMap<String, Fit>,
}

impl Fit {
    pub fn is_stock(&self) -> bool {
        *self == Self::default()
    }

    pub fn with(mut self, slot: SlotId, outfit: &str) -> Self {
        self.slots.insert(slot, outfit.to_owned());
        self
    }

    /// This fit with the name that `name_of` gives for each outfit and fighter.
    pub fn renamed(&self, name_of: &dyn Fn(Referent, &str) -> String) -> Self {
        let outfit = |name: &String| name_of(Referent::Outfit, name);
        let fighter = |(ship, fit): (&String, &Self)| (name_of(Referent::Ship, ship), fit.renamed(name_of));
        Self {
            cargo: self.cargo,
            slots: self.slots.iter().map(|(slot, name)| (*slot, outfit(name))).collect(),
            intrinsics: self.intrinsics.iter().map(outfit).collect(),
            fighters: self.fighters.iter().map(fighter).collect(),
        }
    }
}

/// Why a ship and fit that the user named cannot be built.
#[derive(Debug, thiserror::Error)]
pub(crate) enum FitError {
    #[error(transparent)]
    Unknown(#[from] NameError),
    #[error("{} has no slot left for {}{}", quoted(.ship), quoted(.outfit), after_colon(.why))]
    NoSlot { ship: String, outfit: String, why: Option<String> },
    #[error("{} has no saved fit named {}, and no faction has that name. {advice}", quoted(.ship), quoted(.fit))]
    NotSaved { ship: String, fit: String, advice: String },
    #[error("there is no faction named {}; {advice}", quoted(.faction))]
    NoFaction { faction: String, advice: String },
    /// The vehicle, and what only ships do.
    #[error("{0} is a vehicle, and only ships {1}")]
    Vehicle(String, &'static str),
    #[error("no fit of {} is within that budget; with only its stock cores it costs {bare:.0}", quoted(.ship))]
    OverBudget { ship: String, bare: f64 },
    #[error("a vehicle has no fits")]
    SavedFitOfVehicle,
    #[error("a vehicle takes no outfits")]
    OutfitOnVehicle,
}

fn after_colon(why: &Option<String>) -> String {
    why.as_ref().map(|why| format!(": {why}")).unwrap_or_default()
}
