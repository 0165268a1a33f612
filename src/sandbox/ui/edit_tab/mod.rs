//! The Edit tab: the form of the flown ship, or of an outfit or a trail that has been opened from it.

mod outfit;
mod parts;
mod ship;
mod trail;

use super::prelude::*;
use crate::{
    data::naev::Kind,
    sandbox::{EditRequest, Editor, Importer, Intent, Usage, WhatIf},
    tools::edit::Record,
};

pub(super) use parts::placed;

pub(super) fn show(
    mut layout: Layout,
    player: FlownShip,
    (catalogue, stage, importer, editor): (Res<Catalogue>, Res<Stage>, Res<Importer>, Res<Editor>),
    (mut overlays, mut intent, mut what_if): (ResMut<Overlays>, ResMut<Intent>, ResMut<WhatIf>),
    (mut keeps_firing, mut usage, page): (Local<bool>, ResMut<Usage>, Res<State<Page>>),
) {
    let (blueprint, design) = *player;
    let opened = editor.opened.last().and_then(|subject| subject.record(&catalogue));
    let subject = opened.as_ref().map_or(String::new(), |record| record.path().to_owned());
    let fitted = opened.is_none().then_some(&design.fitted);
    let record = opened.unwrap_or_else(|| Record::of_ship(&catalogue, design.hull()));
    let kind = Kind::of(record.path()).map_or(Referent::Ship, Kind::referent);
    let thing = Thing::new(kind, record.name());
    let uses = usage.ask(thing.clone());
    let show_usage = |ui: &mut Ui| super::usage::show(ui, &thing, uses);
    let mut form = Form::new(&layout.context(), &catalogue, record);
    form.fitted = fitted;
    layout.inspector_of(&subject, |ui, _| {
        ui.push_id(form.record.path(), |ui| {
            if form.fitted.is_some() {
                ship::heading(ui, design.hull());
                form.history(ui, &editor);
                // The workbench is for placing mounts, so there they come before the numbers.
                let is_on_bench = *page == Page::Workbench;
                if !is_on_bench {
                    ship::numbers(ui, &form);
                }
                parts::show(ui, &form, blueprint, &mut overlays.selected, &mut intent);
                ship::art_buttons(ui, blueprint, &importer);
                if is_on_bench {
                    ship::numbers(ui, &form);
                }
                return ship::show(ui, &form, design, &stage.scene().fit, show_usage);
            }
            heading(ui, &form);
            form.history(ui, &editor);
            if form.record.own.element.is("trail") {
                trail::show(ui, &form, blueprint, &mut intent);
                show_usage(ui);
            } else {
                outfit::show(ui, &form, design, &mut what_if, &mut keeps_firing, &mut intent, show_usage);
            }
        });
    });
}

/// The name and file of the outfit or trail that is open, and a button that goes back.
fn heading(ui: &mut Ui, form: &Form) {
    let origin = &form.record.own.document.source.origin;
    ui.horizontal(|ui| {
        ui.button("← Back").sends(EditRequest::Back);
        ui.add(egui::Label::new(RichText::new(form.record.name()).heading().strong()).truncate());
    });
    widgets::note(ui, theme::FAINT, format!("{} in {}", origin.path, origin.layer)).on_hover_text(&origin.display);
    let start = form.record.own.document.source.at(form.record.own.element.span.clone());
    ui.button("Open its file in your editor").sends(EditRequest::RevealOwn(start));
}
