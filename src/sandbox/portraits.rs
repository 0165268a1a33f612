//! Small pictures of crafts for the panels. Those of ships are made in the background, one at a time, as needed.

use bevy_egui::{EguiContexts, egui};
use image::RgbaImage;

use super::{Idle, Job, prelude::*};
use crate::{
    data::dirtside::Vehicle,
    engine::loading::ArtStore,
    model::{blueprint::Look, costing::Drawing},
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Portraits>().add_systems(Update, make_wanted);
}

/// A ship's name, and the side of its picture in pixels.
type Key = (String, u32);

/// The most pictures that are kept. A list on the tallest screen shows a third as many.
const MOST_KEPT: usize = 200;

#[derive(Default)]
struct Portrait {
    /// A description of the art that it shows, so that it is made again when that changes.
    recipe: String,
    texture: Option<egui::TextureHandle>,
    /// What [`Portraits::requests`] was when it was last asked for.
    last_asked: u64,
}

#[derive(Resource, Default)]
pub(super) struct Portraits {
    made: HashMap<Key, Portrait>,
    /// The number of times that any picture has been asked for.
    requests: u64,
    /// The picture to make next, with its recipe.
    wanted: Option<(Key, String, Arc<Ship>)>,
    job: Job<(Key, Option<RgbaImage>)>,
    /// Each vehicle's drawing, with the version of the vehicle that was drawn.
    vehicles: HashMap<String, (Arc<Vehicle>, Drawing)>,
}

impl Portraits {
    /// The side of a picture in the list of ships, in pixels.
    pub const THUMBNAIL: u32 = 72;
    /// The side of the Shipyard's picture. Only one of this size is kept.
    pub const CARD: u32 = 512;

    /// The latest picture of `ship` at this size. If it is missing or out of date, a new one is made in the background.
    pub fn get(&mut self, catalogue: &Catalogue, ship: &Arc<Ship>, side: u32) -> Option<egui::TextureHandle> {
        let key = (ship.name.value.clone(), side);
        let art = &ship.art;
        let names = [&art.gfx, &art.gfx_space, &art.gfx_comm, &art.comm].map(|name| name.as_deref());
        let recipe = format!("{:p} {names:?} {} {:?}", Arc::as_ptr(&catalogue.art), ship.base_type(), art.grid);
        self.requests += 1;
        let made = self.made.get_mut(&key);
        if made.as_ref().is_none_or(|made| made.recipe != recipe) && (self.wanted.is_none() || side == Self::CARD) {
            self.wanted = Some((key, recipe, ship.clone()));
        }
        let made = made?;
        made.last_asked = self.requests;
        made.texture.clone()
    }

    /// The drawing of the vehicle of this name.
    pub fn of_vehicle(&mut self, catalogue: &Catalogue, name: &str) -> Option<&Drawing> {
        let vehicle = catalogue.vehicles.get(name)?;
        if self.vehicles.get(name).is_none_or(|(drawn, _)| !Arc::ptr_eq(drawn, vehicle)) {
            let drawing = Blueprint::of_vehicle(catalogue, name, vehicle).drawing();
            self.vehicles.insert(name.to_owned(), (vehicle.clone(), drawing));
        }
        Some(&self.vehicles[name].1)
    }
}

fn make_wanted(
    (mut portraits, mut idle): (ResMut<Portraits>, ResMut<Idle>),
    (catalogue, art_store): (Res<Catalogue>, Res<ArtStore>),
    mut contexts: EguiContexts,
) {
    let Portraits { made, requests, wanted, job, .. } = &mut *portraits;
    if let (Some((key, picture)), Ok(context)) = (idle.wait_for(job), contexts.ctx_mut()) {
        let texture = picture.map(|picture| {
            let size = [picture.width(), picture.height()].map(|side| side as usize);
            let pixels = egui::ColorImage::from_rgba_premultiplied(size, &picture);
            context.load_texture(&key.0, pixels, egui::TextureOptions::LINEAR)
        });
        made.entry(key).or_default().texture = texture;
    }
    let Some((key, recipe, ship)) = wanted.take() else { return };
    idle.keep_awake();
    if !job.is_running() && !art_store.is_loading() {
        made.retain(|other, _| *other == key || other.1 != Portraits::CARD || key.1 != Portraits::CARD);
        if made.len() >= MOST_KEPT {
            let stalest = made.values().map(|portrait| portrait.last_asked).min();
            made.retain(|_, portrait| Some(portrait.last_asked) != stalest);
        }
        let portrait = made.entry(key.clone()).or_default();
        (portrait.recipe, portrait.last_asked) = (recipe, *requests);
        let (catalogue, side) = (catalogue.clone(), key.1);
        job.start(move |_| (key, Look::of(&catalogue, &ship, &mut Vec::new()).portrait(side)));
    }
}
