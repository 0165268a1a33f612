//! Tests of the program and of the public library. They share one binary, since each would link Bevy again.

mod answers;
mod architecture;
mod changes;
mod check;
mod check_art;
mod commands;
mod detection;
mod diff;
mod dirtside;
mod doubts;
mod equip;
mod eras;
mod family;
mod firepower;
mod fixes;
mod import;
mod layers;
mod limits;
mod lsp;
mod lsp_client;
mod lsp_lua;
mod lsp_names;
mod meaning;
mod models;
mod names;
mod outfits;
mod pack;
mod ports;
mod rename;
mod sale;
mod schema;
mod script_calls;
mod script_checks;
mod scripts;
mod support;
mod upgrade;
mod writes;
mod xmllint;

#[cfg(feature = "engine")]
mod assets;
#[cfg(feature = "engine")]
mod cameras;
#[cfg(feature = "engine")]
mod duel;
#[cfg(feature = "engine")]
mod ecs;
#[cfg(feature = "engine")]
mod host;
#[cfg(feature = "engine")]
mod oracle;
#[cfg(feature = "engine")]
mod probe;
#[cfg(feature = "engine")]
mod record;
#[cfg(feature = "engine")]
mod reload;
#[cfg(feature = "engine")]
mod rules;
#[cfg(feature = "engine")]
mod shaders;

#[cfg(all(feature = "engine", target_os = "linux"))]
mod desktop;
#[cfg(all(feature = "engine", target_os = "linux"))]
mod window;
