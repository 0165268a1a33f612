//! What calls are written with, which each file of calls imports whole: [`Module`] to add them to, the handles and
//! checked numbers that they take, and ways to reach the host and to report on the running script.

pub(in crate::model::script) use mlua::{Either, Result};
use mlua::{FromLua, FromLuaMulti, IntoLuaMulti};

use crate::data::scripts::Library;
pub(in crate::model::script) use crate::model::script::{
    handles::{FactionRef, OutfitRef, ShipRef, SlotRef, Vector},
    host::ScriptAction,
    prelude::*,
};

/// A Lua table of functions, such as `pilot` or `vec2`.
pub(in crate::model::script) struct Module<'a> {
    pub lua: &'a Lua,
    pub table: Table,
}

impl<'a> Module<'a> {
    /// Makes the global table `name`. It is also put in the registry, where handles look up their methods.
    pub fn global(lua: &'a Lua, name: &str) -> Result<Self> {
        let table = lua.create_table()?;
        lua.globals().raw_set(name, &table)?;
        lua.set_named_registry_value(name, &table)?;
        Ok(Self { lua, table })
    }

    /// Adds a call. `A` is its arguments and `R` its results, with a tuple for several.
    pub fn add<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        function: impl Fn(&Lua, A) -> Result<R> + Send + 'static,
    ) -> Result<()> {
        self.table.raw_set(name, self.lua.create_function(function)?)
    }

    /// Adds a call whose first argument is a pilot, and that needs nothing else and cannot fail.
    pub fn on_pilot<A: FromLuaMulti, R: IntoLuaMulti>(
        &self,
        name: &str,
        method: impl Fn(&mut Pilot, A) -> R + Send + 'static,
    ) -> Result<()> {
        self.add(name, move |lua, (id, arguments): (PilotId, A)| Ok(method(host(lua).pilot(id)?, arguments)))
    }

    /// Gives a function the other name that some versions of the game have for it.
    pub fn alias(&self, other: &str, name: &str) -> Result<()> {
        self.table.raw_set(other, self.table.raw_get::<Function>(name)?)
    }
}

/// A numeric argument that is safe for the simulation: NaN is refused, and the rest is clamped to ±[`limits::NUMBER`].
#[derive(Clone, Copy)]
pub(in crate::model::script) struct Finite(pub f64);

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

/// An optional argument's value, or `default` if the script left it out.
pub(in crate::model::script) fn or(number: Option<Finite>, default: f64) -> f64 {
    number.map_or(default, |number| number.0)
}

/// A table in which each of `words` is true.
pub(in crate::model::script) fn set_of<'a>(lua: &Lua, words: impl IntoIterator<Item = &'a str>) -> Result<Table> {
    lua.create_table_from(words.into_iter().map(|word| (word, true)))
}

/// Records a finding at the line of the script that is running.
pub(in crate::model::script) fn note(lua: &Lua, code: Code, message: String) {
    let finding = Diagnostic::new(code, &here(lua), message);
    host(lua).note(finding);
}

/// Records a warning, for a mistake that the game would log without stopping the script.
pub(in crate::model::script) fn warn(lua: &Lua, text: &str) {
    let message = format!("{} warns: {text}", host(lua).script().title());
    note(lua, Code::ScriptWarning, message);
}

/// The radians in one unit of angle for the running script, since scripts for 0.9 use degrees.
pub(in crate::model::script) fn angle_unit(lua: &Lua) -> f64 {
    if host(lua).rules().script_degrees { 1_f64.to_radians() } else { 1.0 }
}

/// The argument of a call that sets a flag, which is true if the script leaves it out.
pub(in crate::model::script) fn is_wanted(given: &mlua::MultiValue) -> bool {
    given.front().is_none_or(crate::model::script::call::is_true)
}

/// Records that a script goes on without `call`, which returns nothing.
pub(in crate::model::script) fn skip(lua: &Lua, call: &str) {
    let message = format!("Shakedown lacks {}, so {} goes on without it", quoted(call), host(lua).script().title());
    note(lua, Code::UnsupportedCall, message);
}

/// Charges the script for a list with `count` items.
pub(in crate::model::script) fn spend_on(lua: &Lua, count: usize) -> Result<()> {
    lua::spend(lua, count.try_into().unwrap_or(u32::MAX))
}

/// The definitions and the rules that the running script sees.
pub(in crate::model::script) fn library_and_rules(lua: &Lua) -> Result<(Arc<Library>, Rules)> {
    let host = host(lua);
    Ok((host.library()?, *host.rules()))
}
