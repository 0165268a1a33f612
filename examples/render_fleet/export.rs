//! The Skua as glTF, laid out as the game's own models are: three scenes, markers, and a WebP texture.

use std::{fs, path::Path};

use glam::Vec3;
use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::{
    Outcome,
    designs::{self, Design},
    mesh::{Mesh, Paint, Triangle},
    render::{Hull, flat_colour},
    save,
};

/// The width that the texture covers, in the mesh's units.
const SPAN: f32 = 112.0;

pub fn skua(folder: &Path) -> Outcome {
    let (guild, mounts) = designs::skua();
    let raider = Design {
        colour: Vec3::new(0.13, 0.13, 0.15),
        trim: Vec3::new(0.75, 0.04, 0.03),
        flame: Vec3::new(1.0, 0.35, 0.08),
        ..designs::skua().0
    };
    for (name, design, trail) in [("skua", guild, "ion wake"), ("skua_raider", raider, "torch wake")] {
        save(&Hull::new(&design, SPAN).plan(768), &folder.join(format!("{name}_paint.webp")))?;
        let mut buffer = Buffer::default();
        let gltf = buffer.document(name, &design, &mounts, trail);
        fs::write(folder.join(format!("{name}.gltf")), format!("{gltf:#}\n"))?;
        // Both liveries have the same geometry.
        fs::write(folder.join("skua.bin"), buffer.bytes)?;
    }
    save(&RgbaImage::from_pixel(1, 1, Rgba([u8::MAX; 4])), &folder.join("skua_glow.webp"))
}

/// glTF has the nose along +Z, port along +X and up along +Y.
fn gltf_axes(point: Vec3) -> Vec3 {
    Vec3::new(point.y, point.z, point.x)
}

#[derive(Default)]
struct Buffer {
    bytes: Vec<u8>,
    views: Vec<Value>,
    accessors: Vec<Value>,
    materials: Vec<Value>,
}

impl Buffer {
    fn document(&mut self, name: &str, design: &Design, mounts: &[Vec3], trail: &str) -> Value {
        let mut paints: Vec<Paint> = Vec::new();
        for face in &design.mesh.0 {
            if !paints.contains(&face.paint) {
                paints.push(face.paint);
            }
        }
        let painted = |paint| design.mesh.0.iter().filter(move |face| face.paint == paint);
        let hull: Vec<Value> =
            paints.into_iter().map(|paint| self.primitive(painted(paint), material(design, paint))).collect();
        let flames = [(1.0, design.flame, 0.45), (0.6, design.flame * 0.5 + 0.5, 0.8)].map(|(scale, colour, alpha)| {
            let mut mesh = Mesh::default();
let radius = design.nozzle_radius * scale;
            for nozzle in &design.nozzles {
                mesh.tube(*nozzle, &[(-4.2 * radius, 0.05), (-1.6 * radius, 0.75 * radius), (0.0, 0.85 * radius)], Paint::Throat);
            }
            let glow = json!({ "alphaMode": "BLEND", "doubleSided": true, "emissiveFactor": colour, "emissiveTexture": { "index": 1 }, "pbrMetallicRoughness": { "baseColorFactor": [0, 0, 0, alpha] } });
            self.primitive(mesh.0.iter(), glow)
        });
        let marker = |place: &Vec3, extras: Value| json!({ "translation": gltf_axes(*place), "extras": extras });
        let mut nodes = vec![
            json!({ "name": "hull", "mesh": 0 }),
            json!({ "name": "hull", "mesh": 0 }),
            json!({ "name": "flames", "mesh": 1 }),
        ];
        nodes.extend(
            mounts.iter().enumerate().map(|(index, place)| marker(place, json!({ "NAEV_weapon_mount": index }))),
        );
        nodes.extend(design.nozzles.iter().map(|place| marker(place, json!({ "NAEV_trail_generator": trail }))));
        json!({
            "asset": { "version": "2.0" },
            "extensionsUsed": ["EXT_texture_webp"],
            "extensionsRequired": ["EXT_texture_webp"],
            "scenes": [
                { "name": "base", "nodes": [0] },
                { "name": "engine", "nodes": [1, 2] },
                { "name": "meta", "nodes": (3..nodes.len()).collect::<Vec<_>>() },
            ],
            "nodes": nodes,
            "meshes": [{ "primitives": hull }, { "primitives": flames }],
            "materials": self.materials,
            "textures": ([0, 1].map(|source| json!({ "extensions": { "EXT_texture_webp": { "source": source } } }))),
            "images": [{ "uri": format!("{name}_paint.webp") }, { "uri": "skua_glow.webp" }],
            "accessors": self.accessors,
            "bufferViews": self.views,
            "buffers": [{ "uri": "skua.bin", "byteLength": self.bytes.len() }],
        })
    }

