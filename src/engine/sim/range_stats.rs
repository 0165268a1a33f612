//! The readings of the firing range: damage a second, time to kill, and how long the player's energy lasts.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::*;
use crate::model::flight::Controls;

/// Rates are averaged over this many seconds.
const WINDOW: f64 = 5.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<RangeStats>().add_systems(Step, watch_energy.in_set(StepSystems::Measure));
}

#[derive(Resource, Default)]
pub(crate) struct RangeStats {
    /// When each recent hit landed, and the shield and armour that it took.
    hits: VecDeque<(f64, f64)>,
    /// During a trial, the damage of each hit before the target's defences, with the step that fired it.
    pub deliveries: Option<Vec<(Tick, f64)>>,
    /// The seconds from the first hit on an undamaged target until it was destroyed.
    pub time_to_kill: Option<f64>,
    /// The time and the player's energy at each recent step of the present burst.
    energy: VecDeque<(f64, f64)>,
    firing_since: Option<f64>,
    /// The seconds that the latest burst lasted before the energy ran out.
    pub ran_dry_after: Option<f64>,
    is_dry: bool,
    /// Whether a bay has been kept from launching by the limit on fighters.
    pub held_fighters_back: bool,
}

impl RangeStats {
    pub(super) fn note_hit(&mut self, now: f64, lost: f64, delivery: (Tick, f64)) {
        self.hits.push_back((now, lost));
        self.deliveries.iter_mut().for_each(|all| all.push(delivery));
    }

    /// The damage a second over the last [`WINDOW`], or over the present burst if that is shorter.
    pub fn damage_per_second(&self, now: f64) -> f64 {
        let span = self.firing_since.map_or(WINDOW, |since| (now - since).clamp(1.0, WINDOW));
        self.hits.iter().filter(|(when, _)| now - when <= span).fold(0.0, |sum, (_, lost)| sum + lost) / span
    }

    /// How long the energy will last at the present drain, while firing. It is infinite if it is not falling.
    pub fn energy_lasts(&self) -> Option<f64> {
        let (start, then) = *self.energy.front()?;
        let (now, level) = *self.energy.back()?;
        (now - start >= 1.0)
            .then(|| if then - level > 0.02 * then { level * (now - start) / (then - level) } else { f64::INFINITY })
    }
}

fn watch_energy(
    mut range_stats: ResMut<RangeStats>,
    tick: Res<Tick>,
    player: Single<(&Energy, &Controls, &Children), With<Player>>,
    guns: Query<(&Armed, &Slot)>,
) {
    let (now, (energy, controls, parts)) = (tick.seconds(), *player);
    let costs = guns
        .iter_many(parts)
        .filter(|(armed, slot)| armed.is_triggered(controls, slot))
        .map(|(armed, _)| armed.rating.energy);
    let Some(dearest) = costs.reduce(f64::max) else {
        range_stats.firing_since = None;
        range_stats.is_dry = false;
        range_stats.energy.clear();
        return forget(&mut range_stats.hits, now);
    };
    let since = *range_stats.firing_since.get_or_insert(now);
    if energy.level < dearest && !range_stats.is_dry {
        range_stats.ran_dry_after = Some(now - since);
        range_stats.is_dry = true;
    }
    range_stats.energy.push_back((now, energy.level));
    forget(&mut range_stats.energy, now);
    forget(&mut range_stats.hits, now);
}

/// Drops the samples that are older than the [`WINDOW`].
fn forget(samples: &mut VecDeque<(f64, f64)>, now: f64) {
    samples.drain(..samples.partition_point(|(when, _)| now - when > WINDOW));
}
