//! Calling one hook: its `mem`, its arguments, its limits, and what follows if it fails.

use std::{sync::Arc, time::Instant};

use glam::DVec2;
use mlua::{Function, IntoLua, IntoLuaMulti, Lua, MultiValue, Table, Value};

use super::{
    Hook, Host, Instance, PilotId,
    api::{OutfitRef, SlotRef, Vector},
    host,
    load::ScriptId,
};
use crate::{
    base::{
        diagnostic::{Location, Severity},
        limits,
        lua::{self, Allowance, Failure, Fault},
    },
    data::naev::Outfit,
    model::fitting::{Place, State},
};

/// Whose code is running, and for whom.
#[derive(Clone, Copy)]
pub(super) struct Caller {
    pub script: ScriptId,
    pub pilot: Option<PilotId>,
    /// The instance whose `mem` and allowance it uses.
    pub place: Option<Place>,
}

/// What a hook is given after the pilot and the slot.
#[derive(Clone)]
pub(super) enum Argument {
    Number(f64),
    Flag(bool),
    Word(&'static str),
    Pilot(PilotId),
    Vector(DVec2),
    Outfit(Arc<Outfit>),
    Any(Value),
}

impl IntoLua for Argument {
    fn into_lua(self, lua: &Lua) -> mlua::Result<Value> {
        match self {
            Self::Number(number) => number.into_lua(lua),
            Self::Flag(flag) => flag.into_lua(lua),
            Self::Word(word) => word.into_lua(lua),
            Self::Pilot(pilot) => pilot.into_lua(lua),
            Self::Vector(vector) => Vector(vector).into_lua(lua),
            Self::Outfit(outfit) => OutfitRef(outfit).into_lua(lua),
            Self::Any(value) => Ok(value),
        }
    }
}

impl Host {
    pub(super) fn instance(&mut self, caller: Caller) -> Option<&mut Instance> {
        self.pilots.get_mut(&caller.pilot?)?.instance(caller.place?)
    }

