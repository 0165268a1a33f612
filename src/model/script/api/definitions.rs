//! The Lua modules `outfit` and `ship`, which give scripts what the XML files define.

use super::{
    prelude::*,
    slot::{capitalised, describe},
    stats,
};
use crate::{
    data::{
        art::Body,
        naev::{Guidance, Purpose, Round},
    },
    model::fitting::FittedSlot,
};

/// All the tags as a set, or if one is `wanted`, whether it is among them.
pub(super) fn tags(lua: &Lua, tags: &[String], wanted: Option<String>) -> Result<Value> {
    match wanted {
        Some(wanted) => Ok(Value::Boolean(tags.contains(&wanted))),
        None => set_of(lua, tags.iter().map(String::as_str))?.into_lua(lua),
    }
}

pub(super) fn install_outfit(module: &Module) -> Result<()> {
    module.add("get", |_, outfit: OutfitRef| Ok(outfit))?;
    module.add("exists", |lua, name: String| {
        Ok(host(lua).library()?.definitions.outfits.get(&name).cloned().map(OutfitRef))
    })?;
    module.add("nameRaw", |_, OutfitRef(outfit)| Ok(outfit.name.value.clone()))?;
    module.alias("name", "nameRaw")?;
    module.add("type", |_, OutfitRef(outfit)| {
        Ok(outfit.type_name.clone().unwrap_or_else(|| kind(&outfit)[0].to_owned()))
    })?;
    module.add("typeBroad", |_, OutfitRef(outfit)| Ok(kind(&outfit)[1]))?;
    module.add("mass", |_, OutfitRef(outfit)| Ok(outfit.mass()))?;
    module.add("cpu", |_, OutfitRef(outfit)| Ok(outfit.cpu.as_ref().map_or(0.0, |cpu| cpu.value)))?;
    module.add("price", |_, OutfitRef(outfit)| Ok(outfit.price))?;
    module.add("limit", |_, OutfitRef(outfit)| Ok(outfit.limit.clone()))?;
    module.add("tags", |lua, (OutfitRef(outfit), wanted)| tags(lua, &outfit.tags, wanted))?;
    module.add("slot", |lua, OutfitRef(outfit)| {
        let kind = outfit.slot.map_or("Intrinsic".to_owned(), |kind| capitalised(kind.name()));
        let (library, prop) = (host(lua).library()?, outfit.prop.as_deref());
        let property = prop.and_then(|prop| library.definitions.slots.get(prop));
        let display = property.and_then(|property| property.display.as_ref()).or(prop).cloned();
        let (is_required, is_exclusive) = property.map_or((false, false), |one| (one.required, one.exclusive));
        Ok((kind, capitalised(outfit.size.name()), display, is_required, is_exclusive))
    })?;
    module.add("slotExtra", |_, OutfitRef(outfit)| Ok(outfit.prop_extra.as_deref().cloned()))?;
    module.add("shipstat", |lua, (OutfitRef(outfit), name, is_raw)| {
        stats::read_terms(lua, &outfit.stats, name, is_raw)
    })?;
    module.add("getAll", |lua, ()| {
        let library = host(lua).library()?;
        all(lua, &library.definitions.outfits, OutfitRef)
    })?;
    module.add("shortname", |_, OutfitRef(outfit)| {
        Ok(outfit.short_name.as_ref().unwrap_or(&outfit.name.value).clone())
    })?;
    module.add("description", |_, OutfitRef(outfit)| Ok(outfit.description.clone()))?;
    module.add("licence", |_, OutfitRef(outfit)| Ok(outfit.licence.as_deref().cloned()))?;
    module.alias("license", "licence")?;
    module.add("unique", |_, OutfitRef(outfit)| Ok(outfit.is_unique))?;
    module.add("illegality", |_, OutfitRef(outfit)| {
        Ok(Vec::from_iter(outfit.illegal_to.iter().cloned().map(FactionRef)))
    })?;
    let of_rounds: [(&str, fn(&Round) -> bool); 4] = [
        ("friendlyfire", |round| round.blast.is_some_and(|blast| blast.friendly_fire)),
        ("pointdefence", |round| round.point_defence),
        ("pointdefense", |round| round.point_defence),
        ("missShips", |round| round.misses_ships),
    ];
    for (name, holds) in of_rounds {
        module.add(name, move |_, OutfitRef(outfit)| Ok(outfit.weapon().is_some_and(|weapon| holds(&weapon.round))))?;
    }
    module.add("specificstats", specifics)
}

/// A handle on each of the `definitions`, in the order of their names.
fn all<T, H>(lua: &Lua, definitions: &BTreeMap<String, Arc<T>>, handle: fn(Arc<T>) -> H) -> Result<Vec<H>> {
    spend_on(lua, 10 * definitions.len())?;
    Ok(definitions.values().cloned().map(handle).collect())
}

