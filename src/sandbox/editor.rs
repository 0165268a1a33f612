//! Unsaved edits to files: making them, undoing them, saving them, and not losing them.

use std::{
    collections::{BTreeMap, BTreeSet},
    io,
    path::PathBuf,
    sync::Arc,
};

use bevy::{ecs::system::SystemParam, prelude::*, window::WindowCloseRequested};

use super::{Destination, NewOutfit, Notices, Open, SandboxSystems, Settings, Tab, Writer};
use crate::{
    base::{
        diagnostic::{Diagnostic, Location, counted},
        limits,
        shown::Shown,
        xml::Route,
    },
    data::{
        catalogue::{Catalogue, DataFile},
        layers::Layers,
        naev::{Referent, SlotId},
    },
    engine::{
        loading::LiveLayers,
        sim::{Built, Player},
    },
    tools::{
        change::Refusal,
        edit::{self, Conflict, Draft, Edit, Record, Save},
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<EditRequest>()
        .init_resource::<Editor>()
        .add_systems(Update, (follow_disk, serve, share_drafts, guard_exit).chain().in_set(SandboxSystems));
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
    /// Saves every file that has edits, or else none.
    Save {
        /// The paths whose files may be replaced although they have changed on disk.
        overwriting: Vec<String>,
        follows_links: bool,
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
    /// The diff of every file that has edits.
    Review {
        /// Why the last try at saving failed.
        trouble: Option<String>,
        /// Whether that was for a link that leads out of its plugin.
        is_link: bool,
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
    /// What taking back the latest change to the files would do.
    Undo,
}

#[derive(Resource, Default)]
pub(crate) struct Editor {
    /// By path in the layers.
    pub drafts: BTreeMap<String, Draft>,
    /// By path, the values that a draft and its file on disk have both changed.
    pub conflicts: BTreeMap<String, Vec<Conflict>>,
    /// The paths whose files on disk are no longer those that their drafts began from, and could not be merged.
    outdated: BTreeSet<String>,
    /// Why some of those cannot be read.
    pub unreadable: Vec<Diagnostic>,
    /// The slot that the user has just removed from the file at some path, until fits have followed that.
    pub removed_slot: Option<(String, SlotId)>,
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

    /// Whether the file under a draft has changed since the draft began.
    pub fn is_in_conflict(&self, path: &str) -> bool {
        self.outdated.contains(path) && self.drafts.get(path).is_some_and(Draft::is_dirty)
    }

    /// What saving would do, if files that are not the user's own go into `plugin`.
    pub fn saving(&self, catalogue: &Catalogue, plugin: &std::path::Path) -> io::Result<Save> {
        Save::of(self.unsaved().map(|(_, draft)| draft), catalogue, plugin)
    }

    /// Shows what saving would change, once any conflicts are settled.
    fn review(&mut self) {
        let clashing = self.unsaved().map(|(path, _)| path).find(|path| self.conflicts.contains_key(*path));
        self.dialog = match clashing {
            Some(path) => Dialog::Merge { path: path.clone(), yielded: Vec::new() },
            None if self.unsaved().next().is_none() => Dialog::None,
            None => Dialog::Review { trouble: None, is_link: false },
        };
    }
}

/// The file at `path` as it is on disk, if it can be read.
fn read_saved(layers: &Layers, path: &str) -> Option<DataFile> {
    DataFile::load(&layers.saved(), path).ok()
}

/// A draft with nothing unsaved gives way to a newer file. One with edits is merged with it, unless the two conflict.
fn follow_disk(mut saving: Saving) {
    let Saving { editor, catalogue, writer, notices, .. } = &mut saving;
    if !catalogue.is_changed() || (editor.drafts.is_empty() && editor.unreadable.is_empty()) {
        return;
    }
    let on_disk = writer.layers.get().saved();
    let known = std::mem::take(&mut editor.conflicts);
    let Editor { drafts, conflicts, outdated, unreadable, dialog, .. } = &mut **editor;
    outdated.clear();
    unreadable.clear();
    drafts.retain(|path, draft| {
        let saved = match on_disk.read(path, limits::TEXT_BYTES) {
            Ok((origin, bytes)) if draft.is_based_on(&bytes) => {
                draft.move_to(&origin);
                return true;
            }
            _ if !draft.is_dirty() => return false,
            read => read.and_then(|(origin, bytes)| DataFile::parse(origin, &bytes)),
        };
        unreadable.extend(saved.as_ref().err().filter(|_| on_disk.has(path)).cloned());
        let clashes = saved.as_ref().map(|saved| draft.conflicts_with(saved)).unwrap_or_default();
        if saved.is_ok_and(|saved| clashes.is_empty() && draft.merge_with(&saved, &[])) {
            notices.say(format!("{} changed on disk, and your edits were merged with it.", draft.origin().display));
            return true;
        } else if !clashes.is_empty() {
            if !known.contains_key(path) && matches!(dialog, Dialog::None | Dialog::Review { .. }) {
                *dialog = Dialog::Merge { path: path.clone(), yielded: Vec::new() };
            }
            conflicts.insert(path.clone(), clashes);
        }
        outdated.insert(path.clone());
        true
    });
}

/// Lays the drafts that have edits over their files, which has those files read again like any that are saved.
fn share_drafts(
    editor: Res<Editor>,
    catalogue: Res<Catalogue>,
    mut layers: ResMut<LiveLayers>,
    mut shared: Local<Vec<Arc<DataFile>>>,
) {
    let files = || editor.unsaved().map(|(_, draft)| draft.file());
    // A change to the layers may have put another file beneath a draft.
    if files().map(Arc::as_ptr).ne(shared.iter().map(Arc::as_ptr)) || (catalogue.is_changed() && !shared.is_empty()) {
        *shared = files().cloned().collect();
        let texts = editor.unsaved().map(|(path, draft)| (path.clone(), draft.file().source.encode().into()));
        // No folder has come or gone, so the watcher has nothing to do.
        layers.bypass_change_detection().change(|layers| layers.replace_unsaved(&texts.collect()));
    }
}

#[derive(SystemParam)]
struct Saving<'w> {
    editor: ResMut<'w, Editor>,
    catalogue: Res<'w, Catalogue>,
    writer: Writer<'w>,
    destination: Res<'w, Destination>,
    settings: ResMut<'w, Settings>,
    notices: ResMut<'w, Notices>,
}

fn serve(
    mut requests: MessageReader<EditRequest>,
    mut saving: Saving,

    player: Option<Single<&Built, With<Player>>>,
    mut open: MessageWriter<Open>,
) {
    for request in requests.read() {
        let ship = player.as_ref().and_then(|player| player.as_ship()).map(|ship| ship.hull().clone());
        let own = player.as_ref().map(|player| player.origin().path.clone()).unwrap_or_default();
        let path = saving.editor.opened.last().map_or(own.clone(), |subject| subject.path.clone());
        match request {
            EditRequest::Edit { path, edit } => {
                let Some(draft) = saving.draft(path) else { continue };
                let changed = draft.apply(edit.clone());
                let editor = &mut *saving.editor;
                if let Some(slot) = edit.removed_slot().filter(|_| changed) {
                    editor.removed_slot = Some((path.clone(), slot));
                }
                // A drag on the hull brings the ship's form back, so that Undo takes back that drag.
                if changed && *path == own && editor.opened.last().is_some_and(|subject| subject.path != own) {
                    editor.opened.clear();
                }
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
            EditRequest::Merge { path, yielded } => saving.merge(path, yielded),
            EditRequest::EndGesture => saving.editor.drafts.values_mut().for_each(Draft::end_gesture),
            EditRequest::Step(by) => saving.editor.drafts.get_mut(&path).into_iter().for_each(|draft| draft.step(*by)),
            EditRequest::Review if saving.editor.unsaved().next().is_none() => {
                saving.notices.say("There is nothing to save.")
            }
            EditRequest::Review => saving.editor.review(),
            EditRequest::Save { overwriting, follows_links } => saving.save(overwriting, *follows_links),
            EditRequest::Discard(path) => {
                saving.editor.drafts.remove(path);
                saving.editor.review();
            }
            EditRequest::NewShip { name, folder } => {
                let Some(ship) = ship else { continue };
                let made = edit::new_ship(&saving.catalogue, &ship, name, folder).map_err(|error| error.to_string());
                match made.and_then(|(change, file)| {
                    saving.writer.write(&change).map(|()| file).map_err(|why| why.to_string())
                }) {
                    Ok(file) => {
                        saving.notices.say(format!("Made the {} in {}", name.trim(), folder.shown()));
                        saving.editor.dialog = Dialog::None;
                        open.write(Open(file));
                    }
                    Err(why) => saving.notices.fail(format!("Cannot make the ship: {why}")),
                }
            }
        }
    }
}

impl Saving<'_> {
    /// The draft of the file at `path`, which is started if it has none.
    fn draft(&mut self, path: &str) -> Option<&mut Draft> {
        if !self.editor.drafts.contains_key(path) {
            // Just after edits are discarded, the catalogue still has them.
            let file = match self.catalogue.layers.is_unsaved(path) {
                true => Arc::new(read_saved(&self.writer.layers.get(), path)?),
                false => self.catalogue.file(path)?.clone(),
            };
            self.editor.drafts.insert(path.to_owned(), Draft::of(&file));
        }
        self.editor.drafts.get_mut(path)
    }

    fn merge(&mut self, path: &str, yielded: &[Conflict]) {
        let both = self.editor.drafts.get_mut(path).zip(read_saved(&self.writer.layers.get(), path));
        let is_merged = both.is_some_and(|(draft, saved)| draft.merge_with(&saved, yielded));
        self.editor.conflicts.remove(path);
        if is_merged {
            self.editor.outdated.remove(path);
            self.editor.dialog = Dialog::None;
        } else {
            self.editor.review();
        }
    }

    fn save(&mut self, overwriting: &[String], follows_links: bool) {
        let refused = |why: &dyn std::fmt::Display, is_link| Dialog::Review {
            trouble: Some(format!("Not saved: {why}.")),
            is_link,
        };
        let Save { files, mut change } =
            match self.editor.saving(&self.catalogue, &self.destination.folder(&self.settings)) {
                Ok(save) => save,
                Err(error) => return self.editor.dialog = refused(&error, false),
            };
        if files.iter().any(|file| file.is_unseen && !overwriting.contains(&file.path)) {
            return self.editor.review();
        }
        change.follows_links = follows_links;
        if let Err(refusal) = self.writer.write(&change) {
            return self.editor.dialog =
                refused(&refusal, matches!(refusal, Refusal::LeadsOut { .. }) && !follows_links);
        }
        self.editor.drafts.values_mut().for_each(Draft::mark_saved);
        self.editor.dialog = Dialog::None;
        let layers = self.writer.layers.get().saved();
        match &files[..] {
            [file] => self.notices.wrote(&file.home.file(), Ok(())),
            _ => self.notices.say(format!("Saved {}", counted(files.len(), "file"))),
        }
        for file in &files {
            if let Some(why) = file.home.hidden_in(&layers, &file.path) {
                self.notices.fail(format!("Saved {}, but it is not in use: {why}", file.home.file().shown()));
            }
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
