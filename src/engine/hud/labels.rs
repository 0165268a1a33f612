//! Words on the picture: stand-ins, targets, exhibits and titles.

use bevy::{math::DVec2, prelude::*};
use bevy_egui::egui::{self, Align2, Color32, FontId, Painter, Pos2, Stroke, vec2};

use super::{HudPainter, theme};
use crate::{
    data::art::Body,
    engine::{
        sim::{AimsAt, Built, Health, Player, Side},
        view::{Exhibits, Pose},
    },
};

/// Text on a dark backing, so that it can be read over anything.
pub(super) fn tag(painter: &Painter, at: Pos2, align: Align2, text: &str, font: FontId, colour: Color32) {
    let words = painter.layout_no_wrap(text.to_owned(), font, colour);
    let place = align.anchor_size(at, words.size());
    painter.rect_filled(place.expand2(vec2(2.0, 0.0)), 2.0, Color32::from_black_alpha(225));
    painter.galley(place.min, words, colour);
}

pub(super) fn paint(
    mut hud: HudPainter,
    player: Single<(Entity, &Built, &AimsAt), With<Player>>,
    crafts: Query<(Entity, &Built, &Pose, &Side, &Health)>,
    exhibits: Res<Exhibits>,
) -> Result {
    let (player, flown, aims_at) = *player;
    let painter = hud.painter()?;
    let area = painter.clip_rect();
    let small = FontId::proportional(12.0);
    let below = |pose: &Pose, size: f64| hud.at(pose.centre - DVec2::Y * 0.42 * size * pose.scale);
    for exhibit in &exhibits.hulls {
        let size = exhibit.blueprint.look.size;
        let degrees = exhibit.pose.attitude.heading.to_degrees();
        let text = if exhibits.alone {
            format!("{}\n{size:.0} px", exhibit.blueprint.name)
        } else {
            format!("{degrees:.0}°")
        };
        let mut job = egui::text::LayoutJob::simple(
            text,
            small.clone(),
            theme::FAINT,
            (size.max(100.0) * hud.viewpoint.zoom) as f32,
        );
        job.halign = egui::Align::Center;
        painter.galley(below(&exhibit.pose, size * 0.9), painter.layout_job(job), theme::FAINT);
    }
    for (entity, blueprint, pose, side, health) in
        crafts.iter().filter(|(.., health)| health.is_alive() && !exhibits.alone)
    {
        let note = match side {
            Side::Apart => Some(("ghost", theme::FAINT)),
            _ if health.vitals.is_disabled() => Some(("disabled", theme::BAD)),
            _ if entity != player => None,
            _ => blueprint.as_ship().and_then(|ship| match blueprint.look.body {
                Body::Missing => Some(("stand-in: no image", theme::WARN)),
                _ => (!ship.figures.can_move()).then_some(("stand-in engine", theme::WARN)),
            }),
        };
        if let Some((text, colour)) = note {
            tag(&painter, below(pose, blueprint.look.size), Align2::CENTER_TOP, text, small.clone(), colour);
        }
        if aims_at.0 == Some(entity) && hud.overlays.gauges {
            paint_brackets(&painter, hud.at(pose.centre), (0.5 * blueprint.look.size * hud.viewpoint.zoom) as f32);
        }
    }
    let scale = (area.height() / 360.0).clamp(0.6, 3.0);
    if hud.overlays.title {
        let corner = area.left_top() + vec2(20.0, 14.0) * scale;
        let class = flown.as_ship().and_then(|ship| ship.hull().info.class_display.as_deref()).unwrap_or(&flown.class);
        let name =
            painter.text(corner, Align2::LEFT_TOP, &flown.name, FontId::proportional(26.0 * scale), Color32::WHITE);
        let class = painter.text(
            name.left_bottom(),
            Align2::LEFT_TOP,
            class.to_uppercase(),
            FontId::proportional(12.0 * scale),
            theme::ACCENT,
        );
        painter.vline(
            corner.x - 7.0 * scale,
            name.top() + 4.0..=class.bottom(),
            Stroke::new(2.0 * scale, theme::ACCENT),
        );
    }
    if let Some(caption) = &hud.overlays.caption {
        tag(
            &painter,
            area.right_top() + vec2(-12.0, 10.0),
            Align2::RIGHT_TOP,
            caption,
            FontId::proportional(16.0),
            Color32::WHITE,
        );
    }
    Ok(())
}

/// Paints corners round the target, or an arrow at the edge of the screen if it is out of sight.
fn paint_brackets(painter: &Painter, centre: Pos2, radius: f32) {
    let area = painter.clip_rect().shrink(14.0);
    let stroke = Stroke::new(1.5, theme::BAD);
    if !area.expand(radius).contains(centre) && area.is_positive() {
        let towards = (centre - area.center()).normalized();
        return painter.arrow(area.intersects_ray_from_center(towards) - towards * 20.0, towards * 20.0, stroke);
    }
    for corner in [vec2(1.0, 1.0), vec2(1.0, -1.0), vec2(-1.0, 1.0), vec2(-1.0, -1.0)] {
        let tip = centre + corner * radius * vec2(1.0, 0.8);
        painter.line(vec![tip - vec2(corner.x * 9.0, 0.0), tip, tip - vec2(0.0, corner.y * 9.0)], stroke);
    }
}
