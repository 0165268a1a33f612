//! Loads `world.lua`, and gives it the few functions that it needs from Rust.

use super::{prelude::*, stats};
use crate::{
    data::scripts,
    model::script::{cue::ADVANCE_SPFX, load::REPLACE_MODULE, memory::clipped},
};

/// How many of its printed lines an instance keeps.
const PRINTED_LINES: usize = 20;

/// Calls that the game has and Shakedown lacks, which must not be taken for misspellings of calls that it has.
const LOOKALIKES: [&str; 3] = ["pilot.disable", "planet.getS", "spob.getS"];

pub(super) fn install(lua: &Lua) -> Result<()> {
    let natives = Module { lua, table: lua.create_table()? };
    natives.add("lack", |_, call: String| -> Result<()> { Err(Stop::Lack(call).into()) })?;
    natives.add("call_unknown", call_unknown)?;
    natives.add("ship_memory", |lua, id: PilotId| {
        let mut host = host(lua);
        let mem = host.pilot(id)?.instance(Place::Hull).and_then(|hull| hull.mem.as_ref());
        mem.map(|mem| lua.registry_value::<Table>(mem)).transpose()
    })?;
    natives.add("skip", |lua, call: String| {
        let message =
            format!("Shakedown lacks {}, so {} goes on without it", quoted(&call), host(lua).script().title());
        note(lua, Code::UnsupportedCall, message);
        Ok(())
    })?;
    natives.add("print", print)?;
    natives.add("warn", |lua, text: mlua::LuaString| {
        warn(lua, &printable(&clipped(&text)));
        Ok(())
    })?;
    natives.add("time", |lua, ()| Ok(host(lua).time))?;
    natives.add("player", |lua, ()| {
        Ok(host(lua).pilots.iter().find(|(_, pilot)| pilot.facts.is_player).map(|(id, _)| *id))
    })?;
    natives.add("shipstats", |lua, ()| stats::catalogue(lua))?;
    natives
        .add("enumerate", |lua, folder: String| Ok(scripts::enumerate(&host(lua).library()?.files.layers, &folder)))?;
    natives.add("spfx", spfx)?;
    let (replace_module, advance): (Function, Function) =
        lua.load(include_str!("world.lua")).set_name("=world").call(natives.table)?;
    lua.set_named_registry_value(REPLACE_MODULE, replace_module)?;
    lua.set_named_registry_value(ADVANCE_SPFX, advance)
}

fn print(lua: &Lua, text: mlua::LuaString) -> Result<()> {
    let (line, caller) = (printable(&clipped(&text)), host(lua).caller());
    let mut host = host(lua);
    let Some(instance) = host.instance(caller) else { return Ok(()) };
    match instance.printed.back_mut() {
        Some((last, times)) if *last == line => *times = times.saturating_add(1),
        _ => instance.printed.push_back((line, 1)),
    }
    if instance.printed.len() > PRINTED_LINES {
        instance.printed.pop_front();
    }
    Ok(())
}

/// Stops a script that calls `name`, which is not among a module's `known` functions. The game has many more functions
/// with similar names, so only a name that is one letter out is reported as a misspelling.
fn call_unknown(_: &Lua, (prefix, name, known): (String, String, Vec<String>)) -> Result<()> {
    let call = format!("{prefix}{name}");
    let is_one_letter_out = |other: &&str| {
        other.len().abs_diff(name.len()) <= 1 && strsim::osa_distance(&other.to_lowercase(), &name.to_lowercase()) <= 1
    };
    Err(match did_you_mean(&name, known.iter().map(String::as_str).filter(is_one_letter_out)) {
        Some(advice) if !LOOKALIKES.contains(&call.as_str()) => {
            mlua::Error::runtime(format!("there is no call {}; {advice}", quoted(&call)))
        }
        _ => Stop::Lack(call).into(),
    })
}

/// The running instance's list of `spfx` objects.
fn spfx(lua: &Lua, (): ()) -> Result<Table> {
    let mut host = host(lua);
    let caller = host.caller();
    let Some(instance) = host.instance(caller) else { return lua.create_table() };
    match &instance.spfx {
        Some(list) => lua.registry_value(list),
        None => lua.registry_value(instance.spfx.insert(lua.create_registry_value(lua.create_table()?)?)),
    }
}
