//! `shakedown check`.

use std::{
    collections::{BTreeSet, HashMap},
    path::{Path, PathBuf},
};

use walkdir::WalkDir;

use super::{Data, Failure, Outcome, print, print_json, progress_bar, table};
use crate::{
    catalogue::Catalogue,
    diagnostic::{Code, Diagnostic, Origin, Severity, counted},
    layers::Layer,
};

#[derive(clap::Args)]
pub(super) struct Options {
    /// Files or folders to check, or a ship's name [default: every layer]
    #[arg(value_name = "PATH")]
    paths: Vec<PathBuf>,
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
    /// The same as --format json
    #[arg(long, conflicts_with = "format")]
    json: bool,
    /// Fail on warnings as well as errors
    #[arg(long)]
    deny_warnings: bool,
    /// Leave out the findings with this code
    #[arg(long, short = 'A', value_name = "CODE", value_delimiter = ',')]
    allow: Vec<Code>,
    /// List every code, and stop
    #[arg(long)]
    list_codes: bool,
}

#[derive(Clone, Copy, PartialEq, clap::ValueEnum)]
enum Format {
    Human,
    Json,
    /// Annotations for GitHub Actions
    Github,
}

pub(super) fn run(data: &Data, options: &Options) -> Outcome {
    if options.list_codes {
        return print(table(
            &Code::ALL
                .iter()
                .map(|code| [code.to_string(), code.severity().to_string(), code.why().to_owned()])
                .collect::<Vec<_>>(),
            0..0,
        ));
    }
    let is_name = |path: &&PathBuf| !path.exists() && path.extension().is_none() && path.components().count() == 1;
    let (names, paths): (Vec<&PathBuf>, Vec<&PathBuf>) = options.paths.iter().partition(is_name);
    let mut catalogue = data.unread(paths.iter().map(|path| (*path).clone()))?;
    paths.iter().try_for_each(|path| add_loose_files(&mut catalogue, path))?;
    catalogue.read_all();
    let mut ships = BTreeSet::new();
    for name in names {
        let name = catalogue
            .resolve_name(&name.to_string_lossy())
            .map_err(|why| format!("there is no file {}, and {why}", name.display()))?;
        ships.extend(catalogue.crafts().filter(|(known, _)| *known == name).map(|(_, origin)| origin.path.clone()));
    }
    let places: Vec<PathBuf> = paths.iter().filter_map(|path| path.canonicalize().ok()).collect();
    let is_named = |origin: &Origin| {
        let zip = || Some(catalogue.layers.at_height(origin.height)?.place.clone());
        let place = origin.disk.clone().or_else(zip).unwrap_or_default();
        ships.contains(&origin.path)
            || [place.canonicalize().unwrap_or_default(), place]
                .iter()
                .any(|place| places.iter().any(|named| place.starts_with(named)))
    };
    let bar = progress_bar(0, "Checking");
    let mut findings = catalogue.check_where(
        |origin| if options.paths.is_empty() { catalogue.lists(origin) } else { is_named(origin) },
        |files| {
            bar.set_length(files as u64);
            bar.inc(1);
        },
    );
    bar.finish_and_clear();
    let files = bar.position() as usize
        + findings.iter().filter(|finding| catalogue.broken.contains_key(&finding.at.origin().path)).count();
    findings.retain(|finding| !options.allow.contains(&finding.code));
    match if options.json { Format::Json } else { options.format } {
        Format::Json => print_json(&findings)?,
        Format::Github => findings.iter().try_for_each(|finding| print(finding.github_annotation()))?,
        Format::Human => print_for_people(&findings)?,
    }
    let [errors, warnings, notes] = [Severity::Error, Severity::Warning, Severity::Note]
        .map(|level| findings.iter().filter(|finding| finding.severity == level).count());

    let tally = [counted(errors, "error"), counted(warnings, "warning"), counted(notes, "note")].join(", ");
    eprintln!("Checked {} by the rules of {}: {tally}", counted(files, "file"), catalogue.era().game());
    if errors > 0 || (options.deny_warnings && warnings > 0) {
        Err(Failure::Input(None))
    } else if files == 0 {
        Err("there is no ship, outfit or vehicle file there to check".to_owned().into())
    } else {
        Ok(())
    }
}

/// A folder that is no data root may still hold ships or vehicles.
fn add_loose_files(catalogue: &mut Catalogue, folder: &Path) -> Result<(), Diagnostic> {
    let Some(place) = folder.canonicalize().ok().filter(|place| place.is_dir()) else { return Ok(()) };
    let covers = |layer: &Layer| {
        (layer.place.starts_with(&place) || place.starts_with(&layer.place))
            && layer.list("").any(crate::catalogue::DataFile::is_data)
    };
    if catalogue.layers.iter().skip(1).any(covers) {
        return Ok(());
    }
    let is_xml = |path: &PathBuf| path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("xml"));
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    entries.map(walkdir::DirEntry::into_path).filter(is_xml).try_for_each(|file| catalogue.layers.add(&file))
}

/// A note that many files share is shown once.
fn print_for_people(findings: &[Diagnostic]) -> Outcome {
    let mut repeats: HashMap<&str, usize> = HashMap::new();
    for note in findings.iter().filter(|finding| finding.code == Code::Deprecated) {
        *repeats.entry(&note.message).or_default() += 1;
    }
    for finding in findings {
        match repeats.get_mut(finding.message.as_str()).map(std::mem::take) {
            Some(0) => {}
            None | Some(1) => print(format!("{}\n", finding.render()))?,
            Some(count) => print(format!("{}\n   (and the same in {} more places)\n", finding.render(), count - 1))?,
        }
    }
    Ok(())
}
