//! The form of an outfit.

use bevy_egui::egui::Ui;

use crate::{
    base::xml::Route,
    data::naev::Field,
    model::blueprint::Blueprint,
    sandbox::{Dialog, Intent, ui::form::Form},
};

#[derive(Default)]
pub(in crate::sandbox::ui) struct Carriers;

pub(super) fn show(ui: &mut Ui, form: &mut Form, _: &Blueprint, _: (&mut Intent, &mut Dialog), _: &mut Carriers) {
    if let Some(field) = Field::root("outfit") {
        form.all(ui, field, &Route::default());
    }
}
