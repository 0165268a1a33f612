//! How a ship is drawn, and where its mounts and emitters lie on that picture.

use std::sync::OnceLock;

use glam::Vec3;
use image::{DynamicImage, RgbaImage};

use super::{Exhaust, TrailDepth, stand_in};
use crate::{
    data::{
        art::{ArtCache, Body, Bursts, Model, Outline, model_portrait},
        naev::{Emitter, Projection},
    },
    model::prelude::*,
};

pub(crate) struct Look {
    /// The sheet or the model. It is [`Body::Missing`] whenever a stand-in has to be drawn.
    pub body: Body,
    /// The ship's model, which is kept even if it cannot be drawn, since its markers still place the mounts.
    pub model: Option<Arc<Model>>,
    pub grid: Grid,
    /// The width of its picture, in pixels.
    pub size: f64,
    pub comm: Option<String>,
    pub polygon: Option<String>,
    /// The explosions that its data has.
    pub bursts: Arc<Bursts>,
    era: Era,
    outline: OnceLock<Arc<Outline>>,
    pub(super) art: Arc<ArtCache>,
}

impl Look {
    /// A stand-in `size` pixels wide.
    pub(super) fn blank(art: &Arc<ArtCache>, size: f64) -> Self {
        Self {
            body: Body::Missing,
            model: None,
            grid: Grid::default(),
            size,
            comm: None,
            polygon: None,
            bursts: Arc::default(),
            era: Era::BUILT_IN,
            outline: OnceLock::new(),
            art: art.clone(),
        }
    }

    /// Finds the art of `ship`. If it cannot be drawn, the reason is added to `lacks`.
    pub fn of(catalogue: &Catalogue, ship: &Ship, lacks: &mut Vec<String>) -> Self {
        let layers = &catalogue.layers;
        let era = catalogue.art_era(ship);
        let pictures = Pictures::of(ship, era);
        let body = pictures.body(layers);
        let stated = ship.art.size.as_ref().map(|size| size.value.min(limits::MODEL_SIZE)).filter(|size| *size >= 4.0);
        let by_mass = (11.0 * ship.number(Hull::Mass).max(0.0).cbrt()).clamp(32.0, 300.0);
        let mut look = Self {
            grid: ship.art.grid,
            comm: pictures.comm.find(layers),
            polygon: pictures.polygon(&body).find(layers),
            body,
            bursts: catalogue.bursts().clone(),
            era,
            ..Self::blank(&catalogue.art, stated.unwrap_or(by_mass))
        };
        let usable = match look.body.clone() {
            Body::Model(path) => {
                catalogue.art.model(&path, era).map_err(|problem| problem.to_string()).and_then(|model| {
                    let model = look.model.insert(model);
                    let first = model.missing.first().map(Search::describe).unwrap_or_default();
                    if model.is_drawable() {
                        Ok(())
                    } else {
                        Err(format!("its model needs {first}, which no layer has"))
                    }
                })
            }
            Body::Sheet { plain, .. } => picture::measure(layers, &plain)
                .map(|size| look.size = look.grid.frame_width(size))
                .map_err(|problem| problem.to_string()),
            Body::Missing if ship.art.gfx.is_none() && ship.art.gfx_space.is_none() => {
                Err("it names no graphic".to_owned())
            }
            Body::Missing => Err(format!("there is no {}", pictures.describe_body())),
        };
        if let Err(why) = usable {
            lacks.push(format!("Drawn as a stand-in: {why}."));
            look.body = Body::Missing;
        }
        look
    }

    /// The number of headings that the sheet has a frame for. A model has no such number.
    pub fn frames(&self) -> Option<u32> {
        self.model.is_none().then(|| self.grid.frames())
    }

    /// A picture of it for a list or a card, at most `side` pixels wide and premultiplied by alpha.
    pub fn portrait(&self, side: u32) -> Option<RgbaImage> {
        let layers = &self.art.layers;
        let comm = self.comm.as_ref().and_then(|path| picture::load(layers, path).ok());
        let whole = comm.or_else(|| match (&self.body, &self.model) {
            (Body::Model(_), Some(model)) => Some(model_portrait(model, layers, -0.6, side)),
            (Body::Sheet { plain, .. }, _) => {
                Some(picture::frame(&picture::load(layers, plain).ok()?, self.grid, self.grid.frames() * 9 / 10))
            }
            _ => None,
        })?;
        let mut portrait = picture::trimmed(&whole);
        picture::scale_by_alpha(&mut portrait, 1.0);
        let fits = portrait.width().max(portrait.height()) <= side;
        Some(if fits { portrait } else { DynamicImage::from(portrait).thumbnail(side, side).into_rgba8() })
    }

    /// The outline that shots hit. The first call decodes the art, and any other that comes meanwhile waits for it.
    pub fn outline(&self) -> &Outline {
        self.outline
            .get_or_init(|| self.art.outline(self.polygon.as_deref(), &self.body, self.grid, self.size, self.era))
    }

    /// Whether [`Self::outline`] would answer at once.
    #[cfg(test)]
    pub fn has_outline(&self) -> bool {
        self.outline.get().is_some()
    }

    fn marker(&self, place: Vec3) -> Anchor {
        let place = place.as_dvec3() * self.size / 2.0;
        Anchor::Marker(Point { x: place.x, y: place.y, h: place.z })
    }

    /// The place of each weapon slot. If the model has markers, they replace the positions in the XML.
    pub fn mounts(&self, ship: &Ship, projection: Projection) -> Vec<Anchor> {
        let mut markers = self.model.iter().flat_map(|model| &model.mounts).cycle();
        let written = |point| Anchor::Weapon(point, projection, self.frames());
        ship.weapon_slots()
            .map(|slot| markers.next().map_or(written(slot.mount), |place| self.marker(*place)))
            .collect()
    }

    pub fn exhausts(&self, catalogue: &Catalogue, ship: &Ship, rules: &Rules) -> Vec<Exhaust> {
        let exhaust = |anchor, name: &str, depth| Exhaust {
            anchor,
            name: name.to_owned(),
            trail: stand_in::trail(catalogue, name),
            depth,
        };
        let depth = |emitter: &Emitter| match emitter.under.unwrap_or(rules.trails_default_under) {
            _ if emitter.over && rules.trails_may_be_over => TrailDepth::Over,
            true => TrailDepth::Under,
            false => TrailDepth::ByHeading,
        };
        let of_marker = |(trail, place): &(String, Vec3)| exhaust(self.marker(*place), trail, TrailDepth::ByHeading);
        let of_xml = |emitter: &Emitter| exhaust(Anchor::Trail(emitter.point), &emitter.trail, depth(emitter));
        match self.model.as_ref().filter(|model| !model.emitters.is_empty()) {
            Some(model) => model.emitters.iter().map(of_marker).collect(),
            None => ship.emitters.iter().map(of_xml).collect(),
        }
    }
}
