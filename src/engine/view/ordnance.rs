//! Paints bolts, missiles and beams.

use std::{collections::HashMap, sync::Arc};

use bevy::{math::DVec2, prelude::*};

use super::{Brush, Canvas, Exhibits, Layer, Pose, Viewpoint, hulls::Frame, light, pose::opacity, trails::Ribbon};
use crate::{
    data::art::frame_at,
    engine::{
        loading::{ArtLoader, Picture},
        sim::{Armed, Interpolation, Mount, Shot, Slot, Space, Tick},
    },
    model::blueprint::Gun,
};

/// The sheets of each gun, looked up once a frame.
#[derive(Default)]
pub(super) struct Sheets(HashMap<usize, [Option<Picture>; 2]>);

impl Sheets {
    pub fn of(&mut self, gun: &Arc<Gun>, art: &mut ArtLoader) -> &[Option<Picture>; 2] {
        self.0
            .entry(Arc::as_ptr(gun).addr())
            .or_insert_with(|| [&gun.image, &gun.image_end].map(|path| art.picture(path.as_ref()?)))
    }

    /// The colour of a gun's light: what its file says, or else its sprite's, or else one for its kind of damage.
    pub fn colour(&mut self, gun: &Arc<Gun>, art: &mut ArtLoader) -> [f32; 3] {
        let round = &gun.weapon.round;
        round.look.colour.or_else(|| Some(self.of(gun, art)[0].as_ref()?.tint.into())).unwrap_or(
            match round.damage.kind.as_str() {
                "ion" => [0.4, 0.6, 1.0],
                "kinetic" | "impact" => [1.0, 0.75, 0.4],
                "radiation" => [0.6, 1.0, 0.3],
                _ => [0.95, 0.4, 0.9],
            },
        )
    }
}

pub(super) fn paint_shots(
    (shots, guns): (Query<&Shot>, Query<&Armed>),
    mut canvas: ResMut<Canvas>,
    mut art: ArtLoader,
    (interpolation, space, viewpoint, exhibits): (Res<Interpolation>, Res<Space>, Res<Viewpoint>, Res<Exhibits>),
) {
    let mut sheets = Sheets::default();
    // Asking for every gun's sheets has them loaded before its first shot.
    for armed in guns.iter() {
        sheets.of(&armed.gun, &mut art);
    }
    for shot in shots.iter().filter(|_| !exhibits.alone) {
        let centre = shot.previous.lerp(shot.motion.position, interpolation.0) * space.squash;
        let look = &shot.gun.weapon.round.look;
        if let Some(trail) = shot.gun.trail.as_ref().filter(|_| viewpoint.sees(centre, 1000.0)) {
            let head = shot
                .wake
                .particles()
                .next()
                .map_or(centre, |newest| centre + (newest.position - shot.motion.position) * space.squash);
            Ribbon { trail, wake: &shot.wake, head, opacity: opacity(shot.side) }
                .paint(canvas.with(Layer::Under, &Brush::Trail), space.squash);
        }
        if !viewpoint.sees(centre, 60.0) {
            continue;
        }
        let strength = shot.strength() as f32 * opacity(shot.side);
        if let [Some(sheet), end] = sheets.of(&shot.gun, &mut art) {
            let frames = look.grid.frames();
            let index =
                look.spin.map_or(frame_at(shot.motion.heading, frames), |seconds| (shot.age / seconds) as u32 % frames);
            let pose = Pose { glow: shot.spent() as f32, opacity: strength, ..Pose::still(centre, 0.0, 1.0) };
            Frame { sheet, next: end.as_ref(), grid: look.grid, index, is_magnified: false }.paint(
                &mut canvas,
                Layer::Shots,
                &pose,
            );
        } else {
            let colour = sheets.colour(&shot.gun, &mut art);
            let size = look.size.unwrap_or(7.0).clamp(2.0, 60.0) as f32;
            // A faster shot is a longer streak.
            let stretch = (shot.gun.weapon.round.speed as f32 / 60.0 / size).clamp(1.3, 8.0);
            let strokes = canvas.with(Layer::Shots, &Brush::Soft);
            let half = (shot.motion.forward() * space.squash).normalize().as_vec2() * size * stretch;
            strokes.glow(centre.as_vec2(), half, stretch.recip(), light(colour, 1.3 * strength));
            strokes.glow(centre.as_vec2(), half * 0.55, 0.7 / stretch, light([1.0; 3], strength));
        }
    }
}

pub(super) fn paint_beams(
    guns: Query<(&Armed, &Mount, &Slot, &ChildOf)>,
    crafts: Query<&Pose>,
    mut canvas: ResMut<Canvas>,
    mut art: ArtLoader,
    (space, tick, exhibits): (Res<Space>, Res<Tick>, Res<Exhibits>),
) {
    let mut sheets = Sheets::default();
    for (armed, mount, slot, craft) in guns.iter().filter(|_| !exhibits.alone) {
        let (Some(burn), Ok(pose)) = (armed.burn, crafts.get(craft.parent())) else { continue };
        let weapon = &armed.gun.weapon;
        let colour = sheets.colour(&armed.gun, &mut art);
        let direction = DVec2::from_angle(armed.aim) * space.squash;
        let start = pose.locate(mount.anchor) + direction * mount.barrel;
        let at = |share: f64| (start + direction * armed.rating.range.min(1e5) * share).as_vec2();
        let flicker = 1.0 + 0.12 * (tick.0 as f32 * 1.9 + slot.index as f32).sin();
        let width = weapon.round.look.size.unwrap_or(9.0).clamp(2.0, 60.0) as f32
            * flicker
            * (burn.age / 0.08).clamp(0.0, 1.0) as f32;
        let strokes = canvas.with(Layer::Shots, &Brush::Soft);
        for (shade, half_width) in
            [(light(colour, 0.9 * pose.opacity), 0.9 * width), (light([1.0; 3], 0.9 * pose.opacity), 0.28 * width)]
        {
            strokes.streak([(at(0.0), shade), (at(0.85), shade)], half_width);
            strokes.streak([(at(0.85), shade), (at(1.0), Vec4::ZERO)], half_width);
            strokes.dot(at(0.0), (2.0 * half_width).max(4.0), shade);
        }
    }
}
