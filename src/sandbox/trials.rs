//! Runs the flown craft's sea trials in the background, while the Trials page is open.

use super::{Changes, Idle, Job, prelude::*};
use crate::engine::sim::trials::Trials;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<TrialResults>().add_systems(Update, run.in_set(SandboxSystems));
}

#[derive(Resource, Default)]
pub(super) struct TrialResults {
    /// The trials of the craft as it is now, and then of its version before the last change, if it has one.
    pub done: Vec<Trials>,
    /// The blueprint that `done` describes, or that the job is flying.
    tried: Option<Arc<Blueprint>>,
    job: Job<Vec<Trials>>,
}

fn run(
    mut results: ResMut<TrialResults>,
    flown: Flown,
    (page, changes): (Res<State<Page>>, Res<Changes>),
    mut idle: ResMut<Idle>,
) {
    let is_open = *page == Page::Trials;
    let is_outdated = results.tried.as_ref().is_some_and(|tried| !Arc::ptr_eq(tried, &flown));
    if is_outdated || (!is_open && results.job.is_running()) {
        *results = default();
    }
    if is_open && results.tried.is_none() {
        let versions: Vec<Arc<Blueprint>> = [flown.0.clone()].into_iter().chain(changes.before.clone()).collect();
        results.tried = Some(flown.0.clone());
        results.job.start(move |worker| versions.iter().map_while(|it| Trials::run(it, &worker.cancel)).collect());
    }
    if let Some(done) = idle.wait_for(&mut results.job) {
        results.done = done;
    }
}
