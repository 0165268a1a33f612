//! The part of the game's Lua API that ships and outfits use. Each Lua module is a table of functions, which also serve
//! as the methods of the module's handle.
//!
//! To add a call:
//!
//! 1. Add it to the `install` function of the file for its subject. Use [`Module::on_pilot`] if it needs only its
//!    pilot, and otherwise [`Module::add`]. If it needs nothing from Rust, write it in `world.lua` or
//!    `campaign.lua` instead.
//! 2. Take numbers that reach the simulation as [`prelude::Finite`], and charge slow work with `lua::spend`. To change
//!    anything in the scene but a pilot, push a [`ScriptAction`](super::ScriptAction).
//! 3. List it in `docs/scripts.md`, which a test requires.
//!
//! A call that is not added anywhere stops the script with a note that names it.

mod definitions;
mod dice;
mod equipment;
mod faction;
mod geometry;
mod heat;
mod linopt;
mod munition;
mod orders;
mod pilot;
pub(super) mod prelude;
mod refit;
mod roster;
mod slot;
mod stats;
mod surroundings;
mod switches;
mod vector;
mod weapons;
mod world;

use mlua::{Lua, Result};
pub(super) use pilot::listed_figures;
use prelude::Module;

use crate::data::scripts;

pub(super) fn install(lua: &Lua) -> Result<()> {
    scripts::add_common(lua)?;
    let global = |name| Module::global(lua, name);
    let (pilots, slots, outfits, vectors) =
        (global("pilot")?, global("pilotoutfit")?, global("outfit")?, global("vec2")?);
    pilot::install(&pilots)?;
    equipment::install(&pilots)?;
    refit::install(&pilots)?;
    switches::install(&pilots)?;
    surroundings::install(&pilots)?;
    roster::install(&pilots)?;
    orders::install(&pilots)?;
    slot::install(&slots)?;
    definitions::install_outfit(&outfits)?;
    definitions::install_ship(&global("ship")?)?;
    weapons::install(&slots, &outfits)?;
    heat::install(&pilots, &slots, &outfits)?;
    munition::install(&global("munition")?)?;
    faction::install(&global("faction")?, &pilots)?;
    vector::install(&vectors)?;
    geometry::install(&global("collide")?, &vectors, &pilots)?;
    dice::install(&Module::global(lua, "rnd")?)?;
    linopt::install(lua)?;
    // Last, because it wraps the modules above.
    world::install(lua)
}
