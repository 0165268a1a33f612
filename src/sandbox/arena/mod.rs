//! Fights the flown ship against a list of opponents in the background, while the Arena page is open.

mod sweep;

use std::sync::Weak;

pub(super) use sweep::{Sweep, SweepRequest};

use super::{DemoRequest, Fits, Idle, Job, SlotsChanged, prelude::*};
use crate::{
    data::naev::Definitions,
    engine::sim::{Bouts, Duel, Fought},
    model::{
        combat::{Bout, Entry, Estimate, Likeness, Member, Tally, Terms},
        demo::Scene,
        outfitting::{self, Bench, Fitter},
    },
};

/// The bouts of a match that can be watched.
const WATCHABLE: usize = 200;
/// The bouts that an unfinished match needs for its result to be shown beside the next one.
const WORTH_KEEPING: usize = 20;

pub(super) fn plugin(app: &mut App) {
    app.add_message::<ArenaRequest>()
        .add_message::<SweepRequest>()
        .insert_resource(Arena { runs: 100, likeness: Some(Likeness::Class), ..default() })
        .init_resource::<Sweep>()
        .add_systems(Update, (serve, give_back, run, sweep::run).chain().in_set(SandboxSystems));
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
    Rivals(Likeness),
    /// Has this faction fit the flown ship for each bout, around the outfits that the user has chosen.
    FitAs(Option<String>),
    Terms(Terms),
    Runs(usize),
    /// Stages a new bout of the match at this index. With `autopilot`, a computer pilot flies the user's ship too.
    Fight {
        index: usize,
        autopilot: bool,
    },
    /// Replays one bout of the match at this index.
    Replay {
        index: usize,
        bout: usize,
    },
}

#[derive(Resource, Default)]
pub(super) struct Arena {
    pub wingmates: Vec<Member>,
    pub matches: Vec<Match>,
    /// The number of bouts in each match.
    pub runs: usize,
    pub terms: Terms,
    /// The faction that fits the flown ship.
    pub faction: Option<String>,
    /// How the opponents are chosen, and so change when the ship does. It is `None` once the user has chosen them.
    pub likeness: Option<Likeness>,
    /// A sentence that says which opponents that has chosen.
    pub rivalry: String,
    /// The ships, saved fits and factions' fits that can be added to a wing.
    pub roster: Vec<Member>,
    /// The fitter of the data that the bouts are fought with, and that data's version.
    fitter: Option<Arc<Fitter>>,
    data: Weak<Definitions>,
    /// The ship and the likeness that the opponents were chosen by.
    chosen_for: Option<(String, Likeness)>,
    /// The fit that a staged bout has put on the flown ship, and whether it had test weapons before that.
    lent: Option<(Fit, bool)>,
    /// Sends each bout as it ends, with the index of its match.
    job: Job<(usize, Fought)>,
    /// The opponents and the number of bouts that the job was started for.
    started_for: Option<(Vec<Vec<Member>>, usize)>,
}

/// One opposing wing, and the results of the bouts against it.
#[derive(Default)]
pub(super) struct Match {
    pub opponents: Vec<Member>,
    /// The wing and the terms that the opponents are being fought with.
    ours: (Vec<Member>, Terms),
    pub duel: Option<Duel>,
    /// Why the match cannot be fought, such as a ship that no longer exists.
    pub problem: Option<String>,
    pub bouts: Bouts,
    pub tally: Option<Tally>,
    /// The last share of wins from before the data or the fit changed.
    pub earlier: Option<Estimate>,
}

impl Match {
    fn against(opponents: Vec<Member>) -> Self {
        Self { opponents, ..default() }
    }

    /// Drops the bouts, and prepares to fight with `ours`.
    fn start_again(&mut self, ours: (Vec<Member>, Terms), fitter: &Arc<Fitter>, runs: usize) {
        let last =
            self.tally.take().filter(|tally| tally.runs >= runs.min(WORTH_KEEPING)).map(|tally| tally.sides[0].share);
        let is_same_ship = self.ours.0.first().is_some_and(|was| was.entry.ship == ours.0[0].entry.ship);
        self.earlier = last.or(self.earlier).filter(|_| is_same_ship);
        let duel = Duel::of(fitter, [&ours.0, &self.opponents], ours.1);
        (self.problem, self.duel) = (duel.as_ref().err().map(ToString::to_string), duel.ok());
        (self.ours, self.bouts) = (ours, default());
    }

