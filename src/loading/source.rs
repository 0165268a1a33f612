//! The asset sources: the layers, and the files compiled into the program.
//!
//! A file in the layers is at `data://<revision>/<path>`. When it changes it gets a new revision,
//! and so is a new asset. That makes writes, renames, deletions and uncovered overrides all alike,
//! and a slow load of an old version can never land on top of a newer one.

use std::{
    io,
    path::{Path, PathBuf},
    sync::{Arc, PoisonError, RwLock},
};

use bevy::{
    asset::{
        AssetLoadError, AssetPath, LoadState,
        io::{AssetReader, AssetReaderError, PathStream, Reader, VecReader},
    },
    prelude::*,
};

use crate::{
    catalogue::DataFile,
    diagnostic::{Code, Diagnostic, Origin},
    layers::{EMBEDDED, Layers},
    limits,
};

pub(super) const DATA: &str = "data";

/// The layers as the asset threads see them.
#[derive(Resource, Clone)]
pub(super) struct Mounted(Arc<RwLock<Layers>>);

impl Mounted {
    pub fn new(layers: Layers) -> Self {
        Self(Arc::new(RwLock::new(layers)))
    }

    pub fn get(&self) -> Layers {
        self.0.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn set(&self, layers: Layers) {
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = layers;
    }
}

/// Built from its parts, since a `#` in a string would be taken for a label.
pub(super) fn asset_path(path: &str, revision: u64) -> AssetPath<'static> {
    AssetPath::from_path_buf(PathBuf::from(format!("{revision}/{path}"))).with_source(DATA)
}

pub(super) fn layer_path(asset: &Path) -> String {
    asset.iter().skip(1).map(|part| part.to_string_lossy()).collect::<Vec<_>>().join("/")
}

/// A finished load: the asset, or the finding that its reader or its loader gave.
pub(super) fn outcome<'a, A: Asset>(
    handle: &Handle<A>,
    assets: &'a Assets<A>,
    server: &AssetServer,
) -> Option<Result<&'a A, Diagnostic>> {
    let LoadState::Failed(error) = server.load_state(handle) else { return assets.get(handle).map(Ok) };
    let finding = match error.as_ref() {
        AssetLoadError::AssetLoaderError(error) => error.error().downcast_ref::<Diagnostic>(),
        AssetLoadError::AssetReaderError(AssetReaderError::Io(error)) => {
            error.get_ref().and_then(|error| error.downcast_ref())
        }
        _ => None,
    };
    let path = handle.path().map(|path| layer_path(path.path())).unwrap_or_default();
    let nowhere = Origin { display: path.clone(), path, ..default() }.location();
    Some(Err(finding.cloned().unwrap_or_else(|| {
        Diagnostic::new(Code::Unreadable, &nowhere, "the file is damaged, and its decoder gave up")
    })))
}

#[derive(Clone)]
pub(super) enum SourceReader {
    Layers(Mounted),
    Embedded,
}

impl AssetReader for SourceReader {
    async fn read<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        let bytes = match self {
            Self::Layers(mounted) => {
                let path = layer_path(path);
                let limit = if DataFile::is_data(&path) { limits::TEXT_BYTES } else { limits::BINARY_BYTES };
                mounted.get().read(&path, limit).map_err(io::Error::other)?.1
            }
            Self::Embedded => EMBEDDED.get_file(path).ok_or_else(|| absent(path))?.contents().to_vec(),
        };
        Ok(VecReader::new(bytes))
    }

    async fn read_meta<'a>(&'a self, path: &'a Path) -> Result<impl Reader + 'a, AssetReaderError> {
        Err::<VecReader, _>(absent(path))
    }

    /// Folders are listed by [`Layers`], since one bad file would fail Bevy's load of a whole folder.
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
