//! The note of `record --against`: the figures that changed, and the win rates.

use super::{Options, Plan};
use crate::{
    cli::{
        duel::{self, Lineup},
        prelude::*,
    },
    engine::sim::Duel,
    model::{combat::Bout, demo::Scene},
    tools::report,
};

/// Returns the note as Markdown, and the findings that it rests on. `versions` has the earlier data first.
pub(super) fn write(
    data: &Data,
    options: &Options,
    versions: [&Catalogue; 2],
    plan: &Plan,
) -> Result<(String, Basis), Failure> {
    let (scene, new) = (&plan.demo.scene, &plan.cast[0]);
    let old = blueprint(versions[0], &scene.ship, &scene.fit, Aids::ALL)?;
    let mut note = report::markdown(&new.name, &old.measures(), &new.measures());
    let mut duels = Vec::new();
    for side in &options.versus {
        let opponents = Lineup::wing(data, &Arc::new(versions[1].clone()), side)?;
        let scene = Scene { bout: Some(Bout { autopilot: true, wingmates: Vec::new(), opponents }), ..scene.clone() };
        for catalogue in versions {
            let mut duel = Duel::of_scene(catalogue, &scene)?;
            duel.0[1].name.clone_from(side);
            duels.push(duel);
        }
    }
    let (results, basis) = duel::fight(&duels.iter().map(|duel| (duel, options.runs)).collect::<Vec<_>>(), 1, None);
    let tallies: Vec<_> = duels.iter().zip(&results).map(|(duel, bouts)| duel.tally(&bouts.outcomes)).collect();
    if !tallies.is_empty() {
        note += &report::win_rates(tallies.as_chunks().0);
    }
    Ok((note, basis.and(Basis::of_flight([&*old]))))
}
