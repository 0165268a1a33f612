//! What `check` finds in a ship's art, fit and balance, on a small ship that is drawn here.

use std::{
    io::Cursor,
    path::{Path, PathBuf},
};

use image::{ImageFormat, Rgba, RgbaImage};
use serde_json::{Value, json};

use crate::support::{Home, NAEV, edited, fleet, line_of, list, read};

const AUK: &str = "game/ships/auk.xml";
const SHEET: &str = "game/gfx/ship/auk/auk.png";
const MODEL: &str = "game/gfx/ship3d/Auk/auk.gltf";
/// The lines of [`ship`] that hold its graphic, and the first of what was put in it.
const GFX: usize = 2;
const MORE: usize = 3;

/// A ship with each of `more` on a line of its own.
fn ship(gfx: &str, more: &[&str]) -> String {
    format!("<ship name='Auk'><base_type>Auk</base_type>\n{gfx}\n{}\n</ship>", more.join("\n"))
}

/// Two by two frames of 200 pixels, each with a disc of radius 40 on `backdrop`.
fn discs(backdrop: [u8; 4], format: ImageFormat) -> Vec<u8> {
    let from_middle = |at: u32| f64::from(at % 200) - 99.5;
    let pixel = |x, y| Rgba(if from_middle(x).hypot(from_middle(y)) < 40.0 { [200; 4] } else { backdrop });
    let mut bytes = Cursor::new(Vec::new());
    RgbaImage::from_fn(400, 400, pixel).write_to(&mut bytes, format).unwrap();
    bytes.into_inner()
}

fn game(version: &str) -> Home {
    let home = Home::new();
    home.copy(fleet("outfits"), "game/outfits").copy(fleet("slots"), "game/slots").write("game/VERSION", version);
    home
}

fn with_sheet(version: &str, more: &[&str]) -> Home {
    let home = game(version);
    home.write(AUK, ship("<GFX sx='2' sy='2' noengine='1'>auk</GFX>", more));
    home.write(SHEET, discs([0; 4], ImageFormat::Png));
    home
}

/// A flat square with its corners on the axes, 1 from the middle, and then `markers`.
fn square(markers: &[Value]) -> Value {
    let nodes = [&[json!({ "name": "hull", "mesh": 0 })], markers].concat();
    json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": (0..nodes.len()).collect::<Vec<_>>() }],
        "nodes": nodes,
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "indices": 1 }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 4, "type": "VEC3",
              "min": [-1, 0, -1], "max": [1, 0, 1] },
            { "bufferView": 1, "componentType": 5121, "count": 6, "type": "SCALAR" },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 48 }, { "buffer": 0, "byteOffset": 48, "byteLength": 6 }],
        "buffers": [{ "uri": "auk.bin", "byteLength": 54 }],
    })
}

fn mount(number: Value) -> Value {
    json!({ "extras": { "NAEV_weapon_mount": number } })
}

/// A ship with two weapon slots that is drawn 100 pixels wide from `model`.
fn with_model(version: &str, model: &Value) -> Home {
    let corners = [0_f32, 0.0, 1.0, 1.0, 0.0, 0.0, 0.0, 0.0, -1.0, -1.0, 0.0, 0.0];
    let buffer: Vec<u8> = corners.into_iter().flat_map(f32::to_le_bytes).chain([0, 1, 2, 0, 2, 3]).collect();
    let home = game(version);
    home.write(AUK, ship("<gfx size='100'>auk</gfx>", &["<slots><weapon/><weapon/></slots>"]))
        .write(MODEL, model.to_string())
        .write("game/gfx/ship3d/Auk/auk.bin", buffer);
    home
}

/// Each finding of `code`, as `file:line severity: message; help`.
fn found_in(home: &Home, arguments: &[&str], code: &str) -> Vec<String> {
    let all = home.run(&[&["check", "--json"], arguments].concat()).json();
    let brief = |one: &Value| {
        let [file, severity, message, help] =
            ["file", "severity", "message", "help"].map(|key| one[key].as_str().unwrap_or_default());
        format!("{}:{} {severity}: {message}; {help}", file.rsplit(['/', '\\']).next().unwrap(), one["line"])
    };
    list(&all).iter().filter(|one| one["code"] == code).map(brief).collect()
}

