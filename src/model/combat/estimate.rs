//! A figure that is measured over many bouts, with its 95% interval.
//!
//! The two bouts of a pair share their starting conditions, so their results are correlated, and each interval allows
//! for that. Results must therefore be given in the order of their seeds.

use super::Tally;
use crate::model::{measure::mean, prelude::*};

/// 95% of a normal distribution lies within this many standard deviations of its mean.
const Z: f64 = 1.959_964;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Estimate {
    pub value: f64,
    pub interval: [f64; 2],
}

impl Estimate {
    /// The mean of `scores`, each from 0 to 1, with Wilson's interval. The sample size is divided by the measured
    /// variance of pairs over that of independent bouts.
    pub fn of_share(scores: &[f64]) -> Self {
        if scores.is_empty() {
            return Self { value: 0.0, interval: [0.0, 1.0] };
        }
        let (count, share) = (scores.len() as f64, mean(scores.iter().copied()));
        let if_independent = count * share * (1.0 - share);
        let count = count / if if_independent > 0.0 { (spread(scores) / if_independent).max(1.0) } else { 1.0 };
        let weight = Z * Z / count;
        let margin = (weight * share * (1.0 - share) + weight * weight / 4.0).sqrt();
        let bound = |margin: f64| (share + weight / 2.0 + margin) / (1.0 + weight);
        Self { value: share, interval: [bound(-margin).clamp(0.0, share), bound(margin).clamp(share, 1.0)] }
    }

    /// The mean of `margins`, each from −1 to 1, with a normal interval from the spread of the pairs.
    pub fn of_margin(margins: &[f64]) -> Self {
        let (value, pairs) = (mean(margins.iter().copied()), margins.len().div_ceil(2) as f64);
        let error = Z * (spread(margins) * pairs / (pairs - 1.0)).sqrt() / margins.len() as f64;
        let error = if pairs < 2.0 { 2.0 } else { error };
        Self { value, interval: [(value - error).max(-1.0), (value + error).min(1.0)] }
    }

    /// The value and the ends of its interval, in whole hundredths.
    fn points(&self) -> [i32; 3] {
        [self.value, self.interval[0], self.interval[1]].map(|share| (100.0 * share).round_ties_even() as i32)
    }

    /// Such as `64% (57–70)`.
    pub fn shown(&self) -> String {
        let [share, low, high] = self.points();
        format!("{share}% ({low}–{high})")
    }

    /// Such as `+12 (+8 to +16)`.
    pub fn shown_signed(&self) -> String {
        let [margin, low, high] = self.points();
        format!("{margin:+} ({low:+} to {high:+})")
    }
}

/// The sum of the squares by which each pair of `results` strays from their mean.
fn spread(results: &[f64]) -> f64 {
    let mean = mean(results.iter().copied());
    results.chunks(2).map(|pair| pair.iter().map(|result| result - mean).sum::<f64>().powi(2)).sum()
}

/// What a sweep shows of where two sides are even.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Balance {
    /// The first value at which a line through the shares passes through one half.
    EvenAt(f64),
    /// The share is the same at every value, and may be one half.
    Unmoved,
    /// Time ran out in most bouts, so a share of one half says nothing of who is stronger.
    Stalled,
    /// The line does not pass through one half, but an interval does.
    Unclear,
    Uneven,
}

impl Balance {
    /// Each of `points` is a value and the results at it. Those that are mostly stalemates do not count.
    pub fn of<'a>(points: impl Iterator<Item = (f64, &'a Tally)>) -> Self {
        let is_stalled = |tally: &Tally| 2 * tally.stalemates > tally.runs || tally.sides.iter().all(|it| !it.is_armed);
        let (stalled, fought): (Vec<_>, Vec<_>) = points.partition(|(_, tally)| is_stalled(tally));
        match Self::of_shares(&Vec::from_iter(fought.iter().map(|(value, tally)| (*value, tally.sides[0].share)))) {
            Self::Uneven | Self::Unmoved if !stalled.is_empty() => Self::Stalled,
            balance => balance,
        }
    }

    fn of_shares(points: &[(f64, Estimate)]) -> Self {
        let crossing = points.array_windows().find_map(|&[(from, before), (to, after)]| {
            let along = if before.value == 0.5 { 0.0 } else { (0.5 - before.value) / (after.value - before.value) };
            (0.0..=1.0).contains(&along).then_some(from + along * (to - from))
        });
        let may_be_even = points.iter().any(|(_, share)| (share.interval[0]..=share.interval[1]).contains(&0.5));
        match crossing {
            _ if !may_be_even && crossing.is_none() => Self::Uneven,
            _ if points.array_windows().all(|[(_, one), (_, next)]| one.value == next.value) => Self::Unmoved,
            Some(value) => Self::EvenAt(value),
            None => Self::Unclear,
        }
    }

    /// The value at which they are even, to no more digits than a sweep can tell.
    pub fn value(self) -> Option<String> {
        let Self::EvenAt(value) = self else { return None };
        Some(rounded(value, (2.0 - value.abs().log10().floor()).clamp(0.0, 4.0) as i32))
    }

    pub fn in_words(self) -> String {
        match self {
            Self::EvenAt(_) => format!("They are even at about {}.", self.value().unwrap_or_default()),
            Self::Unmoved => "The share is the same at every value.".to_owned(),
            Self::Unclear => "They may be even in this range, but that takes more bouts to tell.".to_owned(),
            Self::Stalled => "They are even only where most bouts are stalemates.".to_owned(),
            Self::Uneven => "They are even nowhere in this range.".to_owned(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn interval(won: impl IntoIterator<Item = bool>) -> [f64; 2] {
        let scores = Vec::from_iter(won.into_iter().map(f64::from));
        Estimate::of_share(&scores).interval.map(|bound| (1000.0 * bound).round() / 10.0)
    }

    #[test]
    fn the_interval_is_wilsons_and_pairs_that_end_alike_count_once() {
        // The published intervals of 0 in 20, 50 in 100 and 25 in 50.
        assert_eq!(interval([false; 20]), [0.0, 16.1]);
        assert_eq!(interval((0..100).map(|bout| bout % 2 == 0)), [40.4, 59.6]);
        assert_eq!(interval((0..100).map(|bout| bout % 4 < 2)), [36.6, 63.4]);
    }

    #[test]
    fn a_margin_has_the_standard_error_of_its_pairs() {
        // The pairs' means are 0.1, 0.2 and 0.3, whose standard deviation is 0.1. So the error is 1.96 × 0.1 / √3.
        let margin = Estimate::of_margin(&[0.0, 0.2, 0.2, 0.2, 0.5, 0.1]);
        assert_eq!(margin.shown_signed(), "+20 (+9 to +31)");
        assert_eq!(Estimate::of_margin(&[0.3, 0.3]).interval, [-1.0, 1.0]);
    }

    #[test]
    fn the_sides_are_even_where_the_share_crosses_a_half() {
        let balance = |shares: [f64; 3]| {
            let share = |value: f64| Estimate { value, interval: [value - 0.15, value + 0.15] };
            Balance::of_shares(&Vec::from_iter([6.0, 7.0, 8.0].into_iter().zip(shares.map(share))))
        };
        assert_eq!(balance([0.0, 0.25, 1.0]).in_words(), "They are even at about 7.33.");
        let others = [[0.9, 0.8, 0.7], [0.9, 0.8, 0.6], [0.5; 3], [1.0; 3]].map(balance);
        assert_eq!(others, [Balance::Uneven, Balance::Unclear, Balance::Unmoved, Balance::Uneven]);
    }
}
