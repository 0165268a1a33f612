//! Rendering with no window, and writing the frames to files.

mod camcorder;
mod encode;
mod mixer;
mod video;

pub(crate) use camcorder::Camcorder;
pub(crate) use encode::{Clip, Format, write_png};
pub(crate) use mixer::Mixer;
