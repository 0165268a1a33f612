//! Gathers the stats of a fitted ship from all their sources, and combines them by the rules of its era.

use std::ops::Index;

use super::{Fitted, Place, State};
use crate::data::{
    naev::{Spelling, Stacking, StatKind, StatTerm},
    prelude::*,
};

/// One stat from the hull, an outfit, a script or an effect.
#[derive(Clone, Debug)]
pub(super) struct Contribution<'a> {
    pub stat: Stat,
    pub value: f64,
    /// The name of the hull, outfit or effect that gives the stat.
    pub source: &'a str,
    pub at: &'a Location,
    pub is_scripted: bool,
    /// The stat's spelling in its XML file, unless a script or a stand-in gave it.
    written: Option<Spelling>,
    group: Group,
}

impl Contribution<'_> {
    /// The stat's name as it was written, if the game of `era` would skip it. The built-in fleet's stats count in every
    /// era.
    pub fn skipped_by(&self, era: Era) -> Option<&'static str> {
        let written = self.written.filter(|_| !self.at.origin().built_in)?;
        (!written.is_read(era, self.group == Group::Hull)).then_some(written.name)
    }
}

/// In the eras that stack by group, percentages add within a group and the groups multiply.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Group {
    Hull,
    Outfits,
    /// A stat that multiplies by itself, such as an effect's.
    Apart,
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
        for stat in Stat::all().filter(|stat| stat.is_relative()) {
            values[stat as usize] = 1.0;
        }
        let mut sorted: Vec<&Contribution> = contributions.iter().collect();
        sorted.sort_by_key(|term| term.stat);
        for terms in sorted.chunk_by(|a, b| a.stat == b.stat) {
            let stat = terms[0].stat;
            let total = || terms.iter().fold(0.0, |sum, term| sum + term.value);
            values[stat as usize] = if stat.is_relative() { factor(stat, terms, stacking) } else { total() };
        }
        Self(values)
    }

    /// The modifiers that `terms` give with no other source.
    pub fn of_terms(terms: &[StatTerm], stacking: Stacking) -> Self {
        Self::stack(&Vec::from_iter(contributions_of(terms, "", Group::Hull, false)), stacking)
    }
}

/// Combines the percentages of one relative stat into a factor.
fn factor(stat: Stat, terms: &[&Contribution], stacking: Stacking) -> f64 {
    let changes = |group| terms.iter().filter(move |term| term.group == group).map(|term| term.value / 100.0);
    let sum = |group| changes(group).sum::<f64>();
    let total = || 1.0 + sum(Group::Hull) + sum(Group::Outfits) + sum(Group::Apart);
    match stacking {
        Stacking::Sum => {
            let add = |factor: f64, change: f64| (factor + change).max(0.0);
            let own = changes(Group::Hull).fold(1.0, add);
            let whole = changes(Group::Outfits).fold(own, add);
            let raising = changes(Group::Outfits).filter(|change| *change > 0.0).count();
            if raising > 1 && matches!(stat, Stat::FwdFirerate | Stat::TurFirerate | Stat::LaunchRate) {
                own + (whole - own) * (-0.15 * (raising - 1) as f64).exp()
            } else {
                whole
            }
        }
        Stacking::Mixed if stat.kind() == StatKind::Percent => total(),
        Stacking::Grouped if stat.kind() == StatKind::Percent => {
            let apart: f64 = changes(Group::Apart).map(|change| 1.0 + change).product();
            (1.0 + sum(Group::Hull)) * (1.0 + sum(Group::Outfits)) * apart
        }
        Stacking::ProductButShares if stat.is_share_of_damage() => total(),
        _ => {
            // The game keeps a factor from a file at zero or above, but does not do so for one from a script.
            let least = |term: &Contribution| if term.is_scripted { f64::MIN } else { 0.0 };
            terms.iter().map(|term| (1.0 + term.value / 100.0).max(least(term))).product()
        }
    }
}

