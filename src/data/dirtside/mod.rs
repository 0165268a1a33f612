//! Dirtside II vehicles and army lists in Yagsbook XML, and the table of rules that they are costed by.

mod army;
mod table;
mod vehicle;

pub(crate) use army::Army;
pub(crate) use table::{Gait, Graded, Mobility, RuleTable, WeaponRule};
pub(crate) use vehicle::{DirtsideFile, Fitting, Vehicle};
#[cfg(feature = "engine")]
pub(crate) use {table::Electronics, vehicle::DIRTSIDE};
