//! Checks that a ship's collision polygon is where the game looks, and that it matches the picture.

use super::{Report, ShipArt, absent, mounts::describe_frame};
use crate::{
    data::art::{Body, Polygons, frame_at},
    tools::prelude::*,
};

/// The share of a frame's solid pixels that its polygon must cover.
const LEAST_COVER: f64 = 0.5;
const REMAKE: &str = "make the polygons again from the picture, as `shakedown remake SHIP --polygons` does";

pub(super) fn check(report: &mut Report, art: &ShipArt, polygons: &Polygons, silhouette: Option<&Silhouette>) {
    let ShipArt { ship, name, body, .. } = art;
    let frames = ship.art.grid.frames();
    if matches!(body, Body::Model(_)) || report.era >= Era::V0_12 || polygons.frames() == frames {
        return report.findings.extend(silhouette.and_then(|silhouette| poor_cover(ship, polygons, silhouette)));
    }
    let message = format!("there are {} polygons for the {frames} frames of {}", polygons.frames(), quoted(&ship.name));
    let first = &polygons.0[0].at;
    if first.origin().layer_index != name.at.origin().layer_index {
        let advice = format!("match `sx` and `sy` to `{}`, or supply polygons of its own", first.origin().path);
        report.add(Diagnostic::new(Code::Collision, &name.at, &message).help(advice));
    }
    // With no silhouette it is the sheet or its grid that is wrong, and the polygons may be right.
    if silhouette.is_some() {
        report.add(Diagnostic::new(Code::Collision, first, message).help(REMAKE).perhaps_fixed_by_tracing(&ship.name));
    }
}

fn poor_cover(ship: &Ship, polygons: &Polygons, silhouette: &Silhouette) -> Option<Diagnostic> {
    let frames = silhouette.frames();
    let step = (silhouette.size().x as u32 / 24).max(1);
    let cover = |frame| {
        let outline = frame_at(Attitude::of_frame(frame, frames).heading, polygons.frames());
        let (inside, all) = silhouette
            .samples(frame, step)
            .fold((0, 0), |(inside, all), place| (inside + u32::from(polygons.contains(outline, place)), all + 1));
        (all > 0).then(|| (frame, outline, f64::from(inside) / f64::from(all)))
    };
    let poor: Vec<(u32, u32, f64)> = (0..frames).filter_map(cover).filter(|(.., share)| *share < LEAST_COVER).collect();
    let &(frame, outline, share) = poor.iter().min_by(|a, b| a.2.total_cmp(&b.2))?;
    let (name, percent, worst) = (quoted(&ship.name), share * 100.0, describe_frame(frame, frames));
    let mut message = format!("the polygon of {name} covers {percent:.0}% of the hull in {worst}");
    if poor.len() > 1 {
        message += &format!(", and misses most of it in {} other frames", poor.len() - 1);
    }
    let finding = Diagnostic::new(Code::Collision, &polygons.0[outline as usize].at, message);
    Some(finding.help(REMAKE).perhaps_fixed_by_tracing(&ship.name).in_frame(frame))
}

/// Reports that there is no polygon where the game looks.
pub(super) fn check_absent(report: &mut Report, ShipArt { ship, name, pictures, body, .. }: &ShipArt, can_trace: bool) {
    let layers = &report.catalogue.layers;
    let search = pictures.polygon(body);
    let Some(file) = search.files().next() else { return };
    if layers.is_of_fleet(name.at.origin()) || report.wrong_case(name, search) {
        return;
    }
    let places = search.describe_files();
    let finding = |message: String| Diagnostic::new(Code::Collision, &name.at, message);
    let nearby = ["collision", "gfx/ship"].into_iter().flat_map(|folder| layers.list(folder));
    // A polygon of this name in a lower layer is the game's, for another body, and not one that the author misplaced.
    let is_own =
        |path: &&str| layers.origin(path).is_some_and(|origin| origin.layer_index >= name.at.origin().layer_index);
    let strays = absent::same_named(nearby.filter(|path| absent::extension(path) == "xml"), &file);
    if let Some(stray) = strays.into_iter().find(is_own) {
        let message = format!("{} reads this ship's polygon only from {places}, and not `{stray}`", report.era.game());
        return report.add(finding(message).help(format!("move it to `{file}`")));
    }
    // Data with no polygons at all is only part of a game, so a missing one proves nothing.
    if !["collision/", "gfx/ship_polygon/"].iter().any(|folder| layers.has_outside_fleet(folder)) {
        return;
    }
    let needs_sheet = report.era == Era::V0_12 && matches!(body, Body::Model(_));
    let finding = if needs_sheet && pictures.sheet.find(layers).is_none() {
        finding(format!("there is no collision polygon, and no sheet for {} to use instead", report.era.game()))
    } else {
        finding("there is no collision polygon, so the game falls back on a rougher test".to_owned())
            .graded(Severity::Note)
    };
    let finding = finding.help(format!("it would be at {places}"));
    report.add(if can_trace { finding.perhaps_fixed_by_tracing(&ship.name) } else { finding });
}
