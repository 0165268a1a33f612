//! Playing and recording demos.

use bevy::prelude::*;

use super::*;
use crate::model::{combat::Bout, demo::Demo, prelude::*};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Playback>()
        .init_resource::<BoutRecording>()
        .configure_sets(Step, StepSystems::Demo.run_if(not(resource_exists::<Unwatched>)))
        .add_systems(Step, (play_or_record, record_bout).chain().in_set(StepSystems::Demo));
}

#[derive(Resource, Default)]
pub(crate) enum Playback {
    #[default]
    Idle,
    /// `zoom` is the camera's present zoom, which the view sets and the demo stores.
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

/// A recording of the bout in progress, so that the user can save it after seeing how it went.
#[derive(Resource, Default)]
pub(crate) struct BoutRecording(pub Option<Demo>);

/// The controls to store in a demo. Those of the combat pilot follow from the scene, so none are stored.
fn held(pilot: &Pilot, controls: &Controls) -> Controls {
    if pilot.fights() { Controls::NONE } else { *controls }
}

fn play_or_record(
    mut playback: ResMut<Playback>,
    tick: Res<Tick>,
    mut player: Single<(&Pilot, &mut Controls), With<Player>>,
) {
    match playback.bypass_change_detection() {
        Playback::Idle => {}
        Playback::Recording { demo, zoom } => demo.push(held(player.0, &player.1), *zoom),
        Playback::Playing(demo) => *player.1 = demo.controls_at(tick.0),
    }
}

/// Records the bout in progress. A change of scene discards the recording, which could no longer be replayed.
fn record_bout(
    mut recording: ResMut<BoutRecording>,
    (stage, referee, tick): (Res<Stage>, Res<Referee>, Res<Tick>),
    player: Single<(&Pilot, &Controls), With<Player>>,
    catalogue: Option<Res<Catalogue>>,
) {
    let ((pilot, controls), scene) = (*player, stage.scene());
    if tick.0 == 0 {
        recording.0 =
            catalogue.filter(|_| scene.bout.is_some()).map(|catalogue| Demo::flown_in(&catalogue, scene.clone()));
    }
    recording.0.take_if(|demo| demo.scene != *scene);
    let is_over = referee.outcome.as_ref().is_some_and(|outcome| tick.0 >= outcome.ticks + Bout::AFTERMATH);
    if let Some(demo) = recording.0.as_mut().filter(|_| !is_over) {
        demo.push(held(pilot, controls), None);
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
        super::discard_messages(world);
    }
}
