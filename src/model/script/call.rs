//! Runs one hook of a script: sets its `mem`, passes its arguments, applies its limits, and reports any failure.

use std::time::Instant;

use glam::DVec2;
use mlua::{IntoLuaMulti, MultiValue};
use serde_json::json;

use super::{
    handles::{OutfitRef, SlotRef, Vector},
    host::CallRecord,
    loaded::{Lack, ScriptId},
    prelude::*,
};

/// An argument that a hook gets after the pilot and the slot.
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

/// Runs a hook of the script in `place`. Returns `None` if the script has no such hook, and `nil` if the hook fails.
pub(super) fn at(lua: &Lua, pilot: PilotId, place: Place, which: Hook, arguments: Vec<Argument>) -> Option<Value> {
    let script = host(lua).pilots.get_mut(&pilot)?.instance(place)?.script;
    hook(lua, Caller { script, pilot: Some(pilot), place: Some(place) }, which, arguments)
}

/// Runs a hook on each outfit of `pilot` in turn.
pub(super) fn on_outfits(lua: &Lua, pilot: PilotId, which: Hook, arguments: &[Argument]) {
    let wanted = |instance: &&Instance| instance.place != Place::Hull && instance.hooks.contains(which);
    let places: Vec<Place> = match host(lua).pilots.get(&pilot) {
        Some(pilot) => pilot.running.instances.iter().filter(wanted).map(|instance| instance.place).collect(),
        None => return,
    };
    for place in places {
        at(lua, pilot, place, which, arguments.to_vec());
    }
}

/// Like [`at`], for a script that need not be in a place on a ship, such as an effect's.
pub(super) fn hook(lua: &Lua, caller: Caller, which: Hook, arguments: Vec<Argument>) -> Option<Value> {
    let function = {
        let host = host(lua);
        let loaded = host.scripts.get(&caller.script)?.loaded.as_ref().filter(|loaded| loaded.hooks.contains(which))?;
        lua.registry_value::<Table>(&loaded.functions).and_then(|all| all.raw_get::<Function>(which.name())).ok()?
    };
    let record = start_record(&mut host(lua), caller, which, &arguments);
    let call = || -> Result<Value, Failure> {
        let takes_slot = !matches!(which, Hook::Impact | Hook::Miss | Hook::Describe);
        let slot = caller.pilot.zip(caller.place).filter(|(_, place)| *place != Place::Hull && takes_slot);
        let pilot = caller.pilot.map(|pilot| pilot.into_lua(lua));
        let slot = slot.map(|(pilot, place)| SlotRef { pilot, place }.into_lua(lua));
        let all = pilot.into_iter().chain(slot).chain(arguments.into_iter().map(|argument| argument.into_lua(lua)));
        with_memory(lua, caller, &function, all.collect::<mlua::Result<MultiValue>>()?)
    };
    let outcome = call();
    if let Some(index) = record {
        host(lua).calls[index].result = match &outcome {
            Ok(value) => (which == Hook::Toggle).then(|| json!(is_true(value))),
            Err(_) => Some(json!("error")),
        };
    }
    Some(outcome.unwrap_or_else(|failure| {
        report(lua, caller, &failure);
        Value::Nil
    }))
}

/// Whether Lua takes `value` as true.
pub(super) fn is_true(value: &Value) -> bool {
    !matches!(value, Value::Nil | Value::Boolean(false))
}

/// Records the call if its pilot is watched and no script made it, and returns its index in `calls`.
fn start_record(host: &mut Host, caller: Caller, hook: Hook, arguments: &[Argument]) -> Option<usize> {
    let pilot = caller.pilot.filter(|pilot| host.watched == Some(*pilot) && host.callers.is_empty())?;
    let owner = host.pilots.get(&pilot)?.fitted.name_at(caller.place?)?.to_owned();
    let shown = |argument: &Argument| match argument {
        Argument::Number(number) => json!(number),
        Argument::Flag(flag) => json!(flag),
        Argument::Word(word) => json!(word),
        Argument::Pilot(_) => json!(if hook == Hook::Hit { "attacker" } else { "target" }),
        Argument::Vector(vector) => json!(vector),
        Argument::Outfit(outfit) => json!(*outfit.name),
        Argument::Any(value) => json!(value.type_name()),
    };
    host.calls.push(CallRecord { owner, hook, arguments: arguments.iter().map(shown).collect(), result: None });
    Some(host.calls.len() - 1)
}