    /// Whether `scene` is this match's bout of that number.
    pub fn is_staged(&self, bout: usize, scene: &Scene) -> bool {
        let is_its = |sides: [Vec<Entry>; 2]| self.bouts.entries.get(bout) == Some(&sides);
        scene.seed == self.bouts.outcomes[bout].seed && scene.sides().is_some_and(is_its)
    }
}

impl Arena {
    /// The number of bouts that have been fought, and the number that are wanted.
    pub fn progress(&self) -> (usize, usize) {
        let fought = self.matches.iter().filter(|one| one.duel.is_some()).map(|one| one.bouts.outcomes.len());
        fought.fold((0, 0), |(done, all), count| (done + count.min(self.runs), all + self.runs))
    }

    fn plan(&self) -> (Vec<Vec<Member>>, usize) {
        (self.matches.iter().map(|one| one.opponents.clone()).collect(), self.runs)
    }

    /// Once the user has changed the matches, they no longer follow the flown ship.
    fn choose_matches(&mut self, change: impl FnOnce(&mut Vec<Match>)) {
        change(&mut self.matches);
        (self.likeness, self.chosen_for) = (None, None);
    }

    fn take_rivals(&mut self, catalogue: &Catalogue, flown: &Ship, likeness: Likeness) {
        let (rivals, mut old) = (likeness.rivals(catalogue, flown), std::mem::take(&mut self.matches));
        for wing in rivals.ships.iter().map(|ship| vec![Member::stock(ship)]) {
            let known = old.iter().position(|one| one.opponents == wing).map(|index| old.swap_remove(index));
            self.matches.push(known.unwrap_or_else(|| Match::against(wing)));
        }
        (self.rivalry, self.chosen_for) = (rivals.description, Some((flown.name.value.clone(), likeness)));
    }

    /// Starts to fight the bouts that are missing, a few of each match in turn so that the chart fills evenly.
    fn start(&mut self) {
        let duels: Vec<Option<Duel>> = self.matches.iter().map(|one| one.duel.clone()).collect();
        let is_due = |index: usize, bout| duels[index].is_some() && bout >= self.matches[index].bouts.outcomes.len();
        let missing = in_turns(duels.len(), self.runs, is_due);
        self.job.start_streaming(move |worker| {
            let bouts: Vec<_> =
                missing.iter().filter_map(|(index, seed)| Some((duels[*index].as_ref()?, *seed))).collect();
            Duel::fight_all(&bouts, spare_cores(), &worker.cancel, |bout, fought| {
                worker.send((missing[bout].0, fought))
            });
        });
        self.started_for = Some(self.plan());
    }

    fn stop(&mut self) {
        self.job.cancel();
        self.started_for = None;
    }

    fn take_results(&mut self) {
        while let Some((index, fought)) = self.job.poll() {
            self.matches[index].bouts.add(fought, WATCHABLE);
        }
        for Match { duel, bouts, tally, .. } in &mut self.matches {
            bouts.outcomes.truncate(self.runs);
            bouts.entries.truncate(self.runs);
            if tally.as_ref().map_or(0, |tally| tally.runs) != bouts.outcomes.len() {
                *tally = duel.as_ref().map(|duel| duel.tally(&bouts.outcomes));
            }
        }
    }

    /// Notes that the flown ship is about to take `fit` for a bout.
    fn lend(&mut self, fit: &Fit, stage: &Stage) {
        let had_test_weapons = self.lent.take().map_or(stage.scene().test_weapons, |(_, had)| had);
        self.lent = Some((fit.clone(), had_test_weapons));
    }
}

