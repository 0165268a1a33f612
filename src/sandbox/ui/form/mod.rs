//! Forms that edit a file. A field shows what the file says, and asks the editor for an [`Edit`] when it is changed.
//!
//! `fields` has one widget for each kind of value, and `schema` lays a whole element out from its rows in the schema.

mod fields;
mod inheritance;
mod schema;

use bevy_egui::egui::Response;

use super::{menus, prelude::*, script_button};
use crate::{
    sandbox::{EditRequest, Editor, RenameRequest},
    tools::edit::{Edit, Record, ScriptOwner},
};

pub(super) use fields::number_field;

const LABEL_WIDTH: f32 = 108.0;
const ROW_HEIGHT: f32 = 18.0;

/// The form of one element of a file, for one pass.
pub(super) struct Form<'a> {
    pub catalogue: &'a Catalogue,
    pub record: Record<'a>,
    /// For a ship's form, the fitted ship, which says which outfits each slot takes.
    pub fitted: Option<&'a Fitted>,
    /// Carries the form's edits to the editor.
    context: egui::Context,
}

impl<'a> Form<'a> {
    pub fn new(context: &egui::Context, catalogue: &'a Catalogue, record: Record<'a>) -> Self {
        Self { catalogue, record, fitted: None, context: context.clone() }
    }

    /// Makes `edit` as a step of its own for Undo.
    pub fn edit(&self, edit: Edit) {
        self.context.send(EditRequest::EndGesture);
        self.context.send(EditRequest::edit(&self.record, edit));
    }

    /// Makes `edit` if `field` has changed. A whole drag, or all that is typed while it has focus, is one step for
    /// Undo.
    pub fn adjust(&self, field: &Response, edit: impl FnOnce() -> Edit) {
        if field.drag_started() || field.gained_focus() {
            self.context.send(EditRequest::EndGesture);
        }
        if field.changed() {
            self.context.send(EditRequest::edit(&self.record, edit()));
        }
    }

    /// Undo, Redo and Save, and a warning if these edits clash with the file on disk.
    pub fn history(&self, ui: &mut Ui, editor: &Editor) {
        let path = self.record.path();
        let can_step = |by| editor.can_step(by, path);
        let buttons = [
            ("Undo", menus::UNDO, can_step(-1), EditRequest::Step(-1)),
            ("Redo", menus::REDO, can_step(1), EditRequest::Step(1)),
            ("Review and save…", menus::SAVE, editor.has_unsaved(), EditRequest::Review),
        ];
        ui.horizontal(|ui| {
            for (label, keys, is_enabled, request) in buttons {
                let keys = ui.ctx().format_shortcut(&keys);
                ui.add_enabled(is_enabled, egui::Button::new(label)).on_hover_text(keys).sends(request);
            }
        });
        if editor.is_in_conflict(path) {
            widgets::note(ui, theme::WARN, "The file on disk clashes with these edits. Saving will ask which to keep.");
        }
    }

    /// "Rename…", if the record is of something that other files can name.
    pub fn rename_button(&self, ui: &mut Ui) {
        if ui.button("Rename…").on_hover_text("Gives it a new name, here and in all that refers to it").clicked() {
            self.record.thing(self.catalogue).inspect(|it| ui.send(RenameRequest::Ask(it.clone(), it.name.clone())));
        }
    }

    /// "Add a script" or "Open the script", for a ship or an outfit.
    pub fn script_button(&self, ui: &mut Ui) {
        if let Some(owner) = ScriptOwner::at(self.catalogue, self.record.path()) {
            script_button::show(ui, self.catalogue, owner);
        }
    }

    /// A label, and beside it the `field` for the value at `route`. `help` shows when the label is hovered over.
    pub fn row(&self, ui: &mut Ui, route: &Route, words: (&str, &str), field: impl FnOnce(&mut Ui) -> Response) {
        self.row_within(LABEL_WIDTH, ui, route, words, field);
    }

    /// As `row`, with a label of this `width`. If the label fills the line, the field goes beneath it.
    fn row_within(
        &self,
        width: f32,
        ui: &mut Ui,
        route: &Route,
        (label, help): (&str, &str),
        field: impl FnOnce(&mut Ui) -> Response,
    ) {
        let ancestor = self.record.inherited_from(route);
        let label = |ui: &mut Ui| {
            let text =
                if ancestor.is_some() { RichText::new(label).italics().color(theme::FAINT) } else { label.into() };
            let inherited = ancestor.map(|ancestor| format!("Inherited from the {ancestor}. ")).unwrap_or_default();
            let label = widgets::cell(ui, egui::vec2(width, ROW_HEIGHT), egui::Align::Min, text);
            label.on_hover_text(format!("{inherited}{}", widgets::prose(help))).id
        };
        let above = (width >= ui.available_width()).then(|| label(ui));
        // A field keeps the keyboard only while its id stays the same, whatever comes and goes above it.
        let id = egui::Id::new((self.record.path(), self.record.route.join(route)));
        let place = egui::Rect::from_min_size(ui.cursor().min, egui::vec2(ui.available_width(), ROW_HEIGHT));
        let layout = egui::Layout::left_to_right(egui::Align::Center);
        ui.scope_builder(egui::UiBuilder::new().id(id).max_rect(place).layout(layout), |ui| {
            let label = above.unwrap_or_else(|| label(ui));
            field(ui).labelled_by(label);
        });
    }

    /// A small button that takes the element or attribute at `route` out of the file.
    pub fn remove_button(&self, ui: &mut Ui, route: &Route) {
        let name = format!("Remove {route}");
        let button = ui.add(egui::Button::new(RichText::new("×").color(theme::FAINT)).frame_when_inactive(false));
        button.widget_info(|| egui::WidgetInfo::labeled(egui::WidgetType::Button, true, &name));
        if button.on_hover_text(&name).clicked() {
            self.edit(Edit::Remove(route.clone()));
        }
    }
}

/// A part of a form that folds away.
pub(super) fn fold(ui: &mut Ui, title: &str, starts_open: bool, contents: impl FnOnce(&mut Ui)) {
    ui.add_space(4.0);
    let heading = RichText::new(title.to_uppercase()).small().color(theme::ACCENT);
    egui::CollapsingHeader::new(heading).default_open(starts_open).show_unindented(ui, contents);
}
