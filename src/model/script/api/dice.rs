//! The Lua module `rnd`. It uses the seeded generator of the pilot whose hook is running, so that a demo replays
//! exactly.

use std::f64::consts::TAU;

use fastrand::Rng;

use super::prelude::*;
use crate::model::flight::aim;

pub(super) fn roll<T>(lua: &Lua, draw: impl FnOnce(&mut Rng) -> T) -> T {
    let mut host = host(lua);
    let caller = host.caller();
    let Host { pilots, scripts, .. } = &mut *host;
    let of_pilot = caller.pilot.and_then(|id| pilots.get_mut(&id)).map(|pilot| &mut pilot.dice);
    let of_script = scripts.get_mut(&caller.script).map(|script| &mut script.dice);
    draw(of_pilot.or(of_script).expect("a running script is known"))
}

pub(super) fn install(rnd: &Module) -> Result<()> {
    rnd.add("rnd", |lua, (first, second): (Option<Finite>, Option<Finite>)| {
        let Some(first) = first else { return Ok(roll(lua, Rng::f64)) };
        let ends = [first.0 as i64, second.map_or(host(lua).rules().script_least_roll, |second| second.0 as i64)];
        Ok(roll(lua, |dice| dice.i64(ends[0].min(ends[1])..=ends[0].max(ends[1]))) as f64)
    })?;
    rnd.alias("int", "rnd")?;
    rnd.add("uniform", |lua, (first, second): (Option<Finite>, Option<Finite>)| {
        let (from, to) = second.map_or((0.0, or(first, 1.0)), |second| (or(first, 0.0), second.0));
        Ok(from + (to - from) * roll(lua, Rng::f64))
    })?;
    rnd.add("angle", |lua, ()| Ok(roll(lua, Rng::f64) * TAU / angle_unit(lua)))?;
    for (name, sigmas) in [("sigma", 1.0), ("twosigma", 2.0), ("threesigma", 3.0)] {
        rnd.add(name, move |lua, ()| Ok(roll(lua, |dice| aim::random_normal(dice, sigmas))))?;
    }
    rnd.add("permutation", |lua, items: Either<u32, Table>| {
        let count = match &items {
            Either::Left(count) => *count,
            Either::Right(list) => list.raw_len().try_into().unwrap_or(u32::MAX),
        };
        lua::spend(lua, count)?;
        let mut order: Vec<u32> = (1..=count).collect();
        roll(lua, |dice| dice.shuffle(&mut order));
        let item =
            |index: u32| items.as_ref().right().map_or(Ok(Value::Number(index.into())), |list| list.raw_get(index));
        let shuffled = lua.create_table()?;
        order.into_iter().try_for_each(|index| shuffled.raw_push(item(index)?))?;
        Ok(shuffled)
    })
}
