//! Runs the flown craft's sea trials off the main thread, while their page is open.

use std::sync::Arc;

use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};

use super::{Changes, Idle, Page, SandboxSystems};
use crate::{
    engine::sim::{Built, Cancel, Player, trials::Trials},
    model::blueprint::Blueprint,
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<TrialResults>().add_systems(Update, run.in_set(SandboxSystems));
}

#[derive(Resource, Default)]
pub(super) struct TrialResults {
    of: Option<Arc<Blueprint>>,
    job: Option<Job>,
    /// The trials of the craft as it is, and then of its last version if there is one.
    pub done: Vec<Trials>,
}

/// Dropping one stops it.
struct Job {
    task: Task<Vec<Trials>>,
    cancel: Cancel,
}

impl Drop for Job {
    fn drop(&mut self) {
        self.cancel.set();
    }
}

fn run(
    mut results: ResMut<TrialResults>,
    player: Single<&Built, With<Player>>,
    (page, changes): (Res<Page>, Res<Changes>),
    mut idle: ResMut<Idle>,
) {
    let is_open = *page == Page::Trials;
    if results.of.as_ref().is_some_and(|of| !Arc::ptr_eq(of, &player)) || (!is_open && results.job.is_some()) {
        *results = default();
    }
    if is_open && results.of.is_none() {
        let versions: Vec<Arc<Blueprint>> = [player.0.clone()].into_iter().chain(changes.before.clone()).collect();
        let cancel = Cancel::default();
        let signal = cancel.clone();
        let task = AsyncComputeTaskPool::get()
            .spawn(async move { versions.iter().map_while(|version| Trials::run(version, &signal)).collect() });
        *results = TrialResults { of: Some(player.0.clone()), job: Some(Job { task, cancel }), done: Vec::new() };
    }
    if let Some(job) = &mut results.job {
        idle.stir();
        if let Some(done) = check_ready(&mut job.task) {
            (results.done, results.job) = (done, None);
        }
    }
}
