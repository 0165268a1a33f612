//! Decoded art that several ships share. Models and outlines are kept only while a ship holds them.

use std::sync::{Mutex, OnceLock, Weak};

use glam::DVec2;

use super::{Body, MODEL_HEADINGS, Model, Polygons, ShotShape, Silhouette, frame_at, model_silhouette, picture};
use crate::{base::lock::locked, data::prelude::*};

/// The shape of a ship that shots collide with.
#[derive(Debug)]
pub(crate) enum Outline {
    Polygons(Polygons),
    Pixels(Silhouette),
    /// A disc of this radius, for a ship with no usable art.
    Disc(f64),
}

impl Outline {
    /// Whether the shape covers `place` at `heading`. `place` is in pixels from the ship's centre, with y up.
    pub fn contains(&self, heading: f64, place: DVec2) -> bool {
        match self {
            Self::Polygons(polygons) => polygons.contains(frame_at(heading, polygons.frames()), place),
            Self::Pixels(pixels) => pixels.contains(frame_at(heading, pixels.frames()), place),
            Self::Disc(radius) => place.length() <= *radius,
        }
    }
}

/// The models and outlines that have been decoded from one state of the layers.
pub(crate) struct ArtCache {
    pub layers: Layers,
    models: WeakCache<Model>,
    outlines: WeakCache<Outline>,
    /// These are small and slow to make, and each bout of a duel has new guns, so they are all kept.
    shots: Mutex<HashMap<String, Arc<OnceLock<Arc<ShotShape>>>>>,
}

impl ArtCache {
    pub fn new(layers: Layers) -> Self {
        Self { layers, models: WeakCache::default(), outlines: WeakCache::default(), shots: Mutex::default() }
    }

    /// Whether the cache is still valid for `layers`, which is so if no art file has changed.
    pub fn is_current(&self, layers: &Layers) -> bool {
        let is_art =
            |path: &str| path.starts_with("gfx/") || path.starts_with("collision/") || picture::is_picture(path);
        !layers.changed_since(&self.layers, is_art)
    }

    pub fn model(&self, path: &str, era: Era) -> Result<Arc<Model>, Diagnostic> {
        get_or_make(&self.models, format!("{era} {path}"), || Model::load(&self.layers, path, era))
    }

    /// The collision polygon if there is one, else the solid pixels of the body, drawn `size` wide.
    pub fn outline(&self, polygon: Option<&str>, body: &Body, grid: Grid, size: f64, era: Era) -> Arc<Outline> {
        let make = || match polygon.and_then(|path| Polygons::load(&self.layers, path).ok()) {
            Some(polygons) => Ok(Outline::Polygons(polygons)),
            None => self.silhouette(body, grid, size, era).map(Outline::Pixels).ok_or(()),
        };
        let key = format!("{polygon:?} {body:?} {grid:?} {size} {era}");
        get_or_make(&self.outlines, key, make).unwrap_or_else(|()| Arc::new(Outline::Disc(size * 0.4)))
    }

    /// The shape of a shot that is drawn from the sheet at `image`.
    pub fn shot_shape(&self, polygon: Option<&str>, image: &str, grid: Grid, era: Era) -> Arc<ShotShape> {
        let key = format!("{polygon:?} {image} {grid:?}");
        let shape = locked(&self.shots).entry(key).or_default().clone();
        let body = Body::Sheet { plain: image.to_owned(), engine: None };
        shape.get_or_init(|| ShotShape::of(&self.outline(polygon, &body, grid, 0.0, era), grid.frames()).into()).clone()
    }

    fn silhouette(&self, body: &Body, grid: Grid, size: f64, era: Era) -> Option<Silhouette> {
        match body {
            Body::Model(path) => {
                let model = self.model(path, era).ok()?;
                model.is_drawable().then(|| model_silhouette(&model.hull, size, MODEL_HEADINGS))
            }
            Body::Sheet { plain, .. } => {
                picture::load(&self.layers, plain).ok().map(|sheet| Silhouette::of_sheet(&sheet, grid))
            }
            Body::Missing => None,
        }
    }
}

/// Values by key, each remembered only while something else holds it.
type WeakCache<T> = Mutex<HashMap<String, Weak<T>>>;

fn get_or_make<T, E>(cache: &WeakCache<T>, key: String, make: impl FnOnce() -> Result<T, E>) -> Result<Arc<T>, E> {
    let entries = || locked(cache);
    if let Some(held) = entries().get(&key).and_then(Weak::upgrade) {
        return Ok(held);
    }
    // The lock is released while `make` runs, so that other threads can decode other art.
    let made = Arc::new(make()?);
    entries().insert(key, Arc::downgrade(&made));
    Ok(made)
}
