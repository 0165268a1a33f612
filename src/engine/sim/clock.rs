//! How fast steps run: the flown ship's `time_mod`, slow motion and pause.

use bevy::{prelude::*, time::TimeSystems};
use serde::{Deserialize, Serialize};

use super::{Player, Rated};
use crate::{base::limits, model::flight::STEP};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(Time::<Fixed>::from_duration(STEP))
        .init_resource::<Pace>()
        .add_systems(First, set_speed.before(TimeSystems))
        .add_systems(FixedFirst, drop_steps.run_if(|cancel: Res<super::Cancel>| cancel.is_set()));
}

/// Bevy would otherwise go through every step that is due, which for a long recording is an hour's worth.
fn drop_steps(mut time: ResMut<Time<Fixed>>) {
    let due = time.overstep();
    time.discard_overstep(due);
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

#[derive(Resource, Clone, Copy, PartialEq)]
pub(crate) struct Pace {
    pub rule: TimeRule,
    /// A further factor, for slow motion and fast replays.
    pub speed: f64,
    pub paused: bool,
    /// Held because nothing is happening or nobody is looking, rather than by the user.
    pub asleep: bool,
}

impl Default for Pace {
    fn default() -> Self {
        Self { rule: TimeRule::Game, speed: 1.0, paused: false, asleep: false }
    }
}

impl Pace {
    /// Game seconds for each real one, while flying a ship with this `time_mod`.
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

/// Writes virtual time only when the pace changes, so that an app's own pause and speed stay as it set them.
fn set_speed(
    pace: Res<Pace>,
    player: Query<&Rated, With<Player>>,
    time: Option<ResMut<Time<Virtual>>>,
    mut applied: Local<Option<(f64, bool)>>,
) {
    let Some(mut time) = time else { return };
    let rate = pace.rate(player.single().map_or(1.0, |rated| rated.time_mod));
    let is_held = pace.paused || pace.asleep;
    let (old_rate, was_held) = applied.replace((rate, is_held)).unwrap_or((1.0, false));
    if rate != old_rate {
        let own = time.relative_speed_f64() / old_rate;
        time.set_relative_speed_f64(own * rate);
    }
    if is_held != was_held {
        if is_held { time.pause() } else { time.unpause() }
    }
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
