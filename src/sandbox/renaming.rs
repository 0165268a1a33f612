//! Gives a ship, an outfit, a trail or a vehicle a new name, once the user has seen all that changes with it.

use super::{AnyError, Dialog, new_item::Awaited, prelude::*};
use crate::tools::{
    change::{Change, Refusal},
    names::{Rename, Renaming},
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<RenameRequest>().add_systems(Update, (serve, plan).chain().in_set(SandboxSystems));
}

#[derive(Message, Clone)]
pub(crate) enum RenameRequest {
    /// Opens the dialog, with this name typed in it.
    Ask(Thing, String),
    Confirm {
        follows_links: bool,
    },
}

/// The dialog that takes a new name, and shows the diff of every file that would change.
pub(crate) struct RenameForm {
    pub thing: Thing,
    pub name: String,
    /// Whether the thing is the user's own to rename.
    pub can_be_renamed: bool,
    /// The name that was last tried, and what it would do or why it cannot be given.
    planned: Option<(String, Result<Planned, String>)>,
    /// Why the last try at writing failed, and whether that was for a link which leads out of the plugin.
    pub failure: Option<(String, bool)>,
}

pub(crate) struct Planned {
    pub rename: Rename,
    pub change: Change,
    /// The paths of the changed files that have unsaved edits, which are saved with the new name.
    pub unsaved: Vec<String>,
}

impl RenameForm {
    /// What the typed name would do. It is `None` until that has been worked out.
    pub fn outcome(&self) -> Option<&Result<Planned, String>> {
        self.planned.as_ref().filter(|(name, _)| *name == self.name).map(|(_, outcome)| outcome)
    }
}

fn plan(mut workspace: Workspace) {
    let Some(Dialog::Rename(form)) = &workspace.dialogs.modal else { return };
    if form.outcome().is_some() && !workspace.catalogue.is_changed() {
        return;
    }
    let planned = (form.name.clone(), try_name(&workspace, form).map_err(|why| why.to_string()));
    if let Some(Dialog::Rename(form)) = &mut workspace.dialogs.modal {
        form.planned = Some(planned);
    }
    workspace.idle.keep_awake();
}

fn try_name(workspace: &Workspace, RenameForm { thing, name, .. }: &RenameForm) -> Result<Planned, AnyError> {
    let Workspace { catalogue, config, editor, .. } = workspace;
    let folder = Renaming::home_of(catalogue, thing)?;
    let rename = Renaming { catalogue, thing, name, folder: &folder, config: config.0.as_deref() }.plan()?;
    let paths = rename.edits.values().map(|(source, _)| &source.origin.path);
    let unsaved = Vec::from_iter(paths.filter(|path| catalogue.layers.is_unsaved(path)).cloned());
    if let Some(path) = unsaved.iter().find(|path| editor.is_in_conflict(path)) {
        return Err(format!("{path} clashes with your unsaved edits, so save or discard those first").into());
    }
    Ok(Planned { change: rename.change(&catalogue.layers)?, rename, unsaved })
}

fn serve(mut requests: MessageReader<RenameRequest>, mut workspace: Workspace) {
    for request in requests.read() {
        match (request.clone(), workspace.dialogs.modal.take()) {
            (RenameRequest::Ask(thing, name), _) => {
                let can_be_renamed = Renaming::home_of(&workspace.catalogue, &thing).is_ok();
                let form = RenameForm { thing, name, can_be_renamed, planned: None, failure: None };
                workspace.dialogs.modal = Some(Dialog::Rename(Box::new(form)));
            }
            (RenameRequest::Confirm { follows_links }, Some(Dialog::Rename(mut form))) => {
                let planned = form.outcome().and_then(|outcome| outcome.as_ref().ok());
                let failure = planned.map(|planned| write(&mut workspace, planned, follows_links).err());
                form.failure = failure.as_ref().and_then(Option::as_ref).map(|refusal| {
                    (format!("Not renamed: {refusal}."), matches!(refusal, Refusal::LeadsOut { .. }) && !follows_links)
                });
                workspace.dialogs.modal = (!matches!(failure, Some(None))).then_some(Dialog::Rename(form));
            }
            (RenameRequest::Confirm { .. }, other) => workspace.dialogs.modal = other,
        }
    }
}

fn write(workspace: &mut Workspace, planned: &Planned, follows_links: bool) -> Result<(), Refusal> {
    let mut change = planned.change.clone();
    change.follows_links = follows_links;
    workspace.write_over_drafts(&change, &planned.unsaved)?;
    workspace.editor.drafts.retain(|path, _| !planned.unsaved.contains(path));
    workspace.notices.say(format!("{}.", planned.rename.summary("Renamed")));
    if let Rename { thing, name, moved: Some(_), .. } = &planned.rename {
        workspace.commands.insert_resource(Awaited::Thing(Thing::new(thing.kind, name)));
    }
    if let Err(why) = planned.rename.follow_last_fits() {
        workspace.notices.fail(format!("The last fit of a ship keeps the old name: {why}"));
    }
    Ok(())
}
