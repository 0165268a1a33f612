//! The calls of the Lua module `pilot` that list the outfits which switch on and off, and that switch them.

use super::{
    equipment::{SlotKey, slot},
    prelude::*,
};
use crate::model::script::cue::CueTarget;

/// The Lua instructions that a script is charged for switching an outfit, which recalculates the ship's figures.
const COST_OF_SWITCHING: u32 = 500;

pub(super) fn install(pilot: &Module) -> Result<()> {
    pilot.add("actives", actives)?;
    pilot.add("outfitToggle", toggle)?;
    pilot.add("outfitReady", |lua, (id, key)| {
        let Some(slot) = slot(lua, id, key)? else { return Ok(false) };
        let mut host = host(lua);
        let pilot = host.pilot(id)?;
        let is_resting = pilot.part(Place::Slot(slot)).and_then(|part| part.gun).is_some_and(|gun| gun.timer > 0.0);
        Ok(pilot.fitted.outfit_at(Place::Slot(slot)).is_some() && !is_resting && state(pilot, slot).0 == State::Off)
    })
}

/// The state of the outfit in `slot`, and the share of that state which is left.
fn state(pilot: &mut Pilot, slot: SlotId) -> (State, f64) {
    let (place, fitted) = (Place::Slot(slot), pilot.fitted.clone());
    let Some(switch) = fitted.outfit_at(place).and_then(|outfit| fitted.plain_switch(place, outfit)) else {
        return (fitted.tuning.state(place), pilot.instance(place).map_or(0.0, |instance| instance.progress));
    };
    match pilot.part(place).map(|part| (part.state, part.timer)) {
        Some((State::Cooldown, left)) => (State::Cooldown, left / switch.cooldown),
        Some((state, left)) => (state, if left.is_finite() { left / switch.duration } else { 1.0 }),
        None => (if fitted.tuning.on.contains(&slot) { State::On } else { State::Off }, 1.0),
    }
}

fn actives(lua: &Lua, id: PilotId) -> Result<Vec<Table>> {
    let fitted = fitted(lua, id)?;
    spend_on(lua, 10 * fitted.slots.len())?;
    let mut rows = Vec::new();
    for (slot, number) in fitted.slots.iter().zip(1_usize..) {
        let (place, Some(outfit)) = (Place::Slot(slot.id()), &slot.outfit) else { continue };
        let by_script = fitted.tuning.scripted.get(&place).is_some_and(|setting| setting.is_switched);
        if !by_script && fitted.plain_switch(place, outfit).is_none() {
            continue;
        }
        let (state, left) = state(host(lua).pilot(id)?, slot.id());
        let row = lua.create_table_from([("name", outfit.name.as_str()), ("state", state.name())])?;
        row.raw_set("outfit", OutfitRef(outfit.clone()))?;
        row.raw_set("slot", number)?;
        row.raw_set("active", state == State::On)?;
        match state {
            State::Off => {}
            State::On => row.raw_set("duration", left)?,
            State::Warmup | State::Cooldown => row.raw_set(state.name(), left)?,
        }
        rows.push(row);
    }
    Ok(rows)
}

/// Switches an outfit on from `Off`, or off from `On`, and returns whether it agreed.
fn toggle(lua: &Lua, (id, key, on): (PilotId, SlotKey, bool)) -> Result<bool> {
    lua::spend(lua, COST_OF_SWITCHING)?;
    let Some(slot) = slot(lua, id, key)? else { return Ok(false) };
    let (place, mut host) = (Place::Slot(slot), host(lua));
    let pilot = host.pilot(id)?;
    let [from, to] = if on { [State::Off, State::On] } else { [State::On, State::Off] };
    if pilot.vitals.is_disabled() || pilot.facts.is_cooling || state(pilot, slot).0 != from {
        return Ok(false);
    }
    if pilot.fitted.outfit_at(place).and_then(|outfit| pilot.fitted.plain_switch(place, outfit)).is_none() {
        drop(host);
        return Ok(CueTarget::new(lua, id).press(place));
    }
    pilot.part(place).into_iter().for_each(|part| part.state = to);
    host.actions.push(ScriptAction::Switch { pilot: id, slot, on });
    Ok(true)
}
