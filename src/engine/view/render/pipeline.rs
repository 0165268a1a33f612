//! The pipeline of each brush.

use bevy::{
    core_pipeline::core_2d::CORE_2D_DEPTH_FORMAT,
    ecs::system::SystemParam,
    mesh::VertexBufferLayout,
    prelude::*,
    render::{
        render_resource::{binding_types::*, *},
        renderer::RenderAdapterInfo,
    },
};

use crate::engine::view::{Brush, brush::Filler, canvas, quads::Quad};

#[derive(Resource)]
pub(super) struct CanvasPipeline {
    shader: Handle<Shader>,
    /// Whether the adapter can interpolate with no perspective, which OpenGL ES cannot.
    has_linear_interpolation: bool,
    /// The matrix from the world to clip space. Bevy's `ViewUniform` starts with it.
    pub view: BindGroupLayoutDescriptor,
    pub pictures: BindGroupLayoutDescriptor,
}

pub(super) fn init(mut commands: Commands, server: Res<AssetServer>, adapter: Res<RenderAdapterInfo>) {
    let view = BindGroupLayoutEntries::single(ShaderStages::VERTEX_FRAGMENT, uniform_buffer::<Mat4>(true));
    let texture = texture_2d(TextureSampleType::Float { filterable: true });
    let sampler = sampler(SamplerBindingType::Filtering);
    let pictures = (texture, sampler, texture, sampler, texture, sampler);
    let pictures = BindGroupLayoutEntries::sequential(ShaderStages::VERTEX_FRAGMENT, pictures);
    commands.init_resource::<SpecializedRenderPipelines<CanvasPipeline>>();
    commands.insert_resource(CanvasPipeline {
        shader: server.load("shakedown://shaders/canvas.wgsl"),
        has_linear_interpolation: adapter.backend != wgpu::Backend::Gl,
        view: BindGroupLayoutDescriptor::new("canvas view", &view),
        pictures: BindGroupLayoutDescriptor::new("canvas pictures", &pictures),
    });
}

/// What a pass draws into.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Target {
    pub format: TextureFormat,
    pub samples: u32,
    pub has_depth: bool,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Key {
    filler: Filler,
    is_opaque: bool,
    target: Target,
}

impl SpecializedRenderPipeline for CanvasPipeline {
    type Key = Key;

    fn specialize(&self, Key { filler, is_opaque, target }: Key) -> RenderPipelineDescriptor {
        let ([vertex, fragment], shader_defs, formats) = match filler {
            Filler::Own(flag) => {
                let flags = [flag].into_iter().chain(self.has_linear_interpolation.then_some("NO_PERSPECTIVE"));
                ([(); 2].map(|()| self.shader.clone()), flags.map(Into::into).collect(), &canvas::VERTEX[..])
            }
            Filler::Data(stages) => (stages, Vec::new(), &Quad::VERTEX[..]),
        };
        let buffers = vec![VertexBufferLayout::from_vertex_formats(VertexStepMode::Vertex, formats.iter().copied())];
        let blend = (!is_opaque).then_some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        let targets = vec![Some(ColorTargetState { blend, ..target.format.into() })];
        RenderPipelineDescriptor {
            label: Some("canvas".into()),
            layout: vec![self.view.clone(), self.pictures.clone()],
            vertex: VertexState { shader: vertex, shader_defs: shader_defs.clone(), entry_point: None, buffers },
            fragment: Some(FragmentState { shader: fragment, shader_defs, entry_point: None, targets }),
            depth_stencil: target.has_depth.then(|| DepthStencilState {
                format: CORE_2D_DEPTH_FORMAT,
                depth_write_enabled: Some(false),
                depth_compare: Some(CompareFunction::GreaterEqual),
                stencil: default(),
                bias: default(),
            }),
            multisample: MultisampleState { count: target.samples, ..default() },
            ..default()
        }
    }
}

#[derive(SystemParam)]
pub(super) struct Pipelines<'w> {
    cache: Res<'w, PipelineCache>,
    canvas: Res<'w, CanvasPipeline>,
    made: ResMut<'w, SpecializedRenderPipelines<CanvasPipeline>>,
}

impl Pipelines<'_> {
    /// Queues the pipeline if it is new.
    pub fn of(&mut self, brush: &Brush, target: Target) -> CachedRenderPipelineId {
        let key = Key { filler: brush.filler(), is_opaque: *brush == Brush::Panel { is_opaque: true }, target };
        self.made.specialize(&self.cache, &self.canvas, key)
    }
}
