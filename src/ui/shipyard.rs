//! The Shipyard page: a ship as the shop shows it, or a vehicle's card and armies.

use std::{collections::BTreeSet, sync::Arc};

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, RichText, Ui};

use super::{
    layout::Layout,
    portraits::{self, Portraits},
    widgets,
};
use crate::{
    blueprint::{Blueprint, Chassis},
    catalogue::Catalogue,
    dirtside::{Appraisal, Card, Muster, page},
    hud::theme,
    naev::{Figure, Hull, Ship, TestPilot, Verdict},
    sandbox::{Fly, Notices, Settings},
    sim::{Built, Player},
    storage,
};

#[derive(Default)]
pub(super) struct Customer {
    pilot: TestPilot,
    /// The last answer, with the ship and the pilot that it was for, since running Lua every frame would be waste.
    asked: Option<(Arc<Ship>, TestPilot, Verdict, BTreeSet<String>)>,
}

pub(super) fn show(
    mut layout: Layout,
    blueprint: Single<&Built, With<Player>>,
    catalogue: Res<Catalogue>,
    (mut portraits, mut notices): (ResMut<Portraits>, ResMut<Notices>),
    mut fly: MessageWriter<Fly>,
    mut customer: Local<Customer>,
) -> Result {
    layout.page(|ui, settings| {
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            if let Some(chassis) = &blueprint.chassis {
                return depot(ui, &catalogue, chassis, settings, &mut notices);
            }
            let ship = blueprint.ship();
            ui.columns_const(|[left, right]| {
                picture(left, &catalogue, ship, &mut portraits);
                sale(left, &catalogue, ship, &mut customer);
                particulars(right, &blueprint);
                widgets::section(right, &format!("Variants of the {}", ship.base_type()));
                let variants = catalogue
                    .ships()
                    .filter(|other| other.base_type() == ship.base_type())
                    .map(|other| &other.name.value);
                right.horizontal_wrapped(|ui| {
                    for name in variants {
                        if ui.add(egui::Button::new(name).selected(*name == blueprint.name)).clicked() {
                            fly.write(Fly(name.clone()));
                        }
                    }
                });
            });
        });
    })
}

fn picture(ui: &mut Ui, catalogue: &Catalogue, ship: &Arc<Ship>, portraits: &mut Portraits) {
    let (_, place) =
        ui.allocate_space(egui::vec2(ui.available_width() - 12.0, (0.72 * ui.available_width()).min(380.0)));
    let colour = ship
        .info
        .faction
        .as_ref()
        .and_then(|name| *catalogue.definitions.factions.get(name.as_str())?)
        .unwrap_or([0.3, 0.34, 0.42]);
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
    match portraits.get(catalogue, ship, portraits::CARD) {
        Some(picture) => portraits::paint(ui.painter(), &picture, place.shrink(20.0)),
        None => {
            ui.painter().text(
                place.center(),
                egui::Align2::CENTER_CENTER,
                "No picture",
                egui::FontId::proportional(14.0),
                theme::FAINT,
            );
        }
    }
}

fn particulars(ui: &mut Ui, blueprint: &Blueprint) {
    let ship = blueprint.ship();
    let figures = &blueprint.figures;
    let info = &ship.info;
    ui.label(RichText::new(info.display.as_deref().unwrap_or(&blueprint.name)).size(26.0).strong());
    ui.colored_label(
        theme::ACCENT,
        info.class_display
            .as_ref()
            .map_or(ship.class().to_owned(), |display| format!("{} ({})", display.value, ship.class())),
    );
    for text in [&info.description, &info.desc_extra].into_iter().flatten() {
        ui.add_space(4.0);
        ui.label(text.as_str());
    }
    ui.separator();
    for (label, text) in [("Fabricator", &info.fabricator), ("Faction", &info.faction), ("Licence", &info.licence)] {
        if let Some(text) = text {
            widgets::row(ui, label, text.as_str());
        }
    }
    for figure in
        [Figure::PriceHull, Figure::PriceFitted, Figure::Crew, Figure::CargoCapacity, Figure::Mass, Figure::Jumps]
    {
        widgets::row(ui, figure.label(), widgets::figure_text(figures, figure));
    }
    for (label, number) in [("Fleet points", Hull::Points), ("Rarity", Hull::Rarity)]
        .into_iter()
        .filter(|(_, number)| ship.numbers.contains_key(number))
    {
        widgets::row(ui, label, ship.number(number).to_string());
    }
    for (label, words) in [("Tags", ship.tags.join(", ")), ("Flags", ship.flags.join(", "))]
        .into_iter()
        .filter(|(_, words)| !words.is_empty())
    {
        widgets::row(ui, label, words);
    }
}

