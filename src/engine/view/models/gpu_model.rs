//! A model's parts, uploaded to the graphics adapter.

use std::sync::OnceLock;

use bevy::{
    prelude::*,
    render::{render_resource::*, texture::GpuImage},
};

use super::pipelines::{GpuMaterial, ModelPipelines};
use crate::{
    data::art::{Material, Part, Sampling, Wrap, picture::GAMMA},
    engine::view::uploader,
};

pub(super) type Uploader<'w> = uploader::Uploader<'w, ModelPipelines>;

impl Uploader<'_> {
    pub fn vertices(&self, numbers: impl Iterator<Item = f32>) -> Buffer {
        self.buffer(BufferUsages::VERTEX, numbers.flat_map(f32::to_ne_bytes))
    }

    fn indices(&self, indices: impl Iterator<Item = u32>) -> Buffer {
        self.buffer(BufferUsages::INDEX, indices.flat_map(u32::to_ne_bytes))
    }

    fn buffer(&self, usage: BufferUsages, bytes: impl Iterator<Item = u8>) -> Buffer {
        let contents = &Vec::from_iter(bytes);
        self.device.create_buffer_with_data(&BufferInitDescriptor { label: Some("model"), contents, usage })
    }

    pub fn uniform<T: ShaderType + encase::internal::WriteInto>(&self, value: T) -> Buffer {
        let mut uniform = UniformBuffer::from(value);
        uniform.write_buffer(&self.device, &self.queue);
        uniform.buffer().expect("it has just been written").clone()
    }

    fn sampler(&self, Sampling { wraps, is_blocky }: Sampling) -> Sampler {
        let [address_mode_u, address_mode_v] = wraps.map(|wrap| match wrap {
            Wrap::Repeat => AddressMode::Repeat,
            Wrap::Clamp => AddressMode::ClampToEdge,
            Wrap::Mirror => AddressMode::MirrorRepeat,
        });
        self.device.create_sampler(&SamplerDescriptor {
            address_mode_u,
            address_mode_v,
            mag_filter: if is_blocky { FilterMode::Nearest } else { FilterMode::Linear },
            min_filter: FilterMode::Linear,
            mipmap_filter: MipmapFilterMode::Linear,
            ..default()
        })
    }

    fn material(&self, material: &Material, maps: [Option<&GpuImage>; 5]) -> BindGroup {
        // A texture that has not loaded reads as white, which would be wrong for the glow and for the normals.
        let awaits_glow = material.textures[Material::GLOW].is_some() && maps[Material::GLOW].is_none();
        let sets = material.textures.iter().map(|map| map.as_ref().map_or(0, |map| map.set));
        let uniform = self.uniform(GpuMaterial {
            colour: material.colour,
            emissive: if awaits_glow { Vec3::ZERO } else { material.emissive },
            glow_gamma: if material.glow_is_linear { 1.0 } else { GAMMA },
            metallic: material.metallic,
            roughness: material.roughness,
            normal_scale: maps[Material::NORMALS].map_or(0.0, |_| material.normal_scale),
            second_sets: sets.zip(0..).map(|(set, bit)| set << bit).sum(),
            blended: material.blended.into(),
            one_sided: material.one_sided.into(),
        });
        let samplings = material.textures.each_ref().map(|map| map.as_ref().map(|map| map.sampling));
        let samplers = samplings.map(|sampling| self.sampler(sampling.unwrap_or_default()));
        let mut entries = DynamicBindGroupEntries::sequential((uniform.as_entire_binding(),));
        for (map, sampler) in maps.into_iter().zip(&samplers) {
            entries = entries.extend_sequential((&map.unwrap_or(&self.white.d2).texture_view, sampler));
        }
        self.device.create_bind_group(
            "model material",
            &self.cache.get_bind_group_layout(&self.pipelines.material),
            &entries,
        )
    }
}

pub(super) struct GpuPart {
    pub vertices: Buffer,
    pub triangles: Buffer,
    edges: OnceLock<Buffer>,
    pub material: BindGroup,
    /// The textures that `material` was made with.
    views: [Option<TextureViewId>; 5],
}

impl GpuPart {
    pub fn new(part: &Part, uploader: &Uploader) -> Self {
        let corners = part.positions.iter().zip(&part.normals).zip(part.uvs[0].iter().zip(&part.uvs[1]));
        let numbers = corners.flat_map(|((place, normal), ([u, v], [s, t]))| {
            [place.x, place.y, place.z, normal.x, normal.y, normal.z, *u, *v, *s, *t]
        });
        Self {
            vertices: uploader.vertices(numbers),
            triangles: uploader.indices(part.indices.iter().copied()),
            edges: OnceLock::new(),
            material: uploader.material(&part.material, [None; 5]),
            views: [None; 5],
        }
    }

    /// Binds the `textures` that are on the adapter now. Returns whether any is new.
    pub fn retexture(&mut self, part: &Part, textures: &[Option<Handle<Image>>; 5], uploader: &Uploader) -> bool {
        let maps = textures.each_ref().map(|texture| uploader.images.get(texture.as_ref()?));
        let views = maps.map(|map| Some(map?.texture_view.id()));
        let is_new = std::mem::replace(&mut self.views, views) != views;
        if is_new {
            self.material = uploader.material(&part.material, maps);
        }
        is_new
    }

    /// The indices of a line for each side of each triangle.
    pub fn edges(&self, part: &Part, uploader: &Uploader) -> &Buffer {
        let ends = part.indices.as_chunks().0.iter().flat_map(|&[a, b, c]| [a, b, b, c, c, a]);
        self.edges.get_or_init(|| uploader.indices(ends))
    }
}
