//! The part of the game's Lua API that ships and outfits use. Each Lua module is a table of functions, which also serve
//! as the methods of the module's handle.
//!
//! To add a call:
//!
//! 1. Add it to the `install` function of the file for its subject. Use [`Module::on_pilot`] if it needs only its
//!    pilot, and otherwise [`Module::add`]. If it needs nothing from Rust, write it in `world.lua` instead.
//! 2. Take numbers that reach the simulation as [`prelude::Finite`], and charge slow work with `lua::spend`. To change
//!    anything in the scene but a pilot, push a [`ScriptAction`](super::ScriptAction).
//! 3. List it in `docs/scripts.md`, which a test requires.
//!
//! A call that is not added anywhere stops the script with a note that names it.

mod definitions;
mod dice;
mod equipment;
mod pilot;
mod prelude;
mod slot;
mod stats;
mod surroundings;
mod vector;
mod world;

use mlua::{Lua, Result};
use prelude::Module;

use crate::data::scripts;

pub(super) fn install(lua: &Lua) -> Result<()> {
    scripts::add_common(lua)?;
    let pilots = Module::global(lua, "pilot")?;
    pilot::install(&pilots)?;
    equipment::install(&pilots)?;
    surroundings::install(&pilots)?;
    slot::install(&Module::global(lua, "pilotoutfit")?)?;
    definitions::install_outfit(&Module::global(lua, "outfit")?)?;
    definitions::install_ship(&Module::global(lua, "ship")?)?;
    vector::install(&Module::global(lua, "vec2")?)?;
    dice::install(&Module::global(lua, "rnd")?)?;
    // Last, because it wraps the modules above.
    world::install(lua)
}
