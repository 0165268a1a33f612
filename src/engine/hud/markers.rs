//! Paints the overlays on the player's craft: mounts, emitters, arcs of fire and the collision outline.

use std::f64::consts::{PI, TAU};

use bevy::{ecs::system::SystemParam, math::DVec2, prelude::*};
use bevy_egui::egui::{self, Align2, Color32, FontId, Painter, Shape, Stroke};

use super::{HudPainter, Overlays, labels::tag, theme};
use crate::{
    data::art::{Outline, frame_at},
    engine::{
        sim::{Armed, Built, GroundVehicle, Mount, Player, Slot, Space, Spacecraft, Stage},
        view::{CameraSettings, Exhibits, Pose},
    },
    model::{blueprint::INCH, prelude::*},
    tools::edit::Part,
};

const BANDS: [(&str, Color32); 3] = [("close", theme::GOOD), ("medium", theme::WARN), ("long", theme::BAD)];

/// Every point on a hull that can be selected.
pub(crate) fn parts(blueprint: &Blueprint) -> impl Iterator<Item = (Part, Anchor)> {
    let mounts = blueprint.mounts.iter().enumerate().map(|(index, mount)| (Part::Mount(index), mount.anchor));
    let emitters = blueprint.exhausts.iter().enumerate().map(|(index, exhaust)| (Part::Emitter(index), exhaust.anchor));
    mounts.chain(emitters.filter(|_| blueprint.as_ship().is_some()))
}

pub(super) fn paint_parts(
    mut hud: HudPainter,
    player: Single<(&Built, &Pose), With<Player>>,
    exhibits: Res<Exhibits>,
    camera_settings: Res<CameraSettings>,
    stage: Res<Stage>,
) -> Result {
    let (blueprint, main) = *player;
    let painter = hud.painter()?;
    // Points are projected at the game's angle, so they mean nothing on a model that is tipped from it.
    let is_tipped = camera_settings.tilt != 0.0 && blueprint.look.model.is_some();
    let poses = exhibits.hulls.iter().map(|exhibit| &exhibit.pose).chain((!is_tipped).then_some(main));
    for pose in poses.filter(|_| !exhibits.alone) {
        if hud.overlays.polygon {
            paint_outline(&hud, &painter, blueprint, pose);
        }
        let is_main = std::ptr::eq(pose, main);
        let is_large = stage.is_standing() && is_main;
        let placed = parts(blueprint).filter(|_| hud.overlays.mounts);
        for (at, stack) in stacks(placed.map(|(part, anchor)| (hud.at(pose.locate(anchor)), (part, anchor)))) {
            let selected = stack.iter().find(|(part, _)| hud.overlays.selected == Some(*part));
            let (is_selected, (part, anchor)) = (selected.is_some(), *selected.unwrap_or(&stack[0]));
            let colour = theme::of_part(part);
            if is_large || (is_selected && stage.is_standing()) {
                let path = (0..96_u8).map(|step| {
                    hud.at(Pose { attitude: Attitude::level(f64::from(step) * TAU / 96.0), ..*pose }.locate(anchor))
                });
                let colour = colour.gamma_multiply(if is_selected { 0.9 } else { 0.45 });
                painter.add(Shape::closed_line(path.collect(), (1.0, colour)));
            }
            let radius = if is_large { 6.0 } else { 3.0 } + if is_selected { 1.5 } else { 0.0 };
            painter.circle(at, radius, colour, (1.5, if is_selected { Color32::WHITE } else { theme::WELL }));
            if stack.len() > 1 {
                painter.circle_stroke(at, radius + 3.0, (1.5, colour));
            }
            if is_main {
                let (corner, size) = (at + egui::vec2(radius + 2.0, -radius), if is_large { 13.0 } else { 10.0 });
                let label = Vec::from_iter(stack.iter().map(|(part, _)| part.to_string())).join("+");
                tag(&painter, corner, Align2::LEFT_BOTTOM, &label, FontId::monospace(size), colour);
            }
        }
    }
    Ok(())
}

/// Gathers the points that would hide one another on the screen. Each stack lies where its first point does.
fn stacks<T>(points: impl Iterator<Item = (egui::Pos2, T)>) -> Vec<(egui::Pos2, Vec<T>)> {
    const HIDDEN_WITHIN: f32 = 3.0;
    let mut stacks: Vec<(egui::Pos2, Vec<T>)> = Vec::new();
    for (at, point) in points {
        match stacks.iter_mut().find(|(other, _)| other.distance(at) < HIDDEN_WITHIN) {
            Some((_, stack)) => stack.push(point),
            None => stacks.push((at, vec![point])),
        }
    }
    stacks
}

