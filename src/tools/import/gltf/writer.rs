//! Writing a model as every era with models reads one: separate files with plain names, indexed triangles with no
//! transforms left on them, and the scenes `body`, `engine` and `meta`.

use glam::Vec3;
use serde_json::{Value, json};

use super::{Materials, accessors::Accessors, palette::place_in};
use crate::{
    data::art::{MOUNT, Material, Model, Part, TRAIL, list},
    tools::{
        import::Hull,
        lit::{keep_lit, linearise_glows, white_pixel},
    },
};

/// The name and bytes of each file of the model, starting with the `.gltf`. Call [`Hull::name_trails`] first.
pub(in crate::tools::import) fn files(
    hull: &Hull,
    Materials { json, images }: &Materials,
    stem: &str,
    glow_may_be_linear: bool,
) -> Vec<(String, Vec<u8>)> {
    let mut writer = Writer { materials: list(&json["materials"]).to_vec(), ..Writer::default() };
    let meshes = [&hull.parts, &hull.lit_parts].map(|parts| writer.mesh(parts));
    let mut nodes = vec![json!({ "name": "hull", "mesh": 0 }), json!({ "name": "engine", "mesh": 1 })];
    if !hull.has_own_flames() {
        nodes.insert(1, json!({ "name": "lit hull", "mesh": 0 }));
    }
    let mut scenes = vec![
        json!({ "name": "body", "nodes": [0] }),
        json!({ "name": "engine", "nodes": Vec::from_iter(1..nodes.len()) }),
    ];
    let first_marker = nodes.len();
    let marker =
        |name: String, at: &Vec3, extras| json!({ "name": name, "translation": in_gltf_axes(*at), "extras": extras });
    for (index, place) in hull.mounts.iter().enumerate().filter(|_| hull.mounts_are_marked) {
        nodes.push(marker(format!("mount {index}"), place, json!({ MOUNT: index.to_string() })));
    }
    for (index, (trail, place)) in hull.emitters.iter().enumerate().filter(|_| hull.emitters_are_marked) {
        nodes.push(marker(format!("trail {index}"), place, json!({ TRAIL: trail })));
    }
    if nodes.len() > first_marker {
        scenes.push(json!({ "name": "meta", "nodes": Vec::from_iter(first_marker..nodes.len()) }));
    }
    let image_name = |(index, (_, extension)): (usize, &(Vec<u8>, &str))| format!("{stem}_texture{index}.{extension}");
    let image_names: Vec<String> = images.iter().enumerate().map(image_name).collect();
    let buffer_name = format!("{stem}.bin");
    let mut gltf = json!({
        "asset": { "version": "2.0", "generator": "Shakedown" },
        "extensionsUsed": list(&json["extensionsUsed"]),
        "scene": 0,
        "scenes": scenes,
        "nodes": nodes,
        "meshes": meshes,
        "materials": writer.materials,
        "textures": list(&json["textures"]),
        "samplers": list(&json["samplers"]),
        "images": image_names.iter().map(|name| json!({ "uri": name })).collect::<Value>(),
        "accessors": writer.out.list,
        "bufferViews": writer.out.views,
        "buffers": [{ "uri": buffer_name, "byteLength": writer.out.bytes.len() }],
    });
    if let Some(copyright) = json["asset"].get("copyright") {
        gltf["asset"]["copyright"] = copyright.clone();
    }
    let (white, keys) = (format!("{stem}_glow.png"), gltf.as_object_mut().expect("it was made above"));
    let read = |uri: &str| Some(images[image_names.iter().position(|name| name == uri)?].0.clone());
    let glows = glow_may_be_linear.then(|| linearise_glows(keys, read, |index| format!("{stem}_linear{index}.png")));
    let white = keep_lit(keys, &white).then(|| (white, white_pixel()));
    // glTF allows no empty list.
    keys.retain(|_, value| value.as_array().is_none_or(|list| !list.is_empty()));
    let own = [(format!("{stem}.gltf"), format!("{gltf:#}\n").into_bytes()), (buffer_name, writer.out.bytes)];
    let textures = image_names.into_iter().zip(images.iter().map(|(bytes, _)| bytes.clone()));
    own.into_iter().chain(textures).chain(glows.into_iter().flatten()).chain(white).collect()
}

fn in_gltf_axes(place: Vec3) -> Vec3 {
    Model::TO_SHIP_AXES.transpose().transform_vector3(place)
}

#[derive(Default)]
struct Writer {
    out: Accessors,
    materials: Vec<Value>,
}

impl Writer {
    /// A glTF mesh of `parts`, with one primitive for each material.
    fn mesh(&mut self, parts: &[Part]) -> Value {
        let mut groups: Vec<(usize, Vec<&Part>)> = Vec::new();
        for part in parts {
            let material = self.material(&part.material);
            match groups.iter_mut().find(|(known, _)| *known == material) {
                Some((_, group)) => group.push(part),
                None => groups.push((material, vec![part])),
            }
        }
        let primitives: Value = groups.iter().map(|(material, parts)| self.primitive(parts, *material)).collect();
        json!({ "primitives": primitives })
    }

    /// The index of `material`. One that is not from the artist's file, such as a flame's, is added to the list.
    fn material(&mut self, material: &Material) -> usize {
        material.index.unwrap_or_else(|| {
            let written = json!({
                "alphaMode": if material.blended { "BLEND" } else { "OPAQUE" },
                "doubleSided": !material.one_sided,
                "emissiveFactor": material.emissive,
                "pbrMetallicRoughness": {
                    "baseColorFactor": material.colour, "metallicFactor": 0, "roughnessFactor": material.roughness,
                },
            });
            place_in(&mut self.materials, written)
        })
    }

    fn primitive(&mut self, parts: &[&Part], material: usize) -> Value {
        let (mut positions, mut normals, mut uvs, mut indices) =
            (Vec::new(), Vec::new(), [Vec::new(), Vec::new()], Vec::new());
        for part in parts {
            // Only the vertices of triangles are kept, since a stray one would change the game's scale.
            let mut renumbered = vec![None; part.positions.len()];
            for &old in &part.indices {
                let old = old as usize;
                indices.push(*renumbered[old].get_or_insert_with(|| {
                    positions.push(in_gltf_axes(part.positions[old]));
                    normals.push(in_gltf_axes(part.normals[old]));
                    for (set, uvs) in uvs.iter_mut().enumerate() {
                        uvs.push(part.uvs[set].get(old).copied().unwrap_or_default());
                    }
                    positions.len() as u32 - 1
                }));
            }
        }
        let normals = self.out.floats(normals.iter().map(Vec3::to_array));
        let mut attributes = json!({ "POSITION": self.out.positions(&positions), "NORMAL": normals });
        let sets = parts[0].material.textures.iter().flatten().map(|map| map.set as usize + 1).max().unwrap_or(1);
        for (set, uvs) in uvs.into_iter().enumerate().take(sets) {
            attributes[format!("TEXCOORD_{set}")] = self.out.floats(uvs.into_iter()).into();
        }
        json!({ "attributes": attributes, "indices": self.out.indices(&indices), "material": material })
    }
}
