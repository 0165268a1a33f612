//! Exports clips, line-ups and pages of record cards to the output folder.
//!
//! Pictures are rendered by another run of this program. A second renderer in this process would share the window's
//! task pools and graphics driver, and would end when the window closed. The run's exit status and its file say how
//! it went. Its stderr is only shown to the user, whole.

use std::{
    collections::BTreeSet,
    ffi::OsString,
    fs, io,
    path::{self, PathBuf},
    process::{Command, ExitStatus, Stdio},
};

use super::{AnyError, ClipSettings, Job, SandboxSystems, Workspace, prelude::*};
use crate::{
    base::{
        diagnostic::quoted,
        limits, storage,
        writer::own::{NewName, Scratch},
    },
    data::layers::Role,
    engine::{
        hud::Overlays,
        sim::{Pace, Playback},
    },
    model::demo::Demo,
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Export>().init_resource::<Exports>().add_systems(Update, serve.in_set(SandboxSystems));
}

#[derive(Message)]
pub(crate) enum Export {
    /// A clip of the demo in this file. With no file, of the demo being replayed, or else of a showcase.
    Clip(Option<PathBuf>),
    /// A picture of these ships, to one scale.
    LineUp(Vec<String>),
    /// A page of record cards, to print from a browser.
    Cards { name: String, html: String },
    /// Opens the last page of cards in the browser.
    OpenCards,
}

#[derive(Resource, Default)]
pub(crate) struct Exports {
    /// The last page of cards that was saved.
    pub cards: Option<PathBuf>,
    running: Vec<(Job<io::Result<ExitStatus>>, NewName, Scratch)>,
}

impl Exports {
    pub fn is_busy(&self) -> bool {
        !self.running.is_empty()
    }

    /// Runs `command` on the data as the window has it, to render `ships` into `output`.
    fn start(
        &mut self,
        mut command: Command,
        scratch: Scratch,
        output: NewName,
        ships: &[String],
        workspace: &mut Workspace,
    ) -> io::Result<()> {
        let catalogue = &workspace.catalogue;
        command.arg(&output.path).args(data_arguments(catalogue));
        // The window differs from the disk where a file has unsaved edits, or is broken and has its last good version.
        let paths: BTreeSet<&String> =
            catalogue.layers.unsaved_paths().chain(catalogue.readings.broken.keys()).collect();
        for (number, (path, file)) in paths.into_iter().filter_map(|it| Some((it, catalogue.file(it)?))).enumerate() {
            command.arg("--draft").arg(path).arg(scratch.holding(&number.to_string(), &file.source.encode())?);
        }
        let (mut process, mut job) = (command.arg("--").args(ships).spawn()?, Job::default());
        job.start(move |_| process.wait());
        workspace.notices.say(format!("Exporting {}", output.path.shown()));
        self.running.push((job, output, scratch));
        Ok(())
    }
}

