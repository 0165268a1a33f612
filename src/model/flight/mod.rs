//! The mathematics of one step. Lengths are pixels with y up, angles are radians anticlockwise
//! from +x, and time is game seconds. `docs/rules.md` says which rules were measured in the game.

pub(crate) mod aim;
mod barrage;
mod controls;
mod firing;
mod ground;
mod health;
pub(crate) mod heat;
mod missile;
mod motion;
mod projection;
mod tracking;
mod wake;
mod wreck;

use std::time::Duration;

pub(crate) use barrage::{Barrage, Period};
pub use controls::Controls;
pub(crate) use firing::GunState;
pub(crate) use health::{Blow, Defences, Harm, Vitals, recharged, rescale_energy};
pub(crate) use missile::{Seeker, trail_state};
pub use motion::Motion;
pub(crate) use motion::{Push, angle_between, collide, fade_glow};
pub(crate) use projection::{Anchor, Attitude};
pub(crate) use tracking::{Lock, Presence, Sighting};
pub(crate) use wake::{Particle, Wake};
pub(crate) use wreck::Detonation;

/// One fixed step: a sixtieth of a second, cut to whole nanoseconds as it was when the game was recorded.
pub(crate) const STEP: Duration = Duration::from_nanos(16_666_666);
pub(crate) const STEPS_PER_SECOND: u32 = 60;
/// The pixels a second below which a ship counts as stopped.
pub(crate) const STOPPED: f64 = 5.0;
