//! Makes an existing ship's polygons, sheets or portrait again. Its XML changes only if it shared those files with
//! another ship, and so must name new ones.

use glam::DVec3;

use super::{
    Art, Hull, Kind, Nose, Progress, Refusal,
    art_files::{ArtFiles, File, encoded},
    hull::portrait_among,
    own_art::{OwnArt, other_users},
    recipe::{Recipe, Recipes},
};
use crate::{
    base::storage::resolved,
    data::art::Body,
    tools::{home::Home, prelude::*},
};

/// A request to make some of a ship's art again.
#[derive(Clone, Default)]
pub(crate) struct Remake {
    pub polygons: bool,
    /// The sheets, or the model of a ship that has one. New polygons come with them.
    pub sheets: bool,
    pub portrait: bool,
    /// The artist's file and how to read it. Each defaults to what the ship's recipe says.
    pub art: Option<PathBuf>,
    pub nose: Option<Nose>,
    pub kind: Option<Kind>,
    /// The plugin that takes the files. With none, they go where the ship's own are.
    pub plugin: Option<PathBuf>,
}

/// The files that were made again, not yet written.
pub(crate) struct Remade {
    pub change: Change,
    pub notes: Vec<String>,
    /// The data root that they go in.
    pub folder: PathBuf,
    pub edits_xml: bool,
}

/// A ship's art as it is before the remake.
struct PresentArt<'a> {
    catalogue: &'a Catalogue,
    ship: &'a Ship,
    era: Era,
    pictures: Pictures,
    body: Body,
}

impl Remake {
    /// The highest in the layers of the ship's XML and art. New files must go in that layer or above it to take effect.
    pub fn topmost(catalogue: &Catalogue, ship: &Ship) -> Origin {
        PresentArt::of(catalogue, ship).topmost()
    }

