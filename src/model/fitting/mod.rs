//! A hull with outfits in its slots, and the figures that the game would give it.

mod caveats;
mod figure;
mod firepower;
mod fit;
mod fitted;
mod layout;
mod ledger;
mod modifiers;
mod rating;
mod sale;
mod saved;
mod spaceworthy;
#[cfg(test)]
mod tests;
mod tuning;

pub(crate) use caveats::Caveat;
pub(crate) use figure::{Fault, Term};
pub use figure::{Figure, Figures};
pub(crate) use firepower::WeaponGroup;
pub(crate) use fit::{Fit, FitError};
pub(crate) use fitted::{Fitted, FittedSlot, ScriptReport, Switchable};
pub(crate) use layout::{Displaced, SlotLayout};
pub(crate) use modifiers::Modifiers;
pub(crate) use rating::Rating;
pub(crate) use sale::{TestPilot, Verdict};
pub(crate) use saved::{FitFile, SavedFits, ship_and_fit};
pub(crate) use tuning::{ActiveEffect, Place, Setting, State, Tuning};
