//! The data and the model as Bevy plugins: asset loaders, components and the fixed step, and what draws them.

pub(crate) mod app;
pub(crate) mod capture;
pub(crate) mod environment;
pub(crate) mod graphics;
pub(crate) mod hud;
pub(crate) mod loading;
#[cfg(target_os = "linux")]
mod presenting;
mod readback;
pub(crate) mod sim;
pub(crate) mod view;

use bevy::{app::PluginGroupBuilder, prelude::*};

/// Panics unless the plugin `P` has been added. Bevy's own panic would come later, and name only a resource.
#[track_caller]
fn assert_added<P: Plugin>(app: &App, needed_by: &str) {
    let needed = ShortName::of::<P>();
    assert!(app.is_plugin_added::<P>(), "`{needed_by}` needs `{needed}`, so add that first or leave out both");
}

/// The group of plugins that load, fly, draw and sound every [`Craft`](crate::Craft), and reload the data when it is
/// saved. None of them reads input.
///
/// Add [`DataPlugin`](crate::DataPlugin) first, then `DefaultPlugins`, and then this. The plugins in this example can
/// each be left out:
///
/// ```no_run
/// # use bevy::prelude::*;
/// # use shakedown::*;
/// let shakedown = ShakedownPlugin
///     .build()
///     .disable::<FollowCameraPlugin>()
///     .disable::<TestWeaponsPlugin>()
///     .disable::<RespawnPlugin>()
///     .disable::<SoundPlugin>();
/// App::new().add_plugins((DataPlugin::open(&[])?, DefaultPlugins, shakedown));
/// # Ok::<(), Diagnostic>(())
/// ```
pub struct ShakedownPlugin;

impl PluginGroup for ShakedownPlugin {
    fn build(self) -> PluginGroupBuilder {
        PluginGroupBuilder::start::<Self>()
            .add_group(sim::SimulationPlugin)
            .add(loading::LoadingPlugin)
            .add(view::ViewPlugin)
            .add(view::FollowCameraPlugin)
            .add(view::SoundPlugin)
    }
}
