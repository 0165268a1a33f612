//! One ship in a world of its own, stepped by hand, for `simulate` and sea trials.

use std::sync::Arc;

use bevy::{math::DVec2, prelude::*};

use super::{
    Armed, Craft, Fired, Health, HullHeat, Mount, Player, Side, SimulationPlugin, SoundEvent, StepLength, craft::Rated,
};
use crate::model::{
    blueprint::Blueprint,
    flight::{Controls, Motion},
};

pub(crate) struct TestFlight {
    pub world: World,
    ship: Entity,
    target: Option<Entity>,
    /// Whether the target is made whole again before each step.
    mends_target: bool,
}

impl TestFlight {
    /// At rest at the origin, with steps of `dt` seconds.
    pub fn new(blueprint: &Arc<Blueprint>, heading: f64, dt: f64) -> Self {
        let mut app = App::empty();
        app.add_plugins(SimulationPlugin).insert_resource(StepLength(dt));
        let mut world = std::mem::take(app.world_mut());
        let ship = world.spawn((Player, Craft::fixed(blueprint.clone()), Motion { heading, ..default() })).id();
        super::prepare(&mut world);
        Self { world, ship, target: None, mends_target: false }
    }

    pub fn insert(&mut self, component: impl Component) {
        self.world.entity_mut(self.ship).insert(component);
    }

    /// Adds a still target that cannot be destroyed.
    pub fn add_target(&mut self, blueprint: Arc<Blueprint>, position: DVec2) {
        self.add_victim(blueprint, Motion { position, ..default() });
        self.mends_target = true;
    }

    /// Adds a target with no pilot, which takes what hits it.
    pub fn add_victim(&mut self, blueprint: Arc<Blueprint>, motion: Motion) {
        self.target = Some(self.world.spawn((Craft::fixed(blueprint), Side::Theirs, motion)).id());
        super::prepare(&mut self.world);
    }

    pub fn target(&self) -> Option<(Health, Motion)> {
        Some((*self.world.get(self.target?)?, *self.world.get(self.target?)?))
    }

    /// Runs one step, and returns the mounts that fired in it.
    pub fn step(&mut self, controls: Controls) -> Vec<Fired> {
        self.insert(controls);
        if let Some(mut target) = self.target.filter(|_| self.mends_target).map(|target| self.world.entity_mut(target))
        {
            let mut health = Health::whole(&target.get::<Rated>().expect("the target has been built").defences);
            health.vitals.armour = f64::MAX.sqrt();
            health.vitals.armour_max = f64::MAX.sqrt();
            target.insert(health);
            target.get_mut::<Motion>().expect("every craft has it").velocity = DVec2::ZERO;
        }
        super::step(&mut self.world);
        self.world.resource_mut::<Messages<SoundEvent>>().clear();
        self.world.resource_mut::<Messages<Fired>>().drain().filter(|fired| fired.craft == self.ship).collect()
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

    fn parts<C: Component>(&self) -> impl Iterator<Item = &C> {
        self.get::<Children>().iter().filter_map(|part| self.world.get(part))
    }
}
