//! Playing and recording demos.

use bevy::prelude::*;

use super::{Fired, Noise, Player, Stage, Step, StepSystems, Tick};
use crate::{demo::Demo, flight::Controls};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Tape>().add_systems(Step, run_tape.in_set(StepSystems::Script));
}

#[derive(Resource, Default)]
pub(crate) enum Tape {
    #[default]
    Idle,
    /// `zoom` is the camera's, which the simulation only notes down.
    Recording {
        demo: Demo,
        zoom: Option<f64>,
    },
    Playing(Demo),
}

impl Tape {
    pub fn is_over(&self, tick: u32) -> bool {
        matches!(self, Self::Playing(demo) if tick >= demo.ticks)
    }
}

fn run_tape(mut tape: ResMut<Tape>, tick: Res<Tick>, mut controls: Single<&mut Controls, With<Player>>) {
    match tape.bypass_change_detection() {
        Tape::Idle => {}
        Tape::Recording { demo, zoom } => demo.push(**controls, *zoom),
        Tape::Playing(demo) => **controls = demo.controls_at(tick.0),
    }
}

/// Brings the scene to `tick`, from its start if that lies behind, in silence.
pub(crate) fn seek(world: &mut World, tick: u32) {
    if tick < world.resource::<Tick>().0 {
        world.resource_mut::<Stage>().restart();
    }
    super::prepare(world);
    while world.resource::<Tick>().0 < tick {
        super::step(world);
        world.resource_mut::<Messages<Fired>>().clear();
        world.resource_mut::<Messages<Noise>>().clear();
    }
}
