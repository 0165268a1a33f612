//! The dialog that takes a new name, and shows every file that it changes and every place that it cannot reach.

use super::{
    dialogs::{default_button, footer, name_field},
    prelude::*,
    review,
};
use crate::sandbox::{Planned, RenameForm, RenameRequest};

/// How many of the places that keep the old name are listed.
const LISTED: usize = 30;

pub(super) fn show(ui: &mut Ui, form: &mut RenameForm) {
    ui.set_width(review::WIDTH);
    ui.heading(format!("Rename the {} {}", form.thing.kind.noun(), form.thing.name));
    name_field(ui, &mut form.name);
    // The height is fixed, so that the dialog does not jump as each letter is typed.
    let room = (ui.ctx().content_rect().height() - 260.0).clamp(120.0, 420.0);
    let scroll = egui::ScrollArea::vertical().min_scrolled_height(room).max_height(room).auto_shrink(false);
    scroll.show(ui, |ui| match form.outcome() {
        None => {}
        Some(Ok(planned)) => show_plan(ui, planned),
        Some(Err(_)) if form.name == form.thing.name && form.can_be_renamed => {
            widgets::note(ui, theme::FAINT, "Type the new name, and all that changes with it shows here.");
        }
        Some(Err(why)) => _ = widgets::note(ui, theme::BAD, format!("Not possible: {why}.")),
    });
    let follows_links = form.failure.as_ref().is_some_and(|(why, is_link)| {
        widgets::note(ui, theme::BAD, why);
        *is_link
    });
    let request = RenameRequest::Confirm { follows_links };
    footer(ui, |ui| {
        ui.add_enabled_ui(matches!(form.outcome(), Some(Ok(_))), |ui| match follows_links {
            true => ui.button("Rename through the link").sends(request),
            false => default_button(ui, "Rename", request),
        });
    });
}

fn show_plan(ui: &mut Ui, Planned { rename, change, unsaved }: &Planned) {
    ui.label(format!(
        "{}, in {}.",
        widgets::prose(&rename.summary("This renames")),
        counted(change.files().len(), "file")
    ));
    rename.moving().inspect(|moving| _ = widgets::note(ui, theme::TEXT, format!("{moving}.")));
    rename.caution().inspect(|caution| _ = widgets::note(ui, theme::FAINT, format!("{caution}.")));
    if !unsaved.is_empty() {
        widgets::note(ui, theme::WARN, format!("Your unsaved edits to {} are saved with it.", unsaved.join(", ")));
    }
    if !rename.left.is_empty() {
        widgets::section(ui, &format!("The old name stays in {}", counted(rename.left.len(), "place")));
    }
    for left in rename.left.iter().take(LISTED) {
        ui.horizontal_wrapped(|ui| {
            widgets::place(ui, &left.at);
            widgets::note(ui, theme::WARN, &left.why);
        });
    }
    if rename.left.len() > LISTED {
        widgets::note(
            ui,
            theme::FAINT,
            format!("and {} more, which `shakedown rename --diff` lists", rename.left.len() - LISTED),
        );
    }
    ui.add_space(4.0);
    for file in change.files() {
        widgets::note(ui, theme::TEXT, &file.path).on_hover_text(file.place().shown());
        review::diff(ui, &file.path, &file.hunks(1));
    }
}