/// The index and the seed of each of `runs` bouts of `count` duels that `is_due`. Each duel has one bout, so that it
/// shows early. Then they take turns at filling a world, which has to load the scripts of every faction in it.
fn in_turns(count: usize, runs: usize, is_due: impl Fn(usize, usize) -> bool) -> Vec<(usize, u32)> {
    let bouts = Vec::from_iter(Bout::seeds(1).take(runs).enumerate());
    let (first, rest) = bouts.split_at(runs.min(1));
    let turns = [first].into_iter().chain(rest.chunks(Duel::BOUTS_TO_A_WORLD));
    let all = turns.flat_map(|turn| (0..count).flat_map(move |index| turn.iter().map(move |bout| (index, *bout))));
    all.filter(|(index, (bout, _))| is_due(*index, *bout)).map(|(index, (_, seed))| (index, seed)).collect()
}

/// One core is left for the window.
fn spare_cores() -> usize {
    rayon::current_num_threads() - 1
}

fn roster(catalogue: &Catalogue, config: &super::ConfigFolder) -> Vec<Member> {
    let mut roster = Vec::new();
    for hull in catalogue.ships() {
        let ship = hull.name.as_str();
        let variant = |name: &str| Member { label: format!("{ship}@{name}"), ..Member::stock(ship) };
        roster.push(Member::stock(ship));
        let saved = config.saved_fits(hull).map(|saved| saved.fits).unwrap_or_default();
        let factions = outfitting::factions(catalogue, hull).into_iter().filter(|name| !saved.contains_key(*name));
        let of_factions =
            Vec::from_iter(factions.map(|name| Member { faction: Some(name.to_owned()), ..variant(name) }));
        let with_fit =
            |(name, fit): (String, Fit)| Member { entry: Entry { ship: ship.to_owned(), fit }, ..variant(&name) };
        roster.extend(saved.into_iter().map(with_fit).chain(of_factions));
    }
    roster
}

fn serve(
    (mut requests, mut changes): (MessageReader<ArenaRequest>, MessageReader<SlotsChanged>),
    (mut arena, mut playback, mut pace): (ResMut<Arena>, ResMut<Playback>, ResMut<Pace>),
    mut workspace: Workspace,
) {
    let Workspace { commands, catalogue, config, stage, .. } = &mut workspace;
    for request in requests.read() {
        match request {
            ArenaRequest::ListEntrants => arena.roster = roster(catalogue, config),
            ArenaRequest::Wingmates(wing) => arena.wingmates.clone_from(wing),
            ArenaRequest::Opponents(index, wing) => arena.choose_matches(|matches| {
                matches.get_mut(*index).into_iter().for_each(|one| *one = Match::against(wing.clone()));
                matches.retain(|one| !one.opponents.is_empty());
            }),
            ArenaRequest::AddMatch(member) => {
                arena.choose_matches(|matches| matches.insert(0, Match::against(vec![member.clone()])));
            }
            ArenaRequest::ClearMatches => arena.choose_matches(Vec::clear),
            ArenaRequest::Rivals(likeness) => arena.likeness = Some(*likeness),
            ArenaRequest::FitAs(faction) => arena.faction.clone_from(faction),
            ArenaRequest::Terms(terms) => arena.terms = *terms,
            ArenaRequest::Runs(runs) => arena.runs = *runs,
            &ArenaRequest::Fight { index, autopilot } => {
                let Some(duel) = arena.matches.get(index).and_then(|one| one.duel.as_ref()) else { continue };
                let seed = fastrand::u32(..);
                let entries =
                    duel.draw(&mut Bench::default(), seed).map(|side| side.into_iter().map(|it| it.entry).collect());
                let mut scene = duel.scene(entries, seed);
                scene.bout.iter_mut().for_each(|bout| bout.autopilot = autopilot);
                if matches!(*playback, Playback::Playing(_)) {
                    *playback = Playback::Idle;
                }
                (pace.paused, pace.speed) = (false, 1.0);
                arena.lend(&scene.fit, stage);
                commands.queue(|world: &mut World| {
                    world.resource_mut::<Fits>().borrowed = Some(scene.fit.clone());
                    world.trigger(StageRequest::Load(scene));
                });
            }
            &ArenaRequest::Replay { index, bout } => {
                let Some(Match { duel: Some(duel), bouts, .. }) = arena.matches.get(index) else { continue };
                let Some((entries, outcome)) = bouts.entries.get(bout).zip(bouts.outcomes.get(bout)) else { continue };
                let demo = duel.demo(entries, outcome);
                arena.lend(&demo.scene.fit, stage);
                commands.write_message(DemoRequest::Replay(demo));
            }
        }
    }
    for change in changes.read() {
        let Arena { wingmates, matches, .. } = &mut *arena;
        let members = wingmates.iter_mut().chain(matches.iter_mut().flat_map(|one| &mut one.opponents));
        members.for_each(|member| change.carry(&member.entry.ship, &mut member.entry.fit));
    }
}

