//! What follows from the files: a fitted ship's figures, a vehicle's cost, and the mathematics of flight and combat.

#[cfg_attr(not(feature = "engine"), allow(dead_code, reason = "only the engine builds crafts"))]
pub(crate) mod blueprint;
#[cfg(feature = "engine")]
pub(crate) mod combat;
pub(crate) mod costing;
#[cfg(feature = "engine")]
pub(crate) mod demo;
pub(crate) mod fitting;
#[cfg_attr(not(feature = "engine"), allow(dead_code, unused_imports, reason = "only the engine flies"))]
pub(crate) mod flight;
pub(crate) mod measure;
#[cfg_attr(not(feature = "engine"), allow(dead_code, unused_imports, reason = "only the engine flies"))]
pub(crate) mod script;
