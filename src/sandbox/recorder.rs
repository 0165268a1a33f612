//! Takes screenshots, and records and replays demos.

use std::{
    cmp::Reverse,
    fs,
    time::{Duration, Instant},
};

use bevy::{
    render::view::screenshot::{Screenshot, ScreenshotCaptured},
    window::PrimaryWindow,
};

use super::{Action, ClipFormat, Dialogs, Export, ToolWindow, prelude::*};
use crate::{
    base::writer::own::NewName,
    engine::{
        capture,
        loading::LiveChoices,
        sim::{self, Tick},
        view::{CameraSettings, Viewpoint},
    },
    model::{demo::Demo, flight::STEPS_PER_SECOND},
};

/// A demo is written out this often while it is flown, so that a crash loses no more than this.
const AUTOSAVE: Duration = Duration::from_millis(250);

/// The most demos that the Capture window lists.
const LISTED: usize = 6;

pub(super) fn plugin(app: &mut App) {
    let systems = (start, replay, follow_era, list_demos).chain();
    app.add_message::<DemoRequest>()
        .init_resource::<Recorder>()
        .add_systems(Update, systems.in_set(SandboxSystems).after(super::session::change_craft))
        .add_systems(Last, keep_recording);
}

#[derive(Message)]
pub(crate) enum DemoRequest {
    /// Replays this demo from its start.
    Replay(Demo),
    /// Moves the replay to this step.
    Seek(u32),
    /// Ends the replay, and lets the user fly on from there.
    TakeOver,
    /// Writes this demo to the output folder.
    Save(Demo),
}

#[derive(Resource, Default)]
pub(crate) struct Recorder {
    /// The newest demos in the output folder, the newest first, while the Capture window is open.
    pub demos: Vec<PathBuf>,
    /// Whether the data has changed since the demo that is being replayed was flown.
    pub is_outdated: bool,
    /// The folder that `demos` lists. It is `None` when the list must be read again.
    listed: Option<PathBuf>,
    /// The names for the demo that is being recorded, and for its clip.
    files: Option<[NewName; 2]>,
    /// The data that it is being flown with.
    data: Option<Catalogue>,
    saved_at: Option<Instant>,
    wants_stop: bool,
}

/// Answers the keys for a screenshot, for starting or stopping a demo, and for starting the scene again.
fn start(
    mut actions: MessageReader<Action>,
    mut workspace: Workspace,
    (mut recorder, mut playback, mut pace): (ResMut<Recorder>, ResMut<Playback>, ResMut<Pace>),
    (page, flown, ghost): (Res<State<Page>>, Option<Flown>, Res<sim::Ghost>),
) {
    // Leaving the page ends a recording. This comes first, since a new recording's page opens only in the next frame.
    recorder.wants_stop |= matches!(&*playback, Playback::Recording { demo, .. } if *page != Page::flying(&demo.scene));
    for action in actions.read() {
        match (action, &*playback) {
            (Action::Screenshot, _) => {
                workspace.dialogs.window = None;
                workspace.commands.spawn(Screenshot::primary_window()).observe(save_screenshot);
            }
            (Action::Demo | Action::Restart, Playback::Recording { .. }) => recorder.wants_stop = true,
            (Action::Demo, _) if flown.is_some() => {
                let mut scene = workspace.stage.scene().clone();
                let Ok(files) =
                    claim_files(&workspace.settings, &scene.ship).map_err(|why| workspace.notices.fail(why))
                else {
                    continue;
                };
                workspace.notices.note(ghost.0.as_ref().map(|_| "A recording leaves the ghost out".to_owned()));
                workspace.dialogs.window = None;
                // A demo starts from rest, with its targets already there.
                for target in &mut scene.targets {
                    target.tick = 0;
                }
                workspace.commands.trigger(StageRequest::Load(scene.clone()));
                workspace.commands.set_state(Page::flying(&scene));
                *playback = Playback::Recording { demo: Demo::flown_in(&workspace.catalogue, scene), zoom: None };
                (recorder.files, recorder.data, pace.paused) = (Some(files), Some(workspace.catalogue.clone()), false);
            }
            (Action::Restart, Playback::Idle) => workspace.commands.trigger(StageRequest::RestartWithTargets),
            (Action::Restart, _) => workspace.commands.trigger(StageRequest::Restart),
            _ => {}
        }
    }
}

