//! Tests of Lua through the commands: scripted cores, constants, and the findings of `check` on scripts.

use serde_json::Value;

use crate::support::{Home, list, number};

const ENGINE: &str = "{ {'accel', 100, 40}, {'turn', 90}, {'speed', 200, 100}, {'engine_limit', 600, 200} }";

fn outfit(name: &str, slot: &str, specific: &str) -> String {
    let general =
        "<size>small</size><mass>1</mass><price>1</price><description>A.</description><gfx_store>a</gfx_store>";
    format!(
        "<outfit name='{name}'>\n<general>{slot}{general}</general>\n\
         <specific type='modification'>\n{specific}\n</specific></outfit>"
    )
}

fn engine(specific: &str) -> String {
    outfit("Drive", "<slot prop='engines' prop_extra='engines_secondary'>structure</slot>", specific)
}

fn core(code: &str) -> String {
    engine(&format!("<lua_inline>\n{code}\n</lua_inline>"))
}

/// The plugin `mod` for 0.13, with a ship that has these slots and more in its file.
fn plugin(slots: &str, more: &str) -> Home {
    let home = Home::new();
    let hull = "<characteristics><mass>100</mass><cpu>10</cpu></characteristics><health><armour>9</armour></health>";
    home.write("mod/ships/probe.xml", format!("<ship name='Probe'>{hull}{more}\n<slots>{slots}</slots></ship>"));
    home.write("mod/plugin.toml", crate::support::manifest(""));
    home
}

fn with_engines(count: usize, name: &str) -> Home {
    let first = format!("<structure size='small' prop='engines' {name}>Drive</structure>");
    let second = "<structure size='small' prop='engines_secondary' name='engines_secondary'>Drive</structure>";
    plugin(&(first + &second.repeat(count - 1)), "")
}

fn movement(home: &Home) -> [f64; 3] {
    let stats = home.json(&["stats", "Probe", "--data", "mod", "--json"]);
    ["thrust", "speed", "engine_limit"].map(|figure| number(&stats[figure]))
}

fn codes(home: &Home) -> Vec<String> {
    home.findings(&["mod"]).into_iter().map(|(code, _)| code).collect()
}

/// The findings of `check` in one file, as their codes and lines.
fn findings_in(home: &Home, path: &str, file: &str) -> Vec<(String, u64)> {
    let all = home.run(&["check", path, "--json"]).json();
    let own = list(&all).iter().filter(|one| one["file"].as_str().unwrap().ends_with(file));
    own.map(|one: &Value| (one["code"].as_str().unwrap().to_owned(), one["line"].as_u64().unwrap())).collect()
}

#[test]
fn a_core_gives_its_figures_however_its_lua_is_written() {
    let home = with_engines(1, "name='engines'");
    home.write("mod/outfits/drive.lua", format!("require('outfits.lib.multicore').init({ENGINE})"));
    for drive in [
        core(&format!("require('outfits/lib/multicore').init({ENGINE})")),
        core(&format!("--[=[ {{'accel', 900}}, ]=] require 'outfits.lib.multicore'.init{ENGINE}")),
        core(&format!("require('outfits.lib.multicore').init({})", ENGINE.replace("600", "20 * 30"))),
        engine("<lua>outfits/drive.lua</lua>"),
    ] {
        home.write("mod/outfits/drive.xml", &drive);
        assert_eq!(movement(&home), [100.0, 200.0, 600.0], "{drive}");
    }
    let run = home.run(&["stats", "Probe", "--data", "mod", "--explain"]).says("a stand-in runs").says("drive.lua:1");
    assert!(!run.stdout.contains('*'), "{}", run.stdout);
}

#[test]
fn paired_cores_average_their_movement_and_plain_engines_add_it() {
    let home = with_engines(2, "name='engines'");
    home.write("mod/outfits/drive.xml", core(&format!("require('outfits.lib.multicore').init({ENGINE})")));
    // The first carries three quarters.
    assert_eq!(movement(&home), [85.0, 175.0, 800.0]);
    home.write("mod/outfits/drive.xml", engine("<accel>100</accel><speed>200</speed><engine_limit>500</engine_limit>"));
    assert_eq!(movement(&home), [200.0, 400.0, 1000.0]);
}

#[test]
fn paired_cores_with_no_slot_named_engines_cannot_move() {
    let home = with_engines(2, "");
    home.write("mod/outfits/drive.xml", core(&format!("require('outfits.lib.multicore').init({ENGINE})")));
    assert_eq!(movement(&home), [0.0; 3]);
    home.run(&["check", "mod"]).says("cannot-move").says("name=\"engines\"");
}

