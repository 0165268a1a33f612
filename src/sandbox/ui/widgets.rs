//! Small pieces that several panels use.

use std::path::Path;

use bevy_egui::egui::{self, Color32, Response, RichText, Ui};

use crate::{
    base::diagnostic::{Diagnostic, tidy},
    engine::hud::theme,
    model::measure::Measure,
};

pub(super) fn section(ui: &mut Ui, title: &str) {
    ui.add_space(7.0);
    ui.label(RichText::new(title.to_uppercase()).small().color(theme::ACCENT));
}

pub(super) fn note(ui: &mut Ui, colour: Color32, text: impl Into<String>) -> Response {
    ui.add(egui::Label::new(RichText::new(text).small().color(colour)).wrap())
}

/// A label on the left, and its value on the right.
pub(super) fn row(ui: &mut Ui, label: &str, value: impl Into<RichText>) -> Response {
    let sides = egui::Sides::new().shrink_right().truncate().height(15.0);
    ui.scope(|ui| sides.show(ui, |ui| ui.weak(label), |ui| ui.label(value.into()))).response
}

/// A name chosen from a list that can be searched, which may be long.
pub(super) fn pick<'a>(
    ui: &mut Ui,
    label: impl Into<egui::WidgetText>,
    names: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let (button, mut chosen) = (ui.button(label), None);
    egui::Popup::menu(&button).close_behavior(egui::PopupCloseBehavior::CloseOnClickOutside).show(|ui| {
        let mut search: String = ui.data(|data| data.get_temp(button.id)).unwrap_or_default();
        ui.add(egui::TextEdit::singleline(&mut search).hint_text("Search").desired_width(220.0));
        let names: Vec<&str> = names.filter(|name| matches(name, &search)).collect();
        egui::ScrollArea::vertical().min_scrolled_height(260.0).max_height(260.0).show_rows(
            ui,
            18.0,
            names.len(),
            |ui, rows| {
                for &name in &names[rows] {
                    if ui.button(name).clicked() {
                        chosen = Some(name);
                    }
                }
            },
        );
        ui.data_mut(|data| data.insert_temp(button.id, search));
        if chosen.is_some() {
            ui.close();
        }
    });
    chosen
}

pub(super) fn matches(text: &str, search: &str) -> bool {
    text.to_lowercase().contains(&search.trim().to_lowercase())
}

/// A figure with its unit, and a mark if the game might say otherwise.
pub(super) fn measure_text(measure: &Measure) -> String {
    let unit = measure.quantity.unit;
    let value = if unit == "¤" { thousands(measure.value) } else { measure.shown() };
    format!("{}{}", format!("{value} {unit}").trim_end(), measure.mark())
}

/// What could not be read in the files that a panel's figures rest on.
pub(super) fn findings<'a>(ui: &mut Ui, findings: impl IntoIterator<Item = &'a Diagnostic>) {
    const MOST: usize = 3;
    let mut findings: Vec<Diagnostic> = findings.into_iter().cloned().collect();
    tidy(&mut findings);
    findings.sort_by_key(Diagnostic::severity);
    for finding in findings.iter().take(MOST) {
        let file = Path::new(finding.file()).file_name().unwrap_or_default().display();
        note(ui, theme::of_severity(finding.severity), format!("{file}:{}: {}", finding.line(), finding.message))
            .on_hover_text(finding.file());
    }
    if findings.len() > MOST {
        note(ui, theme::FAINT, format!("and {} more", findings.len() - MOST));
    }
}

fn thousands(value: f64) -> String {
    let digits: Vec<char> = format!("{:.0}", value.abs()).chars().collect();
    let groups: Vec<String> = digits.rchunks(3).rev().map(String::from_iter).collect();
    format!("{}{}", if value < 0.0 { "-" } else { "" }, groups.join(","))
}

/// Such as "Turn 112 → 126", in the colour of whether that is better.
pub(super) fn change((before, after): (Measure, Measure)) -> RichText {
    let text = format!("{} {} → {}", after.quantity.label, before.shown(), after.shown());
    RichText::new(text).small().color(theme::of_change(after.improves_on(&before)))
}

/// Reads what is typed into a field for a number. egui's own reading would take `nan`.
pub(super) fn typed_number(text: &str) -> Option<f64> {
    text.trim().replace('−', "-").parse().ok().filter(|number: &f64| number.is_finite())
}

pub(super) fn grid<const N: usize>(ui: &mut Ui, id: impl egui::AsId, headings: [&str; N], rows: &[[String; N]]) {
    egui::Grid::new(egui::Id::new(id)).striped(true).min_col_width(16.0).show(ui, |ui| {
        for heading in headings.iter() {
            ui.weak(*heading);
        }
        for row in rows {
            ui.end_row();
            for cell in row.iter() {
                ui.label(cell);
            }
        }
        ui.end_row();
    });
}
