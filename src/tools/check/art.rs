//! A ship's pictures, model and collision polygon, against its XML and against each other.

use std::{collections::HashMap, sync::Arc};

use super::Report;
use crate::{
    base::diagnostic::{At, Code, Diagnostic, Location, Severity, counted, quoted},
    data::{
        art::{Body, Model, Pictures, Polygons, Silhouette, frame_at, model_silhouette, picture},
        naev::{Era, Grid, ModelName, Ship},
    },
    model::{
        blueprint::Look,
        flight::{Anchor, Attitude},
    },
};

/// A point may lie this many pixels off the hull, or this share of the frame if that is more.
const SLACK: (f64, f64) = (8.0, 0.16);
/// The share of a frame's solid pixels that its polygon must cover.
const LEAST_COVER: f64 = 0.5;
/// The share of frames that must look cut before the grid is blamed.
const MOST_CUT: f64 = 0.4;

/// What has been worked out from the art of a group of ships, so that none of it is decoded twice.
#[derive(Default)]
pub(super) struct Decoded {
    sheets: HashMap<(String, Grid), Result<Sheet, Diagnostic>>,
    /// The width and height of other pictures, once they are known to decode.
    sizes: HashMap<String, Result<(u32, u32), Diagnostic>>,
    /// By path and the bits of the drawn size. Holding the model keeps it in the catalogue's cache.
    models: HashMap<(String, u64), (Arc<Model>, Arc<Silhouette>)>,
    polygons: HashMap<String, Result<Polygons, Diagnostic>>,
}

#[derive(Clone)]
struct Sheet {
    size: (u32, u32),
    silhouette: Arc<Silhouette>,
    likely_grid: Option<Grid>,
}

pub(super) fn check(report: &mut Report, ship: &Ship, decoded: &mut Decoded) {
    let Some(name) = ship.art.gfx_space.as_ref().or(ship.art.gfx.as_ref()) else { return };
    let catalogue = report.catalogue;
    let era = catalogue.art_era(ship);
    let pictures = Pictures::of(ship, era);
    let body = pictures.body(&catalogue.layers);
    let polygon = pictures.polygon(&body);
    let look = Look::of(catalogue, ship, &mut Vec::new());
    let silhouette = match body {
        Body::Model(path) => match catalogue.art.model(&path, era) {
            Ok(model) => {
                check_model(report, ship, name, &model);
                let trace = || (model.clone(), Arc::new(model_silhouette(&model, look.size)));
                model
                    .is_drawable()
                    .then(|| decoded.models.entry((path, look.size.to_bits())).or_insert_with(trace).1.clone())
            }
            Err(problem) => return report.add(problem),
        },
        Body::Sheet { plain, engine } => check_sheet(report, ship, name, &pictures, &plain, engine.as_deref(), decoded),
        Body::Missing if report.wrong_case(name, &pictures.model) || report.wrong_case(name, &pictures.sheet) => None,
        Body::Missing => {
            check_reach(report, ship);
            let finding =
                Diagnostic::new(Code::MissingFile, &name.at, format!("there is no {}", pictures.describe_body()));
            let stem = name.strip_suffix(".gltf").filter(|_| era.rules().model_name == ModelName::Stem);
            let advice = stem.map(|stem| format!("write `{stem}`, since {} adds `.gltf` itself", era.game()));
            return report
                .unknown_name(finding.help(advice.or_else(|| pictures.sheet.near_miss(&catalogue.layers))), name);
        }
    };
    let Some(silhouette) = silhouette else { return };
    let mounts = look.mounts(ship, catalogue.definitions.rules(report.era).projection);
    for (slot, anchor) in ship.weapon_slots().zip(mounts) {
        report.findings.extend(off_hull(&silhouette, anchor, Code::MountOffHull, &slot.at, &slot.id.to_string()));
    }
    for (index, (emitter, exhaust)) in
        ship.emitters.iter().zip(look.exhausts(catalogue, ship, &catalogue.rules_of(ship))).enumerate()
    {
        report.findings.extend(off_hull(
            &silhouette,
            exhaust.anchor,
            Code::EmitterOffHull,
            &emitter.at,
            &format!("trail emitter {}", index + 1),
        ));
    }
    let load = |path: &String| Polygons::load(&catalogue.layers, path);
    match look.polygon.clone().map(|path| decoded.polygons.entry(path).or_insert_with_key(load)) {
        Some(Ok(polygons)) => check_polygons(report, ship, polygons, &silhouette, look.model.is_none()),
        Some(Err(problem)) => report.add(problem.clone()),
        None if ["collision/", "gfx/ship_polygon/"].iter().any(|folder| catalogue.layers.users_have(folder))
            && !(polygon.is_nowhere() && ship.art.gfx.is_some())
            && !catalogue.is_of_fleet(name.at.origin()) =>
        {
            let finding = Diagnostic::new(
                Code::Collision,
                &name.at,
                "there is no collision polygon, so the game falls back on a rougher test",
            );
            let place = ship.art.gfx.as_ref().map(|_| format!("it would be at {}", polygon.describe()));
            report.add(finding.graded(Severity::Note).help(place));
        }
        None => {}
    }
}

