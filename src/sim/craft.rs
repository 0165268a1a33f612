//! From a name to components, with a child entity for every slot and emitter.

use std::sync::Arc;

use bevy::{math::DVec2, prelude::*};

use super::{Armed, Engine, Nozzle, Pilot, Prepare, PrepareSystems, Quarry, Switched};
use crate::{
    blueprint::{Aids, Blueprint},
    catalogue::Catalogue,
    flight::{Anchor, Attitude, Controls, Motion, Vitals, heat},
    limits,
    naev::{Figure, Figures, Fit, SlotId, SlotKind, Stat},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Prepare, (draw_up, fit_out).chain().in_set(PrepareSystems::Build));
}

/// A ship or a vehicle. Spawn one, steer it through its [`Controls`], and read its [`Motion`].
#[derive(Component, Clone)]
#[require(Motion, Previous, Controls, Pilot, Side, Engine, Quarry, Dice)]
pub struct Craft(Design);

#[derive(Clone)]
enum Design {
    /// Follows the catalogue.
    Named(Order),
    /// Stays as it is, whatever happens to the data.
    Fixed(Arc<Blueprint>),
}

#[derive(Clone, PartialEq)]
struct Order {
    name: String,
    fit: Fit,
    aids: Aids,
}

impl Craft {
    /// The ship or vehicle of this name, with its stock outfits and a test weapon on each empty mount.
    pub fn named(name: &str) -> Self {
        Self::fitted(name, &Fit::default(), Aids::ALL)
    }

    pub(crate) fn fitted(name: &str, fit: &Fit, aids: Aids) -> Self {
        Self(Design::Named(Order { name: name.to_owned(), fit: fit.clone(), aids }))
    }

    pub(crate) fn fixed(blueprint: Arc<Blueprint>) -> Self {
        Self(Design::Fixed(blueprint))
    }
}

