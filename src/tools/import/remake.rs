//! Making the polygons, sheets or portrait of a ship that exists again. Its XML stays as it is.

use std::{
    io,
    path::{Path, PathBuf},
};

use glam::DVec3;

use super::{
    Art, Hull, Kind, Nose, Progress,
    art_files::{ArtFiles, File, encoded},
    hull::portrait_among,
    recipe::{Recipe, resolved},
};
use crate::{
    base::{
        diagnostic::{Origin, quoted},
        limits,
        shown::Shown,
    },
    data::{
        art::{Body, Pictures, Search, Silhouette, picture},
        catalogue::Catalogue,
        layers::{self, Role},
        naev::{Era, Point, Ship},
    },
    model::blueprint::Look,
    tools::{
        home::Home,
        rewrite::{self, Rewrite},
    },
};

/// What is asked for.
#[derive(Clone, Default)]
pub(crate) struct Remake {
    pub polygons: bool,
    /// The sheets, or the model of a ship that has one. New polygons come with them.
    pub sheets: bool,
    pub portrait: bool,
    /// The artist's file and how to read it, if not as when the ship was made.
    pub art: Option<PathBuf>,
    pub nose: Option<Nose>,
    pub kind: Option<Kind>,
    /// Where the files go if the ship's own are installed, zipped or built in.
    pub plugin: Option<PathBuf>,
}

/// The files that were made again, not yet written.
pub(crate) struct Remade {
    pub rewrites: Vec<Rewrite>,
    pub notes: Vec<String>,
    /// The data root that they go in.
    pub folder: PathBuf,
    pub home: Home,
    era: Era,
}

impl Remade {
    /// Writes all of them, or none.
    pub fn write(&self) -> io::Result<()> {
        rewrite::write_all(&self.rewrites)?;
        self.home.prepare(self.era)
    }
}

/// A ship's art as it is.
struct Current<'a> {
    catalogue: &'a Catalogue,
    ship: &'a Ship,
    era: Era,
    pictures: Pictures,
    body: Body,
}

impl Remake {
    /// The topmost of the files that a remake would have to lie over.
    pub fn topmost(catalogue: &Catalogue, ship: &Ship) -> Origin {
        Current::of(catalogue, ship).topmost()
    }

    /// What `ship` was made from, if that was noted beside its art.
    pub fn recipe(catalogue: &Catalogue, ship: &Ship) -> Result<Option<Recipe>, String> {
        let layer =
            catalogue.layers.at_height(Self::topmost(catalogue, ship).height).filter(|layer| layer.is_writable());
        layer.map_or(Ok(None), |layer| Recipe::read(&layer.place, &ship.name))
    }

    /// Works out every file, and writes none.
    pub fn make(&self, catalogue: &Catalogue, ship: &Ship, progress: Progress) -> Result<Remade, String> {
        let current = Current::of(catalogue, ship);
        let topmost = current.topmost();
        let home = Home::of(catalogue, &topmost, self.plugin.as_deref().unwrap_or(Path::new("")));
        let folder = match (&home, catalogue.layers.at_height(topmost.height)) {
            (Home::InPlace(_), Some(layer)) if layer.role != Role::File => &layer.shown,
            _ => self.plugin.as_ref().ok_or(format!(
                "{} is installed, zipped or built in, so name a plugin for the new files with `--into`",
                quoted(&ship.name)
            ))?,
        };
        let wanted = current.paths(self)?;
        let mut rewrites = Vec::new();
        let mut notes = Vec::new();
        let mut files = Vec::new();
        if self.polygons && !self.sheets {
            files = current.polygons(&wanted)?;
        }
        if self.sheets || self.portrait {
            match self.hull(&current)? {
                Some((hull, size)) => {
                    files.extend(wanted.of(&hull, size, ship.art.grid, progress)?);
                    rewrites.push(Recipe::write(folder, &ship.name, &hull)?);
                    notes.clone_from(&hull.art.notes);
                    let art = resolved(&hull.art.file);
                    if files.iter().any(|(path, _)| resolved(&folder.join(path)) == art) {
                        return Err(format!("{} is the ship's own file, so it is not replaced", hull.art.file.shown()));
                    }
                }
                None if self.sheets => {
                    return Err(format!(
                        "what {} was made from is not known, so give it with `--art`",
                        quoted(&ship.name)
                    ));
                }
                None => files.extend(
                    wanted.portrait.as_ref().map(|path| current.portrait(path, wanted.portrait_side)).transpose()?,
                ),
            }
        }
        for (path, bytes) in files {
            rewrites.push(Rewrite::replacing(folder.join(path), Some(bytes)).map_err(|error| error.to_string())?);
        }
        Ok(Remade { rewrites, notes, folder: folder.clone(), home, era: catalogue.era_of(ship.name.at.origin()) })
    }

