//! Runs the Lua of data files on LuaJIT, as the game does, but with no access to files or the system, and in bounded
//! time and memory. LuaJIT's FFI is not opened, and its compiler stays off, since compiled code counts no instructions.
//!
//! Make a state with [`sandbox`], [`compile`] code into an [`environment`], and [`run`] it on an [`Allowance`].

mod failure;
mod meter;
mod outline;
mod pattern;
#[cfg(test)]
mod tests;
pub(crate) mod tokens;
mod walk;

pub(crate) use failure::{Failure, Fault, Stop, frames};
pub(crate) use meter::{Allowance, spend};
use mlua::{Function, IntoLuaMulti, Lua, LuaOptions, LuaString, StdLib, Table, Value, chunk::ChunkMode};
pub(crate) use outline::{Argument, Call, Name, NoOutline, Object, Outline, Usage};

use crate::base::prelude::*;

/// The names under which `library.lua` leaves its two helpers in the registry.
const PROTECT: &str = "protect";
const NEW_ENVIRONMENT: &str = "new_environment";

/// The file of each chunk that has been compiled, by the chunk's name.
#[derive(Default)]
struct Chunks(HashMap<String, Location>);

/// A state that holds only what is safe for a stranger's script to call.
pub(crate) fn sandbox() -> mlua::Result<Lua> {
    let lua = Lua::new_with(StdLib::MATH | StdLib::TABLE | StdLib::STRING | StdLib::BIT, LuaOptions::new())?;
    lua.set_app_data(Chunks::default());
    meter::install(&lua)?;
    let load_text = lua.create_function(|lua, code: LuaString| {
        spend(lua, code.as_bytes().len().try_into().unwrap_or(u32::MAX))?;
        ensure_few_branches(&code.as_bytes())?;
        let chunk = lua.load(&*code.as_bytes()).set_name("=loadstring").set_mode(ChunkMode::Text).into_function();
        Ok(chunk.map_err(|error| error.to_string()))
    })?;
    let natives = lua.create_table_from([
        ("search", lua.create_function(pattern::search)?),
        ("spend", lua.create_function(|lua, instructions: f64| spend(lua, instructions as u32))?),
        ("is_fatal", lua.create_function(|_, error: Value| Ok(failure::is_fatal(&error)))?),
        ("error_as_text", lua.create_function(failure::error_as_text)?),
        ("describe", lua.create_function(failure::describe)?),
        ("load_text", load_text),
    ])?;
    let (protect, new_environment): (Function, Function) =
        lua.load(include_str!("library.lua")).set_name("=library").call(natives)?;
    lua.set_named_registry_value(PROTECT, protect)?;
    lua.set_named_registry_value(NEW_ENVIRONMENT, new_environment)?;
    Ok(lua)
}

/// Makes the globals of one script, which fall back on the shared ones. Its `require` calls `find` with a module's path
/// (without extension) and this environment, and expects the compiled module.
pub(crate) fn environment(lua: &Lua, find: Option<Function>) -> mlua::Result<Table> {
    lua.named_registry_value::<Function>(NEW_ENVIRONMENT)?.call(find)
}

/// Refuses code that would be too slow to compile. Lua's compiler cannot be interrupted, and takes quadratic time over
/// a chain of `and`, `or`, `elseif` or `break`.
fn ensure_few_branches(code: &[u8]) -> mlua::Result<()> {
    let words = code.split(|byte| !byte.is_ascii_alphanumeric() && *byte != b'_');
    if words.filter(|word| matches!(*word, b"and" | b"or" | b"elseif" | b"break")).count() > limits::LUA_BRANCHES {
        let message = format!("stopped at {} uses of `and`, `or`, `elseif` and `break`", limits::LUA_BRANCHES);
        return Err(Stop::Limit(message).into());
    }
    Ok(())
}

/// Compiles `code`, which may be a whole file or a piece of one. Bytecode is refused.
pub(crate) fn compile(lua: &Lua, code: &At<String>, environment: Table) -> Result<Function, Failure> {
    // Blank lines in front make Lua count lines as the file does.
    let padded = "\n".repeat(code.at.line() - 1) + code.as_str();
    let name = format!("@{}", code.at.origin().path);
    lua.app_data_mut::<Chunks>().expect("it is a sandbox").0.insert(name.clone(), code.at.clone());
    let chunk = lua.load(padded).set_name(name).set_mode(ChunkMode::Text).set_environment(environment);
    let compiled = ensure_few_branches(code.as_bytes()).and_then(|()| chunk.into_function());
    compiled.map_err(|error| Failure::of_compiling(&error, &code.at))
}

/// Compiles a `<cond>`. The game takes it as one expression, unless `return` appears anywhere in it.
pub(crate) fn compile_condition(lua: &Lua, cond: &At<String>, environment: Table) -> Result<Function, Failure> {
    let value = if cond.contains("return") { cond.value.clone() } else { format!("return {}", cond.value) };
    compile(lua, &At { value, at: cond.at.clone() }, environment)
}

/// Calls `function` and gives its first result. A call made from inside another is paid for by the outer one.
pub(crate) fn run(
    lua: &Lua,
    allowance: &mut Allowance,
    function: &Function,
    arguments: impl IntoLuaMulti,
) -> Result<Value, Failure> {
    let call = || lua.named_registry_value::<Function>(PROTECT)?.call::<(bool, Value)>((function, arguments));
    match meter::metered(lua, allowance, call) {
        Ok((true, result)) => Ok(result),
        Ok((false, error)) => Err(Failure::of_value(&error)),
        Err(error) => Err(error.into()),
    }
}
