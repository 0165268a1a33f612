//! Muzzle flashes, hits and explosions: the data's own where it has them, and otherwise particles.

use bevy::{math::DVec2, prelude::*};

use super::{
    Brush, Exhibits, Layer, Pose, light,
    likeness::{Likeness, Painter},
    ordnance::Sheets,
    particles::{self, Moment},
    quads::Quad,
    seeded,
};
use crate::{
    data::{
        glsl::Values,
        naev::{Burst, BurstLook},
    },
    engine::{
        loading::ArtLoader,
        sim::{Effect, EffectKind, Interpolation, Space},
    },
};

pub(super) fn paint(
    effects: Query<&Effect>,
    mut painter: Painter,
    (interpolation, space, exhibits): (Res<Interpolation>, Res<Space>, Res<Exhibits>),
) {
    let mut sheets = Sheets::default();
    // A query's order depends on what the world held before, and a replay's picture must not.
    let mut effects = Vec::from_iter(effects.iter().filter(|_| !exhibits.alone));
    effects.sort_by(|a, b| b.age.total_cmp(&a.age).then(a.seed.cmp(&b.seed)));
    for effect @ &Effect { motion, size, age, seed, .. } in effects {
        let place = effect.position(interpolation.0) * space.squash;
        if !painter.viewpoint.sees(place, 3.0 * size.max(100.0)) {
            continue;
        }
        let mut is_drawn = !effect.bursts.is_empty();
        for (offset, burst) in &effect.bursts {
            is_drawn &= paint_burst(&mut painter, burst, place + *offset, age, seed);
        }
        let at = Moment { centre: place.as_vec2(), size: size as f32, progress: effect.progress() as f32, seed };
        let away = (motion.forward() * space.squash).as_vec2();
        match &effect.kind {
            _ if is_drawn || at.progress >= 1.0 => {}
            EffectKind::Flash(gun) => {
                let colour = Vec3::from(sheets.colour(gun, &mut painter.art)).lerp(Vec3::ONE, 0.4);
                let (reach, colour) = (away * at.size, light(colour.into(), 2.5 * (1.0 - at.progress)));
                painter.canvas.with(Layer::Effects, &Brush::Soft).glow(
                    at.centre + reach * 0.45,
                    reach * 1.5,
                    0.6,
                    colour,
                );
            }
            EffectKind::ShieldHit { hull, radius } => {
                particles::shield_hit(&mut painter.canvas, at, (place + *hull * space.squash).as_vec2(), *radius as f32)
            }
            EffectKind::ArmourHit => particles::armour_hit(&mut painter.canvas, at, away),
            EffectKind::Explosion => particles::explosion(&mut painter.canvas, at),
            EffectKind::Embers(ship) => {
                let Some(burst) = ship.look.bursts.explosion("S") else {
                    particles::embers(&mut painter.canvas, at, age as f32);
                    continue;
                };
                for (age, mut rng) in particles::series(age as f32, burst.life as f32, seed) {
                    let offset = DVec2::from_angle(std::f64::consts::TAU * rng.f64()) * size / 2.0 * rng.f64();
                    paint_burst(&mut painter, burst, place + offset, age.into(), rng.u64(..));
                }
            }
            // It is painted with the other trails.
            EffectKind::Trail(..) => {}
        }
    }
}

/// Asks for the sheet or the shader of `burst`, so that it is there when it is first seen.
pub(super) fn ask_for(burst: &Burst, art: &mut ArtLoader) {
    match &burst.look {
        BurstLook::Sheet(path, _) => drop(art.picture(path)),
        BurstLook::Shader(shader, _) => drop(art.program(shader)),
    }
}

/// Returns whether the burst can be drawn, even if it is over.
fn paint_burst(painter: &mut Painter, burst: &Burst, place: DVec2, age: f64, seed: u64) -> bool {
    match &burst.look {
        _ if age >= burst.life => true,
        BurstLook::Sheet(path, grid) => {
            let Some(sheet) = painter.art.picture(path) else { return !painter.art.store.has_failed(path) };
            let index = (age / burst.animation * f64::from(grid.frames())) as u32 % grid.frames();
            let pose = Pose::still(place, 0.0, 1.0);
            painter.paint(&Likeness::of_sheet(&sheet, None, *grid, index), Layer::Effects, &pose, None);
            true
        }
        BurstLook::Shader(shader, size) => {
            let values = Values::Burst { age: age as f32, seed: seeded(seed), size: *size as f32 };
            let quad = Quad::around(place.as_vec2(), Vec2::splat(*size as f32), values, 1.0);
            painter.shade(Layer::Effects, shader, default(), &[quad])
        }
    }
}
