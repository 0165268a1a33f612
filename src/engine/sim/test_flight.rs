//! One ship in a world of its own, stepped by hand, for `simulate` and sea trials.

use bevy::{math::DVec2, prelude::*};

use super::{scripts::answer_cues, *};
use crate::model::{
    prelude::*,
    script::{CallRecord, Cue, Instance, Scripts},
};

pub(crate) struct TestFlight {
    pub world: World,
    ship: Entity,
    target: Option<Entity>,
    attacker: Option<Entity>,
    /// The crafts that are repaired and brought to rest before each step.
    indestructible: Vec<Entity>,
}

impl TestFlight {
    /// A ship at rest at the origin, flown in steps of `dt` seconds.
    pub fn new(blueprint: &Arc<Blueprint>, heading: f64, dt: f64) -> Self {
        Self::with_scripts(blueprint, heading, dt, None)
    }

    /// Like [`Self::new`], but keeping a record of each hook that is called on the ship.
    pub fn watching_scripts(blueprint: &Arc<Blueprint>, heading: f64, dt: f64) -> Self {
        let has_scripts = blueprint.as_ship().is_some_and(|ship| ship.fitted.has_scripts());
        Self::with_scripts(blueprint, heading, dt, has_scripts.then(Scripts::default))
    }

    fn with_scripts(blueprint: &Arc<Blueprint>, heading: f64, dt: f64, mut scripts: Option<Scripts>) -> Self {
        let mut world = super::bare_world();
        world.insert_resource(StepLength(dt));
        let ship = world.spawn((Player, Craft::fixed(blueprint.clone()), Motion { heading, ..default() })).id();
        scripts.iter_mut().for_each(|scripts| scripts.watch(ship.into()));
        world.insert_resource(Lua(scripts));
        super::prepare(&mut world);
        Self { world, ship, target: None, attacker: None, indestructible: Vec::new() }
    }

    pub fn insert(&mut self, component: impl Component) {
        self.world.entity_mut(self.ship).insert(component);
    }

    /// Adds a still target that cannot be destroyed.
    pub fn add_target(&mut self, blueprint: Arc<Blueprint>, position: DVec2) {
        self.add_victim(blueprint, Motion { position, ..default() });
        self.indestructible.extend(self.target);
    }

    /// Adds a still enemy that aims at the ship, and cannot be destroyed.
    pub fn add_attacker(&mut self, blueprint: Arc<Blueprint>, motion: Motion) {
        let attacker = self.world.spawn((Craft::fixed(blueprint), Side::Theirs, Pilot::Sentry, motion)).id();
        self.attacker = Some(attacker);
        self.indestructible.push(attacker);
        super::prepare(&mut self.world);
    }

    /// Has the attacker hold its triggers, or let them go.
    pub fn set_under_fire(&mut self, fires: bool) {
        if let Some(attacker) = self.attacker {
            self.world.entity_mut(attacker).insert(Controls { primary: fires, secondary: fires, ..default() });
        }
    }

    /// Sets any of the ship's armour, shield and energy to a share of full.
    pub fn set_levels(&mut self, [armour, shield, energy]: [Option<f64>; 3]) {
        let (mut health, mut battery) = (*self.get::<Health>(), *self.get::<Energy>());
        let vitals = &mut health.vitals;
        let level = |share: Option<f64>, now: f64, full: f64| share.map_or(now, |share| share * full);
        if armour.or(shield).is_some() {
            let armour = level(armour, vitals.armour, vitals.armour_max);
            vitals.set(
                [armour, level(shield, vitals.shield, vitals.shield_max), 0.0],
                self.get::<Protection>(),
                self.get::<Mass>().0,
            );
        }
        battery.level = level(energy, battery.level, battery.max);
        self.world.entity_mut(self.ship).insert((health, battery));
    }

    /// Switches the afterburner off, which a [`Latching`](super::Latching) ship would never do by itself.
    pub fn put_out_afterburner(&mut self) {
        for part in self.get::<Children>().to_vec() {
            if let Some(mut burner) = self.world.get_mut::<Switched>(part).filter(|switched| switched.bit.is_none()) {
                burner.turn_off();
            }
        }
    }

