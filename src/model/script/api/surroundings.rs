//! The calls of the Lua module `pilot` that find other ships. No ship is too far away to be seen.

use super::{faction, prelude::*};

/// The pilots that exist and are `wanted`.
pub(super) fn find(lua: &Lua, wanted: impl Fn(PilotId, &Pilot) -> bool) -> Result<Vec<PilotId>> {
    let id_if_wanted = |(&id, pilot): (&PilotId, &Pilot)| (pilot.exists() && wanted(id, pilot)).then_some(id);
    let found: Vec<PilotId> = host(lua).pilots.iter().filter_map(id_if_wanted).collect();
    spend_on(lua, found.len())?;
    Ok(found)
}

/// The arguments of `getEnemies` and `getAllies`: a pilot or a faction, the distance, the centre, whether to include
/// enemies that cannot be targeted, whether to leave out disabled ships, and whether to include fighters.
type Search = (Either<PilotId, FactionRef>, Option<Finite>, Option<Vector>, bool, bool, bool);

fn neighbours(lua: &Lua, search: Search, enemies: bool) -> Result<Vec<PilotId>> {
    let (who, reach, centre, with_hidden, only_able, with_fighters) = search;
    let (id, side, own_place) = match who {
        Either::Left(id) => host(lua).pilot(id).map(|own| (Some(id), own.facts.side, own.motion.position))?,
        Either::Right(faction) => (None, faction::side(lua, &faction)?, Default::default()),
    };
    let reach = Some(or(reach, -1.0)).filter(|reach| *reach >= 0.0).unwrap_or(f64::INFINITY);
    find(lua, |other, pilot| {
        let is_related = if enemies { pilot.is_enemy_of(side) } else { pilot.is_ally_of(side) };
        let is_near = pilot.motion.position.distance(centre.map_or(own_place, |centre| centre.0)) <= reach;
        let is_hidden = enemies && id.is_some() && !with_hidden && !pilot.conduct.can_be_targeted();
        let is_left_out =
            (only_able && pilot.vitals.is_disabled()) || (!with_fighters && pilot.facts.carrier.is_some());
        Some(other) != id && is_related && is_near && !is_hidden && !is_left_out
    })
}

pub(super) fn install(pilot: &Module) -> Result<()> {
    pilot.add("target", |lua, id| {
        let mut host = host(lua);
        let target = host.pilot(id)?.facts.target;
        Ok(target.filter(|target| host.pilots.get(target).is_some_and(|it| !it.conduct.has(Flag::Removed))))
    })?;
    pilot.on_pilot("leader", |pilot, ()| pilot.leader())?;
    pilot.on_pilot("mothership", |pilot, ()| pilot.facts.carrier)?;
    let bay_of = |lua: &Lua, id: PilotId| -> Result<Option<(usize, Option<OutfitRef>)>> {
        let facts = host(lua).pilot(id)?.facts;
        let Some((carrier, bay)) = facts.carrier.zip(facts.bay) else { return Ok(None) };
        let slots = &fitted(lua, carrier)?.slots;
        Ok(slots.iter().position(|slot| slot.id() == bay).map(|at| (at + 1, slots[at].outfit.clone().map(OutfitRef))))
    };
    pilot.add("dockslot", move |lua, id| Ok(bay_of(lua, id)?.map(|(number, _)| number)))?;
    pilot.add("dockoutfit", move |lua, id| Ok(bay_of(lua, id)?.and_then(|(_, outfit)| outfit)))?;
    pilot.add("withPlayer", |lua, id| {
        let mut host = host(lua);
        let (is_player, leader) = host.pilot(id).map(|own| (own.facts.is_player, own.leader()))?;
        Ok(is_player || leader.and_then(|leader| host.pilots.get(&leader)).is_some_and(|it| it.facts.is_player))
    })?;
    pilot.add("followers", |lua, (id, hides_fighters): (_, bool)| {
        find(lua, |_, pilot| pilot.leader() == Some(id) && !(hides_fighters && pilot.facts.carrier.is_some()))
    })?;
    pilot.add("inrange", |lua, (_, what): (PilotId, Either<PilotId, Vector>)| {
        let is_seen = match what {
            Either::Left(other) => !host(lua).pilot(other)?.conduct.has(Flag::Stealth),
            Either::Right(_) => true,
        };
        Ok((is_seen, is_seen))
    })?;
    pilot.add("areAllies", |lua, (id, other)| {
        let side = host(lua).pilot(id)?.facts.side;
        Ok(host(lua).pilot(other)?.is_ally_of(side))
    })?;
    pilot.add("areEnemies", |lua, (id, other)| {
        let side = host(lua).pilot(id)?.facts.side;
        Ok(host(lua).pilot(other)?.is_enemy_of(side))
    })?;
    pilot.add("getEnemies", |lua, search| neighbours(lua, search, true))?;
    pilot.alias("getHostiles", "getEnemies")?;
    pilot.add("getAllies", |lua, search| neighbours(lua, search, false))?;
    pilot.add("getVisible", |lua, (id, only_able): (PilotId, bool)| {
        find(lua, |other, pilot| {
            other != id && pilot.conduct.can_be_targeted() && !(only_able && pilot.vitals.is_disabled())
        })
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
