//! The simulation's two schedules, and the order of everything that runs in them.

use std::sync::{
    Arc,
    atomic::{AtomicBool, Ordering},
};

use bevy::{
    ecs::schedule::{LogLevel, ScheduleBuildSettings, ScheduleLabel, SingleThreadedExecutor},
    prelude::*,
};
use enumset::{EnumSet, EnumSetType};

use crate::model::flight::STEP;

pub(super) fn plugin(app: &mut App) {
    order::<PrepareSystems>(app, Prepare);
    order::<StepSystems>(app, Step);
    app.init_resource::<StepLength>()
        .init_resource::<Tick>()
        .init_resource::<Cancel>()
        .add_systems(Step, (prepare.in_set(StepSystems::Prepare), count_step.in_set(StepSystems::CountStep)));
}

/// Makes `schedule` run the sets of `S` in the order that they are declared in.
fn order<S: SystemSet + EnumSetType>(app: &mut App, schedule: impl ScheduleLabel) {
    app.edit_schedule(schedule, |schedule| {
        // The systems are too small to gain from threads, and an order left to chance would spoil replays.
        schedule.set_executor(SingleThreadedExecutor::new());
        schedule.set_build_settings(ScheduleBuildSettings { ambiguity_detection: LogLevel::Error, ..default() });
        let sets = EnumSet::<S>::all();
        for (earlier, later) in sets.iter().zip(sets.iter().skip(1)) {
            schedule.configure_sets(earlier.before(later));
        }
    });
}

/// The set in `FixedUpdate` that advances every craft by one step.
///
/// Write [`Controls`](crate::Controls) before it. Read [`Motion`](crate::Motion), [`Fired`](crate::Fired),
/// [`Hit`](crate::Hit) and [`Destroyed`](crate::Destroyed) after it. A run condition on it holds the simulation still.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SimulationSystems;

/// Brings the entities up to date with the scene and the data. It runs every frame, paused or not, and before each
/// step.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Prepare;

/// The parts of [`Prepare`], in order.
#[derive(SystemSet, EnumSetType, Debug, Hash)]
pub(super) enum PrepareSystems {
    /// The crafts of the staged scene are spawned or removed.
    Spawn,
    /// Each new or changed craft gets its components and its children.
    Build,
    /// The scripts of the crafts that were built start.
    StartScripts,
    /// [`Space`](super::Space) follows the player's craft.
    DescribeSpace,
}

/// One fixed step. It is a schedule of its own so that seeking, duels and trials can run it without a clock.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
pub(super) struct Step;

/// The parts of a [`Step`], in the order of a frame of the game.
///
/// Wherever a `ScriptsAfter…` set stands, scripts hear of what has happened since the last one.
#[derive(SystemSet, EnumSetType, Debug, Hash)]
pub(super) enum StepSystems {
    Prepare,
    /// A demo writes the player's controls, or records them.
    Demo,
    /// Every craft gets its target, and those that do not fight are steered.
    Autopilots,
    /// The data's own AI chooses the targets and the controls of the ships that it flies.
    GameAi,
    /// Targets and tasks from scripts replace those.
    Orders,
    CombatPilots,
    /// An active cooldown starts or is broken off.
    StartCooldowns,
    /// Scripts are told of key presses.
    Keys,
    /// Outfits switch on and off.
    Switches,
    ScriptsAfterSwitches,
    /// Bolts and missiles hit or run out. In most eras the rest move now.
    Shots,
    ShootDownMissiles,
    Beams,
    WreckBlasts,
    /// Crafts take the damage of everything that struck them above.
    TakeDamage,
    ScriptsAfterDamage,
    /// The damage from strikes and from scripts is counted, and announced.
    ReportDamage,
    /// A destroyed craft lets go of its trails.
    ReleaseTrails,
    Respawn,
    /// A craft that has just been destroyed explodes.
    Wrecks,
    /// Scripts are told that their ship was disabled, destroyed or restored.
    WatchHealth,
    /// Automatic guns choose what to shoot at.
    PickThreats,
    Aim,
    /// The guns that are triggered and ready are marked as due.
    PickGuns,
    /// A due gun's script may hold it back.
    AskToFire,
    Fire,
    BeamRecoil,
    ScriptsAfterFiring,
    /// The effects that scripts have put on ships run down.
    EffectTimers,
    GunTimers,
    /// An active cooldown sheds heat and fills magazines.
    RunCooldowns,
    /// Heat spreads, and energy, shields and armour recover.
    Recover,
    ScriptsAfterRecovery,
    /// Mass, and the handling that depends on it, follow the ammunition that is left.
    Weigh,
    MoveCrafts,
    /// Shots move, in the eras in which they do so after the ships.
    MoveShots,
    /// A ship in stealth is asked whether it still is.
    WatchStealth,
    /// Each script's `update` is queued if it is due.
    QueueUpdates,
    ScriptsAfterUpdate,
    AgeFlashes,
    EmitTrails,
    /// The firing range takes its readings.
    Measure,
    /// Controls that scripts took for this step go back to their usual writer.
    HandBack,
    CountStep,
    /// The referee ends a bout that is decided.
    Judge,
}

/// The game seconds in a step. Only `simulate` changes it.
#[derive(Resource, Clone, Copy)]
pub(super) struct StepLength(pub f64);

impl Default for StepLength {
    fn default() -> Self {
        Self(STEP.as_secs_f64())
    }
}

/// The number of steps since the scene began.
#[derive(Resource, Clone, Copy, Default)]
pub(crate) struct Tick(pub u32);

impl Tick {
    pub fn seconds(self) -> f64 {
        f64::from(self.0) * STEP.as_secs_f64()
    }
}

/// A flag by which another thread stops a long run of steps.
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

pub(crate) fn prepare(world: &mut World) {
    world.run_schedule(Prepare);
}

pub(crate) fn step(world: &mut World) {
    world.run_schedule(Step);
}

fn count_step(mut tick: ResMut<Tick>) {
    tick.0 = tick.0.saturating_add(1);
}
