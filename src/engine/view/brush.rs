//! The ways in which a stroke is filled, and the material that gives each its pipeline.

use bevy::{
    mesh::MeshVertexBufferLayoutRef,
    prelude::*,
    render::render_resource::{AsBindGroup, BlendState, RenderPipelineDescriptor, SpecializedMeshPipelineError},
    shader::ShaderRef,
    sprite_render::{AlphaMode2d, MATERIAL_2D_BIND_GROUP_INDEX, Material2d, Material2dKey},
};

use super::quads;
use crate::data::glsl::PICTURES_GROUP;

const _: () = assert!(PICTURES_GROUP == MATERIAL_2D_BIND_GROUP_INDEX);

/// How the shader fills a stroke, from the `uv` and `extra` of its vertices.
#[derive(Clone, PartialEq)]
pub(super) enum Brush {
    /// Solid where `uv` is zero, and fading to nothing where its length is 1.
    Soft,
    /// A trail. `uv` is the life left and the position across the ribbon. `extra` is the look and the pixels along it.
    Trail,
    /// A billow of fire. `extra.x` is its age from 0 to 1, and the red of its colour is its seed.
    Fire,
    /// A ripple over a shield, from where `uv.x` is 1. `extra.x` is its age, and its colour's alpha how far it gets.
    Shield,
    /// A pair of the data's own shaders, and their pictures. Its strokes are quads.
    Shader([Handle<Shader>; 2], [Option<Handle<Image>>; 3]),
    Picture(Handle<Image>),
    /// The first picture, faded into the second by `extra.x`.
    CrossFade(Handle<Image>, Handle<Image>),
    /// Like `CrossFade`, for a picture so magnified that its pixels should show as squares.
    Pixels(Handle<Image>, Handle<Image>),
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(Filler)]
pub(super) struct CanvasMaterial {
    #[texture(0)]
    #[sampler(1)]
    first: Option<Handle<Image>>,
    #[texture(2)]
    #[sampler(3)]
    second: Option<Handle<Image>>,
    #[texture(4)]
    #[sampler(5)]
    third: Option<Handle<Image>>,
    filler: Filler,
}

/// Each brush has a pipeline of its own, since a software adapter pays for every branch of a shader.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) enum Filler {
    /// The part of `canvas.wgsl` that this flag turns on.
    Own(&'static str),
    Data([Handle<Shader>; 2]),
}

impl From<&CanvasMaterial> for Filler {
    fn from(material: &CanvasMaterial) -> Self {
        material.filler.clone()
    }
}

impl CanvasMaterial {
    pub fn of(brush: &Brush) -> Self {
        let (flag, first, second) = match brush.clone() {
            Brush::Shader(stages, [first, second, third]) => {
                return Self { first, second, third, filler: Filler::Data(stages) };
            }
            Brush::Soft => ("SOFT", None, None),
            Brush::Trail => ("TRAIL", None, None),
            Brush::Fire => ("FIRE", None, None),
            Brush::Shield => ("SHIELD", None, None),
            Brush::Picture(image) => ("PICTURE", Some(image), None),
            Brush::CrossFade(first, second) => ("CROSS_FADE", Some(first), Some(second)),
            Brush::Pixels(first, second) => ("PIXELS", Some(first), Some(second)),
        };
        Self { first, second, third: None, filler: Filler::Own(flag) }
    }
}

impl Material2d for CanvasMaterial {
    fn vertex_shader() -> ShaderRef {
        Self::fragment_shader()
    }

    fn fragment_shader() -> ShaderRef {
        "shakedown://shaders/canvas.wgsl".into()
    }

    fn alpha_mode(&self) -> AlphaMode2d {
        AlphaMode2d::Blend
    }

    fn specialize(
        pipeline: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        key: Material2dKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        let RenderPipelineDescriptor { vertex, fragment: Some(fragment), .. } = pipeline else { return Ok(()) };
        let mut attributes = vec![Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_UV_0];
        match key.bind_group_data {
            Filler::Own(flag) => {
                fragment.shader_defs.push(flag.into());
                attributes.extend([Mesh::ATTRIBUTE_COLOR, Mesh::ATTRIBUTE_UV_1]);
            }
            Filler::Data(stages) => {
                [vertex.shader, fragment.shader] = stages;
                attributes.extend(quads::ATTRIBUTES);
            }
        }
        let locations = attributes.iter().zip(0..).map(|(attribute, location)| attribute.at_shader_location(location));
        vertex.buffers = vec![layout.0.get_layout(&Vec::from_iter(locations))?];
        for target in fragment.targets.iter_mut().flatten() {
            target.blend = Some(BlendState::PREMULTIPLIED_ALPHA_BLENDING);
        }
        Ok(())
    }
}
