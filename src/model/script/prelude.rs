//! The names that all code which runs scripts needs.

pub(super) use mlua::{Function, IntoLua, Lua, Table, Value};

pub(super) use super::{
    conduct::{Flag, PilotId},
    hook::Hook,
    host::{Caller, Host, fitted, here, host},
    loaded::Owner,
    pilot::{Instance, Pilot, UPDATE_INTERVAL},
};
pub(super) use crate::{
    base::lua::{self, Allowance, Failure, Fault, Stop},
    model::{fitting::State, prelude::*},
};
