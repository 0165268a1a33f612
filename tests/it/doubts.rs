//! Figures that may differ in the game are marked as uncertain, and correct files draw no findings.

use std::{fs::File, io::Write};

use serde_json::json;

use crate::support::{Home, NAEV, Run, edited, fleet, list, manifest, number, read, with_game};

const FORMAT_SHIP: &str = include_str!("../fixtures/format-ship.xml");

/// Runs `command` on `mod` over `game`. An underscore in it stands for a space.
fn run(home: &Home, command: &str) -> Run {
    let words: Vec<String> = command.split(' ').map(|word| word.replace('_', " ")).collect();
    home.run(&words.iter().map(String::as_str).chain(["--data", "game", "--data", "mod"]).collect::<Vec<_>>())
}

/// A game, and a plugin with the Gizmo: one of the fleet's outfits with an edit.
fn with_gizmo(like: &str, old: &str, new: &str) -> Home {
    let text = edited(&read(fleet(&format!("outfits/shakedown/{like}.xml"))), old, new);
    let name = regex::Regex::new("<outfit name=\"[^\"]*\"").unwrap();
    let home = with_game();
    home.write("mod/plugin.toml", manifest(""))
        .write("mod/outfits/gizmo.xml", &*name.replace(&text, "<outfit name='Gizmo'"));
    home
}

fn with_script(script: &str) -> Home {
    let home = with_gizmo("trim_gyro", "</specific>", "<lua>outfits/gizmo.lua</lua></specific>");
    home.write("mod/outfits/gizmo.lua", script);
    home
}

fn codes(home: &Home, arguments: &[&str]) -> Vec<String> {
    home.findings(arguments).into_iter().map(|(code, _)| code).collect()
}

#[test]
fn what_a_second_init_changes_is_marked_in_text_json_and_csv() {
    let home = with_script("function init(p) p:intrinsicSet('cargo', 30) end");
    let cargo = number(&run(&home, "stats Petrel --json").json()["cargo_capacity"]) + 60.0;
    run(&home, "stats Petrel --fit Gizmo").exits(0).says(&format!("makes its cargo {cargo} t")).says("t *");
    assert_eq!(run(&home, "stats Petrel --fit Gizmo --json").json()["uncertain"], json!(["cargo_capacity"]));
    let csv = run(&home, "compare Petrel Petrel+Gizmo --csv").stdout;
    assert_eq!(
        Vec::from_iter(csv.lines().map(|row| row.rsplit(',').next().unwrap())),
        ["uncertain", "", "cargo_capacity"]
    );
}

#[test]
fn a_first_update_that_fails_marks_the_figures() {
    let stats = run(&with_script("function update() error('jammed') end"), "stats Petrel --fit Gizmo --json");
    assert!(list(&stats.exits(0).says("jammed").json()["uncertain"]).contains(&json!("speed")));
}

#[test]
fn an_heir_is_marked_in_an_era_with_no_inheritance() {
    let home = with_game();
    home.write("mod/ships/kite.xml", "<ship name='Kite' inherits='Pelican'/>");
    run(&home, "stats Kite --era 0.11").says("counts `inherits`, which Naev 0.11 does not read");
    assert_eq!(run(&home, "stats Kite --era 0.13").stderr, "");
}

#[test]
fn a_games_gun_deals_the_games_damage_on_a_ship_of_the_fleet() {
    let home = Home::new();
    let gun = edited(&read(fleet("outfits/shakedown/pulse_cannon.xml")), "Pulse Cannon", "Their Gun");
    home.write("game/VERSION", "0.12.0")
        .write("game/outfits/gun.xml", gun)
        .write("game/ships/a.xml", "<ship name='A'/>");
    home.write("game/damagetype/energy.xml", "<dtype name='energy'><shield>2</shield><armour>1</armour></dtype>");
    for (gun, factor) in [("Their Gun", 2.0), ("Pulse Cannon", 1.0)] {
        let mut command = home.command(&["stats", "Tern", "--fit", gun, "--json"]);
        let stats = Run::from(command.env("SHAKEDOWN_NAEV", home.path("game")).output().unwrap()).json();
        assert_eq!(number(&stats["shield_damage_per_second"]), factor * 9.0 / 0.36, "{gun}");
    }
}

#[test]
fn a_figure_that_a_second_init_would_change_is_marked() {
    let cargo = number(&run(&with_script(""), "stats Petrel --json").json()["cargo_capacity"]);
    let stacking = run(&with_script("function init(p) p:intrinsicSet('cargo', 3) end"), "stats Petrel --fit Gizmo");
    stacking.says(&format!("twice on a new ship, which makes its cargo {} t", cargo + 6.0));
    let replacing =
        run(&with_script("function init(p) p:intrinsicSet('cargo', 3, true) end"), "stats Petrel --fit Gizmo");
    assert_eq!(replacing.stderr, "");
}

