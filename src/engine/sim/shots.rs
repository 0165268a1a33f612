//! Bolts and missiles in flight.

use std::cell::LazyCell;

use bevy::{math::DVec2, prelude::*};

use super::{
    added::Roster,
    colliders::{Colliders, Sides},
    damage::{Strike, Strikes},
    point_defence::Interceptable,
    *,
};
use crate::{
    data::naev::Blast,
    model::{
        blueprint::Gun,
        fitting::Rating,
        flight::{Blow, Push, Seeker, Wake, aim, trail_state},
        prelude::*,
        script::{Cue, Impact, Munition, MunitionId},
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Step, strike.in_set(StepSystems::Shots))
        .add_systems(Step, move_last.in_set(StepSystems::MoveShots));
}

#[derive(Component)]
pub(crate) struct Shot {
    pub gun: Arc<Gun>,
    pub side: Side,
    pub motion: Motion,
    pub previous: DVec2,
    pub age: f64,
    pub wake: Wake,
    /// The steps since the one that fired it.
    pub steps: u32,
    rating: Rating,
    from: (Entity, Place),
    aims_at: Option<Entity>,
    seeker: Option<Seeker>,
    /// The number that the script which fired it knows it by.
    pub(super) munition: Option<MunitionId>,
    /// A factor that a script has put on its damage.
    power: f64,
}

/// What a new shot is made from.
pub(super) struct Launch {
    pub gun: Arc<Gun>,
    pub rating: Rating,
    /// The muzzle's position, the velocity that the shot inherits from the ship, and the direction of aim.
    pub start: Motion,
    /// One standard deviation of the error that heat adds to its aim.
    pub scatter: f64,
    pub side: Side,
    /// The craft that fired, and the place of the outfit on that craft.
    pub from: (Entity, Place),
    pub target: Option<Entity>,
    pub tracking: f64,
}

impl Shot {
    pub(super) fn new(launch: Launch, rng: &mut fastrand::Rng) -> Self {
        let Launch { gun, rating, start, scatter, side, from, target, tracking } = launch;
        let weapon = &gun.weapon;
        let heading =
            start.heading + weapon.dispersion * aim::random_normal(rng, 1.0) + scatter * aim::random_normal(rng, 2.0);
        let heading = heading + if rating.spread > 0.0 { rating.spread * (rng.f64() - 0.5) } else { 0.0 };
        let speed = rating.speed + weapon.speed_dispersion * aim::random_normal(rng, 1.0);
        let motion = Motion { velocity: start.velocity + DVec2::from_angle(heading) * speed, heading, ..start };
        let seeker = weapon.is_guided().then(|| Seeker::new(&motion, tracking, &gun.rules, rng.fork()));
        let previous = start.position;
        Self {
            gun,
            side,
            motion,
            previous,
            age: 0.0,
            steps: 0,
            wake: Wake::default(),
            rating,
            from,
            aims_at: target,
            seeker,
            munition: None,
            power: 1.0,
        }
    }

    pub(super) fn spawn(self, commands: &mut Commands) {
        let (armour, has_point_defence) = (self.gun.weapon.round.armour, self.gun.rules.blasts);
        commands.spawn(self).insert_if(Interceptable(armour), || armour > 0.0 && has_point_defence);
    }

    /// Removes a shot, and leaves its trail to fade.
    pub(super) fn end(commands: &mut Commands, shot: Entity) {
        commands.queue(move |world: &mut World| {
            let left = world
                .get_mut::<Self>(shot)
                .map(Mut::into_inner)
                .and_then(|Self { gun, wake, side, .. }| Effect::trail(gun.trail.as_ref(), wake, *side));
            // A shot may hit a ship and be shot down in the same step, so it may be gone already.
            if world.try_despawn(shot).is_ok()
                && let Some(left) = left
            {
                world.spawn(left);
            }
        });
    }

    /// What is left of a fading shot, from 1 to 0. It scales both the damage and the opacity.
    pub fn strength(&self) -> f64 {
        self.rating.strength(self.age)
    }

    /// What the shot was aimed at, and whether it steers towards that.
    pub(super) fn quarry(&self) -> Option<(Entity, bool)> {
        Some((self.aims_at?, self.seeker.is_some()))
    }

    /// The share of its life that has passed.
    pub fn spent(&self) -> f64 {
        (self.age / self.rating.life).clamp(0.0, 1.0)
    }

    pub(super) fn blow(&self) -> Blow {
        self.gun.blow(&self.rating, self.strength() * self.power)
    }

    /// The number that scripts know this shot by, if it is `entity`.
    pub(super) fn id(&self, entity: Entity) -> MunitionId {
        self.munition.unwrap_or(MunitionId(entity.to_bits()))
    }

    pub(super) fn for_scripts(&self, is_hittable: bool, roster: &Roster) -> Munition {
        Munition {
            outfit: self.gun.outfit.clone(),
            motion: self.motion,
            parent: roster.id(self.from.0),
            target: self.aims_at.map(|target| roster.id(target)),
            side: self.side.for_scripts(),
            strength: self.strength() * self.power,
            is_hittable,
        }
    }

    /// Makes the shot this strong now. It goes on fading from there.
    pub(super) fn set_strength(&mut self, strength: f64) {
        self.power = strength / self.strength().max(1e-6);
    }

    fn advance(&mut self, colliders: &Colliders, dt: f64) {
        let before = self.motion;
        let thrust = self.fly(colliders, dt);
        let Self { gun, motion, rating, wake, .. } = self;
        if let Some(trail) = &gun.trail {
            let round = &gun.weapon.round;
            let tail = motion.position + motion.forward() * round.trail.as_ref().map_or(0.0, |emitter| emitter.point.x);
            let state = trail_state([&before, motion], thrust, (round, rating, gun.rules.missile_trail));
            wake.advance(trail, tail, -motion.forward() * thrust, state, dt);
        }
    }

