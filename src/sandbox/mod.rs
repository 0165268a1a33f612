//! What the window does, apart from drawing its panels: keys, editing, recording and resting.

mod changes;
mod export;
mod findings;
mod idle;
mod keys;
mod recorder;
mod session;
mod settings;
mod workshop;

use std::time::{Duration, Instant};

use bevy::prelude::*;

pub(crate) use changes::Changes;
pub(crate) use export::{Export, Exports};
pub(crate) use findings::Findings;
pub(crate) use idle::Idle;
pub(crate) use keys::{Action, Intent, key_name};
pub(crate) use recorder::{Recorder, Seek};
pub(crate) use session::{Fly, Open, Opening};
pub(crate) use settings::{Settings, SettingsFile, Tab};
pub(crate) use workshop::{Dialog, Request, Workshop};

use crate::view::ViewSystems;

pub(crate) fn plugin(app: &mut App) {
    app.init_resource::<Notices>()
        .init_resource::<Page>()
        .configure_sets(Update, SandboxSystems.before(ViewSystems::Place))
        .add_plugins((
            settings::plugin,
            keys::plugin,
            session::plugin,
            workshop::plugin,
            changes::plugin,
            findings::plugin,
            recorder::plugin,
            export::plugin,
            idle::plugin,
        ));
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
}

impl Page {
    pub fn shows_scene(self) -> bool {
        matches!(self, Self::Fly | Self::Workbench)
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
    pub fn wrote(&mut self, path: &std::path::Path, outcome: std::io::Result<()>) {
        match outcome {
            Ok(()) => self.say(format!("Saved {}", path.display())),
            Err(error) => self.fail(format!("Cannot save {}: {error}", path.display())),
        }
    }

    fn add(&mut self, text: String, is_failure: bool) {
        anstream::eprintln!("{text}");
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
