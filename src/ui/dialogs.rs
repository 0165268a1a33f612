//! The questions that the workshop asks: save this, quit with edits, and name the new ship.

use bevy::prelude::*;
use bevy_egui::egui::{self, Key, RichText, Ui};

use super::{
    layout::Layout,
    widgets,
    windows::{Picking, Windows},
};
use crate::{
    catalogue::Catalogue,
    edit::{Draft, Home},
    hud::theme,
    sandbox::{Dialog, Request, Settings, Workshop},
    storage,
};

pub(super) fn show(
    mut layout: Layout,
    (mut workshop, mut windows): (ResMut<Workshop>, ResMut<Windows>),
    catalogue: Res<Catalogue>,
    mut requests: MessageWriter<Request>,
) -> Result {
    if workshop.dialog == Dialog::None || windows.picking.is_some() {
        return Ok(());
    }
    let context = layout.context()?;
    let mut dialog = workshop.dialog.clone();
    let modal = egui::Modal::new("dialog".into()).show(&context, |ui| {
        ui.set_width(if matches!(dialog, Dialog::Review { .. }) { 620.0 } else { 400.0 });
        let choices = match &mut dialog {
            Dialog::Review { path, trouble, conflict } => {
                let conflict = *conflict || workshop.is_in_conflict(path, &catalogue);
                let Some(draft) = workshop.drafts.get(path) else { return true };
                review(ui, draft, &Workshop::home(draft, &catalogue, &layout.settings), conflict, &mut windows);
                if let Some(trouble) = trouble.as_ref().filter(|_| !conflict) {
                    widgets::note(ui, theme::BAD, trouble);
                }
                let (save, discard) = if conflict {
                    ("Overwrite it with my edits", "Keep it, and discard my edits")
                } else {
                    ("Save", "Discard my edits")
                };
                vec![
                    (save, vec![Request::Save { path: path.clone(), overwrite: conflict }], !conflict),
                    (discard, vec![Request::Discard(path.clone())], false),
                ]
            }
            Dialog::NewShip { name } => {
                let folder = new_ship(ui, name, &layout.settings, &mut windows);
                vec![("Create", vec![Request::NewShip { name: name.clone(), folder }], true)]
            }
            Dialog::Quit | Dialog::None => {
                ui.heading("Quit with unsaved edits?");
                for (path, _) in workshop.unsaved() {
                    ui.label(path);
                }
                let discard = workshop.unsaved().map(|(path, _)| Request::Discard(path.clone())).collect();
                vec![("Review and save…", vec![Request::Review], true), ("Discard them and quit", discard, false)]
            }
        };
        ui.separator();
        let buttons = ui.horizontal(|ui| {
            for (label, asked, is_default) in choices {
                if ui.add(egui::Button::new(label).selected(is_default)).clicked()
                    || (is_default && ui.input_mut(|input| input.consume_key(default(), Key::Enter)))
                {
                    requests.write_batch(asked);
                }
            }
            ui.button("Cancel").clicked()
        });
        buttons.inner
    });
    if modal.inner || modal.should_close() {
        workshop.dialog = Dialog::None;
        workshop.is_quitting = false;
    } else {
        workshop.dialog = dialog;
    }
    Ok(())
}

fn review(ui: &mut Ui, draft: &Draft, home: &Home, conflict: bool, windows: &mut Windows) {
    ui.heading(if conflict { "The file has changed on disk" } else { "Save these changes?" });
    widgets::note(ui, theme::TEXT, home.file().display().to_string());
    if conflict {
        widgets::note(
            ui,
            theme::WARN,
            "It is no longer as it was when your edits began. Below is what overwriting it would do.",
        );
    }
    if let Home::Override { plugin, .. } = home {
        let again = format!(
            "The original is installed, zipped or built in, so this becomes an override in a plugin of yours. With --data, add {} to open it again.",
            plugin.display()
        );
        widgets::note(ui, theme::FAINT, again);
        if ui.button("Use another folder…").clicked() {
            windows.pick(Picking::Plugin);
        }
    }
    egui::Frame::new().fill(theme::WELL).inner_margin(6).show(ui, |ui| {
        ui.spacing_mut().item_spacing.y = 0.0;
        egui::ScrollArea::both().max_height(300.0).auto_shrink([false, true]).show(ui, |ui| {
            for line in draft.diff(home.file()).lines() {
                let colour = [('+', theme::GOOD), ('-', theme::BAD)]
                    .into_iter()
                    .find(|(sign, _)| line.starts_with(*sign))
                    .map_or(theme::FAINT, |(_, colour)| colour);
                ui.add(egui::Label::new(RichText::new(line).monospace().color(colour)).extend());
            }
        });
    });
}

/// Returns the folder of the plugin that would be made.
fn new_ship(ui: &mut Ui, name: &mut String, settings: &Settings, windows: &mut Windows) -> std::path::PathBuf {
    ui.heading("New ship from this one");
    ui.add(egui::TextEdit::singleline(name).desired_width(f32::INFINITY)).request_focus();
    let folder =
        settings.plugin.clone().unwrap_or_else(|| Home::default_plugin().with_file_name(storage::file_stem(name)));
    widgets::note(ui, theme::FAINT, format!("It goes, with a manifest, into the plugin {}", folder.display()));
    if ui.button("Use another folder…").clicked() {
        windows.pick(Picking::Plugin);
    }
    folder
}