fn sale(ui: &mut Ui, catalogue: &Catalogue, ship: &Arc<Ship>, Customer { pilot, asked }: &mut Customer) {
    asked.take_if(|(of, by, ..)| !Arc::ptr_eq(of, ship) || by != pilot);
    let (.., verdict, factions) = asked.get_or_insert_with(|| {
        let (verdict, factions) = pilot.try_buying(ship);
        (ship.clone(), pilot.clone(), verdict, factions)
    });
    widgets::section(ui, "Could a test pilot buy it?");
    match verdict {
        Verdict::CanBuy => ui.colored_label(theme::GOOD, "Yes."),
        Verdict::Refused(why) => ui.colored_label(theme::BAD, format!("No. {why}")),
        Verdict::CannotTell(call) => {
            ui.colored_label(theme::WARN, format!("Cannot tell: the condition calls {call}, which is not modelled."))
        }
        Verdict::Broken(why) => ui.colored_label(theme::BAD, format!("The condition fails: {why}")),
    };
    if let Some(cond) = &ship.info.cond {
        ui.label(RichText::new(cond.as_str()).monospace().size(11.0).color(theme::FAINT));
    }
    for faction in factions.iter().chain(ship.info.faction.as_deref()).collect::<BTreeSet<_>>() {
        ui.add(
            egui::Slider::new(pilot.standings.entry(faction.clone()).or_default(), -100.0..=100.0)
                .integer()
                .text(format!("standing with {faction}")),
        );
    }
    let on_offer: BTreeSet<&String> = catalogue
        .definitions
        .licences
        .iter()
        .filter(|(_, outfit)| catalogue.lists(outfit.name.at.origin()))
        .map(|(name, _)| name)
        .collect();
    for licence in on_offer.into_iter().chain(ship.info.licence.as_deref()).collect::<BTreeSet<_>>() {
        let mut holds = pilot.licences.contains(licence);
        if ui.checkbox(&mut holds, licence).changed() && !pilot.licences.remove(licence) {
            pilot.licences.insert(licence.clone());
        }
    }
}

/// A vehicle's card, and each army that fields anything from its file.
fn depot(ui: &mut Ui, catalogue: &Catalogue, chassis: &Chassis, settings: &Settings, notices: &mut Notices) {
    let card = Card::of(&chassis.appraisal);
    let path = &chassis.appraisal.vehicle.at.origin().path;
    let armies =
        catalogue.files().flat_map(|file| file.garage.armies.iter().map(move |army| catalogue.muster(army, file)));
    let armies: Vec<Muster> =
        armies.filter(|army| army.vehicles.iter().any(|vehicle| vehicle.at.origin().path == *path)).collect();
    ui.label(RichText::new(&card.name).size(26.0).strong());
    ui.colored_label(theme::ACCENT, &card.subtitle);
    if ui.button("Export this file's cards and armies as a page to print").clicked() {
        let cards: Vec<Card> = catalogue
            .file(path)
            .iter()
            .flat_map(|file| &file.garage.vehicles)
            .map(|vehicle| Card::of(&Appraisal::of(vehicle, &catalogue.table)))
            .collect();
        let output = settings.output_path("record cards", "html");
        notices.wrote(&output, storage::write(&output, page("Record cards", &cards, &armies).as_bytes()));
    }
    ui.separator();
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
                widgets::grid(ui, index, Muster::COLUMNS, &army.rows());
            }
        });
    });
}
