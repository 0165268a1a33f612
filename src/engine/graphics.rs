//! Whether this machine can draw. Bevy panics when it cannot, so this is asked first.

use bevy::{render::settings::WgpuSettings, tasks::block_on};

const NO_DISPLAY: &str = "cannot open a window: there is no display, or its libraries are missing.\n  \
    On Debian or Ubuntu, install libxkbcommon-x11-0, libxcursor1 and libxi6, and xvfb for a machine with no screen.\n  \
    `record`, `check` and the other commands need no display.";
const NO_ADAPTER: &str = "there is no graphics adapter.\n  \
    Install your card's Vulkan driver. On Debian or Ubuntu, mesa-vulkan-drivers and libvulkan1 also work with no card at all.";

/// Hold the result while Bevy starts. That keeps the drivers loaded, so that it need not load them again.
pub(super) fn require_adapter() -> Result<wgpu::Adapter, String> {
    let settings = WgpuSettings::default();
    let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
        backends: settings.backends.unwrap_or_default(),
        flags: settings.instance_flags,
        ..wgpu::InstanceDescriptor::new_without_display_handle()
    });
    block_on(instance.request_adapter(&wgpu::RequestAdapterOptions::default())).map_err(|_| NO_ADAPTER.to_owned())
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
            // It returns only if it fails, and then the noise is all that is lost.
            let _ = Command::new(program).args(env::args_os().skip(1)).env(NO_LAYER, "1").exec();
        }
    }
}

pub(super) fn require_display() -> Result<(), String> {
    if has_display() { Ok(()) } else { Err(NO_DISPLAY.to_owned()) }
}

/// Follows winit, which takes Wayland whenever that is named, and otherwise X11.
#[cfg(target_os = "linux")]
fn has_display() -> bool {
    use std::{env, os::unix::net::UnixStream, path::PathBuf};

    let named = |name| env::var_os(name).filter(|value| !value.is_empty());
    if xkbcommon_dl::xkbcommon_option().is_none() {
        false
    } else if named("WAYLAND_SOCKET").is_some() {
        true
    } else if let Some(socket) = named("WAYLAND_DISPLAY") {
        UnixStream::connect(PathBuf::from(named("XDG_RUNTIME_DIR").unwrap_or_default()).join(socket)).is_ok()
    } else {
        xkbcommon_dl::x11::xkbcommon_x11_option().is_some()
            && x11_dl::xlib_xcb::Xlib_xcb::open().is_ok()
            && x11_dl::xcursor::Xcursor::open().is_ok()
            && x11_dl::xinput2::XInput2::open().is_ok()
            && x11rb::connect(None).is_ok()
    }
}

#[cfg(not(target_os = "linux"))]
fn has_display() -> bool {
    true
}
