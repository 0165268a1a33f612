//! Triggers, stagger and magazines.

use std::sync::Arc;

use bevy::{ecs::query::QueryData, math::DVec2, prelude::*};

use super::{
    Cooling, Craft, Effect, Energy, Health, HullHeat, Mass, Mount, Pilot, Previous, RangeStats, Scripted, Shot, Side,
    Slot, Space, Spacecraft, Step, StepLength, StepSystems,
    beams::Burn,
    craft::{CraftRng, Rated},
    scripts::Cues,
    shots::Launch,
};
use crate::{
    base::limits,
    data::naev::{Guidance, WeaponKind},
    model::{
        blueprint::Gun,
        fitting::{Figures, Place, Rating},
        flight::{Controls, Lock, Motion, heat},
        script::{Cue, Hook},
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Fired>()
        .add_systems(Step, (pick, fire).chain().in_set(StepSystems::Fire))
        .add_systems(Step, run_timers.in_set(StepSystems::Recover));
}

/// A weapon slot with a gun in it.
#[derive(Component)]
pub(crate) struct Armed {
    pub gun: Arc<Gun>,
    pub rating: Rating,
    /// Seconds until it can fire again.
    pub timer: f64,
    pub ammo: u32,
    pub lock: Lock,
    /// The craft or missile that it aims at, and how well it follows that, from 0 to 1.
    pub(super) target: Option<Entity>,
    pub(super) tracking: f64,
    pub heat: heat::Body,
    /// Where it points, in the world.
    pub aim: f64,
    pub burn: Option<Burn>,
    /// Fighters that are out, and so cannot be replaced.
    pub(super) aloft: u32,
    /// Whether it fires in this step, and whether its script has been asked since the trigger was pulled.
    pub(super) is_due: bool,
    pub(super) was_asked: bool,
    reloading: f64,
    /// The seconds of waiting that it has stored up.
    charge: f64,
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
    /// `before` is what the slot held until now. If that is an earlier version of `gun`, it carries on where it was.
    pub(super) fn new(gun: Arc<Gun>, aim: f64, before: Option<&Self>) -> Self {
        let rating = gun.rating;
        let heat = heat::Body::outfit(gun.mass);
        let aloft = before.map_or(0, |before| before.aloft);
        let fresh = Self {
            gun,
            rating,
            timer: 0.0,
            ammo: rating.capacity,
            lock: Lock::default(),
            target: None,
            tracking: 1.0,
            heat,
            aim,
            burn: None,
            aloft,
            is_due: false,
            was_asked: false,
            reloading: 0.0,
            charge: 0.0,
        };
        let is_same =
            |before: &&Self| before.gun.name == fresh.gun.name && before.gun.weapon.kind == fresh.gun.weapon.kind;
        let Some(before) = before.filter(is_same) else { return fresh };
        let spent = before.gun.rating.capacity.saturating_sub(before.ammo);
        let timer = if rating.delay < before.gun.rating.delay { before.timer.min(rating.delay) } else { before.timer };
        Self {
            gun: fresh.gun,
            rating,
            timer,
            ammo: rating.capacity.saturating_sub(spent),
            heat: heat.as_hot_as(&before.heat),
            ..*before
        }
    }

    pub(super) fn is_triggered(&self, controls: &Controls, slot: &Slot) -> bool {
        let trigger = if self.gun.weapon.secondary { controls.secondary } else { controls.primary };
        controls.mount == Some(slot.index) || if self.gun.is_automatic { self.target.is_some() } else { trigger }
    }

    pub(super) fn rate(&mut self, figures: &Figures) {
        self.rating = self.gun.weapon.rated(&figures.modifiers, &figures.rules);
    }

    /// Tops its magazine up to this share of what it holds.
    pub(super) fn refill(&mut self, share: f64) {
        let wanted = (share * f64::from(self.rating.capacity)).round() as u32;
        self.ammo = self.ammo.max(wanted.saturating_sub(self.aloft));
    }

    pub fn needs_lock(&self) -> bool {
        self.gun.weapon.kind == WeaponKind::Launcher && self.gun.weapon.round.guidance != Guidance::Unguided
    }

    /// Spends its charge, as far as `energy` allows. Returns the factor on the volley's damage and energy.
    fn discharge(&mut self, energy: f64) -> f64 {
        let power = 1.0 + std::mem::take(&mut self.charge) / self.gun.weapon.delay.max(limits::SHORTEST_DELAY);
        if power * self.rating.energy > energy { energy / self.rating.energy } else { power }
    }

    fn is_ready(&self) -> bool {
        self.timer <= 0.0 && self.burn.is_none() && (self.ammo > 0 || !self.gun.weapon.uses_ammunition())
    }
}

#[derive(QueryData)]
#[query_data(mutable)]
pub(super) struct Shooter {
    pub entity: Entity,
    has_heat: Has<HullHeat>,
    ship: Option<&'static Spacecraft>,
    rated: &'static Rated,
    mass: &'static Mass,
    pub motion: &'static mut Motion,
    pub previous: &'static Previous,
    pub side: &'static Side,

    pub rng: &'static mut CraftRng,
    pilot: &'static Pilot,
    scripted: Option<&'static Scripted>,
    health: &'static Health,
    parts: &'static Children,
    energy: &'static mut Energy,
}

impl ShooterItem<'_, '_> {
    /// A shot of `armed` from the muzzle `at`. `power` is a factor on its damage.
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

    /// Takes the recoil of a shot. An outfit's own counts once for a volley, along its first shot.
    fn recoil(&mut self, shot: &Shot, armed: &Armed, is_first: bool) {
        let Some(ship) = self.ship.filter(|_| !matches!(self.pilot, Pilot::Stand { .. })) else { return };
        let blow = armed.gun.plain_blow().against(&ship.in_force.modifiers, &ship.fitted.rules);
        let share = self.health.vitals.recoil(&blow, &self.rated.defences, self.mass.0);
        // A shot carries its ship's velocity, so with no bound the ship could swing ever faster.
        self.motion.velocity -= shot.motion.velocity * share.clamp(0.0, 1.0);
        if is_first {
            self.motion.recoil(shot.motion.heading, armed.rating.recoil, self.mass.0);
        }
    }
}

/// Marks the guns that fire in this step.
pub(super) fn pick(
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
            let has_lock =
                is_test || !armed.needs_lock() || (armed.target.is_some() && armed.lock.holds(rating.lockon));
            // A beam needs enough for a second of burning, and pays as it burns.
            armed.is_due = has_lock && energy >= rating.energy;
            if armed.is_due && armed.gun.weapon.kind != WeaponKind::Beam {
                energy -= rating.energy;
            }
        }
    }
}

