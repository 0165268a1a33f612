//! `shakedown remake`: makes a ship's polygons, sheets, model or portrait again.

use clap::ArgGroup;

use super::{new::Reading, prelude::*};
use crate::tools::import::Remake;

#[derive(clap::Args)]
#[command(group = ArgGroup::new("what").args(["polygons", "sheets", "portrait", "art"]).multiple(true).required(true))]
pub(super) struct Options {
    /// A ship's name, or the path of its XML file
    ship: String,
    /// Trace its collision polygons from its sheet or model as that is now
    #[arg(long)]
    polygons: bool,
    /// Make its sheets, or its model, from the artist's file again, and polygons to match
    #[arg(long, visible_alias = "model")]
    sheets: bool,
    /// Make its portrait again, from the artist's file or else from its sheet
    #[arg(long)]
    portrait: bool,
    /// The artist's file. Given alone, it makes everything again [default: the one that the ship was made from]
    #[arg(long, value_name = "FILE")]
    art: Option<PathBuf>,
    #[command(flatten)]
    reading: Reading,
    /// The plugin that takes the files [default: the folder that holds the ship's art]
    #[arg(long, value_name = "DIR")]
    into: Option<PathBuf>,
    #[command(flatten)]
    writing: Writing,
}

pub(super) fn run(data: &Data, options: &Options) -> Outcome {
    let Options { ship, polygons, sheets, portrait, art, reading, into, writing } = options;
    let mut named = files_among([ship]);
    named.extend(into.clone().filter(|into| into.is_dir()));
    let catalogue = data.read(&named)?;
    let name = catalogue.resolve(ship)?;
    let ship =
        catalogue.definitions.ships.get(&name).ok_or(format!("the {name} is a vehicle, and has no art files"))?;
    let everything = !(polygons | sheets | portrait);
    let order = Remake {
        polygons: *polygons,
        sheets: *sheets || everything,
        portrait: *portrait || everything,
        art: art.clone(),
        nose: reading.nose,
        kind: reading.kind,
        plugin: into.clone(),
    };
    let remade = with_progress("Rendering", |progress| order.make(&catalogue, ship, progress))?;
    let written = writing.write(remade.change, &catalogue.layers)?;
    let done = match written.is_empty() {
        true => format!("Made the art of the {name} again, and it is just as it was."),
        false => format!("Made the art of the {name} again, in {}.", remade.folder.shown()),
    };
    Ok(Answer::new(Body::Lines(vec![done]), Basis::none().noting(remade.notes)).remarking(written))
}
