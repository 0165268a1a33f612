//! The calls of the Lua module `pilot` that concern a ship's outfits, stats and effects.

use super::{prelude::*, stats};
use crate::model::{
    fitting::{ActiveEffect, Tuning},
    script::{
        call::{self, Argument},
        cue, effects,
        handles::unknown,
    },
};

/// The Lua instructions that a script is charged for a call that recalculates a ship's figures.
const COST_OF_FIGURES: u32 = 500;

/// A slot's number from 1, or its name.
pub(super) type SlotKey = Either<usize, String>;

/// The slot that `key` names. As in the game, an unknown number is an error, but an unknown name is only a warning.
pub(super) fn slot(lua: &Lua, id: PilotId, key: SlotKey) -> Result<Option<SlotId>> {
    let slots = &fitted(lua, id)?.slots;
    match key {
        Either::Left(number) => match slots.get(number.wrapping_sub(1)) {
            Some(slot) => Ok(Some(slot.id())),
            None => Err(mlua::Error::runtime(format!("the ship has no slot {number}"))),
        },
        Either::Right(name) => {
            let found = slots.iter().find(|slot| slot.slot.name.as_deref() == Some(&name));
            if found.is_none() {
                warn(lua, &format!("the ship has no slot named {}", quoted(&name)));
            }
            Ok(found.map(|slot| slot.id()))
        }
    }
}

pub(super) fn install(pilot: &Module) -> Result<()> {
    install_outfits(pilot)?;
    install_stats(pilot)?;
    install_effects(pilot)
}

fn install_outfits(pilot: &Module) -> Result<()> {
    pilot.on_pilot("ship", |pilot, ()| ShipRef(pilot.fitted.ship.clone()))?;
    pilot.add("outfits", |lua, id| {
        let fitted = fitted(lua, id)?;
        if fitted.rules.script_slips {
            return list_outfits(lua, (id, None, false))?.into_lua(lua);
        }
        let outfits = fitted.slots.iter().map(|slot| slot.outfit.clone().map(OutfitRef));
        let each = outfits.map(|outfit| outfit.map_or(Either::Right(false), Either::Left));
        lua.create_sequence_from(each)?.into_lua(lua)
    })?;
    pilot.add("outfitsList", list_outfits)?;
    pilot.on_pilot("outfitHasSlot", |pilot, name: String| {
        pilot.fitted.slots.iter().any(|slot| slot.slot.name.as_deref() == Some(&name))
    })?;
    pilot.add("outfitSlot", |lua, (id, key)| {
        let fitted = fitted(lua, id)?;
        Ok(slot(lua, id, key)?.and_then(|slot| fitted.outfit_at(Place::Slot(slot)).cloned()).map(OutfitRef))
    })?;
    pilot.alias("outfitGet", "outfitSlot")?;
    pilot.on_pilot("outfitHasIntrinsic", |pilot, OutfitRef(wanted)| {
        pilot.fitted.intrinsics.iter().any(|outfit| *outfit.name == *wanted.name)
    })?;
    let run = |lua: &Lua, id, key, hook, arguments| -> Result<Option<Value>> {
        let answer = slot(lua, id, key)?.and_then(|slot| call::at(lua, id, Place::Slot(slot), hook, arguments));
        host(lua).recalculate_touched();
        Ok(answer)
    };
    pilot.add("outfitMessageSlot", move |lua, (id, key, kind, data)| {
        run(lua, id, key, Hook::Message, vec![Argument::Any(kind), Argument::Any(data)])
    })?;
    pilot.add("outfitInitSlot", move |lua, (id, key)| run(lua, id, key, Hook::Init, Vec::new()).map(drop))?;
    pilot.add("fillAmmo", fill_magazines)?;
    pilot.on_pilot("cooldown", |pilot, ()| (pilot.facts.is_cooling, pilot.facts.is_braking))?;
    pilot.add("cooldownCycle", |lua, id| {
        cue::cooldown(lua, id, false, Argument::Number(0.0));
        cue::cooldown(lua, id, true, Argument::Flag(true));
        fill_magazines(lua, id)
    })
}

fn fill_magazines(lua: &Lua, id: PilotId) -> Result<()> {
    lua::spend(lua, COST_OF_FIGURES)?;
    host(lua).actions.push(ScriptAction::FillMagazines(id));
    Ok(())
}

fn list_outfits(lua: &Lua, (id, kind, skips_locked): (PilotId, Option<String>, bool)) -> Result<Vec<OutfitRef>> {
    let fitted = fitted(lua, id)?;
    let (slot_kind, has_slots, has_intrinsics) = match kind.as_deref() {
        None => (None, true, false),
        Some("all") => (None, true, true),
        Some("intrinsic") => (None, false, true),
        Some(name) if let Some(kind) = SlotKind::named(name) => (Some(kind), true, false),
        Some(name) => return Err(mlua::Error::runtime(format!("{} is no kind of slot", quoted(name)))),
    };
    let in_slots = fitted.outfits().filter(|(slot, _)| {
        has_slots && slot_kind.is_none_or(|kind| kind == slot.id().kind) && !(skips_locked && slot.is_locked())
    });
    let intrinsics = fitted.intrinsics.iter().filter(|_| has_intrinsics);
    Ok(in_slots.map(|(_, outfit)| outfit).chain(intrinsics).cloned().map(OutfitRef).collect())
}

/// Changes a pilot's tuning, and recalculates its figures at once.
fn retune(lua: &Lua, id: PilotId, change: impl FnOnce(&mut Tuning)) -> Result<()> {
    lua::spend(lua, COST_OF_FIGURES)?;
    let mut host = host(lua);
    let pilot = host.pilot(id)?;
    change(pilot.tune());
    pilot.recalculate();
    Ok(())
}

