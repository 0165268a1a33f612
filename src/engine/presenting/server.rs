//! Hands pictures to the X server by its extension for shared memory, MIT-SHM.

use std::{fs::File, os::unix::fs::FileExt, sync::Arc};

use bevy::prelude::{Result, UVec2, default};
use rustix::fs::{MemfdFlags, memfd_create};
use x11rb::{
    connection::{Connection, RequestConnection},
    protocol::{
        shm::{ConnectionExt, PutImageRequest, SegWrapper},
        xproto::{GcontextWrapper, ImageFormat, ImageOrder, Screen, Window},
    },
    rust_connection::RustConnection,
    wrapper::ConnectionExt as _,
};

/// The bits of colour in a pixel of four bytes.
const DEPTH: u8 = 24;

pub(super) struct Server {
    connection: Arc<RustConnection>,
    root: Window,
}

impl Server {
    /// The display's server, if it lacks DRI3, keeps pixels as BGRx, and takes shared memory, as a remote one does not.
    pub fn connect_if_suitable() -> Option<Self> {
        let (connection, screen) = x11rb::connect(None).ok()?;
        let (order, screen) = (connection.setup().image_byte_order, &connection.setup().roots[screen]);
        let suits = order == ImageOrder::LSB_FIRST
            && has_bgrx_pixels(screen)
            && connection.extension_information("DRI3").ok()?.is_none();
        let server = Self { root: screen.root, connection: Arc::new(connection) };
        (suits && server.share(server.root, UVec2::ONE, 4).is_ok()).then_some(server)
    }

    /// Makes a picture of `size` for a `window`, whose rows start `stride` bytes apart.
    pub fn share(&self, window: Window, size: UVec2, stride: usize) -> Result<SharedPicture> {
        let memory = File::from(memfd_create("frame", MemfdFlags::CLOEXEC)?);
        memory.set_len(stride as u64 * u64::from(size.y))?;
        let connection = self.connection.clone();
        let id = connection.generate_id()?;
        connection.shm_attach_fd(id, memory.try_clone()?, true)?.check()?;
        let segment = SegWrapper::for_seg(connection.clone(), id);
        let context = GcontextWrapper::create_gc(connection.clone(), self.root, &default())?;
        let request = PutImageRequest {
            drawable: window,
            gc: context.gcontext(),
            shmseg: segment.seg(),
            total_width: (stride / 4).try_into()?,
            total_height: size.y.try_into()?,
            src_width: size.x.try_into()?,
            src_height: size.y.try_into()?,
            depth: DEPTH,
            format: ImageFormat::Z_PIXMAP.into(),
            ..default()
        };
        Ok(SharedPicture { connection, memory, request, _held: (segment, context) })
    }
}

fn has_bgrx_pixels(screen: &Screen) -> bool {
    let depths = screen.allowed_depths.iter().filter(|depth| depth.depth == DEPTH);
    depths
        .flat_map(|depth| &depth.visuals)
        .any(|visual| visual.visual_id == screen.root_visual && visual.red_mask == 0xff_0000)
}

/// Memory that the server copies a window's pixels from.
pub(super) struct SharedPicture {
    connection: Arc<RustConnection>,
    memory: File,
    request: PutImageRequest,
    /// What `request` names on the server, which is freed with these.
    _held: (SegWrapper<Arc<RustConnection>>, GcontextWrapper<Arc<RustConnection>>),
}

impl SharedPicture {
    /// Returns as soon as the server has been asked to show `rows`.
    pub fn show(&self, rows: &[u8]) -> Result {
        // The server may still be reading the last frame.
        self.connection.sync()?;
        self.memory.write_all_at(rows, 0)?;
        // Only the window can have gone, and the app learns of that from winit.
        self.connection.send_trait_request_without_reply(self.request)?.ignore_error();
        Ok(self.connection.flush()?)
    }
}
