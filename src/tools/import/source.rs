//! Loads an artist's file, and works out whether it is a model, one picture from above or a finished sheet.

use image::RgbaImage;
use serde::{Deserialize, Serialize};

use super::{
    ArtError::{self, Unsuitable},
    Nose, Refusal,
    gltf::{self, Materials},
    relief,
};
use crate::{
    base::user_files::has_extension,
    data::art::{Model, Textures},
    tools::prelude::*,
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
    /// `file`, and each file beside it that was read with it.
    pub inputs: Vec<PathBuf>,
    /// Which way its nose most likely points.
    pub nose: Nose,
    /// Notes on anything in the reading that the artist might not expect.
    pub notes: Vec<String>,
    pub(super) content: Content,
}

pub(super) enum Content {
    /// A model, or with no `materials` a picture that was raised into one.
    Solid { model: Model, paints: Textures, materials: Option<Materials> },
    /// A finished sheet, with the `_engine` and `_comm` images that lay beside it.
    Sheet { plain: RgbaImage, engine: Option<RgbaImage>, comm: Option<RgbaImage>, grid: Grid },
}

impl Art {
    /// Whether the name of `file` says that it is art. A `.blend` counts, so that its user learns what to do.
    pub fn is_at(file: &Path) -> bool {
        (has_extension(file, &["glb", "gltf", "blend"]) || has_extension(file, &picture::EXTENSIONS)) && !file.is_dir()
    }

    /// Without a `kind`, an image counts as a sheet if clear lines run between its frames, at `grid` if that is given.
    pub fn load(file: &Path, kind: Option<Kind>, grid: Option<Grid>) -> Result<Arc<Self>, Refusal> {
        let mut log = ReadLog { notes: Vec::new(), inputs: vec![file.to_owned()] };
        let (content, nose) =
            read(file, kind, grid, &mut log).map_err(|cause| Refusal::Art(file.to_owned(), cause.into()))?;
        Ok(Arc::new(Self { file: file.to_owned(), inputs: log.inputs, nose, notes: log.notes, content }))
    }

    /// The kind of image, or `None` for a model.
    pub fn kind(&self) -> Option<Kind> {
        match &self.content {
            Content::Solid { materials, .. } => materials.is_none().then_some(Kind::Picture),
            Content::Sheet { .. } => Some(Kind::Sheet),
        }
    }

    /// The grid of a finished sheet, and the width of its frames.
    pub fn frames(&self) -> Option<(Grid, u32)> {
        let Content::Sheet { plain, grid, .. } = &self.content else { return None };
        Some((*grid, (plain.width() / grid.columns).max(plain.height() / grid.rows)))
    }

    /// A phrase for messages, such as "a model of 1200 triangles".
    pub fn describe(&self) -> String {
        match &self.content {
            Content::Solid { materials: None, .. } => "a picture from above".to_owned(),
            Content::Solid { model, .. } => {
                format!("a model of {} triangles", model.hull.iter().map(|part| part.indices.len() / 3).sum::<usize>())
            }
            Content::Sheet { grid, .. } => format!("a finished sheet of {}×{} frames", grid.columns, grid.rows),
        }
    }
}

/// What reading gathers on the way, for the fields of [`Art`] that have the same names.
pub(super) struct ReadLog {
    pub notes: Vec<String>,
    pub inputs: Vec<PathBuf>,
}

/// The bytes of an ordinary file. Reading a pipe or a device might never end.
pub(super) fn read_bytes(file: &Path) -> Result<Vec<u8>, ArtError> {
    if !file.metadata()?.is_file() {
        return Err(Unsuitable("it is not a file"));
    }
    Ok(storage::read(file, limits::BINARY_BYTES)?)
}

pub(super) fn decode(bytes: &[u8]) -> Result<RgbaImage, ArtError> {
    Ok(picture::decode(&Origin::default(), bytes)?)
}

fn read(file: &Path, kind: Option<Kind>, grid: Option<Grid>, log: &mut ReadLog) -> Result<(Content, Nose), ArtError> {
    let bytes = read_bytes(file)?;

    let is_image = image::guess_format(&bytes).is_ok() || has_extension(file, &picture::EXTENSIONS);
    if bytes.is_empty() {
        return Err(Unsuitable("the file is empty"));
    } else if bytes.starts_with(b"glTF") || (!is_image && has_extension(file, &["glb", "gltf"])) {
        return Ok((gltf::read(file, &bytes, log)?, Nose::Down));
    } else if !is_image {
        return Err(Unsuitable(
            "it is not a glTF model, nor a PNG, WebP, JPEG or AVIF picture. \
            In Blender, File > Export > glTF 2.0 writes a model that will do",
        ));
    }
    let image = relief::cut_out(picture::decode_upright(&Origin::default(), &bytes)?, &mut log.notes)?;
    let is_clean = |grid: &Grid| !Silhouette::of_sheet(&image, *grid).looks_cut();
    let is_square = |grid: &Grid| {
        let (width, height) = (image.width() / grid.columns, image.height() / grid.rows);
        2 * width.max(height) < 3 * width.min(height)
    };
    let grid = match kind {
        Some(Kind::Picture) => None,
        Some(Kind::Sheet) => {
            let grid = grid.or_else(|| Silhouette::likely_grid(&image).filter(|grid| grid.frames() > 1));
            Some(grid.ok_or(Unsuitable("no clear lines part its frames, so say how many columns and rows it has"))?)
        }
        None => {
            let found =
                Silhouette::likely_grid(&image).filter(|grid| grid.frames() >= FEWEST_FRAMES && is_square(grid));
            if found.is_some() { grid.or(found) } else { grid.filter(|grid| grid.frames() > 1).filter(is_clean) }
        }
    };
    let Some(grid) = grid else { return Ok(relief::raise(&image)) };
    if grid.frames() > limits::FRAMES {
        return Err(ArtError::TooManyFrames(grid.frames()));
    } else if !is_clean(&grid) {
        return Err(ArtError::WrongGrid(grid));
    }
    let engine = companion(file, "engine", log)?.map(|engine| picture::resized(engine, image.width(), image.height()));
    Ok((Content::Sheet { engine, comm: companion(file, "comm", log)?, plain: image, grid }, Nose::Right))
}

/// Loads the image beside `sheet` whose name adds `suffix`, such as `kite_engine.png`, if there is one.
fn companion(sheet: &Path, suffix: &str, log: &mut ReadLog) -> Result<Option<RgbaImage>, ArtError> {
    let [stem, extension] = [sheet.file_stem(), sheet.extension()].map(|part| part.unwrap_or_default().display());
    let name = format!("{stem}_{suffix}.{extension}");
    let file = sheet.with_file_name(&name);
    if !file.exists() {
        return Ok(None);
    }
    log.notes.push(format!("{name} lies beside the sheet, and is used too"));
    read_bytes(log.inputs.push_mut(file)).and_then(|bytes| decode(&bytes)).map(Some).map_err(|cause| cause.within(name))
}
