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
    /// Its one texture. At first that is red, green, blue and a faint white.
    texels: [[u8; 4]; 4],
}

impl Gltf {
    fn new() -> Self {
        let json = json!({
            "asset": { "version": "2.0" }, "scenes": [{ "nodes": [0] }], "nodes": [{ "mesh": 0 }], "accessors": [], "bufferViews": [],
            "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
            "materials": [{ "name": "paint", "pbrMetallicRoughness": { "metallicFactor": 0 } }],
            "textures": [{ "source": 0 }], "images": [{ "uri": "paint.png" }],
        });
        let texels = [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [255, 255, 255, 100]];
        let mut gltf = Self { json, buffer: Vec::new(), texels };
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

    /// Writes it as `kite.gltf` in `folder`, beside its texture.
    fn write(&mut self, home: &Home, folder: &str) {
        self.json["buffers"] = json!([{ "uri": "kite.bin", "byteLength": self.buffer.len() }]);
        home.write(&format!("{folder}/kite.gltf"), self.json.to_string())
            .write(&format!("{folder}/kite.bin"), &self.buffer)
            .write(
                &format!("{folder}/paint.png"),
                png(&RgbaImage::from_fn(4, 1, |x, _| Rgba(self.texels[x as usize]))),
            );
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

#[test]
fn bare_metal_is_reported_and_a_new_ship_has_none() {
    let mut gltf = Gltf::new();
    gltf.json["materials"][0]["pbrMetallicRoughness"] = json!({});
    gltf.staged().run(&["check", "mod", "--data", "game"]).says("`paint` is bare metal");
    gltf.import(&[]).1.says("Metallic is lowered");
    assert_eq!(gltf.written()["materials"][0]["pbrMetallicRoughness"]["metallicFactor"], 0.5);
}

#[test]
fn metal_is_bare_only_if_its_texture_leaves_it_so() {
    for (blue, is_bare) in [(255, true), (100, false)] {
        let mut gltf = Gltf::textured(0, 0.5);
        gltf.json["materials"][0]["pbrMetallicRoughness"] = json!({ "metallicRoughnessTexture": { "index": 0 } });
        gltf.texels = [[0, 90, blue, 255]; 4];
        assert_eq!(gltf.staged().run(&["check", "mod", "--data", "game"]).stdout.contains("bare metal"), is_bare);
        assert_eq!(gltf.written()["materials"][0]["pbrMetallicRoughness"]["metallicFactor"] == 0.5, is_bare);
    }
}

#[test]
fn a_glow_that_the_game_takes_for_linear_is_written_so() {
    let mut gltf = Gltf::textured(0, 0.5);
    (gltf.json["materials"][0]["emissiveTexture"], gltf.texels) = (json!({ "index": 0 }), [[128, 0, 255, 255]; 4]);
    gltf.json["materials"][0]["emissiveFactor"] = json!([1, 1, 1]);
    let glow = |home: &Home| {
        let written: Value = read(home.path(&format!("{FOLDER}/kite.gltf"))).parse().unwrap();
        let item = |key: &str, index: &Value| &written[key][index.as_u64().unwrap() as usize];
        let image = item("images", &item("textures", &written["materials"][0]["emissiveTexture"]["index"])["source"]);
        image::open(home.path(&format!("{FOLDER}/{}", image["uri"].as_str().unwrap()))).unwrap().into_rgb8()[(0, 0)].0
    };
    // 128 of 255, to the power of 2.2, is 56 of 255.
    let home = gltf.import(&["--era", "0.12"]).0;
    assert_eq!([glow(&home), glow(&gltf.import(&[]).0)], [[128, 0, 255], [56, 0, 255]]);
    home.run(&["upgrade", "mod", "--era", "0.12", "--to", "0.13"]).exits(0);
    assert_eq!(glow(&home), [56, 0, 255]);
}

impl Gltf {
    /// A home in which it is the model of the Kite, as it is.
    fn staged(&mut self) -> Home {
        let home = with_game();
        self.write(&home, FOLDER);
        let movement = "<movement><accel>9</accel><turn>9</turn><speed>9</speed></movement>";
        home.write(
            "mod/ships/kite.xml",
            format!("<ship name='Kite'><gfx size='90'>kite</gfx><base_type>kite</base_type>{movement}</ship>"),
        );
        home
    }
}

#[cfg(feature = "engine")]
mod drawn {
    use image::imageops;

    use super::*;
    use crate::support::fleet;

    fn still(home: &Home, more: &[&str]) -> RgbaImage {
        let record = "record --data game --data mod --transparent --size 201x201 -o a.png".split(' ');
        home.run(&Vec::from_iter(record.chain(more.iter().copied())));
        image::open(home.path("a.png")).unwrap().into_rgba8()
    }

    fn middle(home: &Home, more: &[&str]) -> [u8; 4] {
        still(home, &[&["Kite", "--turntable"], more].concat())[(100, 100)].0
    }

    fn grey(metallic: f32, roughness: f32) -> Gltf {
        let mut gltf = Gltf::new();
        gltf.json["materials"][0]["pbrMetallicRoughness"] =
            json!({ "baseColorFactor": [0.5, 0.5, 0.5, 1], "metallicFactor": metallic, "roughnessFactor": roughness });
        gltf
    }

    #[test]
    fn a_level_wing_is_as_bright_as_the_games_lights_and_formulas_make_it() {
        let (paint, metal) = (grey(0.0, 1.0).staged(), grey(1.0, 0.2).staged());
        for (home, light, red) in
            [(&paint, "space", 222), (&paint, "shipyard", 239), (&paint, "star", 199), (&metal, "space", 0)]
        {
            let ours = middle(home, &["--light", light])[0];
            assert!(ours.abs_diff(red) <= 2, "{light}: {ours}, and not {red}");
        }
    }

    #[test]
    fn an_opaque_part_casts_a_shadow_and_a_blended_one_does_not() {
        // A small roof hangs to starboard, between the wing and the lamp.
        let in_shadow = |mode: &str| {
            let mut gltf = grey(0.0, 1.0);
            let wing = gltf.primitive().take();
            let mut parts = vec![wing];
            let roof = gltf.floats(&[[-0.7, 0.5, 0.0], [-0.3, 0.5, -1.2], [-1.1, 0.5, -1.2]]);
            (gltf.json["accessors"][roof]["min"], gltf.json["accessors"][roof]["max"]) =
                (json!([-1, 0, -2]), json!([1, 1, 2]));
            parts.push(json!({ "attributes": { "POSITION": roof }, "material": 1 }));
            gltf.json["meshes"][0]["primitives"] = parts.into();
            let black = json!({ "alphaMode": mode, "pbrMetallicRoughness": { "baseColorFactor": [0, 0, 0, 1] } });
            gltf.json["materials"].as_array_mut().unwrap().push(black);
            let picture = still(&gltf.staged(), &["Kite", "--turntable", "--light", "space"]);
            picture.pixels().filter(|pixel| pixel[3] == 255 && (40..160).contains(&pixel[0])).count()
        };
        assert!(in_shadow("OPAQUE") > in_shadow("BLEND") + 100);
    }

    #[test]
    fn the_solid_part_of_a_hull_with_holes_hides_what_is_behind_it() {
        // The wing is green but for a clear tip. A blue one comes later in the file, and lies beneath it.
        let mut gltf = Gltf::textured(0, 0.0);
        gltf.texels = [[0, 255, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255], [0; 4]];
        gltf.json["materials"][0]["alphaMode"] = "MASK".into();
        let mut wing = |height: f32, [near, far]: [f32; 2]| {
            let places = gltf.floats(&WING.map(|[x, _, z]| [x, height, z]));
            let uvs = gltf.floats(&[[far, 0.5], [near, 0.5], [near, 0.5]]);
            json!({ "attributes": { "POSITION": places, "TEXCOORD_0": uvs }, "material": 0 })
        };
        gltf.json["meshes"][0]["primitives"] = json!([wing(0.0, [0.0, 0.8]), wing(-0.02, [0.6, 0.8])]);
        let (home, run) = gltf.import(&[]);
        run.exits(0);
        let [_, green, blue, _] = middle(&home, &[]);
        assert!(green > 150 && blue < 100, "{green} {blue}");
    }

    #[test]
    fn a_flipped_face_is_a_hole_and_the_views_show_why() {
        let mut flipped = grey(0.0, 1.0);
        flipped.json["nodes"][0]["rotation"] = json!([0, 0, 1, 0]);
        let home = flipped.staged();
        assert_eq!(middle(&home, &[])[3], 0);
        assert!(matches!(middle(&home, &["--view", "back-faces"]), [150..=255, 0..40, 0..40, 255]));
        let home = grey(0.0, 1.0).staged();
        // Up is halfway between the top of the screen and the eye, and 0.5 + 0.5 × √0.5 is 218 of 255.
        assert!(matches!(middle(&home, &["--view", "normals"]), [126..=130, 216..=220, 216..=220, 255]));
        let edges = still(&home, &["Kite", "--turntable", "--view", "wireframe"]);
        assert!(edges[(100, 100)][0] < 60 && edges.pixels().filter(|pixel| pixel[0] > 150).count() > 200);
    }

    #[test]
    fn a_part_that_the_engine_scene_lacks_vanishes_under_thrust() {
        let mut gltf = grey(0.0, 1.0);
        gltf.json["nodes"] = json!([{ "mesh": 0 }, { "mesh": 0, "scale": [0.1, 0.1, 0.1] }]);
        gltf.json["scenes"] = json!([{ "name": "body", "nodes": [0] }, { "name": "engine", "nodes": [1] }]);
        let home = gltf.staged();
        let solid = |controls: &str| {
            home.write(
                "demo.toml",
                format!("version = 3\nticks = 300\n[scene]\nship = 'Kite'\n[controls]\n0 = '{controls}'"),
            );
            still(&home, &["--demo", "demo.toml"]).pixels().filter(|pixel| pixel[3] > 128).count()
        };
        assert!(solid("") > 20 * solid("thrust").max(1));
    }

    #[test]
    fn a_sheet_is_lit_as_its_model_is_in_the_window() {
        let (home, skua) = (with_game(), fleet("gfx/ship3d/Skua/skua.gltf"));
        let new = ["new", "Kite", "--art", skua.to_str().unwrap(), "--like", "Tern", "--into", "mod", "--data", "game"];
        home.run(&[&new, &["--sprites", "--size", "180", "--grid", "5x2"][..]].concat()).exits(0);
        let [sheet, model] = ["Kite", "Skua"].map(|ship| {
            let picture = still(&home, &[ship, "--turntable"]);
            let solid = || picture.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 200).map(|(x, y, _)| [x, y]);
            let [[left, right], [top, bottom]] = [0, 1]
                .map(|axis| [solid().map(|at| at[axis]).min().unwrap(), solid().map(|at| at[axis]).max().unwrap()]);
            imageops::thumbnail(&*imageops::crop_imm(&picture, left, top, right - left, bottom - top), 24, 24)
        });
        let both = Vec::from_iter(sheet.pixels().zip(model.pixels()).filter(|(a, b)| a[3].min(b[3]) == 255));
        let gap: usize = both.iter().flat_map(|(a, b)| (0..3).map(|at| usize::from(a[at].abs_diff(b[at])))).sum();
        assert!(both.len() > 80 && gap < 3 * 5 * both.len(), "{gap} over {}", both.len());
    }
}
