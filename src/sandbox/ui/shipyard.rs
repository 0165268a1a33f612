//! The Shipyard page: a ship as the shop shows it.

use std::{collections::BTreeSet, sync::Arc};

use bevy::prelude::*;
use bevy_egui::egui::{self, Color32, RichText, Ui};

use super::{
    layout::Layout,
    portraits::{self, Portraits},
    widgets,
};
use crate::{
    data::{
        catalogue::Catalogue,
        naev::{Hull, Ship},
    },
    engine::{
        hud::theme,
        sim::{Built, Player, Spacecraft},
    },
    model::{
        blueprint::ShipDesign,
        fitting::{Figure, TestPilot, Verdict},
    },
    sandbox::Fly,
};

#[derive(Default)]
pub(super) struct Buyer {
    pilot: TestPilot,
    /// The last answer, with the ship and the pilot that it was for, since running Lua every frame would be waste.
    asked: Option<(Arc<Ship>, TestPilot, Verdict, BTreeSet<String>)>,
}

pub(super) fn show(
    mut layout: Layout,
    player: Single<(&Built, &Spacecraft), With<Player>>,
    catalogue: Res<Catalogue>,
    mut portraits: ResMut<Portraits>,
    mut fly: MessageWriter<Fly>,
    mut buyer: Local<Buyer>,
) -> Result {
    let (blueprint, design) = *player;
    layout.page(|ui, _| {
        egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
            let ship = design.hull();
            ui.columns_const(|[left, right]| {
                picture(left, &catalogue, ship, &mut portraits);
                sale(left, &catalogue, ship, &mut buyer);
                particulars(right, design);
                widgets::findings(right, &blueprint.findings);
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

fn particulars(ui: &mut Ui, design: &ShipDesign) {
    let ship = design.hull();
    let figures = &design.figures;
    let info = &ship.info;
    ui.label(RichText::new(info.display.as_deref().unwrap_or(&ship.name)).size(26.0).strong());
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

fn sale(ui: &mut Ui, catalogue: &Catalogue, ship: &Arc<Ship>, Buyer { pilot, asked }: &mut Buyer) {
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
    let is_told = |condstr: &str| matches!(&*verdict, Verdict::Refused(why) if why == condstr);
    if let Some(condstr) = ship.info.condstr.as_ref().filter(|condstr| !is_told(condstr)) {
        ui.label(format!("The shop's condition: {}", **condstr));
    }
    if let Some(cond) = &ship.info.cond {
        ui.label(RichText::new(cond.as_str()).monospace().size(11.0).color(theme::FAINT));
    }
    for faction in factions.iter().chain(ship.info.faction.as_deref()).collect::<BTreeSet<_>>() {
        ui.add(
            egui::Slider::new(pilot.standings.entry(faction.clone()).or_default(), -100.0..=100.0)
                .integer()
                .custom_parser(widgets::typed_number)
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
