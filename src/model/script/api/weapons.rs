//! The calls that fire a weapon from a script, or tell of one: a slot's `mount`, `munition` and `shoot`, and an
//! outfit's `weapstats`.

use glam::DVec2;
use mlua::{IntoLuaMulti, MultiValue};

use super::prelude::*;
use crate::{
    data::naev::Guidance,
    model::{
        fitting::Modifiers,
        flight::{GunState, aim},
        script::{Mark, Munition, MunitionId},
    },
};

/// The Lua instructions that a script is charged for a shot. This limits it to 200 shots a second.
const COST_OF_A_SHOT: u32 = 5000;

pub(super) fn install(po: &Module, outfit: &Module) -> Result<()> {
    po.add("mount", |lua, po: SlotRef| Ok(Vector(muzzle(host(lua).pilot(po.pilot)?, po.place))))?;
    po.add("munition", munition)?;
    po.add("shoot", shoot)?;
    outfit.add("weapstats", weapon_stats)
}

/// Where the outfit in `place` fires from. That is the ship's centre unless the place is a weapon slot.
fn muzzle(pilot: &Pilot, place: Place) -> DVec2 {
    let Fitted { ship, rules, .. } = &*pilot.fitted;
    let Place::Slot(SlotId { kind: SlotKind::Weapon, index }) = place else { return pilot.motion.position };
    let built = pilot.blueprint.as_ref().and_then(|blueprint| Some(blueprint.mounts.get(index)?.anchor));
    let written = || Some(Anchor::Weapon(ship.weapon_slots().nth(index)?.mount, rules.projection, None));
    let offset = built.or_else(written).map(|anchor| anchor.offset(Attitude::level(pilot.motion.heading)));
    pilot.motion.position + offset.unwrap_or_default() / DVec2::new(1.0, rules.world_squash)
}

/// The arguments of `munition`: the slot, the shooter, the weapon, the target, the shot's direction, position and
/// velocity, and whether to keep that direction rather than lead the target.
type Shot = (SlotRef, PilotId, Option<OutfitRef>, Option<Mark>, Option<Finite>, Option<Vector>, Option<Vector>, bool);

fn munition(
    lua: &Lua,
    (po, shooter, outfit, mark, direction, position, velocity, is_unaimed): Shot,
) -> Result<MunitionId> {
    lua::spend(lua, COST_OF_A_SHOT)?;
    let outfit = outfit.map_or_else(|| po.outfit(lua), |outfit| Ok(outfit.0))?;
    let unit = angle_unit(lua);
    let mut host = host(lua);
    let pilot = host.pilot(shooter)?;
    let weapon = pilot.fitted.libraries.whole.definitions.weapon_under(&outfit, &pilot.fitted.rules);
    let Some(weapon) = weapon.filter(|weapon| matches!(weapon.kind, WeaponKind::Bolt | WeaponKind::Launcher)) else {
        return Err(mlua::Error::runtime(format!("{} is no bolt weapon or launcher", quoted(&outfit.name))));
    };
    let (own, side, rules) = (pilot.motion, pilot.facts.side, pilot.fitted.rules);
    let rating = weapon.rated(&pilot.figures.modifiers, &rules);
    let mut start = Motion {
        position: position.map_or(Ok(own.position), Vector::finite)?,
        velocity: velocity.map_or(Ok(own.velocity), Vector::finite)?,
        heading: or(direction, own.heading / unit) * unit,
    };
    if let Some(mark) = mark.filter(|_| !is_unaimed).and_then(|mark| host.motion_of(mark)) {
        let lead = aim::lead(mark.position - start.position, mark.velocity - start.velocity, rating.speed);
        start.heading = aim::within(start.heading, rating.swivel, lead.to_angle());
    }
    let target = if let Some(Mark::Pilot(target)) = mark { Some(target) } else { None };
    let munition = MunitionId(PilotId::FIRST_ADDED + host.munitions_added);
    host.munitions_added += 1;
    let motion = Motion { velocity: start.velocity + start.forward() * rating.speed, ..start };
    let is_hittable = weapon.round.armour > 0.0 && rules.blasts;
    let shot =
        Munition { outfit: Some(outfit.clone()), motion, parent: shooter, target, side, strength: 1.0, is_hittable };
    host.munitions.insert(munition, shot);
    host.actions.push(ScriptAction::Launch { shooter, place: po.place, outfit, target, start, munition });
    Ok(munition)
}

