//! Builds the Bevy app, with a window or without.

use bevy::{
    a11y::AccessibilityPlugin,
    app::PluginGroupBuilder,
    audio::AudioLoader,
    camera::CameraPlugin,
    diagnostic::FrameCountPlugin,
    ecs::schedule::{ScheduleLabel, SingleThreadedExecutor},
    gilrs::GilrsPlugin,
    input::InputPlugin,
    log::{Level, LogPlugin},
    mesh::MeshPlugin,
    prelude::*,
    render::{RenderApp, pipelined_rendering::PipelinedRenderingPlugin},
    state::app::StatesPlugin,
    time::TimePlugin,
    window::{ExitCondition, WindowDestroyed},
};

use super::{
    ShakedownPlugin,
    graphics::{self, StartError},
    hud,
    loading::{DataPlugin, LoadingPlugin},
    sim::{Cancel, NoAttachments},
    view::{DirectRenderPlugin, SoundPlugin},
};
use crate::{base::writer::interrupt, data::catalogue::Catalogue};

/// An app that has started to read the data, which goes on while the display and the driver are opened. It has only
/// those of Bevy's plugins that Shakedown uses, since `DefaultPlugins` would build in all the others.
fn reading(catalogue: Catalogue, window: WindowPlugin) -> App {
    let mut app = App::new();
    // A process can have only one logger, and `record --against` builds two apps.
    if !bevy::log::tracing::dispatcher::has_been_set() {
        // Bad files are reported as findings, and a software adapter or a silent machine is not worth a warning.
        let filter = "bevy_asset=off,gilrs=off,rodio=off".to_owned();
        app.add_plugins(LogPlugin { level: Level::ERROR, filter, ..default() });
    }
    // On a small machine Bevy has one thread for loading, which would decode a sheet and its glow one after the other.
    let mut task_pool_options = TaskPoolOptions::default();
    task_pool_options.io.min_threads = 2;
    app.add_plugins((
        TaskPoolPlugin { task_pool_options },
        OneThreadPlugin,
        FrameCountPlugin,
        TimePlugin,
        StatesPlugin,
    ))
    .add_plugins((TransformPlugin, InputPlugin, window, AccessibilityPlugin))
    .add_plugins((DataPlugin(catalogue), AssetPlugin::default(), LoadingPlugin));
    app.insert_resource(NoAttachments).init_asset::<AudioSource>().init_asset_loader::<AudioLoader>();
    app
}

fn add_renderer(app: &mut App) -> Result<(), StartError> {
    let renderer = graphics::renderer(app.world().get_resource())?;
    app.add_plugins((renderer, ImagePlugin::default(), MeshPlugin, CameraPlugin, DirectRenderPlugin));
    Ok(())
}

/// The plugins of Shakedown's that [`reading`] has not added.
fn all_but_loading() -> PluginGroupBuilder {
    ShakedownPlugin.build().disable::<LoadingPlugin>()
}

/// Runs each schedule's systems one after another. Most take less time than handing them to another thread would.
struct OneThreadPlugin;

impl Plugin for OneThreadPlugin {
    fn build(&self, _: &mut App) {}

    fn finish(&self, app: &mut App) {
        let use_one_thread = |world: &mut World| {
            for (_, schedule) in world.resource_mut::<Schedules>().iter_mut() {
                // The commands of extraction wait for the renderer's thread, and a new executor must be told so.
                let applies_commands = schedule.label() != ExtractSchedule.intern();
                schedule.set_executor(SingleThreadedExecutor::new()).set_apply_final_deferred(applies_commands);
            }
        };
        use_one_thread(app.world_mut());
        // On macOS one of the renderer's systems must be handed to the main thread.
        if !cfg!(target_os = "macos") {
            use_one_thread(app.sub_app_mut(RenderApp).world_mut());
        }
    }
}

/// An app with a window, sound and the instruments.
pub(crate) fn windowed(catalogue: Catalogue, window: Window) -> Result<App, StartError> {
    let window = WindowPlugin { primary_window: Some(window), close_when_requested: false, ..default() };
    let mut app = reading(catalogue, window);
    graphics::open_display(&mut app)?;
    add_renderer(&mut app)?;
    app.add_plugins((PipelinedRenderingPlugin, GilrsPlugin, all_but_loading(), hud::plugin));
    #[cfg(target_os = "linux")]
    app.add_plugins(super::presenting::plugin);
    app.add_systems(PreUpdate, abandon.run_if(on_message::<WindowDestroyed>));
    Ok(app)
}

/// Ends the app when another program has destroyed its window without asking.
fn abandon(mut exit: MessageWriter<AppExit>) {
    exit.write(AppExit::error());
}

/// An app with no window and no speakers. Finish it, and then update it by hand.
pub(crate) fn headless(catalogue: Catalogue) -> Result<App, StartError> {
    let window = WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() };
    let mut app = reading(catalogue, window);
    add_renderer(&mut app)?;
    app.add_plugins((all_but_loading().disable::<SoundPlugin>(), hud::plugin));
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
