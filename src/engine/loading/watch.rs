//! Watches the layers on disk. Bevy's own watcher misses deletions and some renames, and waits 300 ms.
//!
//! Some folders, such as a network share, send no events. So the layers are also polled, for what the watcher missed.

use std::{
    sync::{Mutex, OnceLock, Weak, mpsc},
    thread,
    time::{Duration, Instant},
};

use bevy::{
    prelude::*,
    winit::{EventLoopProxy, EventLoopProxyWrapper, WinitUserEvent},
};
use notify::{Event, RecommendedWatcher, RecursiveMode, Watcher};

use super::{LiveLayers, LoadingSystems, settling};
use crate::{
    base::lock::locked,
    data::layers::{Foreign, Stamps},
    model::prelude::*,
};

/// A folder that has vanished, or whose watch failed, is looked for this often.
const RETRY: Duration = Duration::from_millis(500);
/// The shortest pause between two polls.
const POLL: Duration = Duration::from_secs(1);
/// The pause is at least this many times as long as the poll took, so that a large folder costs little.
const POLL_REST: u32 = 30;
/// A change that a poll finds is left to the watcher for this long, so that it is not read twice.
const GRACE: Duration = Duration::from_millis(200);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Watch>()
        .add_systems(Startup, learn_window)
        .add_systems(PreUpdate, relay.run_if(resource_exists::<Watch>).in_set(LoadingSystems::Watch));
}

/// What the watcher's and the poller's threads have seen since the last frame.
#[derive(Default)]
struct Changes {
    places: BTreeSet<PathBuf>,
    /// The system dropped events, so anything may have changed.
    overflowed: bool,
}

/// What the threads share.
#[derive(Default)]
struct Inbox {
    changes: Mutex<Changes>,
    /// The places that the watcher has reported since the last poll began.
    heard: Mutex<BTreeSet<PathBuf>>,
    /// The layers to poll.
    layers: Mutex<Layers>,
    window: OnceLock<EventLoopProxy<WinitUserEvent>>,
}

impl Inbox {
    /// Passes changed `places` on, and wakes the window for the first of them.
    fn post(&self, places: impl IntoIterator<Item = PathBuf>) {
        let known = &mut locked(&self.changes).places;
        let was_empty = known.is_empty();
        known.extend(places);
        if let Some(window) = self.window.get().filter(|_| was_empty && !known.is_empty()) {
            // This fails only once the window has closed.
            let _ = window.send_event(WinitUserEvent::WakeUp);
        }
    }

    /// A watcher whose changes come here once they have settled. The thread that settles them ends with it.
    fn watcher(self: &Arc<Self>) -> notify::Result<RecommendedWatcher> {
        let ((sender, changes), of_watcher, of_settler) = (mpsc::channel(), self.clone(), self.clone());
        thread::spawn(move || settling::settle(&changes, |places| of_settler.post(places)));
        notify::recommended_watcher(move |event: notify::Result<Event>| {
            if let Some(change) = event.ok().filter(settling::is_change) {
                locked(&of_watcher.changes).overflowed |= change.need_rescan();
                locked(&of_watcher.heard).extend(change.paths.iter().cloned());
                // The thread that receives outlives this sender.
                let _ = sender.send(change);
            }
        })
    }
}

/// Polls the layers for as long as the `inbox` has an owner. An installed game is large and is not edited, so it is left out.
fn poll(inbox: &Weak<Inbox>) {
    let mut known: HashMap<PathBuf, Stamps> = HashMap::new();
    while let Some(inbox) = inbox.upgrade() {
        let (started, layers) = (Instant::now(), locked(&inbox.layers).clone());
        let mut heard = std::mem::take(&mut *locked(&inbox.heard));
        let edited = layers.iter().filter(|layer| layers.foreign(layer) != Some(Foreign::InstalledGame));
        let now: HashMap<_, _> = edited.map(|layer| (layer.place.clone(), Stamps::of([layer].into_iter()))).collect();
        let changes = now.iter().filter_map(|(layer, stamps)| Some(stamps.changes_since(known.get(layer)?)));
        let mut changes = Vec::from_iter(changes.flatten());
        let rest = POLL.max(started.elapsed() * POLL_REST);
        if !changes.is_empty() {
            thread::sleep(GRACE);
            heard.extend(locked(&inbox.heard).iter().cloned());
            changes.retain(|file| !file.ancestors().any(|place| heard.contains(place)));
            inbox.post(changes);
        }
        known = now;
        drop((inbox, layers));
        thread::park_timeout(rest);
    }
}

