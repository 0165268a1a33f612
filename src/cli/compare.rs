//! `shakedown compare`.

use std::{path::PathBuf, sync::Arc, time::Duration};

use bevy::math::UVec2;
use serde_json::json;

use super::{Data, Failure, Outcome, blueprint, complain, print, print_json, stats, table};
use crate::{
    app,
    blueprint::{Aids, Blueprint},
    capture::{Camcorder, write_png},
    catalogue::Catalogue,
    demo::Scene,
    naev::{Figure, Fit},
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

pub(super) fn run(data: &Data, options: &Options) -> Outcome {
    if options.ships.len() == 1 && options.line_up.is_none() {
        return Err(Failure::Usage("compare needs two ships or more".to_owned()));
    }
    let (mut catalogue, _) =
        data.read(&options.ships.iter().filter(|ship| Catalogue::names_a_file(ship)).cloned().collect::<Vec<_>>())?;
    let given = if options.all { catalogue.ship_names().map(str::to_owned).collect() } else { options.ships.clone() };
    let mut ships = Vec::new();
    for given in &given {
        // A name may itself hold a plus sign.
        let is_whole = Catalogue::names_a_file(given) || catalogue.resolve_name(given).is_ok();
        let parts: Vec<String> =
            if is_whole { vec![given.clone()] } else { given.split('+').map(str::to_owned).collect() };
        let name = catalogue.resolve(&parts[0])?;
        let fit = stats::with_outfits(&catalogue, &name, &parts[1..])?;
        ships.push((
            if fit == Fit::default() { name.clone() } else { given.clone() },
            blueprint(&catalogue, &name, &fit, Aids::NONE)?,
        ));
    }
    if options.json {
        print_json(
            &ships.iter().map(|(name, ship)| json!({ "name": name, "stats": ship.figures })).collect::<Vec<_>>(),
        )?;
    } else if options.csv {
        std::io::Write::write_all(
            &mut std::io::stdout(),
            &report::csv(ships.iter().map(|(name, ship)| (name.as_str(), ship.ship().class(), &ship.figures)))?,
        )?;
    } else {
        print(side_by_side(&ships))?;
    }
    if let Some(path) = &options.line_up {
        let picture =
            app::with_graphics(|| line_up(&catalogue, ships.iter().map(|(_, ship)| ship.clone()).collect()))??;
        write_png(path, &picture.into()).map_err(|error| format!("cannot write {}: {error}", path.display()))?;
    }
    complain(ships.iter().flat_map(|(_, ship)| stats::misreadings(&catalogue, ship)))
}

/// A figure that differs from the first ship's is marked `+` where that is for the better, `-` for the worse, and `~` otherwise.
fn side_by_side(ships: &[(String, Arc<Blueprint>)]) -> String {
    let heading = std::iter::once(String::new()).chain(ships.iter().map(|(name, _)| format!("{name}  "))).collect();
    let row = |figure: Figure| {
        let cell = |(_, ship): &(String, Arc<Blueprint>)| {
            let first = &ships[0].1.figures;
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
