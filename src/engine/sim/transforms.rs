//! Keeps the `Transform` of each craft, mount and emitter where that thing is drawn.

use bevy::{math::DVec2, prelude::*};

use super::*;
use crate::model::flight::Motion;

pub(super) fn plugin(app: &mut App) {
    let place = place.run_if(not(resource_exists::<NoAttachments>));
    app.init_resource::<Interpolation>()
        .add_systems(RunFixedMainLoop, place.in_set(RunFixedMainLoopSystems::AfterFixedMainLoop));
}

/// Marks an app that hangs nothing on its crafts, and so need not keep their `Transform` in place, or know which are
/// visible. Insert it before the plugins.
#[derive(Resource)]
pub(crate) struct NoAttachments;

/// How far through the latest step this frame is drawn, from 0 to 1. With no view it stays at 1.
#[derive(Resource)]
pub(crate) struct Interpolation(pub f64);

impl Default for Interpolation {
    fn default() -> Self {
        Self(1.0)
    }
}

impl Interpolation {
    /// A craft's motion as this frame shows it.
    pub fn motion(&self, motion: &Motion, previous: &Previous) -> Motion {
        previous.0.filter(|_| self.0 < 1.0).map_or(*motion, |previous| previous.lerp(motion, self.0))
    }
}

pub(crate) fn place(
    mut crafts: Query<(&mut Transform, &Motion, &Previous, &Engine, Option<&Children>), With<Craft>>,
    mut parts: Query<(&mut Transform, AnyOf<(&Mount, &TrailEmitter)>, Option<&Armed>), Without<Craft>>,
    (interpolation, space): (Res<Interpolation>, Res<Space>),
) {
    for (mut transform, motion, previous, engine, children) in &mut crafts {
        let motion = interpolation.motion(motion, previous);
        set(&mut transform, space.to_picture(motion.position), motion.heading);
        let mut parts = parts.iter_many_mut(children.into_iter().flatten());
        while let Some((mut transform, (mount, emitter), armed)) = parts.fetch_next() {
            let Some(anchor) = mount.map(|mount| mount.anchor).or(emitter.map(|emitter| emitter.exhaust.anchor)) else {
                continue;
            };
            // The picture is a tilted view of the hull, so a point moves in the craft's own frame as that turns.
            let local = DVec2::from_angle(-motion.heading).rotate(anchor.offset(engine.attitude(&motion)));
            set(&mut transform, local.as_vec2(), armed.map_or(0.0, |armed| armed.aim - motion.heading));
        }
    }
}

/// Moves and turns `transform` in the plane. Its depth and its scale stay as they are.
fn set(transform: &mut Mut<Transform>, place: Vec2, angle: f64) {
    let translation = place.extend(transform.translation.z);
    transform.set_if_neq(Transform { translation, rotation: Quat::from_rotation_z(angle as f32), ..**transform });
}