/// Returns the sheet's solid pixels, unless it cannot be cut into frames.
fn check_sheet(
    report: &mut Report,
    ship: &Ship,
    name: &At<String>,
    pictures: &Pictures,
    plain: &str,
    engine: Option<&str>,
    Decoded { sheets, sizes, .. }: &mut Decoded,
) -> Option<Arc<Silhouette>> {
    let layers = &report.catalogue.layers;
    let grid = ship.art.grid;
    let [engine_search, comm_search] = [&pictures.engine, &pictures.comm].map(|search| search.beside(plain));
    let comm = comm_search.find(layers);
    for (search, found) in [(&pictures.sheet, Some(plain)), (&engine_search, engine), (&comm_search, comm.as_deref())] {
        if let Some((found, wanted)) = found.and_then(|found| Some((found, search.instead_of(found)?))) {
            super::spelling::unread_file(report, &name.at, found, &wanted);
        }
    }
    let mut decoded_size = |path: Option<&str>| {
        let measure = |path: &String| picture::load(layers, path).map(|image| image.dimensions());
        path.map(|path| sizes.entry(path.to_owned()).or_insert_with_key(measure).clone())
    };
    let survey = || {
        let sheet = picture::load(layers, plain)?;
        let silhouette = Arc::new(Silhouette::of_sheet(&sheet, grid));
        Ok(Sheet { size: sheet.dimensions(), silhouette, likely_grid: Silhouette::likely_grid(&sheet) })
    };
    let (sheet, (engine_size, comm_size)) = rayon::join(
        || sheets.entry((plain.to_owned(), grid)).or_insert_with(survey).clone(),
        || (decoded_size(engine), decoded_size(comm.as_deref())),
    );
    match comm_size {
        None if !report.wrong_case(name, &pictures.comm) => report.add(Diagnostic::new(
            Code::CommImage,
            &name.at,
            format!("there is no comm image at {}", pictures.comm.describe()),
        )),
        other => report.findings.extend(other.and_then(Result::err)),
    }
    let Sheet { size: (width, height), silhouette, likely_grid: likely } =
        sheet.map_err(|problem| report.add(problem)).ok()?;
    match engine_size {
        Some(Err(problem)) => report.add(problem),
        Some(Ok((w, h))) if w.abs_diff(width) >= grid.columns || h.abs_diff(height) >= grid.rows => {
            report.add(Diagnostic::new(
                Code::EngineImage,
                &name.at,
                format!("the engine sheet is {w}×{h}, and the plain one {width}×{height}"),
            ));
        }
        None if !ship.art.no_engine && ship.art.gfx_space.is_none() && !report.wrong_case(name, &pictures.engine) => {
            let finding = Diagnostic::new(
                Code::EngineImage,
                &name.at,
                format!("there is no engine sheet at {}", pictures.engine.describe()),
            );
            report.add(finding.advise("draw one, or set `noengine=\"1\"`"));
        }
        _ => {}
    }
    let frame = silhouette.size();
    let is_cut = frame.min_element() < 1.0 || silhouette.cut_share() > MOST_CUT;
    let finding = Diagnostic::new(
        Code::SheetGrid,
        &name.at,
        format!("a grid of {}×{} does not match the ships on this {width}×{height} sheet", grid.columns, grid.rows),
    );
    // Too coarse a grid cuts nothing, and art that fills its frames looks cut under any grid.
    match likely.filter(|likely| {
        *likely != grid
            && (is_cut || (likely.frames() > grid.frames() && width / likely.columns == height / likely.rows))
    }) {
        Some(likely) => report.add(finding.help(format!("write `sx=\"{}\" sy=\"{}\"`", likely.columns, likely.rows))),
        None if is_cut && (width % grid.columns != 0 || height % grid.rows != 0) => {
            report.add(finding.graded(Severity::Warning))
        }
        None => return Some(silhouette).inspect(|_| check_size(report, ship, frame.x)),
    }
    None
}

