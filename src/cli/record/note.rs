//! The note of `record --against`: what changed in the ship, and the win rates.

use super::{Options, Plan};
use crate::{
    cli::{
        duel::{self, Lineup},
        prelude::*,
    },
    engine::sim::Duel,
    model::{
        combat::{Entry, Member, Terms},
        demo::{Demo, Scene},
        outfitting::Fitter,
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

        let fitters = catalogues.map(|catalogue| Arc::new(Fitter::new(Arc::new(catalogue.clone()))));
        let old_name = |kind, name: &str| versions.old_name(&Thing::new(kind, name)).to_owned();
        let as_it_was = |Member { label, entry: Entry { ship, fit }, faction }: Member| Member {
            label,
            entry: Entry { ship: old_name(Referent::Ship, &ship), fit: fit.renamed(&old_name) },
            faction,
        };
        let mut duels = Vec::new();
        for side in &options.versus {
            let own = vec![Member::of(Entry { ship: scene.ship.clone(), fit: scene.fit.clone() })];
            let now = [own, Lineup::wing(data, &fitters[1].catalogue, side)?];
            let before = now.clone().map(|wing| Vec::from_iter(wing.into_iter().map(as_it_was)));
            for (fitter, [ours, theirs]) in fitters.iter().zip([before, now]) {
                duels.push(Duel::of(fitter, [&ours, &theirs], Terms::default())?);
            }
        }
        let (results, basis) =
            duel::fight(&duels.iter().map(|duel| (duel, options.runs, 1)).collect::<Vec<_>>(), None, 0);
        let tallies: Vec<_> = duels.iter().zip(&results).map(|(duel, bouts)| duel.tally(&bouts.outcomes)).collect();
        if !tallies.is_empty() {
            text += &report::win_rates(tallies.as_chunks().0);
        }
        let of_earlier = blueprint(catalogues[0], &was.ship, &was.fit, Aids::ALL)?;
        let mismatch = old.mismatch().map(|why| format!("{why}; name its own game with a second `--against`"));
        Ok(Self { text, basis: basis.and(Basis::of_flight([&*of_earlier])).noting(mismatch), earlier_demo })
    }
}
