//! Brings the layers into Bevy's asset system, and keeps the [`Catalogue`] up to date as files change.
//!
//! A file takes one road, at the first load and at every save: `watch` sees it change, `files` has the asset
//! server load it through one of the `loaders`, and `assemble` makes a new catalogue.

mod art;
mod assemble;
mod files;
mod loaders;
mod media;
mod settling;
mod shaders;
mod sound;
mod source;
mod stencil;
mod watch;

use bevy::{
    asset::{AssetTrackingSystems, io::AssetSourceBuilder},
    prelude::*,
    state::app::StatesPlugin,
};
use bevy_asset_loader::prelude::*;
use iyes_progress::ProgressPlugin;

pub(crate) use art::{ArtLoader, ArtStore, SceneAssets, await_pictures, plugin as art_plugin};
pub(crate) use assemble::LiveChoices;
pub(crate) use files::{DataAssets, DataFiles};
pub use loaders::ShipAsset;
pub(crate) use media::{Picture, Texture};
pub(crate) use sound::{Sound, decode_sound};
pub(crate) use source::LiveLayers;
use source::SourceReader;
pub(crate) use watch::Watch;

use crate::model::prelude::*;

/// Offers a [`Catalogue`]'s layers to Bevy as the asset source `data://`.
///
/// Bevy fixes its sources when `AssetPlugin` is built, so add this before `DefaultPlugins`.
pub struct DataPlugin(pub Catalogue);

impl DataPlugin {
    /// Opens `data` as [`Catalogue::open`] does, but leaves every file for the asset loaders to read.
    /// The `Catalogue` resource is empty while the [`DataState`] is `Loading`, and crafts wait for it.
    ///
    /// # Errors
    /// If one of the paths cannot be opened.
    pub fn open(data: &[PathBuf]) -> Result<Self, Diagnostic> {
        Ok(Self(Catalogue::unread(Layers::open(data, &[])?, Choices::default())))
    }
}

impl Plugin for DataPlugin {
    fn build(&self, app: &mut App) {
        assert!(!app.is_plugin_added::<AssetPlugin>(), "add `DataPlugin` before `DefaultPlugins`");
        let Self(catalogue) = self;
        let layers = LiveLayers::new(catalogue.layers.clone());
        let reader = SourceReader::Layers(layers.clone());
        app.register_asset_source(source::DATA, AssetSourceBuilder::new(move || Box::new(reader.clone())))
            .register_asset_source("shakedown", AssetSourceBuilder::new(|| Box::new(SourceReader::Embedded)))
            .insert_resource(layers)
            .insert_resource(DataFiles::new(catalogue.readings.clone()))
            .insert_resource(LiveChoices(catalogue.choices.clone()))
            .insert_resource(catalogue.clone());
    }

    fn finish(&self, app: &mut App) {
        if !self.0.is_read() {
            super::assert_added::<LoadingPlugin>(app, "DataPlugin::open");
        }
    }
}

/// Loads every data file through the asset server, loads it again when it is saved, and registers the loader of
/// [`ShipAsset`]. It needs [`DataPlugin`] and Bevy's `AssetPlugin`, but no renderer.
///
/// [`ShakedownPlugin`](crate::ShakedownPlugin) includes it.
pub struct LoadingPlugin;

impl Plugin for LoadingPlugin {
    fn build(&self, app: &mut App) {
        assert!(app.is_plugin_added::<DataPlugin>(), "add `DataPlugin` first, before `DefaultPlugins`");
        if !app.is_plugin_added::<StatesPlugin>() {
            app.add_plugins(StatesPlugin);
        }
        let first_load = LoadingState::new(DataState::Loading)
            .continue_to_state(DataState::Ready)
            .on_failure_continue_to_state(DataState::Failed);
        let in_order = (LoadingSystems::Watch, LoadingSystems::Load, LoadingSystems::Assemble).chain();
        app.init_state::<DataState>()
            .add_plugins(ProgressPlugin::<DataState>::new())
            .add_loading_state(first_load)
            .configure_sets(PreUpdate, in_order.after(AssetTrackingSystems))
            .add_plugins((loaders::plugin, watch::plugin, files::plugin, assemble::plugin));
    }
}

/// How far the loading of the data has got.
///
/// It is a bevy_asset_loader state, so an app can add collections of its own to `Loading`, and can read the progress
/// from iyes_progress's `ProgressTracker<DataState>`.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum DataState {
    /// The files are being read for the first time.
    #[default]
    Loading,
    /// Every file was read, and is in the [`Catalogue`].
    Ready,
    /// A file could not be read. The others are used as they arrive, and [`Catalogue::check`] then says what is wrong.
    /// Mending the last such file of the layers makes the state `Ready`.
    Failed,
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
enum LoadingSystems {
    Watch,
    Load,
    Assemble,
}
