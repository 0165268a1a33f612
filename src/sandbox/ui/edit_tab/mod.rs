//! The Edit tab: the form of the flown ship, or of an outfit or a trail that has been opened from it.

mod art;
mod outfit;
mod parts;
mod ship;
mod trail;

use bevy::prelude::*;
use bevy_egui::egui::{self, RichText};
pub(super) use outfit::new_outfit_dialog;
pub(super) use parts::fixed_by;

use super::{form::Form, layout::Layout, widgets};
use crate::{
    data::catalogue::Catalogue,
    engine::{
        hud::{Overlays, theme},
        sim::{Built, Player, Spacecraft, Stage, StageRequest},
    },
    sandbox::{EditRequest, Editor, Intent},
    tools::edit::Record,
};

pub(super) fn show(
    mut layout: Layout,
    mut commands: Commands,
    player: Single<(&Built, &Spacecraft), With<Player>>,
    (catalogue, stage, mut editor): (Res<Catalogue>, Res<Stage>, ResMut<Editor>),
    (mut overlays, mut intent): (ResMut<Overlays>, ResMut<Intent>),
    mut requests: MessageWriter<EditRequest>,
    mut outfit_form: Local<outfit::OutfitForm>,
    mut art: art::Buttons,
) -> Result {
    let (blueprint, design) = *player;
    let mut form = match editor.opened.last().and_then(|subject| subject.record(&catalogue)) {
        Some(record) => Form::new(&catalogue, record),
        None => {
            Form { fitted: Some(&design.fitted), ..Form::new(&catalogue, Record::of_ship(&catalogue, design.hull())) }
        }
    };
    let subject = if form.fitted.is_some() { String::new() } else { form.record.path().to_owned() };
    layout.inspector_of(&subject, |ui, _| {
        form.history(ui, &editor);
        ui.push_id(form.record.path(), |ui| {
            if form.fitted.is_some() {
                parts::show(ui, &mut form, blueprint, &mut overlays.selected, &mut intent);
                art.show(ui, &catalogue, blueprint, design.hull());
                if let Some(fit) = ship::show(ui, &mut form, design, &stage.scene().fit, &mut editor.dialog) {
                    commands.trigger(StageRequest::Refit(fit));
                }
                return;
            }
            heading(ui, &form, &mut editor);
            if form.record.own.element.is("trail") {
                trail::show(ui, &mut form, blueprint, &mut intent);
            } else {
                outfit_form.show(ui, &mut form, design, &mut intent, &mut editor.dialog);
            }
        });
    })?;
    requests.write_batch(form.requests);
    Ok(())
}

/// What is open, and the way back.
fn heading(ui: &mut egui::Ui, form: &Form, editor: &mut Editor) {
    let origin = &form.record.own.document.source.origin;
    ui.separator();
    ui.horizontal(|ui| {
        if ui.button("← Back").clicked() {
            editor.opened.pop();
        }
        ui.add(egui::Label::new(RichText::new(form.record.name()).heading().strong()).truncate());
    });
    widgets::note(ui, theme::FAINT, format!("{} in {}", origin.path, origin.layer)).on_hover_text(&origin.display);
}
