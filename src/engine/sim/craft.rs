//! The components of a craft and of its parts.

use std::sync::Arc;

use bevy::{math::DVec2, prelude::*};

use super::{AimsAt, Cooling, Engine, Pilot, combat::Tactics};
use crate::{
    data::naev::{SlotId, SlotKind},
    engine::loading::ShipAsset,
    model::{
        blueprint::{Aids, Blueprint, Chassis, Performance, ShipDesign},
        fitting::{Figures, Fit, Fitted},
        flight::{Anchor, Controls, Defences, Motion, Vitals, heat},
    },
};

/// A ship or a vehicle. Spawn one, steer it through its [`Controls`], and read its [`Motion`].
///
/// Once its design is found it gains a `Name`, [`Mass`], [`Thrust`], [`Turn`], [`Speed`], [`Energy`] and [`Health`],
/// and a child for each [`Slot`] and each [`TrailEmitter`](super::TrailEmitter). The simulation writes all of those,
/// and the `Transform` of each. When the data changes the craft is refitted in place, and a slot that it still has
/// stays the same entity, with whatever an app has hung on it.
#[derive(Component, Clone, PartialEq, Reflect)]
#[reflect(opaque, Component, Clone)]
#[require(Motion, Previous, Controls, Pilot, Tactics, Side, Engine, AimsAt, Cooling, CraftRng, Transform)]
pub struct Craft(pub(super) Plan);

/// Where a craft's design comes from.
#[derive(Clone)]
pub(super) enum Plan {
    /// The catalogue's ship or vehicle of this name.
    Named {
        name: String,
        fit: Fit,
        aids: Aids,
    },
    Asset(Handle<ShipAsset>),
    /// It stays as it is, whatever happens to the data.
    Fixed(Arc<Blueprint>),
}

impl Craft {
    /// The ship or vehicle of this name, with its stock outfits and a test weapon on each empty mount.
    ///
    /// If there is none, that is logged, and a [`CraftNotFound`](super::CraftNotFound) is written.
    /// The craft still appears if the data later gains the name.
    pub fn named(name: &str) -> Self {
        Self::fitted(name, &Fit::default(), Aids::ALL)
    }

    /// The ship in this asset, fitted as [`Self::named`] fits one. It appears once the asset has loaded.
    pub fn from_asset(ship: Handle<ShipAsset>) -> Self {
        Self(Plan::Asset(ship))
    }

    pub(crate) fn fitted(name: &str, fit: &Fit, aids: Aids) -> Self {
        Self(Plan::Named { name: name.to_owned(), fit: fit.clone(), aids })
    }

    pub(crate) fn fixed(blueprint: Arc<Blueprint>) -> Self {
        Self(Plan::Fixed(blueprint))
    }
}

