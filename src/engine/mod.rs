//! The data and the model as Bevy plugins: asset loaders, components and the fixed step, and what draws them.

pub(crate) mod app;
pub(crate) mod capture;
pub(crate) mod graphics;
pub(crate) mod hud;
pub(crate) mod loading;
pub(crate) mod sim;
pub(crate) mod view;

use bevy::prelude::*;

/// Loads, flies, draws and sounds every [`Craft`](crate::Craft), with a camera that follows the
/// [`Player`](crate::Player), and reloads the data when it is saved. It reads no input.
///
/// Add [`DataPlugin`](crate::DataPlugin) first, then `DefaultPlugins`, and then this.
pub struct ShakedownPlugin;

impl Plugin for ShakedownPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((sim::SimulationPlugin, loading::LoadingPlugin, view::plugin, view::speaker_plugin));
    }
}
