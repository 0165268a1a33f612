//! The calls of the Lua module `pilot` that concern a ship's motion, health, energy and figures.

use std::f64::consts::TAU;

use super::{geometry, prelude::*};
use crate::model::{
    blueprint::Performance,
    flight::{Blow, STOPPED, collide},
};

/// The Lua instructions that a script is charged for `damage`, since each call also runs the victim's hooks.
const COST_OF_A_BLOW: u32 = 500;

/// `value` itself, or as a percentage of `full`.
fn amount(value: f64, full: f64, is_absolute: bool) -> f64 {
    match full {
        _ if is_absolute => value,
        0.0 => 0.0,
        _ => 100.0 * value / full,
    }
}

/// The opposite of [`amount`], kept within `full`.
fn level(Finite(given): Finite, full: f64, is_absolute: bool) -> f64 {
    (if is_absolute { given } else { given / 100.0 * full }).min(full).max(0.0)
}

pub(super) fn install(pilot: &Module) -> Result<()> {
    pilot.add("exists", |lua, id: PilotId| Ok(host(lua).pilots.get(&id).is_some_and(Pilot::exists)))?;
    pilot.add("id", |_, id: PilotId| Ok(id.0 as f64))?;
    pilot.on_pilot("name", |pilot, ()| pilot.name())?;

    install_motion(pilot)?;
    install_health(pilot)?;
    install_figures(pilot)
}

fn install_motion(pilot: &Module) -> Result<()> {
    pilot.on_pilot("pos", |pilot, ()| Vector(pilot.motion.position))?;
    pilot.on_pilot("vel", |pilot, ()| Vector(pilot.motion.velocity))?;
    pilot.add("dir", |lua, id| {
        let unit = angle_unit(lua);
        Ok(host(lua).pilot(id)?.motion.heading.rem_euclid(TAU) / unit)
    })?;
    pilot.add("setPos", |lua, (id, to): (_, Vector)| {
        host(lua).pilot(id)?.motion.position = to.finite()?;
        Ok(())
    })?;
    pilot.add("setVel", |lua, (id, to): (_, Vector)| {
        host(lua).pilot(id)?.motion.velocity = to.finite()?;
        Ok(())
    })?;
    pilot.add("setDir", |lua, (id, Finite(angle))| {
        let unit = angle_unit(lua);
        host(lua).pilot(id)?.motion.heading = (angle * unit).rem_euclid(TAU);
        Ok(())
    })?;
    pilot.on_pilot("isStopped", |pilot, ()| pilot.motion.velocity.length() <= STOPPED)?;
    pilot.add("knockback", knockback)
}

/// `knockback(other, elasticity)`, or `knockback(mass, velocity, position, elasticity)`.
fn knockback(lua: &Lua, (id, other, rest): (PilotId, Either<PilotId, Finite>, mlua::MultiValue)) -> Result<()> {
    let own = host(lua).pilot(id).map(|pilot| (pilot.motion, pilot.mass))?;
    let (theirs, elasticity) = match other {
        Either::Left(other) => {
            (host(lua).pilot(other).map(|pilot| (pilot.motion, pilot.mass))?, lua.unpack_multi(rest)?)
        }
        Either::Right(Finite(mass)) => {
            let (velocity, position, elasticity): (Vector, Option<Vector>, _) = lua.unpack_multi(rest)?;
            let position = position.map_or(Ok(own.0.position), Vector::finite)?;
            ((Motion { position, velocity: velocity.finite()?, heading: 0.0 }, mass), elasticity)
        }
    };
    let [own, theirs] = collide([own, theirs], or(elasticity, 1.0)).map(|velocity| Vector(velocity).finite());
    host(lua).pilot(id)?.motion.velocity = own?;
    if let Either::Left(other) = other {
        host(lua).pilot(other)?.motion.velocity = theirs?;
    }
    Ok(())
}