impl PartialEq for Plan {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Named { name, fit, aids }, Self::Named { name: a, fit: b, aids: c }) => {
                (name, fit, aids) == (a, b, c)
            }
            (Self::Asset(a), Self::Asset(b)) => a == b,
            (Self::Fixed(a), Self::Fixed(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

/// What a craft was last built from. It stays if the design later vanishes from the data.
#[derive(Component, Clone, Deref)]
pub(crate) struct Built(pub Arc<Blueprint>);

/// A craft that is a Naev ship.
#[derive(Component, Deref)]
pub(crate) struct Spacecraft {
    #[deref]
    pub design: Arc<ShipDesign>,
    /// What flies, as its switches, scripts and effects now have it, and the figures of that.
    pub current: Arc<Fitted>,
    pub in_force: Arc<Figures>,
}

/// A craft that is a Dirtside vehicle.
#[derive(Component, Deref)]
pub(crate) struct GroundVehicle(pub Arc<Chassis>);

/// Where it was before the last step, for drawing between steps.
#[derive(Component, Clone, Copy, Default)]
pub(crate) struct Previous(pub Option<Motion>);

/// Whom a craft fights. Shots hit the opposing side, and pass through their own.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Component, Default)]
#[non_exhaustive]
pub enum Side {
    /// The player's side, which a craft is on unless it is given another.
    #[default]
    Ours,
    /// The side that opposes it.
    Theirs,
    /// Neither. It hits nothing, and nothing hits it.
    Apart,
}

impl Side {
    /// Whether the two sides fight.
    pub fn opposes(self, other: Self) -> bool {
        matches!((self, other), (Self::Ours, Self::Theirs) | (Self::Theirs, Self::Ours))
    }
}

/// Each craft has random numbers of its own, so that adding one craft does not change what the others draw.
#[derive(Component)]
pub(super) struct CraftRng(pub fastrand::Rng);

impl Default for CraftRng {
    fn default() -> Self {
        Self(fastrand::Rng::with_seed(0))
    }
}

/// The performance in force, which changes when an outfit is switched.
#[derive(Component, Deref)]
pub(crate) struct Rated(pub Performance);

impl Rated {
    /// The seconds that pass for this craft in a step of `dt`.
    pub fn own_time(&self, dt: f64) -> f64 {
        dt * self.time_rate
    }
}

/// A craft's mass in tonnes, less the ammunition that it has spent.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component)]
pub struct Mass(pub f64);

/// A craft's acceleration under thrust, in pixels a second each second, after any penalty for its mass.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component)]
pub struct Thrust(pub f64);

/// How fast a craft turns, in radians a second, after any penalty for its mass.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component)]
pub struct Turn(pub f64);

/// The pixels a second above which drag slows a craft, after any penalty for its mass.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component)]
pub struct Speed(pub f64);

/// A craft's battery, in megajoules.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[non_exhaustive]
pub struct Energy {
    /// What is in it now.
    pub level: f64,
    /// What it holds when full.
    pub max: f64,
}

/// A craft's shield and armour, in megajoules. One that is destroyed comes back whole after two seconds.
#[derive(Component, Clone, Copy, Debug, Reflect)]
#[reflect(Component)]
pub struct Health {
    pub(crate) vitals: Vitals,
    /// When it was first hit since it was last whole.
    pub(super) first_hit: Option<f64>,
    /// How often it has been hit since it was built or came back.
    pub(crate) hits: u64,
    pub(super) wrecked_for: f64,
}

impl Health {
    pub(super) fn whole(defences: &Defences) -> Self {
        Self { vitals: Vitals::new(defences), first_hit: None, hits: 0, wrecked_for: 0.0 }
    }

    /// The shield that is left.
    pub fn shield(&self) -> f64 {
        self.vitals.shield
    }

    /// The shield when it is full.
    pub fn shield_max(&self) -> f64 {
        self.vitals.shield_max
    }

    /// The armour that is left.
    pub fn armour(&self) -> f64 {
        self.vitals.armour
    }

    /// The armour when it is whole.
    pub fn armour_max(&self) -> f64 {
        self.vitals.armour_max
    }

    /// Whether it has any armour left.
    pub fn is_alive(&self) -> bool {
        !self.vitals.is_dead()
    }

    /// Whether disabling damage has knocked it out for a while.
    pub fn is_disabled(&self) -> bool {
        self.vitals.is_disabled()
    }

    pub(crate) fn can_act(&self) -> bool {
        self.is_alive() && !self.is_disabled()
    }
}

/// The temperature of a ship's hull. Only ships of the eras that have heat have one.
#[derive(Component)]
pub(crate) struct HullHeat(pub heat::Body);

/// A child of a craft, for each of its slots. A vehicle has a weapon slot for each barrel.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[require(Transform)]
#[non_exhaustive]
pub struct Slot {
    /// What it takes.
    pub kind: SlotKind,
    /// Its place among the craft's slots of that kind, counting from 0.
    pub index: usize,
    /// The name of what is in it, which may be a test weapon.
    pub outfit: Option<String>,
}

impl Slot {
    pub(crate) fn id(&self) -> SlotId {
        SlotId { kind: self.kind, index: self.index }
    }
}

/// The place on the hull of a weapon [`Slot`]. The slot's `Transform` lies there, and points where its gun does.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component, from_reflect = false)]
pub struct Mount {
    /// Where it is now, in pixels on the picture from the craft's centre.
    pub offset: DVec2,
    #[reflect(ignore)]
    pub(crate) anchor: Anchor,
    /// Pixels from there to the muzzle.
    pub(crate) barrel: f64,
    /// How fast it swings round, in radians a second, unless it does so at once.
    pub(super) traverse: Option<f64>,
}
