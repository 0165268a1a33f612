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
//! Modules are listed below from the bottom up, and each uses only those before it.
//! `docs/architecture.md` says what each is for.

// The half that knows no Bevy. Without the `engine` feature it is all there is, and the parts of it
// that only the other half calls go unused.
#![cfg_attr(not(feature = "engine"), allow(dead_code, unused_imports))]

mod limits;

mod diagnostic;

mod lua;
mod storage;
mod xml;

mod layers;

mod naev;

mod flight;
mod report;

mod art;
mod dirtside;

mod catalogue;

mod blueprint;
mod edit;

mod check;
mod demo;

pub use catalogue::Catalogue;
pub use diagnostic::{Code, Diagnostic, Severity};
pub use flight::{Controls, Motion};
pub use naev::{Era, Figure, Figures};

#[cfg(feature = "engine")]
mod loading;
#[cfg(feature = "engine")]
mod sim;

#[cfg(feature = "engine")]
mod view;

#[cfg(feature = "engine")]
mod hud;

#[cfg(feature = "engine")]
mod app;

#[cfg(feature = "engine")]
mod capture;

#[cfg(feature = "engine")]
mod sandbox;

#[cfg(feature = "engine")]
mod ui;

#[cfg(feature = "engine")]
mod cli;

#[cfg(feature = "engine")]
pub use {
    app::ShakedownPlugin,
    cli::run,
    loading::DataPlugin,
    sim::{Craft, Player, SimulationPlugin},
};

#[cfg(test)]
mod testing;

#[cfg(test)]
mod fuzz;
