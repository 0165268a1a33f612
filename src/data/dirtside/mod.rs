//! Dirtside II vehicles and army lists in Yagsbook XML, and the table of rules that they are costed by.

mod army;
mod table;
mod vehicle;

pub(crate) use army::Army;
pub(crate) use table::{Electronics, Gait, Graded, Mobility, RuleTable, WeaponRule};
pub(crate) use vehicle::{DIRTSIDE, DirtsideFile, Fitting, Vehicle};
