//! `shakedown check`: finds mistakes in the files, and makes or shows their fixes.

use std::str::FromStr;

use walkdir::WalkDir;

use super::prelude::*;
use crate::tools::{
    check::{chart_files, check_where, grouped, script_files, shader_files},
    fix::{Mended, bar_to_fix},
    names::stale_fits,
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
    /// Show every repeat of a finding, and not just the first and a count
    #[arg(long)]
    all: bool,
    /// Make the safe fixes, and then report what is left
    #[arg(long)]
    fix: bool,
    /// Make these suggestions too: those with a code, those at FILE:LINE, or `all`
    #[arg(long, value_name = "WHICH", value_parser = Accepted::parse)]
    accept: Vec<Accepted>,
    /// Show those fixes as a diff, and change nothing
    #[arg(long, conflicts_with_all = ["format", "json"])]
    diff: bool,
    /// List every code, and stop
    #[arg(long)]
    list_codes: bool,
    #[command(flatten)]
    writing: Writing,
}

/// The suggestions that one `--accept` chooses.
#[derive(Clone)]
enum Accepted {
    All,
    Code(Code),
    /// A file, or the end of its path, and a line in it.
    Place(PathBuf, usize),
}

impl Accepted {
    fn parse(text: &str) -> Result<Self, <Code as FromStr>::Err> {
        match text.rsplit_once(':').and_then(|(file, line)| Some((file, line.parse().ok()?))) {
            Some((file, line)) => Ok(Self::Place(file.into(), line)),
            None if text.trim().eq_ignore_ascii_case("all") => Ok(Self::All),
            None => text.parse().map(Self::Code),
        }
    }

    fn covers(&self, finding: &Diagnostic) -> bool {
        match self {
            Self::All => true,
            Self::Code(code) => finding.code == *code,
            Self::Place(_, line) if finding.line() != *line => false,
            Self::Place(file, _) if file.exists() => {
                storage::resolved(finding.file().as_ref()) == storage::resolved(file)
            }
            Self::Place(file, _) => Path::new(finding.file()).ends_with(file),
        }
    }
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
        let row = |code: &Code| [code.to_string(), code.severity().to_string(), code.why().to_owned()];
        let rows: Vec<_> = Code::ALL.iter().map(row).collect();
        return Ok(Answer::new(Body::Text(table(&rows, 0..0)), Basis::none()));
    }
    let mends = options.fix || options.diff || !options.accept.is_empty();
    let mut survey = Survey::of_all(data, options, mends)?;
    let mut remarks = std::mem::take(&mut survey.failures);
    let matches_nothing =
        |choice: &&Accepted| !survey.findings.iter().any(|finding| finding.fix.is_some() && choice.covers(finding));
    remarks.extend(options.accept.iter().filter(matches_nothing).filter_map(|choice| match choice {
        Accepted::All => None,
        Accepted::Code(code) => Some(format!("There is no suggestion for `{code}` to accept")),
        Accepted::Place(file, line) => Some(format!("There is no suggestion at {}:{line} to accept", file.shown())),
    }));
    let changes = format!("{} in {}", counted(survey.fixes, "finding"), counted(survey.change.files().len(), "file"));
    for (why, count) in survey.barred.iter().filter(|_| mends) {
        remarks.push(format!("{} left unfixed, since the file is {why}", counted(*count, "finding")));
    }
    if options.diff {
        let fails = survey.findings.iter().any(|finding| options.fails_on(finding));
        remarks.push(format!("`--fix` would mend {changes}"));
        let others = offers(survey.findings.iter().filter(|finding| !options.makes(finding)));
        remarks.extend(others.map(|offers| format!("Besides, {offers}")));
        return Ok(Answer::new(Body::Diff(survey.change.diff()), Basis::none()).remarking(remarks).failing_if(fails));
    } else if mends {
        options.writing.write(survey.change, &survey.layers)?;
        remarks.push(format!("Fixed {changes}"));
        survey = Survey::of_all(data, options, false)?;
    }
    let Survey { mut findings, files, era, .. } = survey;
    let [errors, warnings, notes] = [Severity::Error, Severity::Warning, Severity::Note]
        .map(|level| findings.iter().filter(|finding| finding.severity == level).count());

    let tally = [counted(errors, "error"), counted(warnings, "warning"), counted(notes, "note")].join(", ");
    let rules = era.map(|era| format!(" by the rules of {}", era.game())).unwrap_or_default();
    let fixable = offers(findings.iter()).map(|offers| format!("; {offers}")).unwrap_or_default();
    remarks.push(format!("Checked {}{rules}: {tally}{fixable}", counted(files.len(), "file")));
    if files.is_empty() && errors == 0 {
        remarks.push("error: there is no ship, outfit or vehicle file there to check".to_owned());
    }
    let fails = findings.iter().any(|finding| options.fails_on(finding)) || files.is_empty();
    let format = if options.json { Format::Json } else { options.format };
    if format != Format::Json {
        findings.sort_by_key(|finding| finding.severity);
    }
    let body = match format {
        Format::Json => Body::json(findings),
        Format::Github => Body::Rendered(findings.iter().map(|finding| finding.github_annotation() + "\n").collect()),
        Format::Human => Body::Rendered(for_people(&findings, options.all)),
    };
    Ok(Answer::new(body, Basis::none()).remarking(remarks).failing_if(fails))
}

