//! Dirtside II vehicles and armies under a rule table: their points, what is illegal, and record cards.

mod appraise;
mod army;
mod card;
mod html;

pub(crate) use appraise::{Appraisal, Armament};
pub(crate) use army::{CostedArmy, Unit};
pub(crate) use card::{Card, Drawing};
pub(crate) use html::page;

/// The sum of `figures`. Adding zero turns the −0 that an empty sum gives into 0, so that it does not print as `-0`.
pub(crate) fn total(figures: impl Iterator<Item = f64>) -> f64 {
    figures.sum::<f64>() + 0.0
}