    /// The artist's file fitted to the ship, and the size to draw it at, unless no such file is known.
    fn hull(&self, Current { catalogue, ship, body, .. }: &Current) -> Result<Option<(Hull, u32)>, String> {
        let recipe = Self::recipe(catalogue, ship)?;
        let recipe = recipe.filter(|recipe| self.art.as_ref().is_none_or(|art| resolved(art) == recipe.art));
        let Some(file) = self.art.as_ref().or(recipe.as_ref().map(|recipe| &recipe.art)) else { return Ok(None) };
        let art = Art::load(file, self.kind.or(recipe.as_ref().and_then(|recipe| recipe.kind)), Some(ship.art.grid))?;
        let is_model = matches!(body, Body::Model(_));
        if is_model && art.kind().is_some() {
            return Err(format!("{} is a model, so a picture cannot replace its art", quoted(&ship.name)));
        }
        let nose = self.nose.or(recipe.as_ref().map(|recipe| recipe.nose)).unwrap_or(art.nose);
        let mut hull = Hull::new(&art, nose, ship, is_model)?;
        // A stated size wins, so that changing it and making the sheets again resizes the ship.
        let size =
            ship.art.size.as_ref().map_or_else(|| Look::of(catalogue, ship, &mut Vec::new()).size, |size| size.value);
        let size = (size.round() as u32).clamp(*limits::NEW_SIZE.start(), *limits::NEW_SIZE.end());
        if !hull.emitters_are_marked && !ship.emitters.is_empty() {
            let place = |point: Point| (DVec3::new(point.x, point.y, point.h) * 2.0 / f64::from(size)).as_vec3();
            hull.emitters =
                ship.emitters.iter().map(|emitter| (emitter.trail.value.clone(), place(emitter.point))).collect();
        }
        hull.name_trails(catalogue, ship);
        Ok(Some((hull, size)))
    }
}

impl<'a> Current<'a> {
    fn of(catalogue: &'a Catalogue, ship: &'a Ship) -> Self {
        let era = catalogue.art_era(ship);
        let pictures = Pictures::of(ship, era);
        Self { catalogue, ship, era, body: pictures.body(&catalogue.layers), pictures }
    }

    fn topmost(&self) -> Origin {
        let layers = &self.catalogue.layers;
        let searches = [&self.pictures.model, &self.pictures.sheet, self.pictures.polygon(&self.body)];
        let art = searches.into_iter().filter_map(|search| layers.origin(&search.find(layers)?));
        // A file that was opened alone lies in no folder where the game would look for art.
        let rank = |origin: &Origin| {
            (layers.at_height(origin.height).is_some_and(|layer| layer.role != Role::File), origin.height)
        };
        let own = self.ship.name.at.origin();
        art.chain([own.clone()]).max_by_key(rank).unwrap_or_else(|| own.clone())
    }

    /// Where each file that is `asked` for is, or else would be looked for.
    fn paths(&self, asked: &Remake) -> Result<ArtFiles, String> {
        let Self { pictures, body, era, .. } = self;
        let layers = &self.catalogue.layers;
        let mut wanted = ArtFiles::none(*era);
        let polygon = pictures.polygon(body);
        wanted.polygons = polygon.files().filter(|path| layers.has(path)).collect();
        if wanted.polygons.is_empty() {
            wanted.polygons = polygon.files().collect();
            wanted.polygons.dedup_by(|later, earlier| layers::parent(later) == layers::parent(earlier));
        }
        if let Body::Model(path) = body {
            if asked.portrait && !asked.sheets {
                return Err(format!("{} is a model, from which the game draws its portrait", quoted(&self.ship.name)));
            }
            return Ok(ArtFiles { model: asked.sheets.then(|| path.clone()), ..wanted });
        }
        let sheet = pictures.sheet.find(layers).or_else(|| pictures.sheet.new_image(ArtFiles::extension(*era)));
        let sheet = sheet.ok_or_else(|| format!("{} names no graphic", quoted(&self.ship.name)))?;
        let extension = sheet.rsplit('.').next().unwrap_or_default();
        let beside = |search: &Search| search.beside(&sheet).find(layers).or_else(|| search.new_image(extension));
        wanted.engine = beside(&pictures.engine).filter(|_| asked.sheets);
        wanted.portrait = beside(&pictures.comm).filter(|_| asked.portrait);
        wanted.sheet = asked.sheets.then_some(sheet);
        Ok(wanted)
    }

    fn sheet(&self) -> Result<image::RgbaImage, String> {
        let Body::Sheet { plain, .. } = &self.body else {
            return Err(format!("there is no {}", self.pictures.describe_body()));
        };
        picture::load(&self.catalogue.layers, plain).map_err(|problem| problem.to_string())
    }

    fn polygons(&self, wanted: &ArtFiles) -> Result<Vec<File>, String> {
        if wanted.polygons.is_empty() {
            return Err(format!("{} reads no polygons for this ship, and goes by its pixels", self.era.game()));
        } else if let Body::Model(_) = self.body {
            let mut lacks = Vec::new();
            let look = Look::of(self.catalogue, self.ship, &mut lacks);
            let model = look.model.as_ref().filter(|_| lacks.is_empty()).ok_or(lacks.concat())?;
            return Ok(wanted.polygons_of_model(&model.hull, look.size));
        }
        Ok(wanted.polygons_of(&Silhouette::of_sheet(&self.sheet()?, self.ship.art.grid)))
    }

    /// With no artist's file to go by, it is a frame of the sheet.
    fn portrait(&self, path: &str, side: u32) -> Result<File, String> {
        let (sheet, grid) = (self.sheet()?, self.ship.art.grid);
        let frames: Vec<_> = (0..grid.frames()).map(|frame| picture::frame(&sheet, grid, frame)).collect();
        encoded(path, portrait_among(&frames, side))
    }
}
