//! The questions that the editor asks: save this, settle a conflict, quit with edits, name the new ship or
//! outfit, restore unsaved work, and take back a change.

use std::path::Path;

use bevy::prelude::*;
use bevy_egui::egui::{self, Key, RichText, Ui};

use super::{
    layout::Layout,
    widgets,
    windows::{Picking, Windows},
};
use crate::{
    base::{diagnostic::counted, shown::Shown},
    data::catalogue::Catalogue,
    engine::{hud::theme, sim::Stage},
    sandbox::{Destination, Dialog, EditRequest, Editor, History, NewOutfit, Recover, Recovery, UndoRequest},
    tools::edit::{Conflict, Save},
};

pub(super) fn show_recovery(
    mut layout: Layout,
    mut editor: ResMut<Editor>,
    recovery: Res<Recovery>,
    mut answers: MessageWriter<Recover>,
) -> Result {
    let (Dialog::Recover, Some((_, work))) = (&editor.dialog, &recovery.offered) else { return Ok(()) };
    let modal = egui::Modal::new("recovery".into()).show(&layout.context()?, |ui| {
        ui.set_width(440.0);
        ui.heading("Restore unsaved work?");
        ui.label("Shakedown was stopped before this was saved:");
        ui.indent("work", |ui| {
            for edit in work.edits.iter().take(10) {
                let place = edit.place.as_ref().map_or("Built in".to_owned(), |place| place.shown());
                ui.label(format!("Edits to {}", edit.path)).on_hover_text(place);
            }
            for ship in work.fits.keys().take(10) {
                ui.label(format!("A fit for the {ship}"));
            }
        });
        widgets::note(ui, theme::FAINT, "Restoring changes no file until you save.");
        ui.separator();
        ui.horizontal(|ui| {
            answers.write_batch(choice(ui, "Restore", true).then_some(Recover::Restore));
            answers.write_batch(choice(ui, "Discard", false).then_some(Recover::Discard));
            choice(ui, "Ask next time", false)
        })
        .inner
    });
    if modal.inner || modal.should_close() {
        editor.dialog = Dialog::None;
    }
    Ok(())
}

pub(super) fn show_undo(
    mut layout: Layout,
    mut editor: ResMut<Editor>,
    history: Res<History>,
    mut requests: MessageWriter<UndoRequest>,
) -> Result {
    let (Dialog::Undo, Some((undo, obstacle))) = (&editor.dialog, &history.asking) else { return Ok(()) };
    let modal = egui::Modal::new("undo".into()).show(&layout.context()?, |ui| {
        ui.set_width(560.0);
        ui.heading("Take back this change?");
        ui.label(format!("{}: {}.", undo.title().trim_matches('`'), undo.summary()));
        egui::Frame::new().fill(theme::WELL).inner_margin(6).show(ui, |ui| {
            let height = ui.text_style_height(&egui::TextStyle::Body);
            egui::ScrollArea::both().max_height(240.0).auto_shrink([false, true]).show_rows(
                ui,
                height,
                undo.files().count(),
                |ui, rows| {
                    for (file, is_restored) in undo.files().skip(rows.start).take(rows.len()) {
                        let (verb, colour) =
                            if is_restored { ("Restore", theme::TEXT) } else { ("Remove", theme::WARN) };
                        ui.add(
                            egui::Label::new(RichText::new(format!("{verb} {}", file.shown())).color(colour)).extend(),
                        );
                    }
                },
            );
        });
        if let Some(obstacle) = obstacle {
            widgets::note(ui, theme::BAD, format!("{obstacle}."));
        }
        ui.separator();
        ui.horizontal(|ui| {
            requests
                .write_batch((obstacle.is_none() && choice(ui, "Take it back", false)).then_some(UndoRequest::Confirm));
            ui.button("Cancel").clicked()
        })
        .inner
    });
    if modal.inner || modal.should_close() {
        editor.dialog = Dialog::None;
    }
    Ok(())
}

/// A button of a dialog. Enter presses the default one.
pub(super) fn choice(ui: &mut Ui, label: &str, is_default: bool) -> bool {
    ui.add(egui::Button::new(label).selected(is_default)).clicked()
        || (is_default && ui.input_mut(|input| input.consume_key(default(), Key::Enter)))
}