fn found(home: &Home, code: &str) -> Vec<String> {
    found_in(home, &["game/ships", "--data", "game"], code)
}

/// Requires just one finding, which has each of `words`.
#[track_caller]
fn assert_one(findings: &[String], words: &[&str]) {
    assert!(findings.len() == 1 && words.iter().all(|word| findings[0].contains(word)), "{words:?}: {findings:#?}");
}

#[track_caller]
fn assert_none(findings: &[String]) {
    assert!(findings.is_empty(), "{findings:#?}");
}

#[test]
fn a_sheet_needs_both_clear_and_solid_pixels() {
    let home = with_sheet("0.8.2", &[]);
    assert_none(&found(&home, "sheet-transparency"));
    home.write(SHEET, discs([0, 0, 0, 255], ImageFormat::Png));
    assert_one(&found(&home, "sheet-transparency"), &[&format!(":{GFX} warning"), "no transparent pixel"]);
    RgbaImage::new(400, 400).save(home.path(SHEET)).unwrap();
    assert_one(&found(&home, "sheet-transparency"), &["transparent all over"]);
}

#[test]
fn webp_under_the_name_of_a_png_fails_in_the_eras_that_go_by_the_name() {
    for (version, errors) in [("0.8.2", 1), ("0.10.4", 0), ("0.12.6", 0), ("0.13.0", 1)] {
        let home = with_sheet(version, &[]);
        assert_none(&found(&home, "bad-image"));
        let findings = found(home.write(SHEET, discs([0; 4], ImageFormat::WebP)), "bad-image");
        assert_eq!(
            findings.iter().filter(|one| one.contains("error: `gfx/ship/auk/auk.png` holds WebP")).count(),
            errors
        );
    }
}

#[test]
fn a_small_gap_from_a_big_hull_is_a_note_and_a_wide_one_a_warning() {
    // Heading east, these are 5, 15 and 50 pixels outside the disc. 16% of the frame is 32.
    let home =
        with_sheet("0.8.2", &["<slots>", "<weapon x='45'/>", "<weapon x='55'/>", "<weapon x='90'/>", "</slots>"]);
    let findings = found(&home, "mount-off-hull");
    assert_one(&findings[..1], &[&format!(":{} note: weapon 2 is 15 px", MORE + 2)]);
    assert_one(&findings[1..], &[&format!(":{} warning: weapon 3 is 50 px", MORE + 3)]);
}

#[test]
fn only_a_pair_that_is_nearly_mirrored_is_askew() {
    let askew = |second: &str, third: &str| {
        found(&with_sheet("0.8.2", &["<slots><weapon x='9' y='8'/>", second, third, "</slots>"]), "askew-pair")
    };
    assert_one(&askew("<weapon x='9' y='-5'/>", ""), &[&format!(":{} note", MORE + 1), "write `y=\"-8\"`"]);
    assert_one(&askew("<weapon x='7' y='-8'/>", ""), &["write `x=\"9\"`"]);
    assert_none(&askew("<weapon x='9' y='-8'/>", ""));
    assert_none(&askew("<weapon x='-20' y='-8'/>", ""));
    assert_none(&askew("<weapon x='9' y='-5'/>", "<weapon x='9' y='-8'/>"));
}

#[test]
fn an_heir_is_told_of_the_trails_that_it_does_not_get() {
    let home = with_sheet("0.12.6", &["<trail_generator x='-30'/>"]);
    let heir = "game/ships/heir.xml";
    home.write(heir, "<ship name='Heir' inherits='Auk'></ship>");
    assert_one(&found(&home, "trails-not-inherited"), &["heir.xml:1 note: `Auk` has 1 trail emitter"]);
    home.write(heir, "<ship name='Heir' inherits='Auk'><trail_generator/></ship>");
    assert_none(&found(&home, "trails-not-inherited"));
}