fn install_health(pilot: &Module) -> Result<()> {
    pilot.on_pilot("health", |pilot, is_absolute: bool| {
        let vitals = &pilot.vitals;
        let armour = amount(vitals.armour, vitals.armour_max, is_absolute);
        let shield = amount(vitals.shield, vitals.shield_max, is_absolute);
        (armour, shield, amount(vitals.stress, vitals.armour, is_absolute), vitals.is_disabled())
    })?;
    pilot.on_pilot("armour", |pilot, is_absolute| amount(pilot.vitals.armour, pilot.vitals.armour_max, is_absolute))?;
    pilot.on_pilot("shield", |pilot, is_absolute: bool| match pilot.vitals.shield_max {
        0.0 if !is_absolute => 100.0,
        full => amount(pilot.vitals.shield, full, is_absolute),
    })?;
    pilot.on_pilot("stress", |pilot, is_absolute| amount(pilot.vitals.stress, pilot.vitals.armour, is_absolute))?;
    pilot.on_pilot("disabled", |pilot, ()| pilot.vitals.is_disabled())?;
    pilot.on_pilot("setDisable", |pilot, recovers: bool| {
        pilot.set_health([pilot.vitals.armour, 0.0, pilot.vitals.armour]);
        pilot.conduct.set(Flag::StaysDisabled, !recovers);
    })?;
    pilot.alias("disable", "setDisable")?;
    for (name, is_absolute) in [("setHealth", false), ("setHealthAbs", true)] {
        type Levels = (Option<Finite>, Option<Finite>, Option<Finite>);
        pilot.on_pilot(name, move |pilot, (armour, shield, stress): Levels| {
            let vitals = pilot.vitals;
            let armour = armour.map_or(vitals.armour, |given| level(given, vitals.armour_max, is_absolute));
            let shield = shield.map_or(vitals.shield, |given| level(given, vitals.shield_max, is_absolute));
            let kept = if is_absolute { vitals.stress } else { 0.0 };
            let stress = stress.map_or(kept, |given| level(given, armour, is_absolute));
            pilot.set_health([armour, shield, stress]);
        })?;
    }
    pilot.on_pilot("addHealth", |pilot, (armour, shield): (Option<Finite>, Option<Finite>)| {
        let vitals = &mut pilot.vitals;
        vitals.armour = level(Finite(vitals.armour + or(armour, 0.0)), vitals.armour_max, true);
        vitals.shield = level(Finite(vitals.shield + or(shield, 0.0)), vitals.shield_max, true);
        pilot.running.is_health_set = true;
    })?;
    pilot.add("damage", damage)?;
    pilot.on_pilot("energy", |pilot, is_absolute| amount(pilot.energy, pilot.energy_max(), is_absolute))?;
    pilot.on_pilot("setEnergy", |pilot, (given, is_absolute)| {
        pilot.energy = level(given, pilot.energy_max(), is_absolute);
        pilot.running.is_energy_set = true;
    })?;
    pilot.on_pilot("addEnergy", |pilot, Finite(gain)| {
        pilot.energy = level(Finite(pilot.energy + gain), pilot.energy_max(), true);
        pilot.running.is_energy_set = true;
    })?;
    pilot.on_pilot("fuel", |pilot, ()| fuel(pilot))?;
    pilot.on_pilot("setFuel", |pilot, given: Either<Finite, bool>| {
        let full = pilot.figures[Figure::FuelMax];
        let given = match given {
            Either::Left(given) => level(given, full, true),
            Either::Right(is_full) => full * f64::from(u8::from(is_full)),
        };
        pilot.running.fuel_spent = full - given;
        given
    })
}

fn fuel(pilot: &Pilot) -> f64 {
    (pilot.figures[Figure::FuelMax] - pilot.running.fuel_spent).max(0.0)
}

type Damage = (PilotId, Finite, Option<Finite>, Option<Finite>, Option<String>, Option<PilotId>);

