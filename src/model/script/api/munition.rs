//! The Lua module `munition`: the bolts and missiles in flight.

use super::{faction, prelude::*};
use crate::model::script::{Munition, MunitionId};

/// The Lua instructions that a script is charged for a change to the shots, for which the simulation looks at each one.
const COST_OF_A_CHANGE: u32 = 500;

/// The munitions that are `wanted`, from left to right, since their numbers depend on what the scene held before.
fn find(lua: &Lua, wanted: impl Fn(&Munition) -> bool) -> Result<Vec<MunitionId>> {
    let host = host(lua);
    spend_on(lua, host.munitions.len())?;
    let mut found: Vec<_> = host.munitions.iter().filter(|(_, munition)| wanted(munition)).collect();
    let place = |munition: &Munition| munition.motion.position;
    found.sort_by(|(_, a), (_, b)| place(a).x.total_cmp(&place(b).x).then(place(a).y.total_cmp(&place(b).y)));
    Ok(found.into_iter().map(|(id, _)| *id).collect())
}

pub(super) fn install(munition: &Module) -> Result<()> {
    munition.add("exists", |lua, id: MunitionId| Ok(host(lua).munitions.contains_key(&id)))?;
    munition.add("getAll", |lua, only_hittable: bool| find(lua, |one| one.is_hittable || !only_hittable))?;
    munition.add("getInrange", |lua, (Vector(centre), Finite(reach), threatened): (_, _, Option<PilotId>)| {
        let side = threatened.map(|id| host(lua).pilot(id).map(|pilot| pilot.facts.side)).transpose()?.flatten();
        find(lua, |one| {
            let threatens =
                |id| one.parent != id && (one.target == Some(id) || one.side.zip(side).is_some_and(|(a, b)| a != b));
            one.is_hittable && one.motion.position.distance(centre) <= reach && threatened.is_none_or(threatens)
        })
    })?;
    munition.add("pos", |lua, id| Ok(Vector(host(lua).munition(id)?.motion.position)))?;
    munition.add("vel", |lua, id| Ok(Vector(host(lua).munition(id)?.motion.velocity)))?;
    munition.add("parent", |lua, id| Ok(host(lua).munition(id)?.parent))?;
    munition.add("target", |lua, id| Ok(host(lua).munition(id)?.target))?;
    munition.add("outfit", |lua, id| Ok(host(lua).munition(id)?.outfit.clone().map(OutfitRef)))?;
    munition.add("faction", |lua, id| {
        let mut host = host(lua);
        let &mut Munition { parent, side, .. } = host.munition(id)?;
        Ok(host.pilots.get(&parent).map_or_else(|| faction::of_side(side), faction::of_pilot))
    })?;
    munition.add("strength", |lua, id| Ok(host(lua).munition(id)?.strength))?;
    munition.add("strengthSet", |lua, (id, Finite(strength))| {
        lua::spend(lua, COST_OF_A_CHANGE)?;
        let mut host = host(lua);
        host.munition(id)?.strength = strength.max(0.0);
        host.actions.push(ScriptAction::SetStrength(id, strength.max(0.0)));
        Ok(())
    })?;
    munition.add("clear", |lua, ()| {
        lua::spend(lua, COST_OF_A_CHANGE)?;
        let mut host = host(lua);
        host.munitions.clear();
        host.actions.push(ScriptAction::ClearMunitions);
        Ok(())
    })
}