fn polygons(count: usize) -> String {
    format!("<polygons>{}</polygons>", "<polygon><x>-40,40,40,-40</x><y>-40,-40,40,40</y></polygon>".repeat(count))
}

#[test]
fn a_polygon_must_lie_in_its_eras_folder_and_have_whole_corners() {
    let home = with_sheet("0.8.2", &[]);
    home.write("game/collision/ship/auk.xml", polygons(4));
    assert_one(&found(&home, "collision-polygon"), &["warning", "move it to `gfx/ship_polygon/auk.xml`"]);
    assert_none(&found(home.write("game/gfx/ship_polygon/auk.xml", polygons(4)), "collision-polygon"));
    home.write("game/gfx/ship_polygon/auk.xml", edited(&polygons(4), "-40,40,40,-40", "-40,40,40"));
    assert_one(&found(&home, "collision-polygon"), &["3 values of `x` and 4 of `y`"]);
}

#[test]
fn a_grid_that_the_games_polygons_do_not_match_is_reported_on_the_ship() {
    let home = with_sheet("0.8.2", &[]);
    home.write("game/gfx/ship_polygon/auk.xml", polygons(4))
        .write("mod/ships/mine.xml", edited(&ship("<GFX sx='4' sy='2'>auk</GFX>", &[]), "'Auk'", "'Mine'"));
    let findings = found_in(&home, &["mod", "--data", "game"], "collision-polygon");
    assert_one(&findings, &[&format!("mine.xml:{GFX} warning: there are 4 polygons for the 8 frames")]);
}

#[test]
fn a_binary_model_is_to_be_exported_again_and_never_saved_as_text() {
    let binary = b"glTF\x02\0\0\0\xff\xfe\0\0";
    for version in ["0.12.6", "0.13.0"] {
        for (written, file) in [("auk", "auk.glb"), ("auk.glb", "auk.glb"), ("auk", "auk.gltf")] {
            let home = game(version);
            home.write(AUK, ship(&format!("<gfx size='100'>{written}</gfx>"), &[]))
                .write(&format!("game/gfx/ship3d/Auk/{file}"), binary);
            assert_one(&found(&home, "bad-model"), &["error", file, "glTF Separate"]);
            assert_none(&found(&home, "bad-encoding"));
        }
    }
}

#[test]
fn markers_that_an_export_dropped_are_noticed() {
    let home = with_model("0.12.6", &square(&[json!({ "name": "gun0" }), json!({ "name": "gun1" })]));
    assert_one(&found(&home, "no-model-markers"), &["note", "from the centre", "2 empty nodes", "Custom Properties"]);
    assert_none(&found(&with_model("0.12.6", &square(&[mount(json!(0))])), "no-model-markers"));
}

#[test]
fn a_marker_is_judged_as_its_era_reads_it() {
    for (second, in_12, in_13) in [
        (mount(json!("1")), None, None),
        (mount(json!(2)), Some("numbered 2, where Naev 0.12 expects 1"), None),
        (mount(json!(0)), Some("more than one mount numbered 0"), Some("more than one mount numbered 0")),
        (mount(json!(1.0)), None, Some("is `1.0` and not a whole number")),
        (mount(json!("a")), Some("not a whole number"), Some("not a whole number")),
        (json!({ "extras": { "NAEV_trail_generator": 1 } }), Some("not text"), Some("not text")),
        (json!({ "extras": { "naev_weapon_mount": 1 } }), Some("did you mean"), Some("did you mean")),
    ] {
        for (version, expected) in [("0.12.6", in_12), ("0.13.0", in_13)] {
            let findings = found(&with_model(version, &square(&[mount(json!(0)), second.clone()])), "bad-model-marker");
            match expected {
                Some(words) => assert_one(&findings, &[words]),
                None => assert_none(&findings),
            }
        }
    }
}

