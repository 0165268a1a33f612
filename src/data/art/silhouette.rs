//! Silhouettes: which pixels of each frame of a ship are solid. They serve collisions, checks of mounts, and guessing a
//! sheet's grid.

use glam::{DVec2, IVec2, UVec2};
use image::RgbaImage;

use super::{picture, trace};
use crate::data::naev::Grid;

/// The alpha above which a pixel is solid, out of 255.
const SOLID: u8 = 25;
/// The grid counts as wrong when more than this share of the frames look cut.
const MOST_CUT: f64 = 0.4;

/// Solid pixels side by side in one row, from `start` up to `end`.
#[derive(Clone, Copy, Debug)]
struct Run {
    row: u32,
    start: u32,
    end: u32,
}

/// The solid pixels of each frame. Positions are in the game's pixels from the centre of a frame, with y up.
#[derive(Debug)]
pub(crate) struct Silhouette {
    frames: Vec<Vec<Run>>,
    size: UVec2,
    /// The width of one pixel of a frame, in the game's pixels.
    scale: f64,
}

impl Silhouette {
    pub(super) fn new(size: [u32; 2], scale: f64) -> Self {
        Self { frames: Vec::new(), size: size.into(), scale }
    }

    pub fn of_sheet(sheet: &RgbaImage, grid: Grid) -> Self {
        let [_, _, width, height] = picture::frame_bounds(sheet, grid, 0);
        let mut silhouette = Self::new([width, height], 1.0);
        let pixels = sheet.as_chunks::<4>().0;
        for frame in 0..grid.frames() {
            let [left, top, ..] = picture::frame_bounds(sheet, grid, frame);
            silhouette.add_frame(|y| {
                pixels[((top + y) * sheet.width() + left) as usize..][..width as usize]
                    .iter()
                    .map(|pixel| pixel[3] > SOLID)
            });
        }
        silhouette
    }

    /// The share of a picture's pixels that are not solid.
    pub fn clear_share(image: &RgbaImage) -> f64 {
        let pixels = image.as_chunks::<4>().0;
        pixels.iter().filter(|pixel| pixel[3] <= SOLID).count() as f64 / pixels.len() as f64
    }

    /// The finest grid whose lines run through clear pixels and leave something in every frame.
    pub fn likely_grid(sheet: &RgbaImage) -> Option<Grid> {
        let mut solid = [vec![0_u32; sheet.width() as usize], vec![0; sheet.height() as usize]];
        let [columns, rows] = &mut solid;
        for (line, row) in sheet.as_chunks::<4>().0.chunks_exact(sheet.width() as usize).zip(rows) {
            for (pixel, column) in line.iter().zip(columns.iter_mut()) {
                let is_solid = u32::from(pixel[3] > SOLID);
                *row += is_solid;
                *column += is_solid;
            }
        }
        let count = |solid: &[u32]| {
            let faint = solid.iter().max().unwrap_or(&0) / 12;
            let is_clean = |&parts: &usize| {
                let cut = |part: usize| part * solid.len() / parts;
                (0..parts).all(|part| {
                    solid[cut(part)] <= faint && solid[cut(part)..cut(part + 1)].iter().any(|count| *count > faint)
                })
            };
            (1..=solid.len().min(512) / 8).rev().find(is_clean).map(|parts| parts as u32)
        };
        Some(Grid { columns: count(&solid[0])?, rows: count(&solid[1])? })
    }

    pub(super) fn add_frame<Row: Iterator<Item = bool>>(&mut self, row_at: impl Fn(u32) -> Row) {
        let mut runs = Vec::new();
        for row in 0..self.size.y {
            let mut open = None;
            for (x, solid) in (0..).zip(row_at(row).chain([false])) {
                match (open, solid) {
                    (None, true) => open = Some(x),
                    (Some(start), false) => {
                        runs.push(Run { row, start, end: x });
                        open = None;
                    }
                    _ => {}
                }
            }
        }
        self.frames.push(runs);
    }

    pub fn frames(&self) -> u32 {
        self.frames.len() as u32
    }

    /// The width and height of a frame.
    pub fn size(&self) -> DVec2 {
        self.size.as_dvec2() * self.scale
    }

