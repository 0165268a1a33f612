//! Unsaved edits to files: making, undoing and saving them, and merging them with changes on disk.

use super::{AnyError, Dialog, Review, Tab, prelude::*};
use crate::{
    engine::loading::LiveLayers,
    tools::{
        change::Refusal,
        edit::{Conflict, Draft, Edit, OwnFile, Record, Save},
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<EditRequest>()
        .init_resource::<Editor>()
        .add_systems(Update, (follow_disk, serve, share_drafts).chain().in_set(SandboxSystems));
}

#[derive(Message, Clone)]
pub(crate) enum EditRequest {
    Edit {
        path: String,
        edit: Edit,
    },
    /// An edit for each of these paths, which Undo takes back together.
    Batch(Vec<(String, Edit)>),
    /// Shows the form of an outfit or a trail.
    Open(Referent, String),
    /// Shows the form of this element, such as an army.
    OpenAt(Subject),
    /// Goes back to the form that the open one was opened from.
    Back,
    /// Goes back to the form of the flown craft.
    CloseForms,
    /// Opens the user's own text editor at this place.
    Reveal(Location),
    /// As `Reveal`, but first copies the file into the user's plugin if it is not theirs to change.
    RevealOwn(Location),
    /// Merges a draft with the newer file on disk. The file wins the conflicts that are `yielded`.
    Merge {
        path: String,
        yielded: Vec<Conflict>,
    },
    /// Ends a drag or a period of typing, so that the next edit is a new step for Undo.
    EndGesture,
    /// Undoes (−1) or redoes (1) a batch if one was the latest edit, and otherwise a step in the file whose form
    /// is open.
    Step(isize),
    /// Opens the dialog that shows what saving would change.
    Review,
    /// Saves every edited file, or none if any cannot be saved.
    Save {
        /// The paths whose files may be replaced although they have changed on disk.
        overwriting: Vec<String>,
        follows_links: bool,
    },
    /// Drops the edits to the files at these paths.
    Discard(Vec<String>),
}

impl EditRequest {
    pub fn edit(record: &Record, edit: Edit) -> Self {
        Self::Edit { path: record.path().to_owned(), edit: record.edit(edit) }
    }
}

/// An element that has a form, such as an outfit: the path of its file, and its route in that file.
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

#[derive(Resource, Default)]
pub(crate) struct Editor {
    /// The files that have been edited, by their paths in the layers.
    pub drafts: BTreeMap<String, Draft>,
    /// By path, the values that a draft and its file on disk have both changed.
    pub conflicts: BTreeMap<String, Vec<Conflict>>,
    /// The paths of drafts whose files have changed on disk and could not be merged.
    outdated: BTreeSet<String>,
    /// The errors in those changed files that do not parse.
    pub unreadable: Vec<Diagnostic>,
    /// The slot that the user has just removed, and its file's path. `fits` takes it once the fits have followed.
    pub removed_slot: Option<(String, SlotId)>,
    /// The forms that have been opened, each from the one before. The last shows; with none, the flown craft's does.
    pub opened: Vec<Subject>,
    /// The paths that each batch changed, for those since the last edit of any other kind.
    pub batches: Vec<Vec<String>>,
    pub undone_batches: Vec<Vec<String>>,
}

impl Editor {
    pub fn unsaved(&self) -> impl Iterator<Item = (&String, &Draft)> {
        self.drafts.iter().filter(|(_, draft)| draft.is_dirty())
    }

    /// The bytes of each edited file, by its path.
    pub fn unsaved_texts(&self) -> BTreeMap<String, Arc<[u8]>> {
        self.unsaved().map(|(path, draft)| (path.clone(), draft.file().source.encode().into())).collect()
    }

    /// Whether `EditRequest::Step(by)` would do anything, while the craft whose file is at `flown_path` is flown.
    pub fn can_step(&self, by: isize, flown_path: &str) -> bool {
        let batches = if by < 0 { &self.batches } else { &self.undone_batches };
        let open = self.opened.last().map_or(flown_path, |subject| &subject.path);
        !batches.is_empty() || self.drafts.get(open).is_some_and(|draft| draft.can_step(by))
    }

    pub fn has_unsaved(&self) -> bool {
        self.unsaved().next().is_some()
    }

    /// Whether the file at `path` has both unsaved edits and a change on disk that could not be merged with them.
    pub fn is_in_conflict(&self, path: &str) -> bool {
        self.outdated.contains(path) && self.drafts.get(path).is_some_and(Draft::is_dirty)
    }
}

/// When a file changes on disk, drops its draft if that has no edits, and otherwise merges the two if they allow it.
fn follow_disk(mut workspace: Workspace) {
    let Workspace { editor, catalogue, layers, dialogs, notices, .. } = &mut workspace;
    if !catalogue.is_changed() || (editor.drafts.is_empty() && editor.unreadable.is_empty()) {
        return;
    }
    let on_disk = layers.get().saved();
    let known = std::mem::take(&mut editor.conflicts);
    let Editor { drafts, conflicts, outdated, unreadable, .. } = &mut **editor;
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
            if !known.contains_key(path) && matches!(dialogs.modal, None | Some(Dialog::Review(_))) {
                dialogs.modal = Some(Dialog::Merge { path: path.clone(), yielded: Vec::new() });
            }
            conflicts.insert(path.clone(), clashes);
        }
        outdated.insert(path.clone());
        true
    });
}

