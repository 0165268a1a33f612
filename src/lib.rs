//! A ship viewer and flight sandbox for people who design ships for Naev.
//!
//! ```
//! use shakedown::{Catalogue, Figure};
//!
//! let catalogue = Catalogue::open(&[])?;
//! let petrel = catalogue.figures("Petrel").expect("the built-in fleet has it");
//! assert!(petrel[Figure::Mass] < petrel[Figure::EngineLimit]);
//! # Ok::<(), shakedown::Diagnostic>(())
//! ```
//!
//! With the default `engine` feature, `ShakedownPlugin` brings the ships into any Bevy app.
//!
//! The code has seven parts, listed below from the bottom up. Each uses only those before it, and the first four
//! know no Bevy. `docs/architecture.md` shows how they fit together.

// The light build leaves out the callers of some items. The full build still warns of any that nothing uses.
#![cfg_attr(not(feature = "engine"), allow(dead_code, unused_imports))]

mod base;

mod data;

mod model;

mod tools;

#[cfg(feature = "engine")]
mod engine;

#[cfg(feature = "engine")]
mod sandbox;

mod cli;

#[cfg(test)]
mod testing;

pub use base::diagnostic::{Code, Diagnostic, Severity, UnknownCode};
pub use cli::run;
pub use data::{
    catalogue::Catalogue,
    naev::{Era, SlotKind, UnknownEra},
};
#[cfg(feature = "engine")]
pub use engine::{
    ShakedownPlugin,
    loading::{DataPlugin, DataState, LoadingPlugin, ShipAsset},
    sim::{
        Craft, CraftNotFound, Destroyed, Energy, Fired, FlightPlugin, Health, Hit, Mass, Mount, OutfitRefused, Player,
        RespawnPlugin, Side, SimulationPlugin, SimulationSystems, Slot, Space, Speed, TestWeaponsPlugin, Thrust,
        TimeMod, TrailEmitter, Turn,
    },
    view::{FollowCameraPlugin, SoundPlugin, ViewPlugin},
};
pub use model::{
    fitting::{Figure, Figures},
    flight::{Controls, Motion},
};

impl Catalogue {
    /// The figures of a ship with its stock outfits.
    pub fn figures(&self, ship: &str) -> Option<Figures> {
        Some(model::fitting::Fitted::stock(self, ship)?.figures())
    }

    /// Every mistake in the data, in reading order. It decodes each ship's images, on all cores.
    pub fn check(&self) -> Vec<Diagnostic> {
        tools::check::check_where(self, |origin| self.lists(origin), |_| {})
    }
}
