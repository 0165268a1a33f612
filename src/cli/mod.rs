//! The command line. This module owns printing and exit codes; each command has a file.

mod bench;
mod check;
mod compare;
mod dirtside;
mod list;
mod record;
mod sandbox;
mod simulate;
mod stats;

use std::{
    collections::BTreeMap,
    io::{self, Write},
    path::PathBuf,
    process::ExitCode,
    sync::Arc,
};

use clap::{Args, CommandFactory, Parser, Subcommand};
use serde::Serialize;

use crate::{
    blueprint::{Aids, Blueprint},
    catalogue::Catalogue,
    diagnostic::Diagnostic,
    dirtside::RuleTable,
    layers::Layers,
    naev::{Era, Fit},
};

/// A ship viewer and flight sandbox for people who design ships for Naev.
#[derive(Parser)]
#[command(version, subcommand_precedence_over_arg = true)]
struct Cli {
    #[command(flatten)]
    data: Data,
    #[command(flatten)]
    sandbox: sandbox::Options,
    #[command(subcommand)]
    command: Option<Command>,
}

#[derive(Subcommand)]
enum Command {
    /// List the ships that were found
    List(list::Options),
    /// Show a ship's fitted figures
    Stats(stats::Options),
    /// Fly cases from a JSON file, with no renderer
    Simulate(simulate::Options),
    /// Find mistakes, on the line where they are
    Check(check::Options),
    /// Show ships' figures side by side
    Compare(compare::Options),
    /// Measure a ship's handling and firepower
    Trials(stats::Subject),
    /// Render a flight to a picture or a clip, with no window
    Record(record::Options),
    /// Cost Dirtside II vehicles and armies
    Dirtside(dirtside::Options),
    /// Time frames with fleets of several sizes, in a window
    Bench(bench::Options),
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
}

#[derive(Args, Clone)]
#[command(next_help_heading = "Data")]
struct Data {
    /// A data root, a checkout, or a plugin folder or zip. Repeat it to lay each over the last
    #[arg(long, global = true, value_name = "DIR")]
    data: Vec<PathBuf>,
    /// One more file to read, with the root that it lies in
    #[arg(long, global = true, value_name = "FILE")]
    open: Vec<PathBuf>,
    /// Whose rules to use: 0.8, naikari, 0.9, 0.10, 0.11, 0.12, 0.13 or 0.14 [default: detected]
    #[arg(long, global = true)]
    era: Option<Era>,
    /// Dirtside house rules: a TOML file of the figures that differ
    #[arg(long, global = true, value_name = "FILE")]
    rules: Option<PathBuf>,
}

impl Data {
    /// The catalogue before any file is read, with the `named` files and folders on top.
    fn unread(&self, named: impl IntoIterator<Item = PathBuf>) -> Result<Catalogue, Failure> {
        let named: Vec<PathBuf> = self.open.iter().cloned().chain(named).collect();
        let mut catalogue = Catalogue::unread(Layers::open(&self.data, &named)?, self.era);
        if let Some(path) = &self.rules {
            catalogue.table = RuleTable::with_house_rules(path)?;
        }
        Ok(catalogue)
    }

    /// The catalogue, and the name of each of `ships`, which may be given as files.
    fn read(&self, ships: &[String]) -> Result<(Catalogue, Vec<String>), Failure> {
        let mut catalogue =
            self.unread(ships.iter().filter(|ship| Catalogue::names_a_file(ship)).map(PathBuf::from))?;
        catalogue.read_all();
        let names = ships.iter().map(|ship| catalogue.resolve(ship)).collect::<Result<_, _>>()?;
        Ok((catalogue, names))
    }

    /// The catalogue and name of each of `ships`. A name is looked for in `plain`, but each file has a catalogue
    /// of its own, since two may be versions of one ship.
    fn read_apart(&self, plain: &Arc<Catalogue>, ships: &[String]) -> Result<Vec<(Arc<Catalogue>, String)>, Failure> {
        let mut files = BTreeMap::new();
        for file in ships.iter().filter(|ship| Catalogue::names_a_file(ship)) {
            if !files.contains_key(file) {
                let (catalogue, mut names) = self.read(std::slice::from_ref(file))?;
                files.insert(file, (Arc::new(catalogue), names.remove(0)));
            }
        }

        let find = |ship: &String| {
            let look_in =
                |catalogue: &Arc<Catalogue>| catalogue.resolve_name(ship).map(|name| (catalogue.clone(), name));
            // A name may also be of a ship in the root that one of the files lies in.
            let beside_a_file = || files.values().find_map(|(catalogue, _)| look_in(catalogue).ok());
            files.get(ship).cloned().map_or_else(|| look_in(plain).or_else(|why| beside_a_file().ok_or(why)), Ok)
        };
        Ok(ships.iter().map(find).collect::<Result<_, _>>()?)
    }
}