/// The width of a ship's picture in pixels: as its XML gives it, or else as it is flown, or else as its sheet measures.
pub(super) fn width(lua: &Lua, ship: &Ship) -> Result<f64> {
    /// The Lua instructions that a script is charged for finding a sheet and reading its size.
    const COST_OF_MEASURING: u32 = 5000;
    let flown = || {
        let host = host(lua);
        host.pilots.values().filter(|pilot| *pilot.fitted.ship.name == *ship.name).find_map(|pilot| pilot.facts.size)
    };
    if let Some(known) = ship.art.size.as_ref().map(|size| size.value).or_else(flown) {
        return Ok(known);
    }
    lua::spend(lua, COST_OF_MEASURING)?;
    let (library, rules) = library_and_rules(lua)?;
    let layers = &library.files.layers;
    let size = match Pictures::of(ship, rules.era).body(layers) {
        Body::Sheet { plain, .. } => picture::measure(layers, &plain).ok(),
        _ => None,
    };
    Ok(ship.art.grid.frame_width(size.ok_or_else(|| Stop::Lack("the size of a ship with no picture".to_owned()))?))
}

/// The names that the game gives for an outfit's `type` and its `typeBroad`.
fn kind(outfit: &Outfit) -> [&'static str; 2] {
    match &outfit.purpose {
        Purpose::Modification(_) => ["Ship Modification", "Modification"],
        Purpose::Afterburner(_) => ["Afterburner"; 2],
        Purpose::Weapon(weapon) => match (weapon.kind, weapon.turret) {
            (WeaponKind::Bolt, false) => ["Bolt Cannon", "Bolt Weapon"],
            (WeaponKind::Bolt, true) => ["Bolt Turret", "Bolt Weapon"],
            (WeaponKind::Beam, false) => ["Beam Cannon", "Beam Weapon"],
            (WeaponKind::Beam, true) => ["Beam Turret", "Beam Weapon"],
            (WeaponKind::Launcher, false) => ["Launcher"; 2],
            (WeaponKind::Launcher, true) => ["Turret Launcher", "Launcher"],
            (WeaponKind::Bay, _) => ["Fighter Bay"; 2],
        },
        Purpose::Ammunition(round) if round.ship.is_some() => ["Fighter"; 2],
        Purpose::Ammunition(_) => ["Ammunition", "Ammo"],
        Purpose::Licence(_) => ["License"; 2],
        // Local maps and interfaces are not told apart from these.
        Purpose::Other => ["Map"; 2],
    }
}

/// `outfit.specificstats`: the numbers of an afterburner or a weapon.
fn specifics(lua: &Lua, OutfitRef(outfit): OutfitRef) -> Result<Table> {
    if let Some(burner) = outfit.afterburner() {
        let movement = [("accel", burner.thrust), ("thrust", burner.thrust), ("speed", burner.speed)];
        return lua.create_table_from(
            movement.into_iter().chain([("energy", burner.energy), ("mass_limit", burner.mass_limit)]),
        );
    }
    let (library, rules) = library_and_rules(lua)?;
    let Some(weapon) = library.definitions.weapon_under(&outfit, &rules) else { return lua.create_table() };
    let round = &weapon.round;
    let table = lua.create_table_from([
        ("delay", weapon.delay),
        ("min_delay", weapon.least_delay),
        ("warmup", weapon.warmup),
        ("amount", weapon.amount),
        ("reload_time", weapon.reload_time),
        ("lockon", weapon.lockon),
        ("trackmin", weapon.signatures.0),
        ("trackmax", weapon.signatures.1),
        ("swivel", weapon.swivel),
        ("arc", weapon.arc),
        ("energy", round.energy),
        ("damage", round.damage.physical),
        ("disable", round.damage.disable),
        ("penetration", round.damage.penetration * rules.script_full_absorb),
        ("speed", round.speed),
        ("speed_max", round.speed_max),
        ("accel", round.accel),
        ("turn", round.turn),
        ("range", round.range),
        ("falloff", round.falloff),
        ("duration", round.duration),
        ("iflockon", round.steer_after),
    ])?;
    table.raw_set("isturret", weapon.turret)?;
    table.raw_set("seek", round.guidance != Guidance::Unguided)?;
    table.raw_set("smart", round.guidance == Guidance::Smart)?;
    table.raw_set("ship", round.ship.as_ref().map(|name| lua.convert::<ShipRef>(name.as_str())).transpose()?)?;
    Ok(table)
}

