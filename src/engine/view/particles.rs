//! Shakedown's own explosions and hits, for data that has none.
//!
//! No particle is stored. Each is worked out from its effect's seed and age, so a replay looks the same every time.

use std::f32::consts::TAU;

use bevy::prelude::*;
use fastrand::Rng;

use super::{Brush, Canvas, Layer, canvas::ROUND, ink, light};

const FIRE: [f32; 3] = [1.0, 0.55, 0.18];
const WHITE_HOT: [f32; 3] = [1.0, 0.96, 0.85];
const SHIELD: [f32; 3] = [0.4, 0.72, 1.0];

/// Where an effect is, and how far it has got from 0 to 1.
#[derive(Clone, Copy)]
pub(super) struct Moment {
    pub centre: Vec2,
    pub size: f32,
    pub progress: f32,
    pub seed: u64,
}

/// The share of its way that something which drag slows has come, at `progress` through its life.
fn eased(progress: f32) -> f32 {
    1.0 - (1.0 - progress.clamp(0.0, 1.0)).powi(3)
}

fn any_way(rng: &mut Rng) -> Vec2 {
    Vec2::from_angle(TAU * rng.f32())
}

/// One billow of fire that turns to smoke as its `age` goes from 0 to 1.
fn billow(canvas: &mut Canvas, centre: Vec2, radius: f32, age: f32, seed: f32) {
    if (0.0..1.0).contains(&age) {
        let half = Vec2::X * radius * (0.35 + 0.65 * eased(age));
        canvas.with(Layer::Effects, &Brush::Fire).sprite(centre, half, 1.0, ROUND, Vec4::new(seed, 0.0, 0.0, 1.0), age);
    }
}

/// Sparks that fly as far as `reach`, within `spread` radians to either side of it.
fn sparks(canvas: &mut Canvas, at: Moment, count: usize, (reach, spread): (Vec2, f32), cooled: [f32; 3]) {
    let (mut rng, strokes) = (Rng::with_seed(!at.seed), canvas.with(Layer::Effects, &Brush::Soft));
    for _ in 0..count {
        let way = Vec2::from_angle(spread * (2.0 * rng.f32() - 1.0)).rotate(reach) * (0.3 + 0.7 * rng.f32());
        let (age, width) = (at.progress / (0.35 + 0.65 * rng.f32()), 0.8 + rng.f32());
        if age < 1.0 {
            let [head, tail] = [age, age - 0.09].map(|age| at.centre + way * eased(age));
            let colour = light(Vec3::from(WHITE_HOT).lerp(cooled.into(), eased(age)).into(), 2.2 * (1.0 - age));
            strokes.streak([(head, colour), (tail, Vec4::ZERO)], width);
            strokes.dot(head, 1.3 * width, colour);
        }
    }
}

