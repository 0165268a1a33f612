//! The fields of the forms for vehicles and armies. Each shows what an absent value is taken to be.

use bevy_egui::egui::Response;

use crate::{
    sandbox::ui::{form::number_field, prelude::*},
    tools::edit::Edit,
};

/// The room on the right of a row, for the button that removes it.
pub(super) const MARGIN: f32 = 30.0;

impl Form<'_> {
    /// A whole number up to `most`, which shows `in_force` if the file has none. Each keystroke edits it, so that the
    /// totals follow.
    pub(super) fn count(&self, ui: &mut Ui, route: &Route, in_force: f64, most: f64) -> Response {
        let mut value = self.record.value(route).and_then(widgets::typed_number).unwrap_or(in_force);
        let field = ui.add(number_field(&mut value, 0).range(0.0..=most).speed(0.05).update_while_editing(true));
        self.adjust(&field, || Edit::Number(route.clone(), value.round()));
        field
    }

    /// One of `options`, each a value and its label.
    pub(super) fn one_of(&self, ui: &mut Ui, route: &Route, width: f32, options: &[(&str, &str)]) -> Response {
        let written = self.record.value(route).unwrap_or("none");
        let (field, chosen) = list(ui, route, width, written, options);
        if let Some(index) = chosen {
            self.edit(Edit::Set(route.clone(), options[index].0.to_owned()));
        }
        field
    }
}

/// A drop-down list of values and their labels, showing the `written` one. Returns the index of a newly chosen one.
pub(super) fn list(
    ui: &mut Ui,
    id: &Route,
    width: f32,
    written: &str,
    options: &[(&str, &str)],
) -> (Response, Option<usize>) {
    let current = options.iter().position(|(value, _)| value.eq_ignore_ascii_case(written));
    let list = egui::ComboBox::from_id_salt(id).width(width).height(400.0).truncate();
    let list = list.selected_text(current.map_or(written, |index| options[index].1));
    let mut chosen = current;
    let contents = |ui: &mut Ui| {
        ui.style_mut().wrap_mode = Some(egui::TextWrapMode::Extend);
        for (index, (_, label)) in options.iter().enumerate() {
            ui.selectable_value(&mut chosen, Some(index), *label);
        }
    };
    let field = ui.allocate_ui(egui::vec2(width, 18.0), |ui| list.show_ui(ui, contents).response).inner;
    (field, chosen.filter(|_| chosen != current))
}

/// Options for a list, in which each value is its own label.
pub(super) fn plain<'a>(values: impl IntoIterator<Item = &'a str>) -> Vec<(&'a str, &'a str)> {
    values.into_iter().map(|value| (value, value)).collect()
}
