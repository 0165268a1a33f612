//! Shots, gas, ground, and the badge that outfits wear in the shop.

use std::{f32::consts::TAU, path::Path};

use glam::{Affine3A, FloatExt, Vec2, Vec3, Vec4};
use image::{DynamicImage, RgbaImage};

use crate::{Outcome, save, sheet, shot::Shot};

pub fn write(assets: &Path) -> Outcome {
    let shots = assets.join("fleet/gfx/outfit/space/shakedown");
    for (name, side, width, colour) in [
        ("pulse", 24, 0.13, Vec3::new(0.1, 1.0, 0.45)),
        ("tracer", 24, 0.11, Vec3::new(1.0, 0.5, 0.06)),
        ("shell", 36, 0.17, Vec3::new(1.0, 0.2, 0.05)),
    ] {
        save(&headings(side, |at| bolt(at, width, colour)), &shots.join(format!("{name}.webp")))?;
    }
    save(&headings(20, missile), &shots.join("missile.webp"))?;
    save(&picture(128, badge), &assets.join("fleet/gfx/outfit/store/shakedown.webp"))?;
    DynamicImage::from(picture(384, gas)).into_luma8().save(assets.join("effects/nebula.png"))?;
    let ground = |at: Vec2| {
        let patch = clouds(at / 2.0 + 0.5, 3);
        let grain = noise(at / 2.0 + 0.5, 128);
        (Vec3::new(0.06, 0.085, 0.035).lerp(Vec3::new(0.15, 0.125, 0.065), (2.4 * patch - 0.7).clamp(0.0, 1.0))
            * (0.88 + 0.24 * grain))
            .extend(1.0)
    };
    Ok(picture(384, ground).save(assets.join("effects/ground.png"))?)
}

/// A picture of `paint`, which gives a premultiplied linear colour for places from −1 to 1.
fn picture(side: u32, paint: impl Fn(Vec2) -> Vec4) -> RgbaImage {
    let mut shot = Shot::blank(Affine3A::IDENTITY, side);
    let fine = shot.samples_across();
    let place = |index: u32| {
        (Vec2::new((index % fine) as f32, (index / fine) as f32) + 0.5) / fine as f32 * Vec2::new(2.0, -2.0)
            + Vec2::new(-1.0, 1.0)
    };
    (0..fine * fine).for_each(|sample| shot.blend(sample as usize, paint(place(sample))));
    shot.image()
}

/// The game's usual sheet for a shot: 36 headings.
fn headings(side: u32, paint: impl Fn(Vec2) -> Vec4) -> RgbaImage {
    let frames: Vec<RgbaImage> = (0..36_u8)
        .map(|frame| picture(side, |at| paint(Vec2::from_angle(-f32::from(frame) * TAU / 36.0).rotate(at))))
        .collect();
    sheet(frames.iter(), 6, side)
}

fn bolt(at: Vec2, width: f32, colour: Vec3) -> Vec4 {
    let along = (at.x - 0.4) / if at.x > 0.4 { 0.24 } else { 0.62 };
    let heat = 1.6 * (-along * along - (at.y / width).powi(2)).exp();
    (colour * heat + 0.4 * heat.powi(3)).extend(heat.min(1.0))
}

fn missile(at: Vec2) -> Vec4 {
    let half_width = if at.x < -0.2 { 0.14 + 0.6 * (-0.2 - at.x) } else { 0.14_f32.min(0.5 * (0.8 - at.x)) };
    if at.x > -0.45 && at.y.abs() < half_width {
        (if at.x > 0.4 { Vec3::new(0.9, 0.15, 0.03) } else { Vec3::splat(0.8) } * (1.0 - 1.8 * at.y.abs())).extend(1.0)
    } else {
        bolt(Vec2::new(2.6 * at.x + 1.8, at.y), 0.14, Vec3::new(1.0, 0.45, 0.1))
    }
}

/// A chevron on a hexagonal plate.
fn badge(at: Vec2) -> Vec4 {
    let reach = at.x.abs().max(0.5 * at.x.abs() + 0.866 * at.y.abs());
    let is_chevron = at.x.abs() < 0.45 && (at.y + at.x.abs() - 0.25).abs() < 0.17;
    match reach {
        0.82.. => Vec4::ZERO,
        0.74.. => Vec4::new(0.45, 0.5, 0.56, 1.0),
        _ if is_chevron => Vec4::new(1.0, 0.45, 0.08, 1.0),
        _ => (Vec3::new(0.03, 0.045, 0.07) * (1.4 + at.y)).extend(1.0),
    }
}

/// Wisps, from clouds whose places other clouds have pushed about. It tiles.
fn gas(at: Vec2) -> Vec4 {
    let at = at / 2.0 + 1.5;
    let swirl = |at: Vec2, cells| Vec2::new(clouds(at, cells), clouds(at + 0.37, cells));
    let blown = at + 0.3 * swirl(at + 0.1 * swirl(at, 5), 3);
    let ridges = (1.0 - (2.0 * clouds(blown, 6) - 0.94).abs() * 2.4).max(0.0);
    let body = (2.6 * clouds(blown, 2) - 0.65).clamp(0.0, 1.0);
    Vec3::splat(body * body * (0.25 + 0.6 * ridges.powi(3)) * (0.6 + 0.8 * clouds(blown, 16))).extend(1.0)
}

/// Smooth noise from 0 to 1 that repeats every unit, with `cells` bumps in each.
fn noise(at: Vec2, cells: u32) -> f32 {
    let at = at * cells as f32;
    let cell = at.floor().as_uvec2();
    let within = at.fract_gl();
    let corner = |dx: u32, dy: u32| {
        fastrand::Rng::with_seed(u64::from(((cell.x + dx) % cells) * 7919 + ((cell.y + dy) % cells) * 104_729 + cells))
            .f32()
    };
    let ease = within * within * (3.0 - 2.0 * within);
    corner(0, 0).lerp(corner(1, 0), ease.x).lerp(corner(0, 1).lerp(corner(1, 1), ease.x), ease.y)
}

fn clouds(at: Vec2, cells: u32) -> f32 {
    (0..4_u8).map(|octave| noise(at, cells << octave) / f32::from(2_u8 << octave)).sum()
}
