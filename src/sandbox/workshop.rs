//! Unsaved edits to ships: making them, undoing them, saving them, and not losing them.

use std::{collections::BTreeMap, path::PathBuf};

use bevy::{ecs::system::SystemParam, prelude::*, window::WindowCloseRequested};

use super::{Notices, Open, SandboxSystems, Settings};
use crate::{
    catalogue::Catalogue,
    edit::{self, Draft, Edit, Home, SaveError},
    loading::Sources,
    sim::Stage,
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<Request>()
        .init_resource::<Workshop>()
        .add_systems(Update, (follow_disk, serve, guard_exit).chain().in_set(SandboxSystems));
}

/// What the panels ask of the workshop. Those with no path concern the ship being flown.
#[derive(Message, Clone)]
pub(crate) enum Request {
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
}

#[derive(Resource, Default)]
pub(crate) struct Workshop {
    /// By path in the layers.
    pub drafts: BTreeMap<String, Draft>,
    pub dialog: Dialog,
    /// Whether to quit once nothing is unsaved.
    pub is_quitting: bool,
}

impl Workshop {
    pub fn unsaved(&self) -> impl Iterator<Item = (&String, &Draft)> {
        self.drafts.iter().filter(|(_, draft)| draft.is_dirty())
    }

    /// Whether the file under a draft has changed since the draft began.
    pub fn is_in_conflict(&self, path: &str, catalogue: &Catalogue) -> bool {
        let is_current = |draft: &Draft| {
            !catalogue.broken.contains_key(path)
                && catalogue.saved_file(path).is_some_and(|saved| draft.is_based_on(saved))
        };
        self.drafts.get(path).is_some_and(|draft| draft.is_dirty() && !is_current(draft))
    }

    pub fn home(draft: &Draft, catalogue: &Catalogue, settings: &Settings) -> Home {
        Home::of(catalogue, draft.origin(), &settings.plugin.clone().unwrap_or_else(Home::default_plugin))
    }
}

/// A draft with nothing unsaved gives way to a newer file. One with edits stays, and saving it will ask.
fn follow_disk(mut workshop: ResMut<Workshop>, catalogue: Res<Catalogue>) {
    if catalogue.is_changed() {
        workshop.drafts.retain(|path, draft| {
            let saved = catalogue.saved_file(path).filter(|saved| draft.is_based_on(saved));
            saved.inspect(|saved| draft.move_to(&saved.source.origin)).is_some() || draft.is_dirty()
        });
    }
}

#[derive(SystemParam)]
struct Bench<'w> {
    workshop: ResMut<'w, Workshop>,
    catalogue: ResMut<'w, Catalogue>,
    sources: ResMut<'w, Sources>,
    settings: Res<'w, Settings>,
    notices: ResMut<'w, Notices>,
}

fn serve(mut requests: MessageReader<Request>, mut bench: Bench, stage: Res<Stage>, mut open: MessageWriter<Open>) {
    let mut is_stale = false;
    for request in requests.read() {
        let ship = bench.catalogue.definitions.ships.get(&stage.scene.ship).cloned();
        let path = ship.as_ref().map(|ship| ship.name.at.origin().path.clone()).unwrap_or_default();
        match request {
            Request::Edit(edit) => {
                let Some(file) = bench.catalogue.file(&path) else { continue };
                is_stale |= bench.workshop.drafts.entry(path).or_insert_with(|| Draft::of(file)).apply(edit.clone());
            }
            Request::EndGesture => bench.workshop.drafts.values_mut().for_each(Draft::end_gesture),
            Request::Step(by) => {
                is_stale |= bench.workshop.drafts.get_mut(&path).map(|draft| draft.step(*by)).is_some()
            }
            Request::Review => {
                let path = Some(path).filter(|path| bench.workshop.drafts.get(path).is_some_and(Draft::is_dirty));
                match path.or_else(|| bench.workshop.unsaved().next().map(|(path, _)| path.clone())) {
                    Some(path) => bench.workshop.dialog = Dialog::Review { path, trouble: None, conflict: false },
                    None => bench.notices.say("There is nothing to save."),
                }
            }
            Request::Save { path, overwrite } => {
                bench.save(path, *overwrite);
                is_stale = true;
            }
            Request::Discard(path) => {
                bench.workshop.drafts.remove(path);
                bench.workshop.dialog = Dialog::None;
                is_stale = true;
            }
            Request::NewShip { name, folder } => {
                match ship.map(|ship| edit::new_ship(&bench.catalogue, &ship, name, folder)) {
                    Some(Ok(file)) => {
                        bench.notices.say(format!("Made the plugin {}", folder.display()));
                        bench.sources.layers.refresh(&folder.canonicalize().into_iter().collect());
                        bench.workshop.dialog = Dialog::None;
                        open.write(Open(file));
                    }
                    Some(Err(error)) => bench.notices.fail(format!("Cannot make the ship: {error}")),
                    None => {}
                }
            }
        }
    }
    if is_stale {
        let drafts = bench.workshop.unsaved().map(|(path, draft)| (path.clone(), draft.file().clone())).collect();
        bench.catalogue.set_drafts(drafts);
    }
}

impl Bench<'_> {
    fn save(&mut self, path: &str, overwrite: bool) {
        let Some(draft) = self.workshop.drafts.get_mut(path) else { return };
        let home = Workshop::home(draft, &self.catalogue, &self.settings);
        let saved = home
            .prepare(self.catalogue.era_of(draft.origin()))
            .map_err(SaveError::from)
            .and_then(|()| draft.save(home.file(), overwrite));
        if let Err(error) = saved {
            let conflict = matches!(error, SaveError::Conflict);
            let trouble = Some(format!("Not saved: {error}."));
            self.workshop.dialog = Dialog::Review { path: path.to_owned(), trouble, conflict };
            return;
        }
        // Without this, the old version would show until the watcher had reported the new one.
        let layers = self.catalogue.layers.clone();
        let reading = (path.to_owned(), Ok(draft.file().clone()));
        self.catalogue.update(layers, vec![reading]);
        self.workshop.dialog = Dialog::None;
        self.notices.wrote(home.file(), Ok(()));
        if let Home::Override { plugin, .. } = &home {
            self.sources.layers.add(plugin).unwrap_or_else(|problem| self.notices.fail(problem));
        }
    }
}

fn guard_exit(
    mut closing: MessageReader<WindowCloseRequested>,
    mut workshop: ResMut<Workshop>,
    mut exit: MessageWriter<AppExit>,
) {
    workshop.is_quitting |= closing.read().count() > 0;
    if workshop.is_quitting && workshop.unsaved().next().is_none() {
        exit.write(AppExit::Success);
    } else if workshop.is_quitting && workshop.dialog == Dialog::None {
        workshop.dialog = Dialog::Quit;
    }
}