    pub fn switches(&self) -> impl Iterator<Item = (SlotId, &Switched)> {
        self.get::<Children>()
            .iter()
            .filter_map(|part| Some((self.world.get::<Slot>(part)?.id(), self.world.get(part)?)))
    }

    pub fn ship(&self) -> Option<&Spacecraft> {
        self.world.get(self.ship)
    }

    /// The ship's scripts, in slot order.
    pub fn instances(&self) -> &[Instance] {
        self.world.get::<Scripted>(self.ship).map_or(&[], |scripted| &scripted.instances)
    }

    /// The hooks that have been called on the ship since this was last asked.
    pub fn take_calls(&mut self) -> Vec<CallRecord> {
        self.world.resource_mut::<Lua>().0.as_mut().map_or(Vec::new(), Scripts::take_calls)
    }

    pub fn memory(&self, instance: &Instance) -> Option<serde_json::Value> {
        self.world.resource::<Lua>().0.as_ref()?.memory(instance)
    }

    pub fn script_findings(&self) -> Vec<Diagnostic> {
        self.ship().map_or(Vec::new(), |ship| self.world.resource::<Lua>().findings(&ship.fitted.libraries))
    }

    /// Tells the ship's scripts that it is being removed.
    pub fn leave(&mut self) {
        if !self.instances().is_empty() {
            self.world.resource_mut::<Cues>().add(self.ship, Cue::Leave);
            self.world.run_system_cached(answer_cues).expect("`SimulationPlugin` has added its resources");
        }
    }

    /// Adds a target with no pilot, which takes what hits it.
    pub fn add_victim(&mut self, blueprint: Arc<Blueprint>, motion: Motion) {
        self.target = Some(self.world.spawn((Craft::fixed(blueprint), Side::Theirs, Pilot::Nobody, motion)).id());
        super::prepare(&mut self.world);
    }

    pub fn target(&self) -> Option<(Health, Motion)> {
        Some((*self.world.get(self.target?)?, *self.world.get(self.target?)?))
    }

    /// Runs one step, and returns the mounts that fired in it.
    pub fn step(&mut self, controls: Controls) -> Vec<Fired> {
        self.insert(controls);
        for &target in &self.indestructible {
            let mut target = self.world.entity_mut(target);
            let mut health = Health::whole(target.get::<Protection>().expect("the target has been built"));
            health.vitals.armour = f64::MAX.sqrt();
            health.vitals.armour_max = f64::MAX.sqrt();
            target.insert(health);
            target.get_mut::<Motion>().expect("every craft has it").velocity = DVec2::ZERO;
        }
        super::step(&mut self.world);
        let fired =
            self.world.resource_mut::<Messages<Fired>>().drain().filter(|fired| fired.craft == self.ship).collect();
        super::discard_messages(&mut self.world);
        fired
    }

    /// One of the components that every built craft has.
    pub fn get<C: Component>(&self) -> &C {
        self.world.get(self.ship).expect("the ship has been built")
    }

    /// The ship's temperature, in kelvin.
    pub fn hull_temperature(&self) -> f64 {
        self.world.get::<HullHeat>(self.ship).map_or(crate::model::flight::heat::AMBIENT, |hull| hull.0.temperature)
    }

    /// The place of a mount's gun among those that are fitted.
    pub fn gun_number(&self, mount: Entity) -> usize {
        let earlier = self.get::<Children>().iter().take_while(|part| *part != mount);
        earlier.filter(|part| self.world.get::<Armed>(*part).is_some()).count()
    }

    pub fn mounts(&self) -> impl Iterator<Item = &Mount> {
        self.parts()
    }

    pub fn guns(&self) -> impl Iterator<Item = &Armed> {
        self.parts()
    }

    pub fn parts<C: Component>(&self) -> impl Iterator<Item = &C> {
        self.get::<Children>().iter().filter_map(|part| self.world.get(part))
    }
}
