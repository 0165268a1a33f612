//! Exports clips and line-ups, each by another run of this program so that the window carries on.

use std::{
    collections::BTreeSet,
    ffi::OsString,
    fs, io,
    path::PathBuf,
    process::{Child, Command, Stdio},
};

use bevy::{ecs::system::SystemParam, prelude::*};

use super::{ClipSettings, Notices, SandboxSystems, Settings};
use crate::{
    base::{
        diagnostic::quoted,
        limits,
        shown::Shown,
        storage,
        writer::own::{NewName, Scratch},
    },
    data::{catalogue::Catalogue, layers::Role},
    engine::{
        hud::Overlays,
        sim::{Pace, Playback, Stage},
    },
    model::demo::Demo,
};

/// An export's stderr. A pipe that is read only at the end would fill, and stall it.
const LOG: &str = "log";

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Export>()
        .init_resource::<Exports>()
        .add_systems(Update, (start, finish).chain().in_set(SandboxSystems));
}

/// Asks for something to be rendered to a file.
#[derive(Message)]
pub(crate) enum Export {
    /// The demo in this file, or else the one being replayed, or else the showcase, as the settings have it.
    Clip(Option<PathBuf>),
    LineUp(Vec<String>),
}

#[derive(Resource, Default)]
pub(crate) struct Exports(Vec<Job>);

impl Exports {
    pub fn is_busy(&self) -> bool {
        !self.0.is_empty()
    }
}

struct Job {
    process: Child,
    output: NewName,
    /// Holds the scene, the unsaved edits and `LOG`.
    scratch: Scratch,
}

#[derive(SystemParam)]
struct Session<'w> {
    catalogue: Res<'w, Catalogue>,
    settings: Res<'w, Settings>,
    stage: Res<'w, Stage>,
    playback: Res<'w, Playback>,
    pace: Res<'w, Pace>,
    overlays: Res<'w, Overlays>,
}

impl Session<'_> {
    fn launch(&self, export: &Export) -> io::Result<Job> {
        let scene = self.stage.scene();
        let scratch = Scratch::new()?;
        let mut command = Command::new(std::env::current_exe()?);
        let (output, ships) = match export {
            Export::Clip(saved) => {
                let (flag, demo) = match (saved, &*self.playback) {
                    (Some(saved), _) => ("--demo", Demo::load(saved).map_err(io::Error::other)?),
                    (_, Playback::Playing(demo)) => ("--demo", demo.clone()),
                    _ => ("--scene", Demo::new(scene.clone(), None)),
                };
                let file = scratch.holding("demo.toml", demo.text().as_bytes())?;
                command.args(["record", "--time-mod", &format!("{:?}", self.pace.rule).to_lowercase(), flag]).arg(file);
                let ClipSettings { format, size: [width, height], fps, hud, title } = self.settings.clip;
                command.args(["--size", &format!("{width}x{height}"), "--fps", &fps.to_string()]);
                let flags = [(self.overlays.mounts, "--mounts"), (hud, "--hud"), (title, "--title")];
                command.args(flags.into_iter().filter_map(|(is_on, flag)| is_on.then_some(flag))).arg("--output");
                (self.settings.new_output(&demo.scene.ship, &format.extension())?, vec![demo.scene.ship])
            }
            Export::LineUp(names) => {
                command.args(["compare", "--line-up"]);
                (self.settings.new_output("line-up", "png")?, names.clone())
            }
        };
        command.arg(&output.path).args(data_arguments(&self.catalogue));
        // What is flying differs from the disk where a file has unsaved edits, or is broken and has its last good version.
        let catalogue = &self.catalogue;
        let differing: BTreeSet<&String> =
            catalogue.layers.unsaved_paths().chain(catalogue.readings.broken.keys()).collect();
        for (number, (path, file)) in
            differing.into_iter().filter_map(|path| Some((path, catalogue.file(path)?))).enumerate()
        {
            let copy = scratch.holding(&number.to_string(), &file.source.encode())?;
            command.arg("--draft").arg(path).arg(copy);
        }
        command.arg("--").args(ships);
        let log = scratch.create(LOG)?;
        let process = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(log).spawn()?;
        Ok(Job { process, output, scratch })
    }
}

/// Records the showcase of `ship` as it is on disk, and returns the GIF.
pub(crate) fn film_showcase(catalogue: &Catalogue, ship: &str) -> io::Result<Vec<u8>> {
    let scratch = Scratch::new()?;
    let file = scratch.path("showcase.gif");
    let mut command = Command::new(std::env::current_exe()?);
    command.args(["record", "--size", "480x270", "--seconds", "4", "--output"]).arg(&file);
    let run = command.args(data_arguments(catalogue)).args(["--", ship]).output()?;
    let failure = || format!("no clip of {}: {}", quoted(ship), cause_in(&String::from_utf8_lossy(&run.stderr)));
    if run.status.success() { storage::read(&file, limits::BINARY_BYTES) } else { Err(io::Error::other(failure())) }
}

/// Why a run failed, going by what it `said`.
fn cause_in(said: &str) -> &str {
    said.lines().rfind(|line| line.starts_with("error")).unwrap_or("the export was stopped")
}

/// The arguments that open the same data again.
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

fn start(
    mut asked: MessageReader<Export>,
    session: Session,
    mut exports: ResMut<Exports>,
    mut notices: ResMut<Notices>,
) {
    for export in asked.read() {
        match session.launch(export) {
            Ok(job) => {
                notices.say(format!("Exporting {}", job.output.path.shown()));
                exports.0.push(job);
            }
            Err(error) => notices.fail(format!("Cannot export: {error}")),
        }
    }
}

fn finish(mut exports: ResMut<Exports>, mut notices: ResMut<Notices>) {
    exports.0.retain_mut(|job| {
        let Ok(Some(status)) = job.process.try_wait() else { return true };
        let said = fs::read_to_string(job.scratch.path(LOG)).unwrap_or_default();
        let cause = cause_in(&said);
        let path = &job.output.path;
        match (status.success(), path.exists()) {
            (true, _) => notices.wrote(path, Ok(())),
            (false, true) => notices.fail(format!("Saved {}, from files with an {cause}", path.shown())),
            (false, false) => notices.wrote(path, Err(io::Error::other(cause))),
        }
        false
    });
}
