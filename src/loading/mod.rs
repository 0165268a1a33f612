//! Brings the layers into Bevy's asset system, and keeps the [`Catalogue`] up to date as files change.

mod gallery;
mod loaders;
mod reload;
mod source;
mod watch;

use bevy::{asset::io::AssetSourceBuilder, prelude::*, shader::Shader};
use bevy_asset_loader::prelude::*;

pub(crate) use gallery::{Gallery, Stock};
pub(crate) use loaders::{Picture, Sound, Texture, decode_sound};
pub(crate) use reload::Sources;
pub(crate) use watch::{Watch, plugin as watch_plugin};

use crate::catalogue::Catalogue;
use source::{Mounted, SourceReader};

/// Offers a [`Catalogue`]'s files to Bevy as an asset source.
///
/// Bevy fixes its sources when `AssetPlugin` is built, so add this before `DefaultPlugins`.
pub struct DataPlugin(pub Catalogue);

impl Plugin for DataPlugin {
    fn build(&self, app: &mut App) {
        let mounted = Mounted::new(self.0.layers.clone());
        let layers = SourceReader::Layers(mounted.clone());
        app.register_asset_source(source::DATA, AssetSourceBuilder::new(move || Box::new(layers.clone())))
            .register_asset_source("shakedown", AssetSourceBuilder::new(|| Box::new(SourceReader::Embedded)))
            .insert_resource(mounted)
            .insert_resource(Sources::of(&self.0))
            .insert_resource(self.0.clone());
    }
}

pub(crate) fn plugin(app: &mut App) {
    app.init_state::<Loading>()
        .add_loading_state(
            LoadingState::new(Loading::BuiltIns).continue_to_state(Loading::Done).load_collection::<BuiltIns>(),
        )
        .add_plugins((loaders::plugin, reload::plugin, gallery::plugin));
}

#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(crate) enum Loading {
    #[default]
    BuiltIns,
    Done,
}

/// What every scene needs, whatever the data.
#[derive(AssetCollection, Resource)]
pub(crate) struct BuiltIns {
    /// Materials name these by path. Holding them here means that nothing is drawn before they are in.
    #[asset(paths("shakedown://shaders/canvas.wgsl", "shakedown://shaders/model.wgsl"), collection(typed))]
    _shaders: Vec<Handle<Shader>>,
    #[asset(path = "shakedown://effects/puff.png")]
    pub puff: Handle<Image>,
    #[asset(path = "shakedown://effects/ground.png")]
    pub ground: Handle<Image>,
    #[asset(path = "shakedown://effects/explosion.wav")]
    pub explosion: Handle<AudioSource>,
}