/// Gives the flown ship its own fit again once the user has left the Arena, unless they have changed the lent one.
fn give_back(
    mut commands: Commands,
    (mut arena, mut playback): (ResMut<Arena>, ResMut<Playback>),
    (page, stage, fits): (Res<State<Page>>, Res<Stage>, Res<Fits>),
) {
    if *page == Page::Arena || stage.scene().bout.is_some() || arena.lent.is_none() {
        return;
    }
    let scene = stage.scene();
    let Some((_, test_weapons)) = arena.lent.take().filter(|(lent, _)| *lent == scene.fit) else { return };
    if matches!(&*playback, Playback::Playing(demo) if demo.scene.bout.is_some()) {
        *playback = Playback::Idle;
    }
    commands.trigger(StageRequest::Refit(fits.last_of(&scene.ship)));
    commands.trigger(StageRequest::TestWeapons(test_weapons));
}

/// Starts a match again if its ships or the data have changed, and keeps the job fighting the missing bouts.
fn run(
    mut arena: ResMut<Arena>,
    flown: Flown,
    (page, stage, catalogue, fits): (Res<State<Page>>, Res<Stage>, Res<Catalogue>, Res<Fits>),
    mut idle: ResMut<Idle>,
) {
    let (arena, scene) = (&mut *arena, stage.scene());
    let Some(ship) = flown.as_ship().filter(|_| *page == Page::Arena && flown.name == scene.ship) else {
        return arena.stop();
    };
    let has_new_data = !std::mem::replace(&mut arena.data, Arc::downgrade(&catalogue.definitions)).ptr_eq(&arena.data);
    arena.fitter.take_if(|_| has_new_data);
    let fitter = arena.fitter.get_or_insert_with(|| Arc::new(Fitter::new(Arc::new(catalogue.clone())))).clone();
    if let Some(likeness) = arena.likeness
        && (has_new_data || arena.chosen_for.as_ref().is_none_or(|(name, by)| (name, *by) != (&scene.ship, likeness)))
    {
        arena.take_rivals(&catalogue, ship.hull(), likeness);
    }

    let is_lent = arena.lent.as_ref().is_some_and(|(lent, _)| *lent == scene.fit);
    let entry =
        Entry { ship: scene.ship.clone(), fit: if is_lent { fits.last_of(&scene.ship) } else { scene.fit.clone() } };
    let label = arena.faction.as_ref().map_or(entry.ship.clone(), |faction| format!("{}@{faction}", entry.ship));
    let own = Member { label, entry, faction: arena.faction.clone() };
    let ours = (Vec::from_iter([own].into_iter().chain(arena.wingmates.clone())), arena.terms);
    for index in 0..arena.matches.len() {
        if has_new_data || ours != arena.matches[index].ours {
            arena.matches[index].start_again(ours.clone(), &fitter, arena.runs);
            arena.stop();
        }
    }
    if arena.started_for != Some(arena.plan()) {
        arena.stop();
    }
    arena.take_results();
    let (done, all) = arena.progress();
    if done < all {
        idle.look_in_soon();
        if arena.started_for.is_none() {
            arena.start();
        }
    }
}
