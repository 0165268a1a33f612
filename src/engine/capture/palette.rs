//! Reduces a frame to the 256 colours that a GIF can have.

use std::collections::HashMap;

use color_quant::NeuQuant;
use image::RgbaImage;

const COLOURS: usize = 256;
/// The quantiser learns from about this many samples.
const SAMPLES: usize = 12_000;

/// The palette as red, green and blue in turn, and the index of each pixel.
///
/// Most of a frame is dark space. A palette that went by area would spend itself on that, and turn a small, bright shot
/// grey. So the quantiser is shown each colour about equally often.
pub(super) fn index(frame: &RgbaImage) -> (Vec<u8>, Vec<u8>) {
    let (mut places, mut colours) = (HashMap::new(), Vec::<([u8; 4], usize)>::new());
    let runs = frame.as_chunks::<4>().0.chunk_by(PartialEq::eq).map(|run| {
        let place = *places.entry(run[0]).or_insert(colours.len());
        if place == colours.len() {
            colours.push(([run[0][0], run[0][1], run[0][2], u8::MAX], 0));
        }
        colours[place].1 += run.len();
        (place, run.len())
    });
    let runs: Vec<(usize, usize)> = runs.collect();
    let (palette, nearest): (Vec<u8>, Vec<u8>) = if colours.len() <= COLOURS {
        (colours.iter().flat_map(|(colour, _)| &colour[..3]).copied().collect(), (0..=u8::MAX).collect())
    } else {
        reduce(&colours)
    };
    (palette, runs.into_iter().flat_map(|(place, length)| std::iter::repeat_n(nearest[place], length)).collect())
}

/// Quantises `colours`, which each come with their count of pixels. Returns the palette, and each colour's index in it.
fn reduce(colours: &[([u8; 4], usize)]) -> (Vec<u8>, Vec<u8>) {
    let samples: Vec<u8> = colours.iter().flat_map(|(colour, _)| *colour).collect();
    let samples = samples.repeat(SAMPLES.div_ceil(colours.len()));
    let quantiser = NeuQuant::new((samples.len() / 4 / SAMPLES).clamp(1, 30) as i32, COLOURS, &samples);
    let nearest: Vec<u8> = colours.iter().map(|(colour, _)| quantiser.index_of(colour) as u8).collect();
    // Each entry then moves to the mean of its pixels, which keeps a flat background the same from frame to frame.
    let mut sums = [[0; 4]; COLOURS];
    for (([red, green, blue, _], count), entry) in colours.iter().zip(&nearest) {
        for (sum, level) in sums[usize::from(*entry)].iter_mut().zip([*red, *green, *blue, 1]) {
            *sum += usize::from(level) * count;
        }
    }
    let mean =
        |[red, green, blue, count]: [usize; 4]| [red, green, blue].map(|sum| ((sum + count / 2) / count.max(1)) as u8);
    (sums.into_iter().flat_map(mean).collect(), nearest)
}

#[cfg(test)]
mod tests {
    use super::*;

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
