//! An artist's model comes in as glTF says that it looks, and is written as the game can draw it.

use std::f32::consts::FRAC_1_SQRT_2;

use image::{Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::{
    import::png,
    support::{Home, Run, list, manifest, read, with_game},
};

const FOLDER: &str = "mod/gfx/ship3d/kite";
/// A flat triangle that faces up, with its nose along +z.
const WING: [[f32; 3]; 3] = [[0.0, 0.0, 2.0], [1.0, 0.0, -2.0], [-1.0, 0.0, -2.0]];

/// A glTF whose first accessor is [`WING`], and whose first node has a mesh of it.
struct Gltf {
    json: Value,
    buffer: Vec<u8>,
}

impl Gltf {
    fn new() -> Self {
        let json = json!({
            "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }], "accessors": [], "bufferViews": [],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
            "materials": [{ "name": "paint", "pbrMetallicRoughness": { "metallicFactor": 0 } }],
            "textures": [{ "source": 0 }], "images": [{ "uri": "paint.png" }],
        });
        let mut gltf = Self { json, buffer: Vec::new() };
        gltf.floats(&WING);
        (gltf.json["accessors"][0]["min"], gltf.json["accessors"][0]["max"]) = (json!([-1, 0, -2]), json!([1, 0, 2]));
        gltf
    }

    /// Adds an accessor, and returns its index.
    fn floats<const N: usize>(&mut self, elements: &[[f32; N]]) -> usize {
        let (index, start) = (list(&self.json["accessors"]).len(), self.buffer.len());
        self.buffer.extend(elements.as_flattened().iter().flat_map(|number| number.to_le_bytes()));
        let kind = if N == 16 { "MAT4".to_owned() } else { format!("VEC{N}") };
        let view = json!({ "buffer": 0, "byteOffset": start, "byteLength": self.buffer.len() - start });
        let accessor = json!({ "bufferView": index, "componentType": 5126, "count": elements.len(), "type": kind });
        self.json["bufferViews"].as_array_mut().unwrap().push(view);
        self.json["accessors"].as_array_mut().unwrap().push(accessor);
        index
    }

    fn primitive(&mut self) -> &mut Value {
        &mut self.json["meshes"][0]["primitives"][0]
    }

    /// Writes it as `kite.gltf` in `folder`, beside a texture of four texels: red, green, blue and a faint white.
    fn write(&mut self, home: &Home, folder: &str) {
        let texels = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 100]];
        self.json["buffers"] = json!([{ "uri": "kite.bin", "byteLength": self.buffer.len() }]);
        home.write(&format!("{folder}/kite.gltf"), self.json.to_string())
            .write(&format!("{folder}/kite.bin"), &self.buffer)
            .write(&format!("{folder}/paint.png"), png(&RgbaImage::from_fn(4, 1, |x, _| Rgba(texels[x as usize]))));
    }

    fn import(&mut self, more: &[&str]) -> (Home, Run) {
        let home = with_game();
        self.write(&home, "art");
        let new = ["new", "Kite", "--art", "art/kite.gltf", "--like", "Tern", "--into", "mod", "--data", "game"];
        let run = home.run(&[&new, &["--size", "32", "--grid", "2x2"][..], more].concat());
        (home, run)
    }

    fn sheet(&mut self) -> RgbaImage {
        let (home, run) = self.import(&["--sprites"]);
        run.exits(0);
        image::open(home.path("mod/gfx/ship/kite/kite.webp")).unwrap().into_rgba8()
    }

    /// The model that is written, which `check` must pass.
    fn written(&mut self) -> Value {
        let (home, run) = self.import(&[]);
        run.exits(0);
        home.run(&["check", "mod", "--data", "game", "--deny-warnings"]).exits(0);
        serde_json::from_str(&read(home.path(&format!("{FOLDER}/kite.gltf")))).unwrap()
    }

    /// Lays the texture on the whole wing by the coordinate `u` in the set `set`.
    fn textured(set: usize, u: f32) -> Self {
        let mut gltf = Self::new();
        gltf.primitive()["attributes"][format!("TEXCOORD_{set}")] = gltf.floats(&[[u, 0.5]; 3]).into();
        gltf.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"] = json!({ "index": 0, "texCoord": set });
        gltf
    }
}

