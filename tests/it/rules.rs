//! The rules of the latest eras: bolts that seek, constants, new stats, ranges, sounds, and how a game is packaged.

use std::{f32::consts::TAU, process::Command};

use glam::Vec2;
use serde_json::{Value, json};

use crate::support::{Home, assert_near, edited, fleet, list, manifest, number, read, with_game};

const SEEKER: &str = "<speed>600</speed><range>900</range><accel>300</accel><turn>200</turn><ai>seek</ai>";

/// A plugin with a Probe of 100 t, which has these `stats` and one gun of this `kind` with these `fields`.
fn probe(stats: &str, kind: &str, fields: &str) -> Home {
    let ship = format!(
        "<ship name='Probe'><base_type>Tern</base_type><gfx size='72' sx='8' sy='8'>tern</gfx><class>Fighter</class>
        <movement><accel>100</accel><speed>200</speed><turn>90</turn></movement>
        <characteristics><crew>1</crew><mass>100</mass><fuel>100</fuel></characteristics>
        <health><armour>500</armour><energy>100</energy><energy_regen>10</energy_regen></health>
        <slots><weapon size='small' x='0' y='0' h='0'>Gun</weapon></slots>
        <stats><engine_limit>1000</engine_limit>{stats}</stats></ship>"
    );
    let damage = if fields.contains("<damage>") { "" } else { "<damage><physical>5</physical></damage>" };
    let gun = format!(
        "<outfit name='Gun'><general><slot>weapon</slot><size>small</size></general>
        <specific type='{kind}'><delay>0.5</delay>{damage}{fields}</specific></outfit>"
    );
    let home = Home::new();
    home.write("mod/ships/probe.xml", ship).write("mod/outfits/gun.xml", gun);
    home
}

fn with_stats(stats: &str) -> Home {
    probe(stats, "bolt", "<speed>600</speed><range>900</range>")
}

fn with_constants(constants: &str) -> Home {
    let home = with_stats("");
    home.write("mod/constants/own.lua", format!("return function() return {{ {constants} }} end"));
    home
}

fn stats(home: &Home, era: &str) -> Value {
    home.json(&["stats", "Probe", "--data", "mod", "--era", era, "--json"])
}

fn fly(home: &Home, era: &str, mut case: Value) -> Value {
    case["ship"] = json!("Probe");
    home.write("case.json", json!([case]).to_string());
    home.json(&["simulate", "case.json", "--data", "mod", "--era", era])[0].take()
}

/// Fires for long enough to get three shots off at another Probe, and waits for them.
fn shoot(home: &Home, era: &str, target: [f64; 2]) -> Value {
    let drive = json!([{ "seconds": 1.2, "fire": true }, { "seconds": 3 }]);
    fly(home, era, json!({ "target": target, "target_ship": "Probe", "drive": drive }))
}

fn shots_and_hits(flight: &Value) -> [usize; 2] {
    ["shots", "hits"].map(|log| list(&flight[log]).len())
}

#[test]
fn a_guided_bolt_seeks_from_0_14_and_before_that_flies_straight() {
    let home = probe("", "bolt", SEEKER);
    for (era, target, hits) in
        [("0.14", [500.0, 0.0], 3), ("0.14", [400.0, 250.0], 3), ("0.13", [500.0, 0.0], 3), ("0.13", [400.0, 250.0], 0)]
    {
        assert_eq!(shots_and_hits(&shoot(&home, era, target)), [3, hits], "{era} at {target:?}");
    }
    assert_eq!(stats(&home, "0.14")["uncertain"], json!([]));
}

#[test]
fn a_bolt_with_a_motor_speeds_up_and_one_with_a_magazine_runs_out() {
    let home = probe(
        "",
        "bolt",
        "<speed>100</speed><accel>400</accel><duration>2</duration><amount>2</amount>\
        <reload_time>60</reload_time>",
    );
    let gun = &stats(&home, "0.14")["weapons"][0];
    assert_eq!([number(&gun["range"]), number(&gun["ammunition"])], [100.0 * 2.0 + 400.0 * 2.0 * 2.0 / 2.0, 2.0]);
    assert_eq!(shots_and_hits(&shoot(&home, "0.14", [900.0, 0.0])), [2, 2]);
}

#[test]
fn a_guided_bolt_waits_for_its_lock() {
    let flight = shoot(&probe("", "bolt", &format!("{SEEKER}<lockon>1</lockon>")), "0.14", [400.0, 0.0]);
    assert_eq!(shots_and_hits(&flight), [1, 1]);
    assert_near(number(&flight["shots"][0][0]), 1.0, 0.04, "the first shot");
}

