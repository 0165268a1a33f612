//! Adds effects to a pilot and removes them, and runs the effects' own hooks.

use super::{call, load, prelude::*};
use crate::{data::naev::Effect, model::fitting::ActiveEffect};

/// Adds an effect. It replaces one with the same `overwrite` tag unless that has priority, or is a better copy of it.
pub(super) fn add(lua: &Lua, id: PilotId, new: ActiveEffect) -> mlua::Result<()> {
    let effect = new.effect.clone();
    let mut host = host(lua);
    let pilot = host.pilot(id)?;
    let effects = &pilot.fitted.tuning.effects;
    let gives_way = |old: &ActiveEffect| {
        effect.overwrite.is_some() && old.effect.overwrite == effect.overwrite && effect.priority <= old.effect.priority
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
    drop(host);
    match replaced {
        Some(old) if *old.name == *effect.name => run(lua, id, &effect, Hook::EffectExtended),
        other => {
            other.inspect(|old| run(lua, id, old, Hook::EffectRemoved));
            run(lua, id, &effect, Hook::EffectAdded);
        }
    }
    Ok(())
}

/// Removes the effects for which `ends` is true, given each one's index and the effect, up to `most` of them.
pub(super) fn remove(lua: &Lua, id: PilotId, most: usize, ends: impl Fn(usize, &ActiveEffect) -> bool) {
    let mut host = host(lua);
    let Ok(pilot) = host.pilot(id) else { return };
    let mut indices = 0..;
    let picked = pilot.tune().effects.extract_if(.., |active| indices.next().is_some_and(|index| ends(index, active)));
    let ended: Vec<ActiveEffect> = picked.take(most).collect();
    pilot.recalculate();
    drop(host);
    for active in ended {
        run(lua, id, &active.effect, Hook::EffectRemoved);
    }
}

fn run(lua: &Lua, id: PilotId, effect: &Arc<Effect>, hook: Hook) {
    let owner = Owner::Effect(effect.clone());
    if let Some(script) = fitted(lua, id).ok().and_then(|ship| load::script_of(lua, &owner, &ship)) {
        call::hook(lua, Caller { script, pilot: Some(id), place: None }, hook, Vec::new());
    }
}
