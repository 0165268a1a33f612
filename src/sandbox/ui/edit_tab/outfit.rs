//! The form of an outfit, with its figures as it fires and the ships that a change to it moves.

use std::{
    collections::HashMap,
    sync::{Arc, Weak},
};

use bevy_egui::egui::{self, Ui};

use crate::{
    base::{diagnostic::counted, xml::Route},
    data::{
        catalogue::Catalogue,
        naev::{Definitions, Field, Ship},
    },
    engine::hud::theme,
    model::{
        blueprint::ShipDesign,
        fitting::{Fit, WeaponGroup},
        measure::Change,
    },
    sandbox::{
        Dialog, Intent, NewOutfit,
        ui::{
            form::{Form, fold},
            widgets,
        },
    },
};

#[derive(Default)]
pub(in crate::sandbox::ui) struct OutfitForm {
    keeps_firing: bool,
    /// The data that the rest was worked out from, and the path of the outfit's file.
    of: (Weak<Definitions>, String),
    /// The same data, with that file as it is saved.
    saved: Option<Catalogue>,
    /// By ship. Each is worked out when it first shows, since that may run scripts.
    changes: HashMap<String, Vec<Change>>,
}

impl OutfitForm {
    pub fn show(&mut self, ui: &mut Ui, form: &mut Form, ship: &ShipDesign, intent: &mut Intent, dialog: &mut Dialog) {
        let (Some(outfit), name, root) = (Field::root("outfit"), form.record.name(), Route::default()) else { return };
        if ui.button("New outfit from this one…").clicked() {
            *dialog = new_outfit_dialog(form.catalogue, ship.hull(), name);
        }
        let fires = |group: &&WeaponGroup| {
            *group.outfit.name == name || group.weapon.ammo.as_deref().is_some_and(|ammo| ammo == name)
        };
        if let Some(group) = ship.figures.weapons.iter().find(fires) {
            fold(ui, &format!("Each, on the {}", *ship.hull().name), true, |ui| {
                ui.checkbox(&mut self.keeps_firing, "Keep firing");
                ui.spacing_mut().item_spacing.y = 1.0;
                widgets::weapon(ui, group);
            });
            intent.holds_triggers = self.keeps_firing;
        }
        // What a weapon is chosen for comes first.
        if let Some(specific) = outfit.inside.iter().find(|member| member.name == "specific") {
            let route = root.to(specific.name);
            form.members(ui, specific, &route, |member| member.name == "damage");
            fold(ui, specific.name, true, |ui| {
                form.members(ui, specific, &route, |member| member.name != "damage");
                form.stats(ui, specific, &route);
            });
        }
        form.members(ui, outfit, &root, |member| !matches!(member.name, "specific" | "@name"));
        let carriers: Vec<&Arc<Ship>> =
            form.catalogue.ships().filter(|ship| carries(form.catalogue, ship, name)).collect();
        fold(ui, "Name", false, |ui| {
            form.members(ui, outfit, &root, |member| member.name == "@name");
            widgets::note(ui, theme::FAINT, "Whatever names it must be changed to match. Problems lists those.");
        });
        fold(ui, "Ships that it moves", true, |ui| {
            widgets::note(ui, theme::FAINT, format!("{} sold with it.", counted(carriers.len(), "ship")));
            for carrier in carriers {
                if ui.label(carrier.name.as_str()).interact_rect.is_positive()
                    || self.changes.contains_key(&*carrier.name)
                {
                    for change in self.changes_to(carrier, form) {
                        ui.indent(carrier.name.as_str(), |ui| {
                            ui.add(egui::Label::new(widgets::change(change)).truncate())
                        });
                    }
                }
            }
        });
    }

    /// What the unsaved edits to the outfit do to a stock `ship`.
    fn changes_to(&mut self, ship: &Arc<Ship>, form: &Form) -> &[Change] {
        let (catalogue, path) = (form.catalogue, form.record.path());
        if !self.of.0.ptr_eq(&Arc::downgrade(&catalogue.definitions)) || self.of.1 != path {
            let is_edited = catalogue.layers.is_unsaved(path);
            self.saved = is_edited.then(|| catalogue.following(catalogue.layers.saved_except(|other| other != path)));
            self.of = (Arc::downgrade(&catalogue.definitions), path.to_owned());
            self.changes.clear();
        }
        let measures = |data: &Catalogue| data.fitted(ship, &Fit::default()).figures().measures();
        let work_out = || self.saved.as_ref().map_or(Vec::new(), |saved| measures(saved).changes(&measures(catalogue)));
        self.changes.entry(ship.name.value.clone()).or_insert_with(work_out)
    }
}

/// Whether `ship` is sold with the outfit, or with a weapon that fires it.
fn carries(catalogue: &Catalogue, ship: &Ship, outfit: &str) -> bool {
    let round = |name: &str| catalogue.definitions.outfits.get(name)?.weapon()?.ammo.as_ref().map(|ammo| ammo.as_str());
    let mut names = ship.slots.iter().flat_map(|slot| &slot.stock).chain(&ship.intrinsics);
    names.any(|name| **name == outfit || round(name) == Some(outfit))
}

/// It offers to sell the flown `ship` with the new outfit, if that ship is the user's own.
pub(in crate::sandbox::ui) fn new_outfit_dialog(catalogue: &Catalogue, ship: &Ship, original: &str) -> Dialog {
    let is_stock = catalogue.layers.foreign_file(ship.name.at.origin()).is_none();
    Dialog::NewOutfit(NewOutfit {
        original: original.to_owned(),
        name: format!("{original} II"),
        plugin: Default::default(),
        is_stock,
    })
}
