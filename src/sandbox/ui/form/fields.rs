//! One widget for each kind of value in a file.

use bevy_egui::egui::{DragValue, Response};

use super::Form;
use crate::{
    sandbox::{RenameRequest, ui::prelude::*},
    tools::edit::Edit,
};

/// The room that a field leaves on its right, for the button that removes it.
const MARGIN: f32 = 26.0;

impl Form<'_> {
    /// A number that can be dragged or typed. A value that is not a number is shown as text, so that it can be mended.
    pub fn number(&self, ui: &mut Ui, route: &Route, decimals: u8) -> Response {
        let written = self.record.value(route).filter(|text| !text.is_empty());
        let Some(mut value) = written.map_or(Some(0.0), widgets::typed_number) else { return self.name(ui, route) };
        let finest = if decimals == 0 { 0.1 } else { 0.005 };
        let speed = (value.abs() * 0.004).max(finest);
        let field = ui.add(number_field(&mut value, decimals).speed(speed));
        self.adjust(&field, || Edit::Number(route.clone(), if decimals == 0 { value.round() } else { value }));
        field
    }

    /// Text that is edited in the draft at each keystroke.
    pub fn text(&self, ui: &mut Ui, route: &Route, is_long: bool) -> Response {
        let (field, typed) = self.typing(ui, route, is_long);
        self.adjust(&field, || Edit::Set(route.clone(), typed));
        field
    }

    /// A name, which changes only when the field loses focus, and never to a blank one. The record's own name changes
    /// through the dialog that carries it to all that refers to it.
    pub fn name(&self, ui: &mut Ui, route: &Route) -> Response {
        let (field, typed) = self.typing(ui, route, false);
        // egui reports the loss of focus twice, and the second time the field has the old name again.
        let is_new = !typed.trim().is_empty() && self.record.value(route) != Some(typed.trim());
        if field.lost_focus() && is_new && !ui.input(|input| input.key_pressed(egui::Key::Escape)) {
            match self.record.thing(self.catalogue).filter(|_| *route == Route::of("@name")) {
                Some(thing) => ui.send(RenameRequest::Ask(thing, typed)),
                None => self.edit(Edit::Set(route.clone(), typed)),
            }
        }
        field
    }

    /// A text field and its text. It keeps that text while it has focus, since a file drops the spaces round a value.
    fn typing(&self, ui: &mut Ui, route: &Route, is_long: bool) -> (Response, String) {
        let id = ui.id().with("typed");
        let kept = ui.data_mut(|data| data.remove_temp(id));
        let mut text: String = kept.unwrap_or_else(|| self.record.value(route).unwrap_or_default().to_owned());
        let field = if is_long {
            egui::TextEdit::multiline(&mut text).desired_rows(2)
        } else {
            egui::TextEdit::singleline(&mut text)
        };
        let field = ui.add(field.desired_width(ui.available_width() - MARGIN));
        if field.has_focus() {
            ui.data_mut(|data| data.insert_temp(id, text.clone()));
        }
        (field, text)
    }

    /// One of `words`, which are listed only once it is clicked. With `takes_others`, any text will do.
    pub fn choice<'w>(
        &self,
        ui: &mut Ui,
        route: &Route,
        takes_others: bool,
        words: impl FnOnce() -> Vec<&'w str>,
    ) -> Response {
        let current = self.record.value(route).filter(|text| !text.is_empty()).unwrap_or(widgets::NONE);
        let size = egui::vec2(ui.available_width() - MARGIN, ui.spacing().interact_size.y);
        let button = egui::Button::new(current).right_text("⏷").truncate().min_size(size);
        let button = ui.allocate_ui(size, |ui| ui.add(button)).inner;
        if let Some(chosen) = widgets::pick_from(&button, takes_others, words) {
            self.edit(Edit::Set(route.clone(), chosen));
        }
        button
    }

    /// A checkbox for a value of `1` or `0`.
    pub fn switch(&self, ui: &mut Ui, route: &Route) -> Response {
        let mut is_on = self.record.value(route).and_then(widgets::typed_number).is_some_and(|value| value != 0.0);
        let field = ui.add(egui::Checkbox::without_text(&mut is_on));
        if field.changed() {
            self.edit(Edit::Number(route.clone(), u8::from(is_on).into()));
        }
        field
    }

    /// The attributes `r`, `g` and `b` of the element at `route`, which run from 0 to 1.
    pub fn colour(&self, ui: &mut Ui, route: &Route) -> Response {
        let routes = ["@r", "@g", "@b"].map(|channel| route.to(channel));
        let level = |route| self.record.value(route).and_then(widgets::typed_number).unwrap_or(0.0);
        let before = routes.each_ref().map(|route| (level(route) * 255.0).round() as u8);
        let mut colour = before;
        let field = ui.color_edit_button_srgb(&mut colour);
        let changed = routes.into_iter().zip(colour).zip(before).filter(|((_, new), old)| new != old);
        let set = |((route, new), _)| Edit::Number(route, (f64::from(new) / 0.255).round() / 1000.0);
        self.adjust(&field, || Edit::All(changed.map(set).collect()));
        field
    }
}

/// A field for a number, which takes typed text only when the typing ends, and only if it is a finite number.
pub fn number_field(value: &mut f64, decimals: u8) -> DragValue<'_> {
    DragValue::new(value)
        .range(-limits::NUMBER..=limits::NUMBER)
        .clamp_existing_to_range(false)
        .max_decimals(decimals.into())
        .custom_formatter(move |value, _| rounded(value, decimals.into()))
        .custom_parser(widgets::typed_number)
        .update_while_editing(false)
}
