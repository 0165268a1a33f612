//! Stops drawing the window while nothing in it would change, to save power. Input and saved files wake it.

use std::time::Duration;

use bevy::{
    ecs::{message::signal_message_update_system, system::SystemParam},
    window::{PrimaryWindow, WindowEvent, WindowFocused},
    winit::{UpdateMode, WinitSettings},
};

use super::{Findings, Job, prelude::*};
use crate::engine::{
    loading::{ArtStore, DataFiles, DataState, LiveLayers},
    sim::{Armed, Effect, Energy, Engine, Health, Pilot, Shot, Tick, TrailEmitter},
};

/// The number of frames drawn after the last change, so that loads can finish and layouts settle.
const SETTLING: u32 = 8;
/// A resting window still runs a frame this often, to notice finished exports and remove expired notices.
const HEARTBEAT: Duration = Duration::from_secs(2);

pub(super) fn plugin(app: &mut App) {
    // Bevy drops old messages only after a fixed step. With time stopped they would pile up, and one stale
    // `RequestRedraw` among them would keep the window drawing for ever.
    app.init_resource::<Idle>().add_systems(Last, (rest, signal_message_update_system));
}

#[derive(Resource, Default)]
pub(crate) struct Idle {
    /// The number of frames since anything last changed.
    frames: u32,
    /// Whether some long work has asked, in this frame, to be looked in on.
    has_slow_work: bool,
    /// With no window manager a window may never get focus, and must not count as being in the background.
    has_had_focus: bool,
    pub is_in_background: bool,
}

impl Idle {
    /// Keeps the window drawing for a few more frames.
    pub fn keep_awake(&mut self) {
        self.frames = 0;
    }

    /// Has a resting window draw a few frames a second. Drawing them all would take a core from the work.
    pub fn look_in_soon(&mut self) {
        self.has_slow_work = true;
    }

    /// Polls `job`, and keeps the window drawing while it runs, so that its progress and its result show at once.
    pub fn wait_for<T: Send + 'static>(&mut self, job: &mut Job<T>) -> Option<T> {
        if job.is_running() {
            self.keep_awake();
        }
        job.poll()
    }
}

#[derive(SystemParam)]
struct Activity<'w, 's> {
    crafts: Query<
        'w,
        's,
        (&'static Motion, &'static Controls, &'static Pilot, &'static Engine, &'static Energy, &'static Health),
    >,
    guns: Query<'w, 's, &'static Armed>,
    emitters: Query<'w, 's, &'static TrailEmitter>,
    shots_and_effects: Query<'w, 's, (), Or<(With<Shot>, With<Effect>)>>,
    gamepads: Query<'w, 's, (), With<Gamepad>>,
    playback: Res<'w, Playback>,
    tick: Res<'w, Tick>,
}

impl Activity<'_, '_> {
    /// Whether another step would show any difference.
    fn is_changing(&self) -> bool {
        if !matches!(*self.playback, Playback::Idle) {
            return !self.playback.is_over(self.tick.0);
        }
        let is_cycling = |armed: &Armed| {
            armed.timer > 0.0 || armed.burn.is_some() || armed.ammo < armed.rating.capacity || armed.heat.share() > 0.05
        };
        let is_moving = self.crafts.iter().any(|(motion, held, pilot, engine, energy, health)| {
            let is_recharging = energy.level < 0.995 * energy.max
                || health.vitals.shield < health.vitals.shield_max
                || !health.is_alive();
            let is_driven = *held != Controls { aim: held.aim, target: held.target, ..default() }
                || matches!(pilot, Pilot::Stand { spin } if *spin != 0.0);
            is_recharging || is_driven || motion.velocity.length() > 0.01 || engine.glow > 0.0 || engine.bank != 0.0
        });
        is_moving
            || !self.shots_and_effects.is_empty()
            || self.guns.iter().any(is_cycling)
            || self.emitters.iter().any(|emitter| emitter.wake.is_spread())
    }
}

/// Stops the simulation and lets winit sleep, once nothing has changed for `SETTLING` frames.
fn rest(
    (mut idle, mut winit, mut pace): (ResMut<Idle>, ResMut<WinitSettings>, ResMut<Pace>),
    (mut events, mut focus): (MessageReader<WindowEvent>, MessageReader<WindowFocused>),
    window: Single<&Window, With<PrimaryWindow>>,
    activity: Activity,
    (page, stage, catalogue): (Res<State<Page>>, Res<Stage>, Res<Catalogue>),
    (loading, files, layers): (Res<State<DataState>>, Res<DataFiles>, Res<LiveLayers>),
    (art_store, findings): (Res<ArtStore>, Res<Findings>),
) {
    idle.has_had_focus |= focus.read().any(|event| event.focused);
    idle.is_in_background = idle.has_had_focus && !window.focused;
    let may_run = !idle.is_in_background && page.shows_scene() && !pace.paused;
    let is_working = *loading.get() == DataState::Loading
        || !files.is_up_to_date(&layers)
        || art_store.is_loading()
        || findings.is_busy();
    let has_new_data = stage.is_changed() || catalogue.is_changed();
    let has_input = events.read().filter(|event| !matches!(event, WindowEvent::MouseMotion(_))).count() > 0;
    idle.frames = if is_working || has_new_data || has_input || (may_run && activity.is_changing()) {
        0
    } else {
        idle.frames.saturating_add(1)
    };
    let is_resting = idle.frames > SETTLING;
    pace.asleep = is_resting || !may_run;
    // A gamepad raises no window event, so while one is connected the window wakes often to poll it.
    let wait = if activity.gamepads.is_empty() || idle.is_in_background { HEARTBEAT } else { HEARTBEAT / 16 };
    let wait = if std::mem::take(&mut idle.has_slow_work) { wait.min(HEARTBEAT / 8) } else { wait };
    let mode = if is_resting { UpdateMode::reactive_low_power(wait) } else { UpdateMode::Continuous };
    *winit = WinitSettings { focused_mode: mode, unfocused_mode: mode };
}
