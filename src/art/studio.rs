//! Decoded art that several ships share, kept only while one of them holds it.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, PoisonError, Weak},
};

use glam::DVec2;

use super::{Body, Model, Polygons, Silhouette, model_silhouette, picture};
use crate::{diagnostic::Diagnostic, flight::frame_at, layers::Layers, naev::Grid};

/// What shots hit.
#[derive(Debug)]
pub(crate) enum Outline {
    Polygons(Polygons),
    Pixels(Silhouette),
    /// A disc of this radius, for a ship with no usable art.
    Disc(f64),
}

impl Outline {
    /// Whether it covers `place`, in pixels on the picture from the ship's centre.
    pub fn contains(&self, heading: f64, place: DVec2) -> bool {
        match self {
            Self::Polygons(polygons) => polygons.contains(frame_at(heading, polygons.frames()), place),
            Self::Pixels(pixels) => pixels.contains(frame_at(heading, pixels.frames()), place),
            Self::Disc(radius) => place.length() <= *radius,
        }
    }
}

#[derive(Default)]
pub(crate) struct Studio {
    models: Shelf<Model>,
    outlines: Shelf<Outline>,
}

impl Studio {
    pub fn model(&self, layers: &Layers, path: &str) -> Result<Arc<Model>, Diagnostic> {
        self.models.get_or_make(path.to_owned(), || Model::load(layers, path))
    }

    /// The collision polygon if there is one, else the solid pixels of the body, drawn `size` wide.
    pub fn outline(&self, layers: &Layers, polygon: Option<&str>, body: &Body, grid: Grid, size: f64) -> Arc<Outline> {
        let make = || match polygon.and_then(|path| Polygons::load(layers, path).ok()) {
            Some(polygons) => Ok(Outline::Polygons(polygons)),
            None => self.silhouette(layers, body, grid, size).map(Outline::Pixels).ok_or(()),
        };
        let key = format!("{polygon:?} {body:?} {grid:?} {size}");
        self.outlines.get_or_make(key, make).unwrap_or_else(|()| Arc::new(Outline::Disc(size * 0.4)))
    }

    fn silhouette(&self, layers: &Layers, body: &Body, grid: Grid, size: f64) -> Option<Silhouette> {
        match body {
            Body::Model(path) => self
                .model(layers, path)
                .ok()
                .filter(|model| model.is_drawable())
                .map(|model| model_silhouette(&model, size)),
            Body::Sheet { plain, .. } => {
                picture::load(layers, plain).ok().map(|sheet| Silhouette::of_sheet(&sheet, grid))
            }
            Body::Missing => None,
        }
    }
}

struct Shelf<T>(Mutex<HashMap<String, Weak<T>>>);

impl<T> Default for Shelf<T> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<T> Shelf<T> {
    fn get_or_make<E>(&self, key: String, make: impl FnOnce() -> Result<T, E>) -> Result<Arc<T>, E> {
        let shelf = || self.0.lock().unwrap_or_else(PoisonError::into_inner);
        let held = shelf().get(&key).and_then(Weak::upgrade);
        held.map_or_else(|| make().map(Arc::new).inspect(|made| drop(shelf().insert(key, Arc::downgrade(made)))), Ok)
    }
}
