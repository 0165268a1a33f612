//! Turns an artist's model or picture into the files that the game reads.
//!
//! [`Art`] is the file as it was read. A [`Hull`] is that art turned nose forward, with its mounts and emitters, and
//! can be drawn at any size. [`NewShip`] and [`Remake`] work out every file in memory, and return them as one change.

mod art_files;
mod error;
mod glow;
mod gltf;
mod hull;
mod new;
mod nose;
mod own_art;
mod placement;
mod preview;
mod recipe;
mod relief;
mod remake;

mod ship_text;
mod source;
mod variant;

use error::ArtError;
pub(crate) use error::Refusal;
use hull::Hull;
pub(crate) use new::{Made, NewShip, free_name, one_line};
pub(crate) use nose::Nose;
pub(crate) use preview::Preview;
pub(crate) use recipe::Recipes;
pub(crate) use remake::{Remade, Remake};
pub(crate) use ship_text::renaming;
pub(crate) use source::{Art, Kind};
pub(crate) use variant::NewVariant;

/// Called after each frame is rendered, with the total number of frames.
pub(crate) type Progress<'a> = &'a (dyn Fn(usize) + Sync);
