//! Flashes, sparks, explosions and abandoned trails. They affect no craft, but they age by the step so that a replay
//! looks the same every time.

use bevy::{math::DVec2, prelude::*};

use super::{Side, Step, StepLength, StepSystems};
use crate::{
    data::naev::Trail,
    model::{blueprint::Gun, flight::Wake, prelude::*},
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
    ShieldHit,
    ArmourHit,
    Explosion {
        seed: u32,
    },
    /// A wreck that has yet to blow up.
    Embers,
    /// The trail of a ship or a missile of this side that is gone.
    Trail(Arc<Trail>, Wake, Side),
}

/// Something that is only seen, and that disappears after a while.
#[derive(Component)]
pub(crate) struct Effect {
    pub kind: EffectKind,
    pub motion: Motion,
    /// In pixels.
    pub size: f64,
    /// From 0 when it starts to 1 when it is over.
    pub progress: f64,
    seconds: f64,
}

impl Effect {
    fn new(kind: EffectKind, motion: Motion, size: f64, seconds: f64) -> Self {
        Self { kind, motion, size, progress: 0.0, seconds }
    }

    pub(super) fn flash(position: DVec2, velocity: DVec2, heading: f64, gun: &Arc<Gun>) -> Self {
        Self::new(EffectKind::Flash(gun.clone()), Motion { position, velocity, heading }, flash_size(gun), 0.12)
    }

    pub(super) fn impact(position: DVec2, velocity: DVec2, on_shield: bool, gun: &Gun) -> Self {
        let kind = if on_shield { EffectKind::ShieldHit } else { EffectKind::ArmourHit };
        Self::new(kind, Motion { position, velocity, heading: position.x }, 1.5 * flash_size(gun), 0.28)
    }

    pub(super) fn explosion(motion: &Motion, size: f64, seed: u32) -> Self {
        Self::new(EffectKind::Explosion { seed }, *motion, size, 1.4)
    }

    pub(super) fn embers(motion: &Motion, size: f64, seconds: f64) -> Self {
        Self::new(EffectKind::Embers, *motion, size, seconds)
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
        effect.progress += dt.0 / effect.seconds;
        if let EffectKind::Trail(trail, wake, _) = &mut effect.kind {
            wake.age(trail, dt.0);
        }
        if effect.progress >= 1.0 {
            commands.entity(entity).despawn();
        }
    }
}
