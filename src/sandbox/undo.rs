//! Takes back the latest change that Shakedown made to the files of an open folder.

use std::time::Duration;

use bevy::time::common_conditions::on_real_timer;

use super::{Dialog, Opening, prelude::*};
use crate::{engine::loading::LiveLayers, tools::change::Undo};

pub(super) fn plugin(app: &mut App) {
    // The timer catches changes that a command in a terminal has made.
    let is_due = resource_changed::<Catalogue>.or_else(on_real_timer(Duration::from_secs(1)));
    app.add_message::<UndoRequest>()
        .init_resource::<History>()
        .add_systems(Update, (serve, find_latest_change.run_if(is_due)).chain().in_set(SandboxSystems));
}

#[derive(Message, Clone, Copy)]
pub(crate) enum UndoRequest {
    /// Opens the dialog that shows what would be taken back.
    Ask,
    Confirm,
}

#[derive(Resource, Default)]
pub(crate) struct History {
    /// Whether any open folder has a change to take back.
    pub can_undo: bool,
}

fn find_latest_change(mut history: ResMut<History>, layers: Res<LiveLayers>) {
    history.can_undo = Undo::latest_folder(&layers.get()).is_some();
}

fn serve(mut requests: MessageReader<UndoRequest>, mut workspace: Workspace, flown: Option<Flown>) {
    let Workspace { commands, layers, dialogs, notices, .. } = &mut workspace;
    for request in requests.read() {
        match (request, &mut dialogs.modal) {
            (UndoRequest::Ask, modal) => match Undo::latest_folder(&layers.get()).and_then(|it| Undo::latest(&it)) {
                Some(Ok(undo)) => {
                    *modal = Some(Dialog::Undo { obstacle: undo.verify().err().map(|why| why.to_string()), undo });
                }
                Some(Err(error)) => notices.fail(format!("The last change cannot be taken back: {error}")),
                None => notices.say("There is no change to take back."),
            },
            (UndoRequest::Confirm, Some(Dialog::Undo { undo, obstacle })) => {
                if let Err(why) = layers.change(|layers| undo.apply(layers)) {
                    *obstacle = Some(why.to_string());
                    continue;
                }
                notices.say(format!("Took back {}, in {}.", undo.title(), counted(undo.files().count(), "file")));
                dialogs.modal = None;
                if flown.as_ref().is_some_and(|craft| !layers.get().has(&craft.origin().path)) {
                    commands.insert_resource(Opening::Anything);
                }
            }
            (UndoRequest::Confirm, _) => {}
        }
    }
}
