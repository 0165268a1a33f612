//! The simulation: ships as entities, advanced one fixed step at a time. It knows no renderer.
//!
//! A step depends on nothing but the world and [`StepLength`], so the same steps give the same
//! flight at any frame rate, in a window or not.

mod aiming;
mod beams;
mod build;
mod clock;
mod combat;
mod cooldown;
mod craft;
mod cues;
mod damage;
mod duel;
mod effects;
mod engines;
mod guns;
mod pilot;
mod playback;
mod point_defence;
mod power;
mod range_stats;
mod referee;
mod scripts;
mod shots;
mod stage;
mod test_flight;
#[cfg(test)]
mod tests;
mod trails;
pub(crate) mod transforms;
pub(crate) mod trials;
mod wrecks;

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use bevy::{
    ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel, SingleThreadedExecutor},
    prelude::*,
};

pub use build::CraftNotFound;
pub(crate) use clock::{Pace, TimeRule};
pub(crate) use cooldown::Cooling;
pub(crate) use craft::{Built, GroundVehicle, HullHeat, Previous, Rated, Spacecraft};
pub use craft::{Craft, Energy, Health, Mass, Mount, Side, Slot, Speed, Thrust, Turn};
pub(crate) use damage::SoundEvent;
pub(crate) use duel::{Duel, Fought, Wing};
use effects::Unseen;
pub(crate) use effects::{Effect, EffectKind};
pub(crate) use engines::Engine;
pub(crate) use guns::Armed;
pub use guns::Fired;
pub(crate) use pilot::{AimsAt, Latching, Pilot};
pub(crate) use playback::{Playback, Tape, seek};
pub(crate) use power::Switched;
pub(crate) use range_stats::RangeStats;
pub(crate) use referee::{Contestant, Referee, condition};
pub(crate) use scripts::{Lua, Scripted};
pub(crate) use shots::Shot;
pub use stage::Player;
pub(crate) use stage::{Ghost, Space, Stage, StageRequest};
pub(crate) use test_flight::TestFlight;
pub use trails::TrailEmitter;
pub(crate) use transforms::Between;

use crate::model::flight::{Controls, Motion, STEP};

/// Flies every [`Craft`] by the game's rules, sixty steps to the game second. It needs no renderer.
///
/// Ships are built from the [`Catalogue`](crate::Catalogue) resource, and refitted in place when it changes.
///
/// It sets Bevy's fixed timestep to one step. While there is a [`Player`], it multiplies the speed of virtual time by
/// that ship's `time_mod`. The app may pause virtual time or change its speed, and that stays so.
pub struct SimulationPlugin;

impl Plugin for SimulationPlugin {
    fn build(&self, app: &mut App) {
        for label in [Prepare.intern(), Step.intern()] {
            app.edit_schedule(label, |schedule| {
                // The systems are too small to gain from threads, and an order left to chance would spoil replays.
                schedule.set_executor(SingleThreadedExecutor::new());
                schedule
                    .set_build_settings(ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..default() });
            });
        }
        use StepSystems::{Aftermath, Cast, Count, Demo, Fire, Move, Recover, Steer, Strike, Switch, Update};
        app.init_resource::<StepLength>()
            .init_resource::<Tick>()
            .init_resource::<Cancel>()
            .configure_sets(Prepare, (PrepareSystems::Stage, PrepareSystems::Build, PrepareSystems::Start).chain())
            .configure_sets(
                Step,
                (Cast, Demo, Steer, Switch, Strike, Count, Fire, Recover, Move, Update, Aftermath).chain(),
            )
            .configure_sets(Step, (Cast.run_if(has_casting_to_do), Demo.run_if(not(resource_exists::<Unseen>))))
            .add_systems(RunFixedMainLoop, prepare.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop))
            .add_systems(FixedUpdate, step.run_if(may_step))
            .add_systems(Step, prepare.in_set(Cast))
            .add_systems(Step, count_step.after(Aftermath))
            .add_plugins((clock::plugin, stage::plugin, build::plugin, playback::plugin, pilot::plugin, power::plugin))
            .add_plugins((shots::plugin, beams::plugin, damage::plugin, guns::plugin, engines::plugin))
            .add_plugins((
                aiming::plugin,
                point_defence::plugin,
                wrecks::plugin,
                cooldown::plugin,
                scripts::plugin,
                cues::plugin,
                combat::plugin,
                referee::plugin,
            ))
            .add_plugins((trails::plugin, effects::plugin, range_stats::plugin, transforms::plugin, register_types));
    }
}

fn register_types(app: &mut App) {
    // A test flight is a bare world, with no registry.
    if app.world().contains_resource::<AppTypeRegistry>() {
        app.register_type::<(Craft, Player, Controls, Motion, Side, Mass, Thrust, Turn, Speed, Energy, Health)>()
            .register_type::<(Slot, Fired, CraftNotFound)>()
            .register_type::<Mount>()
            .register_type::<TrailEmitter>();
    }
}

/// With no stage, only a new craft or a script leaves anything to prepare. Looking for work would be a tenth of a bout.
fn has_casting_to_do(unseen: Option<Res<Unseen>>, new: Query<(), Changed<Craft>>, cues: Res<scripts::Cues>) -> bool {
    unseen.is_none() || !new.is_empty() || !cues.is_empty()
}

fn count_step(mut tick: ResMut<Tick>) {
    tick.0 = tick.0.saturating_add(1);
}

/// A world that has the simulation and nothing else, to be stepped by hand.
fn bare_world() -> World {
    let mut app = App::empty();
    app.add_plugins(SimulationPlugin);
    std::mem::take(app.world_mut())
}

fn may_step(pace: Res<Pace>, playback: Res<Playback>, tick: Res<Tick>, cancel: Res<Cancel>) -> bool {
    !pace.paused && !playback.is_over(tick.0) && !cancel.is_set()
}

/// Lets another thread stop a long run of steps.
#[derive(Resource, Clone, Default)]
pub(crate) struct Cancel(Arc<AtomicBool>);

impl Cancel {
    pub fn set(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }
}

/// Brings the entities up to date with the scene and the data. It runs every frame, paused or not, and before each step.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Prepare;

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
enum PrepareSystems {
    Stage,
    Build,
    /// The scripts of what has been built start.
    Start,
}

/// One fixed step. It is a schedule of its own so that seeking and trials can run it without a clock.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Step;

/// In the order of a frame of the game.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
enum StepSystems {
    /// The scene's crafts appear, and are built.
    Cast,
    /// Demos write the player's controls, or note them down.
    Demo,
    /// Autopilots write the others'.
    Steer,
    Switch,
    /// Shots and beams that are already out do their work.
    Strike,
    /// The harm is counted, and wrecks are seen to.
    Count,
    Fire,
    /// Timers, heat, energy and health.
    Recover,
    Move,
    /// Scripts' `update`.
    Update,
    Aftermath,
}

/// The game seconds in a step.
#[derive(Resource, Clone, Copy)]
struct StepLength(f64);

impl Default for StepLength {
    fn default() -> Self {
        Self(STEP.as_secs_f64())
    }
}

/// Steps since the scene was staged.
#[derive(Resource, Clone, Copy, Default)]
pub(crate) struct Tick(pub u32);

impl Tick {
    pub fn seconds(self) -> f64 {
        f64::from(self.0) * STEP.as_secs_f64()
    }
}

pub(crate) fn prepare(world: &mut World) {
    world.run_schedule(Prepare);
}

pub(crate) fn step(world: &mut World) {
    world.run_schedule(Step);
}
