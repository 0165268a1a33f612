//! The dialogs that come before a save: the diff of each edited file, and the choice between conflicting values.

use super::{
    dialogs::{default_button, footer},
    prelude::*,
};
use crate::{
    sandbox::{DialogRequest, EditRequest, Editor, Picking, Review},
    tools::edit::{Conflict, Save},
};

pub(super) const WIDTH: f32 = 620.0;

pub(super) fn show(ui: &mut Ui, Review { save, failure, is_link }: &Review) {
    ui.set_width(WIDTH);
    match save {
        Ok(save) => files(ui, save),
        Err(error) => _ = widgets::note(ui, theme::BAD, format!("These edits cannot be saved: {error}.")),
    }
    if let Some(failure) = failure {
        widgets::note(ui, theme::BAD, failure);
    }
    footer(ui, |ui| save.iter().for_each(|save| buttons(ui, save, *is_link)));
}

/// Enter saves only when that cannot destroy anything that the user has not seen.
fn buttons(ui: &mut Ui, save: &Save, is_link: bool) {
    let unseen: Vec<String> = save.files.iter().filter(|file| file.is_unseen).map(|file| file.path.clone()).collect();
    let request = EditRequest::Save { overwriting: unseen.clone(), follows_links: is_link };
    match (unseen.is_empty(), is_link) {
        (_, true) => ui.button("Save through the link").sends(request),
        (true, _) => default_button(ui, if save.files.len() == 1 { "Save" } else { "Save all" }, request),
        _ => ui.button("Overwrite it with my edits").sends(request),
    }
    if let [file] = &save.files[..] {
        let label = if file.is_unseen { "Keep it, and discard my edits" } else { "Discard my edits" };
        ui.button(label).sends(EditRequest::Discard(vec![file.path.clone()]));
    }
}

fn files(ui: &mut Ui, save: &Save) {
    ui.heading(match &save.files[..] {
        files if files.iter().any(|file| file.is_unseen) => "A file has changed on disk".to_owned(),
        [_] => "Save these changes?".to_owned(),
        files => format!("Save the changes to {}?", counted(files.len(), "file")),
    });
    let room = (ui.ctx().content_rect().height() - 240.0).clamp(120.0, 460.0);
    egui::ScrollArea::vertical().min_scrolled_height(room).max_height(room).show(ui, |ui| {
        for file in &save.files {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Min), |ui| {
                if save.files.len() > 1 {
                    ui.button("Discard these").sends(EditRequest::Discard(vec![file.path.clone()]));
                }
                ui.vertical(|ui| widgets::note(ui, theme::TEXT, file.home.file().shown()));
            });
            if file.is_unseen {
                let warning = "It is no longer as it was when your edits began. Below is what overwriting it would do.";
                widgets::note(ui, theme::WARN, warning);
            }
            if let Some(why) = file.home.foreign {
                let note = format!("The original is {why}, so this becomes an override in your plugin.");
                widgets::note(ui, theme::FAINT, note);
            }
            diff(ui, &file.path, &file.diff);
        }
        // The change's other files are the manifests that overrides need.
        let is_edited = |place: &Path| save.files.iter().any(|file| file.home.file() == place);
        for manifest in save.change.files().iter().filter(|file| !is_edited(&file.place())) {
            let what =
                if manifest.before.is_some() { "gets a lower priority, to lie above the original" } else { "is made" };
            widgets::note(ui, theme::FAINT, format!("{} {what}.", manifest.place().shown()));
        }
    });
    if save.files.iter().any(|file| file.home.foreign.is_some()) {
        ui.button("Use another folder…").sends(DialogRequest::Pick(Picking::Plugin));
    }
}

pub(super) fn diff(ui: &mut Ui, id: &str, diff: &str) {
    egui::Frame::new().fill(theme::WELL).inner_margin(6).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::horizontal().id_salt(id).auto_shrink([false, true]).show(ui, |ui| {
            for line in diff.lines() {
                let signs = [('+', theme::GOOD), ('-', theme::BAD)];
                let colour =
                    signs.into_iter().find(|(sign, _)| line.starts_with(*sign)).map_or(theme::FAINT, |it| it.1);
                ui.add(egui::Label::new(RichText::new(line).monospace().color(colour)).extend());
            }
        });
    });
    ui.add_space(4.0);
}

/// Asks, for each conflict in the file at `path`, whether the file on disk wins. Those that it wins go in `yielded`.
pub(super) fn show_merge(ui: &mut Ui, editor: &Editor, path: &str, yielded: &mut Vec<Conflict>) {
    ui.set_width(WIDTH);
    ui.heading("Which value do you want?");
    ui.label(format!("{path} was saved elsewhere, with other values for these. Every other change of both is kept."));
    egui::ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
        for conflict in editor.conflicts.get(path).into_iter().flatten() {
            widgets::section(ui, &conflict.route.to_string());
            for (side, value, is_theirs) in [("Mine", &conflict.ours, false), ("On disk", &conflict.theirs, true)] {
                let value = value.as_deref().map_or("removed", |text| if text.is_empty() { "empty" } else { text });
                if ui.radio(yielded.contains(conflict) == is_theirs, format!("{side}: {value}")).clicked() {
                    yielded.retain(|other| other != conflict);
                    yielded.extend(is_theirs.then(|| conflict.clone()));
                }
            }
        }
    });
    footer(ui, |ui| ui.button("Merge").sends(EditRequest::Merge { path: path.to_owned(), yielded: yielded.clone() }));
}
