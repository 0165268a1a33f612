//! Exports clips, line-ups and pages of record cards to the output folder.
//!
//! Pictures are rendered by another run of this program. A second renderer in this process would share the window's
//! task pools and graphics driver, and would end when the window closed. The run's exit status and its file say how
//! it went, and its stdout how far it is. Its stderr is only shown to the user, whole.

use std::{
    ffi::OsString,
    fs,
    io::{BufRead, BufReader, Write},
    path,
    process::{ChildStdin, Command, ExitStatus, Stdio},
};

use bevy::ecs::system::SystemParam;

use super::{AnyError, ClipSettings, Idle, Job, job::Progress, prelude::*};
use crate::{
    base::writer::own::{NewName, Scratch},
    engine::{environment, view::ModelLook},
    model::demo::Demo,
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Export>()
        .init_resource::<Exports>()
        .add_systems(Update, (serve, finish).chain().in_set(SandboxSystems));
}

#[derive(Message)]
pub(crate) enum Export {
    /// A clip of the demo in this file. With no file, of the demo being replayed, or else of a showcase.
    Clip(Option<PathBuf>),
    /// A clip of the demo that has just been flown with this data, under the name that was kept for it.
    Recording(Box<(Demo, Catalogue)>, NewName),
    /// Stops making this file.
    Cancel(PathBuf),
    /// A picture of these ships, to one scale.
    LineUp(Vec<String>),
    /// A page of record cards, to print from a browser.
    Cards { name: String, html: String },
    /// Opens a file or a folder in the program that the system has for it.
    Browse(PathBuf),
}

#[derive(Resource, Default)]
pub(crate) struct Exports {
    running: Vec<Running>,
}

struct Running {
    job: Job<io::Result<ExitStatus>>,
    output: NewName,
    run: Run,
    /// A line written here asks the run to tidy up and stop. It is `None` once that has been asked.
    stdin: Option<ChildStdin>,
}

impl Exports {
    /// Each file that is being made, with the share of it that is done.
    pub fn progress(&self) -> impl Iterator<Item = (&Path, f32)> {
        self.running.iter().filter(|it| it.stdin.is_some()).map(|Running { job, output, .. }| {
            (&*output.path, job.progress().map_or(1.0, |so_far| so_far.done as f32 / so_far.total.max(1) as f32))
        })
    }

    /// Whether some run has yet to read its inputs, which go when the window does.
    pub fn is_starting(&self) -> bool {
        self.running.iter().any(|it| it.job.progress().is_some_and(|so_far| so_far.total == 0))
    }

    /// Starts `run` on the data of `catalogue`, whose files are `now` as the window has them. The output's path and the
    /// `ships` become its last arguments.
    fn start(
        &mut self,
        mut run: Run,
        output: NewName,
        ships: &[String],
        [catalogue, now]: [&Catalogue; 2],
    ) -> io::Result<()> {
        let Run { command, scratch } = &mut run;
        command.arg(&output.path).args(data_arguments(catalogue));
        // The disk differs where a file has unsaved edits, is broken and has its last good version, or has just changed.
        let is_stale = |file: &&Arc<DataFile>| {
            now.file(&file.source.origin.path).is_none_or(|new| new.source.text != file.source.text)
        };
        let stale = catalogue.files().filter(is_stale).map(|file| &file.source.origin.path);
        let paths = BTreeSet::from_iter(now.layers.unsaved_paths().chain(now.readings.broken.keys()).chain(stale));
        for (number, (path, file)) in paths.into_iter().filter_map(|it| Some((it, catalogue.file(it)?))).enumerate() {
            command.arg("--draft").arg(path).arg(scratch.holding(&number.to_string(), &file.source.encode())?);
        }
        let mut process = command.arg("--").args(ships).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let (stdin, stdout, mut job) = (process.stdin.take(), process.stdout.take(), Job::default());
        job.start(move |worker| {
            for line in stdout.into_iter().flat_map(|stdout| BufReader::new(stdout).lines().map_while(Result::ok)) {
                if let Some((Ok(done), Ok(total))) = line.split_once('/').map(|(done, all)| (done.parse(), all.parse()))
                {
                    *worker.progress() = Progress { done, total, ..default() };
                }
            }
            process.wait()
        });
        self.running.push(Running { job, output, run, stdin });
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
        environment::restore(&mut command).args(arguments);
        command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(scratch.create(Self::LOG)?);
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

/// How the window shows the scene, which a clip follows.
#[derive(SystemParam)]
struct OnScreen<'w> {
    playback: Res<'w, Playback>,
    pace: Res<'w, Pace>,
    overlays: Res<'w, Overlays>,
    look: Res<'w, ModelLook>,
}

impl OnScreen<'_> {
    /// The run that records `demo`, which `flag` passes to it. It still lacks the output's path.
    fn clip(&self, flag: &str, demo: &Demo, settings: ClipSettings) -> io::Result<Run> {
        let ClipSettings { size: [width, height], fps, hud, title, backdrop, .. } = settings;
        let Overlays { mounts, arcs, polygon, .. } = *self.overlays;
        let [rule, light] =
            [format!("{:?}", self.pace.rule), format!("{:?}", self.look.lighting)].map(|it| it.to_lowercase());
        let mut run = Run::new(&["record", "--supervised", "--time-mod", &rule, "--light", &light])?;
        run.command.arg(flag).arg(run.scratch.holding("demo.toml", demo.text().as_bytes())?);
        run.command.args(["--size", &format!("{width}x{height}"), "--fps", &fps.to_string()]);
        run.command.args(["--backdrop", &String::from(backdrop)]);
        let flags =
            [(mounts, "--mounts"), (arcs, "--arcs"), (polygon, "--polygon"), (hud, "--hud"), (title, "--title")];
        run.command.args(flags.into_iter().filter_map(|(is_on, flag)| is_on.then_some(flag))).arg("-o");
        Ok(run)
    }
}

