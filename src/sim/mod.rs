//! The simulation: ships as entities, advanced one fixed step at a time. It knows no renderer.
//!
//! A step depends on nothing but the world and [`StepLength`], so the same steps give the same
//! flight at any frame rate, in a window or not.

mod beams;
mod clock;
mod craft;
mod damage;
mod effects;
mod engines;
mod guns;
mod pilot;
mod power;
mod rig;
mod shots;
mod stage;
mod tally;
mod tape;
#[cfg(test)]
mod tests;
mod trails;
pub(crate) mod trials;

use bevy::{
    ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel, SingleThreadedExecutor},
    prelude::*,
};

pub(crate) use clock::{Pace, TimeRule};
pub use craft::Craft;
pub(crate) use craft::{
    Built, Energy, Health, HullHeat, Mass, Mount, Previous, Side, Slot, Speed, Thrust, TimeMod, Turn,
};
pub(crate) use damage::Noise;
pub(crate) use effects::{Effect, EffectKind};
pub(crate) use engines::Engine;
pub(crate) use guns::{Armed, Fired};
pub(crate) use pilot::{Latching, Pilot, Quarry};
pub(crate) use power::Switched;
pub(crate) use rig::Rig;
pub(crate) use shots::Shot;
pub use stage::Player;
pub(crate) use stage::{Ghost, Space, Stage};
pub(crate) use tally::Tally;
pub(crate) use tape::{Tape, seek};
pub(crate) use trails::Nozzle;

use crate::flight::STEP;

/// Flies every [`Craft`] by the game's rules, sixty steps to the game second. It needs no renderer.
///
/// Ships are built from the [`Catalogue`](crate::Catalogue) resource, and rebuilt in place when it changes.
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
        use StepSystems::{Aftermath, Cast, Fire, Move, Recover, Script, Steer, Strike, Switch};
        app.init_resource::<StepLength>()
            .init_resource::<Tick>()
            .configure_sets(Prepare, (PrepareSystems::Stage, PrepareSystems::Build).chain())
            .configure_sets(Step, (Cast, Script, Steer, Switch, Strike, Fire, Recover, Move, Aftermath).chain())
            .add_systems(RunFixedMainLoop, prepare.in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop))
            .add_systems(
                FixedUpdate,
                step.run_if(|pace: Res<Pace>, tape: Res<Tape>, tick: Res<Tick>| !pace.paused && !tape.is_over(tick.0)),
            )
            .add_systems(Step, prepare.in_set(Cast))
            .add_systems(Step, (|mut tick: ResMut<Tick>| tick.0 = tick.0.saturating_add(1)).after(Aftermath))
            .add_plugins((clock::plugin, stage::plugin, craft::plugin, tape::plugin, pilot::plugin, power::plugin))
            .add_plugins((shots::plugin, beams::plugin, damage::plugin, guns::plugin, engines::plugin))
            .add_plugins((trails::plugin, effects::plugin, tally::plugin));
    }
}

/// Brings the entities up to date with the scene and the data. It runs every frame, paused or not, and before each step.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Prepare;

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
enum PrepareSystems {
    Stage,
    Build,
}

/// One fixed step. It is a schedule of its own so that seeking and trials can run it without a clock.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Step;

/// In the order of a frame of the game.
#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
enum StepSystems {
    Cast,
    /// Demos write the player's controls, or note them down.
    Script,
    /// Autopilots write the others'.
    Steer,
    Switch,
    /// Shots and beams that are already out do their work.
    Strike,
    Fire,
    /// Timers, heat, energy and health.
    Recover,
    Move,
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
