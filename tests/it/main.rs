//! Tests of the program and of the public library. They share one binary, since each would link Bevy again.

mod architecture;
mod check;
mod commands;
mod dirtside;
mod ecs;
mod eras;
mod layers;
mod limits;
mod oracle;
mod probe;
mod record;
mod reload;
mod support;

#[cfg(target_os = "linux")]
mod desktop;
#[cfg(target_os = "linux")]
mod window;
