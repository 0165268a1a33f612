//! The command line, with a file for each command. Those that need Bevy are built only with the `engine` feature.

mod answer;
#[cfg(feature = "engine")]
mod bench;
mod check;
mod compare;
mod data;
mod diff;
mod dirtside;
#[cfg(feature = "engine")]
mod duel;
mod entrants;
mod equip;
mod layout;
#[cfg(feature = "engine")]
mod line_up;
mod list;
mod lsp;
mod manual;
mod names;
mod new;
mod outfits;
mod pack;
mod prelude;
#[cfg(feature = "engine")]
mod record;
mod remake;
#[cfg(feature = "engine")]
mod sandbox;
#[cfg(feature = "engine")]
mod simulate;
mod stats;
#[cfg(feature = "engine")]
mod trials;
mod undo;
mod upgrade;
mod values;
#[cfg(not(feature = "engine"))]
mod without_engine;
mod writing;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};
use prelude::*;
#[cfg(not(feature = "engine"))]
use without_engine::{
    self as bench, self as duel, self as line_up, self as record, self as sandbox, self as simulate, self as trials,
};

use crate::data::naev::reference_page;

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
    /// Show a ship's fitted figures, or an outfit's own
    Stats(stats::Options),
    /// Fly cases from a JSON file, with no renderer
    Simulate(simulate::Options),
    /// Make a ship from a model, a picture or a sheet, or as a variant of another
    New(new::Options),
    /// Make a ship's collision polygons, sheets or portrait again
    Remake(remake::Options),
    /// Rename a ship, an outfit or the like, and all that refers to it
    Rename(names::RenameOptions),
    /// List what refers to a ship, an outfit or the like, and where it is sold
    Uses(names::UsesOptions),
    /// Put a ship or an outfit on sale wherever another is
    Sell(names::SellOptions),
    /// Say what differs between two versions of a plugin or a game, as release notes
    Diff(diff::Options),
    /// Find mistakes, on the line where they are
    Check(check::Options),
    /// Rewrite a plugin for a later game
    Upgrade(upgrade::Options),
    /// Take back the latest change that Shakedown made to a plugin
    Undo(undo::Options),
    /// Check a plugin, and zip it for publishing
    Pack(pack::Options),
    /// Show the figures of ships, or of outfits, side by side
    Compare(compare::Options),
    /// Give outfits the numbers in a table from a spreadsheet
    Retune(outfits::RetuneOptions),
    /// Fit a ship as the game would, or as a player could for a budget
    Equip(equip::Options),
    /// Measure a ship's handling and firepower
    Trials(trials::Options),
    /// Fight bouts between two sides, and give the win rate
    Duel(duel::Options),
    /// Render a flight to a picture or a clip, with no window
    Record(record::Options),
    /// Cost Dirtside II vehicles and armies
    Dirtside(dirtside::Options),
    /// Time frames with fleets of several sizes, in a window
    Bench(bench::Options),
    /// Serve findings, completion and more to an editor, as a language server
    Lsp(lsp::Options),
    /// Print every element and attribute that the game reads, as Markdown
    Reference,
    /// Print a completion script for a shell
    Completions { shell: clap_complete::Shell },
    /// Write a manual page for each command
    Manual {
        /// The folder to write them in
        folder: PathBuf,
    },
}

/// Runs the `shakedown` program on this process's arguments.
pub fn run() -> ExitCode {
    let Cli { data, sandbox, command } = Cli::parse();
    #[cfg(feature = "engine")]
    if matches!(command, None | Some(Command::Record(_) | Command::Bench(_) | Command::Compare(_))) {
        crate::engine::environment::prepare(matches!(command, None | Some(Command::Bench(_))));
    }
    answer::deliver(match command {
        None => sandbox::run(&data, &sandbox),
        Some(Command::List(options)) => list::run(&data, &options),
        Some(Command::Stats(options)) => stats::run(&data, &options),
        Some(Command::Simulate(options)) => simulate::run(&data, &options),
        Some(Command::New(options)) => new::run(&data, &options),
        Some(Command::Remake(options)) => remake::run(&data, &options),
        Some(Command::Rename(options)) => names::rename(&data, &options),
        Some(Command::Uses(options)) => names::uses(&data, &options),
        Some(Command::Sell(options)) => names::sell(&data, &options),
        Some(Command::Diff(options)) => diff::run(&data, &options),
        Some(Command::Check(options)) => check::run(&data, &options),
        Some(Command::Upgrade(options)) => upgrade::run(&data, &options),
        Some(Command::Undo(options)) => undo::run(&options),
        Some(Command::Pack(options)) => pack::run(&data, &options),
        Some(Command::Compare(options)) => compare::run(&data, &options),
        Some(Command::Retune(options)) => outfits::retune(&data, &options),
        Some(Command::Equip(options)) => equip::run(&data, &options),
        Some(Command::Trials(options)) => trials::run(&data, &options),
        Some(Command::Duel(options)) => duel::run(&data, &options),
        Some(Command::Record(options)) => record::run(&data, &options),
        Some(Command::Dirtside(options)) => dirtside::run(&data, &options),
        Some(Command::Bench(options)) => bench::run(&data, &options),
        Some(Command::Lsp(_)) => lsp::run(&data),
        Some(Command::Reference) => Ok(Answer::new(Body::Rendered(reference_page()), Basis::none())),
        Some(Command::Manual { folder }) => manual::pages(Cli::command(), &folder),
        Some(Command::Completions { shell }) => manual::completions(Cli::command(), shell),
    })
}
