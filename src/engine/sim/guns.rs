//! Decides which guns fire in each step, and launches their shots and fighters.

use bevy::{ecs::query::QueryData, math::DVec2, prelude::*};

use super::{craft::CraftRng, shots::Launch, *};
use crate::model::{
    blueprint::Gun,
    fitting::Rating,
    flight::{GunState, Lock},
    prelude::*,
    script::{Cue, Hook, Mind},
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Fired>()
        .add_systems(Step, (pick, spend_orders).chain().in_set(StepSystems::PickGuns))
        .add_systems(Step, fire.in_set(StepSystems::Fire))
        .add_systems(Step, run_timers.in_set(StepSystems::GunTimers));
}

/// A weapon slot with a gun in it.
#[derive(Component, Deref, DerefMut)]
pub(crate) struct Armed {
    pub gun: Arc<Gun>,
    #[deref]
    pub state: GunState,
    pub lock: Lock,
    /// The craft or missile that the gun aims at.
    pub(super) target: Option<Entity>,
    /// How well the gun follows its target, from 0 to 1.
    pub(super) tracking: f64,

    /// Where the gun points, in radians anticlockwise from +x.
    pub aim: f64,

    /// Whether the gun fires in this step.
    pub(super) is_due: bool,
    /// Whether the gun's script has been asked for leave to fire since the trigger was pulled.
    pub(super) was_asked: bool,
    /// A script's order to fire once, with what to aim at. It lasts until the guns are next picked.
    pub(super) order: Option<Option<Entity>>,
    /// Whether the gun is due by such an order, so that its script is not asked again.
    pub(super) is_ordered: bool,
}

/// Written when a volley or a fighter leaves a mount, or a beam is lit.
#[derive(Message, Clone, Debug, Reflect)]
#[non_exhaustive]
pub struct Fired {
    /// The [`Craft`] that fired.
    pub craft: Entity,
    /// Its child that has the [`Slot`] and the [`Mount`].
    pub mount: Entity,
    /// Where the muzzle was, in the units of [`Motion::position`].
    pub position: DVec2,
    /// Where the gun pointed, in radians anticlockwise from +x.
    pub direction: f64,
}

impl Armed {
    /// `before` is what the slot held until now. An earlier version of the same gun passes on its heat, ammunition and
    /// timers.
    pub(super) fn new(gun: Arc<Gun>, aim: f64, before: Option<&Self>) -> Self {
        let mut state = GunState::new(gun.rating, gun.mass);
        match before.filter(|before| before.gun.name == gun.name && before.gun.weapon.kind == gun.weapon.kind) {
            Some(before) => Self { state: state.continuing(before, &before.gun.rating), gun, ..*before },
            None => {
                state.fighters_out = before.map_or(0, |before| before.fighters_out);
                let lock = Lock::default();
                let (target, order, is_ordered) = (None, None, false);
                Self {
                    gun,
                    state,
                    lock,
                    target,
                    tracking: 1.0,
                    aim,
                    is_due: false,
                    was_asked: false,
                    order,
                    is_ordered,
                }
            }
        }
    }

    pub(super) fn is_triggered(&self, controls: &Controls, slot: &Slot) -> bool {
        let trigger = if self.gun.weapon.secondary { controls.secondary } else { controls.primary };
        let is_named =
            controls.mount == Some(slot.index) || controls.triggers.holds(slot.index) || self.order.is_some();
        is_named || if self.gun.is_automatic { self.target.is_some() } else { trigger }
    }

    /// Applies `change` to each gun of `craft`.
    pub(super) fn for_each(craft: EntityWorldMut, mut change: impl FnMut(&mut Self)) {
        let parts = craft.get::<Children>().map_or(Vec::new(), |parts| parts.to_vec());
        let world = craft.into_world_mut();
        for part in parts {
            world.get_mut::<Self>(part).into_iter().for_each(|mut armed| change(&mut armed));
        }
    }

