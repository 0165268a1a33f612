//! `shakedown new`: makes a ship from an artist's file with the numbers of an existing ship, or a variant of one.

use super::prelude::*;
use crate::tools::import::{Art, Kind, NewShip, NewVariant, Nose, Refusal};

#[derive(clap::Args)]
pub(super) struct Options {
    /// The new ship's name
    name: String,
    /// A .glb or .gltf model, one picture from above, or a finished sheet
    #[arg(long, value_name = "FILE", required_unless_present = "variant_of")]
    art: Option<PathBuf>,
    /// The ship whose numbers, slots, era and shipyards it takes
    #[arg(long, value_name = "SHIP", required_unless_present = "variant_of")]
    like: Option<String>,
    /// In place of --like, the ship that it is a variant of. It inherits from that where the era allows
    #[arg(long, value_name = "SHIP", conflicts_with = "like")]
    variant_of: Option<String>,
    /// The plugin's folder, which is made if need be
    #[arg(long, value_name = "DIR")]
    into: PathBuf,
    /// Render a model to sheets, even for a game that reads models
    #[arg(long, requires = "art")]
    sprites: bool,
    #[command(flatten)]
    reading: Reading,
    /// The width of its picture, flames and all [default: that of --like, or of a finished sheet's frames]
    #[arg(long, value_name = "PIXELS", value_parser = within(limits::NEW_SIZE), requires = "art")]
    size: Option<u32>,
    /// The columns and rows of its sheet, such as 8x8 [default: those of --like, or of a finished sheet]
    #[arg(long, value_name = "CxR", value_parser = super::values::grid, requires = "art")]
    grid: Option<Grid>,
    /// Replace a ship of this name in the plugin, and any file in the way
    #[arg(long, visible_alias = "overwrite")]
    force: bool,
    #[command(flatten)]
    writing: Writing,
}

/// The options that say how to read an artist's file, which `remake` shares.
#[derive(clap::Args)]
pub(super) struct Reading {
    /// Which way the nose points, as seen from above [default: down for a model, right for a sheet, guessed for a
    /// picture]
    #[arg(long, value_name = "WAY", allow_hyphen_values = true, ignore_case = true)]
    pub nose: Option<Nose>,
    /// What an image holds [default: detected]
    #[arg(long)]
    pub kind: Option<Kind>,
}

pub(super) fn run(data: &Data, options: &Options) -> Outcome {
    let Options { name, into, reading, .. } = options;
    let like = options.like.as_ref().or(options.variant_of.as_ref()).expect("clap requires one");
    let mut named = files_among([like]);
    named.extend(into.is_dir().then(|| into.clone()));
    let catalogue = data.read(&named)?;
    let like = catalogue.resolve(like)?;
    let findings = blueprint(&catalogue, &like, &Fit::default(), Aids::NONE)?.findings.clone();
    if findings.iter().any(Diagnostic::is_error) {
        let refusal = format!("error: nothing was made, since the {like} has errors");
        return Ok(Answer::new(Body::Nothing, Basis::of_findings(findings)).remarking([refusal]));
    }
    let like = catalogue.definitions.ships.get(&like).ok_or(format!("the {like} is a vehicle, and not a ship"))?;
    let art = options.art.as_deref().map(|art| Art::load(art, reading.kind, options.grid)).transpose()?;
    let made = match art.clone() {
        None => {
            NewVariant { name, parent: like, plugin: into, is_sold: true, overwrite: options.force }.make(&catalogue)
        }
        Some(art) => {
            let order = NewShip {
                name: name.clone(),
                art,
                like: like.clone(),
                is_variant: options.variant_of.is_some(),
                plugin: into.clone(),
                nose: reading.nose,
                size: options.size,
                grid: options.grid,
                sprites: options.sprites,
                overwrite: options.force,
            };
            with_progress("Rendering", |progress| order.make(&catalogue, progress))
        }
    };
    let made = match made {
        Err(Refusal::InTheWay(what)) => return Err(format!("{what}; `--force` replaces it").into()),
        made => made?,
    };
    let written = options.writing.write(made.change, &catalogue.layers)?;
    let basis = Basis::of_findings(findings).noting(art.iter().flat_map(|art| art.notes.clone()));
    Ok(Answer::new(Body::Lines(made.report), basis).remarking(written))
}
