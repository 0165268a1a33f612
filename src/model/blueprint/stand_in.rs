//! What is lent to a ship that lacks the game's cores, trails or sounds, so that it can still be flown, seen and heard.

use crate::{
    data::naev::{Emitter, StatTerm, Trail},
    model::{fitting::FittedSlot, prelude::*},
};

const TRAIL: &str = "ion wake";
const ENGINE_SOUND: &str = "shakedown/engine_light";

/// The trail of this `name`. If the game's own trails are not loaded, the name may be one of them, so a built-in trail
/// stands in.
pub(super) fn trail(catalogue: &Catalogue, name: &str) -> Option<Arc<Trail>> {
    let trails = &catalogue.definitions.trails;
    // The game draws its `nebula` trail only in a nebula.
    let may_be_games = !trails.contains_key(Emitter::DEFAULT_TRAIL) && name != "nebula";
    trails.get(name).or_else(|| trails.get(TRAIL).filter(|_| may_be_games)).cloned()
}

/// The path of the sound of `ship`'s engine. Where the game's own sounds are absent, one stands in for it.
pub(super) fn engine_sound(catalogue: &Catalogue, ship: &Ship, lacks: &mut Vec<String>) -> Option<String> {
    let name = ship.info.sound.as_ref()?;
    let era = catalogue.era_of(name.at.origin());
    let find = |name| Search::sound(name, era).find(&catalogue.layers);
    find(name).or_else(|| {
        let lent = find(ENGINE_SOUND).filter(|_| !catalogue.game_has("snd/sounds/"))?;
        lacks.push(format!("Heard with a stand-in, since there is no sound {}.", quoted(name)));
        Some(lent)
    })
}

/// Adds to `flown` the stats of any engine or battery that the ship cannot fly without, and says so in `lacks`.
pub(super) fn lend(flown: &mut Fitted, figures: &Figures, lacks: &mut Vec<String>) {
    let missing: Vec<String> = flown.slots.iter().filter_map(FittedSlot::missing).map(quoted).collect();
    // Heavier hulls are slower, roughly as the game's own are.
    let bulk = (flown.ship.number(Hull::Mass).max(40.0) / 60.0).min(200.0);
    let mut stats = Vec::new();
    if !figures.can_move() {
        let lent = [
            ("accel", 170.0 * bulk.powf(-0.35)),
            ("turn", 125.0 * bulk.powf(-0.3)),
            ("speed", 270.0 * bulk.powf(-0.25)),
        ];
        let lacking = lent.into_iter().zip(figures.unladen).filter(|(_, own)| *own <= 0.0);
        stats.extend(lacking.map(|((name, lent), own)| (name, lent - own)));
        lacks.push("Flying on a stand-in engine, since it has no thrust, turn or speed of its own.".to_owned());
    }
    if flown.rules.needs_engine_limit && figures[Figure::EngineLimit] <= 0.0 {
        stats.push(("engine_limit", figures[Figure::Mass] - figures[Figure::EngineLimit]));
        lacks.push("Flying on a stand-in engine limit, since without one the game holds it still.".to_owned());
    }
    if !missing.is_empty() {
        if figures[Figure::Energy] <= 0.0 {
            stats.extend([("energy", 300.0 * bulk.sqrt()), ("energy_regen", 20.0 * bulk.sqrt())]);
            lacks.push("Powered by a stand-in battery.".to_owned());
        }
        lacks.push(format!("Missing outfits: {}.", missing.join(", ")));
    }
    let at = &flown.ship.name.at;
    flown.lent = stats.into_iter().filter_map(|(name, value)| StatTerm::named(name, value, at.clone())).collect();
}