/// A remark on how many of `findings` have a safe fix and how many a suggestion, if any do.
fn offers<'a>(findings: impl Iterator<Item = &'a Diagnostic> + Clone) -> Option<String> {
    let safe = findings.clone().filter(|finding| finding.safe_fix().is_some()).count();
    let suggested = findings.filter(|finding| finding.suggestion().is_some()).count();
    let offers = [
        (safe > 0).then(|| format!("{safe} can be fixed with `--fix`, which `--diff` shows")),
        (suggested > 0).then(|| format!("{} can be made with `--accept`", counted(suggested, "suggestion"))),
    ];
    Some(offers.into_iter().flatten().collect::<Vec<_>>().join("; ")).filter(|offers| !offers.is_empty())
}

impl Options {
    /// Whether the fix of `finding` is one that was asked for.
    fn makes(&self, finding: &Diagnostic) -> bool {
        let is_chosen = finding.safe_fix().is_some() || self.accept.iter().any(|choice| choice.covers(finding));
        is_chosen && !self.allow.contains(&finding.code)
    }

    fn fails_on(&self, finding: &Diagnostic) -> bool {
        finding.is_error() || (self.deny_warnings && finding.severity == Severity::Warning)
    }
}

/// The result of checking some paths, laid over the data together.
struct Survey {
    findings: Vec<Diagnostic>,
    files: BTreeSet<String>,
    /// The era that the files were checked by, or `None` if they are all Dirtside's.
    era: Option<Era>,
    /// The paths with a file that another layer covers.
    covered: Vec<PathBuf>,
    /// The files as they would be once mended, and how many fixes that takes.
    change: Change,
    fixes: usize,
    /// Why a fix that was asked for could not be made.
    failures: Vec<String>,
    /// How many findings have a fix in a file that is not the user's to change, by the reason.
    barred: BTreeMap<Foreign, usize>,
    layers: Layers,
}

impl Survey {
    fn of_all(data: &Data, options: &Options, mends: bool) -> Result<Self, Failure> {
        // A manifest stands for its plugin.
        let whole = |path: &PathBuf| match path.parent() {
            Some(folder) if Manifest::is_at(path) => Path::new(".").join(folder),
            _ => path.clone(),
        };
        let mut survey = Self::of(data, &options.paths.iter().map(whole).collect::<Vec<_>>(), options, mends)?;
        // Where two paths have the same file, the layers show only the last, so the other path is checked again alone.
        for path in std::mem::take(&mut survey.covered) {
            let alone = Self::of(data, &[path], options, mends)?;

            survey.fixes += alone.fixes;
            survey.change.extend(alone.change);
            survey.failures.extend(alone.failures);
            survey.findings.extend(alone.findings);
            survey.files.extend(alone.files);
        }
        tidy(&mut survey.findings);
        Ok(survey)
    }

