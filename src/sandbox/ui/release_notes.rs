//! The Changes window: what differs in the open plugin since its last commit, or since any other version.

use super::{prelude::*, windows};
use crate::{
    sandbox::{Destination, DialogRequest, NotesRequest, Picking, ReleaseNotes, Report, ToolWindow},
    tools::difference::{Changed, Difference},
};

/// With more changed things than this, each starts folded.
const UNFOLDED: usize = 6;

pub(super) fn show(layout: Layout, notes: Res<ReleaseNotes>, destination: Res<Destination>, mut typed: Local<String>) {
    windows::show(&layout.context(), ToolWindow::Changes, windows::centred("Changes and release notes"), |ui| {
        ui.set_width(560.0);
        let Some(folder) = destination.in_use() else {
            return windows::no_plugin(ui);
        };
        widgets::note(ui, theme::FAINT, format!("{}, with any unsaved edits", folder.shown()));
        ui.horizontal(|ui| choose_version(ui, &notes, &mut typed));
        ui.separator();
        match &notes.report {
            None => _ = ui.weak("Comparing…"),
            Some(Err(why)) => _ = widgets::note(ui, theme::BAD, format!("{why}.")),
            Some(Ok(report)) => show_report(ui, report, notes.job.is_running()),
        }
    });
}

fn choose_version(ui: &mut Ui, notes: &ReleaseNotes, typed: &mut String) {
    let label = ui.label("Since");
    let hint = "the last commit, or type a tag or a revision";
    let field = ui.add(egui::TextEdit::singleline(typed).hint_text(hint).desired_width(340.0)).labelled_by(label.id);
    if field.lost_focus() && Path::new(typed.trim()) != notes.since {
        ui.send(NotesRequest::Since(typed.trim().into()));
    } else if !field.has_focus() {
        *typed = notes.since.shown();
    }
    ui.button("A folder…").sends(DialogRequest::Pick(Picking::EarlierVersion { is_zip: false }));
    ui.button("A zip…").sends(DialogRequest::Pick(Picking::EarlierVersion { is_zip: true }));
}

fn show_report(ui: &mut Ui, Report { difference, cautions, .. }: &Report, is_busy: bool) {
    widgets::caveats(ui, cautions);
    let room = (ui.ctx().content_rect().height() - 220.0).max(120.0);
    egui::ScrollArea::vertical().max_height(room).min_scrolled_height(room).auto_shrink([false, true]).show(ui, |ui| {
        sections(ui, difference);
    });
    ui.separator();
    ui.add_enabled_ui(!is_busy && !difference.is_empty(), |ui| {
        ui.horizontal(|ui| {
            ui.add(egui::Button::new("Save release notes").selected(ui.is_enabled()))
                .on_hover_text("As Markdown, in the folder for exports")
                .sends(NotesRequest::Save);
            if ui.button("Copy as Markdown").clicked() {
                ui.copy_text(difference.markdown());
            }
        });
    });
}

fn sections(ui: &mut Ui, difference: &Difference) {
    let Difference { added, removed, renamed, changed, broken } = difference;
    if difference.is_empty() {
        ui.label("Nothing has changed.");
    }
    if !broken.is_empty() {
        widgets::section(ui, "Newly broken");
    }
    for finding in broken {
        widgets::place(ui, &finding.at);
        widgets::note(ui, theme::of_severity(finding.severity), &finding.message);
    }
    let titled = |thing: &Thing| format!("{} ({})", thing.name, thing.kind.noun());
    let about =
        |(thing, about): &(Thing, String)| [titled(thing), about.clone()].join(": ").trim_end_matches(": ").to_owned();
    let now = |(thing, old): &(Thing, String)| format!("{old} is now {}", titled(thing));
    let lists: [(_, Vec<String>); 3] = [
        ("Added", added.iter().map(about).collect()),
        ("Removed", removed.iter().map(titled).collect()),
        ("Renamed", renamed.iter().map(now).collect()),
    ];
    for (title, lines) in lists.into_iter().filter(|(_, lines)| !lines.is_empty()) {
        widgets::section(ui, title);
        lines.into_iter().for_each(|line| _ = ui.add(egui::Label::new(line).wrap()));
    }
    if !changed.is_empty() {
        widgets::section(ui, "Changed");
    }
    for one in changed {
        let header = egui::CollapsingHeader::new(titled(&one.thing)).default_open(changed.len() <= UNFOLDED);
        header.show(ui, |ui| show_changed(ui, one));
    }
}

fn show_changed(ui: &mut Ui, Changed { thing, moves, details, doubts }: &Changed) {
    let rows = Vec::from_iter(moves.iter().map(|one| {
        let [old, new] =
            [&one.old, &one.new].map(|it| format!("{}{}", it.shown, if it.is_uncertain { " *" } else { "" }));
        [one.label.clone(), old, new, one.share()]
    }));
    if !rows.is_empty() {
        widgets::grid(ui, thing, ["Figure", "Before", "After", "Change"], &rows);
    }
    details.iter().for_each(|detail| _ = widgets::note(ui, theme::TEXT, format!("{detail}.")));
    widgets::caveats(ui, doubts);
}
