//! The numbers of one thing, and how they move from one version to the next.

use super::{fields::Leaf, pairing::Entry};
use crate::{
    base::lua::tokens::{Token, TokenKind, tokens},
    model::measure::Measure,
    tools::{
        outfits::{Sheet, sums},
        prelude::*,
    },
};

/// A weapon's fields that one of its figures already shows, each with the key of that figure.
const SHOWN_AS: [(&str, &str); 4] =
    [("damage_penetrate", "penetration"), ("amount", "ammunition"), ("lockon", "lock_time"), ("speed", "shot_speed")];

#[derive(Clone)]
pub(crate) struct Number {
    pub value: f64,
    /// The value as people read it.
    pub shown: String,
    pub is_uncertain: bool,
}

impl Number {
    fn plain(value: f64) -> Self {
        Self { value, shown: rounded(value, 6), is_uncertain: false }
    }
}

/// A number that differs between the versions.
pub(crate) struct Move {
    /// Its name in JSON.
    pub key: String,
    pub label: String,
    pub old: Number,
    pub new: Number,
}

impl Move {
    pub fn is_uncertain(&self) -> bool {
        self.old.is_uncertain || self.new.is_uncertain
    }

    /// The change in per cent, such as "+12.5%", or nothing if it starts from zero or crosses it.
    pub fn share(&self) -> String {
        let share = (self.new.value - self.old.value) / self.old.value.abs();
        if share.is_finite() && self.old.value * self.new.value >= 0.0 {
            format!("{:+.1}%", 100.0 * share)
        } else {
            String::new()
        }
    }
}

struct Row {
    key: String,
    label: String,
    number: Number,
    /// What it is in a version that does not give it. With `None` it is then not compared.
    if_absent: Option<f64>,
}

#[derive(Default)]
pub(super) struct Numbers {
    rows: Vec<Row>,
    /// Why some of them may differ in the game.
    pub doubts: Vec<String>,
    has_failed_script: bool,
}

impl Numbers {
    fn get(&self, key: &str) -> Option<&Row> {
        self.rows.iter().find(|row| row.key == key)
    }

    /// Adds a number, unless one has that key already.
    fn add(&mut self, key: &str, label: &str, number: Number, if_absent: Option<f64>) {
        if self.get(key).is_none() {
            self.rows.push(Row { key: key.to_owned(), label: label.to_owned(), number, if_absent });
        }
    }

    /// Those that are `written` in a file are compared in full, and the others as they are shown.
    fn add_measures(&mut self, measures: &[Measure], written: &[&str]) {
        for one in measures {
            // The unit is shown only where it differs from the file's, since a bare number would then mislead.
            let shown = match one.quantity.in_unit(1.0) == 1.0 {
                true if written.contains(&one.quantity.key) => rounded(one.value, 6),
                true => one.shown(),
                false => one.with_unit(),
            };
            let number = Number { value: one.value, shown, is_uncertain: one.is_uncertain };
            self.add(one.quantity.key, one.quantity.label, number, None);
        }
    }

    /// A stat that a version does not give is 0 there.
    fn add_stats<'a>(&mut self, prefix: &str, stats: impl IntoIterator<Item = &'a Measure>) {
        for stat in stats {
            let key = format!("{prefix}{}", stat.quantity.key);
            self.add(&key, &key, Number { is_uncertain: stat.is_uncertain, ..Number::plain(stat.value) }, Some(0.0));
        }
    }

    pub fn moves_to(&self, later: &Self) -> Vec<Move> {
        let rows = self.rows.iter().chain(later.rows.iter().filter(|row| self.get(&row.key).is_none()));
        let moved = |row: &Row| {
            let value_in = |numbers: &Self| {
                // A script that has failed might have given it.
                let absent = |value| Number { is_uncertain: numbers.has_failed_script, ..Number::plain(value) };
                numbers.get(&row.key).map(|it| it.number.clone()).or(row.if_absent.map(absent))
            };
            let (old, new) = (value_in(self)?, value_in(later)?);
            (old.shown != new.shown).then(|| Move { key: row.key.clone(), label: row.label.clone(), old, new })
        };
        rows.filter_map(moved).collect()
    }
}

