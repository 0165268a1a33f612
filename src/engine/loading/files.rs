//! Has the asset server load each data file that is new or has changed, and collects the readings.
//!
//! Files load in batches, and one batch lands before the next starts. So a slow load of an old version can never land
//! on top of a newer one.

use std::{marker::PhantomData, time::Duration};

use bevy::{asset::AssetLoadFailedEvent, platform::collections::HashMap, prelude::*};
use bevy_asset_loader::prelude::*;

use super::{
    DataState, LiveLayers, LoadingSystems, ShipAsset,
    loaders::DataAsset,
    source::{self, asset_path},
};
use crate::{
    data::{catalogue::Readings, naev::Kind},
    model::prelude::*,
};

/// How long a frame waits for a batch that it has started, so that a save usually shows in that frame.
const LONGEST_WAIT: Duration = Duration::from_millis(20);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<DynamicAssets>()
        .configure_loading_state(LoadingStateConfig::new(DataState::Loading).load_collection::<DataAssets>())
        .add_systems(PreUpdate, start_batch.pipe(collect).in_set(LoadingSystems::Load));
    // The first batch loads while the rest of the app is being built.
    start_batch(app.world_mut());
}

/// A handle for each data file of the layers, by its path. Each batch makes the collection again.
#[derive(AssetCollection, Resource)]
pub(crate) struct DataAssets {
    #[asset(key = "shakedown.ships", collection(typed, mapped))]
    pub ships: HashMap<String, Handle<ShipAsset>>,
    #[asset(key = "shakedown.others", collection(typed, mapped))]
    others: HashMap<String, Handle<DataAsset>>,
}

/// An asset that holds a data file.
trait HoldsDataFile: Asset + Sized {
    fn file(&self) -> &Arc<DataFile>;
    /// The part of the collection that holds assets of this type.
    fn handles(collection: &DataAssets) -> &HashMap<String, Handle<Self>>;
}

impl HoldsDataFile for ShipAsset {
    fn file(&self) -> &Arc<DataFile> {
        &self.file
    }

    fn handles(collection: &DataAssets) -> &HashMap<String, Handle<Self>> {
        &collection.ships
    }
}

impl HoldsDataFile for DataAsset {
    fn file(&self) -> &Arc<DataFile> {
        &self.0
    }

    fn handles(collection: &DataAssets) -> &HashMap<String, Handle<Self>> {
        &collection.others
    }
}

/// The paths behind one key of [`DataAssets`]. bevy_asset_loader's own lists of files make untyped loads, which
/// cannot tell one kind of XML from another.
struct TypedFiles<A>(Vec<String>, PhantomData<fn() -> A>);

impl<A> std::fmt::Debug for TypedFiles<A> {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        self.0.fmt(f)
    }
}

impl<A: Asset> DynamicAsset for TypedFiles<A> {
    fn load(&self, server: &AssetServer) -> Vec<UntypedHandle> {
        // `load` alone would try a broken file again, outside any batch.
        let handle = |path| server.get_handle::<A>(&path).unwrap_or_else(|| server.load(path));
        self.0.iter().map(|path| handle(asset_path(path)).untyped()).collect()
    }

    fn build(&self, world: &mut World) -> anyhow::Result<DynamicAssetType> {
        Ok(DynamicAssetType::Collection(self.load(world.resource())))
    }
}

/// What the data files read as, and how far the latest batch has got.
#[derive(Resource)]
pub(crate) struct DataFiles {
    /// The layers as they were when the latest batch started.
    layers: Option<Layers>,
    /// The paths of that batch that have not landed.
    pending: BTreeSet<String>,
    readings: Readings,
}

impl DataFiles {
    pub(super) fn new(readings: Readings) -> Self {
        Self { layers: None, pending: BTreeSet::new(), readings }
    }

    /// The layers and what their files read as, unless a batch is on its way.
    pub(super) fn settled(&self) -> Option<(&Layers, &Readings)> {
        self.layers.as_ref().filter(|_| self.pending.is_empty()).map(|layers| (layers, &self.readings))
    }

    /// Whether every change to `live` has been read.
    pub fn is_up_to_date(&self, live: &LiveLayers) -> bool {
        self.settled().is_some_and(|(read, _)| !live.get().changed_since(read, |_| true))
    }
}

/// Starts a batch if the layers have changed and the last one has landed. Returns whether it did.
fn start_batch(world: &mut World) -> bool {
    let (files, live) = (world.resource::<DataFiles>(), world.resource::<LiveLayers>());
    if !files.pending.is_empty() || files.is_up_to_date(live) {
        return false;
    }
    let layers = live.get();
    let paths = DataFile::paths_in(&layers);
    let is_stale = |path: &&&str| files.layers.as_ref().is_none_or(|read| read.revision(path) != layers.revision(path));
    let pending: BTreeSet<String> = paths.iter().filter(is_stale).map(|path| (*path).to_owned()).collect();

    let (ships, others) = paths.into_iter().map(str::to_owned).partition(|path| Kind::of(path) == Some(Kind::Ship));
    list::<ShipAsset>(world, "shakedown.ships", ships, &pending);
    list::<DataAsset>(world, "shakedown.others", others, &pending);
    let collection = DataAssets::create(world);
    world.insert_resource(collection);

    let mut files = world.resource_mut::<DataFiles>();
    files.readings.good.retain(|path, _| layers.has(path));
    files.readings.broken.retain(|path, _| layers.has(path));
    (files.layers, files.pending) = (Some(layers), pending);
    true
}

/// Puts `paths` behind a `key` of the collection, which will load the new ones. The `stale` ones that the server
/// already has are loaded again here.
fn list<A: Asset>(world: &mut World, key: &str, paths: Vec<String>, stale: &BTreeSet<String>) {
    let server = world.resource::<AssetServer>();
    let stale = paths.iter().filter(|path| stale.contains(*path)).map(|path| asset_path(path));
    for path in stale.filter(|path| server.get_handle::<A>(path).is_some()) {
        source::load_afresh::<A>(server, path);
    }
    world.resource_mut::<DynamicAssets>().register_asset(key, Box::new(TypedFiles::<A>(paths, PhantomData)));
}

fn collect(In(has_started): In<bool>, world: &mut World) {
    source::await_loads(world, if has_started { LONGEST_WAIT } else { Duration::ZERO }, |world| {
        world.run_system_cached(receive::<ShipAsset>).expect("its asset is registered");
        world.run_system_cached(receive::<DataAsset>).expect("its asset is registered");
        world.resource::<DataFiles>().pending.is_empty()
    });
}

fn receive<A: HoldsDataFile>(
    mut files: ResMut<DataFiles>,
    (mut events, mut failures): (MessageReader<AssetEvent<A>>, MessageReader<AssetLoadFailedEvent<A>>),
    (assets, server, handles): (Res<Assets<A>>, Res<AssetServer>, Res<DataAssets>),
) {
    for (path, outcome) in source::landed(&mut events, &mut failures, &assets, &server) {
        // An app may have loaded the same path as another type of asset, which says nothing about the file.
        if A::handles(&handles).contains_key(&path) {
            files.pending.remove(&path);
            files.readings.note(path, outcome.map(|asset| asset.file().clone()));
        }
    }
}
