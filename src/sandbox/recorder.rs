//! Screenshots, and recording and replaying demos.

use std::{
    io,
    path::PathBuf,
    time::{Duration, Instant},
};

use bevy::{
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
};

use super::{Action, Notices, Page, SandboxSystems, Settings};
use crate::{
    base::{limits, writer::own::NewName},
    data::catalogue::{Catalogue, Choices},
    engine::{
        capture,
        loading::Input,
        sim::{self, Built, Pace, Playback, Player, Stage, StageRequest, Tick},
        view::CameraSettings,
    },
    model::{
        demo::Demo,
        flight::{Motion, STEPS_PER_SECOND},
    },
};

/// A demo is written out this often while it is flown, so that a crash loses no more than this.
const AUTOSAVE: Duration = Duration::from_millis(250);

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Seek>()
        .init_resource::<Recorder>()
        .add_systems(Update, (start, replay, follow_era).chain().in_set(SandboxSystems).after(super::session::act))
        .add_systems(Last, keep_recording);
}

/// Asks a replay to go to this step.
#[derive(Message)]
pub(crate) struct Seek(pub u32);

#[derive(Resource, Default)]
pub(crate) struct Recorder {
    /// The demo being recorded, or the last that was.
    pub file: Option<PathBuf>,
    /// That name, while the demo is being recorded.
    claim: Option<NewName>,
    saved_at: Option<Instant>,
    wants_stop: bool,
    cued: Option<Demo>,
}

impl Recorder {
    /// Replays `demo` from its start.
    pub fn cue(&mut self, demo: Demo) {
        self.cued = Some(demo);
    }
}

fn start(
    mut commands: Commands,
    mut actions: MessageReader<Action>,
    (mut playback, stage, mut page, mut pace): (ResMut<Playback>, Res<Stage>, ResMut<Page>, ResMut<Pace>),
    (mut recorder, settings, mut notices): (ResMut<Recorder>, Res<Settings>, ResMut<Notices>),
    (player, catalogue): (Query<(), (With<Built>, With<Player>)>, Res<Catalogue>),
) {
    for action in actions.read() {
        match (action, &*playback, player.single()) {
            (Action::Screenshot, ..) => {
                commands.spawn(Screenshot::primary_window()).observe(save_screenshot);
            }
            (Action::Demo | Action::Restart, Playback::Recording { .. }, _) => recorder.wants_stop = true,
            (Action::Demo, _, Ok(())) => {
                let name = match settings.new_output(&stage.scene().ship, "demo.toml") {
                    Ok(name) => name,
                    Err(error) => return notices.wrote(&settings.output_folder(), Err(error)),
                };
                // A demo starts from rest, with its targets already there.
                let mut scene = stage.scene().clone();
                for target in &mut scene.targets {
                    target.tick = 0;
                }
                commands.trigger(StageRequest::Load(scene.clone()));
                *page = Page::flying(&scene);
                *playback = Playback::Recording { demo: Demo::flown_in(&catalogue, scene), zoom: None };
                recorder.file = Some(name.path.clone());
                recorder.claim = Some(name);
                pace.paused = false;
            }
            (Action::Restart, Playback::Idle, _) => commands.trigger(StageRequest::RestartWithTargets),
            (Action::Restart, ..) => commands.trigger(StageRequest::Restart),
            _ => {}
        }
    }
}

fn save_screenshot(
    shot: On<ScreenshotCaptured>,
    stage: Res<Stage>,
    settings: Res<Settings>,
    mut notices: ResMut<Notices>,
) {
    let pixels = shot.image.clone().try_into_dynamic().map_err(io::Error::other);
    let png = pixels.and_then(|pixels| capture::png_of(&pixels.into_rgb8().into()));
    notices.write_new(&settings, &stage.scene().ship, "png", png);
}

