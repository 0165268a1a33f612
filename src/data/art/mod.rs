//! Finds and reads pictures, models and collision shapes, and renders models without a graphics adapter.

mod avif;
mod bursts;
mod cache;
mod flaws;
mod lighting;
mod locate;
mod material;
mod model;
mod painted;
pub(crate) mod picture;
mod polygon;
mod portrait;
pub(crate) mod raster;
mod shot;
mod shot_shape;
mod silhouette;
mod studio;
mod texture;
mod trace;

pub(crate) use bursts::Bursts;
pub(crate) use cache::{ArtCache, Outline};
pub(crate) use flaws::{Flaw, MOUNT, TRAIL};
pub(crate) use lighting::Lighting;
pub(crate) use locate::{Body, Pictures, Search};
pub(crate) use material::{Map, Material};
#[cfg(feature = "engine")]
pub(crate) use material::{Sampling, Wrap};
pub(crate) use model::{EXPORT_ADVICE, Model, ModelError, Part, face_normals, list, triangles};
pub(crate) use painted::{Painted, Textures};
pub(crate) use picture::frame_at;
pub(crate) use polygon::Polygons;
pub(crate) use portrait::{MODEL_HEADINGS, bounds, close_up, model_portrait, model_silhouette};
pub(crate) use shot::{Flames, Shot};
pub(crate) use shot_shape::ShotShape;
pub(crate) use silhouette::Silhouette;