/// Names for a demo of `ship` and for its clip, or else why no clip could be made. That is told before the flight.
fn claim_files(settings: &Settings, ship: &str) -> Result<[NewName; 2], String> {
    let format = settings.clip.format;
    if matches!(format, ClipFormat::Mp4 | ClipFormat::WebM) && which::which("ffmpeg").is_err() {
        return Err("A video needs ffmpeg. Install it, or choose GIF under Capture > Clip settings.".to_owned());
    }
    let files = settings.new_outputs(ship, ["demo.toml", &format.extension()]);
    files.map_err(|why| format!("Cannot record in {why}. Choose another folder under File > Data and settings."))
}

/// Saves the part of the window that the panels leave clear.
fn save_screenshot(
    shot: On<ScreenshotCaptured>,
    mut workspace: Workspace,
    viewpoint: Res<Viewpoint>,
    window: Single<&Window, With<PrimaryWindow>>,
) {
    let corner = (viewpoint.area.min * window.scale_factor()).ceil().as_uvec2();
    let size = (viewpoint.area.max * window.scale_factor()).as_uvec2().saturating_sub(corner);
    let pixels = shot.image.clone().try_into_dynamic().map_err(io::Error::other);
    let pixels = pixels.map(|pixels| pixels.crop_imm(corner.x, corner.y, size.x, size.y));
    let png = pixels.and_then(|pixels| capture::png_of(&pixels.into_rgb8().into()));
    workspace.write_output(&workspace.stage.scene().ship.clone(), "png", png);
}

/// Writes out the demo that is being recorded. When the user stops it, or its scene or its ships change, ends it and has
/// its clip made.
fn keep_recording(
    (mut playback, mut recorder, mut notices): (ResMut<Playback>, ResMut<Recorder>, ResMut<Notices>),
    (stage, catalogue, dialogs): (Res<Stage>, Res<Catalogue>, Res<Dialogs>),
    (mut camera_settings, viewpoint): (ResMut<CameraSettings>, Res<Viewpoint>),
    player: Query<&Motion, With<Player>>,
    (mut exits, mut exports): (MessageReader<AppExit>, MessageWriter<Export>),
) {
    let recorder = &mut *recorder;
    let (Playback::Recording { demo, zoom }, Some([file, _])) = (&mut *playback, &recorder.files) else { return };
    // A demo keeps the zoom and the size of the view, but not where a free camera looks.
    camera_settings.free = None;
    *zoom = Some((camera_settings.zoom * 1000.0).round() / 1000.0);
    // A replay flies all of a demo by one version of the data.
    let is_outdated = catalogue.is_changed() && demo.is_outdated_by(&demo.scene.cast(&catalogue));
    if is_outdated {
        notices.say("The recording ends here, since a ship in it has changed");
    } else if catalogue.is_changed() {
        recorder.data = Some(catalogue.clone());
    }
    // A target may join a demo. Any other change of scene ends it.
    if !is_outdated && stage.scene().targets.strip_prefix(&demo.scene.targets[..]).is_some_and(|new| !new.is_empty()) {
        demo.scene.targets.clone_from(&stage.scene().targets);
        demo.record_digest(&demo.scene.cast(&catalogue));
    }
    let is_full = f64::from(demo.ticks / STEPS_PER_SECOND) + 10.0 >= limits::FLIGHT_SECONDS;
    let is_stopped = std::mem::take(&mut recorder.wants_stop) || dialogs.is_quitting || exits.read().count() > 0;
    let is_over = is_stopped || is_outdated || is_full || demo.scene != *stage.scene();
    // A recording may end by a change of page, whose view is not the flight's.
    if !is_over || demo.view.is_none() {
        demo.view = Some(viewpoint.area.size().as_uvec2().clamp(UVec2::ONE, UVec2::splat(limits::VIEW_SIDE)));
    }
    if !is_over && recorder.saved_at.is_some_and(|when| when.elapsed() < AUTOSAVE) {
        return;
    }
    demo.end = player.single().ok().filter(|_| demo.ticks > 0).map(|motion| motion.position);
    recorder.saved_at = Some(Instant::now());
    let saved = file.write(demo.text().as_bytes());
    if is_over || saved.is_err() {
        let has_flight = saved.is_ok() && demo.ticks > 0;
        match saved {
            Ok(()) => notices.say(format!("The flight can be replayed from {}", file.path.shown())),
            failure => notices.wrote(&file.path, failure),
        }
        if let Some(([_, clip], data)) = recorder.files.take().zip(recorder.data.take()).filter(|_| has_flight) {
            exports.write(Export::Recording(Box::new((demo.clone(), data)), clip));
        }
        (recorder.listed, *playback) = (None, Playback::Idle);
    }
}

