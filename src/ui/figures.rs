//! The Figures tab.

use bevy::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};

use super::{card, layout::Layout, widgets};
use crate::{
    catalogue::Catalogue,
    dirtside::Card,
    hud::theme,
    naev::{Figure, Figures},
    sim::{Built, Player},
};

pub(super) fn show(mut layout: Layout, blueprint: Single<&Built, With<Player>>, catalogue: Res<Catalogue>) -> Result {
    layout.inspector(|ui, _| {
        let ship = blueprint.ship();
        let figures = &blueprint.figures;
        let origin = ship.name.at.origin();
        ui.add(
            egui::Label::new(RichText::new(ship.info.display.as_deref().unwrap_or(&blueprint.name)).heading().strong())
                .wrap(),
        );
        if blueprint.chassis.is_none() {
            widgets::note(
                ui,
                theme::FAINT,
                format!("{}, by the rules of {}", ship.class(), blueprint.fitted.rules.era.game()),
            );
        }
        widgets::note(ui, theme::FAINT, format!("{} in {}", origin.path, origin.layer)).on_hover_text(&origin.display);
        if !catalogue.has_craft(&blueprint.name) {
            widgets::note(ui, theme::BAD, "No file defines this any more. It flies as it last was.");
        }
        for lack in &blueprint.lacks {
            widgets::note(ui, theme::WARN, lack);
        }
        if !blueprint.lacks.is_empty() && !catalogue.detected.has_base_game && blueprint.chassis.is_none() {
            widgets::note(
                ui,
                theme::ACCENT,
                format!("The base game is not loaded. Open {}'s dat folder from Data, above.", catalogue.era().game()),
            );
        }
        if let Some(chassis) = &blueprint.chassis {
            return card::show_brief(ui, &Card::of(&chassis.appraisal));
        }
        ui.separator();
        ui.spacing_mut().item_spacing.y = 2.0;
        for figure in Figure::all() {
            let is_bad = figures[figure] < 0.0
                || (figure == Figure::Mass
                    && blueprint.fitted.rules.overload_factor(figures[figure], figures[Figure::EngineLimit]) < 1.0);
            let value = RichText::new(widgets::figure_text(figures, figure)).color(if is_bad {
                theme::BAD
            } else {
                theme::TEXT
            });
            widgets::row(ui, figure.label(), value).on_hover_ui(|ui| explain(ui, figures, figure));
        }
        ui.separator();
        verdict(ui, figures);
        if Figure::all().any(|figure| !figures.caveats(figure).is_empty()) {
            widgets::note(ui, theme::WARN, "* The game may differ. Hover over the figure to see why.");
        }
    })
}

pub(super) fn verdict(ui: &mut Ui, figures: &Figures) {
    if figures.is_spaceworthy() {
        widgets::note(ui, theme::GOOD, "Spaceworthy");
    }
    for fault in &figures.faults {
        widgets::note(ui, theme::BAD, format!("Not spaceworthy: {fault}"));
    }
}

fn explain(ui: &mut Ui, figures: &Figures, figure: Figure) {
    egui::Grid::new("terms").show(ui, |ui| {
        for term in figures.terms(figure) {
            ui.monospace(&term.step);
            ui.label(&term.what);
            ui.weak(term.at.as_ref().map(|at| format!("{}:{}", at.origin().path, at.line())).unwrap_or_default());
            ui.end_row();
        }
        ui.monospace(format!("= {}", figures.shown(figure)));
        ui.strong(figure.label());
    });
    for caveat in figures.caveats(figure).iter() {
        widgets::note(ui, theme::WARN, format!("* {caveat}"));
    }
}
