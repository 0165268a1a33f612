//! Runs the Lua of ships, outfits and effects, as the game does. `docs/scripts.md` lists the hooks and the calls.
//!
//! [`Scripts`] is one Lua state. Its owner lends it the [`Pilot`]s of a scene, and has it answer each [`Cue`], which is
//! something that happened to a ship. The owner then takes the pilots back, with a [`ScriptAction`] for each change
//! that only the simulation can make. Each file uses only those above it in this table.
//!
//! | Files | Job |
//! | --- | --- |
//! | `hook`, `loaded`, `conduct`, `ordnance`, `pilot` | The data: hooks, scripts, and the scene as scripts see it |
//! | `host` | Holds that data and the findings inside the Lua state |
//! | `prelude` | Names the above for the files below |
//! | `handles`, `memory` | Turn Rust values into Lua values and back |
//! | `call` | Runs one hook within its limits |
//! | `load` | Loads a script, and the modules that it requires |
//! | `effects`, `outfits`, `stealth` | Change what a ship carries or how it shows, and run the hooks that follow |
//! | `cue` | Runs the hooks for each event of a flight |
//! | `api` | The game's functions that scripts call. Its first lines say how to add one |
//! | `fitting` | Uses [`Scripts`] on one ship at rest, to work out its figures |
//! | `shop`, `rehearsal` | Use it for the text of `descextra`, and to run every hook for `check` |
//! | `equip`, `ai` | Use it to run the scripts that fit a faction's ships, and those that fly them |

mod ai;
mod api;
mod call;
mod conduct;
mod cue;
mod effects;
mod equip;
mod fitting;
mod handles;
mod hook;
mod host;

mod load;
mod loaded;
mod memory;
mod ordnance;
mod outfits;
mod pilot;
mod prelude;
mod rehearsal;
mod shop;
mod stealth;
#[cfg(test)]
mod tests;

pub(crate) use ai::{Mind, Thought};
pub(crate) use conduct::{Conduct, Flag, PilotId, Task};
pub(crate) use cue::{Cue, Impact};
pub(crate) use equip::{Carried, FactionScript};
pub(crate) use hook::Hook;
pub(crate) use host::{CallRecord, ScriptAction};
use host::{Host, host};
use mlua::Lua;
pub(crate) use ordnance::{Mark, Munition, MunitionId, Part};
pub(crate) use pilot::{Instance, Pilot, PilotFacts, ScriptState};
pub(crate) use rehearsal::Rehearsal;

use crate::{
    base::lua,
    data::{prelude::*, scripts::Libraries},
};

/// One Lua state, in which each type of ship, outfit or effect has its own globals.
pub(crate) struct Scripts {
    lua: Lua,
    /// The function that runs a pilot's AI for one step, once any pilot has had one.
    think: Option<mlua::Function>,
}

impl Default for Scripts {
    fn default() -> Self {
        let make = || -> mlua::Result<Lua> {
            let lua = lua::sandbox()?;
            lua.set_app_data(Host::default());
            api::install(&lua)?;
            Ok(lua)
        };
        Self { lua: make().expect("only Shakedown's own Lua has run"), think: None }
    }
}

impl Scripts {
    /// Hands the scene's pilots to the scripts until [`Self::take_back`]. `time` is the game seconds since the scene
    /// began.
    pub fn lend(&mut self, mut pilots: BTreeMap<PilotId, Pilot>, time: f64) {
        let mut host = host(&self.lua);
        host.pilots.append(&mut pilots);
        host.time = time;
    }

    /// Whether any script may ask about the shots in flight.
    pub fn wants_munitions(&self) -> bool {
        host(&self.lua).wants_munitions
    }

    /// Shows the scripts the shots in flight until [`Self::take_back`].
    pub fn show_munitions(&mut self, munitions: BTreeMap<MunitionId, Munition>) {
        host(&self.lua).munitions = munitions;
    }

    /// Runs the hooks for `cue`. Returns false if one forbids what was about to happen.
    pub fn answer(&mut self, pilot: PilotId, cue: Cue) -> bool {
        let is_gone = host(&self.lua).pilots.get(&pilot).is_none_or(|pilot| pilot.conduct.has(Flag::Removed));
        is_gone || cue::answer(&self.lua, pilot, cue)
    }

    /// The pilots that were lent, with any that scripts have added, and what remains for the simulation to do.
    pub fn take_back(&mut self) -> (BTreeMap<PilotId, Pilot>, Vec<ScriptAction>) {
        let mut host = host(&self.lua);
        host.munitions.clear();
        (std::mem::take(&mut host.pilots), std::mem::take(&mut host.actions))
    }

    /// The findings on the scripts of `libraries`, each one once.
    pub fn findings(&self, libraries: &Libraries) -> Vec<Diagnostic> {
        let host = host(&self.lua);
        let of = |library| host.findings().filter(move |(script, _)| script.is_from(library));
        libraries.iter().flat_map(of).map(|(_, finding)| finding.clone()).collect()
    }

    /// Starts recording each hook that is called on `pilot`.
    pub fn watch(&mut self, pilot: PilotId) {
        host(&self.lua).watched = Some(pilot);
    }

    pub fn take_calls(&mut self) -> Vec<CallRecord> {
        std::mem::take(&mut host(&self.lua).calls)
    }

    /// What is in an instance's `mem`, if it has one.
    pub fn memory(&self, instance: &Instance) -> Option<serde_json::Value> {
        Some(memory::as_json(&self.lua.registry_value(instance.mem.as_ref()?).ok()?))
    }

    /// Why an instance's script is not running, if it is not.
    pub fn halt(&self, instance: &Instance) -> Option<&'static str> {
        host(&self.lua).scripts.get(&instance.script)?.halt
    }
}
