//! Art that several ships share, and giving one of them files of its own.

use super::{
    art_files::ArtFiles,
    ship_text::{ART, gfx_element, replacing},
};
use crate::{
    data::naev::Kind,
    tools::{needs::Needs, prelude::*},
};

/// Names, for a message, everything but `ship` that is drawn from a file at `paths`. An heir that inherits its picture
/// from `ship` is meant to change with it, and does not count.
pub(super) fn other_users(catalogue: &Catalogue, ship: Option<&Ship>, paths: &[String]) -> Vec<String> {
    // Files are compared with links resolved, since two paths may be one file.
    let place = |path: &String| {
        catalogue.layers.origin(path).map(|it| it.disk.as_deref().map_or(PathBuf::from(path), storage::resolved))
    };
    let places: BTreeSet<PathBuf> = paths.iter().filter_map(place).collect();
    if places.is_empty() {
        return Vec::new();
    }
    let uses_one = |collect: &dyn Fn(&mut Needs)| {
        let mut needs = Needs::new(catalogue);
        collect(&mut needs);
        needs.paths.iter().filter_map(place).any(|used| places.contains(&used))
    };
    let has_parts_of_models = paths.iter().any(|path| path.starts_with("gfx/ship3d/") && catalogue.layers.has(path));
    let shares = |other: &&Arc<Ship>| {
        let follows =
            |ship: &Ship| *other.name == *ship.name || other.art.gfx.as_ref().is_some_and(|gfx| ship.owns(&gfx.at));
        ship.is_none_or(|ship| !follows(ship))
            && uses_one(&|needs| if has_parts_of_models { needs.art_of(other) } else { drop(needs.pictures_of(other)) })
    };
    let shows = |outfit: &&Arc<Outfit>| uses_one(&|needs| needs.store_picture_of(outfit));
    let ships = catalogue.definitions.ships.values().filter(shares).map(|other| &other.name);
    let outfits = catalogue.definitions.outfits.values().filter(shows).map(|outfit| &outfit.name);
    let mut users: Vec<String> = ships.chain(outfits).map(|name| format!("the {}", **name)).collect();

    let present = || paths.iter().filter(|path| catalogue.layers.has(path));
    let stems: Vec<&str> = present().filter_map(|path| layers::file_name(path).split('.').next()).collect();
    let may_name = |broken: &&Diagnostic| stems.iter().any(|stem| broken.at.source.text.contains(&format!(">{stem}<")));
    users.extend(catalogue.unreadable(Kind::Ship).filter(may_name).map(|broken| broken.file().to_owned()));
    let is_planet = present().any(|path| ["gfx/planet/", "gfx/spob/"].iter().any(|folder| path.starts_with(folder)));
    users.extend(is_planet.then(|| "the planets".to_owned()));
    users
}

/// A plain name for the art of a ship called `name`.
pub(super) fn plain_stem(name: &str) -> String {
    user_files::file_stem(&name.replace(|c: char| !c.is_ascii(), " "))
}

/// Where a ship's own art goes, and the XML that names it.
pub(super) struct OwnArt {
    pub files: ArtFiles,
    pub text: Arc<Source>,
}

impl OwnArt {
    /// Picks unused paths for all the art of `ship`, and edits its XML to name them. With `only_polygons`, just the
    /// polygons get new paths, if the era lets a ship name them separately.
    pub fn of(catalogue: &Catalogue, ship: &Ship, is_model: bool, only_polygons: bool) -> Self {
        let (era, document) = (catalogue.art_era(ship), &ship.document);
        let files = |stem: &str| {
            let model = is_model.then(|| format!("{}/{stem}.gltf", ship.model_folder()));
            ArtFiles { model, ..ArtFiles::named(stem, era, is_model) }
        };
        let is_free = |stem: &String| {
            let is_taken = |path: String| {
                Search::image("", path.rsplit_once('.').map_or(&path, |it| it.0)).find(&catalogue.layers).is_some()
                    || catalogue.layers.has(&path)
            };
            let has_parts =
                ["bin", "gltf"].iter().any(|it| catalogue.layers.has(&format!("{}/{stem}.{it}", ship.model_folder())));
            !has_parts && !files(stem).paths().into_iter().any(is_taken)
        };
        let stem = user_files::numbered(&plain_stem(&ship.name)).find(is_free).unwrap_or_default();
        let mut line = ship.ancestry(&catalogue.definitions.ships).take(limits::INHERITANCE);
        let named = line.find_map(|ancestor| Some((&ancestor.document, ancestor.document.root.child("gfx")?)));
        let names_polygons = Field::of_ship(&["gfx", "@polygon"]).eras.contains(era);
        let (files, element) = match named.filter(|_| only_polygons && ship.art.gfx_space.is_none() && names_polygons) {
            Some((file, gfx)) => (
                ArtFiles { polygons: files(&stem).polygons, ..ArtFiles::none(era) },
                file.written_with(gfx, file.set_attribute(gfx, "polygon", &stem)),
            ),
            None => {
                let kept = [
                    ("size", ship.art.size.as_ref().map(|size| size.value.to_string())),
                    ("sx", (!is_model).then(|| ship.art.grid.columns.to_string())),
                    ("sy", (!is_model).then(|| ship.art.grid.rows.to_string())),
                    ("noengine", ship.art.no_engine.then(|| "1".to_owned())),
                    ("comm", ship.art.comm.as_ref().filter(|_| is_model).map(|comm| comm.value.clone())),
                ];
                (files(&stem), gfx_element(era, &stem, kept))
            }
        };
        let replaced: &[&str] = if files.model.is_none() && files.sheet.is_none() { &["gfx"] } else { &ART };
        let splices = replacing(document, replaced, &[document.with_own_line_endings(&element)]);
        Self { files, text: document.source.spliced(splices) }
    }
}
