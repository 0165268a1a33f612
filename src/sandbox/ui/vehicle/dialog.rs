//! The questions that come before a new vehicle or army.

use bevy::prelude::*;
use bevy_egui::egui::{self, Ui};

use crate::{
    base::{diagnostic::counted, shown::Shown},
    data::{
        catalogue::{Catalogue, DataFile},
        layers,
    },
    engine::hud::theme,
    sandbox::{
        Destination, Making, VehicleRequest, Vehicles,
        ui::{
            layout::Layout,
            widgets,
            windows::{Picking, Windows},
        },
    },
    tools::edit::dirtside::{NewVehicle, takes_more_vehicles},
};

/// The dialog as it starts while `flown` is flown. The vehicle goes in that one's list, or else in the topmost.
pub(in crate::sandbox::ui) fn new_vehicle(catalogue: &Catalogue, flown: &str, is_copy: bool) -> Making {
    let flown = catalogue.vehicles.get(flown).cloned();
    let own = flown.as_ref().map(|vehicle| &vehicle.at.origin().path);
    let origins = lists(catalogue).map(|file| &file.source.origin);
    let file =
        origins.max_by_key(|origin| (Some(&origin.path) == own, origin.height)).map(|origin| origin.path.clone());
    let name = flown.as_ref().filter(|_| is_copy).map(|original| format!("{} II", *original.name)).unwrap_or_default();
    Making::Vehicle { name, is_copy, flown, file }
}

/// The files that a vehicle can join.
fn lists(catalogue: &Catalogue) -> impl Iterator<Item = &DataFile> {
    let listed = catalogue.files().filter(|file| catalogue.lists(&file.source.origin));
    listed.map(|file| &**file).filter(|file| takes_more_vehicles(catalogue, file))
}

pub(in crate::sandbox::ui) fn show_dialog(
    mut layout: Layout,
    (mut vehicles, mut windows): (ResMut<Vehicles>, ResMut<Windows>),
    (catalogue, destination): (Res<Catalogue>, Res<Destination>),
    mut requests: MessageWriter<VehicleRequest>,
) -> Result {
    let Some(making) = vehicles.asking.as_mut().filter(|_| windows.picking.is_none()) else { return Ok(()) };
    let plugin = destination.folder(&layout.settings);
    let modal = egui::Modal::new("vehicle".into()).show(&layout.context()?, |ui| {
        ui.set_width(420.0);
        ui.heading(if matches!(making, Making::Army { .. }) { "New army" } else { "New Dirtside vehicle" });
        let (Making::Vehicle { name, .. } | Making::Army { name, .. }) = making;
        let is_entered = widgets::search_box(ui, name, "Its name", f32::INFINITY);
        let mut can_make = !name.trim().is_empty();
        let goes_in_plugin = match making {
            Making::Vehicle { name, is_copy, flown, file } => {
                let objection = NewVehicle { catalogue: &catalogue, name, original: None }.objection();
                if let Some(objection) = objection.filter(|_| can_make) {
                    widgets::note(ui, theme::BAD, objection);
                    can_make = false;
                }
                if let Some(flown) = flown {
                    ui.horizontal(|ui| {
                        ui.radio_value(is_copy, false, "A bare hull");
                        ui.radio_value(is_copy, true, format!("A copy of the {}", *flown.name));
                    });
                }
                choose_file(ui, &catalogue, file);
                file.is_none()
            }
            Making::Army { first, .. } => {
                let origin = first.at.origin();
                let about =
                    format!("It starts with one {}, and can field any vehicle in {}.", *first.name, origin.display);
                widgets::note(ui, theme::FAINT, about);
                catalogue.layers.foreign_file(origin).is_some()
            }
        };
        if goes_in_plugin {
            widgets::note(ui, theme::FAINT, format!("Its file goes into the plugin {}", plugin.shown()));
            if ui.button("Use another folder…").clicked() {
                windows.pick(Picking::Plugin);
            }
        }
        ui.separator();
        let buttons = ui.horizontal(|ui| {
            let create = ui.add_enabled(can_make, egui::Button::new("Create").selected(can_make));
            if create.clicked() || (is_entered && can_make) {
                requests.write(VehicleRequest::Make(making.clone()));
            }
            ui.button("Cancel").clicked()
        });
        buttons.inner
    });
    if modal.inner || modal.should_close() {
        vehicles.asking = None;
    }
    Ok(())
}

fn choose_file(ui: &mut Ui, catalogue: &Catalogue, chosen: &mut Option<String>) {
    widgets::section(ui, "Goes in");
    egui::ScrollArea::vertical().max_height(120.0).show(ui, |ui| {
        for file in lists(catalogue) {
            let origin = &file.source.origin;
            let name = layers::file_name(&origin.path);
            let others =
                counted(file.dirtside.vehicles.len(), if origin.built_in { "built-in vehicle" } else { "vehicle" });
            ui.radio_value(chosen, Some(origin.path.clone()), format!("{name}, with {others}"))
                .on_hover_text(&origin.display);
        }
    });
    ui.radio_value(chosen, None, "A new file");
    widgets::note(ui, theme::FAINT, "An army takes all its vehicles from one file.");
}
