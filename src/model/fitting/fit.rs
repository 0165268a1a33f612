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
}

impl Fit {
    pub fn is_stock(&self) -> bool {
        *self == Self::default()
    }

    pub fn with(mut self, slot: SlotId, outfit: &str) -> Self {
        self.slots.insert(slot, outfit.to_owned());
        self
    }
}

/// Why a ship and fit that the user named cannot be built.
#[derive(Debug, thiserror::Error)]
pub(crate) enum FitError {
    #[error(transparent)]
    Unknown(#[from] NameError),
    #[error("{} has no slot left for {}{}", quoted(.ship), quoted(.outfit), after_colon(.why))]
    NoSlot { ship: String, outfit: String, why: Option<String> },
    #[error("{} has no saved fit named {}. {advice}", quoted(.ship), quoted(.fit))]
    NotSaved { ship: String, fit: String, advice: String },
    #[error("there is no folder for settings, and so no saved fit")]
    NoSettingsFolder,
    #[error("a vehicle has no fits")]
    SavedFitOfVehicle,
    #[error("a vehicle takes no outfits")]
    OutfitOnVehicle,
}

fn after_colon(why: &Option<String>) -> String {
    why.as_ref().map(|why| format!(": {why}")).unwrap_or_default()
}