#[test]
fn a_ship_that_leaks_fuel_is_grounded_in_naikari() {
    let home = with_gizmo("trim_gyro", "</specific>", "<fuel_regen>-1</fuel_regen></specific>");
    let flies =
        |era: &str| run(&home, &format!("stats Petrel --fit Gizmo --json --era {era}")).json()["spaceworthy"].clone();
    assert_eq!(flies("0.13"), true);
    run(&home, "stats Petrel --fit Gizmo --era naikari").says("its `fuel_regen` is below zero");
}

#[test]
fn a_figure_that_rests_on_a_negative_amount_is_marked() {
    let home = with_gizmo("pulse_cannon", "<energy>5", "<energy>-5");
    let stats = run(&home, "stats Tern --fit Gizmo --json").says("takes the negative `energy` of `Gizmo` as 0").json();
    assert!(list(&stats["uncertain"]).contains(&json!("energy_per_second")));
}

#[test]
fn a_missile_with_a_negative_accel_brakes_if_it_seeks_and_is_warned_of_if_not() {
    let home = with_gizmo("squib_rockets", "<accel>600", "<accel>-200");
    assert_eq!(codes(&home, &["mod", "--data", "game"]), ["conflicting-values"]);
    let range = || number(&run(&home, "stats Tern --fit Gizmo --json").json()["weapon_range"]);
    assert_eq!(range(), 220.0 * 1.8);
    home.write("mod/outfits/gizmo.xml", edited(&read(home.path("mod/outfits/gizmo.xml")), "unguided", "seek"));
    assert!((range() - 220.0 * 220.0 / (2.0 * 200.0)).abs() < 1e-9);
}

#[test]
fn naikari_writes_the_cpu_that_an_outfit_uses_as_a_positive_number() {
    let home = with_gizmo("pulse_cannon", "<cpu>-4", "<cpu>20");
    let free = |fit: &str| number(&run(&home, &format!("stats Tern --era naikari --json{fit}")).json()["cpu"]);
    assert_eq!(free("") - free(" --fit Gizmo"), 20.0);
    assert!(!run(&home, "check mod --era naikari --all").stdout.to_lowercase().contains("cpu"));
    run(&home, "check mod").says("wrong-sign");
}

#[test]
fn a_misfit_is_an_error_only_where_it_grounds_the_ship() {
    let home = with_game();
    let kite = edited(&read(fleet("ships/shakedown/petrel.xml")), "\"Petrel\"", "'Kite'");
    home.write("mod/plugin.toml", manifest("").replace("0.13", "0.10"))
        .write("mod/ships/kite.xml", edited(&kite, "Pulse Cannon", "Picket Turret"));
    for (era, severity) in [("0.13", "warning"), ("0.10", "error")] {
        let findings = run(&home, &format!("check mod --json --era {era}")).json();
        let misfit = list(&findings).iter().find(|finding| finding["code"] == "outfit-does-not-fit").unwrap();
        assert_eq!(misfit["severity"], severity);
    }
}

#[test]
fn a_buoy_raises_no_alarm_but_a_ship_with_no_engine_does() {
    let home = with_game();
    let hull = |more: &str| {
        format!(
            "<ship name='Buoy'><base_type>Tern</base_type><gfx size='72'>tern</gfx><class>Yacht</class><price>1</price>\
             <fabricator>A</fabricator><description>B</description><health><armour>9</armour></health>{more}\
             <characteristics><crew>1</crew><mass>600</mass>\
             <fuel_consumption>1</fuel_consumption></characteristics></ship>"
        )
    };
    let check = |more: &str| codes(home.write("mod/ships/buoy.xml", hull(more)), &["mod", "--data", "game"]);
    for sign in ["<flags><noplayer/></flags>", "<movement><accel>0</accel><turn>0</turn><speed>0</speed></movement>"] {
        assert_eq!(check(sign), [""; 0], "{sign}");
    }
    assert!(check("").contains(&"cannot-move".to_owned()));
}

#[test]
fn a_plugin_with_only_a_manifest_and_the_games_other_data_is_sound() {
    let home = Home::new();
    home.write("mod/plugin.toml", manifest("")).write("mod/unidiff/a.xml", "<unidiff name='a'/>");
    home.run(&["check", "mod"]).exits(0).says("0 errors, 0 warnings");
}

#[test]
fn what_only_an_absent_part_of_the_game_could_answer_is_no_mistake() {
    let home = with_script("local derelict = require 'common.derelict'");
    assert_eq!(codes(&home, &["mod"]), ["base-game-missing"]);

    let home = with_gizmo("pulse_cannon", "shakedown/cannon", "laser");
    home.write("mod/snd/sounds/own.ogg", "").write("mod/slots/hull.toml", "name = 'hull'");
    assert_eq!(codes(&home, &["mod", "--data", "game"]), ["unknown-sound"]);
    std::fs::remove_dir_all(home.path("game/snd/sounds")).unwrap();
    assert_eq!(codes(&home, &["mod", "--data", "game"]), [""; 0]);
}

