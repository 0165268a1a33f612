//! A ship's or a vehicle's figures as a list of named numbers, for whatever shows or compares both alike.

use serde::{Serialize, Serializer};

use crate::base::diagnostic::rounded;

/// Something that is measured.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Quantity {
    /// Its name in JSON and CSV.
    pub key: &'static str,
    pub label: &'static str,
    pub unit: &'static str,
    /// 1 if more is better, −1 if less is, and 0 if neither.
    pub better: i8,
}

impl Quantity {
    pub fn at(self, value: f64) -> Measure {
        Measure { quantity: self, value, is_uncertain: false }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Measure {
    pub quantity: Quantity,
    pub value: f64,
    /// Whether the game might give another value.
    pub is_uncertain: bool,
}

impl Measure {
    /// The value, rounded for people.
    pub fn shown(&self) -> String {
        rounded(self.value, if matches!(self.quantity.key, "absorb" | "time_mod") { 3 } else { 2 })
    }

    /// What follows a value that is uncertain.
    pub fn mark(&self) -> &'static str {
        if self.is_uncertain { " *" } else { "" }
    }

    /// Whether it is better than `before`, if it is either better or worse.
    pub fn improves_on(&self, before: &Self) -> Option<bool> {
        let gain = (self.value - before.value) * f64::from(self.quantity.better);
        (gain != 0.0).then_some(gain > 0.0)
    }
}

/// In the order that they are shown.
#[derive(Clone, Debug)]
pub(crate) struct Measures(pub Vec<Measure>);

impl Measures {
    pub fn iter(&self) -> impl Iterator<Item = &Measure> {
        self.0.iter()
    }

    pub fn get(&self, quantity: Quantity) -> Option<&Measure> {
        self.iter().find(|measure| measure.quantity.key == quantity.key)
    }

    /// Each measure that shows differently in `after`, as it was and as it is.
    #[cfg(any(feature = "engine", test))]
    pub fn changes(&self, after: &Self) -> Vec<(Measure, Measure)> {
        let pairs = self.iter().filter_map(|before| Some((*before, *after.get(before.quantity)?)));
        pairs.filter(|(before, after)| before.shown() != after.shown()).collect()
    }

    /// Every quantity that any of `all` has, once.
    pub fn quantities<'a>(all: impl IntoIterator<Item = &'a Self>) -> Vec<Quantity> {
        let mut quantities: Vec<Quantity> = Vec::new();
        for Measure { quantity, .. } in all.into_iter().flat_map(Self::iter) {
            if quantities.iter().all(|known| known.key != quantity.key) {
                quantities.push(*quantity);
            }
        }
        quantities
    }
}

/// A number that JSON shows without a point when it is whole.
pub(crate) struct Tidy(pub f64);

impl Serialize for Tidy {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.fract() == 0.0 && self.0.abs() < 1e15 {
            serializer.serialize_i64(self.0 as i64)
        } else {
            serializer.serialize_f64(self.0)
        }
    }
}
