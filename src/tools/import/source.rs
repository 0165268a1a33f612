//! An artist's file: a model, one top-down picture or a finished sheet.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use image::RgbaImage;
use serde::{Deserialize, Serialize};

use super::{
    Nose,
    exported::{self, Materials},
    relief,
};
use crate::{
    base::{diagnostic::Origin, limits, shown::Shown, storage},
    data::{
        art::{Model, Paints, Silhouette, picture},
        naev::Grid,
    },
};

/// A picture with fewer frames than this is taken for one ship, which may well have several hulls.
const FEWEST_FRAMES: u32 = 8;

/// What an image holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, clap::ValueEnum)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Kind {
    /// The ship once, from straight above
    Picture,
    /// A frame for each heading, anticlockwise
    Sheet,
}

pub(crate) struct Art {
    pub file: PathBuf,
    /// That file, and each beside it that was read with it.
    pub inputs: Vec<PathBuf>,
    /// Which way its nose most likely points.
    pub nose: Nose,
    /// What was made of it that its artist might not expect.
    pub notes: Vec<String>,
    pub(super) content: Content,
}

pub(super) enum Content {
    /// A model, or with no `materials` a picture that was raised into one.
    Solid {
        model: Model,
        paints: Paints,
        materials: Option<Materials>,
    },
    Sheet(Sheet),
}

/// A finished sheet, with the `_engine` and `_comm` images that lay beside it.
pub(super) struct Sheet {
    pub plain: RgbaImage,
    pub engine: Option<RgbaImage>,
    pub comm: Option<RgbaImage>,
    pub grid: Grid,
}

impl Art {
    /// Whether the name of `file` says that it is art. A `.blend` counts, so that its user learns what to do.
    #[cfg(feature = "engine")]
    pub fn is_at(file: &Path) -> bool {
        let extension = extension(file);
        ["glb", "gltf", "blend"].iter().chain(&picture::EXTENSIONS).any(|known| *known == extension) && !file.is_dir()
    }

    /// Without a `kind`, an image is a sheet if it has clear lines between frames, at `grid` if that is given.
    pub fn load(file: &Path, kind: Option<Kind>, grid: Option<Grid>) -> Result<Arc<Self>, String> {
        let (mut notes, mut inputs) = (Vec::new(), vec![file.to_owned()]);
        let (content, nose) = read(file, kind, grid, &mut notes, &mut inputs)
            .map_err(|cause| format!("cannot use {}: {cause}", file.shown()))?;
        Ok(Arc::new(Self { file: file.to_owned(), inputs, nose, notes, content }))
    }

    /// `None` for a model.
    pub fn kind(&self) -> Option<Kind> {
        match &self.content {
            Content::Solid { materials, .. } => materials.is_none().then_some(Kind::Picture),
            Content::Sheet(_) => Some(Kind::Sheet),
        }
    }

    /// The grid of a finished sheet, and the width of its frames.
    pub fn frames(&self) -> Option<(Grid, u32)> {
        let Content::Sheet(Sheet { plain, grid, .. }) = &self.content else { return None };
        Some((*grid, (plain.width() / grid.columns).max(plain.height() / grid.rows)))
    }

    /// Such as "a model of 1200 triangles".
    pub fn describe(&self) -> String {
        match &self.content {
            Content::Solid { materials: None, .. } => "a picture from above".to_owned(),
            Content::Solid { model, .. } => {
                format!("a model of {} triangles", model.hull.iter().map(|part| part.indices.len() / 3).sum::<usize>())
            }
            Content::Sheet(Sheet { grid, .. }) => format!("a finished sheet of {}×{} frames", grid.columns, grid.rows),
        }
    }
}

fn extension(file: &Path) -> String {
    file.extension().unwrap_or_default().to_string_lossy().to_ascii_lowercase()
}

