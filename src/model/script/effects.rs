//! Putting effects on a pilot and taking them off.

use std::sync::Arc;

use mlua::Lua;

use super::{
    Hook, PilotId,
    call::{self, Caller},
    host,
    load::{self, Owner},
};
use crate::{
    base::{limits, lua::Stop},
    data::naev::Effect,
    model::fitting::ActiveEffect,
};

pub(super) fn add(lua: &Lua, id: PilotId, new: ActiveEffect) -> mlua::Result<()> {
    let effect = new.effect.clone();
    let replaced = {
        let mut host = host(lua);
        let pilot = host.pilot(id)?;
        let effects = &pilot.fitted.tuning.effects;
        let gives_way = |old: &ActiveEffect| {
            effect.overwrite.is_some()
                && old.effect.overwrite == effect.overwrite
                && effect.priority <= old.effect.priority
        };
        let is_better = |old: &ActiveEffect| {
            let is_as_strong = (old.scale - new.scale).abs() < 1e-5;
            *old.effect.name == *effect.name && if is_as_strong { old.left > new.left } else { old.scale > new.scale }
        };
        let replaced = match effects.iter().position(gives_way) {
            Some(index) if is_better(&effects[index]) => return Ok(()),
            Some(index) => Some(std::mem::replace(&mut pilot.tune().effects[index], new).effect),
            None if effects.len() >= limits::EFFECTS => {
                return Err(Stop::Limit(format!("stopped at {} effects on one ship", limits::EFFECTS)).into());
            }
            None => {
                pilot.tune().effects.push(new);
                None
            }
        };
        pilot.recalculate();
        replaced
    };
    match replaced {
        Some(old) if *old.name == *effect.name => run(lua, id, &effect, Hook::EffectExtended),
        other => {
            other.inspect(|old| run(lua, id, old, Hook::EffectRemoved));
            run(lua, id, &effect, Hook::EffectAdded);
        }
    }
    Ok(())
}

/// Takes off at most `most` of the effects that `ends` picks by their index and themselves.
pub(super) fn remove(lua: &Lua, id: PilotId, most: usize, ends: impl Fn(usize, &ActiveEffect) -> bool) {
    let ended: Vec<ActiveEffect> = {
        let mut host = host(lua);
        let Ok(pilot) = host.pilot(id) else { return };
        let mut indices = 0..;
        let picked =
            pilot.tune().effects.extract_if(.., |active| indices.next().is_some_and(|index| ends(index, active)));
        let ended = picked.take(most).collect();
        pilot.recalculate();
        ended
    };
    for active in ended {
        run(lua, id, &active.effect, Hook::EffectRemoved);
    }
}

fn run(lua: &Lua, id: PilotId, effect: &Arc<Effect>, hook: Hook) {
    let Ok((libraries, rules)) = host(lua).pilot(id).map(|pilot| (pilot.fitted.libraries.clone(), *pilot.rules()))
    else {
        return;
    };
    if let Some(script) = load::script_of(lua, &Owner::Effect(effect.clone()), &libraries, &rules) {
        call::hook(lua, Caller { script, pilot: Some(id), place: None }, hook, Vec::new());
    }
}
