//! Changing the user's files from the window: which plugin takes new ones, writing a change, and taking one back.

use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use bevy::{ecs::system::SystemParam, prelude::*, time::common_conditions::on_real_timer};

use super::{Dialog, Editor, Notices, Opening, SandboxSystems, Settings};
use crate::{
    base::{diagnostic::counted, user_files},
    data::{catalogue::Catalogue, layers},
    engine::{
        loading::LiveLayers,
        sim::{Built, Player},
    },
    tools::{
        change::{Change, Refusal, Undo},
        home::plugin_in_use,
    },
};

pub(super) fn plugin(app: &mut App) {
    // A command in a terminal may change the folder too.
    let is_due = resource_changed::<Catalogue>.or_else(on_real_timer(Duration::from_secs(1)));
    app.add_message::<UndoRequest>().init_resource::<Destination>().init_resource::<History>().add_systems(
        Update,
        (find_destination, serve_undo, find_latest_change.run_if(is_due)).chain().in_set(SandboxSystems),
    );
}

/// The plugin that takes copies, new outfits and edits to files that are not the user's own.
#[derive(Resource, Default)]
pub(crate) struct Destination {
    /// The plugin that is being worked on.
    in_use: Option<PathBuf>,
    /// A folder that the user has picked in its place.
    picked: Option<PathBuf>,
}

impl Destination {
    /// With no plugin in use, it is the folder that was last picked in any run.
    fn known(&self, settings: &Settings) -> Option<PathBuf> {
        self.picked.as_ref().or(self.in_use.as_ref()).or(settings.plugin.as_ref()).cloned()
    }

    pub fn folder(&self, settings: &Settings) -> PathBuf {
        self.known(settings).unwrap_or_else(layers::default_plugin)
    }

    /// The same for a new ship, which otherwise starts a plugin of its own beside the game's others.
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

fn find_destination(
    mut destination: ResMut<Destination>,
    catalogue: Res<Catalogue>,
    player: Query<&Built, With<Player>>,
) {
    let in_use = plugin_in_use(&catalogue.layers, player.single().ok().map(|craft| craft.origin()));
    if destination.in_use.as_deref() != in_use {
        *destination = Destination { in_use: in_use.map(Path::to_owned), picked: None };
    }
}

/// Writes changes to the user's files.
#[derive(SystemParam)]
pub(super) struct Writer<'w> {
    pub layers: ResMut<'w, LiveLayers>,
    destination: Res<'w, Destination>,
}

impl Writer<'_> {
    pub fn write(&mut self, change: &Change) -> Result<(), Refusal> {
        self.layers.change(|layers| {
            // To pick an installed plugin's folder is to say that it may be changed.
            let is_written = |folder: &&PathBuf| change.files().iter().any(|file| file.folder == **folder);
            if let Some(folder) = self.destination.picked.as_ref().filter(is_written).filter(|it| layers::is_root(it)) {
                drop(layers.add(folder));
            }
            change.write(layers)
        })
    }
}

#[derive(Message, Clone, Copy)]
pub(crate) enum UndoRequest {
    /// Shows what taking back the latest change would do.
    Ask,
    Confirm,
}

#[derive(Resource, Default)]
pub(crate) struct History {
    /// Of the open folders, the one that was changed last.
    pub latest: Option<PathBuf>,
    /// The change that the user is being asked about, and why it cannot be taken back if it cannot.
    pub asking: Option<(Undo, Option<String>)>,
}

fn find_latest_change(mut history: ResMut<History>, layers: Res<LiveLayers>) {
    history.latest = Undo::latest_folder(&layers.get());
}

fn serve_undo(
    mut requests: MessageReader<UndoRequest>,
    (mut history, mut editor, mut layers): (ResMut<History>, ResMut<Editor>, ResMut<LiveLayers>),
    (mut notices, mut opening): (ResMut<Notices>, ResMut<Opening>),
    player: Query<&Built, With<Player>>,
) {
    for request in requests.read() {
        match (request, history.asking.take()) {
            (UndoRequest::Ask, _) => match Undo::latest_folder(&layers.get()).and_then(|it| Undo::latest(&it)) {
                Some(Ok(undo)) => {
                    let obstacle = undo.verify().err().map(|why| why.to_string());
                    (history.asking, editor.dialog) = (Some((undo, obstacle)), Dialog::Undo);
                }
                Some(Err(error)) => notices.fail(format!("The last change cannot be taken back: {error}")),
                None => notices.say("There is no change to take back."),
            },
            (UndoRequest::Confirm, Some((undo, _))) => match layers.change(|layers| undo.apply(layers)) {
                Ok(()) => {
                    notices.say(format!("Took back {}, in {}.", undo.title(), counted(undo.files().count(), "file")));
                    editor.dialog = Dialog::None;
                    if player.single().is_ok_and(|craft| !layers.get().has(&craft.origin().path)) {
                        *opening = Opening::Anything;
                    }
                }
                Err(why) => history.asking = Some((undo, Some(why.to_string()))),
            },
            (UndoRequest::Confirm, None) => {}
        }
    }
}