/// Lays the edited drafts over their files in the layers, so that they are read like any saved file.
fn share_drafts(mut workspace: Workspace, mut shared: Local<Vec<Arc<DataFile>>>) {
    let Workspace { editor, catalogue, layers, .. } = &mut workspace;
    let files = || editor.unsaved().map(|(_, draft)| draft.file());
    // A change to the layers may have put another file beneath a draft.
    if files().map(Arc::as_ptr).ne(shared.iter().map(Arc::as_ptr)) || (catalogue.is_changed() && !shared.is_empty()) {
        *shared = files().cloned().collect();

        // No folder has come or gone, so the watcher need not hear of this change.
        layers.bypass_change_detection().change(|layers| layers.replace_unsaved(&editor.unsaved_texts()));
    }
}

fn serve(mut requests: MessageReader<EditRequest>, mut workspace: Workspace, flown: Option<Flown>) {
    for request in requests.read() {
        let flown_path = flown.as_ref().map_or("", |craft| &craft.origin().path);
        let Workspace { editor, catalogue, settings, notices, .. } = &mut workspace;
        if matches!(request, EditRequest::Edit { .. } | EditRequest::Discard(_)) {
            (editor.batches, editor.undone_batches) = default();
        }
        match request {
            EditRequest::Edit { path, edit } => _ = apply(&mut workspace, path, edit, flown_path),
            EditRequest::Batch(edits) => apply_batch(&mut workspace, edits, flown_path),
            EditRequest::Open(referent, name) => {
                let Some((document, route)) = Record::place_of(catalogue, *referent, name) else { continue };
                let subject = Subject { path: document.source.origin.path.clone(), route };
                editor.opened.retain(|other| *other != subject);
                editor.opened.push(subject);
                settings.tab = Tab::Edit;
            }
            EditRequest::OpenAt(subject) => editor.opened = vec![subject.clone()],
            EditRequest::Back => _ = editor.opened.pop(),
            EditRequest::CloseForms => editor.opened.clear(),
            EditRequest::Reveal(at) => {
                at.origin().disk.iter().for_each(|file| workspace.reveal(file, at.line(), at.column()));
            }
            EditRequest::RevealOwn(at) => {
                if let Err(why) = reveal_own(&mut workspace, at) {
                    workspace.notices.fail(format!("Cannot copy {} into your plugin: {why}", at.origin().path));
                }
            }
            EditRequest::Merge { path, yielded } => merge(&mut workspace, path, yielded),
            EditRequest::EndGesture => editor.drafts.values_mut().for_each(Draft::end_gesture),
            EditRequest::Step(by) => {
                let Editor { batches, undone_batches, opened, drafts, .. } = &mut **editor;
                let (from, to) = if *by < 0 { (batches, undone_batches) } else { (undone_batches, batches) };
                let open = || vec![opened.last().map_or(flown_path, |subject| &subject.path).to_owned()];
                for path in from.pop().inspect(|batch| to.push(batch.clone())).unwrap_or_else(open) {
                    drafts.get_mut(&path).into_iter().for_each(|draft| draft.step(*by));
                }
            }
            EditRequest::Review if !editor.has_unsaved() => notices.say("There is nothing to save."),
            EditRequest::Review => review(&mut workspace, None, false),
            EditRequest::Save { overwriting, follows_links } => save(&mut workspace, overwriting, *follows_links),
            EditRequest::Discard(paths) => {
                editor.drafts.retain(|path, _| !paths.contains(path));
                review(&mut workspace, None, false);
            }
        }
    }
    // Keep an open dialog true to the files, and to the plugin that takes overrides.
    let is_stale = workspace.catalogue.is_changed() || workspace.destination.is_changed();
    match &workspace.dialogs.modal {
        Some(Dialog::Review(Review { failure, is_link, .. })) if is_stale => {
            let (failure, is_link) = (failure.clone(), *is_link);
            review(&mut workspace, failure, is_link);
        }
        Some(Dialog::Merge { path, .. }) if !workspace.editor.conflicts.contains_key(path) => {
            workspace.dialogs.modal = None;
        }
        _ => {}
    }
}

fn reveal_own(workspace: &mut Workspace, at: &Location) -> Result<(), AnyError> {
    let path = &at.origin().path;
    let OwnFile { change, home } = OwnFile::of(&workspace.catalogue, at.origin(), &workspace.plugin())?;
    if let Some(why) = home.foreign {
        if change.is_empty() {
            workspace.layers.change(|layers| layers.add(&home.folder))?;
        } else {
            workspace.write_beneath_draft(&change, path)?;
            workspace.notices.say(format!("The original is {why}, so you are editing a copy: {}", home.file().shown()));
        }
        if let Some(why) = home.hidden_in(&workspace.layers.get().saved(), path) {
            workspace.notices.fail(format!("Your copy is not in use: {why}"));
        }
    }
    if workspace.editor.unsaved().any(|(unsaved, _)| unsaved == path) {
        workspace
            .notices
            .fail("The file lacks the edits that you have made here. File > Review and save writes them to it.");
    }
    workspace.reveal(&home.file(), at.line(), 1);
    Ok(())
}