#[test]
fn a_zip_whose_names_the_game_cannot_follow_is_an_error() {
    let home = with_game();
    for (name, system, is_found) in [
        ("./ships/kite.xml", zip::System::Unix, false),
        (r"ships\kite.xml", zip::System::Unix, false),
        (r"ships\kite.xml", zip::System::Dos, true),
    ] {
        let mut zip = zip::ZipWriter::new(File::create(home.path("mod.zip")).unwrap());
        zip.start_file(name, zip::write::SimpleFileOptions::default().system(system)).unwrap();
        zip.write_all(b"<ship name='Kite' inherits='Petrel'/>").unwrap();
        zip.finish().unwrap();
        assert_eq!(
            codes(&home, &["mod.zip", "--data", "game"]).contains(&"zip-entry-names".to_owned()),
            !is_found,
            "{name}"
        );
    }
}

#[test]
fn a_ship_for_a_later_game_gets_one_finding_with_the_way_to_switch() {
    let home = Home::new();
    home.write("game/slots.xml", "<Slots/>").write("mod/ships/nightjar.xml", FORMAT_SHIP);
    for version in ["0.8.2", "0.9.4", "0.10.4", "0.11.5"] {
        home.write("game/VERSION", version);
        let findings = run(&home, "check mod --json").exits(1).json();
        let [finding] = list(&findings) else { panic!("{version}: {findings:#}") };
        assert!(finding["message"].as_str().unwrap().starts_with("this is written for a later Naev"), "{finding}");
        assert!(finding["help"].as_str().unwrap().contains("`--era 0.1"), "{finding}");
    }
}

#[test]
fn a_figure_that_rests_on_a_name_which_the_era_skips_is_marked() {
    let home = Home::new();
    home.write("mod/ships/nightjar.xml", FORMAT_SHIP);
    let uncertain = |era| home.json(&["stats", "mod/ships/nightjar.xml", "--json", "--era", era])["uncertain"].clone();
    assert_eq!(uncertain("0.13"), json!(["thrust", "speed_max"]));
    assert!(list(&uncertain("0.8")).contains(&json!("mass")));
}

#[test]
#[ignore = "needs Naev's data"]
fn an_installed_0_8_2_changes_no_figure_of_the_fleet() {
    let home = Home::new();
    let figures = |game: &str| {
        let mut command = home.command(&["compare", "Petrel", "Cormorant", "Albatross", "--json"]);
        Run::from(command.env("SHAKEDOWN_NAEV", game).output().unwrap()).exits(0).json()
    };
    assert_eq!(figures(NAEV), figures(""));
}

#[cfg(feature = "engine")]
mod flights {
    use super::*;

    #[test]
    fn every_flight_tells_of_a_script_that_fails() {
        let home = with_script("function update()\n error('jammed') end");
        let answer = |command: &str| run(&home, command).exits(0).says("jammed").says("gizmo.lua:2").json();
        assert_eq!(list(&answer("trials Petrel --fit Gizmo --json")["uncertain"]).len(), 7);
        assert_eq!(answer("duel Petrel+Gizmo Tern --runs 1 --json")["uncertain"], true);
        assert_eq!(answer("record Petrel --fit Gizmo --size 64x64 -o a.png --json")["uncertain"], true);
        home.write("case.json", r#"[{ "ship": "Petrel", "outfits": ["Gizmo"], "drive": [{ "seconds": 1 }] }]"#);
        assert_eq!(answer("simulate case.json")[0]["uncertain"], true);
        assert_eq!(run(&home, "duel Petrel Skua --runs 1 --json").json()["uncertain"], false);
    }

    #[test]
    fn a_replay_that_ends_elsewhere_says_so() {
        let home = Home::new();
        home.write("demo.toml", "version = 1\nticks = 6\nend = [30, 40]\n[scene]\nship = 'Petrel'");
        home.run(&["record", "--demo", "demo.toml", "--size", "64x64", "-o", "a.png"]).exits(0).says("ends 50 px from");
    }

    #[test]
    fn a_bay_whose_fighter_is_missing_is_named() {
        let home = with_gizmo("tern_bay", "<ship>Tern<", "<ship>Lark<");
        run(&home, "duel Albatross+Gizmo Tern --runs 1")
            .says("the fighter `Lark` is missing")
            .says("The game may differ");
    }

    #[test]
    fn a_fit_that_cannot_take_off_is_named() {
        let home = with_gizmo("pulse_cannon", "<cpu>-4", "<cpu>-400");
        for command in ["duel Tern+Gizmo Tern+Pulse_Cannon --runs 1", "compare Tern+Gizmo Tern+Pulse_Cannon"] {
            let said =
                run(&home, command).exits(0).says("Tern+Gizmo cannot take off in the game: its outfits need more CPU");
            assert_eq!(said.stderr.matches("cannot take off").count(), 1);
        }
    }
}
