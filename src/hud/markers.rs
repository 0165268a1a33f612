//! Mounts, emitters, arcs of fire and the collision polygon.

use std::f64::consts::{PI, TAU};

use bevy::{math::DVec2, prelude::*};
use bevy_egui::egui::{self, Align2, Color32, FontId, Painter, Shape, Stroke};

use super::{Easel, labels::tag, theme};
use crate::{
    art::Outline,
    blueprint::{Blueprint, INCH},
    edit::Part,
    flight::{Anchor, Attitude, frame_at},
    naev::WeaponKind,
    sim::{Armed, Built, Mount, Player, Slot, Space, Stage},
    view::{Exhibits, Lens, Pose},
};

const BANDS: [(&str, Color32); 3] = [("close", theme::GOOD), ("medium", theme::WARN), ("long", theme::BAD)];

/// Every point on a hull that can be selected.
pub(crate) fn parts(blueprint: &Blueprint) -> impl Iterator<Item = (Part, Anchor)> {
    let mounts = blueprint.mounts.iter().enumerate().map(|(index, mount)| (Part::Mount(index), mount.anchor));
    let emitters = blueprint.exhausts.iter().enumerate().map(|(index, exhaust)| (Part::Emitter(index), exhaust.anchor));
    mounts.chain(emitters.filter(|_| blueprint.chassis.is_none()))
}

pub(super) fn paint_parts(
    mut easel: Easel,
    player: Single<(&Built, &Pose), With<Player>>,
    exhibits: Res<Exhibits>,
    lens: Res<Lens>,
    stage: Res<Stage>,
) -> Result {
    let (blueprint, main) = *player;
    let painter = easel.painter()?;
    // Points are projected at the game's angle, so they mean nothing on a model that is tipped from it.
    let is_tipped = lens.tilt != 0.0 && blueprint.look.model.is_some();
    let poses = exhibits.hulls.iter().map(|exhibit| &exhibit.pose).chain((!is_tipped).then_some(main));
    for pose in poses.filter(|_| !exhibits.alone) {
        if easel.overlays.polygon {
            paint_outline(&easel, &painter, blueprint, pose);
        }
        let is_main = std::ptr::eq(pose, main);
        let is_large = stage.is_standing() && is_main;
        for (part, anchor) in parts(blueprint).filter(|_| easel.overlays.mounts) {
            let is_selected = easel.overlays.selected == Some(part);
            let at = easel.at(pose.locate(anchor));
            let colour = theme::of_part(part);
            let label = part.to_string();
            if is_large || (is_selected && stage.is_standing()) {
                let path = (0..96_u8).map(|step| {
                    easel.at(Pose { attitude: Attitude::level(f64::from(step) * TAU / 96.0), ..*pose }.locate(anchor))
                });
                painter.add(Shape::closed_line(
                    path.collect(),
                    Stroke::new(1.0, colour.gamma_multiply(if is_selected { 0.9 } else { 0.45 })),
                ));
            }
            let radius = if is_large { 6.0 } else { 3.0 } + if is_selected { 1.5 } else { 0.0 };
            painter.circle(
                at,
                radius,
                colour,
                Stroke::new(1.5, if is_selected { Color32::WHITE } else { theme::WELL }),
            );
            if is_main {
                tag(
                    &painter,
                    at + egui::vec2(radius + 2.0, -radius),
                    Align2::LEFT_BOTTOM,
                    &label,
                    FontId::monospace(if is_large { 13.0 } else { 10.0 }),
                    colour,
                );
            }
        }
    }
    Ok(())
}

fn paint_outline(easel: &Easel, painter: &Painter, blueprint: &Blueprint, pose: &Pose) {
    let stroke = Stroke::new(1.5, theme::GOOD);
    let at = |place: &DVec2| easel.at(pose.centre + *place * pose.scale);
    let frame = |frames| frame_at(pose.attitude.heading, frames);
    match blueprint.look.outline() {
        Outline::Polygons(polygons) => {
            painter.add(Shape::closed_line(
                polygons.0[frame(polygons.frames()) as usize].iter().map(at).collect(),
                stroke,
            ));
        }
        Outline::Pixels(pixels) => {
            for edge in pixels.edges(frame(pixels.frames())) {
                painter.circle_filled(at(&edge), 1.0, theme::GOOD);
            }
        }
        Outline::Disc(radius) => {
            painter.circle_stroke(at(&DVec2::ZERO), (radius * pose.scale * easel.viewpoint.zoom) as f32, stroke);
        }
    }
}

/// A ship's arcs, or one of a vehicle's sets of range bands.
pub(super) fn paint_reach(
    mut easel: Easel,
    player: Single<(&Built, &Pose, &Children), With<Player>>,
    guns: Query<(&Armed, &Mount, &Slot)>,
    space: Res<Space>,
    exhibits: Res<Exhibits>,
) -> Result {
    let (blueprint, pose, parts) = *player;
    let painter = easel.painter()?;
    let chosen = |slot: &Slot| !matches!(easel.overlays.selected, Some(Part::Mount(index)) if index != slot.0.index);
    let guns = guns.iter_many(parts).filter(|(armed, _, slot)| {
        easel.overlays.arcs && !exhibits.alone && armed.gun.weapon.kind != WeaponKind::Bay && chosen(slot)
    });
    for (armed, mount, slot) in guns.take(if blueprint.chassis.is_some() { 1 } else { usize::MAX }) {
        let weapon = &armed.gun.weapon;
        let origin = pose.locate(mount.anchor);
        let heading = pose.attitude.heading;
        let at = |angle: f64, range: f64| easel.at(origin + DVec2::from_angle(angle) * range * space.squash);
        let arc = |half: f64, range: f64| {
            (0..=96_u8).map(|step| at(heading + half * (f64::from(step) / 48.0 - 1.0), range)).collect::<Vec<_>>()
        };
        if let Some(armament) = blueprint.chassis.as_ref().map(|chassis| chassis.armament(slot.0.index)) {
            for (inches, (band, colour)) in armament.ranges.iter().zip(BANDS) {
                painter.add(Shape::line(arc(PI, inches * INCH), Stroke::new(1.5, colour.gamma_multiply(0.8))));
                tag(
                    &painter,
                    at(heading, inches * INCH),
                    Align2::CENTER_CENTER,
                    &format!("{} {band} {inches}\"", armament.title),
                    FontId::proportional(12.0),
                    colour,
                );
            }
            continue;
        }
        let half = if armed.needs_lock() && weapon.arc > 0.0 { weapon.arc } else { weapon.swivel };
        let stroke = Stroke::new(1.0, if weapon.secondary { theme::BAD } else { theme::WARN }.gamma_multiply(0.6));
        painter.add(Shape::line(arc(half, armed.rating.range), stroke));
        for edge in if half < PI { [heading - half, heading + half] } else { [armed.aim; 2] } {
            painter.line_segment([at(0.0, 0.0), at(edge, armed.rating.range)], stroke);
        }
    }
    Ok(())
}
