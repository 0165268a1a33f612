//! A hull with outfits in its slots, and the figures that the game would give it.

mod caveats;
mod figure;
mod firepower;
mod fit;
mod fitted;
mod layout;
mod ledger;
mod modifiers;
#[cfg_attr(not(feature = "engine"), allow(dead_code, reason = "only the engine flies"))]
mod rating;
#[cfg(feature = "engine")]
mod sale;
#[cfg_attr(not(feature = "engine"), allow(dead_code, reason = "only the window saves fits"))]
mod saved;
mod spaceworthy;
#[cfg(test)]
mod tests;
mod tuning;

pub(crate) use caveats::Caveat;
pub(crate) use figure::{Fault, Term};
pub use figure::{Figure, Figures};
pub(crate) use firepower::WeaponGroup;
pub(crate) use fit::Fit;
pub(crate) use fitted::{Fitted, FittedSlot, ScriptReport};
pub(crate) use modifiers::Modifiers;
pub(crate) use rating::Rating;
pub(crate) use saved::ship_and_fit;
pub(crate) use tuning::{ActiveEffect, Place, Setting, State, Tuning};
#[cfg(feature = "engine")]
pub(crate) use {
    fitted::Switchable,
    layout::{Displaced, SlotLayout},
    sale::{TestPilot, Verdict},
    saved::SavedFits,
};
