//! The figures of a few ships and fits, a column each.

use bevy_egui::egui::Align;

use super::table::Table;
use crate::{
    model::measure::{self, Measure, Measures, Quantity, WeaponMeasures},
    sandbox::{Column, ui::prelude::*},
};

enum Row {
    Own(Quantity),
    /// A row about each ship's weapon at this index. It shows that figure, or with `None` the weapon's name.
    Weapon(usize, Option<Quantity>),
}

pub(super) fn show(ui: &mut Ui, columns: &[Column]) {
    let all: Vec<Measures> = columns.iter().map(|column| column.craft.shown_measures()).collect();
    widgets::findings(ui, columns.iter().flat_map(|column| &column.craft.findings));
    let mut rows: Vec<Row> = Measures::by_group(&all).into_iter().map(Row::Own).collect();
    for place in 0..all.iter().map(|measures| measures.weapons.len()).max().unwrap_or(0) {
        let lists = all.iter().filter_map(|measures| Some(&measures.weapons.get(place)?.measures));
        let quantities = [None].into_iter().chain(measure::quantities(lists).into_iter().map(Some));
        rows.extend(quantities.map(|quantity| Row::Weapon(place, quantity)));
    }
    let find = |measures: &Measures, row: &Row| match *row {
        Row::Own(quantity) => measures.get(quantity).copied(),
        Row::Weapon(place, quantity) => measure::find(&measures.weapons.get(place)?.measures, quantity?).copied(),
    };
    let widths = [(150.0, Align::Min)].into_iter().chain(columns.iter().map(|_| (180.0, Align::Max)));
    Table { name: "sides", rows: rows.len() + 1, columns: widths.collect() }.show(ui, |row, column| {
        match (row.checked_sub(1).map(|row| &rows[row]), column.checked_sub(1)) {
            (None, None) => RichText::new(""),
            (None, Some(column)) => RichText::new(&columns[column].label).strong(),
            (Some(Row::Weapon(place, None)), None) => {
                RichText::new(format!("Weapon {}, each", place + 1)).color(theme::ACCENT)
            }
            (Some(Row::Weapon(place, None)), Some(column)) => {
                let label = |WeaponMeasures { name, count, .. }: &WeaponMeasures| format!("{count} × {name}");
                RichText::new(all[column].weapons.get(*place).map(label).unwrap_or_default()).color(theme::ACCENT)
            }
            (Some(Row::Own(quantity) | Row::Weapon(_, Some(quantity))), None) => {
                RichText::new(quantity.label).color(theme::FAINT)
            }
            (Some(row), Some(column)) => beside(find(&all[column], row), find(&all[0], row)),
        }
    });
}

/// A figure, marked by how it differs from the `first` ship's.
fn beside(own: Option<Measure>, first: Option<Measure>) -> RichText {
    let text = own.as_ref().map(widgets::measure_text).unwrap_or_default();
    match own.zip(first).filter(|(own, first)| own.shown() != first.shown()) {
        Some((own, first)) => {
            let arrow = if own.value > first.value { "↑" } else { "↓" };
            RichText::new(format!("{arrow} {text}")).color(theme::of_change(own.improves_on(&first)))
        }
        None => RichText::new(text),
    }
}
