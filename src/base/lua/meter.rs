//! Counts what Lua spends, and stops it at its limits.

use std::time::Instant;

use mlua::{HookTriggers, Lua, VmState};

use super::Stop;
use crate::base::limits;

const INSTRUCTIONS_PER_CHECK: u32 = 100;

/// The instructions and time that one script has left. Time is limited too, because a single instruction can be slow,
/// as when it compares huge strings.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Allowance {
    instructions: f64,
    seconds: f64,
    /// How many times the usual limits it started with.
    times: u32,
}

impl Default for Allowance {
    fn default() -> Self {
        Self::times(1)
    }
}

impl Allowance {
    /// The usual limits, so many `times` over.
    pub fn times(times: u32) -> Self {
        let instructions = f64::from(limits::LUA_INSTRUCTIONS) * f64::from(times);
        Self { instructions, seconds: (limits::LUA_TIME * times).as_secs_f64(), times }
    }

    /// Gives back what a script may spend in `dt` seconds of flight.
    pub fn refill(&mut self, dt: f64) {
        let full = Self::times(self.times);
        self.instructions = (self.instructions + full.instructions * dt).min(full.instructions);
        self.seconds = (self.seconds + limits::LUA_SHARE_OF_FLIGHT * dt).min(full.seconds);
    }
}

/// The running total of the outermost call in progress. It is kept in the Lua state's app data.
struct Meter {
    left: Allowance,
    began: Instant,
    depth: usize,
    /// The [`stack_address`] at which the call began.
    stack_start: usize,
    most_bytes: usize,
}

/// Where the top of this thread's stack is. LuaJIT does not bound the stack that a script uses by recursing through a
/// library call, such as `table.sort`, or through coroutines.
fn stack_address() -> usize {
    let marker = 0_u8;
    std::hint::black_box(&raw const marker).addr()
}

pub(super) fn install(lua: &Lua) -> mlua::Result<()> {
    lua.set_global_hook(HookTriggers::new().every_nth_instruction(INSTRUCTIONS_PER_CHECK), |lua, _| {
        spend(lua, INSTRUCTIONS_PER_CHECK).map(|()| VmState::Continue)
    })
}

/// Charges the running call for some instructions, and stops it at a limit.
pub(crate) fn spend(lua: &Lua, instructions: u32) -> mlua::Result<()> {
    let Some(mut meter) = lua.app_data_mut::<Meter>() else { return Ok(()) };
    meter.left.instructions -= f64::from(instructions);
    if meter.left.instructions < 0.0 {
        Err(Stop::Limit(format!("stopped after {} instructions", limits::LUA_INSTRUCTIONS * meter.left.times)).into())
    } else if meter.began.elapsed().as_secs_f64() > meter.left.seconds {
        Err(Stop::Limit(format!("stopped after {} seconds", (limits::LUA_TIME * meter.left.times).as_secs())).into())
    } else if meter.stack_start.abs_diff(stack_address()) > limits::LUA_STACK_BYTES {
        Err(Stop::Limit("stopped for calling itself too deeply".to_owned()).into())
    } else if lua.used_memory() > meter.most_bytes {
        Err(mlua::Error::MemoryError(String::new()))
    } else {
        Ok(())
    }
}

/// Runs `call` within the limits, and deducts its cost from `allowance`. A nested call is charged to the outermost one.
pub(super) fn metered<T>(
    lua: &Lua,
    allowance: &mut Allowance,
    call: impl FnOnce() -> mlua::Result<T>,
) -> mlua::Result<T> {
    let deepen = |change: isize| {
        let mut meter = lua.app_data_mut::<Meter>()?;
        meter.depth = meter.depth.saturating_add_signed(change);
        Some(meter.depth)
    };
    if let Some(depth) = deepen(1) {
        let too_deep = || Stop::Limit(format!("stopped at {} hooks within one another", limits::LUA_DEPTH)).into();
        let result = if depth > limits::LUA_DEPTH { Err(too_deep()) } else { call() };
        deepen(-1);
        return result;
    }
    let most_bytes = (lua.used_memory() + limits::LUA_CALL_BYTES).min(limits::LUA_BYTES);
    // Where addresses pass 47 bits, as on Linux for ARM, LuaJIT allocates for itself and only `spend` holds this limit.
    let _ = lua.set_memory_limit(most_bytes);
    let stack_start = stack_address();
    lua.set_app_data(Meter { left: *allowance, began: Instant::now(), depth: 1, stack_start, most_bytes });
    let result = call();
    if let Some(Meter { left, began, .. }) = lua.remove_app_data() {
        *allowance = Allowance { seconds: left.seconds - began.elapsed().as_secs_f64(), ..left };
    }
    // Between calls only Shakedown allocates, and that must not fail for what a script has hoarded.
    let _ = lua.set_memory_limit(0);
    result
}
