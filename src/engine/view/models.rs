//! 3D ships. They are drawn in the 2D pass, with depth, so they share a scene with sprites at no further cost.

use std::sync::Arc;

use bevy::{
    asset::RenderAssetUsages,
    camera::visibility::NoFrustumCulling,
    mesh::{Indices, MeshTag, MeshVertexBufferLayoutRef, PrimitiveTopology},
    prelude::*,
    render::render_resource::{AsBindGroup, Face, RenderPipelineDescriptor, ShaderType, SpecializedMeshPipelineError},
    shader::ShaderRef,
    sprite_render::{AlphaMode2d, Material2d, Material2dKey, Material2dPlugin},
};

use super::{Pose, ViewSystems, canvas::premultiplied};
use crate::{
    data::art::{Map, Model, Part, raster::game_view},
    engine::loading::ArtLoader,
};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins(Material2dPlugin::<ModelMaterial>::default())
        .init_resource::<ModelBatches>()
        .add_systems(Update, flush.in_set(ViewSystems::Flush));
}

/// The models in this frame, and the entities that draw them.
#[derive(Resource, Default)]
pub(super) struct ModelBatches(Vec<ModelBatch>);

struct ModelBatch {
    model: Arc<Model>,
    /// Each copy's transform, opacity and engine glow.
    copies: Vec<(Transform, f32, f32)>,
    pieces: Vec<Piece>,
}

/// One part of a model, with an entity for each copy.
struct Piece {
    mesh: Handle<Mesh>,
    material: Handle<ModelMaterial>,
    /// The textures that `material` was made with, so that it is made again when one of them loads.
    textures: Option<[Option<Handle<Image>>; 5]>,
    entities: Vec<Entity>,
}

impl ModelBatches {
    pub fn show(&mut self, model: &Arc<Model>, pose: &Pose, size: f64, tilt: f32) {
        let index = self.0.iter().position(|batch| Arc::ptr_eq(&batch.model, model)).unwrap_or_else(|| {
            self.0.push(ModelBatch { model: model.clone(), copies: Vec::new(), pieces: Vec::new() });
            self.0.len() - 1
        });
        let turn = Mat3::from_rotation_x(tilt)
            * game_view(pose.attitude.heading as f32)
            * Mat3::from_rotation_x(pose.attitude.bank as f32);
        let transform = Transform {
            translation: pose.centre.as_vec2().extend(0.0),
            rotation: Quat::from_mat3(&turn),
            scale: Vec3::splat((size * pose.scale / 2.0) as f32),
        };
        self.0[index].copies.push((transform, pose.opacity, pose.glow));
    }
}

fn flush(
    mut commands: Commands,
    mut batches: ResMut<ModelBatches>,
    (mut meshes, mut materials): (ResMut<Assets<Mesh>>, ResMut<Assets<ModelMaterial>>),
    mut art: ArtLoader,
    mut placed: Query<(&mut Transform, &mut MeshTag, &mut Visibility)>,
) {
    batches.0.retain_mut(|ModelBatch { model, copies, pieces }| {
        // The engine scene is the whole hull again, so it fades in over the plain one.
        let parts = model.hull.iter().map(|part| (part, false)).chain(model.engine.iter().map(|part| (part, true)));
        if pieces.is_empty() {
            pieces.extend(parts.clone().map(|(part, _)| Piece {
                mesh: meshes.add(mesh(part)),
                material: materials.reserve_handle(),
                textures: None,
                entities: Vec::new(),
            }));
        }
        for (order, ((part, is_engine), piece)) in parts.zip(pieces).enumerate() {
            let textures = part.material.textures.each_ref().map(|texture| art.texture(&texture.as_ref()?.path));
            if piece.textures.as_ref() != Some(&textures) {
                // The handle is strong, so its id is live and this cannot fail.
                let _ = materials.insert(
                    &piece.material,
                    ModelMaterial::of(part, is_engine, order, piece.textures.insert(textures).clone()),
                );
            }
            for spare in piece.entities.drain(copies.len().min(piece.entities.len())..) {
                commands.entity(spare).despawn();
            }
            for (index, &(transform, opacity, glow)) in copies.iter().enumerate() {
                let tag = MeshTag((255.0 * opacity * if is_engine { glow } else { 1.0 }) as u32);
                let visibility = if tag.0 == 0 { Visibility::Hidden } else { Visibility::Visible };
                match piece.entities.get(index).and_then(|entity| placed.get_mut(*entity).ok()) {
                    Some(mut entity) => {
                        *entity.0 = transform;
                        *entity.1 = tag;
                        *entity.2 = visibility;
                    }
                    None => {
                        let drawn =
                            (Mesh2d(piece.mesh.clone()), MeshMaterial2d(piece.material.clone()), NoFrustumCulling);
                        piece.entities.push(commands.spawn((drawn, transform, tag, visibility)).id());
                    }
                }
            }
        }
        !std::mem::take(copies).is_empty()
    });
}

