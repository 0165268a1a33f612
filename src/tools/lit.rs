//! Keeps a model's look in Naev 0.13, which takes a missing emissive texture or material for black, and some emissive
//! textures for linear.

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

/// Gives each material of `gltf` that has textures for both colour and glow a copy of the latter in linear light. `read`
/// gives the bytes at a URI, and `name` a free one for a copy, from its number. Returns the URI and the PNG of each copy.
pub(crate) fn linearise_glows(
    gltf: &mut Map<String, Value>,
    read: impl Fn(&str) -> Option<Vec<u8>>,
    name: impl Fn(usize) -> String,
) -> Vec<(String, Vec<u8>)> {
    let original = Value::from(gltf.clone());
    let item = |key: &str, index: &Value| original[key].get(index.as_u64()? as usize);
    let (mut files, mut images) = (Vec::new(), HashMap::new());
    let mut copy_of = |gltf: &mut Map<String, Value>, material: &Value| {
        material["pbrMetallicRoughness"].get("baseColorTexture")?;
        let texture = item("textures", &material["emissiveTexture"]["index"])?;
        let source = texture.get("source").unwrap_or(&texture["extensions"]["EXT_texture_webp"]["source"]);
        let uri = item("images", source)?["uri"].as_str()?;
        let image = (*images.entry(uri).or_insert_with(|| {
            let (png, uri) = (linearised(&read(uri)?)?, name(files.len()));
            push(gltf, "images", json!({ "uri": uri }));
            files.push((uri, png));
            Some(count(gltf, "images") - 1)
        }))?;
        let sampler = texture.get("sampler").map(|sampler| ("sampler", sampler.clone()));
        push(gltf, "textures", [("source", image.into())].into_iter().chain(sampler).collect());
        Some(count(gltf, "textures") - 1)
    };
    for (at, material) in list(&original["materials"]).iter().enumerate() {
        if let Some(texture) = copy_of(gltf, material) {
            gltf["materials"][at]["emissiveTexture"]["index"] = texture.into();
        }
    }
    files
}

/// A picture in linear light, as PNG, unless that would be the same.
fn linearised(bytes: &[u8]) -> Option<Vec<u8>> {
    let before = picture::decode(&Origin::default(), bytes).ok()?;
    let linear: [u8; 256] =
        std::array::from_fn(|level| (255.0 * (level as f32 / 255.0).powf(picture::GAMMA)).round() as u8);
    let mut after = before.clone();
    after.pixels_mut().flat_map(|texel| &mut texel.0[..3]).for_each(|level| *level = linear[usize::from(*level)]);
    (after != before).then(|| picture::encode(after, "png").ok())?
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
