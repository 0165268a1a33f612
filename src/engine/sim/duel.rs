//! Fights the bouts of a duel with no window, on several threads.

use std::{
    sync::{
        atomic::{AtomicUsize, Ordering},
        mpsc,
    },
    thread,
};

use bevy::prelude::*;

use super::{minds::AiFailed, *};
use crate::model::{
    blueprint::{in_flight, is_flight_in_doubt},
    combat::{Bout, Contender, Drawn, Entry, Member, Outcome, Tally, Terms, Unarmed},
    demo::{Demo, Scene},
    fitting::FitError,
    outfitting::{Bench, Fitter},
    prelude::*,
};

/// Two sides that fight any number of bouts.
#[derive(Clone)]
pub(crate) struct Duel {
    pub sides: [Vec<Contender>; 2],
    pub terms: Terms,
}

/// A bout that has been fought.
pub(crate) struct Fought {
    pub outcome: Outcome,
    /// The ships of each side, with the fits that they had in it.
    pub entries: [Vec<Entry>; 2],
    /// What went wrong in the ships' files and scripts.
    pub findings: Vec<Diagnostic>,
    /// Sentences on how the ships were fitted and flown.
    pub method: Vec<String>,
    /// Reasons to doubt the result.
    pub notes: Vec<String>,
    /// Whether missing data, or a script that failed, may make the result differ from the game's.
    pub is_in_doubt: bool,
}

/// The bouts of one duel that have been fought, in the order of their seeds.
#[derive(Clone, Default)]
pub(crate) struct Bouts {
    pub outcomes: Vec<Outcome>,
    /// The entries of the first bouts, as many as are kept.
    pub entries: Vec<[Vec<Entry>; 2]>,
    pub findings: Vec<Diagnostic>,
    /// Each sentence on how the ships were fitted and flown, with the number of bouts that it is true of.
    method: Vec<(String, usize)>,
    pub notes: Vec<String>,
    pub is_in_doubt: bool,
}

impl Bouts {
    /// Adds the next bout. Its entries are dropped if `kept` bouts have theirs already.
    pub fn add(&mut self, fought: Fought, kept: usize) {
        self.outcomes.push(fought.outcome);
        self.entries.extend((self.entries.len() < kept).then_some(fought.entries));
        self.findings.extend(fought.findings);
        tidy(&mut self.findings);
        for sentence in fought.method {
            match self.method.iter_mut().find(|(known, _)| *known == sentence) {
                Some((_, count)) => *count += 1,
                None => self.method.push((sentence, 1)),
            }
        }
        for note in fought.notes {
            self.notes.extend((self.notes.len() < limits::FINDINGS && !self.notes.contains(&note)).then_some(note));
        }
        self.is_in_doubt |= fought.is_in_doubt;
    }

    /// Sentences on how the ships were fitted and flown.
    pub fn method(&self) -> Vec<String> {
        let runs = self.outcomes.len();
        let said = |(sentence, count): &(String, usize)| match *count < runs {
            true => format!("{sentence} (in {count} of {runs} bouts)."),
            false => format!("{sentence}."),
        };
        self.method.iter().map(said).collect()
    }
}

impl Duel {
    /// The number of bouts in a row that share a world and a [`Bench`], since making those takes as long as a short
    /// bout. The grouping is the same for any number of threads, and so are the results.
    pub const BOUTS_TO_A_WORLD: usize = 10;

    /// The duel between two wings from one catalogue.
    pub fn of(fitter: &Arc<Fitter>, wings: [&[Member]; 2], terms: Terms) -> Result<Self, FitError> {
        let [ours, theirs] = wings.map(|wing| {
            let each = wing
                .chunk_by(PartialEq::eq)
                .map(|alike| Ok(vec![Contender::new(fitter, &alike[0], terms)?; alike.len()]));
            each.collect::<Result<Vec<_>, FitError>>()
        });
        Ok(Self { sides: [ours?.concat(), theirs?.concat()], terms })
    }

    pub fn names(&self) -> [String; 2] {
        self.sides.each_ref().map(|side| Member::name_of(side.iter().map(|ship| &ship.member)))
    }

    /// A sentence, if a ship leaves slots empty against a side that is fitted in full.
    pub fn handicap(&self) -> Option<String> {
        let sides = [0, 1].into_iter().filter(|side| self.sides[1 - side].iter().any(Contender::is_fitted));
        let ship = sides.flat_map(|side| &self.sides[side]).find(|ship| ship.spare_slots() > 0)?;
        let slots = counted(ship.spare_slots(), "slot");
        Some(format!("{} has {slots} empty, while the other side is fitted in full", ship.member.label))
    }

    pub fn tally(&self, outcomes: &[Outcome]) -> Tally {
        Tally::of(outcomes, self.names())
    }

