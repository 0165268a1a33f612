//! Fights one match of the Arena at each of several values of one number.

use super::{Arena, in_turns, spare_cores};
use crate::{
    engine::sim::{Duel, Fought},
    model::{
        combat::{Member, Outcome, Tally, Terms},
        outfitting::Fitter,
    },
    sandbox::{AnyError, Idle, Job, prelude::*},
    tools::dial::{self, Dial},
};

/// The values that are tried.
const STEPS: usize = 7;

#[derive(Message)]
pub(in crate::sandbox) enum SweepRequest {
    /// Sweeps `dial` between `ends` in the match against `opponents`.
    Start {
        opponents: Vec<Member>,
        dial: Dial,
        ends: [f64; 2],
    },
    Close,
}

/// All that decides a sweep's results but the data: the two wings, the terms and the number of bouts.
type Conditions = ([Vec<Member>; 2], Terms, usize);

#[derive(Resource, Default)]
pub(in crate::sandbox) struct Sweep {
    /// The opponents of the match, and the number as the data now has it.
    pub subject: Option<(Vec<Member>, Dial)>,
    pub points: Vec<Point>,
    pub problem: Option<String>,
    /// Sends each bout as it ends, with the index of its point.
    job: Job<Result<(usize, Outcome), String>>,
    /// The conditions and the data that the job was started with.
    started: Option<(Conditions, Arc<Fitter>)>,
}

pub(in crate::sandbox) struct Point {
    pub value: f64,
    outcomes: Vec<Outcome>,
    pub tally: Option<Tally>,
}

impl Sweep {
    pub fn is_running(&self) -> bool {
        self.job.is_running()
    }

    fn start(&mut self, dial: Dial, conditions: Conditions, fitter: Arc<Fitter>) {
        self.points.iter_mut().for_each(|point| (point.outcomes, point.tally) = default());
        (self.started, self.problem) = (Some((conditions.clone(), fitter.clone())), None);
        let (values, ([ours, theirs], terms, runs)) =
            (Vec::from_iter(self.points.iter().map(|it| it.value)), conditions);
        self.job.start_streaming(move |worker| {
            let duel_at = |value: &f64| -> Result<Duel, AnyError> {
                let fitter = Arc::new(Fitter::new(Arc::new(dial.turned_to(&fitter.catalogue, *value)?)));
                Ok(Duel::of(&fitter, [&ours, &theirs], terms)?)
            };
            match values.iter().map(duel_at).collect::<Result<Vec<_>, _>>() {
                Err(why) => worker.send(Err(why.to_string())),
                Ok(duels) => {
                    let turns = in_turns(duels.len(), runs, |_, _| true).into_iter();
                    let (points, bouts): (Vec<_>, Vec<_>) = turns.map(|(at, seed)| (at, (&duels[at], seed))).unzip();
                    let send = |bout: usize, fought: Fought| worker.send(Ok((points[bout], fought.outcome)));
                    Duel::fight_all(&bouts, spare_cores(), &worker.cancel, send);
                }
            }
        });
    }

    /// Whether the results still hold for `fitter`'s data, which they do if nothing but the swept number has changed.
    fn holds_for(&self, conditions: &Conditions, fitter: &Arc<Fitter>, dial: &Dial) -> bool {
        self.started.as_ref().is_some_and(|(started, earlier)| {
            started == conditions && dial.is_all_that_differs(&fitter.catalogue, &earlier.catalogue)
        })
    }
}

pub(super) fn run(
    mut requests: MessageReader<SweepRequest>,
    (mut sweep, mut idle): (ResMut<Sweep>, ResMut<Idle>),
    (arena, page): (Res<Arena>, Res<State<Page>>),
) {
    for request in requests.read() {
        *sweep = Sweep::default();
        if let SweepRequest::Start { opponents, dial, ends } = request {
            let points =
                dial::steps(*ends, STEPS).into_iter().map(|value| Point { value, outcomes: default(), tally: None });
            (sweep.subject, sweep.points) = (Some((opponents.clone(), dial.clone())), points.collect());
        }
    }
    let Some((opponents, old)) = sweep.subject.clone() else { return };
    let its_match = arena.matches.iter().find(|one| one.opponents == opponents && one.duel.is_some());
    let Some((its_match, fitter)) = its_match.zip(arena.fitter.as_ref()) else { return *sweep = Sweep::default() };
    if *page != Page::Arena {
        if sweep.job.is_running() {
            (sweep.job, sweep.started) = default();
        }
        return;
    }
    let conditions = ([its_match.ours.0.clone(), opponents.clone()], its_match.ours.1, arena.runs);
    if sweep.started.as_ref().is_none_or(|(started, data)| *started != conditions || !Arc::ptr_eq(data, fitter)) {
        let Ok(new) = Dial::find(&fitter.catalogue, &old.owner, &old.key) else { return *sweep = Sweep::default() };
        if sweep.holds_for(&conditions, fitter, &new) {
            sweep.started = Some((conditions, fitter.clone()));
        } else {
            sweep.start(new.clone(), conditions, fitter.clone());
        }
        sweep.subject = Some((opponents, new));
    }
    while let Some(result) = sweep.job.poll() {
        match result {
            Ok((index, outcome)) => {
                let Point { outcomes, tally, .. } = &mut sweep.points[index];
                outcomes.push(outcome);
                *tally = Some(Tally::of(outcomes, default()));
            }
            Err(why) => sweep.problem = Some(why),
        }
    }
    if sweep.job.is_running() {
        idle.look_in_soon();
    }
}
