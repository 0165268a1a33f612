//! Exports clips and line-ups, each by another run of this program so that the window carries on.

use std::{
    ffi::OsString,
    fs, io,
    path::PathBuf,
    process::{Child, Command, Stdio},
};

use bevy::{ecs::system::SystemParam, prelude::*};
use tempfile::TempDir;

use super::{Notices, SandboxSystems, Settings};
use crate::{
    catalogue::Catalogue,
    layers::Role,
    sim::{Pace, Stage, Tape},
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
    /// The demo being replayed, or else the showcase, as a file with this extension.
    Clip(&'static str),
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
    output: PathBuf,
    /// Holds the demo and `LOG`.
    scratch: TempDir,
}

#[derive(SystemParam)]
struct Session<'w> {
    catalogue: Res<'w, Catalogue>,
    settings: Res<'w, Settings>,
    stage: Res<'w, Stage>,
    tape: Res<'w, Tape>,
    pace: Res<'w, Pace>,
}

impl Session<'_> {
    fn launch(&self, export: &Export) -> io::Result<Job> {
        let scene = &self.stage.scene;
        let scratch = tempfile::tempdir()?;
        let mut command = Command::new(std::env::current_exe()?);
        let (output, ships) = match export {
            Export::Clip(extension) => {
                command.args(["record", "--time-mod", &format!("{:?}", self.pace.rule).to_lowercase()]);
                if let Tape::Playing(demo) = &*self.tape {
                    let demo_file = scratch.path().join("demo.toml");
                    demo.save(&demo_file)?;
                    command.arg("--demo").arg(&demo_file);
                } else {
                    let fitted = scene.fit.slots.values().filter(|outfit| !outfit.is_empty());
                    command.args(fitted.map(|outfit| format!("--fit={outfit}")));
                }
                command.arg("--output");
                (self.settings.output_path(&scene.ship, extension), std::slice::from_ref(&scene.ship))
            }
            Export::LineUp(names) => {
                command.args(["compare", "--line-up"]);
                (self.settings.output_path("line-up", "png"), names.as_slice())
            }
        };
        command.arg(&output).args(data_arguments(&self.catalogue)).arg("--").args(ships);
        let log = fs::File::create(scratch.path().join(LOG))?;
        let process = command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(log).spawn()?;
        Ok(Job { process, output, scratch })
    }
}

/// The arguments that open the same data again.
fn data_arguments(catalogue: &Catalogue) -> impl Iterator<Item = OsString> {
    let layers = catalogue.layers.iter().filter(|layer| layer.role != Role::BuiltIn);
    let places =
        layers.map(|layer| (if layer.role == Role::File { "--open" } else { "--data" }, layer.place.clone().into()));
    let era = catalogue.chosen_era().map(|era| ("--era", era.to_string().into()));
    let rules = catalogue.table.house_rules.clone().map(|file| ("--rules", file.into()));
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
                notices.say(format!("Exporting {} from the saved files", job.output.display()));
                exports.0.push(job);
            }
            Err(error) => notices.fail(format!("Cannot export: {error}")),
        }
    }
}

fn finish(mut exports: ResMut<Exports>, mut notices: ResMut<Notices>) {
    exports.0.retain_mut(|job| {
        let Ok(Some(status)) = job.process.try_wait() else { return true };
        let said = fs::read_to_string(job.scratch.path().join(LOG)).unwrap_or_default();
        let cause = said.lines().rfind(|line| line.starts_with("error")).unwrap_or("the export was stopped");
        notices.wrote(&job.output, if status.success() { Ok(()) } else { Err(io::Error::other(cause)) });
        false
    });
}
