//! `new` and `remake`, on art that is made here.

use std::{io::Cursor, path::PathBuf};

use image::{ImageFormat, Rgba, RgbaImage};
use regex::Regex;
use serde_json::{Value, json};

use crate::support::{Home, NAEV, Run, assert_near, fleet, list, number, read, with_game};

const SLOOP: &str = r#"<ship name="Sloop">
 <base_type>Sloop</base_type>
 <GFX sx="4" sy="4">sloop</GFX>
 <GUI>brushed</GUI>
 <class>Yacht</class>
 <price>100</price>
 <time_mod>1</time_mod>
 <fabricator>Us</fabricator>
 <description>Old.</description>
 <characteristics><crew>1</crew><mass>40</mass><fuel_consumption>100</fuel_consumption></characteristics>
 <health><armour>25</armour></health>
 <slots>
  <weapon size="small" x="0" y="0" h="0" />
  <weapon size="large" x="0" y="0" h="0" />
  <weapon size="small" x="0" y="0" h="0" />
 </slots>
</ship>"#;

const TECH: &str = "<Techs>
 <tech name='Boats'>
  <item>Sloop</item>
 </tech>
 <tech name='All'><item>Boats</item></tech>
 <tech name='Guns'><item>Gun</item></tech>
</Techs>";

/// A home with a Naev 0.8 in `game`, whose Sloop is sold only at Port.
fn with_old_game() -> Home {
    let planet = |name, service, item| {
        format!(
            "<asset name='{name}'><general><services><{service}/></services></general>\
             <tech><item>{item}</item></tech></asset>"
        )
    };
    let home = Home::new();
    home.write("game/VERSION", "0.8.2").write("game/ships/sloop.xml", SLOOP).write("game/tech.xml", TECH);
    home.write("game/assets/port.xml", planet("Port", "shipyard", "All"))
        .write("game/assets/inn.xml", planet("Inn", "bar", "All"))
        .write("game/assets/forge.xml", planet("Forge", "shipyard", "Guns"))
        .write(
            "game/ssys/sol.xml",
            "<ssys name='Sol'><assets><asset>Port</asset><asset>Inn</asset><asset>Forge</asset></assets></ssys>",
        );
    home.write("dart.png", png(&dart()));
    home
}

/// A picture of a ship that points up and has a red nose.
fn dart() -> RgbaImage {
    RgbaImage::from_fn(61, 60, |x, y| match y {
        _ if !(6..54).contains(&y) || 3 * x.abs_diff(30) > y => Rgba([0; 4]),
        ..24 => Rgba([255, 0, 0, 255]),
        _ => Rgba([0, 200, 0, 255]),
    })
}

pub fn png(image: &RgbaImage) -> Vec<u8> {
    let mut bytes = Cursor::new(Vec::new());
    image.write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}

/// A `.glb` of a dart that points along +z, with an embedded texture, no indices, a masked material, and `markers`
/// under a parent that shrinks it and moves it far from the origin.
fn glb(markers: &[Value]) -> Vec<u8> {
    let (nose, port, starboard, fin) = ([0.0_f32, 0.0, 2.0], [1.0, 0.0, -2.0], [-1.0, 0.0, -2.0], [0.0, 0.4, -2.0]);
    let corners = [nose, port, fin, nose, fin, starboard, nose, starboard, port, port, starboard, fin];
    let mut bin: Vec<u8> = corners.as_flattened().iter().flat_map(|number| number.to_le_bytes()).collect();
    let texture = png(&RgbaImage::from_pixel(2, 2, Rgba([0, 0, 255, 255])));
    let mut nodes = vec![
        json!({
            "children": Vec::from_iter(1..markers.len() + 2), "scale": [0.01, 0.01, 0.01], "translation": [5, 0, 0],
        }),
        json!({ "mesh": 0 }),
    ];
    nodes.extend_from_slice(markers);
    let text = json!({
        "asset": { "version": "2.0" }, "scenes": [{ "name": "Scene", "nodes": [0] }], "nodes": nodes,
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "material": 0 }] }],
        "materials": [{ "alphaMode": "MASK", "pbrMetallicRoughness": { "baseColorTexture": { "index": 0 } } }],
        "textures": [{ "source": 0 }], "images": [{ "name": "my paint", "bufferView": 1, "mimeType": "image/png" }],
        "accessors": [{
            "bufferView": 0, "componentType": 5126, "count": 12, "type": "VEC3", "min": [-1, 0, -2], "max": [1, 0.4, 2],
        }],
        "bufferViews": [
            { "buffer": 0, "byteLength": bin.len() },
            { "buffer": 0, "byteOffset": bin.len(), "byteLength": texture.len() },
        ],
        "buffers": [{ "byteLength": bin.len() + texture.len() }],
    });
    bin.extend(texture);
    let chunk = |kind: &[u8], bytes: &[u8]| [&(bytes.len() as u32).to_le_bytes(), kind, bytes].concat();
    let body = [chunk(b"JSON", text.to_string().as_bytes()), chunk(b"BIN\0", &bin)].concat();
    [b"glTF", &2_u32.to_le_bytes()[..], &(body.len() as u32 + 12).to_le_bytes(), &body].concat()
}

