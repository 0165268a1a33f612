//! Builds the Bevy app, with a window or without.

use bevy::{
    app::{PluginGroupBuilder, TerminalCtrlCHandlerPlugin},
    audio::{AudioLoader, AudioPlugin},
    gilrs::GilrsPlugin,
    log::{Level, LogPlugin},
    prelude::*,
    render::pipelined_rendering::PipelinedRenderingPlugin,
    window::ExitCondition,
    winit::WinitPlugin,
};

use super::{
    ShakedownPlugin,
    graphics::{self, StartError},
    hud,
    loading::DataPlugin,
    sim::Cancel,
    view::SoundPlugin,
};
use crate::{base::writer::interrupt, data::catalogue::Catalogue};

/// Adds Bevy's plugins, but for those of the display and the speakers, and Shakedown's data beneath them.
fn add_engine(
    app: &mut App,
    catalogue: Catalogue,
    adjust: impl FnOnce(PluginGroupBuilder) -> PluginGroupBuilder,
) -> Result<(), StartError> {
    // On a small machine Bevy has one thread for loading, which would decode a sheet and its glow one after the other.
    let mut threads = TaskPoolOptions::default();
    threads.io.min_threads = 2;
    let engine = DefaultPlugins
        .build()
        // A process can have only one Ctrl+C handler, and `cancel_on_interrupt` sets that.
        .disable::<TerminalCtrlCHandlerPlugin>()
        .set(TaskPoolPlugin { task_pool_options: threads })
        .set(graphics::renderer(app.world().get_resource())?)
        .disable::<WinitPlugin>()
        .disable::<AudioPlugin>()
        // Bad files are reported as findings, and a software adapter or a silent machine is not worth a warning.
        .set(LogPlugin { level: Level::ERROR, filter: "bevy_asset=off,gilrs=off,rodio=off".to_owned(), ..default() });
    // A process can have only one logger, and `record --against` builds two apps.
    let engine = if bevy::log::tracing::dispatcher::has_been_set() { engine.disable::<LogPlugin>() } else { engine };
    app.add_plugins((DataPlugin(catalogue), adjust(engine)));
    app.init_asset::<AudioSource>().init_asset_loader::<AudioLoader>();
    Ok(())
}

/// An app with a window, sound and the instruments.
pub(crate) fn windowed(catalogue: Catalogue, window: Window) -> Result<App, StartError> {
    let mut app = App::new();
    let window = WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() };
    graphics::open_display(&mut app)?;
    add_engine(&mut app, catalogue, |engine| engine.set(window))?;
    app.add_plugins((ShakedownPlugin, hud::plugin));
    Ok(app)
}

/// An app with no window and no speakers. Finish it, and then update it by hand.
pub(crate) fn headless(catalogue: Catalogue) -> Result<App, StartError> {
    let mut app = App::new();
    let window = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    add_engine(&mut app, catalogue, |engine| {
        engine.set(window).disable::<PipelinedRenderingPlugin>().disable::<GilrsPlugin>()
    })?;
    app.add_plugins((ShakedownPlugin.build().disable::<SoundPlugin>(), hud::plugin));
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
