//! `shakedown bench`: fleets that thrust, turn and fire, with one step to each frame and no cap on frames.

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

use super::{Data, Outcome, print, print_json, stats, table, within};
use crate::{
    app,
    demo::{Behaviour, Scene, Target},
    flight::STEP,
    hud::Overlays,
    limits,
    loading::{Loading, Stock},
    sim::{Pace, Pilot, Player, Shot, Stage, TimeRule},
    view::{Framing, Lens, Speakers},
};

const WARM_FRAMES: u32 = 60;
const TIMED_FRAMES: std::ops::RangeInclusive<u32> = 10..=600;

#[derive(clap::Args)]
pub(super) struct Options {
    /// The ships in a scene. Repeat it for several scenes
    #[arg(long, value_name = "N", num_args = 1.., default_values_t = [1, 100, 1000], value_parser = within(1..=limits::SCENE_SHIPS))]
    ships: Vec<usize>,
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
    /// For the whole run so far. Only Linux says.
    peak_rss_mb: Option<f64>,
    frames: u32,
    shots_in_flight: usize,
}

#[derive(Resource)]
struct Programme {
    /// The first is the one running.
    scenes: Vec<Scene>,
    longest: Duration,
    frame: u32,
    began: Instant,
    results: Sender<Timing>,
}

pub(super) fn run(data: &Data, options: &Options) -> Outcome {
    let (catalogue, _) = data.read(&[])?;
    let ship = if catalogue.has_craft("Llama") { "Llama".to_owned() } else { catalogue.any_craft(None) };
    let fit = stats::with_outfits(&catalogue, &ship, &vec!["Laser Cannon MK1".to_owned(); 2]).unwrap_or_default();
    let scene = |&ships: &usize| {
        // A ship alone shoots at a mark just out of sight.
        let mark = (ships == 1).then(|| Target {
            ship: ship.clone(),
            behaviour: Behaviour::Still,
            at: DVec2::Y * 430.0,
            tick: 0,
        });
        Scene { fleet: ships - 1, fit: fit.clone(), targets: mark.into_iter().collect(), ..Scene::of(&ship) }
    };
    let (scenes, (results, timings)): (Vec<Scene>, _) = (options.ships.iter().map(scene).collect(), channel());
    app::with_graphics(|| {
        let window = Window {
            title: "Shakedown bench".to_owned(),
            resolution: [1280, 720].into(),
            present_mode: PresentMode::AutoNoVsync,
            ..default()
        };
        app::windowed(catalogue.clone(), window)
            .insert_resource(Stage::new(scenes[0].clone()))
            .insert_resource(Programme {
                scenes,
                longest: Duration::from_secs_f64(options.seconds),
                frame: 0,
                began: Instant::now(),
                results,
            })
            .insert_resource(WinitSettings::continuous())
            .insert_resource(TimeUpdateStrategy::ManualDuration(STEP))
            .insert_resource(Pace { rule: TimeRule::Off, ..default() })
            .insert_resource(Lens { framing: Framing::Fixed, ..default() })
            .insert_resource(Overlays { gauges: true, ..default() })
            .add_systems(Startup, |mut speakers: ResMut<Speakers>| speakers.volume = 0.0)
            .add_systems(
                Update,
                (|mut exit: MessageWriter<AppExit>| {
                    exit.write(AppExit::Success);
                })
                .run_if(on_message::<WindowCloseRequested>),
            )
            .add_systems(Last, time_frames.run_if(in_state(Loading::Done)))
            .run()
    })?;
    let timings: Vec<Timing> = timings.try_iter().collect();
    if timings.len() < options.ships.len() {
        return Err("the window closed before every scene was timed".to_owned().into());
    } else if options.json {
        return print_json(&serde_json::json!({ "ship": ship, "frames": timings }));
    }
    let row = |timing: &Timing| {
        [
            timing.ships.to_string(),
            format!("{:.1}", timing.mean_frame_ms),
            timing.peak_rss_mb.map_or("-".to_owned(), |peak| format!("{peak:.0}")),
        ]
    };
    print(table(
        &std::iter::once(["ships", "ms a frame", "peak MB"].map(str::to_owned))
            .chain(timings.iter().map(row))
            .collect::<Vec<_>>(),
        ..,
    ))
}

fn time_frames(
    mut programme: ResMut<Programme>,
    mut stage: ResMut<Stage>,
    mut player: Single<&mut Pilot, With<Player>>,
    shots: Query<&Shot>,
    stock: Res<Stock>,
    mut exit: MessageWriter<AppExit>,
) {
    player.set_if_neq(Pilot::Drill { home: DVec2::ZERO, neighbour: None });
    programme.frame = if stock.is_loading() { 0 } else { programme.frame + 1 };
    if programme.frame <= WARM_FRAMES {
        programme.began = Instant::now();
    }
    let frames = programme.frame.saturating_sub(WARM_FRAMES);
    let elapsed = programme.began.elapsed();
    if programme.scenes.is_empty()
        || frames < *TIMED_FRAMES.start()
        || (frames < *TIMED_FRAMES.end() && elapsed < programme.longest)
    {
        return;
    }
    let ships = programme.scenes.remove(0).fleet + 1;
    let timing = Timing {
        ships,
        mean_frame_ms: 1e3 * elapsed.as_secs_f64() / f64::from(frames),
        peak_rss_mb: peak_rss_mb(),
        frames,
        shots_in_flight: shots.count(),
    };
    match (programme.results.send(timing), programme.scenes.first()) {
        (Ok(()), Some(next)) => {
            *stage = Stage::new(next.clone());
            programme.frame = 0;
        }
        _ => {
            exit.write(AppExit::Success);
        }
    }
}

fn peak_rss_mb() -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    Some(status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse::<f64>().ok()? / 1024.0)
}
