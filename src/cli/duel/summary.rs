//! A duel's result, for people and for programs.

use serde::Serialize;

use crate::{
    base::diagnostic::counted,
    cli::table,
    model::combat::{SideTally, Tally},
};

#[derive(Serialize)]
pub(super) struct Json {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    pub verdict: String,
    #[serde(flatten)]
    pub tally: Tally,
}

impl Json {
    pub fn of(tally: Tally) -> Self {
        Self { label: None, verdict: tally.verdict(), tally }
    }
}

pub(super) fn text(tally: &Tally) -> String {
    if tally.sides.iter().all(|side| !side.is_armed) {
        return tally.verdict();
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
        "{} {}, with {}.\n\n{sides}\n\n{weapons}\n\n\
        Brackets are 95% intervals. Damage is the mean of a bout, and Hits the share of shots that hit.",
        tally.verdict(),
        counted(tally.runs, "bout"),
        tally.draws_in_words(),
    )
}