fn new(home: &Home, art: &str, like: &str, more: &[&str]) -> Run {
    home.run(&[&["new", "Kite", "--art", art, "--like", like, "--into", "mod", "--data", "game"], more].concat())
}

/// The `x` and `y` of each `element` of the Kite.
fn points(home: &Home, element: &str) -> Vec<[f64; 2]> {
    let pattern = Regex::new(&format!(r#"<{element}[^>]* x="(.*?)" y="(.*?)""#)).unwrap();
    let xml = read(home.path("mod/ships/kite.xml"));
    pattern.captures_iter(&xml).map(|found| found.extract().1.map(|text| text.parse().unwrap())).collect()
}

/// The codes of what `check` finds in the Kite's art, mounts and emitters.
fn art_findings(home: &Home) -> Vec<String> {
    let codes = home.findings(&["mod", "--data", "game"]).into_iter().map(|(code, _)| code);
    let words =
        ["collision", "hull", "sheet", "image", "model", "marker", "file", "size", "transparency", "askew", "trail"];
    codes.filter(|code| words.iter().any(|word| code.contains(word))).collect()
}

/// The middle of the red pixels of one 32-pixel frame of a 4×4 sheet, from the frame's centre and with y up.
fn nose_in(sheet: &RgbaImage, frame: u32) -> [f64; 2] {
    let is_red = |&(x, y): &(u32, u32)| {
        let [red, green, _, alpha] = sheet.get_pixel(frame % 4 * 32 + x, frame / 4 * 32 + y).0;
        alpha > 128 && red / 2 > green
    };
    let red: Vec<(u32, u32)> = (0..32 * 32).map(|index| (index % 32, index / 32)).filter(is_red).collect();
    let mean = |axis: fn(&(u32, u32)) -> u32| f64::from(red.iter().map(axis).sum::<u32>()) / red.len() as f64 - 15.5;
    [mean(|place| place.0), -mean(|place| place.1)]
}

fn sheet(home: &Home, suffix: &str) -> RgbaImage {
    image::open(home.path(&format!("mod/gfx/ship/kite/kite{suffix}.png"))).unwrap().into_rgba8()
}

#[test]
fn a_picture_becomes_a_tilted_sheet_with_paired_guns_and_goes_on_sale() {
    let home = with_old_game();
    new(&home, "dart.png", "sloop", &["--size", "32"]).exits(0).says("sold beside the Sloop at Port (Sol).");
    assert_eq!(art_findings(&home), [""; 0]);
    assert!(read(home.path("mod/unidiff/kite_shops.xml")).contains("<tech name=\"Boats\">\n  <add>Kite</add>"));
    assert!(read(home.path("mod/events/kite_shops.lua")).contains("<trigger>load</trigger>"));
    assert!(!home.path("mod/tech.xml").exists());

    // A quarter turn on, the camera's 45° shortens the way to the nose by √2.
    let plain = sheet(&home, "");
    let ([ahead, _], [aside, up], [_, down]) = (nose_in(&plain, 0), nose_in(&plain, 4), nose_in(&plain, 12));
    assert!(ahead > 4.0 && aside.abs() < 0.5, "{ahead} {aside}");
    assert_near((up - down) / 2.0, ahead / 2_f64.sqrt(), 0.6, "the nose, facing up");
    assert!(plain.pixels().any(|pixel| (1..255).contains(&pixel[3])), "edges are antialiased");
    let is_fringe = |pixel: &Rgba<u8>| pixel[3] > 40 && pixel[0].max(pixel[1]) < 90;
    assert!(!plain.pixels().any(is_fringe), "edges have the hull's colour");
    let bluest =
        |image: &RgbaImage| (0..32).map(|x| image.get_pixel(x, 16)[2]).enumerate().max_by_key(|(_, blue)| *blue);
    assert!(bluest(&sheet(&home, "_engine")).is_some_and(|(x, blue)| x < 9 && blue > 100), "flames are astern");

    let [port, centre, starboard] = points(&home, "weapon")[..] else { panic!("three slots") };
    assert!(port[0] > 0.0 && port[1] > 0.0 && starboard == [port[0], -port[1]], "{port:?} {starboard:?}");
    assert!(centre[0] > port[0] && centre[1] == 0.0, "{centre:?}");
    let stats = |ship| home.run(&["stats", ship, "--json", "--data", "game", "--data", "mod"]).json();
    assert_eq!(stats("Kite"), stats("Sloop"));
}

#[test]
fn a_finished_sheet_is_kept_and_turned_to_start_facing_right() {
    let home = with_old_game();
    new(&home, "dart.png", "Sloop", &["--size", "32"]).exits(0);
    let original = sheet(&home, "");
    home.write("sheet.png", png(&original));
    new(&home, "sheet.png", "Sloop", &["--force"]).exits(0).says("a finished sheet of 4×4 frames");
    assert!(sheet(&home, "") == original);
    assert_eq!(art_findings(&home), [""; 0]);
    new(&home, "sheet.png", "Sloop", &["--force", "--nose", "up"]).exits(0);
    assert_eq!(nose_in(&sheet(&home, ""), 4), nose_in(&original, 0));
}

#[test]
fn a_model_stays_one_that_the_game_can_load_and_keeps_its_markers() {
    let home = with_game();
    let gun = |name, x: f64| json!({ "name": name, "translation": [x, 0, -1] });
    home.write("my ship.glb", glb(&[gun("Gun.001", -0.5), gun("Gun", 0.5)]));
    new(&home, "my ship.glb", "Skua Raider", &["--size", "40"]).exits(0).says("from the model's markers");
    home.run(&["check", "mod", "--data", "game", "--deny-warnings"]).exits(0);
    assert!(home.path("mod/collision/ship/kite.xml").exists() && !home.path("mod/gfx/ship").exists());
    let model: Value = serde_json::from_str(&read(home.path("mod/gfx/ship3d/kite/kite.gltf"))).unwrap();
    let mount = |index: &str| list(&model["nodes"]).iter().find(|node| node["extras"]["NAEV_weapon_mount"] == index);
    let [first, second] =
        ["0", "1"].map(|index| [0, 2].map(|axis| number(&mount(index).unwrap()["translation"][axis])));
    assert!(first[0] > 0.0);
    assert_near(first[1] / first[0], -1.0 / 0.5, 0.01, "the first mount's bearing");
    assert_near(second[0], -first[0], 1e-3, "the second mount");
    assert!(points(&home, "trail_generator").iter().all(|[x, _]| *x < -10.0));

    // A model would hide the sheets that replace it.
    new(&home, "my ship.glb", "Tern", &["--size", "24", "--grid", "4x4", "--sprites", "--force"]).exits(0);
    home.run(&["check", "mod", "--data", "game", "--deny-warnings"]).exits(0);
    assert!(home.files("mod/gfx/ship3d/kite").is_empty() && home.path("mod/collision/ship2d/kite.xml").exists());
    let [red, _, blue, alpha] =
        image::open(home.path("mod/gfx/ship/kite/kite.webp")).unwrap().into_rgba8().get_pixel(9, 12).0;
    assert!(alpha == 255 && blue > 2 * red, "the texture is drawn");
}

#[test]
fn nothing_is_replaced_unasked() {
    let home = with_old_game();
    home.write("mod/gfx/ship/kite/kite_comm.png", "mine");
    let before = home.files("mod");
    new(&home, "dart.png", "Sloop", &["--size", "16"]).exits(1).says("kite_comm.png is there already; `--force`");
    assert_eq!(home.files("mod"), before);
    new(&home, "dart.png", "Sloop", &["--size", "16", "--force"]).exits(0);
    new(&home, "dart.png", "Sloop", &[]).exits(1).says("already has a ship named `Kite`");
    let again = ["new", "Sloop", "--art", "dart.png", "--like", "Sloop", "--into", "mod", "--data", "game", "--force"];
    home.run(&again).exits(1).says("already a ship named `Sloop`");
}

#[test]
fn bad_art_is_named_for_what_it_is_and_nothing_is_written() {
    let home = with_old_game();
    let model = glb(&[]);
    let noise = RgbaImage::from_fn(20, 20, |x, y| Rgba([(x * 53 + y * 97) as u8, 0, 0, 255]));
    let with_buffer =
        |uri| json!({ "asset": { "version": "2.0" }, "buffers": [{ "uri": uri, "byteLength": 4 }] }).to_string();
    for (file, bytes, cause) in [
        ("cut.glb", model[..model.len() - 9].to_vec(), "cut short"),
        ("cut.png", png(&dart())[..80].to_vec(), "cannot decode the image"),
        ("empty.gltf", br#"{"asset":{"version":"2.0"}}"#.to_vec(), "no triangles"),
        ("lost.gltf", with_buffer("a%20b.bin").into(), "there is no `a b.bin`"),
        ("far.gltf", with_buffer("../x.bin").into(), "outside the model's folder"),
        ("clear.png", png(&RgbaImage::new(9, 9)), "transparent all over"),
        ("photo.png", png(&noise), "no transparent pixel"),
        ("ship.blend", b"BLENDER-v304".to_vec(), "File > Export"),
    ] {
        home.write(file, bytes);
        new(&home, file, "Sloop", &[]).exits(1).says(file).says(cause);
        assert!(!home.path("mod").exists(), "{file}");
    }
}

#[test]
fn a_write_that_fails_leaves_nothing_behind() {
    let home = with_old_game();
    home.write("mod/gfx/ship_polygon", "a file where a folder should be");
    new(&home, "dart.png", "Sloop", &["--size", "16"]).exits(1).says("ship_polygon");
    assert_eq!(walkdir::WalkDir::new(home.path("mod")).into_iter().count(), 3);
}

#[test]
fn art_is_made_again_from_the_artists_file_and_wrong_polygons_are_fixed_by_tracing() {
    let home = with_old_game();
    new(&home, "dart.png", "Sloop", &["--size", "32"]).exits(0);
    let (made, polygons) = (home.files("mod"), "mod/gfx/ship_polygon/kite.xml");
    home.write(polygons, "<polygons><polygon><x>0,1,1</x><y>0,0,1</y></polygon></polygons>");
    assert_eq!(art_findings(&home), ["collision-polygon"]);
    home.run(&["check", "mod", "--data", "game", "--fix"]).says("Fixed 0 findings");
    home.run(&["check", "mod", "--data", "game", "--accept", "collision-polygon"]).says("Fixed 1 finding");
    assert!(home.files("mod") == made);

    home.write("dart.png", png(&image::imageops::flip_vertical(&dart())));
    home.run(&["remake", "mod/ships/kite.xml", "--sheets", "--data", "game"]).exits(0);
    assert!(nose_in(&sheet(&home, ""), 0)[0] < -4.0);
    let now = home.files("mod");
    let changed = made.keys().filter(|file| made[*file] != now[*file]).map(|file| file.strip_prefix("gfx"));
    let expected = ["ship/kite/kite.png", "ship/kite/kite_engine.png", "ship_polygon/kite.xml"];
    assert_eq!(changed.flatten().collect::<Vec<_>>(), expected.map(PathBuf::from));
    home.run(&["remake", "Sloop", "--sheets", "--data", "game"]).exits(1).says("give it with `--art`");
}

#[test]
#[ignore = "needs Naev's data"]
fn ships_from_a_model_and_a_picture_check_clean_over_the_real_game() {
    let home = Home::new();
    home.write("dart.png", png(&dart())).write("dart.glb", glb(&[]));
    for (name, art) in [("Kite", "dart.glb"), ("Paper Kite", "dart.png")] {
        home.run(&["new", name, "--art", art, "--like", "Llama", "--into", "mod", "--data", NAEV])
            .exits(0)
            .says("shipyards");
    }
    home.run(&["check", "mod", "--data", NAEV, "--deny-warnings"]).exits(0);
    let llamas = read(format!("{NAEV}/tech.xml")).matches(">Llama<").count();
    let unidiff = read(home.path("mod/unidiff/kite_shops.xml"));
    let [kites, papers] = [">Kite<", ">Paper Kite<"].map(|item| unidiff.matches(item).count());
    assert!(llamas > 0 && kites == llamas && papers == llamas);
}

#[test]
#[ignore = "needs Naev's data"]
fn a_ship_like_a_built_in_one_checks_clean_beside_an_older_installed_game() {
    let home = Home::new();
    let run = |arguments: &[&str]| Run::from(home.command(arguments).env("SHAKEDOWN_NAEV", NAEV).output().unwrap());
    let art = fleet("gfx/ship/tern/tern.webp");
    run(&["new", "Kite", "--art", art.to_str().unwrap(), "--like", "Petrel", "--into", "kite"]).exits(0);
    run(&["check", "kite", "--deny-warnings"]).exits(0);
}