#[track_caller]
fn assert_alike(ours: &RgbaImage, expected: &RgbaImage, what: &str) {
    let unlike = ours.iter().zip(expected.iter()).filter(|(a, b)| a.abs_diff(**b) > 3).count();
    assert!(unlike < 12, "{what}: {unlike} levels differ");
}

#[test]
fn shape_keys_skins_instances_and_hidden_nodes_give_the_plain_shape() {
    let plain = Gltf::new().sheet();
    // Each starts from the wing turned a quarter about y, or from one with a longer nose.
    let turned = WING.map(|[x, y, z]| [-z, y, x]);
    let quarter = [0.0, FRAC_1_SQRT_2, 0.0, FRAC_1_SQRT_2];

    let mut keyed = Gltf::new();
    keyed.primitive()["attributes"]["POSITION"] = keyed.floats(&[[0.0, 0.0, 5.0], WING[1], WING[2]]).into();
    keyed.primitive()["targets"] = json!([{ "POSITION": keyed.floats(&[[0.0, 0.0, -6.0], [0.0; 3], [0.0; 3]]) }]);
    (keyed.json["meshes"][0]["weights"], keyed.json["nodes"][0]["weights"]) = (json!([1]), json!([0.5]));

    let mut skinned = Gltf::new();
    let (places, joints) = (skinned.floats(&turned), skinned.floats(&[[0.0; 4]; 3]));
    let weights = skinned.floats(&[[1.0, 0.0, 0.0, 0.0]; 3]);
    skinned.primitive()["attributes"] = json!({ "POSITION": places, "JOINTS_0": joints, "WEIGHTS_0": weights });
    skinned.json["nodes"] =
        json!([{ "mesh": 0, "skin": 0, "scale": [3, 1, 1] }, { "name": "gun", "rotation": quarter }]);
    (skinned.json["skins"], skinned.json["scenes"][0]["nodes"]) = (json!([{ "joints": [1] }]), json!([0, 1]));

    let mut instanced = Gltf::new();
    instanced.primitive()["attributes"]["POSITION"] = instanced.floats(&turned).into();
    let attributes = json!({ "ROTATION": instanced.floats(&[quarter]) });
    instanced.json["nodes"][0]["extensions"] = json!({ "EXT_mesh_gpu_instancing": { "attributes": attributes } });

    let mut hidden = Gltf::new();
    let invisible = json!({ "children": [2], "extensions": { "KHR_node_visibility": { "visible": false } } });
    hidden.json["nodes"] = json!([{ "mesh": 0, "children": [1] }, invisible, { "mesh": 0, "rotation": quarter }]);

    // A black shell whose faces look inward draws only an outline, and this one is no larger than the wing.
    let mut shelled = Gltf::new();
    let shell = shelled.floats(&[WING[0], WING[2], WING[1]].map(|[x, _, z]| [x / 2.0, 0.001, z / 2.0]));
    let wing = shelled.primitive().take();
    shelled.json["meshes"][0]["primitives"] = json!([wing, { "attributes": { "POSITION": shell }, "material": 1 }]);
    shelled.json["materials"]
        .as_array_mut()
        .unwrap()
        .push(json!({ "pbrMetallicRoughness": { "baseColorFactor": [0, 0, 0, 1] } }));

    for (what, mut gltf) in
        [("key", keyed), ("skin", skinned), ("copy", instanced), ("hidden", hidden), ("shell", shelled)]
    {
        assert_alike(&gltf.sheet(), &plain, what);
    }
}

