//! The Lua module `faction`. A scene has only two sides, so each faction is put on one of them: on the player's, unless
//! the player starts with a bad reputation with it.

use super::prelude::*;
use crate::{data::naev::Faction, model::script::handles::unknown};

/// The factions of the pilots that no script has given one, with their sides.
const OF_SIDES: [(&str, Option<bool>); 3] = [("Player", Some(true)), ("Hostile", Some(false)), ("Neutral", None)];

/// Each faction that a script has named, as scripts have left it.
#[derive(Default)]
struct Standings(BTreeMap<String, Standing>);

#[derive(Clone, Default)]
struct Standing {
    /// The game's libraries look factions up as they load, so an undefined one is an error only if it must fight.
    is_defined: bool,
    faction: Faction,
    side: Option<bool>,
    reputation: f64,
    /// A reputation that holds in place of the real one.
    pretended: Option<f64>,
}

impl Standing {
    fn new(name: &str, defined: Option<&Faction>) -> Self {
        let of_side = OF_SIDES.into_iter().find(|(own, _)| *own == name);
        let faction = defined.cloned().unwrap_or_default();
        Self {
            is_defined: defined.is_some() || of_side.is_some(),
            side: of_side.map_or(Some(faction.reputation >= 0.0), |(_, side)| side),
            reputation: faction.reputation,
            pretended: None,
            faction,
        }
    }
}

fn with<T>(lua: &Lua, FactionRef(name): &FactionRef, act: impl FnOnce(&mut Standing) -> T) -> Result<T> {
    let library = host(lua).library()?;
    let mut standings = lua.app_data_mut::<Standings>().expect("`install` has put it there");
    if standings.0.len() >= limits::FACTIONS && !standings.0.contains_key(name) {
        return Err(Stop::Limit(format!("stopped at {} factions", limits::FACTIONS)).into());
    }
    let new = || Standing::new(name, library.definitions.factions.get(name));
    Ok(act(standings.0.entry(name.clone()).or_insert_with(new)))
}

pub(super) fn of_side(side: Option<bool>) -> FactionRef {
    FactionRef(OF_SIDES.into_iter().find(|(_, own)| *own == side).map_or("", |(name, _)| name).to_owned())
}

/// The side that the pilots of `faction` fight on.
pub(super) fn side(lua: &Lua, faction: &FactionRef) -> Result<Option<bool>> {
    let library = host(lua).library()?;
    with(lua, faction, |standing| standing.is_defined.then_some(standing.side))?
        .ok_or_else(|| unknown(lua, "faction", &faction.0, library.definitions.factions.keys()))
}

pub(super) fn of_pilot(pilot: &Pilot) -> FactionRef {
    pilot.conduct.faction.clone().map_or_else(|| of_side(pilot.facts.side), FactionRef)
}

/// One of a faction's lists of other factions.
type Relations = fn(&mut Faction) -> &mut Vec<String>;
const ALLIES: Relations = |faction| &mut faction.allies;
const ENEMIES: Relations = |faction| &mut faction.enemies;

fn lists_other(lua: &Lua, relations: Relations, a: &FactionRef, b: &FactionRef) -> Result<bool> {
    let lists = |own, other: &FactionRef| with(lua, own, |own| relations(&mut own.faction).contains(&other.0));
    Ok(lists(a, b)? || lists(b, a)?)
}

fn are_enemies(lua: &Lua, (a, b): (FactionRef, FactionRef)) -> Result<bool> {
    let has_no_list = OF_SIDES.iter().any(|(name, _)| *name == a.0 || *name == b.0);
    let sides = with(lua, &a, |own| own.side)?.zip(with(lua, &b, |own| own.side)?);
    Ok((has_no_list && sides.is_some_and(|(a, b)| a != b)) || lists_other(lua, ENEMIES, &a, &b)?)
}

fn are_allies(lua: &Lua, (a, b): (FactionRef, FactionRef)) -> Result<bool> {
    Ok(a == b || lists_other(lua, ALLIES, &a, &b)?)
}

