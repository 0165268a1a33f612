//! Checks a ship's sprite sheet, with its engine sheet and comm image.

use image::RgbaImage;

use super::{Decoded, Report, ShipArt, format};
use crate::tools::{check::wrong_era, prelude::*};

/// A sheet with less than this share of transparent pixels is taken to have a background. A disc that fills its frame
/// leaves 21%.
const LEAST_CLEAR: f64 = 0.02;

/// What the checks need to know of a picture, so that its pixels can be dropped.
#[derive(Clone, Copy)]
pub(super) struct ImageFacts {
    size: (u32, u32),
    clear_share: f64,
}

impl ImageFacts {
    fn of(image: &RgbaImage) -> Self {
        Self { size: image.dimensions(), clear_share: Silhouette::clear_share(image) }
    }
}

#[derive(Clone)]
pub(super) struct Sheet {
    facts: ImageFacts,
    silhouette: Arc<Silhouette>,
    likely_grid: Option<Grid>,
}

/// Checks the sheet, the engine sheet and the comm image. Returns the sheet's solid pixels, unless a wrong grid or a
/// lack of transparency makes them useless as an outline.
pub(super) fn check(
    report: &mut Report,
    &ShipArt { ship, name, era, ref pictures, .. }: &ShipArt,
    plain: &str,
    engine: Option<&str>,
    Decoded { sheets, companions, .. }: &mut Decoded,
) -> Option<Arc<Silhouette>> {
    let layers = &report.catalogue.layers;
    let grid = ship.art.grid;
    let [engine_search, comm_search] = [&pictures.engine, &pictures.comm].map(|search| search.beside(plain));
    let comm = comm_search.find(layers);
    for (search, found) in [(&pictures.sheet, Some(plain)), (&engine_search, engine), (&comm_search, comm.as_deref())] {
        let Some(found) = found else { continue };
        match search.instead_of(found) {
            Some(wanted) => wrong_era::unread_file(report, &name.at, found, &wanted),
            None => format::check(report, era, name, found),
        }
    }
    let mut companion = |path: Option<&str>| {
        let facts = |path: &String| picture::load(layers, path).map(|image| ImageFacts::of(&image));
        path.map(|path| companions.entry(path.to_owned()).or_insert_with_key(facts).clone())
    };
    let decode = || {
        let sheet = picture::load(layers, plain)?;
        let silhouette = Arc::new(Silhouette::of_sheet(&sheet, grid));
        Ok(Sheet { facts: ImageFacts::of(&sheet), silhouette, likely_grid: Silhouette::likely_grid(&sheet) })
    };
    let (sheet, (engine_facts, comm_facts)) = rayon::join(
        || sheets.entry((plain.to_owned(), grid)).or_insert_with(decode).clone(),
        || (companion(engine), companion(comm.as_deref())),
    );
    match comm_facts {
        None if !report.wrong_case(name, &pictures.comm) => {
            let message = match pictures.comm.files().next() {
                Some(_) => format!("there is no comm image at {}", pictures.comm.describe()),
                None => "this ship names no comm image that lies in the data".to_owned(),
            };
            report.add(Diagnostic::new(Code::CommImage, &name.at, message));
        }
        other => report.findings.extend(other.and_then(Result::err)),
    }
    let sheet = sheet.map_err(|problem| report.add(problem)).ok()?;
    let (width, height) = sheet.facts.size;
    match engine.zip(engine_facts) {
        Some((_, Err(problem))) => report.add(problem),
        Some((path, Ok(facts))) => {
            let (w, h) = facts.size;
            if w.abs_diff(width) >= grid.columns || h.abs_diff(height) >= grid.rows {
                let message = format!("the engine sheet is {w}×{h}, and the plain one {width}×{height}");
                report.add(Diagnostic::new(Code::EngineImage, &name.at, message));
            }
            report.findings.extend(transparency(name, path, facts));
        }
        None if !ship.art.no_engine && ship.art.gfx_space.is_none() && !report.wrong_case(name, &pictures.engine) => {
            let message = format!("there is no engine sheet at {}", pictures.engine.describe());
            report.add(Diagnostic::new(Code::EngineImage, &name.at, message).help("draw one, or set `noengine=\"1\"`"));
        }
        None => {}
    }
    if let Some(finding) = transparency(name, plain, sheet.facts).or_else(|| wrong_grid(ship, name, &sheet)) {
        report.add(finding);
        return None;
    }
    if era >= Era::V0_14 && !divides(grid, sheet.facts.size) {
        let message = format!("a grid of {}×{} does not divide this {width}×{height} sheet", grid.columns, grid.rows);
        let finding = Diagnostic::new(Code::SheetGrid, &name.at, message).graded(Severity::Warning);
        report.add(finding.help("make each frame a whole number of pixels"));
    }
    report.findings.extend(wrong_size(ship, sheet.silhouette.size().x));
    Some(sheet.silhouette)
}