fn serve(
    mut requests: MessageReader<Export>,
    mut exports: ResMut<Exports>,
    mut workspace: Workspace,
    (playback, pace, overlays): (Res<Playback>, Res<Pace>, Res<Overlays>),
) {
    let mut answer = |request: &Export| -> Result<(), AnyError> {
        match request {
            Export::Clip(saved) => {
                let (flag, demo) = match (saved, &*playback) {
                    (Some(saved), _) => ("--demo", Demo::load(saved)?),
                    (_, Playback::Playing(demo)) => ("--demo", demo.clone()),
                    _ => ("--scene", Demo::new(workspace.stage.scene().clone(), None)),
                };
                let (mut command, scratch) = this_program()?;
                let file = scratch.holding("demo.toml", demo.text().as_bytes())?;
                command.args(["record", "--time-mod", &format!("{:?}", pace.rule).to_lowercase(), flag]).arg(file);
                let ClipSettings { format, size: [width, height], fps, hud, title } = workspace.settings.clip;
                command.args(["--size", &format!("{width}x{height}"), "--fps", &fps.to_string()]);
                let flags = [(overlays.mounts, "--mounts"), (hud, "--hud"), (title, "--title"), (true, "--output")];
                command.args(flags.into_iter().filter_map(|(is_on, flag)| is_on.then_some(flag)));
                let output = workspace.settings.new_output(&demo.scene.ship, &format.extension())?;
                exports.start(command, scratch, output, &[demo.scene.ship], &mut workspace)?;
            }
            Export::LineUp(ships) => {
                let (mut command, scratch) = this_program()?;
                command.args(["compare", "--line-up"]);
                exports.start(
                    command,
                    scratch,
                    workspace.settings.new_output("line-up", "png")?,
                    ships,
                    &mut workspace,
                )?;
            }
            Export::Cards { name, html } => {
                exports.cards = workspace.write_output(name, "html", Ok(html.clone().into())).or(exports.cards.take());
            }
            Export::OpenCards => {
                exports.cards.iter().try_for_each(|page| open::that_detached(path::absolute(page)?))?
            }
        }
        Ok(())
    };
    let failures: Vec<_> = requests.read().filter_map(|request| Some((request, answer(request).err()?))).collect();
    let notices = &mut workspace.notices;
    for (request, error) in failures {
        let verb = if matches!(request, Export::OpenCards) { "open the browser" } else { "export" };
        notices.fail(format!("Cannot {verb}: {error}"));
    }
    exports.running.retain_mut(|(job, NewName { path, .. }, scratch)| {
        match job.poll() {
            None => {}
            Some(Ok(status)) if status.success() => notices.wrote(path, Ok(())),
            // A run that writes its file fails only if the files that it read have errors.
            Some(_) if path.exists() => notices.fail(format!("Saved {}, from files that have errors", path.shown())),
            Some(_) => notices.wrote(path, Err(failure_of_run(scratch))),
        }
        job.is_running()
    });
}

/// Records the showcase of `ship` as it is on disk, and returns the GIF. It blocks until that is done.
pub(crate) fn film_showcase(catalogue: &Catalogue, ship: &str) -> io::Result<Vec<u8>> {
    let (mut command, scratch) = this_program()?;
    let file = scratch.path("showcase.gif");
    command.args(["record", "--size", "480x270", "--seconds", "4", "--output"]).arg(&file);
    if !command.args(data_arguments(catalogue)).args(["--", ship]).status()?.success() {
        return Err(io::Error::other(format!("no clip of {}: {}", quoted(ship), failure_of_run(&scratch))));
    }
    storage::read(&file, limits::BINARY_BYTES)
}

/// The file, in a run's scratch folder, that takes its stderr. A pipe would break when the window closed.
const LOG: &str = "log";

/// A command that runs this program again, and a scratch folder for that run's inputs and its log.
fn this_program() -> io::Result<(Command, Scratch)> {
    let (mut command, scratch) = (Command::new(std::env::current_exe()?), Scratch::new()?);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(scratch.create(LOG)?);
    Ok((command, scratch))
}

/// All that a failed run printed. One that was killed has printed nothing.
fn failure_of_run(scratch: &Scratch) -> io::Error {
    let log = fs::read_to_string(scratch.path(LOG)).unwrap_or_default();
    io::Error::other(if log.trim().is_empty() { "the export was stopped" } else { log.trim() })
}

/// The arguments that make another run open the same layers, era and house rules as `catalogue`.
fn data_arguments(catalogue: &Catalogue) -> impl Iterator<Item = OsString> {
    let layers = catalogue.layers.iter().filter(|layer| layer.role != Role::BuiltIn && !layer.is_for_strays());
    let places =
        layers.map(|layer| (if layer.role == Role::File { "--open" } else { "--data" }, layer.place.clone().into()));
    let choices = &catalogue.choices;
    let named = choices.named_files.iter().filter(|file| catalogue.layers.path_of(file).is_some());
    let places = places.chain(named.map(|file| ("--open", file.into())));
    let era = choices.era.map(|era| ("--era", era.to_string().into()));
    let rules = choices.table.house_rules.clone().map(|file| ("--rules", file.into()));
    places.chain(era).chain(rules).flat_map(|(flag, value)| [flag.into(), value])
}
