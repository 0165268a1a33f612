//! Lets the model's combat pilot write the controls of each craft that fights by itself.

use bevy::{ecs::query::QueryData, prelude::*};

use super::*;
use crate::model::{
    combat::{self, CombatPilot, Doctrine, Foe, Weapon},
    fitting::State,
    prelude::*,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Step, fight.in_set(StepSystems::CombatPilots));
}

/// What a craft's combat pilot remembers.
#[derive(Component, Default)]
pub(super) struct Tactics(CombatPilot);

/// What a combat pilot knows of any craft.
#[derive(QueryData)]
struct Seen {
    blueprint: &'static Built,
    motion: &'static Motion,
    mass: &'static Mass,
    top_speed: &'static TopSpeed,
}

/// What a combat pilot knows of its own craft, and the controls that it writes.
#[derive(QueryData)]
#[query_data(mutable)]
struct Cockpit {
    own: Seen,
    time_rate: &'static TimeRate,
    pilot: &'static Pilot,
    directed: Option<&'static Directed>,
    has_ai: Has<GameAi>,
    aims_at: &'static AimsAt,
    ship: Option<&'static Spacecraft>,
    turn: &'static Turn,
    health: &'static Health,
    energy: &'static Energy,
    cooling: &'static Cooling,
    parts: &'static Children,
    tactics: &'static mut Tactics,
    controls: &'static mut Controls,
}

fn fight(
    mut cockpits: Query<Cockpit>,
    foes: Query<Seen>,
    guns: Query<(&Armed, &Slot)>,
    dt: Res<StepLength>,
    mut weapons: Local<Vec<Weapon>>,
) {
    for mut cockpit in cockpits.iter_mut().filter(|cockpit| Directed::fights(cockpit.directed, cockpit.pilot)) {
        if cockpit.has_ai && GameAi::flies(cockpit.directed, cockpit.pilot) {
            continue;
        }
        let Some(foe) = cockpit.aims_at.0.and_then(|foe| foes.get(foe).ok()) else { continue };
        weapons.clear();
        let armed = guns.iter_many(cockpit.parts);
        weapons.extend(armed.filter_map(|(armed, slot)| Weapon::of(slot.index, &armed.gun, &armed.state)));
        let (own, vitals) = (&cockpit.own, &cockpit.health.vitals);
        let dt = cockpit.time_rate.own_time(dt.0);
        let share = |level: f64, full: f64| if full > 0.0 { level / full } else { 1.0 };
        let craft = combat::Craft {
            motion: own.motion,
            doctrine: Doctrine::of(&own.blueprint.class, foe.mass.0),
            mass: own.mass.0,
            turn: cockpit.turn.0 * dt,
            has_grip: cockpit.ship.is_none(),
            shield: share(vitals.shield, vitals.shield_max),
            energy: share(cockpit.energy.level, cockpit.energy.max),
            is_cooling: *cockpit.cooling != Cooling::Idle,
            weapons: &weapons,
            idle_outfits: cockpit.ship.map_or(0, idle_outfits),
            launches_up_close: cockpit.ship.is_none_or(|ship| ship.fitted.rules.pilots_launch_up_close),
        };
        let foe = Foe {
            motion: foe.motion,
            top_speed: foe.top_speed.0,
            reach: foe.blueprint.reach(),
            is_stronger: foe.blueprint.strength() > own.blueprint.strength(),
        };
        let mut controls = cockpit.tactics.0.fly(&craft, &foe, dt);
        // The pilot counts on drag to hold its speed down, and without any its passes would grow ever longer.
        let has_no_drag = cockpit.ship.is_some_and(|ship| ship.in_force.drag == 0.0);
        controls.thrust &= !has_no_drag || own.motion.velocity.dot(own.motion.forward()) < own.top_speed.0;
        *cockpit.controls = controls;
    }
}

/// The bits in `Controls::presses` of the scripted outfits that are off and could be switched on.
fn idle_outfits(ship: &Spacecraft) -> u32 {
    let tuning = &ship.current.tuning;
    if tuning.scripted.is_empty() {
        return 0;
    }
    let idle =
        ship.current.switchable().filter(|one| one.by_script && tuning.state(Place::Slot(one.slot)) == State::Off);
    idle.fold(0, |bits, one| bits | 1 << one.bit)
}
