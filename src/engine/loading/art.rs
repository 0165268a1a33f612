//! Loads art and sound on demand. A file is reloaded when it changes, and dropped once no frame asks for it.

use std::{hash::Hash, time::Duration};

use bevy::{
    asset::AssetLoadFailedEvent,
    ecs::system::SystemParam,
    prelude::*,
    shader::Shader,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use bevy_asset_loader::prelude::*;
use image::{DynamicImage, RgbaImage};

use super::{
    DataState, LoadingSystems, Picture, Sound, Texture,
    loaders::register,
    shaders::{self, Program, ShaderStore},
    source::{self, asset_path},
};
use crate::{data::naev::ShaderName, model::prelude::*};

/// The frames for which an asset outlives its last use.
const IDLE_FRAMES_KEPT: u32 = 3;

/// How long a frame waits for pictures that it has asked for ahead of painting.
const LONGEST_WAIT: Duration = Duration::from_millis(60);

/// The view adds this plugin rather than `LoadingPlugin`, because it needs the renderer's asset types.
pub(crate) fn plugin(app: &mut App) {
    app.add_plugins((register::<Picture>, register::<Texture>, register::<Sound>))
        // A broken data file ends the loading state without its collections, so this one is also made at once.
        .init_collection::<SceneAssets>()
        .configure_loading_state(LoadingStateConfig::new(DataState::Loading).load_collection::<SceneAssets>())
        .init_resource::<ArtStore>()
        .add_systems(PreUpdate, (receive_all, receive_still).in_set(LoadingSystems::Load))
        .add_systems(PreUpdate, shaders::receive.after(LoadingSystems::Assemble))
        .add_systems(Last, sweep);
}

/// The shaders, pictures and sound that every scene needs, whatever the data.
#[derive(AssetCollection, Resource)]
pub(crate) struct SceneAssets {
    /// The pipelines name these by path. Holding them here loads them before anything is drawn.
    #[asset(paths("shakedown://shaders/canvas.wgsl", "shakedown://shaders/model.wgsl"), collection(typed))]
    shaders: Vec<Handle<Shader>>,
    #[asset(path = "shakedown://effects/ground.png")]
    pub ground: Handle<Image>,
    #[asset(path = "shakedown://effects/nebula.png")]
    pub nebula: Handle<Image>,
    #[asset(path = "shakedown://effects/explosion.wav")]
    pub explosion: Handle<AudioSource>,
}

impl SceneAssets {
    pub fn are_loaded(&self, server: &AssetServer) -> bool {
        let pictures = [&self.ground, &self.nebula].map(|picture| picture.id().untyped());
        let others = pictures.into_iter().chain([self.explosion.id().untyped()]);
        self.shaders.iter().map(|shader| shader.id().untyped()).chain(others).all(|id| server.is_loaded(id))
    }
}

/// One file that is in use.
struct Entry<A> {
    /// The revision of the file that was last asked for.
    revision: Option<u64>,
    is_loading: bool,
    _handle: Option<UntypedHandle>,
    /// The last version that loaded, which stays in use while the next loads or if that is broken.
    good: Option<A>,
    problem: Option<Diagnostic>,
    unused_for: u32,
}

impl<A> Entry<A> {
    /// Returns whether to start loading this `revision` now. One load ends before the next starts, so that they land in
    /// order.
    fn start(&mut self, revision: u64) -> bool {
        let starts = !self.is_loading && self.revision.replace(revision) != Some(revision);
        self.is_loading |= starts;
        starts
    }

    fn land(&mut self, outcome: Result<A, Diagnostic>) {
        self.is_loading = false;
        self.problem = outcome.map(|asset| self.good = Some(asset)).err();
    }
}

/// The assets of one kind that are in use.
struct AssetCache<K, A>(HashMap<K, Entry<A>>);

impl<K, A> Default for AssetCache<K, A> {
    fn default() -> Self {
        Self(HashMap::new())
    }
}

impl<K: Eq + Hash, A> AssetCache<K, A> {
    fn use_entry(&mut self, key: K) -> &mut Entry<A> {
        let new = Entry { revision: None, is_loading: false, _handle: None, good: None, problem: None, unused_for: 0 };
        let entry = self.0.entry(key).or_insert(new);
        entry.unused_for = 0;
        entry
    }

    fn sweep(&mut self) {
        self.0.retain(|_, entry| {
            entry.unused_for += 1;
            entry.unused_for <= IDLE_FRAMES_KEPT
        });
    }

    fn states(&self) -> impl Iterator<Item = (bool, Option<&Diagnostic>)> {
        self.0.values().map(|entry| (entry.is_loading, entry.problem.as_ref()))
    }
}

impl<A: Asset + Clone> AssetCache<String, A> {
    fn get(&mut self, path: &str, layers: &Layers, server: &AssetServer) -> Option<A> {
        let entry = self.use_entry(path.to_owned());
        if entry.start(layers.revision(path)) {
            entry._handle = Some(source::load_afresh::<A>(server, asset_path(path)).untyped());
        }
        entry.good.clone()
    }
}

/// A sheet's path, and the grid that it is cut by.
type Sheet = (String, Grid);

/// All the art and sound that is in use.
#[derive(Resource, Default)]
pub(crate) struct ArtStore {
    pictures: AssetCache<String, Picture>,
    textures: AssetCache<String, Texture>,
    sounds: AssetCache<String, Sound>,
    pub shaders: ShaderStore,
    /// The first frames of sheets. They are cut one at a time, so that only one whole sheet is ever in memory.
    stills: AssetCache<Sheet, Picture>,
    cutting: Option<Task<(Sheet, Result<RgbaImage, Diagnostic>)>>,
}

impl ArtStore {
    fn states(&self) -> impl Iterator<Item = (bool, Option<&Diagnostic>)> {
        let pictures = self.pictures.states().chain(self.textures.states()).chain(self.stills.states());
        pictures.chain(self.sounds.states()).chain(self.shaders.states())
    }

    pub fn is_loading(&self) -> bool {
        self.states().any(|(is_loading, _)| is_loading)
    }

    /// What is wrong with the files now in use.
    pub fn problems(&self) -> impl Iterator<Item = &Diagnostic> {
        self.states().filter_map(|(_, problem)| problem)
    }

    /// The path of each picture in use.
    pub fn picture_paths(&self) -> impl Iterator<Item = &String> {
        self.pictures.0.keys().chain(self.textures.0.keys()).chain(self.stills.0.keys().map(|(path, _)| path))
    }

    pub fn has_failed(&self, picture: &str) -> bool {
        self.problems().any(|problem| problem.at.origin().path == picture)
    }
}

/// Gives systems their art and sound by path. Each method returns `None` until the file has loaded.
#[derive(SystemParam)]
pub(crate) struct ArtLoader<'w> {
    pub store: ResMut<'w, ArtStore>,
    catalogue: Res<'w, Catalogue>,
    server: Res<'w, AssetServer>,
}

