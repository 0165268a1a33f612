//! Lua from data files, run with no access to files or the system, and in bounded time and memory.

use std::{cell::Cell, time::Instant};

use mlua::{HookTriggers, Lua, LuaOptions, StdLib, Table, Value, VmState, chunk::ChunkMode};

use crate::base::limits;

const INSTRUCTIONS_PER_CHECK: u32 = 100;

/// All that a script can reach. `pcall` and coroutines are left out because they could catch the error that stops
/// a loop, and pattern matching because one call can run for ever. The library's `insert` and `remove` may shift
/// two billion places in one call, so here they are written in Lua, where each shift is counted.
const ALLOWED: &str = "
local function insert(list, ...)
    local last = #list + 1
    local place, value = ...
    if select('#', ...) == 1 then place, value = last, place end
    for index = last, place + 1, -1 do list[index] = list[index - 1] end
    list[place] = value
end

local function remove(list, place)
    local last = #list
    place = place or last
    if place < 1 or place > last then return end
    local value = list[place]
    for index = place, last do list[index] = list[index + 1] end
    return value
end

return {
    assert = assert, error = error, ipairs = ipairs, next = next, pairs = pairs, select = select,
    tonumber = tonumber, tostring = tostring, type = type, unpack = unpack, math = math,
    table = { concat = table.concat, insert = insert, remove = remove },
}";

pub(crate) struct Sandbox {
    pub lua: Lua,
    pub globals: Table,
}

impl Sandbox {
    pub fn new() -> mlua::Result<Self> {
        let lua = Lua::new_with(StdLib::MATH | StdLib::TABLE, LuaOptions::new())?;
        lua.set_memory_limit(limits::LUA_BYTES as usize)?;
        let globals = lua.load(ALLOWED).eval()?;
        let spent = Cell::new(0);
        let began = Instant::now();
        lua.set_hook(HookTriggers::new().every_nth_instruction(INSTRUCTIONS_PER_CHECK), move |_, _| {
            spent.set(spent.get() + INSTRUCTIONS_PER_CHECK);
            if spent.get() > limits::LUA_INSTRUCTIONS {
                Err(mlua::Error::runtime(format!("stopped after {} instructions", limits::LUA_INSTRUCTIONS)))
            } else if began.elapsed() > limits::LUA_TIME {
                Err(mlua::Error::runtime(format!("stopped after {} seconds", limits::LUA_TIME.as_secs())))
            } else {
                Ok(VmState::Continue)
            }
        })?;
        Ok(Self { lua, globals })
    }

    /// The game takes a condition as one expression, unless `return` appears anywhere in it.
    pub fn compile_condition(&self, cond: &str) -> mlua::Result<mlua::Function> {
        self.compile(&if cond.contains("return") { cond.to_owned() } else { format!("return {cond}") })
    }

    fn compile(&self, code: &str) -> mlua::Result<mlua::Function> {
        self.lua
            .load(code)
            .set_name("=line")
            .set_mode(ChunkMode::Text)
            .set_environment(self.globals.clone())
            .into_function()
    }
}

/// What went wrong, without Lua's traceback.
pub(crate) fn cause(error: &mlua::Error) -> String {
    match error {
        mlua::Error::CallbackError { cause: inner, .. } => cause(inner),
        mlua::Error::MemoryError(_) => format!("stopped at {} MB of memory", limits::LUA_BYTES >> 20),
        mlua::Error::SyntaxError { message, .. } | mlua::Error::RuntimeError(message) => {
            message.lines().next().unwrap_or_default().replacen("line:", "line ", 1)
        }
        other => other.to_string(),
    }
}

/// The numbers in the table that a constants file returns.
pub(crate) fn constants(code: &str) -> Result<Vec<(String, f64)>, String> {
    let run = || -> mlua::Result<Vec<(String, f64)>> {
        let sandbox = Sandbox::new()?;
        let table: Table = sandbox.compile(code)?.call(())?;
        let number = |value: Value| value.as_f64().or(value.as_i32().map(f64::from));
        Ok(table.pairs::<String, Value>().flatten().filter_map(|(name, value)| Some((name, number(value)?))).collect())
    };
    run().map_err(|error| cause(&error))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn insert_and_remove_shift_a_list_as_luas_own_do() {
        let code = "local t = {2} table.insert(t, 4) table.insert(t, 1, 1) table.insert(t, 3, 3)
        local second, last = table.remove(t, 2), table.remove(t)
        return { digits = tonumber(table.concat(t) .. second .. last), none = select('#', table.remove({})) }";
        let mut numbers = constants(code).unwrap();
        numbers.sort_by(|a, b| a.0.cmp(&b.0));
        assert_eq!(numbers, [("digits".to_owned(), 1324.0), ("none".to_owned(), 0.0)]);
    }

    #[test]
    fn a_loop_of_few_but_heavy_instructions_is_stopped() {
        let code = "local s = 'x' for _ = 1, 21 do s = s .. s end local t = s .. 'y' while true do local _ = s < t end";
        assert!(constants(code).unwrap_err().starts_with("stopped after"));
    }
}
