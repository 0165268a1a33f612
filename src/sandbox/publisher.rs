//! The state behind the Publish window: it saves a plugin's manifest, and packs the plugin in the background.

use super::{AnyError, Dialogs, Idle, Job, ToolWindow, film_showcase, prelude::*};
use crate::{
    base::writer::own::NewName,
    tools::{
        change::Change,
        manifest::Manifests,
        pack::{Packed, Packing, Refusal},
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<PublishRequest>()
        .init_resource::<Publisher>()
        .add_systems(Update, (serve, follow_job, update_preview).chain().in_set(SandboxSystems));
}

#[derive(Message, Clone, Copy, PartialEq)]
pub(crate) enum PublishRequest {
    SaveManifest,
    /// Saves the manifest, and then packs the plugin.
    Pack,
    /// Saves what has been typed for any plugin.
    SaveEvery,
    DiscardEvery,
}

/// The text typed into the manifest's fields, by key.
type Typed = BTreeMap<&'static str, String>;

#[derive(Resource, Default)]
pub(crate) struct Publisher {
    /// The folder of the chosen plugin.
    pub folder: PathBuf,
    /// By plugin folder, what has been typed and not yet saved.
    pub typed: BTreeMap<PathBuf, Typed>,
    /// It is `None` while the window is closed.
    pub preview: Option<ManifestPreview>,
    pub wants_page: bool,
    pub skips_clips: bool,
    pub follows_links: bool,
    pub job: Job<Result<Packed, Refusal>>,
    /// The names reserved for the running job's zip and page.
    outputs: Vec<NewName>,
    /// The files that the last packing wrote and its report, or why it wrote none.
    pub outcome: Option<Result<(Vec<PathBuf>, Packed), Refusal>>,
}

/// The chosen plugin's manifests as they would be saved, and what is wrong with them.
pub(crate) struct ManifestPreview {
    pub manifests: Option<Manifests>,
    pub problems: Vec<Diagnostic>,
    pub can_save: bool,
    /// The folder and the typed text that this was worked out from.
    input: (PathBuf, Option<Typed>),
}

impl Publisher {
    /// The open plugins that are the user's own, the topmost first.
    pub fn plugins(catalogue: &Catalogue) -> impl Iterator<Item = &Layer> {
        let layers = &catalogue.layers;
        layers.iter().rev().filter(|layer| layer.role == Role::Plugin && layers.foreign(layer).is_none())
    }

    /// The folder of each plugin for which something has been typed and not saved.
    pub fn unsaved(&self) -> impl Iterator<Item = &PathBuf> {
        self.typed.iter().filter(|(_, typed)| !typed.is_empty()).map(|(folder, _)| folder)
    }

    /// Switches to the plugin in `folder`, unless another is being packed.
    pub fn choose(&mut self, folder: &Path) {
        if self.folder != folder && !self.job.is_running() {
            (self.folder, self.outcome, self.follows_links) = (folder.to_owned(), None, false);
        }
    }

    /// Reads the manifests from disk and applies what has been typed, so that outside changes to other values stay.
    fn manifests(&self, era: Era) -> Result<Manifests, Diagnostic> {
        let mut manifests = Manifests::read_or_new(&self.folder, era)?;
        for (key, text) in self.typed.get(&self.folder).into_iter().flatten() {
            manifests.set(key, text.trim())?;
        }
        Ok(manifests)
    }

    fn answer(&mut self, request: PublishRequest, workspace: &mut Workspace) -> Result<(), AnyError> {
        if request == PublishRequest::DiscardEvery {
            self.typed.clear();
            return Ok(());
        } else if request == PublishRequest::SaveEvery {
            return Vec::from_iter(self.unsaved().cloned()).into_iter().try_for_each(|folder| {
                self.choose(&folder);
                self.answer(PublishRequest::SaveManifest, workspace)
            });
        }
        let (manifests, mut change) = (self.manifests(workspace.catalogue.era())?, Change::new("Save the manifest"));
        manifests.add_to(&mut change, &self.folder);
        workspace.write(&change)?;
        self.typed.remove(&self.folder);
        self.preview = None;
        if request == PublishRequest::SaveManifest {
            workspace.notices.say(format!("Saved the manifest in {}", self.folder.shown()));
            return Ok(());
        }
        let name = ["name", "version"].map(|key| manifests.get(key).unwrap_or_default()).join(" ");
        let mut outputs = vec![workspace.settings.new_output(&name, "zip")?];
        outputs.extend(self.wants_page.then(|| workspace.settings.new_output(&name, "md")).transpose()?);
        let packing = Packing {
            folder: self.folder.clone(),
            zip: outputs[0].path.clone(),
            page: outputs.get(1).map(|page| page.path.clone()),
            film: (!self.skips_clips).then_some(film_showcase),
            follows_links: self.follows_links,
            ..default()
        };
        let (layers, choices) = (workspace.layers.get(), workspace.catalogue.choices.clone());
        self.job.start(move |worker| packing.run(layers, choices, |stage| worker.progress().stage = stage));
        (self.outputs, self.outcome) = (outputs, None);
        Ok(())
    }
}

fn serve(mut requests: MessageReader<PublishRequest>, mut publisher: ResMut<Publisher>, mut workspace: Workspace) {
    for request in requests.read() {
        if let Err(error) = publisher.answer(*request, &mut workspace) {
            workspace.notices.fail(format!("Not done: {error}"));
        }
    }
}

fn follow_job(mut publisher: ResMut<Publisher>, mut notices: ResMut<Notices>, mut idle: ResMut<Idle>) {
    let outcome = publisher.job.poll();
    // The window rests while clips are recorded, since drawing it would take half of the processor from them.
    let is_filming = publisher.wants_page && !publisher.skips_clips && publisher.job.is_running();
    if !publisher.outputs.is_empty() && !is_filming {
        idle.keep_awake();
    }
    if publisher.outputs.is_empty() || publisher.job.is_running() {
        return;
    }
    let files: Vec<PathBuf> = publisher.outputs.drain(..).map(|name| name.path.clone()).collect();
    match &outcome {
        Some(Ok(_)) => notices.made(&files[0], Ok(())),
        Some(Err(refusal)) => notices.fail(format!("Not packed: {refusal}")),
        None => notices.fail("Not packed: the packing failed"),
    }
    publisher.outcome = outcome.map(|outcome| outcome.map(|packed| (files, packed)));
}

fn update_preview(
    mut publisher: ResMut<Publisher>,
    catalogue: Res<Catalogue>,
    dialogs: Res<Dialogs>,
    flown: Option<Flown>,
) {
    let is_open = dialogs.window == Some(ToolWindow::Publish);
    // The window opens on the flown ship's plugin, and then stays on the chosen one for as long as that is open.
    let flown = flown.filter(|_| !is_open).and_then(|craft| catalogue.layers.at_index(craft.origin().layer_index));
    let wanted = flown.map_or(&publisher.folder, |layer| &layer.place);
    let plugin = Publisher::plugins(&catalogue).find(|layer| layer.place == *wanted);
    let plugin = plugin.or_else(|| Publisher::plugins(&catalogue).next().filter(|_| is_open));
    plugin.inspect(|plugin| publisher.choose(&plugin.place));
    if !is_open || plugin.is_none() {
        return publisher.preview = None;
    }
    let input = (publisher.folder.clone(), publisher.typed.get(&publisher.folder).cloned());
    if catalogue.is_changed() || publisher.preview.as_ref().is_none_or(|preview| preview.input != input) {
        let (problems, manifests, can_save) = match publisher.manifests(catalogue.era()) {
            Ok(manifests) => (manifests.problems(), Some(manifests), true),
            Err(problem) => (vec![problem], Manifests::read_or_new(&publisher.folder, catalogue.era()).ok(), false),
        };
        publisher.preview = Some(ManifestPreview { manifests, problems, can_save, input });
    }
}
