//! The panels of a Dirtside vehicle: its record card, and the forms of its design and of its armies.

mod army;
mod card;
mod design;
mod fields;

use super::prelude::*;
use crate::{
    data::dirtside::Vehicle,
    model::costing::page,
    sandbox::{EditRequest, Editor, Export, Subject},
};

pub(super) use card::{show_card, show_page};

/// Shows in the Edit tab's place: the form of the flown vehicle, or of an army opened from it.
pub(super) fn show_forms(mut layout: Layout, player: FlownVehicle, (catalogue, editor): (Res<Catalogue>, Res<Editor>)) {
    let (blueprint, _) = *player;
    // The blueprint may be a frame behind the catalogue, whose text the form must match.
    let vehicle = catalogue.vehicles.get(&blueprint.name);
    let army = editor.opened.last().and_then(|subject| subject.record(&catalogue));
    if army.is_none() && !editor.opened.is_empty() {
        layout.context().send(EditRequest::CloseForms);
    }
    layout.inspector(|ui, _| match (army, vehicle) {
        (Some(list), _) => army::show(ui, &Form::new(ui, &catalogue, list), vehicle, &editor),
        (None, Some(_)) => design::show(ui, &catalogue, &blueprint.name, &editor),
        // The vehicle was deleted, or its creation was undone. Undo and Redo can bring it back.
        (None, None) => {
            let file = Subject { path: blueprint.origin().path.clone(), route: Route::default() };
            if let Some(record) = file.record(&catalogue) {
                Form::new(ui, &catalogue, record).history(ui, &editor);
            }
            widgets::note(ui, theme::TEXT, format!("The {} is no longer in its file.", blueprint.name));
        }
    });
}

/// A button that saves the page that `html` makes, in a file called `name`.
fn print_button(ui: &mut Ui, label: &str, name: &str, html: impl FnOnce() -> String) {
    if ui.button(label).on_hover_text("Saves a page to print from your browser").clicked() {
        ui.send(Export::Cards { name: name.to_owned(), html: html() });
    }
}

fn print_card_button(ui: &mut Ui, catalogue: &Catalogue, vehicle: &Arc<Vehicle>) {
    print_button(ui, "Print card", &vehicle.name, || {
        page("Record card", &[Blueprint::card_of(catalogue, vehicle)], &[])
    });
}

/// A name on the left, and its points on the right.
fn heading(ui: &mut Ui, name: &str, points: f64) {
    egui::Sides::new().shrink_left().truncate().show(
        ui,
        |ui| ui.label(RichText::new(name).heading().strong()),
        |ui| ui.label(RichText::new(format!("{points} points")).heading().color(theme::ACCENT)),
    );
}

/// Scrolls the rest of the inspector, so that the totals above it stay in sight.
fn scroll_rest(ui: &mut Ui, id: &str, contents: impl FnOnce(&mut Ui)) {
    ui.separator();
    let room = ui.clip_rect().bottom() - ui.cursor().top() - 8.0;
    egui::ScrollArea::vertical().id_salt(id).max_height(room).auto_shrink(false).show(ui, contents);
}