#[test]
fn from_0_14_a_missile_fades_and_takes_weapon_speed() {
    let fields = "<speed>100</speed><duration>4</duration><duration_falloff>0</duration_falloff><amount>9</amount>";
    let home = probe("<weapon_speed>100</weapon_speed>", "launcher", fields);
    let speed = |era| number(&stats(&home, era)["weapons"][0]["shot_speed"]);
    assert_eq!(["0.13", "0.14"].map(speed), [100.0, 200.0]);
    let armour = shoot(&home, "0.14", [220.0, 0.0])["hits"][0][2].take();
    // It meets the target's hull about halfway through its 400 px.
    assert_near(500.0 - number(&armour), 2.5, 0.4, "the damage");
}

#[test]
fn a_weapons_knockback_is_momentum_in_0_14() {
    let damage = "<damage><physical>1</physical><knockback>200</knockback></damage>";
    let gained = |era, kind, fields| {
        let flight = shoot(&probe("", kind, &format!("{fields}{damage}")), era, [300.0, 0.0]);
        number(&list(&flight["hits"]).last().unwrap()[7])
    };
    let bolt = "<speed>600</speed><range>900</range>";
    assert_near(gained("0.14", "bolt", bolt), 3.0 * 200.0 / 100.0, 1e-9, "three bolts");
    assert_near(gained("0.14", "beam", "<duration>1</duration><range>900</range>"), 200.0 / 100.0, 0.05, "a beam");
    assert_eq!(gained("0.13", "bolt", bolt), 0.0);
}

#[test]
fn a_mounts_tracking_stat_acts_from_0_14() {
    let given = "<tur_tracking>100</tur_tracking><fwd_tracking>300</fwd_tracking>";
    let tracks = |(era, kind)| {
        let home = probe(given, kind, "<speed>600</speed><range>900</range><trackmax>8000</trackmax>");
        number(&stats(&home, era)["weapons"][0]["tracking"])
    };
    assert_eq!([("0.13", "turret bolt"), ("0.14", "turret bolt"), ("0.14", "bolt")].map(tracks), [8e3, 4e3, 2e3]);
}

#[test]
fn an_invincible_ship_loses_nothing() {
    let flight = shoot(&with_stats("<invincible>1</invincible>"), "0.13", [300.0, 0.0]);
    assert_eq!(list(&flight["shots"]).len(), 3);
    assert!(list(&flight["hits"]).iter().all(|hit| number(&hit[2]) == 500.0), "{flight}");
}

#[test]
fn time_speedup_is_action_speed_in_0_14_where_stopped_time_grounds_a_ship() {
    let home = with_game();
    let tern = edited(&read(fleet("ships/shakedown/tern.xml")), "<stats>", "<stats><time_speedup>10</time_speedup>");
    home.write("mod/ships/shakedown/tern.xml", tern).write("mod/plugin.toml", manifest(""));
    let said = |era| home.run(&["check", "mod", "--data", "game", "--era", era]).stdout;
    assert!(!said("0.13").contains("time_speedup"));
    assert!(said("0.14").contains("does not read `time_speedup`") && said("0.14").contains("action_speed"));

    let is_spaceworthy = |given| stats(&with_stats(given), "0.14")["spaceworthy"] == true;
    assert_eq!(
        ["<action_speed>-99</action_speed>", "<action_speed>-100</action_speed>"].map(is_spaceworthy),
        [true, false]
    );
}

#[test]
fn fuel_regen_is_a_figure_and_refills_what_a_script_took() {
    let home = with_stats("<fuel_regen>4</fuel_regen>");
    let ship = edited(&read(home.path("mod/ships/probe.xml")), "<class>", "<lua>drain.lua</lua><class>");
    let script = "update_dt = 0.1 function update(p) if not mem.fuel then p:setFuel(0) end mem.fuel = p:fuel() end";
    home.write("mod/ships/probe.xml", ship).write("mod/ships/lua/drain.lua", script);
    let flight = fly(&home, "0.14", json!({ "drive": [{ "seconds": 5.15 }] }));
    assert_eq!(flight["stats"]["fuel_regen"], 4);
    assert_near(number(&flight["mem"][0][1]["fuel"]), 4.0 * 5.0, 0.5, "the fuel");
}

