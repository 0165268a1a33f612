//! The calls by which an AI finds its enemies, and measures itself against them. No ship is too far away to be seen.

use super::{Goal, Scene, at_helm};
use crate::model::{
    flight::STOPPED,
    script::api::{listed_figures, prelude::*},
};

/// `nearestpilot` finds none beyond this many pixels.
const NEIGHBOURHOOD: f64 = 1000.0;

pub(super) fn install(ai: &Module, natives: &Module) -> Result<()> {
    natives.add("own", |lua, ()| at_helm(lua, |_, _, scene| Ok(scene.own)))?;
    natives.add("figure", |lua, (id, key): (PilotId, mlua::LuaString)| {
        let key = key.as_bytes();
        Ok(listed_figures(host(lua).pilot(id)?).rfind(|(own, _)| own.as_bytes() == &*key).map(|(_, value)| value))
    })?;
    natives.add("timer_unit", |lua, ()| Ok(host(lua).rules().ai_timer_unit))?;
    natives.add("has_module", |lua, name: String| Ok(host(lua).library()?.files.module(&name).is_some()))?;
    natives.add("seekers_left", |lua, ()| {
        at_helm(lua, |_, helm, _| {
            let seekers = helm.arsenal.pieces.iter().filter(|piece| piece.gun.weapon.is_guided());
            Ok(seekers.map(|piece| piece.state.ammo).sum::<u32>())
        })
    })?;
    ai.add("hasprojectile", |lua, ()| at_helm(lua, |_, helm, _| Ok(helm.is_shot_at)))?;
    ai.add("haslockon", |lua, ()| at_helm(lua, |_, helm, _| Ok(helm.is_sought)))?;
    ai.add("isstopped", |lua, ()| at_helm(lua, |own, _, _| Ok(own.motion.velocity.length() <= STOPPED)))?;
    ai.add("ismaxvel", |lua, ()| {
        at_helm(lua, |own, _, _| Ok(own.motion.velocity.length() > own.figures[Figure::SpeedMax] - STOPPED))
    })?;
    install_distances(ai)?;
    install_comparisons(ai)?;
    install_searches(ai)
}

fn install_distances(ai: &Module) -> Result<()> {
    let offset = |lua: &Lua, goal: Goal| {
        at_helm(lua, |own, _, scene| Ok((scene.motion(goal)?.position - own.motion.position, own.motion.velocity)))
    };
    ai.add("dist", move |lua, goal| Ok(offset(lua, goal)?.0.length()))?;
    ai.add("dist2", move |lua, goal| Ok(offset(lua, goal)?.0.length_squared()))?;
    // How far to the left the goal will pass, in whole pixels.
    ai.add("flyby_dist", move |lua, goal| {
        offset(lua, goal).map(|(offset, velocity)| velocity.normalize_or(glam::DVec2::X).perp_dot(offset).trunc())
    })?;
    // How fast the other is drawing away.
    ai.add("relvel", |lua, (other, ignores_own): (PilotId, bool)| {
        at_helm(lua, |Pilot { motion: own, .. }, _, scene| {
            let other = &scene.pilot(other)?.motion;
            let (offset, drift) =
                (other.position - own.position, other.velocity - own.velocity * f64::from(!ignores_own));
            Ok(offset.dot(drift) / offset.length().max(1.0))
        })
    })
}

/// The three ways in which pilots compare ships: by mass, by health, and by the damage of their guns.
const MEASURES: [(&str, fn(&Pilot) -> f64); 3] = [
    ("relsize", |pilot| pilot.mass),
    ("relhp", |pilot| pilot.vitals.armour_max + pilot.vitals.shield_max),
    ("reldps", gun_damage),
];

/// The damage of each gun over its delay. The game counts no stats, and no launcher that has separate ammunition.
fn gun_damage(pilot: &Pilot) -> f64 {
    let guns = pilot.fitted.weapons().filter(|(weapon, _)| weapon.ammo.is_none() && weapon.delay > 0.0);
    guns.map(|(weapon, _)| weapon.round.damage.physical / weapon.delay).sum()
}

/// The share that `own` has of what the two pilots measure together.
fn share(measure: fn(&Pilot) -> f64, own: &Pilot, other: &Pilot) -> f64 {
    let own = measure(own);
    own / (own + measure(other)).max(1e-9)
}

fn install_comparisons(ai: &Module) -> Result<()> {
    for (name, measure) in MEASURES {
        ai.add(name, move |lua, other| at_helm(lua, |own, _, scene| Ok(share(measure, own, scene.pilot(other)?))))?;
    }
    ai.add("isenemy", |lua, other| at_helm(lua, |own, _, scene| Ok(scene.pilot(other)?.is_enemy_of(own.facts.side))))?;
    ai.add("isally", |lua, other| at_helm(lua, |own, _, scene| Ok(scene.pilot(other)?.is_ally_of(own.facts.side))))?;
    ai.add("canboard", |lua, other| at_helm(lua, |_, _, scene| Ok(scene.pilot(other)?.vitals.is_disabled())))
}

/// The other pilot for which `cost` is least. It is given the square of the distance, and gives `None` to pass one
/// over.
fn best(lua: &Lua, cost: impl Fn(&Pilot, &Pilot, f64) -> Option<f64>) -> Result<Option<PilotId>> {
    let search = |own: &Pilot, scene: &Scene| {
        let distance = |other: &Pilot| other.motion.position.distance_squared(own.motion.position);
        let costs = scene.others().filter_map(|(id, other)| Some((id, cost(own, other, distance(other))?)));
        (costs.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(id, _)| id), scene.pilots.len())
    };
    let (found, count) = at_helm(lua, |own, _, scene| Ok(search(own, scene)))?;
    spend_on(lua, count).map(|()| found)
}

fn is_fair_game(own: &Pilot, other: &Pilot) -> bool {
    other.exists()
        && other.is_enemy_of(own.facts.side)
        && !other.vitals.is_disabled()
        && other.conduct.can_be_targeted()
}

fn install_searches(ai: &Module) -> Result<()> {
    ai.add("nearestpilot", |lua, ()| best(lua, |_, _, square| (square < NEIGHBOURHOOD.powi(2)).then_some(square)))?;
    ai.add("getenemy", |lua, ()| best(lua, |own, other, square| is_fair_game(own, other).then_some(square)))?;
    ai.add("getenemy_size", |lua, (Finite(least), Finite(most))| {
        best(lua, |own, other, square| {
            (is_fair_game(own, other) && (least..=most).contains(&other.mass)).then_some(square)
        })
    })?;
    // The enemy whose three shares are nearest to those given, with distance counting too.
    ai.add("getenemy_heuristic", |lua, (Finite(mass), Finite(health), Finite(damage), Finite(reach))| {
        best(lua, |own, other, square| {
            let misses = MEASURES.into_iter().zip([mass, health, damage]);
            let misses = misses.map(|((_, measure), wanted)| (share(measure, own, other) - wanted).abs());
            is_fair_game(own, other).then(|| square / reach + misses.sum::<f64>())
        })
    })
}
