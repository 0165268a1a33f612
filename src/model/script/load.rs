//! Loading a script: once for each type of ship, outfit or effect, into globals of its own.

use std::sync::{Arc, Weak};

use mlua::{Function, Lua, RegistryKey, Table, Value};

use super::{
    Hook, api,
    call::{self, Caller},
    hook::Hooks,
    host,
    pilot::UPDATE_INTERVAL,
};
use crate::{
    base::{
        diagnostic::{At, Code, Diagnostic, Location, quoted},
        limits,
        lua::{self, Failure, Fault},
    },
    data::{
        naev::{self, Effect, Outfit, Rules, Ship},
        scripts::{self, Libraries, Library, ScriptFiles},
    },
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct ScriptId(u64);

/// What a script belongs to.
#[derive(Clone)]
pub(super) enum Owner {
    Ship(Arc<Ship>),
    Outfit(Arc<Outfit>),
    Effect(Arc<Effect>),
}

impl Owner {
    pub fn name(&self) -> &At<String> {
        match self {
            Self::Ship(ship) => &ship.name,
            Self::Outfit(outfit) => &outfit.name,
            Self::Effect(effect) => &effect.name,
        }
    }

    pub fn script(&self) -> Option<&naev::Script> {
        match self {
            Self::Ship(ship) => ship.info.script.as_ref(),
            Self::Outfit(outfit) => outfit.script.as_ref(),
            Self::Effect(effect) => effect.script.as_ref(),
        }
    }

    fn is(&self, other: &Self) -> bool {
        std::mem::discriminant(self) == std::mem::discriminant(other) && **self.name() == **other.name()
    }
}

pub(super) struct Script {
    pub owner: Owner,
    pub library: Weak<Library>,
    pub rules: Rules,
    /// Its code, or failing that the XML that names it.
    pub at: Location,
    /// `None` until it has loaded, and once it has been switched off.
    pub loaded: Option<Loaded>,
    /// Why it does not run, if it does not.
    pub halt: Option<&'static str>,
    /// The first thing that kept it from doing all that it does in the game.
    pub setback: Option<Fault>,
    /// For a script that runs with no pilot.
    pub dice: fastrand::Rng,
}

pub(super) struct Loaded {
    pub globals: RegistryKey,
    /// The hooks as they were when it had loaded, by name. The game ignores a later change to them.
    pub functions: RegistryKey,
    pub hooks: Hooks,
    pub is_passive: bool,
    pub update_interval: f64,
}

impl Script {
    /// What findings call it.
    pub fn title(&self) -> String {
        format!("the script of {}", quoted(self.owner.name()))
    }
}

/// The script of `owner`, if it has one, which is loaded the first time that it is asked for.
pub(super) fn script_of(lua: &Lua, owner: &Owner, libraries: &Libraries, rules: &Rules) -> Option<ScriptId> {
    let library = libraries.of(owner.name().at.origin());
    let named = owner.script().filter(|_| rules.runs_scripts)?;
    let id = {
        let mut host = host(lua);
        let is_same = |script: &Script| {
            script.owner.is(owner) && script.library.as_ptr() == Arc::as_ptr(library) && script.rules.era == rules.era
        };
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
            setback: None,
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
    let common = files.file("common.lua").transpose().map_err(|problem| Failure::of_file(&problem))?;
    for code in common.iter().chain([&code]) {
        match call::enter(lua, caller, &lua::compile(lua, code, globals.clone())?, ()) {
            // The game would have loaded it, so what it has defined so far is used.
            Err(failure) if matches!(failure.fault, Fault::Lack(_)) => call::report(lua, caller, &failure),
            outcome => drop(outcome?),
        }
    }
    let defined = Hook::all().filter_map(|hook| Some((hook, globals.raw_get::<Function>(hook.name()).ok()?)));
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

/// What `require` runs.
fn find_module(lua: &Lua, (name, globals): (String, Table)) -> mlua::Result<Value> {
    let files = &host(lua).library()?.files;
    // This module only draws, but in the 0.9 alpha it defines globals that outfits call.
    let must_run = name == "outfits/shaders" && host(lua).rules().script_slips && files.module(&name).is_some();
    if !must_run && let Some(replacement) = api::replaced_module(lua, &name)? {
        return Ok(Value::Function(replacement));
    }
    let code = files.module(&name);
    if code.as_ref().is_some_and(|code| code.as_ref().is_ok_and(|code| scripts::is_stand_in(code.at.origin())))
        && !files.has_games_own()
    {
        let message = format!("the game's {} is not here, so a stand-in runs", quoted(&name.replace('/', ".")));
        let finding = Diagnostic::new(Code::StandIn, &call::here(lua), message);
        host(lua).note(finding.advise("put the game's data beneath the plugin with `--data`"));
    }
    scripts::compile_module(lua, &name, code, globals).map(Value::Function)
}

/// Forgets the scripts of data that no ship is built from any longer.
pub(super) fn forget_replaced(lua: &Lua) {
    let mut host = host(lua);
    host.scripts.retain(|_, script| script.library.strong_count() > 0);
    host.journal.forget_replaced();
    drop(host);
    lua.expire_registry_values();
}
