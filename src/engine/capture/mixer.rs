//! Mixes what the sandbox would play into one track.

use std::{collections::HashMap, sync::Arc};

use bevy::prelude::*;

use crate::engine::{
    loading::decode_sound,
    view::{Cue, Soundscape},
};

#[derive(Default)]
pub(crate) struct Mixer {
    decoded: HashMap<AssetId<AudioSource>, Arc<(Vec<f32>, u32)>>,
    /// Each sound that is playing once, and the sample of the track at which it began.
    voices: Vec<(Cue, u64)>,
    mixed: u64,
}

impl Mixer {
    /// Samples a second.
    pub const RATE: u32 = 48_000;

    /// The track from where it last stopped up to `seconds`.
    pub fn mix(&mut self, heard: Soundscape, sounds: &Assets<AudioSource>, seconds: f64) -> Vec<f32> {
        let (from, to) = (self.mixed, (seconds * f64::from(Self::RATE)) as u64);
        let mut track = vec![0.0; to.saturating_sub(from) as usize];
        let mut add = |cue: &Cue, began: u64, loops: bool| {
            let decode = || {
                Arc::new(
                    sounds
                        .get(&cue.sound)
                        .and_then(|source| decode_sound(source).ok())
                        .unwrap_or((vec![0.0], Self::RATE)),
                )
            };
            let (samples, rate) = &*self.decoded.entry(cue.sound.id()).or_insert_with(decode).clone();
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
        // Many guns at once are squeezed rather than clipped.
        track.into_iter().map(f32::tanh).collect()
    }
}
