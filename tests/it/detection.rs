//! Telling the era, and finding plugins and art as that era does.

use crate::support::{Home, Run, fleet, manifest, number, reference};

const AUK: &str = "<ship name='Auk'><characteristics><mass>10</mass></characteristics></ship>";

#[track_caller]
fn assert_era(home: &Home, layers: &[&str], era: &str) -> Run {
    let arguments: Vec<&str> = ["list"].into_iter().chain(layers.iter().flat_map(|layer| ["--data", layer])).collect();
    home.run(&arguments).says(&format!("by the rules of {era} "))
}

/// A run with the folder `game` as the installed game.
fn installed(home: &Home, game: &str, arguments: &[&str]) -> Run {
    home.command(arguments).env("SHAKEDOWN_NAEV", home.path(game)).output().unwrap().into()
}

fn with_game(version: &str) -> Home {
    let home = Home::new();
    home.write("game/VERSION", version).write("game/ships/auk.xml", AUK);
    home
}

/// A game with no `VERSION`, whose one ship has a spelling of 0.13.
fn with_unnumbered_game() -> Home {
    let home = Home::new();
    home.write("game/ships/auk.xml", "<ship name='Auk'><licence>A</licence></ship>")
        .write("game/outfits/a.xml", "<outfit name='A'/>")
        .write("game/slots/a.xml", "<slot name='a'/>")
        .write("mod/ships/gull.xml", "<ship name='Gull'/>");
    home
}

#[test]
fn a_single_trails_file_means_0_9_unless_the_ships_have_radar() {
    let home = with_game("0.9.0-alpha.1+dev");
    home.write("game/trails.xml", "<Trail_types/>");
    assert_era(&home, &["game"], "Naev 0.9").says("VERSION");
    home.write("game/ships/auk.xml", "<ship name='Auk'><stats><rdr_range>1</rdr_range></stats></ship>");
    assert_era(&home, &["game"], "Naikari");
}

#[test]
fn the_version_beats_the_manifest_and_the_manifest_beats_the_files() {
    let home = with_unnumbered_game();
    home.write("mod/plugin.xml", r"<plugin name='Mod'><compatibility>^0\.1[12]\.</compatibility></plugin>");
    assert_era(&home, &["game", "mod"], "Naev 0.12").says("the manifest of Mod");
    home.write("game/VERSION", "0.10.4").write("mod/VERSION", "0.8.0");
    assert_era(&home, &["game", "mod"], "Naev 0.10").says("VERSION");
}

#[test]
fn the_files_that_a_total_conversion_hides_still_tell_the_era() {
    let home = with_unnumbered_game();
    home.write("mod/plugin.xml", "<plugin name='Mod'><total_conversion/></plugin>");
    assert_era(&home, &["game", "mod"], "Naev 0.13").says("<licence>");
}

#[test]
fn a_name_to_display_or_action_speed_means_0_14() {
    for (path, text, reason) in [
        ("ships/b.xml", "<ship name='B'><display>C</display></ship>", "`<display>`"),
        ("outfits/b.xml", "<outfit name='B'><general><display>C</display></general></outfit>", "`<display>`"),
        ("ships/b.xml", "<ship name='B'><stats><action_speed>5</action_speed></stats></ship>", "`action_speed`"),
    ] {
        let home = with_unnumbered_game();
        home.write("game/slots/b.xml", "<slot name='b'><display>B</display></slot>");
        assert_era(&home, &["game"], "Naev 0.13");
        home.write(&format!("game/{path}"), text);
        assert_era(&home, &["game"], "Naev 0.14").says(reason);
    }
}

#[test]
fn each_era_reads_its_own_manifest() {
    let home = with_game("0.12.6");
    home.write("mod/ships/heir.xml", "<ship name='Heir' inherits='Auk'/>")
        .write("mod/plugin.toml", manifest("blacklist = ['auk']"));
    let auk = |era: &[&str]| home.run(&[&["stats", "Auk", "--data", "game", "--data", "mod"], era].concat()).code;
    assert_eq!([auk(&[]), auk(&["--era", "0.13"])], [Some(0), Some(1)]);
    home.run(&["check", "--data", "game", "--data", "mod"]).says("Naev 0.12 reads only `plugin.xml`");

    home.write("mod/plugin.xml", r"<plugin name='Mod'><compatibility>^0\.12\.</compatibility></plugin>");
    assert_eq!(number(&installed(&home, "game", &["stats", "mod/ships/heir.xml", "--json"]).json()["mass"]), 10.0);
}

