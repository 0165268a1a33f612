//! Reads a `.glb` or `.gltf` as a modelling program exports it. It accepts much that the game does not, such as
//! embedded textures, and `gltf_writer` then writes the model in the game's form.

use std::path::Component;

use image::ImageFormat;
use percent_encoding::percent_decode_str;
use serde_json::{Map, Value, json};

use super::{
    ArtError::{self, Unsuitable},
    source::{Content, ReadLog, decode, read_bytes},
};
use crate::{
    data::art::{MOUNT, Model, TRAIL, Textures, copy_texture_sources, list},
    tools::prelude::*,
};

/// Words that make an empty node a marker by its name, since Blender exports no custom properties by default.
const MOUNT_NAMES: [&str; 4] = ["mount", "weapon", "gun", "turret"];
const TRAIL_NAMES: [&str; 5] = ["trail", "emitter", "engine", "exhaust", "thruster"];

/// The parts of the artist's file that are needed to write its materials out again unchanged.
pub(super) struct Materials {
    /// The whole glTF document.
    pub json: Value,
    /// The bytes and the extension of each image.
    pub images: Vec<(Vec<u8>, &'static str)>,
}

pub(super) fn read(file: &Path, bytes: &[u8], log: &mut ReadLog) -> Result<Content, ArtError> {
    let (text, packed) = unpack(bytes)?;
    let text = Source::decode(Origin::on_disk(file), text, encoding_rs::UTF_8)?;
    let mut json: Value = serde_json::from_str(&text.text)?;
    if !json["asset"]["version"].as_str().is_some_and(|version| version.starts_with('2')) {
        return Err(Unsuitable("it is not glTF 2.0"));
    }
    let folder = file.parent().unwrap_or(file);
    let uris = ["buffers", "images"].iter().flat_map(|key| list(&json[key])).filter_map(|part| part["uri"].as_str());
    log.inputs.extend(uris.filter(|uri| !uri.starts_with("data:")).filter_map(|uri| locate(uri, folder)));
    let mut room = limits::BINARY_BYTES as usize;
    let mut within_limit = |bytes: Vec<u8>| {
        room = room.checked_sub(bytes.len()).ok_or(ArtError::TooLarge)?;
        Ok::<_, ArtError>(bytes)
    };
    let buffers = list(&json["buffers"]).iter().map(|buffer| within_limit(read_buffer(buffer, folder, packed)?));
    let buffers: Vec<Vec<u8>> = buffers.collect::<Result<_, _>>()?;
    let mut images = Vec::new();
    for (index, image) in list(&json["images"]).iter().enumerate() {
        let name = image["name"].as_str().map_or(index.to_string(), quoted);
        let read = read_image(image, &json, &buffers, folder).and_then(&mut within_limit).and_then(in_common_format);
        images.push(read.map_err(|cause| cause.within(format!("its texture {name}")))?);
    }
    json["images"] = (0..images.len()).map(|index| json!({ "uri": index.to_string() })).collect();
    log.notes.extend(unused_features(&json));
    choose_scenes(&mut json);
    mark_by_name(&mut json);
    copy_texture_sources(&mut json);

    let rules = Rules { nested_markers: true, draws_strips: true, ..Era::V0_12.rules() };
    let mut model = Model::from_json(json.clone(), buffers, rules)?;
    // Scaling an object to nothing is a common way to hide it.
    for parts in [&mut model.hull, &mut model.engine] {
        parts.retain(|part| part.triangles().any(|[a, b, c]| (b - a).cross(c - a) != glam::Vec3::ZERO));
    }
    if !model.is_drawable() {
        return Err(Unsuitable("its hull has no triangles"));
    }
    let paints = Textures::of(model.hull.iter().chain(&model.engine), |name| {
        decode(&images.get(name.parse::<usize>().ok()?)?.0).ok()
    });
    Ok(Content::Solid { model, paints, materials: Some(Materials { json, images }) })
}

/// The text of a model, and the buffer that a `.glb` packs after it.
fn unpack(bytes: &[u8]) -> Result<(&[u8], Option<&[u8]>), ArtError> {
    /// A chunk is its length, its type and its contents. Returns those contents, and what follows.
    fn chunk(bytes: &[u8]) -> Option<(&[u8], &[u8])> {
        bytes.get(8..)?.split_at_checked(u32::from_le_bytes(*bytes.first_chunk()?) as usize)
    }
    let cut = || Unsuitable("the file is cut short; export it again");
    if !bytes.starts_with(b"glTF") {
        return Ok((bytes, None));
    }
    let (text, rest) = bytes.get(12..).and_then(chunk).ok_or_else(cut)?;
    Ok((text, if rest.is_empty() { None } else { Some(chunk(rest).ok_or_else(cut)?.0) }))
}

fn read_buffer(buffer: &Value, folder: &Path, packed: Option<&[u8]>) -> Result<Vec<u8>, ArtError> {
    let Some(uri) = buffer["uri"].as_str() else {
        return packed.map(<[u8]>::to_vec).ok_or(Unsuitable("its buffer is missing; export it again"));
    };
    // Any file passes for a buffer, so a path outside the folder could get a private file published with the ship.
    let path = percent_decode_str(uri).decode_utf8_lossy();
    let stays_inside =
        Path::new(&*path).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    if !uri.starts_with("data:") && !stays_inside {
        return Err(ArtError::BufferOutside(path.into_owned()));
    }
    fetch(uri, folder).map_err(|cause| cause.within("its buffer".to_owned()))
}

fn read_image(image: &Value, json: &Value, buffers: &[Vec<u8>], folder: &Path) -> Result<Vec<u8>, ArtError> {
    let packed = || {
        let index = |value: &Value| usize::try_from(value.as_u64()?).ok();
        let view = &json["bufferViews"][index(&image["bufferView"])?];
        let rest = buffers.get(index(&view["buffer"])?)?.get(index(&view["byteOffset"]).unwrap_or(0)..)?;
        Some(rest.get(..index(&view["byteLength"])?)?.to_vec())
    };
    match image["uri"].as_str() {
        Some(uri) => fetch(uri, folder),
        None => packed().ok_or(Unsuitable("it lies outside the model's buffer")),
    }
}

/// The bytes that `uri` embeds, or those of the file that it names.
fn fetch(uri: &str, folder: &Path) -> Result<Vec<u8>, ArtError> {
    if let Some(data) = uri.strip_prefix("data:") {
        let text = data.split_once(";base64,").map_or(data, |(_, text)| text.trim_end_matches('='));
        return data_encoding::BASE64_NOPAD.decode(text.as_bytes()).map_err(|_| Unsuitable("it is not valid base64"));
    }
    let name = percent_decode_str(uri).decode_utf8_lossy();
    let file = locate(uri, folder).ok_or_else(|| ArtError::MissingFile(name.to_string()))?;
    read_bytes(&file).map_err(|cause| cause.within(quoted(&name)))
}

/// The file that `uri` names. The game's own models name their images without an extension.
fn locate(uri: &str, folder: &Path) -> Option<PathBuf> {
    let name = percent_decode_str(uri).decode_utf8_lossy();
    let others = picture::EXTENSIONS.iter().map(|extension| format!("{name}.{extension}"));
    let names = [name.to_string(), uri.to_owned()].into_iter().chain(others);
    names.map(|name| folder.join(name)).find(|file| file.exists())
}

/// Checks that an image decodes, and converts it to PNG unless every era with models reads its format. Returns the
/// bytes and their extension.
fn in_common_format(bytes: Vec<u8>) -> Result<(Vec<u8>, &'static str), ArtError> {
    let image = decode(&bytes)?;
    Ok(match image::guess_format(&bytes) {
        Ok(ImageFormat::Png) => (bytes, "png"),
        Ok(ImageFormat::Jpeg) => (bytes, "jpg"),
        Ok(ImageFormat::WebP) => (bytes, "webp"),
        _ => (picture::encode(image, "png")?, "png"),
    })
}

/// A note on each feature of the model that is lost on import.
fn unused_features(json: &Value) -> impl Iterator<Item = String> {
    let mut primitives = list(&json["meshes"]).iter().flat_map(|mesh| list(&mesh["primitives"]));
    let has_colours = primitives.any(|primitive| !primitive["attributes"]["COLOR_0"].is_null());
    let has_mapping = list(&json["extensionsUsed"]).iter().any(|name| name == "KHR_texture_transform");
    let features = [
        (!list(&json["animations"]).is_empty(), "its animations are left out"),
        (has_colours, "its vertex colours are left out; bake them to a texture"),
        (has_mapping, "a Mapping node moves or scales a texture, which is not drawn; apply it to the UV map"),
    ];
    features.into_iter().filter(|(is_used, _)| *is_used).map(|(_, note)| note.to_owned())
}

/// Keeps only the hull's scene, renamed to `body`, and any `engine` scene.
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

/// Adds marker properties to empty nodes with names such as `gun 2`, unless the model already has markers of that kind.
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
