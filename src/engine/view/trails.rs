//! Trails, as ribbons through their particles.

use bevy::{math::DVec2, prelude::*};

use super::{Brush, Canvas, Exhibits, Layer, Pose, Viewpoint, canvas::Strokes, ink, pose::opacity};
use crate::{
    data::naev::Trail,
    engine::sim::{Effect, EffectKind, Space, TrailEmitter},
    model::flight::Wake,
};

pub(super) fn paint(
    emitters: Query<(&TrailEmitter, &ChildOf)>,
    (poses, effects): (Query<&Pose>, Query<&Effect>),
    mut canvas: ResMut<Canvas>,
    (space, viewpoint, exhibits): (Res<Space>, Res<Viewpoint>, Res<Exhibits>),
) {
    for (TrailEmitter { exhaust, wake, .. }, craft) in emitters.iter().filter(|_| !exhibits.alone) {
        let (Some(trail), Ok(pose)) = (&exhaust.trail, poses.get(craft.parent())) else { continue };
        let tail = wake.particles().last().map_or(DVec2::ZERO, |oldest| oldest.position - pose.centre / space.squash);
        let is_over = exhaust.depth.is_over(pose.attitude.heading, tail);
        if viewpoint.sees(pose.centre, 1500.0) {
            let ribbon = Ribbon { trail, wake, head: pose.locate(exhaust.anchor), opacity: pose.opacity };
            ribbon.paint(canvas.with(if is_over { Layer::Over } else { Layer::Under }, &Brush::Trail), space.squash);
        }
    }
    for effect in effects.iter().filter(|_| !exhibits.alone) {
        if let EffectKind::Trail(trail, wake, side) = &effect.kind
            && let Some(head) = wake.particles().next().map(|newest| newest.position * space.squash)
            && viewpoint.sees(head, 1500.0)
        {
            let ribbon = Ribbon { trail, wake, head, opacity: opacity(*side) };
            ribbon.paint(canvas.with(Layer::Under, &Brush::Trail), space.squash);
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
    pub fn paint(&self, strokes: &mut Strokes, squash: DVec2) {
        let lag = self.wake.particles().next().map_or(DVec2::ZERO, |newest| self.head - newest.position * squash);
        let place = |index: usize, position: DVec2| position * squash + lag * 0.5_f64.powi(index as i32 / 2);
        let points: Vec<_> = self
            .wake
            .unfolded()
            .into_iter()
            .enumerate()
            .map(|(index, particle)| (place(index, particle.position).as_vec2(), particle))
            .collect();
        let mut across = Vec2::ZERO;
        for (index, (position, particle)) in points.iter().enumerate() {
            let before = points[index.saturating_sub(1)].0;
            let after = points[(index + 1).min(points.len() - 1)].0;
            // The ribbon must not twist where it doubles back.
            let normal = (after - before).perp().normalize_or(across);
            across = if normal.dot(across) < 0.0 { -normal } else { normal };
            let style = self.trail.style(particle.state);
            let [red, green, blue, alpha] = style.colour;
            let colour = ink([red, green, blue], alpha.clamp(0.0, 1.0) * self.opacity);
            let half_width = (self.trail.thickness as f32 * style.scale).clamp(0.0, 500.0);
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
