//! Changing a ship's file. The text is the truth: an edit replaces the bytes of its own values,
//! and the result is read again like any other file.

mod change;
mod draft;
mod plugin;

pub(crate) use change::{Edit, Part};
pub(crate) use draft::{Draft, SaveError};
pub(crate) use plugin::{Home, new_ship};
