//! Plugins over games: priority, overrides, blacklists, zips and inheritance.

use std::{fs::File, io::Write};

use crate::support::{Home, edited, list, manifest, number};

fn ship(name: &str, mass: u32) -> String {
    format!("<ship name='{name}'><characteristics><mass>{mass}</mass></characteristics></ship>")
}

/// A game with the ships Auk and Gull.
fn with_game() -> Home {
    let home = Home::new();
    home.write("game/VERSION", "0.12.6")
        .write("game/ships/auk.xml", ship("Auk", 10))
        .write("game/ships/gull.xml", ship("Gull", 20));
    home
}

fn data<'a>(layers: &[&'a str]) -> Vec<&'a str> {
    layers.iter().flat_map(|layer| ["--data", layer]).collect()
}

fn mass(home: &Home, name: &str, layers: &[&str]) -> f64 {
    number(&home.json(&[&["stats", name, "--json"], &data(layers)[..]].concat())["mass"])
}

fn names(home: &Home, layers: &[&str]) -> Vec<String> {
    let ships = home.json(&[&["list", "--json"], &data(layers)[..]].concat());
    list(&ships).iter().map(|ship| ship["name"].as_str().unwrap().to_owned()).collect()
}

#[test]
fn a_later_layer_wins_unless_an_earlier_has_a_lower_priority_number() {
    let home = with_game();
    home.write("a/ships/auk.xml", ship("Auk", 11)).write("b/ships/auk.xml", ship("Auk", 12));
    assert_eq!(mass(&home, "Auk", &["game", "a", "b"]), 12.0);
    home.write("a/plugin.xml", "<plugin name='A'><priority>1</priority></plugin>");
    assert_eq!(mass(&home, "Auk", &["game", "a", "b"]), 11.0);
}

#[test]
fn blacklists_and_total_conversions_hide_the_games_ships_but_for_the_whitelist() {
    let home = with_game();
    home.write("game/VERSION", "0.13.0").write("mod/ships/skua.xml", ship("Jaeger", 5));
    for (more, expected) in [
        ("", &["Auk", "Gull", "Jaeger"][..]),
        ("blacklist = ['^ships/a']", &["Gull", "Jaeger"]),
        ("total_conversion = true", &["Jaeger"]),
        ("total_conversion = true\nwhitelist = ['auk']", &["Auk", "Jaeger"]),
    ] {
        home.write("mod/plugin.toml", manifest(more));
        assert_eq!(names(&home, &["game", "mod"]), expected, "{more}");
    }
}

#[test]
fn a_plugin_whose_manifest_the_game_refuses_loads_as_if_that_set_nothing() {
    let home = with_game();
    home.write("game/VERSION", "0.13.0").write("mod/ships/skua.xml", ship("Jaeger", 5));
    let valid = manifest("total_conversion = true\ncompatible = false\nmountpoint = 'a'\ndisabled = true");
    home.write("mod/plugin.toml", &valid);
    assert_eq!(names(&home, &["game", "mod"]), ["Jaeger"]);
    assert!(!home.run(&["check", "mod/plugin.toml", "--data", "game"]).stdout.contains("manifest"));
    for (old, new) in [
        ("author = 'A'", ""),
        ("compatible", "compatibility"),
        ("'mod'", "'my-mod'"),
        ("'mod'", "'ERRORS'"),
        ("'1.0.0'", "'1.0'"),
        ("'B'", &format!("'{}'", "é".repeat(101))),
        ("'>=0.13'", "'new'"),
        ("disabled = true", "release_status = 'beta'"),
        ("disabled = true", "depends = ['a b']"),
    ] {
        home.write("mod/plugin.toml", edited(&valid, old, new));
        let listed = home.run(&["list", "--json", "--data", "game", "--data", "mod"]).json();
        assert_eq!(list(&listed).len(), 3, "{new}");
        home.run(&["check", "mod/plugin.toml", "--data", "game"]).says("ignores the whole manifest");
    }
}

