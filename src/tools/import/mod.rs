//! From an artist's file to the files that the game reads.
//!
//! [`Art`] is the file as it was read. A [`Hull`] is that art turned nose forward, with its mounts and emitters, and
//! can be drawn at any size. [`NewShip`] and [`Remake`] work out every file in memory, and return them as one change.

mod art_files;
mod exported;
mod glow;
mod hull;
mod loadable;
mod new;
mod nose;
mod own_art;
mod points;
#[cfg(feature = "engine")]
mod preview;
mod recipe;
mod relief;
mod remake;
mod sale;
mod ship_text;
mod source;

use hull::Hull;
#[cfg(feature = "engine")]
pub(crate) use new::{Made, free_name, one_line};
pub(crate) use new::{NewShip, Refusal};
pub(crate) use nose::Nose;
#[cfg(feature = "engine")]
pub(crate) use preview::Preview;
pub(crate) use recipe::Recipes;
#[cfg(feature = "engine")]
pub(crate) use remake::Remade;
pub(crate) use remake::Remake;
#[cfg(feature = "engine")]
pub(crate) use ship_text::renaming;
pub(crate) use source::{Art, Kind};

/// Is told after each frame how many there are in all.
pub(crate) type Progress<'a> = &'a (dyn Fn(usize) + Sync);
