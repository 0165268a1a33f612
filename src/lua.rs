//! Lua from data files, run with no access to files or the system, and in bounded time and memory.

use std::sync::{
    Arc,
    atomic::{AtomicU32, Ordering},
};

use mlua::{HookTriggers, Lua, LuaOptions, StdLib, Table, Value, VmState, chunk::ChunkMode};

const MEMORY_BYTES: usize = 8 << 20;
const INSTRUCTIONS: u32 = 1_000_000;
const INSTRUCTIONS_PER_CHECK: u32 = 1000;

/// All that a script can reach. `pcall` and coroutines are left out because they could catch the
/// error that stops a loop, and pattern matching because one call can run for ever.
const ALLOWED: &str = "return {
    assert = assert, error = error, ipairs = ipairs, next = next, pairs = pairs, select = select,
    tonumber = tonumber, tostring = tostring, type = type, unpack = unpack, math = math,
    table = { concat = table.concat, insert = table.insert, remove = table.remove },
}";

pub(crate) struct Sandbox {
    pub lua: Lua,
    pub globals: Table,
}

impl Sandbox {
    pub fn new() -> mlua::Result<Self> {
        let lua = Lua::new_with(StdLib::MATH | StdLib::TABLE, LuaOptions::new())?;
        lua.set_memory_limit(MEMORY_BYTES)?;
        let globals = lua.load(ALLOWED).eval()?;
        let spent = Arc::new(AtomicU32::new(0));
        lua.set_hook(HookTriggers::new().every_nth_instruction(INSTRUCTIONS_PER_CHECK), move |_, _| {
            if spent.fetch_add(INSTRUCTIONS_PER_CHECK, Ordering::Relaxed) < INSTRUCTIONS {
                Ok(VmState::Continue)
            } else {
                Err(mlua::Error::runtime(format!("stopped after {INSTRUCTIONS} instructions")))
            }
        })?;
        Ok(Self { lua, globals })
    }

    pub fn compile(&self, code: &str) -> mlua::Result<mlua::Function> {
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
        mlua::Error::MemoryError(_) => format!("stopped at {} MB of memory", MEMORY_BYTES >> 20),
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
