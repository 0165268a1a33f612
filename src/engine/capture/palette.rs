//! Reduces a frame to the 256 colours that a GIF can have.

use bevy::platform::collections::HashMap;
use glam::{DVec3, U8Vec3};
use image::RgbaImage;

const COLOURS: usize = 256;

/// The palette as red, green and blue in turn, and the index of each pixel.
pub(super) fn index(frame: &RgbaImage) -> (Vec<u8>, Vec<u8>) {
    let (mut places, mut shades, mut runs) = (HashMap::new(), Vec::new(), Vec::new());
    for run in frame.as_chunks::<4>().0.chunk_by(PartialEq::eq) {
        let [red, green, blue, _] = run[0];
        let place = *places.entry(u32::from_le_bytes([red, green, blue, 0])).or_insert(shades.len());
        if place == shades.len() {
            shades.push(Shade { levels: [red, green, blue], pixels: 0, place });
        }
        shades[place].pixels += run.len();
        runs.push((place, run.len()));
    }
    let (palette, entries) = reduce(&mut shades);
    let mut pixels = Vec::with_capacity(frame.len() / 4);
    for (place, length) in runs {
        pixels.resize(pixels.len() + length, entries[place]);
    }
    (palette, pixels)
}

/// A colour of the frame, with its count of pixels and its place among the frame's colours.
struct Shade {
    levels: [u8; 3],
    pixels: usize,
    place: usize,
}

/// Divides `shades` into groups, each time halving the one that one colour would serve worst. Returns the palette, and
/// the index in it of each shade's place.
fn reduce(shades: &mut [Shade]) -> (Vec<u8>, Vec<u8>) {
    let mut entries = vec![0; shades.len()];
    let mut groups = vec![Group::of(shades)];
    while groups.len() < COLOURS {
        let worst = (0..groups.len()).max_by(|&one, &other| groups[one].spread.total_cmp(&groups[other].spread));
        let Some(worst) = worst.filter(|&worst| groups[worst].spread > 0.0) else { break };
        let halves = groups.swap_remove(worst).halves();
        groups.extend(halves);
    }
    for (group, entry) in groups.iter().zip(0..=u8::MAX) {
        group.shades.iter().for_each(|shade| entries[shade.place] = entry);
    }
    (groups.iter().flat_map(Group::colour).collect(), entries)
}

/// Shades that share one entry of the palette.
struct Group<'a> {
    shades: &'a mut [Shade],
    /// The channel in which the shades differ most.
    channel: usize,
    /// The weighted mean of that channel, and the weighted sum of the squares of the differences from it.
    mean: f64,
    spread: f64,
}

impl<'a> Group<'a> {
    /// Most of a frame is dark space. A palette that went by area would spend itself on that, and turn a small, bright
    /// shot grey. So a shade's weight is only the square root of its area.
    fn of(shades: &'a mut [Shade]) -> Self {
        let (mut total, mut sums, mut squares) = (0.0, DVec3::ZERO, DVec3::ZERO);
        for shade in &*shades {
            let (weight, levels) = (shade.pixels.isqrt() as f64, U8Vec3::from(shade.levels).as_dvec3());
            total += weight;
            sums += weight * levels;
            squares += weight * levels * levels;
        }
        let spreads = squares - sums * (sums / total);
        let channel = spreads.max_position();
        Self { shades, channel, mean: sums[channel] / total, spread: spreads[channel] }
    }

    fn halves(self) -> [Self; 2] {
        let Self { shades, channel, mean, .. } = self;
        let mut darker = 0;
        for index in 0..shades.len() {
            if f64::from(shades[index].levels[channel]) < mean {
                shades.swap(darker, index);
                darker += 1;
            }
        }
        let (darker, lighter) = shades.split_at_mut(darker);
        [Self::of(darker), Self::of(lighter)]
    }

    /// The mean of the pixels themselves, which keeps a flat background the same from frame to frame.
    fn colour(&self) -> [u8; 3] {
        let pixels: usize = self.shades.iter().map(|shade| shade.pixels).sum();
        [0, 1, 2].map(|channel| {
            let sum: usize = self.shades.iter().map(|shade| usize::from(shade.levels[channel]) * shade.pixels).sum();
            ((sum + pixels / 2) / pixels) as u8
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_frame_of_256_colours_or_fewer_is_kept_exactly() {
        let mut dice = fastrand::Rng::with_seed(2);
        for (count, levels) in [(1, 255), (2, 255), (37, 255), (256, 255), (256, 6)] {
            let colours = Vec::from_iter((0..count).map(|_| [(); 3].map(|()| dice.u8(255 - levels..))));
            let frame = RgbaImage::from_fn(90, 70, |_, _| {
                let [red, green, blue] = colours[dice.usize(..count)];
                [red, green, blue, 255].into()
            });
            let (palette, indices) = index(&frame);
            let shown = indices.iter().map(|index| palette.as_chunks::<3>().0[usize::from(*index)]);
            assert!(shown.zip(frame.pixels()).all(|(shown, pixel)| shown == pixel.0[..3]), "{count} colours");
        }
    }

    #[test]
    fn a_few_bright_pixels_on_a_dark_field_keep_their_colours() {
        let mut dice = fastrand::Rng::with_seed(1);
        let frame = RgbaImage::from_fn(400, 300, |x, y| match (x, y) {
            (0..40, 0) => [255, 5 * x as u8, 0, 255].into(),
            (0..40, 1) => [0, 255, 5 * x as u8, 255].into(),
            (_, 2..10) => [dice.u8(..12), dice.u8(..12), dice.u8(10..22), 255].into(),
            _ => [7, 9, 18, 255].into(),
        });
        let (palette, indices) = index(&frame);
        let shown = indices.iter().map(|index| palette.as_chunks::<3>().0[usize::from(*index)]);
        for (shown, pixel) in shown.zip(frame.pixels()) {
            assert!(
                shown.iter().zip(pixel.0).all(|(shown, level)| shown.abs_diff(level) <= 24),
                "{shown:?} for {pixel:?}"
            );
        }
    }
}
