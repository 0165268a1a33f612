//! The flight instruments, in the layout that the ship's `GUI` names.

use std::f32::consts::PI;

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, pos2, vec2};

use super::{HudPainter, theme};
use crate::{
    engine::sim::{AimsAt, Armed, Built, Energy, Health, HullHeat, Player, RangeStats, Space, Switched, Tick},
    model::{blueprint::INCH, flight::Motion},
};

const ROW: f32 = 17.0;
const BACKING: Color32 = Color32::from_rgba_premultiplied(10, 13, 20, 240);

struct Gauge {
    label: String,
    /// From 0 to 1.
    share: f64,
    value: String,
    colour: Color32,
}

impl Gauge {
    fn new(label: &str, value: f64, full: f64, colour: Color32) -> Self {
        Self {
            label: label.to_owned(),
            share: if full > 0.0 { (value / full).clamp(0.0, 1.0) } else { 0.0 },
            value: format!("{value:.0}"),
            colour,
        }
    }

    fn showing(self, value: String) -> Self {
        Self { value, ..self }
    }

    fn of_health(health: &Health) -> Vec<Self> {
        let vitals = &health.vitals;
        let shield =
            (vitals.shield_max > 0.0).then(|| Self::new("Shield", vitals.shield, vitals.shield_max, theme::ACCENT));
        shield
            .into_iter()
            .chain([Self::new("Armour", vitals.armour, vitals.armour_max, Color32::from_gray(205))])
            .collect()
    }
}

pub(super) fn paint(
    mut hud: HudPainter,
    player: Single<(&Built, &Motion, &Health, &Energy, Option<&HullHeat>, &AimsAt, &Children), With<Player>>,
    space: Res<Space>,
    (guns, switches): (Query<&Armed>, Query<&Switched>),
    targets: Query<(&Built, &Motion, &Health)>,
    (range_stats, tick): (Res<RangeStats>, Res<Tick>),
) -> Result {
    let (blueprint, motion, health, energy, hull, aims_at, parts) = *player;
    let painter = hud.painter()?;
    if !hud.overlays.gauges {
        return Ok(());
    }
    let speed = motion.velocity.length();
    let mut ship = Gauge::of_health(health);
    ship.extend((energy.max > 0.0).then(|| Gauge::new("Energy", energy.level, energy.max, theme::GOOD)));
    let hottest = hull.and_then(|hull| {
        guns.iter_many(parts)
            .map(|armed| armed.heat)
            .chain([hull.0])
            .max_by(|a, b| a.temperature.total_cmp(&b.temperature))
    });
    ship.extend(
        hottest.map(|body| {
            Gauge::new("Heat", body.share(), 1.0, theme::BAD).showing(format!("{:.0} K", body.temperature))
        }),
    );
    let speedometer = Gauge::new("Speed", speed, blueprint.performance.top_speed, theme::WARN);
    ship.push(if space.is_ground { speedometer.showing(format!("{:.1}\"/s", speed / INCH)) } else { speedometer });
    let magazines = guns.iter_many(parts).filter(|armed| armed.gun.weapon.uses_ammunition()).map(|armed| {
        let is_locking = armed.needs_lock() && !armed.lock.holds(armed.rating.lockon);
        let gauge = Gauge::new(
            &armed.gun.name,
            armed.ammo.into(),
            armed.rating.capacity.into(),
            if is_locking { theme::FAINT } else { theme::WARN },
        );
        let lock = format!("lock {:.0}%  ", (100.0 * armed.lock.progress / armed.rating.lockon.max(1e-9)).floor());
        gauge.showing(format!("{}{}", if is_locking { &lock } else { "" }, armed.ammo))
    });
    let switched =
        switches.iter_many(parts).filter(|switched| switched.is_on || switched.timer > 0.0).map(|switched| {
            let gauge = Gauge::new(
                &switched.outfit.name,
                switched.efficiency(),
                1.0,
                if switched.is_on { theme::GOOD } else { theme::FAINT },
            );
            gauge.showing(if switched.is_on { "on".to_owned() } else { format!("{:.0} s", switched.timer) })
        });
    let stores: Vec<Gauge> = magazines.chain(switched).take(10).collect();
    let target = aims_at.0.and_then(|aims_at| targets.get(aims_at).ok()).map(|(foe, at, health)| {
        let heading = Gauge::new(&foe.name, 0.0, 0.0, theme::BAD)
            .showing(format!("{:.0} px", at.position.distance(motion.position)));
        let hits = Gauge::new("Damage", 0.0, 0.0, theme::BAD)
            .showing(format!("{:.1} /s", range_stats.damage_per_second(tick.seconds())));
        [heading].into_iter().chain(Gauge::of_health(health)).chain([hits]).collect::<Vec<_>>()
    });
    let area = painter.clip_rect().shrink(10.0);
    let top_right = area.right_top() + vec2(0.0, if hud.overlays.caption.is_some() { 26.0 } else { 0.0 });
    stack(&painter, top_right, Align2::RIGHT_TOP, &target.unwrap_or_default());
    let gui = blueprint.as_ship().and_then(|ship| ship.hull().info.gui.as_ref());
    let instruments = match gui.map(|gui| gui.to_lowercase()).as_deref() {
        Some("brushed") => console(&painter, area.left_bottom(), &ship),
        Some("slim" | "slimv2") => strip(&painter, area, &ship),
        _ => stack(&painter, area.left_bottom(), Align2::LEFT_BOTTOM, &ship),
    };
    stack(&painter, instruments.left_top() - vec2(0.0, 6.0), Align2::LEFT_BOTTOM, &stores);
    Ok(())
}

