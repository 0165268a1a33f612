//! Closes the window when asked to, once that would lose nothing.

use bevy::window::WindowCloseRequested;

use super::{Dialog, Export, Exports, Publisher, prelude::*};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, guard_exit.after(SandboxSystems));
}

/// Asks about anything that is unsaved, and waits for a recording's clip to be on its way.
fn guard_exit(
    mut closing: MessageReader<WindowCloseRequested>,
    (publisher, playback): (Res<Publisher>, Res<Playback>),
    (exports, asked): (Res<Exports>, Res<Messages<Export>>),
    mut workspace: Workspace,
) {
    let Workspace { commands, editor, dialogs, idle, .. } = &mut workspace;
    dialogs.is_quitting |= closing.read().count() > 0;
    if !dialogs.is_quitting {
        return;
    }
    if editor.has_unsaved() || publisher.unsaved().next().is_some() {
        dialogs.modal.take_if(|dialog| matches!(dialog, Dialog::Search { .. }));
        dialogs.modal.get_or_insert(Dialog::Quit);
    } else if !matches!(*playback, Playback::Recording { .. }) && asked.is_empty() && !exports.is_starting() {
        commands.write_message(AppExit::Success);
    } else {
        idle.keep_awake();
    }
}
