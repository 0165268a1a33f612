//! The stock figures of every ship, as a table. A click on a heading sorts it, and one on a row flies that ship.

use bevy_egui::egui::Align;

use super::table::Table;
use crate::sandbox::{CompareRequest, Comparison, Fly, SortKey, ui::prelude::*};

/// `flown` is the name of the ship whose row is marked.
pub(super) fn show(ui: &mut Ui, Comparison { fleet, order, .. }: &Comparison, flown: &str) {
    let keys =
        Vec::from_iter([SortKey::Name, SortKey::Class].into_iter().chain(Figure::by_group().map(SortKey::Figure)));
    let columns = keys.iter().map(|key| match key {
        SortKey::Name => (190.0, Align::Min),
        SortKey::Class => (130.0, Align::Min),
        SortKey::Figure(_) => ((heading(*key).chars().count() as f32 * 6.6 + 32.0).max(80.0), Align::Max),
    });
    let clicked = Table { name: "fleet", rows: fleet.len() + 1, columns: columns.collect() }.show(ui, |row, column| {
        let key = keys[column];
        let Some(ship) = row.checked_sub(1).map(|row| &fleet[row]) else {
            let arrow = if order.1 { " ↓" } else { " ↑" };
            return RichText::new(heading(key) + if order.0 == key { arrow } else { "" }).color(theme::ACCENT);
        };
        let text = match key {
            SortKey::Name => ship.name.clone(),
            SortKey::Class => ship.class.clone(),
            SortKey::Figure(figure) if !ship.figures.has(figure) => "-".to_owned(),
            SortKey::Figure(figure) => {
                let measure = ship.figures.measure(figure);
                format!("{}{}", measure.shown(), measure.mark())
            }
        };
        RichText::new(text).color(if ship.name == flown { theme::WARN } else { theme::TEXT })
    });
    match clicked {
        Some((0, column)) => ui.send(CompareRequest::Sort(keys[column])),
        Some((row, _)) => ui.send(Fly(fleet[row - 1].name.clone())),
        None => {}
    }
}

fn heading(key: SortKey) -> String {
    match key {
        SortKey::Name => "Ship".to_owned(),
        SortKey::Class => "Class".to_owned(),
        SortKey::Figure(figure) => figure.quantity().heading(),
    }
}
