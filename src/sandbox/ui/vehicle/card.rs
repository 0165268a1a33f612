//! A vehicle's record card, and the armies that field it.

use super::{print_button, print_card_button};
use crate::{
    model::costing::{Appraisal, Card, CostedArmy, Drawing, page},
    sandbox::{
        Portraits,
        ui::{figures, prelude::*},
    },
};

/// Shows in place of the Figures tab.
pub fn show_card(
    mut layout: Layout,
    player: FlownVehicle,
    catalogue: Res<Catalogue>,
    mut portraits: ResMut<Portraits>,
) {
    let (blueprint, vehicle) = *player;
    layout.inspector(|ui, _| {
        figures::heading(ui, &blueprint.name, None, blueprint, &catalogue);
        picture(ui, portraits.of_vehicle(&catalogue, &blueprint.name), 90.0);
        print_card_button(ui, &catalogue, &vehicle.appraisal.vehicle);
        narrow_card(ui, &Card::of(&vehicle.appraisal));
    });
}

/// Shows in place of the Shipyard page: the card, and each army that fields anything from the vehicle's file.
pub fn show_page(
    mut layout: Layout,
    player: FlownVehicle,
    catalogue: Res<Catalogue>,
    mut portraits: ResMut<Portraits>,
) {
    let (blueprint, vehicle) = *player;
    let card = Card::of(&vehicle.appraisal);
    let path = &blueprint.origin().path;
    let armies = catalogue.armies_drawing_on(path).into_iter();
    let armies: Vec<CostedArmy> = armies.map(|(file, army)| CostedArmy::of(&catalogue, army, file)).collect();
    let contents = |ui: &mut Ui| {
        ui.label(RichText::new(&card.name).size(26.0).strong());
        ui.colored_label(theme::ACCENT, &card.subtitle);
        widgets::findings(ui, &blueprint.findings);
        ui.horizontal(|ui| {
            print_card_button(ui, &catalogue, &vehicle.appraisal.vehicle);
            print_button(ui, "Print this file's cards and armies", "record cards", || {
                let designs = catalogue.file(path).into_iter().flat_map(|file| &file.dirtside.vehicles);
                let cards: Vec<Card> = designs.map(|design| Blueprint::card_of(&catalogue, design)).collect();
                page("Record cards", &cards, &armies)
            });
        });
        ui.separator();
        wide_card(ui, &card, portraits.of_vehicle(&catalogue, &blueprint.name), &armies);
    };
    layout.page(|ui| {
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, contents);
    });
}

fn picture(ui: &mut Ui, drawing: Option<&Drawing>, height: f32) {
    let (_, place) = ui.allocate_space(egui::vec2(ui.available_width(), height));
    ui.painter().rect_filled(place, 4.0, ui.visuals().widgets.inactive.bg_fill);
    drawing.into_iter().for_each(|drawing| widgets::drawing(ui.painter(), drawing, place.shrink(0.1 * height)));
}

fn wide_card(ui: &mut Ui, card: &Card, drawing: Option<&Drawing>, armies: &[CostedArmy]) {
    ui.columns_const(|[left, right]| {
        picture(left, drawing, 150.0);
        for (label, value) in &card.facts {
            widgets::row(left, label, value);
        }
        widgets::section(left, "Weapons");
        widgets::grid(left, "weapons", Card::WEAPON_COLUMNS, &card.weapons);
        right.indent("bill", |ui| {
            widgets::grid(ui, "bill", Card::BILL_COLUMNS, &card.bill);
            for (index, army) in armies.iter().enumerate() {
                widgets::section(ui, &army.name);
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
    bill(ui, card);
}

pub(super) fn bill(ui: &mut Ui, card: &Card) {
    for [part, points, capacity] in &card.bill {
        let separator = if capacity.is_empty() || points.is_empty() { "" } else { " / " };
        widgets::row(ui, part, format!("{points}{separator}{capacity}"));
    }
}
