//! Reading a `.glb` or a `.gltf` as a modelling program exports one, which is seldom as the game wants it.

use std::path::{Component, Path, PathBuf};

use image::ImageFormat;
use percent_encoding::percent_decode_str;
use serde_json::{Map, Value, json};

use super::source::{Content, decode, read_bytes};
use crate::{
    base::{
        diagnostic::{Origin, Source, quoted},
        limits,
    },
    data::{
        art::{MOUNT, Model, Paints, TRAIL, picture},
        naev::{Era, Rules},
    },
};

/// Blender leaves custom properties out unless it is told otherwise, so an empty's name can also make it a marker.
const MOUNT_NAMES: [&str; 4] = ["mount", "weapon", "gun", "turret"];
const TRAIL_NAMES: [&str; 5] = ["trail", "emitter", "engine", "exhaust", "thruster"];

/// What a model's materials need, to be written again as they were.
pub(super) struct Materials {
    /// The whole glTF document.
    pub json: Value,
    /// The bytes and the extension of each image.
    pub images: Vec<(Vec<u8>, &'static str)>,
}

pub(super) fn read(
    file: &Path,
    bytes: &[u8],
    notes: &mut Vec<String>,
    inputs: &mut Vec<PathBuf>,
) -> Result<Content, String> {
    let (text, packed) = unpack(bytes)?;
    let text = Source::decode(Origin::on_disk(file), text, encoding_rs::UTF_8).map_err(|problem| problem.message)?;
    let mut json: Value = serde_json::from_str(&text.text).map_err(|error| format!("it is not valid JSON: {error}"))?;
    if !json["asset"]["version"].as_str().is_some_and(|version| version.starts_with('2')) {
        return Err("it is not glTF 2.0".to_owned());
    }
    let folder = file.parent().unwrap_or(file);
    let uris = ["buffers", "images"].iter().flat_map(|key| list(&json[key])).filter_map(|part| part["uri"].as_str());
    inputs.extend(uris.filter(|uri| !uri.starts_with("data:")).filter_map(|uri| locate(uri, folder)));
    let mut room = limits::BINARY_BYTES as usize;
    let mut within_limit = |bytes: Vec<u8>| {
        let over = || format!("its buffers and images come to more than {} MB", limits::BINARY_BYTES >> 20);
        room = room.checked_sub(bytes.len()).ok_or_else(over)?;
        Ok::<_, String>(bytes)
    };
    let buffers = list(&json["buffers"]).iter().map(|buffer| within_limit(read_buffer(buffer, folder, packed)?));
    let buffers: Vec<Vec<u8>> = buffers.collect::<Result<_, _>>()?;
    let mut images = Vec::new();
    for (index, image) in list(&json["images"]).iter().enumerate() {
        let name = image["name"].as_str().map_or(index.to_string(), quoted);
        let read = read_image(image, &json, &buffers, folder).and_then(&mut within_limit).and_then(in_common_format);
        images.push(read.map_err(|cause| format!("its texture {name}: {cause}"))?);
    }
    json["images"] = (0..images.len()).map(|index| json!({ "uri": index.to_string() })).collect();
    notes.extend(unused_features(&json));
    choose_scenes(&mut json);
    mark_by_name(&mut json);

    let rules = Rules { nested_markers: true, draws_strips: true, ..Era::V0_12.rules() };
    let mut model = Model::from_json(json.clone(), buffers, rules)?;
    // Scaling an object to nothing is a common way to hide it.
    for parts in [&mut model.hull, &mut model.engine] {
        parts.retain(|part| part.triangles().any(|[a, b, c]| (b - a).cross(c - a) != glam::Vec3::ZERO));
    }
    if !model.is_drawable() {
        return Err("its hull has no triangles".to_owned());
    }
    let paints = Paints::of(model.hull.iter().chain(&model.engine), |name| {
        decode(&images.get(name.parse::<usize>().ok()?)?.0).ok()
    });
    Ok(Content::Solid { model, paints, materials: Some(Materials { json, images }) })
}

pub(super) fn list(value: &Value) -> &[Value] {
    value.as_array().map_or(&[], Vec::as_slice)
}

/// The text of a model, and the buffer that a `.glb` packs after it.
fn unpack(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), &'static str> {
    /// A chunk is its length, its type and its contents. Returns those contents, and what follows.
    fn chunk(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        bytes.get(8..)?.split_at_checked(u32::from_le_bytes(*bytes.first_chunk()?) as usize)
    }
    const CUT: &str = "the file is cut short; export it again";
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes, None));
    }
    let (text, rest) = bytes.get(12..).and_then(chunk).ok_or(CUT)?;
    Ok((text, if rest.is_empty() { None } else { Some(chunk(rest).ok_or(CUT)?.0) }))
}

fn read_buffer(buffer: &Value, folder: &Path, packed: Option<&[u8]>) -> Result<Vec<u8>, String> {
    let Some(uri) = buffer["uri"].as_str() else {
        return packed.map(<[u8]>::to_vec).ok_or_else(|| "its buffer is missing; export it again".to_owned());
    };
    // Any file would pass for a buffer, and what is in it would then be published with the ship.
    let path = percent_decode_str(uri).decode_utf8_lossy();
    let stays_inside =
        Path::new(&*path).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    if !uri.starts_with("data:") && !stays_inside {
        return Err(format!("its buffer {} lies outside the model's folder", quoted(&path)));
    }
    fetch(uri, folder).map_err(|cause| format!("its buffer: {cause}"))
}

