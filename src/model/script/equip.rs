//! Runs the script in `factions/equip/` by which the game fits a new pilot's ship.

use super::{Scripts, call, load, outfits, prelude::*};
use crate::data::scripts::Library;

const FOLDER: &str = "factions/equip/";

/// One of the data's fitting scripts, by the stem of its file.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct FactionScript(String);

impl FactionScript {
    /// The stem of the script for the factions that name none.
    pub const GENERIC: &str = "generic";

    pub fn named(library: &Library, stem: &str) -> Option<Self> {
        Some(Self(stem.to_owned())).filter(|script| library.files.layers.has(&script.path()))
    }

    /// The stem of each such script.
    pub fn stems(library: &Library) -> impl Iterator<Item = &str> {
        let paths = library.files.layers.list(FOLDER).into_iter();
        paths.filter_map(|path| path[FOLDER.len()..].strip_suffix(".lua")).filter(|stem| !stem.contains('/'))
    }

    pub fn path(&self) -> String {
        format!("{FOLDER}{}.lua", self.0)
    }

    fn function(&self) -> &'static str {
        if self.0 == Self::GENERIC { "equip_generic" } else { "equip" }
    }
}

/// Where a fighter comes from, which its script may ask.
pub(crate) struct Carried {
    pub carrier: Fitted,
    pub bay: SlotId,
}

impl Scripts {
    /// The fit that `script` gives a new pilot of `faction` in the `stock` ship. It is `None` if the script fails.
    pub fn equip(
        &mut self,
        script: &FactionScript,
        faction: &str,
        stock: Fitted,
        carried: Option<Carried>,
        dice: fastrand::Rng,
    ) -> Option<Fit> {
        let lua = &self.lua;
        let owner = Owner::routine(stock.library(), &script.path(), None)?;
        let mut pilot = Pilot::at_rest(Arc::new(stock));
        (pilot.dice, pilot.facts.is_player, pilot.conduct.faction) = (dice, false, Some(faction.to_owned()));
        if let Some(Carried { carrier, bay }) = carried {
            let mut carrier = Pilot::at_rest(Arc::new(carrier));
            carrier.facts.is_player = false;
            (pilot.facts.carrier, pilot.facts.bay) = (Some(host(lua).enlist(carrier)), Some(bay));
        }
        // Scripts remember things of a pilot by its number, so each has a new one.
        let id = host(lua).enlist(pilot);
        outfits::start(lua, id);
        let started = fitted(lua, id).ok()?;

        let outcome = load::script_of(lua, &owner, &started).and_then(|loaded| {
            let caller = Caller { script: loaded, pilot: Some(id), place: None };
            let name = script.function();
            let outcome = match load::globals_of(lua, loaded)?.raw_get::<Function>(name) {
                Ok(function) => call::enter_on(lua, caller, &mut Allowance::times(limits::LUA_FITTING), &function, id),
                Err(_) => Err(Failure::new(Fault::Error, &format!("it defines no function `{name}`"))),
            };
            outcome.inspect_err(|failure| call::report(lua, caller, failure)).ok()
        });
        let mut host = host(lua);
        host.actions.clear();
        let fitted = std::mem::take(&mut host.pilots).remove(&id)?.fitted;
        outcome.map(|_| changes(&started, &fitted))
    }
}

/// The fit of `after`, without what the ship's own scripts gave it `before`, since they will give that again.
fn changes(before: &Fitted, after: &Fitted) -> Fit {
    let mut fit = after.pinned();
    for slot in &before.scripts.additions {
        if before.slot(*slot).map(|slot| &slot.wanted) == after.slot(*slot).map(|slot| &slot.wanted) {
            fit.slots.remove(slot);
        }
    }
    let mut own = Vec::from_iter(before.intrinsics.iter().map(|outfit| &outfit.name.value));
    for name in after.intrinsics.iter().map(|outfit| &outfit.name.value) {
        match own.iter().position(|own| *own == name) {
            Some(index) => _ = own.swap_remove(index),
            None => fit.intrinsics.push(name.clone()),
        }
    }
    fit
}