fn paint_outline(hud: &HudPainter, painter: &Painter, blueprint: &Blueprint, pose: &Pose) {
    let stroke = Stroke::new(1.5, theme::GOOD);
    let at = |place: &DVec2| hud.at(pose.centre + *place * pose.scale);
    let frame = |frames| frame_at(pose.attitude.heading, frames);
    match blueprint.look.outline() {
        Outline::Polygons(polygons) => {
            let corners = &polygons.0[frame(polygons.frames()) as usize];
            painter.add(Shape::closed_line(corners.iter().map(at).collect(), stroke));
        }
        Outline::Pixels(pixels) => {
            for edge in pixels.edges(frame(pixels.frames())) {
                painter.circle_filled(at(&edge), 1.0, theme::GOOD);
            }
        }
        Outline::Disc(radius) => {
            painter.circle_stroke(at(&DVec2::ZERO), (radius * pose.scale * hud.viewpoint.zoom) as f32, stroke);
        }
    }
}

/// The guns of the player's craft whose reach is to be shown: all of them, or the one that is selected.
#[derive(SystemParam)]
pub(super) struct ShownGuns<'w, 's> {
    guns: Query<'w, 's, (&'static Armed, &'static Mount, &'static Slot)>,
    overlays: Res<'w, Overlays>,
    exhibits: Res<'w, Exhibits>,
}

impl ShownGuns<'_, '_> {
    fn of<'a>(&'a self, parts: &'a Children) -> impl Iterator<Item = (&'a Armed, &'a Mount, &'a Slot)> {
        self.guns.iter_many(parts).filter(|(armed, _, slot)| {
            let is_passed_over = matches!(self.overlays.selected, Some(Part::Mount(index)) if index != slot.index);
            self.overlays.arcs && !self.exhibits.alone && armed.gun.weapon.kind != WeaponKind::Bay && !is_passed_over
        })
    }
}

/// The directions of the points along an arc that reaches `half` to either side of `heading`.
fn sweep(heading: f64, half: f64) -> impl Iterator<Item = f64> {
    (0..=96_u8).map(move |step| heading + half * (f64::from(step) / 48.0 - 1.0))
}

/// A ship's arcs of fire.
pub(super) fn paint_arcs(
    mut hud: HudPainter,
    player: Single<(&Pose, &Children), (With<Player>, With<Spacecraft>)>,
    guns: ShownGuns,
    space: Res<Space>,
) -> Result {
    let (pose, parts) = *player;
    let painter = hud.painter()?;
    let heading = pose.attitude.heading;
    for (armed, mount, _) in guns.of(parts) {
        let weapon = &armed.gun.weapon;
        let origin = pose.locate(mount.anchor);
        let tip = |angle: f64| hud.at(origin + DVec2::from_angle(angle) * armed.rating.range * space.squash);
        let rating = &armed.rating;
        let half = if armed.needs_lock() && rating.arc > 0.0 { rating.arc } else { rating.swivel };
        let stroke = Stroke::new(1.0, if weapon.secondary { theme::BAD } else { theme::WARN }.gamma_multiply(0.6));
        painter.add(Shape::line(sweep(heading, half).map(tip).collect(), stroke));
        for edge in if half < PI { [heading - half, heading + half] } else { [armed.aim; 2] } {
            painter.line_segment([hud.at(origin), tip(edge)], stroke);
        }
    }
    Ok(())
}

/// The range bands of one of a vehicle's guns.
pub(super) fn paint_bands(
    mut hud: HudPainter,
    player: Single<(&GroundVehicle, &Pose, &Children), With<Player>>,
    guns: ShownGuns,
) -> Result {
    let (vehicle, pose, parts) = *player;
    let painter = hud.painter()?;
    let heading = pose.attitude.heading;
    let Some((_, mount, slot)) = guns.of(parts).next() else { return Ok(()) };
    let armament = vehicle.armament(slot.index);
    for (inches, (band, colour)) in armament.ranges.iter().zip(BANDS) {
        let at = |angle: f64| hud.at(pose.locate(mount.anchor) + DVec2::from_angle(angle) * inches * INCH);
        painter.add(Shape::line(sweep(heading, PI).map(at).collect(), Stroke::new(1.5, colour.gamma_multiply(0.8))));
        let label = format!("{} {band} {inches}\"", armament.title);
        // Astern, where it covers nothing that is aimed at.
        tag(&painter, at(heading + PI), Align2::CENTER_CENTER, &label, FontId::proportional(12.0), colour);
    }
    Ok(())
}
