//! The calls that read and change the heat of a hull or an outfit, in the eras that have heat.

use super::prelude::*;
use crate::model::flight::heat::{AMBIENT, Body};

pub(super) fn install(pilot: &Module, po: &Module, outfit: &Module) -> Result<()> {
    outfit.add("heatFor", |_, (OutfitRef(outfit), Finite(pulses))| {
        Ok(Body::outfit(outfit.mass()).heat_to_overheat() / pulses)
    })?;
    po.add("heat", |lua, (po, in_kelvin): (SlotRef, bool)| {
        let body = change(lua, po, |_| ())?;
        Ok(if in_kelvin { body.temperature } else { 1.0 - body.gauge().min(1.0) })
    })?;
    po.add("heatup", |lua, (po, Finite(heat))| change(lua, po, |body| body.warm(heat)).map(drop))?;
    pilot.on_pilot("temp", |pilot, ()| pilot.facts.temperature)?;
    pilot.add("setTemp", |lua, (id, Finite(kelvin), spares_outfits): (PilotId, _, bool)| {
        let kelvin = kelvin.clamp(AMBIENT, HOTTEST);
        host(lua).pilot(id)?.facts.temperature = kelvin;
        lua::spend(lua, COST_OF_HEATING)?;
        host(lua).actions.push(ScriptAction::Heat { pilot: id, place: Place::Hull, kelvin });
        for (place, _) in fitted(lua, id)?.places().filter(|_| !spares_outfits) {
            change(lua, SlotRef { pilot: id, place }, |body| body.temperature = kelvin)?;
        }
        Ok(())
    })
}

/// The most kelvin that a script can bring anything to. Far above it, a step of radiation would overshoot.
const HOTTEST: f64 = 10_000.0;
/// The Lua instructions that a script is charged for each change that the simulation must hear of.
const COST_OF_HEATING: u32 = 100;

/// Applies `act` to the heat of an outfit, and returns the result.
fn change(lua: &Lua, po: SlotRef, act: impl FnOnce(&mut Body)) -> Result<Body> {
    lua::spend(lua, COST_OF_HEATING)?;
    let mut host = host(lua);
    let pilot = host.pilot(po.pilot)?;
    let cold = Body::outfit(pilot.fitted.outfit_at(po.place).map_or(0.0, |outfit| outfit.mass()));
    let apply = |body: &mut Body| {
        act(body);
        body.temperature = body.temperature.min(HOTTEST);
        *body
    };
    let Some(part) = pilot.part(po.place) else {
        return Ok(pilot.instance(po.place).map_or(cold, |instance| apply(instance.heat.get_or_insert(cold))));
    };
    let body = apply(&mut part.heat);
    host.actions.push(ScriptAction::Heat { pilot: po.pilot, place: po.place, kelvin: body.temperature });
    Ok(body)
}
