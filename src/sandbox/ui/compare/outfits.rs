//! One kind of outfit as a table, with a bar that changes the selected cells and a list of the ships that this moves.

use bevy_egui::egui::Align;

use super::table::Table;
use crate::sandbox::{
    DialogRequest, EditRequest, Editor, Operation, OutfitRequest, OutfitTable, Picking, WhatIf,
    ui::{moved_ships, prelude::*},
};

const OPERATIONS: [(Operation, &str); 3] =
    [(Operation::Set, "Set to"), (Operation::Add, "Add"), (Operation::Scale, "Add per cent")];

/// What is chosen and typed in the bar.
#[derive(Default)]
pub struct Bar {
    operation: Operation,
    amount: String,
}

pub(super) fn choose_kind(ui: &mut Ui, table: &OutfitTable) {
    if let Some(kind) = widgets::pick(ui, format!("{} ⏷", table.kind), table.kinds.iter().map(String::as_str)) {
        ui.send(OutfitRequest::Kind(kind));
    }
}

pub(super) fn file_buttons(ui: &mut Ui, editor: &Editor) {
    ui.button("Import CSV…")
        .on_hover_text("Takes the numbers that you have changed in a spreadsheet, as unsaved edits")
        .sends(DialogRequest::Pick(Picking::Table));
    ui.separator();
    for (label, is_usable, request) in [
        ("Undo", !editor.batches.is_empty(), EditRequest::Step(-1)),
        ("Redo", !editor.undone_batches.is_empty(), EditRequest::Step(1)),
        ("Review and save…", editor.has_unsaved(), EditRequest::Review),
    ] {
        ui.add_enabled(is_usable, egui::Button::new(label)).sends(request);
    }
}

impl Bar {
    pub(super) fn show(&mut self, ui: &mut Ui, table: &OutfitTable) {
        if table.selected.is_empty() {
            return drop(ui.weak("Click the bright numbers to change them. Shift and a click takes a whole column."));
        }
        let label = ui.label(counted(table.selected.len(), "cell"));
        for (operation, label) in OPERATIONS {
            ui.selectable_value(&mut self.operation, operation, label);
        }
        let field = ui.add(egui::TextEdit::singleline(&mut self.amount).desired_width(70.0)).labelled_by(label.id);
        let is_entered = field.lost_focus() && ui.input(|input| input.key_pressed(egui::Key::Enter));
        let amount = crate::base::xml::number::exact(self.amount.trim());
        let is_clicked = ui.add_enabled(amount.is_some(), egui::Button::new("Apply")).clicked();
        if let Some(amount) = amount.filter(|_| is_entered || is_clicked) {
            ui.send(OutfitRequest::Apply(self.operation, amount));
        }
        ui.button("Select none").sends(OutfitRequest::Deselect);
    }
}

/// The stock ships that carry an outfit with unsaved edits.
pub(super) fn show_moved(ui: &mut Ui, catalogue: &Catalogue, what_if: &mut WhatIf) {
    widgets::section(ui, "Ships that move");
    let is_edited = |outfit: &Outfit| catalogue.layers.is_unsaved(&outfit.name.at.origin().path);
    let carriers = moved_ships::carriers(catalogue, is_edited);
    if carriers.is_empty() {
        widgets::note(ui, theme::FAINT, "Change an outfit, and the ships that are sold with it show here.");
    }
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| moved_ships::show(ui, &carriers, None, what_if));
}

pub(super) fn show(ui: &mut Ui, catalogue: &Catalogue, table: &OutfitTable) {
    let OutfitTable { sheets, columns, order, selected, .. } = table;
    widgets::findings(ui, &table.findings);
    let key = |column: usize| column.checked_sub(1).map(|column| columns[column].key);
    let heading = |column: usize| column.checked_sub(1).map_or("Outfit".to_owned(), |it| columns[it].heading());
    let width = |column| ((heading(column).chars().count() as f32 * 6.6 + 32.0).max(60.0), Align::Max);
    let widths = [(200.0, Align::Min)].into_iter().chain((1..=columns.len()).map(width)).collect();
    let clicked = Table { name: "outfits", rows: sheets.len() + 1, columns: widths }.show(ui, |row, column| {
        let Some(sheet) = row.checked_sub(1).map(|row| &sheets[row]) else {
            let arrow = if order.1 { " ↓" } else { " ↑" };
            return RichText::new(heading(column) + if order.0 == key(column) { arrow } else { "" })
                .color(theme::ACCENT);
        };
        let name = &sheet.outfit.name;
        let Some(key) = key(column) else {
            let is_edited = catalogue.layers.is_unsaved(&name.at.origin().path);
            return RichText::new(name.as_str()).color(if is_edited { theme::WARN } else { theme::TEXT });
        };
        let text = RichText::new(sheet.get(key).map_or("-".to_owned(), |it| format!("{}{}", it.shown(), it.mark())));
        match selected.contains(&(name.value.clone(), key)) {
            true => text.color(theme::WELL).background_color(theme::ACCENT),
            false => text.color(if sheet.places.contains_key(key) { theme::TEXT } else { theme::FAINT }),
        }
    });
    match clicked.map(|(row, column)| (row, key(column))) {
        Some((0, key)) => ui.send(OutfitRequest::Sort(key)),
        Some((row, None)) => {
            ui.send(EditRequest::Open(Referent::Outfit, sheets[row - 1].outfit.name.value.clone()));
            ui.send(Page::Fly);
        }
        Some((row, Some(key))) => {
            let rows = if ui.input(|input| input.modifiers.shift) { &sheets[..] } else { &sheets[row - 1..row] };
            let cells =
                rows.iter().filter(|it| it.places.contains_key(key)).map(|it| (it.outfit.name.value.clone(), key));
            ui.send(OutfitRequest::Toggle(cells.collect()));
        }
        None => {}
    }
}
