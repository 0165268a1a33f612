//! Draws the canvas and the widgets straight into the window, or into a recording's picture.
//!
//! Bevy's 2D pipeline draws into a texture that has a depth buffer, and then shades every pixel of the window from
//! that. On a software adapter those steps cost more than a whole scene of a hundred ships.

use bevy::{
    core_pipeline::schedule::camera_driver,
    ecs::schedule::ScheduleLabel,
    image::ToExtents,
    prelude::*,
    render::{
        Extract, Render, RenderApp, RenderSystems,
        camera::{CameraRenderGraph, ExtractedCamera},
        render_resource::*,
        renderer::{
            PendingCommandBuffers, RenderContext, RenderDevice, RenderGraph, RenderGraphSystems, RenderQueue, ViewQuery,
        },
        texture::TextureCache,
        view::{ViewTarget, ViewUniformOffset},
    },
};

use super::{
    SceneDrawing,
    pipeline::{Pipelines, Target},
    widgets::WidgetDrawing,
};
use crate::engine::view::Canvas;

/// Takes the place of Bevy's `CorePipelinePlugin`, in an app that draws nothing but Shakedown's canvas and egui.
pub(crate) struct DirectRenderPlugin;

impl Plugin for DirectRenderPlugin {
    fn build(&self, app: &mut App) {
        app.register_required_components_with::<Camera2d, CameraRenderGraph>(|| CameraRenderGraph::new(Direct));
        app.sub_app_mut(RenderApp)
            .init_resource::<WidgetDrawing>()
            .insert_resource(Multisampling(Msaa::Off))
            .add_systems(ExtractSchedule, extract)
            .add_systems(Render, prepare.in_set(RenderSystems::PrepareResources))
            .add_systems(RenderGraph, camera_driver.in_set(RenderGraphSystems::Render))
            .add_systems(RenderGraph, submit.in_set(RenderGraphSystems::Submit))
            .add_systems(Direct, render);
    }
}

/// What a camera runs to draw its view.
#[derive(ScheduleLabel, Clone, Debug, PartialEq, Eq, Hash)]
struct Direct;

/// What the scene needs in this frame. On the camera, it would have Bevy make a second such texture, in another format.
#[derive(Resource)]
struct Multisampling(Msaa);

fn extract(mut multisampling: ResMut<Multisampling>, canvas: Extract<Res<Canvas>>) {
    multisampling.0 = canvas.multisampling();
}

/// What a view needs for this frame.
#[derive(Component)]
struct Prepared {
    /// The pipeline of each of the scene's draws, and of the widgets'.
    pipelines: [Vec<CachedRenderPipelineId>; 2],
    /// Where the scene is drawn first, if it is multisampled.
    multisampled: Option<TextureView>,
}

fn prepare(
    mut commands: Commands,
    views: Query<(Entity, &ExtractedCamera, &ViewTarget)>,
    (scene, widgets, multisampling): (Res<SceneDrawing>, Res<WidgetDrawing>, Res<Multisampling>),
    (mut textures, device): (ResMut<TextureCache>, Res<RenderDevice>),
    mut pipelines: Pipelines,
) {
    let Multisampling(msaa) = *multisampling;
    for (view, camera, target) in &views {
        let Some((format, size)) = target.out_texture_view_format().zip(camera.physical_target_size) else { continue };
        let pipelines = [(&**scene, msaa.samples()), (&widgets.drawing, 1)].map(|(drawing, samples)| {
            let target = Target { format, samples, has_depth: false };
            drawing.draws.iter().map(|draw| pipelines.of(&draw.brush, target)).collect()
        });
        let descriptor = TextureDescriptor {
            label: Some("multisampled scene"),
            size: size.to_extents(),
            mip_level_count: 1,
            sample_count: msaa.samples(),
            dimension: TextureDimension::D2,
            format,
            usage: TextureUsages::RENDER_ATTACHMENT,
            view_formats: &[],
        };
        let multisampled = (msaa != Msaa::Off).then(|| textures.get(&device, descriptor).default_view);
        commands.entity(view).insert(Prepared { pipelines, multisampled });
    }
}

fn render(
    view: ViewQuery<(&ExtractedCamera, &ViewTarget, &ViewUniformOffset, &Prepared)>,
    (scene, widgets): (Res<SceneDrawing>, Res<WidgetDrawing>),
    (cache, usual_colour): (Res<PipelineCache>, Res<ClearColor>),
    mut context: RenderContext,
) {
    let (camera, target, uniform, Prepared { pipelines, multisampled }) = view.into_inner();
    let colour = if let ClearColorConfig::Custom(colour) = camera.clear_color { colour } else { usual_colour.0 };
    let drawings = [(&**scene, &pipelines[0], uniform.offset), (&widgets.drawing, &pipelines[1], 0)];
    // Each pass makes a software adapter wait for all of its threads, so the widgets share the scene's if they can.
    let drawings_per_pass = if multisampled.is_some() { 1 } else { 2 };
    for (drawings, multisampled) in drawings.chunks(drawings_per_pass).zip([multisampled.as_ref(), None]) {
        // Only the first pass of a frame clears.
        let Some(mut output) = target.out_texture_color_attachment(Some(colour.into())) else { return };
        if let Some(multisampled) = multisampled {
            (output.view, output.resolve_target) = (multisampled, Some(output.view));
            output.ops.store = StoreOp::Discard;
        }
        let color_attachments = &[Some(output)];
        let mut pass = context.begin_tracked_render_pass(RenderPassDescriptor {
            label: Some("canvas"),
            color_attachments,
            ..default()
        });
        for &(drawing, pipelines, view_offset) in drawings {
            for (index, pipeline) in pipelines.iter().enumerate() {
                if let Some(pipeline) = cache.get_render_pipeline(*pipeline) {
                    pass.set_render_pipeline(pipeline);
                    drawing.draw(index, view_offset, &mut pass);
                }
            }
        }
    }
}

fn submit(mut pending: ResMut<PendingCommandBuffers>, queue: Res<RenderQueue>) {
    queue.submit(pending.take());
}
