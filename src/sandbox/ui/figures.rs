//! The Figures tab of a ship.

use super::prelude::*;
use crate::sandbox::EditRequest;

pub(super) fn show(
    mut layout: Layout,
    player: FlownShip,
    catalogue: Res<Catalogue>,
    mut explained: Local<Option<Figure>>,
) {
    let (blueprint, ship) = *player;
    layout.inspector(|ui, _| {
        let figures = &ship.figures;
        let (era, reason) = catalogue.era_and_reason(ship.hull().name.at.origin());
        let subtitle = format!("{}, by the rules of {}, going by {reason}", blueprint.class, era.game());
        let name = ship.hull().info.display.as_deref().unwrap_or(&blueprint.name);
        heading(ui, name, Some(&subtitle), blueprint, &catalogue);
        let has_no_parent = blueprint.findings.iter().any(|finding| finding.code == Code::UnknownParent);
        if (!blueprint.lacks.is_empty() || has_no_parent) && !catalogue.detected.has_base_game {
            let game = catalogue.era().game();
            let advice = format!("The base game is not loaded. Open {game}'s dat folder from the File menu.");
            widgets::note(ui, theme::ACCENT, advice);
        }
        verdict(ui, figures);
        widgets::note(ui, theme::FAINT, "Click a figure to see where it comes from.");
        ui.spacing_mut().item_spacing.y = 2.0;
        for (title, group) in figures.groups() {
            widgets::section(ui, title);
            if group.contains(&Figure::DamagePerSecond) && figures.weapons.is_empty() {
                let note = match blueprint.guns().any(|gun| gun.is_test) {
                    true => {
                        "Its empty mounts fire test weapons, which have no figures. Fit real ones in the Outfit tab."
                    }
                    false => "No gun or launcher is fitted. Fit some in the Outfit tab.",
                };
                widgets::note(ui, theme::FAINT, note);
                continue;
            }
            for &figure in &group {
                if figure_row(ui, figures, figure) {
                    *explained = Some(figure).filter(|_| *explained != Some(figure));
                }
                if *explained == Some(figure) {
                    explain(ui, figures, figure);
                }
            }
            for weapon in figures.weapons.iter().filter(|_| group.contains(&Figure::DamagePerSecond)) {
                let title = widgets::truncated(ui, &format!("{}, each", weapon.label()), ui.available_width() - 28.0);
                egui::CollapsingHeader::new(title).id_salt(weapon.outfit.name.as_str()).show(ui, |ui| {
                    widgets::weapon(ui, weapon);
                    let name = weapon.outfit.name.value.clone();
                    ui.button("Edit this outfit").sends(EditRequest::Open(Referent::Outfit, name));
                });
            }
        }
        if Figure::all().any(|figure| !figures.caveats(figure).is_empty()) {
            widgets::note(ui, theme::WARN, "* The game may differ. Click the figure to see why.");
        }
    });
}

/// A figure's label and value. Returns whether the row was clicked.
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

/// Each term that makes up `figure`, with a link to where it is written.
fn explain(ui: &mut Ui, figures: &Figures, figure: Figure) {
    widgets::well(ui, 6, |ui| {
        for term in figures.terms(figure) {
            ui.horizontal_wrapped(|ui| {
                ui.monospace(&term.step);
                ui.label(&term.what);
            });
            term.at.iter().for_each(|at| widgets::place(ui, at));
        }
        ui.monospace(format!("= {}", figures.measure(figure).with_unit()));
        for caveat in figures.caveats(figure) {
            widgets::note(ui, theme::WARN, format!("* {caveat}"));
        }
    });
}
