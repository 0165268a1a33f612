//! Puts the plugins together: for another app, for a window, and for no window.

use std::{
    panic::{self, AssertUnwindSafe},
    sync::{Mutex, PoisonError},
};

use bevy::{
    audio::{AudioLoader, AudioPlugin},
    gilrs::GilrsPlugin,
    log::{Level, LogPlugin},
    prelude::*,
    render::{RenderPlugin, pipelined_rendering::PipelinedRenderingPlugin},
    window::ExitCondition,
    winit::WinitPlugin,
};

use crate::{
    catalogue::Catalogue,
    hud,
    loading::{self, DataPlugin},
    sim::SimulationPlugin,
    view,
};

/// Flies, draws and sounds every [`Craft`](crate::Craft), with a camera that follows the
/// [`Player`](crate::Player), and reloads the data when it is saved. It reads no input.
///
/// Add [`DataPlugin`] first, then `DefaultPlugins`, and then this.
pub struct ShakedownPlugin;

impl Plugin for ShakedownPlugin {
    fn build(&self, app: &mut App) {
        app.add_plugins((SimulationPlugin, loading::plugin, loading::watch_plugin, view::plugin, view::speaker_plugin));
    }
}

fn engine() -> bevy::app::PluginGroupBuilder {
    DefaultPlugins
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        // Bad files are reported as findings, and a software adapter or a silent machine is no news.
        .set(LogPlugin { level: Level::ERROR, filter: "bevy_asset=off,gilrs=off,rodio=off".to_owned(), ..default() })
}

pub(crate) fn windowed(catalogue: Catalogue, window: Window) -> App {
    let mut app = App::new();
    let window = WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() };
    app.add_plugins((DataPlugin(catalogue), engine().set(window), ShakedownPlugin, hud::plugin));
    app
}

/// Ready to be updated by hand.
pub(crate) fn offscreen(catalogue: Catalogue) -> App {
    let mut app = App::new();
    let window = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    let engine = engine()
        .set(window)
        .disable::<WinitPlugin>()
        .disable::<PipelinedRenderingPlugin>()
        .disable::<AudioPlugin>()
        .disable::<GilrsPlugin>();
    // A process has one logger, and may have two of these apps.
    let is_first = !bevy::log::tracing::dispatcher::has_been_set();
    app.add_plugins((DataPlugin(catalogue), if is_first { engine } else { engine.disable::<LogPlugin>() }));
    app.init_asset::<AudioSource>().init_asset_loader::<AudioLoader>().add_plugins((
        SimulationPlugin,
        loading::plugin,
        view::plugin,
        hud::plugin,
    ));
    app.finish();
    app.cleanup();
    app
}

/// Bevy panics when there is no display or no adapter. This turns those two into advice.
pub(crate) fn with_graphics<T>(run: impl FnOnce() -> T) -> Result<T, String> {
    const NO_DISPLAY: &str = "cannot open a window: there is no display, or its libraries are missing.\n  \
        On Debian or Ubuntu, install libxkbcommon-x11-0, libxcursor1 and libxi6, and xvfb for a machine with no screen.\n  \
        `record`, `check` and the other commands need no display.";
    const NO_ADAPTER: &str = "there is no graphics adapter.\n  \
        Install your card's Vulkan driver. On Debian or Ubuntu, mesa-vulkan-drivers and libvulkan1 also work with no card at all.";
    static ADVICE: Mutex<Option<&str>> = Mutex::new(None);
    let advice = || ADVICE.lock().unwrap_or_else(PoisonError::into_inner);
    let usual = panic::take_hook();
    panic::set_hook(Box::new(move |panic| match panic.payload_as_str().unwrap_or_default() {
        text if text.contains("Failed to build event loop") || text.contains("libxkbcommon") => {
            *advice() = Some(NO_DISPLAY)
        }
        text if text.contains("Unable to find a GPU") || text.contains("Failed to create wgpu surface") => {
            *advice() = Some(NO_ADAPTER)
        }
        _ if advice().is_none() => usual(panic),
        _ => {}
    }));
    panic::catch_unwind(AssertUnwindSafe(run))
        .map_err(|payload| advice().map_or_else(|| panic::resume_unwind(payload), str::to_owned))
}
