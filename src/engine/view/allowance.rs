//! Bounds the work that the data's shaders may give the adapter in one frame, so that none can hang the window.
//!
//! Work is counted as pixels times the most operations that one can take. Adapters differ a thousandfold in speed, and
//! few shaders come near their worst case, so the bound follows how long the frames really take.

use std::time::Duration;

use bevy::{
    prelude::*,
    time::TimeUpdateStrategy,
    winit::{UpdateMode, WinitSettings},
};

use super::ViewSystems;
use crate::engine::loading::ArtStore;

/// A software adapter does this much in well under a second.
const AT_FIRST: f32 = 4e9;
/// A recording always has this much, so that it does not depend on the machine.
const MOST: f32 = 1e12;
const SLOW_FRAME: Duration = Duration::from_millis(400);
const QUICK_FRAME: Duration = Duration::from_millis(120);
/// After a slow frame, the limit is not raised for this many times as long as that took.
const PATIENCE: u32 = 50;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Allowance>().add_systems(Update, renew.in_set(ViewSystems::Place));
}

#[derive(Resource)]
pub(super) struct Allowance {
    limit: f32,
    spent: f32,
    has_refused: bool,
    /// What the frame before spent. With pipelined rendering, that is the one whose time is known.
    spent_before: f32,
    /// How much longer the limit must not be raised.
    held_for: Duration,
}

impl Default for Allowance {
    fn default() -> Self {
        Self { limit: AT_FIRST, spent: 0.0, has_refused: false, spent_before: 0.0, held_for: Duration::ZERO }
    }
}

impl Allowance {
    /// Spends the work, if there is enough left.
    pub fn affords(&mut self, cost: u32, pixels: f32) -> bool {
        let total = self.spent + cost as f32 * pixels;
        let is_within = total <= self.limit;
        self.spent = if is_within { total } else { self.spent };
        self.has_refused |= !is_within;
        is_within
    }

    /// Starts a frame, after one that `took` so long.
    fn renew(&mut self, took: Duration) {
        let lately = self.spent.max(self.spent_before);
        let limit = match took {
            _ if took > SLOW_FRAME => (lately / 2.0).clamp(AT_FIRST / 4.0, self.limit),
            _ if took < QUICK_FRAME && self.has_refused && self.held_for.is_zero() => (1.5 * self.limit).min(MOST),
            _ => self.limit,
        };
        // A frame that had little of the shaders' work was slow for some other reason.
        let has_stalled = took > SLOW_FRAME && lately > AT_FIRST;
        let held_for = self.held_for.saturating_sub(took).max(took * PATIENCE * u32::from(has_stalled));
        *self = Self { limit, held_for, spent_before: self.spent, ..default() };
    }
}

fn renew(
    mut allowance: ResMut<Allowance>,
    (time, strategy): (Res<Time<Real>>, Res<TimeUpdateStrategy>),
    (store, mut edition): (Res<ArtStore>, Local<u32>),
    winit: Option<Res<WinitSettings>>,
) {
    if !matches!(*strategy, TimeUpdateStrategy::Automatic) {
        *allowance = Allowance { limit: MOST, ..default() };
    } else if std::mem::replace(&mut *edition, store.shaders.edition) != store.shaders.edition {
        // What the earlier shaders could be trusted with says nothing of a new one.
        *allowance = Allowance::default();
    } else {
        // The time that a resting window sleeps says nothing of its shaders.
        let is_resting = winit.is_some_and(|winit| winit.focused_mode != UpdateMode::Continuous);
        allowance.renew(if is_resting { QUICK_FRAME } else { time.delta() });
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The seconds that each of 200 frames takes, and the quads that the last one draws, on an adapter of this `speed`.
    fn run(speed: f32, quads: usize) -> (Vec<f32>, usize) {
        let (mut allowance, mut drawn) = (Allowance::default(), 0);
        let frame = |_| {
            drawn = (0..quads).filter(|_| allowance.affords(100_000, 1000.0)).count();
            let seconds = 0.01 + allowance.spent / speed;
            allowance.renew(Duration::from_secs_f32(seconds));
            seconds
        };
        (Vec::from_iter((0..200).map(frame)), drawn)
    }

    #[test]
    fn a_quick_adapter_comes_to_draw_everything_and_a_slow_one_never_stalls() {
        assert_eq!(run(1e13, 5000).1, 5000);
        let (seconds, drawn) = run(5e9, 5000);
        assert!(seconds.iter().all(|seconds| *seconds < 1.0) && seconds[199] <= 0.4 && drawn > 0);
    }

    #[test]
    fn one_huge_quad_stalls_the_window_once() {
        let mut allowance = Allowance::default();
        let frame = |_: &u32| {
            let stalls = allowance.affords(300_000, 100_000.0);
            allowance.renew(Duration::from_millis(if stalls { 5000 } else { 20 }));
            stalls
        };
        assert_eq!((0..10_000).filter(frame).count(), 1);
    }
}
