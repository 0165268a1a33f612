//! Mixes what the sandbox would play into one track.

use std::collections::HashMap;

use bevy::prelude::*;

use crate::engine::{
    loading::decode_sound,
    view::{SoundCue, Soundscape},
};

#[derive(Default)]
pub(crate) struct Mixer {
    /// Each sound's samples and sample rate, or `None` if it cannot be decoded.
    decoded: HashMap<AssetId<AudioSource>, Option<(Vec<f32>, u32)>>,
    /// Each one-off sound that is still playing, and the sample of the track at which it began.
    voices: Vec<(SoundCue, u64)>,
    mixed: u64,
}

impl Mixer {
    /// Samples a second.
    pub const RATE: u32 = 48_000;

    /// Returns the next samples of the track, up to the time `seconds`. `heard` has the sounds since the last call.
    pub fn mix(&mut self, heard: Soundscape, sounds: &Assets<AudioSource>, seconds: f64) -> Vec<f32> {
        let (from, to) = (self.mixed, (seconds * f64::from(Self::RATE)) as u64);
        let mut track = vec![0.0; to.saturating_sub(from) as usize];
        let mut add = |cue: &SoundCue, began: u64, loops: bool| {
            let decode = || sounds.get(&cue.sound).and_then(|source| decode_sound(source).ok());
            let decoded = self.decoded.entry(cue.sound.id()).or_insert_with(decode);
            let Some((samples, rate)) = decoded.as_ref().filter(|(samples, _)| !samples.is_empty()) else {
                return false;
            };
            let index = |at: u64| {
                ((at - began) as f64 * f64::from(cue.pitch) * f64::from(*rate) / f64::from(Self::RATE)) as usize
            };
            for (level, at) in track.iter_mut().zip(from..) {
                *level +=
                    cue.gain * samples.get(if loops { index(at) % samples.len() } else { index(at) }).unwrap_or(&0.0);
            }
            index(to) < samples.len()
        };
        for cue in &heard.looping {
            add(cue, 0, true);
        }
        self.voices.extend(heard.starting.into_iter().map(|cue| (cue, from)));
        self.voices.retain(|(cue, began)| add(cue, *began, false));
        self.mixed = to;
        // `tanh` limits the level smoothly, so that many guns at once do not clip.
        track.into_iter().map(f32::tanh).collect()
    }
}