fn check_size(report: &mut Report, ship: &Ship, width: f64) {
    if let Some(size) =
        ship.art.size.as_ref().filter(|size| size.value > 0.0 && (size.value - width).abs() > 1.0 + 0.05 * width)
    {
        report.add(
            Diagnostic::new(
                Code::SpriteSize,
                &size.at,
                format!("`size` is {}, and a frame is {} pixels wide", size.value, width),
            )
            .help(format!("write `{}`", width)),
        );
    }
}

fn check_model(report: &mut Report, ship: &Ship, name: &At<String>, model: &Model) {
    for search in &model.missing {
        if !report.wrong_case(name, search) {
            let finding = Diagnostic::new(
                Code::MissingFile,
                &name.at,
                format!("the model needs {}, which no layer has", search.describe()),
            );
            let is_escaped = search.describe().contains('%') && !report.era.rules().decodes_uris;
            let advice = is_escaped.then(|| {
                format!("{} does not undo `%20` and the like, so give the file a plain name", report.era.game())
            });
            report.unknown_name(finding.help(advice), search.describe().trim_matches('`'));
        }
    }
    if model.ignored_markers > 0 {
        let markers = counted(model.ignored_markers, "marker");
        let message = format!("{} ignores {markers} of the model, for having a parent", report.era.game());
        let finding = Diagnostic::new(Code::WrongEra, &name.at, message).graded(Severity::Warning);
        report.add(finding.advise("clear each marker's parent, keeping its place"));
    }
    let textures = model.hull.iter().chain(&model.engine).flat_map(|part| part.material.textures.iter().flatten());
    let textures: std::collections::BTreeSet<&String> = textures.map(|(path, _)| path).collect();
    report
        .findings
        .extend(textures.into_iter().filter_map(|path| picture::measure(&report.catalogue.layers, path).err()));
    let trails = &report.catalogue.definitions.trails;
    for (trail, _) in model.emitters.iter().filter(|(trail, _)| !trails.contains_key(trail)) {
        report.unknown_name(
            Diagnostic::new(
                Code::UnknownTrail,
                &name.at,
                format!("the model asks for the trail {}, and there is none", quoted(trail)),
            ),
            trail,
        );
    }
    if ship.art.size.is_none() {
        report.add(
            Diagnostic::new(Code::SpriteSize, &name.at, "a model with no `size` is drawn one pixel wide")
                .advise("add `size`, its width in pixels"),
        );
    }
    let placed = ship.weapon_slots().find(|slot| slot.mount != Default::default() && ship.owns(&slot.at));
    if let Some(slot) = placed.filter(|_| !model.mounts.is_empty()) {
        report.add(Diagnostic::new(
            Code::OverriddenByModel,
            &slot.at,
            "the model has mounts, so no `x`, `y` or `h` of a weapon slot is used",
        ));
    }
    if let Some(emitter) = ship.emitters.first().filter(|_| !model.emitters.is_empty()) {
        report.add(Diagnostic::new(
            Code::OverriddenByModel,
            &emitter.at,
            "the model has trail markers, so no `trail_generator` is used",
        ));
    }
    let slots = ship.weapon_slots().count();
    if (1..slots).contains(&model.mounts.len()) {
        report.add(Diagnostic::new(
            Code::FewModelMounts,
            &name.at,
            format!("the model has {} mounts for {slots} weapon slots", model.mounts.len()),
        ));
    }
}

