//! Words on the picture: stand-ins, targets, exhibits and titles.

use bevy::{math::DVec2, prelude::*};
use bevy_egui::egui::{self, Align2, Color32, FontId, Painter, Pos2, Stroke, vec2};

use super::{HudPainter, theme};
use crate::{
    data::art::Body,
    engine::{
        sim::{AimsAt, Built, Health, Player, Side},
        view::{Backdrop, Exhibits, Pose},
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
    (exhibits, backdrop): (Res<Exhibits>, Res<Backdrop>),
) -> Result {
    let (player, flown, aims_at) = *player;
    let painter = hud.painter()?;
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
        let width = (size.max(100.0) * hud.viewpoint.zoom) as f32;
        let mut job = egui::text::LayoutJob::simple(text, small.clone(), theme::FAINT, width);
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
            let radius = 0.5 * blueprint.look.size * pose.scale * hud.viewpoint.zoom;
            paint_brackets(&painter, hud.at(pose.centre), radius as f32);
        }
    }
    if hud.overlays.title {
        paint_title(&painter, flown, matches!(*backdrop, Backdrop::Colour(_)));
    }
    if let Some(caption) = &hud.overlays.caption {
        let corner = painter.clip_rect().right_top() + vec2(-12.0, 10.0);
        tag(&painter, corner, Align2::RIGHT_TOP, caption, FontId::proportional(16.0), Color32::WHITE);
    }
    Ok(())
}

/// Paints a craft's name and class in the corner, at a size that suits the picture's.
fn paint_title(painter: &Painter, craft: &Built, needs_backing: bool) {
    let scale = (painter.clip_rect().height() / 360.0).clamp(0.6, 3.0);
    let line = |at, text: &str, size: f32, colour| {
        painter.text(at, Align2::LEFT_TOP, text, FontId::proportional(size * scale), colour)
    };
    let class = craft.as_ship().and_then(|ship| ship.hull().info.class_display.as_deref()).unwrap_or(&craft.class);
    let backing = painter.add(egui::Shape::Noop);
    let name = line(painter.clip_rect().left_top() + vec2(20.0, 14.0) * scale, &craft.name, 26.0, Color32::WHITE);
    let class = line(name.left_bottom(), &class.to_uppercase(), 12.0, theme::ACCENT);
    if needs_backing {
        let place = name.union(class).expand2(vec2(13.0, 6.0) * scale);
        painter.set(backing, egui::Shape::rect_filled(place, 4.0 * scale, theme::WELL));
    }
    painter.vline(name.left() - 7.0 * scale, name.top() + 4.0..=class.bottom(), (2.0 * scale, theme::ACCENT));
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