#[test]
fn a_texture_is_laid_by_its_sampler_its_set_and_its_mapping() {
    let green = Gltf::textured(0, 0.375).sheet();
    assert!(green.pixels().any(|Rgba([red, green, ..])| *green > 100 && *red < 30));
    let sampled = |u, sampler: Value| {
        let mut gltf = Gltf::textured(0, u);
        (gltf.json["samplers"], gltf.json["textures"][0]["sampler"]) = (json!([sampler]), 0.into());
        gltf
    };
    let mut mapped = Gltf::textured(0, 2.0);
    let mapping = json!({ "KHR_texture_transform": { "scale": [0.125, 1], "offset": [0.125, 0] } });
    mapped.json["materials"][0]["pbrMetallicRoughness"]["baseColorTexture"]["extensions"] = mapping;
    for (what, mut gltf) in [
        ("repeat", Gltf::textured(0, 1.375)),
        ("mirror", sampled(1.625, json!({ "wrapS": 33648 }))),
        ("nearest", sampled(0.49, json!({ "magFilter": 9728 }))),
        ("third set", Gltf::textured(2, 0.375)),
        ("mapping", mapped),
    ] {
        assert_alike(&gltf.sheet(), &green, what);
    }
}

#[test]
fn what_cannot_be_seen_through_is_written_opaque_and_flames_get_a_texture() {
    for (mode, cutoff, u, expected) in [
        ("BLEND", 0.5, 0.375, "OPAQUE"),
        ("BLEND", 0.5, 1.375, "OPAQUE"),
        ("BLEND", 0.5, 0.875, "BLEND"),
        ("MASK", 0.3, 0.875, "OPAQUE"),
        ("MASK", 0.5, 0.875, "BLEND"),
    ] {
        let mut gltf = Gltf::textured(0, u);
        (gltf.json["materials"][0]["alphaMode"], gltf.json["materials"][0]["alphaCutoff"]) =
            (mode.into(), cutoff.into());
        let written = gltf.written();
        let material = |mesh: usize| {
            &written["materials"][written["meshes"][mesh]["primitives"][0]["material"].as_u64().unwrap() as usize]
        };
        assert_eq!(material(0)["alphaMode"], expected, "{mode} {cutoff} {u}");
        assert!(material(1)["emissiveTexture"].is_object());
    }
}

#[test]
fn a_tint_and_the_clarity_of_glass_are_worked_into_the_texture() {
    let mut gltf = Gltf::textured(0, 0.875);
    gltf.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = json!([0.5_f64.powf(2.2), 0, 1, 0]);
    gltf.json["materials"][0]["extensions"] = json!({ "KHR_materials_transmission": { "transmissionFactor": 1 } });
    let (home, run) = gltf.import(&["--era", "0.12"]);
    run.exits(0).says("its glass is blended");
    // An opaque material ignores the alpha of its colour and of its texture, and clear glass is a quarter opaque.
    let [red, green, blue, alpha] =
        image::open(home.path(&format!("{FOLDER}/kite_texture0.png"))).unwrap().into_rgba8()[(3, 0)].0;
    assert!(red.abs_diff(128) <= 1 && [green, blue, alpha] == [0, 255, 64]);
    assert!(!home.findings(&["mod", "--data", "game", "--era", "0.12"]).iter().any(|(code, _)| code == "model-look"));
}

