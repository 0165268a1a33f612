//! Renders the import dialog's preview: the new ship at a few headings, beside the ship that it is like.

use std::f32::consts::TAU;

use glam::{Affine3A, DVec2, Vec3};
use image::RgbaImage;

use super::{Hull, NewShip, Refusal, ship_text::in_pixels};
use crate::{
    data::art::{Body, Lighting, Painted, Textures, raster::game_view},
    tools::prelude::*,
};

/// A larger ship is drawn at this size, and shown enlarged.
const LARGEST: u32 = 256;

pub(crate) struct Preview {
    /// The new ship at each heading, with its engines cold and lit.
    pub frames: Vec<[RgbaImage; 2]>,
    /// The width of the ship in the game, in pixels.
    pub size: u32,
    /// The frames and width of the ship that it is like. There are no frames if its art cannot be loaded.
    pub like_frames: Vec<RgbaImage>,
    pub like_size: f64,
    pub hull: Hull,
}

impl Preview {
    pub const HEADINGS: u32 = 16;

    pub fn of(order: &NewShip, catalogue: &Catalogue) -> Result<Self, Refusal> {
        let (hull, size) = (order.hull(catalogue)?, order.size(catalogue));
        let like = Look::of(catalogue, &order.like, &mut Vec::new());
        let frames = hull.frames(size.min(LARGEST), Self::HEADINGS, &|_| {});
        Ok(Self { frames, size, like_frames: frames_of(&like, catalogue), like_size: like.size, hull })
    }

    /// Where `place` on the hull shows in a frame, in the game's pixels from its centre.
    pub fn offset(&self, place: Vec3, frame: u32) -> DVec2 {
        Anchor::Marker(in_pixels(place, self.size)).offset(Attitude::of_frame(frame, Self::HEADINGS))
    }
}

fn frames_of(look: &Look, Catalogue { layers, .. }: &Catalogue) -> Vec<RgbaImage> {
    let headings = (0..Preview::HEADINGS).map(|frame| frame as f32 * TAU / Preview::HEADINGS as f32);
    match (&look.body, &look.model) {
        (Body::Sheet { plain, .. }, _) => {
            let Ok(sheet) = picture::load(layers, plain) else { return Vec::new() };
            let frame = |heading: f32| picture::frame_at(heading.into(), look.grid.frames());
            headings.map(|heading| picture::frame(&sheet, look.grid, frame(heading))).collect()
        }
        (Body::Model(_), Some(model)) => {
            let side = (look.size as u32).min(LARGEST);
            let hull = Painted::new(&model.hull, &Textures::of(&model.hull, |path| picture::load(layers, path).ok()));
            let views = headings.map(|heading| Affine3A::from_mat3(game_view(heading)));
            views.map(|view| hull.photograph(Lighting::Star, view, side).image()).collect()
        }
        _ => Vec::new(),
    }
}