fn keep_recording(
    (mut playback, mut recorder, mut notices): (ResMut<Playback>, ResMut<Recorder>, ResMut<Notices>),
    (stage, camera_settings, page): (Res<Stage>, Res<CameraSettings>, Res<Page>),
    (player, catalogue): (Query<&Motion, With<Player>>, Res<Catalogue>),
    mut exits: MessageReader<AppExit>,
) {
    let (Playback::Recording { demo, zoom }, Some(path)) = (&mut *playback, recorder.file.clone()) else { return };
    *zoom = Some((camera_settings.zoom * 1000.0).round() / 1000.0);
    // A target may join a demo. Any other change of scene ends it.
    if stage.scene().targets.strip_prefix(&demo.scene.targets[..]).is_some_and(|new| !new.is_empty()) {
        demo.scene.targets.clone_from(&stage.scene().targets);
        demo.note_data(&demo.scene.cast(&catalogue));
    }
    let is_full = f64::from(demo.ticks / STEPS_PER_SECOND) + 10.0 >= limits::FLIGHT_SECONDS;
    let is_over = std::mem::take(&mut recorder.wants_stop)
        || demo.scene != *stage.scene()
        || *page != Page::flying(&demo.scene)
        || is_full
        || exits.read().count() > 0;
    if !is_over && recorder.saved_at.is_some_and(|when| when.elapsed() < AUTOSAVE) {
        return;
    }
    demo.end = player.single().ok().filter(|_| demo.ticks > 0).map(|motion| motion.position);
    recorder.saved_at = Some(Instant::now());
    let saved = recorder.claim.iter().try_for_each(|name| name.write(demo.text().as_bytes()));
    if is_over || saved.is_err() {
        recorder.claim = None;
        notices.wrote(&path, saved);
        *playback = Playback::Idle;
    }
}

fn replay(
    mut commands: Commands,
    mut seeks: MessageReader<Seek>,
    (mut recorder, mut playback, stage, mut page, mut pace): (
        ResMut<Recorder>,
        ResMut<Playback>,
        Res<Stage>,
        ResMut<Page>,
        ResMut<Pace>,
    ),
    (catalogue, mut notices, tick): (Res<Catalogue>, ResMut<Notices>, Res<Tick>),
) {
    // After an edit, the flight so far is flown again by the new ship.
    let is_stale = catalogue.is_changed() && matches!(*playback, Playback::Playing(_));
    if let Some(mut demo) = recorder.cued.take() {
        match demo.resolve(&catalogue) {
            Ok(notes) => {
                for note in notes {
                    notices.fail(format!("Note: {note}"));
                }
                commands.trigger(StageRequest::Load(demo.scene.clone()));
                *page = Page::flying(&demo.scene);
                *playback = Playback::Playing(demo);
                pace.paused = false;
            }
            Err(why) => notices.fail(why),
        }
    } else if matches!(&*playback, Playback::Playing(demo) if *page == Page::Workbench || demo.scene != *stage.scene())
    {
        *playback = Playback::Idle;
    } else if let Some(to) = seeks.read().last().map(|seek| seek.0).or(is_stale.then_some(tick.0)) {
        if is_stale {
            commands.trigger(StageRequest::Restart);
        }
        commands.queue(move |world: &mut World| sim::seek(world, to));
    }
}

/// A demo's era holds for as long as it plays. The data is not read again for one that is of its ship's era anyway.
fn follow_era(playback: Res<Playback>, catalogue: Res<Catalogue>, mut choices: ResMut<Input<Choices>>) {
    let wanted = if let Playback::Playing(demo) = &*playback { demo.ship_and_era() } else { None };
    let era_now = |ship: &String| catalogue.definitions.ships.get(ship).map(|ship| catalogue.rules_of(ship).era);
    let wanted = wanted.filter(|(ship, era)| choices.demo.is_some() || *era != era_now(ship));
    if choices.demo != wanted {
        choices.demo = wanted;
    }
}