impl ArtLoader<'_> {
    pub fn picture(&mut self, path: &str) -> Option<Picture> {
        self.store.pictures.get(path, &self.catalogue.layers, &self.server)
    }

    pub fn program(&mut self, name: &Arc<ShaderName>) -> Option<Program> {
        self.store.shaders.get(name, &self.catalogue)
    }

    pub fn layers(&self) -> &Layers {
        &self.catalogue.layers
    }

    pub fn texture(&mut self, path: &str) -> Option<Handle<Image>> {
        Some(self.store.textures.get(path, &self.catalogue.layers, &self.server)?.0)
    }

    pub fn sound(&mut self, path: &str) -> Option<Handle<AudioSource>> {
        Some(self.store.sounds.get(path, &self.catalogue.layers, &self.server)?.0)
    }

    /// The first frame of a sheet alone, shrunk if it is very large.
    pub fn still(&mut self, path: &str, grid: Grid) -> Option<Picture> {
        let layers = &self.catalogue.layers;
        let ArtStore { stills, cutting, .. } = &mut *self.store;
        let entry = stills.use_entry((path.to_owned(), grid));
        if cutting.is_none() && entry.start(layers.revision(path)) {
            let (layers, path) = (layers.clone(), path.to_owned());
            *cutting = Some(AsyncComputeTaskPool::get().spawn(async move {
                let frame = picture::load(&layers, &path).map(|sheet| shrunk(picture::frame(&sheet, grid, 0)));
                ((path, grid), frame)
            }));
        }
        entry.good.clone()
    }
}

fn shrunk(frame: RgbaImage) -> RgbaImage {
    let side = limits::TEXTURE_SIDE;
    if frame.width().max(frame.height()) <= side {
        frame
    } else {
        DynamicImage::from(frame).thumbnail(side, side).into_rgba8()
    }
}

/// Waits a moment for any of the pictures at `paths` that are loading, so that they can show in this very frame.
pub(crate) fn await_pictures(In(paths): In<Vec<String>>, world: &mut World) {
    if !paths.is_empty() {
        source::await_loads(world, LONGEST_WAIT, |world| {
            receive_all(world);
            let pictures = &world.resource::<ArtStore>().pictures.0;
            paths.iter().filter_map(|path| pictures.get(path)).all(|entry| !entry.is_loading)
        });
    }
}

fn receive_all(world: &mut World) {
    fn run<A: Asset + Clone>(world: &mut World, cache: Picker<A>) {
        world.run_system_cached_with(receive::<A>, cache).expect("its asset is registered");
    }
    run(world, |store| &mut store.pictures);
    run(world, |store| &mut store.textures);
    run(world, |store| &mut store.sounds);
}

type Picker<A> = fn(&mut ArtStore) -> &mut AssetCache<String, A>;

/// Hands finished loads to the part of the store that `cache` picks.
fn receive<A: Asset + Clone>(
    In(cache): In<Picker<A>>,
    mut store: ResMut<ArtStore>,
    (mut events, mut failures): (MessageReader<AssetEvent<A>>, MessageReader<AssetLoadFailedEvent<A>>),
    (assets, server): (Res<Assets<A>>, Res<AssetServer>),
) {
    for (path, outcome) in source::landed(&mut events, &mut failures, &assets, &server) {
        if let Some(entry) = cache(&mut store).0.get_mut(&path) {
            entry.land(outcome.cloned());
        }
    }
}

fn receive_still(mut store: ResMut<ArtStore>, mut images: ResMut<Assets<Image>>) {
    let Some((sheet, frame)) = store.cutting.as_mut().and_then(check_ready) else { return };
    store.cutting = None;
    if let Some(entry) = store.stills.0.get_mut(&sheet) {
        entry.land(frame.map(|frame| Picture::new(frame, |image| images.add(image))));
    }
}

fn sweep(mut store: ResMut<ArtStore>) {
    store.pictures.sweep();
    store.textures.sweep();
    store.sounds.sweep();
    store.stills.sweep();
}
