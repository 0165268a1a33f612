//! Fights the flown ship against a list of opponents in the background, while the Arena page is open.

use std::sync::Weak;

use super::{DemoRequest, Idle, Job, SlotsChanged, prelude::*};
use crate::{
    data::naev::Definitions,
    engine::sim::{Duel, Fought, Wing},
    model::{
        combat::{Bout, Entry, Outcome, Tally, WinRate},
        demo::{Demo, Scene},
    },
};

/// The most opponents that "its class" adds.
const MOST_OF_A_CLASS: usize = 24;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<ArenaRequest>()
        .insert_resource(Arena { runs: 100, follows_class: true, ..default() })
        .add_systems(Update, (serve, run).chain().in_set(SandboxSystems));
}

#[derive(Message)]
pub(super) enum ArenaRequest {
    /// Reads every ship's saved fits from disk, for the `roster`.
    ListEntrants,
    /// Sets the ships that fight beside the flown one.
    Wingmates(Vec<Member>),
    /// Sets the wing of the match at this index. An empty wing removes the match.
    Opponents(usize, Vec<Member>),
    /// Adds a match against this ship, before the others.
    AddMatch(Member),
    ClearMatches,
    FollowClass(bool),
    Runs(usize),
    /// Stages a new bout against this wing. With `autopilot`, the combat pilot flies the user's ship too.
    Fight {
        opponents: Vec<Member>,
        autopilot: bool,
    },
    /// Replays the bout of this scene that had this outcome.
    Replay(Box<Scene>, Outcome),
}

#[derive(Resource, Default)]
pub(super) struct Arena {
    pub wingmates: Vec<Member>,
    pub matches: Vec<Match>,
    /// The number of bouts in each match.
    pub runs: usize,
    /// Whether the opponents are the other ships of the flown ship's class, and so change when the ship does.
    pub follows_class: bool,
    /// The ships and saved fits that can be added to a wing.
    pub roster: Vec<Member>,
    /// The version of the data that the outcomes were fought with.
    data: Weak<Definitions>,
    /// Sends each bout as it ends, with the index of its match.
    job: Job<(usize, Fought)>,
    /// The opponents and the number of bouts that the job was started for.
    started_for: Option<(Vec<Vec<Member>>, usize)>,
}

/// A ship with a fit, and its label in the panel, such as "Llama@Trader".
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

/// One opposing wing, and the results of the bouts against it.
#[derive(Default)]
pub(super) struct Match {
    pub opponents: Vec<Member>,
    /// The scene that every bout is fought in. Only the seed differs between bouts.
    pub scene: Scene,
    duel: Option<Duel>,
    /// Why the match cannot be fought, such as a ship that no longer exists.
    pub problem: Option<String>,
    pub outcomes: Vec<Outcome>,
    pub tally: Option<Tally>,
    /// Mistakes in the files of the ships that fight, and errors that their scripts have raised.
    pub findings: Vec<Diagnostic>,
    /// Other reasons to doubt the result, such as a ship that is not spaceworthy.
    pub notes: Vec<String>,
    /// The last complete win rate from before the data or the fit changed.
    pub earlier: Option<WinRate>,
}

impl Match {
    fn against(opponents: Vec<Member>) -> Self {
        Self { opponents, ..default() }
    }

