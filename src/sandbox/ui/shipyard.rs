//! The Shipyard page: a ship as the shop shows it.

use bevy_egui::egui::Color32;

use super::prelude::*;
use crate::{
    model::{blueprint::ShipDesign, fitting::Verdict},
    sandbox::{Fly, Portraits, Usage, WhatIf},
};

pub(super) fn show(
    mut layout: Layout,
    player: FlownShip,
    catalogue: Res<Catalogue>,
    (mut portraits, mut what_if, mut usage): (ResMut<Portraits>, ResMut<WhatIf>, ResMut<Usage>),
) {
    let (blueprint, design) = *player;
    layout.page(|ui| {
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let ship = design.hull();
            ui.columns_const(|[left, right]| {
                picture(left, &catalogue, ship, &mut portraits);
                sale(left, &catalogue, ship, &mut what_if);
                details(right, design, what_if.shop_text.ask(None).and_then(Option::as_deref));
                widgets::findings(right, &blueprint.findings);
                widgets::section(right, "On sale");
                super::usage::on_sale(right, usage.ask(Thing::new(Referent::Ship, &ship.name)));
                widgets::section(right, &format!("Variants of the {}", ship.base_type()));
                right.horizontal_wrapped(|ui| {
                    for variant in catalogue.ships().filter(|other| other.base_type() == ship.base_type()) {
                        let name = &variant.name.value;
                        ui.add(egui::Button::new(name).selected(*name == blueprint.name)).sends(Fly(name.clone()));
                    }
                });
            });
        });
    });
}

fn picture(ui: &mut Ui, catalogue: &Catalogue, ship: &Arc<Ship>, portraits: &mut Portraits) {
    let (_, place) =
        ui.allocate_space(egui::vec2(ui.available_width() - 12.0, (0.72 * ui.available_width()).min(380.0)));
    let faction_colour = |name: &str| catalogue.definitions.factions.get(name)?.colour;
    let colour = ship.info.faction.as_ref().and_then(|name| faction_colour(name)).unwrap_or([0.3, 0.34, 0.42]);
    let [red, green, blue] = colour.map(|level| (level * 190.0) as u8);
    let mut gradient = egui::Mesh::default();
    for (corner, colour) in [
        (place.left_top(), theme::WELL),
        (place.right_top(), theme::WELL),
        (place.left_bottom(), Color32::from_rgb(red, green, blue)),
        (place.right_bottom(), Color32::from_rgb(red / 2, green / 2, blue / 2)),
    ] {
        gradient.colored_vertex(corner, colour);
    }
    gradient.indices = vec![0, 1, 2, 2, 1, 3];
    ui.painter().add(gradient);
    if let Some(picture) = portraits.get(catalogue, ship, Portraits::CARD) {
        widgets::portrait(ui.painter(), &picture, place.shrink(20.0));
    } else {
        let font = egui::FontId::proportional(14.0);
        ui.painter().text(place.center(), egui::Align2::CENTER_CENTER, "No picture", font, theme::FAINT);
    }
}

fn details(ui: &mut Ui, design: &ShipDesign, shop_text: Option<&str>) {
    let ship = design.hull();
    let figures = &design.figures;
    let info = &ship.info;
    ui.label(RichText::new(info.display.as_deref().unwrap_or(&ship.name)).size(26.0).strong());
    let class = info.class_display.as_ref().map(|display| format!("{} ({})", display.value, ship.class()));
    ui.colored_label(theme::ACCENT, class.as_deref().unwrap_or(ship.class()));
    for text in info.description.as_deref().map(String::as_str).into_iter().chain(shop_text) {
        ui.add_space(4.0);
        ui.label(text);
    }
    ui.separator();
    for (label, text) in [
        ("Fabricator", &info.fabricator),
        ("Faction", &info.faction),
        ("Licence", &info.licence),
        ("Cockpit display", &info.gui),
    ] {
        if let Some(text) = text {
            widgets::row(ui, label, text.as_str());
        }
    }
    for figure in
        [Figure::PriceHull, Figure::PriceFitted, Figure::Crew, Figure::CargoCapacity, Figure::Mass, Figure::Jumps]
    {
        widgets::row(ui, figure.label(), widgets::measure_text(&figures.measure(figure)));
    }
    for (label, number) in [("Fleet points", Hull::Points), ("Rarity", Hull::Rarity)] {
        if ship.numbers.contains_key(&number) {
            widgets::row(ui, label, ship.number(number).to_string());
        }
    }
    for (label, words) in [("Tags", ship.tags.join(", ")), ("Flags", ship.flags.join(", "))] {
        if !words.is_empty() {
            widgets::row(ui, label, words);
        }
    }
}

/// Whether a test pilot could buy `ship`, with controls for that pilot's standings and licences.
fn sale(ui: &mut Ui, catalogue: &Catalogue, ship: &Ship, what_if: &mut WhatIf) {
    let WhatIf { buyer: pilot, sale: Some((_, verdict, factions)), .. } = what_if else { return };
    widgets::section(ui, "Would a shop that has it sell it to a test pilot?");
    match verdict {
        Verdict::CanBuy => ui.colored_label(theme::GOOD, "Yes."),
        Verdict::Refused(why) => ui.colored_label(theme::BAD, format!("No. {why}")),
        Verdict::CannotTell(call) => {
            ui.colored_label(theme::WARN, format!("Cannot tell: the condition calls {call}, which is not modelled."))
        }
        Verdict::Broken(why) => ui.colored_label(theme::BAD, format!("The condition fails: {why}")),
    };
    let is_told = |condstr: &str| matches!(&*verdict, Verdict::Refused(why) if why == condstr);
    if let Some(condstr) = ship.info.condstr.as_ref().filter(|condstr| !is_told(condstr)) {
        ui.label(format!("The shop's condition: {}", **condstr));
    }
    if let Some(cond) = &ship.info.cond {
        ui.label(RichText::new(cond.as_str()).monospace().size(11.0).color(theme::FAINT));
    }
    for faction in factions.iter().chain(ship.info.faction.as_deref()).collect::<BTreeSet<_>>() {
        let slider = widgets::slider(pilot.standings.entry(faction.clone()).or_default(), -100.0..=100.0);
        let label = ui.label(format!("Standing with {faction}"));
        ui.add(slider.integer()).labelled_by(label.id);
    }
    let listed = catalogue.definitions.licences.iter().filter(|(_, outfit)| catalogue.lists(outfit.name.at.origin()));
    for licence in listed.map(|(name, _)| name).chain(ship.info.licence.as_deref()).collect::<BTreeSet<_>>() {
        let mut holds = pilot.licences.contains(licence);
        if ui.checkbox(&mut holds, licence).changed() && !pilot.licences.remove(licence) {
            pilot.licences.insert(licence.clone());
        }
    }
}
