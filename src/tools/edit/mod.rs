//! Changing a data file. The text is the truth: an edit replaces the bytes of its own values,
//! and the result is read again like any other file.

mod change;
pub(crate) mod dirtside;
mod draft;
mod external;
mod merge;
mod new_outfit;
mod new_ship;
mod part;
mod record;
mod recovery;
mod save;

pub(crate) use change::Edit;
pub(crate) use draft::Draft;
pub(crate) use external::{open_in_browser, open_in_editor};
pub(crate) use merge::Conflict;
pub(crate) use new_outfit::new_outfit;
pub(crate) use new_ship::new_ship;
pub(crate) use part::Part;
pub(crate) use record::Record;
pub(crate) use recovery::{RecoveryFile, UnsavedWork};
pub(crate) use save::Save;

pub(crate) use super::home::Home;