pub(super) fn show(
    mut layout: Layout,
    (mut editor, mut windows): (ResMut<Editor>, ResMut<Windows>),
    (catalogue, stage, destination): (Res<Catalogue>, Res<Stage>, Res<Destination>),
    (mut requests, mut outfits): (MessageWriter<EditRequest>, MessageWriter<NewOutfit>),
) -> Result {
    if matches!(editor.dialog, Dialog::None | Dialog::Recover | Dialog::Import | Dialog::Undo)
        || windows.picking.is_some()
    {
        return Ok(());
    }
    let context = layout.context()?;
    let mut dialog = editor.dialog.clone();
    let modal = egui::Modal::new("dialog".into()).show(&context, |ui| {
        ui.set_width(if matches!(dialog, Dialog::Review { .. } | Dialog::Merge { .. }) { 620.0 } else { 400.0 });
        let choices = match &mut dialog {
            Dialog::Review { trouble, is_link } => {
                match editor.saving(&catalogue, &destination.folder(&layout.settings)) {
                    Ok(save) if save.files.is_empty() => return true,
                    Ok(save) => {
                        requests.write_batch(review(ui, &save, &mut windows).map(EditRequest::Discard));
                        if let Some(trouble) = trouble {
                            widgets::note(ui, theme::BAD, trouble.as_str());
                        }
                        ways_to_save(&save, *is_link)
                    }
                    Err(error) => {
                        widgets::note(ui, theme::BAD, format!("These edits cannot be saved: {error}."));
                        Vec::new()
                    }
                }
            }
            Dialog::Merge { path, yielded } => {
                let Some(conflicts) = editor.conflicts.get(path) else { return true };
                settle(ui, path, conflicts, yielded);
                vec![("Merge", vec![EditRequest::Merge { path: path.clone(), yielded: yielded.clone() }], false)]
            }
            Dialog::NewShip { name } => {
                ui.heading("New ship from this one");
                name_field(ui, name);
                let folder = destination.folder_for_ship(name, &layout.settings);
                goes_into(ui, &folder, &mut windows);
                vec![("Create", vec![EditRequest::NewShip { name: name.clone(), folder }], true)]
            }
            Dialog::NewOutfit(outfit) => {
                outfit.plugin = destination.folder(&layout.settings);
                new_outfit(ui, outfit, &stage.scene().ship, &mut windows);
                ui.separator();
                let buttons = ui.horizontal(|ui| {
                    outfits.write_batch(choice(ui, "Create", true).then(|| outfit.clone()));
                    ui.button("Cancel").clicked()
                });
                return buttons.inner;
            }
            Dialog::Quit | Dialog::None | Dialog::Recover | Dialog::Import | Dialog::Undo => {
                ui.heading("Quit with unsaved edits?");
                for (path, _) in editor.unsaved() {
                    ui.label(path);
                }
                let discard = editor.unsaved().map(|(path, _)| EditRequest::Discard(path.clone())).collect();
                vec![("Review and save…", vec![EditRequest::Review], true), ("Discard them and quit", discard, false)]
            }
        };
        ui.separator();
        let buttons = ui.horizontal(|ui| {
            for (label, asked, is_default) in choices {
                if choice(ui, label, is_default) {
                    requests.write_batch(asked);
                }
            }
            ui.button("Cancel").clicked()
        });
        buttons.inner
    });
    if modal.inner || modal.should_close() {
        editor.dialog = Dialog::None;
        editor.is_quitting = false;
    } else {
        editor.dialog = dialog;
    }
    Ok(())
}

