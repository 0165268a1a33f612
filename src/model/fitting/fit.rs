//! A fit: how a ship's outfits and cargo differ from stock.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::data::naev::SlotId;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Fit {
    /// Tonnes.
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
