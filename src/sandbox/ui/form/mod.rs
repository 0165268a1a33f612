//! Forms that edit a file. A field shows what the file says, and asks the editor for an [`Edit`] when it is changed.
//!
//! `fields` has one widget for each kind of value, and `schema` lays a whole element out from its rows in the schema.

mod fields;
mod schema;

use bevy_egui::egui::{self, Response, RichText, Ui};

pub(super) use fields::number_field;

use super::widgets;
use crate::{
    base::xml::Route,
    data::catalogue::Catalogue,
    engine::hud::theme,
    model::fitting::Fitted,
    sandbox::{EditRequest, Editor},
    tools::edit::{Edit, Record},
};

const LABEL_WIDTH: f32 = 108.0;
const ROW_HEIGHT: f32 = 18.0;

/// Gathers what one pass over a form asks for.
pub(super) struct Form<'a> {
    pub catalogue: &'a Catalogue,
    pub record: Record<'a>,
    /// For a ship, what tells which outfits its slots take.
    pub fitted: Option<&'a Fitted>,
    pub requests: Vec<EditRequest>,
}

impl<'a> Form<'a> {
    pub fn new(catalogue: &'a Catalogue, record: Record<'a>) -> Self {
        Self { catalogue, record, fitted: None, requests: Vec::new() }
    }

    /// Makes `edit` as a step of its own.
    pub fn edit(&mut self, edit: Edit) {
        self.requests.extend([EditRequest::EndGesture, EditRequest::edit(&self.record, edit)]);
    }

    /// Makes `edit` if `field` has changed. One drag of it, or one stay in it, is undone as one step.
    pub fn adjust(&mut self, field: &Response, edit: impl FnOnce() -> Edit) {
        if field.drag_started() || field.gained_focus() {
            self.requests.push(EditRequest::EndGesture);
        }
        if field.changed() {
            self.requests.push(EditRequest::edit(&self.record, edit()));
        }
    }

    /// Undo, Redo and Save, and a warning if these edits clash with the file on disk.
    pub fn history(&mut self, ui: &mut Ui, editor: &Editor) {
        let path = self.record.path();
        let can_step = |by| editor.drafts.get(path).is_some_and(|draft| draft.can_step(by));
        let buttons = [
            ("Undo", "Ctrl+Z", can_step(-1), EditRequest::Step(-1)),
            ("Redo", "Ctrl+Shift+Z", can_step(1), EditRequest::Step(1)),
            ("Review and save…", "Ctrl+S", editor.unsaved().next().is_some(), EditRequest::Review),
        ];
        ui.horizontal(|ui| {
            for (label, keys, is_enabled, request) in buttons {
                if ui.add_enabled(is_enabled, egui::Button::new(label)).on_hover_text(keys).clicked() {
                    self.requests.push(request);
                }
            }
        });
        if editor.is_in_conflict(path) {
            widgets::note(ui, theme::WARN, "The file on disk clashes with these edits. Saving will ask which to keep.");
        }
    }

    /// A label, and the `field` for the value at `route`. `help` shows when the label is hovered over.
    pub fn row(
        &mut self,
        ui: &mut Ui,
        route: &Route,
        (label, help): (&str, &str),
        field: impl FnOnce(&mut Self, &mut Ui) -> Response,
    ) {
        self.row_within(LABEL_WIDTH, ui, route, (label, help), field);
    }

    /// The same with a label of this `width`. One that fills the line has its field beneath it.
    fn row_within(
        &mut self,
        width: f32,
        ui: &mut Ui,
        route: &Route,
        (label, help): (&str, &str),
        field: impl FnOnce(&mut Self, &mut Ui) -> Response,
    ) {
        let elder = self.record.inherited_from(route);
        let label = |ui: &mut Ui| {
            let text = if elder.is_some() { RichText::new(label).italics().color(theme::FAINT) } else { label.into() };
            let inherited = elder.map(|elder| format!("Inherited from the {elder}. ")).unwrap_or_default();
            let label = widgets::cell(ui, egui::vec2(width, ROW_HEIGHT), egui::Align::Min, text);
            label.on_hover_text(format!("{inherited}{}", help.replace('`', ""))).id
        };
        let above = (width >= ui.available_width()).then(|| label(ui));
        // A field keeps the keyboard only while its id stays the same, whatever comes and goes above it.
        let id = egui::Id::new((self.record.path(), self.record.route.join(route)));
        let place = egui::Rect::from_min_size(ui.cursor().min, egui::vec2(ui.available_width(), ROW_HEIGHT));
        let layout = egui::Layout::left_to_right(egui::Align::Center);
        ui.scope_builder(egui::UiBuilder::new().id(id).max_rect(place).layout(layout), |ui| {
            let label = above.unwrap_or_else(|| label(ui));
            field(self, ui).labelled_by(label);
        });
    }

    /// A small button that takes the element or attribute at `route` out of the file.
    pub fn remover(&mut self, ui: &mut Ui, route: &Route) {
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
