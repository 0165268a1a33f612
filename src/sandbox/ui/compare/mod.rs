//! The Compare page: a few ships and fits side by side, their damage and a line-up. The whole fleet, and each kind of
//! outfit, has a table and a plot.

mod damage;
mod fleet;
mod outfits;
mod scatter;
mod side_by_side;
mod table;

use super::prelude::*;
use crate::sandbox::{CompareRequest, CompareView, Comparison, Editor, Export, OutfitRequest, OutfitTable, WhatIf};

const VIEWS: [(CompareView, &str); 7] = [
    (CompareView::SideBySide, "Side by side"),
    (CompareView::Damage, "Damage plots"),
    (CompareView::LineUp, "Line-up"),
    (CompareView::Table, "Fleet table"),
    (CompareView::Plot, "Scatter plot"),
    (CompareView::Outfits, "Outfit table"),
    (CompareView::OutfitPlot, "Outfit plot"),
];

/// The views, with their titles. All but two are of ships and their outfits alone.
pub(super) fn views(is_vehicle: bool) -> impl Iterator<Item = (CompareView, &'static str)> {
    VIEWS
        .into_iter()
        .filter(move |(view, _)| !is_vehicle || matches!(view, CompareView::SideBySide | CompareView::LineUp))
}

pub(super) fn show(
    mut layout: Layout,
    flown: Flown,
    catalogue: Res<Catalogue>,
    comparison: Res<Comparison>,
    (table, editor, mut what_if): (Res<OutfitTable>, Res<Editor>, ResMut<WhatIf>),
    (mut against, mut scatter, mut bar): (Local<damage::Against>, Local<scatter::Scatter>, Local<outfits::Bar>),
) {
    let views = || views(flown.as_ship().is_none());
    if views().all(|(view, _)| view != comparison.view) {
        layout.context().send(CompareRequest::Show(CompareView::SideBySide));
    }
    let shows_outfits = matches!(comparison.view, CompareView::Outfits | CompareView::OutfitPlot);
    layout.panel("compare", egui::Panel::top("compare bar"), |ui, _| {
        ui.add_space(4.0);
        ui.horizontal_wrapped(|ui| {
            for (view, label) in views() {
                ui.selectable_label(comparison.view == view, label).sends(CompareRequest::Show(view));
            }
            ui.separator();
            if comparison.view == CompareView::LineUp {
                let ships = comparison.columns.iter().map(|column| column.craft.name.clone()).collect();
                ui.button("Save as PNG").sends(Export::LineUp(ships));
            } else if shows_outfits {
                ui.button("Export CSV").sends(OutfitRequest::Export);
            } else {
                ui.button("Export CSV").sends(CompareRequest::ExportCsv);
            }
        });
        if shows_outfits {
            ui.horizontal_wrapped(|ui| {
                outfits::choose_kind(ui, &table);
                if comparison.view == CompareView::Outfits {
                    outfits::file_buttons(ui, &editor);
                }
            });
            if comparison.view == CompareView::Outfits {
                ui.horizontal(|ui| bar.show(ui, &table));
            }
        } else if !comparison.shows_fleet() {
            ui.horizontal_wrapped(|ui| pins(ui, &comparison, &catalogue, flown.as_ship().is_some()));
        }
        ui.add_space(2.0);
    });
    match comparison.view {
        // The line-up is drawn in the scene, so no page covers it.
        CompareView::LineUp => {}
        CompareView::SideBySide => layout.page(|ui| side_by_side::show(ui, &comparison.columns)),
        CompareView::Damage => layout.page(|ui| damage::show(ui, &catalogue, &comparison, &mut against)),
        CompareView::Outfits => {
            let panel = egui::Panel::right("moved ships").exact_size(230.0);
            layout.panel("moved", panel, |ui, _| outfits::show_moved(ui, &catalogue, &mut what_if));
            layout.page(|ui| outfits::show(ui, &catalogue, &table));
        }
        CompareView::OutfitPlot => layout.page(|ui| scatter.show_outfits(ui, &table, &flown)),
        CompareView::Table | CompareView::Plot => layout.page(|ui| {
            widgets::findings(ui, &comparison.fleet_findings);
            if comparison.view == CompareView::Table {
                fleet::show(ui, &comparison, &flown.name);
            } else {
                scatter.show_ships(ui, &comparison.fleet, &flown);
            }
        }),
    }
}

fn pins(ui: &mut Ui, comparison: &Comparison, catalogue: &Catalogue, is_ship: bool) {
    if is_ship {
        let hint = "Keep the current ship and fit here, to compare another with";
        ui.button("Pin this fit").on_hover_text(hint).sends(CompareRequest::PinCurrentFit);
        ui.button("Add its saved fits").sends(CompareRequest::PinSavedFits);
    }
    let [one, all] = if is_ship { ["Add a ship…", "Add its class"] } else { ["Add another…", "Add every vehicle"] };
    if let Some(craft) = widgets::pick(ui, one, catalogue.crafts().map(|(name, _)| name)) {
        ui.send(CompareRequest::PinStock(craft));
    }
    ui.button(all).sends(CompareRequest::PinClass);
    ui.add_enabled(!comparison.pinned.is_empty(), egui::Button::new("Clear")).sends(CompareRequest::UnpinAll);
    for pin in &comparison.pinned {
        let button = ui.small_button(format!("{} ×", pin.label)).on_hover_text("Unpin");
        button.sends(CompareRequest::Unpin(pin.label.clone()));
    }
}
