//! The questions that the editor asks: save this, settle a conflict, quit with edits, name the new ship or outfit, and restore unsaved work.

use bevy::prelude::*;
use bevy_egui::egui::{self, Key, RichText, Ui};

use super::{
    layout::Layout,
    widgets,
    windows::{Picking, Windows},
};
use crate::{
    base::{diagnostic::counted, shown::Shown, user_files},
    data::catalogue::Catalogue,
    engine::{hud::theme, sim::Stage},
    sandbox::{Dialog, EditRequest, Editor, NewOutfit, Recover, Recovery, Settings},
    tools::edit::{Conflict, Draft, Home},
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

/// A button of a dialog. Enter presses the default one.
pub(super) fn choice(ui: &mut Ui, label: &str, is_default: bool) -> bool {
    ui.add(egui::Button::new(label).selected(is_default)).clicked()
        || (is_default && ui.input_mut(|input| input.consume_key(default(), Key::Enter)))
}

pub(super) fn show(
    mut layout: Layout,
    (mut editor, mut windows): (ResMut<Editor>, ResMut<Windows>),
    (catalogue, stage): (Res<Catalogue>, Res<Stage>),
    (mut requests, mut outfits): (MessageWriter<EditRequest>, MessageWriter<NewOutfit>),
) -> Result {
    if matches!(editor.dialog, Dialog::None | Dialog::Recover | Dialog::Import) || windows.picking.is_some() {
        return Ok(());
    }
    let context = layout.context()?;
    let mut dialog = editor.dialog.clone();
    let modal = egui::Modal::new("dialog".into()).show(&context, |ui| {
        ui.set_width(if matches!(dialog, Dialog::Review { .. } | Dialog::Merge { .. }) { 620.0 } else { 400.0 });
        let choices = match &mut dialog {
            Dialog::Review { path, trouble, conflict } => {
                let conflict = *conflict || editor.is_in_conflict(path, &catalogue);
                let Some(draft) = editor.drafts.get(path) else { return true };
                review(ui, draft, &Editor::home(draft, &catalogue, &layout.settings), conflict, &mut windows);
                if let Some(trouble) = trouble.as_ref().filter(|_| !conflict) {
                    widgets::note(ui, theme::BAD, trouble);
                }
                let others = editor.unsaved().filter(|(other, _)| *other != path).count();
                if others > 0 {
                    widgets::note(ui, theme::TEXT, format!("Then {} to review.", counted(others, "more file")));
                }
                let (save, discard) = if conflict {
                    ("Overwrite it with my edits", "Keep it, and discard my edits")
                } else {
                    ("Save", "Discard my edits")
                };
                vec![
                    (save, vec![EditRequest::Save { path: path.clone(), overwrite: conflict }], !conflict),
                    (discard, vec![EditRequest::Discard(path.clone())], false),
                ]
            }
            Dialog::Merge { path, yielded } => {
                let Some(conflicts) = editor.conflicts.get(path) else { return true };
                settle(ui, path, conflicts, yielded);
                vec![("Merge", vec![EditRequest::Merge { path: path.clone(), yielded: yielded.clone() }], false)]
            }
            Dialog::NewShip { name } => {
                let folder = new_ship(ui, name, &layout.settings, &mut windows);
                vec![("Create", vec![EditRequest::NewShip { name: name.clone(), folder }], true)]
            }
            Dialog::NewOutfit(outfit) => {
                new_outfit(ui, outfit, &stage.scene().ship, &layout.settings, &mut windows);
                ui.separator();
                let buttons = ui.horizontal(|ui| {
                    outfits.write_batch(choice(ui, "Create", true).then(|| outfit.clone()));
                    ui.button("Cancel").clicked()
                });
                return buttons.inner;
            }
            Dialog::Quit | Dialog::None | Dialog::Recover | Dialog::Import => {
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

fn review(ui: &mut Ui, draft: &Draft, home: &Home, conflict: bool, windows: &mut Windows) {
    ui.heading(if conflict { "The file has changed on disk" } else { "Save these changes?" });
    widgets::note(ui, theme::TEXT, home.file().shown());
    if conflict {
        widgets::note(
            ui,
            theme::WARN,
            "It is no longer as it was when your edits began. Below is what overwriting it would do.",
        );
    }
    if let Home::Override { plugin, priority, .. } = home {
        let again = format!(
            "The original is installed, zipped or built in, so this becomes an override in a plugin of yours. With --data, add {} to open it again.",
            plugin.shown()
        );
        widgets::note(ui, theme::FAINT, again);
        if let Some(priority) = priority {
            widgets::note(
                ui,
                theme::FAINT,
                format!("To lie above the original, that plugin gets a priority of {priority} or less."),
            );
        }
        if ui.button("Use another folder…").clicked() {
            windows.pick(Picking::Plugin);
        }
    }
    egui::Frame::new().fill(theme::WELL).inner_margin(6).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        let diff = draft.diff(home.file());
        let height = (diff.lines().count() as f32 * ui.text_style_height(&egui::TextStyle::Monospace)).min(300.0);
        egui::ScrollArea::both().min_scrolled_height(height).max_height(300.0).auto_shrink([false, true]).show(
            ui,
            |ui| {
                for line in diff.lines() {
                    let colour = [('+', theme::GOOD), ('-', theme::BAD)]
                        .into_iter()
                        .find(|(sign, _)| line.starts_with(*sign))
                        .map_or(theme::FAINT, |(_, colour)| colour);
                    ui.add(egui::Label::new(RichText::new(line).monospace().color(colour)).extend());
                }
            },
        );
    });
}

/// Returns the folder of the plugin that would be made.
fn new_ship(ui: &mut Ui, name: &mut String, settings: &Settings, windows: &mut Windows) -> std::path::PathBuf {
    ui.heading("New ship from this one");
    name_field(ui, name);
    let folder =
        settings.plugin.clone().unwrap_or_else(|| Home::default_plugin().with_file_name(user_files::file_stem(name)));
    widgets::note(ui, theme::FAINT, format!("It goes, with a manifest, into the plugin {}", folder.shown()));
    if ui.button("Use another folder…").clicked() {
        windows.pick(Picking::Plugin);
    }
    folder
}

fn new_outfit(ui: &mut Ui, outfit: &mut NewOutfit, ship: &str, settings: &Settings, windows: &mut Windows) {
    ui.heading(format!("New outfit from the {}", outfit.original));
    name_field(ui, &mut outfit.name);
    ui.checkbox(&mut outfit.is_stock, format!("Sell the {ship} with it, in place of the original"));
    if let Some(chosen) = &settings.plugin {
        outfit.plugin.clone_from(chosen);
    }
    widgets::note(ui, theme::FAINT, format!("It goes into the plugin {}", outfit.plugin.shown()));
    if ui.button("Use another folder…").clicked() {
        windows.pick(Picking::Plugin);
    }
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
