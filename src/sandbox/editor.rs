//! Unsaved edits to ships: making them, undoing them, saving them, and not losing them.

use std::{collections::BTreeMap, path::PathBuf};

use bevy::{ecs::system::SystemParam, prelude::*, window::WindowCloseRequested};

use super::{Notices, Open, SandboxSystems, Settings};
use crate::{
    data::catalogue::{Catalogue, Drafts},
    engine::{
        loading::{Input, LiveLayers},
        sim::Stage,
    },
    tools::edit::{self, Draft, Edit, Home, SaveError},
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<EditRequest>()
        .init_resource::<Editor>()
        .add_systems(Update, (follow_disk, serve, guard_exit).chain().in_set(SandboxSystems));
}

/// What the panels ask of the editor. Those with no path concern the ship being flown.
#[derive(Message, Clone)]
pub(crate) enum EditRequest {
    Edit(Edit),
    EndGesture,
    /// −1 undoes and 1 redoes.
    Step(isize),
    Review,
    Save {
        path: String,
        overwrite: bool,
    },
    Discard(String),
    NewShip {
        name: String,
        folder: PathBuf,
    },
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Dialog {
    #[default]
    None,
    /// The diff of one file. `trouble` is why the last try at saving it failed.
    Review {
        path: String,
        trouble: Option<String>,
        conflict: bool,
    },
    Quit,
    NewShip {
        name: String,
    },
    /// The offer of what a killed window left.
    Recover,
}

#[derive(Resource, Default)]
pub(crate) struct Editor {
    /// By path in the layers.
    pub drafts: BTreeMap<String, Draft>,
    pub dialog: Dialog,
    /// Whether to quit once nothing is unsaved.
    pub is_quitting: bool,
}

impl Editor {
    pub fn unsaved(&self) -> impl Iterator<Item = (&String, &Draft)> {
        self.drafts.iter().filter(|(_, draft)| draft.is_dirty())
    }

    /// What stands in for the files in the catalogue.
    pub fn unsaved_files(&self) -> Drafts {
        self.unsaved().map(|(path, draft)| (path.clone(), draft.file().clone())).collect()
    }

    /// Whether the file under a draft has changed since the draft began.
    pub fn is_in_conflict(&self, path: &str, catalogue: &Catalogue) -> bool {
        let is_current = |draft: &Draft| {
            catalogue.readings.latest(path).is_some_and(|saved| saved.is_ok_and(|saved| draft.is_based_on(&saved)))
        };
        self.drafts.get(path).is_some_and(|draft| draft.is_dirty() && !is_current(draft))
    }

    pub fn home(draft: &Draft, catalogue: &Catalogue, settings: &Settings) -> Home {
        Home::of(catalogue, draft.origin(), &settings.plugin.clone().unwrap_or_else(Home::default_plugin))
    }
}

/// A draft with nothing unsaved gives way to a newer file. One with edits stays, and saving it will ask.
fn follow_disk(mut editor: ResMut<Editor>, catalogue: Res<Catalogue>) {
    if catalogue.is_changed() {
        editor.drafts.retain(|path, draft| {
            let saved = catalogue.readings.good.get(path).filter(|saved| draft.is_based_on(saved));
            saved.inspect(|saved| draft.move_to(&saved.source.origin)).is_some() || draft.is_dirty()
        });
    }
}

#[derive(SystemParam)]
struct Saving<'w> {
    editor: ResMut<'w, Editor>,
    catalogue: Res<'w, Catalogue>,
    layers: ResMut<'w, LiveLayers>,
    settings: Res<'w, Settings>,
    notices: ResMut<'w, Notices>,
}

