//! Plays the soundscape on the audio device.
//!
//! Bevy's own output can be neither closed nor opened again. When the sound server goes, its thread spins on the error
//! for ever, so the device is kept here.

use std::{
    sync::{Mutex, Weak, mpsc},
    thread,
    time::Duration,
};

use bevy::{
    audio::{Decodable, GlobalVolume},
    prelude::*,
};
use rodio::{
    DeviceSinkBuilder, MixerDeviceSink, Player, Source,
    cpal::{self, StreamError, traits::HostTrait},
    mixer::Mixer,
};

use super::{SoundCue, Soundscape, ViewSystems, sound::listen};
use crate::{base::lock::locked, model::prelude::*};

/// The most sounds that play at once, besides those that repeat.
const MOST_PLAYING: usize = 24;
/// A device that has been lost is looked for this often.
const RETRY: Duration = Duration::from_secs(2);

/// Plays the sounds of engines, guns and hits on the audio device.
pub struct SoundPlugin;

impl Plugin for SoundPlugin {
    fn build(&self, app: &mut App) {
        crate::engine::assert_added::<super::ViewPlugin>(app, "SoundPlugin");
        let speakers = Speakers::default();
        let output = Arc::downgrade(&speakers.output);
        thread::spawn(move || keep_device_open(&output));
        app.insert_resource(speakers).add_systems(Update, play.after(listen).in_set(ViewSystems::Listen));
    }
}

/// What feeds the device, while one is open.
type Output = Mutex<Option<Mixer>>;

#[derive(Resource)]
pub(crate) struct Speakers {
    /// From 0 to 1.
    pub volume: f32,
    output: Arc<Output>,
}

impl Default for Speakers {
    fn default() -> Self {
        Self { volume: 0.7, output: default() }
    }
}

impl Speakers {
    pub fn is_absent(&self) -> bool {
        self.mixer().is_none()
    }

    fn mixer(&self) -> Option<Mixer> {
        locked(&self.output).clone()
    }
}

/// Opens the device, closes it when it fails, and opens it again when it is back. Returns once the app has gone, or at
/// once on a machine with no device.
fn keep_device_open(output: &Weak<Output>) {
    // ALSA would otherwise print a dozen lines for each device that it cannot open.
    #[cfg(target_os = "linux")]
    let _quiet = alsa::Output::local_error_handler();
    let publish = |mixer| output.upgrade().map(|it| *locked(&it) = mixer);
    let host = cpal::default_host();
    let others = std::iter::once_with(|| host.devices().into_iter().flatten()).flatten();
    let mut opened = host.default_output_device().into_iter().chain(others.filter(is_audible)).find_map(open);
    if opened.is_none() {
        return;
    }
    loop {
        if let Some((sink, failures)) = opened {
            publish(Some(sink.mixer().clone()));
            while failures.recv_timeout(RETRY) == Err(mpsc::RecvTimeoutError::Timeout) && output.strong_count() > 0 {}
        }
        if publish(None).is_none() {
            return;
        }
        thread::sleep(RETRY);
        // Taking a card directly now would keep the sound server from having it when that comes back.
        opened = host.default_output_device().and_then(open);
    }
}

/// ALSA lists a device that plays nothing, and one for JACK, which prints errors when that is not running.
fn is_audible(device: &cpal::Device) -> bool {
    cpal::traits::DeviceTrait::description(device)
        .is_ok_and(|about| about.driver().is_some_and(|it| !["null", "jack"].contains(&it)))
}

/// The open `device`, and a channel that tells when it has failed.
fn open(device: cpal::Device) -> Option<(MixerDeviceSink, mpsc::Receiver<()>)> {
    let (failure, failures) = mpsc::sync_channel(1);
    let report = move |error| {
        if !matches!(error, StreamError::BufferUnderrun) {
            // This fails only if the failure is already known.
            let _ = failure.try_send(());
        }
    };
    let mut sink =
        DeviceSinkBuilder::from_device(device).ok()?.with_error_callback(report).open_sink_or_fallback().ok()?;
    sink.log_on_drop(false);
    Some((sink, failures))
}

/// The sounds that are playing. Dropping a `Player` stops its sound.
#[derive(Default)]
struct Voices {
    once: Vec<Player>,
    loops: HashMap<AssetId<AudioSource>, Player>,
}

fn play(
    (soundscape, sounds): (Res<Soundscape>, Res<Assets<AudioSource>>),
    (speakers, global): (Res<Speakers>, Option<Res<GlobalVolume>>),
    mut voices: Local<Voices>,
) {
    let volume = speakers.volume * global.map_or(1.0, |global| global.volume.to_linear());
    let Some(mixer) = speakers.mixer().filter(|_| volume > 0.0) else { return *voices = default() };
    let start = |cue: &SoundCue, repeats: bool| {
        let (sound, player) = (sounds.get(&cue.sound)?.decoder(), Player::connect_new(&mixer));
        player.set_volume(cue.gain * volume);
        player.set_speed(cue.pitch);
        if repeats {
            player.append(sound.repeat_infinite())
        } else {
            player.append(sound)
        }
        Some(player)
    };
    let Voices { once, loops } = &mut *voices;
    once.retain(|player| !player.empty());
    let room = MOST_PLAYING.saturating_sub(once.len());
    once.extend(soundscape.starting.iter().take(room).filter_map(|cue| start(cue, false)));
    loops.retain(|sound, _| soundscape.looping.iter().any(|cue| cue.sound.id() == *sound));
    for cue in &soundscape.looping {
        match loops.get(&cue.sound.id()) {
            Some(player) => player.set_volume(cue.gain * volume),
            None => loops.extend(start(cue, true).map(|player| (cue.sound.id(), player))),
        }
    }
}