impl PartialEq for Craft {
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Design::Named(a), Design::Named(b)) => a == b,
            (Design::Fixed(a), Design::Fixed(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

/// What a craft was last built from. It stays if the design later vanishes from the data.
#[derive(Component, Clone, Deref)]
pub(crate) struct Built(pub Arc<Blueprint>);

/// Where it was before the last step, for drawing between steps.
#[derive(Component, Clone, Copy, Default)]
pub(crate) struct Previous(pub Option<Motion>);

#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Side {
    #[default]
    Ours,
    Theirs,
    /// A ghost's, which touches nothing.
    Apart,
}

impl Side {
    pub fn opposes(self, other: Self) -> bool {
        matches!((self, other), (Self::Ours, Self::Theirs) | (Self::Theirs, Self::Ours))
    }
}

/// Each craft's own chance, so that adding one does not change what the others roll.
#[derive(Component)]
pub(super) struct Dice(pub fastrand::Rng);

impl Default for Dice {
    fn default() -> Self {
        Self(fastrand::Rng::with_seed(0))
    }
}

/// The figures in force, which change when an outfit is switched.
#[derive(Component, Deref)]
pub(super) struct Rated(pub Arc<Figures>);

impl Rated {
    /// The seconds that pass for this craft in a step of `dt`.
    pub fn own_time(&self, dt: f64) -> f64 {
        dt * self.modifiers[Stat::TimeSpeedup].clamp(*limits::TIME_RATE.start(), 4.0)
    }
}

/// Tonnes, less the ammunition spent.
#[derive(Component)]
pub(crate) struct Mass(pub f64);

/// Pixels a second each second, after any penalty for mass.
#[derive(Component)]
pub(crate) struct Thrust(pub f64);

/// Radians a second, likewise.
#[derive(Component)]
pub(crate) struct Turn(pub f64);

/// The pixels a second above which drag starts, likewise.
#[derive(Component)]
pub(crate) struct Speed(pub f64);

#[derive(Component)]
pub(crate) struct TimeMod(pub f64);

#[derive(Component, Clone, Copy)]
pub(crate) struct Energy {
    pub level: f64,
    pub max: f64,
}

#[derive(Component, Clone, Copy)]
pub(crate) struct Health {
    pub vitals: Vitals,
    /// When it was first hit since it was last whole, and how long it has been a wreck.
    pub(super) first_hit: Option<f64>,
    pub(super) wrecked_for: f64,
}

impl Health {
    pub(super) fn whole(figures: &Figures) -> Self {
        Self { vitals: Vitals::new(figures), first_hit: None, wrecked_for: 0.0 }
    }

    pub fn is_alive(&self) -> bool {
        !self.vitals.is_dead()
    }

    pub(super) fn can_act(&self) -> bool {
        self.is_alive() && !self.vitals.is_disabled()
    }
}

#[derive(Component)]
pub(crate) struct HullHeat(pub heat::Body);

/// A child of a craft, for each of its slots.
#[derive(Component)]
pub(crate) struct Slot(pub SlotId);

/// A weapon slot's place on the hull.
#[derive(Component)]
pub(crate) struct Mount {
    pub anchor: Anchor,
    /// Where that is now on the picture, from the ship's centre.
    pub offset: DVec2,
}

fn draw_up(mut commands: Commands, catalogue: Option<Res<Catalogue>>, crafts: Query<(Entity, Ref<Craft>)>) {
    let data_changed = catalogue.as_ref().is_some_and(DetectChanges::is_changed);
    // A fleet of one design shares one blueprint.
    let mut drawn: Vec<(Order, Option<Arc<Blueprint>>)> = Vec::new();
    for (entity, craft) in &crafts {
        let blueprint = match (&craft.0, &catalogue) {
            (Design::Fixed(blueprint), _) if craft.is_changed() => Some(blueprint.clone()),
            (Design::Named(order), Some(catalogue)) if craft.is_changed() || data_changed => {
                let index = drawn.iter().position(|(earlier, _)| earlier == order).unwrap_or_else(|| {
                    drawn.push((
                        order.clone(),
                        Blueprint::named(catalogue, &order.name, &order.fit, order.aids).map(Arc::new),
                    ));
                    drawn.len() - 1
                });
                drawn[index].1.clone()
            }
            _ => None,
        };
        if let Some(blueprint) = blueprint {
            commands.entity(entity).insert((Name::new(blueprint.name.clone()), Built(blueprint)));
        }
    }
}

/// Replaces a craft's figures and children. Its motion stays, and so does its share of health and energy.
fn fit_out(
    mut commands: Commands,
    crafts: Query<(Entity, &Built, &Motion, Option<(&Health, &Energy, &Children)>), Changed<Built>>,
    parts: Query<(), Or<(With<Slot>, With<Nozzle>)>>,
) {
    for (entity, blueprint, motion, before) in &crafts {
        let figures = &blueprint.flown;
        let max = figures[Figure::Energy].max(0.0);
        let charge =
            before.map(|(_, energy, _)| energy.level / energy.max).filter(|share| share.is_finite()).unwrap_or(1.0);
        // Children that another plugin added are its own business.
        for child in before.iter().flat_map(|(.., children)| *children).filter(|child| parts.contains(**child)) {
            commands.entity(*child).despawn();
        }
        commands.entity(entity).insert((
            Rated(figures.clone()),
            Mass(figures[Figure::Mass]),
            Thrust(figures[Figure::Thrust]),
            Turn(figures[Figure::Turn].to_radians()),
            Speed(figures[Figure::Speed]),
            TimeMod(figures[Figure::TimeMod]),
            Energy { level: charge * max, max },
            before.map_or(Health::whole(figures), |(health, ..)| Health {
                vitals: health.vitals.rescaled(figures),
                ..*health
            }),
            HullHeat(heat::Body::hull(figures.core_mass)),
        ));
        // Systems ask for `Children`, which a hull with no slots would otherwise lack.
        commands
            .entity(entity)
            .insert_if_new(Children::default())
            .with_children(|craft| spawn_parts(craft, blueprint, motion));
    }
}

fn spawn_parts(craft: &mut ChildSpawnerCommands, blueprint: &Blueprint, motion: &Motion) {
    let mut switches = 0..u32::BITS;
    for slot in blueprint.fitted.slots.iter().filter(|slot| slot.id().kind != SlotKind::Weapon) {
        let mut part = craft.spawn(Slot(slot.id()));
        if let Some(outfit) = slot.outfit.as_ref().filter(|outfit| outfit.switch().is_some()) {
            part.insert(Switched::new(
                outfit.clone(),
                outfit.afterburner().is_none().then(|| switches.next()).flatten(),
            ));
        }
    }
    for (index, mount) in blueprint.mounts.iter().enumerate() {
        let offset = mount.anchor.offset(Attitude::level(motion.heading));
        let mut part = craft.spawn((Slot(SlotId::weapon(index)), Mount { anchor: mount.anchor, offset }));
        if let Some(gun) = &mount.gun {
            part.insert(Armed::new(
                gun.clone(),
                gun.weapon.rated(&blueprint.flown.modifiers, &blueprint.fitted.rules),
                motion.heading,
            ));
        }
    }
    for exhaust in &blueprint.exhausts {
        craft.spawn(Nozzle::new(exhaust.clone()));
    }
}
