//! Shows the frames that are drawn in software through memory that the X server shares.
//!
//! Mesa's Vulkan does so itself only where the server has DRI3, which takes a graphics card. Elsewhere it sends each frame
//! through a socket, and that takes longer than drawing a hundred ships.

mod server;

use std::{
    panic,
    sync::Arc,
    thread::{self, JoinHandle},
};

use bevy::{
    ecs::schedule::ScheduleCleanupPolicy,
    image::ToExtents,
    prelude::*,
    render::{
        Render, RenderApp, RenderStartup, RenderSystems,
        render_resource::*,
        renderer::{RenderAdapterInfo, RenderDevice, RenderQueue, render_system},
        view::{ExtractedWindow, ExtractedWindows, create_surfaces, prepare_view_attachments, prepare_windows},
    },
    winit::DisplayHandleWrapper,
};
use wgpu::{
    Backend, DeviceType,
    rwh::{HasDisplayHandle, RawDisplayHandle, RawWindowHandle},
};

use super::readback::Readback;
use server::{Server, SharedPicture};

/// The order in which the server keeps a pixel's bytes.
const FORMAT: TextureFormat = TextureFormat::Bgra8UnormSrgb;

pub(super) fn plugin(app: &mut App) {
    let display = app.world().resource::<DisplayHandleWrapper>().display_handle();
    if display.is_ok_and(|display| matches!(display.as_raw(), RawDisplayHandle::Xlib(_))) {
        let systems = (
            // `create_surfaces` takes the window's view away when its size changes.
            prepare.in_set(RenderSystems::PrepareViews).after(create_surfaces).before(prepare_view_attachments),
            present.in_set(RenderSystems::Render).after(render_system),
        );
        app.sub_app_mut(RenderApp).add_systems(RenderStartup, take_over).add_systems(Render, systems);
    }
}

#[derive(Resource)]
struct Presenter {
    server: Server,
    frame: Option<Frame>,
    showing: Option<JoinHandle<Result>>,
}

impl Presenter {
    fn finish_showing(&mut self) -> Result {
        self.showing.take().map_or(Ok(()), |thread| thread.join().unwrap_or_else(|cause| panic::resume_unwind(cause)))
    }
}

impl Drop for Presenter {
    /// The driver must be idle when the program ends.
    fn drop(&mut self) {
        let _ = self.showing.take().map(JoinHandle::join);
    }
}

/// What the window is drawn in while it keeps one size.
struct Frame {
    size: UVec2,
    view: TextureView,
    readback: Readback,
    shared: Arc<SharedPicture>,
}

impl Frame {
    fn new(window: &ExtractedWindow, server: &Server, device: &RenderDevice) -> Result<Self> {
        let RawWindowHandle::Xlib(handle) = window.handle.get_window_handle() else {
            return Err("the window is not the X server's".into());
        };
        let size = pixels_of(window);
        let texture = device.create_texture(&TextureDescriptor {
            label: Some("window"),
            size: size.to_extents(),
            mip_level_count: 1,
            sample_count: 1,
            dimension: TextureDimension::D2,
            format: FORMAT,
            usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC,
            view_formats: &[],
        });
        let (view, readback) = (texture.create_view(&default()), Readback::of(texture, device));
        let shared = Arc::new(server.share(handle.window.try_into()?, size, readback.stride)?);
        Ok(Self { size, view, readback, shared })
    }
}

fn pixels_of(window: &ExtractedWindow) -> UVec2 {
    UVec2::new(window.physical_width, window.physical_height)
}

/// Stops Bevy from taking frames from its swap chain, if that is the slow way. Screenshots still need the chain's surface.
fn take_over(world: &mut World) -> Result {
    let adapter = world.resource::<RenderAdapterInfo>();
    let is_software = (adapter.backend, adapter.device_type) == (Backend::Vulkan, DeviceType::Cpu);
    if let Some(server) = is_software.then(Server::connect_if_suitable).flatten() {
        world.schedule_scope(Render, |world, schedule| {
            schedule.remove_systems_in_set(prepare_windows, world, ScheduleCleanupPolicy::RemoveSystemsOnly)
        })?;
        world.insert_resource(Presenter { server, frame: None, showing: None });
    }
    Ok(())
}

fn prepare(
    mut presenter: If<ResMut<Presenter>>,
    mut windows: ResMut<ExtractedWindows>,
    device: Res<RenderDevice>,
) -> Result {
    let Presenter { server, frame, .. } = &mut **presenter;
    let old = frame.take();
    let Some(window) = windows.primary.and_then(|primary| windows.get_mut(&primary)) else { return Ok(()) };
    let kept = old.filter(|old| old.size == pixels_of(window));
    let frame = frame.insert(kept.map_or_else(|| Frame::new(window, server, &device), Ok)?);
    window.swap_chain_texture_view = Some(frame.view.clone());
    (window.swap_chain_texture_format, window.swap_chain_texture_view_format) = (Some(FORMAT), Some(FORMAT));
    Ok(())
}

/// Has another thread wait for the frame and show it, so that the next can be prepared while this one is drawn.
fn present(mut presenter: If<ResMut<Presenter>>, device: Res<RenderDevice>, queue: Res<RenderQueue>) -> Result {
    presenter.finish_showing()?;
    let Some(frame) = &presenter.frame else { return Ok(()) };
    let (copying, shared) = (frame.readback.start(&device, &queue), frame.shared.clone());
    presenter.showing = Some(thread::spawn(move || copying.read(|rows| shared.show(rows))?));
    Ok(())
}
