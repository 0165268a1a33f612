//! The Lua calls that some era of the game has dropped, and what took the place of each.
//!
//! The game's source was read at snapshots between releases, so a row has the first release that is known to lack the
//! call, and an earlier one may lack it too. A call that the game keeps with a warning has no row, as `time.get` and
//! `colour.setHSV` have none.

use crate::data::naev::Era::{self, V0_10, V0_11, V0_13, V0_14};

pub(crate) struct Dropped {
    /// The module that had the call. It is empty for a global function.
    pub module: &'static str,
    pub name: &'static str,
    /// The first era without it.
    pub since: Era,
    pub successor: Successor,
    /// The advice for a script that takes a second result, which the renamed call does not give.
    pub for_second_result: Option<&'static str>,
}

#[derive(Clone, Copy)]
pub(crate) enum Successor {
    /// This name does the same, with the same arguments, so it can be written in the old one's place.
    Renamed(&'static str),
    /// What a person must do, as the end of a finding's advice.
    Advice(&'static str),
}

impl Dropped {
    /// The calls that `era` no longer has.
    pub fn by(era: Era) -> impl Iterator<Item = &'static Self> {
        DROPPED.iter().filter(move |dropped| era >= dropped.since)
    }
}

const fn renamed(since: Era, module: &'static str, name: &'static str, now: &'static str) -> Dropped {
    Dropped { module, name, since, successor: Successor::Renamed(now), for_second_result: None }
}

const fn removed(since: Era, module: &'static str, name: &'static str, advice: &'static str) -> Dropped {
    Dropped { module, name, since, successor: Successor::Advice(advice), for_second_result: None }
}

const NO_HEAT: &str = "ships have no heat now, so leave it out";
const NO_ACTIVE_SET: &str = "no weapon set is the active one now; `weapsetList` gives the slots of a set";

const DROPPED: &[Dropped] = &[
    renamed(V0_10, "", "unpack", "table.unpack"),
    // A snapshot from before 0.11 registers the new name of each of these, and not the old.
    renamed(V0_11, "pilot", "addOutfit", "outfitAdd"),
    renamed(V0_11, "pilot", "rmOutfit", "outfitRm"),
    renamed(V0_11, "pilot", "effectGet", "effects"),
    removed(V0_11, "pilot", "addFleet", "add each ship with `pilot.add`"),
    removed(V0_11, "pilot", "getHostiles", "use `getEnemies`, which takes a position after the distance"),
    renamed(V0_11, "player", "addOutfit", "outfitAdd"),
    renamed(V0_11, "player", "rmOutfit", "outfitRm"),
    renamed(V0_11, "player", "numOutfit", "outfitNum"),
    renamed(V0_11, "player", "allowLand", "landAllow"),
    removed(V0_11, "player", "addShip", "use `player.shipAdd`, whose third argument says how the ship was acquired"),
    removed(V0_11, "player", "swapShip", "add the ship with `player.shipAdd`, and then use `player.shipSwap`"),
    renamed(V0_11, "system", "planets", "spobs"),
    renamed(V0_11, "system", "mrkClear", "markerClear"),
    renamed(V0_11, "system", "mrkRm", "markerRm"),
    removed(V0_11, "system", "mrkAdd", "use `system.markerAdd`, which takes the position before the label"),
    // A published plugin had to change this one between 0.10 and 0.11.
    renamed(V0_11, "time", "create", "new"),
    // 0.12 keeps the old calls for standing, with a warning. It may already lack some of the others.
    Dropped {
        for_second_result: Some("use `reputationGlobal` for the number, and `reputationText` for its text"),
        ..renamed(V0_13, "faction", "playerStanding", "reputationGlobal")
    },
    renamed(V0_13, "faction", "playerStandingDefault", "reputationDefault"),
    renamed(V0_13, "faction", "setPlayerStanding", "setReputationGlobal"),
    renamed(V0_13, "faction", "modPlayer", "hit"),
    removed(V0_13, "faction", "modPlayerSingle", "write `hit(amount, nil, nil, true)`, which spares other factions"),
    removed(V0_13, "faction", "modPlayerRaw", "add to `reputationGlobal`, and give the sum to `setReputationGlobal`"),
    renamed(V0_13, "pilot", "disable", "setDisable"),
    renamed(V0_13, "pilot", "evasion", "signature"),
    renamed(V0_13, "pilot", "setNoboard", "setNoBoard"),
    removed(V0_13, "pilot", "inrangeAsteroid", "ask the asteroid whether it is `scanned`, or compare distances"),
    removed(V0_13, "pilot", "activeWeapset", NO_ACTIVE_SET),
    removed(V0_13, "pilot", "weapsetActive", NO_ACTIVE_SET),
    removed(V0_13, "pilot", "temp", NO_HEAT),
    removed(V0_13, "pilot", "setTemp", NO_HEAT),
    removed(V0_13, "pilot", "weapsetHeat", NO_HEAT),
    removed(V0_13, "pilotoutfit", "heat", NO_HEAT),
    removed(V0_13, "pilotoutfit", "heatup", NO_HEAT),
    removed(V0_13, "outfit", "heatFor", NO_HEAT),
    removed(V0_13, "ship", "gfxTarget", "take another picture of the ship, from `gfxStore` or `gfxComm`"),
    removed(V0_13, "spob", "landOverride", "use `landAllow`, or `landDeny` to forbid a landing"),
    removed(V0_13, "spob", "getLandOverride", "use `getLandAllow` and `getLandDeny`"),
    removed(V0_13, "ai", "shoot", "switch a weapon set on with `ai.weapset`"),
    removed(V0_13, "audio", "soundPlay", "load the sound with `audio.new`, and call its `play`"),
    removed(V0_13, "misn", "cargoNew", "use `commodity.new`"),
    removed(V0_13, "hook", "trigger", "use `naev.trigger`"),
    renamed(V0_13, "rnd", "int", "rnd"),
    removed(V0_14, "vec2", "collideCircleLine", "use `collide.circle_line`"),
    removed(V0_14, "vec2", "collideLineLine", "use `collide.line_line`"),
];

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::scripts::Module;

    #[test]
    fn the_latest_game_has_each_new_name_and_no_dropped_one() {
        for Dropped { module, name, successor, .. } in DROPPED {
            let Some(known) = Module::named(module) else { continue };
            let has = |name: &str| known.current_calls().any(|call| call == name);
            assert!(!has(name), "{module}.{name}");
            if let Successor::Renamed(now) = successor {
                assert!(has(now), "{module}.{now}");
            }
        }
    }
}
