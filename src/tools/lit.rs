//! Keeps a model from going dark in Naev 0.13, which takes a missing emissive texture or material for black.

use image::{Rgba, RgbaImage};
use serde_json::{Map, Value, json};

use crate::{data::art::list, tools::prelude::*};

/// The PNG file that [`keep_lit`] names.
pub(crate) fn white_pixel() -> Vec<u8> {
    picture::encode(RgbaImage::from_pixel(1, 1, Rgba([u8::MAX; 4])), "png").expect("PNG holds any small picture")
}

/// Gives a white material to each mesh of `gltf` that has none, and the picture at `white` to each material that glows
/// with no texture. Returns whether that picture is needed.
pub(crate) fn keep_lit(gltf: &mut Map<String, Value>, white: &str) -> bool {
    let has_no_material = |primitive: &&mut Map<String, Value>| !primitive.contains_key("material");
    let next_material = count(gltf, "materials");
    let primitives = objects(gltf, "meshes").flat_map(|mesh| objects(mesh, "primitives"));
    if primitives.filter(has_no_material).map(|it| it.insert("material".into(), next_material.into())).count() > 0 {
        push(gltf, "materials", json!({ "name": "white", "pbrMetallicRoughness": { "metallicFactor": 0 } }));
    }

    let is_dark = |material: &&mut Map<String, Value>| {
        let factor = material.get("emissiveFactor").map_or(&[][..], list);
        !material.contains_key("emissiveTexture") && factor.iter().any(|part| part.as_f64().is_some_and(|it| it > 0.0))
    };
    let texture = json!({ "index": count(gltf, "textures") });
    let dark = objects(gltf, "materials").filter(is_dark);
    let is_needed = dark.map(|material| material.insert("emissiveTexture".into(), texture.clone())).count() > 0;
    if is_needed {
        let source = count(gltf, "images");
        push(gltf, "textures", json!({ "source": source }));
        push(gltf, "images", json!({ "uri": white }));
    }
    is_needed
}

fn count(owner: &Map<String, Value>, key: &str) -> usize {
    owner.get(key).map_or(0, |items| list(items).len())
}

fn objects<'a>(
    owner: &'a mut Map<String, Value>,
    key: &str,
) -> impl Iterator<Item = &'a mut Map<String, Value>> + use<'a> {
    owner.get_mut(key).and_then(Value::as_array_mut).into_iter().flatten().filter_map(Value::as_object_mut)
}

fn push(owner: &mut Map<String, Value>, key: &str, item: Value) {
    if let Value::Array(items) = owner.entry(key).or_insert(json!([])) {
        items.push(item);
    }
}
