//! Where things are on the picture, which is the world squashed by the camera's tilt.

use bevy::{math::DVec2, prelude::*};

use super::ViewSystems;
use crate::{
    engine::sim::{
        Craft, Engine, Health, Interpolation, NoAttachments, Previous, Side, Slot, Space, Stepped, TrailEmitter,
        may_step, transforms,
    },
    model::prelude::*,
};

pub(super) fn plugin(app: &mut App) {
    if !app.world().contains_resource::<NoAttachments>() {
        // With `Visibility` on each, whatever an app hangs on a craft or on its parts is drawn.
        app.register_required_components::<Craft, Visibility>()
            .register_required_components::<Slot, Visibility>()
            .register_required_components::<TrailEmitter, Visibility>();
    }
    app.register_required_components::<Craft, Pose>()
        .add_systems(
            RunFixedMainLoop,
            may_step.pipe(interpolate).in_set(RunFixedMainLoopSystems::AfterFixedMainLoop).before(transforms::place),
        )
        .init_resource::<Exhibits>()
        .add_systems(Update, place.in_set(ViewSystems::Place));
}

/// A hull as it is drawn in this frame.
#[derive(Component, Clone, Copy, Default)]
pub(crate) struct Pose {
    pub centre: DVec2,
    pub velocity: DVec2,
    pub attitude: Attitude,
    pub scale: f64,
    pub glow: f32,
    pub opacity: f32,
}

impl Pose {
    pub fn still(centre: DVec2, heading: f64, scale: f64) -> Self {
        Self { centre, attitude: Attitude::level(heading), scale, opacity: 1.0, ..default() }
    }

    /// Where a point of the hull is.
    pub fn locate(&self, anchor: Anchor) -> DVec2 {
        self.centre + anchor.offset(self.attitude) * self.scale
    }
}

/// A hull that is drawn but not simulated, as in a line-up or the turntable's other views.
pub(crate) struct Exhibit {
    pub blueprint: Arc<Blueprint>,
    pub pose: Pose,
}

#[derive(Resource, Default)]
pub(crate) struct Exhibits {
    pub hulls: Vec<Exhibit>,
    /// Whether the exhibits are shown in place of the simulation.
    pub alone: bool,
}

impl Exhibits {
    /// The ships to one scale, smallest first, in rows that suit a wide screen.
    pub fn line_up(mut ships: Vec<Arc<Blueprint>>) -> Self {
        ships.sort_by(|a, b| a.look.size.total_cmp(&b.look.size));
        let cell = |ship: &Arc<Blueprint>| ship.look.size.max(90.0) + 16.0;
        let width = (2.0 * ships.iter().map(|ship| cell(ship).powi(2)).sum::<f64>()).sqrt().max(700.0);
        let mut rows: Vec<Vec<Arc<Blueprint>>> = Vec::new();
        for ship in ships {
            match rows.last_mut().filter(|row| row.iter().chain([&ship]).map(cell).sum::<f64>() <= width) {
                Some(row) => row.push(ship),
                None => rows.push(vec![ship]),
            }
        }
        let (mut hulls, mut top) = (Vec::new(), 0.0);
        for row in rows {
            let height = row.iter().map(cell).fold(0.0, f64::max);
            let mut left = -row.iter().map(cell).sum::<f64>() / 2.0;
            for blueprint in row {
                left += cell(&blueprint);
                hulls.push(Exhibit {
                    pose: Pose::still(DVec2::new(left - cell(&blueprint) / 2.0, top - height / 2.0), 0.0, 1.0),
                    blueprint,
                });
            }
            top -= height;
        }
        Self { hulls, alone: true }
    }
}

/// While the simulation runs, a frame is drawn part of the way through the latest step.
fn interpolate(
    In(may_step): In<bool>,
    mut interpolation: ResMut<Interpolation>,
    (stepped, fixed_time, virtual_time): (Res<Stepped>, Res<Time<Fixed>>, Res<Time<Virtual>>),
) {
    let is_running = may_step && stepped.0 && !virtual_time.is_paused();
    interpolation.0 = if is_running { fixed_time.overstep_fraction_f64() } else { 1.0 };
}

pub(super) fn opacity(side: Side) -> f32 {
    if side == Side::Apart { 0.4 } else { 1.0 }
}

/// Works out each craft's [`Pose`] for this frame.
fn place(
    mut crafts: Query<(&mut Pose, &Motion, &Previous, &Engine, &Health, &Side)>,
    (interpolation, space): (Res<Interpolation>, Res<Space>),
) {
    for (mut pose, motion, previous, engine, health, side) in &mut crafts {
        let motion = interpolation.motion(motion, previous);
        *pose = Pose {
            centre: motion.position * space.squash,
            velocity: motion.velocity * space.squash,
            attitude: engine.attitude(&motion),
            scale: 1.0,
            glow: engine.glow as f32,
            opacity: if health.is_alive() { opacity(*side) } else { 0.0 },
        };
    }
}
