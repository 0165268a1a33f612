//! The game's rules for finding the file that a name in the data refers to.

use super::picture::{EXTENSIONS, is_picture};
use crate::data::{naev::ModelName, prelude::*};

/// The paths at which one file may be, each with or without an extension.
#[derive(Clone, Debug, Default)]
pub(crate) struct Search {
    paths: Vec<String>,
    extensions: &'static [&'static str],
    /// The extensions that the game tries for this file, if it tries only some. [`Self::find`] tries them first, and
    /// then the rest, so that art which the game would miss can still be shown.
    preferred: &'static [&'static str],
    /// Whether this is one of a ship's images that the game gives its sheet's extension.
    follows_sheet: bool,
}

impl Search {
    fn new(places: &[(&str, &str)], extensions: &'static [&'static str]) -> Self {
        let paths = places.iter().filter_map(|(folder, name)| layers::join(folder, name)).collect();
        Self { paths, extensions, preferred: &[], follows_sheet: false }
    }

    pub fn image(folder: &str, name: &str) -> Self {
        Self::new(&[(folder, name)], &EXTENSIONS)
    }

    pub fn shot(name: &str) -> Self {
        Self::image("gfx/outfit/space", name)
    }

    pub fn shot_polygon(name: &str) -> Self {
        let stem = name.rsplit_once('.').map_or(name, |(stem, _)| stem);
        Self::new(&[("gfx/outfit/space_polygon", name), ("gfx/outfit/space_polygon", stem)], &["xml"])
    }

    pub fn sound(name: &str, era: Era) -> Self {
        let any_era = Self::new(&[("snd/sounds", name)], Era::LATEST.rules().sound_extensions);
        Self { preferred: era.rules().sound_extensions, ..any_era }
    }

    pub fn script(name: &str) -> Self {
        Self::new(&[("", name)], &[])
    }

    pub fn ship_script(name: &str) -> Self {
        Self::new(&[("ships/lua", name), ("", name)], &[])
    }

    pub fn find(&self, layers: &Layers) -> Option<String> {
        let preferred = self.paths.iter().flat_map(|path| with_each(path, self.preferred));
        preferred.chain(self.paths.iter().flat_map(|path| self.candidates(path))).find(|path| layers.has(path))
    }

    /// `path` as it is written, and then with each extension.
    fn candidates(&self, path: &str) -> impl Iterator<Item = String> {
        [path.to_owned()].into_iter().chain(with_each(path, self.extensions))
    }

    /// Narrows the search to the extension of `sheet`. The game expects a ship's other images to share it.
    pub fn beside(&self, sheet: &str) -> Self {
        let tried = if self.follows_sheet && self.preferred.is_empty() { self.extensions } else { self.preferred };
        let shared = tried.chunks(1).find(|ending| sheet.rsplit('.').next() == Some(ending[0]));
        Self { preferred: shared.unwrap_or(self.preferred), ..self.clone() }
    }

    /// The paths that the game tries, for a message, if the file that was `found` is not among them.
    pub fn instead_of(&self, found: &str) -> Option<String> {
        let paths: Vec<String> = with_each(self.paths.last()?, self.preferred).collect();
        (!paths.is_empty() && paths.iter().all(|path| path != found)).then(|| alternatives(&paths))
    }

    /// The file that would be found if letter case did not count.
    pub fn find_any_case(&self, layers: &Layers) -> Option<String> {
        self.paths.iter().find_map(|path| {
            let wanted: Vec<String> = self.candidates(path).collect();
            let mut all = layers.iter().flat_map(|layer| layer.list(""));
            all.find(|found| wanted.iter().any(|wanted| wanted.eq_ignore_ascii_case(found))).map(str::to_owned)
        })
    }

    /// Advice naming a file with nearly the right name, in the folder where it should be.
    pub fn near_miss(&self, layers: &Layers) -> Option<String> {
        let path = self.paths.last()?;
        let folder = format!("{}/", layers::parent(path));
        let stems =
            layers.list(&folder).into_iter().map(|found| found.rsplit_once('.').map_or(found, |(stem, _)| stem));
        did_you_mean(path.strip_prefix(&folder)?, stems.filter_map(|stem| stem.strip_prefix(&folder)))
    }

    /// The first path that is tried, as it is written. It is empty if the name leads out of the data.
    pub fn first_path(&self) -> &str {
        self.paths.first().map_or("", String::as_str)
    }

    /// Each path, with the first of its extensions.
    pub fn files(&self) -> impl Iterator<Item = String> {
        let ending = self.extensions.first().map(|extension| format!(".{extension}")).unwrap_or_default();
        self.paths.iter().map(move |path| format!("{}{ending}", path.strip_suffix(&ending).unwrap_or(path)))
    }

    /// The path to give a new image so that this search finds it. `extension` is added unless the name has one.
    pub fn new_image(&self, extension: &str) -> Option<String> {
        let path = self.paths.first()?;
        Some(if is_picture(path) { path.clone() } else { format!("{path}.{extension}") })
    }

    /// Like [`Self::describe`], but each path has its extension.
    pub fn describe_files(&self) -> String {
        alternatives(&Vec::from_iter(self.files()))
    }

    /// The paths that were tried, for a message.
    pub fn describe(&self) -> String {
        alternatives(&self.paths)
    }
}

