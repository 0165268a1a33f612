//! Watches the layers on disk. Bevy's own watcher misses deletions and some renames, and waits 300 ms.

use std::{
    collections::BTreeSet,
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
    time::{Duration, Instant},
};

use bevy::{
    prelude::*,
    winit::{EventLoopProxyWrapper, WinitUserEvent},
};
use notify::{
    EventKind, RecommendedWatcher, RecursiveMode, Watcher,
    event::{AccessKind, AccessMode},
};

use super::{Sources, reload};
use crate::layers::Layers;

/// Changes are taken once the disk has been still this long, so that a save is seen whole.
const QUIET: Duration = Duration::from_millis(20);
/// A folder that has vanished, or whose watch failed, is looked for this often.
const RETRY: Duration = Duration::from_millis(500);

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Watch>().add_systems(PreUpdate, relay.before(reload::request));
}

#[derive(Default)]
struct Changes {
    places: BTreeSet<PathBuf>,
    latest: Option<Instant>,
    /// The system dropped events, so anything may have changed.
    overflowed: bool,
}

#[derive(Resource)]
pub(crate) struct Watch {
    watcher: Option<RecommendedWatcher>,
    changes: Arc<Mutex<Changes>>,
    watched: BTreeSet<PathBuf>,
    last_look: Option<Instant>,
    /// Why some changes may go unseen.
    pub trouble: Option<String>,
}

impl FromWorld for Watch {
    fn from_world(world: &mut World) -> Self {
        let changes = Arc::new(Mutex::new(Changes::default()));
        let inbox = changes.clone();
        let window = world.get_resource::<EventLoopProxyWrapper>().map(|proxy| (**proxy).clone());
        let watcher = notify::recommended_watcher(move |event: notify::Result<notify::Event>| {
            // Our own reading of a file is reported too.
            let is_change = |event: &notify::Event| {
                !event.kind.is_access() || event.kind == EventKind::Access(AccessKind::Close(AccessMode::Write))
            };
            let Some(event) = event.ok().filter(is_change) else { return };
            let mut inbox = inbox.lock().unwrap_or_else(PoisonError::into_inner);
            inbox.overflowed |= event.need_rescan();
            inbox.places.extend(event.paths);
            if inbox.latest.replace(Instant::now()).is_none()
                && let Some(window) = &window
            {
                // This fails only once the window has closed.
                let _ = window.send_event(WinitUserEvent::WakeUp);
            }
        });
        let trouble = watcher.as_ref().err().map(|error| format!("Saves will not reload: {error}"));
        Self { watcher: watcher.ok(), changes, watched: BTreeSet::new(), last_look: None, trouble }
    }
}

impl Watch {
    /// Whether changes have been seen and not yet taken.
    pub fn is_busy(&self) -> bool {
        self.changes.lock().unwrap_or_else(PoisonError::into_inner).latest.is_some()
    }

    /// Watches each folder of `layers` that exists, and returns those that were not watched before.
    fn cover(&mut self, layers: &Layers) -> Vec<PathBuf> {
        let Some(watcher) = &mut self.watcher else { return Vec::new() };
        let wanted: BTreeSet<(PathBuf, bool)> =
            layers.iter().flat_map(|layer| layer.watched()).filter(|(folder, _)| folder.is_dir()).collect();
        for gone in self.watched.extract_if(.., |folder| wanted.iter().all(|(wanted, _)| wanted != folder)) {
            // A folder that was deleted has lost its watch already.
            let _ = watcher.unwatch(&gone);
        }
        let mut fresh = Vec::new();
        for (folder, is_deep) in wanted.into_iter().rev().filter(|(folder, _)| self.watched.insert(folder.clone())) {
            match watcher.watch(&folder, if is_deep { RecursiveMode::Recursive } else { RecursiveMode::NonRecursive }) {
                Ok(()) => fresh.push(folder),
                Err(error) if is_deep && folder.is_dir() => {
                    self.trouble = Some(format!("Saves under {} may not reload: {error}", folder.display()))
                }
                Err(_) => {}
            }
        }
        fresh
    }
}

fn relay(mut watch: ResMut<Watch>, mut sources: ResMut<Sources>) {
    let mut inbox = watch.changes.lock().unwrap_or_else(PoisonError::into_inner);
    let changes = if inbox.latest.is_some_and(|latest| latest.elapsed() >= QUIET) {
        std::mem::take(&mut *inbox)
    } else {
        Changes::default()
    };
    drop(inbox);
    let mut places = changes.places;
    if changes.overflowed {
        places.extend(sources.layers.iter().map(|layer| layer.place.clone()));
    }
    if sources.is_changed() || !places.is_empty() || watch.last_look.is_none_or(|last| last.elapsed() >= RETRY) {
        // A folder that was itself replaced is a new one, with no watch on it.
        watch.watched.retain(|folder| !places.iter().any(|place| folder.starts_with(place)));
        let fresh = watch.cover(&sources.layers);
        // A folder that has come back may have been filled before it was watched. A new layer has just been read.
        places.extend(fresh.into_iter().filter(|_| !sources.is_changed()));
        watch.last_look = Some(Instant::now());
    }
    if !places.is_empty() && sources.bypass_change_detection().layers.refresh(&places) {
        sources.set_changed();
    }
}