/// Fires the slot's gun in the next step, and returns true, if it is ready and the ship has the energy. With
/// `takes_turns` it also waits for its turn among the ship's guns of its kind.
fn shoot(lua: &Lua, (po, _, mark, takes_turns): (SlotRef, PilotId, Option<Mark>, bool)) -> Result<bool> {
    let mut host = host(lua);
    let pilot = host.pilot(po.pilot)?;
    let fitted = pilot.fitted.clone();
    let Some((slot, weapon)) = fitted.slots.iter().find_map(|slot| {
        slot.weapon.as_ref().filter(|_| Place::Slot(slot.id()) == po.place).map(|weapon| (slot, weapon))
    }) else {
        return Err(mlua::Error::runtime("only a weapon can shoot"));
    };
    let is_twin = |other| fitted.slot(other).is_some_and(|other| other.wanted == slot.wanted);
    let twins = pilot.parts.iter().filter_map(|part| Some((part.slot, part.gun.as_ref()?)));
    let is_turn = !takes_turns || GunState::next_of(twins.filter(|twin| is_twin(twin.0)), weapon) == Some(slot.id());
    let (energy, can_act) = (pilot.energy, !pilot.vitals.is_disabled() && !pilot.facts.is_cooling);
    let gun = pilot.part(po.place).and_then(|part| part.gun.as_mut());
    let Some(gun) = gun.filter(|gun| can_act && is_turn && gun.is_ready(weapon) && energy >= gun.rating.energy) else {
        return Ok(false);
    };
    gun.timer = gun.rating.delay;
    host.actions.push(ScriptAction::Shoot { shooter: po.pilot, slot: slot.id(), mark });
    Ok(true)
}

/// A weapon's figures, with a pilot's stats if one is given. As in the game, the damage is the mean of that to shields
/// and that to armour, a volley counts as one shot, and the range is the outfit's own.
fn weapon_stats(lua: &Lua, (OutfitRef(outfit), pilot): (OutfitRef, Option<PilotId>)) -> Result<MultiValue> {
    let (library, rules) = library_and_rules(lua)?;
    let Some(weapon) = library.definitions.weapon_under(&outfit, &rules) else { return Ok(MultiValue::new()) };
    let plain = weapon.rated(&Modifiers::of_terms(&[], rules.stacking), &rules);
    let rating = match pilot {
        Some(id) => weapon.rated(&host(lua).pilot(id)?.figures.modifiers, &rules),
        None => plain,
    };
    let (damage, cadence) = (&weapon.round.damage, rating.cadence(weapon.kind));
    let kind = library.definitions.damage_type(&damage.kind);
    let rate = cadence * rating.damage * kind.shield.midpoint(kind.armour);
    let is_per_shot = rules.weapstats_in_table && weapon.kind != WeaponKind::Beam;
    let all = [
        ("dps", rate * damage.physical),
        ("disable", rate * damage.disable),
        ("eps", rating.energy * if is_per_shot { 1.0 } else { cadence }),
        ("range", plain.useful_range(&weapon)),
        ("trackmin", weapon.signatures.0),
        ("trackmax", weapon.signatures.1),
        ("lockon", weapon.lockon),
        ("iflockon", weapon.round.steer_after),
    ];
    let numbers = all.into_iter().take(match weapon.kind {
        WeaponKind::Beam => 4,
        WeaponKind::Bolt | WeaponKind::Bay => 6,
        WeaponKind::Launcher => 8,
    });
    let is_guided = (weapon.kind == WeaponKind::Launcher).then_some(weapon.round.guidance != Guidance::Unguided);
    if rules.weapstats_in_table {
        let table = lua.create_table_from(numbers)?;
        table.raw_set("guided", is_guided)?;
        return table.into_lua_multi(lua);
    }
    Ok(numbers.map(|(_, number)| Value::Number(number)).chain(is_guided.map(Value::Boolean)).collect())
}
