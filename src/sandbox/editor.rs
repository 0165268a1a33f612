//! Unsaved edits to files: making them, undoing them, saving them, and not losing them.

use std::{collections::BTreeMap, path::PathBuf};

use bevy::{ecs::system::SystemParam, prelude::*, window::WindowCloseRequested};

use super::{NewOutfit, Notices, Open, SandboxSystems, Settings, Tab};
use crate::{
    base::{diagnostic::Location, shown::Shown, storage::Canonical, xml::Route},
    data::{
        catalogue::{Catalogue, Drafts},
        naev::Referent,
    },
    engine::{
        loading::{Input, LiveLayers},
        sim::{Built, Player},
    },
    tools::edit::{self, Conflict, Draft, Edit, Home, Record, SaveError},
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<EditRequest>()
        .init_resource::<Editor>()
        .add_systems(Update, (follow_disk, serve, guard_exit).chain().in_set(SandboxSystems));
}

/// What the panels ask of the editor. Those with no path concern the file whose form is open.
#[derive(Message, Clone)]
pub(crate) enum EditRequest {
    Edit {
        path: String,
        edit: Edit,
    },
    /// Shows the form of an outfit or a trail.
    Open(Referent, String),
    /// Opens the user's own editor at this place.
    Reveal(Location),
    /// Joins a draft with the newer file on disk, which wins these conflicts.
    Merge {
        path: String,
        yielded: Vec<Conflict>,
    },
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

impl EditRequest {
    pub fn edit(record: &Record, edit: Edit) -> Self {
        Self::Edit { path: record.path().to_owned(), edit: record.edit(edit) }
    }
}

/// Something that has a form, by its file's path and its place there.
#[derive(Clone, PartialEq)]
pub(crate) struct Subject {
    pub path: String,
    pub route: Route,
}

impl Subject {
    pub fn record<'a>(&self, catalogue: &'a Catalogue) -> Option<Record<'a>> {
        Record::new(catalogue, catalogue.file(&self.path)?.document.as_ref()?, self.route.clone())
    }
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
    /// The question of which side wins each conflict. Those that are `yielded` go to the file on disk.
    Merge {
        path: String,
        yielded: Vec<Conflict>,
    },
    Quit,
    NewShip {
        name: String,
    },
    NewOutfit(NewOutfit),
    /// A ship, or new art for one, from an artist's file.
    Import,
    /// The offer of what a killed window left.
    Recover,
}

#[derive(Resource, Default)]
pub(crate) struct Editor {
    /// By path in the layers.
    pub drafts: BTreeMap<String, Draft>,
    /// By path, the values that a draft and its file on disk have both changed.
    pub conflicts: BTreeMap<String, Vec<Conflict>>,
    /// What has been opened from the flown craft, each from the one before. The last has its form showing.
    pub opened: Vec<Subject>,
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

    /// Shows what saving a draft would change, once any conflicts are settled.
    fn review(&mut self, path: String) {
        self.dialog = if self.conflicts.contains_key(&path) {
            Dialog::Merge { path, yielded: Vec::new() }
        } else {
            Dialog::Review { path, trouble: None, conflict: false }
        };
    }

    /// One Ctrl+S goes through every file that is unsaved.
    fn review_next(&mut self) {
        let next = self.unsaved().next().map(|(path, _)| path.clone());
        self.dialog = Dialog::None;
        next.into_iter().for_each(|path| self.review(path));
    }

    pub fn home(draft: &Draft, catalogue: &Catalogue, settings: &Settings) -> Home {
        Home::of(catalogue, draft.origin(), &settings.plugin.clone().unwrap_or_else(Home::default_plugin))
    }
}

/// A draft with nothing unsaved gives way to a newer file. One with edits is merged with it, unless the two conflict.
fn follow_disk(mut saving: Saving, mut drafts: ResMut<Input<Drafts>>) {
    let Saving { editor, catalogue, layers, notices, .. } = &mut saving;
    if !catalogue.is_changed() {
        return;
    }
    let known = std::mem::take(&mut editor.conflicts);
    let Editor { drafts: open, conflicts, dialog, .. } = &mut **editor;
    let mut has_merged = false;
    open.retain(|path, draft| {
        // Just after a save, the catalogue still has the version before it.
        let is_behind = layers.get().changed_since(&catalogue.layers, |changed| changed == path);
        let Some(Ok(saved)) = catalogue.readings.latest(path).filter(|_| !is_behind) else {
            return is_behind || draft.is_dirty();
        };
        if draft.is_based_on(&saved) {
            draft.move_to(&saved.source.origin);
            return true;
        } else if !draft.is_dirty() {
            return false;
        }
        let clashes = draft.conflicts_with(&saved);
        if clashes.is_empty() && draft.merge_with(&saved, &[]) {
            notices.say(format!("{path} changed on disk, and your edits were merged with it."));
            has_merged = true;
        } else if !clashes.is_empty() {
            if !known.contains_key(path) && matches!(dialog, Dialog::None | Dialog::Review { .. }) {
                *dialog = Dialog::Merge { path: path.clone(), yielded: Vec::new() };
            }
            conflicts.insert(path.clone(), clashes);
        }
        true
    });
    if has_merged {
        if let Dialog::Review { trouble, conflict, .. } = dialog {
            (*trouble, *conflict) = (None, false);
        }
        drafts.0 = editor.unsaved_files();
    }
}

