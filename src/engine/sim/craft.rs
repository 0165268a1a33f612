//! The components that say what a craft and its slots are. Those that hold its figures are in `figures`.

use bevy::{math::DVec2, prelude::*};

use super::{AimsAt, Cooling, Engine, Pilot, Space, combat::Tactics};
use crate::{
    engine::loading::ShipAsset,
    model::{
        blueprint::{Chassis, ShipDesign},
        flight::heat,
        prelude::*,
    },
};

/// A ship or a vehicle. Spawn one, steer it through its [`Controls`], and read its [`Motion`].
///
/// Once its design is found it gains a `Name`, a component for each of its figures, such as [`Mass`](crate::Mass) and
/// [`Thrust`](crate::Thrust), and a child for each [`Slot`] and each [`TrailEmitter`](super::TrailEmitter). When this
/// component or the data changes, the craft is refitted in place. A slot that it still has stays the same entity, with
/// whatever an app has hung on it.
///
/// ```
/// # use shakedown::{Craft, SlotKind};
/// let armed = Craft::named("Petrel").with_outfit(SlotKind::Weapon, 0, "Pulse Cannon");
/// ```
#[derive(Component, Clone, PartialEq, Reflect)]
#[reflect(opaque, Component, Clone)]
#[require(Motion, Previous, Controls, Pilot, Tactics, Side, Engine, AimsAt, Cooling, CraftRng, Transform)]
pub struct Craft {
    pub(super) source: Source,
    pub(super) fit: Fit,
    /// What a staged scene lends the craft. It is `None` for an app's own craft, where the app's plugins decide.
    pub(super) aids: Option<Aids>,
}

/// Where a craft's design comes from.
#[derive(Clone)]
pub(super) enum Source {
    /// Whichever file defines the ship or vehicle of this name.
    Named(String),
    Asset(Handle<ShipAsset>),
    /// A finished blueprint, which no change to the data affects.
    Fixed(Arc<Blueprint>),
}

impl Craft {
    /// The ship or vehicle of this name, with its stock outfits.
    ///
    /// If there is none, that is logged, and a [`CraftNotFound`](super::CraftNotFound) is written.
    /// The craft still appears if the data later gains the name.
    pub fn named(name: &str) -> Self {
        Self::stock(Source::Named(name.to_owned()))
    }

    /// The ship in this asset, with its stock outfits. It appears once the asset has loaded. If the asset cannot be
    /// loaded, Bevy writes its own `AssetLoadFailedEvent`.
    pub fn from_asset(ship: Handle<ShipAsset>) -> Self {
        Self::stock(Source::Asset(ship))
    }

    /// Puts the outfit of this name in a slot, or empties the slot if `outfit` is `None`. `index` counts the slots of
    /// that `kind` from 0, as [`Slot::index`] does.
    ///
    /// If the game would not allow that, the slot returns to its stock outfit and an
    /// [`OutfitRefused`](super::OutfitRefused) is written.
    pub fn fit(&mut self, kind: SlotKind, index: usize, outfit: Option<&str>) {
        self.fit.slots.insert(SlotId { kind, index }, outfit.unwrap_or_default().to_owned());
    }

    /// This craft with the outfit of this name in a slot, as [`Self::fit`] puts it there.
    #[must_use]
    pub fn with_outfit(mut self, kind: SlotKind, index: usize, outfit: &str) -> Self {
        self.fit(kind, index, Some(outfit));
        self
    }

    pub(crate) fn staged(name: &str, fit: &Fit, aids: Aids) -> Self {
        Self { fit: fit.clone(), aids: Some(aids), ..Self::named(name) }
    }

    /// Whether an app spawned the craft, and not a scene or a bay.
    pub(super) fn is_apps_own(&self) -> bool {
        self.aids.is_none() && !matches!(self.source, Source::Fixed(_))
    }

    pub(crate) fn fixed(blueprint: Arc<Blueprint>) -> Self {
        Self::stock(Source::Fixed(blueprint))
    }

    fn stock(source: Source) -> Self {
        Self { source, fit: Fit::default(), aids: None }
    }
}

impl PartialEq for Source {
    fn eq(&self, other: &Self) -> bool {
        match (self, other) {
            (Self::Named(a), Self::Named(b)) => a == b,
            (Self::Asset(a), Self::Asset(b)) => a == b,
            (Self::Fixed(a), Self::Fixed(b)) => Arc::ptr_eq(a, b),
            _ => false,
        }
    }
}

/// The blueprint that a craft was last built from. It stays if the design later vanishes from the data.
#[derive(Component, Clone, Deref)]
pub(crate) struct Built(pub Arc<Blueprint>);

/// A craft that is a Naev ship.
#[derive(Component, Deref)]
pub(crate) struct Spacecraft {
    #[deref]
    pub design: Arc<ShipDesign>,
    /// The ship's outfits with the switches, script settings and effects that they have now.
    pub current: Arc<Fitted>,
    /// The stats and figures that `current` adds up to. After changing them, queue `put_in_force`.
    pub in_force: Arc<Figures>,
}

/// A craft that is a Dirtside vehicle.
#[derive(Component, Deref)]
pub(crate) struct GroundVehicle(pub Arc<Chassis>);

/// A craft's motion before the latest step, for drawing frames that fall between steps.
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
    /// Neither side. Such a craft hits nothing, and nothing hits it.
    Apart,
}

impl Side {
    /// The side as scripts have it: true for the player's, and `None` for neither.
    pub(super) fn for_scripts(self) -> Option<bool> {
        (self != Self::Apart).then_some(self == Self::Ours)
    }

    pub(super) fn of(for_scripts: Option<bool>) -> Self {
        for_scripts.map_or(Self::Apart, |is_ours| if is_ours { Self::Ours } else { Self::Theirs })
    }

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

/// The temperature of a ship's hull. Only ships of the eras that have heat have one.
#[derive(Component)]
pub(crate) struct HullHeat(pub heat::Body);

/// A child of a craft, for each of its slots. A vehicle has a weapon slot for each barrel.
#[derive(Component, Clone, Debug, PartialEq, Reflect)]
#[reflect(Component)]
#[require(Transform)]
#[non_exhaustive]
pub struct Slot {
    /// The kind of outfit that the slot takes.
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
#[non_exhaustive]
pub struct Mount {
    /// Pixels ahead of the craft's centre, as the ship's file or a marker in its model gives them.
    pub x: f64,
    /// Pixels to port of the craft's centre.
    pub y: f64,
    /// Pixels above the craft's centre.
    pub h: f64,
    /// Where the mount is now on the picture, in pixels from the craft's centre.
    pub offset: DVec2,
    #[reflect(ignore)]
    pub(crate) anchor: Anchor,
    /// Pixels from the mount to the muzzle.
    pub(crate) barrel: f64,
    /// How fast the gun turns, in radians a second. With `None` it turns at once.
    pub(super) traverse: Option<f64>,
}

impl Mount {
    /// Where the mount is in the world, on a craft that has this `motion`.
    pub(super) fn position(&self, motion: &Motion, space: &Space) -> DVec2 {
        motion.position + self.offset / space.squash
    }
}
