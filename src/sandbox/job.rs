//! Work that runs off the main thread, with progress and cancelling.

use std::{
    sync::{
        Mutex, MutexGuard,
        mpsc::{self, Receiver, Sender, TryRecvError},
    },
    thread,
};

use bevy::platform::cell::SyncCell;

use super::prelude::*;
use crate::{base::lock::locked, engine::sim::Cancel};

/// A place for one piece of background work, whose results are of type `T`.
///
/// Starting other work in it, or dropping it, cancels the work that it has. Each job gets a thread of its own, since
/// one that takes minutes would hold up Bevy's small task pools.
pub(crate) struct Job<T>(Option<Running<T>>);

struct Running<T> {
    results: SyncCell<Receiver<T>>,
    has_one_result: bool,
    cancel: Cancel,
    progress: Arc<Mutex<Progress>>,
}

#[derive(Clone, Default)]
pub(crate) struct Progress {
    /// What the work is doing now, in words for the user.
    pub stage: String,
    pub done: usize,
    pub total: usize,
}

/// The work's own end of a job.
pub(crate) struct Worker<T> {
    /// Set once the results are no longer wanted. Work that does not check it runs to its end, and is ignored.
    pub cancel: Cancel,
    results: Sender<T>,
    progress: Arc<Mutex<Progress>>,
}

impl<T: Send + 'static> Job<T> {
    /// Starts work that returns one result.
    pub fn start(&mut self, work: impl FnOnce(&Worker<T>) -> T + Send + 'static) {
        self.spawn(true, Box::new(|worker| worker.send(work(worker))));
    }

    /// Starts work that sends any number of results as it goes.
    pub fn start_streaming(&mut self, work: impl FnOnce(&Worker<T>) + Send + 'static) {
        self.spawn(false, Box::new(work));
    }

    fn spawn(&mut self, has_one_result: bool, work: Box<dyn FnOnce(&Worker<T>) + Send>) {
        let (sender, receiver) = mpsc::channel();
        let worker = Worker { cancel: Cancel::default(), results: sender, progress: Arc::default() };
        let (cancel, progress) = (worker.cancel.clone(), worker.progress.clone());
        self.0 = Some(Running { results: SyncCell::new(receiver), has_one_result, cancel, progress });
        thread::spawn(move || work(&worker));
    }

    /// Takes the next result, if one is ready. Work that panics ends with no result.
    pub fn poll(&mut self) -> Option<T> {
        let running = self.0.as_mut()?;
        let result = running.results.get().try_recv();
        if result.as_ref().map_or_else(|error| *error == TryRecvError::Disconnected, |_| running.has_one_result) {
            self.0 = None;
        }
        result.ok()
    }

    /// True until `poll` has seen the work end.
    pub fn is_running(&self) -> bool {
        self.0.is_some()
    }

    pub fn progress(&self) -> Option<Progress> {
        Some(self.0.as_ref()?.progress.lock().ok()?.clone())
    }

    pub fn cancel(&mut self) {
        self.0 = None;
    }
}

impl<T> Default for Job<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T> Drop for Running<T> {
    fn drop(&mut self) {
        self.cancel.set();
    }
}

impl<T> Worker<T> {
    pub fn send(&self, result: T) {
        // This fails only if the job has been cancelled.
        let _ = self.results.send(result);
    }

    /// The progress that the window shows, for the work to update.
    pub fn progress(&self) -> MutexGuard<'_, Progress> {
        locked(&self.progress)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_job_shows_its_progress_and_starting_another_cancels_it() {
        let (mut job, (sender, events)) = (Job::default(), mpsc::channel());
        job.start(move |worker| {
            worker.progress().done = 3;
            sender.send("started").unwrap();
            while !worker.cancel.is_set() {
                thread::yield_now();
            }
            sender.send("cancelled").unwrap();
            1
        });
        let next_event = || events.recv_timeout(std::time::Duration::from_secs(60));
        assert_eq!((next_event(), job.progress().unwrap().done, job.poll()), (Ok("started"), 3, None));
        job.start_streaming(|worker| [2, 3].into_iter().for_each(|result| worker.send(result)));
        assert_eq!(next_event(), Ok("cancelled"));
        let mut results = Vec::new();
        while job.is_running() {
            results.extend(job.poll());
        }
        assert_eq!(results, [2, 3]);
    }
}
