//! Checks a ship's pictures, model and collision polygon, against its XML and against each other.

mod absent;
mod format;
mod model;
mod mounts;
mod polygon;
mod sheet;

use super::Report;
use crate::{
    data::art::{Body, MODEL_HEADINGS, Model, Polygons, model_silhouette},
    tools::prelude::*,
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

/// The art that one ship asks for.
struct ShipArt<'a> {
    ship: &'a Ship,
    /// Where the ship names its sheet or model. Most findings on its art point there.
    name: &'a At<String>,
    /// The era whose rules find and read the art.
    era: Era,
    pictures: Pictures,
    body: Body,
}

/// Checks the art of `ship`. With no cache of `decoded` art nothing is opened, so only a missing file is reported.
pub(super) fn check(report: &mut Report, ship: &Ship, decoded: Option<&mut Decoded>) {
    let Some(name) = name_of(ship) else { return };
    let catalogue = report.catalogue;
    let era = catalogue.art_era(ship);
    let pictures = Pictures::of(ship, era);
    let art = &ShipArt { ship, name, era, body: pictures.body(&catalogue.layers), pictures };
    match decoded {
        Some(decoded) => check_contents(report, art, decoded),
        None if art.body == Body::Missing => absent::check(report, art),
        None => {}
    }
}

fn check_contents(report: &mut Report, art: &ShipArt, decoded: &mut Decoded) {
    let (catalogue, &ShipArt { ship, name, era, .. }) = (report.catalogue, art);
    let look = Look::of(catalogue, ship, &mut Vec::new());
    mounts::check_written(report, ship, &look);
    let silhouette = match &art.body {
        Body::Model(path) => match catalogue.art.model(path, era) {
            Ok(model) => {
                model::check(report, art, &model);
                let trace = || (model.clone(), Arc::new(model_silhouette(&model.hull, look.size, MODEL_HEADINGS)));
                let key = (path.clone(), look.size.to_bits());
                model.is_drawable().then(|| decoded.models.entry(key).or_insert_with(trace).1.clone())
            }
            Err(problem) => return report.add(absent::not_gltf(name, path, era).unwrap_or(problem)),
        },
        Body::Sheet { plain, engine } => sheet::check(report, art, plain, engine.as_deref(), decoded),
        Body::Missing => return absent::check(report, art),
    };
    if let Some(silhouette) = &silhouette {
        mounts::check_on_hull(report, ship, name, &look, silhouette);
    }
    let load = |path: &String| Polygons::load(&catalogue.layers, path);
    match look.polygon.clone().map(|path| decoded.polygons.entry(path).or_insert_with_key(load)) {
        Some(Ok(polygons)) => polygon::check(report, art, polygons, silhouette.as_deref()),
        Some(Err(problem)) => report.add(problem.clone()),
        None => polygon::check_absent(report, art, silhouette.is_some()),
    }
}
