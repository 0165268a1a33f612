//! `shakedown compare`.

use std::{
    io::{self, Write},
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use bevy::math::UVec2;
use serde_json::json;

use super::{Data, Failure, Outcome, blueprint, complain, print, print_json, stats, table, written};
use crate::{
    app,
    blueprint::{Aids, Blueprint},
    capture::{Camcorder, Format, write_png},
    catalogue::Catalogue,
    demo::Scene,
    naev::Figure,
    report,
    sim::Stage,
    view::{Exhibits, Framing, Lens},
};

#[derive(clap::Args)]
pub(super) struct Options {
    /// Two or more ships, by name or file. For another fit, add outfits: "Llama+Ion Cannon+Ion Cannon"
    #[arg(value_name = "SHIP", required_unless_present = "all")]
    ships: Vec<String>,
    /// Every ship in the data
    #[arg(long, conflicts_with = "ships")]
    all: bool,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// Print CSV, one row for each ship
    #[arg(long, conflicts_with = "json")]
    csv: bool,
    /// Also draw the ships to one scale, in this PNG
    #[arg(long, value_name = "FILE")]
    line_up: Option<PathBuf>,
}

/// One ship, with one fit.
struct Entrant {
    label: String,
    catalogue: Arc<Catalogue>,
    ship: Arc<Blueprint>,
}

pub(super) fn run(data: &Data, options: &Options) -> Outcome {
    if options.ships.len() == 1 && options.line_up.is_none() {
        return Err(Failure::Usage("compare needs two ships or more".to_owned()));
    } else if options.line_up.as_ref().is_some_and(|path| Format::of(path) != Some(Format::Still)) {
        return Err(Failure::Usage("the line-up must end in .png".to_owned()));
    }
    let files: Vec<PathBuf> =
        options.ships.iter().filter(|ship| Catalogue::names_a_file(ship)).map(PathBuf::from).collect();
    let plain = Arc::new(data.read(&[])?.0);
    let whole = if files.is_empty() {
        plain.clone()
    } else {
        let mut whole = data.unread(files)?;
        whole.read_all();
        Arc::new(whole)
    };
    let given = if options.all { whole.ship_names().map(str::to_owned).collect() } else { options.ships.clone() };
    let entrants = enter(data, &plain, &whole, &given)?;
    if options.json {
        let row = |entrant: &Entrant| json!({ "name": entrant.label, "stats": entrant.ship.figures });
        print_json(&entrants.iter().map(row).collect::<Vec<_>>())?;
    } else if options.csv {
        let rows =
            entrants.iter().map(|Entrant { label, ship, .. }| (label.as_str(), ship.ship().class(), &ship.figures));
        written(io::stdout().write_all(&report::csv(rows)?))?;
    } else {
        print(side_by_side(&entrants))?;
    }
    if let Some(path) = &options.line_up {
        let ships = entrants.iter().map(|entrant| entrant.ship.clone()).collect();
        let picture = app::with_graphics(|| line_up(&whole, ships))??;
        write_png(path, &picture.into()).map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    }
    complain(entrants.iter().flat_map(|entrant| stats::misreadings(&entrant.catalogue, &entrant.ship)))
}

/// `plain` is the data alone, and `whole` has every named file as well.
fn enter(data: &Data, plain: &Arc<Catalogue>, whole: &Catalogue, given: &[String]) -> Result<Vec<Entrant>, Failure> {
    let split = |given: &String| {
        // A name may itself hold a plus sign.
        let is_whole = Path::new(given).is_file() || whole.resolve_name(given).is_ok();
        let mut parts = given.splitn(if is_whole { 1 } else { usize::MAX }, '+').map(str::to_owned);
        (parts.next().unwrap_or_default(), parts.collect())
    };
    let (ships, outfits): (Vec<String>, Vec<Vec<String>>) = given.iter().map(split).unzip();
    let found = data.read_apart(plain, &ships)?;
    let mut entrants = Vec::new();
    for (((catalogue, name), outfits), given) in found.iter().zip(outfits).zip(given) {
        let fit = stats::with_outfits(catalogue, name, &outfits)?;
        let is_namesake = Catalogue::names_a_file(given) && found.iter().filter(|(_, other)| other == name).count() > 1;
        entrants.push(Entrant {
            label: if is_namesake || !outfits.is_empty() { given } else { name }.clone(),
            ship: blueprint(catalogue, name, &fit, Aids::NONE)?,
            catalogue: catalogue.clone(),
        });
    }
    Ok(entrants)
}

/// A figure that differs from the first ship's is marked `+` where that is for the better, `-` for the worse, and `~` otherwise.
fn side_by_side(ships: &[Entrant]) -> String {
    let heading =
        std::iter::once(String::new()).chain(ships.iter().map(|entrant| format!("{}  ", entrant.label))).collect();
    let row = |figure: Figure| {
        let cell = |Entrant { ship, .. }: &Entrant| {
            let first = &ships[0].ship.figures;
            let own = &ship.figures;
            let mark = figure.improves(first[figure], own[figure]).map_or('~', |better| if better { '+' } else { '-' });
            format!("{} {}", own.shown(figure), if own.shown(figure) == first.shown(figure) { ' ' } else { mark })
        };
        std::iter::once(figure.label().to_owned()).chain(ships.iter().map(cell)).collect::<Vec<_>>()
    };
    table(&std::iter::once(heading).chain(Figure::all().map(row)).collect::<Vec<_>>(), 1..)
}

fn line_up(catalogue: &Catalogue, ships: Vec<Arc<Blueprint>>) -> Result<image::RgbaImage, String> {
    let first = ships.first().ok_or("there are no ships to draw")?.name.clone();
    let scale = if ships.len() > 20 { 2 } else { 1 };
    let mut camcorder = Camcorder::new(catalogue.clone(), UVec2::new(1400, 800) * scale);
    let lens = Lens { framing: Framing::Exhibits, ..Lens::default() };
    camcorder
        .app
        .insert_resource(Stage::new(Scene::of(&first)))
        .insert_resource(Exhibits::line_up(ships))
        .insert_resource(lens);
    Ok(camcorder.shoot(Duration::ZERO)?.0)
}