    /// Who flies the ships: the path of the data's AI, or `None` for Shakedown's pilot. It goes by the first ship.
    pub fn ai(&self) -> Option<&'static str> {
        self.sides[0][0].ai().filter(|_| !self.terms.own_pilot)
    }

    /// A sentence on who flew the bout that has just been fought in `world`.
    fn how_flown(&self, world: &World) -> String {
        match self.ai() {
            None => "Shakedown's pilot flies the ships".to_owned(),
            Some(path) if world.contains_resource::<AiFailed>() => {
                format!("Shakedown's pilot takes over from the data's AI, {path}, which cannot fly here")
            }
            Some(path) => format!("The data's own AI, {path}, flies the ships"),
        }
    }

    /// The ships as they are fitted for the bout of `seed`.
    pub fn draw(&self, bench: &mut Bench, seed: u32) -> [Vec<Drawn>; 2] {
        [0, 1].map(|side| {
            // Such a seed follows a ship's starting place, so the two bouts of a pair of like ships swap their fits.
            let draw =
                |(index, ship): (usize, &Contender)| ship.draw(bench, Bout::start(seed, side, index).1.fork().u64(..));
            self.sides[side].iter().enumerate().map(draw).collect()
        })
    }

    /// The scene in which the sandbox stages the bout of `seed` between `entries`, exactly as it is fought here.
    pub fn scene(&self, [ours, opponents]: [Vec<Entry>; 2], seed: u32) -> Scene {
        let mut wingmates = ours;
        let Entry { ship, fit } = wingmates.remove(0);
        let bout = Some(Bout { autopilot: true, own_pilot: self.terms.own_pilot, wingmates, opponents });
        Scene { fit, seed, bout, test_weapons: self.terms.unarmed == Unarmed::TestWeapons, ..Scene::of(&ship) }
    }

    /// A demo of the bout that `entries` fought to this `outcome`.
    pub fn demo(&self, entries: &[Vec<Entry>; 2], outcome: &Outcome) -> Demo {
        let ships = self.sides.iter().flatten().zip(entries.iter().flatten());
        let cast = Vec::from_iter(ships.map(|(ship, entry)| ship.blueprint(&entry.fit)));
        Demo::of_bout(&cast, &self.scene(entries.clone(), outcome.seed), outcome)
    }

    /// Fights one bout in `world`. Returns `None` if it is cancelled.
    pub(super) fn fight(&self, world: &mut World, bench: &mut Bench, seed: u32, cancel: &Cancel) -> Option<Fought> {
        world.insert_resource(Unwatched);
        world.insert_resource(Cues::default());
        world.remove_resource::<AiFailed>();
        world.trigger(StageRequest::Restart);
        world.run_system_cached(stage::clear).expect("the world has the simulation");
        let drawn = self.draw(bench, seed);
        let crafts =
            drawn.each_ref().map(|side| side.iter().map(|ship| Craft::fixed(ship.blueprint.clone())).collect());
        let bout = Bout { autopilot: true, own_pilot: self.terms.own_pilot, ..default() };
        Referee::begin(&mut world.commands(), crafts, seed, &bout);
        world.flush();
        while world.resource::<Referee>().outcome.is_none() && !cancel.is_set() {
            super::step(world);
            super::discard_messages(world);
        }

        let ships = || self.sides.iter().flatten().zip(drawn.iter().flatten());
        let cast = || drawn.iter().flatten().map(|ship| &*ship.blueprint);
        let mut findings = Vec::from_iter(cast().flat_map(Blueprint::findings_in_flight));
        for catalogue in ships().map(|(ship, _)| &ship.fitter.catalogue) {
            findings.extend(in_flight(world.resource::<Lua>().findings(&catalogue.libraries)));
            findings.extend(bench.findings(catalogue));
        }
        tidy(&mut findings);
        let caveats = cast().flat_map(Blueprint::named_flight_caveats);
        let mut method = Vec::new();
        for sentence in ships().filter_map(|(ship, drawn)| ship.how_fitted(drawn.method.as_ref())) {
            method.extend((!method.contains(&sentence)).then_some(sentence));
        }
        method.push(self.how_flown(world));
        Some(Fought {
            outcome: world.resource_mut::<Referee>().outcome.take()?,
            method,
            notes: ships().flat_map(|(ship, drawn)| notes_on(ship, drawn)).chain(caveats).collect(),
            is_in_doubt: is_flight_in_doubt(cast(), &findings),
            entries: drawn.map(|side| side.into_iter().map(|ship| ship.entry).collect()),
            findings,
        })
    }

    /// Fights each of `bouts`, a duel and a seed, and reports each with its index, in order.
    pub fn fight_all(bouts: &[(&Self, u32)], threads: usize, cancel: &Cancel, mut report: impl FnMut(usize, Fought)) {
        let (taken, (sender, results)) = (&AtomicUsize::new(0), mpsc::channel());
        // The bouts get threads of their own, because they wait for art that rayon's threads decode.
        thread::scope(|scope| {
            for sender in std::iter::repeat_n(sender, threads.clamp(1, bouts.len().max(1))) {
                scope.spawn(move || -> Option<()> {
                    loop {
                        let first = taken.fetch_add(Self::BOUTS_TO_A_WORLD, Ordering::Relaxed);
                        let batch = bouts.get(first..)?.chunks(Self::BOUTS_TO_A_WORLD).next()?;
                        let (mut world, mut bench) = (super::bare_world(), Bench::default());
                        for (index, (duel, seed)) in (first..).zip(batch) {
                            sender.send((index, duel.fight(&mut world, &mut bench, *seed, cancel)?)).ok()?;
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

/// Why no player could fly a ship as it is in a bout.
fn notes_on(ship: &Contender, drawn: &Drawn) -> impl Iterator<Item = String> {
    let (label, blueprint) = (&ship.member.label, &drawn.blueprint);
    let loan =
        blueprint.has_loan().then(|| format!("{label} lacks an engine or a battery, and fights with a stand-in"));
    let grounding = match drawn.method {
        None => blueprint.grounding(label),
        // The game's own pilots fly whatever they are given, so only what the user has added can be at fault.
        Some(_) if ship.member.entry.fit.is_stock() => None,
        Some(_) => blueprint.grounding(&format!("with some of its fits, {label}")),
    };
    loan.into_iter().chain(grounding)
}