#[derive(Resource)]
pub(crate) struct Watch {
    folders: Arc<Mutex<Folders>>,
    inbox: Arc<Inbox>,
    poller: thread::Thread,
    last_look: Option<Instant>,
}

impl FromWorld for Watch {
    fn from_world(world: &mut World) -> Self {
        let layers = world.resource::<LiveLayers>().get().saved();
        let inbox = Arc::new(Inbox { layers: Mutex::new(layers.clone()), ..default() });
        let (watcher, of_poller) = (inbox.watcher(), Arc::downgrade(&inbox));
        let trouble = watcher.as_ref().err().map(|error| format!("Saves take a second to reload: {error}"));
        let folders = Arc::new(Mutex::new(Folders { watcher: watcher.ok(), watched: BTreeSet::new(), trouble }));
        // A game has hundreds of folders, so the first are watched while the rest of the app is being built.
        let first_folders = folders.clone();
        thread::spawn(move || locked(&first_folders).cover(&layers));
        let poller = thread::spawn(move || poll(&of_poller)).thread().clone();
        Self { folders, inbox, poller, last_look: None }
    }
}

impl Watch {
    /// Why some changes are seen only by polling.
    pub fn trouble(&self) -> Option<String> {
        locked(&self.folders).trouble.clone()
    }
}

fn learn_window(watch: If<Res<Watch>>, window: If<Res<EventLoopProxyWrapper>>) {
    watch.inbox.window.get_or_init(|| EventLoopProxy::clone(&window));
}

/// The folders whose changes the system reports.
struct Folders {
    watcher: Option<RecommendedWatcher>,
    watched: BTreeSet<PathBuf>,
    trouble: Option<String>,
}

impl Folders {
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
                    self.trouble = Some(format!("Saves under {} take a second to reload: {error}", folder.shown()));
                }
                Err(_) => {}
            }
        }
        fresh
    }
}

fn relay(mut watch: ResMut<Watch>, mut live: ResMut<LiveLayers>) {
    let Changes { mut places, overflowed } = std::mem::take(&mut *locked(&watch.inbox.changes));
    if live.is_changed() {
        let layers = live.get().saved();
        let places = |layers: &Layers| Vec::from_iter(layers.iter().map(|layer| layer.place.clone()));
        // A layer's first poll only notes how its files are, so it must come before the user can save one.
        if places(&layers) != places(&std::mem::replace(&mut *locked(&watch.inbox.layers), layers.clone())) {
            watch.poller.unpark();
        }
    }
    if overflowed {
        places.extend(live.get().iter().map(|layer| layer.place.clone()));
    }
    if !live.is_changed() && places.is_empty() && watch.last_look.is_some_and(|last| last.elapsed() < RETRY) {
        return;
    }
    // A folder that was itself replaced is a new one, with no watch on it.
    locked(&watch.folders).watched.retain(|folder| !places.iter().any(|place| folder.starts_with(place)));
    let fresh = locked(&watch.folders).cover(&live.get());
    // A folder that has come back may have gained files before it was watched, so it is scanned. A layer that was just
    // added has been scanned already.
    places.extend(fresh.into_iter().filter(|_| !live.is_changed()));
    watch.last_look = Some(Instant::now());
    if !places.is_empty() {
        // `live.is_changed()` must mean that the user added or removed a layer, so this change is not flagged.
        live.bypass_change_detection().change(|layers| layers.refresh(&places));
    }
}
