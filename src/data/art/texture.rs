//! Mipmapped textures, which the software renderer can sample at any scale without shimmer.

use glam::{BVec2, IVec2, Vec2, Vec4};
use image::{DynamicImage, RgbaImage};

use super::{
    material::{Sampling, Wrap},
    picture,
};

/// Levels with a longer side than this are dropped, since no picture of a ship shows so much detail.
const FINEST: u32 = 2048;

pub(crate) struct Texture {
    /// The mipmap levels, largest first, premultiplied by alpha.
    levels: Vec<RgbaImage>,
}

impl Texture {
    /// The alpha of `image` is ignored unless it `has_alpha`.
    pub fn new(mut image: RgbaImage, has_alpha: bool) -> Self {
        if has_alpha {
            picture::scale_by_alpha(&mut image, 1.0);
        } else {
            image.as_chunks_mut::<4>().0.iter_mut().for_each(|pixel| pixel[3] = u8::MAX);
        }
        let halved = |level: &DynamicImage| {
            let (width, height) = (level.width(), level.height());
            (width.max(height) > 1).then(|| level.thumbnail_exact(width.div_ceil(2), height.div_ceil(2)))
        };
        let levels = std::iter::successors(Some(image.into()), halved).map(DynamicImage::into_rgba8);
        Self { levels: levels.filter(|level| level.width().max(level.height()) <= FINEST).collect() }
    }

    /// The levels and the alpha at `uv`, from 0 to 1, averaged over a patch whose `width` is a share of the texture's.
    pub fn sample(&self, uv: Vec2, width: f32, Sampling { wraps, is_blocky }: Sampling) -> Vec4 {
        let texels = width * (self.levels[0].len() as f32 / 4.0).sqrt();
        let level = &self.levels[((texels as usize).max(1).ilog2() as usize).min(self.levels.len() - 1)];
        let size = IVec2::new(level.width() as i32, level.height() as i32);
        let place = Vec2::new(wraps[0].applied(uv.x), wraps[1].applied(uv.y)) * size.as_vec2();
        let place = if is_blocky && texels < 1.0 { place.floor() } else { place - 0.5 };
        let repeats = BVec2::from(wraps.map(|wrap| wrap == Wrap::Repeat));
        let (corner, share) = (place.floor().as_ivec2(), place.fract_gl());
        let texel = |x: i32, y: i32| {
            let place = corner + IVec2::new(x, y);
            let place = IVec2::select(repeats, place.rem_euclid(size), place.clamp(IVec2::ZERO, size - 1)).as_uvec2();
            Vec4::from(level.get_pixel(place.x, place.y).0.map(f32::from))
        };
        let mixed = texel(0, 0).lerp(texel(1, 0), share.x).lerp(texel(0, 1).lerp(texel(1, 1), share.x), share.y);
        (mixed.truncate() / mixed.w.max(1.0)).extend(mixed.w / 255.0)
    }
}

#[cfg(test)]
mod tests {
    use image::Rgba;

    use super::*;

    #[test]
    fn a_sampler_says_what_lies_beyond_the_edge_and_between_texels() {
        let texture = Texture::new(RgbaImage::from_fn(4, 1, |x, _| Rgba([if x < 2 { 0 } else { 255 }; 4])), false);
        let red = |u: f32, wrap, is_blocky| {
            texture.sample(Vec2::new(u, 0.5), 0.0, Sampling { wraps: [wrap; 2], is_blocky }).x
        };
        let beyond = |wrap| [1.125, 1.875].map(|u| red(u, wrap, false));
        assert_eq!([Wrap::Repeat, Wrap::Clamp, Wrap::Mirror].map(beyond), [[0.0, 1.0], [1.0, 1.0], [1.0, 0.0]]);
        assert_eq!([red(0.5, Wrap::Clamp, false), red(0.5, Wrap::Clamp, true)], [0.5, 1.0]);
    }

    #[test]
    fn a_wide_patch_is_averaged_and_clear_texels_lend_it_no_colour() {
        let image = RgbaImage::from_fn(4, 4, |x, _| Rgba(if x % 2 == 0 { [255, 0, 0, 255] } else { [0, 255, 0, 0] }));
        let texture = Texture::new(image, true);
        let first = Vec2::splat(0.125);
        assert!(texture.sample(first, 0.0, Sampling::default()).abs_diff_eq(Vec4::new(1.0, 0.0, 0.0, 1.0), 0.01));
        assert!(texture.sample(first, 1.0, Sampling::default()).abs_diff_eq(Vec4::new(1.0, 0.0, 0.0, 0.5), 0.01));
    }
}