#[test]
fn a_zipped_plugin_behaves_as_its_folder_does() {
    let home = with_game();
    let files = [
        ("plugin.xml", "<plugin name='Mod'><blacklist>gull</blacklist></plugin>".to_owned()),
        ("ships/auk.xml", ship("Auk", 30)),
        ("ships/new/tyst é.xml", ship("Tystie", 40)),
    ];
    for (name, wrapper) in [("flat.zip", ""), ("wrapped.zip", "mod-main/")] {
        let mut zip = zip::ZipWriter::new(File::create(home.path(name)).unwrap());
        for (path, text) in &files {
            home.write(&format!("mod/{path}"), text);
            zip.start_file(format!("{wrapper}{path}"), zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        zip.finish().unwrap();
    }
    for plugin in ["mod", "flat.zip", "wrapped.zip"] {
        assert_eq!(names(&home, &["game", plugin]), ["Auk", "Tystie"]);
        assert_eq!(mass(&home, "Auk", &["game", plugin]), 30.0);
        let (wrapped, others): (Vec<_>, Vec<_>) =
            home.findings(&data(&["game", plugin])).into_iter().partition(|(code, _)| code == "wrapped-zip");
        assert_eq!(wrapped.len(), usize::from(plugin == "wrapped.zip"));
        assert_eq!(others.len(), home.findings(&data(&["game", "mod"])).len());
    }
}

#[test]
fn a_checkout_takes_its_art_from_the_submodule() {
    let home = Home::new();
    home.write("naev/dat/ships/a.xml", "<ship name='A'><GFX>a</GFX></ship>");
    let lacks_art = || home.findings(&["--data", "naev"]).iter().any(|(code, _)| code == "missing-file");
    assert!(lacks_art());
    home.write(
        "naev/artwork/gfx/ship/a/a.webp",
        std::fs::read(crate::support::fleet("gfx/ship/tern/tern.webp")).unwrap(),
    );
    assert!(!lacks_art());
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_data_named_the_installed_game_and_the_users_plugins_are_found() {
    let home = with_game();
    home.write("share/naev/plugins/mine/ships/auk.xml", ship("Auk", 50));
    let mass = || {
        let output = home.command(&["stats", "Auk", "--json"]).env("SHAKEDOWN_NAEV", home.path("game")).output();
        number(&crate::support::Run::from(output.unwrap()).json()["mass"])
    };
    assert_eq!(mass(), 50.0);
    // Only 0.13 passes over a plugin that is disabled, or whose name starts with a dot.
    home.write("share/naev/plugins/.mine.disabled", "");
    assert_eq!(mass(), 50.0);
    home.write("share/naev/plugins/.hidden/ships/auk.xml", ship("Auk", 60));
    assert_eq!(mass(), 60.0);
    home.write("game/VERSION", "0.13.0");
    assert_eq!(mass(), 10.0);
    // From 0.9 the user's folder is a root too, beneath the plugins.
    home.write("share/naev/ships/auk.xml", ship("Auk", 70));
    for (version, expected) in [("0.8.2", 10.0), ("0.9.4", 70.0), ("0.12.6", 60.0), ("0.13.0", 70.0)] {
        home.write("game/VERSION", version);
        assert_eq!(mass(), expected, "{version}");
    }
}

#[test]
fn a_child_has_its_parents_figures_and_a_cycle_or_a_lost_parent_is_reported() {
    let home = with_game();
    home.write("game/ships/child.xml", "<ship name='Child' inherits='Gull'/>");
    assert_eq!(mass(&home, "Child", &["game"]), 20.0);
    home.write("game/ships/gull.xml", "<ship name='Gull' inherits='Child'/>");
    home.run(&["stats", "Child", "--data", "game"]).exits(1).says("makes a cycle");
    home.write("game/ships/child.xml", "<ship name='Child' inherits='Auks'/>");
    home.run(&["check", "--data", "game"]).exits(1).says("unknown-parent").says("did you mean `Auk`?");
}

#[test]
fn a_path_in_data_cannot_reach_a_file_outside_the_layers() {
    let home = with_game();
    home.write("secret.webp", std::fs::read(crate::support::fleet("gfx/ship/tern/tern.webp")).unwrap());
    home.write("game/ships/auk.xml", "<ship name='Auk'>\n<gfx_space>../../secret.webp</gfx_space></ship>");
    assert!(home.findings(&["--data", "game"]).contains(&("missing-file".to_owned(), 2)));
}

#[test]
fn one_bad_file_does_not_stop_the_others() {
    let home = with_game();
    home.write("game/ships/auk.xml", "<ship name='Auk'>\n<price>1</prize>");
    let run = home.run(&["list", "--json", "--data", "game"]).exits(1).says("auk.xml:2");
    assert_eq!(run.json()[0]["name"], "Gull");
    assert_eq!(mass(&home, "Gull", &["game"]), 20.0);
}

#[test]
#[cfg(feature = "engine")]
fn two_versions_of_one_ship_are_compared_and_simulated_each_as_its_own_file() {
    let home = with_game();
    let files = ["old/ships/auk.xml", "new/ships/auk.xml"];
    home.write(files[0], ship("Auk", 30)).write(files[1], ship("Auk", 40));
    home.write(
        "cases.json",
        serde_json::json!([{ "ship": "Auk" }, { "ship": files[0] }, { "ship": files[1] }]).to_string(),
    );
    for command in [&["compare", "Auk", files[0], files[1], "--json"][..], &["simulate", "cases.json"]] {
        let answers = home.json(&[command, &data(&["game"])].concat());
        let masses: Vec<f64> = list(&answers).iter().map(|answer| number(&answer["stats"]["mass"])).collect();
        assert_eq!(masses, [10.0, 30.0, 40.0]);
    }
}

#[test]
fn a_plugin_for_another_version_is_not_laid_over_the_installed_game() {
    let home = with_game();
    home.write("mod/ships/heir.xml", "<ship name='Heir' inherits='Gull'/>");
    for (range, expected) in [("^0.12", 20.0), (">=0.13", 0.0)] {
        home.write("mod/plugin.toml", format!("name = 'Mod'\nnaev_version = '{range}'"));
        let mut stats = home.command(&["stats", "mod/ships/heir.xml", "--json"]);
        let run = crate::support::Run::from(stats.env("SHAKEDOWN_NAEV", home.path("game")).output().unwrap());
        assert_eq!((number(&run.json()["mass"]), run.stderr.contains("is missing")), (expected, expected == 0.0));
    }
}

#[test]
#[cfg(target_os = "linux")]
fn what_was_tried_out_in_the_default_plugin_hides_no_folder_that_is_opened() {
    let home = Home::new();
    let petrel =
        edited(&crate::support::read(crate::support::fleet("ships/shakedown/petrel.xml")), "<mass>70", "<mass>170");
    let default = "share/naev/plugins/my-ships";
    home.write(
        &format!("{default}/plugin.toml"),
        manifest("priority = 1").replace("'mod'", "'mine'").replace("'Mod'", "'Mine'"),
    )
    .write(&format!("{default}/ships/shakedown/petrel.xml"), &petrel);
    let mass = |ship| number(&home.json(&["stats", ship, "--json"])["mass"]);
    let tried = mass("Petrel");

    home.run(&["new", "Kite", "--variant-of", "Petrel", "--into", "kite"]).exits(0);
    assert_eq!(crate::support::read(home.path("kite/ships/shakedown/petrel.xml")), petrel);
    home.write("kite/ships/shakedown/petrel.xml", edited(&petrel, "<mass>170", "<mass>171"))
        .write(&format!("{default}/ships/kite.xml"), ship("Kite", 5));
    assert_eq!([mass("kite/ships/kite.xml"), mass("Petrel")], [tried + 1.0, tried]);
}
