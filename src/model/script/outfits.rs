//! Starts the scripts of a ship and its outfits, and adds or removes an outfit when a script asks during that start.

use std::{collections::VecDeque, time::Instant};

use super::{call, load, pilot::ScriptState, prelude::*};
use crate::{
    data::naev::Purpose,
    model::fitting::{Setting, Tuning},
};

/// Forgets what the ship's scripts have done so far, and runs the hooks of fitting and take-off in the game's order.
pub(super) fn start(lua: &Lua, id: PilotId) {
    load::forget_replaced(lua);
    let owners: Vec<(Place, Owner)> = {
        let mut host = host(lua);
        host.deadline = Some(Instant::now() + limits::LUA_START);
        let pilot = host.pilots.get_mut(&id).expect("it was lent");
        pilot.running = ScriptState::default();
        // Undo what scripts did before, so that a restarted ship begins as its files define it.
        let tuning = pilot.tune();
        *tuning = Tuning { on: std::mem::take(&mut tuning.on), ..Tuning::default() };
        let fitted = Arc::make_mut(&mut pilot.fitted);
        let granted = std::mem::take(&mut Arc::make_mut(&mut fitted.scripts).granted);
        fitted.intrinsics.truncate(fitted.intrinsics.len() - granted);
        let outfits = fitted.places().map(|(place, outfit)| (place, Owner::Outfit(outfit.clone())));
        [(Place::Hull, Owner::Ship(fitted.ship.clone()))].into_iter().chain(outfits).collect()
    };
    // Until its cores' scripts have run again the ship has no shield or battery, and would lose its share of each.
    let before = host(lua).pilots[&id].levels();
    let restore = || host(lua).pilot(id).expect("it was lent").restore(&before);
    for (place, owner) in &owners {
        attach(lua, id, *place, owner);
    }
    for hook in [Hook::Fit, Hook::Refit] {
        host(lua).recalculate_touched();
        call::on_outfits(lua, id, hook, &[]);
    }
    host(lua).recalculate_touched();
    restore();
    init(lua, id);
    restore();
    host(lua).deadline = None;
}

pub(super) fn init(lua: &Lua, id: PilotId) {
    call::at(lua, id, Place::Hull, Hook::Init, Vec::new());
    call::on_outfits(lua, id, Hook::Init, &[]);
}

/// Loads the script of `owner`, if it has one, and makes an instance of it in `place`.
fn attach(lua: &Lua, id: PilotId, place: Place, owner: &Owner) {
    let Some(script) = fitted(lua, id).ok().and_then(|ship| load::script_of(lua, owner, &ship)) else { return };
    let mut host = host(lua);
    let Host { scripts, pilots, .. } = &mut *host;
    let (loaded, Some(pilot)) = (scripts[&script].loaded.as_ref(), pilots.get_mut(&id)) else { return };
    let hooks = loaded.map(|loaded| loaded.hooks).unwrap_or_default();
    let has_memory = loaded.is_some()
        && (!pilot.fitted.rules.script_slips || hooks.contains(Hook::Init) || hooks.contains(Hook::Fit));
    pilot.running.instances.push(Instance {
        place,
        progress: 0.0,
        printed: VecDeque::new(),
        script,
        hooks,
        update_interval: loaded.map_or(UPDATE_INTERVAL, |loaded| loaded.update_interval),
        mem: has_memory.then(|| lua.create_registry_value(lua.create_table()?)).and_then(Result::ok),
        spfx: None,
        allowance: Allowance::default(),
    });
    if let Some(loaded) = loaded {
        let is_modification =
            matches!(owner, Owner::Outfit(outfit) if matches!(outfit.purpose, Purpose::Modification(_)));
        let is_switched = is_modification && !loaded.is_passive;
        let has_switch = is_switched && hooks.contains(Hook::Toggle);
        *pilot.setting(place) = Setting { is_switched, has_switch, ..Setting::default() };
    }
}

/// Stops the script unless the ship is being fitted, since the simulation cannot change a ship's slots in flight.
fn ensure_fitting(lua: &Lua, call: &str) -> mlua::Result<()> {
    host(lua).deadline.map(drop).ok_or_else(|| Stop::Lack(format!("{call} in flight")).into())
}

/// Empties a slot for a script. Returns whether there was anything in it.
pub(super) fn remove_outfit(lua: &Lua, id: PilotId, slot: SlotId) -> mlua::Result<bool> {
    let place = Place::Slot(slot);
    let Some(outfit) = host(lua).pilot(id)?.fitted.outfit_at(place).cloned() else { return Ok(false) };
    ensure_fitting(lua, "pilot.outfitRmSlot")?;
    let why = format!("{} takes {} out", host(lua).script().title(), quoted(&outfit.name));
    call::at(lua, id, place, Hook::Unfit, Vec::new());
    empty_slot(host(lua).pilot(id)?, slot, why);
    call::on_outfits(lua, id, Hook::Refit, &[]);
    Ok(true)
}

fn empty_slot(pilot: &mut Pilot, slot: SlotId, why: String) {
    let fitted = Arc::make_mut(&mut pilot.fitted);
    Arc::make_mut(&mut fitted.scripts).removals.push((slot, why));
    for emptied in fitted.slots.iter_mut().filter(|other| other.id() == slot) {
        (emptied.wanted, emptied.outfit, emptied.weapon) = (None, None, None);
    }
    pilot.running.instances.retain(|instance| instance.place != Place::Slot(slot));
    pilot.tune().scripted.remove(&Place::Slot(slot));
    pilot.recalculate();
}

pub(super) fn add_intrinsic(lua: &Lua, id: PilotId, outfit: Arc<Outfit>) -> mlua::Result<()> {
    ensure_fitting(lua, "pilot.outfitAddIntrinsic")?;
    let place = {
        let mut host = host(lua);
        let pilot = host.pilot(id)?;
        if pilot.fitted.intrinsics.len() >= limits::SLOTS {
            return Err(Stop::Limit(format!("stopped at {} intrinsic outfits", limits::SLOTS)).into());
        }
        pilot.tune();
        let fitted = Arc::make_mut(&mut pilot.fitted);
        Arc::make_mut(&mut fitted.scripts).granted += 1;
        fitted.intrinsics.push(outfit.clone());
        Place::Intrinsic(fitted.intrinsics.len() - 1)
    };
    attach(lua, id, place, &Owner::Outfit(outfit));
    call::at(lua, id, place, Hook::Fit, Vec::new());
    call::on_outfits(lua, id, Hook::Refit, &[]);
    host(lua).recalculate_touched();
    Ok(())
}
