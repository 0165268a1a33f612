//! Makes the built-in fleet's art and sound, and writes it under `assets`. Run it with `cargo art`.
//!
//! Hulls are built from a few solids. Guns and nozzles are then added wherever the ship's XML has
//! its mounts and trails, so after moving one there, run this again and the picture follows.

mod designs;
mod export;
#[path = "../../src/data/art/lighting.rs"]
mod lighting;
mod mesh;
#[path = "../../src/data/art/raster.rs"]
mod raster;
mod render;
#[path = "../../src/data/art/shot.rs"]
mod shot;
mod sounds;
mod sprites;
#[path = "../../src/data/art/studio.rs"]
mod studio;

use std::{
    error::Error,
    f32::consts::{SQRT_2, TAU},
    fs,
    path::Path,
    process::Command,
};

use glam::Vec3;
use image::{RgbaImage, imageops};
use quick_xml::events::Event;
use rayon::prelude::*;

use crate::{designs::Design, lighting::Lighting, render::Hull};

type Outcome<T = ()> = Result<T, Box<dyn Error>>;

fn main() -> Outcome {
    let assets = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets");
    for (name, design) in designs::SHEETS {
        eprintln!("rendering {name}");
        render_sheets(&assets.join("fleet"), name, design())?;
    }
    export::skua(&assets.join("fleet/gfx/ship3d/Skua"))?;
    sprites::write(&assets)?;
    sounds::write(&assets)
}

fn render_sheets(fleet: &Path, name: &str, mut design: Design) -> Outcome {
    let (size, columns) =
        fit_out(&mut design, &fs::read_to_string(fleet.join(format!("ships/shakedown/{name}.xml")))?)?;
    let hull = Hull::new(&design, size as f32);
    let folder = fleet.join("gfx/ship").join(name);
    let frames = columns * columns;
    let pictures: Vec<[RgbaImage; 2]> = (0..frames)
        .into_par_iter()
        .map(|frame| hull.photograph(Lighting::Star, frame as f32 * TAU / frames as f32, size))
        .collect();
    for (lit, suffix) in ["", "_engine"].into_iter().enumerate() {
        save(
            &sheet(pictures.iter().map(|pair| &pair[lit]), columns, size),
            &folder.join(format!("{name}{suffix}.webp")),
        )?;
    }
    save(&hull.photograph(Lighting::Shipyard, -0.6, 512)[1], &folder.join(format!("{name}_comm.webp")))
}

/// Adds a gun at each mount and a nozzle at each engine trail, and returns the sheet's `size` and `sx`.
fn fit_out(design: &mut Design, xml: &str) -> Outcome<(u32, u32)> {
    let mut reader = quick_xml::Reader::from_str(xml);
    let mut sheet = (0, 0);
    loop {
        let (tag, text) = match reader.read_event()? {
            Event::Start(tag) if ["gfx", "weapon", "trail_generator"].contains(&tag.name().into_inner()) => {
                let text = reader.read_text(tag.name())?.to_string();
                (tag, text)
            }
            Event::Empty(tag) => (tag, String::new()),
            Event::Eof => return Ok(sheet),
            _ => continue,
        };
        let attribute =
            |name| tag.try_get_attribute(name).ok().flatten().map(|found| found.value.into_owned()).unwrap_or_default();
        let point = Vec3::from(["x", "y", "h"].map(|axis| attribute(axis).parse().unwrap_or(0.0)));
        match tag.name().into_inner() {
            "gfx" => sheet = (attribute("size").parse()?, attribute("sx").parse()?),
            // The game takes a weapon's y as measured on the picture, where it is foreshortened.
            "weapon" => design.add_gun(point * Vec3::new(1.0, SQRT_2, 1.0), &attribute("size"), &text),
            "trail_generator" if !text.starts_with("vapour") => design.add_nozzle(point),
            _ => {}
        }
    }
}

fn sheet<'a>(frames: impl Iterator<Item = &'a RgbaImage>, columns: u32, size: u32) -> RgbaImage {
    let mut sheet = RgbaImage::new(columns * size, columns * size);
    for (index, frame) in (0..).zip(frames) {
        imageops::replace(&mut sheet, frame, (index % columns * size).into(), (index / columns * size).into());
    }
    sheet
}

fn save(image: &RgbaImage, path: &Path) -> Outcome {
    fs::create_dir_all(path.parent().ok_or("no folder")?)?;
    // WebP is written losslessly, and six bits a channel halve its size with no visible loss.
    let mut image = image.clone();
    for pixel in image.pixels_mut() {
        pixel.0 = if pixel[3] < 4 { [0; 4] } else { pixel.0.map(|level| level | 3) };
    }
    image.save(path)?;
    // Every copy of the program holds these files, and libwebp packs the same pixels a quarter smaller.
    let packed = Command::new("cwebp").args(["-quiet", "-exact", "-z", "7"]).arg(path).arg("-o").arg(path).status();
    let packed = packed.map_err(|error| format!("cannot run cwebp, from Debian's webp: {error}"))?;
    if packed.success() { Ok(()) } else { Err(format!("cwebp could not pack {}", path.display()).into()) }
}
