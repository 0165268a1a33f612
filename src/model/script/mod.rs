//! Runs the Lua of ships, outfits and effects, as the game does. `docs/scripts.md` lists the hooks and the calls.
//!
//! [`Scripts`] is one Lua state, in which each type of outfit has its own globals. Its owner lends it the [`Pilot`]s of
//! a scene, has it answer some [`Cue`]s, and takes back the pilots with the [`Deed`]s that only a flight can carry out.
//! Fitting a ship does the same with that ship alone.

mod api;
mod call;
mod cue;
mod effects;
mod fitting;
mod hook;
mod journal;
mod load;
mod memory;
mod pilot;
#[cfg(test)]
mod tests;

use std::{collections::BTreeMap, sync::Arc, time::Instant};

pub(crate) use cue::{Cue, Impact};
pub(crate) use hook::Hook;
pub(crate) use journal::CallRecord;
use journal::Journal;
use load::{Script, ScriptId};
use mlua::{AppDataRefMut, Lua};
pub(crate) use pilot::{Instance, Pilot, PilotId, Running, Standing};

use crate::{
    base::{diagnostic::Diagnostic, lua},
    data::{
        naev::{Outfit, Rules},
        scripts::{Libraries, Library},
    },
    model::{
        fitting::Place,
        flight::{Harm, Motion},
    },
};

pub(crate) struct Scripts {
    lua: Lua,
}

/// What a script has done that reaches beyond the pilots.
pub(crate) enum Deed {
    /// A pilot has taken this harm already.
    Wound {
        victim: PilotId,
        attacker: Option<PilotId>,
        harm: Harm,
    },
    /// A shot of `outfit` leaves from `start`, for nothing.
    Launch {
        shooter: PilotId,
        place: Place,
        outfit: Arc<Outfit>,
        target: Option<PilotId>,
        start: Motion,
    },
    FillMagazines(PilotId),
}

/// All that the calls of the API work on. It lies in the Lua state.
#[derive(Default)]
struct Host {
    pilots: BTreeMap<PilotId, Pilot>,
    scripts: BTreeMap<ScriptId, Script>,
    /// The hooks that are running, the innermost last.
    callers: Vec<call::Caller>,
    /// The limit that an inner hook met, for which the outermost answers.
    inner_limit: Option<lua::Failure>,
    /// While a ship is being fitted: when its time is up.
    deadline: Option<Instant>,
    journal: Journal,
    deeds: Vec<Deed>,
    /// Game seconds since the scene began.
    time: f64,
}

/// The borrow must end before any Lua runs.
fn host(lua: &Lua) -> AppDataRefMut<'_, Host> {
    lua.app_data_mut().expect("`Scripts::default` has put it there")
}

impl Host {
    fn pilot(&mut self, id: PilotId) -> mlua::Result<&mut Pilot> {
        self.pilots.get_mut(&id).ok_or_else(|| mlua::Error::runtime("the pilot no longer exists"))
    }

    fn caller(&self) -> call::Caller {
        *self.callers.last().expect("scripts run only through `call::enter`")
    }

    /// The script that is running.
    fn script(&self) -> &Script {
        &self.scripts[&self.caller().script]
    }

    fn rules(&self) -> &Rules {
        &self.script().rules
    }

    fn library(&self) -> mlua::Result<Arc<Library>> {
        self.script().library.upgrade().ok_or_else(|| mlua::Error::runtime("its files have been replaced"))
    }
}

impl Default for Scripts {
    fn default() -> Self {
        let make = || -> mlua::Result<Lua> {
            let lua = lua::sandbox()?;
            lua.set_app_data(Host::default());
            api::install(&lua)?;
            Ok(lua)
        };
        Self { lua: make().expect("only Shakedown's own Lua has run") }
    }
}

impl Scripts {
    /// `time` is the game seconds since the scene began.
    pub fn lend(&mut self, pilots: BTreeMap<PilotId, Pilot>, time: f64) {
        let mut host = host(&self.lua);
        (host.pilots, host.time) = (pilots, time);
    }

    /// Runs the hooks for `cue`. Returns false if one forbids what was about to happen.
    pub fn answer(&mut self, pilot: PilotId, cue: Cue) -> bool {
        !host(&self.lua).pilots.contains_key(&pilot) || cue::answer(&self.lua, pilot, cue)
    }

    pub fn take_back(&mut self) -> (BTreeMap<PilotId, Pilot>, Vec<Deed>) {
        let mut host = host(&self.lua);
        (std::mem::take(&mut host.pilots), std::mem::take(&mut host.deeds))
    }

    /// What has gone wrong in the scripts of `library`, each thing once.
    pub fn findings(&self, libraries: &Libraries) -> Vec<Diagnostic> {
        let host = host(&self.lua);
        libraries.iter().flat_map(|library| host.journal.findings(library)).cloned().collect()
    }

    /// Starts noting each hook that is called on `pilot`.
    pub fn watch(&mut self, pilot: PilotId) {
        host(&self.lua).journal.watched = Some(pilot);
    }

    /// The calls that have been noted since this was last asked.
    pub fn take_calls(&mut self) -> Vec<CallRecord> {
        std::mem::take(&mut host(&self.lua).journal.calls)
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
