//! Paints bolts, missiles and beams.

use std::{
    collections::{HashMap, HashSet},
    sync::Arc,
};

use bevy::{math::DVec2, prelude::*};

use super::{
    Brush, Exhibits, Layer, Pose, effects, light,
    likeness::{Likeness, Painter},
    pose::opacity,
    quads::Quad,
    seeded,
    trails::Ribbon,
};
use crate::{
    data::{art::frame_at, glsl::Values, naev::Draws},
    engine::{
        loading::{ArtLoader, Picture},
        sim::{Armed, Interpolation, Mount, Shot, Slot, Space, Tick},
    },
    model::blueprint::Gun,
};

/// The sheets of each gun, looked up once a frame along with its shader.
#[derive(Default)]
pub(super) struct Sheets(HashMap<usize, [Option<Picture>; 2]>);

impl Sheets {
    pub fn of(&mut self, gun: &Arc<Gun>, art: &mut ArtLoader) -> &[Option<Picture>; 2] {
        self.0.entry(Arc::as_ptr(gun).addr()).or_insert_with(|| {
            gun.weapon.round.look.shader.iter().for_each(|shader| drop(art.program(shader)));
            [&gun.image, &gun.image_end].map(|path| art.picture(path.as_ref()?))
        })
    }

    /// The colour of a gun's light: what its file says, or else its sprite's, or else one for its kind of damage.
    /// Only its shader knows the colour of a bolt that has one, so that is white.
    pub fn colour(&mut self, gun: &Arc<Gun>, art: &mut ArtLoader) -> [f32; 3] {
        let round = &gun.weapon.round;
        let written = round.look.colour.map(|[red, green, blue, _]| [red, green, blue]);
        written.or_else(|| Some(self.of(gun, art)[0].as_ref()?.tint.into())).unwrap_or(
            match round.damage.kind.as_str() {
                _ if round.look.shader.as_ref().is_some_and(|shader| art.program(shader).is_some()) => [1.0; 3],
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
    mut painter: Painter,
    (interpolation, space, tick, exhibits): (Res<Interpolation>, Res<Space>, Res<Tick>, Res<Exhibits>),
) {
    let (mut sheets, mut fired, viewpoint) = (Sheets::default(), HashSet::new(), *painter.viewpoint);
    // Asking for every gun's sheets has them loaded before its first shot.
    for armed in guns.iter() {
        sheets.of(&armed.gun, &mut painter.art);
    }
    for shot in shots.iter().filter(|_| !exhibits.alone) {
        let centre = shot.previous.lerp(shot.motion.position, interpolation.0) * space.squash;
        let look = &shot.gun.weapon.round.look;
        if fired.insert(Arc::as_ptr(&shot.gun)) {
            ask_for_hits(&shot.gun, &mut painter.art);
        }
        if let Some(trail) = shot.gun.trail.as_ref().filter(|_| viewpoint.sees(centre, 1000.0)) {
            let head = shot
                .wake
                .particles()
                .next()
                .map_or(centre, |newest| centre + (newest.position - shot.motion.position) * space.squash);
            Ribbon { trail, wake: &shot.wake, head, opacity: opacity(shot.side) }.paint(
                &mut painter,
                Layer::Under,
                space.squash,
            );
        }
        if !viewpoint.sees(centre, 60.0 + 1.5 * look.size.unwrap_or(0.0)) {
            continue;
        }
        let strength = shot.strength() as f32 * opacity(shot.side);
        let way = (shot.motion.forward() * space.squash).normalize().as_vec2();
        let is_shaded = look.shader.as_ref().zip(look.size).is_some_and(|(shader, size)| {
            let (size, seed) = (size as f32, seeded(tick.0.wrapping_sub(shot.steps).into()));
            let (age, strength) = (shot.age as f32, shot.strength() as f32);
            let values = Values::Bolt { age, strength, seed, size: size * viewpoint.game_zoom() };
            let quad = Quad::heading(centre.as_vec2(), way * size, values, opacity(shot.side));
            painter.shade(Layer::Shots, shader, default(), &[quad])
        });
        if is_shaded {
            continue;
        } else if let [Some(sheet), end] = sheets.of(&shot.gun, &mut painter.art) {
            let frames = look.grid.frames();
            let index =
                look.spin.map_or(frame_at(shot.motion.heading, frames), |seconds| (shot.age / seconds) as u32 % frames);
            let pose = Pose { glow: shot.spent() as f32, opacity: strength, ..Pose::still(centre, 0.0, 1.0) };
            painter.paint(&Likeness::of_sheet(sheet, end.as_ref(), look.grid, index), Layer::Shots, &pose, None);
        } else {
            let colour = sheets.colour(&shot.gun, &mut painter.art);
            let size = look.size.unwrap_or(7.0).clamp(2.0, 60.0) as f32;
            // A faster shot is a longer streak.
            let stretch = (shot.gun.weapon.round.speed as f32 / 60.0 / size).clamp(1.3, 8.0);
            let (strokes, half) = (painter.canvas.with(Layer::Shots, &Brush::Soft), way * size * stretch);
            strokes.glow(centre.as_vec2(), half, stretch.recip(), light(colour, 1.3 * strength));
            strokes.glow(centre.as_vec2(), half * 0.55, 0.7 / stretch, light([1.0; 3], strength));
        }
    }
}

fn ask_for_hits(gun: &Gun, art: &mut ArtLoader) {
    [true, false].into_iter().filter_map(|on_shield| gun.hit(on_shield)).for_each(|hit| effects::ask_for(hit, art));
}

pub(super) fn paint_beams(
    guns: Query<(&Armed, &Mount, &Slot, &ChildOf)>,
    crafts: Query<&Pose>,
    mut painter: Painter,
    (space, tick, exhibits): (Res<Space>, Res<Tick>, Res<Exhibits>),
) {
    let mut sheets = Sheets::default();
    for (armed, mount, slot, craft) in guns.iter().filter(|_| !exhibits.alone) {
        let (Some(burn), Ok(pose)) = (armed.burn, crafts.get(craft.parent())) else { continue };
        let weapon = &armed.gun.weapon;
        let colour = sheets.colour(&armed.gun, &mut painter.art);
        ask_for_hits(&armed.gun, &mut painter.art);
        let direction = DVec2::from_angle(armed.aim) * space.squash;
        let start = pose.locate(mount.anchor) + direction * mount.barrel;
        let at = |share: f64| (start + direction * armed.rating.range.min(1e5) * share).as_vec2();
        let picture = sheets.of(&armed.gun, &mut painter.art)[0].as_ref();
        let (age, seed) = (burn.age as f32, seeded(slot.index as u64));
        let beam =
            Beam { ends: [at(0.0), at(1.0)], range: armed.rating.range as f32, age, seed, opacity: pose.opacity };
        if beam.shade(&mut painter, &armed.gun, picture) {
            continue;
        }
        let flicker = 1.0 + 0.12 * (tick.0 as f32 * 1.9 + slot.index as f32).sin();
        let width = weapon.round.look.size.unwrap_or(9.0).clamp(2.0, 60.0) as f32
            * flicker
            * (burn.age / 0.08).clamp(0.0, 1.0) as f32;
        let strokes = painter.canvas.with(Layer::Shots, &Brush::Soft);
        for (shade, half_width) in
            [(light(colour, 0.9 * pose.opacity), 0.9 * width), (light([1.0; 3], 0.9 * pose.opacity), 0.28 * width)]
        {
            strokes.streak([(at(0.0), shade), (at(0.85), shade)], half_width);
            strokes.streak([(at(0.85), shade), (at(1.0), Vec4::ZERO)], half_width);
            strokes.dot(at(0.0), (2.0 * half_width).max(4.0), shade);
        }
    }
}

struct Beam {
    ends: [Vec2; 2],
    range: f32,
    age: f32,
    seed: f32,
    opacity: f32,
}

impl Beam {
    /// Returns whether the shader of `gun` could draw it.
    fn shade(&self, painter: &mut Painter, gun: &Gun, picture: Option<&Picture>) -> bool {
        let (look, &Self { ends: [start, end], range, age, seed, opacity }) = (&gun.weapon.round.look, self);
        let Some(shader) = &look.shader else { return false };
        let across = (end - start).normalize_or_zero().perp();
        let (start, width, repeats) = match (shader.draws, picture, look.size) {
            // This kind lies to the left of its line of fire, and not astride it.
            (Draws::PicturedBeam, Some(picture), _) => {
                let frame = picture.size.as_vec2();
                (start + across * frame.y / 2.0, frame.y, range / frame.x)
            }
            (Draws::Beam, _, Some(width)) => (start, width as f32, 1.0),
            _ => return false,
        };
        let colour = look.colour.map_or(Vec4::ONE, Vec4::from);
        let values = Values::Beam { colour, size: Vec2::new(range, width), age, seed, repeats };
        let quad = Quad::along(start, end - self.ends[0], across * width, values, opacity);
        painter.shade(Layer::Shots, shader, [None, None, picture.map(|picture| picture.image.clone())], &[quad])
    }
}
