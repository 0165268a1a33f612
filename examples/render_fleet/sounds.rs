//! Sounds, made from sine waves and filtered noise.

use std::{f32::consts::TAU, fs, path::Path};

use hound::{SampleFormat, WavSpec, WavWriter};

use crate::Outcome;

const RATE: u32 = 22_050;

/// A sample, from the time in seconds and from noise that has been through the sound's filter.
type Voice = fn(f32, f32) -> f32;

/// Each sound's name, its seconds, its filter's corner in hertz, and its voice. Loops have whole numbers of cycles.
const SOUNDS: [(&str, f32, f32, Voice); 9] = [
    ("engine_light", 1.0, 420.0, |t, noise| 0.9 * noise + 0.07 * tone(t, 110.0) + 0.03 * tone(t, 223.0)),
    ("engine_heavy", 1.0, 130.0, |t, noise| 1.7 * noise + 0.13 * tone(t, 55.0) + 0.06 * tone(t, 82.0)),
    ("afterburner", 1.0, 1100.0, |t, noise| noise * (0.8 + 0.2 * tone(t, 23.0)) + 0.1 * tone(t, 70.0)),
    ("beam", 1.0, 2500.0, |t, noise| {
        0.1 * noise + 0.14 * (tone(t, 196.0) + tone(t, 199.0)) + 0.06 * tone(t, 788.0) * tone(t, 7.0)
    }),
    ("cannon", 0.22, 3000.0, |t, noise| (0.45 * dive(t, 1700.0, 16.0) + 0.2 * noise) * (-20.0 * t).exp()),
    ("heavy", 0.6, 700.0, |t, noise| (0.55 * dive(t, 320.0, 8.0) + 1.6 * noise) * (-8.0 * t).exp()),
    ("missile", 0.8, 1600.0, |t, noise| 1.6 * noise * (20.0 * t).min(1.0) * (-5.0 * t).exp()),
    ("hit", 0.18, 1800.0, |t, noise| (noise + 0.25 * dive(t, 500.0, 25.0)) * (-26.0 * t).exp()),
    ("explosion", 1.6, 240.0, |t, noise| (4.0 * noise + 0.4 * dive(t, 110.0, 2.5)) * (-3.2 * t).exp()),
];

fn tone(t: f32, hertz: f32) -> f32 {
    (TAU * hertz * t).sin()
}

/// A tone whose pitch falls away from `hertz` at `rate`.
fn dive(t: f32, hertz: f32, rate: f32) -> f32 {
    tone((1.0 - (-rate * t).exp()) / rate, hertz)
}

pub fn write(assets: &Path) -> Outcome {
    for (name, seconds, corner, voice) in SOUNDS {
        let folder = assets.join(if name == "explosion" { "effects" } else { "fleet/snd/sounds/shakedown" });
        fs::create_dir_all(&folder)?;
        let spec = WavSpec { channels: 1, sample_rate: RATE, bits_per_sample: 16, sample_format: SampleFormat::Int };
        let mut file = WavWriter::create(folder.join(format!("{name}.wav")), spec)?;
        let count = (seconds * RATE as f32) as usize;
        let mut rng = fastrand::Rng::with_seed(7);
        let white: Vec<f32> = (0..count).map(|_| 2.0 * rng.f32() - 1.0).collect();
        // Going round twice settles the filter, so that the end meets the start.
        let low_pass = |level: &mut f32, sample: &f32| {
            *level += (sample - *level) * (1.0 - (-TAU * corner / RATE as f32).exp());
            Some(*level)
        };
        for (index, noise) in white.iter().cycle().scan(0.0, low_pass).skip(count).take(count).enumerate() {
            file.write_sample((voice(index as f32 / RATE as f32, noise).tanh() * 28_000.0) as i16)?;
        }
        file.finalize()?;
    }
    Ok(())
}
