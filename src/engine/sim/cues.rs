//! Tells scripts of key presses, of time passing, and of their ship being disabled or destroyed.

use bevy::prelude::*;

use super::*;
use crate::model::{
    prelude::*,
    script::{Cue, Hook},
};

/// The seconds within which a second press of a key is a double tap.
const DOUBLE_TAP: f64 = 0.25;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Step, (press, tap, let_go, clear_presses).chain().in_set(StepSystems::Keys))
        .add_systems(Step, watch_health.in_set(StepSystems::WatchHealth))
        .add_systems(Step, (first_step, age_effects).chain().in_set(StepSystems::EffectTimers))
        .add_systems(Step, update.in_set(StepSystems::QueueUpdates));
}

/// The state of a scripted ship in the previous step, kept so that scripts can be told of changes.
#[derive(Component, Default)]
pub(super) struct LastStep {
    has_stepped: bool,
    was_disabled: bool,
    was_dead: bool,
    /// For thrust, left and right: whether the key was held, and the seconds left in which a press is a double tap.
    keys: [(bool, f64); 3],
}

/// Tells a scripted outfit that its switch was pressed.
fn press(ships: Query<(Entity, &Spacecraft, &Controls, &Health, &Cooling), With<Scripted>>, mut cues: ResMut<Cues>) {
    for (entity, ship, controls, health, cooling) in &ships {
        if controls.presses != 0 && health.can_act() && !cooling.is_running() {
            for outfit in ship.current.switchable().filter(|one| one.by_script && controls.presses >> one.bit & 1 == 1)
            {
                cues.add(entity, Cue::Press(outfit.slot));
            }
        }
    }
}

/// A press lasts for one step, however long the frame is.
fn clear_presses(mut crafts: Query<&mut Controls>) {
    for mut controls in crafts.iter_mut().filter(|controls| controls.presses != 0 || controls.cooldown) {
        (controls.presses, controls.cooldown) = (0, false);
    }
}

/// Tells the player's scripts of double taps and releases of the flight keys.
fn tap(
    mut ships: Query<(Entity, &Scripted, &Controls, &Pilot, &mut LastStep), (With<Player>, Without<Latching>)>,
    mut cues: ResMut<Cues>,
    dt: Res<StepLength>,
) {
    for (entity, scripted, controls, _, mut last) in ships.iter_mut().filter(|(.., pilot, _)| !pilot.fights()) {
        let now = [("accel", controls.thrust), ("left", controls.turn > 0.5), ("right", controls.turn < -0.5)];
        for ((was_held, window), (key, is_held)) in last.keys.iter_mut().zip(now) {
            *window -= dt.0;
            match (std::mem::replace(was_held, is_held), is_held) {
                (false, true) if *window > 0.0 && scripted.has(Hook::DoubleTap) => {
                    cues.add(entity, Cue::DoubleTap(key))
                }
                (false, true) => *window = DOUBLE_TAP,
                (true, false) if scripted.has(Hook::Release) => cues.add(entity, Cue::Release(key)),
                _ => {}
            }
        }
    }
}

/// Tells a gun's script that its trigger was released.
fn let_go(
    ships: Query<(Entity, &Controls, &Children), With<Scripted>>,
    mut guns: Query<(&mut Armed, &Slot)>,
    mut cues: ResMut<Cues>,
) {
    for (entity, controls, parts) in &ships {
        let mut guns = guns.iter_many_mut(parts);
        while let Some((mut armed, slot)) = guns.fetch_next() {
            if armed.was_asked && !armed.is_triggered(controls, slot) {
                armed.was_asked = false;
                cues.add(entity, Cue::LetGo(slot.id()));
            }
        }
    }
}

/// A ship that comes back from being destroyed starts its scripts again.
fn watch_health(
    mut commands: Commands,
    mut ships: Query<(Entity, &Health, &mut LastStep), With<Scripted>>,
    mut cues: ResMut<Cues>,
) {
    for (entity, health, mut last) in &mut ships {
        match (last.was_dead, !health.is_alive()) {
            (false, true) => cues.add(entity, Cue::Die),
            (true, false) => {
                commands.entity(entity).queue(added::release);
                cues.add(entity, Cue::Start);
            }
            (false, false) if health.is_disabled() && !last.was_disabled => cues.add(entity, Cue::Disable),
            _ => {}
        }
        (last.was_dead, last.was_disabled) = (!health.is_alive(), health.is_disabled());
    }
}

fn first_step(mut ships: Query<(Entity, &mut LastStep), With<Scripted>>, mut cues: ResMut<Cues>) {
    for (entity, mut last) in ships.iter_mut().filter(|(_, last)| !last.has_stepped) {
        last.has_stepped = true;
        cues.add(entity, Cue::FirstStep);
    }
}

/// Runs down the effects on each ship. One with no scripts may have been given some. Destruction ends them all.
fn age_effects(
    mut ships: Query<(Entity, &mut Spacecraft, &TimeRate, &Health)>,
    mut cues: ResMut<Cues>,
    dt: Res<StepLength>,
) {
    for (entity, mut ship, time_rate, health) in
        ships.iter_mut().filter(|(_, ship, ..)| !ship.current.tuning.effects.is_empty())
    {
        let dt = if health.is_alive() { time_rate.own_time(dt.0) } else { f64::INFINITY };
        if Arc::make_mut(&mut ship.current).tuning.age_effects(dt) {
            cues.add(entity, Cue::EndEffects);
        }
    }
}

fn update(
    mut ships: Query<(Entity, &mut Scripted, &Spacecraft, &TimeRate, &Health, &Cooling)>,
    mut cues: ResMut<Cues>,
    dt: Res<StepLength>,
) {
    for (entity, mut scripted, ship, time_rate, health, cooling) in &mut ships {
        let is_idle = health.is_disabled() || cooling.is_running();
        if health.is_alive() && (!is_idle || ship.fitted.rules.updates_while_idle) {
            scripted.regain_fuel(&ship.in_force, time_rate.own_time(dt.0));
            scripted.advance(time_rate.own_time(dt.0)).for_each(|cue| cues.add(entity, cue));
        }
    }
}
