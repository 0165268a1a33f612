//! The calls of the Lua module `pilot` that add ships to the scene and take them out.
//!
//! A new pilot exists for scripts at once. The simulation, if there is one, builds it on taking the pilots back.

use std::f64::consts::TAU;

use super::{dice::roll, faction, orders, prelude::*, refit, surroundings::find};
use crate::model::script::{PilotFacts, call, handles::clipped, outfits};

/// The Lua instructions that a script is charged for a new pilot, besides those of that pilot's own scripts.
const COST_OF_A_PILOT: u32 = 20_000;

pub(super) fn install(pilot: &Module) -> Result<()> {
    pilot.add("add", add)?;
    pilot.add("clone", clone)?;
    pilot.add("rm", remove)?;
    pilot.add("explode", |lua, id| remove(lua, id).map(|()| true))?;
    pilot.on_pilot("kill", |pilot, ()| kill(pilot))?;
    pilot.add("get", |lua, (factions, with_disabled): (Option<Either<Vec<FactionRef>, FactionRef>>, bool)| {
        let factions = factions.map(|given| match given {
            Either::Left(list) => list,
            Either::Right(one) => vec![one],
        });
        find(lua, |_, pilot| {
            let is_member = factions.as_ref().is_none_or(|wanted| wanted.contains(&faction::of_pilot(pilot)));
            is_member && (with_disabled || !pilot.vitals.is_disabled())
        })
    })
}

/// The arguments of `add`: the ship, its faction, its place, its name, and a table of options.
type Addition = (ShipRef, FactionRef, Value, Option<mlua::LuaString>, Option<Table>);

fn add(lua: &Lua, (ShipRef(ship), faction, place, name, options): Addition) -> Result<PilotId> {
    let options = options.map_or_else(|| lua.create_table(), Ok)?;
    let Ok(place) = lua.unpack::<Vector>(place) else {
        return Err(Stop::Lack("pilot.add from a planet or a jump point".to_owned()).into());
    };
    let any = host(lua).pilots.values().next().map(|pilot| pilot.fitted.clone());
    let mut fitted = any.ok_or_else(|| Stop::Lack("pilot.add with no scene".to_owned()))?.sibling(&ship);
    if options.raw_get("naked")? {
        let spare: Vec<SlotId> = fitted.slots.iter().filter(|slot| refit::is_spare(slot)).map(|it| it.id()).collect();
        spare.into_iter().for_each(|slot| outfits::put(&mut fitted, slot, None));
    }
    let intrinsics: Vec<OutfitRef> = options.raw_get::<Option<_>>("intrinsics")?.unwrap_or_default();
    fitted.intrinsics.extend(intrinsics.into_iter().take(limits::SLOTS).map(|outfit| outfit.0));

    let mut new = Pilot::at_rest(Arc::new(fitted));
    new.facts.side = faction::side(lua, &faction)?;
    (new.motion.position, new.motion.heading) = (place.finite()?, TAU * roll(lua, fastrand::Rng::f64));
    (new.conduct.name, new.conduct.faction) = (name.as_ref().map(clipped), Some(faction.0));
    new.conduct.set(Flag::Passive, options.raw_get::<Option<String>>("ai")?.is_some_and(|ai| orders::is_passive(&ai)));
    let id = enlist(lua, new)?;
    if options.raw_get("stealth")? {
        orders::try_stealth(lua, id)?;
    }
    Ok(id)
}

/// A new pilot with the outfits, motion, health and intrinsic stats of another. Its scripts start afresh.
fn clone(lua: &Lua, original: PilotId) -> Result<PilotId> {
    let (new, levels, intrinsic) = {
        let mut host = host(lua);
        let old = host.pilot(original)?;
        let mut new = Pilot::at_rest(old.fitted.clone());
        (new.motion, new.facts.side, new.facts.size) = (old.motion, old.facts.side, old.facts.size);
        (new.conduct.name, new.conduct.faction) = (old.conduct.name.clone(), old.conduct.faction.clone());
        (new, old.levels(), old.fitted.tuning.intrinsic.clone())
    };
    let id = enlist(lua, new)?;
    let mut host = host(lua);
    let new = host.pilot(id)?;
    let tuning = new.tune();
    (tuning.intrinsic, tuning.on) = (intrinsic, Vec::new());
    new.rescale_from(&levels);
    Ok(id)
}

/// Puts `new` in the scene, and starts its scripts.
fn enlist(lua: &Lua, mut new: Pilot) -> Result<PilotId> {
    lua::spend(lua, COST_OF_A_PILOT)?;
    new.dice = roll(lua, fastrand::Rng::fork);
    let mut host = host(lua);
    let added = host.pilots.iter().filter(|(id, pilot)| id.added_as().is_some() && pilot.exists());
    if added.count() >= limits::ADDED_PILOTS {
        return Err(Stop::Limit(format!("stopped at {} added pilots", limits::ADDED_PILOTS)).into());
    }
    // What a pilot with no side adds has none either, so that it cannot change the flight of the others.
    let maker = host.caller().pilot;
    let is_apart = maker.and_then(|maker| host.pilots.get(&maker)).is_some_and(|maker| maker.facts.side.is_none());
    new.facts = PilotFacts { is_player: false, maker, side: new.facts.side.filter(|_| !is_apart), ..new.facts };
    let id = host.enlist(new);
    drop(host);
    outfits::start(lua, id);
    Ok(id)
}

fn kill(pilot: &mut Pilot) {
    (pilot.vitals.armour, pilot.running.is_health_set) = (0.0, true);
}

/// Takes an added pilot or a fighter out quietly. Any other belongs to the scene, so it is destroyed instead.
fn remove(lua: &Lua, id: PilotId) -> Result<()> {
    let mut host = host(lua);
    let Some(pilot) = host.pilots.get_mut(&id).filter(|pilot| !pilot.conduct.has(Flag::Removed)) else { return Ok(()) };
    if id.added_as().is_none() && pilot.facts.carrier.is_none() {
        kill(pilot);
        return Ok(());
    }
    pilot.conduct.set(Flag::Removed, true);
    drop(host);
    call::on_outfits(lua, id, Hook::Cleanup, &[]);
    call::at(lua, id, Place::Hull, Hook::Cleanup, Vec::new());
    Ok(())
}
