//! Loads `campaign.lua` and `world.lua`, and gives them the few functions that they need from Rust.

use super::{prelude::*, stats};
use crate::{
    data::scripts::{self, Dropped},
    model::script::{cue::ADVANCE_SPFX, handles::clipped, load::REPLACE_MODULE},
};

/// How many of its printed lines an instance keeps.
const PRINTED_LINES: usize = 20;

pub(super) fn install(lua: &Lua) -> Result<()> {
    let natives = Module { lua, table: lua.create_table()? };
    natives.add("memory_used", |lua, ()| Ok(lua.used_memory()))?;
    natives.add("dropped", |_, module: String| Ok(Vec::from_iter(ever_dropped(&module))))?;
    natives.add("is_dropped", |lua, (module, name): (String, String)| {
        let host = host(lua);
        let is_it = |dropped: &Dropped| dropped.module == module && dropped.name == name;
        Ok(!host.callers.is_empty() && Dropped::by(host.rules().era).any(is_it))
    })?;
    natives.add("call_unknown", call_unknown)?;
    natives.add("ship_memory", |lua, id: PilotId| {
        let mut host = host(lua);
        let mem = host.pilot(id)?.instance(Place::Hull).and_then(|hull| hull.mem.as_ref());
        mem.map(|mem| lua.registry_value::<Table>(mem)).transpose()
    })?;
    natives.add("skip", |lua, call: String| {
        skip(lua, &call);
        Ok(())
    })?;
    natives.add("take_reading", take_reading)?;
    natives.add("camera_gives_vector", |lua, ()| Ok(host(lua).rules().camera_gives_vector))?;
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
    lua.load(include_str!("campaign.lua")).set_name("=campaign").call::<()>(&natives.table)?;
    let (replace_module, advance): (Function, Function) =
        lua.load(include_str!("world.lua")).set_name("=world").call(natives.table)?;
    lua.set_named_registry_value(REPLACE_MODULE, replace_module)?;
    lua.set_named_registry_value(ADVANCE_SPFX, advance)
}

/// The calls of `module` that some era has dropped.
fn ever_dropped(module: &str) -> impl Iterator<Item = &'static str> {
    Dropped::by(Era::LATEST).filter(move |dropped| dropped.module == module).map(|dropped| dropped.name)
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

/// Records that a script has been given a made-up number for the screen or the sound. Scripts often ask for one in
/// flight only to draw, so there is a note only if the script is starting, which is when it sets its figures.
fn take_reading(lua: &Lua, call: String) -> Result<()> {
    let running = host(lua).caller().script;
    if host(lua).deadline.is_some() {
        let message = format!("{} gets a made-up value from {}", host(lua).script().title(), quoted(&call));
        note(lua, Code::UnsupportedCall, message);
    }
    if let Some(script) = host(lua).scripts.get_mut(&running) {
        script.first_reading.get_or_insert(call);
    }
    Ok(())
}

/// Stops a script that calls `name`, which is not among the functions that Shakedown has in `module`. It is a mistake
/// if the game has no such call but has one that is a letter away. Any other may be newer than the list of the game's.
fn call_unknown(lua: &Lua, (module, name, known): (String, String, Vec<String>)) -> Result<()> {
    let (call, era) = (format!("{module}.{name}"), host(lua).rules().era);
    let listed = scripts::Module::named(if module == "planet" { "spob" } else { &module });
    let mut games: Vec<&str> = listed.into_iter().flat_map(scripts::Module::calls).collect();
    games.extend(ever_dropped(&module));
    let is_one_letter_out = |other: &&str| {
        other.len().abs_diff(name.len()) <= 1 && strsim::osa_distance(&other.to_lowercase(), &name.to_lowercase()) <= 1
    };
    let is_kept = |other: &&str| !Dropped::by(era).any(|dropped| dropped.module == module && dropped.name == *other);
    let near = games.iter().copied().chain(known.iter().map(String::as_str)).filter(is_one_letter_out).filter(is_kept);
    let is_pilots = || scripts::Module::named("pilot").is_some_and(|pilot| pilot.calls().any(|known| known == name));
    Err(match did_you_mean(&name, near) {
        _ if module == "pilotoutfit" && !games.contains(&name.as_str()) && is_pilots() => {
            mlua::Error::runtime(format!("{} is a pilot's call, and this is an outfit's slot", quoted(&name)))
        }
        Some(advice) if !games.contains(&name.as_str()) => {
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
