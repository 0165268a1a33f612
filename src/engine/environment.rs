//! The variables that Linux's libraries need in order to serve the window well.

use std::{env, process::Command, thread};

/// Holds the value of `WAYLAND_DISPLAY` while that is hidden from winit.
const HIDDEN_WAYLAND_DISPLAY: &str = "SHAKEDOWN_WAYLAND_DISPLAY";

/// Left to itself, glibc learns to keep freed sheets and textures, and has eight heaps for each core. The window then
/// grows by hundreds of megabytes that it does not use.
fn allocator_settings() -> [(&'static str, String); 3] {
    let heaps = thread::available_parallelism().map_or(2, |cores| (cores.get() / 2).max(2));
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
        let Ok(mut again) = env::current_exe().map(Command::new) else { return };
        // With no `XDG_RUNTIME_DIR`, Mesa's layer for choosing a card prints an error that means nothing.
        if value_of("XDG_RUNTIME_DIR").is_none() && value_of("NODEVICE_SELECT").is_none() {
            again.env("NODEVICE_SELECT", "1");
        }
        // winit takes no dropped files on Wayland, so the window goes through XWayland wherever that answers.
        if let Some(wayland) = value_of("WAYLAND_DISPLAY").filter(|_| opens_window && x11rb::connect(None).is_ok()) {
            again.env_remove("WAYLAND_DISPLAY").env(HIDDEN_WAYLAND_DISPLAY, wayland);
        }
        again.envs(allocator_settings().into_iter().filter(|(name, _)| opens_window && value_of(name).is_none()));
        if again.get_envs().len() > 0 {
            // `exec` returns only if it fails, and then the program carries on as it is.
            let _ = again.args(env::args_os().skip(1)).exec();
        }
    }
}

/// Undoes [`prepare`] for a program that the window starts.
pub(crate) fn restore(command: &mut Command) -> &mut Command {
    for (name, _) in
        allocator_settings().into_iter().filter(|(name, ours)| env::var(name).is_ok_and(|value| value == *ours))
    {
        command.env_remove(name);
    }
    command.envs(env::var_os(HIDDEN_WAYLAND_DISPLAY).map(|display| ("WAYLAND_DISPLAY", display)))
}
