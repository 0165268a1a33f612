//! Works out what should be heard in each frame, for the speakers to play or a recording to mix into its track.

use bevy::{math::DVec2, prelude::*};

use super::{ViewSystems, Viewpoint};
use crate::{
    data::naev::TrailState,
    engine::{
        loading::{ArtLoader, SceneAssets},
        sim::{Armed, Built, Engine, Fired, Pace, Player, SoundEvent, Space},
    },
    model::prelude::*,
};

/// The most sounds that start in one frame.
const MOST_NEW: usize = 4;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Soundscape>().add_systems(Update, listen.in_set(ViewSystems::Listen));
}

#[derive(Clone)]
pub(crate) struct SoundCue {
    pub sound: Handle<AudioSource>,
    pub gain: f32,
    pub pitch: f32,
}

#[derive(Resource, Default)]
pub(crate) struct Soundscape {
    /// Sounds that begin now, and play once.
    pub starting: Vec<SoundCue>,
    /// Sounds that repeat for as long as they are listed.
    pub looping: Vec<SoundCue>,
}

pub(super) fn listen(
    (mut fired, mut sounds): (MessageReader<Fired>, MessageReader<SoundEvent>),
    player: Query<(&Built, &Engine), With<Player>>,
    guns: Query<&Armed>,
    mut art: ArtLoader,
    mut soundscape: ResMut<Soundscape>,
    (viewpoint, space, pace, scene_assets): (Res<Viewpoint>, Res<Space>, Res<Pace>, Res<SceneAssets>),
) {
    let nearness =
        |at: DVec2| (1.0 / (1.0 + (at * space.squash).distance_squared(viewpoint.centre) / 800.0 / 800.0)) as f32;
    let mut cue =
        |path: &Option<String>, gain: f32| Some(SoundCue { sound: art.sound(path.as_ref()?)?, gain, pitch: 1.0 });
    let mut looping = Vec::new();
    let mut seen = HashSet::new();
    // Asking for every gun's sounds also has them loaded before they are needed.
    for armed in guns.iter().filter(|armed| seen.insert((std::sync::Arc::as_ptr(&armed.gun), armed.burn.is_some()))) {
        cue(&armed.gun.sound_hit, 0.0);
        looping.extend(cue(&armed.gun.sound, if armed.burn.is_some() { 0.5 } else { 0.0 }));
    }
    for (blueprint, engine) in &player {
        let pitch = blueprint.sounds.engine_pitch.unwrap_or(1.0);
        looping.extend(cue(&blueprint.sounds.engine, 0.6 * engine.glow as f32).map(|cue| SoundCue { pitch, ..cue }));
        looping
            .extend(cue(&blueprint.sounds.afterburner, if engine.state == TrailState::Afterburn { 0.6 } else { 0.0 }));
    }
    looping.retain(|cue| cue.gain > 0.0 && !pace.paused && !pace.asleep);
    let mut starting: Vec<SoundCue> = fired
        .read()
        .filter_map(|fired| Some((&guns.get(fired.mount).ok()?.gun, fired.position)))
        .filter(|(gun, _)| gun.weapon.kind != WeaponKind::Beam)
        .filter_map(|(gun, position)| cue(&gun.sound, 0.5 * nearness(position)))
        .collect();
    starting.extend(sounds.read().filter_map(|event| match event {
        SoundEvent::Impact(gun, at) => cue(&gun.sound_hit, 0.35 * nearness(*at)),
        SoundEvent::Explosion(at) => {
            Some(SoundCue { sound: scene_assets.explosion.clone(), gain: nearness(*at), pitch: 1.0 })
        }
    }));
    starting.sort_by(|a, b| b.gain.total_cmp(&a.gain));
    starting.truncate(MOST_NEW);
    *soundscape = Soundscape { starting, looping };
}
