//! Opens a `.glb` or `.gltf` as a modelling program exports it, and finds its scenes and markers.

use std::path::Component;

use percent_encoding::percent_decode_str;
use serde_json::{Map, Value, json};

use super::{accessors::Stored, bake::bake, index, palette::Palette};
use crate::{
    data::art::{MOUNT, Model, TRAIL, Textures, list},
    tools::{
        import::{
            ArtError::{self, Unsuitable},
            source::{Content, ReadLog, decode, read_bytes},
        },
        prelude::*,
    },
};

/// The starts of the names of the extensions that are applied or that a material's own note names, and of those that do
/// not change how a still model looks.
#[rustfmt::skip]
const KNOWN_EXTENSIONS: [&str; 10] = [
    "KHR_materials_", "KHR_texture_", "EXT_texture_", "KHR_mesh_quantization", "KHR_node_", "EXT_mesh_gpu_instancing",
    "KHR_lights_", "KHR_animation_", "KHR_xmp", "EXT_lights_",
];

/// Words that make an empty node a marker by its name, since Blender exports no custom properties by default.
const MOUNT_NAMES: [&str; 4] = ["mount", "weapon", "gun", "turret"];
const TRAIL_NAMES: [&str; 5] = ["trail", "emitter", "engine", "exhaust", "thruster"];

