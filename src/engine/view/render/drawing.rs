//! One frame's triangles on the adapter, and the calls that draw them.

use std::ops::Range;

use bevy::{
    prelude::*,
    render::{render_phase::TrackedRenderPass, render_resource::*},
};

use super::pipeline::CanvasPipeline;
use crate::{
    data::glsl::PICTURES_GROUP,
    engine::view::{Brush, uploader},
};

pub(super) type Uploader<'w> = uploader::Uploader<'w, CanvasPipeline>;

impl Uploader<'_> {
    /// Returns `None` while one of the brush's pictures is not on the adapter.
    fn pictures(&self, brush: &Brush) -> Option<BindGroup> {
        let mut entries = DynamicBindGroupEntries::new();
        for (picture, binding) in brush.pictures().into_iter().zip((0..).step_by(2)) {
            let image = picture.map_or(Some(&self.white.d2), |picture| self.images.get(picture))?;
            entries = entries.extend_with_indices(((binding, &image.texture_view), (binding + 1, &image.sampler)));
        }
        let layout = self.cache.get_bind_group_layout(&self.pipelines.pictures);
        Some(self.device.create_bind_group("canvas pictures", &layout, &entries))
    }
}

pub(super) struct Drawing {
    numbers: RawBufferVec<f32>,
    indices: RawBufferVec<u32>,
    /// Where in `numbers` the latest vertices start.
    start: usize,
    /// From back to front.
    pub draws: Vec<Draw>,
    view: Option<BindGroup>,
}

/// Triangles that have one brush.
pub(super) struct Draw {
    pub brush: Brush,
    /// Its `z` among an app's own sprites.
    pub depth: f32,
    /// The pixels that it may cover, if not all.
    pub clip: Option<URect>,
    start: usize,
    indices: Range<u32>,
    pictures: Option<BindGroup>,
}

impl Default for Drawing {
    fn default() -> Self {
        let (numbers, indices) = (RawBufferVec::new(BufferUsages::VERTEX), RawBufferVec::new(BufferUsages::INDEX));
        Self { numbers, indices, start: 0, draws: Vec::new(), view: None }
    }
}

impl Drawing {
    pub fn clear(&mut self) {
        self.numbers.clear();
        self.indices.clear();
        self.draws.clear();
    }

    /// Adds the vertices that the next draws index.
    pub fn add_vertices(&mut self, numbers: &[f32]) {
        self.start = self.numbers.len();
        self.numbers.values_mut().extend_from_slice(numbers);
    }

    pub fn add_draw(&mut self, brush: Brush, indices: &[u32]) -> &mut Draw {
        let first = self.indices.len() as u32;
        self.indices.values_mut().extend_from_slice(indices);
        let indices = first..self.indices.len() as u32;
        self.draws.push_mut(Draw { brush, depth: 0.0, clip: None, start: self.start, indices, pictures: None })
    }

    /// `views` holds the matrix of each view that will draw this.
    pub fn upload(&mut self, views: Option<BindingResource>, uploader: &Uploader) {
        let Uploader { device, queue, cache, pipelines, .. } = uploader;
        // Without room to spare, a growing scene would need new buffers in every frame.
        self.numbers.reserve(self.numbers.len().next_power_of_two(), device);
        self.indices.reserve(self.indices.len().next_power_of_two(), device);
        self.numbers.write_buffer(device, queue);
        self.indices.write_buffer(device, queue);
        let layout = cache.get_bind_group_layout(&pipelines.view);
        self.view =
            views.map(|views| device.create_bind_group("canvas view", &layout, &BindGroupEntries::single(views)));
        for draw in &mut self.draws {
            draw.pictures = uploader.pictures(&draw.brush);
        }
    }

    /// Makes the draw at `index` with the pipeline that is set, for the view whose matrix is at `view_offset`.
    pub fn draw<'a>(&'a self, index: usize, view_offset: u32, pass: &mut TrackedRenderPass<'a>) {
        let draw = &self.draws[index];
        let (Some(view), Some(pictures)) = (&self.view, &draw.pictures) else { return };
        let (Some(numbers), Some(indices)) = (self.numbers.buffer(), self.indices.buffer()) else { return };
        if let Some(clip) = draw.clip {
            pass.set_scissor_rect(clip.min.x, clip.min.y, clip.width(), clip.height());
        }
        pass.set_bind_group(0, view, &[view_offset]);
        pass.set_bind_group(PICTURES_GROUP, pictures, &[]);
        pass.set_vertex_buffer(0, numbers.slice((draw.start * size_of::<f32>()) as u64..));
        pass.set_index_buffer(indices.slice(..), IndexFormat::Uint32);
        pass.draw_indexed(draw.indices.clone(), 0, 0..1);
    }
}
