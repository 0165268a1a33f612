//! `shakedown pack`: checks a plugin and zips it for publishing.

use super::{check::for_people, prelude::*};
use crate::tools::{
    change,
    manifest::provide_manifests,
    pack::{Film, Packing, Refusal},
};

#[cfg(feature = "engine")]
const FILM: Option<Film> = Some(crate::sandbox::film_showcase);
#[cfg(not(feature = "engine"))]
const FILM: Option<Film> = None;

#[derive(clap::Args)]
pub(super) struct Options {
    /// The plugin's folder
    #[arg(value_name = "DIR")]
    folder: PathBuf,
    /// The zip to write
    #[arg(short, long, value_name = "FILE.zip")]
    output: PathBuf,
    /// Also write a Markdown page with each ship's picture, figures and clip
    #[arg(long, value_name = "FILE.md")]
    page: Option<PathBuf>,
    /// Leave the clips out of that page, since each takes a while
    #[arg(long, requires = "page")]
    no_clips: bool,
    /// A file or folder in the plugin to pack although the game has no use for it
    #[arg(long, value_name = "PATH")]
    keep: Vec<PathBuf>,
    /// Pack what links lead to outside the plugin's folder
    #[arg(long)]
    follow_links: bool,
    /// First write a manifest into the folder, if it has none
    #[arg(long)]
    add_manifest: bool,
    /// Refuse on warnings as well as errors
    #[arg(long)]
    deny_warnings: bool,
}

pub(super) fn run(data: &Data, options: &Options) -> Outcome {
    let Options { folder, output, page, .. } = options;
    require_extension("output", Some(output), &["zip"])?;
    require_extension("page", page.as_ref(), &["md"])?;
    if !folder.is_dir() {
        return Err(format!("there is no folder {}", folder.shown()).into());
    }

    let named = std::slice::from_ref(folder);
    let mut notes = Vec::new();
    if options.add_manifest && !Manifest::is_in(folder) {
        let name = folder.canonical()?.file_name().unwrap_or_default().display().to_string();
        let (mut catalogue, mut change) = (data.read(named)?, Change::new("Add a manifest"));
        provide_manifests(&mut change, &catalogue.layers, folder, &name, catalogue.era(), DEFAULT_PRIORITY)?;
        if change.is_empty() {
            let folder = folder.shown();
            return Err(format!("{folder} holds a whole game's data, or its `VERSION`, and so is no plugin").into());
        }
        change.write(&mut catalogue.layers)?;
        notes.push("the manifest is new, so look over its author, version and description".to_owned());
    }
    if page.is_some() && !options.no_clips && FILM.is_none() {
        notes.push("this is the light build of Shakedown, which cannot draw, so the page has no clips".to_owned());
    }

    let packing = Packing {
        folder: folder.clone(),
        zip: output.clone(),
        page: page.clone(),
        film: FILM.filter(|_| !options.no_clips),
        keep: options.keep.clone(),
        follows_links: options.follow_links,
        denies_warnings: options.deny_warnings,
    };
    let spinner = indicatif::ProgressBar::new_spinner().with_finish(indicatif::ProgressFinish::AndClear);
    let packed = match packing.run(data.layers(named)?, data.choices(&[])?, |stage| spinner.set_message(stage)) {
        Ok(packed) => packed,
        Err(Refusal::Unwritten(why @ (change::Refusal::IsInput(_) | change::Refusal::IsData(_)))) => {
            return Err(why.into());
        }
        Err(refusal) => return refuse(&refusal, notes),
    };
    let left_out = packed.left_out.iter().map(|stray| format!("Left out {stray}"));
    let zip = format!("Wrote {}: {}", output.shown(), packed.summary());
    let page = page.iter().map(|page| format!("Wrote {}", page.shown()));
    let basis = Basis::none().noting(notes).noting(packed.notes);
    let answer = Answer::new(Body::Rendered(for_people(&packed.warnings, false)), basis);
    Ok(answer.remarking(left_out.chain(page).chain([zip])))
}

/// Reports why nothing was packed, with the flag that would get past it.
fn refuse(refusal: &Refusal, notes: Vec<String>) -> Outcome {
    let (findings, advice): (&[Diagnostic], _) = match refusal {
        Refusal::Mistakes(findings) => (findings, ""),
        Refusal::NoManifest(_) => (&[], "; `--add-manifest` writes one"),
        Refusal::OutwardLink { .. } => (&[], "; `--follow-links` packs what it leads to"),
        Refusal::Incomplete(findings) => (findings, "; `--keep PATH` packs a file that is left out"),
        _ => (&[], ""),
    };
    let answer = Answer::new(Body::Rendered(for_people(findings, false)), Basis::none().noting(notes));
    Ok(answer.remarking([format!("error: not packed: {refusal}{advice}")]).failing_if(true))
}
