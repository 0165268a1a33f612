//! The problems panel. Clicking a finding shows the slot, emitter or frame that it concerns, and clicking its place
//! opens the user's editor there.

use bevy::prelude::*;
use bevy_egui::egui::{self, RichText, Ui};

use super::{layout::Layout, widgets};
use crate::{
    base::diagnostic::{Code, Diagnostic, Severity, counted},
    data::{catalogue::Catalogue, naev::Ship},
    engine::{
        hud::{Overlays, theme},
        sim::{Built, Pilot, Player, Previous, Spacecraft},
    },
    model::flight::{Attitude, Motion},
    sandbox::{EditRequest, Findings, FixRequest, History, Page, Tab, UndoRequest},
    tools::{check::grouped, edit::Part},
};

/// Groups in the list, and findings in one group.
const MOST_SHOWN: usize = 200;

/// What a click on a finding asks for.
enum Click {
    Show,
    Open,
    Fix,
}

pub(super) fn show(
    mut layout: Layout,
    findings: Res<Findings>,
    mut player: Query<(&Built, &Spacecraft, &Pilot, &mut Motion, &mut Previous), With<Player>>,
    (mut page, mut overlays): (ResMut<Page>, ResMut<Overlays>),
    (catalogue, history, mut undoes): (Res<Catalogue>, Res<History>, MessageWriter<UndoRequest>),
    (mut requests, mut edits): (MessageWriter<FixRequest>, MessageWriter<EditRequest>),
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
        ui.horizontal(|ui| {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                // Undo keeps its place, so that a second click on the other button never lands on it.
                let undo = ui.add_enabled(history.latest.is_some(), egui::Button::new("Undo last file change…"));
                let undo = undo.on_hover_text("Takes back the latest save, fix or new ship in your plugin");
                let undo = undo.on_disabled_hover_text("Shakedown has not changed any of the open folders");
                undoes.write_batch(undo.clicked().then_some(UndoRequest::Ask));
                requests.write_batch(fix_all(ui, &findings, &catalogue));
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                    settings.problems_open ^= summary(ui, &findings, is_open);
                });
            });
        });
        if is_open {
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| clicked = list(ui, &findings, &catalogue));
        }
    })?;
    let clicked = match clicked {
        Some((finding, Click::Fix)) => {
            requests.write(FixRequest(vec![finding.clone()]));
            None
        }
        Some((finding, Click::Open)) => {
            edits.write(EditRequest::Reveal(finding.at.clone()));
            None
        }
        Some((finding, Click::Show)) => Some(finding),
        None => None,
    };
    let Ok((blueprint, ship, pilot, mut motion, mut previous)) = player.single_mut() else { return Ok(()) };
    if let Some(finding) = clicked {
        overlays.selected = part_at(ship.hull(), finding);
        overlays.polygon |= finding.code == Code::Collision;
        // A frame of another ship means nothing on this one.
        let owner = catalogue.file(&finding.at.origin().path).and_then(|file| file.ship());
        *frame_to_show = finding.frame.filter(|_| owner.is_none_or(|owner| *owner.name == blueprint.name));
        if overlays.selected.is_some() || frame_to_show.is_some() {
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

fn fix_all(ui: &mut Ui, findings: &Findings, catalogue: &Catalogue) -> Option<FixRequest> {
    let fixable = || findings.list.iter().filter(|it| it.safe_fix().is_some() && catalogue.bar_to_fix(it).is_none());
    let count = Some(fixable().count()).filter(|count| *count > 0)?;
    let button = ui.button(format!("Fix all {count}")).on_hover_text("Makes each safe fix, and saves the files");
    button.clicked().then(|| FixRequest(fixable().cloned().collect()))
}

/// Repeats of a finding fold away beneath the first.
fn list<'a>(ui: &mut Ui, findings: &'a Findings, catalogue: &Catalogue) -> Option<(&'a Diagnostic, Click)> {
    let mut clicked = None;
    let mut show = |ui: &mut Ui, finding: &'a Diagnostic| {
        if let Some(click) = entry(ui, finding, finding.fix.is_some() && catalogue.bar_to_fix(finding).is_none()) {
            clicked = Some((finding, click));
        }
    };
    let groups = grouped(&findings.list);
    for group in groups.iter().take(MOST_SHOWN) {
        show(ui, group[0]);
        if group.len() > 1 {
            egui::CollapsingHeader::new(format!("{} more like it", group.len() - 1))
                .id_salt((group[0].severity, &group[0].message))
                .show(ui, |ui| group[1..].iter().take(MOST_SHOWN).for_each(|finding| show(ui, finding)));
        }
    }
    if groups.len() > MOST_SHOWN {
        widgets::note(ui, theme::FAINT, "There are more. `shakedown check` lists them all.");
    }
    clicked
}

fn entry(ui: &mut Ui, finding: &Diagnostic, can_fix: bool) -> Option<Click> {
    let mut click = None;

    let colour = theme::of_severity(finding.severity);
    let contents = |ui: &mut Ui| {
        ui.separator();
        ui.horizontal_wrapped(|ui| {
            ui.colored_label(colour, format!("{}[{}]", finding.severity, finding.code));
            ui.label(&finding.message);
            if let Some(fix) = finding.fix.as_ref().filter(|_| can_fix)
                && ui
                    .small_button(format!("{}: {}", if fix.is_safe { "Fix" } else { "Suggestion" }, fix.title))
                    .clicked()
            {
                click = Some(Click::Fix);
            }
        });
        let line = finding.at.source.text[finding.at.excerpt_span()].trim();
        ui.horizontal(|ui| {
            if widgets::place(ui, &finding.at) {
                click = Some(Click::Open);
            }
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
    let whole = ui.scope_builder(egui::UiBuilder::new().sense(egui::Sense::CLICK), contents).response;
    click.or(whole.on_hover_cursor(egui::CursorIcon::PointingHand).clicked().then_some(Click::Show))
}