fn settle(ui: &mut Ui, path: &str, conflicts: &[Conflict], yielded: &mut Vec<Conflict>) {
    ui.heading("Which value do you want?");
    ui.label(format!("{path} was saved elsewhere, with other values for these. Every other change of both is kept."));
    egui::ScrollArea::vertical().max_height(300.0).show(ui, |ui| {
        for conflict in conflicts {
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
}

/// The buttons under the diff: each one's label, what it asks for, and whether Enter presses it.
fn ways_to_save(save: &Save, is_link: bool) -> Vec<(&'static str, Vec<EditRequest>, bool)> {
    let unseen: Vec<String> = save.files.iter().filter(|file| file.is_unseen).map(|file| file.path.clone()).collect();
    let discard = |paths: &[String]| paths.iter().cloned().map(EditRequest::Discard).collect();
    let saving = vec![EditRequest::Save { overwriting: unseen.clone(), follows_links: is_link }];
    let mut ways = vec![match (&unseen[..], is_link) {
        (_, true) => ("Save through the link", saving, false),
        ([], _) => (if save.files.len() == 1 { "Save" } else { "Save all" }, saving, true),
        _ => ("Overwrite it with my edits", saving, false),
    }];
    match (&save.files[..], &unseen[..]) {
        ([_], [_]) => ways.push(("Keep it, and discard my edits", discard(&unseen), false)),
        ([file], _) => ways.push(("Discard my edits", discard(std::slice::from_ref(&file.path)), false)),
        _ => {}
    }
    ways
}

/// Shows each file's diff. Returns the path of one whose edits the user has chosen to discard.
fn review(ui: &mut Ui, save: &Save, windows: &mut Windows) -> Option<String> {
    ui.heading(match &save.files[..] {
        files if files.iter().any(|file| file.is_unseen) => "A file has changed on disk".to_owned(),
        [_] => "Save these changes?".to_owned(),
        files => format!("Save the changes to {}?", counted(files.len(), "file")),
    });
    let mut discarded = None;
    let room = (ui.ctx().content_rect().height() - 240.0).clamp(120.0, 460.0);
    egui::ScrollArea::vertical().min_scrolled_height(room).max_height(room).show(ui, |ui| {
        for file in &save.files {
            ui.with_layout(egui::Layout::right_to_left(egui::Align::Min), |ui| {
                if save.files.len() > 1 && ui.button("Discard these").clicked() {
                    discarded = Some(file.path.clone());
                }
                ui.vertical(|ui| widgets::note(ui, theme::TEXT, file.home.file().shown()));
            });
            if file.is_unseen {
                let warning = "It is no longer as it was when your edits began. Below is what overwriting it would do.";
                widgets::note(ui, theme::WARN, warning);
            }
            if let Some(why) = file.home.foreign {
                widgets::note(
                    ui,
                    theme::FAINT,
                    format!("The original is {why}, so this becomes an override in your plugin."),
                );
            }
            diff(ui, &file.path, &file.diff);
        }
        for manifest in
            save.change.files().iter().filter(|it| save.files.iter().all(|file| file.home.file() != it.place()))
        {
            let what =
                if manifest.before.is_some() { "gets a lower priority, to lie above the original" } else { "is made" };
            widgets::note(ui, theme::FAINT, format!("{} {what}.", manifest.place().shown()));
        }
    });
    if save.files.iter().any(|file| file.home.foreign.is_some()) && ui.button("Use another folder…").clicked() {
        windows.pick(Picking::Plugin);
    }
    discarded
}

fn diff(ui: &mut Ui, id: &str, diff: &str) {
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

fn goes_into(ui: &mut Ui, plugin: &Path, windows: &mut Windows) {
    widgets::note(ui, theme::FAINT, format!("It goes into the plugin {}", plugin.shown()));
    if ui.button("Use another folder…").clicked() {
        windows.pick(Picking::Plugin);
    }
}

fn new_outfit(ui: &mut Ui, outfit: &mut NewOutfit, ship: &str, windows: &mut Windows) {
    ui.heading(format!("New outfit from the {}", outfit.original));
    name_field(ui, &mut outfit.name);
    ui.checkbox(&mut outfit.is_stock, format!("Sell the {ship} with it, in place of the original"));
    goes_into(ui, &outfit.plugin, windows);
}

/// It keeps the keyboard, and starts with its text selected so that typing replaces it.
fn name_field(ui: &mut Ui, name: &mut String) {
    let mut field = egui::TextEdit::singleline(name).desired_width(f32::INFINITY).show(ui);
    if !field.response.has_focus() {
        field.response.request_focus();
        field.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&field.galley)));
        field.state.store(ui.ctx(), field.response.id);
    }
}