/// The file at `path` as it is on disk, if it can be read.
fn read_saved(layers: &LiveLayers, path: &str) -> Option<DataFile> {
    DataFile::load(&layers.get().saved(), path).ok()
}

/// Makes `edit` in the draft of the file at `path`, and starts that draft if there is none. Returns whether that
/// changed anything.
fn apply(
    Workspace { editor, catalogue, layers, .. }: &mut Workspace,
    path: &str,
    edit: &Edit,
    flown_path: &str,
) -> bool {
    if !editor.drafts.contains_key(path) {
        // Just after edits are discarded the catalogue still has them, so the draft must start from the disk.
        let file = match catalogue.layers.is_unsaved(path) {
            true => read_saved(layers, path).map(Arc::new),
            false => catalogue.file(path).cloned(),
        };
        editor.drafts.extend(file.map(|file| (path.to_owned(), Draft::of(&file))));
    }
    if !editor.drafts.get_mut(path).is_some_and(|draft| draft.apply(edit.clone())) {
        return false;
    }
    if let Some(slot) = edit.removed_slot() {
        editor.removed_slot = Some((path.to_owned(), slot));
    }
    // A drag on the hull brings the ship's form back, so that Undo takes back that drag.
    if path == flown_path && editor.opened.last().is_some_and(|subject| subject.path != path) {
        editor.opened.clear();
    }
    true
}

fn apply_batch(workspace: &mut Workspace, edits: &[(String, Edit)], flown_path: &str) {
    workspace.editor.drafts.values_mut().for_each(Draft::end_gesture);
    let changed = edits.iter().filter(|(path, edit)| apply(workspace, path, edit, flown_path));
    let paths = Vec::from_iter(changed.map(|(path, _)| path.clone()));
    let editor = &mut workspace.editor;
    editor.drafts.values_mut().for_each(Draft::end_gesture);
    if !paths.is_empty() {
        editor.batches.push(paths);
        editor.undone_batches.clear();
    }
}

fn merge(workspace: &mut Workspace, path: &str, yielded: &[Conflict]) {
    let both = workspace.editor.drafts.get_mut(path).zip(read_saved(&workspace.layers, path));
    let is_merged = both.is_some_and(|(draft, saved)| draft.merge_with(&saved, yielded));
    workspace.editor.conflicts.remove(path);
    if is_merged {
        workspace.editor.outdated.remove(path);
        workspace.dialogs.modal = None;
    } else {
        review(workspace, None, false);
    }
}

/// Reads the edited files from disk, and works out what saving them would write.
fn plan_save(workspace: &Workspace) -> io::Result<Save> {
    Save::of(workspace.editor.unsaved().map(|(_, draft)| draft), &workspace.catalogue, &workspace.plugin())
}

/// Opens the dialog for the first unsettled conflict, or with none, the one that shows what saving would change.
fn review(workspace: &mut Workspace, failure: Option<String>, is_link: bool) {
    let editor = &workspace.editor;
    let dialog = match editor.unsaved().find(|(path, _)| editor.conflicts.contains_key(*path)) {
        Some((path, _)) => Some(Dialog::Merge { path: path.clone(), yielded: Vec::new() }),
        None => editor.has_unsaved().then(|| Dialog::Review(Review { save: plan_save(workspace), failure, is_link })),
    };
    workspace.dialogs.modal = dialog;
}

fn save(workspace: &mut Workspace, overwriting: &[String], follows_links: bool) {
    // The files are read again, since one may have changed after the dialog showed it.
    let is_agreed = |save: &Save| save.files.iter().all(|file| !file.is_unseen || overwriting.contains(&file.path));
    let Some(Save { files, mut change }) = plan_save(workspace).ok().filter(is_agreed) else {
        return review(workspace, None, false);
    };
    change.follows_links = follows_links;
    if let Err(refusal) = workspace.write(&change) {
        let is_link = matches!(refusal, Refusal::LeadsOut { .. }) && !follows_links;
        return review(workspace, Some(format!("Not saved: {refusal}.")), is_link);
    }
    let Workspace { editor, layers, dialogs, notices, .. } = workspace;
    editor.drafts.values_mut().for_each(Draft::mark_saved);
    dialogs.modal = None;
    match &files[..] {
        [file] => notices.wrote(&file.home.file(), Ok(())),
        _ => notices.say(format!("Saved {}", counted(files.len(), "file"))),
    }
    let layers = layers.get().saved();
    for file in &files {
        if let Some(why) = file.home.hidden_in(&layers, &file.path) {
            notices.fail(format!("Saved {}, but it is not in use: {why}", file.home.file().shown()));
        }
    }
}