/// With no picture to go by, a mount that is further out than the whole `size` is still off the hull.
fn check_reach(report: &mut Report, ship: &Ship) {
    let Some(size) = ship.art.size.as_ref().map(|size| size.value).filter(|size| *size > 0.0) else { return };
    for slot in ship.weapon_slots() {
        let reach = slot.mount.x.hypot(slot.mount.y);
        if reach > size {
            let message = format!("{} is {reach:.0} px from the centre of a hull that is {size} px across", slot.id);
            report.add(Diagnostic::new(Code::MountOffHull, &slot.at, message));
        }
    }
}

fn describe_frame(frame: u32, frames: u32) -> String {
    format!("frame {frame} (heading {:.0}°)", Attitude::of_frame(frame, frames).heading.to_degrees())
}

fn off_hull(silhouette: &Silhouette, anchor: Anchor, code: Code, at: &Location, what: &str) -> Option<Diagnostic> {
    let frames = silhouette.frames();
    let gap = |frame| Some((frame, silhouette.distance(frame, anchor.offset(Attitude::of_frame(frame, frames)))?));
    let (frame, worst) = (0..frames)
        .filter(|_| !matches!(anchor, Anchor::Marker(_)))
        .filter_map(gap)
        .max_by(|a, b| a.1.total_cmp(&b.1))?;
    (worst > SLACK.0.max(SLACK.1 * silhouette.size().max_element())).then(|| {
        let message = format!("{what} is {worst:.0} px off the hull in {}", describe_frame(frame, frames));
        Diagnostic::new(code, at, message).advise("drag it on to the hull in the sandbox's workbench").in_frame(frame)
    })
}

fn check_polygons(report: &mut Report, ship: &Ship, polygons: &Polygons, silhouette: &Silhouette, is_sheet: bool) {
    let frames = silhouette.frames();
    if is_sheet && report.era < Era::V0_12 && polygons.frames() != frames {
        let message =
            format!("there are {} polygons for the {frames} frames of {}", polygons.frames(), quoted(&ship.name));
        return report.add(
            Diagnostic::new(Code::Collision, &polygons.0[0].at, message)
                .advise("make the polygons again from the sheet"),
        );
    }
    let step = (silhouette.size().x as u32 / 24).max(1);
    let cover = |frame| {
        let outline = frame_at(Attitude::of_frame(frame, frames).heading, polygons.frames());
        let (inside, all) = silhouette
            .samples(frame, step)
            .fold((0, 0), |(inside, all), place| (inside + u32::from(polygons.contains(outline, place)), all + 1));
        (all > 0).then(|| (frame, outline, f64::from(inside) / f64::from(all)))
    };
    let poor: Vec<(u32, u32, f64)> = (0..frames).filter_map(cover).filter(|(.., share)| *share < LEAST_COVER).collect();
    if let Some(&(frame, outline, share)) = poor.iter().min_by(|a, b| a.2.total_cmp(&b.2)) {
        let others = if poor.len() > 1 {
            format!(", and misses most of it in {} other frames", poor.len() - 1)
        } else {
            String::new()
        };
        let message = format!(
            "the polygon of {} covers {:.0}% of the hull in {}{others}",
            quoted(&ship.name),
            share * 100.0,
            describe_frame(frame, frames)
        );
        report.add(
            Diagnostic::new(Code::Collision, &polygons.0[outline as usize].at, message)
                .advise("make the polygon again from the picture")
                .in_frame(frame),
        );
    }
}