    /// The layer that holds the art of `ship`, if that is the user's to change.
    fn own_layer<'a>(catalogue: &'a Catalogue, ship: &Ship) -> Option<&'a Layer> {
        let layer = catalogue.layers.layer_of(&Self::topmost(catalogue, ship))?;
        catalogue.layers.is_own_folder(layer).then_some(layer)
    }

    /// The folder of the layer that holds the art. It is `None` for an installed plugin that the user has not named,
    /// unless the ship is from that plugin too.
    pub fn own_folder<'a>(catalogue: &'a Catalogue, ship: &Ship) -> Option<&'a Path> {
        let is_named = |layer: &&Layer| !layer.discovered || layer.name == ship.name.at.origin().layer;
        Some(&Self::own_layer(catalogue, ship).filter(is_named)?.shown)
    }

    /// What `ship` was made from, if that was noted beside its art.
    pub fn recipe(catalogue: &Catalogue, ship: &Ship) -> Result<Option<Recipe>, Refusal> {
        Self::own_layer(catalogue, ship)
            .map_or(Ok(None), |layer| Ok(Recipes::of(&layer.shown)?.get(&layer.shown, &ship.name)))
    }

    /// Works out every file, and writes none.
    pub fn make(&self, catalogue: &Catalogue, ship: &Ship, progress: Progress) -> Result<Remade, Refusal> {
        let (current, layers) = (PresentArt::of(catalogue, ship), &catalogue.layers);
        let folder = self.plugin.as_deref().or_else(|| Self::own_folder(catalogue, ship)).ok_or_else(|| {
            let art = current.topmost();
            let why = match (layers.foreign_file(&art), Self::own_layer(catalogue, ship)) {
                (Some(why), _) => why.to_string(),
                (None, Some(_)) => format!("drawn from the art in {}", art.layer),
                (None, None) => "in no plugin".to_owned(),
            };
            Refusal::NoPlugin { ship: ship.name.value.clone(), why }
        })?;
        let hull = if self.sheets || self.portrait { self.hull(&current)? } else { None };
        if self.sheets && hull.is_none() {
            return Err(Refusal::NoRecipe(ship.name.value.clone()));
        }
        let mut notes = hull.as_ref().map(|(hull, _)| hull.art.notes.clone()).unwrap_or_default();
        let draw = |wanted: &ArtFiles| {
            let mut files = if self.polygons && !self.sheets { current.polygons(wanted)? } else { Vec::new() };
            if let Some((hull, size)) = &hull {
                files.extend(wanted.of(hull, *size, ship.art.grid, progress)?);
            } else if let Some(path) = &wanted.portrait {
                // With no artist's file, the portrait is a frame of the sheet.
                let frames = picture::frames(&current.sheet()?, ship.art.grid);
                files.push(encoded(path, portrait_among(&frames, wanted.portrait_side))?);
            }
            Ok(files)
        };
        let (files, own) = self.files_or_own(&current, draw, &mut notes)?;

        let mut change = Change::new(format!("Make the art of the {} again", *ship.name));

        files.iter().try_for_each(|(path, bytes)| change.put(folder, path, Some(bytes.clone())))?;
        let mut home = Home::within(layers, &current.topmost(), folder);
        if let Some(OwnArt { text, .. }) = &own {
            let (before, origin) = (&ship.document.source, ship.name.at.origin());
            let is_in_folder = layers.layer_of(origin).is_some_and(|layer| layer.place == resolved(folder));
            if is_in_folder || (self.plugin.is_none() && layers.foreign_file(origin).is_none()) {
                change.edit(layers, before, text);
            } else {
                change.create(folder, &origin.path, text.encode());
                home.priority = home.priority.into_iter().chain(Home::within(layers, origin, folder).priority).min();
            }
        }
        let mut recipes = Recipes::of(folder)?;
        if let Some((hull, _)) = &hull {
            change.made_from(&hull.art.inputs);
            // A portrait may come from a picture of its own.
            if self.sheets {
                recipes.note(folder, &ship.name, hull);
            }
        }
        recipes.add_to(&mut change, folder, &files)?;
        if self.plugin.is_some() {
            home.prepare(&mut change, layers, catalogue.era_of(ship.name.at.origin()))?;
        }
        Ok(Remade { change, notes, folder: folder.to_owned(), edits_xml: own.is_some() })
    }

    /// Draws the files under their present names. If another ship uses one of those, this ship gets files of its own
    /// instead, with the XML that names them.
    fn files_or_own(
        &self,
        current: &PresentArt,
        draw: impl Fn(&ArtFiles) -> Result<Vec<File>, Refusal>,
        notes: &mut Vec<String>,
    ) -> Result<(Vec<File>, Option<OwnArt>), Refusal> {
        let PresentArt { catalogue, ship, .. } = *current;
        let wanted = current.paths(self)?;
        let mut others = other_users(catalogue, Some(ship), &wanted.paths());
        if others.is_empty() {
            // The names of a model's buffer and textures are known only once it is made.
            let files = draw(&wanted)?;
            others = other_users(catalogue, Some(ship), &Vec::from_iter(files.iter().map(|(path, _)| path.clone())));
            if others.is_empty() {
                return Ok((files, None));
            }
        }
        let mut own =
            OwnArt::of(catalogue, ship, matches!(current.body, Body::Model(_)), !self.sheets && !self.portrait);
        own.files.engine.take_if(|_| ship.art.no_engine);
        let asked = ArtFiles {
            model: own.files.model.clone().filter(|_| self.sheets),
            sheet: own.files.sheet.clone().filter(|_| self.sheets),
            engine: own.files.engine.clone().filter(|_| self.sheets),
            portrait: own.files.portrait.clone().filter(|_| self.portrait),
            polygons: own.files.polygons.clone(),
            ..ArtFiles::none(current.era)
        };
        let mut files = draw(&asked)?;
        files.extend(current.copies(&own.files, &files)?);
        let (name, others) = (&*ship.name, others.join(" and "));
        notes.push(format!(
            "the {name} shared its art with {others}, so it now has files of its own, and its XML names them"
        ));
        Ok((files, Some(own)))
    }

    /// Loads the artist's file as a hull for the ship, with the size to draw it at. It is `None` if no such file is
    /// known.
    fn hull(&self, PresentArt { catalogue, ship, body, .. }: &PresentArt) -> Result<Option<(Hull, u32)>, Refusal> {
        let recipe = Self::recipe(catalogue, ship)?;
        let recipe = recipe.filter(|recipe| self.art.as_ref().is_none_or(|art| resolved(art) == recipe.art));
        let Some(file) = self.art.as_ref().or(recipe.as_ref().map(|recipe| &recipe.art)) else { return Ok(None) };
        let art = Art::load(file, self.kind.or(recipe.as_ref().and_then(|recipe| recipe.kind)), Some(ship.art.grid))?;
        let is_model = matches!(body, Body::Model(_));
        if is_model && art.kind().is_some() {
            return Err(Refusal::PictureForModel(ship.name.value.clone()));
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

impl<'a> PresentArt<'a> {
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
            (layers.at_index(origin.layer_index).is_some_and(|layer| layer.role != Role::File), origin.layer_index)
        };
        let own = self.ship.name.at.origin();
        art.chain([own.clone()]).max_by_key(rank).unwrap_or_else(|| own.clone())
    }

    /// The path of each file that is `asked` for: where it is now, or else where the game would look for it.
    fn paths(&self, asked: &Remake) -> Result<ArtFiles, Refusal> {
        let Self { pictures, body, era, .. } = self;
        let layers = &self.catalogue.layers;
        let name = || self.ship.name.value.clone();
        let mut wanted = ArtFiles::none(*era);
        let polygon = pictures.polygon(body);
        wanted.polygons = polygon.files().filter(|path| layers.has(path)).collect();
        if wanted.polygons.is_empty() {
            wanted.polygons = polygon.files().collect();
            wanted.polygons.dedup_by(|later, earlier| layers::parent(later) == layers::parent(earlier));
        }
        if !asked.polygons && !asked.sheets {
            wanted.polygons.clear();
        } else if let Some(path) =
            wanted.polygons.iter().find(|path| !["gfx/", "collision/"].iter().any(|folder| path.starts_with(folder)))
        {
            return Err(Refusal::MisplacedPolygon { ship: name(), path: path.clone() });
        }
        if let Body::Model(path) = body {
            if asked.portrait && !asked.sheets {
                return Err(Refusal::PortraitOfModel(name()));
            }
            return Ok(ArtFiles { model: asked.sheets.then(|| path.clone()), ..wanted });
        }
        let sheet = pictures.sheet.find(layers).or_else(|| pictures.sheet.new_image(ArtFiles::extension(*era)));
        let sheet = sheet.ok_or_else(|| Refusal::MissingArt(format!("{} names no graphic", quoted(&name()))))?;
        let extension = sheet.rsplit('.').next().unwrap_or_default();
        let beside = |search: &Search| search.beside(&sheet).find(layers).or_else(|| search.new_image(extension));
        wanted.engine = beside(&pictures.engine).filter(|_| asked.sheets);
        wanted.portrait = beside(&pictures.comm).filter(|_| asked.portrait);
        wanted.sheet = asked.sheets.then_some(sheet);
        Ok(wanted)
    }

    /// Copies the present art to the paths in `own`, except for the files that have just been `made`.
    fn copies(&self, own: &ArtFiles, made: &[File]) -> Result<Vec<File>, Refusal> {
        let (layers, pictures) = (&self.catalogue.layers, &self.pictures);
        let (sheet, engine) = match &self.body {
            Body::Sheet { plain, engine } => (Some(plain.clone()), engine.clone()),
            _ => (None, None),
        };
        let is_lacking = |path: &&String| made.iter().all(|(new, _)| new != *path);
        let mut files = Vec::new();
        for (new, old) in [(&own.sheet, sheet), (&own.engine, engine), (&own.portrait, pictures.comm.find(layers))] {
            if let Some((new, old)) = new.as_ref().filter(is_lacking).zip(old) {
                files.push(encoded(new, picture::load(layers, &old)?)?);
            }
        }
        if let Some(old) = pictures.polygon(&self.body).find(layers) {
            let (_, bytes) = layers.read(&old, limits::TEXT_BYTES)?;
            files.extend(own.polygons.iter().filter(is_lacking).map(|new| (new.clone(), bytes.clone())));
        }
        Ok(files)
    }

    fn sheet(&self) -> Result<image::RgbaImage, Refusal> {
        let Body::Sheet { plain, .. } = &self.body else {
            return Err(Refusal::MissingArt(format!("there is no {}", self.pictures.describe_body())));
        };
        Ok(picture::load(&self.catalogue.layers, plain)?)
    }

    fn polygons(&self, wanted: &ArtFiles) -> Result<Vec<File>, Refusal> {
        if wanted.polygons.is_empty() {
            return Err(Refusal::NoPolygons(self.era));
        } else if let Body::Model(_) = self.body {
            let mut lacks = Vec::new();
            let look = Look::of(self.catalogue, self.ship, &mut lacks);
            let model = look.model.as_ref().filter(|_| lacks.is_empty()).ok_or(Refusal::MissingArt(lacks.concat()))?;
            return Ok(wanted.polygons_of_model(&model.hull, look.size));
        }
        Ok(wanted.polygons_of(&Silhouette::of_sheet(&self.sheet()?, self.ship.art.grid)))
    }
}
