//! The asset sources: the layers at `data://`, and at `shakedown://` the files compiled into the program.

use std::{
    sync::{PoisonError, RwLock},
    time::{Duration, Instant},
};

use bevy::{
    asset::{
        AssetLoadError, AssetLoadFailedEvent, AssetPath, LoadState, handle_internal_asset_events,
        io::{AssetReader, AssetReaderError, PathStream, Reader, VecReader},
    },
    prelude::*,
};

use crate::{data::layers::EMBEDDED, model::prelude::*};

pub(super) const DATA: &str = "data";

/// The current stack of layers, shared with the asset threads. The catalogue's copy lags until the files are read.
#[derive(Resource, Clone)]
pub(crate) struct LiveLayers(Arc<RwLock<Layers>>);

impl LiveLayers {
    pub(super) fn new(layers: Layers) -> Self {
        Self(Arc::new(RwLock::new(layers)))
    }

    /// The stack as it is now.
    pub fn get(&self) -> Layers {
        self.0.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn change<T>(&mut self, change: impl FnOnce(&mut Layers) -> T) -> T {
        change(&mut self.0.write().unwrap_or_else(PoisonError::into_inner))
    }
}

/// The `data://` path of a file in the layers. Parsing one from a string would take a `#` in its name for a label.
pub(super) fn asset_path(path: &str) -> AssetPath<'static> {
    AssetPath::from_path_buf(PathBuf::from(path)).with_source(DATA)
}

/// Where an asset lies in the layers, unless it is from another source.
pub(super) fn layer_path(asset: &AssetPath) -> Option<String> {
    (asset.source().as_str() == Some(DATA)).then(|| with_slashes(asset.path()))
}

fn with_slashes(path: &Path) -> String {
    path.iter().map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// Starts a load, even of an asset that the server already has or is still reading.
pub(super) fn load_afresh<A: Asset>(server: &AssetServer, path: AssetPath<'static>) -> Handle<A> {
    // `load` starts a load only for a new asset or one that failed. Any other needs `reload`.
    let starts_itself =
        |known: &Handle<A>| matches!(server.load_state(known), LoadState::NotLoaded | LoadState::Failed(_));
    match server.get_handle(&path).filter(|known| !starts_itself(known)) {
        Some(known) => {
            server.reload(path);
            known
        }
        None => server.load(path),
    }
}

/// Holds the frame until `have_landed`, or for `longest_wait`. A frame drawn meanwhile would show nothing new, and on a
/// software adapter would take the cores that the loads need.
pub(super) fn await_loads(world: &mut World, longest_wait: Duration, mut have_landed: impl FnMut(&mut World) -> bool) {
    let deadline = Instant::now() + longest_wait;
    while !have_landed(world) && Instant::now() < deadline {
        std::thread::sleep(Duration::from_micros(500));
        handle_internal_asset_events(world);
    }
}

/// The loads from the layers that have just ended: each path, with its asset or the finding that says why it has none.
pub(super) fn landed<'a, A: Asset>(
    events: &mut MessageReader<AssetEvent<A>>,
    failures: &mut MessageReader<AssetLoadFailedEvent<A>>,
    assets: &'a Assets<A>,
    server: &AssetServer,
) -> Vec<(String, Result<&'a A, Diagnostic>)> {
    let loaded = |event: &AssetEvent<A>| {
        let AssetEvent::LoadedWithDependencies { id } = *event else { return None };
        Some((layer_path(&server.get_path(id)?)?, Ok(assets.get(id)?)))
    };
    let failed = |failure: &AssetLoadFailedEvent<A>| {
        let path = layer_path(&failure.path)?;
        let finding = explain(&path, &failure.error);
        Some((path, Err(finding)))
    };
    events.read().filter_map(loaded).chain(failures.read().filter_map(failed)).collect()
}

/// The finding behind a failed load. A loader that panicked gave none, so a general one stands in.
fn explain(path: &str, error: &AssetLoadError) -> Diagnostic {
    let finding = match error {
        AssetLoadError::AssetLoaderError(error) => error.error().downcast_ref::<Diagnostic>(),
        AssetLoadError::AssetReaderError(AssetReaderError::Io(error)) => {
            error.get_ref().and_then(|error| error.downcast_ref())
        }
        _ => None,
    };
    finding.cloned().unwrap_or_else(|| {
        let origin = Origin { display: path.to_owned(), path: path.to_owned(), ..default() };
        Diagnostic::new(Code::Unreadable, &origin.location(), "the file is damaged, and its decoder gave up")
    })
}

#[derive(Clone)]
pub(super) enum SourceReader {
    Layers(LiveLayers),
    Embedded,
}

impl AssetReader for SourceReader {
    async fn read<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        let bytes = match self {
            Self::Layers(layers) => {
                let path = with_slashes(path);
                let limit = if DataFile::is_data(&path) { limits::TEXT_BYTES } else { limits::BINARY_BYTES };
                layers.get().read(&path, limit).map_err(io::Error::other)?.1
            }
            Self::Embedded => EMBEDDED.get_file(path).ok_or_else(|| absent(path))?.contents().to_vec(),
        };
        Ok(VecReader::new(bytes))
    }

    async fn read_meta<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        Err::<VecReader, _>(absent(path))
    }

    /// Bevy never lists a folder here. [`Layers`] does, since one bad file would fail Bevy's load of a whole folder.
    async fn read_directory<'a>(&'a self, path: &'a Path) -> Result<Box<PathStream>, AssetReaderError> {
        Err(absent(path))
    }

    async fn is_directory<'a>(&'a self, _: &'a Path) -> Result<bool, AssetReaderError> {
        Ok(false)
    }
}

fn absent(path: &Path) -> AssetReaderError {
    AssetReaderError::NotFound(path.to_owned())
}
