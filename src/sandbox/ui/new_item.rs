//! The dialog that names a new ship, variant, outfit, trail, vehicle or army, and says where its file goes.

use super::{dialogs, prelude::*};
use crate::{
    sandbox::{ItemKind, NewItem},
    tools::edit::dirtside::NewVehicle,
};

/// `flown` is the name of the craft being flown, and `plugin` the folder that would take a new file.
pub(super) fn show(ui: &mut Ui, item: &mut NewItem, catalogue: &Catalogue, flown: &str, plugin: &Path) {
    ui.set_width(420.0);
    ui.heading(match &item.kind {
        ItemKind::Ship(_) => "New ship from this one".to_owned(),
        ItemKind::Variant { parent, .. } => format!("New variant of the {}", *parent.name),
        ItemKind::Trail { original, .. } => format!("New trail from {original}"),
        ItemKind::Outfit { original, .. } => format!("New outfit from the {original}"),
        ItemKind::Vehicle { .. } => "New Dirtside vehicle".to_owned(),
        ItemKind::Army(_) => "New army".to_owned(),
    });
    dialogs::name_field(ui, &mut item.name);
    let mut can_make = !item.name.trim().is_empty();
    let goes_in_plugin = match &mut item.kind {
        ItemKind::Ship(_) => true,
        ItemKind::Variant { parent, is_sold } => {
            let about = match catalogue.era_of(parent.name.at.origin()).reads("ship/@inherits") {
                true => "Its file holds only what you change. For the rest it follows its parent, art included.",
                false => "Ships cannot inherit in this version of the game, so it is a copy that shares the art.",
            };
            widgets::note(ui, theme::FAINT, about);
            ui.checkbox(is_sold, format!("Sell it wherever the {} is sold", *parent.name));
            true
        }
        ItemKind::Trail { is_used, .. } => {
            ui.checkbox(is_used, format!("Give it to the {flown}, in place of the original"));
            true
        }
        ItemKind::Outfit { is_stock, .. } => {
            ui.checkbox(is_stock, format!("Sell the {flown} with it, in place of the original"));
            true
        }
        ItemKind::Vehicle { flown, is_copy, file } => {
            let objection = NewVehicle { catalogue, name: &item.name, original: None }.objection();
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
            choose_vehicle_file(ui, catalogue, file);
            file.is_none()
        }
        ItemKind::Army(first) => {
            let origin = first.at.origin();
            let about = format!("It starts with one {}, and can field any vehicle in {}.", *first.name, origin.display);
            widgets::note(ui, theme::FAINT, about);
            catalogue.layers.foreign_file(origin).is_some()
        }
    };
    if goes_in_plugin {
        dialogs::destination(ui, plugin);
    }
    dialogs::footer(ui, |ui| _ = ui.add_enabled_ui(can_make, |ui| dialogs::default_button(ui, "Create", item.clone())));
}

fn choose_vehicle_file(ui: &mut Ui, catalogue: &Catalogue, chosen: &mut Option<String>) {
    widgets::section(ui, "Goes in");
    egui::ScrollArea::vertical().max_height(120.0).show(ui, |ui| {
        for file in NewItem::vehicle_files(catalogue) {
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
