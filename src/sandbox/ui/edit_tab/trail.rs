//! The form of a trail, under a picture of it.

use bevy::math::DVec2;
use bevy_egui::egui::Color32;

use crate::{
    data::naev::{Trail, TrailState},
    model::{
        blueprint::Performance,
        flight::{STEP, Wake},
    },
    sandbox::{DialogRequest, Intent, ItemKind, NewItem, ui::prelude::*},
};

const STRIP_HEIGHT: f32 = 34.0;
/// The longest flight that is drawn, in seconds.
const LONGEST: f64 = 20.0;

pub(super) fn show(ui: &mut Ui, form: &Form, blueprint: &Blueprint, intent: &mut Intent) {
    let name = form.record.name();
    let is_used =
        blueprint.as_ship().is_some_and(|ship| ship.hull().emitters.iter().any(|emitter| *emitter.trail == name));
    ui.horizontal_wrapped(|ui| {
        form.rename_button(ui);
        let copy = NewItem { name: format!("{name} II"), kind: ItemKind::Trail { original: name.to_owned(), is_used } };
        ui.button("New trail from this one…").sends(DialogRequest::New(copy));
    });
    if let Some(trail) = form.catalogue.definitions.trails.get(name) {
        picture(ui, trail, &blueprint.performance());
    }
    if blueprint.exhausts.iter().any(|exhaust| exhaust.name == name) {
        ui.checkbox(&mut intent.engines_lit, "Light the engines in the Workbench");
    }
    if let Some(field) = Field::root("trail") {
        form.all(ui, field, &Route::default());
    }
}

/// Draws the trail's colour, width and length in each state, behind a ship with this `performance` at top speed.
fn picture(ui: &mut Ui, trail: &Trail, performance: &Performance) {
    let states = [("idle", TrailState::Idle), ("glow", TrailState::Glow), ("afterburn", TrailState::Afterburn)];
    let (_, place) = ui.allocate_space(egui::vec2(ui.available_width(), STRIP_HEIGHT * states.len() as f32));
    let painter = ui.painter_at(place);
    painter.rect_filled(place, 4.0, Color32::BLACK);
    let wakes = states.map(|(_, state)| wake(trail, state, performance));
    let length = wakes.iter().flat_map(Wake::particles).map(|particle| -particle.position.x).fold(1.0, f64::max);
    let along = ((place.width() - 20.0) / length as f32).min(2.0);
    for (row, ((label, state), wake)) in states.into_iter().zip(&wakes).enumerate() {
        let nozzle = egui::pos2(place.right() - 10.0, place.top() + STRIP_HEIGHT * (row as f32 + 0.5));
        let style = trail.style(state);
        let [red, green, blue, alpha] = style.colour.map(|level| (level * 255.0) as u8);
        let half_width = (2.0 * trail.thickness as f32 * style.scale).clamp(0.0, STRIP_HEIGHT / 2.0);
        let mut ribbon = egui::Mesh::default();
        for (index, particle) in (0..).zip(wake.particles()) {
            let middle = nozzle + egui::vec2(particle.position.x as f32 * along, 0.0);
            let fade = (2.0 * particle.life).clamp(0.0, 1.0) as f32;
            let core = Color32::from_rgba_unmultiplied(red, green, blue, alpha).gamma_multiply(fade);
            for (side, colour) in [(-1.0, Color32::TRANSPARENT), (0.0, core), (1.0, Color32::TRANSPARENT)] {
                ribbon.colored_vertex(middle + egui::vec2(0.0, side * half_width), colour);
            }
            for corner in (3 * index..3 * index + 2).filter(|_| index > 0) {
                ribbon.indices.extend([corner - 3, corner - 2, corner, corner, corner - 2, corner + 1]);
            }
        }
        painter.add(ribbon);
        let corner = egui::pos2(place.left() + 5.0, nozzle.y - STRIP_HEIGHT / 2.0 + 2.0);
        painter.text(corner, egui::Align2::LEFT_TOP, label, egui::FontId::proportional(11.0), theme::FAINT);
    }
    widgets::note(ui, theme::FAINT, format!("{length:.0} px long at top speed. The ship itself shows its pattern."));
}

/// The trail left by a ship that has flown straight along +x at top speed, and has just reached the origin.
fn wake(trail: &Trail, state: TrailState, performance: &Performance) -> Wake {
    let (mut wake, dt) = (Wake::default(), STEP.as_secs_f64());
    let exhaust = DVec2::NEG_X * if state == TrailState::Idle { 0.0 } else { performance.thrust };
    for steps_left in (0..=(trail.ttl.min(LONGEST) / dt) as u32 + 2).rev() {
        wake.advance(
            trail,
            DVec2::NEG_X * performance.cruising_speed() * dt * f64::from(steps_left),
            exhaust,
            state,
            dt,
        );
    }
    wake
}