impl Entry<'_> {
    /// A ship's are those that it has with `fit`. With `runs_scripts`, an outfit's include what its script sets.
    pub(super) fn numbers(&self, fit: &Fit, runs_scripts: bool) -> Numbers {
        let (catalogue, name, mut numbers) = (self.catalogue, &self.thing.name, Numbers::default());
        let definitions = &catalogue.definitions;
        match self.thing.kind {
            Referent::Ship => return of_ship(catalogue, &definitions.ships[name], fit),
            Referent::Vehicle => {
                let blueprint = Blueprint::named(catalogue, name, fit, Aids::NONE);
                blueprint.inspect(|blueprint| numbers.add_measures(&blueprint.measures().own, &[]));
            }
            Referent::Outfit => {
                // Stats go by their latest names, so that an upgrade moves none.
                let sheet = Sheet::with(catalogue, &definitions.outfits[name], Era::LATEST, runs_scripts);
                let (stats, figures): (Vec<_>, Vec<_>) = sheet
                    .figures
                    .iter()
                    .filter(|it| !sheet.is_field(it.quantity))
                    .copied()
                    .partition(|it: &Measure| it.quantity.is_stat());
                numbers.add_measures(&figures, &Vec::from_iter(sheet.places.into_keys()));
                numbers.add_stats("", &stats);
                numbers.add_stats("secondary_", &sheet.as_second);
                numbers.has_failed_script = figures.first().is_some_and(|mass| mass.is_uncertain);
                numbers.doubts = sheet.doubts;
            }
            Referent::Effect => numbers.add_stats("", &sums(&definitions.effects[name].stats, Era::LATEST)),
            _ => {}
        }
        for (key, leaf) in self.fields() {
            let is_shown = SHOWN_AS.iter().any(|(own, figure)| *own == key && numbers.get(figure).is_some());
            if let (Leaf::Number { value, default }, false) = (leaf, is_shown) {
                numbers.add(&key, &key, Number::plain(value), Some(default));
            }
        }
        numbers
    }

    /// The tokens of its script and of the modules that this requires, without comments. Each string has lost its
    /// quotes, and has been through `rename`.
    pub(super) fn code(&self, rename: impl Fn(&str) -> String) -> Vec<String> {
        let files = &self.catalogue.libraries.of(self.origin()).files;
        let script = self.file.definitions.iter().find_map(Definition::script);
        let codes = script.map(|script| files.with_modules(script)).unwrap_or_default();
        let word = |token: Token| match token.kind {
            TokenKind::Comment => None,
            TokenKind::Text => Some(rename(&token.text.trim_matches(['"', '\'', '[', ']']).replace(['\\', '\r'], ""))),
            _ => Some(token.text.to_owned()),
        };
        codes.iter().flat_map(|code| tokens(code, &(0..code.len()))).filter_map(word).collect()
    }
}

fn of_ship(catalogue: &Catalogue, ship: &Arc<Ship>, fit: &Fit) -> Numbers {
    let figures = Fitted::of(catalogue, ship, fit).figures();
    let doubts = BTreeSet::from_iter(Figure::all().flat_map(|figure| figures.caveats(figure)));
    let mut numbers = Numbers { doubts: doubts.into_iter().cloned().collect(), ..Numbers::default() };
    numbers.add_measures(&figures.measures().own, &[]);
    for (kind, label) in SlotKind::ALL.map(|kind| (kind, kind.name())) {
        let count = ship.slots.iter().filter(|slot| slot.id.kind == kind).count();
        let title = format!("{}{} slots", label[..1].to_uppercase(), &label[1..]);
        numbers.add(&format!("{label}_slots"), &title, Number::plain(count as f64), None);
    }
    for (number, label) in [(Hull::Points, "Fleet points"), (Hull::Rarity, "Rarity")] {
        numbers.add(number.name(), label, Number::plain(ship.number(number)), None);
    }
    numbers.add_stats("", &sums(&ship.stats, Era::LATEST));
    numbers
}
