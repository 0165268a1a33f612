//! Copies a frame from the adapter, and waits for it. Bevy's own read-backs arrive some updates later, so a frame could be
//! dropped or doubled.

use bevy::{
    prelude::*,
    render::{
        render_resource::*,
        renderer::{RenderDevice, RenderQueue},
    },
};

/// A texture of four bytes a pixel, and the buffer through which it is read.
pub(super) struct Readback {
    texture: Texture,
    buffer: Buffer,
    /// The bytes from the start of one row to the start of the next.
    pub stride: usize,
}

impl Readback {
    pub fn of(texture: Texture, device: &RenderDevice) -> Self {
        let stride = RenderDevice::align_copy_bytes_per_row(4 * texture.width() as usize);
        let buffer = device.create_buffer(&BufferDescriptor {
            label: Some("read-back"),
            size: stride as u64 * u64::from(texture.height()),
            usage: BufferUsages::MAP_READ | BufferUsages::COPY_DST,
            mapped_at_creation: false,
        });
        Self { texture, buffer, stride }
    }

    /// Lends the texture's rows to `take`, once everything that has been submitted is drawn.
    pub fn read<T>(
        &self,
        device: &RenderDevice,
        queue: &RenderQueue,
        take: impl FnOnce(&[u8]) -> T,
    ) -> Result<T, wgpu::PollError> {
        let Self { texture, buffer, stride } = self;
        let mut encoder = device.create_command_encoder(&default());
        let layout = TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(*stride as u32), rows_per_image: None };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), TexelCopyBufferInfo { buffer, layout }, texture.size());
        queue.submit([encoder.finish()]);
        buffer.slice(..).map_async(MapMode::Read, |_| {});
        device.poll(PollType::wait_indefinitely())?;
        let taken = take(&buffer.slice(..).get_mapped_range());
        buffer.unmap();
        Ok(taken)
    }
}