#[test]
fn with_no_drag_a_ship_keeps_gaining_and_has_no_top_speed() {
    let home = with_constants("PHYSICS_SPEED_DAMP = 0");
    let flight = fly(&home, "0.14", json!({ "drive": [{ "seconds": 10, "thrust": true }], "sample": 5 }));
    // The game's integrator adds up to 2.5%.
    assert_near(number(&flight["trace"][2][3]), 1012.5, 12.6, "the speed");
    assert_eq!((&flight["stats"]["speed_max"], &flight["uncertain"]), (&Value::Null, &json!(false)));

    let run = |arguments: &[&str]| home.run(&[arguments, &["--data", "mod", "--era", "0.14"]].concat()).exits(0);
    for arguments in [&["stats", "Probe", "--explain"][..], &["compare", "Probe", "Probe"]] {
        let table = run(arguments).says("no limit").stdout;
        assert!(!table.contains("inf") && !table.contains("NaN"), "{table}");
    }
    let trials = run(&["trials", "Probe", "--json"]).says("no top speed").json();
    assert_eq!([&trials["time_to_top_speed"], &trials["stopping_distance"]], [&Value::Null; 2]);
    // A thrust of 100 at a quarter of a turn a second holds a circle of radius 100 / (π/2)².
    assert_near(
        number(&trials["turning_circle"]),
        2.0 * 100.0 / std::f64::consts::FRAC_PI_2.powi(2),
        3.0,
        "the circle",
    );
}

#[test]
fn a_constant_is_followed_or_else_reported() {
    let home =
        with_constants("PHYSICS_SPEED_DAMP = '2', SHIP_MIN_MASS = 3, TIMEDATE_HYPERSPACE_INCREMENTS = 500, OWN = 'a'");
    let run = home.run(&["stats", "Probe", "--data", "mod", "--era", "0.14", "--json"]);
    assert_eq!(["speed_max", "mass", "jump_delay"].map(|key| number(&run.json()[key])), [250.0, 300.0, 500.0]);
    assert!(!run.stderr.contains("own.lua"), "{}", run.stderr);

    for (constants, words) in [
        ("PHYSICS_SPEED_DAMP = -1", "is -1, and Shakedown uses 0"),
        ("CAMERA_ANGLE = 0", "is 0, and Shakedown uses 0.1"),
        ("PILOT_DISABLED_ARMOUR = true", "is not a number"),
        ("PHYSICS_SPEED_DUMP = 1", "did you mean `PHYSICS_SPEED_DAMP`"),
    ] {
        let home = with_constants(constants);
        home.run(&["check", "mod", "--era", "0.14"]).says(words).says("own.lua:1");
        home.run(&["stats", "Probe", "--data", "mod", "--era", "0.14"]).exits(0).says("own.lua:1");
    }
}

#[test]
fn the_ranges_follow_each_eras_formula() {
    let (plain, old) = (350.0 * 100f64.powf(1.0 / 1.8), 7500.0 * (0.3 + 10.0 / 30.0) / 1.25);
    let more = "<ew_hide>25</ew_hide><ew_stealth>100</ew_stealth>";
    for (era, given, expected) in [
        ("0.8", "<ew_hide>25</ew_hide>".to_owned(), [Some(old), Some(old / 1.15), None]),
        ("naikari", String::new(), [None; 3]),
        ("0.10", format!("{more}<ew_evade>50</ew_evade>"), [plain / 1.25, plain * 0.75 / 1.25 / 1.5, 1000.0].map(Some)),
        ("0.12", format!("{more}<ew_signature>-90</ew_signature>"), [1.25, 0.09375, 0.625].map(|it| Some(it * plain))),
        ("0.13", format!("{more}<ew_detected>-50</ew_detected>"), [0.625, 0.9375, 0.625].map(|it| Some(it * plain))),
        ("0.13", "<ew_hide>-99</ew_hide><ew_stealth_min>-40</ew_stealth_min>".to_owned(), [Some(600.0); 3]),
    ] {
        let figures = stats(&with_stats(&given), era);
        for (key, expected) in ["ew_detection", "ew_signature", "ew_stealth"].into_iter().zip(expected) {
            match expected {
                Some(range) => assert_near(number(&figures[key]), range, 1e-6, &format!("{key} in {era}")),
                None => assert_eq!(figures.get(key), Some(&Value::Null), "{key} in {era}"),
            }
        }
    }
    let home = with_stats(more);
    let table = |era| home.run(&["stats", "Probe", "--data", "mod", "--era", era, "--explain"]);
    table("0.13").says("Stealth range").says("87.5 × mass^(1/1.8)").says("ew_hide and ew_stealth, stacked");
    assert!(!table("0.8").stdout.contains("Stealth range"));
}

