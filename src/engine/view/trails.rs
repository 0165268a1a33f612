//! Trails: a row of quads for the data's own shader, or else a ribbon through the particles.

use bevy::{math::DVec2, prelude::*};

use super::{
    Brush, Exhibits, Layer, Pose, canvas::Strokes, ink, likeness::Painter, pose::opacity, quads::Quad, seeded,
};
use crate::{
    data::{glsl::Values, naev::Trail},
    engine::sim::{Effect, EffectKind, Space, TrailEmitter},
    model::flight::{Particle, Wake},
};

/// The colour of the nebula, which a trail's shader may take.
const NEBULA: Vec3 = Vec3::new(0.68, 0.3, 1.0);

pub(super) fn paint(
    emitters: Query<(&TrailEmitter, &ChildOf)>,
    (poses, effects): (Query<&Pose>, Query<&Effect>),
    mut painter: Painter,
    (space, exhibits): (Res<Space>, Res<Exhibits>),
) {
    let viewpoint = *painter.viewpoint;
    for (TrailEmitter { exhaust, wake, .. }, craft) in emitters.iter().filter(|_| !exhibits.alone) {
        let (Some(trail), Ok(pose)) = (&exhaust.trail, poses.get(craft.parent())) else { continue };
        let tail = wake.particles().last().map_or(DVec2::ZERO, |oldest| oldest.position - pose.centre / space.squash);
        let is_over = exhaust.depth.is_over(pose.attitude.heading, tail);
        if viewpoint.sees(pose.centre, 1500.0) {
            let ribbon = Ribbon { trail, wake, head: pose.locate(exhaust.anchor), opacity: pose.opacity };
            ribbon.paint(&mut painter, if is_over { Layer::Over } else { Layer::Under }, space.squash);
        }
    }
    for effect in effects.iter().filter(|_| !exhibits.alone) {
        if let EffectKind::Trail(trail, wake, side) = &effect.kind
            && let Some(head) = wake.particles().next().map(|newest| newest.position * space.squash)
            && viewpoint.sees(head, 1500.0)
        {
            let ribbon = Ribbon { trail, wake, head, opacity: opacity(*side) };
            ribbon.paint(&mut painter, Layer::Under, space.squash);
        }
    }
}

pub(super) struct Ribbon<'a> {
    pub trail: &'a Trail,
    pub wake: &'a Wake,
    /// Where the emitter is drawn. Between steps that is a little behind the newest particle.
    pub head: DVec2,
    pub opacity: f32,
}

impl Ribbon<'_> {
    pub fn paint(&self, painter: &mut Painter, layer: Layer, squash: DVec2) {
        let lag = self.wake.particles().next().map_or(DVec2::ZERO, |newest| self.head - newest.position * squash);
        let place = |index: usize, position: DVec2| position * squash + lag * 0.5_f64.powi(index as i32 / 2);
        let points: Vec<_> = self
            .wake
            .unfolded()
            .into_iter()
            .enumerate()
            .map(|(index, particle)| (place(index, particle.position).as_vec2(), particle))
            .collect();
        let shader = self.trail.shader.as_ref().filter(|shader| painter.art.program(shader).is_some());
        let zoom = painter.viewpoint.game_zoom();
        if !shader.is_some_and(|shader| painter.shade(layer, shader, default(), &self.quads(&points, zoom))) {
            self.paint_plainly(painter.canvas.with(layer, &Brush::Trail), &points);
        }
    }

    fn half_width(&self, particle: &Particle) -> f32 {
        (self.trail.thickness as f32 * self.trail.style(particle.state).scale).clamp(0.0, 500.0)
    }

    /// A rectangle between each two points, from the oldest, as the game draws them.
    fn quads(&self, points: &[(Vec2, &Particle)], zoom: f32) -> Vec<Quad> {
        let (mut before, age, seed) = (0.0, self.wake.age as f32, seeded(self.wake.seed));
        let quad = |&[(start, newer), (end, older)]: &[(Vec2, &Particle); 2]| {
            let (way, ends) = (end - start, [newer, older]);
            let along = Vec2::new(before + way.length() * zoom, before);
            before = along.x;
            let thicknesses = Vec2::from(ends.map(|end| self.half_width(end)));
            let colours = ends.map(|end| self.trail.style(end.state).colour.into());
            let lives = Vec2::from(ends.map(|end| end.life as f32));
            let values = Values::Trail { colours, lives, along, thicknesses, age, seed, nebula: NEBULA };
            Some(Quad::along(start, way, way.try_normalize()?.perp() * thicknesses.element_sum(), values, self.opacity))
        };
        points.array_windows().rev().filter_map(quad).collect()
    }

    fn paint_plainly(&self, strokes: &mut Strokes, points: &[(Vec2, &Particle)]) {
        let mut across = Vec2::ZERO;
        for (index, (position, particle)) in points.iter().enumerate() {
            let before = points[index.saturating_sub(1)].0;
            let after = points[(index + 1).min(points.len() - 1)].0;
            // The ribbon must not twist where it doubles back.
            let normal = (after - before).perp().normalize_or(across);
            across = if normal.dot(across) < 0.0 { -normal } else { normal };
            let [red, green, blue, alpha] = self.trail.style(particle.state).colour;
            let colour = ink([red, green, blue], alpha.clamp(0.0, 1.0) * self.opacity);
            let half_width = self.half_width(particle);
            let extra = Vec2::new(self.trail.look as u8 as f32, particle.along as f32);
            // Without a vertex in the middle, the bright core would bend wherever the width changes.
            for side in [-1.0, 0.0, 1.0] {
                let uv = Vec2::new(particle.life as f32, side);
                strokes.vertex(*position + across * side * half_width, uv, colour, extra);
            }
            if index > 0 {
                strokes.join(3);
            }
        }
    }
}
