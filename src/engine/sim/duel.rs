//! Fights the bouts of a duel with no window, on several threads.

use std::{
    sync::{
        atomic::{AtomicUsize, Ordering},
        mpsc,
    },
    thread,
};

use bevy::prelude::*;

use super::*;
use crate::{
    data::catalogue::NameError,
    model::{
        blueprint::{in_flight, is_flight_in_doubt},
        combat::{Entry, Outcome, Tally},
        demo::Scene,
        prelude::*,
    },
};

/// The number of bouts in a row that share a world, since making one takes a tenth as long as a short bout. The
/// grouping is the same for any number of threads, and so are the results.
const BOUTS_TO_A_WORLD: usize = 4;

/// The ships of one side.
#[derive(Clone)]
pub(crate) struct Wing {
    pub name: String,
    pub ships: Vec<Arc<Blueprint>>,
}

impl Wing {
    /// The name of a wing of these ships, such as `2 × Shark, Hyena`.
    pub fn name_of<'a>(ships: impl IntoIterator<Item = &'a str>) -> String {
        let ships = Vec::from_iter(ships);
        let name = |alike: &[&str]| match alike.len() {
            1 => alike[0].to_owned(),
            count => format!("{count} × {}", alike[0]),
        };
        ships.chunk_by(PartialEq::eq).map(name).collect::<Vec<_>>().join(", ")
    }

    fn of(catalogue: &Catalogue, entries: &[Entry], aids: Aids) -> Result<Self, DuelError> {
        let mut ships = Vec::new();
        for alike in entries.chunk_by(PartialEq::eq) {
            let Entry { ship, fit } = &alike[0];
            let blueprint =
                Blueprint::named(catalogue, ship, fit, aids).ok_or_else(|| catalogue.no_such_craft(ship))?;
            ships.extend(std::iter::repeat_n(Arc::new(blueprint), alike.len()));
        }
        Ok(Self { name: Self::name_of(entries.iter().map(|entry| &*entry.ship)), ships })
    }
}

/// Two sides that fight any number of bouts.
#[derive(Clone)]
pub(crate) struct Duel(pub [Wing; 2]);

/// Why two sides cannot fight.
#[derive(Clone, Debug, thiserror::Error)]
pub(crate) enum DuelError {
    #[error(transparent)]
    Unknown(#[from] NameError),
    #[error("{0} is a vehicle, and only ships fight duels")]
    Vehicle(String),
    #[error("the scene has no bout")]
    NoBout,
}

/// A bout that has been fought, and what went wrong in its ships' scripts.
pub(crate) struct Fought {
    pub outcome: Outcome,
    pub findings: Vec<Diagnostic>,
}

impl Duel {
    pub fn new(sides: [Wing; 2]) -> Result<Self, DuelError> {
        match sides.iter().flat_map(|side| &side.ships).find(|craft| craft.as_ship().is_none()) {
            Some(vehicle) => Err(DuelError::Vehicle(vehicle.name.clone())),
            None => Ok(Self(sides)),
        }
    }

    /// The duel between the two sides of `scene`. Its bouts go exactly as they do when the sandbox stages them.
    pub fn of_scene(catalogue: &Catalogue, scene: &Scene) -> Result<Self, DuelError> {
        let sides = scene.sides().ok_or(DuelError::NoBout)?;
        let [ours, theirs] = sides.map(|side| Wing::of(catalogue, &side, Aids::in_flight(scene.test_weapons)));
        Self::new([ours?, theirs?])
    }

    pub fn ships(&self) -> impl Iterator<Item = &Blueprint> + Clone {
        self.0.iter().flat_map(|side| &side.ships).map(Arc::as_ref)
    }

    /// A note on each ship that no player could fly as it fights here.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        for (side, ship) in self.0.iter().flat_map(|side| side.ships.iter().map(move |ship| (side, ship))) {
            let label =
                if side.ships.len() == 1 { side.name.clone() } else { format!("the {} of {}", ship.name, side.name) };
            notes.extend(
                ship.has_loan().then(|| format!("{label} lacks an engine or a battery, and fights with a stand-in")),
            );
            notes.extend(ship.grounding(&label));
        }
        let mut seen = HashSet::new();
        notes.retain(|note| seen.insert(note.clone()));
        notes
    }

    /// Whether missing data, or one of the `findings` of its bouts, may make the result differ from the game's.
    pub fn is_in_doubt(&self, findings: &[Diagnostic]) -> bool {
        is_flight_in_doubt(self.ships(), findings)
    }

    pub fn tally(&self, outcomes: &[Outcome]) -> Tally {
        Tally::of(outcomes, self.0.each_ref().map(|side| (&*side.name, side.ships.iter().any(|ship| ship.is_armed()))))
    }

    /// Fights one bout in `world`. Returns `None` if it is cancelled.
    pub(super) fn fight(&self, world: &mut World, seed: u32, cancel: &Cancel) -> Option<Fought> {
        world.insert_resource(Unwatched);
        world.insert_resource(Cues::default());
        world.trigger(StageRequest::Restart);
        world.run_system_cached(stage::clear).expect("the world has the simulation");
        let sides = self.0.each_ref().map(|side| side.ships.iter().cloned().map(Craft::fixed).collect());
        Referee::begin(&mut world.commands(), sides, seed, true);
        world.flush();
        while world.resource::<Referee>().outcome.is_none() && !cancel.is_set() {
            super::step(world);
            super::discard_messages(world);
        }
        let libraries = self.ships().filter_map(Blueprint::as_ship).map(|ship| &ship.fitted.libraries);
        let findings = in_flight(libraries.flat_map(|own| world.resource::<Lua>().findings(own)));
        Some(Fought { outcome: world.resource_mut::<Referee>().outcome.take()?, findings })
    }

    /// Fights each of `bouts`, a duel and a seed, and reports each with its index, in order.
    pub fn fight_all(bouts: &[(&Self, u32)], threads: usize, cancel: &Cancel, mut report: impl FnMut(usize, Fought)) {
        let (taken, (sender, results)) = (&AtomicUsize::new(0), mpsc::channel());
        // The bouts get threads of their own, because they wait for art that rayon's threads decode.
        thread::scope(|scope| {
            for sender in std::iter::repeat_n(sender, threads.clamp(1, bouts.len().max(1))) {
                scope.spawn(move || -> Option<()> {
                    loop {
                        let first = taken.fetch_add(BOUTS_TO_A_WORLD, Ordering::Relaxed);
                        let batch = bouts.get(first..)?.chunks(BOUTS_TO_A_WORLD).next()?;
                        let mut world = super::bare_world();
                        for (index, (duel, seed)) in (first..).zip(batch) {
                            sender.send((index, duel.fight(&mut world, *seed, cancel)?)).ok()?;
                        }
                    }
                });
            }
            let (mut early, mut next) = (BTreeMap::new(), 0);
            for (index, fought) in results {
                early.insert(index, fought);
                while let Some(fought) = early.remove(&next) {
                    report(next, fought);
                    next += 1;
                }
            }
        });
    }
}