fn serve(
    mut requests: ResMut<Messages<Export>>,
    mut exports: ResMut<Exports>,
    mut workspace: Workspace,
    scene: OnScreen,
) {
    for request in requests.drain() {
        let verb = if matches!(request, Export::Browse(_)) { "open it" } else { "export" };
        if let Err(error) = answer(request, &mut exports, &mut workspace, &scene) {
            workspace.notices.fail(format!("Cannot {verb}: {error}"));
        }
    }
}

fn answer(request: Export, exports: &mut Exports, workspace: &mut Workspace, scene: &OnScreen) -> Result<(), AnyError> {
    let clip = workspace.settings.clip;
    match request {
        Export::Clip(saved) => {
            let (flag, demo) = match (saved, &*scene.playback) {
                (Some(saved), _) => ("--demo", Demo::load(&saved)?),
                (_, Playback::Playing(demo)) => ("--demo", demo.clone()),
                _ => ("--scene", Demo::new(workspace.stage.scene().clone(), None)),
            };
            let output = workspace.settings.new_output(&demo.scene.ship, &clip.format.extension())?;
            exports.start(scene.clip(flag, &demo, clip)?, output, &[demo.scene.ship], [&workspace.catalogue; 2])?;
        }
        Export::Recording(flight, output) => {
            let (demo, data) = *flight;
            exports.start(
                scene.clip("--demo", &demo, clip)?,
                output,
                &[demo.scene.ship],
                [&data, &workspace.catalogue],
            )?;
        }
        Export::Cancel(file) => {
            let running = exports.running.iter_mut().find(|running| running.output.path == file);
            // Writing fails only if the run has ended already.
            running.and_then(|running| running.stdin.take()).into_iter().for_each(|mut stdin| _ = writeln!(stdin));
        }
        Export::LineUp(ships) => {
            let output = workspace.settings.new_output("line-up", "png")?;
            exports.start(Run::new(&["compare", "--line-up"])?, output, &ships, [&workspace.catalogue; 2])?;
        }
        Export::Cards { name, html } => workspace.write_output(&name, "html", Ok(html.into())),
        Export::Browse(place) if !place.exists() => return Err(format!("there is no {}", place.shown()).into()),
        Export::Browse(place) => open::that_detached(path::absolute(place)?)?,
    }
    Ok(())
}

/// Says how each run went, once it has ended.
fn finish(mut exports: ResMut<Exports>, mut notices: ResMut<Notices>, mut idle: ResMut<Idle>) {
    exports.running.retain_mut(|Running { job, output: NewName { path, .. }, run, stdin }| {
        match job.poll() {
            None => idle.look_in_soon(),
            Some(Ok(status)) if status.success() => notices.made(path, Ok(())),
            // A run that has written its file fails only if the files that it read have errors.
            Some(_) if path.exists() => {
                notices.latest_output = Some(path.clone());
                notices.fail(format!("Saved {}, from files that have errors", path.shown()));
            }
            Some(_) if stdin.is_none() => notices.say(format!("Cancelled {}", path.shown())),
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
    places.chain(era).chain(rules).flat_map(|(flag, value)| [flag.into(), value]).chain(["--in-order".into()])
}
