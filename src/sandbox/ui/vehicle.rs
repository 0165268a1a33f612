//! The panels of a Dirtside vehicle: its record card, and the armies that field it.

use bevy::prelude::*;

use bevy_egui::egui::{self, RichText, Ui};

use super::{figures, layout::Layout, widgets};
use crate::{
    base::storage,
    data::catalogue::Catalogue,
    engine::{
        hud::theme,
        sim::{Built, GroundVehicle, Player},
    },
    model::costing::{Appraisal, Card, CostedArmy, page},
    sandbox::{Notices, Settings, Tab},
};

/// Stands in for the tabs that are about a ship.
pub(super) fn show_tab(
    mut layout: Layout,
    player: Single<(&Built, &GroundVehicle), With<Player>>,
    catalogue: Res<Catalogue>,
) -> Result {
    let (blueprint, vehicle) = *player;
    layout.inspector(|ui, settings| match settings.tab {
        Tab::Outfit => drop(ui.weak("A vehicle's weapons and equipment are set in its file.")),
        Tab::Edit => drop(ui.weak("Edit a vehicle in its file. The card and the mounts follow each save.")),
        Tab::Figures | Tab::Range | Tab::Scripts => {
            figures::heading(ui, &blueprint.name, None, blueprint, &catalogue);
            narrow_card(ui, &Card::of(&vehicle.appraisal));
        }
    })
}

/// Stands in for the Shipyard page: the card, and each army that fields anything from the vehicle's file.
pub(super) fn show_page(
    mut layout: Layout,
    player: Single<(&Built, &GroundVehicle), With<Player>>,
    catalogue: Res<Catalogue>,
    mut notices: ResMut<Notices>,
) -> Result {
    let (blueprint, vehicle) = *player;
    let card = Card::of(&vehicle.appraisal);
    let path = &blueprint.origin().path;
    let armies = catalogue
        .files()
        .flat_map(|file| file.dirtside.armies.iter().map(|army| CostedArmy::of(&catalogue, army, file)));
    let armies: Vec<CostedArmy> =
        armies.filter(|army| army.vehicles.iter().any(|design| design.vehicle.at.origin().path == *path)).collect();
    let mut contents = |ui: &mut Ui, settings: &Settings| {
        ui.label(RichText::new(&card.name).size(26.0).strong());
        ui.colored_label(theme::ACCENT, &card.subtitle);
        widgets::findings(ui, &blueprint.findings);
        if ui.button("Export this file's cards and armies as a page to print").clicked() {
            let designs = catalogue.file(path).into_iter().flat_map(|file| &file.dirtside.vehicles);
            let cards: Vec<Card> =
                designs.map(|design| Card::of(&Appraisal::of(design, &catalogue.choices.table))).collect();
            let html = page("Record cards", &cards, &armies);
            notices.write_new(settings, "record cards", "html", |output| storage::write(output, html.as_bytes()));
        }
        ui.separator();
        wide_card(ui, &card, &armies);
    };
    layout.page(|ui, settings| {
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| contents(ui, settings));
    })
}

fn wide_card(ui: &mut Ui, card: &Card, armies: &[CostedArmy]) {
    ui.columns_const(|[left, right]| {
        for (label, value) in &card.facts {
            widgets::row(left, label, value);
        }
        widgets::section(left, "Weapons");
        widgets::grid(left, "weapons", Card::WEAPON_COLUMNS, &card.weapons);
        right.indent("bill", |ui| {
            widgets::grid(ui, "bill", Card::BILL_COLUMNS, &card.bill);
            for (index, army) in armies.iter().enumerate() {
                widgets::section(ui, "Army list");
                widgets::grid(ui, index, CostedArmy::COLUMNS, &army.rows());
                widgets::findings(ui, army.findings.iter().filter(|finding| !Appraisal::is_only_illegal(finding)));
            }
        });
    });
}

fn narrow_card(ui: &mut Ui, card: &Card) {
    widgets::note(ui, theme::TEXT, &card.subtitle);
    ui.separator();
    ui.spacing_mut().item_spacing.y = 2.0;
    for (label, value) in &card.facts {
        ui.horizontal_wrapped(|ui| {
            ui.weak(*label);
            ui.label(value);
        });
    }
    widgets::section(ui, "Weapons");
    for [weapon, range, die, chits] in &card.weapons {
        if !weapon.is_empty() {
            ui.strong(weapon);
        }
        widgets::row(ui, &format!("  {range}  {die}"), RichText::new(chits).small());
    }
    widgets::section(ui, "Points and capacity");
    for [part, points, capacity] in &card.bill {
        widgets::row(
            ui,
            part,
            format!("{points}{}{capacity}", if capacity.is_empty() || points.is_empty() { "" } else { " / " }),
        );
    }
}
