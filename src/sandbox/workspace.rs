//! What the systems that change files share: the plugin that takes new files, and the way to write a change.

use bevy::ecs::system::SystemParam;

use super::{ConfigFolder, Dialogs, Editor, Idle, external::open_in_editor, prelude::*};
use crate::{
    engine::loading::LiveLayers,
    tools::{
        change::{Change, Refusal},
        home::plugin_in_use,
    },
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Destination>().add_systems(Update, find_destination.in_set(SandboxSystems));
}

/// The open data, the user's unsaved work on it, and the means to change files and tell the user how that went.
#[derive(SystemParam)]
pub(super) struct Workspace<'w, 's> {
    pub commands: Commands<'w, 's>,
    pub catalogue: Res<'w, Catalogue>,
    pub stage: Res<'w, Stage>,
    pub destination: Res<'w, Destination>,
    pub config: Res<'w, ConfigFolder>,
    pub layers: ResMut<'w, LiveLayers>,
    pub editor: ResMut<'w, Editor>,
    pub settings: ResMut<'w, Settings>,
    pub dialogs: ResMut<'w, Dialogs>,
    pub notices: ResMut<'w, Notices>,
    pub idle: ResMut<'w, Idle>,
}

impl Workspace<'_, '_> {
    /// The folder of the plugin that takes new files.
    pub fn plugin(&self) -> PathBuf {
        self.destination.folder(&self.settings)
    }

    /// Writes `change` to the user's files, and has them read again.
    pub fn write(&mut self, change: &Change) -> Result<(), Refusal> {
        self.layers.change(|layers| {
            // By picking an installed plugin's folder, the user has said that it may be changed.
            let is_written = |folder: &&PathBuf| change.files().iter().any(|file| file.folder == **folder);
            if let Some(folder) = self.destination.picked.as_ref().filter(is_written).filter(|it| layers::is_root(it)) {
                drop(layers.add(folder));
            }
            change.write(layers)
        })
    }

    /// As [`Self::write`], for a `change` that was worked out from the saved file at `path`. Any unsaved edits to that
    /// file stay unsaved on top of it, and give way where the change has set the same value.
    pub fn write_beneath_draft(&mut self, change: &Change, path: &str) -> Result<(), Refusal> {
        if !self.editor.unsaved_texts().contains_key(path) {
            return self.write(change);
        }
        self.write_over_drafts(change, &[path.to_owned()])?;
        let saved = DataFile::load(&self.layers.get().saved(), path).ok();
        if let Some((draft, saved)) = self.editor.drafts.get_mut(path).zip(saved) {
            draft.merge_with(&saved, &draft.conflicts_with(&saved));
        }
        self.layers.change(|layers| layers.replace_unsaved(&self.editor.unsaved_texts()));
        Ok(())
    }

    /// As [`Self::write`], although the files at `paths` have unsaved edits. If it succeeds, the layers no longer have
    /// those edits, and the caller must merge or drop their drafts.
    pub fn write_over_drafts(&mut self, change: &Change, paths: &[String]) -> Result<(), Refusal> {
        let all = self.editor.unsaved_texts();
        let mut others = all.clone();
        others.retain(|path, _| !paths.contains(path));
        self.layers.change(|layers| layers.replace_unsaved(&others));
        self.write(change).inspect_err(|_| self.layers.change(|layers| layers.replace_unsaved(&all)))
    }

    /// Opens the user's own text editor at a place in `file`.
    pub fn reveal(&mut self, file: &Path, line: usize, column: usize) {
        if let Err(error) = open_in_editor(&self.settings.editor, file, line, column) {
            let advice = "Name your editor under File > Data and settings";
            self.notices.fail(format!("Cannot open {}: {error}. {advice}.", file.shown()));
        }
    }

    /// Writes a file in the output folder under an unused name, and says how that went.
    pub fn write_output(&mut self, name: &str, extension: &str, bytes: io::Result<Vec<u8>>) {
        match self.settings.new_output(name, extension) {
            Ok(name) => self.notices.made(&name.path, bytes.and_then(|bytes| name.write(&bytes))),
            Err(error) => self.notices.fail(format!("Cannot save in {error}")),
        }
    }
}

/// The plugin that takes copies, new outfits, and edits to files that are not the user's own.
#[derive(Resource, Default)]
pub(crate) struct Destination {
    /// The open plugin that the user is working on.
    in_use: Option<PathBuf>,
    /// A folder that the user has picked instead.
    picked: Option<PathBuf>,
}

impl Destination {
    pub fn in_use(&self) -> Option<&Path> {
        self.in_use.as_deref()
    }

    /// With no plugin in use, this falls back on the folder that was last picked in any run.
    fn known(&self, settings: &Settings) -> Option<PathBuf> {
        self.picked.as_ref().or(self.in_use.as_ref()).or(settings.plugin.as_ref()).cloned()
    }

    pub fn folder(&self, settings: &Settings) -> PathBuf {
        self.known(settings).unwrap_or_else(layers::default_plugin)
    }

    /// The folder for a new ship. If no plugin is known, the ship starts one of its own beside the game's others.
    pub fn folder_for_ship(&self, name: &str, settings: &Settings) -> PathBuf {
        let stem = user_files::file_stem(name);
        let mut own = user_files::numbered(&stem).map(|stem| layers::default_plugin().with_file_name(stem));
        let is_free = |folder: &PathBuf| !folder.exists() || layers::is_users_own(folder);
        self.known(settings).or_else(|| own.find(is_free)).unwrap_or_default()
    }

    pub fn pick(&mut self, folder: &Path, settings: &mut Settings) {
        (self.picked, settings.plugin) = (Some(folder.to_owned()), Some(folder.to_owned()));
    }
}

fn find_destination(mut destination: ResMut<Destination>, catalogue: Res<Catalogue>, flown: Option<Flown>) {
    let in_use = plugin_in_use(&catalogue.layers, flown.as_ref().map(|craft| craft.origin()));
    if destination.in_use.as_deref() != in_use {
        *destination = Destination { in_use: in_use.map(Path::to_owned), picked: None };
    }
}
