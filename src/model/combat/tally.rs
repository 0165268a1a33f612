//! The statistics of a duel: win rates, times and each weapon's damage over many bouts, and the verdict from them.

use serde::Serialize;

use super::{Condition, Outcome, WeaponScore};
use crate::base::diagnostic::counted;

/// 95% of a normal distribution lies within this many standard deviations of its mean.
const Z: f64 = 1.959_964;

/// The totals of a duel. Its fields are those of `duel --json`.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Tally {
    pub runs: usize,
    pub draws: usize,
    /// The draws in which time ran out. In the others both sides fell at once.
    pub stalemates: usize,
    pub game_seconds: f64,
    pub sides: [SideTally; 2],
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct SideTally {
    pub name: String,
    pub wins: usize,
    #[serde(flatten)]
    pub rate: WinRate,
    pub is_armed: bool,
    /// The median length in seconds of the bouts that this side won.
    pub time_to_kill: Option<f64>,
    /// The mean of what this side had left at the end of those bouts.
    pub left: Option<Condition>,
    /// The side's weapons, in falling order of damage plus disable.
    pub weapons: Vec<WeaponTally>,
}

/// The share of all bouts that a side won, with its 95% interval.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub(crate) struct WinRate {
    #[serde(rename = "win_rate")]
    pub share: f64,
    pub interval: [f64; 2],
}

/// What all copies of one weapon did. `damage` and `disable` are means per bout.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct WeaponTally {
    pub name: String,
    pub on_fighters: bool,
    pub damage: f64,
    pub disable: f64,
    /// The fraction of its shots that hit. For a beam, the fraction of its burning time.
    pub hit_rate: f64,
    /// The weapon's fraction of all the damage and disable that its side dealt.
    pub share: f64,
}

impl Tally {
    /// `outcomes` must be in the order of their seeds. `sides` gives each side's name, and whether it is armed.
    pub fn of(outcomes: &[Outcome], sides: [(&str, bool); 2]) -> Self {
        Self {
            runs: outcomes.len(),
            draws: outcomes.iter().filter(|bout| bout.winner.is_none()).count(),
            stalemates: outcomes.iter().filter(|bout| bout.is_stalemate()).count(),
            game_seconds: outcomes.iter().fold(0.0, |sum, bout| sum + bout.seconds()),
            sides: [0, 1].map(|side| SideTally::of(outcomes, side, sides[side])),
        }
    }

    /// The side that won more bouts.
    pub fn leader(&self) -> Option<usize> {
        (0..2).find(|side| self.sides[*side].wins > self.sides[1 - side].wins)
    }

    /// Such as `12 draws, 3 of them for time`.
    pub fn draws_in_words(&self) -> String {
        match (self.draws, self.stalemates) {
            (0, _) => "no draws".to_owned(),
            (draws, 0) => format!("{} in which both fell", counted(draws, "draw")),
            (draws, stalemates) if draws == stalemates => format!("{} for time", counted(draws, "draw")),
            (draws, stalemates) => format!("{draws} draws, {stalemates} of them for time"),
        }
    }

    /// The result in a sentence or two.
    pub fn verdict(&self) -> String {
        let [first, second] = &self.sides;
        let unarmed = match (first.is_armed, second.is_armed) {
            (false, false) => return "Neither side is armed, so there is no fight.".to_owned(),
            (true, true) => String::new(),
            (true, false) => format!("{} is unarmed. ", second.name),
            (false, true) => format!("{} is unarmed. ", first.name),
        };
        let is_clear = |side: &usize| self.sides[*side].rate.interval[0] > self.sides[1 - side].rate.interval[1];
        let result = match self.leader().filter(is_clear).map(|side| &self.sides[side].name) {
            _ if self.stalemates == self.runs => "A stalemate: time ran out in every bout.".to_owned(),
            Some(name) if 2 * self.stalemates > self.runs => format!("Mostly a stalemate, but {name} has the edge."),
            None if 2 * self.stalemates > self.runs => "Mostly a stalemate: time ran out.".to_owned(),
            Some(name) => format!("{name} wins."),
            None if first.wins == second.wins => "They are even.".to_owned(),
            None => "Too close to call from this many bouts.".to_owned(),
        };
        unarmed + &result
    }
}

impl SideTally {
    fn of(outcomes: &[Outcome], side: usize, (name, is_armed): (&str, bool)) -> Self {
        let won: Vec<&Outcome> = outcomes.iter().filter(|bout| bout.winner == Some(side)).collect();
        let mut seconds: Vec<f64> = won.iter().map(|bout| bout.seconds()).collect();
        seconds.sort_unstable_by(f64::total_cmp);
        let mean =
            |of: fn(Condition) -> f64| won.iter().map(|bout| of(bout.left[side])).sum::<f64>() / won.len() as f64;
        Self {
            name: name.to_owned(),
            wins: won.len(),
            rate: WinRate::of(&outcomes.iter().map(|bout| bout.winner == Some(side)).collect::<Vec<_>>()),
            is_armed,
            time_to_kill: (!won.is_empty()).then(|| seconds[(won.len() - 1) / 2].midpoint(seconds[won.len() / 2])),
            left: (!won.is_empty()).then(|| Condition { shield: mean(|it| it.shield), armour: mean(|it| it.armour) }),
            weapons: WeaponTally::all(outcomes, side),
        }
    }

