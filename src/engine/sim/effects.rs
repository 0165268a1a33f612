//! Flashes, sparks, explosions and abandoned trails. They affect no craft, but they age by the step so that a replay
//! looks the same every time.

use bevy::{math::DVec2, prelude::*};

use super::{Side, Step, StepLength, StepSystems, Tick};
use crate::{
    data::{
        art::Bursts,
        naev::{Burst, Trail},
    },
    model::{
        blueprint::Gun,
        flight::{STEP, Wake},
        prelude::*,
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Step, age.in_set(StepSystems::AgeFlashes));
}

/// Marks a world that nobody looks at, such as a duel's. It skips flashes, sparks, trails and demos.
#[derive(Resource)]
pub(super) struct Unwatched;

pub(crate) enum EffectKind {
    /// The flash at the muzzle of this gun.
    Flash(Arc<Gun>),
    /// A hit on a shield of this `radius`, whose middle lies at `hull` from the hit.
    ShieldHit {
        hull: DVec2,
        radius: f64,
    },
    /// A hit whose sparks fly along the effect's heading.
    ArmourHit,
    Explosion,
    /// A wreck that has yet to blow up, and whose hull still shows.
    Embers(Arc<Blueprint>),
    /// The trail of a ship or a missile of this side that is gone.
    Trail(Arc<Trail>, Wake, Side),
}

/// Something that is only seen, and that disappears after a while.
#[derive(Component)]
pub(crate) struct Effect {
    pub kind: EffectKind,
    /// The data's own look for it, each part with its place from the middle.
    pub bursts: Vec<(DVec2, Arc<Burst>)>,
    pub motion: Motion,
    /// In pixels.
    pub size: f64,
    /// In seconds.
    pub age: f64,
    /// What its particles are drawn from. A replay has the same.
    pub seed: u64,
    seconds: f64,
}

impl Effect {
    fn new(kind: EffectKind, motion: Motion, size: f64, seconds: f64) -> Self {
        let seed = motion.position.x.to_bits() ^ motion.position.y.to_bits().rotate_left(32);
        Self { kind, bursts: Vec::new(), motion, size, age: 0.0, seed, seconds }
    }

    /// From 0 when it starts to 1 when Shakedown's own look for it is over.
    pub fn progress(&self) -> f64 {
        self.age / self.seconds
    }

    /// Where it is in the simulation's space, at a `share` of the way through the latest step.
    pub fn position(&self, share: f64) -> DVec2 {
        self.motion.position - self.motion.velocity * STEP.as_secs_f64() * (1.0 - share)
    }

    pub(super) fn flash(position: DVec2, velocity: DVec2, heading: f64, gun: &Arc<Gun>) -> Self {
        Self::new(EffectKind::Flash(gun.clone()), Motion { position, velocity, heading }, flash_size(gun), 0.12)
    }

    /// A hit at `position` on something that moves as `struck` does. If that has a `shield`, this is its radius.
    pub(super) fn impact(position: DVec2, struck: &Motion, shield: Option<f64>, gun: &Gun, tick: Tick) -> Self {
        let hull = struck.position - position;
        let kind = shield.map_or(EffectKind::ArmourHit, |radius| EffectKind::ShieldHit { hull, radius });
        let motion = Motion { position, velocity: struck.velocity, heading: (-hull).to_angle() };
        let plain = Self::new(kind, motion, 1.5 * flash_size(gun), 0.4);
        let bursts = Vec::from_iter(gun.hit(shield.is_some()).map(|burst| (DVec2::ZERO, burst.clone())));
        Self { bursts, seed: plain.seed ^ u64::from(tick.0), ..plain }
    }

    pub(super) fn explosion(motion: &Motion, radius: f64, bursts: &Bursts) -> Self {
        let plain = Self::new(EffectKind::Explosion, *motion, radius, (1.0 + radius / 100.0).min(2.5));
        Self { bursts: bursts.of_blast(radius, &mut fastrand::Rng::with_seed(plain.seed)), ..plain }
    }

    pub(super) fn embers(motion: &Motion, ship: &Arc<Blueprint>, seconds: f64) -> Self {
        Self::new(EffectKind::Embers(ship.clone()), *motion, ship.look.size, seconds)
    }

    /// The trail that fades where it is once its emitter is gone. There is none if `wake` is empty.
    pub(super) fn trail(trail: Option<&Arc<Trail>>, wake: &mut Wake, side: Side) -> Option<Self> {
        let (trail, position) = (trail?.clone(), wake.particles().next()?.position);
        let seconds = trail.ttl.clamp(1e-3, limits::SHOT_SECONDS);
        let kind = EffectKind::Trail(trail, std::mem::take(wake), side);
        Some(Self::new(kind, Motion { position, ..default() }, 0.0, seconds))
    }
}

fn flash_size(gun: &Gun) -> f64 {
    (3.5 + gun.weapon.round.damage.physical.sqrt()).min(14.0)
}

fn age(mut commands: Commands, mut effects: Query<(Entity, &mut Effect)>, dt: Res<StepLength>) {
    for (entity, effect) in &mut effects {
        let effect = effect.into_inner();
        effect.motion.position += effect.motion.velocity * dt.0;
        effect.age += dt.0;
        if let EffectKind::Trail(trail, wake, _) = &mut effect.kind {
            wake.age(trail, dt.0);
        }
        if effect.progress() >= 1.0 && effect.bursts.iter().all(|(_, burst)| effect.age >= burst.life) {
            commands.entity(entity).despawn();
        }
    }
}
