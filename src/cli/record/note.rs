//! The note of `record --against`: what changed in the ship, and the win rates.

use super::{Options, Plan};
use crate::{
    cli::{
        duel::{self, Lineup},
        prelude::*,
    },
    engine::sim::Duel,
    model::{
        combat::Bout,
        demo::{Demo, Scene},
    },
    tools::{
        difference::{Changed, Side, Versions},
        report,
    },
};

pub(super) struct Note {
    pub text: String,
    /// The findings that it rests on.
    pub basis: Basis,
    /// The demo with the names that the earlier version has for its ships and outfits.
    pub earlier_demo: Demo,
}

impl Note {
    /// `catalogues` has the earlier data first.
    pub fn write(data: &Data, options: &Options, catalogues: [&Catalogue; 2], plan: &Plan) -> Result<Self, Failure> {
        let [old, new] = catalogues.map(|catalogue| Side::whole(catalogue.clone()));
        let (versions, scene) = (Versions::new(&old, &new), &plan.demo.scene);
        let earlier = |scene: &Scene| scene.renamed(|kind, name| versions.old_name(&Thing::new(kind, name)).to_owned());
        let mut earlier_demo = plan.demo.clone();
        earlier_demo.scene = earlier(scene);
        earlier_demo.resolve(catalogues[0]).map_err(|why| format!("in the earlier version, {why}"))?;
        let was = &earlier_demo.scene;
        let changes = versions.of_craft(&scene.ship, [&was.fit, &scene.fit]);
        let section = |changed: &Changed| {
            changed.markdown(Some(versions.old_name(&changed.thing)).filter(|it| *it != changed.thing.name))
        };
        let mut text = Vec::from_iter(changes.iter().map(section)).join("\n");

        let mut duels = Vec::new();
        for side in &options.versus {
            let opponents = Lineup::wing(data, &Arc::new(catalogues[1].clone()), side)?;
            let scene =
                Scene { bout: Some(Bout { autopilot: true, wingmates: Vec::new(), opponents }), ..scene.clone() };
            for (catalogue, scene) in catalogues.into_iter().zip([earlier(&scene), scene]) {
                let mut duel = Duel::of_scene(catalogue, &scene)?;
                duel.0[1].name.clone_from(side);
                duels.push(duel);
            }
        }
        let (results, basis) = duel::fight(&duels.iter().map(|duel| (duel, options.runs)).collect::<Vec<_>>(), 1, None);
        let tallies: Vec<_> = duels.iter().zip(&results).map(|(duel, bouts)| duel.tally(&bouts.outcomes)).collect();
        if !tallies.is_empty() {
            text += &report::win_rates(tallies.as_chunks().0);
        }
        let of_earlier = blueprint(catalogues[0], &was.ship, &was.fit, Aids::ALL)?;
        let mismatch = old.mismatch().map(|why| format!("{why}; name its own game with a second `--against`"));
        Ok(Self { text, basis: basis.and(Basis::of_flight([&*of_earlier])).noting(mismatch), earlier_demo })
    }
}
