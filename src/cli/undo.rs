//! `shakedown undo`: takes back the latest change to a folder, or lists the changes.

use super::prelude::*;
use crate::{base::writer, tools::change::Undo};

#[derive(clap::Args)]
pub(super) struct Options {
    /// The plugin's folder, or something in it
    #[arg(value_name = "DIR", default_value = ".")]
    folder: PathBuf,
    /// List the changes that can be taken back, the latest first, and change nothing
    #[arg(long)]
    list: bool,
}

pub(super) fn run(Options { folder: given, list }: &Options) -> Outcome {
    if !given.exists() {
        return Err(format!("there is no folder {}", given.shown()).into());
    }
    let nearest = if given.is_dir() { given.clone() } else { given.with_file_name(".") };
    let mut candidates = [nearest.clone(), nearest.join("dat")].into_iter().chain(layers::root_around(given));
    let folder = candidates.find(|folder| folder.join(writer::RECORDS).exists()).unwrap_or(nearest);
    print_notes(&writer::recover(&folder));
    let none = format!("Shakedown has no record of a change to {}", folder.shown());

    if *list {
        let line = |undo: Undo| format!("{}: {}", undo.title(), undo.summary());
        let lines: Vec<String> = Undo::all(&folder).map(|undo| undo.map(line)).collect::<Result<_, _>>()?;
        let remark = lines.is_empty().then_some(none);
        return Ok(Answer::new(Body::Lines(lines), Basis::none()).remarking(remark));
    }
    let undo = Undo::latest(&folder).ok_or(format!("there is nothing to undo, since {none}"))?;
    let undo = undo.map_err(|why| format!("the latest change cannot be taken back: {why}"))?;
    undo.apply(&mut Layers::built_in())?;
    let file = |(file, is_restored): (PathBuf, bool)| {
        format!("{} {}", if is_restored { "Restored" } else { "Removed" }, file.shown())
    };
    let lines = undo.files().map(file).chain([format!("Took back {}: {}", undo.title(), undo.summary())]);
    Ok(Answer::new(Body::Lines(lines.collect()), Basis::none()))
}
