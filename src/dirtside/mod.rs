//! Dirtside II vehicles in Yagsbook XML: reading, costing, validating and record cards.

mod appraise;
mod army;
mod card;
mod html;
mod table;
mod vehicle;

pub(crate) use appraise::{Appraisal, Armament};
pub(crate) use army::{Army, Muster};
pub(crate) use card::Card;
pub(crate) use html::page;
pub(crate) use table::RuleTable;
pub(crate) use vehicle::{Garage, Vehicle};
