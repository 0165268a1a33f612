//! The problems panel. Clicking a finding shows the slot, emitter or frame that it concerns.

use bevy::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};

use super::{layout::Layout, widgets};
use crate::{
    base::diagnostic::{Code, Diagnostic, Severity, counted},
    data::naev::Ship,
    engine::{
        hud::{Overlays, theme},
        sim::{Built, Pilot, Player, Previous, Spacecraft},
    },
    model::flight::{Attitude, Motion},
    sandbox::{Findings, Page, Tab},
    tools::edit::Part,
};

pub(super) fn show(
    mut layout: Layout,
    findings: Res<Findings>,
    mut player: Query<(&Built, &Spacecraft, &Pilot, &mut Motion, &mut Previous), With<Player>>,
    (mut page, mut overlays): (ResMut<Page>, ResMut<Overlays>),
    mut frame_to_show: Local<Option<u32>>,
) -> Result {
    let is_open = (layout.settings.problems_open && !findings.list.is_empty()) || findings.has_broken_file;
    let mut clicked = None;
    let panel = if is_open {
        egui::Panel::bottom("problems").resizable(true).default_size(150.0).size_range(80.0..=400.0)
    } else {
        egui::Panel::bottom("summary").exact_size(26.0)
    };
    layout.panel("bottom", panel, |ui, settings| {
        ui.add_space(2.0);
        settings.problems_open ^= summary(ui, &findings, is_open);
        if is_open {
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
                for finding in findings.list.iter().take(200) {
                    if entry(ui, finding) {
                        clicked = Some(finding);
                    }
                }
            });
        }
    })?;
    let Ok((blueprint, ship, pilot, mut motion, mut previous)) = player.single_mut() else { return Ok(()) };
    if let Some(finding) = clicked {
        overlays.selected = part_at(ship.hull(), finding);
        overlays.polygon |= finding.code == Code::Collision;
        *frame_to_show = finding.frame;
        if overlays.selected.is_some() || finding.frame.is_some() {
            *page = Page::Workbench;
        } else if ship.hull().slots.iter().any(|slot| slot.at.contains(&finding.at)) {
            layout.settings.tab = Tab::Outfit;
        }
    }
    // The ship reaches the turntable a frame after the click.
    if let Some(frame) = frame_to_show.take_if(|_| matches!(pilot, Pilot::Stand { .. })) {
        motion.heading =
            Attitude::of_frame(frame, blueprint.look.frames().unwrap_or(crate::data::art::MODEL_HEADINGS)).heading;
        previous.0 = None;
    }
    Ok(())
}

fn part_at(ship: &Ship, finding: &Diagnostic) -> Option<Part> {
    let mount = ship.weapon_slots().position(|slot| slot.at.contains(&finding.at)).map(Part::Mount);
    mount.or_else(|| ship.emitters.iter().position(|emitter| emitter.at.contains(&finding.at)).map(Part::Emitter))
}

/// One line of counts. Returns whether it was clicked.
fn summary(ui: &mut Ui, findings: &Findings, is_open: bool) -> bool {
    ui.horizontal(|ui| {
        let clicked =
            ui.add_enabled(!findings.list.is_empty(), egui::Button::selectable(is_open, "Problems")).clicked();
        for severity in [Severity::Error, Severity::Warning, Severity::Note] {
            let count = findings.list.iter().filter(|finding| finding.severity == severity).count();
            if count > 0 {
                ui.colored_label(theme::of_severity(severity), counted(count, severity));
            }
        }
        let (colour, text) = match findings.list.first() {
            _ if findings.is_busy() && !findings.has_broken_file => (theme::FAINT, "Checking…"),
            None => (theme::GOOD, "None"),
            Some(_) if findings.has_broken_file => {
                (theme::BAD, "A file cannot be read. Its last good version stays in use.")
            }
            Some(worst) => {
                (theme::FAINT, if is_open || worst.severity == Severity::Note { "" } else { &worst.message })
            }
        };
        clicked
            | ui.add(egui::Label::new(RichText::new(text).color(colour)).truncate().sense(egui::Sense::CLICK)).clicked()
    })
    .inner
}

/// Returns whether it was clicked.
fn entry(ui: &mut Ui, finding: &Diagnostic) -> bool {
    let origin = finding.at.origin();
    let colour = theme::of_severity(finding.severity);
    let contents = |ui: &mut Ui| {
        ui.separator();
        ui.horizontal_wrapped(|ui| {
            ui.colored_label(colour, format!("{}[{}]", finding.severity, finding.code));
            ui.label(&finding.message);
        });
        let line = finding.at.source.text[finding.at.excerpt_span()].trim();
        let place = format!(
            "{}:{}:{}",
            if origin.path.is_empty() { &origin.display } else { &origin.path },
            finding.line(),
            finding.column()
        );
        ui.horizontal(|ui| {
            ui.label(RichText::new(place).small().color(theme::ACCENT));
            ui.add(egui::Label::new(RichText::new(line).monospace().size(11.0)).truncate());
        });
        widgets::note(
            ui,
            theme::FAINT,
            format!(
                "Why: {}.{}",
                finding.code.why(),
                finding.help.as_ref().map(|help| format!(" Help: {help}")).unwrap_or_default()
            ),
        );
    };
    ui.scope_builder(egui::UiBuilder::new().sense(egui::Sense::CLICK), contents)
        .response
        .on_hover_cursor(egui::CursorIcon::PointingHand)
        .clicked()
}
