//! Has the asset server load each data file that is new or has changed, and collects the readings.

use std::{
    collections::{BTreeMap, BTreeSet},
    time::Duration,
};

use bevy::{asset::AssetLoadFailedEvent, prelude::*};
use bevy_asset_loader::asset_collection::AssetCollection;

use super::{
    LiveLayers, LoadingSystems, ShipAsset,
    loaders::{DataAsset, Holds},
    source::{self, asset_path},
};
use crate::data::{
    catalogue::{DataFile, Readings},
    layers::Layers,
    naev::Kind,
};

/// How long a frame waits for a batch that it has started.
const PATIENCE: Duration = Duration::from_millis(20);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, request.pipe(collect).in_set(LoadingSystems::Load));
}

/// The data files as assets. They load in batches, and a batch lands before the next starts,
/// so a slow load of an old version can never land on top of a newer one.
#[derive(Resource)]
pub(crate) struct DataFiles {
    /// The layers as they were when the last batch started.
    layers: Option<Layers>,
    handles: BTreeMap<String, UntypedHandle>,
    /// The paths of that batch that have not landed.
    pending: BTreeSet<String>,
    readings: Readings,
}

impl DataFiles {
    pub(super) fn new(readings: Readings) -> Self {
        Self { layers: None, handles: BTreeMap::new(), pending: BTreeSet::new(), readings }
    }

    /// The layers and what their files read as, unless a batch is on its way.
    pub(super) fn settled(&self) -> Option<(&Layers, &Readings)> {
        self.layers.as_ref().filter(|_| self.pending.is_empty()).map(|layers| (layers, &self.readings))
    }

    /// Whether every change to `live` has been read.
    pub fn is_up_to_date(&self, live: &LiveLayers) -> bool {
        self.settled().is_some_and(|(read, _)| !live.get().changed_since(read, |_| true))
    }

    fn start_batch(&mut self, layers: Layers, server: &AssetServer) {
        self.handles.retain(|path, _| layers.has(path));
        self.readings.good.retain(|path, _| layers.has(path));
        self.readings.broken.retain(|path, _| layers.has(path));
        for path in DataFile::paths_in(&layers) {
            let revision = self.layers.as_ref().map(|earlier| earlier.revision(path));
            if revision == Some(layers.revision(path)) && self.handles.contains_key(path) {
                continue;
            }
            let handle = match Kind::of(path) {
                Some(Kind::Ship) => source::load_afresh::<ShipAsset>(server, asset_path(path)).untyped(),
                _ => source::load_afresh::<DataAsset>(server, asset_path(path)).untyped(),
            };
            self.handles.insert(path.to_owned(), handle);
            self.pending.insert(path.to_owned());
        }
        self.layers = Some(layers);
    }
}

/// The first batch, for the loading state to wait on and to count.
#[derive(Resource)]
pub(super) struct FirstLoad;

impl AssetCollection for FirstLoad {
    fn load(world: &mut World) -> Vec<UntypedHandle> {
        world.run_system_cached(request).expect("`DataPlugin` has added its resources");
        world.resource::<DataFiles>().handles.values().cloned().collect()
    }

    fn create(_: &mut World) -> Self {
        Self
    }
}

/// Returns whether it has started a batch.
fn request(mut files: ResMut<DataFiles>, live: Res<LiveLayers>, server: Res<AssetServer>) -> bool {
    let is_due = files.pending.is_empty() && !files.is_up_to_date(&live);
    if is_due {
        files.start_batch(live.get(), &server);
    }
    is_due
}

fn collect(In(has_started): In<bool>, world: &mut World) {
    source::await_loads(world, if has_started { PATIENCE } else { Duration::ZERO }, |world| {
        world.run_system_cached(receive::<ShipAsset>).expect("its asset is registered");
        world.run_system_cached(receive::<DataAsset>).expect("its asset is registered");
        world.resource::<DataFiles>().pending.is_empty()
    });
}

fn receive<A: Holds>(
    mut files: ResMut<DataFiles>,
    (mut events, mut failures): (MessageReader<AssetEvent<A>>, MessageReader<AssetLoadFailedEvent<A>>),
    (assets, server): (Res<Assets<A>>, Res<AssetServer>),
) {
    for (path, outcome) in source::landed(&mut events, &mut failures, &assets, &server) {
        if files.handles.contains_key(&path) {
            files.pending.remove(&path);
            files.readings.note(path, outcome.map(|asset| asset.file().clone()));
        }
    }
}
