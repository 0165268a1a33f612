//! Loads the script of each type of ship, outfit or effect once, into globals of its own.

use super::{
    call,
    hook::Hooks,
    loaded::{Loaded, Script, ScriptId},
    prelude::*,
};
use crate::data::{
    naev,
    scripts::{self, Dropped, ScriptFiles},
};

/// The registry key of the function in `world.lua` that gives a substitute for a module that draws or asks the player.
pub(super) const REPLACE_MODULE: &str = "replace_module";

/// The script of `owner` under a fitted ship's data and era, if it has one. It is loaded on first use.
pub(super) fn script_of(lua: &Lua, owner: &Owner, Fitted { libraries, rules, .. }: &Fitted) -> Option<ScriptId> {
    let library = libraries.of(owner.name().at.origin());
    let named = owner.script().filter(|_| rules.runs_scripts || matches!(owner, Owner::Routine(_)))?;
    let id = {
        let mut host = host(lua);
        let is_same =
            |script: &Script| script.owner.is(owner) && script.is_from(library) && script.rules.era == rules.era;
        if let Some((id, _)) = host.scripts.iter().find(|(_, script)| is_same(script)) {
            return Some(*id);
        }
        let id = ScriptId(host.scripts.last_key_value().map_or(0, |(last, _)| last.0 + 1));
        let script = Script {
            owner: owner.clone(),
            library: Arc::downgrade(library),
            rules: *rules,
            at: named.at().clone(),
            loaded: None,
            halt: Some("did not load"),
            first_fault: None,
            first_lack: None,
            first_reading: None,
            rests_on_stand_in: false,
            dice: fastrand::Rng::with_seed(0),
        };
        host.scripts.insert(id, script);
        id
    };
    let caller = Caller { script: id, pilot: None, place: None };
    if let Err(failure) = load(lua, caller, named, &library.files) {
        call::report(lua, caller, &failure);
    }
    if let Owner::Outfit(outfit) = owner {
        call::hook(lua, caller, Hook::Load, vec![call::Argument::Outfit(outfit.clone())]);
    }
    Some(id)
}

fn load(lua: &Lua, caller: Caller, named: &naev::Script, files: &ScriptFiles) -> Result<(), Failure> {
    let code = files
        .of(named)
        .ok_or_else(|| Failure::new(Fault::NoFile, &format!("there is no file {}", quoted(named.at().text()))))?;
    let code = code.map_err(|problem| Failure::of_file(&problem))?;
    if let Some(script) = host(lua).scripts.get_mut(&caller.script).filter(|_| !scripts::is_stand_in(code.at.origin()))
    {
        script.at = code.at.clone();
    }
    let globals = lua::environment(lua, Some(lua.create_function(find_module)?))?;
    let rules = host(lua).scripts[&caller.script].rules;
    // This `mem` serves code that runs for no slot.
    if !rules.script_slips {
        globals.raw_set("mem", lua.create_table()?)?;
    }
    if !Dropped::by(rules.era).any(|dropped| dropped.name == "unpack") {
        globals.raw_set("unpack", globals.get::<Table>("table")?.raw_get::<Value>("unpack")?)?;
    }
    let owner = host(lua).scripts[&caller.script].owner.clone();
    if let Owner::Routine(routine) = &owner
        && let Some(prepare) = routine.prepare
    {
        lua.named_registry_value::<Function>(prepare)?.call::<()>(&globals)?;
    }
    note_use_of_munitions(lua, &code);
    let common = files.file("common.lua").transpose().map_err(|problem| Failure::of_file(&problem))?;
    for code in common.iter().chain([&code]) {
        match call::enter(lua, caller, &lua::compile(lua, code, globals.clone())?, ()) {
            // The game has the missing call and would have loaded the script, so keep what it has defined so far.
            Err(failure) if matches!(failure.fault, Fault::Lack(_)) => call::report(lua, caller, &failure),
            outcome => drop(outcome?),
        }
    }
    let defined = Hooks::all().iter().filter_map(|hook| Some((hook, globals.raw_get::<Function>(hook.name()).ok()?)));
    let defined: Vec<(Hook, Function)> = defined.collect();
    let interval = globals.raw_get::<f64>("update_dt").ok().filter(|interval| interval.is_finite());
    let functions = lua.create_table_from(defined.iter().map(|(hook, function)| (hook.name(), function)))?;
    let loaded = Loaded {
        functions: lua.create_registry_value(functions)?,
        hooks: defined.iter().map(|(hook, _)| *hook).collect(),
        is_passive: globals.raw_get("notactive")?,
        update_interval: interval.map_or(UPDATE_INTERVAL, |interval| interval.max(limits::SHORTEST_DELAY)),
        globals: lua.create_registry_value(globals)?,
    };
    if let Some(script) = host(lua).scripts.get_mut(&caller.script) {
        (script.loaded, script.halt) = (Some(loaded), None);
    }
    Ok(())
}

/// The globals of a script, unless it did not load or has been switched off.
pub(super) fn globals_of(lua: &Lua, script: ScriptId) -> Option<Table> {
    lua.registry_value(&host(lua).scripts.get(&script)?.loaded.as_ref()?.globals).ok()
}

/// Finds and compiles the module `name` for `require`.
fn find_module(lua: &Lua, (name, globals): (String, Table)) -> mlua::Result<Value> {
    /// The stand-ins that only make text, sights and sounds.
    const ONLY_SHOW: [&str; 3] = ["format", "luaspfx", "outfits/lib/helper"];
    let files = &host(lua).library()?.files;
    // `require` has turned the dot of `.lua` into a slash.
    let name = name.strip_suffix("/lua").filter(|_| host(lua).rules().requires_files).map_or(name.clone(), Into::into);
    // This module only draws, but in the 0.9 alpha it defines globals that outfits call.
    let must_run = name == "outfits/shaders" && host(lua).rules().script_slips && files.module(&name).is_some();
    if !must_run && let Some(replacement) = lua.named_registry_value::<Function>(REPLACE_MODULE)?.call(&*name)? {
        return Ok(Value::Function(replacement));
    }
    let code = files.module(&name);
    if code.as_ref().is_some_and(|code| code.as_ref().is_ok_and(|code| scripts::is_stand_in(code.at.origin())))
        && !files.has_games_own()
    {
        let message = format!("the game's {} is not here, so a stand-in runs", quoted(&name.replace('/', ".")));
        let finding = Diagnostic::new(Code::StandIn, &here(lua), message);
        let mut host = host(lua);
        host.note(finding.help("put the game's data beneath the plugin with `--data`"));
        let running = host.caller().script;
        if let Some(script) = host.scripts.get_mut(&running) {
            script.rests_on_stand_in |= !ONLY_SHOW.contains(&name.as_str());
        }
    }
    code.iter().flatten().for_each(|code| note_use_of_munitions(lua, code));
    scripts::compile_module(lua, &name, code, globals).map(Value::Function)
}

/// A scene may hold thousands of shots, so they are shown to scripts only once some code has the word for them.
fn note_use_of_munitions(lua: &Lua, code: &str) {
    host(lua).wants_munitions |= code.contains("munition");
}

/// Drops the scripts and findings of data that has been reloaded, once no ship uses the old version.
pub(super) fn forget_replaced(lua: &Lua) {
    let mut host = host(lua);
    let Host { scripts, findings, .. } = &mut *host;
    scripts.retain(|_, script| script.library.strong_count() > 0);
    findings.retain(|(id, _)| scripts.contains_key(id));
    drop(host);
    lua.expire_registry_values();
}
