//! The statistics of a duel: win rates, times and each weapon's damage over many bouts, and the verdict from them.

use serde::{Serialize, Serializer, ser::SerializeMap};

use super::{Condition, Estimate, Outcome, WeaponScore};
use crate::base::diagnostic::counted;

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
    /// The share of all bouts that this side won.
    #[serde(flatten, serialize_with = "as_win_rate")]
    pub rate: Estimate,
    /// The same, with each draw as half a win.
    #[serde(flatten, serialize_with = "as_share")]
    pub share: Estimate,
    /// The mean of [`Outcome::margin`] over all the bouts.
    #[serde(flatten, serialize_with = "as_margin")]
    pub margin: Estimate,
    pub is_armed: bool,
    /// The median length in seconds of the bouts that this side won.
    pub time_to_kill: Option<f64>,
    /// The mean of what this side had left at the end of those bouts.
    pub left: Option<Condition>,
    /// The side's weapons, in falling order of damage plus disable.
    pub weapons: Vec<WeaponTally>,
}

/// Declares functions that write an [`Estimate`] as two fields, for its value and its interval.
macro_rules! field_names {
    ($($function:ident: $value:literal $interval:literal,)*) => {$(
        fn $function<S: Serializer>(estimate: &Estimate, serializer: S) -> Result<S::Ok, S::Error> {
            let mut fields = serializer.serialize_map(Some(2))?;
            fields.serialize_entry($value, &estimate.value)?;
            fields.serialize_entry($interval, &estimate.interval)?;
            fields.end()
        }
    )*};
}
field_names! {
    as_win_rate: "win_rate" "interval",
    as_share: "share" "share_interval",
    as_margin: "margin" "margin_interval",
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
    /// `outcomes` must be in the order of their seeds.
    pub fn of(outcomes: &[Outcome], names: [String; 2]) -> Self {
        Self {
            runs: outcomes.len(),
            draws: outcomes.iter().filter(|bout| bout.winner.is_none()).count(),
            stalemates: outcomes.iter().filter(|bout| bout.is_stalemate()).count(),
            game_seconds: outcomes.iter().fold(0.0, |sum, bout| sum + bout.seconds()),
            sides: [0, 1].map(|side| SideTally::of(outcomes, side, &names[side])),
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
            None if first.wins == second.wins && (first.wins == 0 || first.share.interval[0] > 0.4) => {
                "They are even.".to_owned()
            }
            None => "Too close to call from this many bouts.".to_owned(),
        };
        unarmed + &result
    }
}

impl SideTally {
    fn of(outcomes: &[Outcome], side: usize, name: &str) -> Self {
        let won: Vec<&Outcome> = outcomes.iter().filter(|bout| bout.winner == Some(side)).collect();
        let mut seconds: Vec<f64> = won.iter().map(|bout| bout.seconds()).collect();
        seconds.sort_unstable_by(f64::total_cmp);
        let mean =
            |of: fn(Condition) -> f64| won.iter().map(|bout| of(bout.left[side])).sum::<f64>() / won.len() as f64;
        let each = |of: &dyn Fn(&Outcome) -> f64| Vec::from_iter(outcomes.iter().map(of));
        Self {
            name: name.to_owned(),
            wins: won.len(),
            rate: Estimate::of_share(&each(&|bout| f64::from(bout.winner == Some(side)))),
            share: Estimate::of_share(&each(&|bout| bout.winner.map_or(0.5, |winner| f64::from(winner == side)))),
            margin: Estimate::of_margin(&each(&|bout| bout.margin(side))),
            is_armed: outcomes.iter().any(|bout| bout.is_armed[side]),
            time_to_kill: (!won.is_empty()).then(|| seconds[(won.len() - 1) / 2].midpoint(seconds[won.len() / 2])),
            left: (!won.is_empty()).then(|| Condition {
                shield: mean(|it| it.shield),
                armour: mean(|it| it.armour),
                health: mean(|it| it.health),
            }),
            weapons: WeaponTally::all(outcomes, side),
        }
    }

    /// The weapons that did the most, as many as a table has room for.
    pub fn main_weapons(&self) -> &[WeaponTally] {
        &self.weapons[..self.weapons.len().min(8)]
    }

    /// The side's column of the results table, as labels and values.
    pub fn rows(&self) -> [(&'static str, String); 7] {
        let or_dash = |text: Option<String>| text.unwrap_or("-".to_owned());
        let left = |of: fn(Condition) -> f64| or_dash(self.left.map(|left| format!("{:.0}%", 100.0 * of(left))));
        [
            ("Wins", self.wins.to_string()),
            ("Win rate", self.rate.shown()),
            ("With half the draws", self.share.shown()),
            ("Margin", self.margin.shown_signed()),
            ("Time to kill", or_dash(self.time_to_kill.map(|seconds| format!("{seconds:.1} s")))),
            ("Shield left", left(|left| left.shield)),
            ("Armour left", left(|left| left.armour)),
        ]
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

    #[test]
    fn the_verdict_names_a_winner_only_beyond_the_error() {
        let verdict = |counts: [usize; 3], is_armed| {
            let bout = |winner: Option<usize>| Outcome {
                seed: 0,
                winner,
                ticks: winner.map_or(Bout::TIME_LIMIT, |_| 600),
                is_armed: [true, is_armed],
                left: Default::default(),
                weapons: Default::default(),
            };
            let bouts = [Some(0), Some(1), None].into_iter().zip(counts);
            let bouts: Vec<_> = bouts.flat_map(|(winner, count)| vec![bout(winner); count]).collect();
            Tally::of(&bouts, ["A", "B"].map(str::to_owned)).verdict()
        };
        assert_eq!(verdict([10, 90, 0], true), "B wins.");
        assert_eq!(verdict([6, 4, 0], true), "Too close to call from this many bouts.");
        assert_eq!(verdict([2, 2, 0], true), "Too close to call from this many bouts.");
        assert_eq!(verdict([200, 200, 0], true), "They are even.");
        assert_eq!(verdict([0, 0, 8], false), "B is unarmed. A stalemate: time ran out in every bout.");
    }
}
