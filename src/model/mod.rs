//! What follows from the files: a fitted ship's figures, a vehicle's cost, and the mathematics of flight and combat.

// Much of this part is used only by the engine and the window. The full build finds the code that is really dead.
pub(crate) mod blueprint;
#[cfg(feature = "engine")]
pub(crate) mod combat;
pub(crate) mod costing;
#[cfg(feature = "engine")]
pub(crate) mod demo;
pub(crate) mod fitting;
pub(crate) mod flight;
pub(crate) mod measure;
pub(crate) mod script;
