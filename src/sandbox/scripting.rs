//! Opens the script of a ship or an outfit in the user's editor, first making one that is theirs to change.

use super::{AnyError, prelude::*};
use crate::tools::edit::{OwnScript, ScriptOwner};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<OpenScript>().add_systems(Update, serve.in_set(SandboxSystems));
}

/// Asks to edit the script of the ship or outfit whose file has this path. One that has none is given a starter.
#[derive(Message, Clone)]
pub(crate) struct OpenScript(pub String);

fn serve(mut requests: MessageReader<OpenScript>, mut workspace: Workspace, mut waiting: Local<Option<String>>) {
    if let Some(OpenScript(path)) = requests.read().last() {
        *waiting = Some(path.clone());
    }
    // A request waits until the catalogue has read the owner's file, or a double click would make a second script.
    let is_read = |path: &mut String| {
        !workspace.layers.get().changed_since(&workspace.catalogue.layers, |it| it == path.as_str())
    };
    let Some(path) = waiting.take_if(is_read) else { return };
    match provide(&mut workspace, &path) {
        Ok(script) => workspace.reveal(&script.file, script.line, 1),
        Err(why) => workspace.notices.fail(format!("Cannot open a script: {why}")),
    }
}

fn provide(workspace: &mut Workspace, path: &str) -> Result<OwnScript, AnyError> {
    let catalogue = workspace.catalogue.clone();
    let owner = ScriptOwner::at(&catalogue, path).ok_or("its ship or outfit is gone")?;
    let script = owner.own_script(&catalogue, &workspace.plugin())?;
    if script.change.is_empty() {
        return Ok(script);
    } else if workspace.editor.is_in_conflict(path) {
        return Err(format!("your edits clash with {path} on disk, so save or discard them first").into());
    }
    workspace.write_beneath_draft(&script.change, path)?;
    workspace.notices.say(format!("Made {}", script.file.shown()));
    let saved = workspace.layers.get().saved();
    if let Some(why) = script.overrides.as_ref().and_then(|home| home.hidden_in(&saved, &home.path)) {
        workspace.notices.fail(format!("The script is not in use: {why}"));
    }
    Ok(script)
}