pub(super) fn fire(
    mut commands: Commands,
    mut crafts: Query<Shooter>,
    mut guns: Query<(Entity, &mut Armed, &Slot, &Mount)>,
    mut cues: ResMut<Cues>,
    mut fired: MessageWriter<Fired>,
    mut range_stats: ResMut<RangeStats>,
    (space, dt): (Res<Space>, Res<StepLength>),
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
            // A stored charge or a script may have taken what was there.
            if craft.energy.level < rating.energy {
                continue;
            }
            let at = craft.motion.position + mount.offset / space.squash + DVec2::from_angle(armed.aim) * mount.barrel;
            let launched = &mut launched[*craft.side as usize];
            let power = armed.discharge(craft.energy.level);
            match (gun.weapon.kind, &gun.fighter) {
                _ if gun.outfit.as_ref().is_some_and(|outfit| outfit.shoots_dry)
                    && gun.weapon.kind != WeaponKind::Beam => {}
                (WeaponKind::Beam, _) => armed.burn = Some(Burn::default()),
                (WeaponKind::Bay, Some(_)) if *launched >= limits::FIGHTERS => {
                    range_stats.held_fighters_back = true;
                    continue;
                }
                (WeaponKind::Bay, Some(fighter)) => {
                    let pilot = Pilot::Escort {
                        carrier: craft.entity,
                        bay: entity,
                        berth: 2 * armed.aloft + slot.index as u32 % 2,
                    };
                    let motion = Motion { position: at, ..*craft.motion };
                    commands.spawn((
                        Craft::fixed(fighter.clone()),
                        pilot,
                        motion,
                        *craft.side,
                        CraftRng(craft.rng.0.fork()),
                    ));
                    armed.aloft += 1;
                    *launched += 1;
                }
                (WeaponKind::Bay, _) => continue,
                (WeaponKind::Bolt | WeaponKind::Launcher, _) => {
                    // The whole volley leaves before any of it pushes the ship.
                    let volley: Vec<_> = (0..rating.shots).map(|_| craft.shot(&armed, slot, at, power, dt.0)).collect();
                    for (index, shot) in volley.into_iter().enumerate() {
                        craft.recoil(&shot, &armed, index == 0);
                        shot.spawn(&mut commands);
                    }
                }
            }
            if gun.weapon.kind != WeaponKind::Beam {
                craft.energy.level = (craft.energy.level - rating.energy * power).max(0.0);
                armed.timer += rating.delay;
                armed.ammo = armed.ammo.saturating_sub(1);
                if craft.has_heat {
                    armed.heat.work(gun.weapon.delay * rating.heat, gun.weapon.heatup);
                }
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

/// Identical guns take turns, evenly spaced: the fullest and then the coolest goes first. Beams do not wait.
fn is_next(entity: Entity, armed: &Armed, triggered: &[(Entity, &Armed)]) -> bool {
    if !armed.is_ready() || armed.gun.weapon.kind == WeaponKind::Beam {
        return armed.is_ready();
    }
    let twins = || {
        triggered.iter().filter(|(_, twin)| {
            Arc::ptr_eq(&twin.gun, &armed.gun) && (twin.ammo > 0 || !armed.gun.weapon.uses_ammunition())
        })
    };
    let count = twins().count() as f64;
    let longest = twins().map(|(_, twin)| twin.timer).fold(0.0, f64::max);
    let order = |a: &Armed, b: &Armed| b.ammo.cmp(&a.ammo).then(a.heat.temperature.total_cmp(&b.heat.temperature));
    let first = twins().filter(|(_, twin)| twin.is_ready()).min_by(|a, b| order(a.1, b.1));
    longest <= armed.rating.delay * (count - 1.0) / count && first.is_some_and(|(first, _)| *first == entity)
}

pub(super) fn run_timers(mut guns: Query<(&mut Armed, &ChildOf)>, crafts: Query<&Rated>, dt: Res<StepLength>) {
    for (mut armed, craft) in &mut guns {
        let dt = crafts.get(craft.parent()).map_or(dt.0, |rated| rated.own_time(dt.0));
        if armed.timer > 0.0 {
            armed.timer -= dt * armed.heat.fire_rate();
        } else if armed.rating.charge > 0.0 {
            armed.charge = (armed.charge + dt - std::mem::take(&mut armed.timer)).min(armed.rating.charge);
        }
        armed.reloading = if armed.ammo + armed.aloft < armed.rating.capacity { armed.reloading + dt } else { 0.0 };
        if armed.reloading > 0.0 && armed.reloading >= armed.rating.reload {
            armed.ammo += 1;
            armed.reloading -= armed.rating.reload;
        }
    }
}
