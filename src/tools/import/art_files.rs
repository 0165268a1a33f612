//! The files of a ship's art: where an era looks for each, and what goes in it.

use image::RgbaImage;

use super::{Hull, Progress, Refusal, gltf, source::Content};
use crate::{
    data::art::{Part, Polygons, model_silhouette},
    tools::prelude::*,
};

/// How many headings a model's collision file has, as in the game's own.
const POLYGON_HEADINGS: u32 = 120;

/// A path in the layers, and what it is to hold.
pub(super) type File = (String, Vec<u8>);

/// The path of each file that is to be made.
#[derive(Default)]
pub(super) struct ArtFiles {
    pub model: Option<String>,
    pub sheet: Option<String>,
    pub engine: Option<String>,
    pub portrait: Option<String>,
    /// There are several paths if the era may read polygons from more than one folder.
    pub polygons: Vec<String>,
    pub portrait_side: u32,
    pub glow_may_be_linear: bool,
}

impl ArtFiles {
    /// An empty set, with the portrait size and the kind of glow that `era` uses.
    pub fn none(era: Era) -> Self {
        Self {
            portrait_side: if era == Era::V0_8 { 256 } else { 512 },
            glow_may_be_linear: era.rules().glow_may_be_linear,
            ..Self::default()
        }
    }

    /// Every art file of a new ship whose art is called `stem`.
    pub fn named(stem: &str, era: Era, is_model: bool) -> Self {
        let rules = era.rules();
        let folders = if is_model { rules.model_polygons } else { rules.sheet_polygons };
        let polygons = folders.iter().map(|folder| format!("{folder}/{stem}.xml")).collect();
        if is_model {
            return Self { model: Some(format!("gfx/ship3d/{stem}/{stem}.gltf")), polygons, ..Self::none(era) };
        }
        let (family, extension) = (stem.split('_').next().unwrap_or(stem), Self::extension(era));
        let [sheet, engine, portrait] =
            ["", "_engine", "_comm"].map(|suffix| Some(format!("gfx/ship/{family}/{stem}{suffix}.{extension}")));
        Self { sheet, engine, portrait, polygons, ..Self::none(era) }
    }

    /// The extension for a new sheet.
    pub fn extension(era: Era) -> &'static str {
        era.rules().sheet_extensions.first().unwrap_or(&"webp")
    }

    pub fn paths(&self) -> Vec<String> {
        let images = [&self.model, &self.sheet, &self.engine, &self.portrait];
        images.into_iter().flatten().chain(&self.polygons).cloned().collect()
    }

    /// Renders or writes each file from `hull`. Polygons are made only along with the model or the sheet.
    pub fn of(&self, hull: &Hull, size: u32, grid: Grid, progress: Progress) -> Result<Vec<File>, Refusal> {
        let mut files = Vec::new();
        if let (Some(path), Content::Solid { materials: Some(materials), .. }) = (&self.model, &hull.art.content) {
            let folder = layers::parent(path);
            let stem = path[folder.len()..].trim_start_matches('/').trim_end_matches(".gltf");
            let model = gltf::files(hull, materials, stem, self.glow_may_be_linear).into_iter();
            files.extend(model.map(|(name, bytes)| (format!("{folder}/{name}"), bytes)));
            files.extend(self.polygons_of_model(&hull.parts, size.into()));
        }
        if let Some(path) = &self.sheet {
            let [plain, lit] = hull.sheets(size, grid, progress)?;
            if Silhouette::clear_share(&plain) == 1.0 {
                return Err(Refusal::Invisible { file: hull.art.file.clone(), size });
            }
            let polygons = self.polygons_of(&Silhouette::of_sheet(&plain, grid));
            let (plain, lit) =
                rayon::join(|| encoded(path, plain), || self.engine.as_ref().map(|path| encoded(path, lit)));
            files.extend([plain?].into_iter().chain(lit.transpose()?).chain(polygons));
        }
        files.extend(self.portrait.as_ref().map(|path| encoded(path, hull.portrait(self.portrait_side))).transpose()?);
        Ok(files)
    }

    pub fn polygons_of_model(&self, hull: &[Part], size: f64) -> Vec<File> {
        self.polygons_of(&model_silhouette(hull, size, POLYGON_HEADINGS))
    }

    pub fn polygons_of(&self, silhouette: &Silhouette) -> Vec<File> {
        let text = Polygons::traced(silhouette);
        self.polygons.iter().map(|path| (path.clone(), text.clone().into_bytes())).collect()
    }
}

/// Encodes `image` in the format that the extension of `path` names.
pub(super) fn encoded(path: &str, image: RgbaImage) -> Result<File, Refusal> {
    let bytes = picture::encode(image, path.rsplit('.').next().unwrap_or_default());
    Ok((path.to_owned(), bytes.map_err(|cause| Refusal::Encoding(path.to_owned(), cause))?))
}
