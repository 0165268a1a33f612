//! Whether this machine can draw. Bevy panics when it cannot, and the user should read what to install instead.

use std::panic::{self, AssertUnwindSafe};

use bevy::{prelude::*, render::settings::WgpuSettings, tasks::block_on, winit::EventLoopProxyWrapper};

/// Why the engine cannot start.
#[derive(Debug, thiserror::Error)]
pub(crate) enum StartError {
    #[error(
        "cannot open a window: there is no display, or its libraries are missing.\n  \
        On Debian or Ubuntu, install libxkbcommon-x11-0, libxcursor1 and libxi6, and xvfb for a machine with no screen.\n  \
        `record`, `check` and the other commands need no display."
    )]
    NoDisplay,
    #[error(
        "there is no graphics adapter.\n  \
        Install your card's Vulkan driver. On Debian or Ubuntu, mesa-vulkan-drivers and libvulkan1 also work with no card at all."
    )]
    NoAdapter,
    #[error("the renderer could not start: {0}")]
    Renderer(String),
}

/// Finds a graphics adapter. Keep it while Bevy starts, so that the drivers stay loaded and need not load twice.
pub(super) fn require_adapter() -> Result<wgpu::Adapter, StartError> {
    let settings = WgpuSettings::default();
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: settings.backends.unwrap_or_default(),
        flags: settings.instance_flags,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    block_on(instance.request_adapter(&wgpu::RequestAdapterOptions::default())).map_err(|_| StartError::NoAdapter)
}

/// With no `XDG_RUNTIME_DIR`, Mesa's layer for choosing a card looks for Wayland, and prints an error that means nothing.
/// A variable turns that layer off. Setting one is unsafe, so the program starts itself again with it set.
pub(crate) fn quieten_drivers() {
    #[cfg(target_os = "linux")]
    {
        use std::{env, os::unix::process::CommandExt, process::Command};

        const NO_LAYER: &str = "NODEVICE_SELECT";
        let is_unset = |name| env::var_os(name).is_none_or(|value| value.is_empty());
        if let Some(program) = env::current_exe().ok().filter(|_| is_unset("XDG_RUNTIME_DIR") && is_unset(NO_LAYER)) {
            // `exec` returns only if it fails, and then the program carries on and the harmless error is printed.
            let _ = Command::new(program).args(env::args_os().skip(1)).env(NO_LAYER, "1").exec();
        }
    }
}

/// Adds Bevy's plugins. Its window plugin reports a missing display only by panicking, so that panic is caught.
pub(super) fn add_windowed(app: &mut App, plugins: impl PluginGroup) -> Result<(), StartError> {
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| _ = app.add_plugins(plugins)));
    panic::set_hook(usual_hook);
    outcome.map_err(|cause| match app.world().contains_resource::<EventLoopProxyWrapper>() {
        true => StartError::Renderer(cause.downcast_ref::<String>().cloned().unwrap_or_default()),
        false => StartError::NoDisplay,
    })
}
