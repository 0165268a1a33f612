//! The game's active cooldown, in which a ship stops and waits until it is cold and its magazines are full.

use bevy::{ecs::query::QueryData, prelude::*};

use super::*;
use crate::model::{
    flight::{STOPPED, heat},
    prelude::*,
    script::Cue,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Step, start_or_stop.in_set(StepSystems::StartCooldowns))
        .add_systems(Step, cool.in_set(StepSystems::RunCooldowns));
}

/// How far a ship has got with an active cooldown.
#[derive(Component, Clone, Copy, Default, PartialEq)]
pub(crate) enum Cooling {
    #[default]
    Idle,
    Braking,
    /// `left` is the seconds to go, `length` the seconds that the whole would take without the stat `cooldown_time`,
    /// and `cooled` the share of the heat that is gone.
    Running {
        left: f64,
        length: f64,
        cooled: f64,
    },
}

impl Cooling {
    pub fn is_running(&self) -> bool {
        matches!(self, Self::Running { .. })
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Cooler {
    entity: Entity,
    cooling: &'static mut Cooling,
    ship: &'static Spacecraft,
    hull: Option<&'static mut HullHeat>,
    parts: &'static Children,
    scripted: Option<&'static mut Scripted>,
}

/// Starts and ends cooldowns. Flying or firing breaks off the player's, but not that of a [`Latching`] ship.
fn start_or_stop(
    mut ships: Query<(Cooler, &Controls, &Motion, &Health, Has<Latching>)>,
    parts: Query<AnyOf<(&Armed, &Switched)>>,
    mut cues: ResMut<Cues>,
) {
    for (mut cooler, held, motion, health, latches) in &mut ships {
        let is_flown =
            held.thrust || held.reverse || held.turn != 0.0 || held.primary || held.secondary || held.afterburn;
        let breaks_off = held.cooldown || !health.can_act() || (is_flown && !latches);
        let (next, cue) = match *cooler.cooling {
            Cooling::Idle if !held.cooldown || !health.can_act() => continue,
            Cooling::Running { .. } if !breaks_off => continue,
            Cooling::Running { .. } => (Cooling::Idle, Some(Cue::EndCooling(false))),
            Cooling::Braking if breaks_off => (Cooling::Idle, None),
            _ if motion.velocity.length() > STOPPED => (Cooling::Braking, None),
            _ => {
                let bodies = parts.iter_many(cooler.parts).filter_map(|(armed, switched)| {
                    armed.map(|armed| armed.heat).or(switched.map(|switched| switched.heat))
                });
                let excess = bodies.chain(cooler.hull.as_ref().map(|hull| hull.0)).map(|body| body.excess()).sum();
                let figures = &cooler.ship.in_force;
                let outfits = cooler.ship.current.outfits().map(|(_, outfit)| outfit.mass()).sum();
                let length = heat::cooldown_seconds(figures.core_mass, outfits, excess);
                let left = length * figures.modifiers[Stat::CooldownTime];
                (Cooling::Running { left, length, cooled: 0.0 }, Some(Cue::BeginCooling(left)))
            }
        };
        *cooler.cooling = next;
        if let Some(cue) = cue.filter(|_| cooler.scripted.is_some()) {
            cues.add(cooler.entity, cue);
        }
    }
}

fn cool(
    mut ships: Query<(Cooler, &TimeRate)>,
    mut parts: Query<AnyOf<(&mut Armed, &mut Switched)>>,
    mut cues: ResMut<Cues>,
    dt: Res<StepLength>,
) {
    for (mut cooler, time_rate) in &mut ships {
        let Cooling::Running { left, length, cooled: before } = *cooler.cooling else { continue };
        let left = left - time_rate.own_time(dt.0);
        let cooled = (1.0 - left / length).clamp(0.0, 1.0).powi(2);
        let kept = (1.0 - cooled) / (1.0 - before).max(1e-9);
        // Magazines fill gradually in the eras that have heat, and otherwise all at once at the end.
        let filled = if cooler.hull.is_some() || left < 0.0 { cooled } else { 0.0 };
        cooler.hull.iter_mut().for_each(|hull| hull.0.cool_to(kept));
        for instance in cooler.scripted.iter_mut().flat_map(|scripted| &mut scripted.0.instances) {
            instance.heat.iter_mut().for_each(|body| body.cool_to(kept));
        }
        let mut parts = parts.iter_many_mut(cooler.parts);
        while let Some((armed, switched)) = parts.fetch_next() {
            switched.into_iter().for_each(|mut switched| switched.heat.cool_to(kept));
            if let Some(mut armed) = armed {
                armed.heat.cool_to(kept);
                armed.refill(filled);
            }
        }
        *cooler.cooling = if left < 0.0 { Cooling::Idle } else { Cooling::Running { left, length, cooled } };
        if left < 0.0 && cooler.scripted.is_some() {
            cues.add(cooler.entity, Cue::EndCooling(true));
        }
    }
}
