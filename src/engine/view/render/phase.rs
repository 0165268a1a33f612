//! Puts the canvas in the transparent phase of Bevy's 2D cameras, where it is sorted among an app's own sprites.

use bevy::{
    camera::visibility::RenderLayers,
    core_pipeline::core_2d::{Core2dPlugin, Transparent2d},
    ecs::system::lifetimeless::{Read, SRes},
    math::FloatOrd,
    prelude::*,
    render::{
        Render, RenderApp, RenderSystems,
        render_phase::*,
        sync_world::TemporaryRenderEntity,
        view::{ExtractedView, ViewUniformOffset},
    },
};

use super::{
    SceneDrawing,
    pipeline::{Pipelines, Target},
};
use crate::engine::view::{Canvas, MainCamera, ViewSystems};

pub(super) fn plugin(app: &mut App) {
    if app.is_plugin_added::<Core2dPlugin>() {
        app.add_systems(Update, smooth_edges.after(ViewSystems::Paint))
            .sub_app_mut(RenderApp)
            .add_render_command::<Transparent2d, (SetItemPipeline, DrawBatch)>()
            .add_systems(Render, queue.in_set(RenderSystems::Queue));
    }
}

fn smooth_edges(canvas: Res<Canvas>, mut msaa: Single<&mut Msaa, With<MainCamera>>) {
    msaa.set_if_neq(canvas.multisampling());
}

fn queue(
    mut commands: Commands,
    scene: Res<SceneDrawing>,
    views: Query<(&ExtractedView, &Msaa, Option<&RenderLayers>)>,
    mut phases: ResMut<ViewSortedRenderPhases<Transparent2d>>,
    functions: Res<DrawFunctions<Transparent2d>>,
    mut pipelines: Pipelines,
) {
    let draw_function = functions.read().id::<(SetItemPipeline, DrawBatch)>();
    for (view, msaa, layers) in &views {
        let sees = layers.is_none_or(|layers| layers.intersects(&RenderLayers::default()));
        let Some(phase) = phases.get_mut(&view.retained_view_entity).filter(|_| sees) else { continue };
        let target = Target { format: view.target_format, samples: msaa.samples(), has_depth: true };
        for (index, draw) in scene.draws.iter().enumerate() {
            // The phase's sort is stable, so draws of one depth stay in order. It tells its items apart by entity.
            phase.add_transient(Transparent2d {
                sort_key: FloatOrd(draw.depth),
                entity: (commands.spawn(TemporaryRenderEntity).id(), Entity::PLACEHOLDER.into()),
                pipeline: pipelines.of(&draw.brush, target),
                draw_function,
                batch_range: 0..1,
                extracted_index: index,
                extra_index: PhaseItemExtraIndex::None,
                indexed: true,
            });
        }
    }
}

struct DrawBatch;

impl RenderCommand<Transparent2d> for DrawBatch {
    type Param = SRes<SceneDrawing>;
    type ViewQuery = Read<ViewUniformOffset>;
    type ItemQuery = ();

    fn render<'w>(
        item: &Transparent2d,
        view: &ViewUniformOffset,
        _: Option<()>,
        scene: Res<'w, SceneDrawing>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        scene.into_inner().draw(item.extracted_index, view.offset, pass);
        RenderCommandResult::Success
    }
}