fn read_image(image: &Value, json: &Value, buffers: &[Vec<u8>], folder: &Path) -> Result<Vec<u8>, String> {
    let packed = || {
        let index = |value: &Value| usize::try_from(value.as_u64()?).ok();
        let view = &json["bufferViews"][index(&image["bufferView"])?];
        let rest = buffers.get(index(&view["buffer"])?)?.get(index(&view["byteOffset"]).unwrap_or(0)..)?;
        Some(rest.get(..index(&view["byteLength"])?)?.to_vec())
    };
    match image["uri"].as_str() {
        Some(uri) => fetch(uri, folder),
        None => packed().ok_or_else(|| "it lies outside the model's buffer".to_owned()),
    }
}

/// What `uri` embeds or names.
fn fetch(uri: &str, folder: &Path) -> Result<Vec<u8>, String> {
    if let Some(data) = uri.strip_prefix("data:") {
        let text = data.split_once(";base64,").map_or(data, |(_, text)| text.trim_end_matches('='));
        return data_encoding::BASE64_NOPAD.decode(text.as_bytes()).map_err(|_| "it is not valid base64".to_owned());
    }
    let name = percent_decode_str(uri).decode_utf8_lossy();
    let file = locate(uri, folder).ok_or_else(|| format!("there is no {} beside the model", quoted(&name)))?;
    read_bytes(&file).map_err(|cause| format!("{}: {cause}", quoted(&name)))
}

/// The file that `uri` names. The game's own models name their images without an extension.
fn locate(uri: &str, folder: &Path) -> Option<PathBuf> {
    let name = percent_decode_str(uri).decode_utf8_lossy();
    let others = picture::EXTENSIONS.iter().map(|extension| format!("{name}.{extension}"));
    [name.to_string(), uri.to_owned()]
        .into_iter()
        .chain(others)
        .map(|name| folder.join(name))
        .find(|file| file.exists())
}

/// An image that decodes, in a format that every era with models reads.
fn in_common_format(bytes: Vec<u8>) -> Result<(Vec<u8>, &'static str), String> {
    let image = decode(&bytes)?;
    Ok(match image::guess_format(&bytes) {
        Ok(ImageFormat::Png) => (bytes, "png"),
        Ok(ImageFormat::Jpeg) => (bytes, "jpg"),
        Ok(ImageFormat::WebP) => (bytes, "webp"),
        _ => (picture::encode(image, "png")?, "png"),
    })
}

fn unused_features(json: &Value) -> impl Iterator<Item = String> {
    let mut primitives = list(&json["meshes"]).iter().flat_map(|mesh| list(&mesh["primitives"]));
    let features = [
        (!list(&json["animations"]).is_empty(), "its animations are left out"),
        (
            primitives.any(|primitive| !primitive["attributes"]["COLOR_0"].is_null()),
            "its vertex colours are left out; bake them to a texture",
        ),
        (
            list(&json["extensionsUsed"]).iter().any(|name| name == "KHR_texture_transform"),
            "a Mapping node moves or scales a texture, which is not drawn; apply it to the UV map",
        ),
    ];
    features.into_iter().filter(|(is_used, _)| *is_used).map(|(_, note)| note.to_owned())
}

/// Leaves the hull's scene, under the name that makes it so, and any `engine` scene.
fn choose_scenes(json: &mut Value) {
    let scenes = list(&json["scenes"]);
    let is_named = |scene: &Value, name: &str| scene["name"].as_str().is_some_and(|own| own.eq_ignore_ascii_case(name));
    let named = |name| scenes.iter().find(|scene| is_named(scene, name));
    let active = json["scene"].as_u64().and_then(|index| scenes.get(index as usize));
    let mut others =
        active.into_iter().chain(scenes).filter(|scene| !is_named(scene, "engine") && !is_named(scene, "meta"));
    let hull = named("body").or(named("base")).or(others.next()).or(scenes.first());
    let kept = [("body", hull), ("engine", named("engine"))].into_iter();
    json["scenes"] =
        kept.filter_map(|(name, scene)| Some(json!({ "name": name, "nodes": list(&scene?["nodes"]) }))).collect();
    json["scene"] = json!((!list(&json["scenes"]).is_empty()).then_some(0));
}

/// Gives each empty whose name calls for it the property of a marker, unless some node has that property already.
fn mark_by_name(json: &mut Value) {
    let Some(nodes) = json.get_mut("nodes").and_then(Value::as_array_mut) else { return };
    for (property, names) in [(MOUNT, &MOUNT_NAMES[..]), (TRAIL, &TRAIL_NAMES)] {
        if nodes.iter().any(|node| !node["extras"][property].is_null()) {
            continue;
        }
        let is_empty =
            |node: &&mut Map<String, Value>| ["mesh", "children", "camera"].iter().all(|key| !node.contains_key(*key));
        for node in nodes.iter_mut().filter_map(Value::as_object_mut).filter(is_empty) {
            let name = node.get("name").and_then(Value::as_str).unwrap_or_default().to_ascii_lowercase();
            if name.split(|c: char| !c.is_ascii_alphabetic()).any(|word| names.contains(&word)) {
                let number: u32 = name.matches(char::is_numeric).collect::<String>().parse().unwrap_or(0);
                let value = if property == MOUNT { json!(number) } else { json!("") };
                node.insert("extras".to_owned(), json!({ property: value }));
            }
        }
    }
}