/// A label and its value over a thin bar.
fn bar(painter: &Painter, place: Rect, gauge: &Gauge) {
    let font = FontId::proportional(11.5);
    let value = painter.text(place.right_top(), Align2::RIGHT_TOP, &gauge.value, font.clone(), Color32::WHITE);
    painter.with_clip_rect(place.with_max_x(value.left() - 4.0)).text(
        place.left_top(),
        Align2::LEFT_TOP,
        &gauge.label,
        font,
        theme::TEXT,
    );
    let track = place.with_min_y(place.bottom() - 2.5);
    painter.rect_filled(track, 0.0, gauge.colour.gamma_multiply(0.18));
    painter.rect_filled(track.with_max_x(track.left() + track.width() * gauge.share as f32), 0.0, gauge.colour);
}

/// The default layout, and the lists of the other two: bars one above another.
fn stack(painter: &Painter, corner: Pos2, align: Align2, gauges: &[Gauge]) -> Rect {
    let place = align.anchor_size(corner, vec2(176.0, (ROW + 3.0) * gauges.len() as f32 + 9.0));
    painter.rect_filled(place, 4.0, if gauges.is_empty() { Color32::TRANSPARENT } else { BACKING });
    for (row, gauge) in gauges.iter().enumerate() {
        bar(
            painter,
            Rect::from_min_size(place.min + vec2(8.0, 5.0 + (ROW + 3.0) * row as f32), vec2(160.0, ROW)),
            gauge,
        );
    }
    place
}

/// `slim`: one low strip along the bottom.
fn strip(painter: &Painter, area: Rect, gauges: &[Gauge]) -> Rect {
    let cell = (area.width() / gauges.len() as f32).min(130.0);
    let place = Align2::CENTER_BOTTOM.anchor_size(area.center_bottom(), vec2(cell * gauges.len() as f32, ROW + 10.0));
    painter.rect_filled(place, 4.0, BACKING);
    for (column, gauge) in gauges.iter().enumerate() {
        bar(
            painter,
            Rect::from_min_size(place.min + vec2(cell * column as f32 + 8.0, 4.0), vec2(cell - 16.0, ROW)),
            gauge,
        );
    }
    place
}

/// `brushed`: a metal console of dials.
fn console(painter: &Painter, corner: Pos2, gauges: &[Gauge]) -> Rect {
    const DIAL: f32 = 58.0;
    let place = Align2::LEFT_BOTTOM.anchor_size(corner, vec2(DIAL * gauges.len() as f32 + 10.0, DIAL + 16.0));
    painter.rect(
        place,
        8.0,
        Color32::from_rgb(42, 48, 58),
        Stroke::new(1.0, Color32::from_rgb(96, 106, 122)),
        egui::StrokeKind::Inside,
    );
    for (column, gauge) in gauges.iter().enumerate() {
        let centre = pos2(place.left() + 5.0 + DIAL * (column as f32 + 0.5), place.top() + 31.0);
        let sweep = |share: f32| {
            (0..=20_u8)
                .map(|step| centre + egui::Vec2::angled(PI * (0.75 + 1.5 * share * f32::from(step) / 20.0)) * 21.0)
                .collect()
        };
        painter.circle_filled(centre, 25.5, theme::WELL);
        painter.line(sweep(1.0), Stroke::new(4.0, gauge.colour.gamma_multiply(0.18)));
        if gauge.share > 0.02 {
            painter.line(sweep(gauge.share as f32), Stroke::new(4.0, gauge.colour));
        }
        painter.text(centre, Align2::CENTER_CENTER, &gauge.value, FontId::proportional(12.0), Color32::WHITE);
        painter.text(
            centre + vec2(0.0, 33.0),
            Align2::CENTER_CENTER,
            &gauge.label,
            FontId::proportional(10.5),
            theme::TEXT,
        );
    }
    place
}
