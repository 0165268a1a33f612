//! Starts the scripts of a ship and its outfits, and adds or removes an outfit when a script asks.

use std::{collections::VecDeque, time::Instant};

use super::{call, load, pilot::ScriptState, prelude::*};
use crate::{
    data::naev::Purpose,
    model::fitting::{Setting, Tuning},
};

/// Forgets what the ship's scripts have done so far, and runs the hooks of fitting and take-off in the game's order.
pub(super) fn start(lua: &Lua, id: PilotId) {
    load::forget_replaced(lua);
    let outer_deadline = host(lua).deadline;
    let owners: Vec<(Place, Owner)> = {
        let mut host = host(lua);
        host.deadline.get_or_insert(Instant::now() + limits::LUA_START);
        let pilot = host.pilots.get_mut(&id).expect("it was lent");
        pilot.running = ScriptState { is_refitted: true, is_starting: true, ..ScriptState::default() };
        // Undo what scripts did before, so that a restarted ship begins as its files define it.
        let tuning = pilot.tune();
        *tuning = Tuning { on: std::mem::take(&mut tuning.on), ..Tuning::default() };
        let fitted = Arc::make_mut(&mut pilot.fitted);
        let granted = std::mem::take(&mut fitted.script_report().granted);
        fitted.intrinsics.truncate(fitted.intrinsics.len() - granted);
        for slot in std::mem::take(&mut fitted.script_report().additions) {
            put(fitted, slot, None);
        }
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
    let mut host = host(lua);
    host.deadline = outer_deadline;
    host.pilot(id).expect("it was lent").running.is_starting = false;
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
        heat: None,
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

/// The Lua instructions that a script is charged for a change of outfit, which recalculates the ship's figures.
const COST_OF_A_CHANGE: u32 = 500;

/// Puts `outfit` in a slot, or empties it, and runs no hook.
pub(super) fn put(fitted: &mut Fitted, id: SlotId, outfit: Option<&Arc<Outfit>>) {
    let weapon = outfit.and_then(|outfit| fitted.libraries.whole.definitions.weapon_under(outfit, &fitted.rules));
    if let Some(slot) = fitted.slots.iter_mut().find(|slot| slot.id() == id) {
        slot.wanted = outfit.map(|outfit| outfit.name.value.clone());
        (slot.outfit, slot.weapon) = (outfit.cloned(), weapon.map(Arc::new));
    }
}

/// Changes what is in a slot, and forgets the script that was there.
fn exchange(pilot: &mut Pilot, slot: SlotId, outfit: Option<&Arc<Outfit>>) {
    put(Arc::make_mut(&mut pilot.fitted), slot, outfit);
    pilot.running.instances.retain(|instance| instance.place != Place::Slot(slot));
    pilot.running.is_refitted = true;
    pilot.parts.retain(|part| part.slot != slot);
    pilot.tune().scripted.remove(&Place::Slot(slot));
    pilot.recalculate();
}

/// Empties a slot for a script. Returns whether there was anything in it.
pub(super) fn remove_outfit(lua: &Lua, id: PilotId, slot: SlotId) -> mlua::Result<bool> {
    let place = Place::Slot(slot);
    let Some(outfit) = host(lua).pilot(id)?.fitted.outfit_at(place).cloned() else { return Ok(false) };
    lua::spend(lua, COST_OF_A_CHANGE)?;
    call::at(lua, id, place, Hook::Unfit, Vec::new());
    let mut host = host(lua);
    let why = format!("{} takes {} out", host.script().title(), quoted(&outfit.name));
    let pilot = host.pilot(id)?;
    exchange(pilot, slot, None);
    if pilot.running.is_starting {
        Arc::make_mut(&mut pilot.fitted).script_report().removals.push((slot, why));
    }
    drop(host);
    call::on_outfits(lua, id, Hook::Refit, &[]);
    Ok(true)
}

/// Puts `outfit` in a slot for a script, in place of whatever is there, and starts its own script.
pub(super) fn add_outfit(lua: &Lua, id: PilotId, slot: SlotId, outfit: &Arc<Outfit>) -> mlua::Result<()> {
    lua::spend(lua, COST_OF_A_CHANGE)?;
    let place = Place::Slot(slot);
    call::at(lua, id, place, Hook::Unfit, Vec::new());
    let before = {
        let mut host = host(lua);

        let pilot = host.pilot(id)?;
        let before = pilot.levels();
        exchange(pilot, slot, Some(outfit));
        if pilot.running.is_starting {
            Arc::make_mut(&mut pilot.fitted).script_report().additions.push(slot);
        }
        before
    };
    attach(lua, id, place, &Owner::Outfit(outfit.clone()));
    host(lua).pilot(id)?.running.instances.sort_by_key(|instance| instance.place);
    call::at(lua, id, place, Hook::Fit, Vec::new());
    call::on_outfits(lua, id, Hook::Refit, &[]);
    call::at(lua, id, place, Hook::Init, Vec::new());
    // A scripted core gives no shield or battery until its hooks have run, and the ship would lose its share of each.
    host(lua).pilot(id)?.rescale_from(&before);
    Ok(())
}

pub(super) fn add_intrinsic(lua: &Lua, id: PilotId, outfit: Arc<Outfit>) -> mlua::Result<()> {
    let place = {
        let mut host = host(lua);
        let pilot = host.pilot(id)?;
        if pilot.fitted.intrinsics.len() >= limits::SLOTS {
            return Err(Stop::Limit(format!("stopped at {} intrinsic outfits", limits::SLOTS)).into());
        }
        pilot.tune();
        pilot.running.is_refitted = true;
        let fitted = Arc::make_mut(&mut pilot.fitted);
        fitted.script_report().granted += 1;
        fitted.intrinsics.push(outfit.clone());
        Place::Intrinsic(fitted.intrinsics.len() - 1)
    };
    attach(lua, id, place, &Owner::Outfit(outfit));
    call::at(lua, id, place, Hook::Fit, Vec::new());
    call::on_outfits(lua, id, Hook::Refit, &[]);
    host(lua).recalculate_touched();
    Ok(())
}

/// Takes out the intrinsic outfit at `index`. The scripts of those after it move up a place.
pub(super) fn remove_intrinsic(lua: &Lua, id: PilotId, index: usize) -> mlua::Result<()> {
    lua::spend(lua, COST_OF_A_CHANGE)?;
    call::at(lua, id, Place::Intrinsic(index), Hook::Unfit, Vec::new());
    let moved = |place| match place {
        Place::Intrinsic(other) if other == index => None,
        Place::Intrinsic(other) if other > index => Some(Place::Intrinsic(other - 1)),
        place => Some(place),
    };
    {
        let mut host = host(lua);
        let pilot = host.pilot(id)?;
        // The outfit's own `onremove` may have taken it out already.
        let Some(from_end) = pilot.fitted.intrinsics.len().checked_sub(index + 1) else { return Ok(()) };
        pilot.running.instances.retain_mut(|one| moved(one.place).map(|place| one.place = place).is_some());
        pilot.running.is_refitted = true;
        let settings = std::mem::take(&mut pilot.tune().scripted).into_iter();
        pilot.tune().scripted = settings.filter_map(|(place, setting)| Some((moved(place)?, setting))).collect();
        let fitted = Arc::make_mut(&mut pilot.fitted);
        fitted.intrinsics.remove(index);
        let granted = &mut fitted.script_report().granted;
        *granted -= usize::from(from_end < *granted);
        pilot.recalculate();
    }
    call::on_outfits(lua, id, Hook::Refit, &[]);
    Ok(())
}
