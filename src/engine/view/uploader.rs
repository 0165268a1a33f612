//! What it takes to put buffers and pictures on the adapter.

use bevy::{
    ecs::system::SystemParam,
    prelude::*,
    render::{
        render_asset::RenderAssets,
        render_resource::PipelineCache,
        renderer::{RenderDevice, RenderQueue},
        texture::{FallbackImage, GpuImage},
    },
};

/// `P` holds the layouts of the pipelines that will read what is uploaded.
#[derive(SystemParam)]
pub(super) struct Uploader<'w, P: Resource> {
    pub device: Res<'w, RenderDevice>,
    pub queue: Res<'w, RenderQueue>,
    pub cache: Res<'w, PipelineCache>,
    pub pipelines: Res<'w, P>,
    pub images: Res<'w, RenderAssets<GpuImage>>,
    pub white: Res<'w, FallbackImage>,
}
