//! Records which pixels of a sprite sheet are visible, so that the transparent margin of each frame need not be drawn.

use std::sync::Mutex;

use bevy::{platform::collections::HashMap, prelude::*};
use image::RgbaImage;

use crate::base::lock::locked;

/// One bit for each pixel. Half of a typical frame is clear margin, which costs as much to draw as the rest.
pub(crate) struct Stencil {
    size: UVec2,
    /// Each row starts a new word, and its first pixel is that word's lowest bit.
    words: Vec<u64>,
    /// Each frame that has been trimmed, by the bits of its corners.
    trimmed: Mutex<HashMap<[u32; 4], Rect>>,
}

impl Stencil {
    pub(super) fn of(picture: &RgbaImage) -> Self {
        let word = |pixels: &[[u8; 4]]| pixels.iter().rev().fold(0, |word, pixel| word << 1 | u64::from(pixel[3] > 0));
        let rows = picture.as_chunks::<4>().0.chunks(picture.width().max(1) as usize);
        let words = rows.flat_map(|row| row.chunks(64).map(word)).collect();
        Self { size: picture.dimensions().into(), words, trimmed: default() }
    }

    /// The part of `uv` in which anything shows. It is empty if nothing does.
    pub fn trim(&self, uv: Rect) -> Rect {
        let key = [uv.min.x, uv.min.y, uv.max.x, uv.max.y].map(f32::to_bits);
        *locked(&self.trimmed).entry(key).or_insert_with(|| self.search(uv))
    }

    fn search(&self, uv: Rect) -> Rect {
        let size = self.size.as_vec2();
        // Filtering spreads a pixel by half of its width.
        let first = (uv.min * size - 0.5).floor().as_uvec2();
        let end = (uv.max * size + 0.5).ceil().as_uvec2().min(self.size);
        let mut solid = URect::EMPTY;
        for column in first.x / 64..end.x.div_ceil(64) {
            let left = 64 * column;
            let mask = u64::MAX << first.x.saturating_sub(left) & u64::MAX >> (left + 64).saturating_sub(end.x);
            let word = |y: u32| self.words[(y * self.size.x.div_ceil(64) + column) as usize] & mask;
            for (y, word) in (first.y..end.y).map(|y| (y, word(y))).filter(|(_, word)| *word != 0) {
                solid.min = solid.min.min(UVec2::new(left + word.trailing_zeros(), y));
                solid.max = solid.max.max(UVec2::new(left + 64 - word.leading_zeros(), y + 1));
            }
        }
        if solid.is_empty() {
            return Rect::EMPTY;
        }
        let spread = solid.as_rect().inflate(0.5);
        Rect { min: spread.min / size, max: spread.max / size }.intersect(uv)
    }
}

#[cfg(test)]
mod tests {
    use image::Rgba;
    use proptest::prelude::*;

    use super::*;

    proptest! {
        #![proptest_config(crate::testing::seeded(64))]

        #[test]
        fn a_frame_is_trimmed_to_its_own_dots_and_the_half_pixel_around_them(
            side in 5..100_u32,
            dots in prop::collection::vec((0..3_u32, 0.0..1.0_f32, 0.0..1.0_f32), 0..5),
        ) {
            // Three frames in a row, each with a clear border.
            let size = UVec2::new(3 * side, side);
            let (mut sheet, mut expected) = (RgbaImage::new(size.x, size.y), Rect::EMPTY);
            for (frame, x, y) in dots {
                let dot = (Vec2::new(x, y) * (side - 3) as f32).as_uvec2() + UVec2::new(frame * side + 1, 1);
                sheet.put_pixel(dot.x, dot.y, Rgba([0, 0, 0, 1]));
                if frame == 1 {
                    expected = expected.union(Rect::from_center_size(dot.as_vec2() + 0.5, Vec2::splat(2.0)));
                }
            }
            let middle = Rect::from_center_size(Vec2::splat(0.5), (side - 1) as f32 / size.as_vec2());
            let stencil = Stencil::of(&sheet);
            // The answer for another frame must not be taken for this one's.
            stencil.trim(Rect { min: Vec2::ZERO, ..middle });
            let trimmed = stencil.trim(middle);
            prop_assert_eq!(trimmed.is_empty(), expected.is_empty());
            for (uv, pixel) in [(trimmed.min, expected.min), (trimmed.max, expected.max)] {
                prop_assert!(expected.is_empty() || (uv * size.as_vec2()).distance(pixel) < 1e-3);
            }
        }
    }
}