fn contributions_of<'a>(
    terms: &'a [StatTerm],
    source: &'a str,
    group: Group,
    is_scripted: bool,
) -> impl Iterator<Item = Contribution<'a>> {
    terms.iter().filter_map(move |StatTerm { spelling, value, at, is_written }| {
        let written = is_written.then_some(*spelling);
        Some(Contribution { stat: spelling.stat?, value: *value, source, at, is_scripted, written, group })
    })
}

impl Fitted {
    /// Every stat that now applies, from the hull, the outfits, the scripts and the effects.
    pub(super) fn contributions(&self) -> Vec<Contribution<'_>> {
        let tuning = &self.tuning;

        let mut all: Vec<_> = contributions_of(&self.ship.stats, "hull stats", Group::Hull, false).collect();
        all.extend(contributions_of(tuning.stats_set_by(Place::Hull), &self.ship.name, Group::Hull, true));
        for (place, outfit) in self.places() {
            let counts = match (place, tuning.scripted.get(&place)) {
                _ if outfit.weapon().is_some() => self.rules.weapons_give_stats,
                (Place::Slot(id), _) if self.plain_switch(place, outfit).is_some() => tuning.on.contains(&id),
                (_, Some(setting)) => !setting.is_switched || setting.state == State::On,
                (_, None) => true,
            };
            all.extend(contributions_of(if counts { &outfit.stats } else { &[] }, &outfit.name, Group::Outfits, false));
            all.extend(contributions_of(tuning.stats_set_by(place), &outfit.name, Group::Outfits, true));
        }
        all.extend(contributions_of(&self.lent, "stand-in", Group::Outfits, false));
        all.extend(contributions_of(&tuning.intrinsic, "intrinsic stats", Group::Apart, true));
        all.extend(contributions_of(&tuning.stealth, "stealth", Group::Apart, true));
        for active in &tuning.effects {
            let terms = contributions_of(&active.effect.stats, &active.effect.name, Group::Apart, false);
            all.extend(terms.map(|term| Contribution { value: term.value * active.scale, ..term }));
        }
        all
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn stacked(stat: Stat, stacking: Stacking, terms: &[(Group, f64)]) -> f64 {
        let at = &Origin::default().location();
        let term =
            |&(group, value)| Contribution { stat, value, source: "", at, is_scripted: false, written: None, group };
        Modifiers::stack(&terms.iter().map(term).collect::<Vec<_>>(), stacking)[stat]
    }

    #[test]
    fn a_hull_and_two_outfits_stack_as_each_era_says() {
        let terms = [(Group::Hull, 25.0), (Group::Outfits, 10.0), (Group::Outfits, 20.0)];
        for (stacking, plain, inverted) in [
            (Stacking::Sum, 1.55, 1.55),
            (Stacking::Product, 1.65, 1.65),
            (Stacking::Mixed, 1.55, 1.65),
            (Stacking::Grouped, 1.625, 1.65),
        ] {
            assert!((stacked(Stat::SpeedMod, stacking, &terms) - plain).abs() < 1e-12, "{stacking:?}");
            assert!((stacked(Stat::MassMod, stacking, &terms) - inverted).abs() < 1e-12, "{stacking:?}");
        }
    }

    #[test]
    fn effects_add_in_0_12_and_then_each_multiply() {
        let terms = [(Group::Outfits, 50.0), (Group::Apart, 100.0), (Group::Apart, 100.0)];
        assert_eq!([Stacking::Mixed, Stacking::Grouped].map(|law| stacked(Stat::SpeedMod, law, &terms)), [3.5, 6.0]);
    }

    #[test]
    fn a_sum_stops_at_zero_before_the_next_term() {
        assert_eq!(stacked(Stat::ShieldMod, Stacking::Sum, &[(Group::Outfits, -200.0), (Group::Outfits, 50.0)]), 0.5);
    }
}
