//! The variables that Linux's libraries need in order to serve the window well.

use std::{env, process::Command};

/// Holds the value of `WAYLAND_DISPLAY` while that is hidden from winit.
const HIDDEN_WAYLAND_DISPLAY: &str = "SHAKEDOWN_WAYLAND_DISPLAY";

/// Names the variables that [`prepare`] has added. It also ends the restarts where the system strips one of those.
const ADDED: &str = "SHAKEDOWN_ADDED_VARIABLES";

/// Left to itself, glibc learns to keep freed sheets and textures, and has eight heaps for each core. The window then
/// grows by hundreds of megabytes that it does not use.
#[cfg(target_os = "linux")]
fn allocator_settings() -> [(&'static str, String); 3] {
    let heaps = std::thread::available_parallelism().map_or(2, |cores| (cores.get() / 2).max(2));
    [("MALLOC_MMAP_THRESHOLD_", 1 << 20), ("MALLOC_TRIM_THRESHOLD_", 4 << 20), ("MALLOC_ARENA_MAX", heaps)]
        .map(|(name, value)| (name, value.to_string()))
}

/// On Linux, starts the program again if its libraries need other variables, since setting one is unsafe.
#[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
pub(crate) fn prepare(opens_window: bool) {
    #[cfg(target_os = "linux")]
    {
        use std::os::unix::process::CommandExt;

        let value_of = |name| env::var_os(name).filter(|value| !value.is_empty());
        let Some(mut again) = env::current_exe().ok().filter(|_| env::var_os(ADDED).is_none()).map(Command::new) else {
            return;
        };
        let mut added = Vec::from_iter(allocator_settings().into_iter().filter(|_| opens_window));
        // With no `XDG_RUNTIME_DIR`, Mesa's layer for choosing a card prints an error that means nothing.
        added.extend(value_of("XDG_RUNTIME_DIR").is_none().then(|| ("NODEVICE_SELECT", "1".to_owned())));
        added.retain(|(name, _)| value_of(name).is_none());
        let names = Vec::from_iter(added.iter().map(|(name, _)| *name)).join(" ");
        again.envs(added);
        // winit takes no dropped files on Wayland, so the window goes through XWayland wherever that answers.
        if let Some(wayland) = value_of("WAYLAND_DISPLAY").filter(|_| opens_window && x11rb::connect(None).is_ok()) {
            again.env_remove("WAYLAND_DISPLAY").env(HIDDEN_WAYLAND_DISPLAY, wayland);
        }
        if again.get_envs().len() > 0 {
            // `exec` returns only if it fails, and then the program carries on as it is.
            let _ = again.env(ADDED, names).args(env::args_os().skip(1)).exec();
        }
    }
}

/// Undoes [`prepare`] for a program that the window starts.
pub(crate) fn restore(command: &mut Command) -> &mut Command {
    for name in env::var(ADDED).unwrap_or_default().split_whitespace().chain([ADDED, HIDDEN_WAYLAND_DISPLAY]) {
        command.env_remove(name);
    }
    command.envs(env::var_os(HIDDEN_WAYLAND_DISPLAY).map(|display| ("WAYLAND_DISPLAY", display)))
}
