//! The components that hold a craft's figures, and the only code that writes figures into them.
//!
//! Every other system flies a craft by these components. They are written when the craft is built, and again when a
//! switch, a script or spent ammunition changes the figures.

use bevy::prelude::*;

use super::{Armed, Built, Spacecraft, Step, StepSystems};
use crate::{
    data::naev::Ammunition,
    model::{
        blueprint::Performance,
        flight::{Defences, Presence, Vitals, rescale_energy},
        prelude::*,
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Step, weigh.in_set(StepSystems::Weigh));
}

/// A craft's mass in tonnes, less the ammunition that it has spent. [`Thrust`], [`Turn`] and [`Speed`] already allow
/// for it, so writing it does not change them.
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

/// A craft's `time_mod`. That of the [`Player`](super::Player) is the game seconds in each second of virtual time.
#[derive(Component, Clone, Copy, Debug, PartialEq, Reflect)]
#[reflect(Component)]
pub struct TimeMod(pub f64);

/// The pixels a second at which drag balances a craft's thrust, with full magazines. With no drag it is the craft's
/// [`Speed`], which autopilots then keep to.
#[derive(Component)]
pub(crate) struct TopSpeed(pub f64);

/// The seconds that pass for a craft in each second of the world. The stat `time_speedup` changes it.
#[derive(Component)]
pub(super) struct TimeRate(f64);

impl TimeRate {
    /// The seconds that pass for the craft in a step of `dt`.
    pub fn own_time(&self, dt: f64) -> f64 {
        dt * self.0
    }
}

/// How a craft absorbs damage and recovers from it.
#[derive(Component, Deref)]
pub(super) struct Protection(Defences);

/// How well guns and missiles can follow a craft.
#[derive(Component, Deref)]
pub(super) struct Signature(Presence);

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

/// A craft's shield and armour, in megajoules.
#[derive(Component, Clone, Copy, Debug, Reflect)]
#[reflect(Component)]
pub struct Health {
    pub(crate) vitals: Vitals,
    /// The game second of the first hit since the craft was last undamaged.
    pub(super) first_hit: Option<f64>,
    /// The number of hits since the craft was built or respawned.
    pub(crate) hits: u64,
    /// The seconds since the craft was destroyed.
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

    /// Whether the craft has any armour left.
    pub fn is_alive(&self) -> bool {
        !self.vitals.is_dead()
    }

    /// Whether disabling damage has knocked the craft out for a while.
    pub fn is_disabled(&self) -> bool {
        self.vitals.is_disabled()
    }

    pub(crate) fn can_act(&self) -> bool {
        self.is_alive() && !self.is_disabled()
    }
}

/// What has given a craft new figures.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cause {
    /// It has a new blueprint. Its handling changes at once, since the simulation may be paused.
    Build,
    /// An outfit was switched on or off.
    Switch,
    /// A script changed its stats, and has already set its health and energy to suit.
    Script,
}

/// The command that writes a craft's figures into its components and its guns. A ship's are those that its
/// [`Spacecraft`] has in force. Health and energy keep their shares of the new maxima.
pub(super) fn put_in_force(cause: Cause) -> impl EntityCommand {
    move |mut craft: EntityWorldMut| {
        let figures = craft.get::<Spacecraft>().map(|ship| ship.in_force.clone());
        let at_start = || Some(craft.get::<Built>()?.performance());
        let Some(performance) = figures.as_deref().map(Performance::from).or_else(at_start) else { return };
        let (defences, max) = (performance.defences, performance.energy);
        let mut health = craft.get().copied().unwrap_or_else(|| Health::whole(&defences));
        let mut energy = craft.get().copied().unwrap_or(Energy { level: max, max });
        if cause != Cause::Script && craft.contains::<Health>() {
            health.vitals = health.vitals.rescaled(&defences);
            energy.level = rescale_energy(energy.level, energy.max, max);
        }
        craft.insert((
            health,
            Energy { max, ..energy },
            Protection(defences),
            Signature(performance.presence),
            TopSpeed(performance.cruising_speed()),
            TimeRate(performance.time_rate),
        ));
        write_if_new(&mut craft, TimeMod(performance.time_mod));
        if cause == Cause::Build {
            write_handling(&mut craft, performance.mass, [performance.thrust, performance.turn, performance.speed]);
            craft.insert(Weighed { figures: figures.clone(), spent: 0.0 });
        }
        if let Some(figures) = figures {
            Armed::for_each(craft, |armed| armed.rating = armed.gun.weapon.rated(&figures.modifiers, &figures.rules));
        }
    }
}

/// The value that was last worked out for the component `C`, which an app may since have changed.
#[derive(Component)]
struct WorkedOut<C: Component>(C);

/// Writes `figure` only if it differs from the last one worked out, so that an app's change outlasts an unrelated save.
fn write_if_new<C: Component + Copy + PartialEq>(craft: &mut EntityWorldMut, figure: C) {
    if craft.get::<WorkedOut<C>>().is_none_or(|last| last.0 != figure) {
        craft.insert((figure, WorkedOut(figure)));
    }
}

fn write_handling(craft: &mut EntityWorldMut, mass: f64, [thrust, degrees, speed]: [f64; 3]) {
    write_if_new(craft, Mass(mass));
    write_if_new(craft, Thrust(thrust));
    write_if_new(craft, Turn(degrees.to_radians()));
    write_if_new(craft, Speed(speed));
}

/// What a ship's mass and handling were last worked out from.
#[derive(Component)]
struct Weighed {
    figures: Option<Arc<Figures>>,
    /// The tonnes of ammunition and fighters that had left the ship.
    spent: f64,
}

/// Spent rounds and launched fighters lighten a ship, which changes its handling if it is over its engine's limit.
fn weigh(
    mut commands: Commands,
    mut ships: Query<(Entity, &Spacecraft, &Children, &mut Weighed)>,
    guns: Query<&Armed>,
) {
    for (entity, ship, parts, mut weighed) in &mut ships {
        let (rules, figures) = (&ship.fitted.rules, &ship.in_force);
        let spent_by =
            |armed: &Armed| (f64::from(armed.rating.capacity) - f64::from(armed.ammo)) * armed.gun.weapon.round.mass;
        let has_weight = rules.ammunition != Ammunition::Weightless;
        let spent = if has_weight { guns.iter_many(parts).map(spent_by).sum() } else { 0.0 };
        if weighed.spent == spent && weighed.figures.as_ref().is_some_and(|last| Arc::ptr_eq(last, figures)) {
            continue;
        }
        *weighed = Weighed { figures: Some(figures.clone()), spent };
        let mass = figures[Figure::Mass] - spent;
        let share = rules.overload_factor(mass, figures[Figure::EngineLimit]);
        let handling = figures.unladen.map(|figure| figure * share);
        commands.entity(entity).queue(move |mut craft: EntityWorldMut| write_handling(&mut craft, mass, handling));
    }
}
