//! Muzzle flashes, hits and explosions.

use std::f32::consts::TAU;

use bevy::prelude::*;

use super::{Brush, Canvas, Exhibits, Layer, Viewpoint, canvas::WHOLE, ink, light, ordnance::Sheets};
use crate::{
    engine::{
        loading::{ArtLoader, SceneAssets},
        sim::{Effect, EffectKind, Interpolation, Space},
    },
    model::flight::STEP,
};

const FIRE: [f32; 3] = [1.0, 0.55, 0.18];
const WHITE_HOT: [f32; 3] = [1.0, 0.96, 0.85];

pub(super) fn paint(
    effects: Query<&Effect>,
    mut canvas: ResMut<Canvas>,
    mut art: ArtLoader,
    (interpolation, space, viewpoint): (Res<Interpolation>, Res<Space>, Res<Viewpoint>),
    (scene_assets, exhibits): (Res<SceneAssets>, Res<Exhibits>),
) {
    let mut sheets = Sheets::default();
    for effect in effects.iter().filter(|_| !exhibits.alone) {
        let centre = (effect.motion.position - effect.motion.velocity * STEP.as_secs_f64() * (1.0 - interpolation.0))
            * space.squash;
        if !viewpoint.sees(centre, 3.0 * effect.size) {
            continue;
        }
        let centre = centre.as_vec2();
        let size = effect.size as f32;
        let progress = effect.progress as f32;
        let left = 1.0 - progress;
        let strokes = canvas.with(Layer::Effects, &Brush::Soft);
        match &effect.kind {
            EffectKind::Flash(gun) => {
                let reach = (effect.motion.forward() * space.squash).as_vec2() * size;
                let colour = Vec3::from(sheets.colour(gun, &mut art)).lerp(Vec3::ONE, 0.4);
                strokes.glow(centre + reach * 0.45, reach * 1.5, 0.6, light(colour.into(), 2.5 * left));
            }
            EffectKind::ShieldHit => {
                strokes.dot(centre, size * (0.7 + progress), light([0.45, 0.75, 1.0], 1.6 * left * left))
            }
            EffectKind::ArmourHit => {
                strokes.dot(centre, size * (0.5 + 0.6 * progress), light(FIRE, 2.0 * left * left));
                for spark in 0..4_u8 {
                    let away = Vec2::from_angle(effect.motion.heading as f32 + 1.9 * f32::from(spark));
                    let spark = centre + away * size * 2.0 * progress;
                    strokes.glow(spark, away * 0.5 * size, 0.25, light(WHITE_HOT, left));
                }
            }
            EffectKind::Explosion { seed } => explode(&mut canvas, &scene_assets.puff, centre, size, progress, *seed),
            EffectKind::Embers => {
                let flicker = 1.0 + 0.3 * (progress * 150.0).sin();
                strokes.dot(centre, size * (0.15 + 0.4 * progress), light(FIRE, flicker));
            }
            // It is painted with the other trails.
            EffectKind::Trail(..) => {}
        }
    }
}

fn explode(canvas: &mut Canvas, puff: &Handle<Image>, centre: Vec2, size: f32, progress: f32, seed: u32) {
    let mut rng = fastrand::Rng::with_seed(seed.into());
    let left = 1.0 - progress;
    let spread = 1.0 - left.powi(3);
    for _ in 0..14 {
        let away = Vec2::from_angle(TAU * rng.f32());
        let heat = (left * (0.6 + rng.f32())).powi(3).min(1.0);
        let colour = ink([0.3, 0.28, 0.28], 0.5 * left) + light(FIRE, 1.5 * heat);
        let place = centre + away * size * (0.1 + 0.5 * spread) * rng.f32();
        let half = away * size * (0.15 + 0.25 * spread);
        canvas.with(Layer::Effects, &Brush::Picture(puff.clone())).sprite(place, half, 1.0, WHOLE, colour, 0.0);
        let spark = Vec2::from_angle(TAU * rng.f32());
        let (place, half) = (centre + spark * size * spread * (0.5 + rng.f32()), spark * (3.0 + 0.08 * size));
        canvas.with(Layer::Effects, &Brush::Soft).glow(place, half, 0.2, light(WHITE_HOT, left * left));
    }
    canvas.with(Layer::Effects, &Brush::Soft).dot(centre, size * (0.5 + spread), light(WHITE_HOT, 2.0 * left.powi(10)));
}
