//! Takes a ship into stealth and out of it.

use super::{call, prelude::*};
use crate::data::naev::StatTerm;

/// The percentages by which stealth slows a ship.
const SLOWING: [(&str, f64); 3] = [("accel_mod", -20.0), ("turn_mod", -20.0), ("speed_mod", -50.0)];

/// Whether an enemy is near enough to keep the pilot out of stealth.
pub(super) fn is_exposed(host: &Host, id: PilotId) -> bool {
    let Some(own) = host.pilots.get(&id) else { return true };
    let range = own.figures[Figure::Stealth];
    host.pilots.values().any(|other| {
        let is_watching = other.exists() && !other.vitals.is_disabled() && other.is_enemy_of(own.facts.side);
        let reach = range * other.figures.modifiers[Stat::EwDetect];
        is_watching && other.motion.position.distance(own.motion.position) <= reach
    })
}

/// Puts the pilot in stealth or takes it out, and tells its outfits if that is a change.
pub(super) fn set(lua: &Lua, id: PilotId, is_hidden: bool) {
    let mut host = host(lua);
    let Some(pilot) = host.pilots.get_mut(&id).filter(|pilot| pilot.conduct.has(Flag::Stealth) != is_hidden) else {
        return;
    };
    pilot.conduct.set(Flag::Stealth, is_hidden);
    let at = pilot.fitted.ship.name.at.clone();
    let terms = SLOWING.into_iter().filter_map(|(name, percent)| StatTerm::named(name, percent, at.clone()));
    pilot.tune().stealth = if is_hidden { terms.collect() } else { Vec::new() };
    pilot.recalculate();
    drop(host);
    call::on_outfits(lua, id, Hook::Stealth, &[call::Argument::Flag(is_hidden)]);
}
