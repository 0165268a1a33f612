//! The calls of the Lua module `pilot` that put outfits on a ship and take them off.

use super::{equipment::slot, prelude::*};
use crate::model::{fitting::FittedSlot, script::outfits};

/// Whether the slot holds no core. Secondary cores are in slots that need not be filled, so their tag tells.
fn is_no_core(slot: &FittedSlot) -> bool {
    !slot.is_required() && !slot.outfit.as_ref().is_some_and(|outfit| outfit.tags.iter().any(|tag| tag == "core"))
}

/// Whether a ship that is stripped loses what is in `slot`.
pub(super) fn is_spare(slot: &FittedSlot) -> bool {
    !slot.is_locked() && is_no_core(slot)
}

/// Which of the game's tests a script asks an outfit to pass.
#[derive(Clone, Copy)]
struct Leniency {
    ignores_cpu: bool,
    ignores_slot: bool,
}

impl Leniency {
    /// As in the game, a stock outfit gives way, and any other does not.
    fn admits(self, pilot: &Pilot, slot: &FittedSlot, outfit: &Outfit) -> bool {
        let is_free =
            slot.outfit.as_ref().is_none_or(|held| slot.stock.as_ref().is_some_and(|it| Arc::ptr_eq(it, held)));
        let fits = if self.ignores_slot { outfit.slot == Some(slot.id().kind) } else { slot.misfit(outfit).is_none() };
        let has_cpu = || {
            let cpu = |outfit: &Outfit| pilot.fitted.rules.cpu_added(outfit.cpu.as_ref().map_or(0.0, |cpu| cpu.value));
            let gain = cpu(outfit) - slot.outfit.as_deref().map_or(0.0, cpu);
            gain >= 0.0 || pilot.figures[Figure::Cpu] + gain >= 0.0
        };
        let is_lenient = self.ignores_cpu || self.ignores_slot;
        is_free && fits && (is_lenient || (pilot.fitted.clash(slot, outfit).is_none() && has_cpu()))
    }
}

/// Adds `outfit` in `slot` if the slot admits it, and returns whether it did.
fn try_slot(lua: &Lua, id: PilotId, slot: SlotId, outfit: &Arc<Outfit>, leniency: Leniency) -> Result<bool> {
    lua::spend(lua, COST_OF_A_TRIAL)?;
    let admits = |pilot: &mut Pilot| pilot.fitted.slot(slot).is_some_and(|slot| leniency.admits(pilot, slot, outfit));
    let is_admitted = admits(host(lua).pilot(id)?);
    if is_admitted {
        outfits::add_outfit(lua, id, slot, outfit)?;
    }
    Ok(is_admitted)
}

/// The Lua instructions that a script is charged for each slot that an outfit is tried in.
const COST_OF_A_TRIAL: u32 = 100;

pub(super) fn install(pilot: &Module) -> Result<()> {
    pilot.add("outfitAdd", add)?;
    pilot.alias("addOutfit", "outfitAdd")?;
    pilot.add("outfitAddSlot", |lua, (id, OutfitRef(outfit), key, ignores_cpu, ignores_slot)| {
        let leniency = Leniency { ignores_cpu, ignores_slot };
        slot(lua, id, key)?.map_or(Ok(false), |slot| try_slot(lua, id, slot, &outfit, leniency))
    })?;
    pilot.add("outfitRm", remove)?;
    pilot.alias("rmOutfit", "outfitRm")?;
    pilot.add("outfitRmSlot", |lua, (id, key)| {
        slot(lua, id, key)?.map_or(Ok(false), |slot| outfits::remove_outfit(lua, id, slot))
    })?;
    pilot.add("outfitsEquip", |lua, (id, wanted): (PilotId, Table)| {
        for (index, slot) in fitted(lua, id)?.slots.iter().enumerate() {
            match Some(wanted.raw_get::<Value>(index + 1)?).filter(crate::model::script::call::is_true) {
                Some(outfit) => outfits::add_outfit(lua, id, slot.id(), &lua.unpack::<OutfitRef>(outfit)?.0)?,
                None => drop(outfits::remove_outfit(lua, id, slot.id())?),
            }
        }
        Ok(true)
    })?;
    pilot.add("outfitRmIntrinsic", |lua, (id, OutfitRef(outfit))| {
        let index = fitted(lua, id)?.intrinsics.iter().rposition(|held| *held.name == *outfit.name);
        index.map_or(Ok(false), |index| outfits::remove_intrinsic(lua, id, index).map(|()| true))
    })?;
    pilot.add("outfitAddIntrinsic", |lua, (id, OutfitRef(outfit))| {
        outfits::add_intrinsic(lua, id, outfit).map(|()| true)
    })
}

/// The arguments of `outfitAdd`: the pilot, the outfit, how many, and the two parts of a [`Leniency`].
type Addition = (PilotId, OutfitRef, Option<Finite>, bool, bool);

/// Returns how many were added, and the number of the first one's slot. Empty slots are filled first.
fn add(
    lua: &Lua,
    (id, OutfitRef(outfit), count, ignores_cpu, ignores_slot): Addition,
) -> Result<(usize, Option<usize>)> {
    let before = fitted(lua, id)?;
    let mut slots: Vec<_> = before.slots.iter().zip(1_usize..).filter(|(slot, _)| !slot.is_locked()).collect();
    slots.sort_by_key(|(slot, _)| slot.outfit.is_some());
    let (wanted, mut filled) = (or(count, 1.0) as usize, Vec::new());
    for (slot, number) in slots {
        if filled.len() < wanted && try_slot(lua, id, slot.id(), &outfit, Leniency { ignores_cpu, ignores_slot })? {
            filled.push(number);
        }
    }
    Ok((filled.len(), filled.first().copied()))
}

/// Takes off up to `count` of an outfit, or all the outfits that one of the game's words stands for.
fn remove(lua: &Lua, (id, which, count): (PilotId, Value, Option<Finite>)) -> Result<usize> {
    let before = fitted(lua, id)?;
    let pick = |is_wanted: &dyn Fn(&FittedSlot) -> bool| -> Vec<SlotId> {
        before.outfits().filter(|(slot, _)| is_wanted(slot)).map(|(slot, _)| slot.id()).collect()
    };
    let slots = match which.as_string().map(|word| word.to_string_lossy()).as_deref() {
        Some("all") => pick(&is_spare),
        Some("cores") => pick(&|slot| !slot.is_locked() && !is_no_core(slot)),
        Some("clean") => pick(&|slot| !slot.is_locked()),
        Some("purge") => pick(&|_| true),
        Some("intrinsic") => {
            (0..before.intrinsics.len()).rev().try_for_each(|index| outfits::remove_intrinsic(lua, id, index))?;
            return Ok(before.intrinsics.len());
        }
        _ => {
            let OutfitRef(outfit) = lua.unpack(which)?;
            let mut slots = pick(&|slot| slot.wanted.as_ref() == Some(&outfit.name.value));
            slots.truncate(or(count, 1.0) as usize);
            slots
        }
    };
    slots.iter().try_for_each(|slot| outfits::remove_outfit(lua, id, *slot).map(drop))?;
    Ok(slots.len())
}
