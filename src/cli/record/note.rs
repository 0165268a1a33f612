//! The note of `record --against`: the figures that changed, and the win rates.

use std::sync::Arc;

use super::Options;
use crate::{
    cli::{
        Basis, Data, Failure,
        duel::{self, Lineup},
        entrants::blueprint,
    },
    data::catalogue::Catalogue,
    engine::sim::Duel,
    model::{blueprint::Aids, combat::Bout, demo::Scene},
    tools::report,
};

/// Its Markdown, for the ship of `scene` in the earlier and the later of `versions`.
pub(super) fn write(
    data: &Data,
    options: &Options,
    versions: [&Catalogue; 2],
    scene: &Scene,
) -> Result<(String, Basis), Failure> {
    let [old, new] = versions.map(|catalogue| blueprint(catalogue, &scene.ship, &scene.fit, Aids::ALL));
    let (old, new) = (old?, new?);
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
