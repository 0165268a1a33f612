//! The game's Lua API, as far as ships and outfits use it. Each module is a table of functions, which is also the
//! methods of its handle. `world.lua` adds what needs nothing from the host, and the stop for every call that is lacking.

mod definitions;
mod dice;
mod equipment;
mod pilot;
mod slot;
mod stats;
mod surroundings;
mod vector;

pub(super) use definitions::OutfitRef;
use mlua::{
    FromLua, FromLuaMulti, Function, IntoLuaMulti, Lua, MetaMethod, Result, Table, UserDataFields, UserDataRef, Value,
};
pub(super) use slot::SlotRef;
pub(super) use vector::Vector;

use super::{Pilot, PilotId, call, host};
use crate::{
    base::{
        diagnostic::{Code, Diagnostic, did_you_mean, printable, quoted},
        limits,
        lua::Stop,
    },
    data::scripts,
    model::fitting::Place,
};

/// The lines that an instance keeps of what it prints, and the letters of each.
const PRINTED_LINES: usize = 20;
const LONGEST_LINE: usize = 200;

/// The calls that the game has and Shakedown lacks, and that are one letter from a call that it has.
const LOOKALIKES: [&str; 3] = ["pilot.disable", "planet.getS", "spob.getS"];

/// The names under which `world.lua` leaves its two helpers in the registry.
const REPLACE_MODULE: &str = "replace_module";
const ADVANCE_SPECIALS: &str = "advance_specials";

pub(super) fn install(lua: &Lua) -> Result<()> {
    scripts::add_common(lua)?;
    let pilots = Module::global(lua, "pilot")?;
    pilot::install(&pilots)?;
    equipment::install(&pilots)?;
    surroundings::install(&pilots)?;
    slot::install(&Module::global(lua, "pilotoutfit")?)?;
    definitions::install(&Module::global(lua, "outfit")?, &Module::global(lua, "ship")?)?;
    vector::install(&Module::global(lua, "vec2")?)?;
    dice::install(&Module::global(lua, "rnd")?)?;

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
        note(lua, Code::UnsupportedCall, message, None);
        Ok(())
    })?;
    natives.add("print", |lua, text: mlua::LuaString| {
        print(lua, shortened(&text));
        Ok(())
    })?;
    natives.add("warn", |lua, text: mlua::LuaString| {
        warn(lua, &shortened(&text), None);
        Ok(())
    })?;
    natives.add("time", |lua, ()| Ok(host(lua).time))?;
    natives.add("player", |lua, ()| {
        Ok(host(lua).pilots.iter().find(|(_, pilot)| pilot.standing.is_player).map(|(id, _)| *id))
    })?;
    natives.add("shipstats", |lua, ()| stats::catalogue(lua))?;
    natives
        .add("enumerate", |lua, folder: String| Ok(scripts::enumerate(&host(lua).library()?.files.layers, &folder)))?;
    natives.add("specials", specials)?;
    let (replace_module, advance): (Function, Function) =
        lua.load(include_str!("world.lua")).set_name("=world").call(natives.table)?;
    lua.set_named_registry_value(REPLACE_MODULE, replace_module)?;
    lua.set_named_registry_value(ADVANCE_SPECIALS, advance)
}

struct Module<'a> {
    lua: &'a Lua,
    table: Table,
}

impl<'a> Module<'a> {
    fn global(lua: &'a Lua, name: &str) -> Result<Self> {
        let table = lua.create_table()?;
        lua.globals().raw_set(name, &table)?;
        lua.set_named_registry_value(name, &table)?;
        Ok(Self { lua, table })
    }

    fn add<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        function: impl Fn(&Lua, A) -> Result<R> + Send + 'static,
    ) -> Result<()> {
        self.table.raw_set(name, self.lua.create_function(function)?)
    }

    /// Adds a method that needs only its pilot.
    fn on_pilot<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        method: impl Fn(&mut Pilot, A) -> R + Send + 'static,
    ) -> Result<()> {
        self.add(name, move |lua, (id, arguments): (PilotId, A)| Ok(method(host(lua).pilot(id)?, arguments)))
    }

    /// Gives a function the other name that some versions of the game have for it.
    fn alias(&self, other: &str, name: &str) -> Result<()> {
        self.table.raw_set(other, self.table.raw_get::<Function>(name)?)
    }
}

/// Makes the functions of a module the methods of a handle.
fn methods_from<T>(fields: &mut impl UserDataFields<T>, module: &'static str) {
    fields.add_meta_field_with(MetaMethod::Index, move |lua| lua.named_registry_value::<Table>(module));
}

/// A copy of the handle in `value`.
fn handle<T: Clone + 'static>(value: Value, lua: &Lua, what: &str) -> Result<T> {
    let given = value.type_name();
    let handle = UserDataRef::<T>::from_lua(value, lua);
    handle.map(|handle| T::clone(&handle)).map_err(|_| mlua::Error::runtime(format!("{what} expected, got {given}")))
}

