//! Playing and recording demos.

use bevy::prelude::*;

use super::{Cancel, Fired, Player, SoundEvent, StageRequest, Step, StepSystems, Tick};
use crate::model::{demo::Demo, flight::Controls};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Playback>().add_systems(Step, play_or_record.in_set(StepSystems::Demo));
}

#[derive(Resource, Default)]
pub(crate) enum Playback {
    #[default]
    Idle,
    /// `zoom` is the camera's, which the simulation only notes down.
    Recording {
        demo: Demo,
        zoom: Option<f64>,
    },
    Playing(Demo),
}

impl Playback {
    pub fn is_over(&self, tick: u32) -> bool {
        matches!(self, Self::Playing(demo) if tick >= demo.ticks)
    }
}

fn play_or_record(mut playback: ResMut<Playback>, tick: Res<Tick>, mut controls: Single<&mut Controls, With<Player>>) {
    match playback.bypass_change_detection() {
        Playback::Idle => {}
        Playback::Recording { demo, zoom } => demo.push(**controls, *zoom),
        Playback::Playing(demo) => **controls = demo.controls_at(tick.0),
    }
}

/// Brings the scene to `tick`, with no sound. To go back, it starts again and flies forward.
pub(crate) fn seek(world: &mut World, tick: u32) {
    if tick < world.resource::<Tick>().0 {
        world.trigger(StageRequest::Restart);
    }
    super::prepare(world);
    while world.resource::<Tick>().0 < tick && !world.resource::<Cancel>().is_set() {
        super::step(world);
        world.resource_mut::<Messages<Fired>>().clear();
        world.resource_mut::<Messages<SoundEvent>>().clear();
    }
}
