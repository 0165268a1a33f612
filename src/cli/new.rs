//! `shakedown new`: makes a ship from an artist's file, with the numbers of an existing ship.

use super::{
    Answer, Basis, Body, Data, Failure, Outcome,
    entrants::{blueprint, files_among},
    progress_bar, within,
    writing::Writing,
};
use crate::{
    model::prelude::*,
    tools::import::{Art, Kind, NewShip, Nose, Progress, Refusal},
};

#[derive(clap::Args)]
pub(super) struct Options {
    /// The new ship's name
    name: String,
    /// A .glb or .gltf model, one picture from above, or a finished sheet
    #[arg(long, value_name = "FILE")]
    art: PathBuf,
    /// The ship whose numbers, slots, era and shipyards it takes
    #[arg(long, value_name = "SHIP")]
    like: String,
    /// The plugin's folder, which is made if need be
    #[arg(long, value_name = "DIR")]
    into: PathBuf,
    /// Render a model to sheets, even for a game that reads models
    #[arg(long)]
    sprites: bool,
    #[command(flatten)]
    reading: Reading,
    /// The width of its picture, flames and all [default: that of --like, or of a finished sheet's frames]
    #[arg(long, value_name = "PIXELS", value_parser = within(limits::NEW_SIZE))]
    size: Option<u32>,
    /// The columns and rows of its sheet, such as 8x8 [default: those of --like, or of a finished sheet]
    #[arg(long, value_name = "CxR", value_parser = grid)]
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

fn grid(text: &str) -> Result<Grid, String> {
    let (columns, rows) = text.split_once(['x', 'X', '×']).ok_or("give columns and rows, such as 8x8")?;
    let count = within(1..=limits::FRAMES);
    let grid = Grid { columns: count(columns)?, rows: count(rows)? };
    if grid.frames() <= limits::FRAMES {
        Ok(grid)
    } else {
        Err(format!("a sheet has at most {} frames", limits::FRAMES))
    }
}

pub(super) fn run(data: &Data, options: &Options) -> Outcome {
    let Options { name, like, into, reading, .. } = options;
    let mut named = files_among(std::slice::from_ref(like));
    named.extend(into.is_dir().then(|| into.clone()));
    let catalogue = data.read(&named)?;
    let like = catalogue.resolve(like)?;
    let findings = blueprint(&catalogue, &like, &Fit::default(), Aids::NONE)?.findings.clone();
    if findings.iter().any(Diagnostic::is_error) {
        let refusal = format!("error: nothing was made, since the {like} has errors");
        return Ok(Answer::new(Body::Nothing, Basis::of_findings(findings)).remarking([refusal]));
    }
    let like = catalogue.definitions.ships.get(&like).ok_or(format!("the {like} is a vehicle, and not a ship"))?;
    let order = NewShip {
        name: name.clone(),
        art: Art::load(&options.art, reading.kind, options.grid)?,
        like: like.clone(),
        plugin: into.clone(),
        nose: reading.nose,
        size: options.size,
        grid: options.grid,
        sprites: options.sprites,
        overwrite: options.force,
    };
    let made = rendering(|progress| order.make(&catalogue, progress))?;
    let written = options.writing.write(made.change, &catalogue.layers)?;
    let basis = Basis::of_findings(findings).noting(order.art.notes.clone());
    Ok(Answer::new(Body::Lines(made.report), basis).remarking(written))
}

/// Runs `work` with a progress bar that counts the frames it renders.
pub(super) fn rendering<T>(work: impl FnOnce(Progress) -> T) -> T {
    let bar = progress_bar(0, "Rendering");
    work(&|frames| {
        bar.set_length(frames as u64);
        bar.inc(1);
    })
}

impl From<Refusal> for Failure {
    fn from(refusal: Refusal) -> Self {
        let advice = if matches!(refusal, Refusal::InTheWay(_)) { "; `--force` replaces it" } else { "" };
        Self::Input(format!("{refusal}{advice}"))
    }
}