    /// Whoever has the script in `place` on `pilot`.
    pub(super) fn caller_at(&mut self, pilot: PilotId, place: Place) -> Option<Caller> {
        let script = self.pilots.get_mut(&pilot)?.instance(place)?.script;
        Some(Caller { script, pilot: Some(pilot), place: Some(place) })
    }
}

/// Runs a hook of the script in `place`. It gives nothing if there is no such hook, and `nil` if the hook fails.
pub(super) fn at(lua: &Lua, pilot: PilotId, place: Place, which: Hook, arguments: Vec<Argument>) -> Option<Value> {
    let caller = host(lua).caller_at(pilot, place)?;
    hook(lua, caller, which, arguments)
}

/// Runs a hook on each outfit of `pilot` in turn.
pub(super) fn on_outfits(lua: &Lua, pilot: PilotId, which: Hook, arguments: &[Argument]) {
    let wanted = |instance: &&Instance| instance.place != Place::Hull && instance.hooks.has(which);
    let places: Vec<Place> = match host(lua).pilots.get(&pilot) {
        Some(pilot) => pilot.running.instances.iter().filter(wanted).map(|instance| instance.place).collect(),
        None => return,
    };
    for place in places {
        at(lua, pilot, place, which, arguments.to_vec());
    }
}

pub(super) fn hook(lua: &Lua, caller: Caller, which: Hook, arguments: Vec<Argument>) -> Option<Value> {
    let function = {
        let host = host(lua);
        let loaded = host.scripts.get(&caller.script)?.loaded.as_ref().filter(|loaded| loaded.hooks.has(which))?;
        lua.registry_value::<Table>(&loaded.functions).and_then(|all| all.raw_get::<Function>(which.name())).ok()?
    };
    let record = host(lua).open_record(caller, which, &arguments);
    let call = || -> Result<Value, Failure> {
        let slot = caller.pilot.zip(caller.place).filter(|(_, place)| *place != Place::Hull && which.takes_slot());
        let pilot = caller.pilot.map(|pilot| pilot.into_lua(lua));
        let slot = slot.map(|(pilot, place)| SlotRef { pilot, place }.into_lua(lua));
        let all = pilot.into_iter().chain(slot).chain(arguments.into_iter().map(|argument| argument.into_lua(lua)));
        with_memory(lua, caller, &function, all.collect::<mlua::Result<MultiValue>>()?)
    };
    let outcome = call();
    host(lua).journal.close_record(record, &outcome);
    Some(outcome.unwrap_or_else(|failure| {
        report(lua, caller, &failure);
        Value::Nil
    }))
}

/// Runs `function` with the global `mem` set to the caller's own.
pub(super) fn with_memory(
    lua: &Lua,
    caller: Caller,
    function: &Function,
    arguments: impl IntoLuaMulti,
) -> Result<Value, Failure> {
    let (globals, mem) = {
        let mut host = host(lua);
        let Some(loaded) = &host.scripts[&caller.script].loaded else { return Ok(Value::Nil) };
        let globals: Table = lua.registry_value(&loaded.globals)?;
        let mem = host.instance(caller).and_then(|instance| instance.mem.as_ref());
        (globals, mem.map(|mem| lua.registry_value::<Table>(mem)).transpose()?)
    };
    let outer: Value = globals.raw_get("mem")?;
    globals.raw_set("mem", mem)?;
    let outcome = enter(lua, caller, function, arguments);
    globals.raw_set("mem", outer)?;
    outcome
}

/// The one way into a script's code.
pub(super) fn enter(
    lua: &Lua,
    caller: Caller,
    function: &Function,
    arguments: impl IntoLuaMulti,
) -> Result<Value, Failure> {
    let mut allowance = {
        let mut host = host(lua);
        if host.deadline.is_some_and(|deadline| Instant::now() > deadline) {
            let message = format!("stopped once the ship's scripts had taken {} seconds", limits::LUA_START.as_secs());
            return Err(Failure::new(Fault::Limit, &message));
        }
        host.callers.push(caller);
        host.instance(caller).map_or(Allowance::default(), |instance| instance.allowance)
    };
    let outcome = lua::run(lua, &mut allowance, function, arguments);
    let mut host = host(lua);
    host.callers.pop();
    if !host.callers.is_empty() {
        return outcome;
    }
    if let Some(instance) = host.instance(caller) {
        instance.allowance = allowance;
    }
    host.inner_limit.take().map_or(outcome, Err)
}

/// Notes a failure. A script that is over a limit is switched off, on every ship.
pub(super) fn report(lua: &Lua, caller: Caller, failure: &Failure) {
    let mut host = host(lua);
    if failure.fault == Fault::Limit && !host.callers.is_empty() {
        host.inner_limit.get_or_insert_with(|| failure.clone());
        return;
    }
    let Host { scripts, journal, pilots, .. } = &mut *host;
    let Some(script) = scripts.get_mut(&caller.script) else { return };
    let mut finding = failure.finding(&script.title(), &script.at);
    if let (Fault::Error, Some(Fault::Lack(call))) = (&failure.fault, &script.setback) {
        finding.message += &format!(", perhaps because Shakedown lacks `{call}`");
        finding = finding.graded(Severity::Note);
    }
    journal.add(script, finding);
    script.setback.get_or_insert_with(|| failure.fault.clone());
    if failure.fault != Fault::Limit {
        return;
    }
    (script.loaded, script.halt) = (None, Some("switched off"));
    for pilot in pilots.values_mut() {
        let instances = pilot.running.instances.iter_mut().filter(|instance| instance.script == caller.script);
        let release = |instance: &mut Instance| {
            (instance.mem, instance.specials) = (None, None);
            instance.place
        };
        for place in instances.map(release).collect::<Vec<_>>() {
            let setting = pilot.setting(place);
            (setting.state, setting.stats) = (State::Off, Vec::new());
        }
    }
    drop(host);
    lua.expire_registry_values();
    // A script has no way to give an object a finaliser, so collecting cannot fail.
    drop(lua.gc_collect());
}

/// The innermost running line that the user can edit, or else the running script.
pub(super) fn here(lua: &Lua) -> Location {
    let own = lua::frames(lua).into_iter().map(|frame| frame.at).find(|at| !at.origin().built_in);
    own.unwrap_or_else(|| host(lua).script().at.clone())
}

/// The line behind a stat that is being set. A library that sets it is often only passing on the script's own table.
pub(super) fn source_of(lua: &Lua, stat: &str) -> Location {
    let home = host(lua).script().at.clone();
    let frames = lua::frames(lua);
    let in_table = || {
        let start =
            ['"', '\''].into_iter().filter_map(|quote| home.text().find(&format!("{quote}{stat}{quote}"))).min()?;
        Some(home.source.at(home.span.start + start + 1..home.span.start + start + 1 + stat.len()))
    };
    match frames.first() {
        Some(innermost) if innermost.at.origin() == home.origin() => innermost.at.clone(),
        _ => in_table().unwrap_or_else(|| here(lua)),
    }
}