/// What is needed to write the model's materials.
pub(crate) struct Materials {
    /// The model as plain glTF.
    pub json: Value,
    /// The bytes and the extension of each image.
    pub images: Vec<(Vec<u8>, &'static str)>,
}

pub(in crate::tools::import) fn read(file: &Path, bytes: &[u8], log: &mut ReadLog) -> Result<Content, ArtError> {
    let (text, packed) = unpack(bytes)?;
    let text = Source::decode(Origin::on_disk(file), text, encoding_rs::UTF_8)?;
    let mut json: Value = serde_json::from_str(&text.text)?;
    if !json["asset"]["version"].as_str().is_some_and(|version| version.starts_with('2')) {
        return Err(Unsuitable("it is not glTF 2.0"));
    }
    log.notes.extend(judge_extensions(&json)?);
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
    if !list(&json["animations"]).is_empty() {
        log.notes.push("its animations are left out".to_owned());
    }
    log.notes.extend(choose_scenes(&mut json));
    mark_by_name(&mut json);

    let stored = Stored { json: &json, buffers: &buffers };
    let mut read_image = |image: &Value| match image["uri"].as_str() {
        Some(uri) => within_limit(fetch(uri, folder)?),
        None => within_limit(
            stored.view(&image["bufferView"]).ok_or(Unsuitable("it lies outside the model's buffer"))?.to_vec(),
        ),
    };
    let mut palette = Palette::new(&json, &mut read_image);
    let (plain, buffer) = bake(stored, &mut palette)?;
    let Palette { images, notes, .. } = palette;
    log.notes.extend(notes);

    // These are the rules of glTF itself.
    let rules = Rules { nested_markers: true, texture_replaces_colour: false, ..Era::V0_12.rules() };
    let mut model = Model::from_json(plain.clone(), vec![buffer], rules)?;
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
    Ok(Content::Solid { model, paints, materials: Some(Materials { json: plain, images }) })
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

/// Refuses a model whose meshes are compressed, and gives a note on each extension that is not known.
fn judge_extensions(json: &Value) -> Result<Vec<String>, ArtError> {
    let names = |key: &str| Vec::from_iter(list(&json[key]).iter().filter_map(Value::as_str));
    let is_compression = |name: &&str| name.ends_with("_compression");
    if let Some(name) = names("extensionsRequired").into_iter().find(is_compression) {
        return Err(ArtError::Compressed(name.to_owned()));
    }
    let is_known = |name: &&str| is_compression(name) || KNOWN_EXTENSIONS.iter().any(|start| name.starts_with(start));
    let unknown = BTreeSet::from_iter([names("extensionsUsed"), names("extensionsRequired")].concat()).into_iter();
    let note = |name| format!("what its extension {} holds is left out; export it with that turned off", quoted(name));
    Ok(unknown.filter(|name| !is_known(name)).take(limits::FINDINGS).map(note).collect())
}

/// Keeps only the hull's scene, renamed to `body`, and any `engine` scene. Any other scene that has a mesh loses its
/// markers too, and a note names the first.
fn choose_scenes(json: &mut Value) -> Option<String> {
    let scenes = list(&json["scenes"]);
    let is_named = |scene: &Value, name: &str| scene["name"].as_str().is_some_and(|own| own.eq_ignore_ascii_case(name));
    let named = |name| scenes.iter().find(|scene| is_named(scene, name));
    let active = json["scene"].as_u64().and_then(|index| scenes.get(index as usize));
    let mut others =
        active.into_iter().chain(scenes).filter(|scene| !is_named(scene, "engine") && !is_named(scene, "meta"));
    let hull = named("body").or(named("base")).or(others.next()).or(scenes.first());
    let kept = [("body", hull), ("engine", named("engine"))].into_iter().filter_map(|(name, it)| Some((name, it?)));
    let mut seen = BTreeSet::new();
    kept.clone().map(|(_, scene)| scene).chain(named("meta")).for_each(|scene| _ = new_nodes(json, scene, &mut seen));
    let with_mesh = |scene: &Value| {
        let nodes = new_nodes(json, scene, &mut seen);
        let name = quoted(scene["name"].as_str().unwrap_or("?"));
        nodes.iter().any(|at| json["nodes"][*at].get("mesh").is_some()).then_some((name, nodes))
    };
    let dropped = Vec::from_iter(scenes.iter().filter_map(with_mesh));
    json["scenes"] = kept.map(|(name, scene)| json!({ "name": name, "nodes": list(&scene["nodes"]) })).collect();
    for at in dropped.iter().flat_map(|(_, nodes)| nodes) {
        json["nodes"].get_mut(*at).into_iter().for_each(|node| *node = json!({}));
    }
    Some(format!("its scene {} is left out; name the one that is the ship `body`", dropped.first()?.0))
}

/// The nodes of `scene` that are not among those `seen`, to which they are added.
fn new_nodes(json: &Value, scene: &Value, seen: &mut BTreeSet<usize>) -> Vec<usize> {
    let (mut waiting, mut found) = (Vec::from_iter(list(&scene["nodes"])), Vec::new());
    while let Some(reference) = waiting.pop() {
        if let Some(at) = index(reference).filter(|at| seen.insert(*at)) {
            waiting.extend(list(&json["nodes"][at]["children"]));
            found.push(at);
        }
    }
    found
}

/// Adds marker properties to empty nodes with names such as `gun 2`, unless the model already has markers of that kind.
fn mark_by_name(json: &mut Value) {
    let bones =
        BTreeSet::from_iter(list(&json["skins"]).iter().flat_map(|skin| list(&skin["joints"])).filter_map(index));
    let Some(nodes) = json.get_mut("nodes").and_then(Value::as_array_mut) else { return };
    for (property, names) in [(MOUNT, &MOUNT_NAMES[..]), (TRAIL, &TRAIL_NAMES)] {
        if nodes.iter().any(|node| !node["extras"][property].is_null()) {
            continue;
        }
        let is_empty = |node: &&mut Map<String, Value>| {
            let is_lamp = node.get("extensions").is_some_and(|all| all.get("KHR_lights_punctual").is_some());
            !is_lamp && ["mesh", "children", "camera"].iter().all(|key| !node.contains_key(*key))
        };
        let objects = nodes.iter_mut().enumerate().filter(|(at, _)| !bones.contains(at));
        for node in objects.filter_map(|(_, node)| node.as_object_mut()).filter(is_empty) {
            let name = node.get("name").and_then(Value::as_str).unwrap_or_default().to_ascii_lowercase();
            if name.split(|c: char| !c.is_ascii_alphabetic()).any(|word| names.contains(&word)) {
                let number: u32 = name.matches(char::is_numeric).collect::<String>().parse().unwrap_or(0);
                let value = if property == MOUNT { json!(number) } else { json!("") };
                node.insert("extras".to_owned(), json!({ property: value }));
            }
        }
    }
}
