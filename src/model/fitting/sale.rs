//! Whether a pilot may buy a ship: its licence, and its `cond` run in Lua.

use crate::{
    base::lua::{self, Allowance, Failure},
    data::prelude::*,
};

/// The part of the game's Lua API that conditions use. Any other call stops the condition, and its name is reported.
const API: &str = r#"
local globals, standing, unmodelled = ...
local function guard(prefix, known)
   return setmetatable(known, { __index = function(_, key)
      local name = prefix .. tostring(key)
      if prefix ~= "" then unmodelled(name) end
      if _G[key] ~= nil then return _G[key] end
      return setmetatable({}, {
         __index = function(_, field) unmodelled(name .. "." .. tostring(field)) end,
         __call = function() unmodelled(name) end,
      })
   end })
end
local function reputation(faction)
   return standing(type(faction) == "table" and faction.key or faction)
end
local function faction(name)
   return guard("faction:", { key = name, playerStanding = reputation, reputationGlobal = reputation })
end
local system = guard("system:", { reputation = function(_, of) return reputation(of) end })
globals.faction = guard("faction.", { get = faction, playerStanding = reputation, reputationGlobal = reputation })
globals.system = guard("system.", { cur = function() return system end })
globals.require = function(module)
   if module ~= "buyrep" then unmodelled('require("' .. tostring(module) .. '")') end
   return function(of, least) return math.floor(reputation(of) + 0.5) >= least end
end
guard("", globals)
"#;

/// An imaginary buyer, whose licences and standings the user sets.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct TestPilot {
    pub licences: BTreeSet<String>,
    /// The pilot's standing with each faction, from −100 to 100. It is 0 with any faction that is not listed.
    pub standings: BTreeMap<String, f64>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Verdict {
    CanBuy,
    Refused(String),
    /// The condition calls something, named here, that is not modelled.
    CannotTell(String),
    /// The condition itself fails.
    Broken(String),
}

impl TestPilot {
    /// Whether this pilot may buy `ship`, and the factions whose standing was asked for.
    pub fn try_buying(&self, ship: &Ship) -> (Verdict, BTreeSet<String>) {
        let mut factions = BTreeSet::new();
        let of_cond = ship.info.cond.as_ref().map_or(Verdict::CanBuy, |cond| self.meets(cond, &mut factions));
        let unlicensed = ship.info.licence.as_ref().filter(|licence| !self.licences.contains(licence.as_str()));
        let verdict = match (of_cond, unlicensed, &ship.info.condstr) {
            (Verdict::Broken(why), ..) => Verdict::Broken(why),
            (_, Some(licence), _) => Verdict::Refused(format!("You need the {}.", licence.value)),
            (Verdict::Refused(_), _, Some(condstr)) => Verdict::Refused(condstr.value.clone()),
            (verdict, ..) => verdict,
        };
        (verdict, factions)
    }

    /// Runs `cond`, and adds to `factions` each one whose standing it asks for.
    fn meets(&self, cond: &At<String>, factions: &mut BTreeSet<String>) -> Verdict {
        let mut lacking = None;
        let mut run = || -> Result<Option<bool>, Failure> {
            let lua = lua::sandbox()?;
            let globals = lua::environment(&lua, None)?;
            let condition = lua::compile_condition(&lua, cond, globals.clone())?;
            let outcome = lua.scope(|scope| {
                let standing = scope.create_function_mut(|_, faction: String| {
                    factions.insert(faction.clone());
                    Ok(self.standings.get(&faction).copied().unwrap_or(0.0))
                })?;
                let unmodelled = scope.create_function_mut(|_, call: String| -> mlua::Result<()> {
                    lacking = Some(call);
                    Err(mlua::Error::runtime("not modelled"))
                })?;
                lua.load(API).call::<()>((&globals, standing, unmodelled))?;
                Ok(lua::run(&lua, &mut Allowance::default(), &condition, ()))
            });
            Ok(outcome??.as_boolean())
        };
        match (run(), lacking) {
            (_, Some(call)) => Verdict::CannotTell(call),
            (Ok(Some(true)), None) => Verdict::CanBuy,
            (Ok(Some(false)), None) => Verdict::Refused("The condition is not met.".to_owned()),
            (Ok(None), None) => Verdict::Broken("the condition must give true or false".to_owned()),
            (Err(failure), None) => Verdict::Broken(failure.message),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn verdict(cond: &str) -> Verdict {
        let cond = &Source::new(Default::default(), cond.to_owned()).whole();
        let pilot = TestPilot { standings: [("Empire".to_owned(), 19.6)].into(), ..TestPilot::default() };
        pilot.meets(cond, &mut BTreeSet::new())
    }

    #[test]
    fn both_forms_of_reputation_test_use_the_pilots_standing() {
        assert!(matches!(verdict("faction.playerStanding('Empire') >= 20"), Verdict::Refused(_)));
        assert_eq!(verdict("require('buyrep')('Empire', 20)"), Verdict::CanBuy);
        assert_eq!(verdict("local f = faction.get('Empire') return system.cur():reputation(f) > 19"), Verdict::CanBuy);
    }

    #[test]
    fn a_call_that_is_not_modelled_is_named() {
        for (cond, call) in [
            ("player.misnDone('x')", "player.misnDone"),
            ("faction.get('Empire'):known()", "faction:known"),
            ("os.remove('x')", "os.remove"),
            ("io.open('x') ~= nil", "io.open"),
            ("dofile('x')", "dofile"),
            ("require('os')", "require(\"os\")"),
        ] {
            assert_eq!(verdict(cond), Verdict::CannotTell(call.to_owned()));
        }
    }

    #[test]
    fn endless_and_greedy_conditions_are_stopped() {
        for (cond, reason) in [
            ("while true do end return true", "instructions"),
            ("local s = 'x' while true do s = s .. s end return true", "memory"),
            ("while true do table.insert({}, -2^31+1, 0) end return true", "instructions"),
            (
                "local t = {} for i = 30, 0, -1 do t[2^i] = 1 end \
                 while true do table.insert(t, 1, 0) table.remove(t, 1) end return true",
                "instructions",
            ),
            ("1", "true or false"),
        ] {
            let verdict = verdict(cond);
            assert!(matches!(&verdict, Verdict::Broken(why) if why.contains(reason)), "{cond}: {verdict:?}");
        }
    }
}
