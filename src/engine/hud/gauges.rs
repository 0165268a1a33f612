//! The flight instruments, in the layout that the ship's `GUI` names.

use std::f32::consts::PI;

use bevy::prelude::*;
use bevy_egui::egui::{self, Align2, Color32, FontId, Painter, Pos2, Rect, Stroke, pos2, vec2};

use super::{HudPainter, theme};
use crate::{
    engine::sim::{
        AimsAt, Armed, Built, Contestant, Cooling, Energy, Health, HullHeat, Player, RangeStats, Scripted, Space,
        Spacecraft, Switched, Tick, TopSpeed,
    },
    model::{
        blueprint::INCH,
        fitting::{ActiveEffect, State},
        prelude::*,
    },
};

const ROW: f32 = 17.0;

struct Gauge {
    label: String,
    /// From 0 to 1.
    share: f64,
    value: String,
    colour: Color32,
}

impl Gauge {
    fn new(label: &str, value: f64, full: f64, colour: Color32) -> Self {
        let share = if full > 0.0 { (value / full).clamp(0.0, 1.0) } else { 0.0 };
        Self { label: label.to_owned(), share, value: format!("{value:.0}"), colour }
    }

    fn showing(self, value: String) -> Self {
        Self { value, ..self }
    }

    /// A vehicle's is called its hull, since its card has another figure for armour.
    fn of_health(health: &Health, is_vehicle: bool) -> Vec<Self> {
        let vitals = &health.vitals;
        let shield =
            (vitals.shield_max > 0.0).then(|| Self::new("Shield", vitals.shield, vitals.shield_max, theme::ACCENT));
        shield
            .into_iter()
            .chain([Self::new(
                if is_vehicle { "Hull" } else { "Armour" },
                vitals.armour,
                vitals.armour_max,
                theme::ARMOUR,
            )])
            .collect()
    }

    /// A gauge for each kind of effect on a ship, showing the time of the one that lasts longest.
    fn of_effects(ship: Option<&Spacecraft>) -> Vec<Self> {
        let mut effects: Vec<&ActiveEffect> = ship.iter().flat_map(|ship| &ship.current.tuning.effects).collect();
        effects.sort_by(|a, b| a.effect.name.cmp(&b.effect.name).then(b.left.total_cmp(&a.left)));
        let gauge = |alike: &[&ActiveEffect]| {
            let (active, effect) = (alike[0], &alike[0].effect);
            let label = if alike.len() > 1 {
                format!("{} × {}", *effect.name, alike.len())
            } else {
                effect.name.value.clone()
            };
            let colour = if effect.is_debuff { theme::BAD } else { theme::ACCENT };
            Self::new(&label, active.left, active.duration, colour).showing(active.time_left())
        };
        effects.chunk_by(|a, b| *a.effect.name == *b.effect.name).map(gauge).take(4).collect()
    }

    fn of_switch(name: &str, key: Option<&str>, state: State, share: f64) -> Self {
        let label = key.map_or(name.to_owned(), |key| format!("[{key}] {name}"));
        Self::new(&label, share, 1.0, theme::of_state(state)).showing(state.name().to_owned())
    }

    /// A gauge for each outfit that has a key, or that is not off.
    fn of_outfits<'a>(
        (ship, scripted): (&Spacecraft, Option<&Scripted>),
        switches: impl Iterator<Item = &'a Switched>,
        keys: &[Option<String>],
    ) -> Vec<Self> {
        let key = |bit: Option<u32>| keys.get(bit? as usize)?.as_deref();
        let plain = switches.filter(|one| one.state() != State::Off || key(one.bit).is_some()).map(|switched| {
            let (state, switch) = (switched.state(), switched.outfit.switch());
            let share = match (state, switch) {
                (State::On, Some(switch)) if switch.duration.is_finite() => switched.timer / switch.duration,
                (State::On, _) => switched.efficiency(),
                (State::Cooldown, Some(switch)) => switched.timer / switch.cooldown,
                _ => 0.0,
            };
            Self::of_switch(&switched.outfit.name, key(switched.bit), state, share)
        });
        let ship = &ship.current;
        let by_script = scripted.into_iter().flat_map(|scripted| &scripted.instances).filter_map(|instance| {
            let state = ship.tuning.state(instance.place);
            let key = key(ship.switchable().find(|one| Place::Slot(one.slot) == instance.place).map(|one| one.bit));
            // As in the game, an outfit that is on and sets no progress has a full bar.
            let share = match state {
                State::Off => 0.0,
                State::On if instance.progress == 0.0 => 1.0,
                _ => instance.progress,
            };
            let outfit = ship.outfit_at(instance.place).filter(|outfit| outfit.weapon().is_none())?;
            (state != State::Off || key.is_some()).then(|| Self::of_switch(&outfit.name, key, state, share))
        });
        plain.chain(by_script).collect()
    }

    fn of_cooling(cooling: &Cooling) -> Option<Self> {
        match *cooling {
            Cooling::Idle => None,
            Cooling::Braking => Some(Self::new("Cooldown", 1.0, 1.0, theme::WARN).showing("braking".to_owned())),
            Cooling::Running { left, length, .. } => {
                Some(Self::new("Cooldown", left, length, theme::ACCENT).showing(format!("{left:.1} s")))
            }
        }
    }
}