#[derive(SystemParam)]
struct Saving<'w> {
    editor: ResMut<'w, Editor>,
    catalogue: Res<'w, Catalogue>,
    layers: ResMut<'w, LiveLayers>,
    settings: ResMut<'w, Settings>,
    notices: ResMut<'w, Notices>,
}

fn serve(
    mut requests: MessageReader<EditRequest>,
    mut saving: Saving,
    mut drafts: ResMut<Input<Drafts>>,
    player: Option<Single<&Built, With<Player>>>,
    mut open: MessageWriter<Open>,
) {
    let mut is_stale = false;
    for request in requests.read() {
        let ship = player.as_ref().and_then(|player| player.as_ship()).map(|ship| ship.hull().clone());
        let own = player.as_ref().map(|player| player.origin().path.clone()).unwrap_or_default();
        let path = saving.editor.opened.last().map_or(own.clone(), |subject| subject.path.clone());
        match request {
            EditRequest::Edit { path, edit } => {
                let Some(file) = saving.catalogue.file(path) else { continue };
                let editor = &mut *saving.editor;
                let changed = editor.drafts.entry(path.clone()).or_insert_with(|| Draft::of(file)).apply(edit.clone());
                // A drag on the hull brings the ship's form back, so that Undo takes back that drag.
                if changed && *path == own && editor.opened.last().is_some_and(|subject| subject.path != own) {
                    editor.opened.clear();
                }
                is_stale |= changed;
            }
            EditRequest::Open(referent, name) => {
                let Some((document, route)) = Record::place_of(&saving.catalogue, *referent, name) else { continue };
                let subject = Subject { path: document.source.origin.path.clone(), route };
                saving.editor.opened.retain(|other| *other != subject);
                saving.editor.opened.push(subject);
                saving.settings.tab = Tab::Edit;
            }
            EditRequest::Reveal(at) => {
                let open = |file| edit::open_in_editor(&saving.settings.editor, file, at.line(), at.column());
                if let Some(Err(error)) = at.origin().disk.as_deref().map(open) {
                    let advice = "Name your editor in `editor` in the settings file, or in $VISUAL.";
                    saving.notices.fail(format!("{error}. {advice}"));
                }
            }
            EditRequest::Merge { path, yielded } => {
                saving.merge(path, yielded);
                is_stale = true;
            }
            EditRequest::EndGesture => saving.editor.drafts.values_mut().for_each(Draft::end_gesture),
            EditRequest::Step(by) => {
                is_stale |= saving.editor.drafts.get_mut(&path).map(|draft| draft.step(*by)).is_some()
            }
            EditRequest::Review => {
                let path = Some(path).filter(|path| saving.editor.drafts.get(path).is_some_and(Draft::is_dirty));
                match path.or_else(|| saving.editor.unsaved().next().map(|(path, _)| path.clone())) {
                    Some(path) => saving.editor.review(path),
                    None => saving.notices.say("There is nothing to save."),
                }
            }
            EditRequest::Save { path, overwrite } => {
                saving.save(path, *overwrite);
                is_stale = true;
            }
            EditRequest::Discard(path) => {
                saving.editor.drafts.remove(path);
                saving.editor.review_next();
                is_stale = true;
            }
            EditRequest::NewShip { name, folder } => {
                match ship.map(|ship| edit::new_ship(&saving.catalogue, &ship, name, folder)) {
                    Some(Ok(file)) => {
                        saving.notices.say(format!("Made the plugin {}", folder.shown()));
                        saving.layers.change(|layers| layers.refresh(&folder.canonical().into_iter().collect()));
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
    fn merge(&mut self, path: &str, yielded: &[Conflict]) {
        let (draft, saved) = (self.editor.drafts.get_mut(path), self.catalogue.readings.good.get(path));
        if draft.zip(saved).is_some_and(|(draft, saved)| draft.merge_with(saved, yielded)) {
            self.editor.conflicts.remove(path);
            self.editor.dialog = Dialog::None;
        } else {
            self.editor.dialog = Dialog::Review { path: path.to_owned(), trouble: None, conflict: true };
        }
    }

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
        self.editor.review_next();
        let shown = self.layers.change(|layers| {
            // Told now, or the old version would show until the watcher had reported the new one.
            let plugin = if let Home::Override { plugin, .. } = &home { Some(plugin.as_path()) } else { None };
            layers.refresh(&plugin.unwrap_or(home.file()).canonical().into_iter().collect());
            plugin.map_or(Ok(()), |plugin| layers.add(plugin)).map_err(|problem| problem.to_string())?;
            home.hidden_in(layers, path).map_or(Ok(()), Err)
        });
        match shown {
            Ok(()) => self.notices.wrote(home.file(), Ok(())),
            Err(why) => self.notices.fail(format!("Saved {}, but it is not in use: {why}", home.file().shown())),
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
