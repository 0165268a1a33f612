//! The window: keys, editing, recording and resting, and in `ui` the panels.

mod arena;
mod changes;
mod editor;
mod export;
mod findings;
mod fits;
mod fixes;
mod idle;
mod importer;
mod keys;
mod new_outfit;
mod publisher;
mod recorder;
mod recovery;
mod session;
mod settings;
mod trials;
mod ui;
mod vehicles;
mod writing;

use std::{
    io,
    path::{Path, PathBuf},
    time::{Duration, Instant},
};

use bevy::prelude::*;

use arena::{Arena, Match, Member};
use changes::Changes;
use editor::{Dialog, EditRequest, Editor};
pub(crate) use export::film_showcase;
use export::{Export, Exports};
use findings::Findings;
use fits::{Fits, SlotsChanged};
use fixes::FixRequest;
use idle::Idle;
use importer::{ArtRequest, Importer};
use keys::{Action, Intent, Rebinding, key_name};
use new_outfit::NewOutfit;
use publisher::{PublishRequest, Publisher};
use recorder::{Recorder, Seek};
use recovery::{Recover, Recovery};
pub(crate) use session::Opening;
use session::{Fly, Open};
use settings::{ClipFormat, ClipSettings, Settings, Tab};
pub(crate) use settings::{ConfigFolder, SettingsFile};
use trials::TrialResults;
use vehicles::{Making, VehicleRequest, Vehicles};
use writing::{Destination, History, UndoRequest, Writer};

use crate::{
    base::{diagnostic::printable, shown::Shown},
    engine::view::ViewSystems,
    model::demo::Scene,
};

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Notices>()
        .init_resource::<Page>()
        .configure_sets(Update, SandboxSystems.before(ViewSystems::Place))
        .add_plugins((settings::plugin, keys::plugin, session::plugin, fits::plugin, idle::plugin, writing::plugin))
        .add_plugins((editor::plugin, new_outfit::plugin, vehicles::plugin, importer::plugin, recovery::plugin))
        .add_plugins((changes::plugin, findings::plugin, fixes::plugin, trials::plugin, arena::plugin))
        .add_plugins((recorder::plugin, export::plugin, publisher::plugin, ui::plugin));
}

#[derive(SystemSet, Clone, Debug, PartialEq, Eq, Hash)]
struct SandboxSystems;

/// What fills the middle of the window.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Page {
    #[default]
    Fly,
    Workbench,
    Shipyard,
    Trials,
    Compare,
    Arena,
}

impl Page {
    pub fn shows_scene(self) -> bool {
        matches!(self, Self::Fly | Self::Workbench | Self::Arena)
    }

    /// The one on which `scene` is flown.
    pub fn flying(scene: &Scene) -> Self {
        if scene.bout.is_some() { Self::Arena } else { Self::Fly }
    }
}

/// Short messages that show for a while over the scene.
#[derive(Resource, Default)]
pub(crate) struct Notices(Vec<Notice>);

pub(crate) struct Notice {
    pub text: String,
    pub is_failure: bool,
    until: Instant,
}

impl Notices {
    pub fn say(&mut self, text: impl Into<String>) {
        self.add(text.into(), false);
    }

    pub fn fail(&mut self, text: impl ToString) {
        self.add(text.to_string(), true);
    }

    /// Says how writing a file went.
    pub fn wrote(&mut self, path: &Path, outcome: io::Result<()>) {
        match outcome {
            Ok(()) => self.say(format!("Saved {}", path.shown())),
            Err(error) => self.fail(format!("Cannot save {}: {error}", path.shown())),
        }
    }

    /// Writes a file under a name that nothing in the output folder has yet, says how that went, and returns the file.
    pub fn write_new(
        &mut self,
        settings: &Settings,
        name: &str,
        extension: &str,
        bytes: io::Result<Vec<u8>>,
    ) -> Option<PathBuf> {
        let name = settings
            .new_output(name, extension)
            .map_err(|error| self.wrote(&settings.output_folder(), Err(error)))
            .ok()?;
        let outcome = bytes.and_then(|bytes| name.write(&bytes));
        let written = outcome.is_ok().then(|| name.path.clone());
        self.wrote(&name.path, outcome);
        written
    }

    fn add(&mut self, text: String, is_failure: bool) {
        anstream::eprintln!("{}", printable(&text));
        self.0.retain(|notice| notice.text != text && notice.until > Instant::now());
        self.0.push(Notice {
            text,
            is_failure,
            until: Instant::now() + Duration::from_secs(if is_failure { 12 } else { 6 }),
        });
    }

    pub fn current(&self) -> impl Iterator<Item = &Notice> {
        self.0.iter().rev().take(3).rev().filter(|notice| notice.until > Instant::now())
    }
}
