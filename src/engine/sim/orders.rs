//! Makes crafts do what scripts have told them to: their targets, their tasks and their stealth.

use std::f64::consts::PI;

use bevy::{math::DVec2, prelude::*};

use super::{
    added::Roster,
    pilot::{Autopilot, AutopilotItem},
    *,
};
use crate::model::{
    flight::aim,
    prelude::*,
    script::{Conduct, Cue, Flag, Task},
};

/// A ship has arrived within this many pixels of a place, and has stopped below this many pixels a second.
const ARRIVED: f64 = 50.0;
const AT_REST: f64 = 20.0;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Step, obey.in_set(StepSystems::Orders).run_if(any_with_component::<Directed>))
        .add_systems(Step, watch_stealth.in_set(StepSystems::WatchStealth))
        .add_systems(Step, hand_back.in_set(StepSystems::HandBack).run_if(any_with_component::<Directed>));
}

/// A craft whose conduct a script has changed.
#[derive(Component, Default, Deref, DerefMut)]
pub(super) struct Directed {
    #[deref]
    pub conduct: Conduct,
    /// The controls as their usual writer left them, while a script has them for a step.
    own_controls: Option<Controls>,
    /// The last [`Controls::target`]. A change to it is a choice of target, which replaces the script's.
    own_target: Option<usize>,
}

impl Directed {
    pub fn new(conduct: Conduct) -> Self {
        Self { conduct, ..default() }
    }

    /// Whether the combat pilot flies a craft, which it otherwise would if `pilot` fights.
    pub fn fights(directed: Option<&Self>, pilot: &Pilot) -> bool {
        match directed.filter(|directed| directed.has_controls()) {
            Some(directed) => matches!(directed.tasks.front(), Some(Task::Attack(_))),
            None => pilot.fights(),
        }
    }
}

/// Gives each directed craft the target that its scripts chose, and steers it for the task in hand.
fn obey(
    mut crafts: Query<(&mut Directed, Autopilot, &Built, &mut AimsAt, &mut Controls, Has<AddedByScript>)>,
    others: Query<(&Motion, &Health)>,
    roster: Roster,
    dt: Res<StepLength>,
) {
    let find = |id| {
        let entity = roster.entity(id)?;
        let (motion, health) = others.get(entity).ok()?;
        health.is_alive().then_some((entity, motion))
    };
    for (mut directed, autopilot, blueprint, mut aims_at, mut controls, is_added) in &mut crafts {
        let has_chosen = directed.own_target.replace(controls.target).is_some_and(|last| last != controls.target);
        directed.target.take_if(|target| has_chosen || find(*target).is_none());
        let is_done = |task: &mut Task| match *task {
            Task::Brake => autopilot.motion.velocity.length() <= AT_REST,
            Task::MoveTo(place) => autopilot.motion.position.distance(place) <= ARRIVED,
            task => task.subject().is_some_and(|subject| find(subject).is_none()),
        };
        while directed.tasks.pop_front_if(is_done).is_some() {}

        let mut task = directed.tasks.front().copied();
        let victim = task.filter(|task| matches!(task, Task::Attack(_) | Task::Lunge(_) | Task::ShootAt(_)));
        if let Some((target, _)) = victim.and_then(Task::subject).or(directed.target).and_then(find) {
            aims_at.0 = Some(target);
        }
        if !directed.has_controls() {
            let Some(leader) = directed.leader.filter(|_| is_added && aims_at.0.is_none()) else { continue };
            task = Some(Task::Follow(leader));
        }
        let subject = task.and_then(Task::subject).and_then(find).map_or(autopilot.motion, |(_, motion)| motion);
        let steering = task.map_or(Controls::NONE, |task| steer(&autopilot, task, subject, blueprint.look.size, dt.0));
        let Controls { switches, presses, cooldown, target, .. } = *controls;
        let taken = Controls { switches, presses, cooldown, target, ..steering };
        directed.own_controls = Some(std::mem::replace(&mut *controls, taken));
    }
}

/// The controls that carry out `task` on its `subject`, for a craft `size` pixels wide. The combat pilot does `Attack`.
fn steer(autopilot: &AutopilotItem, task: Task, subject: &Motion, size: f64, dt: f64) -> Controls {
    let own = autopilot.motion;
    let facing = |place: DVec2, turned: f64| {
        let bearing = (place - own.position).to_angle() + turned;
        Controls { turn: aim::rudder(own.heading, bearing, autopilot.turn.0 * dt), ..default() }
    };
    match task {
        Task::Attack(_) => Controls::NONE,
        Task::Lunge(_) => Controls { thrust: true, ..facing(subject.position, 0.0) },
        Task::ShootAt(_) => Controls { primary: true, secondary: true, ..facing(subject.position, 0.0) },
        Task::RunAway(_) => Controls { thrust: true, ..facing(subject.position, PI) },
        Task::Face(_) => facing(subject.position, 0.0),
        Task::FacePlace(place) => facing(place, 0.0),
        Task::Follow(_) => autopilot.keep_station(subject, DVec2::NEG_X * 2.0 * size, dt),
        Task::MoveTo(place) => autopilot.keep_station(&Motion { position: place, ..default() }, DVec2::ZERO, dt),
        Task::Brake => autopilot.fly_at(DVec2::ZERO, own.heading, dt),
    }
}

/// Keys, demos and apps write controls only as they change, so they must find them as they left them.
fn hand_back(mut crafts: Query<(&mut Directed, &mut Controls)>) {
    for (mut directed, mut controls) in &mut crafts {
        if let Some(own) = directed.own_controls.take() {
            *controls = Controls { presses: 0, cooldown: false, ..own };
        }
    }
}

fn watch_stealth(
    crafts: Query<(Entity, &Directed)>,
    (mut fired, mut hits): (MessageReader<Fired>, MessageReader<Hit>),
    mut cues: ResMut<Cues>,
) {
    let mut shown = None;
    for (entity, _) in crafts.iter().filter(|(_, directed)| directed.has(Flag::Stealth)) {
        let all = || Vec::from_iter(fired.read().map(|shot| shot.craft).chain(hits.read().map(|hit| hit.craft)));
        cues.add(entity, Cue::Lurk(shown.get_or_insert_with(all).contains(&entity)));
    }
    fired.clear();
    hits.clear();
}