/// A flash, a shock wave, a ball of fire, sparks and wreckage. `at.size` is the radius of the fire.
pub(super) fn explosion(canvas: &mut Canvas, at @ Moment { centre, size, progress, seed }: Moment) {
    let mut rng = Rng::with_seed(seed);
    for _ in 0..(3.0 + size / 12.0).min(10.0) as usize {
        let (way, spin, width) =
            (any_way(&mut rng) * size * (1.0 + rng.f32()), rng.f32() - 0.5, 1.5 + 0.05 * size * rng.f32());
        let (place, left) = (centre + way * eased(0.7 * progress), (4.0 * (1.0 - progress)).min(1.0));
        let turn = Vec2::from_angle(30.0 * spin * progress) * width;
        let corners = [Vec2::X, Vec2::new(-0.4, 0.7), Vec2::new(-0.8, -0.5)].map(|corner| place + turn.rotate(corner));
        let strokes = canvas.with(Layer::Shots, &Brush::Soft);
        strokes.streak(
            [(place, light(FIRE, 0.7 * (1.0 - progress).powi(3))), (place.lerp(centre, 0.4), Vec4::ZERO)],
            width,
        );
        strokes.polygon(corners, ink([0.42, 0.42, 0.46], left) + light(FIRE, (1.0 - progress).powi(4)));
    }
    // The outer billows come first and die first, so that the heart of the fire covers them.
    for ring in (0..12_u8).rev().map(|index| f32::from(index) / 11.0) {
        let (way, delay) = (any_way(&mut rng) * size * 0.72 * ring.sqrt(), 0.1 * ring * rng.f32());
        let age = (progress - delay) / (0.9 - 0.3 * ring);
        billow(canvas, centre + way * eased(age), size * (0.85 - 0.4 * ring), age, rng.f32());
    }
    sparks(canvas, at, (16.0 + size / 2.0).min(70.0) as usize, (Vec2::X * 2.3 * size, TAU / 2.0), FIRE);
    let (strokes, wave) = (canvas.with(Layer::Effects, &Brush::Soft), progress / 0.35);
    if wave < 1.0 {
        let radii = Vec2::new(1.0, std::f32::consts::FRAC_1_SQRT_2) * 2.1 * size * eased(wave);
        strokes.ring(centre, radii, 0.07 * size, light([0.7, 0.85, 1.0], 0.5 * (1.0 - wave).powi(3)));
    }
    strokes.dot(centre, 1.9 * size, light(FIRE, 0.16 * (1.0 - progress).powi(5)));
    strokes.dot(centre, size * (0.7 + 6.0 * progress), light(WHITE_HOT, 3.0 * (1.0 - 9.0 * progress).max(0.0).powi(2)));
}

/// A wreck that burns for `seconds` so far.
pub(super) fn embers(canvas: &mut Canvas, Moment { centre, size, seed, .. }: Moment, seconds: f32) {
    const LIFE: f32 = 0.5;
    for (age, mut rng) in series(seconds, LIFE, seed) {
        let place = centre + any_way(&mut rng) * 0.35 * size * rng.f32();
        billow(canvas, place, size * (0.15 + 0.15 * rng.f32()), age / LIFE, rng.f32());
    }
}

/// The age and the dice of each thing that is still there after `seconds`, if one starts every 0.08 s and has this `life`.
pub(super) fn series(seconds: f32, life: f32, seed: u64) -> impl Iterator<Item = (f32, Rng)> {
    const GAP: f32 = 0.08;
    let numbers = ((seconds - life.min(4.0)) / GAP).ceil() as u64..=(seconds / GAP) as u64;
    numbers.map(move |number| (seconds - number as f32 * GAP, Rng::with_seed(seed ^ number.wrapping_mul(0x9E37_79B9))))
}

/// A spurt of fire, and sparks that fly back along `away`.
pub(super) fn armour_hit(canvas: &mut Canvas, at @ Moment { centre, size, progress, seed }: Moment, away: Vec2) {
    billow(canvas, centre + away * 0.5 * size * progress, 1.1 * size, progress, Rng::with_seed(seed).f32());
    sparks(canvas, at, 9, (away * 3.2 * size, 1.3), FIRE);
    let flash = light(WHITE_HOT, 2.0 * (1.0 - 3.0 * progress).max(0.0));
    canvas.with(Layer::Effects, &Brush::Soft).dot(centre, 1.2 * size, flash);
}

/// A ripple that spreads over the shield from where it is struck. `hull` is the middle of the ship.
pub(super) fn shield_hit(
    canvas: &mut Canvas,
    at @ Moment { centre, size, progress, .. }: Moment,
    hull: Vec2,
    radius: f32,
) {
    let away = (centre - hull).normalize_or(Vec2::X);
    // `w` is how far round the shield the ripple gets, in radians.
    let colour = light(SHIELD, 1.0).with_w((3.5 * size / radius).clamp(0.25, 1.6));
    canvas.with(Layer::Effects, &Brush::Shield).sprite(hull, away * radius, 1.0, ROUND, colour, progress);
    sparks(canvas, at, 5, (away * 2.2 * size, 1.5), SHIELD);
    canvas.with(Layer::Effects, &Brush::Soft).dot(centre, size, light(SHIELD, 2.5 * (1.0 - progress).powi(4)));
}