    /// Checks the `given` paths and ships' names, or with none every layer.
    fn of(data: &Data, given: &[PathBuf], options: &Options, mends: bool) -> Result<Self, Failure> {
        let is_name = |path: &PathBuf| !path.exists() && path.extension().is_none() && path.components().count() == 1;
        let (names, paths): (Vec<PathBuf>, Vec<PathBuf>) = given.iter().cloned().partition(is_name);
        let mut layers = data.layers(&paths)?;
        for path in &paths {
            add_loose_files(&mut layers, path)?;
        }
        let catalogue = Catalogue::read(layers, data.choices(&[])?);
        let mut ships = BTreeSet::new();
        for name in names {
            let unknown = |why| format!("there is no file {}, and {why}", name.shown());
            let name = catalogue.resolve_name(&name.to_string_lossy()).map_err(unknown)?;
            ships.extend(catalogue.crafts().filter(|(known, _)| *known == name).map(|(_, origin)| origin.path.clone()));
        }
        let places: Vec<PathBuf> = paths.iter().filter_map(|path| path.canonical().ok()).collect();
        let is_wanted = |origin: &Origin| {
            if given.is_empty() {
                return catalogue.lists(origin);
            }
            let zip = || Some(catalogue.layers.at_index(origin.layer_index)?.place.clone());
            let place = origin.disk.clone().or_else(zip).unwrap_or_default();
            let lies_within = |place: &Path| places.iter().any(|named| place.starts_with(named));
            ships.contains(&origin.path)
                || lies_within(&place)
                || place.canonical().is_ok_and(|place| lies_within(&place))
        };
        let mut findings = with_progress("Checking", |progress| check_where(&catalogue, is_wanted, progress));
        findings
            .extend(user_files::config_folder().iter().flat_map(|config| stale_fits(&catalogue, config, is_wanted)));
        findings.retain(|finding| !options.allow.contains(&finding.code));
        let mut barred = BTreeMap::new();
        for finding in findings.iter_mut().filter(|finding| finding.fix.is_some()) {
            let (bar, is_wanted) = (bar_to_fix(&catalogue, finding), is_wanted(finding.at.origin()));
            if let Some(why) = bar.filter(|_| is_wanted && options.makes(finding)) {
                *barred.entry(why).or_default() += 1;
            }
            finding.fix.take_if(|_| bar.is_some() || !is_wanted);
        }
        let mended = if mends { Mended::all(&catalogue, &findings, |it| options.makes(it)) } else { Mended::default() };
        let read: Vec<_> = catalogue.files().filter(|file| is_wanted(&file.source.origin)).collect();
        let unread =
            catalogue.readings.broken.values().map(|problem| problem.at.origin()).filter(|origin| is_wanted(origin));
        let files = read.iter().map(|file| &file.source.origin).chain(unread).map(|origin| origin.display.clone());
        let mut files: BTreeSet<String> =
            files.chain(script_files(&catalogue).filter(is_wanted).map(|origin| origin.display)).collect();
        // A game has thousands of planets, which would hide how many of its ships and outfits were checked.
        let is_counted =
            |origin: &Origin| is_wanted(origin) && (catalogue.layers.is_plugins(origin) || read.is_empty());
        files.extend(
            chart_files(&catalogue).chain(shader_files(&catalogue)).filter(is_counted).map(|origin| origin.display),
        );
        // A plugin may hold nothing that Shakedown reads but its manifest.
        if files.is_empty() {
            let manifests = catalogue.layers.iter().flat_map(|layer| {
                Manifest::FILES.into_iter().filter(|path| layer.has(path)).map(|path| layer.origin(path, 0))
            });
            files.extend(manifests.filter(is_wanted).map(|origin| origin.display));
        }

        Ok(Self {
            files,
            era: read.iter().any(|file| !file.definitions.is_empty()).then(|| catalogue.era()),
            covered: if given.len() > 1 { covered(&catalogue, paths) } else { Vec::new() },
            findings,
            change: mended.change(&catalogue),
            fixes: mended.fixes,
            failures: mended.failures,
            barred,
            layers: catalogue.layers.clone(),
        })
    }
}

/// Those of `paths` with a data file that another layer covers.
fn covered(catalogue: &Catalogue, mut paths: Vec<PathBuf>) -> Vec<PathBuf> {
    let hidden: Vec<PathBuf> =
        catalogue.layers.covered().filter(|(path, _)| DataFile::is_data(path)).map(|(_, place)| place).collect();
    paths.retain(|path| path.canonical().is_ok_and(|place| hidden.iter().any(|file| file.starts_with(&place))));
    paths
}

/// Adds each XML file of a `folder` that is not a data root, since it may still hold ships or vehicles.
pub(super) fn add_loose_files(layers: &mut Layers, folder: &Path) -> Result<(), Diagnostic> {
    let Some(place) = folder.canonical().ok().filter(|place| place.is_dir()) else { return Ok(()) };
    let covers = |layer: &Layer| {
        (layer.place.starts_with(&place) || place.starts_with(&layer.place))
            && (Manifest::is_in(&layer.place) || layer.list("").any(DataFile::is_data))
    };
    if layers.iter().skip(1).any(covers) {
        return Ok(());
    }
    let is_xml = |path: &PathBuf| user_files::has_extension(path, &["xml"]);
    let entries = WalkDir::new(folder).sort_by_file_name().into_iter().flatten();
    entries.map(walkdir::DirEntry::into_path).filter(is_xml).try_for_each(|file| layers.add(&file))
}

/// Renders findings for a terminal. Unless `all` are wanted, repeats are shown as a count and the first few places.
pub(super) fn for_people(findings: &[Diagnostic], all: bool) -> String {
    const PLACES: usize = 3;
    let groups = if all { findings.iter().map(|finding| vec![finding]).collect() } else { grouped(findings) };
    let show = |group: &Vec<&Diagnostic>| {
        let (first, others) = (group[0].render(), &group[1..]);
        if others.is_empty() {
            return format!("{first}\n\n");
        }
        let places: String = others.iter().take(PLACES).map(|finding| format!("    {finding}\n")).collect();
        let (more, total) = (others.len(), group.len());
        format!("{first}\n  and {more} more like it, of {total} in all; `--all` shows each:\n{places}\n")
    };
    groups.iter().map(show).collect()
}
