//! The pipelines that draw models, and the layouts of what is bound to them.

use bevy::{
    mesh::VertexBufferLayout,
    prelude::*,
    render::render_resource::{binding_types::*, *},
    shader::ShaderDefVal,
};

use super::{FORMAT, Shading};
use crate::data::art::Lighting;

pub(super) const DEPTH: TextureFormat = TextureFormat::Depth32Float;
pub(super) const MOST_LIGHTS: usize = 3;

#[derive(ShaderType, Clone, Copy, Default)]
struct GpuLight {
    view: Mat3,
    place: Vec4,
    strength: Vec3,
}

#[derive(ShaderType, Default)]
pub(super) struct GpuLights {
    each: [GpuLight; MOST_LIGHTS],
    eye: Vec3,
    ambient: f32,
}

impl From<Lighting> for GpuLights {
    fn from(lighting: Lighting) -> Self {
        let lights = lighting.lights();
        let mut all = Self { eye: lights.eye, ambient: lights.ambient, ..default() };
        for (own, light) in all.each.iter_mut().zip(lights.each) {
            let place = light.place.extend(f32::from(light.is_lamp));
            *own = GpuLight { view: light.view(), place, strength: light.strength };
        }
        all
    }
}

#[derive(ShaderType)]
pub(super) struct GpuMaterial {
    pub colour: Vec4,
    pub emissive: Vec3,
    pub glow_gamma: f32,
    pub metallic: f32,
    pub roughness: f32,
    pub normal_scale: f32,
    pub second_sets: u32,
    pub blended: u32,
    pub one_sided: u32,
}

#[derive(Resource)]
pub(super) struct ModelPipelines {
    shader: Handle<Shader>,
    pub lights: BindGroupLayoutDescriptor,
    pub material: BindGroupLayoutDescriptor,
}

pub(super) fn init(mut commands: Commands, server: Res<AssetServer>) {
    let shadows = texture_2d_array(TextureSampleType::Float { filterable: false });
    let lights = (uniform_buffer::<GpuLights>(false), shadows);
    let mut material =
        DynamicBindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, (uniform_buffer::<GpuMaterial>(false),));
    for _texture in 0..5 {
        let map = texture_2d(TextureSampleType::Float { filterable: true });
        material = material.extend_sequential((map, sampler(SamplerBindingType::Filtering)));
    }
    let lights = BindGroupLayoutEntries::sequential(ShaderStages::FRAGMENT, lights);
    commands.insert_resource(ModelPipelines {
        shader: server.load("shakedown://shaders/model.wgsl"),
        lights: BindGroupLayoutDescriptor::new("model lights", &lights),
        material: BindGroupLayoutDescriptor::new("model material", &material),
    });
}

/// One way to draw a part.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Stroke {
    /// Its depth alone, for a shadow map.
    Depth,
    Faces(Faces),
    Edges,
}

#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub(super) struct Faces {
    pub shading: Shading,
    /// How many lights there are.
    pub lights: usize,
    pub is_culled: bool,
    pub is_blended: bool,
    /// Whether the material has a normal map.
    pub is_bumped: bool,
}

impl SpecializedRenderPipeline for ModelPipelines {
    type Key = Stroke;

    fn specialize(&self, stroke: Stroke) -> RenderPipelineDescriptor {
        use VertexFormat::{Float32x3, Float32x4};
        let Faces { shading, lights, is_culled, is_blended, is_bumped } = match stroke {
            Stroke::Faces(faces) => faces,
            Stroke::Depth | Stroke::Edges => Faces { shading: Shading::Wireframe, ..default() },
        };
        let entry =
            (stroke != Stroke::Depth).then_some(["lit", "normals", "wireframe", "back_faces"][shading as usize]);
        let flags = [("EDGES", stroke == Stroke::Edges), ("BUMPED", is_bumped)];
        let flags = flags.into_iter().filter(|(_, is_on)| *is_on).map(|(flag, _)| flag.into());
        let shader_defs = Vec::from_iter(flags.chain([ShaderDefVal::UInt("LIGHTS".to_owned(), lights as u32)]));
        let corners =
            VertexBufferLayout::from_vertex_formats(VertexStepMode::Vertex, [Float32x3, Float32x3, Float32x4]);
        let tiles = VertexBufferLayout::from_vertex_formats(
            VertexStepMode::Instance,
            [Float32x3, Float32x3, Float32x3, Float32x4],
        );
        let target =
            ColorTargetState { blend: is_blended.then_some(BlendState::PREMULTIPLIED_ALPHA_BLENDING), ..FORMAT.into() };
        RenderPipelineDescriptor {
            label: Some("model".into()),
            layout: entry.map(|_| vec![self.lights.clone(), self.material.clone()]).unwrap_or_default(),
            vertex: VertexState {
                shader: self.shader.clone(),
                shader_defs: shader_defs.clone(),
                entry_point: Some("vertex".into()),
                buffers: vec![corners, tiles.offset_locations_by(3)],
            },
            primitive: PrimitiveState {
                topology: if stroke == Stroke::Edges { PrimitiveTopology::LineList } else { default() },
                cull_mode: is_culled.then_some(Face::Back),
                ..default()
            },
            depth_stencil: Some(DepthStencilState {
                format: DEPTH,
                depth_write_enabled: Some(!is_blended),
                depth_compare: Some(CompareFunction::GreaterEqual),
                stencil: default(),
                bias: default(),
            }),
            fragment: entry.map(|entry| FragmentState {
                shader: self.shader.clone(),
                shader_defs,
                entry_point: Some(entry.into()),
                targets: vec![Some(target)],
            }),
            ..default()
        }
    }
}
