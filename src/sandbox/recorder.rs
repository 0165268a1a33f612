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
    capture,
    catalogue::Catalogue,
    demo::{self, Demo},
    flight::{Motion, STEPS_PER_SECOND},
    limits,
    sim::{self, Built, Pace, Player, Stage, Tape, Tick},
    view::Lens,
};

/// A demo is written out this often while it is flown, so that a crash loses no more than this.
const AUTOSAVE: Duration = Duration::from_millis(250);

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Seek>()
        .init_resource::<Recorder>()
        .add_systems(Update, (start, replay).chain().in_set(SandboxSystems).after(super::session::act))
        .add_systems(Last, keep_recording);
}

/// Asks a replay to go to this step.
#[derive(Message)]
pub(crate) struct Seek(pub u32);

#[derive(Resource, Default)]
pub(crate) struct Recorder {
    /// The demo being recorded, or the last that was.
    pub file: Option<PathBuf>,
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
    (mut tape, mut stage, mut page, mut pace): (ResMut<Tape>, ResMut<Stage>, ResMut<Page>, ResMut<Pace>),
    (mut recorder, settings): (ResMut<Recorder>, Res<Settings>),
    player: Query<&Built, With<Player>>,
) {
    for action in actions.read() {
        match (action, &*tape, player.single()) {
            (Action::Screenshot, ..) => {
                let path = settings.output_path(&stage.scene.ship, "png");
                commands.spawn(Screenshot::primary_window()).observe(
                    move |shot: On<ScreenshotCaptured>, mut notices: ResMut<Notices>| {
                        let pixels = shot.image.clone().try_into_dynamic().map_err(io::Error::other);
                        notices.wrote(
                            &path,
                            pixels.and_then(|pixels| capture::write_png(&path, &pixels.into_rgb8().into())),
                        );
                    },
                );
            }
            (Action::Demo | Action::Restart, Tape::Recording { .. }, _) => recorder.wants_stop = true,
            (Action::Demo, _, Ok(blueprint)) => {
                // A demo starts from rest, with its targets already there.
                for target in &mut stage.scene.targets {
                    target.tick = 0;
                }
                *stage = Stage::new(stage.scene.clone());
                *tape =
                    Tape::Recording { demo: Demo::new(stage.scene.clone(), Some(demo::digest(blueprint))), zoom: None };
                recorder.file = Some(settings.output_path(&stage.scene.ship, "demo.toml"));
                *page = Page::Fly;
                pace.paused = false;
            }
            (Action::Restart, playing, _) => {
                for target in stage.scene.targets.iter_mut().filter(|_| matches!(playing, Tape::Idle)) {
                    target.tick = 0;
                }
                stage.restart();
            }
            _ => {}
        }
    }
}

fn keep_recording(
    (mut tape, mut recorder, mut notices): (ResMut<Tape>, ResMut<Recorder>, ResMut<Notices>),
    (stage, lens, page): (Res<Stage>, Res<Lens>, Res<Page>),
    player: Query<&Motion, With<Player>>,
    mut exits: MessageReader<AppExit>,
) {
    let (Tape::Recording { demo, zoom }, Some(path)) = (&mut *tape, recorder.file.clone()) else { return };
    *zoom = Some((lens.zoom * 1000.0).round() / 1000.0);
    // A target may join a demo. Any other change of scene ends it.
    if stage.scene.targets.starts_with(&demo.scene.targets) {
        demo.scene.targets.clone_from(&stage.scene.targets);
    }
    let is_full = f64::from(demo.ticks / STEPS_PER_SECOND) + 10.0 >= limits::FLIGHT_SECONDS;
    let is_over = std::mem::take(&mut recorder.wants_stop)
        || demo.scene != stage.scene
        || *page != Page::Fly
        || is_full
        || exits.read().count() > 0;
    if !is_over && recorder.saved_at.is_some_and(|when| when.elapsed() < AUTOSAVE) {
        return;
    }
    demo.end = player.single().ok().filter(|_| demo.ticks > 0).map(|motion| motion.position);
    recorder.saved_at = Some(Instant::now());
    let saved = demo.save(&path);
    if is_over || saved.is_err() {
        notices.wrote(&path, saved);
        *tape = Tape::Idle;
    }
}

fn replay(
    mut commands: Commands,
    mut seeks: MessageReader<Seek>,
    (mut recorder, mut tape, mut stage, mut page, mut pace): (
        ResMut<Recorder>,
        ResMut<Tape>,
        ResMut<Stage>,
        ResMut<Page>,
        ResMut<Pace>,
    ),
    (catalogue, mut notices, tick): (Res<Catalogue>, ResMut<Notices>, Res<Tick>),
) {
    // After an edit, the flight so far is flown again by the new ship.
    let is_stale = catalogue.is_changed() && matches!(*tape, Tape::Playing(_));
    if let Some(mut demo) = recorder.cued.take() {
        match demo.resolve(&catalogue) {
            Ok(()) => {
                *stage = Stage::new(demo.scene.clone());
                *tape = Tape::Playing(demo);
                *page = Page::Fly;
                pace.paused = false;
            }
            Err(why) => notices.fail(why),
        }
    } else if matches!(&*tape, Tape::Playing(demo) if *page == Page::Workbench || demo.scene != stage.scene) {
        *tape = Tape::Idle;
    } else if let Some(to) = seeks.read().last().map(|seek| seek.0).or(is_stale.then_some(tick.0)) {
        if is_stale {
            stage.restart();
        }
        commands.queue(move |world: &mut World| sim::seek(world, to));
    }
}
