//! Checks a ship's pictures, model and collision polygon, against its XML and against each other.

mod absent;
mod format;
mod model;
mod mounts;
mod polygon;
mod sheet;

use super::Report;
use crate::{
    data::art::{Body, MODEL_HEADINGS, Model, Polygons, Silhouette, model_silhouette},
    model::{blueprint::Look, prelude::*},
};

/// What has been worked out from the art of a group of ships, so that none of it is decoded twice.
#[derive(Default)]
pub(super) struct Decoded {
    sheets: HashMap<(String, Grid), Result<sheet::Sheet, Diagnostic>>,
    /// Engine sheets and comm images.
    companions: HashMap<String, Result<sheet::ImageFacts, Diagnostic>>,
    /// Models and their outlines, by path and the bits of the drawn size. Holding a model keeps it in the catalogue's
    /// cache.
    models: HashMap<(String, u64), (Arc<Model>, Arc<Silhouette>)>,
    polygons: HashMap<String, Result<Polygons, Diagnostic>>,
}

/// The name under which `ship` asks for its sheet or model.
pub(super) fn name_of(ship: &Ship) -> Option<&At<String>> {
    ship.art.gfx_space.as_ref().or(ship.art.gfx.as_ref())
}

/// Reports a ship whose art cannot be found, without opening any art.
pub(super) fn check_name(report: &mut Report, ship: &Ship) {
    let pictures = Pictures::of(ship, report.catalogue.art_era(ship));
    if let Some(name) = name_of(ship).filter(|_| pictures.body(&report.catalogue.layers) == Body::Missing) {
        absent::check(report, ship, name, &pictures);
    }
}

pub(super) fn check(report: &mut Report, ship: &Ship, decoded: &mut Decoded) {
    let Some(name) = name_of(ship) else { return };
    let catalogue = report.catalogue;
    let era = catalogue.art_era(ship);
    let pictures = Pictures::of(ship, era);
    let body = pictures.body(&catalogue.layers);
    let look = Look::of(catalogue, ship, &mut Vec::new());
    mounts::check_written(report, ship, &look);
    let silhouette = match &body {
        Body::Model(path) => match catalogue.art.model(path, era) {
            Ok(model) => {
                model::check(report, ship, name, &model);
                let trace = || (model.clone(), Arc::new(model_silhouette(&model.hull, look.size, MODEL_HEADINGS)));
                let key = (path.clone(), look.size.to_bits());
                model.is_drawable().then(|| decoded.models.entry(key).or_insert_with(trace).1.clone())
            }
            Err(problem) => return report.add(absent::not_gltf(name, path, era).unwrap_or(problem)),
        },
        Body::Sheet { plain, engine } => sheet::check(report, ship, name, &pictures, plain, engine.as_deref(), decoded),
        Body::Missing => return absent::check(report, ship, name, &pictures),
    };
    if let Some(silhouette) = &silhouette {
        mounts::check_on_hull(report, ship, name, &look, silhouette);
    }
    let load = |path: &String| Polygons::load(&catalogue.layers, path);
    match look.polygon.clone().map(|path| decoded.polygons.entry(path).or_insert_with_key(load)) {
        Some(Ok(polygons)) => polygon::check(report, ship, name, &body, polygons, silhouette.as_deref()),
        Some(Err(problem)) => report.add(problem.clone()),
        None => polygon::check_absent(report, ship, name, &pictures, &body, silhouette.is_some()),
    }
}
