//! A duel's result, as text or as JSON.

use serde::Serialize;

use crate::{
    cli::{
        layout::{short_labels, wrapped},
        prelude::*,
        stats::UNCERTAIN,
    },
    engine::sim::{Bouts, Duel},
    model::combat::{SideTally, Tally},
};

#[derive(Serialize)]
pub(super) struct Summary {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
    pub verdict: String,
    /// Whether the result depends on something that is missing, or on a script that failed.
    pub uncertain: bool,
    /// The path of the data's AI, if that flew the ships and not Shakedown's pilot.
    pub ai: Option<&'static str>,
    /// Sentences on how the ships were fitted and flown.
    pub method: Vec<String>,
    #[serde(flatten)]
    pub tally: Tally,
}

impl Summary {
    pub fn of(duel: &Duel, bouts: &Bouts) -> Self {
        let tally = duel.tally(&bouts.outcomes);
        let (uncertain, method) = (bouts.is_in_doubt, bouts.method());
        Self { label: None, verdict: tally.verdict(), uncertain, ai: duel.ai(), method, tally }
    }

    pub fn method(&self) -> String {
        as_lines(&self.method)
    }

    /// The verdict, a table of the two sides, and a table of their weapons.
    pub fn text(&self) -> String {
        let mut tally = self.tally.clone();
        let (labels, legend) = short_labels(tally.sides.iter().map(|side| side.name.as_str()));
        let mut method = self.method.clone();
        for (side, label) in tally.sides.iter_mut().zip(labels) {
            let subject = format!("{} ", std::mem::replace(&mut side.name, label));
            for sentence in method.iter_mut().filter(|sentence| sentence.starts_with(&subject)) {
                sentence.replace_range(..subject.len() - 1, &side.name);
            }
        }
        let (verdict, legend) = (tally.verdict(), legend.map(|legend| format!("\n\n{legend}")).unwrap_or_default());
        let (mark, footnote) = if self.uncertain { (" *", format!("\n{UNCERTAIN}")) } else { ("", String::new()) };
        if tally.sides.iter().all(|side| !side.is_armed) {
            return format!("{verdict}{mark}{legend}{footnote}");
        }
        let [first, second] = tally.sides.each_ref().map(SideTally::rows);
        let rows = first.into_iter().zip(second).map(|((label, first), (_, second))| [label.to_owned(), first, second]);
        let sides = headed(["", &tally.sides[0].name, &tally.sides[1].name], rows, 1);
        let weapons = tally.sides.iter().flat_map(|side| {
            side.main_weapons().iter().map(|weapon| {
                let [damage, disable] = [weapon.damage, weapon.disable].map(|amount| format!("{amount:.0}"));
                let [share, hits] = [weapon.share, weapon.hit_rate].map(|share| format!("{:.0}%", 100.0 * share));
                [side.name.clone(), weapon.label(), damage, disable, share, hits]
            })
        });
        let weapons = headed(["Side", "Weapon", "Damage", "Disable", "Share", "Hits"], weapons, 2);
        let (bouts, draws) = (counted(tally.runs, "bout"), tally.draws_in_words());
        let key = "Brackets are 95% intervals. The margin is the percentage of its health that a side had left, less\n\
                   the other's. Damage is the mean of a bout, and Hits the share of shots that hit.";
        let method = as_lines(&method);
        format!("{verdict} {bouts}, with {draws}.{mark}{legend}\n\n{sides}\n\n{weapons}\n\n{method}\n{key}{footnote}")
    }
}

fn as_lines(sentences: &[String]) -> String {
    Vec::from_iter(sentences.iter().map(|sentence| wrapped(&printable(sentence)))).join("\n")
}