/// A number that the simulation can take: never NaN, and within the limit of any number in the data.
#[derive(Clone, Copy)]
struct Finite(f64);

impl FromLua for Finite {
    fn from_lua(value: Value, lua: &Lua) -> Result<Self> {
        let is_drawn = |table: &Table| table.metatable().is_some_and(|meta| meta.raw_get("is_inert").unwrap_or(false));
        if value.as_table().is_some_and(is_drawn) {
            return Err(Stop::Lack("a number from the screen or the sound".to_owned()).into());
        }
        let given = value.type_name();
        match lua.coerce_number(value)? {
            Some(number) if number.is_nan() => Err(mlua::Error::runtime("number expected, got NaN")),
            Some(number) => Ok(Self(number.clamp(-limits::NUMBER, limits::NUMBER))),
            None => Err(mlua::Error::runtime(format!("number expected, got {given}"))),
        }
    }
}

fn or(number: Option<Finite>, default: f64) -> f64 {
    number.map_or(default, |number| number.0)
}

/// A table in which each of `words` is true.
fn set_of<'a>(lua: &Lua, words: impl IntoIterator<Item = &'a str>) -> Result<Table> {
    lua.create_table_from(words.into_iter().map(|word| (word, true)))
}

fn shortened(text: &mlua::LuaString) -> String {
    let bytes = text.as_bytes();
    printable(&String::from_utf8_lossy(&bytes[..bytes.len().min(LONGEST_LINE)]))
}

fn print(lua: &Lua, line: String) {
    let mut host = host(lua);
    let caller = host.caller();
    let Some(instance) = host.instance(caller) else { return };
    match instance.printed.back_mut() {
        Some((last, times)) if *last == line => *times = times.saturating_add(1),
        _ => instance.printed.push_back((line, 1)),
    }
    if instance.printed.len() > PRINTED_LINES {
        instance.printed.pop_front();
    }
}

fn note(lua: &Lua, code: Code, message: String, help: Option<String>) {
    let finding = Diagnostic::new(code, &call::here(lua), message).help(help);
    host(lua).note(finding);
}

/// What the game logs before it carries on.
fn warn(lua: &Lua, text: &str, help: Option<String>) {
    let message = format!("{} warns: {text}", host(lua).script().title());
    note(lua, Code::ScriptWarning, message, help);
}

/// The error for a `name` that is none of `known`. Without the game's data it may be one that the game has.
fn unknown<'a>(lua: &Lua, what: &str, name: &str, known: impl Iterator<Item = &'a String>) -> mlua::Error {
    if host(lua).library().is_ok_and(|library| !library.has_base_game) {
        return Stop::Lack(format!("the game's {what} {name}")).into();
    }
    let advice = did_you_mean(name, known.map(String::as_str)).map(|advice| format!("; {advice}"));
    mlua::Error::runtime(format!("there is no {what} named {}{}", quoted(name), advice.unwrap_or_default()))
}

/// Stops a script that calls `name`, which is none of a module's `known` functions. The game has many more, with
/// names much alike, so only a name that is one letter out is taken for a slip.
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

/// What `require` gives in place of a module of the game's that draws, plays or asks the player.
pub(super) fn replaced_module(lua: &Lua, name: &str) -> Result<Option<Function>> {
    lua.named_registry_value::<Function>(REPLACE_MODULE)?.call(name)
}

/// The running instance's list of `spfx` objects.
fn specials(lua: &Lua, (): ()) -> Result<Table> {
    let mut host = host(lua);
    let caller = host.caller();
    let Some(instance) = host.instance(caller) else { return lua.create_table() };
    match &instance.specials {
        Some(list) => lua.registry_value(list),
        None => lua.registry_value(instance.specials.insert(lua.create_registry_value(lua.create_table()?)?)),
    }
}

/// Lets `dt` pass for each `spfx` object of a pilot's scripts. They are not drawn, but some are mines.
pub(super) fn advance_specials(lua: &Lua, id: PilotId, dt: f64) {
    let Ok(advance) = lua.named_registry_value::<Function>(ADVANCE_SPECIALS) else { return };
    let callers: Vec<call::Caller> = {
        let host = host(lua);
        let owners = host.pilots[&id].running.instances.iter().filter(|instance| instance.specials.is_some());
        owners.map(|owner| call::Caller { script: owner.script, pilot: Some(id), place: Some(owner.place) }).collect()
    };
    for caller in callers {
        match call::with_memory(lua, caller, &advance, dt) {
            Ok(Value::Boolean(true)) => {}
            outcome => {
                if let Some(instance) = host(lua).instance(caller) {
                    instance.specials = None;
                }
                drop(outcome.inspect_err(|failure| call::report(lua, caller, failure)));
            }
        }
    }
}
