//! Watches the layers on disk. Bevy's own watcher misses deletions and some renames, and waits 300 ms.

use std::{
    sync::{Mutex, PoisonError},
    time::{Duration, Instant},
};

use bevy::{
    prelude::*,
    winit::{EventLoopProxyWrapper, WinitUserEvent},
};
use notify_debouncer_full::{
    DebounceEventResult, Debouncer, NoCache, new_debouncer_opt,
    notify::{
        Config, EventKind, RecommendedWatcher, RecursiveMode,
        event::{AccessKind, AccessMode},
    },
};

use super::{LiveLayers, LoadingSystems};
use crate::model::prelude::*;

/// A change is passed on this long after it was made, so that a save is seen whole. Other files' changes do not delay it.
const DEBOUNCE: Duration = Duration::from_millis(8);
const TICK: Duration = Duration::from_millis(4);
/// A folder that has vanished, or whose watch failed, is looked for this often.
const RETRY: Duration = Duration::from_millis(500);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Watch>()
        .add_systems(PreUpdate, relay.run_if(resource_exists::<Watch>).in_set(LoadingSystems::Watch));
}

/// What the watcher's thread has seen since the last frame.
#[derive(Default)]
struct Changes {
    places: BTreeSet<PathBuf>,
    /// The system dropped events, so anything may have changed.
    overflowed: bool,
}

#[derive(Resource)]
pub(crate) struct Watch {
    watcher: Option<Debouncer<RecommendedWatcher, NoCache>>,
    changes: Arc<Mutex<Changes>>,
    watched: BTreeSet<PathBuf>,
    last_look: Option<Instant>,
    /// Why some changes may go unwatched.
    pub trouble: Option<String>,
}

impl FromWorld for Watch {
    fn from_world(world: &mut World) -> Self {
        let changes = Arc::new(Mutex::new(Changes::default()));
        let inbox = changes.clone();
        let window = world.get_resource::<EventLoopProxyWrapper>().map(|proxy| (**proxy).clone());
        let note = move |events: DebounceEventResult| {
            // Opening a file to read it is reported too, and must not cause a reload.
            let is_change =
                |kind: EventKind| !kind.is_access() || kind == EventKind::Access(AccessKind::Close(AccessMode::Write));
            let mut inbox = inbox.lock().unwrap_or_else(PoisonError::into_inner);
            let was_empty = inbox.places.is_empty();
            for seen in events.into_iter().flatten().filter(|seen| is_change(seen.kind)) {
                inbox.overflowed |= seen.need_rescan();
                inbox.places.extend(seen.event.paths);
            }
            if let Some(window) = window.as_ref().filter(|_| was_empty && !inbox.places.is_empty()) {
                // This fails only once the window has closed.
                let _ = window.send_event(WinitUserEvent::WakeUp);
            }
        };
        let watcher = new_debouncer_opt(DEBOUNCE, Some(TICK), note, NoCache, Config::default());
        let trouble = watcher.as_ref().err().map(|error| format!("Saves will not reload: {error}"));
        Self { watcher: watcher.ok(), changes, watched: BTreeSet::new(), last_look: None, trouble }
    }
}

impl Watch {
    /// Watches each folder of `layers` that exists, and returns those that were not watched before.
    fn cover(&mut self, layers: &Layers) -> Vec<PathBuf> {
        let Some(watcher) = &mut self.watcher else { return Vec::new() };
        let mut wanted: BTreeSet<(PathBuf, bool)> =
            layers.iter().flat_map(Layer::watched).filter(|(folder, _)| folder.is_dir()).collect();
        // A shallow watch on a folder would stop the recursive watch that already covers it.
        let deep: Vec<PathBuf> =
            wanted.iter().filter(|(_, is_deep)| *is_deep).map(|(folder, _)| folder.clone()).collect();
        wanted.retain(|(folder, is_deep)| *is_deep || deep.iter().all(|outer| !folder.starts_with(outer)));
        for gone in self.watched.extract_if(.., |folder| wanted.iter().all(|(wanted, _)| wanted != folder)) {
            // A folder that was deleted has lost its watch already.
            let _ = watcher.unwatch(&gone);
        }
        let mut fresh = Vec::new();
        for (folder, is_deep) in wanted.into_iter().rev().filter(|(folder, _)| self.watched.insert(folder.clone())) {
            match watcher.watch(&folder, if is_deep { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive }) {
                Ok(()) => fresh.push(folder),
                Err(error) if is_deep && folder.is_dir() => {
                    self.trouble = Some(format!("Saves under {} may not reload: {error}", folder.shown()));
                }
                Err(_) => {}
            }
        }
        fresh
    }
}

fn relay(mut watch: ResMut<Watch>, mut live: ResMut<LiveLayers>) {
    let Changes { mut places, overflowed } =
        std::mem::take(&mut *watch.changes.lock().unwrap_or_else(PoisonError::into_inner));
    if overflowed {
        places.extend(live.get().iter().map(|layer| layer.place.clone()));
    }
    if !live.is_changed() && places.is_empty() && watch.last_look.is_some_and(|last| last.elapsed() < RETRY) {
        return;
    }
    // A folder that was itself replaced is a new one, with no watch on it.
    watch.watched.retain(|folder| !places.iter().any(|place| folder.starts_with(place)));
    let fresh = watch.cover(&live.get());
    // A folder that has come back may have gained files before it was watched, so it is scanned. A layer that was just
    // added has been scanned already.
    places.extend(fresh.into_iter().filter(|_| !live.is_changed()));
    watch.last_look = Some(Instant::now());
    if !places.is_empty() {
        // `live.is_changed()` must mean that the user added or removed a layer, so this change is not flagged.
        live.bypass_change_detection().change(|layers| layers.refresh(&places));
    }
}
