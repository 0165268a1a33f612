//! Fights: how a pilot flies one, how a bout is set up, and what many bouts add up to.

mod bout;
mod doctrine;
mod pilot;
mod tally;

pub(crate) use bout::{Bout, Condition, Entry, Outcome, WeaponScore};
pub(crate) use doctrine::Doctrine;
pub(crate) use pilot::{CombatPilot, Craft, Foe, Weapon};
pub(crate) use tally::{SideTally, Tally, WinRate};
