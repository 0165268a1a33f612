//! Works out what should be heard in each frame, and plays it. A recording mixes the same sounds into its track.

use bevy::{audio::Volume, math::DVec2, prelude::*};

use super::{ViewSystems, Viewpoint};
use crate::{
    data::naev::TrailState,
    engine::{
        loading::{ArtLoader, SceneAssets},
        sim::{Armed, Built, Engine, Fired, Pace, Player, SoundEvent, Space},
    },
    model::prelude::*,
};

/// The most sounds that start in one frame, and that play at once.
const MOST_NEW: usize = 4;
const MOST_PLAYING: usize = 24;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Soundscape>().add_systems(Update, listen.in_set(ViewSystems::Flush));
}

/// Plays the sounds of engines, guns and hits on the audio device.
pub struct SoundPlugin;

impl Plugin for SoundPlugin {
    fn build(&self, app: &mut App) {
        crate::engine::assert_added::<super::ViewPlugin>(app, "SoundPlugin");
        app.init_resource::<Speakers>().add_systems(Update, play.after(listen).in_set(ViewSystems::Flush));
    }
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

fn listen(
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

#[derive(Resource)]
pub(crate) struct Speakers {
    /// From 0 to 1.
    pub volume: f32,
    /// Whether there seems to be no audio device. Bevy's only sign of that is a sound that never starts.
    pub is_absent: bool,
    loops: HashMap<AssetId<AudioSource>, Entity>,
}

impl Default for Speakers {
    fn default() -> Self {
        Self { volume: 0.7, is_absent: false, loops: HashMap::new() }
    }
}

/// A sound that is playing, with the number of frames that it waited to start.
#[derive(Component, Default)]
struct Voice(u8);

fn play(
    mut commands: Commands,
    soundscape: Res<Soundscape>,
    mut speakers: ResMut<Speakers>,
    mut voices: Query<(Entity, &mut Voice, Option<&mut AudioSink>)>,
) {
    for (entity, mut voice, _) in voices.iter_mut().filter(|(.., sink)| sink.is_none()) {
        voice.0 += 1;
        if voice.0 > 10 {
            speakers.is_absent = true;
            commands.entity(entity).try_despawn();
        }
    }
    let Speakers { volume, is_absent, loops } = &mut *speakers;
    let is_audible = *volume > 0.0 && !*is_absent;
    let voice = |cue: &SoundCue, settings: PlaybackSettings| {
        (
            Voice::default(),
            AudioPlayer(cue.sound.clone()),
            settings.with_volume(Volume::Linear(cue.gain * *volume)).with_speed(cue.pitch),
        )
    };
    for cue in soundscape.starting.iter().take(MOST_PLAYING.saturating_sub(voices.count())).filter(|_| is_audible) {
        commands.spawn(voice(cue, PlaybackSettings::DESPAWN));
    }
    let wanted: Vec<&SoundCue> = soundscape.looping.iter().filter(|_| is_audible).collect();
    for (_, stopped) in loops.extract_if(|sound, _| wanted.iter().all(|cue| cue.sound.id() != *sound)) {
        commands.entity(stopped).try_despawn();
    }
    for cue in wanted {
        let entity =
            *loops.entry(cue.sound.id()).or_insert_with(|| commands.spawn(voice(cue, PlaybackSettings::LOOP)).id());
        if let Ok((.., Some(mut sink))) = voices.get_mut(entity) {
            sink.set_volume(Volume::Linear(cue.gain * *volume));
        }
    }
}