pub(super) fn install_ship(module: &Module) -> Result<()> {
    module.add("get", |_, ship: ShipRef| Ok(ship))?;
    module.add("exists", |lua, name: String| {
        Ok(host(lua).library()?.definitions.ships.get(&name).cloned().map(ShipRef))
    })?;
    module.add("nameRaw", |_, ShipRef(ship)| Ok(ship.name.value.clone()))?;
    module.alias("name", "nameRaw")?;
    module.add("baseType", |_, ShipRef(ship)| Ok(ship.base_type().to_owned()))?;
    module.add("class", |_, ShipRef(ship)| Ok(ship.class().to_owned()))?;
    module.add("size", |lua, ShipRef(ship)| Ok(size(ship.class(), host(lua).rules().script_slips)))?;
    module.add("dims", |lua, ShipRef(ship)| width(lua, &ship).map(|width| (width, width)))?;
    module.add("getAll", |lua, ()| {
        let library = host(lua).library()?;
        all(lua, &library.definitions.ships, ShipRef)
    })?;
    for (name, number) in [
        ("points", Hull::Points),
        ("armour", Hull::Armour),
        ("cargo", Hull::Cargo),
        ("cpu", Hull::Cpu),
        ("crew", Hull::Crew),
        ("mass", Hull::Mass),
        ("fuelConsumption", Hull::FuelConsumption),
    ] {
        module.add(name, move |_, ShipRef(ship)| Ok(ship.number(number)))?;
    }
    module.add("time_mod", |_, ShipRef(ship)| Ok(ship.numbers.get(&Hull::TimeMod).map_or(1.0, |given| given.value)))?;
    module.add("price", |lua, ShipRef(ship)| {
        Ok((host(lua).library()?.definitions.stock_price(&ship), ship.number(Hull::Price)))
    })?;
    let texts: [(&str, fn(&Ship) -> Option<&At<String>>); 5] = [
        ("classDisplay", |ship| ship.info.class_display.as_ref().or(ship.info.class.as_ref())),
        ("description", |ship| ship.info.description.as_ref()),
        ("fabricator", |ship| ship.info.fabricator.as_ref()),
        ("licence", |ship| ship.info.licence.as_ref()),
        ("license", |ship| ship.info.licence.as_ref()),
    ];
    for (name, text) in texts {
        module.add(name, move |_, ShipRef(ship)| Ok(text(&ship).map(|text| text.value.clone())))?;
    }
    module.add("faction", |_, ShipRef(ship)| Ok(ship.info.faction.as_deref().cloned().map(FactionRef)))?;
    module.add("inherits", |lua, ShipRef(ship)| {
        ship.parent.as_ref().map(|parent| lua.convert::<ShipRef>(parent.as_str())).transpose()
    })?;
    module.add("slots", |_, ShipRef(ship)| {
        let count = |kind| ship.slots.iter().filter(|slot| slot.id.kind == kind).count();
        Ok((count(SlotKind::Weapon), count(SlotKind::Utility), count(SlotKind::Structure)))
    })?;
    module.add("fitsSlot", |lua, (ShipRef(ship), number, OutfitRef(outfit)): (_, usize, _)| {
        let (library, rules) = library_and_rules(lua)?;
        let slot = ship.slots.get(number.wrapping_sub(1));
        let slot = slot.ok_or_else(|| mlua::Error::runtime(format!("the ship has no slot {number}")))?;
        let slot = FittedSlot::empty(&slot.sized(ship.class(), &rules), &library.definitions, &rules);
        Ok(!slot.is_locked() && slot.misfit(&outfit).is_none())
    })?;
    module.add("tags", |lua, (ShipRef(ship), wanted)| tags(lua, &ship.tags, wanted))?;
    module.add("shipstat", |lua, (ShipRef(ship), name, is_raw)| stats::read_terms(lua, &ship.stats, name, is_raw))?;
    module.add("getSlots", |lua, (ShipRef(ship), skips_locked): (_, bool)| {
        let library = host(lua).library()?;
        let slots = ship.slots.iter().map(|slot| FittedSlot::empty(slot, &library.definitions, host(lua).rules()));
        let slots: Vec<FittedSlot> = slots.filter(|slot| !(skips_locked && slot.is_locked())).collect();
        slots.iter().map(|slot| describe(lua, slot)).collect::<Result<Vec<_>>>()
    })
}

/// The size of a ship class, from 1 to 6, or from 1 to 3 in the 0.9 alpha. It is −1 for a class that the game lacks.
fn size(class: &str, is_alpha: bool) -> i32 {
    let (later, alpha) = match class {
        "Yacht" | "Luxury Yacht" | "Scout" | "Interceptor" | "Drone" => (1, 1),
        "Courier" | "Fighter" | "Bomber" => (2, 1),
        "Freighter" | "Corvette" | "Cruise Ship" | "Heavy Drone" => (3, 2),
        "Destroyer" | "Armoured Transport" => (4, 2),
        "Cruiser" | "Bulk Freighter" | "Bulk Carrier" => (5, 3),
        "Battleship" | "Carrier" | "Mothership" => (6, 3),
        _ => (-1, -1),
    };
    if is_alpha { alpha } else { later }
}
