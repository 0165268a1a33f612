//! One bout of a duel: who is in it, where they start, and how it ended. The distances and the time limit match those
//! of the fights recorded from the game, which `tests/oracle/duels.md` describes.

use std::f64::consts::TAU;

use glam::DVec2;
use serde::{Deserialize, Serialize};

use crate::model::{
    fitting::Fit,
    flight::{Motion, STEP, STEPS_PER_SECOND},
};

/// The least and the most pixels between the two sides at the start.
const GAP: [f64; 2] = [2250.0, 2750.0];
/// Pixels between the ships of a wing, which start abreast.
const SPACING: f64 = 250.0;

/// The part of a scene that makes it a fight: the allies and the enemies of the scene's own ship.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Bout {
    /// Whether a computer pilot flies the scene's ship too.
    pub autopilot: bool,
    /// Whether Shakedown's pilot flies even the ships whose data has an AI.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub own_pilot: bool,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub wingmates: Vec<Entry>,
    pub opponents: Vec<Entry>,
}

/// One ship in a bout, by name and fit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Entry {
    pub ship: String,
    #[serde(default, skip_serializing_if = "Fit::is_stock")]
    pub fit: Fit,
}

impl Bout {
    /// A bout that lasts this many steps is a draw.
    pub const TIME_LIMIT: u32 = 180 * STEPS_PER_SECOND;
    /// The steps for which a demo goes on after the end, to show the wreck.
    pub const AFTERMATH: u32 = 4 * STEPS_PER_SECOND;

    /// The seed of each bout of a duel. They count up from an even number, so they form the pairs of [`Self::start`].
    pub fn seeds(of_duel: u64) -> impl Iterator<Item = u32> {
        let first = fastrand::Rng::with_seed(of_duel).u32(..) & !1;
        (0..).map(move |bout| first.wrapping_add(bout))
    }

    /// The starting motion and the random generator of ship number `index` on `side`.
    ///
    /// An odd seed repeats the even seed before it with the two sides swapped, so that luck favours neither side.
    pub fn start(seed: u32, side: usize, index: usize) -> (Motion, fastrand::Rng) {
        let (pair, end) = (u64::from(seed / 2), (seed as usize % 2) ^ side);
        let gap = GAP[0] + (GAP[1] - GAP[0]) * fastrand::Rng::with_seed(pair).f64();
        let mut dice = fastrand::Rng::with_seed(pair << 32 | (1 + 2 * index + end) as u64).fork();
        let rank = index.div_ceil(2) as f64 * if index.is_multiple_of(2) { -1.0 } else { 1.0 };
        let position = DVec2::new((end as f64 - 0.5) * gap, rank * SPACING);
        (Motion { position, velocity: DVec2::ZERO, heading: TAU * dice.f64() }, dice)
    }
}

/// How a bout ended. Side 0 is that of the scene's ship.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Outcome {
    pub seed: u32,
    /// The side that still had a ship able to fight when the other had none. It is `None` for a draw.
    pub winner: Option<usize>,
    pub ticks: u32,
    pub is_armed: [bool; 2],
    pub left: [Condition; 2],
    pub weapons: [Vec<WeaponScore>; 2],
}

impl Outcome {
    pub fn seconds(&self) -> f64 {
        f64::from(self.ticks) * STEP.as_secs_f64()
    }

    pub fn is_stalemate(&self) -> bool {
        self.winner.is_none() && self.ticks >= Bout::TIME_LIMIT
    }

    /// By how much `side` came out ahead, from −1 to 1: the share of its health that it has left, less the other's.
    pub fn margin(&self, side: usize) -> f64 {
        self.left[side].health - self.left[1 - side].health
    }

    /// The result in a sentence, given the names of the two sides.
    pub fn describe(&self, names: [&str; 2]) -> String {
        match self.winner {
            Some(side) => {
                format!("{} won in {:.1} s, with {:.0}% left", names[side], self.seconds(), 100.0 * self.margin(side))
            }
            None if self.is_stalemate() => "A draw: time ran out".to_owned(),
            None if self.ticks == 0 => "A draw: neither side is armed".to_owned(),
            None => format!("A draw: both sides fell at {:.1} s", self.seconds()),
        }
    }
}

/// What a side has left of its shields and its armour, each from 0 to 1.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) struct Condition {
    pub shield: f64,
    pub armour: f64,
    /// The two together, in which a ship that is out of the fight counts for nothing.
    pub health: f64,
}

/// The totals in one bout for all copies of one weapon on one side.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct WeaponScore {
    pub name: String,
    /// Whether the weapon is on launched fighters, which are scored apart from the ships.
    pub on_fighters: bool,
    /// A beam counts each step that it burns as a shot.
    pub shots: u64,
    pub hits: u64,
    /// The shield and armour that the weapon destroyed.
    pub damage: f64,
    /// The disabling damage that the weapon dealt.
    pub disable: f64,
}

impl WeaponScore {
    /// Adds these totals to the same weapon's entry in `scores`, or starts an entry for it.
    pub fn add_to(&self, scores: &mut Vec<Self>) {
        match scores.iter_mut().find(|score| score.name == self.name && score.on_fighters == self.on_fighters) {
            Some(score) => {
                score.shots += self.shots;
                score.hits += self.hits;
                score.damage += self.damage;
                score.disable += self.disable;
            }
            None => scores.push(self.clone()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_second_of_a_pair_changes_the_sides_over_and_the_next_pair_is_another_fight() {
        let start = |seed, side| Bout::start(seed, side, 0);
        assert_eq!([start(6, 0), start(6, 1)], [start(7, 1), start(7, 0)]);
        assert_ne!(start(6, 0).0.heading, start(6, 1).0.heading);
        assert_ne!(start(6, 0).0, start(8, 0).0);
        for seed in Bout::seeds(1).take(50) {
            assert!((2250.0..=2750.0).contains(&start(seed, 0).0.position.distance(start(seed, 1).0.position)));
        }
    }
}