fn transparency(name: &At<String>, path: &str, ImageFacts { clear_share, .. }: ImageFacts) -> Option<Diagnostic> {
    let keep_alpha = "save it with an alpha channel, and nothing behind the ship";
    let (fault, advice) = match clear_share {
        ..=0.0 => ("has no transparent pixel, so the ship is drawn in a box", keep_alpha),
        ..LEAST_CLEAR => ("has almost no transparent pixel, so the ship is drawn in a box", keep_alpha),
        1.0.. => ("is transparent all over, so the ship cannot be seen", "export it again with the ship's layer shown"),
        _ => return None,
    };
    Some(Diagnostic::new(Code::Transparency, &name.at, format!("`{path}` {fault}")).help(advice))
}

fn divides(grid: Grid, (width, height): (u32, u32)) -> bool {
    width % grid.columns == 0 && height % grid.rows == 0
}

fn wrong_grid(ship: &Ship, name: &At<String>, sheet: &Sheet) -> Option<Diagnostic> {
    let grid = ship.art.grid;
    let (width, height) = sheet.facts.size;
    let is_cut = sheet.silhouette.looks_cut();
    let message =
        format!("a grid of {}×{} does not match the ships on this {width}×{height} sheet", grid.columns, grid.rows);
    let finding = Diagnostic::new(Code::SheetGrid, &name.at, message);
    // `looks_cut` misses a grid with too few frames, and misfires on art that fills its frames, so compare with the
    // likely grid too.
    let is_better = |likely: &Grid| {
        *likely != grid
            && (is_cut || (likely.frames() > grid.frames() && width / likely.columns == height / likely.rows))
    };
    let Some(likely) = sheet.likely_grid.filter(is_better) else {
        return (is_cut && !divides(grid, (width, height))).then(|| finding.graded(Severity::Warning));
    };
    let right = format!("sx=\"{}\" sy=\"{}\"", likely.columns, likely.rows);
    // Only square frames that tile the sheet are likely enough to offer.
    let is_likely = divides(likely, (width, height)) && width / likely.columns == height / likely.rows;
    let splices = own_element(ship, name).filter(|_| is_likely).map(|element| set_grid(ship, element, likely));
    Some(finding.help(format!("write `{right}`")).perhaps_fixed_by(&right, splices.unwrap_or_default()))
}

/// The element that holds `name`, unless it is in a parent's file.
fn own_element<'a>(ship: &'a Ship, name: &At<String>) -> Option<&'a Element> {
    let mut elements = ship.document.root.children.iter();
    elements.find(|element| ship.owns(&name.at) && element.span.contains(&name.at.span.start))
}

fn set_grid(ship: &Ship, element: &Element, grid: Grid) -> Vec<Splice> {
    let set = |(name, count): (&str, u32)| ship.document.set_attribute(element, name, &count.to_string());
    [("sx", grid.columns), ("sy", grid.rows)].into_iter().flat_map(set).collect()
}

fn wrong_size(ship: &Ship, width: f64) -> Option<Diagnostic> {
    let size = ship.art.size.as_ref()?;
    (size.value > 0.0 && (size.value - width).abs() > 1.0 + 0.05 * width).then(|| {
        let message = format!("`size` is {}, and a frame is {width} pixels wide", size.value);
        let splice = ship.owns(&size.at).then(|| Splice::new(size.at.span.clone(), width.to_string()));
        Diagnostic::new(Code::SpriteSize, &size.at, message)
            .help(format!("write `{width}`"))
            .perhaps_fixed_by(&width.to_string(), splice.into_iter().collect())
    })
}
