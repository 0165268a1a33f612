//! Dirtside II vehicles and armies under a rule table: their points, what is illegal, and record cards.

mod appraise;
mod army;
mod card;
mod html;

pub(crate) use appraise::{Appraisal, Armament};
pub(crate) use army::CostedArmy;
pub(crate) use card::Card;
pub(crate) use html::page;
