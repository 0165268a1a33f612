//! Switchable outfits, and what changes slowly: energy, heat and repair.

use std::sync::Arc;

use bevy::prelude::*;

use super::{
    Armed, Cooling, Energy, Health, HullHeat, Latching, Mass, Scripted, Slot, Spacecraft, Step, StepLength,
    StepSystems, craft::Rated, scripts::Cues,
};
use crate::{
    data::naev::{Outfit, Stat},
    model::{
        blueprint::Performance,
        fitting::{Figures, State},
        flight::{Controls, heat, recharged, rescale_energy},
        script::Cue,
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Step, (throw_switches, rerate).chain().in_set(StepSystems::Switch)).add_systems(
        Step,
        (spread_heat, recharge, repair).chain().in_set(StepSystems::Recover).after(super::guns::run_timers),
    );
}

/// A slot whose outfit can be on or off.
#[derive(Component)]
pub(crate) struct Switched {
    pub outfit: Arc<Outfit>,
    /// Its bit in [`Controls::switches`]. An afterburner has a control of its own.
    pub bit: Option<u32>,
    pub is_on: bool,
    /// While it is on, the seconds left. While it is off, the seconds until it is ready.
    pub timer: f64,
    pub heat: heat::Body,
    /// Whether the craft's figures count it as on.
    is_counted: bool,
}

impl Switched {
    /// `before` is what the slot held until now. If that is an earlier version of `outfit`, it carries on where it was.
    pub(super) fn new(outfit: Arc<Outfit>, bit: Option<u32>, before: Option<&Self>) -> Self {
        let heat = heat::Body::outfit(outfit.mass());
        match before.filter(|before| *before.outfit.name == *outfit.name) {
            // Its guns have been rated afresh with every switch off, so it has to be counted again.
            Some(before) => Self { heat: heat.as_hot_as(&before.heat), outfit, bit, is_counted: false, ..*before },
            None => Self { heat, outfit, bit, is_on: false, timer: 0.0, is_counted: false },
        }
    }

    /// How well an afterburner works at its present heat, from 0 to 1.
    pub fn efficiency(&self) -> f64 {
        self.outfit.afterburner().map_or(1.0, |burner| self.heat.efficiency(burner.heat_base, burner.heat_span))
    }

    pub fn state(&self) -> State {
        match (self.is_on, self.timer > 0.0) {
            (true, _) => State::On,
            (false, true) => State::Cooldown,
            (false, false) => State::Off,
        }
    }

    pub(super) fn turn_off(&mut self) {
        if self.is_on {
            self.is_on = false;
            self.timer = self.outfit.switch().map_or(0.0, |switch| switch.cooldown);
        }
    }
}

pub(super) fn throw_switches(
    mut switches: Query<(&mut Switched, &ChildOf)>,
    crafts: Query<(&Controls, Has<Latching>, &Health, &Energy, &Rated, &Spacecraft, &Cooling)>,
    dt: Res<StepLength>,
) {
    for (mut switched, craft) in &mut switches {
        let Ok((controls, latches, health, energy, rated, ship, cooling)) = crafts.get(craft.parent()) else {
            continue;
        };
        let rules = &ship.fitted.rules;
        let is_ready = switched.efficiency() >= rules.burner_least_efficiency;
        let is_held = switched.bit.map_or(controls.afterburn, |bit| controls.switches >> bit & 1 == 1);
        let is_latched = latches && switched.is_on && switched.bit.is_none();
        let is_wanted = health.can_act() && !cooling.is_running() && (is_held || is_latched);
        switched.timer -= rated.own_time(dt.0);
        if switched.is_on && (!is_wanted || switched.timer <= 0.0 || (energy.level <= 0.0 && energy.max > 0.0)) {
            switched.turn_off();
        } else if is_wanted && !switched.is_on && switched.timer <= 0.0 && is_ready {
            // Switching on again at the first trickle of energy would only stutter. An early afterburner does, as in the game.
            let reserve =
                switched.outfit.afterburner().map_or(0.05 * energy.max, |burner| rules.burner_reserve * burner.energy);
            switched.is_on = energy.level >= reserve;
            switched.timer = switched.outfit.switch().filter(|_| switched.is_on).map_or(0.0, |switch| switch.duration);
        }
    }
}

