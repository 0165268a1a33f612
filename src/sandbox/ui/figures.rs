//! The Figures tab of a ship.

use bevy::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};

use super::{layout::Layout, widgets};
use crate::{
    base::diagnostic::{Code, Location},
    data::{catalogue::Catalogue, naev::Referent},
    engine::{
        hud::theme,
        sim::{Built, Player, Spacecraft},
    },
    model::{
        blueprint::Blueprint,
        fitting::{Figure, Figures},
    },
    sandbox::EditRequest,
};

pub(super) fn show(
    mut layout: Layout,
    player: Single<(&Built, &Spacecraft), With<Player>>,
    catalogue: Res<Catalogue>,
    mut requests: MessageWriter<EditRequest>,
    mut explained: Local<Option<Figure>>,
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
        verdict(ui, figures);
        widgets::note(ui, theme::FAINT, "Click a figure to see where it comes from.");
        ui.spacing_mut().item_spacing.y = 2.0;
        for (title, group) in Figure::GROUPS {
            widgets::section(ui, title);
            if group.contains(&Figure::DamagePerSecond) && figures.weapons.is_empty() {
                widgets::note(
                    ui,
                    theme::FAINT,
                    "It has no gun or launcher. Test weapons do not count, so fit some in Outfit.",
                );
                continue;
            }
            for &figure in group {
                if figure_row(ui, figures, figure) {
                    *explained = Some(figure).filter(|_| *explained != Some(figure));
                }
                if *explained == Some(figure) {
                    requests.write_batch(explain(ui, figures, figure).map(EditRequest::Reveal));
                }
            }
            for weapon in figures.weapons.iter().filter(|_| group.contains(&Figure::DamagePerSecond)) {
                let title = widgets::truncated(ui, &format!("{}, each", weapon.label()), ui.available_width() - 28.0);
                egui::CollapsingHeader::new(title).id_salt(weapon.outfit.name.as_str()).show(ui, |ui| {
                    widgets::weapon(ui, weapon);
                    if ui.button("Edit this outfit").clicked() {
                        requests.write(EditRequest::Open(Referent::Outfit, weapon.outfit.name.value.clone()));
                    }
                });
            }
        }
        if Figure::all().any(|figure| !figures.caveats(figure).is_empty()) {
            widgets::note(ui, theme::WARN, "* The game may differ. Click the figure to see why.");
        }
    })
}

/// Returns whether it was clicked.
fn figure_row(ui: &mut Ui, figures: &Figures, figure: Figure) -> bool {
    let is_overloaded = || figures.rules.overload_factor(figures[Figure::Mass], figures[Figure::EngineLimit]) < 1.0;
    let is_bad = figures[figure] < 0.0 || (figure == Figure::Mass && is_overloaded());
    let value = RichText::new(widgets::measure_text(&figures.measure(figure)));
    let label = RichText::new(figure.label()).color(theme::FAINT);
    let button = egui::Button::new(label).right_text(value.color(if is_bad { theme::BAD } else { theme::TEXT }));
    ui.add(button.small().frame_when_inactive(false).min_size(egui::vec2(ui.available_width(), 0.0))).clicked()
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

/// Returns the place whose link was clicked.
fn explain(ui: &mut Ui, figures: &Figures, figure: Figure) -> Option<Location> {
    let mut clicked = None;
    egui::Frame::new().fill(theme::WELL).corner_radius(4).inner_margin(6).show(ui, |ui| {
        ui.set_width(ui.available_width());
        for term in figures.terms(figure) {
            ui.horizontal_wrapped(|ui| {
                ui.monospace(&term.step);
                ui.label(&term.what);
            });
            if let Some(at) = term.at.as_ref().filter(|at| widgets::place(ui, at)) {
                clicked = Some(at.clone());
            }
        }
        ui.monospace(format!("= {}", figures.measure(figure).with_unit()));
        for caveat in figures.caveats(figure) {
            widgets::note(ui, theme::WARN, format!("* {caveat}"));
        }
    });
    clicked
}
