//! The problems panel. Clicking a finding shows the slot, emitter or frame that it concerns, and clicking its place
//! opens the user's editor there.

use super::prelude::*;
use crate::{
    base::diagnostic::Severity,
    sandbox::{FindingRequest, Findings},
    tools::{check::grouped, fix::bar_to_fix},
};

/// The most groups that are listed, and the most findings in one group.
const MOST_SHOWN: usize = 200;

pub(super) fn show(mut layout: Layout, findings: Res<Findings>, catalogue: Res<Catalogue>) {
    let is_open = (layout.settings.problems_open && !findings.list.is_empty()) || findings.has_broken_file;
    let panel = if is_open {
        egui::Panel::bottom("problems").resizable(true).default_size(150.0).size_range(80.0..=400.0)
    } else {
        egui::Panel::bottom("summary").exact_size(26.0)
    };
    layout.panel("bottom", panel, |ui, settings| {
        ui.add_space(2.0);
        ui.horizontal(|ui| {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Center), |ui| {
                fix_all(ui, &findings, &catalogue);
                ui.with_layout(egui::Layout::left_to_right(egui::Align::Center), |ui| {
                    settings.problems_open ^= summary(ui, &findings, is_open);
                });
            });
        });
        if is_open {
            egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| list(ui, &findings, &catalogue));
        }
    });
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
                (theme::BAD, "A file cannot be read. Its last good version, if any, stays in use.")
            }
            Some(worst) => {
                (theme::FAINT, if is_open || worst.severity == Severity::Note { "" } else { &worst.message })
            }
        };
        clicked
            | ui.add(
                egui::Label::new(RichText::new(widgets::prose(text)).color(colour))
                    .truncate()
                    .sense(egui::Sense::CLICK),
            )
            .clicked()
    })
    .inner
}

fn fix_all(ui: &mut Ui, findings: &Findings, catalogue: &Catalogue) {
    let fixable = || findings.list.iter().filter(|it| it.safe_fix().is_some() && bar_to_fix(catalogue, it).is_none());
    let (count, hint) =
        (fixable().count(), "Makes each safe fix, and saves the files. File > Undo last file change takes that back");
    if count > 0 && ui.button(format!("Fix all {count}")).on_hover_text(hint).clicked() {
        ui.send(FindingRequest::Fix(fixable().cloned().collect()));
    }
}

/// Lists the findings, with the repeats of each folded away beneath it.
fn list(ui: &mut Ui, findings: &Findings, catalogue: &Catalogue) {
    let groups = grouped(&findings.list);
    for group in groups.iter().take(MOST_SHOWN) {
        entry(ui, group[0], catalogue);
        if group.len() > 1 {
            egui::CollapsingHeader::new(format!("{} more like it", group.len() - 1))
                .id_salt((group[0].severity, &group[0].message))
                .show(ui, |ui| group[1..].iter().take(MOST_SHOWN).for_each(|finding| entry(ui, finding, catalogue)));
        }
    }
    if groups.len() > MOST_SHOWN {
        widgets::note(ui, theme::FAINT, "There are more. `shakedown check` lists them all.");
    }
}

fn entry(ui: &mut Ui, finding: &Diagnostic, catalogue: &Catalogue) {
    let whole = ui.scope_builder(egui::UiBuilder::new().sense(egui::Sense::CLICK), |ui| {
        ui.separator();
        ui.horizontal_wrapped(|ui| {
            ui.colored_label(theme::of_severity(finding.severity), format!("{}[{}]", finding.severity, finding.code));
            ui.label(widgets::prose(&finding.message));
            if let Some(fix) = finding.fix.as_ref().filter(|_| bar_to_fix(catalogue, finding).is_none()) {
                let label = format!("{}: {}", if fix.is_safe { "Fix" } else { "Suggestion" }, fix.title);
                ui.small_button(widgets::prose(&label)).sends(FindingRequest::Fix(vec![finding.clone()]));
            }
        });
        let line = finding.at.source.text[finding.at.excerpt_span()].trim();
        ui.horizontal(|ui| {
            widgets::place(ui, &finding.at);
            ui.add(egui::Label::new(RichText::new(line).monospace().size(11.0)).truncate());
        });
        let help = finding.help.as_ref().map(|help| format!(" Help: {help}")).unwrap_or_default();
        widgets::note(ui, theme::FAINT, format!("Why: {}.{help}", finding.code.why()));
    });
    whole.response.on_hover_cursor(egui::CursorIcon::PointingHand).sends(FindingRequest::Show(finding.clone()));
}
