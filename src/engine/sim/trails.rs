//! Emitters, and the particles that they leave.

use bevy::prelude::*;

use super::*;
use crate::model::{
    blueprint::Exhaust,
    flight::{Motion, Wake},
};

pub(super) fn plugin(app: &mut App) {
    let emit = emit.run_if(not(resource_exists::<Unwatched>));
    app.add_systems(Step, (release.in_set(StepSystems::ReleaseTrails), emit.in_set(StepSystems::EmitTrails)));
}

/// A child of a craft, for each of its trail emitters.
#[derive(Component, Reflect)]
#[reflect(Component, from_reflect = false)]
#[require(Transform)]
pub struct TrailEmitter {
    /// Pixels ahead of the craft's centre, as the ship's file or a marker in its model gives them.
    pub x: f64,
    /// Pixels to port of the craft's centre.
    pub y: f64,
    /// Pixels above the craft's centre.
    pub h: f64,
    #[reflect(ignore)]
    pub(crate) exhaust: Exhaust,
    #[reflect(ignore)]
    pub(crate) wake: Wake,
}

impl TrailEmitter {
    /// The name of the trail that it leaves.
    pub fn trail(&self) -> &str {
        &self.exhaust.name
    }
}

fn emit(
    mut emitters: Query<(&mut TrailEmitter, &ChildOf)>,
    crafts: Query<(&Motion, &Engine, &Health)>,
    space: Res<Space>,
    dt: Res<StepLength>,
) {
    for (emitter, craft) in &mut emitters {
        let (TrailEmitter { exhaust, wake, .. }, Ok((motion, engine, health))) =
            (emitter.into_inner(), crafts.get(craft.parent()))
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

/// The trails of a craft that is destroyed stay where they are, and fade.
fn release(
    mut commands: Commands,
    mut emitters: Query<(&mut TrailEmitter, &ChildOf)>,
    crafts: Query<(&Health, &Side)>,
) {
    for (emitter, craft) in &mut emitters {
        if let Some((_, side)) = crafts.get(craft.parent()).ok().filter(|(health, _)| !health.is_alive())
            && let TrailEmitter { exhaust, wake, .. } = emitter.into_inner()
            && let Some(left) = Effect::trail(exhaust.trail.as_ref(), wake, *side)
        {
            commands.spawn(left);
        }
    }
}
