//! `shakedown bench`: times frames of fleets that thrust, turn and fire. Each frame is one step, and there is no vsync.

use std::{
    sync::mpsc::{Sender, channel},
    time::{Duration, Instant},
};

use bevy::{
    math::DVec2,
    prelude::*,
    time::TimeUpdateStrategy,
    window::{PresentMode, WindowCloseRequested},
    winit::WinitSettings,
};
use serde::Serialize;

use super::{entrants::with_outfits, prelude::*};
use crate::{
    engine::{
        app,
        hud::Overlays,
        loading::{ArtStore, DataState},
        sim::{Pace, Pilot, Player, Shot, StageRequest, TimeRule},
        view::{CameraSettings, Framing, Speakers},
    },
    model::{
        demo::{Behaviour, Scene, Target},
        flight::STEP,
    },
};

/// The frames that are left untimed after a scene's art has loaded.
const WARM_FRAMES: u32 = 60;
/// The fewest and the most frames that a scene is timed for.
const TIMED_FRAMES: std::ops::RangeInclusive<u32> = 10..=600;
/// A ship of the built-in fleet that is a model, and whose trails have a shader.
const MODEL: &str = "Skua Raider";

#[derive(clap::Args)]
pub(super) struct Options {
    /// The ships in a scene. Repeat it for several scenes [default: 1, 100 and 1000, and then 100 models]
    #[arg(long, value_name = "N", num_args = 1.., value_parser = within(1..=limits::SCENE_SHIPS))]
    ships: Vec<usize>,
    /// The ships in a scene of lit models, whose trails have a shader. Repeat it for several scenes
    #[arg(long, value_name = "N", num_args = 1.., value_parser = within(1..=limits::SCENE_SHIPS))]
    models: Vec<usize>,
    /// The longest that a scene is timed for
    #[arg(long, default_value_t = 10.0, value_parser = within(0.1..=limits::FLIGHT_SECONDS))]
    seconds: f64,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

#[derive(Serialize)]
struct Timing {
    ships: usize,
    mean_frame_ms: f64,
    /// The peak of the whole run so far. It is known only on Linux.
    peak_rss_mb: Option<f64>,
    frames: u32,
    shots_in_flight: usize,
}

#[derive(Resource)]
struct Benchmark {
    /// The scenes that are still to be timed, starting with the current one.
    scenes: Vec<Scene>,
    longest: Duration,
    frame: u32,
    began: Instant,
    results: Sender<Timing>,
}

pub(super) fn run(data: &Data, options: &Options) -> Outcome {
    let catalogue = data.read(&[])?;
    // With the game's data, this is the ship and the fit that `tests/oracle/peer-bench` times in the game itself.
    let ship = if catalogue.has_craft("Llama") { "Llama".to_owned() } else { catalogue.any_craft(None) };
    let armed = |ship: &str, gun: &str, guns: usize, ships: usize| {
        let fit = with_outfits(&catalogue, ship, default(), &vec![gun.to_owned(); guns]).unwrap_or_default();
        Scene { fit, ..fleet_of(ship, ships) }
    };
    let (sprites, models) = match (&options.ships[..], &options.models[..]) {
        ([], []) => (&[1, 100, 1000][..], &[100][..]),
        given => given,
    };
    let mut scenes = Vec::from_iter(sprites.iter().map(|&ships| armed(&ship, "Laser Cannon MK1", 2, ships)));
    // The model's own beams would hide it, and would take much of the time.
    scenes.extend(models.iter().map(|&ships| armed(MODEL, "Pulse Cannon", 3, ships)));
    let flown = scenes.iter().map(|scene| blueprint(&catalogue, &scene.ship, &scene.fit, Aids::ALL));
    let basis = Basis::of_flight(flown.collect::<Result<Vec<_>, _>>()?.iter().map(|blueprint| &**blueprint));
    let (results, timings) = channel();
    let window = Window {
        title: "Shakedown bench".to_owned(),
        resolution: [1280, 720].into(),
        present_mode: PresentMode::AutoNoVsync,
        ..default()
    };
    let mut app = app::windowed(catalogue, window)?;
    app.world_mut().trigger(StageRequest::Load(scenes[0].clone()));
    let longest = Duration::from_secs_f64(options.seconds);
    app.insert_resource(Benchmark { scenes, longest, frame: 0, began: Instant::now(), results })
        .insert_resource(WinitSettings::continuous())
        .insert_resource(TimeUpdateStrategy::ManualDuration(STEP))
        .insert_resource(Pace { rule: TimeRule::Off, ..default() })
        .insert_resource(CameraSettings { framing: Framing::Fixed, ..default() })
        .insert_resource(Overlays { gauges: true, ..default() })
        .add_systems(Startup, |mut speakers: ResMut<Speakers>| speakers.volume = 0.0)
        .add_systems(Update, quit.run_if(on_message::<WindowCloseRequested>))
        .add_systems(Last, time_frames.run_if(not(in_state(DataState::Loading))))
        .run();
    let timings: Vec<Timing> = timings.try_iter().collect();
    if timings.len() < sprites.len() + models.len() {
        return Err("the window closed before every scene was timed".into());
    }
    let (frames, models) = timings.split_at(sprites.len());
    if options.json {
        let report = serde_json::json!({ "ship": ship, "frames": frames, "models": models });
        return Ok(Answer::new(Body::json(report), basis));
    }
    let row = |timing: &Timing, kind: &str| {
        let peak = timing.peak_rss_mb.map_or("-".to_owned(), |peak| format!("{peak:.0}"));
        [format!("{}{kind}", timing.ships), format!("{:.1}", timing.mean_frame_ms), peak]
    };
    let rows = frames.iter().map(|timing| row(timing, "")).chain(models.iter().map(|timing| row(timing, " models")));
    Ok(Answer::new(Body::Text(headed(["ships", "ms a frame", "peak MB"], rows, 0)), basis))
}

fn fleet_of(ship: &str, ships: usize) -> Scene {
    // A ship with no fleet needs something to shoot at, so it gets a target just off the screen.
    let target = Target { ship: ship.to_owned(), behaviour: Behaviour::Still, at: DVec2::Y * 430.0, tick: 0 };
    Scene { fleet: ships - 1, targets: Vec::from_iter((ships == 1).then_some(target)), ..Scene::of(ship) }
}

fn quit(mut exit: MessageWriter<AppExit>) {
    exit.write(AppExit::Success);
}

fn time_frames(
    mut benchmark: ResMut<Benchmark>,
    mut commands: Commands,
    mut player: Single<&mut Pilot, With<Player>>,
    shots: Query<&Shot>,
    art_store: Res<ArtStore>,
    exit: MessageWriter<AppExit>,
) {
    player.set_if_neq(Pilot::Drill { home: DVec2::ZERO, neighbour: None });
    benchmark.frame = if art_store.is_loading() { 0 } else { benchmark.frame + 1 };
    if benchmark.frame <= WARM_FRAMES {
        benchmark.began = Instant::now();
    }
    let frames = benchmark.frame.saturating_sub(WARM_FRAMES);
    let elapsed = benchmark.began.elapsed();
    let is_done = frames >= *TIMED_FRAMES.end() || (frames >= *TIMED_FRAMES.start() && elapsed >= benchmark.longest);
    if !is_done || benchmark.scenes.is_empty() {
        return;
    }
    let ships = benchmark.scenes.remove(0).fleet + 1;
    let timing = Timing {
        ships,
        mean_frame_ms: 1e3 * elapsed.as_secs_f64() / f64::from(frames),
        peak_rss_mb: peak_rss_mb(),
        frames,
        shots_in_flight: shots.count(),
    };
    match (benchmark.results.send(timing), benchmark.scenes.first()) {
        (Ok(()), Some(next)) => {
            commands.trigger(StageRequest::Load(next.clone()));
            benchmark.frame = 0;
        }
        _ => quit(exit),
    }
}

fn peak_rss_mb() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
}