    fn primitive<'a>(&mut self, faces: impl Iterator<Item = &'a Triangle>, material: Value) -> Value {
        let (corners, normals): (Vec<Vec3>, Vec<Vec3>) =
            faces.flat_map(|face| face.corners.into_iter().zip(face.normals)).unzip();
        let uvs: Vec<f32> = corners.iter().flat_map(|corner| [0.5 + corner.x / SPAN, 0.5 - corner.y / SPAN]).collect();
        let [corners, normals] = [corners, normals].map(|points| points.into_iter().map(gltf_axes).collect::<Vec<_>>());
        let flat = |points: &[Vec3]| points.iter().flat_map(Vec3::to_array).collect::<Vec<_>>();
        let position = self.accessor(&flat(&corners), 3);
        self.accessors[position]["min"] = json!(corners.iter().copied().reduce(Vec3::min));
        self.accessors[position]["max"] = json!(corners.iter().copied().reduce(Vec3::max));
        self.materials.push(material);
        json!({
            "attributes": { "POSITION": position, "NORMAL": self.accessor(&flat(&normals), 3), "TEXCOORD_0": self.accessor(&uvs, 2) },
            "indices": self.indices(corners.len() as u32),
            "material": self.materials.len() - 1,
        })
    }

    /// Each vertex once, in order. Naev 0.13 draws no triangles that lack indices.
    fn indices(&mut self, count: u32) -> usize {
        const UNSIGNED_INT: u32 = 5125;
        self.views.push(json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": 4 * count }));
        self.bytes.extend((0..count).flat_map(u32::to_le_bytes));
        self.accessors.push(json!({ "bufferView": self.views.len() - 1, "componentType": UNSIGNED_INT, "count": count, "type": "SCALAR" }));
        self.accessors.len() - 1
    }

    fn accessor(&mut self, numbers: &[f32], width: usize) -> usize {
        const FLOAT: u32 = 5126;
        self.views.push(json!({ "buffer": 0, "byteOffset": self.bytes.len(), "byteLength": 4 * numbers.len() }));
        self.bytes.extend(numbers.iter().flat_map(|number| number.to_le_bytes()));
        self.accessors.push(json!({ "bufferView": self.views.len() - 1, "componentType": FLOAT, "count": numbers.len() / width, "type": format!("VEC{width}") }));
        self.accessors.len() - 1
    }
}

fn material(design: &Design, paint: Paint) -> Value {
    let colour = flat_colour(design, paint);
    let (metallic, roughness) = match paint {
        Paint::Metal => (0.5, 0.4),
        Paint::Glass => (0.0, 0.2),
        _ => (0.0, 0.55),
    };
    let mut material = json!({ "pbrMetallicRoughness": { "metallicFactor": metallic, "roughnessFactor": roughness } });
    match paint {
        Paint::Hull => material["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": 0 }),
        _ => material["pbrMetallicRoughness"]["baseColorFactor"] = json!(colour.extend(1.0)),
    }
    if matches!(paint, Paint::Lamp(_) | Paint::Throat) {
        // From 0.13 the game multiplies the factor by a texture, and takes a missing one for black.
        (material["emissiveFactor"], material["emissiveTexture"]) = (json!(colour), json!({ "index": 1 }));
    }
    material
}