fn mesh(part: &Part) -> Mesh {
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, part.positions.clone())
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, part.normals.clone())
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, part.uvs[0].clone())
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_1, part.uvs[1].clone())
        .with_inserted_indices(Indices::U32(part.indices.clone()))
}

/// How `map` is laid, in the six bits that the shader reads.
fn bits(map: &Map) -> u32 {
    let [across, down] = map.sampling.wraps.map(|wrap| wrap as u32);
    across | down << 2 | u32::from(map.sampling.is_blocky) << 4 | map.set << 5
}

#[derive(ShaderType, Clone)]
struct Surface {
    colour: Vec4,
    emissive: Vec3,
    maps: u32,
    metallic: f32,
    roughness: f32,
    normal_scale: f32,
    blended: u32,
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(Culling)]
struct ModelMaterial {
    #[uniform(0)]
    surface: Surface,
    #[texture(1)]
    #[sampler(2)]
    colour: Option<Handle<Image>>,
    #[texture(3)]
    #[sampler(4)]
    emissive: Option<Handle<Image>>,
    #[texture(5)]
    #[sampler(6)]
    metal: Option<Handle<Image>>,
    #[texture(7)]
    #[sampler(8)]
    normal: Option<Handle<Image>>,
    #[texture(9)]
    #[sampler(10)]
    occlusion: Option<Handle<Image>>,
    /// The part's place in the order of drawing, if it is translucent.
    layer: Option<f32>,
    culling: Culling,
}

/// The side of its triangles that a material does not draw.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Culling(Option<Face>);

impl From<&ModelMaterial> for Culling {
    fn from(material: &ModelMaterial) -> Self {
        material.culling
    }
}

impl ModelMaterial {
    fn of(
        part: &Part,
        is_engine: bool,
        order: usize,
        [colour, emissive, metal, normal, occlusion]: [Option<Handle<Image>>; 5],
    ) -> Self {
        let material = &part.material;
        // A texture that has not loaded reads as white, which would be wrong for the glow and for the normals.
        let awaits_glow = material.textures[1].is_some() && emissive.is_none();
        let surface = Surface {
            colour: material.colour,
            emissive: if awaits_glow { Vec3::ZERO } else { material.emissive },
            maps: material.textures.iter().zip(0..).map(|(map, at)| map.as_ref().map_or(0, bits) << (6 * at)).sum(),
            metallic: material.metallic,
            roughness: material.roughness,
            normal_scale: if normal.is_some() { material.normal_scale } else { 0.0 },
            blended: material.blended.into(),
        };
        let layer =
            (is_engine || material.blended).then_some(order as f32 * 0.01 + if material.blended { 100.0 } else { 0.0 });
        Self {
            surface,
            colour,
            emissive,
            metal,
            normal,
            occlusion,
            layer,
            culling: Culling(material.one_sided.then_some(Face::Back)),
        }
    }
}

impl Material2d for ModelMaterial {
    fn vertex_shader() -> ShaderRef {
        Self::fragment_shader()
    }

    fn fragment_shader() -> ShaderRef {
        "shakedown://shaders/model.wgsl".into()
    }

    fn depth_bias(&self) -> f32 {
        self.layer.unwrap_or(0.0)
    }

    fn alpha_mode(&self) -> AlphaMode2d {
        if self.layer.is_some() { AlphaMode2d::Blend } else { AlphaMode2d::Opaque }
    }

    fn specialize(
        pipeline: &mut RenderPipelineDescriptor,
        layout: &MeshVertexBufferLayoutRef,
        key: Material2dKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        pipeline.primitive.cull_mode = key.bind_group_data.0;
        premultiplied(
            pipeline,
            layout,
            [Mesh::ATTRIBUTE_POSITION, Mesh::ATTRIBUTE_NORMAL, Mesh::ATTRIBUTE_UV_0, Mesh::ATTRIBUTE_UV_1],
        )
    }
}
