//! The Lua module `pilotoutfit`: the methods of the `po` that an outfit's hooks are given.

use super::{prelude::*, stats};
use crate::model::fitting::FittedSlot;

impl SlotRef {
    /// Runs `act` on the slot's pilot, unless the outfit has been taken out.
    fn with<T: Default>(self, lua: &Lua, act: impl FnOnce(&mut Pilot) -> T) -> Result<T> {
        let mut host = host(lua);
        let pilot = host.pilot(self.pilot)?;
        Ok(if pilot.instance(self.place).is_some() { act(pilot) } else { T::default() })
    }

    pub(super) fn outfit(self, lua: &Lua) -> Result<Arc<Outfit>> {
        let outfit = host(lua).pilot(self.pilot)?.fitted.outfit_at(self.place).cloned();
        outfit.ok_or_else(|| mlua::Error::runtime("the outfit has been taken out"))
    }
}

pub(super) fn capitalised(word: &str) -> String {
    word[..1].to_uppercase() + &word[1..]
}

/// The table that describes a slot to a script.
pub(super) fn describe(lua: &Lua, slot: &FittedSlot) -> Result<Table> {
    let flags = [("required", slot.is_required()), ("exclusive", slot.is_exclusive()), ("locked", slot.is_locked())];
    let table = lua.create_table_from(flags)?;
    table.raw_set("type", capitalised(slot.id().kind.name()))?;
    table.raw_set("size", capitalised(slot.slot.size.name()))?;
    table.raw_set("property", slot.prop_display())?;
    table.raw_set("tags", set_of(lua, slot.tags())?)?;
    table.raw_set("outfit", slot.stock.clone().map(OutfitRef))?;
    Ok(table)
}

pub(super) fn install(po: &Module) -> Result<()> {
    po.add("outfit", |lua, po: SlotRef| po.outfit(lua).map(OutfitRef))?;
    po.add("id", |lua, po: SlotRef| {
        let slots = &fitted(lua, po.pilot)?.slots;
        Ok(match po.place {
            Place::Intrinsic(index) => Some(slots.len() + index + 1),
            place => slots.iter().position(|slot| Place::Slot(slot.id()) == place).map(|index| index + 1),
        })
    })?;
    po.add("slot", |lua, po: SlotRef| {
        match fitted(lua, po.pilot)?.slots.iter().find(|slot| Place::Slot(slot.id()) == po.place) {
            Some(slot) => describe(lua, slot),
            None => {
                let table = lua.create_table_from([("tags", lua.create_table()?)])?;
                table.raw_set("type", "Intrinsic").map(|()| table)
            }
        }
    })?;
    po.add("state", |lua, (po, name): (SlotRef, Option<String>)| {
        let name = name.as_deref().unwrap_or("off");
        let state = State::ALL.into_iter().find(|state| state.name() == name).ok_or_else(|| {
            mlua::Error::runtime(format!("{} is no state; use off, warmup, on or cooldown", quoted(name)))
        })?;
        po.with(lua, |pilot| pilot.set_state(po.place, state))
    })?;
    po.add("progress", |lua, (po, share): (SlotRef, f64)| {
        let share = if share.is_nan() { 0.0 } else { share.clamp(0.0, 1.0) };
        po.with(lua, |pilot| pilot.instance(po.place).into_iter().for_each(|instance| instance.progress = share))
    })?;
    po.add("set", |lua, (po, name, value): (SlotRef, String, Finite)| {
        let Some(term) = stats::term(lua, &name, value) else { return Ok(()) };
        po.with(lua, |pilot| {
            let set = pilot.fitted.tuning.stats_set_by(po.place);
            let is_news = !set.iter().any(|old| old.spelling.name == name && old.value == term.value);
            pilot.running.is_touched = true;
            if is_news && pilot.instance(po.place).is_some_and(|instance| instance.mem.is_some()) {
                stats::replace(&mut pilot.setting(po.place).stats, term);
            }
        })
    })?;
    po.add("clear", |lua, po: SlotRef| {
        po.with(lua, |pilot| {
            pilot.running.is_touched = true;
            if !pilot.fitted.tuning.stats_set_by(po.place).is_empty() {
                pilot.setting(po.place).stats.clear();
            }
        })
    })
}
