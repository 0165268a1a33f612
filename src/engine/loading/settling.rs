//! Holds back each change to a file until its save seems to be over, so that the file is seldom read half written.
//!
//! A general debouncer waits equally long after every event. This one hardly waits once the system has said that the
//! file is whole, and it sleeps while nothing changes.

use std::{
    sync::mpsc::{Receiver, RecvTimeoutError},
    time::{Duration, Instant},
};

use notify::{
    Event, EventKind,
    event::{AccessKind, AccessMode, ModifyKind, RenameMode},
};

use crate::model::prelude::*;

/// The wait after a file is closed or renamed into place. Other files that are finished within it are passed on with it.
const AFTER_FINISH: Duration = Duration::from_millis(2);
/// The wait after any other change, such as a write, or the removal with which some editors start a save.
const AFTER_CHANGE: Duration = Duration::from_millis(8);

const CLOSED: EventKind = EventKind::Access(AccessKind::Close(AccessMode::Write));
const MOVED_IN: EventKind = EventKind::Modify(ModifyKind::Name(RenameMode::To));

/// Whether `event` says something new about what a file holds.
pub(super) fn is_change(event: &Event) -> bool {
    match event.kind {
        // Opening a file to read it is reported too.
        EventKind::Access(_) => event.kind == CLOSED,
        // Each end of a rename has had an event of its own.
        kind => kind != EventKind::Modify(ModifyKind::Name(RenameMode::Both)),
    }
}

/// Hands the places of `changes` to `pass_on` as each one settles, until the sender is dropped.
pub(super) fn settle(changes: &Receiver<Event>, mut pass_on: impl FnMut(Vec<PathBuf>)) {
    let mut unsettled = Unsettled::default();
    loop {
        let wait = unsettled.next_due().map_or(Duration::MAX, |due| due.duration_since(Instant::now()));
        let first = match changes.recv_timeout(wait) {
            Err(RecvTimeoutError::Disconnected) => return,
            received => received.ok(),
        };
        let arrived = Vec::from_iter(first.into_iter().chain(changes.try_iter()));
        let now = Instant::now();
        arrived.into_iter().for_each(|change| unsettled.note(change, now));
        pass_on(unsettled.take_due(now));
    }
}

/// When each changed place will have settled, unless it changes again. Changes to other places do not delay it.
#[derive(Default)]
struct Unsettled {
    places: HashMap<PathBuf, Instant>,
    /// When the files that were finished last are due.
    finished: Option<Instant>,
}

impl Unsettled {
    fn note(&mut self, change: Event, now: Instant) {
        self.finished.take_if(|due| *due <= now);
        for place in change.paths {
            // A folder that is moved in is not yet watched, so it must not be scanned at once.
            let is_finished = matches!(change.kind, CLOSED | MOVED_IN) && !place.is_dir();
            let due = if is_finished { *self.finished.get_or_insert(now + AFTER_FINISH) } else { now + AFTER_CHANGE };
            self.places.insert(place, due);
        }
    }

    fn next_due(&self) -> Option<Instant> {
        self.places.values().min().copied()
    }

    fn take_due(&mut self, now: Instant) -> Vec<PathBuf> {
        self.places.extract_if(|_, due| *due <= now).map(|(place, _)| place).collect()
    }
}

#[cfg(test)]
mod tests {
    use notify::event::{CreateKind, DataChange, RemoveKind};

    use super::*;

    const WRITTEN: EventKind = EventKind::Modify(ModifyKind::Data(DataChange::Any));
    const MOVED_OUT: EventKind = EventKind::Modify(ModifyKind::Name(RenameMode::From));
    const MOVED: EventKind = EventKind::Modify(ModifyKind::Name(RenameMode::Both));
    const CREATED: EventKind = EventKind::Create(CreateKind::File);

    /// Each whole millisecond at which a place is passed on, given the millisecond, the kind and the place of each event.
    fn passed_on(events: &[(u64, EventKind, &str)]) -> Vec<(u64, String)> {
        let (start, mut unsettled, mut passed) = (Instant::now(), Unsettled::default(), Vec::new());
        for tick in 0..100 {
            let now = start + Duration::from_millis(tick);
            let happening = events.iter().filter(|(at, ..)| *at == tick);
            let happening = happening.map(|(_, kind, place)| Event::new(*kind).add_path(place.into()));
            happening.filter(is_change).for_each(|change| unsettled.note(change, now));
            passed.extend(unsettled.take_due(now).iter().map(|place| (tick, place.display().to_string())));
        }
        passed.sort();
        passed
    }

    #[test]
    fn a_file_is_passed_on_once_however_it_is_saved() {
        let once = |tick| [(tick, "a".to_owned())];
        assert_eq!(passed_on(&[(0, MOVED_IN, "a"), (0, MOVED, "a")]), once(2));
        // A slow write in place.
        assert_eq!(passed_on(&[(0, WRITTEN, "a"), (7, WRITTEN, "a"), (14, WRITTEN, "a"), (20, CLOSED, "a")]), once(22));
        // An editor that first moves the old file away.
        assert_eq!(passed_on(&[(0, MOVED_OUT, "a"), (5, CREATED, "a"), (6, WRITTEN, "a"), (9, CLOSED, "a")]), once(11));
        // Emptied, closed and at once written again.
        assert_eq!(passed_on(&[(0, CLOSED, "a"), (0, WRITTEN, "a"), (3, CLOSED, "a")]), once(5));
        // A system that does not report closing.
        assert_eq!(passed_on(&[(0, WRITTEN, "a"), (3, WRITTEN, "a")]), once(11));
        assert_eq!(passed_on(&[(0, EventKind::Remove(RemoveKind::File), "a")]), once(8));
    }

    #[test]
    fn a_file_waits_for_no_other_and_a_folder_waits_to_be_watched() {
        let passed = passed_on(&[(0, WRITTEN, "log"), (2, CLOSED, "a"), (3, WRITTEN, "log"), (20, MOVED_IN, ".")]);
        assert_eq!(passed, [(4, "a"), (11, "log"), (28, ".")].map(|(tick, place)| (tick, place.to_owned())));
    }

    #[test]
    fn files_that_are_finished_together_are_passed_on_together() {
        let passed = passed_on(&[(0, MOVED_IN, "a"), (1, CLOSED, "b"), (3, CLOSED, "c")]);
        assert_eq!(passed, [(2, "a"), (2, "b"), (5, "c")].map(|(tick, place)| (tick, place.to_owned())));
    }

    #[test]
    fn reading_a_file_is_no_change() {
        let read = [AccessKind::Open(AccessMode::Any), AccessKind::Close(AccessMode::Read)];
        assert_eq!(passed_on(&read.map(|kind| (0, EventKind::Access(kind), "a"))), []);
    }
}