enum Failure {
    /// The command was given wrongly.
    Usage(String),
    /// The input has errors, which this describes unless they have been shown already.
    Input(Option<String>),
}

impl From<String> for Failure {
    fn from(message: String) -> Self {
        Self::Input(Some(format!("error: {message}")))
    }
}

impl From<Diagnostic> for Failure {
    fn from(problem: Diagnostic) -> Self {
        Self::Input(Some(problem.render()))
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        error.to_string().into()
    }
}

type Outcome = Result<(), Failure>;

/// Runs the `shakedown` program on this process's arguments.
pub fn run() -> ExitCode {
    let Cli { data, sandbox, command } = Cli::parse();
    let outcome = match command {
        None => sandbox::run(&data, &sandbox),
        Some(Command::List(options)) => list::run(&data, &options),
        Some(Command::Stats(options)) => stats::run(&data, &options),
        Some(Command::Simulate(options)) => simulate::run(&data, &options),
        Some(Command::Check(options)) => check::run(&data, &options),
        Some(Command::Compare(options)) => compare::run(&data, &options),
        Some(Command::Trials(subject)) => stats::run_trials(&data, &subject),
        Some(Command::Record(options)) => record::run(&data, &options),
        Some(Command::Dirtside(options)) => dirtside::run(&data, &options),
        Some(Command::Bench(options)) => bench::run(&data, &options),
        Some(Command::Completions { shell }) => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "shakedown", &mut script);
            written(io::stdout().write_all(&script))
        }
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(Failure::Usage(message)) => {
            anstream::eprintln!("error: {message}");
            ExitCode::from(2)
        }
        Err(Failure::Input(message)) => {
            if let Some(message) = message {
                anstream::eprintln!("{message}");
            }
            ExitCode::FAILURE
        }
    }
}

/// A reader that stops early, as `head` does, changes neither what a command does nor its exit code.
fn written(outcome: io::Result<()>) -> Outcome {
    match outcome {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

fn print(text: impl std::fmt::Display) -> Outcome {
    written(writeln!(anstream::stdout(), "{text}"))
}

fn print_json(value: &impl Serialize) -> Outcome {
    written(writeln!(io::stdout(), "{}", serde_json::to_string_pretty(value).map_err(io::Error::other)?))
}

/// Columns of text. Those whose index is in `numeric` are set to the right.
fn table<Row: AsRef<[String]>>(rows: &[Row], numeric: impl std::ops::RangeBounds<usize>) -> String {
    let width = |column: usize| {
        rows.iter().filter_map(|row| row.as_ref().get(column)).map(|cell| cell.chars().count()).max().unwrap_or(0)
    };
    let widths: Vec<usize> = (0..rows.iter().map(|row| row.as_ref().len()).max().unwrap_or(0)).map(width).collect();
    let line = |row: &Row| {
        let pad = |(column, (cell, &width)): (usize, (&String, &usize))| {
            if numeric.contains(&column) { format!("{cell:>width$}") } else { format!("{cell:width$}") }
        };
        row.as_ref()
            .iter()
            .zip(&widths)
            .enumerate()
            .map(pad)
            .collect::<Vec<_>>()
            .join("  ")
            .trim_end()
            .replace(char::is_control, " ")
    };
    rows.iter().map(line).collect::<Vec<_>>().join("\n")
}

/// Shows `findings` beside a result, and fails if any is an error.
fn complain<'a>(findings: impl IntoIterator<Item = &'a Diagnostic>) -> Outcome {
    let errors = findings
        .into_iter()
        .inspect(|finding| anstream::eprintln!("{}\n", finding.render()))
        .filter(|finding| finding.is_error())
        .count();
    if errors > 0 { Err(Failure::Input(None)) } else { Ok(()) }
}

/// The blueprint of a name that the catalogue has resolved.
fn blueprint(catalogue: &Catalogue, name: &str, fit: &Fit, aids: Aids) -> Result<Arc<Blueprint>, Failure> {
    Ok(Arc::new(Blueprint::named(catalogue, name, fit, aids).ok_or_else(|| format!("there is no ship named {name}"))?))
}

/// A bar that shows only on a terminal.
fn progress_bar(length: usize, what: &'static str) -> indicatif::ProgressBar {
    let style =
        indicatif::ProgressStyle::with_template("{msg} {wide_bar} {pos}/{len} {eta}").expect("the template is valid");
    indicatif::ProgressBar::new(length as u64)
        .with_style(style)
        .with_message(what)
        .with_finish(indicatif::ProgressFinish::AndClear)
}

/// A parser for a number within `range`.
fn within<T: std::str::FromStr + PartialOrd + std::fmt::Display + Clone>(
    range: std::ops::RangeInclusive<T>,
) -> impl Fn(&str) -> Result<T, String> + Clone {
    move |text| {
        text.trim()
            .parse()
            .ok()
            .filter(|number| range.contains(number))
            .ok_or_else(|| format!("give a number from {} to {}", range.start(), range.end()))
    }
}