    pub fn needs_lock(&self) -> bool {
        self.gun.weapon.is_guided()
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
struct Shooter {
    entity: Entity,
    has_heat: Has<HullHeat>,
    has_ai: Has<GameAi>,
    ship: Option<&'static Spacecraft>,
    protection: &'static Protection,
    mass: &'static Mass,
    motion: &'static mut Motion,
    previous: &'static Previous,
    side: &'static Side,

    rng: &'static mut CraftRng,
    pilot: &'static Pilot,
    scripted: Option<&'static Scripted>,
    health: &'static Health,
    parts: &'static Children,
    energy: &'static mut Energy,
}

impl ShooterItem<'_, '_> {
    /// A shot of `armed`, leaving from the muzzle position `at`. `power` is a factor on its damage.
    fn shot(&mut self, armed: &Armed, slot: &Slot, at: DVec2, power: f64, dt: f64) -> Shot {
        let motion = *self.motion;
        let before = self.previous.0.filter(|_| armed.gun.rules.shots_take_spin);
        let spin = before.map_or(0.0, |before| (motion.heading - before.heading) / dt);
        let velocity = motion.velocity + spin * (at - motion.position).perp();
        let launch = Launch {
            gun: armed.gun.clone(),
            rating: Rating { damage: armed.rating.damage * power, ..armed.rating },
            start: Motion { position: at, velocity, heading: armed.aim },
            scatter: armed.heat.scatter(),
            side: *self.side,
            from: (self.entity, Place::Slot(slot.id())),
            target: armed.target,
            tracking: armed.tracking,
        };
        Shot::new(launch, &mut self.rng.0)
    }

    /// Pushes the ship back for one shot. The outfit's own `recoil` counts only for the first shot of a volley.
    fn recoil(&mut self, shot: &Shot, armed: &Armed, is_first: bool) {
        let Some(ship) = self.ship.filter(|_| !matches!(self.pilot, Pilot::Stand { .. })) else { return };
        let blow =
            armed.gun.weapon.plain_blow(armed.gun.damage_type).against(&ship.in_force.modifiers, &ship.fitted.rules);
        let share = self.health.vitals.recoil(&blow, self.protection, self.mass.0);
        // A shot carries its ship's velocity, so with no bound the ship could swing ever faster.
        self.motion.velocity -= shot.motion.velocity * share.clamp(0.0, 1.0);
        if is_first {
            self.motion.recoil(shot.motion.heading, armed.rating.recoil, self.mass.0);
        }
    }
}

/// Marks the guns that fire in this step.
fn pick(
    crafts: Query<(&Controls, &Pilot, &Health, &Energy, &Cooling, &Children)>,
    mut guns: Query<(Entity, &mut Armed, &Slot)>,
) {
    for (controls, pilot, health, energy, cooling, parts) in &crafts {
        let triggered: Vec<_> = guns
            .iter_many(parts)
            .filter(|(_, armed, slot)| armed.is_triggered(controls, slot) && health.can_act() && !cooling.is_running())
            .map(|(entity, armed, _)| (entity, armed))
            .collect();
        let next = triggered.iter().filter(|(entity, armed)| is_next(*entity, armed, &triggered));
        let next: Vec<Entity> = next.map(|(entity, _)| *entity).collect();
        // On the turntable there is nothing to lock on to, and a test should still show the mount.
        let is_test = matches!(pilot, Pilot::Stand { .. });
        let mut energy = energy.level;
        let mut next = guns.iter_many_mut(next);
        while let Some((_, mut armed, _)) = next.fetch_next() {
            let rating = armed.rating;
            let has_lock = is_test
                || armed.order.is_some()
                || !armed.needs_lock()
                || (armed.target.is_some() && armed.lock.holds(rating.lockon));
            // A beam needs enough for a second of burning, and pays as it burns.
            armed.is_due = has_lock && energy >= rating.energy;
            if armed.is_due && armed.gun.weapon.kind != WeaponKind::Beam {
                energy -= rating.energy;
            }
        }
    }
}

fn spend_orders(mut guns: Query<&mut Armed>) {
    for mut armed in guns.iter_mut().filter(|armed| armed.order.is_some() || armed.is_ordered) {
        armed.is_ordered = armed.order.take().is_some();
    }
}

fn fire(
    mut commands: Commands,
    mut crafts: Query<Shooter>,
    mut guns: Query<(Entity, &mut Armed, &Slot, &Mount)>,
    mut cues: ResMut<Cues>,
    mut fired: MessageWriter<Fired>,
    (mut range_stats, mut referee): (ResMut<RangeStats>, ResMut<Referee>),
    (space, dt, unwatched): (Res<Space>, Res<StepLength>, Option<Res<Unwatched>>),
) {
    let mut launched = [0; 3];
    for craft in crafts.iter().filter(|craft| matches!(craft.pilot, Pilot::Escort { .. })) {
        launched[*craft.side as usize] += 1;
    }
    for mut craft in &mut crafts {
        let mut has_fired = false;
        let mut guns = guns.iter_many_mut(craft.parts);
        while let Some((entity, mut armed, slot, mount)) = guns.fetch_next() {
            if !armed.is_due {
                continue;
            }
            armed.is_due = false;
            let (gun, rating) = (armed.gun.clone(), armed.rating);
            // Another gun's charge or a script may have used up the energy since this gun was picked.
            if craft.energy.level < rating.energy {
                continue;
            }
            let at = mount.position(&craft.motion, &space) + DVec2::from_angle(armed.aim) * mount.barrel;
            let launched = &mut launched[*craft.side as usize];
            let power = armed.discharge(&gun.weapon, craft.energy.level);
            match (gun.weapon.kind, &gun.fighter) {
                _ if gun.outfit.as_ref().is_some_and(|outfit| outfit.shoots_dry) => {}
                (WeaponKind::Beam, _) => {}
                (WeaponKind::Bay, Some(_)) if *launched >= limits::FIGHTERS => {
                    range_stats.held_fighters_back = true;
                    continue;
                }
                (WeaponKind::Bay, Some(fighter)) => {
                    let pilot = Pilot::Escort {
                        carrier: craft.entity,
                        bay: entity,
                        station: 2 * armed.fighters_out + slot.index as u32 % 2,
                    };
                    let motion = Motion { position: at, ..*craft.motion };
                    let rng = CraftRng(craft.rng.0.fork());
                    commands
                        .spawn((Craft::fixed(fighter.clone()), pilot, motion, *craft.side, rng))
                        .insert_if(GameAi::from(Mind::escort()), || craft.has_ai && craft.pilot.fights());
                    armed.fighters_out += 1;
                    *launched += 1;
                }
                (WeaponKind::Bay, _) => continue,
                (WeaponKind::Bolt | WeaponKind::Launcher, _) => {
                    referee.count_shots(*craft.side, craft.pilot, &gun, rating.shots);
                    // The whole volley leaves before any of it pushes the ship.
                    let volley: Vec<_> = (0..rating.shots).map(|_| craft.shot(&armed, slot, at, power, dt.0)).collect();
                    for (index, shot) in volley.into_iter().enumerate() {
                        craft.recoil(&shot, &armed, index == 0);
                        shot.spawn(&mut commands);
                    }
                }
            }
            armed.fire(&gun.weapon, power, &mut craft.energy.level, craft.has_heat);
            if gun.weapon.kind != WeaponKind::Beam && unwatched.is_none() {
                commands.spawn(Effect::flash(at, craft.motion.velocity, armed.aim, &gun));
            }
            fired.write(Fired { craft: craft.entity, mount: entity, position: at, direction: armed.aim });
            has_fired = true;
        }
        if has_fired && craft.scripted.is_some_and(|scripts| scripts.has(Hook::ShootAny) || scripts.has(Hook::Shoot)) {
            cues.add(craft.entity, Cue::Fire);
        }
    }
}

/// Whether it is this gun's turn. Guns of one kind take turns, so that their fire is spread evenly.
fn is_next(entity: Entity, armed: &Armed, triggered: &[(Entity, &Armed)]) -> bool {
    let weapon = &armed.gun.weapon;
    let twins = triggered.iter().filter(|(_, twin)| Arc::ptr_eq(&twin.gun, &armed.gun));
    let twins = twins.map(|(entity, twin)| (*entity, &twin.state));
    let takes_turns = weapon.kind != WeaponKind::Beam && armed.order.is_none();
    armed.is_ready(weapon) && (!takes_turns || GunState::next_of(twins, weapon) == Some(entity))
}

fn run_timers(mut guns: Query<(&mut Armed, &ChildOf)>, crafts: Query<&TimeRate>, dt: Res<StepLength>) {
    for (mut armed, craft) in &mut guns {
        armed.run_timers(crafts.get(craft.parent()).map_or(dt.0, |time_rate| time_rate.own_time(dt.0)));
    }
}
