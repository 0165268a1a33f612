//! When steps run. The player's `time_mod` and slow motion set Bevy's fixed timestep, and a pause skips the steps.
//!
//! Virtual time belongs to the app, so nothing here writes it.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::*;
use crate::{base::limits, model::flight::STEP};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Time::<Fixed>::from_duration(STEP))
        .init_resource::<Pace>()
        .init_resource::<Stepped>()
        .add_systems(
            RunFixedMainLoop,
            (prepare, set_timestep).chain().in_set(RunFixedMainLoopSystems::BeforeFixedMainLoop),
        )
        .add_systems(FixedFirst, drop_due_steps.run_if(|cancel: Res<Cancel>| cancel.is_set()))
        .add_systems(FixedPreUpdate, |mut stepped: ResMut<Stepped>| stepped.0 = false)
        .add_systems(FixedUpdate, step_on_time.run_if(may_step).in_set(SimulationSystems));
}

/// What a `time_mod` above 1 does.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum TimeRule {
    /// It speeds the world up, as measured in the game
    #[default]
    Game,
    /// It slows the world down, as the format's description says
    Spec,
    /// Nothing
    Off,
}

/// How fast the user wants the simulation to run.
#[derive(Resource, Clone, Copy, PartialEq)]
pub(crate) struct Pace {
    pub rule: TimeRule,
    /// A factor on top of `time_mod`, for slow motion and fast replays.
    pub speed: f64,
    /// Whether the user has paused.
    pub paused: bool,
    /// Whether the sandbox has paused itself to save power, because nothing is happening or nobody is looking.
    pub asleep: bool,
}

impl Default for Pace {
    fn default() -> Self {
        Self { rule: TimeRule::Game, speed: 1.0, paused: false, asleep: false }
    }
}

impl Pace {
    /// The game seconds in each real second, while the player's ship has this `time_mod`.
    pub fn rate(&self, time_mod: f64) -> f64 {
        let own = match self.rule {
            _ if time_mod.is_nan() || time_mod <= 0.0 => 1.0,
            TimeRule::Game => time_mod,
            TimeRule::Spec => time_mod.recip(),
            TimeRule::Off => 1.0,
        };
        (own * self.speed).clamp(*limits::TIME_RATE.start(), *limits::TIME_RATE.end())
    }
}

/// A step always covers 1/60 of a game second, so a faster game takes its steps closer together.
fn set_timestep(pace: Res<Pace>, player: Query<&TimeMod, With<Player>>, mut time: ResMut<Time<Fixed>>) {
    let timestep = STEP.div_f64(pace.rate(player.single().map_or(1.0, |time_mod| time_mod.0)));
    if timestep != time.timestep() {
        // The time left over from a long step would otherwise be spent at once on several short ones.
        let (left_over, share) = (time.overstep(), time.overstep_fraction_f64());
        time.discard_overstep(left_over);
        time.accumulate_overstep(timestep.mul_f64(share));
        time.set_timestep(timestep);
    }
}

/// Whether the latest run of `FixedUpdate` took a step. An app's run condition on [`SimulationSystems`] can prevent it.
#[derive(Resource, Default)]
pub(crate) struct Stepped(pub bool);

fn step_on_time(world: &mut World) {
    step(world);
    world.resource_mut::<Stepped>().0 = true;
}

/// Whether the simulation is running, rather than paused, cancelled or at the end of a demo.
pub(crate) fn may_step(pace: Res<Pace>, playback: Res<Playback>, tick: Res<Tick>, cancel: Res<Cancel>) -> bool {
    !pace.paused && !pace.asleep && !playback.is_over(tick.0) && !cancel.is_set()
}

/// After a cancel, Bevy would still go through every step that is due, which for a long recording is an hour's worth.
fn drop_due_steps(mut time: ResMut<Time<Fixed>>) {
    let due = time.overstep();
    time.discard_overstep(due);
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_rule_reads_time_mod_its_own_way_and_nonsense_is_tamed() {
        let rate = |rule, time_mod| Pace { rule, ..default() }.rate(time_mod);
        assert_eq!([TimeRule::Game, TimeRule::Spec, TimeRule::Off].map(|rule| rate(rule, 2.0)), [2.0, 0.5, 1.0]);
        assert_eq!([-1.0, f64::NAN, 1e9].map(|time_mod| rate(TimeRule::Game, time_mod)), [1.0, 1.0, 20.0]);
    }
}
