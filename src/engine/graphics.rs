//! Opens the display and a graphics adapter. Bevy panics when it cannot, and the user should read what to install instead.

use std::{
    panic::{self, AssertUnwindSafe},
    path::Path,
    sync::{Arc, LazyLock},
    thread,
};

use bevy::{
    prelude::*,
    render::{
        RenderPlugin,
        renderer::{RenderAdapter, RenderAdapterInfo, RenderInstance, RenderQueue, WgpuWrapper},
        settings::{RenderCreation, WgpuSettings},
    },
    tasks::block_on,
    winit::{DisplayHandleWrapper, WinitPlugin},
};
use wgpu::{Adapter, Backend, Backends, DeviceType, Features, Instance, InstanceFlags, MemoryHints};

/// Why the engine cannot start.
#[derive(Debug, thiserror::Error)]
pub(crate) enum StartError {
    #[error(
        "cannot open a window: there is no display, or its libraries are missing.\n  \
        On Debian or Ubuntu, install libxkbcommon-x11-0, libxcursor1 and libxi6, and xvfb for a machine with no screen.\n  \
        `record`, `check` and the other commands need no display."
    )]
    NoDisplay,
    #[error(
        "there is no graphics adapter.\n  \
        Install your card's driver for Vulkan or OpenGL. On Debian or Ubuntu, mesa-vulkan-drivers and libvulkan1 also work \
        with no card at all."
    )]
    NoAdapter,
    #[error("the renderer could not start: {0}")]
    Renderer(#[from] wgpu::RequestDeviceError),
}

/// Adds Bevy's plugin for windows. It reports a missing display only by panicking, so that panic is caught.
pub(super) fn open_display(app: &mut App) -> Result<(), StartError> {
    let usual_hook = panic::take_hook();
    panic::set_hook(Box::new(|_| {}));
    let outcome = panic::catch_unwind(AssertUnwindSafe(|| _ = app.add_plugins(WinitPlugin::default())));
    panic::set_hook(usual_hook);
    outcome.map_err(|_| StartError::NoDisplay)
}

/// Bevy's renderer, on the best adapter. Bevy would make the device itself, but it does not tell wgpu of the `display`,
/// and OpenGL cannot draw in a window without that.
pub(super) fn renderer(display: Option<&DisplayHandleWrapper>) -> Result<RenderPlugin, StartError> {
    let (instance, adapter) = best_adapter(display).ok_or(StartError::NoAdapter)?;
    let about = adapter.get_info();
    // Across a card's bus, a mappable buffer is slow.
    let slow =
        if about.device_type == DeviceType::DiscreteGpu { Features::MAPPABLE_PRIMARY_BUFFERS } else { default() };
    let mut required_limits = adapter.limits();
    if about.backend == Backend::Gl {
        // A driver older than OpenGL 4.3 may offer these by extensions that wgpu cannot write for. Nothing here needs them.
        (required_limits.max_storage_buffers_per_shader_stage, required_limits.max_compute_workgroup_size_x) = (0, 0);
    }
    let (device, queue) = block_on(adapter.request_device(&wgpu::DeviceDescriptor {
        required_features: adapter.features() - Features::all_experimental_mask() - slow,
        required_limits,
        // In software the adapter's memory is the program's. A sheet that is larger than a block is given back with it.
        memory_hints: match about.device_type {
            DeviceType::Cpu => MemoryHints::Manual { suballocated_device_memory_block_size: 8 << 20..8 << 20 },
            _ => MemoryHints::MemoryUsage,
        },
        ..default()
    }))?;
    let render_creation = RenderCreation::manual(
        device.into(),
        RenderQueue(Arc::new(WgpuWrapper::new(queue))),
        RenderAdapterInfo(WgpuWrapper::new(about)),
        RenderAdapter(Arc::new(WgpuWrapper::new(adapter))),
        RenderInstance(Arc::new(WgpuWrapper::new(instance))),
    );
    Ok(RenderPlugin { render_creation, synchronous_pipeline_compilation: true, ..default() })
}

/// The best adapter for Vulkan, Metal or Direct3D, none of which needs to know of the display.
static MODERN: LazyLock<Option<(Instance, Adapter)>> = LazyLock::new(|| find_adapter(Backends::PRIMARY, None));

/// Does `work` while another thread loads the graphics driver, which takes as long as scanning a game's files does.
pub(crate) fn while_driver_loads<T>(work: impl FnOnce() -> T) -> T {
    thread::scope(|scope| {
        scope.spawn(|| LazyLock::force(&MODERN));
        work()
    })
}

fn find_adapter(backends: Backends, display: Option<&DisplayHandleWrapper>) -> Option<(Instance, Adapter)> {
    let settings = WgpuSettings::default();
    let mut descriptor = wgpu::InstanceDescriptor::new_without_display_handle_from_env();
    descriptor.backends = backends & settings.backends?;
    // Nothing is drawn indirectly, and the check of such calls is a compute shader, which OpenGL 3.3 lacks.
    descriptor.flags = settings.instance_flags - InstanceFlags::VALIDATION_INDIRECT_CALL;
    descriptor.backend_options.dx12.shader_compiler = settings.dx12_shader_compiler;
    if let Some(display) = display {
        descriptor = descriptor.with_display_handle(Box::new(display.0.clone()));
    }
    let instance = Instance::new(descriptor);
    let wishes = wgpu::RequestAdapterOptions { power_preference: settings.power_preference, ..default() };
    block_on(instance.request_adapter(&wishes)).ok().map(|adapter| (instance, adapter))
}

/// A modern adapter, or else one for OpenGL. Loading a driver takes time and memory, so OpenGL is tried only where it
/// may do better.
fn best_adapter(display: Option<&DisplayHandleWrapper>) -> Option<(Instance, Adapter)> {
    let is_card = |(_, adapter): &(Instance, Adapter)| adapter.get_info().device_type != DeviceType::Cpu;
    match MODERN.clone() {
        None => find_adapter(Backends::GL, display),
        // Linux offers Vulkan in software beside a card that has only OpenGL.
        Some(software) if !is_card(&software) && Path::new("/dev/dri").exists() => {
            find_adapter(Backends::GL, display).filter(is_card).or(Some(software))
        }
        found => found,
    }
}
