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

/// A handle for each data file of the layers, by its path. It is made again when a file comes or goes.
#[derive(AssetCollection, Resource)]
pub(crate) struct DataAssets {
    #[asset(key = "shakedown.ships", collection(typed, mapped))]
    pub ships: HashMap<String, Handle<ShipAsset>>,
    #[asset(key = "shakedown.others", collection(typed, mapped))]
    others: HashMap<String, Handle<DataAsset>>,
}

impl DataAssets {
    /// The data files that differ between `read` and `now`, or `None` if one may have come or gone.
    fn rewritten<'a>(&self, read: &Layers, now: &'a Layers) -> Option<Vec<&'a str>> {
        let stays = |path: &&str| now.has(path) && (self.ships.contains_key(*path) || self.others.contains_key(*path));
        let touched = now.touched_since(read)?.filter(|path| DataFile::is_data(path));
        touched.map(|path| Some(path).filter(stays)).collect()
    }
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
    let rewritten = files.layers.as_ref().and_then(|read| world.resource::<DataAssets>().rewritten(read, &layers));
    let needs_listing = rewritten.is_none();
    let paths = rewritten.unwrap_or_else(|| DataFile::paths_in(&layers));
    let is_stale = |path: &&&str| files.layers.as_ref().is_none_or(|read| read.revision(path) != layers.revision(path));
    let pending: BTreeSet<String> = paths.iter().filter(is_stale).map(|path| (*path).to_owned()).collect();

    for path in &pending {
        let reload = if is_ship(path) { reload::<ShipAsset> } else { reload::<DataAsset> };
        reload(world.resource(), path);
    }
    if needs_listing {
        list(world, paths, &layers);
    }
    let mut files = world.resource_mut::<DataFiles>();
    (files.layers, files.pending) = (Some(layers), pending);
    true
}

fn is_ship(path: &str) -> bool {
    Kind::of(path) == Some(Kind::Ship)
}

/// Loads a file again if the server has it.
fn reload<A: Asset>(server: &AssetServer, path: &str) {
    if server.get_handle::<A>(asset_path(path)).is_some() {
        source::load_afresh::<A>(server, asset_path(path));
    }
}

/// Makes the collection of these `paths`, which loads the new ones, and forgets the files that `layers` no longer have.
fn list(world: &mut World, paths: Vec<&str>, layers: &Layers) {
    let (ships, others) = paths.into_iter().map(str::to_owned).partition(|path| is_ship(path));
    let mut keys = world.resource_mut::<DynamicAssets>();
    keys.register_asset("shakedown.ships", Box::new(TypedFiles::<ShipAsset>(ships, PhantomData)));
    keys.register_asset("shakedown.others", Box::new(TypedFiles::<DataAsset>(others, PhantomData)));
    let collection = DataAssets::create(world);
    world.insert_resource(collection);

    let readings = &mut world.resource_mut::<DataFiles>().into_inner().readings;
    readings.good.retain(|path, _| layers.has(path));
    readings.broken.retain(|path, _| layers.has(path));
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
