//! Upgrades what a ship needs beyond renamed fields.

use super::{FileEdit, cores, stock};
use crate::{data::art::Body, tools::prelude::*};

/// Each class that 0.10 dropped, and the class that the game's own ships of it were given.
const CLASSES: [(&str, &str); 3] = [("Luxury Yacht", "Yacht"), ("Drone", "Interceptor"), ("Heavy Drone", "Fighter")];

pub(super) fn convert(edit: &mut FileEdit, catalogue: &Catalogue) {
    let class = edit.text("class").unwrap_or_default();
    if let Some((old, new)) = CLASSES.into_iter().find(|(old, _)| *old == class && edit.to >= Era::V0_10) {
        edit.set("class", new);
        if edit.text("class/@display").is_none() {
            edit.set("class/@display", old);
        }
    }
    if !edit.to.reads("ship/gfx_space") {
        gather_pictures(edit);
    }
    describe_sheet(edit, catalogue);
    if edit.to.reads("ship/intrinsics") {
        move_intrinsics(edit);
    }
    cores::convert(edit, catalogue);
    stock::rename_outfits(edit, catalogue);
    if edit.to >= Era::V0_13 {
        part_sheet_from_extension(edit);
    }
    if let Some(script) =
        edit.text("lua").filter(|path| edit.enters(Era::V0_13) && !path.starts_with('/') && !path.is_empty())
    {
        let from_root = if catalogue.layers.has(&script) { format!("/{script}") } else { script.clone() };
        edit.set("lua", script.strip_prefix("ships/lua/").unwrap_or(&from_root));
    }
    if edit.is_new_to(Era::V0_14) && edit.number("health/absorb").is_some_and(|absorb| absorb != 0.0) {
        let what = "`absorb` is no longer a percentage, and each point now takes off 1% of what is left";
        edit.leave_task("<absorb", what);
    }
}

/// Moves the extension of a sheet's whole path into `extension`, since 0.13 takes such a path for a model's.
fn part_sheet_from_extension(edit: &mut FileEdit) {
    let path = edit.text("gfx").filter(|path| path.starts_with('/')).unwrap_or_default();
    if let Some((stem, extension)) = path.rsplit_once('.').filter(|(_, it)| picture::EXTENSIONS.contains(it)) {
        edit.set("gfx", stem);
        edit.set("gfx/@extension", &format!(".{extension}"));
    }
}

/// Moves `gfx_space` and `gfx_comm` into `<gfx>`, which replaces them from 0.12.
fn gather_pictures(edit: &mut FileEdit) {
    if let Some(sheet) = edit.text("gfx_space") {
        edit.remove("gfx");
        edit.rename("gfx_space", "gfx");
        edit.set("gfx", &format!("/gfx/{sheet}"));
        edit.set("gfx/@noengine", "1");
        let what = "`gfx_space` became `<gfx>`, so see that the game finds the sheet, and give it a collision polygon";
        edit.leave_task("<gfx", what);
    }
    if let Some(portrait) = edit.text("gfx_comm").filter(|_| edit.get("gfx").is_some()) {
        edit.set("gfx/@comm", &format!("gfx/{portrait}"));
        edit.remove("gfx_comm");
    }
}

/// Writes a sheet's `size` and `extension`, which earlier games found out for themselves.
fn describe_sheet(edit: &mut FileEdit, catalogue: &Catalogue) {
    let Some(ship) = catalogue.file(&edit.document.source.origin.path).and_then(|file| file.ship()) else { return };
    let Body::Sheet { plain, .. } = Pictures::of(ship, edit.from).body(&catalogue.layers) else { return };

    if let Ok((width, _)) = picture::measure(&catalogue.layers, &plain)
        && edit.enters(Era::V0_11)
        && edit.text("gfx/@size").is_none()
    {
        edit.set("gfx/@size", &rounded(f64::from(width / ship.art.grid.columns), 0));
    }
    if edit.enters(Era::V0_13)
        && plain.ends_with(".png")
        && catalogue.layers.origin(&plain).is_some_and(|origin| origin.layer == edit.document.source.origin.layer)
        && edit.text("gfx/@extension").is_none()
    {
        edit.set("gfx/@extension", ".png");
    }
}

/// Moves each `<intrinsic>` out of `<slots>` and into `<intrinsics>`.
fn move_intrinsics(edit: &mut FileEdit) {
    let written = edit.get("slots").into_iter().flat_map(|slots| slots.named("intrinsic"));
    for xml in Vec::from_iter(written.map(|intrinsic| edit.document.written(intrinsic).to_owned())) {
        let first = Route::of("slots").nth("intrinsic", 0).element(edit.root());
        edit.splice(first.map(|first| edit.document.remove(first)).unwrap_or_default());
        if edit.get("intrinsics").is_some() {
            edit.append("intrinsics", &xml);
        } else {
            edit.apply("slots", |document, slots| document.insert_after(slots, &document.wrapped("intrinsics", &xml)));
        }
    }
}