    /// Drops the outcomes, and prepares to fight in `scene`.
    fn start_again(&mut self, scene: Scene, catalogue: &Catalogue, runs: usize) {
        let whole = self.tally.take().filter(|tally| tally.runs >= runs).map(|tally| tally.sides[0].rate);
        self.earlier = whole.or(self.earlier).filter(|_| scene.ship == self.scene.ship);
        let duel = Duel::of_scene(catalogue, &scene);
        (self.problem, self.duel) = (duel.as_ref().err().map(ToString::to_string), duel.ok());
        if let Some(Duel([_, theirs])) = &mut self.duel {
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

impl Arena {
    /// The number of bouts that have been fought, and the number that are wanted.
    pub fn progress(&self) -> (usize, usize) {
        let counts = self.matches.iter().filter(|one| one.duel.is_some()).map(|one| one.outcomes.len().min(self.runs));
        counts.fold((0, 0), |(done, all), count| (done + count, all + self.runs))
    }

    fn bout(&self, opponents: &[Member], autopilot: bool) -> Bout {
        let entries = |wing: &[Member]| wing.iter().map(|member| member.entry.clone()).collect();
        Bout { autopilot, wingmates: entries(&self.wingmates), opponents: entries(opponents) }
    }

    fn plan(&self) -> (Vec<Vec<Member>>, usize) {
        (self.matches.iter().map(|one| one.opponents.clone()).collect(), self.runs)
    }

    /// Once the user has changed the matches, they no longer follow the flown ship's class.
    fn choose_matches(&mut self, change: impl FnOnce(&mut Vec<Match>)) {
        change(&mut self.matches);
        self.follows_class = false;
    }

    /// Makes the opponents the other ships of `flown`'s class, or every other ship if it is alone in its class.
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

    /// Starts to fight the bouts that are missing, one from each match in turn so that the chart fills evenly.
    fn start(&mut self) {
        let duels: Vec<Option<Duel>> = self.matches.iter().map(|one| one.duel.clone()).collect();
        let rounds = Bout::seeds(1).take(self.runs).enumerate();
        let missing = rounds.flat_map(|(round, seed)| {
            let due = self.matches.iter().enumerate().filter(move |(_, one)| round >= one.outcomes.len());
            due.map(move |(index, _)| (index, seed))
        });
        let missing: Vec<(usize, u32)> = missing.filter(|(index, _)| duels[*index].is_some()).collect();
        self.job.start_streaming(move |worker| {
            let bouts: Vec<_> =
                missing.iter().filter_map(|(index, seed)| Some((duels[*index].as_ref()?, *seed))).collect();
            // One core is left for the window.
            let threads = rayon::current_num_threads() - 1;
            Duel::fight_all(&bouts, threads, &worker.cancel, |bout, fought| worker.send((missing[bout].0, fought)));
        });
        self.started_for = Some(self.plan());
    }

    fn stop(&mut self) {
        self.job.cancel();
        self.started_for = None;
    }

    fn take_results(&mut self) {
        while let Some((index, fought)) = self.job.poll() {
            let Match { outcomes, findings, .. } = &mut self.matches[index];
            outcomes.push(fought.outcome);
            findings.extend(fought.findings);
            tidy(findings);
        }
        for Match { duel, outcomes, tally, .. } in &mut self.matches {
            outcomes.truncate(self.runs);
            if tally.as_ref().map_or(0, |tally| tally.runs) != outcomes.len() {
                *tally = duel.as_ref().map(|duel| duel.tally(outcomes));
            }
        }
    }
}

fn serve(
    (mut requests, mut changes): (MessageReader<ArenaRequest>, MessageReader<SlotsChanged>),
    (mut arena, mut playback, mut pace): (ResMut<Arena>, ResMut<Playback>, ResMut<Pace>),
    mut workspace: Workspace,
) {
    let Workspace { commands, catalogue, config, .. } = &mut workspace;
    for request in requests.read() {
        match request {
            ArenaRequest::ListEntrants => {
                arena.roster.clear();
                for hull in catalogue.ships() {
                    let ship = hull.name.as_str();
                    arena.roster.push(Member::stock(ship));
                    for (name, fit) in config.saved_fits(hull).into_iter().flat_map(|saved| saved.fits) {
                        let entry = Entry { ship: ship.to_owned(), fit };
                        arena.roster.push(Member { label: format!("{ship}@{name}"), entry });
                    }
                }
            }
            ArenaRequest::Wingmates(wing) => arena.wingmates.clone_from(wing),
            ArenaRequest::Opponents(index, wing) => arena.choose_matches(|matches| {
                matches.get_mut(*index).into_iter().for_each(|one| one.opponents.clone_from(wing));
                matches.retain(|one| !one.opponents.is_empty());
            }),
            ArenaRequest::AddMatch(member) => {
                arena.choose_matches(|matches| matches.insert(0, Match::against(vec![member.clone()])));
            }
            ArenaRequest::ClearMatches => arena.choose_matches(Vec::clear),
            ArenaRequest::FollowClass(follows) => arena.follows_class = *follows,
            ArenaRequest::Runs(runs) => arena.runs = *runs,
            ArenaRequest::Fight { opponents, autopilot } => {
                if matches!(*playback, Playback::Playing(_)) {
                    *playback = Playback::Idle;
                }
                (pace.paused, pace.speed) = (false, 1.0);
                commands.trigger(StageRequest::Fight(arena.bout(opponents, *autopilot), fastrand::u32(..)));
            }
            ArenaRequest::Replay(scene, outcome) => {
                commands.write_message(DemoRequest::Replay(Demo::of_bout(&scene.cast(catalogue), scene, outcome)));
            }
        }
    }
    for change in changes.read() {
        let Arena { wingmates, matches, .. } = &mut *arena;
        let members = wingmates.iter_mut().chain(matches.iter_mut().flat_map(|one| &mut one.opponents));
        members.for_each(|member| change.carry(&member.entry.ship, &mut member.entry.fit));
    }
}

/// Starts a match again if its scene or the data has changed, and keeps the job fighting the missing bouts.
fn run(
    mut arena: ResMut<Arena>,
    flown: Flown,
    (page, stage, catalogue): (Res<State<Page>>, Res<Stage>, Res<Catalogue>),
    mut idle: ResMut<Idle>,
) {
    let arena = &mut *arena;
    if *page != Page::Arena || flown.name != stage.scene().ship {
        return arena.stop();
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
            arena.stop();
        }
    }
    if arena.started_for != Some(arena.plan()) {
        arena.stop();
    }
    arena.take_results();
    let (done, all) = arena.progress();
    if done < all {
        idle.keep_awake();
        if arena.started_for.is_none() {
            arena.start();
        }
    }
}
