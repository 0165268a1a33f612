//! What changes in a ship, besides spellings.

use super::Page;
use crate::{
    base::{diagnostic::rounded, xml::Element},
    data::{
        art::{Body, Pictures, picture},
        catalogue::Catalogue,
        naev::Era,
    },
};

/// Classes that went, and those that the game's own ships of them were given.
const CLASSES: [(&str, &str); 3] = [("Luxury Yacht", "Yacht"), ("Drone", "Interceptor"), ("Heavy Drone", "Fighter")];

pub(super) fn convert(page: &mut Page, catalogue: &Catalogue) {
    let class = page.text(&["class"]).unwrap_or_default();
    if let Some((old, new)) = CLASSES.into_iter().find(|(old, _)| *old == class && page.to >= Era::V0_10) {
        page.set(&["class"], new);
        if page.get(&["class"]).is_some_and(|class| class.attribute("display").is_none()) {
            page.set_attribute(&["class"], "display", old);
        }
    }
    if page.to >= Era::V0_12 {
        gather_pictures(page);
    }
    describe_sheet(page, catalogue);
    if page.to >= Era::V0_13 {
        move_intrinsics(page);
        part_sheet_from_extension(page);
    }
    if let Some(script) =
        page.text(&["lua"]).filter(|path| page.enters(Era::V0_13) && !path.starts_with('/') && !path.is_empty())
    {
        let elsewhere = if catalogue.layers.has(&script) { format!("/{script}") } else { script.clone() };
        page.set(&["lua"], script.strip_prefix("ships/lua/").unwrap_or(&elsewhere));
    }
    if page.is_new_to(Era::V0_12) && page.text(&["cond"]).is_some_and(|code| code.contains("playerStanding")) {
        page.ask(
            "playerStanding",
            "`playerStanding` is on its way out from 0.12, where reputation is kept for each system",
        );
    }
    if page.is_new_to(Era::V0_14) && page.number(&["health", "absorb"]).is_some_and(|absorb| absorb != 0.0) {
        page.ask("<absorb", "`absorb` is no longer a percentage, and each point now takes off 1% of what is left");
    }
}

/// From 0.13 a whole path with an extension is taken for a model's.
fn part_sheet_from_extension(page: &mut Page) {
    let path = page.text(&["gfx"]).filter(|path| path.starts_with('/')).unwrap_or_default();
    if let Some((stem, extension)) = path.rsplit_once('.').filter(|(_, it)| picture::EXTENSIONS.contains(it)) {
        page.set(&["gfx"], stem);
        page.set_attribute(&["gfx"], "extension", &format!(".{extension}"));
    }
}

/// From 0.12 `<gfx>` says all that `gfx_space` and `gfx_comm` did.
fn gather_pictures(page: &mut Page) {
    if let Some(sheet) = page.text(&["gfx_space"]) {
        page.remove(&["gfx"]);
        page.rename(&["gfx_space"], "gfx");
        page.set(&["gfx"], &format!("/gfx/{sheet}"));
        page.set_attribute(&["gfx"], "noengine", "1");
        page.ask(
            "<gfx",
            "`gfx_space` became `<gfx>`, so see that the game finds the sheet, and give it a collision polygon",
        );
    }
    if let Some(portrait) = page.text(&["gfx_comm"]).filter(|_| page.get(&["gfx"]).is_some()) {
        page.set_attribute(&["gfx"], "comm", &format!("gfx/{portrait}"));
        page.remove(&["gfx_comm"]);
    }
}

/// Later games are told the width and the format of a sheet, where earlier ones looked.
fn describe_sheet(page: &mut Page, catalogue: &Catalogue) {
    let Some(ship) = catalogue.file(&page.document.source.origin.path).and_then(|file| file.ship()) else { return };
    let Body::Sheet { plain, .. } = Pictures::of(ship, page.from).body(&catalogue.layers) else { return };
    let lacks = |page: &Page, name| page.get(&["gfx"]).is_some_and(|gfx| gfx.attribute(name).is_none());
    if let Ok((width, _)) = picture::measure(&catalogue.layers, &plain)
        && page.enters(Era::V0_11)
        && lacks(page, "size")
    {
        page.set_attribute(&["gfx"], "size", &rounded(f64::from(width / ship.art.grid.columns), 0));
    }
    if page.enters(Era::V0_13)
        && plain.ends_with(".png")
        && catalogue.layers.origin(&plain).is_some_and(|origin| origin.layer == page.document.source.origin.layer)
        && lacks(page, "extension")
    {
        page.set_attribute(&["gfx"], "extension", ".png");
    }
}

fn move_intrinsics(page: &mut Page) {
    let first = |slots: &Element| slots.children.iter().position(|child| child.is("intrinsic"));
    let count =
        page.get(&["slots"]).map_or(0, |slots| slots.children.iter().filter(|child| child.is("intrinsic")).count());
    for _ in 0..count {
        let Some((slots, index)) = page.get(&["slots"]).and_then(|slots| Some((slots, first(slots)?))) else { return };
        let xml = page.document.written(&slots.children[index]).to_owned();
        page.edit(&["slots"], |document, slots| document.remove(&slots.children[index]));
        if page.get(&["intrinsics"]).is_some() {
            page.append(&["intrinsics"], &xml);
        } else {
            page.edit(&["slots"], |document, slots| {
                document.insert_after(slots, &document.wrapped("intrinsics", &xml))
            });
        }
    }
}
