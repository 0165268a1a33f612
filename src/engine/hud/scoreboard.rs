//! Paints the scoreboard of a bout: both sides' health, the clock and the result, and a health bar over each ship.

use bevy::{math::DVec2, prelude::*};
use bevy_egui::egui::{self, Align2, Color32, FontId, Painter, Rect, pos2, vec2};

use super::{HudPainter, labels::tag, theme};
use crate::{
    engine::{
        sim::{Built, Contestant, Health, Referee, Side, Stage, Tick, condition},
        view::{Exhibits, Pose},
    },
    model::combat::{Bout, Condition, wing_name},
};

pub(super) fn paint(
    mut hud: HudPainter,
    ships: Query<(&Side, &Health, &Pose, &Built), With<Contestant>>,
    (stage, referee, tick, exhibits): (Res<Stage>, Res<Referee>, Res<Tick>, Res<Exhibits>),
) -> Result {
    let Some(sides) = stage.scene().sides().filter(|_| !ships.is_empty() && !exhibits.alone) else { return Ok(()) };
    let painter = hud.painter()?;
    for (side, health, pose, blueprint) in ships.iter().filter(|(_, health, ..)| health.is_alive()) {
        let above = hud.at(pose.centre + DVec2::Y * 0.5 * blueprint.look.size * pose.scale) - vec2(0.0, 8.0);
        let left = condition([health].into_iter());
        bars(&painter, Rect::from_center_size(above, vec2(28.0, 5.0)), left, theme::SIDES[*side as usize]);
    }
    let area = painter.clip_rect();
    let names = sides.each_ref().map(|side| wing_name(side.iter().map(|entry| &*entry.ship)));
    let width = ((area.width() - 90.0) / 2.0).clamp(40.0, 220.0);
    let board = Rect::from_center_size(pos2(area.center().x, area.top() + 30.0), vec2(2.0 * width + 80.0, 42.0));
    painter.rect_filled(board, 4.0, theme::BACKING);
    // Each side's bar is over the end at which it starts.
    let starts_left = Bout::start(stage.scene().seed, Side::Ours as usize, 0).0.position.x < 0.0;
    let from_left = if starts_left { [Side::Ours, Side::Theirs] } else { [Side::Theirs, Side::Ours] };
    for (side, align) in from_left.into_iter().zip([Align2::LEFT_CENTER, Align2::RIGHT_CENTER]) {
        let place = align.align_size_within_rect(vec2(width, 32.0), board.shrink2(vec2(8.0, 0.0)));
        let (name, colour) = (&names[side as usize], theme::SIDES[side as usize]);
        let corner = egui::Align2([align.x(), egui::Align::Min]);
        let font = FontId::proportional(13.0);
        painter.with_clip_rect(place).text(corner.pos_in_rect(&place), corner, name, font, colour);
        let left = condition(ships.iter().filter(|ship| *ship.0 == side).map(|ship| ship.1));
        bars(&painter, place.with_min_y(place.bottom() - 13.0), left, colour);
    }
    let seconds = referee.outcome.as_ref().map_or(tick.seconds(), |outcome| outcome.seconds());
    let clock = format!("{seconds:.0} s");
    painter.text(board.center(), Align2::CENTER_CENTER, clock, FontId::proportional(15.0), theme::TEXT);
    if let Some(outcome) = &referee.outcome {
        let result = outcome.describe(names.each_ref().map(String::as_str));
        let colour = outcome.winner.map_or(theme::TEXT, |side| theme::SIDES[side]);
        let below = board.center_bottom() + vec2(0.0, 8.0);
        tag(&painter, below, Align2::CENTER_TOP, &result, FontId::proportional(18.0), colour);
    }
    Ok(())
}

/// Paints a bar of shield in the side's colour, above a bar of armour.
fn bars(painter: &Painter, place: Rect, left: Condition, colour: Color32) {
    let (upper, lower) = place.split_top_bottom_at_fraction(0.5);
    for (track, share, colour) in [(upper, left.shield, colour), (lower, left.armour, theme::ARMOUR)] {
        let track = track.shrink2(vec2(0.0, 0.1 * track.height()));
        painter.rect_filled(track, 0.0, colour.gamma_multiply(0.2));
        painter.rect_filled(track.with_max_x(track.left() + track.width() * share as f32), 0.0, colour);
    }
}