    /// The side's column of the results table, as labels and values.
    pub fn rows(&self) -> [(&'static str, String); 5] {
        let or_dash = |text: Option<String>| text.unwrap_or("-".to_owned());
        let left = |of: fn(Condition) -> f64| or_dash(self.left.map(|left| format!("{:.0}%", 100.0 * of(left))));
        [
            ("Wins", self.wins.to_string()),
            ("Win rate", self.rate.shown()),
            ("Time to kill", or_dash(self.time_to_kill.map(|seconds| format!("{seconds:.1} s")))),
            ("Shield left", left(|left| left.shield)),
            ("Armour left", left(|left| left.armour)),
        ]
    }
}

impl WinRate {
    /// The win rate with Wilson's interval. The two bouts of a pair share their starting conditions, so their results
    /// are correlated. The sample size is divided by the measured variance of pairs over that of independent bouts.
    fn of(won: &[bool]) -> Self {
        let count = won.len() as f64;
        if won.is_empty() {
            return Self { share: 0.0, interval: [0.0, 1.0] };
        }
        let excess = |bouts: &[bool], share| bouts.iter().map(|won| f64::from(*won) - share).sum::<f64>();
        let share = excess(won, 0.0) / count;
        let of_pairs: f64 = won.chunks(2).map(|pair| excess(pair, share).powi(2)).sum();
        let if_independent = count * share * (1.0 - share);
        let count = count / if if_independent > 0.0 { (of_pairs / if_independent).max(1.0) } else { 1.0 };
        let weight = Z * Z / count;
        let margin = (weight * share * (1.0 - share) + weight * weight / 4.0).sqrt();
        let bound = |margin: f64| (share + weight / 2.0 + margin) / (1.0 + weight);
        Self { share, interval: [bound(-margin).clamp(0.0, share), bound(margin).clamp(share, 1.0)] }
    }

    /// Such as `64% (57–70)`.
    pub fn shown(&self) -> String {
        let [share, low, high] = [self.share, self.interval[0], self.interval[1]].map(|share| 100.0 * share);
        format!("{share:.0}% ({low:.0}–{high:.0})")
    }
}

impl WeaponTally {
    fn all(outcomes: &[Outcome], side: usize) -> Vec<Self> {
        let mut scores = Vec::new();
        outcomes.iter().flat_map(|bout| &bout.weapons[side]).for_each(|score| score.add_to(&mut scores));
        let harm = |score: &WeaponScore| score.damage + score.disable;
        scores.sort_by(|a, b| harm(b).total_cmp(&harm(a)).then_with(|| a.name.cmp(&b.name)));
        let (total, bouts) = (scores.iter().map(harm).sum::<f64>(), outcomes.len() as f64);
        let tally = |score: WeaponScore| Self {
            damage: score.damage / bouts,
            disable: score.disable / bouts,
            // A blast or a beam may hit several ships.
            hit_rate: (score.hits as f64 / score.shots.max(1) as f64).min(1.0),
            share: harm(&score) / total.max(1e-9),
            on_fighters: score.on_fighters,
            name: score.name,
        };
        scores.into_iter().map(tally).collect()
    }

    pub fn label(&self) -> String {
        if self.on_fighters { format!("{} (fighters)", self.name) } else { self.name.clone() }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::combat::Bout;

    fn interval(won: impl IntoIterator<Item = bool>) -> [f64; 2] {
        WinRate::of(&Vec::from_iter(won)).interval.map(|bound| (1000.0 * bound).round() / 10.0)
    }

    #[test]
    fn the_interval_is_wilsons_and_pairs_that_end_alike_count_once() {
        // The published intervals of 0 in 20, 50 in 100 and 25 in 50.
        assert_eq!(interval([false; 20]), [0.0, 16.1]);
        assert_eq!(interval((0..100).map(|bout| bout % 2 == 0)), [40.4, 59.6]);
        assert_eq!(interval((0..100).map(|bout| bout % 4 < 2)), [36.6, 63.4]);
    }

    #[test]
    fn the_verdict_names_a_winner_only_beyond_the_error() {
        let verdict = |counts: [usize; 3], is_armed| {
            let bout = |winner: Option<usize>| Outcome {
                seed: 0,
                winner,
                ticks: winner.map_or(Bout::TIME_LIMIT, |_| 600),
                left: Default::default(),
                weapons: Default::default(),
            };
            let bouts = [Some(0), Some(1), None].into_iter().zip(counts);
            let bouts: Vec<_> = bouts.flat_map(|(winner, count)| vec![bout(winner); count]).collect();
            Tally::of(&bouts, [("A", true), ("B", is_armed)]).verdict()
        };
        assert_eq!(verdict([10, 90, 0], true), "B wins.");
        assert_eq!(verdict([6, 4, 0], true), "Too close to call from this many bouts.");
        assert_eq!(verdict([0, 0, 8], false), "B is unarmed. A stalemate: time ran out in every bout.");
    }
}
