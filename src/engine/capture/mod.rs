//! Rendering with no window, and writing the frames to files.

mod encode;
mod mixer;
mod offscreen;
mod palette;
mod video;

pub(crate) use encode::{Clip, ClipError, Format, png_of};
pub(crate) use mixer::Mixer;
pub(crate) use offscreen::{Offscreen, RenderError};
