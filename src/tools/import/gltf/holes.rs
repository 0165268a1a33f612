//! Finds where a texture can be seen through, and splits triangles along the edges of those holes.
//!
//! The game has no alpha cutoff, and its blended triangles hide nothing. So the solid part of a hull with holes must be
//! triangles of its own, with an opaque material.

use std::collections::VecDeque;

use glam::{UVec2, Vec2, Vec3};
use image::RgbaImage;

use crate::tools::prelude::*;

/// No triangle is split once its sides are shorter than this share of its mesh, which is about a pixel of a large ship.
const FINEST: f32 = 1.0 / 150.0;

/// What a part of a texture is like.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Cover {
    Solid,
    Mixed,
    /// No piece of it is known to be solid.
    Clear,
}

pub(super) struct Holes {
    /// For each corner of a grid over the picture, the number of cells above and to the left that have a clear texel.
    clear_cells: Vec<u32>,
    cells: UVec2,
}

impl Holes {
    pub fn of(image: &RgbaImage) -> Self {
        let size = UVec2::from(image.dimensions());
        let cells = size.min(UVec2::splat(256));
        let mut clear_cells = vec![0; (cells + 1).element_product() as usize];
        let at = |x: u32, y: u32| (y * (cells.x + 1) + x) as usize;
        for (x, y, _) in image.enumerate_pixels().filter(|(.., texel)| texel[3] < u8::MAX) {
            clear_cells[at(x * cells.x / size.x + 1, y * cells.y / size.y + 1)] = 1;
        }
        for (x, y) in (1..=cells.y).flat_map(|y| (1..=cells.x).map(move |x| (x, y))) {
            clear_cells[at(x, y)] +=
                clear_cells[at(x - 1, y)] + clear_cells[at(x, y - 1)] - clear_cells[at(x - 1, y - 1)];
        }
        Self { clear_cells, cells }
    }

    pub fn are_any(&self) -> bool {
        self.clear_cells.last() != Some(&0)
    }

    /// What the box around a triangle is like, unless it leaves the picture.
    pub fn cover_at(&self, [a, b, c]: [Vec2; 3]) -> Option<Cover> {
        let (low, high) = (a.min(b).min(c), a.max(b).max(c));
        let first = (low * self.cells.as_vec2()).as_uvec2().min(self.cells - 1);
        let end = (high * self.cells.as_vec2()).ceil().as_uvec2().clamp(first + 1, self.cells);
        let before = |x: u32, y: u32| self.clear_cells[(y * (self.cells.x + 1) + x) as usize];
        let clear = before(end.x, end.y) + before(first.x, first.y) - before(first.x, end.y) - before(end.x, first.y);
        (low.min_element() >= 0.0 && high.max_element() <= 1.0).then_some(match clear {
            0 => Cover::Solid,
            _ if clear == (end - first).element_product() => Cover::Clear,
            _ => Cover::Mixed,
        })
    }
}

/// A primitive's vertices, to which splitting adds. There may be no normals.
pub(super) struct Mesh<'a> {
    pub positions: &'a mut Vec<Vec3>,
    pub normals: &'a mut Vec<Vec3>,
    /// The holes go by the first set.
    pub uvs: &'a mut [Vec<Vec2>],
}

impl Mesh<'_> {
    /// The `triangles`, with each mixed one quartered again and again. The largest go first, until no `splits` are left.
    pub fn split(
        &mut self,
        triangles: &[[u32; 3]],
        cover_at: impl Fn([Vec2; 3]) -> Cover,
        splits: &mut usize,
    ) -> Vec<[u32; 3]> {
        let (low, high) =
            self.positions.iter().fold((Vec3::MAX, Vec3::MIN), |(low, high), at| (low.min(*at), high.max(*at)));
        let (mut waiting, mut done, mut middles) = (VecDeque::from(triangles.to_vec()), Vec::new(), HashMap::new());
        while let Some(triangle @ [a, b, c]) = waiting.pop_front() {
            let sides = [[a, b], [b, c], [c, a]];
            let length = |[from, to]: [u32; 2]| self.positions[from as usize].distance(self.positions[to as usize]);
            let is_coarse = sides.into_iter().any(|side| length(side) > FINEST * low.distance(high));
            if *splits == 0 || !is_coarse || cover_at(triangle.map(|at| self.uvs[0][at as usize])) != Cover::Mixed {
                done.push(triangle);
                continue;
            }
            *splits -= 1;
            let [ab, bc, ca] = sides.map(|[from, to]| {
                *middles
                    .entry([from.min(to), from.max(to)])
                    .or_insert_with(|| self.add_between(from as usize, to as usize))
            });
            waiting.extend([[a, ab, ca], [ab, b, bc], [ca, bc, c], [ab, bc, ca]]);
        }
        done
    }

    fn add_between(&mut self, from: usize, to: usize) -> u32 {
        for vectors in [&mut *self.positions, &mut *self.normals].into_iter().filter(|it| !it.is_empty()) {
            vectors.push(vectors[from].midpoint(vectors[to]));
        }
        self.uvs.iter_mut().for_each(|uvs| uvs.push(uvs[from].midpoint(uvs[to])));
        self.positions.len() as u32 - 1
    }
}

#[cfg(test)]
mod tests {
    use image::Rgba;

    use super::*;

    /// One texel of eight is clear.
    fn holes() -> Holes {
        Holes::of(&RgbaImage::from_fn(4, 2, |x, y| Rgba([0, 0, 0, if (x, y) == (2, 1) { 9 } else { 255 }])))
    }

    #[test]
    fn a_triangle_is_solid_unless_the_box_around_it_has_a_clear_texel() {
        for (low, high, cover) in [
            ([0.0, 0.0], [1.0, 0.5], Some(Cover::Solid)),
            ([0.0, 0.0], [0.5, 1.0], Some(Cover::Solid)),
            ([1.0; 2], [1.0; 2], Some(Cover::Solid)),
            ([0.6, 0.7], [0.6, 0.7], Some(Cover::Clear)),
            ([0.0; 2], [0.51; 2], Some(Cover::Mixed)),
            ([-0.3; 2], [0.1; 2], None),
        ] {
            assert_eq!(holes().cover_at([low, high, low].map(Vec2::from)), cover, "{low:?} {high:?}");
        }
    }

    #[test]
    fn splitting_keeps_the_area_and_frees_the_solid_part() {
        let mut uvs = [vec![Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y]];
        let (mut positions, holes) = (Vec::from_iter(uvs[0].iter().map(|uv| uv.extend(0.0))), holes());
        let mut mesh = Mesh { positions: &mut positions, normals: &mut Vec::new(), uvs: &mut uvs };
        let pieces = mesh.split(&[[0, 1, 2], [0, 2, 3]], |corners| holes.cover_at(corners).unwrap(), &mut 1000);
        let area = |cover| {
            let all = pieces.iter().map(|piece| piece.map(|at| uvs[0][at as usize]));
            all.filter(|it| holes.cover_at(*it) == Some(cover))
                .map(|[a, b, c]| (b - a).perp_dot(c - a) / 2.0)
                .sum::<f32>()
        };
        assert_eq!([Cover::Solid, Cover::Mixed, Cover::Clear].map(area), [0.875, 0.0, 0.125]);
    }
}