#[test]
fn a_lamp_is_no_marker_and_what_is_left_out_is_named() {
    let mut gltf = Gltf::new();
    let lamp = json!({ "name": "Gun light", "translation": [0, 9, 0], "extensions": { "KHR_lights_punctual": { "light": 0 } } });
    let stale = [json!({ "mesh": 0, "children": [3] }), json!({ "name": "gun 1" })];
    gltf.json["nodes"] = json!([{ "mesh": 0, "children": [1] }, lamp, stale[0], stale[1]]);
    gltf.json["scenes"] = json!([{ "nodes": [0] }, { "name": "backup", "nodes": [2] }]);
    gltf.json["extensionsRequired"] = json!(["KHR_lights_punctual", "ACME_fur"]);
    gltf.json["materials"][0]["extensions"] = json!({ "KHR_materials_sheen": {} });
    gltf.json["animations"] = json!([{ "channels": [{ "target": { "path": "pointer" } }] }]);
    let run = gltf.import(&[]).1.exits(0).says("engines, proposed on the hull");
    run.says("`backup`").says("`ACME_fur`").says("`KHR_materials_sheen`").says("animations are left out");
    gltf.json["extensionsRequired"] = json!(["KHR_draco_mesh_compression"]);
    gltf.import(&[]).1.exits(1).says("Compression off");
}

#[test]
fn what_an_era_draws_dark_is_reported_and_an_upgrade_keeps_it_lit() {
    let (home, mut gltf) = (with_game(), Gltf::textured(0, 0.375));
    (gltf.json["materials"][0]["emissiveFactor"], gltf.json["materials"][0]["alphaMode"]) =
        (json!([1, 0.5, 0]), "MASK".into());
    gltf.json["materials"][0]["pbrMetallicRoughness"]["baseColorFactor"] = json!([1, 0, 0, 1]);
    let painted = gltf.primitive().take();
    gltf.json["meshes"][0]["primitives"] = json!([painted, { "attributes": { "POSITION": 0 } }]);
    gltf.write(&home, FOLDER);
    home.write("mod/ships/kite.xml", "<ship name='Kite'><gfx size='40'>kite</gfx><base_type>kite</base_type></ship>");
    let looks = |era| {
        let findings = home.run(&["check", "mod", "--data", "game", "--era", era, "--json"]).json();
        let looks = list(&findings).iter().filter(|finding| finding["code"] == "model-look");
        let words = ["no material", "no normals", "does not glow", "ignores the colour"];
        Vec::from_iter(
            looks.filter_map(|it| words.into_iter().find(|words| it["message"].as_str().unwrap().contains(words))),
        )
    };
    let sorted = |mut words: Vec<&'static str>| (words.sort_unstable(), words).1;
    assert_eq!(sorted(looks("0.12")), ["ignores the colour", "no normals"]);
    assert_eq!(sorted(looks("0.13")), ["does not glow", "no material", "no normals"]);
    home.run(&["upgrade", "mod", "--era", "0.12", "--to", "0.13"]).exits(0);
    assert_eq!(looks("0.13"), ["no normals"]);
    assert!(!read(home.path(&format!("{FOLDER}/kite.gltf"))).contains("MASK"));
    assert_eq!(image::open(home.path(&format!("{FOLDER}/white.png"))).unwrap().into_rgba8().to_vec(), [255; 4]);
}

#[test]
fn a_shader_that_is_missing_or_that_an_heir_names_is_reported() {
    let home = with_game();
    let trail = |name, more: &str, shader| {
        format!(
            "<trail name='{name}' {more}><thickness>2</thickness><ttl>1</ttl>\n<shader>trail/{shader}.frag</shader></trail>"
        )
    };
    home.write("mod/plugin.toml", manifest(""))
        .write("mod/shaders/trail/dashes.frag", "")
        .write("mod/trails/a.xml", trail("a", "", "dahses"))
        .write("mod/trails/b.xml", trail("b", "inherits='a'", "dashes"))
        .write("mod/trails/c.xml", trail("c", "", "flame"))
        .write("mod/trails/d.xml", trail("d", "", "dashes"));
    let count =
        |code: &str| home.findings(&["mod", "--data", "game"]).iter().filter(|it| *it == &(code.to_owned(), 2)).count();
    assert_eq!([count("missing-file"), count("ignored-shader")], [1, 1]);
    home.run(&["check", "mod", "--data", "game"]).says("did you mean `trail/dashes.frag`?");
    home.write("game/shaders/trail/default.frag", "");
    assert_eq!(count("missing-file"), 2);
}