fn warn_of_excess(lua: &Lua, name: &str) {
    warn(lua, &format!("{} would stack beyond {:e}, so it is left out", quoted(name), limits::NUMBER));
}

/// Whether `added`, on top of `effects`, would multiply some stat by more than [`limits::NUMBER`].
fn is_excessive(effects: &[ActiveEffect], added: &ActiveEffect) -> bool {
    let growth = |active: &ActiveEffect, stat: Stat| -> f64 {
        let terms = active.effect.stats.iter().filter(|term| term.spelling.stat == Some(stat));
        terms.map(|term| (1.0 + term.value * active.scale / 100.0).abs().max(1.0)).product()
    };
    let mut relative =
        added.effect.stats.iter().filter_map(|term| term.spelling.stat).filter(|stat| stat.is_relative());
    relative
        .any(|stat| effects.iter().chain([added]).map(|active| growth(active, stat)).product::<f64>() > limits::NUMBER)
}

fn install_stats(pilot: &Module) -> Result<()> {
    pilot.add("shipstat", |lua, (id, name, is_raw)| {
        let figures = host(lua).pilot(id)?.figures.clone();
        stats::read(lua, &figures.modifiers, name, is_raw)
    })?;
    pilot.add("intrinsicGet", |lua, (id, name, is_raw)| {
        stats::read_terms(lua, &fitted(lua, id)?.tuning.intrinsic, name, is_raw)
    })?;
    pilot.add("intrinsicSet", |lua, (id, given, value, replaces): (_, _, Value, bool)| {
        let (terms, rules) = (stats::terms(lua, given, value)?, fitted(lua, id)?.rules);
        let mut refused = None;
        retune(lua, id, |tuning| {
            for term in terms {
                let name = term.spelling.name;
                if replaces {
                    stats::replace(&mut tuning.intrinsic, term);
                } else if !stats::stack(&mut tuning.intrinsic, term, &rules) {
                    refused = Some(name);
                }
            }
        })?;
        if let Some(name) = refused {
            warn_of_excess(lua, name);
        }
        Ok(())
    })?;
    pilot.add("intrinsicReset", |lua, id| retune(lua, id, |tuning| tuning.intrinsic.clear()))?;
    pilot.add("shippropGet", |lua, (id, name, is_raw)| {
        stats::read_terms(lua, fitted(lua, id)?.tuning.stats_set_by(Place::Hull), name, is_raw)
    })?;
    pilot.add("shippropSet", |lua, (id, given, value)| {
        if !fitted(lua, id)?.tuning.scripted.contains_key(&Place::Hull) {
            return Err(mlua::Error::runtime("only a ship with a script of its own has ship properties"));
        }
        let terms = stats::terms(lua, given, value)?;
        retune(lua, id, |tuning| {
            let set = &mut tuning.scripted.entry(Place::Hull).or_default().stats;
            terms.into_iter().for_each(|term| stats::replace(set, term));
        })
    })?;
    pilot.add("shippropReset", |lua, id| {
        retune(lua, id, |tuning| tuning.scripted.get_mut(&Place::Hull).into_iter().for_each(|hull| hull.stats.clear()))
    })
}

fn install_effects(pilot: &Module) -> Result<()> {
    pilot.add("effectAdd", |lua, (id, name, seconds, scale): (_, String, Option<Finite>, Option<Finite>)| {
        lua::spend(lua, COST_OF_FIGURES)?;
        let library = host(lua).library()?;
        let known = &library.definitions.effects;
        let Some(effect) = known.get(&name).cloned() else {
            return match unknown(lua, "effect", &name, known.keys()) {
                mlua::Error::RuntimeError(why) => {
                    warn(lua, &why);
                    Ok(false)
                }
                lack => Err(lack),
            };
        };
        let duration = Some(or(seconds, 0.0)).filter(|seconds| *seconds > 0.0).unwrap_or(effect.duration);
        let added = ActiveEffect { effect, duration, left: duration, scale: or(scale, 1.0) };
        if is_excessive(&fitted(lua, id)?.tuning.effects, &added) {
            warn_of_excess(lua, &name);
            return Ok(false);
        }
        effects::add(lua, id, added).map(|()| true)
    })?;
    pilot.add("effectRm", |lua, (id, which, all): (_, Either<usize, String>, bool)| {
        effects::remove(lua, id, if all { usize::MAX } else { 1 }, |index, active| match &which {
            Either::Left(number) => index + 1 == *number,
            Either::Right(name) => *active.effect.name == *name,
        });
        Ok(())
    })?;
    pilot.add("effectClear", |lua, (id, keeps_debuffs, keeps_buffs, keeps_others): (_, bool, bool, bool)| {
        effects::remove(lua, id, usize::MAX, |_, ActiveEffect { effect, .. }| {
            match (effect.is_buff, effect.is_debuff) {
                (true, _) => !keeps_buffs,
                (_, true) => !keeps_debuffs,
                _ => !keeps_others,
            }
        });
        Ok(())
    })?;
    pilot.on_pilot("effectHas", |pilot, name: String| {
        pilot.fitted.tuning.effects.iter().any(|active| *active.effect.name == name)
    })?;
    pilot.add("effects", |lua, id| {
        let row = |active: &ActiveEffect| -> Result<Table> {
            let numbers = [("timer", active.left), ("duration", active.duration), ("strength", active.scale)];
            let row = lua.create_table_from(numbers)?;
            row.raw_set("name", active.effect.name.as_str())?;
            row.raw_set("buff", active.effect.is_buff)?;
            row.raw_set("debuff", active.effect.is_debuff).map(|()| row)
        };
        fitted(lua, id)?.tuning.effects.iter().map(row).collect::<Result<Vec<_>>>()
    })?;
    pilot.alias("effectGet", "effects")
}
