//! Copies a frame from the adapter, and waits for it. Bevy's own read-backs arrive some updates later, so a frame could be
//! dropped or doubled.

use std::sync::mpsc;

use bevy::{
    prelude::*,
    render::{
        render_resource::*,
        renderer::{RenderDevice, RenderQueue},
    },
};
use wgpu::{BufferAsyncError, SubmissionIndex};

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

    /// Starts to copy the texture as it is after all that has been submitted. The last copy must have been read.
    pub fn start(&self, device: &RenderDevice, queue: &RenderQueue) -> Copying {
        let Self { texture, buffer, stride } = self;
        let mut encoder = device.create_command_encoder(&default());
        let layout = TexelCopyBufferLayout { offset: 0, bytes_per_row: Some(*stride as u32), rows_per_image: None };
        encoder.copy_texture_to_buffer(texture.as_image_copy(), TexelCopyBufferInfo { buffer, layout }, texture.size());
        let (submission, (sender, mapped)) = (queue.submit([encoder.finish()]), mpsc::channel());
        buffer.slice(..).map_async(MapMode::Read, move |outcome| _ = sender.send(outcome));
        Copying { device: device.clone(), buffer: buffer.clone(), submission, mapped }
    }
}

/// A copy that is under way. Any thread may wait for it.
pub(super) struct Copying {
    device: RenderDevice,
    buffer: Buffer,
    submission: SubmissionIndex,
    mapped: mpsc::Receiver<Result<(), BufferAsyncError>>,
}

impl Copying {
    /// Waits for the texture's rows, and lends them to `take`.
    pub fn read<T>(self, take: impl FnOnce(&[u8]) -> T) -> Result<T, ReadbackError> {
        self.device.poll(PollType::Wait { submission_index: Some(self.submission), timeout: None })?;
        // Another thread's call to the device may be the one that maps the buffer, and may not have finished.
        self.mapped.recv().unwrap_or(Err(BufferAsyncError))?;
        let taken = take(&self.buffer.slice(..).get_mapped_range());
        self.buffer.unmap();
        Ok(taken)
    }
}

/// Why a frame did not come back from the adapter.
#[derive(Debug, thiserror::Error)]
pub(crate) enum ReadbackError {
    #[error(transparent)]
    Waiting(#[from] wgpu::PollError),
    #[error(transparent)]
    Mapping(#[from] BufferAsyncError),
}
