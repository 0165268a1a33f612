//! Renders the atlases, before any camera draws: for each, a shadow map from every light and then the colours.

use bevy::{
    core_pipeline::schedule::camera_driver,
    prelude::*,
    render::{
        Render, RenderApp, RenderStartup, RenderSystems,
        render_phase::TrackedRenderPass,
        render_resource::*,
        renderer::{RenderContext, RenderGraph, RenderGraphSystems},
    },
};

use super::{
    Atlases, Copies, ModelLook, Shading, Tile,
    gpu_model::{GpuPart, Uploader},
    pipelines::{self, DEPTH, Faces, GpuLights, MOST_LIGHTS, ModelPipelines, Stroke},
};
use crate::{
    data::art::{Material, Model, Part},
    model::prelude::*,
};

pub(super) fn plugin(app: &mut App) {
    let Some(renderer) = app.get_sub_app_mut(RenderApp) else { return };
    renderer
        .init_resource::<Studio>()
        .init_resource::<SpecializedRenderPipelines<ModelPipelines>>()
        .add_systems(RenderStartup, pipelines::init)
        .add_systems(Render, prepare.in_set(RenderSystems::PrepareBindGroups))
        .add_systems(RenderGraph, render.before(camera_driver).in_set(RenderGraphSystems::Render));
}

/// What the renderer keeps from frame to frame.
#[derive(Resource, Default)]
struct Studio {
    /// Each model's parts: those of its hull, and then those of its engine scene.
    models: Vec<(Arc<Model>, Vec<GpuPart>)>,
    pipelines: HashMap<Stroke, CachedRenderPipelineId>,
    depths: Option<Depths>,
    /// Whether the atlases differ from what they should show. A ship that stands still is not rendered again.
    is_stale: bool,
}

/// The depth buffer of an atlas, and its shadow maps. Those have the same layout, at half the size.
struct Depths {
    size: UVec2,
    buffer: TextureView,
    shadows: TextureView,
    each_shadow: [TextureView; MOST_LIGHTS],
}

impl Depths {
    fn new(size: UVec2, uploader: &Uploader) -> Self {
        let texture = |size: UVec2, layers: usize| {
            uploader.device.create_texture(&TextureDescriptor {
                label: Some("model depths"),
                size: Extent3d { width: size.x, height: size.y, depth_or_array_layers: layers as u32 },
                mip_level_count: 1,
                sample_count: 1,
                dimension: TextureDimension::D2,
                format: DEPTH,
                usage: TextureUsages::RENDER_ATTACHMENT | TextureUsages::TEXTURE_BINDING,
                view_formats: &[],
            })
        };
        let shadows = texture(size / 2, MOST_LIGHTS);
        let layer = |layer: usize| TextureViewDescriptor {
            dimension: Some(TextureViewDimension::D2),
            base_array_layer: layer as u32,
            array_layer_count: Some(1),
            ..default()
        };
        Self {
            size,
            buffer: texture(size, 1).create_view(&default()),
            shadows: shadows.create_view(&default()),
            each_shadow: std::array::from_fn(|index| shadows.create_view(&layer(index))),
        }
    }
}

/// The ways in which `part` is drawn. A blended part casts no shadow.
fn strokes(part: &Part, ModelLook { shading, lighting }: ModelLook) -> impl Iterator<Item = Stroke> {
    let is_lit = shading == Shading::Lit;
    let is_culled = part.material.one_sided && (is_lit || shading == Shading::Normals);
    let faces = Stroke::Faces(Faces {
        shading,
        lights: lighting.lights().each.len(),
        is_culled,
        is_blended: is_lit && part.material.blended,
        is_bumped: part.material.textures[Material::NORMALS].is_some(),
    });
    let shadow = (is_lit && !part.material.blended).then_some(Stroke::Depth);
    [shadow, Some(faces), (shading == Shading::Wireframe).then_some(Stroke::Edges)].into_iter().flatten()
}

fn prepare(
    studio: ResMut<Studio>,
    atlases: Res<Atlases>,
    mut specialized: ResMut<SpecializedRenderPipelines<ModelPipelines>>,
    uploader: Uploader,
) {
    let Studio { models, pipelines, depths, is_stale } = studio.into_inner();
    *is_stale |= atlases.is_changed();
    depths.take_if(|depths| depths.size != atlases.size);
    let mut kept = std::mem::take(models);
    for Copies { model, textures, .. } in &atlases.models {
        let parts = || model.hull.iter().chain(&model.engine);
        let mut uploaded = match kept.iter().position(|(known, _)| Arc::ptr_eq(known, model)) {
            Some(index) => kept.swap_remove(index).1,
            None => parts().map(|part| GpuPart::new(part, &uploader)).collect(),
        };
        for ((part, uploaded), textures) in parts().zip(&mut uploaded).zip(textures) {
            *is_stale |= uploaded.retexture(part, textures, &uploader);
            for stroke in strokes(part, atlases.look) {
                pipelines.insert(stroke, specialized.specialize(&uploader.cache, &uploader.pipelines, stroke));
            }
        }
        models.push((model.clone(), uploaded));
        depths.get_or_insert_with(|| Depths::new(atlases.size, &uploader));
    }
}