/// A game, and a plugin whose Tern hums. Each of `files` is made by ffmpeg as a tone of that many hertz.
fn humming(files: &[(&str, u32)]) -> Home {
    let home = with_game();
    let tern = edited(&read(fleet("ships/shakedown/tern.xml")), "shakedown/engine_light", "hum");
    home.write("mod/ships/shakedown/tern.xml", tern).write("mod/plugin.toml", manifest(""));
    for (extension, hertz) in files {
        let path = format!("mod/snd/sounds/hum.{extension}");
        let tone = format!("-y -v error -f lavfi -i sine={hertz}:d=1,volume=6");
        let made = Command::new("ffmpeg").args(tone.split(' ')).arg(home.write(&path, "").path(&path)).status();
        assert!(made.expect("ffmpeg is needed; `./dev test` installs it").success());
    }
    home
}

/// The loudest tone in a recording of the Tern, to the nearest 100 Hz.
fn recorded_pitch(home: &Home, era: &str) -> u32 {
    let record = format!("record Tern --data mod --era {era} --size 32x32 --fps 10 --seconds 1.2 -o a.webm");
    let run = home.run(&Vec::from_iter(record.split(' '))).exits(0);
    assert!(!run.stderr.contains("cannot play"), "{}", run.stderr);
    let mut ffmpeg = Command::new("ffmpeg");
    ffmpeg.arg("-i").arg(home.path("a.webm")).args("-ss 0.6 -t 0.2 -f f32le -ar 8000 -ac 1 -".split(' '));
    let bytes = ffmpeg.output().unwrap().stdout;
    let levels: Vec<f32> = bytes.as_chunks().0.iter().map(|level| f32::from_le_bytes(*level)).collect();
    let loudness = |hertz: &u32| {
        let turned = |(at, level): (usize, &f32)| Vec2::from_angle(TAU * *hertz as f32 * at as f32 / 8000.0) * *level;
        levels.iter().enumerate().map(turned).sum::<Vec2>().length() as u32
    };
    (1..40).map(|hundreds| 100 * hundreds).max_by_key(loudness).unwrap()
}

#[test]
fn each_format_of_sound_is_heard_in_a_recording_in_its_eras_order() {
    let home = humming(&[("opus", 300), ("ogg", 400), ("flac", 500), ("wav", 600), ("aac", 700), ("mp3", 800)]);
    assert_eq!(recorded_pitch(&home, "0.12"), 400);
    for (hertz, then_removed) in [(300, &["opus", "ogg"][..]), (500, &["flac", "wav"]), (700, &["aac"]), (800, &[])] {
        assert_eq!(recorded_pitch(&home, "0.14"), hertz);
        for extension in then_removed {
            std::fs::remove_file(home.path(&format!("mod/snd/sounds/hum.{extension}"))).unwrap();
        }
    }
}

#[test]
fn a_sound_in_a_format_that_its_era_does_not_try_is_reported() {
    for (extension, era, is_read) in
        [("flac", "0.13", true), ("opus", "0.12", false), ("mp3", "0.13", false), ("mp3", "0.14", true)]
    {
        let home = humming(&[]);
        home.write(&format!("mod/snd/sounds/hum.{extension}"), "");
        let said = home.run(&["check", "mod", "--data", "game", "--era", era]).stdout;
        assert!(!said.contains("unknown-sound"), "{said}");
        assert_eq!(said.contains(&format!("does not read `snd/sounds/hum.{extension}`")), !is_read, "{era}: {said}");
    }
}

#[test]
fn an_unpacked_app_image_opens_from_its_top_folder() {
    let home = Home::new();
    let data = "squashfs-root/usr/share/naev/dat";
    home.copy(fleet(""), data).write(&format!("{data}/VERSION"), "0.14.0").write("squashfs-root/AppRun", "");
    home.run(&["list", "--data", "squashfs-root"]).exits(0).says("dat/ships/shakedown/tern.xml").says("Naev 0.14");
    home.write("naev.AppImage", "").run(&["list", "--data", "naev.AppImage"]).says("--appimage-extract");
}

#[test]
fn data_that_holds_nothing_says_what_was_looked_for_and_a_plugin_of_outfits_does_not() {
    let home = with_stats("");
    home.write("notes/todo.txt", "").write("guns/outfits/gun.xml", read(home.path("mod/outfits/gun.xml")));
    home.run(&["list", "--data", "notes"]).says("notes holds no ships").says("`ships/`").says("usr/share/naev/dat");
    home.run(&["stats", "Probe", "--data", "mod/ships"]).says("it lies within mod");
    assert!(!home.run(&["list", "--data", "guns"]).exits(0).stderr.contains("looked for"));
}
