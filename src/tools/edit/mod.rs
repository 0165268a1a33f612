//! Editing data files in the window. An edit replaces only the bytes of the values that it changes, and the new text is
//! then read like any other file, so there is no second model to keep in step.

mod change;
mod copy;
pub(crate) mod dirtside;
mod draft;
mod merge;
mod own_file;
mod part;
mod record;
mod recovery;
mod save;
mod script;

pub(crate) use change::Edit;
pub(crate) use copy::{new_outfit, new_ship, new_trail};
pub(crate) use draft::Draft;
pub(crate) use merge::Conflict;
pub(crate) use own_file::OwnFile;
pub(crate) use part::{Part, Placed};
pub(crate) use record::Record;
pub(crate) use recovery::{RecoveryFile, UnsavedWork};
pub(crate) use save::Save;
pub(crate) use script::{OwnScript, ScriptOwner, ScriptPlace};

pub(crate) use super::home::Home;
