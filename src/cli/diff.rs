//! `shakedown diff`: what differs between two versions of a plugin or of a game's data.

use super::prelude::*;
use crate::{
    data::layers::Version,
    tools::difference::{Side, Versions},
};

#[derive(clap::Args)]
pub(super) struct Options {
    /// The earlier version: a folder, a zip or a git revision
    old: PathBuf,
    /// The later version, likewise
    new: PathBuf,
    /// The folder whose git revisions are meant [default: whichever version is a folder, or else this one]
    #[arg(long = "in", value_name = "DIR")]
    folder: Option<PathBuf>,
    /// The game, or another plugin, that the earlier version lies over, in place of the one in --data
    #[arg(long, value_name = "DIR")]
    old_data: Vec<PathBuf>,
    #[arg(long)]
    json: bool,
}

pub(super) fn run(data: &Data, options: &Options) -> Outcome {
    let Options { old, new, folder, old_data, json } = options;
    let folder = folder.as_deref().or([new, old].into_iter().map(PathBuf::as_path).find(|path| path.is_dir()));
    let folder = folder.unwrap_or(Path::new("."));
    let [old, new] = [old, new].map(|given| Version::named(given, folder));
    let opened = if let Version::Files(path) = &new { path } else { folder };
    if opened.is_file() && !user_files::has_extension(opened, &["zip"]) {
        return Err(Failure::Usage(format!(
            "{} is not a folder or a zip; `compare` takes the files of ships",
            opened.shown()
        )));
    }
    let (catalogue, place) = (data.read(&[opened.to_owned()])?, storage::resolved(opened));
    if catalogue.layers.opened_at(&place).next().is_none() {
        return Err(format!("{} is not the top folder of a plugin or a game", opened.shown()).into());
    }
    let old = Side::instead(&catalogue, &place, Some(&old), old_data)?;
    let new = match new {
        Version::Files(_) => Side::at(catalogue, &place),
        revision => Side::instead(&catalogue, &place, Some(&revision), &[])?,
    };

    if let Some(why) = new.emptiness() {
        return Err(format!("{why}; for a plugin in a part of a repository, name its folder with `--in`").into());
    }
    let difference = Versions::new(&old, &new).difference();
    let mismatch = old.mismatch().map(|why| format!("{why}; name its own game with `--old-data`"));
    let basis = Basis::of_findings(old.unreadable().chain(new.unreadable()).cloned());
    let body =
        if *json { Body::json(difference.json()) } else { Body::Text(difference.markdown().trim_end().to_owned()) };
    Ok(Answer::new(body, basis.noting(mismatch).noting(new.mismatch()).noting(old.emptiness())))
}
