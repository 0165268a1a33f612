//! Figures as a list of named numbers, so that the same code can show and compare both ships and vehicles.

use serde::{Serialize, Serializer};

use super::{blueprint::Hangar, fitting::Figure, flight::Barrage};
use crate::base::diagnostic::rounded;

/// The name and the unit of a figure, without a value.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Quantity {
    /// The name in JSON and CSV.
    pub key: &'static str,
    pub label: &'static str,
    pub unit: &'static str,
    /// 1 if more is better, −1 if less is, and 0 if neither.
    pub better: i8,
}

impl Quantity {
    pub const fn new(key: &'static str, label: &'static str, unit: &'static str, better: i8) -> Self {
        Self { key, label, unit, better }
    }

    /// Whether it is a stat, which goes by its name in the files and is shown as it is written there.
    pub fn is_stat(self) -> bool {
        self.key == self.label
    }

    /// The label and the unit, to head a row or an axis.
    pub fn heading(self) -> String {
        if self.unit.is_empty() { self.label.to_owned() } else { format!("{}, {}", self.label, self.unit) }
    }

    /// Converts `value` from the unit of the files and the JSON to the `unit` that the game shows.
    pub fn in_unit(self, value: f64) -> f64 {
        match self.key {
            _ if self.is_stat() => value,
            "absorb" | "time_mod" => 100.0 * value,
            // A period is 10,000 seconds of the game's calendar.
            "jump_delay" => value / 10_000.0,
            _ => value,
        }
    }

    pub fn at(self, value: f64) -> Measure {
        Measure { quantity: self, value, is_uncertain: false }
    }
}

/// A figure with its value.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Measure {
    pub quantity: Quantity,
    pub value: f64,
    /// Whether the game might give another value.
    pub is_uncertain: bool,
}

impl Measure {
    /// The value, rounded, for CSV. It is empty if there is no limit, as it is `null` in JSON.
    pub fn rounded(&self) -> String {
        if self.value.is_infinite() {
            return String::new();
        }
        rounded(self.value, if matches!(self.quantity.key, "absorb" | "time_mod") { 3 } else { 2 })
    }

    /// The value in its displayed unit, rounded. A battery that outlasts the barrage gets a `+`, as it may last longer.
    pub fn shown(&self) -> String {
        if self.value.is_infinite() {
            return "no limit".to_owned();
        }
        let is_least = self.quantity == Figure::BatteryLasts.quantity() && self.value >= Barrage::SECONDS as f64;
        format!("{}{}", rounded(self.quantity.in_unit(self.value), 2), if is_least { "+" } else { "" })
    }

    /// The displayed value, followed by its unit.
    pub fn with_unit(&self) -> String {
        match self.quantity.unit {
            unit if unit.is_empty() || self.value.is_infinite() => self.shown(),
            "%" => format!("{}%", self.shown()),
            "periods" if self.shown() == "1" => "1 period".to_owned(),
            unit => format!("{} {unit}", self.shown()),
        }
    }

    /// The asterisk that follows an uncertain value.
    pub fn mark(&self) -> &'static str {
        if self.is_uncertain { " *" } else { "" }
    }

    /// Whether this value is better than `before`. It is `None` if they are equal, or if neither direction is better.
    pub fn improves_on(&self, before: &Self) -> Option<bool> {
        let gain = (self.value - before.value) * f64::from(self.quantity.better);
        (gain.abs() > 0.0).then_some(gain > 0.0)
    }
}

/// All the figures of one craft and of its weapons, in the order in which they are shown.
#[derive(Clone, Debug)]
pub(crate) struct Measures {
    pub own: Vec<Measure>,
    pub weapons: Vec<WeaponMeasures>,
}

/// The figures of one weapon, of which a ship carries `count`.
#[derive(Clone, Debug)]
pub(crate) struct WeaponMeasures {
    pub name: String,
    pub count: usize,
    pub measures: Vec<Measure>,
}

/// A figure that shows differently in two versions of a craft.
pub(crate) struct Change {
    pub label: String,
    pub before: Measure,
    pub after: Measure,
}

impl Measures {
    pub fn iter(&self) -> impl Iterator<Item = &Measure> {
        self.own.iter()
    }

    pub fn get(&self, quantity: Quantity) -> Option<&Measure> {
        find(&self.own, quantity)
    }

    /// Every quantity that any craft in `all` has, in the order of [`Figure::GROUPS`]. Those of vehicles alone come
    /// first, and those of fighters last.
    pub fn by_group<'a>(all: impl IntoIterator<Item = &'a Self>) -> Vec<Quantity> {
        let mut quantities = quantities(all.into_iter().map(|measures| &measures.own));
        let place = |quantity: &Quantity| Figure::by_group().position(|figure| figure.key() == quantity.key);
        quantities.sort_by_key(|quantity| (Hangar::QUANTITIES.contains(quantity), place(quantity)));
        quantities
    }

    /// What shows differently in `after`: the craft's own figures, and then those of each weapon that both carry.
    pub fn changes(&self, after: &Self) -> Vec<Change> {
        let mut changes: Vec<Change> = differences("", &self.own, &after.own).collect();
        for old in &self.weapons {
            let Some(new) = after.weapons.iter().find(|new| new.name == old.name) else { continue };
            // A weapon's rates are left out, since the ship's own totals show the same change.
            let is_news = |change: &Change| self.get(change.before.quantity).is_none();
            changes.extend(differences(&format!("{}: ", old.name), &old.measures, &new.measures).filter(is_news));
        }
        changes
    }
}

fn differences(prefix: &str, before: &[Measure], after: &[Measure]) -> impl Iterator<Item = Change> {
    before.iter().filter_map(move |&before| {
        let after = *find(after, before.quantity).filter(|after| after.shown() != before.shown())?;
        Some(Change { label: format!("{prefix}{}", after.quantity.label), before, after })
    })
}

pub(crate) fn find(measures: &[Measure], quantity: Quantity) -> Option<&Measure> {
    measures.iter().find(|measure| measure.quantity.key == quantity.key)
}

/// Every quantity that any of `lists` has, once.
pub(crate) fn quantities<'a>(lists: impl IntoIterator<Item = &'a Vec<Measure>>) -> Vec<Quantity> {
    let mut quantities: Vec<Quantity> = Vec::new();
    for Measure { quantity, .. } in lists.into_iter().flatten() {
        if quantities.iter().all(|known| known.key != quantity.key) {
            quantities.push(*quantity);
        }
    }
    quantities
}

/// A number that is written in JSON with no decimal point when it is whole.
pub(crate) struct JsonNumber(pub f64);

impl Serialize for JsonNumber {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        if self.0.fract() == 0.0 && self.0.abs() < 1e15 {
            serializer.serialize_i64(self.0 as i64)
        } else {
            serializer.serialize_f64(self.0)
        }
    }
}

/// Serialises an optional value as the text that it displays.
pub(super) fn as_text<S: Serializer>(value: &Option<impl ToString>, serializer: S) -> Result<S::Ok, S::Error> {
    value.as_ref().map(ToString::to_string).serialize(serializer)
}

/// The mean of `values`, or 0 if there are none.
pub(crate) fn mean(values: impl Iterator<Item = f64>) -> f64 {
    let (count, sum) = values.fold((0.0, 0.0), |(count, sum), value| (count + 1.0, sum + value));
    sum / f64::max(count, 1.0)
}
