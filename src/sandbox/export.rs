//! Exports clips, line-ups and pages of record cards to the output folder.
//!
//! Pictures are rendered by another run of this program. A second renderer in this process would share the window's
//! task pools and graphics driver, and would end when the window closed. The run's exit status and its file say how
//! it went. Its stderr is only shown to the user, whole.

use std::{
    ffi::OsString,
    fs, path,
    process::{Command, ExitStatus, Stdio},
};

use super::{AnyError, ClipSettings, Job, prelude::*};
use crate::{
    base::writer::own::{NewName, Scratch},
    engine::view::ModelLook,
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
    /// Opens a saved page in the user's browser.
    Browse(PathBuf),
}

#[derive(Resource, Default)]
pub(crate) struct Exports {
    /// The last page of cards that was saved.
    pub cards: Option<PathBuf>,
    running: Vec<(Job<io::Result<ExitStatus>>, NewName, Run)>,
}

impl Exports {
    pub fn is_busy(&self) -> bool {
        !self.running.is_empty()
    }

    /// Starts `run` on the data as the window has it. The output's path and the `ships` become its last arguments.
    fn start(&mut self, mut run: Run, output: NewName, ships: &[String], workspace: &mut Workspace) -> io::Result<()> {
        let (Run { command, scratch }, catalogue) = (&mut run, &workspace.catalogue);
        command.arg(&output.path).args(data_arguments(catalogue));
        // The window differs from the disk where a file has unsaved edits, or is broken and has its last good version.
        let paths = BTreeSet::from_iter(catalogue.layers.unsaved_paths().chain(catalogue.readings.broken.keys()));
        for (number, (path, file)) in paths.into_iter().filter_map(|it| Some((it, catalogue.file(it)?))).enumerate() {
            command.arg("--draft").arg(path).arg(scratch.holding(&number.to_string(), &file.source.encode())?);
        }
        let (mut process, mut job) = (command.arg("--").args(ships).spawn()?, Job::default());
        job.start(move |_| process.wait());
        workspace.notices.say(format!("Exporting {}", output.path.shown()));
        self.running.push((job, output, run));
        Ok(())
    }
}

/// A command that runs this program again, with a scratch folder for that run's inputs and its stderr.
struct Run {
    command: Command,
    scratch: Scratch,
}

impl Run {
    /// The file that takes stderr. A pipe would break when the window closed.
    const LOG: &str = "log";

    fn new(arguments: &[&str]) -> io::Result<Self> {
        let (mut command, scratch) = (Command::new(std::env::current_exe()?), Scratch::new()?);
        command.args(arguments).stdin(Stdio::null()).stdout(Stdio::null()).stderr(scratch.create(Self::LOG)?);
        Ok(Self { command, scratch })
    }

    /// All that the run printed when it failed. One that was killed has printed nothing.
    fn failure(&self) -> io::Error {
        let log = fs::read_to_string(self.scratch.path(Self::LOG)).unwrap_or_default();
        io::Error::other(if log.trim().is_empty() {
            "the export was stopped"
        } else {
            log.trim().trim_start_matches("error: ")
        })
    }
}

fn serve(
    mut requests: MessageReader<Export>,
    mut exports: ResMut<Exports>,
    mut workspace: Workspace,
    (playback, pace, overlays, look): (Res<Playback>, Res<Pace>, Res<Overlays>, Res<ModelLook>),
) {
    for request in requests.read() {
        let mut answer = || -> Result<(), AnyError> {
            match request {
                Export::Clip(saved) => {
                    let (flag, demo) = match (saved, &*playback) {
                        (Some(saved), _) => ("--demo", Demo::load(saved)?),
                        (_, Playback::Playing(demo)) => ("--demo", demo.clone()),
                        _ => ("--scene", Demo::new(workspace.stage.scene().clone(), None)),
                    };
                    let ClipSettings { format, size: [width, height], fps, hud, title, backdrop } =
                        workspace.settings.clip;
                    let mut run = Run::new(&["record", "--time-mod", &format!("{:?}", pace.rule).to_lowercase()])?;
                    run.command.arg(flag).arg(run.scratch.holding("demo.toml", demo.text().as_bytes())?);
                    run.command.args(["--size", &format!("{width}x{height}"), "--fps", &fps.to_string()]);
                    run.command.args([
                        "--backdrop",
                        &String::from(backdrop),
                        "--light",
                        &format!("{:?}", look.lighting).to_lowercase(),
                    ]);
                    let flags = [(overlays.mounts, "--mounts"), (hud, "--hud"), (title, "--title")];
                    run.command.args(flags.into_iter().filter_map(|(is_on, flag)| is_on.then_some(flag))).arg("-o");
                    let output = workspace.settings.new_output(&demo.scene.ship, &format.extension())?;
                    exports.start(run, output, &[demo.scene.ship], &mut workspace)?;
                }
                Export::LineUp(ships) => {
                    let output = workspace.settings.new_output("line-up", "png")?;
                    exports.start(Run::new(&["compare", "--line-up"])?, output, ships, &mut workspace)?;
                }
                Export::Cards { name, html } => {
                    let page = workspace.write_output(name, "html", Ok(html.clone().into()));
                    exports.cards = page.or(exports.cards.take());
                }
                Export::Browse(page) => open::that_detached(path::absolute(page)?)?,
            }
            Ok(())
        };
        if let Err(error) = answer() {
            let verb = if matches!(request, Export::Browse(_)) { "open the browser" } else { "export" };
            workspace.notices.fail(format!("Cannot {verb}: {error}"));
        }
    }
    let notices = &mut workspace.notices;
    exports.running.retain_mut(|(job, NewName { path, .. }, run)| {
        match job.poll() {
            None => {}
            Some(Ok(status)) if status.success() => notices.wrote(path, Ok(())),
            // A run that has written its file fails only if the files that it read have errors.
            Some(_) if path.exists() => notices.fail(format!("Saved {}, from files that have errors", path.shown())),
            Some(_) => notices.fail(format!("Cannot export: {}", run.failure())),
        }
        job.is_running()
    });
}

/// Records the showcase of `ship` as it is on disk, and returns the GIF. It blocks until that is done.
pub(crate) fn film_showcase(catalogue: &Catalogue, ship: &str) -> io::Result<Vec<u8>> {
    let mut run = Run::new(&["record", "--size", "480x270", "--seconds", "4", "--output"])?;
    let file = run.scratch.path("showcase.gif");
    if !run.command.arg(&file).args(data_arguments(catalogue)).args(["--", ship]).status()?.success() {
        return Err(io::Error::other(format!("no clip of {}: {}", quoted(ship), run.failure())));
    }
    storage::read(&file, limits::BINARY_BYTES)
}

/// The arguments that make another run open the same layers, era and house rules as `catalogue`.
fn data_arguments(catalogue: &Catalogue) -> impl Iterator<Item = OsString> {
    let layers = catalogue.layers.iter().filter(|layer| layer.is_on_disk());
    let places =
        layers.map(|layer| (if layer.role == Role::File { "--open" } else { "--data" }, layer.place.clone().into()));
    let choices = &catalogue.choices;
    let named = choices.named_files.iter().filter(|file| catalogue.layers.path_of(file).is_some());
    let places = places.chain(named.map(|file| ("--open", file.into())));
    let era = choices.era.map(|era| ("--era", era.to_string().into()));
    let rules = choices.table.house_rules.clone().map(|file| ("--rules", file.into()));
    places.chain(era).chain(rules).flat_map(|(flag, value)| [flag.into(), value])
}