pub(super) fn install(faction: &Module, pilot: &Module) -> Result<()> {
    faction.lua.set_app_data(Standings::default());
    faction.add("get", |_, own: FactionRef| Ok(own))?;
    faction.add("exists", |lua, own: FactionRef| Ok(with(lua, &own, |own| own.is_defined)?.then_some(own)))?;
    faction.add("getAll", |lua, ()| {
        let library = host(lua).library()?;
        spend_on(lua, library.definitions.factions.len())?;
        Ok(Vec::from_iter(library.definitions.factions.keys().cloned().map(FactionRef)))
    })?;
    faction.add("player", |_, ()| Ok(of_side(Some(true))))?;
    for call in ["name", "nameRaw", "longname"] {
        faction.add(call, |_, FactionRef(name)| Ok(name))?;
    }
    faction.add("tags", |lua, (own, wanted)| {
        super::definitions::tags(lua, &with(lua, &own, |own| own.faction.tags.clone())?, wanted)
    })?;
    install_relations(faction)?;
    install_reputation(faction)?;

    pilot.on_pilot("faction", |pilot, ()| of_pilot(pilot))?;
    pilot.add("setFaction", |lua, (id, faction): (PilotId, FactionRef)| {
        let side = side(lua, &faction)?;
        let mut host = host(lua);
        let pilot = host.pilot(id)?;
        pilot.conduct.faction = Some(faction.0);
        change_side(pilot, side);
        Ok(())
    })?;
    for (call, side) in [("setFriendly", true), ("setHostile", false)] {
        pilot.on_pilot(call, move |pilot, given| change_side(pilot, is_wanted(&given).then_some(side)))?;
    }
    Ok(())
}

/// The player stays on its side, and a pilot with no side takes none.
fn change_side(pilot: &mut Pilot, side: Option<bool>) {
    if !pilot.facts.is_player && pilot.facts.side.is_some() && side.is_some() {
        pilot.facts.side = side;
    }
}

fn install_relations(faction: &Module) -> Result<()> {
    faction.add("areEnemies", are_enemies)?;
    faction.add("areAllies", are_allies)?;
    faction.add("areNeutral", |lua, pair: (FactionRef, FactionRef)| {
        Ok(!are_enemies(lua, pair.clone())? && !are_allies(lua, pair)?)
    })?;
    for (list, change, relations, side) in
        [("allies", "dynAlly", ALLIES, true), ("enemies", "dynEnemy", ENEMIES, false)]
    {
        faction.add(list, move |lua, own| {
            with(lua, &own, |own| Vec::from_iter(relations(&mut own.faction).iter().cloned().map(FactionRef)))
        })?;
        faction.add(change, move |lua, (own, other, removes): (FactionRef, FactionRef, bool)| {
            // This counts the other faction against the limit, which so bounds each list.
            with(lua, &other, |_| ())?;
            with(lua, &own, |own| {
                if other == of_side(Some(true)) && !removes {
                    own.side = Some(side);
                }
                let list = relations(&mut own.faction);
                list.retain(|name| *name != other.0);
                list.extend((!removes).then_some(other.0));
            })
        })?;
    }
    faction.add("dynAdd", |lua, (base, new): (Option<FactionRef>, FactionRef)| {
        let like = base.map(|base| with(lua, &base, |base| base.clone())).transpose()?;
        let like = like.unwrap_or(Standing { side: Some(true), ..Standing::default() });
        with(lua, &new, |own| *own = Standing { is_defined: true, ..like })?;
        Ok(new)
    })
}

fn install_reputation(faction: &Module) -> Result<()> {
    let within_range = |reputation: f64| reputation.clamp(-100.0, 100.0);
    faction.add("reputationGlobal", |lua, own| with(lua, &own, |own| own.pretended.unwrap_or(own.reputation)))?;
    faction.add("reputationDefault", |lua, own| with(lua, &own, |own| own.faction.reputation))?;
    faction.add("reputationOverride", |lua, own| with(lua, &own, |own| own.pretended))?;
    faction.add("setReputationGlobal", move |lua, (own, Finite(to))| {
        with(lua, &own, |own| own.reputation = within_range(to))
    })?;
    faction.add("setReputationOverride", |lua, (own, to): (_, Option<Finite>)| {
        with(lua, &own, |own| own.pretended = to.map(|to| to.0))
    })?;
    faction.add("hit", move |lua, (own, Finite(change))| {
        with(lua, &own, |own| {
            let before = own.reputation;
            own.reputation = within_range(before + change);
            own.reputation - before
        })
    })?;
    faction.alias("playerStanding", "reputationGlobal")?;
    faction.alias("playerStandingDefault", "reputationDefault")?;
    faction.alias("setPlayerStanding", "setReputationGlobal")?;
    ["modPlayer", "modPlayerRaw", "modPlayerSingle"].into_iter().try_for_each(|old| faction.alias(old, "hit"))
}