fn render(mut context: RenderContext, mut studio: ResMut<Studio>, atlases: Res<Atlases>, uploader: Uploader) {
    let is_ready = studio.pipelines.values().all(|id| uploader.cache.get_render_pipeline(*id).is_some());
    let targets = atlases.images.iter().flatten().map(|image| uploader.images.get(image)).collect::<Option<Vec<_>>>();
    let Some((depths, targets)) = studio.depths.as_ref().zip(targets).filter(|_| studio.is_stale && is_ready) else {
        return;
    };
    let lights = uploader.uniform(GpuLights::from(atlases.look.lighting));
    let lights = uploader.device.create_bind_group(
        "model lights",
        &uploader.cache.get_bind_group_layout(&uploader.pipelines.lights),
        &BindGroupEntries::sequential((lights.as_entire_binding(), &depths.shadows)),
    );
    let shown = targets.iter().enumerate().filter(|(at, _)| atlases.models.iter().any(|it| !it.tiles[*at].is_empty()));
    for (atlas, target) in shown {
        let scene = Scene { studio: &studio, atlases: &atlases, atlas, uploader: &uploader };
        for (light, map) in atlases.look.lighting.lights().each.iter().zip(&depths.each_shadow) {
            let tiles = scene.tiles(light.view());
            scene.draw(&mut begin(&mut context, None, map), &tiles, |stroke| stroke == Stroke::Depth);
        }
        let tiles = scene.tiles(Mat3::IDENTITY);
        let mut pass = begin(&mut context, Some(&target.texture_view), &depths.buffer);
        pass.set_bind_group(0, &lights, &[]);
        scene.draw(&mut pass, &tiles, |stroke| matches!(stroke, Stroke::Faces(Faces { is_blended: false, .. })));
        scene.draw(&mut pass, &tiles, |stroke| {
            matches!(stroke, Stroke::Faces(Faces { is_blended: true, .. }) | Stroke::Edges)
        });
    }
    studio.is_stale = false;
}

/// Starts a pass that clears its targets.
fn begin<'a>(
    context: &'a mut RenderContext,
    colour: Option<&TextureView>,
    depth: &TextureView,
) -> TrackedRenderPass<'a> {
    let colour = colour
        .map(|view| Some(RenderPassColorAttachment { view, depth_slice: None, resolve_target: None, ops: default() }));
    let depth = RenderPassDepthStencilAttachment { view: depth, depth_ops: Some(default()), stencil_ops: None };
    context.begin_tracked_render_pass(RenderPassDescriptor {
        label: Some("models"),
        color_attachments: colour.as_slice(),
        depth_stencil_attachment: Some(depth),
        ..default()
    })
}

/// All that is in one atlas.
struct Scene<'a> {
    studio: &'a Studio,
    atlases: &'a Atlases,
    /// 0 for the hulls, and 1 for the engine scenes.
    atlas: usize,
    uploader: &'a Uploader<'a>,
}

impl<'a> Scene<'a> {
    /// The instances of every model in order, as they are seen after `view` has turned the camera's axes.
    fn tiles(&self, view: Mat3) -> Buffer {
        let numbers = |Tile { turn, uv }: &Tile| {
            let middle = (2.0 * uv.center() - 1.0) * Vec2::new(1.0, -1.0);
            (view * *turn).to_cols_array().into_iter().chain([middle.x, middle.y, uv.width(), uv.height()])
        };
        self.uploader
            .vertices(self.atlases.models.iter().flat_map(|copies| &copies.tiles[self.atlas]).flat_map(numbers))
    }

    fn draw(&self, pass: &mut TrackedRenderPass<'a>, tiles: &'a Buffer, is_wanted: impl Fn(Stroke) -> bool) {
        pass.set_vertex_buffer(1, tiles.slice(..));
        let mut instances = 0..0;
        for (Copies { model, tiles, .. }, (_, uploaded)) in self.atlases.models.iter().zip(&self.studio.models) {
            instances = instances.end..instances.end + tiles[self.atlas].len() as u32;
            let (parts, first) = if self.atlas == 0 { (&model.hull, 0) } else { (&model.engine, model.hull.len()) };
            for (part, uploaded) in parts.iter().zip(&uploaded[first..]).filter(|_| !instances.is_empty()) {
                for stroke in strokes(part, self.atlases.look).filter(|stroke| is_wanted(*stroke)) {
                    let Some(pipeline) = self.uploader.cache.get_render_pipeline(self.studio.pipelines[&stroke]) else {
                        continue;
                    };
                    pass.set_render_pipeline(pipeline);
                    if stroke != Stroke::Depth {
                        pass.set_bind_group(1, &uploaded.material, &[]);
                    }
                    let indices =
                        if stroke == Stroke::Edges { uploaded.edges(part, self.uploader) } else { &uploaded.triangles };
                    pass.set_vertex_buffer(0, uploaded.vertices.slice(..));
                    pass.set_index_buffer(indices.slice(..), IndexFormat::Uint32);
                    pass.draw_indexed(0..(indices.size() / 4) as u32, 0, instances.clone());
                }
            }
        }
    }
}
