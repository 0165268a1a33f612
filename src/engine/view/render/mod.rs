//! Draws the canvas, with one call for each batch. `phase` does so among the sprites of an app's own cameras, and
//! `direct` does so in the program, which has no sprites and wants none of their cost.

mod direct;
mod drawing;
mod phase;
mod pipeline;
mod widgets;

use bevy::{
    prelude::*,
    render::{Extract, Render, RenderApp, RenderStartup, RenderSystems, view::ViewUniforms},
};

pub(crate) use direct::DirectRenderPlugin;
use drawing::{Drawing, Uploader};
pub(crate) use widgets::DirectEguiPlugin;

use super::Canvas;

pub(super) fn plugin(app: &mut App) {
    let Some(renderer) = app.get_sub_app_mut(RenderApp) else { return };
    renderer
        .init_resource::<SceneDrawing>()
        .add_systems(RenderStartup, pipeline::init)
        .add_systems(ExtractSchedule, extract)
        .add_systems(Render, upload.in_set(RenderSystems::PrepareBindGroups));
    app.add_plugins(phase::plugin);
}

/// This frame's canvas.
#[derive(Resource, Default, Deref, DerefMut)]
struct SceneDrawing(Drawing);

fn extract(mut scene: ResMut<SceneDrawing>, canvas: Extract<Res<Canvas>>) {
    let mut batches = Vec::from_iter(canvas.batches.iter().filter(|batch| !batch.strokes.indices.is_empty()));
    batches.sort_by(|a, b| a.depth().total_cmp(&b.depth()));
    scene.clear();
    for batch in batches {
        scene.add_vertices(&batch.strokes.numbers);
        scene.add_draw(batch.brush.clone(), &batch.strokes.indices).depth = batch.depth();
    }
}

fn upload(mut scene: ResMut<SceneDrawing>, views: Res<ViewUniforms>, uploader: Uploader) {
    scene.upload(views.uniforms.binding(), &uploader);
}