#[test]
fn a_marker_off_the_hull_is_reported_on_the_models_name() {
    let ahead = |z: f64, extras: Value| json!({ "translation": [0, 0, z], "extras": extras });
    let markers = [
        ahead(0.9, json!({ "NAEV_weapon_mount": 0 })),
        ahead(2.0, json!({ "NAEV_weapon_mount": 1 })),
        ahead(-2.0, json!({ "NAEV_trail_generator": "default" })),
    ];
    let home = with_model("0.13.0", &square(&markers));
    assert_one(&found(&home, "mount-off-hull"), &[&format!(":{GFX} warning: the model's mount 1 is 5")]);
    assert_one(&found(&home, "emitter-off-hull"), &["the model's trail marker 1 is 5"]);
}

#[test]
fn what_only_0_13_refuses_in_a_model_is_reported_only_there() {
    let changed = |change: fn(&mut Value)| {
        let mut model = square(&[]);
        change(&mut model);
        model
    };
    let flat = |model: &mut Value| model["nodes"][0]["scale"] = json!([1, 0, 1]);
    let unindexed =
        |model: &mut Value| model["meshes"][0]["primitives"][0] = json!({ "attributes": { "POSITION": 0 } });
    for (model, words) in [
        (changed(|model| model["materials"] = json!([{ "name": "Grille", "alphaMode": "MASK" }])), "`Grille`"),
        (changed(flat), "scale is zero"),
        (changed(unindexed), "no indices"),
    ] {
        assert_none(&found(&with_model("0.12.6", &model), "bad-model"));
        assert_one(&found(&with_model("0.13.0", &model), "bad-model"), &[words]);
    }
    let embedded = changed(|model| model["images"] = json!([{ "uri": "data:image/png;base64,AAAA" }]));
    assert_one(&found(&with_model("0.13.0", &embedded), "bad-model"), &["error", "glTF Separate"]);
    let unlit = changed(|model| model["scenes"] = json!([{ "name": "meta", "nodes": [] }, { "nodes": [0] }]));
    assert_one(&found(&with_model("0.13.0", &unlit), "bad-model"), &["`meta` comes first"]);
}

#[test]
fn a_ship_needs_the_fuel_for_one_jump() {
    let home = Home::new();
    home.copy(fleet(""), "game").write("game/VERSION", "0.13.0");
    let petrel = "game/ships/shakedown/petrel.xml";
    let clean = read(home.path(petrel));
    let fuel = home.json(&["stats", petrel, "--json"])["fuel"].as_f64().unwrap();
    let taking = |per_jump: f64| {
        home.write(petrel, edited(&clean, "<fuel_consumption>100<", &format!("<fuel_consumption>{per_jump}<")));
        found_in(&home, &[petrel], "cannot-jump")
    };
    assert_none(&taking(fuel));
    assert_one(&taking(fuel + 1.0), &[&format!(":{} warning", line_of(&clean, "<fuel_consumption>"))]);
}

/// The notes on the last of some yachts, each of which has one of `values` in `element`.
fn among_yachts(element: &str, values: &[f64]) -> Vec<String> {
    let home = game("0.13.0");
    let path = |index: usize| format!("game/ships/yacht{index}.xml");
    for (index, value) in values.iter().enumerate() {
        home.write(
            &path(index),
            format!("<ship name='Y{index}'><class>Yacht</class><{element}>{value}</{element}></ship>"),
        );
    }
    found_in(&home, &[&path(values.len() - 1)], "unusual-for-class")
}

#[test]
fn oddities_in_a_class_do_not_make_an_ordinary_ship_unusual() {
    assert_none(&among_yachts("price", &[1.0, 1.0, 48e3]));
    assert_none(&among_yachts("price", &[1.0, 1.0, 1.0, 1.0, 1.0, 48e3]));
    assert_none(&among_yachts("price", &[90.0, 100.0, 110.0, 120.0, 130.0]));
    assert_one(&among_yachts("price", &[90.0, 100.0, 110.0, 120.0, 1300.0]), &["did you mean `130`?"]);
}

#[test]
fn a_time_mod_outside_the_range_of_its_class_is_unusual() {
    assert_one(&among_yachts("time_mod", &[0.8, 0.8, 0.8, 0.7, 1.0]), &["0.8 (3) or 0.7 (1)"]);
    assert_none(&among_yachts("time_mod", &[0.8, 0.8, 0.8, 1.0, 1.0]));
    assert_none(&among_yachts("time_mod", &[0.8, 0.8, 1.0]));
}

