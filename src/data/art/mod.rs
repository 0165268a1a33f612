//! Pictures, models and collision shapes: where a ship's are, and what is in them.

mod avif;
mod cache;
mod flaws;
mod locate;
mod model;
pub(crate) mod picture;
mod polygon;
mod portrait;
pub(crate) mod raster;
mod silhouette;

pub(crate) use cache::{ArtCache, Outline};
pub(crate) use flaws::Flaw;
pub(crate) use locate::{Body, Pictures, Search};
pub(crate) use model::{EXPORT_ADVICE, Model, Part};
pub(crate) use picture::frame_at;
pub(crate) use polygon::Polygons;
pub(crate) use portrait::{MODEL_HEADINGS, model_portrait, model_silhouette};
pub(crate) use silhouette::Silhouette;
