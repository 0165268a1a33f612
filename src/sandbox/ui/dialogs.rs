//! Draws the modal dialog that `Dialogs` says is open, and the file picker. The larger dialogs have files of their own.

use bevy_egui::egui::Key;
use egui_file_dialog::{DialogState, FileDialog, Filter};

use super::{import, new_item, outbox::Request, prelude::*, rename, review, status_bar};
use crate::{
    sandbox::{
        ArtRequest, Destination, Dialog, DialogRequest, Dialogs, EditRequest, Editor, Importer, NotesRequest, Open,
        OutfitRequest, Picking, PublishRequest, Publisher, Recover, Recovery, UndoRequest,
    },
    tools::{change::Undo, edit::UnsavedWork, import::Art},
};

pub(super) fn show(
    layout: Layout,
    (mut dialogs, mut importer): (ResMut<Dialogs>, ResMut<Importer>),
    (catalogue, stage, destination): (Res<Catalogue>, Res<Stage>, Res<Destination>),
    (editor, publisher, recovery, notices): (Res<Editor>, Res<Publisher>, Res<Recovery>, Res<Notices>),
    mut art_preview: Local<import::PreviewPane>,
) {
    let Dialogs { modal: Some(dialog), picking: None, .. } = &mut *dialogs else {
        return *art_preview = default();
    };
    if matches!(dialog, Dialog::Search { .. }) {
        return;
    }
    let (context, settings) = (layout.context(), &*layout.settings);
    // Each kind has an id of its own, since egui keeps a dialog's size under it.
    let modal = egui::Modal::new(egui::Id::new(std::mem::discriminant(dialog)));
    let mut contents = |ui: &mut Ui| match dialog {
        Dialog::Search { .. } => {}
        Dialog::Review(review) => review::show(ui, review),
        Dialog::Merge { path, yielded } => review::show_merge(ui, &editor, path, yielded),
        Dialog::Quit => show_quit(ui, &editor, &publisher),
        Dialog::New(item) => {
            let plugin = item.plugin(&destination, settings);
            new_item::show(ui, item, &catalogue, &stage.scene().ship, &plugin);
        }
        Dialog::Rename(form) => rename::show(ui, form),
        Dialog::Import => {
            let plugin = destination.folder_for_ship(&importer.order.name, settings);
            import::show(ui, &mut importer, &mut art_preview, &catalogue, &plugin);
        }
        Dialog::Recover => recovery.offered.iter().for_each(|(_, work)| show_recovery(ui, work)),
        Dialog::Undo { undo, obstacle } => show_undo(ui, undo, obstacle.as_deref()),
    };
    let modal = modal.show(&context, |ui| {
        contents(ui);
        // The status bar is dimmed behind the dialog.
        status_bar::failures(ui, &notices);
    });
    // A stray click beside the import dialog would lose all that was set in it, so such a click does not close it.
    if !(matches!(dialog, Dialog::Import) && modal.backdrop_response.clicked()) && modal.should_close() {
        context.send(DialogRequest::CloseModal);
    }
}

/// A dialog's last row: the given `buttons`, and then Cancel.
pub(super) fn footer(ui: &mut Ui, buttons: impl FnOnce(&mut Ui)) {
    ui.separator();
    ui.horizontal(|ui| {
        buttons(ui);
        ui.button("Cancel").sends(DialogRequest::CloseModal);
    });
}

/// The button that Enter presses.
pub(super) fn default_button(ui: &mut Ui, label: &str, request: impl Request) {
    let is_clicked = ui.add(egui::Button::new(label).selected(ui.is_enabled())).clicked();
    if is_clicked || (ui.is_enabled() && ui.input_mut(|input| input.consume_key(default(), Key::Enter))) {
        ui.send(request);
    }
}

/// A field that keeps the keyboard, and starts with its text selected so that typing replaces it.
pub(super) fn name_field(ui: &mut Ui, name: &mut String) {
    let mut field = egui::TextEdit::singleline(name).hint_text("Its name").desired_width(f32::INFINITY).show(ui);
    if !field.response.has_focus() {
        field.response.request_focus();
        field.state.cursor.set_char_range(Some(egui::text::CCursorRange::select_all(&field.galley)));
        field.state.store(ui.ctx(), field.response.id);
    }
}

/// Names the `plugin` that takes a new file, with a button that picks another.
pub(super) fn destination(ui: &mut Ui, plugin: &Path) {
    widgets::note(ui, theme::FAINT, format!("It goes into the plugin {}", plugin.shown()));
    ui.button("Use another folder…").sends(DialogRequest::Pick(Picking::Plugin));
}

