//! Emitters, and the particles that they leave.

use bevy::prelude::*;

use super::{Engine, Health, Space, Step, StepLength, StepSystems};
use crate::{
    blueprint::Exhaust,
    flight::{Motion, Wake},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Step, emit.in_set(StepSystems::Aftermath).after(super::effects::age));
}

/// A child of a craft, for each of its trail emitters.
#[derive(Component)]
pub(crate) struct Nozzle {
    pub exhaust: Exhaust,
    pub wake: Wake,
}

impl Nozzle {
    pub(super) fn new(exhaust: Exhaust) -> Self {
        Self { exhaust, wake: Wake::default() }
    }
}

pub(super) fn emit(
    mut nozzles: Query<(&mut Nozzle, &ChildOf)>,
    crafts: Query<(&Motion, &Engine, &Health)>,
    space: Res<Space>,
    dt: Res<StepLength>,
) {
    for (nozzle, craft) in &mut nozzles {
        let (Nozzle { exhaust, wake }, Ok((motion, engine, health))) =
            (nozzle.into_inner(), crafts.get(craft.parent()))
        else {
            continue;
        };
        match exhaust.trail.as_ref().filter(|trail| health.is_alive() && (space.nebula || !trail.nebula_only)) {
            Some(trail) => {
                let at = motion.position + exhaust.anchor.offset(engine.attitude(motion)) / space.squash;
                wake.advance(trail, at, -motion.forward() * engine.thrust.max(0.0) * engine.glow, engine.state, dt.0);
            }
            None => *wake = Wake::default(),
        }
    }
}