fn replay(
    mut requests: MessageReader<DemoRequest>,
    mut workspace: Workspace,
    (mut recorder, mut playback, mut pace): (ResMut<Recorder>, ResMut<Playback>, ResMut<Pace>),
    (page, tick): (Res<State<Page>>, Res<Tick>),
) {
    let mut seek_to = None;
    match &*playback {
        Playback::Playing(demo) if *page == Page::Workbench || demo.scene != *workspace.stage.scene() => {
            *playback = Playback::Idle;
        }
        // After an edit, the new version of the ship flies the demo again up to the current step.
        Playback::Playing(demo) if workspace.catalogue.is_changed() => {
            recorder.is_outdated = demo.is_outdated_by(&demo.scene.cast(&workspace.catalogue));
            workspace.commands.trigger(StageRequest::Restart);
            seek_to = Some(tick.0);
        }
        _ => {}
    }
    for request in requests.read() {
        match request {
            DemoRequest::Replay(demo) => {
                let mut demo = demo.clone();
                let Ok(notes) = demo.resolve(&workspace.catalogue).map_err(|why| workspace.notices.fail(why)) else {
                    continue;
                };
                notes.iter().for_each(|note| workspace.notices.fail(format!("Note: {note}")));
                recorder.is_outdated = demo.is_outdated_by(&demo.scene.cast(&workspace.catalogue));
                workspace.commands.trigger(StageRequest::Load(demo.scene.clone()));
                workspace.commands.set_state(Page::flying(&demo.scene));
                (*playback, pace.paused, seek_to) = (Playback::Playing(demo), false, None);
            }
            DemoRequest::Seek(step) => seek_to = Some(*step),
            DemoRequest::TakeOver => {
                (*playback, pace.speed) = (Playback::Idle, 1.0);
                workspace.commands.trigger(StageRequest::TakeOver);
            }
            DemoRequest::Save(demo) => {
                workspace.write_output(&demo.scene.ship, "demo.toml", Ok(demo.text().into()));
                recorder.listed = None;
            }
        }
    }
    if let Some(step) = seek_to.filter(|_| matches!(*playback, Playback::Playing(_))) {
        workspace.commands.queue(move |world: &mut World| sim::seek(world, step));
    }
}

fn list_demos(mut recorder: ResMut<Recorder>, settings: Res<Settings>, dialogs: Res<Dialogs>) {
    let folder = (dialogs.window == Some(ToolWindow::Capture)).then(|| settings.output_folder());
    if recorder.listed != folder {
        let files = folder.iter().flat_map(fs::read_dir).flatten().flatten();
        let mut demos: Vec<_> =
            files.filter(|file| file.file_name().to_string_lossy().ends_with(".demo.toml")).collect();
        demos.sort_by_cached_key(|demo| Reverse(demo.metadata().and_then(|about| about.modified()).ok()));
        (recorder.demos, recorder.listed) = (demos.iter().take(LISTED).map(fs::DirEntry::path).collect(), folder);
    }
}

/// Reads the data by a demo's era while that demo plays. If its ship is of that era anyway, nothing is read again.
fn follow_era(playback: Res<Playback>, catalogue: Res<Catalogue>, mut choices: ResMut<LiveChoices>) {
    let wanted = if let Playback::Playing(demo) = &*playback { demo.ship_and_era() } else { None };
    let era_now = |ship: &String| catalogue.definitions.ships.get(ship).map(|ship| catalogue.rules_of(ship).era);
    let wanted = wanted.filter(|(ship, era)| choices.demo.is_some() || *era != era_now(ship));
    if choices.demo != wanted {
        choices.demo = wanted;
    }
}