/// Runs `function` with the global `mem` set to the caller's own, if it has one.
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
    if let Some(mem) = mem {
        globals.raw_set("mem", mem)?;
    }
    let outcome = enter(lua, caller, function, arguments);
    globals.raw_set("mem", outer)?;
    outcome
}

/// Runs `function` on the allowance of the caller's instance, or on a new one if it has none.
pub(super) fn enter(
    lua: &Lua,
    caller: Caller,
    function: &Function,
    arguments: impl IntoLuaMulti,
) -> Result<Value, Failure> {
    let mut allowance = host(lua).instance(caller).map_or(Allowance::default(), |instance| instance.allowance);
    let outcome = enter_on(lua, caller, &mut allowance, function, arguments);
    let mut host = host(lua);
    if host.callers.is_empty()
        && let Some(instance) = host.instance(caller)
    {
        instance.allowance = allowance;
    }
    outcome
}

/// Runs `function` on `allowance`, unless another script is running and pays. All of a script's code is run through
/// here.
pub(super) fn enter_on(
    lua: &Lua,
    caller: Caller,
    allowance: &mut Allowance,
    function: &Function,
    arguments: impl IntoLuaMulti,
) -> Result<Value, Failure> {
    {
        let mut host = host(lua);
        if host.deadline.is_some_and(|deadline| Instant::now() > deadline) {
            let message = format!("stopped once the ship's scripts had taken {} seconds", limits::LUA_START.as_secs());
            return Err(Failure::new(Fault::Limit, &message));
        }
        host.callers.push(caller);
    }
    let outcome = lua::run(lua, allowance, function, arguments);
    let mut host = host(lua);
    host.callers.pop();
    if host.callers.is_empty() { host.inner_limit.take().map_or(outcome, Err) } else { outcome }
}

/// Records a failure as a finding. A script that has passed a limit is also switched off on every ship.
pub(super) fn report(lua: &Lua, caller: Caller, failure: &Failure) {
    let mut host = host(lua);
    if failure.fault == Fault::Limit && !host.callers.is_empty() {
        host.inner_limit.get_or_insert_with(|| failure.clone());
        return;
    }
    let was_starting = host.deadline.is_some();
    let Some(script) = host.scripts.get_mut(&caller.script) else { return };
    let mut finding = failure.finding(&script.title(), &script.at);
    if let (Fault::Error, Some(lack)) = (&failure.fault, &script.first_lack) {
        finding.message += &format!(", perhaps because {}", lack.what);
        finding = finding.graded(if lack.was_starting { Severity::Note } else { Severity::Warning });
    }
    script.first_fault.get_or_insert_with(|| failure.fault.clone());
    let lacks_game = || script.library.upgrade().is_some_and(|library| !library.files.has_games_own());
    let what = match &failure.fault {
        Fault::Lack(call) => Some(format!("Shakedown lacks `{call}`")),
        Fault::NoModule(name) if lacks_game() => Some(format!("the module {} is not here", quoted(name))),
        _ => None,
    };
    script.first_lack = script.first_lack.take().or(what.map(|what| Lack { what, was_starting }));
    host.note_on(caller.script, finding);
    drop(host);
    if failure.fault == Fault::Limit {
        switch_off(lua, caller.script);
    }
}

/// Unloads a script, frees its memory, and undoes what it has set on each ship.
fn switch_off(lua: &Lua, id: ScriptId) {
    let mut host = host(lua);
    let script = host.scripts.get_mut(&id).expect("it has just failed");
    (script.loaded, script.halt) = (None, Some("switched off"));
    for pilot in host.pilots.values_mut() {
        let instances = pilot.running.instances.iter_mut().filter(|instance| instance.script == id);
        let release = |instance: &mut Instance| {
            (instance.mem, instance.spfx) = (None, None);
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