fn with_each(path: &str, extensions: &[&str]) -> impl Iterator<Item = String> {
    extensions.iter().map(move |extension| format!("{path}.{extension}"))
}

fn alternatives(paths: &[String]) -> String {
    let paths: Vec<String> = paths.iter().map(|path| format!("`{path}`")).collect();
    if paths.is_empty() { "a path outside the data".to_owned() } else { paths.join(" or ") }
}

/// Where each of a ship's files may be.
pub(crate) struct Pictures {
    pub model: Search,
    pub sheet: Search,
    pub engine: Search,
    pub comm: Search,
    model_polygon: Search,
    sheet_polygon: Search,
}

/// What a ship is drawn from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Body {
    Model(String),
    Sheet { plain: String, engine: Option<String> },
    Missing,
}

impl Pictures {
    pub fn of(ship: &Ship, era: Era) -> Self {
        let rules = era.rules();
        let art = &ship.art;
        let name = art.gfx.as_ref().map_or("", |gfx| gfx.as_str());
        let is_known = |extension: &str| extension == "gltf" || EXTENSIONS.contains(&extension);
        let (stem, written) = name.rsplit_once('.').filter(|(_, extension)| is_known(extension)).unwrap_or((name, ""));
        let extension = art.extension.as_ref().map_or(written, |extension| extension.trim_start_matches('.'));
        let folder = format!("gfx/ship/{}", stem.split('_').next().unwrap_or(stem));
        let by_rule = |suffix: &str| {
            let bare = format!("{stem}{suffix}");
            let exact = format!("{bare}.{extension}");
            let places = [(folder.as_str(), exact.as_str()), (&folder, &bare)];
            let places = if name.is_empty() { &[] } else { &places[usize::from(!EXTENSIONS.contains(&extension))..] };
            Search { preferred: rules.sheet_extensions, follows_sheet: true, ..Search::new(places, &EXTENSIONS) }
        };
        let explicit = |path: &Option<At<String>>| path.as_ref().map(|path| Search::image("gfx", path));
        let model_folder = ship.model_folder();
        let comm = art.comm.as_ref().filter(|_| rules.reads_comm_attribute).map(|comm| Search::image("", comm));
        let polygon = |folders: &[&str]| {
            let mut names = art.polygon.as_ref().map_or(vec![name, stem], |polygon| vec![polygon.as_str()]);
            names.dedup();
            names.retain(|name| !name.is_empty());
            let places = folders.iter().flat_map(|&folder| names.iter().map(move |&name| (folder, name)));
            Search::new(&places.collect::<Vec<_>>(), &["xml"])
        };
        let has_model = !name.is_empty() && (written.is_empty() || written == "gltf");
        Self {
            model: match rules.model_name {
                // A path from the root is taken for a model's, whatever its extension.
                ModelName::StemOrFile if name.starts_with('/') => Search::new(&[("", name)], &["gltf"]),
                ModelName::Stem if has_model => Search::new(&[(&model_folder, &format!("{name}.gltf"))], &[]),
                ModelName::StemOrFile if has_model => Search::new(&[(&model_folder, name)], &["gltf"]),
                _ => Search::default(),
            },
            sheet: explicit(&art.gfx_space).unwrap_or_else(|| by_rule("")),
            engine: explicit(&art.gfx_engine)
                .unwrap_or_else(|| if art.no_engine { Search::default() } else { by_rule("_engine") }),
            comm: comm.or(explicit(&art.gfx_comm)).unwrap_or_else(|| by_rule("_comm")),
            model_polygon: polygon(rules.model_polygons),
            sheet_polygon: polygon(rules.sheet_polygons),
        }
    }

    /// Where a body was looked for, for a message.
    pub fn describe_body(&self) -> String {
        let searches =
            [("image", &self.sheet), ("model", &self.model)].into_iter().filter(|(_, search)| !search.paths.is_empty());
        let places: Vec<String> = searches.map(|(what, search)| format!("{what} at {}", search.describe())).collect();
        if places.is_empty() { "such path inside the data".to_owned() } else { places.join(" and no ") }
    }

    /// Where the collision polygon of `body` may be.
    pub fn polygon(&self, body: &Body) -> &Search {
        if matches!(body, Body::Model(_)) { &self.model_polygon } else { &self.sheet_polygon }
    }

    /// Finds what the ship is drawn from. The game prefers a model to a sheet.
    pub fn body(&self, layers: &Layers) -> Body {
        let sheet = || {
            self.sheet.find(layers).map(|plain| Body::Sheet { engine: self.engine.beside(&plain).find(layers), plain })
        };
        self.model.find(layers).map(Body::Model).or_else(sheet).unwrap_or(Body::Missing)
    }
}
