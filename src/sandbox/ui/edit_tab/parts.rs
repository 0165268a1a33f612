//! Mounts and trail emitters: choosing, placing, copying and firing one.

use crate::{
    engine::hud,
    sandbox::{
        EditRequest, Intent,
        ui::{form::number_field, prelude::*},
    },
    tools::edit::{Edit, Part},
};

/// Why a part cannot be moved here, if it cannot.
pub fn why_immovable(blueprint: &Blueprint, anchor: Anchor) -> Option<&'static str> {
    match anchor {
        _ if blueprint.as_ship().is_none() => Some("A vehicle's mounts follow from its weapons."),
        Anchor::Marker(_) => Some("A marker in the model places this, so move it there."),
        _ => None,
    }
}

pub(super) fn show(ui: &mut Ui, form: &Form, blueprint: &Blueprint, selected: &mut Option<Part>, intent: &mut Intent) {
    widgets::section(ui, "Mounts and trail emitters");
    ui.horizontal_wrapped(|ui| {
        for (part, _) in hud::parts(blueprint) {
            let label = RichText::new(part.to_string()).color(theme::of_part(part));
            let button = egui::Button::new(label).selected(*selected == Some(part));
            if ui.add(button.min_size(egui::vec2(24.0, 0.0))).clicked() {
                *selected = Some(part).filter(|part| *selected != Some(*part));
            }
        }
    });
    ui.horizontal(|ui| {
        let document = form.record.own.document;
        if ui.button("Add a mount").clicked() {
            form.edit(Edit::add_slot(document, SlotKind::Weapon));
            *selected = Some(Part::Mount(blueprint.mounts.len()));
        }
        let trails = form.catalogue.definitions.trails.keys().map(String::as_str);
        if let Some(trail) = widgets::pick(ui, "Add an emitter…", trails) {
            form.edit(Edit::add_emitter(document, &trail));
            *selected = Some(next_emitter(form));
        }
    });
    match hud::parts(blueprint).find(|(part, _)| Some(*part) == *selected) {
        Some((part, anchor)) => drop(ui.group(|ui| {
            ui.set_width(ui.available_width());
            *selected = selected_part(ui, form, blueprint, part, anchor);
            if let Part::Mount(index) = part
                && ui.button("Hold to test-fire").is_pointer_button_down_on()
            {
                intent.mount = Some(index);
            }
        })),
        None => drop(widgets::note(ui, theme::FAINT, "Pick one here, or click it on the hull in the Workbench.")),
    }
}

/// The part that a new emitter would be. It follows those in the ship's file, and comes before those of a model.
fn next_emitter(form: &Form) -> Part {
    Part::Emitter(form.record.own.element.named("trail_generator").count())
}

/// The fields and buttons of the selected `part`. Returns the part that should be selected afterwards.
fn selected_part(ui: &mut Ui, form: &Form, blueprint: &Blueprint, part: Part, anchor: Anchor) -> Option<Part> {
    let (point, route, mut selected) = (anchor.point(), part.route(), Some(part));
    let fixed = why_immovable(blueprint, anchor);
    match fixed {
        Some(why) => drop(widgets::note(ui, theme::WARN, why)),
        None => position(ui, form, part, point),
    }
    match part {
        Part::Mount(_) => {
            let field = Field::of_ship(&["slots", "weapon"]);
            form.field(ui, field, &route, "sold with", false);
            form.members(ui, field, &route, |member| member.name == "@size");
        }
        Part::Emitter(_) if fixed.is_none() => {
            form.field(ui, Field::of_ship(&["trail_generator"]), &route, "trail", false)
        }
        Part::Emitter(index) => {
            let trail = &blueprint.exhausts[index].name;
            ui.button(format!("Open the trail {trail}")).sends(EditRequest::Open(Referent::Trail, trail.clone()));
        }
    }
    let copy = if matches!(part, Part::Mount(_)) { Part::Mount(blueprint.mounts.len()) } else { next_emitter(form) };
    ui.horizontal(|ui| {
        for (label, edit, next) in [
            ("Mirror", part.copied(Point { y: -point.y, ..point }), Some(copy)),
            ("Duplicate", part.copied(Point { x: point.x - 3.0, ..point }), Some(copy)),
            ("Delete", Edit::Remove(route), None),
        ] {
            if ui.add_enabled(fixed.is_none(), egui::Button::new(label)).clicked() {
                form.edit(edit);
                selected = next;
            }
        }
    });
    selected
}

fn position(ui: &mut Ui, form: &Form, part: Part, point: Point) {
    let mut moved = point;
    ui.horizontal(|ui| {
        let fields = [("x", &mut moved.x), ("y", &mut moved.y), ("h", &mut moved.h)].map(|(axis, value)| {
            let label = ui.weak(axis);
            ui.add(number_field(value, 1).speed(0.1)).labelled_by(label.id)
        });
        fields.iter().for_each(|field| form.adjust(field, || part.moved(point, moved)));
    });
}