fn damage(lua: &Lua, (victim, physical, disable, penetration, kind, attacker): Damage) -> Result<f64> {
    lua::spend(lua, COST_OF_A_BLOW)?;
    let mut host = host(lua);
    let pilot = host.pilot(victim)?;
    let blow = Blow {
        physical: physical.0.max(0.0),
        disable: or(disable, 0.0).max(0.0),
        penetration: or(penetration, 0.0) / 100.0,
        kind: pilot.fitted.library().definitions.damage_type(kind.as_deref().unwrap_or("raw")),
        ..Blow::default()
    };
    if pilot.vitals.is_dead() || !pilot.conduct.can_be_hit() || blow.total() == 0.0 {
        return Ok(0.0);
    }
    let defences = Performance::from(&*pilot.figures).defences;
    let harm = pilot.vitals.hit(&blow, &defences, pilot.mass, pilot.facts.side == Some(true));
    pilot.conduct.protect(&mut pilot.vitals, &defences, pilot.mass);
    pilot.running.is_health_set = true;
    host.actions.push(ScriptAction::Wound { victim, attacker, harm });
    Ok(harm.lost() + harm.disable)
}

fn install_figures(pilot: &Module) -> Result<()> {
    pilot.add("stats", |lua, id| figures(lua, host(lua).pilot(id)?))?;
    pilot.on_pilot("calcStats", |pilot, ()| pilot.recalculate())?;
    pilot.on_pilot("mass", |pilot, ()| pilot.mass)?;
    for (name, figure) in [("accel", Figure::Thrust), ("speed", Figure::Speed), ("speedMax", Figure::SpeedMax)] {
        pilot.on_pilot(name, move |pilot, ()| pilot.figures[figure])?;
    }
    pilot.on_pilot("turn", |pilot, ()| pilot.figures[Figure::Turn].to_radians())?;
    pilot.on_pilot("cargoFree", |pilot, ()| pilot.figures[Figure::CargoCapacity] - pilot.figures.cargo)?;
    for (name, figure) in
        [("signature", Figure::Signature), ("detectedDistance", Figure::Detection), ("stealthRange", Figure::Stealth)]
    {
        pilot.on_pilot(name, move |pilot, ()| pilot.figures[figure])?;
    }
    pilot.alias("evasion", "signature")?;
    pilot.alias("thrust", "accel")?;
    pilot.on_pilot("points", |pilot, ()| pilot.fitted.ship.number(Hull::Points))?;
    pilot.on_pilot("worth", |pilot, ()| pilot.figures[Figure::PriceFitted])?;
    pilot.on_pilot("spaceworthy", |pilot, ()| {
        let faults: Vec<String> = pilot.figures.faults.iter().map(ToString::to_string).collect();
        (faults.is_empty(), faults.join("\n"))
    })?;
    pilot.add("radius", |lua, id| Ok(geometry::RADIUS * geometry::width_of(lua, id)?))
}

/// What `stats` gives, by key. Of two with one key, the later counts.
pub(in crate::model::script) fn listed_figures(pilot: &Pilot) -> impl DoubleEndedIterator<Item = (&'static str, f64)> {
    let figures = &pilot.figures;
    let own = [
        ("accel", figures[Figure::Thrust]),
        ("fuel", fuel(pilot)),
        ("absorb", figures[Figure::Absorb] * pilot.fitted.rules.script_full_absorb),
        ("dmg_absorb", figures[Figure::Absorb]),
        ("ew_evasion", figures[Figure::Signature]),
        ("mass", pilot.mass),
    ];
    let known = Figure::all().filter(|figure| !figure.is_of_barrage());
    known.map(|figure| (figure.key(), figures[figure])).chain(own)
}

fn figures(lua: &Lua, pilot: &Pilot) -> Result<Table> {
    let table = lua.create_table_from(listed_figures(pilot))?;
    let lacking = lua.create_function(|_, (_, name): (Value, Option<String>)| match name {
        Some(name) if name.starts_with("ew_") => Err(Stop::Lack(format!("the figure {name}")).into()),
        _ => Ok(Value::Nil),
    })?;
    table.set_metatable(Some(lua.create_table_from([("__index", lacking)])?))?;
    Ok(table)
}
