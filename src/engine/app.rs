//! Puts the plugins together, with a window or without.

use bevy::{
    app::{PluginGroupBuilder, TerminalCtrlCHandlerPlugin},
    audio::{AudioLoader, AudioPlugin},
    gilrs::GilrsPlugin,
    log::{Level, LogPlugin},
    prelude::*,
    render::{RenderPlugin, pipelined_rendering::PipelinedRenderingPlugin},
    window::ExitCondition,
    winit::WinitPlugin,
};

use super::{
    ShakedownPlugin, graphics, hud,
    loading::{DataPlugin, LoadingPlugin},
    sim::SimulationPlugin,
    view,
};
use crate::{base::writer::interrupt, data::catalogue::Catalogue, engine::sim::Cancel};

fn engine() -> PluginGroupBuilder {
    // With Bevy's one thread for loading on a small machine, a sheet and its glow would be decoded in turn.
    let mut threads = TaskPoolOptions::default();
    threads.io.min_threads = 2;
    let engine = DefaultPlugins
        .build()
        // A process has one handler, and ours is that of `cancel_on_interrupt`.
        .disable::<TerminalCtrlCHandlerPlugin>()
        .set(TaskPoolPlugin { task_pool_options: threads })
        .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
        // Bad files are reported as findings, and a software adapter or a silent machine is not worth a warning.
        .set(LogPlugin { level: Level::ERROR, filter: "bevy_asset=off,gilrs=off,rodio=off".to_owned(), ..default() });
    // A process has one logger, and may have two apps.
    if bevy::log::tracing::dispatcher::has_been_set() { engine.disable::<LogPlugin>() } else { engine }
}

/// An error says what to install.
pub(crate) fn windowed(catalogue: Catalogue, window: Window) -> Result<App, String> {
    graphics::require_display()?;
    // ALSA would otherwise print a dozen lines on a machine with no sound card. The Data window says that there is none.
    #[cfg(target_os = "linux")]
    let _ = alsa::Output::local_error_handler();
    let _drivers = graphics::require_adapter()?;
    let mut app = App::new();
    let window = WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() };
    app.add_plugins((DataPlugin(catalogue), engine().set(window), ShakedownPlugin, hud::plugin));
    Ok(app)
}

/// An app with no window and no speakers. Finish it, and then update it by hand.
pub(crate) fn headless(catalogue: Catalogue) -> Result<App, String> {
    let _drivers = graphics::require_adapter()?;
    let mut app = App::new();
    let window = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    let engine = engine()
        .set(window)
        .disable::<WinitPlugin>()
        .disable::<PipelinedRenderingPlugin>()
        .disable::<AudioPlugin>()
        .disable::<GilrsPlugin>();
    app.add_plugins((DataPlugin(catalogue), engine));
    app.init_asset::<AudioSource>().init_asset_loader::<AudioLoader>();
    app.add_plugins((SimulationPlugin, LoadingPlugin, view::plugin, hud::plugin));
    Ok(app)
}

/// Makes Ctrl+C and SIGTERM set `cancel` and then call `wake`, so that the program can tidy up. A second ends it at once.
pub(crate) fn cancel_on_interrupt(cancel: &Cancel, wake: impl Fn() + Send + 'static) {
    let cancel = cancel.clone();
    interrupt::listen(move || {
        cancel.set();
        wake();
    });
}
