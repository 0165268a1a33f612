//! Small pictures of crafts. Those of ships are made one at a time off the main thread, and only when they show.

use std::{collections::HashMap, sync::Arc};

use bevy::{
    prelude::*,
    tasks::{AsyncComputeTaskPool, Task, futures::check_ready},
};
use bevy_egui::{EguiContexts, egui};
use image::RgbaImage;

use crate::{
    data::{catalogue::Catalogue, dirtside::Vehicle, naev::Ship},
    engine::{
        loading::ArtStore,
        view::{Plate, Pose, plates},
    },
    model::blueprint::{Blueprint, Design, Look},
    sandbox::Idle,
};

pub(super) const THUMBNAIL: u32 = 72;
pub(super) const CARD: u32 = 512;

/// A ship's name, and the size of its picture.
type Key = (String, u32);

#[derive(Resource, Default)]
pub(super) struct Portraits {
    /// Each with what it was made from, so that it is made again when that changes.
    made: HashMap<Key, (String, Option<egui::TextureHandle>)>,
    wanted: Option<(Key, String, Arc<Ship>)>,
    task: Option<Task<(Key, String, Option<RgbaImage>)>>,
    /// Each vehicle's drawing, with the version of it that was drawn.
    vehicles: HashMap<String, (Arc<Vehicle>, Vec<Plate>)>,
}

impl Portraits {
    pub fn get(&mut self, catalogue: &Catalogue, ship: &Arc<Ship>, side: u32) -> Option<egui::TextureHandle> {
        let key = (ship.name.value.clone(), side);
        let art = &ship.art;
        let names = [&art.gfx, &art.gfx_space, &art.gfx_comm, &art.comm].map(|name| name.as_deref());
        let recipe = format!("{:p} {names:?} {} {:?}", Arc::as_ptr(&catalogue.art), ship.base_type(), art.grid);
        let made = self.made.get(&key);
        if made.is_none_or(|(from, _)| *from != recipe) && (self.wanted.is_none() || side == CARD) {
            self.wanted = Some((key, recipe, ship.clone()));
        }
        made.and_then(|(_, picture)| picture.clone())
    }

    /// Paints the vehicle of this name as large as fits in `place`.
    pub fn paint_vehicle(&mut self, painter: &egui::Painter, catalogue: &Catalogue, name: &str, place: egui::Rect) {
        let Some(vehicle) = catalogue.vehicles.get(name) else { return };
        if self.vehicles.get(name).is_none_or(|(drawn, _)| !Arc::ptr_eq(drawn, vehicle)) {
            let blueprint = Blueprint::of_vehicle(catalogue, name, vehicle);
            let Design::Vehicle(chassis) = &blueprint.design else { return };
            let drawing = plates((&blueprint, chassis), &Pose::still(default(), 0.0, 1.0), None, true);
            self.vehicles.insert(name.to_owned(), (vehicle.clone(), drawing));
        }
        let (_, drawing) = &self.vehicles[name];
        let point = |corner: &Vec2| egui::pos2(corner.x, -corner.y);
        let bounds =
            egui::Rect::from_points(&Vec::from_iter(drawing.iter().flat_map(|(corners, _)| corners).map(point)));
        let scale = (place.size() / bounds.size()).min_elem();
        for (corners, colour) in drawing {
            let corners = corners.iter().map(|corner| place.center() + (point(corner) - bounds.center()) * scale);
            let [red, green, blue] = (255.0 * *colour).to_array().map(|level| level as u8);
            painter.add(egui::Shape::convex_polygon(
                corners.collect(),
                egui::Color32::from_rgb(red, green, blue),
                egui::Stroke::NONE,
            ));
        }
    }
}

pub(super) fn make_wanted(
    mut portraits: ResMut<Portraits>,
    mut contexts: EguiContexts,
    catalogue: Res<Catalogue>,
    art_store: Res<ArtStore>,
    mut idle: ResMut<Idle>,
) {
    let wanted = portraits.wanted.take();
    if wanted.is_some() {
        idle.stir();
    }
    if let Some((key, recipe, picture)) = portraits.task.as_mut().and_then(check_ready) {
        let pixels = picture.map(|picture| {
            egui::ColorImage::from_rgba_premultiplied(
                [picture.width(), picture.height()].map(|side| side as usize),
                &picture,
            )
        });
        let texture = pixels
            .zip(contexts.ctx_mut().ok())
            .map(|(pixels, context)| context.load_texture(&key.0, pixels, egui::TextureOptions::LINEAR));
        portraits.made.retain(|(_, side), _| *side != CARD || key.1 != CARD);
        portraits.made.insert(key, (recipe, texture));
        portraits.task = None;
    } else if let Some((key, recipe, ship)) = wanted.filter(|_| portraits.task.is_none() && !art_store.is_loading()) {
        let catalogue = catalogue.clone();
        portraits.task = Some(AsyncComputeTaskPool::get().spawn(async move {
            let picture = Look::of(&catalogue, &ship, &mut Vec::new()).portrait(key.1);
            (key, recipe, picture)
        }));
    }
}

/// Paints a picture as large as fits in `place`.
pub(super) fn paint(painter: &egui::Painter, picture: &egui::TextureHandle, place: egui::Rect) {
    let size = picture.size_vec2() * (place.size() / picture.size_vec2()).min_elem().min(2.0);
    painter.image(
        picture.id(),
        egui::Rect::from_center_size(place.center(), size),
        egui::Rect::from_min_max(egui::Pos2::ZERO, egui::pos2(1.0, 1.0)),
        egui::Color32::WHITE,
    );
}
