//! Cores lent to a ship that lacks its own, so that it can still be flown.

use crate::{
    base::diagnostic::quoted,
    data::naev::{Hull, StatTerm},
    model::fitting::{Figure, Figures, Fitted, FittedSlot},
};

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
        stats.extend(
            lent.into_iter()
                .zip(figures.unladen)
                .filter(|(_, own)| *own <= 0.0)
                .map(|((name, lent), own)| (name, lent - own)),
        );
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
    flown.lent = stats
        .into_iter()
        .filter_map(|(name, value)| StatTerm::named(name, value, flown.ship.name.at.clone()))
        .collect();
}
