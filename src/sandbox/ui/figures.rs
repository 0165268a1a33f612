//! The Figures tab of a ship.

use bevy::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};

use super::{layout::Layout, widgets};
use crate::{
    base::diagnostic::Code,
    data::catalogue::Catalogue,
    engine::{
        hud::theme,
        sim::{Built, Player, Spacecraft},
    },
    model::{
        blueprint::Blueprint,
        fitting::{Figure, Figures},
    },
};

pub(super) fn show(
    mut layout: Layout,
    player: Single<(&Built, &Spacecraft), With<Player>>,
    catalogue: Res<Catalogue>,
) -> Result {
    let (blueprint, ship) = *player;
    layout.inspector(|ui, _| {
        let figures = &ship.figures;
        let (era, reason) = catalogue.era_and_reason(ship.hull().name.at.origin());
        let subtitle = format!("{}, by the rules of {}, going by {reason}", blueprint.class, era.game());
        heading(
            ui,
            ship.hull().info.display.as_deref().unwrap_or(&blueprint.name),
            Some(&subtitle),
            blueprint,
            &catalogue,
        );
        if (!blueprint.lacks.is_empty() || blueprint.findings.iter().any(|finding| finding.code == Code::UnknownParent))
            && !catalogue.detected.has_base_game
        {
            widgets::note(
                ui,
                theme::ACCENT,
                format!("The base game is not loaded. Open {}'s dat folder from Data, above.", catalogue.era().game()),
            );
        }
        ui.separator();
        ui.spacing_mut().item_spacing.y = 2.0;
        for figure in Figure::all() {
            let is_bad = figures[figure] < 0.0
                || (figure == Figure::Mass
                    && ship.fitted.rules.overload_factor(figures[figure], figures[Figure::EngineLimit]) < 1.0);
            let value = RichText::new(widgets::measure_text(&figures.measure(figure))).color(if is_bad {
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

/// A craft's name and file, what it lacks, and what could not be read.
pub(super) fn heading(ui: &mut Ui, name: &str, subtitle: Option<&str>, blueprint: &Blueprint, catalogue: &Catalogue) {
    let origin = blueprint.origin();
    ui.add(egui::Label::new(RichText::new(name).heading().strong()).wrap());
    if let Some(subtitle) = subtitle {
        widgets::note(ui, theme::FAINT, subtitle);
    }
    widgets::note(ui, theme::FAINT, format!("{} in {}", origin.path, origin.layer)).on_hover_text(&origin.display);
    if !catalogue.has_craft(&blueprint.name) {
        widgets::note(ui, theme::BAD, "No file defines this any more. It flies as it last was.");
    }
    widgets::findings(ui, &blueprint.findings);
    for lack in &blueprint.lacks {
        widgets::note(ui, theme::WARN, lack);
    }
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