    /// Moves the shot. Returns the thrust that its motor gave.
    fn fly(&mut self, colliders: &Colliders, dt: f64) -> f64 {
        let Self { gun, motion, rating, .. } = self;
        let round = &gun.weapon.round;

        self.previous = motion.position;
        match (&mut self.seeker, self.aims_at.map(|target| colliders.target(target))) {
            // Its target is gone, so it coasts.
            (Some(_), Some(None)) => {
                motion.position += motion.velocity * dt;
                return 0.0;
            }
            (Some(seeker), target) => {
                if let Some((target, presence)) = target.flatten().filter(|_| self.age >= rating.steers_at) {
                    seeker.risk_jamming(target.position.distance(motion.position), presence, round);
                    seeker.steer(motion, target, (round, rating, gun.rules.steering), dt);
                }
                seeker.burn(motion, rating, dt);
            }
            (None, _) if rating.has_drag && rating.accel != 0.0 => {
                let push = Push { thrust: rating.accel, turn: 0.0, speed: rating.top_speed, drag: gun.rules.drag };
                motion.fly(push, gun.rules.integrator, dt);
                return rating.accel;
            }
            (None, _) => motion.velocity += motion.forward() * rating.accel * dt,
        }
        motion.position += motion.velocity * dt;
        rating.accel
    }

    /// The craft that it has just touched, and where.
    fn contact(&self, colliders: &Colliders, sides: &Sides) -> Option<(Entity, DVec2)> {
        let round = &self.gun.weapon.round;
        let is_single_minded = self.aims_at.is_some()
            && (round.hits_only_target || self.seeker.as_ref().is_some_and(|seeker| !seeker.is_jammed()));
        let others = if is_single_minded { &[] } else { sides.opposing(self.side) };
        // A shot passes through its own side, unless that is what it was aimed at.
        let aimed_at = self.aims_at.filter(|_| self.side != Side::Apart);
        let path = [self.previous, self.motion.position];
        let shape = || self.gun.shape();
        let touch = |victim| match shape().edge(self.motion.heading) {
            // In these eras a shot is tested only where it is now, so a fast one can pass through a thin hull.
            [_, ..] if !self.gun.rules.shots_sweep => colliders.overlap(victim, &self.motion, shape()),
            _ => colliders.swept_contact(victim, path, self.motion.forward(), shape().extent),
        };
        aimed_at.iter().chain(others).filter(|_| !round.misses_ships).find_map(|&victim| Some((victim, touch(victim)?)))
    }

    /// Each craft that a blast at `at` harms, and where.
    fn caught_in(&self, blast: Blast, at: DVec2, colliders: &Colliders, sides: &Sides) -> Vec<(Entity, DVec2)> {
        let friends = if blast.friendly_fire { sides.members(self.side) } else { &[] };
        let near = sides.opposing(self.side).iter().chain(friends);
        near.filter_map(|&victim| Some((victim, colliders.blast_contact(victim, at, blast.radius)?))).collect()
    }
}

/// Ends the shots that have hit or run out. The others move now, unless their era moves shots after ships.
fn strike(
    mut commands: Commands,
    mut shots: Query<(Entity, &mut Shot)>,
    colliders: Colliders,
    (mut strikes, mut cues): (ResMut<Strikes>, ResMut<Cues>),
    scripted: Query<(), With<Scripted>>,
    dt: Res<StepLength>,
) {
    let sides = LazyCell::new(|| colliders.by_side());
    for (entity, mut shot) in &mut shots {
        shot.steps += 1;
        let moves_now = !shot.gun.rules.shots_move_last;
        if moves_now {
            shot.age += dt.0;
        }
        let is_live = shot.age <= shot.rating.life && !shot.seeker.as_ref().is_some_and(Seeker::is_dead);
        let contact = if is_live { shot.contact(&colliders, &sides) } else { None };
        if is_live && contact.is_none() {
            if moves_now {
                shot.advance(&colliders, dt.0);
            }
            continue;
        }
        let struck = match shot.gun.weapon.round.blast.filter(|blast| contact.is_some() || blast.on_miss) {
            Some(blast) => {
                let position = contact.map_or(shot.motion.position, |(_, at)| at);
                commands.spawn(Effect::explosion(&Motion { position, ..default() }, blast.radius, &shot.gun.bursts));
                shot.caught_in(blast, position, &colliders, &sides)
            }
            None => Vec::from_iter(contact),
        };
        let hit = |(victim, at)| Strike {
            victim,
            at,
            gun: Some(shot.gun.clone()),
            from: Some(shot.from),
            blow: shot.blow(),
            velocity: shot.motion.velocity,
            heading: shot.motion.velocity.to_angle(),
            steps: shot.steps,
        };
        strikes.0.extend(struck.into_iter().map(hit));
        let (shooter, place) = shot.from;
        let scripted_outfit = shot.gun.outfit.as_ref().filter(|outfit| outfit.script.is_some());
        if let Some(outfit) = scripted_outfit.filter(|_| contact.is_none() && scripted.contains(shooter)).cloned() {
            let Motion { position, velocity, .. } = shot.motion;
            cues.add(shooter, Cue::Impact(Impact { place, outfit, struck: None, position, velocity }));
        }
        Shot::end(&mut commands, entity);
    }
}

fn move_last(mut shots: Query<&mut Shot>, colliders: Colliders, dt: Res<StepLength>) {
    for mut shot in shots.iter_mut().filter(|shot| shot.gun.rules.shots_move_last) {
        shot.age += dt.0;
        shot.advance(&colliders, dt.0);
    }
}