#[test]
fn an_engine_that_takes_no_partner_empties_the_second_slot() {
    let home = with_engines(2, "name='engines'");
    let code = format!("require('outfits.lib.multicore').init({ENGINE}) require 'outfits.lib.alone'");
    home.write("mod/outfits/drive.xml", core(&code));
    assert_eq!(movement(&home), [100.0, 200.0, 600.0]);
    home.run(&["stats", "Probe", "--data", "mod"]).says("takes `Drive` out of structure 2");
}

#[test]
fn the_games_own_library_runs_when_it_is_there() {
    let home = with_engines(1, "name='engines'");
    home.write("mod/outfits/drive.xml", core("require('outfits.lib.multicore').init(7)"));
    let library = "return { init = function(n) function init(p, po) po:set('accel', doubled(n)) end end }";
    home.write("dat/VERSION", "0.13.0").write("dat/outfits/lib/multicore.lua", library);
    home.write("dat/common.lua", "function doubled(n) return 2 * n end");
    let run = home.run(&["stats", "Probe", "--data", "dat", "--data", "mod", "--json"]);
    assert_eq!((number(&run.json()["thrust"]), run.stderr.as_str()), (14.0, ""));
}

#[test]
fn constants_come_from_plugins_with_the_games_script_or_without() {
    let home = plugin("", "<movement><accel>100</accel><speed>200</speed></movement>");
    let top_speed = || number(&home.json(&["stats", "Probe", "--data", "mod", "--json"])["speed_max"]);
    home.write("mod/constants/a.lua", "return function() return { PHYSICS_SPEED_DAMP = 1, priority = 2 } end");
    home.write("mod/constants/b.lua", "return function() return { PHYSICS_SPEED_DAMP = 2 } end");
    assert_eq!(top_speed(), 200.0 + 100.0 / 1.0);
    let last_wins = "local all = {} for _, name in ipairs(file.enumerate('constants')) do
        tmerge(all, require('constants.' .. name:gsub('.lua', ''))()) end return all";
    home.write("mod/constants.lua", last_wins);
    assert_eq!(top_speed(), 200.0 + 100.0 / 2.0);
}

#[test]
fn a_script_that_changes_nothing_silences_no_check() {
    let home = plugin(
        "<utility size='small'>Hog</utility>",
        "<lua>boom.lua</lua><stats><engine_limit>50</engine_limit></stats>",
    );
    home.write("mod/outfits/hog.xml", outfit("Hog", "<slot>utility</slot><cpu>-500</cpu>", "<armour>1</armour>"));
    home.write("mod/ships/lua/boom.lua", "function explode_init(p) end");
    let codes = codes(&home);
    assert!(
        ["cpu-overdrawn", "over-engine-limit"].iter().all(|code| codes.iter().any(|found| found == code)),
        "{codes:?}"
    );
}

#[test]
fn check_runs_a_script_that_no_ship_carries_and_compiles_one_that_nothing_names() {
    let home = plugin("", "");
    home.write("mod/outfits/lamp.xml", outfit("Lamp", "<slot>utility</slot>", "<lua>outfits/lamp.lua</lua>"));
    home.write("mod/outfits/lamp.lua", "local lib = require 'lamps'\nfunction init(p, po)\n lib.light(po)\nend");
    home.write("mod/scripts/lamps.lua", "return { light = function(po)\n po:state('lit')\nend }");
    home.write("mod/scripts/unused.lua", "local a = 1\nlocal b = = 2");
    for path in ["mod", "mod/outfits/lamp.lua"] {
        assert_eq!(findings_in(&home, path, "lamps.lua"), [("script-error".to_owned(), 2)], "{path}");
    }
    assert_eq!(findings_in(&home, "mod", "unused.lua"), [("lua-syntax".to_owned(), 2)]);
    home.run(&["check", "mod"]).exits(1).says("scripts/lamps.lua:2 in `light`, from outfits/lamp.lua:3");
}

#[test]
fn inline_lua_is_blamed_on_its_line_of_the_xml() {
    let home = plugin("", "");
    for (code, expected) in [
        ("local a = 1\nlocal b = = 2", "lua-syntax"),
        ("local a = 1\nerror('no')", "script-error"),
        ("require('outfits.lib.multicore').init({\n{'acel', 1} })", "unknown-stat"),
    ] {
        home.write("mod/outfits/drive.xml", core(code));
        assert!(findings_in(&home, "mod", "drive.xml").contains(&(expected.to_owned(), 6)), "{code}");
    }
}