fn serve(
    mut requests: MessageReader<EditRequest>,
    mut saving: Saving,
    mut drafts: ResMut<Input<Drafts>>,
    stage: Res<Stage>,
    mut open: MessageWriter<Open>,
) {
    let mut is_stale = false;
    for request in requests.read() {
        let ship = saving.catalogue.definitions.ships.get(&stage.scene().ship).cloned();
        let path = ship.as_ref().map(|ship| ship.name.at.origin().path.clone()).unwrap_or_default();
        match request {
            EditRequest::Edit(edit) => {
                let Some(file) = saving.catalogue.file(&path) else { continue };
                is_stale |= saving.editor.drafts.entry(path).or_insert_with(|| Draft::of(file)).apply(edit.clone());
            }
            EditRequest::EndGesture => saving.editor.drafts.values_mut().for_each(Draft::end_gesture),
            EditRequest::Step(by) => {
                is_stale |= saving.editor.drafts.get_mut(&path).map(|draft| draft.step(*by)).is_some()
            }
            EditRequest::Review => {
                let path = Some(path).filter(|path| saving.editor.drafts.get(path).is_some_and(Draft::is_dirty));
                match path.or_else(|| saving.editor.unsaved().next().map(|(path, _)| path.clone())) {
                    Some(path) => saving.editor.dialog = Dialog::Review { path, trouble: None, conflict: false },
                    None => saving.notices.say("There is nothing to save."),
                }
            }
            EditRequest::Save { path, overwrite } => {
                saving.save(path, *overwrite);
                is_stale = true;
            }
            EditRequest::Discard(path) => {
                saving.editor.drafts.remove(path);
                saving.editor.dialog = Dialog::None;
                is_stale = true;
            }
            EditRequest::NewShip { name, folder } => {
                match ship.map(|ship| edit::new_ship(&saving.catalogue, &ship, name, folder)) {
                    Some(Ok(file)) => {
                        saving.notices.say(format!("Made the plugin {}", folder.display()));
                        saving.layers.change(|layers| layers.refresh(&folder.canonicalize().into_iter().collect()));
                        saving.editor.dialog = Dialog::None;
                        open.write(Open(file));
                    }
                    Some(Err(error)) => saving.notices.fail(format!("Cannot make the ship: {error}")),
                    None => {}
                }
            }
        }
    }
    if is_stale {
        drafts.0 = saving.editor.unsaved_files();
    }
}

impl Saving<'_> {
    fn save(&mut self, path: &str, overwrite: bool) {
        let Some(draft) = self.editor.drafts.get_mut(path) else { return };
        let home = Editor::home(draft, &self.catalogue, &self.settings);
        let saved = home
            .prepare(self.catalogue.era_of(draft.origin()))
            .map_err(SaveError::from)
            .and_then(|()| draft.save(home.file(), overwrite));
        if let Err(error) = saved {
            let conflict = matches!(error, SaveError::Conflict);
            let trouble = Some(format!("Not saved: {error}."));
            self.editor.dialog = Dialog::Review { path: path.to_owned(), trouble, conflict };
            return;
        }
        self.editor.dialog = Dialog::None;
        let shown = self.layers.change(|layers| {
            // Told now, or the old version would show until the watcher had reported the new one.
            let plugin = if let Home::Override { plugin, .. } = &home { Some(plugin.as_path()) } else { None };
            layers.refresh(&plugin.unwrap_or(home.file()).canonicalize().into_iter().collect());
            plugin.map_or(Ok(()), |plugin| layers.add(plugin)).map_err(|problem| problem.to_string())?;
            home.hidden_in(layers, path).map_or(Ok(()), Err)
        });
        match shown {
            Ok(()) => self.notices.wrote(home.file(), Ok(())),
            Err(why) => self.notices.fail(format!("Saved {}, but it is not in use: {why}", home.file().display())),
        }
    }
}

fn guard_exit(
    mut closing: MessageReader<WindowCloseRequested>,
    mut editor: ResMut<Editor>,
    mut exit: MessageWriter<AppExit>,
) {
    editor.is_quitting |= closing.read().count() > 0;
    if editor.is_quitting && editor.unsaved().next().is_none() {
        exit.write(AppExit::Success);
    } else if editor.is_quitting && editor.dialog == Dialog::None {
        editor.dialog = Dialog::Quit;
    }
}
