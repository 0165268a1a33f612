//! A duel's result, as text or as JSON.

use serde::Serialize;

use super::Bouts;
use crate::{
    base::diagnostic::counted,
    cli::{stats::UNCERTAIN, table},
    engine::sim::Duel,
    model::combat::{SideTally, Tally},
};

#[derive(Serialize)]
pub(super) struct Summary {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    pub verdict: String,
    /// Whether the result depends on something that is missing, or on a script that failed.
    pub uncertain: bool,
    #[serde(flatten)]
    pub tally: Tally,
}

impl Summary {
    pub fn of(duel: &Duel, bouts: &Bouts) -> Self {
        let tally = duel.tally(&bouts.outcomes);
        Self { label: None, verdict: tally.verdict(), uncertain: duel.is_in_doubt(&bouts.findings), tally }
    }

    pub fn text(&self) -> String {
        let text = tables(&self.tally, if self.uncertain { " *" } else { "" });
        if self.uncertain { format!("{text}\n{UNCERTAIN}") } else { text }
    }
}

/// The verdict followed by `mark`, a table of the two sides, and a table of their weapons.
fn tables(tally: &Tally, mark: &str) -> String {
    if tally.sides.iter().all(|side| !side.is_armed) {
        return tally.verdict() + mark;
    }
    let [first, second] = tally.sides.each_ref().map(SideTally::rows);
    let heading = [String::new(), tally.sides[0].name.clone(), tally.sides[1].name.clone()];
    let rows = first.into_iter().zip(second).map(|((label, first), (_, second))| [label.to_owned(), first, second]);
    let sides = table(&[heading].into_iter().chain(rows).collect::<Vec<_>>(), 1..);

    let heading = ["Side", "Weapon", "Damage", "Disable", "Share", "Hits"].map(str::to_owned);
    let weapons = tally.sides.iter().flat_map(|side| {
        side.weapons.iter().map(|weapon| {
            let [damage, disable] = [weapon.damage, weapon.disable].map(|amount| format!("{amount:.0}"));
            let [share, hits] = [weapon.share, weapon.hit_rate].map(|share| format!("{:.0}%", 100.0 * share));
            [side.name.clone(), weapon.label(), damage, disable, share, hits]
        })
    });
    let weapons = table(&[heading].into_iter().chain(weapons).collect::<Vec<_>>(), 2..);
    format!(
        "{} {}, with {}.{mark}\n\n{sides}\n\n{weapons}\n\n\
        Brackets are 95% intervals. Damage is the mean of a bout, and Hits the share of shots that hit.",
        tally.verdict(),
        counted(tally.runs, "bout"),
        tally.draws_in_words(),
    )
}
