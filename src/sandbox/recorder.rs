//! Screenshots, recording and replaying demos, and exporting them.

use std::{
    ffi::OsString,
    io::{self, Read},
    path::PathBuf,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use bevy::{
    prelude::*,
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
};
use tempfile::TempPath;

use super::{Action, Notices, Page, SandboxSystems, Settings};
use crate::{
    capture,
    catalogue::Catalogue,
    demo::{self, Demo},
    flight::{Motion, STEPS_PER_SECOND},
    layers::Role,
    limits,
    sim::{self, Built, Pace, Player, Stage, Tape, Tick},
    view::Lens,
};

/// A demo is written out this often while it is flown, so that a crash loses no more than this.
const AUTOSAVE: Duration = Duration::from_millis(250);

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Export>()
        .add_message::<Seek>()
        .init_resource::<Recorder>()
        .add_systems(Update, (start, replay, export, watch_exports).chain().in_set(SandboxSystems))
        .add_systems(Last, keep_recording);
}

/// Asks a replay to go to this step.
#[derive(Message)]
pub(crate) struct Seek(pub u32);

/// Asks for something to be rendered to a file, by another run of this program so that the window carries on.
#[derive(Message)]
pub(crate) enum Export {
    /// The demo being replayed, or else the showcase, as a file with this extension.
    Clip(&'static str),
    LineUp(Vec<String>),
}

#[derive(Resource, Default)]
pub(crate) struct Recorder {
    /// The demo being recorded, or the last that was.
    pub file: Option<PathBuf>,
    saved_at: Option<Instant>,
    wants_stop: bool,
    cued: Option<Demo>,
    exports: Vec<Job>,
}

struct Job {
    process: Child,
    output: PathBuf,
    _demo: TempPath,
}

impl Recorder {
    /// Replays `demo` from its start.
    pub fn cue(&mut self, demo: Demo) {
        self.cued = Some(demo);
    }

    pub fn is_exporting(&self) -> bool {
        !self.exports.is_empty()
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
                stage.scene.targets.iter_mut().for_each(|target| target.tick = 0);
                *stage = Stage::new(stage.scene.clone());
                *tape =
                    Tape::Recording { demo: Demo::new(stage.scene.clone(), Some(demo::digest(blueprint))), zoom: None };
                (recorder.file, *page, pace.paused) =
                    (Some(settings.output_path(&stage.scene.ship, "demo.toml")), Page::Fly, false);
            }
            (Action::Restart, playing, _) => {
                stage
                    .scene
                    .targets
                    .iter_mut()
                    .filter(|_| matches!(playing, Tape::Idle))
                    .for_each(|target| target.tick = 0);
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
    (demo.end, recorder.saved_at) =
        (player.single().ok().filter(|_| demo.ticks > 0).map(|motion| motion.position), Some(Instant::now()));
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
                (*stage, *tape, *page, pace.paused) =
                    (Stage::new(demo.scene.clone()), Tape::Playing(demo), Page::Fly, false)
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

fn export(
    mut asked: MessageReader<Export>,
    (mut recorder, mut notices): (ResMut<Recorder>, ResMut<Notices>),
    (catalogue, settings, stage, tape, pace): (Res<Catalogue>, Res<Settings>, Res<Stage>, Res<Tape>, Res<Pace>),
) {
    for export in asked.read() {
        let launch = || -> io::Result<Job> {
            let (mut command, file) =
                (Command::new(std::env::current_exe()?), tempfile::NamedTempFile::new()?.into_temp_path());
            let (output, ships) = match export {
                Export::Clip(extension) => {
                    if let Tape::Playing(demo) = &*tape {
                        demo.save(&file)?;
                    }
                    command.args(["record", "--time-mod", &format!("{:?}", pace.rule).to_lowercase()]);
                    command
                        .args(
                            matches!(*tape, Tape::Playing(_))
                                .then(|| ["--demo".as_ref(), file.as_os_str()])
                                .into_iter()
                                .flatten(),
                        )
                        .arg("-o");
                    (settings.output_path(&stage.scene.ship, extension), std::slice::from_ref(&stage.scene.ship))
                }
                Export::LineUp(names) => {
                    command.args(["compare", "--line-up"]);
                    (settings.output_path("line-up", "png"), names.as_slice())
                }
            };
            command.arg(&output).args(data_arguments(&catalogue)).arg("--").args(ships);
            Ok(Job {
                process: command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::piped()).spawn()?,
                output,
                _demo: file,
            })
        };
        match launch() {
            Ok(job) => {
                notices.say(format!("Exporting {} from the saved files", job.output.display()));
                recorder.exports.push(job);
            }
            Err(error) => notices.fail(format!("Cannot export: {error}")),
        }
    }
}

/// The arguments that open the same layers again.
fn data_arguments(catalogue: &Catalogue) -> Vec<OsString> {
    let layers = catalogue.layers.iter().filter(|layer| layer.role != Role::BuiltIn);
    let places = layers.flat_map(|layer| {
        [if layer.role == Role::File { "--open" } else { "--data" }.into(), layer.place.clone().into()]
    });
    places.chain(catalogue.chosen_era().into_iter().flat_map(|era| ["--era".into(), era.to_string().into()])).collect()
}

fn watch_exports(mut recorder: ResMut<Recorder>, mut notices: ResMut<Notices>) {
    recorder.exports.retain_mut(|job| {
        let Ok(Some(status)) = job.process.try_wait() else { return true };
        let mut said = String::new();
        job.process.stderr.iter_mut().for_each(|stderr| _ = stderr.read_to_string(&mut said));
        let cause = said.lines().last().unwrap_or("the export was stopped");
        notices.wrote(&job.output, if status.success() { Ok(()) } else { Err(io::Error::other(cause)) });
        false
    });
}