pub(super) fn paint(
    mut hud: HudPainter,
    player: Single<(&Built, &Motion, &Health, &Energy, Option<&HullHeat>, &AimsAt, &Children), With<Player>>,
    scripts: Single<(Option<&Spacecraft>, Option<&Scripted>, &Cooling, &TopSpeed), With<Player>>,
    space: Res<Space>,
    (guns, switches): (Query<&Armed>, Query<&Switched>),
    // The ships of a bout are left out, since the scoreboard shows them.
    targets: Query<(&Built, &Motion, &Health, Option<&Spacecraft>), Without<Contestant>>,
    (range_stats, tick): (Res<RangeStats>, Res<Tick>),
) -> Result {
    let (blueprint, motion, health, energy, hull, aims_at, parts) = *player;
    let (spacecraft, scripted, cooling, top_speed) = *scripts;
    let painter = hud.painter()?;
    if !hud.overlays.gauges {
        return Ok(());
    }
    let speed = motion.velocity.length();
    let mut ship = Gauge::of_health(health, space.is_ground);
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
    let speedometer = Gauge::new("Speed", speed, top_speed.0, theme::WARN);
    ship.push(if space.is_ground { speedometer.showing(format!("{:.1} in/s", speed / INCH)) } else { speedometer });
    let magazines = guns.iter_many(parts).filter(|armed| armed.gun.weapon.uses_ammunition()).map(|armed| {
        let is_locking = armed.needs_lock() && !armed.lock.holds(armed.rating.lockon);
        let colour = if is_locking { theme::FAINT } else { theme::WARN };
        let gauge = Gauge::new(&armed.gun.name, armed.ammo.into(), armed.rating.capacity.into(), colour);
        let lock = format!("lock {:.0}%  ", (100.0 * armed.lock.progress / armed.rating.lockon.max(1e-9)).floor());
        gauge.showing(format!("{}{}", if is_locking { &lock } else { "" }, armed.ammo))
    });

    let outfits = spacecraft
        .map(|ship| Gauge::of_outfits((ship, scripted), switches.iter_many(parts), &hud.overlays.switch_keys));
    let mut stores = Gauge::of_effects(spacecraft);
    stores
        .extend(Gauge::of_cooling(cooling).into_iter().chain(outfits.into_iter().flatten()).chain(magazines).take(14));
    let target = aims_at.0.and_then(|aims_at| targets.get(aims_at).ok()).map(|(foe, at, health, ship)| {
        let (unit, pixels) = blueprint.unit_of_length();
        let heading = Gauge::new(&foe.name, 0.0, 0.0, theme::BAD)
            .showing(format!("{:.0} {unit}", at.position.distance(motion.position) / pixels));
        let hits = Gauge::new("Damage", 0.0, 0.0, theme::BAD)
            .showing(format!("{:.1} /s", range_stats.damage_per_second(tick.seconds())));
        [heading]
            .into_iter()
            .chain(Gauge::of_health(health, space.is_ground))
            .chain([hits])
            .chain(Gauge::of_effects(ship))
            .collect::<Vec<_>>()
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
    let beside_value = painter.with_clip_rect(place.with_max_x(value.left() - 4.0));
    beside_value.text(place.left_top(), Align2::LEFT_TOP, &gauge.label, font, theme::TEXT);
    let track = place.with_min_y(place.bottom() - 2.5);
    painter.rect_filled(track, 0.0, gauge.colour.gamma_multiply(0.18));
    painter.rect_filled(track.with_max_x(track.left() + track.width() * gauge.share as f32), 0.0, gauge.colour);
}

/// The default layout, and the lists of the other two: bars one above another.
fn stack(painter: &Painter, corner: Pos2, align: Align2, gauges: &[Gauge]) -> Rect {
    let place = align.anchor_size(corner, vec2(176.0, (ROW + 3.0) * gauges.len() as f32 + 9.0));
    painter.rect_filled(place, 4.0, if gauges.is_empty() { Color32::TRANSPARENT } else { theme::BACKING });
    for (row, gauge) in gauges.iter().enumerate() {
        let corner = place.min + vec2(8.0, 5.0 + (ROW + 3.0) * row as f32);
        bar(painter, Rect::from_min_size(corner, vec2(160.0, ROW)), gauge);
    }
    place
}

/// `slim`: one low strip along the bottom.
fn strip(painter: &Painter, area: Rect, gauges: &[Gauge]) -> Rect {
    let cell = (area.width() / gauges.len() as f32).min(130.0);
    let place = Align2::CENTER_BOTTOM.anchor_size(area.center_bottom(), vec2(cell * gauges.len() as f32, ROW + 10.0));
    painter.rect_filled(place, 4.0, theme::BACKING);
    for (column, gauge) in gauges.iter().enumerate() {
        let corner = place.min + vec2(cell * column as f32 + 8.0, 4.0);
        bar(painter, Rect::from_min_size(corner, vec2(cell - 16.0, ROW)), gauge);
    }
    place
}

/// `brushed`: a metal console of dials.
fn console(painter: &Painter, corner: Pos2, gauges: &[Gauge]) -> Rect {
    const DIAL: f32 = 58.0;
    let place = Align2::LEFT_BOTTOM.anchor_size(corner, vec2(DIAL * gauges.len() as f32 + 10.0, DIAL + 16.0));
    let (metal, rim) = (Color32::from_rgb(42, 48, 58), Color32::from_rgb(96, 106, 122));
    painter.rect(place, 8.0, metal, (1.0, rim), egui::StrokeKind::Inside);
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
        let below = centre + vec2(0.0, 33.0);
        painter.text(below, Align2::CENTER_CENTER, &gauge.label, FontId::proportional(10.5), theme::TEXT);
    }
    place
}