    fn to_pixels(&self, place: DVec2) -> DVec2 {
        DVec2::new(place.x, -place.y) / self.scale + self.size.as_dvec2() / 2.0
    }

    pub fn contains(&self, frame: u32, place: DVec2) -> bool {
        let pixel = self.to_pixels(place);
        let runs = &self.frames[frame as usize];
        let UVec2 { x, y } = pixel.as_uvec2();
        let next = runs.partition_point(|run| (run.row, run.end) <= (y, x));
        pixel.min_element() >= 0.0 && runs.get(next).is_some_and(|run| run.row == y && run.start <= x)
    }

    /// How far `place` is from the nearest solid pixel, unless the frame is empty.
    pub fn distance(&self, frame: u32, place: DVec2) -> Option<f64> {
        let pixel = self.to_pixels(place);
        let gap = |run: &Run| {
            pixel.distance_squared(
                pixel.clamp(UVec2::new(run.start, run.row).as_dvec2(), UVec2::new(run.end, run.row + 1).as_dvec2()),
            )
        };
        self.frames[frame as usize].iter().map(gap).min_by(f64::total_cmp).map(|gap| gap.sqrt() * self.scale)
    }

    /// The middle of every `step`th solid pixel, across and down.
    pub fn samples(&self, frame: u32, step: u32) -> impl Iterator<Item = DVec2> {
        let runs = self.frames[frame as usize].iter().filter(move |run| run.row % step == 0);
        runs.flat_map(move |run| {
            (run.start.next_multiple_of(step)..run.end).step_by(step as usize).map(move |x| UVec2::new(x, run.row))
        })
        .map(|pixel| self.to_place(pixel))
    }

    /// The first and last pixel of each horizontal run of solid pixels.
    pub fn edges(&self, frame: u32) -> impl Iterator<Item = DVec2> {
        self.frames[frame as usize]
            .iter()
            .flat_map(|run| [run.start, run.end - 1].map(|x| self.to_place(UVec2::new(x, run.row))))
    }

    /// The corners of one polygon around a frame's solid pixels. An empty frame has none.
    pub fn outline(&self, frame: u32) -> Vec<DVec2> {
        let pixels = |run: &Run| {
            let row = run.row;
            (run.start..run.end).map(move |x| UVec2::new(x, row).as_ivec2())
        };
        let pixels: Vec<IVec2> = self.frames[frame as usize].iter().flat_map(pixels).collect();
        trace::outline(self.size.as_ivec2(), &pixels).into_iter().map(|corner| self.place_at(corner)).collect()
    }

    fn to_place(&self, pixel: UVec2) -> DVec2 {
        self.place_at(pixel.as_dvec2() + 0.5)
    }

    fn place_at(&self, from_top_left: DVec2) -> DVec2 {
        (from_top_left - self.size.as_dvec2() / 2.0) * DVec2::new(self.scale, -self.scale)
    }

    /// Whether many frames are empty, or solid along much of an edge, as when the grid is wrong.
    pub fn looks_cut(&self) -> bool {
        let is_cut = |runs: &&Vec<Run>| {
            let sides = runs.iter().filter(|run| run.start == 0 || run.end == self.size.x).count() as u32;
            let ends: u32 = runs
                .iter()
                .filter(|run| run.row == 0 || run.row + 1 == self.size.y)
                .map(|run| run.end - run.start)
                .sum();
            runs.is_empty() || (sides + ends) * 8 > self.size.min_element()
        };
        self.size.min_element() == 0
            || self.frames.iter().filter(is_cut).count() as f64 / self.frames.len() as f64 > MOST_CUT
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn places_are_measured_from_the_middle_with_y_up() {
        let mut sheet = RgbaImage::new(20, 10);
        sheet.put_pixel(18, 1, [255; 4].into());
        let silhouette = Silhouette::of_sheet(&sheet, Grid { columns: 2, rows: 1 });
        assert!(silhouette.contains(1, DVec2::new(3.5, 3.5)));
        assert!(!silhouette.contains(1, DVec2::new(3.5, -3.5)));
        assert_eq!(silhouette.distance(1, DVec2::new(0.0, -1.0)), Some(5.0));
        assert_eq!(silhouette.distance(0, DVec2::ZERO), None);
    }
}
