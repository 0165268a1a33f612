//! Fights the flown ship against a list of opponents, off the main thread, while the Arena page is open.

use std::{
    collections::BTreeSet,
    sync::{Arc, Mutex, PoisonError, Weak, mpsc},
    thread,
};

use bevy::prelude::*;

use super::{Idle, Page, SandboxSystems, SlotsChanged};
use crate::{
    base::diagnostic::{Diagnostic, tidy},
    data::{catalogue::Catalogue, naev::Definitions},
    engine::sim::{Built, Cancel, Duel, Fought, Player, Stage, Wing},
    model::{
        blueprint::Blueprint,
        combat::{Bout, Entry, Outcome, Tally, WinRate},
        demo::Scene,
    },
};

/// The most opponents that "its class" adds.
const MOST_OF_A_CLASS: usize = 24;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Arena>().add_systems(Update, (follow_slots, run).chain().in_set(SandboxSystems));
}

#[derive(Resource)]
pub(super) struct Arena {
    pub wingmates: Vec<Member>,
    pub matches: Vec<Match>,
    pub runs: usize,
    /// Whether the opponents are the flown ship's class, and so change with the ship.
    pub follows_class: bool,
    /// The data that the results are of.
    data: Weak<Definitions>,
    job: Option<Job>,
}

impl Default for Arena {
    fn default() -> Self {
        Self {
            wingmates: Vec::new(),
            matches: Vec::new(),
            runs: 100,
            follows_class: true,
            data: Weak::new(),
            job: None,
        }
    }
}

/// A ship with a fit, and what the user calls that.
#[derive(Clone, PartialEq)]
pub(super) struct Member {
    pub label: String,
    pub entry: Entry,
}

impl Member {
    pub fn stock(ship: &str) -> Self {
        Self { label: ship.to_owned(), entry: Entry { ship: ship.to_owned(), fit: default() } }
    }

    pub fn name_of(wing: &[Self]) -> String {
        Wing::name_of(wing.iter().map(|member| &*member.label))
    }
}

/// One opposing wing, and how the bouts against it have gone.
pub(super) struct Match {
    pub opponents: Vec<Member>,
    /// What the outcomes are of.
    scene: Scene,
    duel: Result<Duel, String>,
    pub outcomes: Vec<Outcome>,
    pub tally: Option<Tally>,
    /// What is wrong in the files that it rests on, and what has gone wrong in their scripts.
    pub findings: Vec<Diagnostic>,
    /// What else to know before trusting its result.
    pub notes: Vec<String>,
    /// The last whole result before the data or the fit changed.
    pub earlier: Option<WinRate>,
}

impl Match {
    pub fn against(opponents: Vec<Member>) -> Self {
        let duel = Err(String::new());
        Self {
            opponents,
            scene: Scene::default(),
            duel,
            outcomes: Vec::new(),
            tally: None,
            findings: Vec::new(),
            notes: Vec::new(),
            earlier: None,
        }
    }

    /// The scene that each of its bouts is, but for the seed.
    pub fn scene(&self) -> &Scene {
        &self.scene
    }

    /// Why it cannot be fought.
    pub fn problem(&self) -> Option<&String> {
        self.duel.as_ref().err()
    }

    fn start_again(&mut self, scene: Scene, catalogue: &Catalogue, runs: usize) {
        let whole = self.tally.take().filter(|tally| tally.runs >= runs).map(|tally| tally.sides[0].rate);
        self.earlier = whole.or(self.earlier).filter(|_| scene.ship == self.scene.ship);
        self.duel = Duel::of_scene(catalogue, &scene);
        if let Ok(Duel([_, theirs])) = &mut self.duel {
            theirs.name = Member::name_of(&self.opponents);
        }
        let ships = || self.duel.iter().flat_map(Duel::ships);
        let caveats: BTreeSet<String> = ships().flat_map(Blueprint::named_flight_caveats).collect();
        self.notes = self.duel.iter().flat_map(Duel::notes).chain(caveats).collect();
        self.findings = ships().flat_map(Blueprint::findings_in_flight).collect();
        self.scene = scene;
        self.outcomes.clear();
    }
}

/// Dropping one stops it.
struct Job {
    /// Each bout, with the index of its match.
    results: Mutex<mpsc::Receiver<(usize, Fought)>>,
    cancel: Cancel,
    /// The opponents and the number of bouts that it was started for.
    plan: (Vec<Vec<Member>>, usize),
}

impl Drop for Job {
    fn drop(&mut self) {
        self.cancel.set();
    }
}

impl Arena {
    /// The bouts that have been fought, and all that are wanted.
    pub fn progress(&self) -> (usize, usize) {
        let counts = self.matches.iter().filter(|one| one.duel.is_ok()).map(|one| one.outcomes.len().min(self.runs));
        counts.fold((0, 0), |(done, all), count| (done + count, all + self.runs))
    }