fn rerate(
    mut switches: Query<(&mut Switched, &Slot, &ChildOf)>,
    mut crafts: Query<(&mut Spacecraft, &Children, &mut Rated, &mut Health, &mut Energy)>,
    mut guns: Query<&mut Armed>,
    mut cues: ResMut<Cues>,
) {
    let mut stale = Vec::new();
    for (mut switched, slot, craft) in
        switches.iter_mut().filter(|(switched, ..)| switched.is_on != switched.is_counted)
    {
        switched.is_counted = switched.is_on;
        stale.push(craft.parent());
        if !switched.is_on && switched.outfit.script.is_some() {
            cues.add(craft.parent(), Cue::LetGo(slot.id()));
        }
    }
    let mut crafts = crafts.iter_many_mut(stale);
    while let Some((mut ship, parts, mut rated, mut health, mut energy)) = crafts.fetch_next() {
        let on = switches.iter_many(parts).filter(|(switched, ..)| switched.is_on).map(|(_, slot, _)| slot.id());
        Arc::make_mut(&mut ship.current).tuning.on = on.collect();
        ship.in_force = Arc::new(ship.current.figures());
        let before = *energy;
        rate(&ship.in_force, &mut rated, &mut energy);
        health.vitals = health.vitals.rescaled(&rated.defences);
        energy.level = rescale_energy(before.level, before.max, energy.max);
        let mut guns = guns.iter_many_mut(parts);
        while let Some(mut armed) = guns.fetch_next() {
            armed.rate(&ship.in_force);
        }
    }
}

/// Puts new figures in force.
pub(super) fn rate(figures: &Figures, rated: &mut Rated, energy: &mut Energy) {
    rated.0 = Performance::from(figures);
    energy.max = rated.energy;
}

pub(super) fn spread_heat(
    mut crafts: Query<(&Spacecraft, &Rated, &Children, &mut HullHeat, &Cooling)>,
    mut parts: Query<AnyOf<(&mut Armed, &mut Switched)>>,
    dt: Res<StepLength>,
) {
    for (ship, rated, children, mut hull, _) in crafts.iter_mut().filter(|(.., cooling)| !cooling.is_running()) {
        let dt = rated.own_time(dt.0);
        let mut passed = 0.0;
        let mut parts = parts.iter_many_mut(children);
        while let Some((armed, switched)) = parts.fetch_next() {
            let bodies = armed
                .map(|armed| &mut armed.into_inner().state.heat)
                .into_iter()
                .chain(switched.map(|switched| &mut switched.into_inner().heat));
            passed += bodies.map(|body| body.conduct(&hull.0, dt)).sum::<f64>();
        }
        hull.0.radiate(passed, ship.in_force.modifiers[Stat::HeatDissipation], dt);
    }
}

fn recharge(
    mut crafts: Query<(Entity, &Spacecraft, &Rated, &mut Energy, Has<Scripted>, &Health)>,
    mut cues: ResMut<Cues>,
    dt: Res<StepLength>,
) {
    for (entity, ship, rated, mut energy, is_scripted, _) in crafts.iter_mut().filter(|(.., health)| health.can_act()) {
        let dt = rated.own_time(dt.0);
        let level = recharged(energy.level, &ship.in_force, dt);
        energy.level = level.clamp(0.0, energy.max);
        if level < 0.0 && is_scripted {
            cues.add(entity, Cue::RunDry);
        }
    }
}

fn repair(mut crafts: Query<(&Rated, &Mass, &mut Health)>, dt: Res<StepLength>) {
    for (rated, mass, mut health) in crafts.iter_mut().filter(|(.., health)| health.is_alive()) {
        health.vitals.recover(&rated.defences, mass.0, rated.own_time(dt.0));
    }
}
