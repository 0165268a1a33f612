//! Every stat of a fitted ship, stacked as its era stacks them.

use std::ops::Index;

use super::Fitted;
use crate::{
    base::diagnostic::Location,
    data::naev::{SlotId, Stacking, Stat, StatKind, StatTerm},
};

/// One stat from the hull or from one outfit.
#[derive(Clone, Debug)]
pub(super) struct Contribution {
    pub stat: Stat,
    pub value: f64,
    /// The outfit that gives it, or `None` for the hull.
    pub outfit: Option<String>,
    pub at: Location,
    /// Whether `value` is this engine's weighted share of a pair's figure.
    pub is_share: bool,
}

/// A factor for each relative stat, and a total for each of the others.
#[derive(Clone, Debug)]
pub(crate) struct Modifiers([f64; Stat::COUNT]);

impl Index<Stat> for Modifiers {
    type Output = f64;

    fn index(&self, stat: Stat) -> &f64 {
        &self.0[stat as usize]
    }
}

impl Modifiers {
    pub(super) fn stack(contributions: &[Contribution], stacking: Stacking) -> Self {
        let mut values = [0.0; Stat::COUNT];
        for stat in Stat::all() {
            let terms = contributions.iter().filter(|term| term.stat == stat);
            values[stat as usize] = if stat.is_relative() {
                let group = |hull: bool| {
                    terms
                        .clone()
                        .filter(|term| term.outfit.is_none() == hull)
                        .map(|term| term.value / 100.0)
                        .collect::<Vec<_>>()
                };
                factor(stat, &group(true), &group(false), stacking)
            } else {
                let total = |shares: bool| {
                    terms.clone().filter(|term| term.is_share == shares).fold(0.0, |sum, term| sum + term.value)
                };
                total(false) + total(true).round()
            };
        }
        Self(values)
    }
}

fn factor(stat: Stat, hull: &[f64], outfits: &[f64], stacking: Stacking) -> f64 {
    let sum = |changes: &[f64]| changes.iter().sum::<f64>();
    let product = |changes: &[f64]| changes.iter().map(|change| (1.0 + change).max(0.0)).product::<f64>();
    match stacking {
        Stacking::Sum => {
            let add = |factor: f64, change: &f64| (factor + change).max(0.0);
            let own = hull.iter().fold(1.0, add);
            let whole = outfits.iter().fold(own, add);
            let raising = outfits.iter().filter(|change| **change > 0.0).count();
            if raising > 1 && matches!(stat, Stat::FwdFirerate | Stat::TurFirerate | Stat::LaunchRate) {
                own + (whole - own) * (-0.15 * (raising - 1) as f64).exp()
            } else {
                whole
            }
        }
        Stacking::Mixed if stat.kind() == StatKind::Percent => 1.0 + sum(hull) + sum(outfits),
        Stacking::Grouped if stat.kind() == StatKind::Percent => (1.0 + sum(hull)) * (1.0 + sum(outfits)),
        Stacking::ProductButShares if stat.is_share_of_damage() => 1.0 + sum(hull) + sum(outfits),
        _ => product(hull) * product(outfits),
    }
}

impl Fitted {
    /// Every stat in force while the switchable outfits in `on` are on.
    pub(super) fn contributions(&self, on: &[SlotId]) -> Vec<Contribution> {
        let give = |terms: &[StatTerm], outfit: Option<&str>, secondary: bool| -> Vec<Contribution> {
            let contribution = |term: &StatTerm| {
                let value = if secondary { term.secondary } else { term.value };
                Some(Contribution {
                    stat: term.spelling.stat?,
                    value,
                    outfit: outfit.map(str::to_owned),
                    at: term.at.clone(),
                    is_share: false,
                })
            };
            terms.iter().filter_map(contribution).collect()
        };
        let mut engines = Vec::new();
        let mut groups = vec![give(&self.ship.stats, None, false)];
        for (slot, outfit) in self.outfits() {
            let is_off = outfit.switch().is_some() && !on.contains(&slot.id());
            if !is_off && (outfit.weapon().is_none() || self.rules.weapons_give_stats) {
                if matches!(slot.prop(), Some("engines" | "engines_secondary")) {
                    engines.push((groups.len(), slot.is_secondary()));
                }
                groups.push(give(&outfit.stats, Some(&outfit.name), slot.is_secondary()));
            }
        }
        if engines.len() > 1 && engines.iter().any(|(_, secondary)| *secondary) {
            pair_engines(&mut groups, &engines);
        }
        groups.extend(self.intrinsics.iter().map(|outfit| give(&outfit.stats, Some(&outfit.name), false)));
        groups.concat()
    }
}

/// Paired engines average their movement, weighted by what each can carry.
fn pair_engines(groups: &mut [Vec<Contribution>], engines: &[(usize, bool)]) {
    let limit = |group: &[Contribution]| {
        group.iter().filter(|term| term.stat == Stat::EngineLimit).map(|term| term.value).sum::<f64>()
    };
    let total: f64 = engines.iter().map(|&(index, _)| limit(&groups[index])).sum();
    for &(index, _) in engines {
        let share = if total > 0.0 { limit(&groups[index]) / total } else { 1.0 / engines.len() as f64 };
        for term in groups[index].iter_mut().filter(|term| matches!(term.stat, Stat::Accel | Stat::Turn | Stat::Speed))
        {
            term.value *= share;
            term.is_share = true;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hull_and_two_outfits_stack_as_each_era_says() {
        for (stacking, plain, inverted) in [
            (Stacking::Sum, 1.55, 1.55),
            (Stacking::Product, 1.65, 1.65),
            (Stacking::Mixed, 1.55, 1.65),
            (Stacking::Grouped, 1.625, 1.65),
        ] {
            assert!((factor(Stat::SpeedMod, &[0.25], &[0.1, 0.2], stacking) - plain).abs() < 1e-12, "{stacking:?}");
            assert!((factor(Stat::MassMod, &[0.25], &[0.1, 0.2], stacking) - inverted).abs() < 1e-12, "{stacking:?}");
        }
    }

    #[test]
    fn a_sum_stops_at_zero_before_the_next_term() {
        assert_eq!(factor(Stat::ShieldMod, &[], &[-2.0, 0.5], Stacking::Sum), 0.5);
    }
}
