//! Outfits that switch on and off, and the slow changes of energy, heat and health.

use bevy::prelude::*;

use super::{
    figures::{Cause, put_in_force},
    *,
};
use crate::model::{
    fitting::State,
    flight::{heat, recharged},
    prelude::*,
    script::{Cue, Flag},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Step, (throw_switches, count_switches).chain().in_set(StepSystems::Switches))
        .add_systems(Step, (spread_heat, recharge, repair).chain().in_set(StepSystems::Recover));
}

/// A slot whose outfit can be on or off.
#[derive(Component)]
pub(crate) struct Switched {
    pub outfit: Arc<Outfit>,
    /// The outfit's bit in [`Controls::switches`]. An afterburner has none, since it has a control of its own.
    pub bit: Option<u32>,
    pub is_on: bool,
    /// The seconds until the outfit switches itself off, or while it is off, until it is ready again.
    pub timer: f64,
    pub heat: heat::Body,
    /// Whether the craft's figures now count the outfit as on.
    is_counted: bool,
    /// What a script has switched the outfit to, which holds until its own control changes from `was_held`.
    ordered: Option<bool>,
    was_held: bool,
}

impl Switched {
    /// `before` is what the slot held until now. An earlier version of the same outfit passes on its state.
    pub(super) fn new(outfit: Arc<Outfit>, bit: Option<u32>, before: Option<&Self>) -> Self {
        let heat = heat::Body::outfit(outfit.mass());
        match before.filter(|before| *before.outfit.name == *outfit.name) {
            Some(before) => Self { heat: heat.as_hot_as(&before.heat), outfit, bit, ..*before },
            None => {
                Self { heat, outfit, bit, is_on: false, timer: 0.0, is_counted: false, ordered: None, was_held: false }
            }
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

    /// Switches the outfit for a script.
    pub(super) fn order(&mut self, on: bool) {
        if !on {
            self.turn_off();
        }
        self.ordered = Some(on);
    }

    /// Whether the outfit should be on, given whether its control `is_held`.
    fn is_asked_for(&mut self, is_held: bool) -> bool {
        if std::mem::replace(&mut self.was_held, is_held) != is_held {
            self.ordered = None;
        }
        self.ordered.unwrap_or(is_held)
    }

    pub(super) fn turn_off(&mut self) {
        if self.is_on {
            self.ordered = None;
            self.is_on = false;
            self.timer = self.outfit.switch().map_or(0.0, |switch| switch.cooldown);
        }
    }
}

fn throw_switches(
    mut switches: Query<(&mut Switched, &ChildOf)>,
    crafts: Query<(&Controls, Has<Latching>, &Health, &Energy, &TimeRate, &Spacecraft, &Cooling)>,
    dt: Res<StepLength>,
) {
    for (mut switched, craft) in &mut switches {
        let Ok((controls, latches, health, energy, time_rate, ship, cooling)) = crafts.get(craft.parent()) else {
            continue;
        };
        let rules = &ship.fitted.rules;
        let is_ready = switched.efficiency() >= rules.burner_least_efficiency;
        let is_held = switched.bit.map_or(controls.afterburn, |bit| controls.switches >> bit & 1 == 1);
        let is_held = switched.is_asked_for(is_held);
        let is_latched = latches && switched.is_on && switched.bit.is_none();
        let is_wanted = health.can_act() && !cooling.is_running() && (is_held || is_latched);
        switched.timer -= time_rate.own_time(dt.0);
        if switched.is_on && (!is_wanted || switched.timer <= 0.0 || (energy.level <= 0.0 && energy.max > 0.0)) {
            switched.turn_off();
        } else if is_wanted && !switched.is_on && switched.timer <= 0.0 && is_ready {
            // An outfit waits for a reserve of energy, or it would stutter on and off. In early eras the game's
            // afterburners need no reserve, and do stutter.
            let reserve =
                switched.outfit.afterburner().map_or(0.05 * energy.max, |burner| rules.burner_reserve * burner.energy);
            switched.is_on = energy.level >= reserve;
            switched.timer = switched.outfit.switch().filter(|_| switched.is_on).map_or(0.0, |switch| switch.duration);
        }
    }
}

/// Works out again the figures of each ship on which an outfit has just been switched.
fn count_switches(
    mut commands: Commands,
    mut switches: Query<(&mut Switched, &Slot, &ChildOf)>,
    mut ships: Query<(Entity, &mut Spacecraft, &Children)>,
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
    let mut ships = ships.iter_many_mut(stale);
    while let Some((entity, mut ship, parts)) = ships.fetch_next() {
        let on = switches.iter_many(parts).filter(|(switched, ..)| switched.is_on).map(|(_, slot, _)| slot.id());
        Arc::make_mut(&mut ship.current).tuning.on = on.collect();
        ship.in_force = Arc::new(ship.current.figures());
        commands.entity(entity).queue(put_in_force(Cause::Switch));
    }
}

fn spread_heat(
    mut crafts: Query<(&Spacecraft, &TimeRate, &Children, &mut HullHeat, Option<&mut Scripted>, &Cooling)>,
    mut parts: Query<AnyOf<(&mut Armed, &mut Switched)>>,
    dt: Res<StepLength>,
) {
    for (ship, time_rate, children, mut hull, scripted, _) in
        crafts.iter_mut().filter(|(.., cooling)| !cooling.is_running())
    {
        let dt = time_rate.own_time(dt.0);
        let mut passed = 0.0;
        let mut parts = parts.iter_many_mut(children);
        while let Some((armed, switched)) = parts.fetch_next() {
            let bodies = armed
                .map(|armed| &mut armed.into_inner().state.heat)
                .into_iter()
                .chain(switched.map(|switched| &mut switched.into_inner().heat));
            passed += bodies.map(|body| body.conduct(&hull.0, dt)).sum::<f64>();
        }
        for instance in scripted.into_iter().flat_map(|scripted| &mut scripted.into_inner().0.instances) {
            instance.heat.iter_mut().for_each(|body| passed += body.conduct(&hull.0, dt));
        }
        hull.0.radiate(passed, ship.in_force.modifiers[Stat::HeatDissipation], dt);
    }
}

fn recharge(
    mut crafts: Query<(Entity, &Spacecraft, &TimeRate, &mut Energy, Has<Scripted>, &Health)>,
    mut cues: ResMut<Cues>,
    dt: Res<StepLength>,
) {
    for (entity, ship, time_rate, mut energy, is_scripted, _) in
        crafts.iter_mut().filter(|(.., health)| health.can_act())
    {
        let dt = time_rate.own_time(dt.0);
        let level = recharged(energy.level, &ship.in_force, dt);
        energy.level = level.clamp(0.0, energy.max);
        if level < 0.0 && is_scripted {
            cues.add(entity, Cue::RunDry);
        }
    }
}

fn repair(mut crafts: Query<(&TimeRate, &Protection, &Mass, &mut Health, Option<&Directed>)>, dt: Res<StepLength>) {
    for (time_rate, protection, mass, mut health, directed) in &mut crafts {
        if health.is_alive() && !directed.is_some_and(|directed| directed.has(Flag::StaysDisabled)) {
            health.vitals.recover(protection, mass.0, time_rate.own_time(dt.0));
        }
    }
}
