//! An app with no window, which is advanced and read back one frame at a time.

use std::time::{Duration, Instant};

use bevy::{
    camera::RenderTarget,
    ecs::message::MessageCursor,
    material::descriptor::PipelineDescriptor,
    prelude::*,
    render::{
        RenderApp,
        render_asset::RenderAssets,
        render_resource::{PipelineCache, TextureFormat, TextureUsages},
        texture::GpuImage,
    },
    time::TimeUpdateStrategy,
};
use image::RgbaImage;

use crate::{
    engine::{
        app,
        graphics::StartError,
        loading::{ArtStore, DataState, SceneAssets, Watch},
        readback::{Readback, ReadbackError},
        sim::Cancel,
        view::{MainCamera, Soundscape},
    },
    model::prelude::*,
};

/// How long one frame may wait for its art and shaders.
const TIMEOUT: Duration = Duration::from_secs(120);
/// The number of updates that something new takes to reach the picture, from asset to mesh to pipeline.
const SETTLING_UPDATES: u32 = 3;

/// Why a frame could not be rendered.
#[derive(Debug, thiserror::Error)]
pub(crate) enum RenderError {
    #[error(transparent)]
    Unavailable(#[from] StartError),
    #[error("interrupted; nothing was written")]
    Interrupted,
    #[error("the renderer did not produce a frame")]
    NoFrame,
    #[error("the picture is too large for this adapter")]
    TooLarge,
    #[error(transparent)]
    Device(#[from] ReadbackError),
}

pub(crate) struct Offscreen {
    pub app: App,
    target: Handle<Image>,
    size: UVec2,
    pipelines: usize,
    image_events: MessageCursor<AssetEvent<Image>>,
}

impl Offscreen {
    /// Returns once the data has loaded, with nothing staged.
    pub fn new(catalogue: Catalogue, size: UVec2, cancel: Cancel) -> Result<Self, RenderError> {
        let mut app = app::headless(catalogue)?;
        // Without the watcher, every frame shows the same data even if a file is saved during the recording.
        app.world_mut().remove_resource::<Watch>();
        app.insert_resource(cancel).finish();
        app.cleanup();
        let mut image = Image::new_target_texture(size.x, size.y, TextureFormat::Rgba8UnormSrgb, None);
        image.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        let world = app.world_mut();
        let target = world.resource_mut::<Assets<Image>>().add(image);
        let camera = world.query_filtered::<Entity, With<MainCamera>>().single(world).expect("the view has one camera");
        world.entity_mut(camera).insert(RenderTarget::from(target.clone()));
        // Bevy drops any time beyond 250 ms in a frame, which would shorten a clip that has a low frame rate.
        world.resource_mut::<Time<Virtual>>().set_max_delta(Duration::from_secs(3600));
        let mut offscreen = Self { app, target, size, pipelines: 0, image_events: default() };
        offscreen.update(Duration::ZERO);
        offscreen.settle()?;
        Ok(offscreen)
    }

    pub fn size(&self) -> UVec2 {
        self.size
    }

    pub fn catalogue(&self) -> &Catalogue {
        self.app.world().resource()
    }

    /// The files on disk of the art that has been drawn, which an output must not overwrite.
    pub fn pictures_in_use(&self) -> Vec<PathBuf> {
        let paths = self.app.world().resource::<ArtStore>().picture_paths();
        paths.filter_map(|path| self.catalogue().layers.origin(path)?.disk).collect()
    }

    /// Moves on by `elapsed` of real time, and returns the picture and what was heard meanwhile.
    pub fn shoot(&mut self, elapsed: Duration) -> Result<(RgbaImage, Soundscape), RenderError> {
        self.update(elapsed);
        let heard = std::mem::take(&mut *self.app.world_mut().resource_mut::<Soundscape>());
        self.settle()?;
        Ok((self.read_back()?, heard))
    }

    /// Updates with time stopped, until all data, art and shaders have reached the picture.
    fn settle(&mut self) -> Result<(), RenderError> {
        let deadline = Instant::now() + TIMEOUT;
        let mut updates_left = 0;
        loop {
            updates_left = if self.is_unsettled() { SETTLING_UPDATES } else { updates_left };
            if self.app.world().resource::<Cancel>().is_set() {
                return Err(RenderError::Interrupted);
            } else if updates_left == 0 {
                return Ok(());
            } else if Instant::now() > deadline || self.app.should_exit().is_some() {
                return Err(RenderError::NoFrame);
            }
            self.update(Duration::ZERO);
            updates_left -= 1;
        }
    }

    fn update(&mut self, elapsed: Duration) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(elapsed)).update();
    }

    /// Whether something was still loading or compiling during the last update, and so may be missing from it.
    fn is_unsettled(&mut self) -> bool {
        let world = self.app.world();
        let cache = self.app.sub_app(RenderApp).world().resource::<PipelineCache>();
        let is_loading = *world.resource::<State<DataState>>() == DataState::Loading
            || !world.resource::<Catalogue>().is_read()
            || !world.resource::<SceneAssets>().are_loaded(world.resource())
            || world.resource::<ArtStore>().is_loading();
        let pipelines = cache.pipelines().count();
        // On an adapter with no compute shaders, one of Bevy's compute pipelines waits for ever.
        let draws = |index| {
            let descriptor = cache.pipelines().nth(index).map(|pipeline| &pipeline.descriptor);
            !matches!(descriptor, Some(PipelineDescriptor::ComputePipelineDescriptor(_)))
        };
        let is_waiting = cache.waiting_pipelines().any(draws);
        let has_new_image = self.image_events.read(world.resource()).count() > 0;
        std::mem::replace(&mut self.pipelines, pipelines) != pipelines || is_loading || is_waiting || has_new_image
    }

    fn read_back(&self) -> Result<RgbaImage, RenderError> {
        let world = self.app.sub_app(RenderApp).world();
        let image = world.resource::<RenderAssets<GpuImage>>().get(&self.target).ok_or(RenderError::TooLarge)?;
        let readback = Readback::of(image.texture.clone(), world.resource());
        let width = 4 * self.size.x as usize;
        let unpad = |rows: &[u8]| Vec::from_iter(rows.chunks(readback.stride).map(|row| &row[..width])).concat();
        let pixels = readback.start(world.resource(), world.resource()).read(unpad)?;
        RgbaImage::from_raw(self.size.x, self.size.y, pixels).ok_or(RenderError::NoFrame)
    }
}
