//! Saving a plugin's manifest, and packing the plugin off the main thread.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    sync::mpsc,
    thread::{self, JoinHandle},
};

use bevy::{platform::cell::SyncCell, prelude::*};

use super::{Idle, Notices, SandboxSystems, Settings, Writer, film_showcase};
use crate::{
    base::{diagnostic::Diagnostic, shown::Shown, writer::own::NewName},
    data::{catalogue::Catalogue, naev::Era},
    engine::loading::LiveLayers,
    tools::{
        change::Change,
        manifest::Manifests,
        pack::{Packed, Packing, Refusal},
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<PublishRequest>()
        .init_resource::<Publisher>()
        .add_systems(Update, (serve, follow_job).chain().in_set(SandboxSystems));
}

#[derive(Message, Clone, Copy, PartialEq)]
pub(crate) enum PublishRequest {
    SaveManifest,
    /// Saves the manifest too.
    Pack,
}

/// The form, and what has come of it.
#[derive(Resource, Default)]
pub(crate) struct Publisher {
    /// The plugin's folder.
    pub folder: PathBuf,
    /// What has been typed and not saved, by plugin and key.
    pub typed: BTreeMap<PathBuf, BTreeMap<&'static str, String>>,
    pub wants_page: bool,
    pub skips_clips: bool,
    pub follows_links: bool,
    pub job: Option<Job>,
    /// The files that the last packing wrote and what it said, or why it wrote none.
    pub outcome: Option<Result<(Vec<PathBuf>, Packed), Refusal>>,
}

pub(crate) struct Job {
    /// What it is doing now.
    pub stage: String,
    stages: SyncCell<mpsc::Receiver<String>>,
    /// The zip, and any page.
    outputs: Vec<NewName>,
    /// A thread of its own, since clips can take minutes and would hold up the task pool.
    thread: JoinHandle<Result<Packed, Refusal>>,
}

impl Publisher {
    /// Turns to the plugin in `folder`, unless another is being packed.
    pub fn choose(&mut self, folder: &Path) {
        if self.folder != folder && self.job.is_none() {
            (self.folder, self.outcome, self.follows_links) = (folder.to_owned(), None, false);
        }
    }

    /// The manifests as they are on disk now, with what has been typed. So changes that an editor made to other values stay.
    pub fn manifests(&self, era: Era) -> Result<Manifests, Diagnostic> {
        let mut manifests = Manifests::read_or_new(&self.folder, era)?;
        for (key, text) in self.typed.get(&self.folder).into_iter().flatten() {
            manifests.set(key, text.trim())?;
        }
        Ok(manifests)
    }

    fn save_manifests(&mut self, era: Era, writer: &mut Writer) -> Result<Manifests> {
        let (manifests, mut change) = (self.manifests(era)?, Change::new("Save the manifest"));
        manifests.add_to(&mut change, &self.folder);
        writer.write(&change)?;
        self.typed.remove(&self.folder);
        Ok(manifests)
    }

    fn start(
        &mut self,
        manifests: &Manifests,
        catalogue: &Catalogue,
        layers: &LiveLayers,
        settings: &Settings,
    ) -> Result {
        let name = ["name", "version"].map(|key| manifests.get(key).unwrap_or_default()).join(" ");
        let mut outputs = vec![settings.new_output(&name, "zip")?];
        outputs.extend(self.wants_page.then(|| settings.new_output(&name, "md")).transpose()?);
        let packing = Packing {
            folder: self.folder.clone(),
            zip: outputs[0].path.clone(),
            page: outputs.get(1).map(|page| page.path.clone()),
            film: (!self.skips_clips).then_some(film_showcase),
            follows_links: self.follows_links,
            ..default()
        };
        let (layers, choices) = (layers.get(), catalogue.choices.clone());
        let (progress, stages) = mpsc::channel();
        let thread = thread::spawn(move || packing.run(layers, choices, |stage| drop(progress.send(stage))));
        self.job = Some(Job { stage: String::new(), stages: SyncCell::new(stages), outputs, thread });
        self.outcome = None;
        Ok(())
    }
}

fn serve(
    mut requests: MessageReader<PublishRequest>,
    mut publisher: ResMut<Publisher>,
    (catalogue, settings): (Res<Catalogue>, Res<Settings>),
    (mut writer, mut notices): (Writer, ResMut<Notices>),
) {
    for request in requests.read() {
        let done = publisher.save_manifests(catalogue.era(), &mut writer).and_then(|manifests| match request {
            PublishRequest::Pack => publisher.start(&manifests, &catalogue, &writer.layers, &settings),
            PublishRequest::SaveManifest => {
                notices.say(format!("Saved the manifest in {}", publisher.folder.shown()));
                Ok(())
            }
        });
        if let Err(error) = done {
            notices.fail(format!("Not done: {error}"));
        }
    }
}

fn follow_job(mut publisher: ResMut<Publisher>, mut notices: ResMut<Notices>, mut idle: ResMut<Idle>) {
    // Drawing the window would take half of the processor from the clips.
    let is_filming = publisher.wants_page && !publisher.skips_clips;
    if let Some(job) = &mut publisher.job {
        if let Some(stage) = job.stages.get().try_iter().last() {
            job.stage = stage;
        }
        if !is_filming || job.thread.is_finished() {
            idle.stir();
        }
    }
    let Some(Job { thread, outputs, .. }) = publisher.job.take_if(|job| job.thread.is_finished()) else { return };
    let outcome = thread.join().unwrap_or_else(|_| Err(Refusal::Other("the packing failed".to_owned())));
    match &outcome {
        Ok(_) => notices.wrote(&outputs[0].path, Ok(())),
        Err(refusal) => notices.fail(format!("Not packed: {refusal}")),
    }
    publisher.outcome = Some(outcome.map(|packed| (outputs.iter().map(|name| name.path.clone()).collect(), packed)));
}