#[cfg(target_os = "linux")]
#[test]
fn a_game_that_loads_no_plugins_gets_none() {
    for (version, expected) in [("0.8.2", false), ("0.9.4", false), ("0.10.0", true)] {
        let home = with_game(version);
        home.write("share/naev/plugins/mine/ships/gull.xml", "<ship name='Gull'/>");
        assert_eq!(installed(&home, "game", &["list"]).stdout.contains("Gull"), expected, "{version}");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_flatpak_game_has_its_plugins_in_its_own_folder() {
    let home = Home::new();
    let game = ".local/share/flatpak/app/org.naev.Naev/current/active/files/share/naev/dat";
    home.write(&format!("{game}/VERSION"), "0.13.0")
        .write(".var/app/org.naev.Naev/data/naev/plugins/a/ships/auk.xml", AUK);
    installed(&home, game, &["list"]).says("Auk");
}

#[cfg(target_os = "linux")]
#[test]
fn a_ship_made_from_a_built_in_one_keeps_its_figures_over_an_old_installed_game() {
    let petrel = crate::support::read(fleet("ships/shakedown/petrel.xml"));
    for version in ["0.8.2", "0.11.5"] {
        let home = with_game(version);
        home.write("share/naev/plugins/kite/plugin.toml", "name = 'Kite'\nnaev_version = '>=0.13.0-0'")
            .write("share/naev/plugins/kite/ships/kite.xml", petrel.replace("name=\"Petrel\"", "name='Kite'"))
            .write("share/naev/plugins/kite/ships/auk.xml", AUK)
            .write("share/naev/plugins/kite/ships/shakedown/petrel.xml", &petrel);
        let expected = home.json(&["stats", "Petrel", "--json", "--era", "0.13"]);
        let kite = installed(&home, "game", &["stats", "Kite", "--json"]).json();
        assert_eq!(kite["speed_max"], expected["speed_max"], "{version}");
        installed(&home, "game", &["stats", "Auk"]).says(&format!("Naev {}", version.rsplit_once('.').unwrap().0));
    }
}

#[test]
#[ignore = "needs the reference files"]
fn reference_each_game_is_told_with_and_without_its_version() {
    for (root, era) in [("naev-0.9-alpha", "Naev 0.9"), ("naev-0.10.4", "Naev 0.10"), ("naikari", "Naikari")] {
        let home = Home::new();
        home.copy(reference(&format!("corpus/{root}")), "game");
        assert_era(&home, &["game"], era);
        let findings = home.findings(&["--data", "game"]);
        assert!(
            root == "naikari" || findings.iter().all(|(code, _)| code != "wrong-era" && code != "unknown-class"),
            "{root}"
        );
        if std::fs::remove_file(home.path("game/VERSION")).is_err() {
            home.write("game/VERSION", "0.11.0");
        }
        assert_era(&home, &["game"], era);
    }
}

#[test]
fn a_total_conversion_that_hides_the_only_sign_of_the_games_era_leaves_that_era() {
    let home = Home::new();
    home.write("game/slots/a.xml", "<slot name='a'/>").write("game/ships/a.xml", "<ship name='A'/>");
    home.write("game/outfits/a.xml", "<outfit name='A'><specific><lua_inline/></specific></outfit>");
    home.write("mod/plugin.toml", crate::support::manifest("total_conversion = true"))
        .write("mod/ships/b.xml", "<ship name='B'/>");
    assert_era(&home, &["game", "mod"], "Naev 0.13");
}

#[test]
fn a_sheets_polygon_is_looked_for_in_its_eras_folder() {
    let folders = ["gfx/ship_polygon", "collision/ship", "collision/ship2d"];
    for (version, expected) in
        [("0.10.4", [true, false, false]), ("0.13.0", [false, false, true]), ("0.14.0", [false; 3])]
    {
        let is_read = |folder| {
            let home = with_game(version);
            home.write("game/ships/auk.xml", "<ship name='Auk'><gfx>auk</gfx></ship>")
                .write("game/gfx/ship/auk/auk.webp", std::fs::read(fleet("gfx/ship/tern/tern.webp")).unwrap())
                .write(&format!("game/{folder}/auk.xml"), "<polygons/>");
            home.run(&["check", "--data", "game"]).stdout.contains("this file holds no polygon")
        };
        assert_eq!(folders.map(is_read), expected, "{version}");
    }
}

/// What `check` says of a ship with these `attributes` on its `<gfx>`, whose folder holds these `images`.
fn check_images(version: &str, attributes: &str, images: &[&str]) -> String {
    let home = with_game(version);
    home.write("game/ships/auk.xml", format!("<ship name='Auk'><gfx {attributes}>auk</gfx></ship>"));
    for image in images {
        home.write(&format!("game/gfx/ship/auk/{image}"), std::fs::read(fleet("gfx/ship/tern/tern.webp")).unwrap());
    }
    home.run(&["check", "--data", "game"]).stdout
}

#[test]
fn a_sheet_and_its_companions_need_the_extension_that_their_era_tries() {
    let images = ["auk.avif", "auk.webp", "auk_engine.png", "auk_comm.avif", "auk_comm.webp"];
    for (version, expected) in [
        ("0.8.2", &["auk.avif", "auk_comm.avif"][..]),
        ("0.12.6", &["auk_engine.png"]),
        ("0.13.0", &["auk_engine.png"]),
    ] {
        let said = check_images(version, "", &images);
        let is_unread = |image: &&str| said.contains(&format!("does not read `gfx/ship/auk/{image}`"));
        assert_eq!(images.into_iter().filter(is_unread).collect::<Vec<_>>(), expected, "{version}");
    }
}

#[test]
fn from_0_12_a_comm_image_may_be_named_by_its_path_from_the_root() {
    let is_found = |(version, path)| {
        !check_images(version, &format!("comm='{path}'"), &["auk.webp", "face.webp"]).contains("no comm image")
    };
    let [whole, partial] = ["gfx/ship/auk/face.webp", "ship/auk/face.webp"];
    assert_eq!([("0.11.5", whole), ("0.12.6", whole), ("0.12.6", partial)].map(is_found), [false, true, false]);
}

/// What `check` says of a ship with two weapons, whose model is a triangle with one marker as its child.
fn check_model(version: &str, gfx: &str, uri: &str, mode: u32) -> String {
    let model = serde_json::json!({
        "asset": { "version": "2.0" },
        "scenes": [{ "nodes": [0] }],
        "nodes": [{ "mesh": 0, "children": [1] }, { "extras": { "NAEV_weapon_mount": 0 } }],
        "meshes": [{ "primitives": [{ "attributes": { "POSITION": 0 }, "mode": mode }] }],
        "accessors": [
            { "bufferView": 0, "componentType": 5126, "count": 3, "type": "VEC3", "min": [0, 0, 0], "max": [1, 0, 1] },
        ],
        "bufferViews": [{ "buffer": 0, "byteLength": 36 }],
        "buffers": [{ "uri": uri, "byteLength": 36 }],
    });
    let ship = format!(
        "<ship name='Auk'><base_type>Auk</base_type><gfx size='40'>{gfx}</gfx><slots><weapon/><weapon/></slots></ship>"
    );
    let home = with_game(version);
    home.write("game/ships/auk.xml", ship)
        .write("game/gfx/ship3d/Auk/auk.gltf", model.to_string())
        .write("game/gfx/ship3d/Auk/a b.bin", triangle());
    home.run(&["check", "--data", "game"]).stdout
}

fn triangle() -> Vec<u8> {
    [0_f32, 0.0, 0.0, 1.0, 0.0, 0.0, 0.0, 0.0, 1.0].into_iter().flat_map(f32::to_le_bytes).collect()
}

#[test]
fn a_model_is_read_as_its_era_reads_it() {
    let embedded = format!("data:application/octet-stream;base64,{}", data_encoding::BASE64.encode(&triangle()));
    let (read, ignored) = ("has 1 mounts for 2", "ignores 1 marker");
    for (gfx, uri, mode, in_12, in_13) in [
        ("auk", "a b.bin", 4, read, ignored),
        ("auk.gltf", "a b.bin", 4, "adds `.gltf` itself", ignored),
        ("auk", "a%20b.bin", 4, read, "does not undo `%20`"),
        ("auk", &embedded, 4, read, "it embeds a buffer"),
        ("auk", "a b.bin", 5, "it has no triangles", ignored),
    ] {
        for (version, expected) in [("0.12.6", in_12), ("0.13.0", in_13)] {
            let said = check_model(version, gfx, uri, mode);
            assert!(said.contains(expected) && !(expected == read && said.contains("missing-file")), "{said}");
        }
    }
    assert!(check_model("0.11.5", "auk", "a b.bin", 4).contains("there is no image at"));
}