fn fixture(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/check").join(name)
}

/// The built-in fleet as a game of this `version`, and in `mod` a plugin that is each of `fixtures` laid over the last.
fn with_plugin(version: &str, fixtures: &[&str]) -> Home {
    let home = Home::new();
    home.copy(fleet(""), "game").write("game/VERSION", version);
    for name in fixtures {
        home.copy(fixture(name), "mod");
    }
    home
}

#[track_caller]
fn assert_plugin_gets(home: &Home, code: &str, words: &str) {
    let findings = found_in(home, &["mod", "--data", "game"], code);
    assert!(findings.iter().any(|one| one.contains(words)), "{words}: {findings:#?}");
}

#[test]
fn each_plugin_with_one_mistake_in_its_art_or_fit_gets_its_finding() {
    for (fixtures, version, code, words) in [
        (&["cannot-jump"][..], "0.13.0", "cannot-jump", "wren.xml:15 warning"),
        (&["heir-loses-trails"], "0.12.6", "trails-not-inherited", "note: `Petrel` has 4 trail emitters"),
        (&["model-glb"], "0.12.6", "bad-model", "wren.glb` is there"),
        (&["model-markers-dropped"], "0.12.6", "no-model-markers", "from the centre"),
        (&["model-uri-with-space"], "0.13.0", "missing-file", "wren.xml:4 warning"),
        (&["wren-sheet", "mount-askew"], "0.8.2", "askew-pair", "8 and -5"),
        (
            &["wren-sheet", "polygon-advice-wrong-folder"],
            "0.8.2",
            "collision-polygon",
            "only from `gfx/ship_polygon/wren.xml`,",
        ),
    ] {
        assert_plugin_gets(&with_plugin(version, fixtures), code, words);
    }
}

#[test]
fn a_sheet_that_is_saved_without_alpha_or_as_webp_is_reported_in_0_8() {
    let home = with_plugin("0.8.2", &["wren-sheet"]);
    let path = home.path("mod/gfx/ship/wren/wren.png");
    let sheet = image::open(&path).unwrap();
    sheet.to_rgb8().save(&path).unwrap();
    assert_plugin_gets(&home, "sheet-transparency", "warning: `gfx/ship/wren/wren.png` has no transparent");
    std::fs::remove_file(&path).unwrap();
    sheet.save(path.with_extension("webp")).unwrap();
    assert_plugin_gets(&home, "wrong-era", "wren.xml:4 error");
}

#[test]
fn a_plugins_time_mod_is_judged_by_the_games_ships_of_its_class() {
    let home = with_plugin("0.9.0", &["time-mod-for-class"]);
    for (index, time_mod) in [0.875; 6].into_iter().chain([0.75]).enumerate() {
        let ship = format!("<ship name='F{index}'><class>Light Fighter</class><time_mod>{time_mod}</time_mod></ship>");
        home.write(&format!("game/ships/f{index}.xml"), ship);
    }
    assert_plugin_gets(&home, "unusual-for-class", "0.875 (6) or 0.75 (1)");
}

#[test]
fn two_buoys_in_a_class_are_unusual_and_its_one_real_ship_is_not() {
    let home = Home::new();
    let notes = found_in(home.copy(fixture("class-median-from-buoys"), "mod"), &["mod"], "unusual-for-class");
    assert!(!notes.is_empty() && notes.iter().all(|note| note.starts_with("buoy")), "{notes:#?}");
}

#[test]
#[ignore = "needs Naev's data"]
fn mounts_a_little_ahead_of_one_of_the_games_big_hulls_are_reported() {
    let home = Home::new();
    let findings =
        found_in(home.copy(fixture("mount-slack-on-big-hull"), "mod"), &["mod", "--data", NAEV], "mount-off-hull");
    for line in ["wren.xml:24 ", "wren.xml:25 "] {
        assert!(findings.iter().any(|one| one.contains(line)), "{line}: {findings:#?}");
    }
}