    pub fn bout(&self, opponents: &[Member], autopilot: bool) -> Bout {
        let entries = |wing: &[Member]| wing.iter().map(|member| member.entry.clone()).collect();
        Bout { autopilot, wingmates: entries(&self.wingmates), opponents: entries(opponents) }
    }

    fn plan(&self) -> (Vec<Vec<Member>>, usize) {
        (self.matches.iter().map(|one| one.opponents.clone()).collect(), self.runs)
    }

    /// Makes the opponents the others of the class of `flown`, or with none, every ship.
    fn take_class(&mut self, catalogue: &Catalogue, flown: &Blueprint) {
        let others = catalogue.ships().filter(|ship| *ship.name != flown.name);
        let (peers, rest): (Vec<_>, Vec<_>) = others.partition(|ship| ship.class() == flown.class);
        let wanted = if peers.is_empty() { rest } else { peers };
        let mut old = std::mem::take(&mut self.matches);
        for wing in wanted.iter().take(MOST_OF_A_CLASS).map(|ship| vec![Member::stock(&ship.name)]) {
            let known = old.iter().position(|one| one.opponents == wing).map(|index| old.swap_remove(index));
            self.matches.push(known.unwrap_or_else(|| Match::against(wing)));
        }
    }

    /// Starts on the bouts that are missing, one of each match in turn so that the chart fills evenly.
    fn start(&self) -> Job {
        let duels: Vec<Option<Duel>> = self.matches.iter().map(|one| one.duel.clone().ok()).collect();
        let rounds = Bout::seeds(1).take(self.runs).enumerate();
        let missing = rounds.flat_map(|(round, seed)| {
            let due = self.matches.iter().enumerate().filter(move |(_, one)| round >= one.outcomes.len());
            due.map(move |(index, _)| (index, seed))
        });
        let missing: Vec<(usize, u32)> = missing.filter(|(index, _)| duels[*index].is_some()).collect();
        let (cancel, (sender, results)) = (Cancel::default(), mpsc::channel());
        let signal = cancel.clone();
        thread::spawn(move || {
            let bouts: Vec<_> =
                missing.iter().filter_map(|(index, seed)| Some((duels[*index].as_ref()?, *seed))).collect();
            // One core is left for the window.
            let threads = rayon::current_num_threads() - 1;
            Duel::fight_all(&bouts, threads, &signal, |bout, fought| drop(sender.send((missing[bout].0, fought))));
        });
        Job { results: Mutex::new(results), cancel, plan: self.plan() }
    }

    fn take_results(&mut self) {
        let results = self.job.iter_mut().map(|job| job.results.get_mut().unwrap_or_else(PoisonError::into_inner));
        for (index, fought) in results.flat_map(|results| results.try_iter()) {
            let Match { outcomes, findings, .. } = &mut self.matches[index];
            outcomes.push(fought.outcome);
            findings.extend(fought.findings);
            tidy(findings);
        }
        for Match { duel, outcomes, tally, .. } in &mut self.matches {
            outcomes.truncate(self.runs);
            if tally.as_ref().map_or(0, |tally| tally.runs) != outcomes.len() {
                *tally = duel.as_ref().ok().map(|duel| duel.tally(outcomes));
            }
        }
    }
}

fn follow_slots(mut changes: MessageReader<SlotsChanged>, mut arena: ResMut<Arena>) {
    for change in changes.read() {
        let Arena { wingmates, matches, .. } = &mut *arena;
        let members = wingmates.iter_mut().chain(matches.iter_mut().flat_map(|one| &mut one.opponents));
        members.for_each(|member| change.carry(&member.entry.ship, &mut member.entry.fit));
    }
}

fn run(
    mut arena: ResMut<Arena>,
    flown: Single<&Built, With<Player>>,
    (page, stage, catalogue): (Res<Page>, Res<Stage>, Res<Catalogue>),
    mut idle: ResMut<Idle>,
) {
    let arena = &mut *arena;
    if *page != Page::Arena || flown.name != stage.scene().ship {
        arena.job = None;
        return;
    }
    let has_new_data = !std::mem::replace(&mut arena.data, Arc::downgrade(&catalogue.definitions)).ptr_eq(&arena.data);
    if arena.follows_class {
        arena.take_class(&catalogue, &flown);
    }
    let Scene { ship, fit, test_weapons, .. } = stage.scene().clone();
    let own = Scene { fit, test_weapons, ..Scene::of(&ship) };
    for index in 0..arena.matches.len() {
        let scene = Scene { bout: Some(arena.bout(&arena.matches[index].opponents, true)), ..own.clone() };
        if has_new_data || scene != arena.matches[index].scene {
            arena.matches[index].start_again(scene, &catalogue, arena.runs);
            arena.job = None;
        }
    }
    let plan = arena.plan();
    arena.job.take_if(|job| job.plan != plan);
    arena.take_results();
    let (done, all) = arena.progress();
    if done < all {
        idle.stir();
        if arena.job.is_none() {
            arena.job = Some(arena.start());
        }
    }
}
