//! Fights: how a pilot flies one, how a bout is set up, and what many bouts add up to.

mod bout;
mod contender;
mod doctrine;
mod estimate;
mod pilot;
mod rivals;
mod tally;

pub(crate) use bout::{Bout, Condition, Entry, Outcome, WeaponScore};
pub(crate) use contender::{Contender, Drawn, Member, Terms, Unarmed, wing_name};
pub(crate) use doctrine::Doctrine;
pub(crate) use estimate::{Balance, Estimate};
pub(crate) use pilot::{CombatPilot, Craft, Foe, Weapon};
pub(crate) use rivals::Likeness;
pub(crate) use tally::{SideTally, Tally};
