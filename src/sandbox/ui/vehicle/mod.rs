//! The panels of a Dirtside vehicle: its record card, the form of its design, and those of the armies that can field it.

mod army;
mod card;
mod design;
mod dialog;
mod fields;

use bevy::{ecs::system::SystemParam, prelude::*};
use bevy_egui::egui::{self, RichText, Ui};
pub(super) use card::{show_card, show_page};
pub(super) use dialog::{new_vehicle, show_dialog};

use super::{form::Form, layout::Layout, widgets};
use crate::{
    base::{shown::Shown, xml::Route},
    data::catalogue::Catalogue,
    engine::{
        hud::theme,
        sim::{Built, GroundVehicle, Player},
    },
    model::costing::{Appraisal, Card, CostedArmy, page},
    sandbox::{EditRequest, Editor, VehicleRequest, Vehicles, editor::Subject},
};

/// The buttons that print, and what came of the last.
#[derive(SystemParam)]
pub(super) struct Printer<'w> {
    vehicles: ResMut<'w, Vehicles>,
    requests: MessageWriter<'w, VehicleRequest>,
}

impl Printer<'_> {
    /// A button that saves the page that `html` makes, in a file called `name`.
    fn button(&mut self, ui: &mut Ui, label: &str, name: &str, html: impl FnOnce() -> String) {
        if ui.button(label).on_hover_text("Saves a page to print from your browser").clicked() {
            self.requests.write(VehicleRequest::Print { name: name.to_owned(), html: html() });
        }
    }

    fn card_button(&mut self, ui: &mut Ui, appraisal: &Appraisal) {
        self.button(ui, "Print card", &appraisal.vehicle.name, || page("Record card", &[Card::of(appraisal)], &[]));
    }

    fn army_button(&mut self, ui: &mut Ui, title: &str, army: &CostedArmy) {
        let cards = || army.vehicles.iter().map(Card::of).collect::<Vec<_>>();
        self.button(ui, "Print army", title, || page(title, &cards(), std::slice::from_ref(army)));
    }

    /// The way to the last page that was saved.
    fn link(&mut self, ui: &mut Ui) {
        let Some(page) = &self.vehicles.printed else { return };
        let label = format!("Open {} in the browser", page.file_name().unwrap_or_default().display());
        if ui.link(label).on_hover_text(page.shown()).clicked() {
            self.requests.write(VehicleRequest::OpenPrinted);
        }
    }
}

/// Stands in for the Outfit and Edit tabs: the form of the flown vehicle, or of an army that has been opened from it.
pub(super) fn show_forms(
    mut layout: Layout,
    player: Single<&Built, (With<GroundVehicle>, With<Player>)>,
    (catalogue, mut editor): (Res<Catalogue>, ResMut<Editor>),
    mut printer: Printer,
    mut requests: MessageWriter<EditRequest>,
) -> Result {
    // The blueprint may be a frame behind the catalogue, whose text the form must match.
    let vehicle = catalogue.vehicles.get(&player.name);
    let army = editor.opened.last().and_then(|subject| subject.record(&catalogue));
    editor.opened.retain(|_| army.is_some());
    layout.inspector(|ui, _| {
        let asked = match (army, vehicle) {
            (Some(list), _) => army::show(ui, Form::new(&catalogue, list), vehicle, &mut editor, &mut printer),
            (None, Some(vehicle)) => design::show(ui, &catalogue, (&player.name, vehicle), &mut editor, &mut printer),
            (None, None) => show_gone(ui, &catalogue, &player, &editor),
        };
        requests.write_batch(asked);
    })
}

/// For a vehicle that has been deleted, or whose making has been undone.
fn show_gone(ui: &mut Ui, catalogue: &Catalogue, gone: &Built, editor: &Editor) -> Vec<EditRequest> {
    let file = Subject { path: gone.origin().path.clone(), route: Route::default() };
    let mut form = file.record(catalogue).map(|record| Form::new(catalogue, record));
    form.iter_mut().for_each(|form| form.history(ui, editor));
    widgets::note(ui, theme::TEXT, format!("The {} is no longer in its file.", gone.name));
    form.map(|form| form.requests).unwrap_or_default()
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