/// The bytes of an ordinary file. Reading a pipe or a device might never end.
pub(super) fn read_bytes(file: &Path) -> Result<Vec<u8>, String> {
    if !file.metadata().map_err(|error| error.to_string())?.is_file() {
        return Err("it is not a file".to_owned());
    }
    storage::read(file, limits::BINARY_BYTES).map_err(|error| error.to_string())
}

pub(super) fn decode(bytes: &[u8]) -> Result<RgbaImage, String> {
    picture::decode(&Origin::default(), bytes).map_err(|problem| problem.message)
}

fn read(
    file: &Path,
    kind: Option<Kind>,
    grid: Option<Grid>,
    notes: &mut Vec<String>,
    inputs: &mut Vec<PathBuf>,
) -> Result<(Content, Nose), String> {
    let bytes = read_bytes(file)?;
    let extension = extension(file);
    let is_image = image::guess_format(&bytes).is_ok() || picture::EXTENSIONS.contains(&extension.as_str());
    if bytes.is_empty() {
        return Err("the file is empty".to_owned());
    } else if bytes.starts_with(b"glTF") || (!is_image && ["glb", "gltf"].contains(&extension.as_str())) {
        return Ok((exported::read(file, &bytes, notes, inputs)?, Nose::Down));
    } else if !is_image {
        return Err("it is not a glTF model, nor a PNG, WebP, JPEG or AVIF picture. \
            In Blender, File > Export > glTF 2.0 writes a model that will do"
            .to_owned());
    }
    let image = relief::cut_out(decode(&bytes)?, notes)?;
    let is_clean = |grid: &Grid| !Silhouette::of_sheet(&image, *grid).looks_cut();
    let is_square = |grid: &Grid| {
        let (width, height) = (image.width() / grid.columns, image.height() / grid.rows);
        2 * width.max(height) < 3 * width.min(height)
    };
    let grid = match kind {
        Some(Kind::Picture) => None,
        Some(Kind::Sheet) => {
            let grid = grid.or_else(|| Silhouette::likely_grid(&image).filter(|grid| grid.frames() > 1));
            Some(grid.ok_or("no clear lines part its frames, so say how many columns and rows it has")?)
        }
        None => {
            let found =
                Silhouette::likely_grid(&image).filter(|grid| grid.frames() >= FEWEST_FRAMES && is_square(grid));
            if found.is_some() { grid.or(found) } else { grid.filter(|grid| grid.frames() > 1).filter(is_clean) }
        }
    };
    let Some(grid) = grid else { return Ok(relief::raise(&image)) };
    if grid.frames() > limits::FRAMES {
        return Err(format!("it has {} frames, and the limit is {}", grid.frames(), limits::FRAMES));
    } else if !is_clean(&grid) {
        return Err(format!("a grid of {}×{} cuts through its ships, or leaves frames empty", grid.columns, grid.rows));
    }
    let engine =
        companion(file, "engine", notes, inputs)?.map(|engine| picture::resized(engine, image.width(), image.height()));
    Ok((
        Content::Sheet(Sheet { engine, comm: companion(file, "comm", notes, inputs)?, plain: image, grid }),
        Nose::Right,
    ))
}

/// The image that is named as `sheet` is, with `suffix` added.
fn companion(
    sheet: &Path,
    suffix: &str,
    notes: &mut Vec<String>,
    inputs: &mut Vec<PathBuf>,
) -> Result<Option<RgbaImage>, String> {
    let [stem, extension] = [sheet.file_stem(), sheet.extension()].map(|part| part.unwrap_or_default().display());
    let name = format!("{stem}_{suffix}.{extension}");
    let file = sheet.with_file_name(&name);
    if !file.exists() {
        return Ok(None);
    }
    notes.push(format!("{name} lies beside the sheet, and is used too"));
    read_bytes(inputs.push_mut(file))
        .and_then(|bytes| decode(&bytes))
        .map(Some)
        .map_err(|cause| format!("{name}: {cause}"))
}