fn show_quit(ui: &mut Ui, editor: &Editor, publisher: &Publisher) {
    ui.set_width(400.0);
    ui.heading("Quit with unsaved edits?");
    let paths: Vec<String> = editor.unsaved().map(|(path, _)| path.clone()).collect();
    for path in &paths {
        ui.label(path);
    }
    for folder in publisher.unsaved() {
        ui.label(format!("The manifest of {}", folder.shown()));
    }
    footer(ui, |ui| {
        if paths.is_empty() {
            default_button(ui, "Save and quit", PublishRequest::SaveEvery);
        } else {
            default_button(ui, "Review and save…", EditRequest::Review);
        }
        if ui.button("Discard them and quit").clicked() {
            ui.send(EditRequest::Discard(paths));
            ui.send(PublishRequest::DiscardEvery);
        }
    });
}

fn show_recovery(ui: &mut Ui, work: &UnsavedWork) {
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
        default_button(ui, "Restore", Recover::Restore);
        ui.button("Discard").sends(Recover::Discard);
        ui.button("Ask next time").sends(DialogRequest::CloseModal);
    });
}

fn show_undo(ui: &mut Ui, undo: &Undo, obstacle: Option<&str>) {
    ui.set_width(560.0);
    ui.heading("Take back this change?");
    ui.label(format!("{}: {}.", undo.title().trim_matches('`'), undo.summary()));
    egui::Frame::new().fill(theme::WELL).inner_margin(6).show(ui, |ui| {
        let height = ui.text_style_height(&egui::TextStyle::Body);
        let scroll = egui::ScrollArea::both().max_height(240.0).auto_shrink([false, true]);
        scroll.show_rows(ui, height, undo.files().count(), |ui, rows| {
            for (file, is_restored) in undo.files().skip(rows.start).take(rows.len()) {
                let (verb, colour) = if is_restored { ("Restore", theme::TEXT) } else { ("Remove", theme::WARN) };
                ui.add(egui::Label::new(RichText::new(format!("{verb} {}", file.shown())).color(colour)).extend());
            }
        });
    });
    if let Some(obstacle) = obstacle {
        widgets::note(ui, theme::BAD, format!("{obstacle}."));
    }
    footer(ui, |ui| {
        if obstacle.is_none() {
            ui.button("Take it back").sends(UndoRequest::Confirm);
        }
    });
}

pub(super) fn show_file_picker(
    mut layout: Layout,
    (dialogs, mut destination): (Res<Dialogs>, ResMut<Destination>),
    mut picker: Local<Option<(Picking, FileDialog)>>,
) {
    picker.take_if(|(what, _)| Some(*what) != dialogs.picking);
    let (Some(what), context) = (dialogs.picking, layout.context()) else { return };
    let (_, picker) = picker.get_or_insert_with(|| (what, file_picker(what)));
    match (picker.update(&context).state().clone(), what) {
        (DialogState::Open, _) => return,
        (DialogState::Picked(file), Picking::Art { replaces_art }) => {
            context.send(ArtRequest::Offer { file, replaces_art })
        }
        (DialogState::Picked(path), Picking::Folder | Picking::File) => context.send(Open(path)),
        (DialogState::Picked(path), Picking::Plugin) => destination.pick(&path, &mut layout.settings),
        (DialogState::Picked(path), Picking::EarlierVersion { .. }) => context.send(NotesRequest::Since(path)),
        (DialogState::Picked(path), Picking::Table) => context.send(OutfitRequest::Import(path)),
        (DialogState::Picked(path), Picking::Output) => layout.settings.output = Some(path),
        _ => {}
    }
    context.send(DialogRequest::ClosePicker);
}

fn file_picker(what: Picking) -> FileDialog {
    let mut picker = FileDialog::new().anchor(egui::Align2::CENTER_CENTER, [0.0; 2]);
    if let Picking::Art { .. } = what {
        const FILTER: &str = "Models and pictures";
        picker = picker.title("Choose a model, a picture from above, or a finished sheet");
        picker = picker.add_file_filter(FILTER, Filter::new(Art::is_at)).default_file_filter(FILTER);
    }
    if matches!(what, Picking::File | Picking::Table | Picking::Art { .. } | Picking::EarlierVersion { is_zip: true }) {
        picker.pick_file()
    } else {
        picker.pick_directory()
    }
    picker
}
