//! The calls of the Lua module `pilot` that find other ships. Every ship in the scene counts as visible.

use super::prelude::*;

/// The pilots that exist and are `wanted`.
fn find(lua: &Lua, wanted: impl Fn(PilotId, &Pilot) -> bool) -> Result<Vec<PilotId>> {
    let id_if_wanted = |(&id, pilot): (&PilotId, &Pilot)| (pilot.exists() && wanted(id, pilot)).then_some(id);
    let found: Vec<PilotId> = host(lua).pilots.iter().filter_map(id_if_wanted).collect();
    lua::spend(lua, found.len().try_into().unwrap_or(u32::MAX))?;
    Ok(found)
}

/// The arguments of `getEnemies` and `getAllies`: the pilot, the distance, the centre, one that is ignored here,
/// whether to leave out disabled ships, and whether to include fighters.
type Search = (PilotId, Option<Finite>, Option<Vector>, Value, bool, bool);

fn neighbours(
    lua: &Lua,
    (id, reach, centre, _, only_able, with_fighters): Search,
    enemies: bool,
) -> Result<Vec<PilotId>> {
    let (side, own_place) = host(lua).pilot(id).map(|own| (own.facts.side, own.motion.position))?;
    let reach = Some(or(reach, -1.0)).filter(|reach| *reach >= 0.0).unwrap_or(f64::INFINITY);
    find(lua, |other, pilot| {
        let is_related = if enemies { pilot.is_enemy_of(side) } else { side.is_some() && pilot.facts.side == side };
        let is_near = pilot.motion.position.distance(centre.map_or(own_place, |centre| centre.0)) <= reach;
        let is_left_out = (only_able && pilot.vitals.is_disabled()) || (!with_fighters && pilot.facts.leader.is_some());
        other != id && is_related && is_near && !is_left_out
    })
}

pub(super) fn install(pilot: &Module) -> Result<()> {
    pilot.on_pilot("target", |pilot, ()| pilot.facts.target)?;
    pilot.on_pilot("leader", |pilot, ()| pilot.facts.leader)?;
    pilot.alias("mothership", "leader")?;
    pilot.on_pilot("side", |pilot, ()| pilot.facts.side.map_or(0, |is_players| 1 + u8::from(is_players)))?;
    pilot.add("withPlayer", |lua, id| {
        let mut host = host(lua);
        let facts = host.pilot(id)?.facts;
        let leader = facts.leader.and_then(|leader| host.pilots.get(&leader));
        Ok(facts.is_player || leader.is_some_and(|leader| leader.facts.is_player))
    })?;
    pilot.add("followers", |lua, (id, hides_fighters): (_, bool)| {
        find(lua, |_, pilot| !hides_fighters && pilot.facts.leader == Some(id))
    })?;
    pilot.add("areEnemies", |lua, (id, other)| {
        let side = host(lua).pilot(id)?.facts.side;
        Ok(host(lua).pilot(other)?.is_enemy_of(side))
    })?;
    pilot.add("getEnemies", |lua, search| neighbours(lua, search, true))?;
    pilot.alias("getHostiles", "getEnemies")?;
    pilot.add("getAllies", |lua, search| neighbours(lua, search, false))?;
    pilot.add("getVisible", |lua, (id, only_able): (PilotId, bool)| {
        find(lua, |other, pilot| other != id && !(only_able && pilot.vitals.is_disabled()))
    })?;
    pilot.add("getInrange", |lua, (centre, Finite(reach), only_able): (Either<Vector, PilotId>, _, bool)| {
        let centre = match centre {
            Either::Left(place) => place.0,
            Either::Right(id) => host(lua).pilot(id)?.motion.position,
        };
        find(lua, |_, pilot| {
            pilot.motion.position.distance(centre) <= reach && !(only_able && pilot.vitals.is_disabled())
        })
    })
}
