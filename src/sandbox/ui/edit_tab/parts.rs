//! Mounts and trail emitters: choosing, placing, copying and firing one.

use crate::{
    engine::hud,
    sandbox::{
        EditRequest, Intent,
        ui::{form::number_field, prelude::*},
    },
    tools::edit::{Edit, Part, Placed},
};

/// The parts that can be moved here. A model's markers cannot, and a vehicle's mounts follow from its weapons.
pub fn placed(blueprint: &Blueprint) -> Placed {
    let movable = hud::parts(blueprint)
        .filter(|(_, anchor)| blueprint.as_ship().is_some() && !matches!(anchor, Anchor::Marker(_)));
    Placed(movable.map(|(part, anchor)| (part, anchor.point())).collect())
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
            *selected = selected_part(ui, form, blueprint, (part, anchor), &mut intent.moves_alone);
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
fn selected_part(
    ui: &mut Ui,
    form: &Form,
    blueprint: &Blueprint,
    (part, anchor): (Part, Anchor),
    moves_alone: &mut bool,
) -> Option<Part> {
    let (point, route, mut selected) = (anchor.point(), part.route(), Some(part));
    let (placed, is_fixed) = (placed(blueprint), matches!(anchor, Anchor::Marker(_)));
    if is_fixed {
        widgets::note(ui, theme::WARN, "A marker in the model places this, so move it there.");
    } else {
        position(ui, form, &placed, (part, point), moves_alone);
    }
    match part {
        Part::Mount(_) => {
            let field = Field::of_ship(&["slots", "weapon"]);
            form.field(ui, field, &route, "sold with", false);
            form.members(ui, field, &route, |member| member.name == "@size");
        }
        Part::Emitter(_) if !is_fixed => form.field(ui, Field::of_ship(&["trail_generator"]), &route, "trail", false),
        Part::Emitter(index) => {
            let trail = &blueprint.exhausts[index].name;
            ui.button(format!("Open the trail {trail}")).sends(EditRequest::Open(Referent::Trail, trail.clone()));
        }
    }
    let copy = if matches!(part, Part::Mount(_)) { Part::Mount(blueprint.mounts.len()) } else { next_emitter(form) };
    let stray = placed.stray_twin(part);
    let mirror = stray.map_or("Add a mirror twin".to_owned(), |stray| format!("Mirror onto {stray}"));
    let buttons = [
        (&*mirror, placed.mirror(part), stray.or(Some(copy))),
        ("Duplicate", Some(part.copied(Point { x: point.x - 3.0, ..point })), Some(copy)),
        ("Delete", Some(Edit::Remove(route)), None),
    ];
    ui.horizontal(|ui| {
        for (label, edit, next) in buttons {
            let Some(edit) = edit.filter(|_| !is_fixed) else { continue };
            if ui.button(label).clicked() {
                form.edit(edit);
                selected = next;
            }
        }
    });
    selected
}

fn position(ui: &mut Ui, form: &Form, placed: &Placed, (part, point): (Part, Point), moves_alone: &mut bool) {
    let (mut moved, twin) = (point, placed.twin(part));
    ui.horizontal(|ui| {
        let fields = [("x", &mut moved.x), ("y", &mut moved.y), ("h", &mut moved.h)].map(|(axis, value)| {
            let label = ui.weak(axis);
            ui.add(number_field(value, 1).speed(0.1)).labelled_by(label.id)
        });
        fields
            .iter()
            .for_each(|field| form.adjust(field, || placed.moved(part, twin.filter(|_| !*moves_alone), moved)));
    });
    if let Some(twin) = twin {
        let mut is_paired = !*moves_alone;
        ui.checkbox(&mut is_paired, format!("Move its mirror twin, {twin}, with it"));
        *moves_alone = !is_paired;
    }
    let stack = Vec::from_iter(placed.stacked_with(part).iter().map(Part::to_string));
    if !stack.is_empty() {
        widgets::note(
            ui,
            theme::WARN,
            format!("Stacked with {}. Each click on the hull picks the next.", stack.join(", ")),
        );
    }
}
