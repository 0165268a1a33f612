//! What follows from the files: a fitted ship's figures, a vehicle's cost, and the mathematics of flight and combat.

pub(crate) mod blueprint;
#[cfg(feature = "engine")]
pub(crate) mod combat;
pub(crate) mod costing;
#[cfg(feature = "engine")]
pub(crate) mod demo;
pub(crate) mod fitting;
pub(crate) mod flight;
pub(crate) mod measure;
pub(crate) mod outfitting;
pub(crate) mod prelude;
pub(crate) mod program;
pub(crate) mod script;
