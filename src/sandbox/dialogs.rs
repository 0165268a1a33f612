//! Which dialog, file picker or tool window is open. Only one shows at a time. Panels change this only by a [`DialogRequest`].

use super::{NewItem, RenameForm, prelude::*};
use crate::tools::{
    change::Undo,
    edit::{Conflict, Save},
};

pub(super) fn plugin(app: &mut App) {
    app.add_message::<DialogRequest>().init_resource::<Dialogs>();
}

#[derive(Resource, Default)]
pub(crate) struct Dialogs {
    /// The modal dialog, with what has been typed or chosen in it. While there is one, keys do not fly the ship.
    pub modal: Option<Dialog>,
    /// What the file picker is open for. The picker hides the modal dialog until it closes.
    pub picking: Option<Picking>,
    /// The tool window. A modal dialog closes it, and the picker hides it.
    pub window: Option<ToolWindow>,
    /// Whether the window is to close as soon as nothing is unsaved.
    pub is_quitting: bool,
}

impl Dialogs {
    pub fn toggle(&mut self, window: ToolWindow) {
        self.window = Some(window).filter(|_| self.window != Some(window));
    }

    /// Whether keys go to a dialog, and so neither fly the ship nor work the menus.
    pub fn has_keyboard(&self) -> bool {
        self.modal.is_some() || self.picking.is_some()
    }
}

pub(crate) enum Dialog {
    /// The box that finds any ship, outfit or action, with what is typed and the row that Enter would take.
    Search {
        typed: String,
        row: usize,
    },
    Review(Review),
    /// Asks which side wins each conflict between a draft and its file. The file wins those that are `yielded`.
    Merge {
        path: String,
        yielded: Vec<Conflict>,
    },
    /// Asks what to do with unsaved edits before quitting.
    Quit,
    New(NewItem),
    Rename(Box<RenameForm>),
    /// Makes a ship, or new art for one, from an artist's file. The `Importer` holds its form.
    Import,
    /// Offers the unsaved work that an earlier run left.
    Recover,
    /// Asks whether to take back the latest change to the files. The `obstacle` says why that cannot be done.
    Undo {
        undo: Undo,
        obstacle: Option<String>,
    },
}

/// The dialog that shows the diff of every edited file before it is saved.
pub(crate) struct Review {
    /// What saving would write. The editor works it out again when a file or the destination changes.
    pub save: io::Result<Save>,
    /// Why the last try at saving failed.
    pub failure: Option<String>,
    /// Whether that try failed because a file is a link that leads out of its plugin.
    pub is_link: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Picking {
    Folder,
    File,
    Art {
        replaces_art: bool,
    },
    /// The plugin that takes new files.
    Plugin,
    /// The folder that takes screenshots, demos and exports.
    Output,
    /// A table of outfits from a spreadsheet.
    Table,
    /// The version that the Changes window compares with.
    EarlierVersion {
        is_zip: bool,
    },
}

/// A window that floats over the page, and leaves the rest usable.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum ToolWindow {
    Keys,
    Data,
    Changes,
    Publish,
    Capture,
}

#[derive(Message, Clone)]
pub(crate) enum DialogRequest {
    New(NewItem),
    Search,
    CloseModal,
    Pick(Picking),
    ClosePicker,
    Toggle(ToolWindow),
    /// Closes the window, after asking about any unsaved edits.
    Quit,
}

/// Runs between the panels and the dialogs, so that a dialog takes the keyboard in the frame that asks for it.
pub(super) fn serve(mut requests: ResMut<Messages<DialogRequest>>, mut dialogs: ResMut<Dialogs>) {
    for request in requests.drain() {
        match request {
            DialogRequest::New(item) => dialogs.modal = Some(Dialog::New(item)),
            DialogRequest::Search => dialogs.modal = Some(Dialog::Search { typed: String::new(), row: 0 }),
            DialogRequest::CloseModal => {
                // Backing out of a question about unsaved edits calls off the quitting that raised it.
                if let Some(Dialog::Quit | Dialog::Review(_) | Dialog::Merge { .. }) = dialogs.modal.take() {
                    dialogs.is_quitting = false;
                }
            }
            DialogRequest::Pick(what) => dialogs.picking = Some(what),
            DialogRequest::ClosePicker => dialogs.picking = None,
            DialogRequest::Toggle(window) => dialogs.toggle(window),
            DialogRequest::Quit => dialogs.is_quitting = true,
        }
    }
    if dialogs.modal.is_some() {
        dialogs.window = None;
    }
}
