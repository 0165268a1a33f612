//! What `check` finds in scripts, by reading them and by flying them. In each script, `--!` marks a line that must get
//! a finding, and is followed by its severity and code.

use crate::support::*;

/// A plugin with an outfit whose `<specific>` has `stats` and names `script`.
fn plugin(stats: &str, script: &str) -> Home {
    let home = with_game();
    let outfit = format!(
        "<outfit name='Part'><general><slot>utility</slot><size>small</size><mass>2</mass><price>1</price>\
        <description>A part.</description><gfx_store>shakedown</gfx_store></general><specific type='modification'>\n\
        {stats}\n<lua>outfits/part.lua</lua></specific></outfit>"
    );
    home.write("mod/plugin.toml", manifest(""))
        .write("mod/outfits/part.xml", outfit)
        .write("mod/outfits/part.lua", script);
    home
}

/// Each finding on the plugin, as its file's name, its line, its severity and its code.
fn findings(home: &Home) -> Vec<String> {
    let all = home.run(&["check", "mod", "--data", "game", "--json", "--allow", "stand-in-library"]).json();
    let brief = |one: &serde_json::Value| {
        let [file, severity, code] = ["file", "severity", "code"].map(|key| one[key].as_str().unwrap());
        format!("{}:{} {severity} {code}", file.rsplit(['/', '\\']).next().unwrap(), one["line"])
    };
    list(&all).iter().map(brief).collect()
}

fn marked(file: &str, script: &str) -> Vec<String> {
    let mark = |(line, number): (&str, u32)| Some(format!("{file}:{number} {}", line.split_once("--! ")?.1));
    script.lines().zip(1..).filter_map(mark).collect()
}

#[track_caller]
fn check(script: &str) {
    assert_eq!(findings(&plugin("", script)), marked("part.lua", script), "{script}");
}

#[test]
fn a_global_that_nothing_defines_is_found_even_where_no_flight_goes() {
    check(
        "local COOLDOWN = 10
        function buy()
           mem.timer = COOLDWN --! error undefined-global
           mem.boost = tuning.boost --! error undefined-global
           mem.other = anything --! warning undefined-global
           if VERBOSE then print(VERBOSE.level) end --! warning undefined-global
           later() --! error undefined-global
           return shared, _('text'), bit.band(1, 3), vec2.new(), COOLDOWN
        end
        local function later() shared = 1 end",
    );
}

#[test]
fn a_module_and_its_user_share_their_globals() {
    let module = "local before = init\nfunction helper() return setting + stray end --! error undefined-global";
    let home = plugin("", "require 'outfits.lib.mine' setting = 1 function buy() helper() end");
    home.write("mod/outfits/lib/mine.lua", module);
    assert_eq!(findings(&home), marked("mine.lua", module));
}

#[test]
fn near_misses_of_hooks_calls_and_stats_are_found_and_other_names_are_let_be() {
    check(
        "not_active = true --! warning unknown-hook
        function onToggle() end --! warning unknown-hook
        local function onhit() end --! warning unknown-hook
        function updates() end
        local own = { sheild = function() end }
        function onscan(ship, slot)
           if mem.never then
              updates() own:sheild()
              ship:setHeath(1) --! error unknown-call
              slot:progres(1) --! error unknown-call
              rnd.unifrom(1, 2) --! error unknown-call
              mem.target:efectAdd('A') --! warning unknown-call
              slot:set('shield_regen_mods', 5) --! error unknown-stat
              ship:shippropSet{ speed_mod = 1, armor = 2 } --! error unknown-stat
              ship:somethingOfALaterGame() --! warning unknown-call
              mem.n = math.flor(1.5) --! error unknown-call
              if ship.optional then ship:optional() end
              function pilot.own() end ship:own() mem.place:set(1, 2)
           end
        end",
    );
}

#[test]
fn a_mistake_that_is_both_read_and_run_is_reported_once() {
    check("function init(p, po)\n po:set('sheild', 1) --! error unknown-stat\n p:sheild() --! error unknown-call\nend");
}

#[test]
fn a_dropped_call_is_found_in_scripts_missions_and_xml_and_its_fix_changes_only_the_name() {
    let home = plugin("", "local unpack = table.unpack or unpack\nfunction buy() return unpack {} end");
    let mission = "\u{feff}-- é\r\nlocal a = faction.playerStanding('A') --! error wrong-era\r\n\
        local b = mem.f:playerStanding() --! warning wrong-era\r\n\
        if player.outfitNum then player.outfitNum('Part') else player.numOutfit('Part') end\r\n";
    let outfit = read(home.path("mod/outfits/part.xml"));
    let outfit =
        edited(&outfit, "</general>", "<cond>1 &lt; faction.playerStanding('A')</cond><condstr>a</condstr></general>");
    home.write("mod/missions/a.lua", mission).write("mod/outfits/part.xml", &outfit);
    assert_eq!(findings(&home), [marked("a.lua", mission), vec!["part.xml:1 error wrong-era".to_owned()]].concat());
    home.run(&["check", "mod", "--data", "game", "--fix"]).exits(0);
    let mended = |text: &str| text.replace("faction.playerStanding", "faction.reputationGlobal");
    assert_eq!(read(home.path("mod/missions/a.lua")), mended(mission));
    assert_eq!(read(home.path("mod/outfits/part.xml")), mended(&outfit));
}

#[test]
fn every_hook_is_run() {
    let hooks = "onload descextra onadd onoutfitchange init update ontoggle onshootany onhit onanyimpact outofenergy \
        cooldown keydoubletap keyrelease onstealth onscan onscanned board land takeoff jumpin ondeath cleanup onremove";
    check(&String::from_iter(
        hooks.split(' ').map(|hook| format!("function {hook}() error 'no' end --! error script-error\n")),
    ));

    let home = plugin("", "function update(p) p:effectAdd 'Glow' end");
    let failing = |hooks: &str| {
        String::from_iter(
            hooks.split(' ').map(|hook| format!("function {hook}() error 'no' end --! error script-error\n")),
        )
    };
    let (of_effect, of_ship) = (failing("add extend remove"), failing("descextra update explode_init explode_update"));
    let effect = "<effect name='Glow'><description>A</description><duration>5</duration>\
        <icon>gfx/outfit/store/shakedown</icon><buff/><overwrite>glow</overwrite><lua>effects/glow.lua</lua></effect>";
    home.write("mod/effects/glow.xml", effect).write("mod/effects/glow.lua", &of_effect);
    home.write("mod/ships/heir.xml", "<ship name='Heir' inherits='Skua'><lua>heir.lua</lua></ship>");
    home.write("mod/ships/lua/heir.lua", &of_ship);
    let in_lua = Vec::from_iter(findings(&home).into_iter().filter(|finding| finding.contains(".lua")));
    assert_eq!(in_lua, [marked("glow.lua", &of_effect), marked("heir.lua", &of_ship)].concat());
}

#[test]
fn an_error_that_waits_for_the_switch_to_run_out_stops_the_packing() {
    let script = "function ontoggle(p, po, on) mem.left = 3 po:state('on') return true end
        function update(p, po, dt)
           mem.left = (mem.left or 99) - dt
           if mem.left < 0 then mem.rest = mem.rest + 1 end --! error script-error
        end";
    check(script);
    plugin("", script).run(&["pack", "mod", "--data", "game", "-o", "out.zip"]).exits(1).says("part.lua:4");
}

#[test]
fn shop_text_must_do_without_a_pilot() {
    check("function descextra(p)\n return 'For ' .. p:mass() .. ' t' --! error script-error\nend");
    check("function descextra(p, o, po) return o:name() .. (p and p:mass() or '') .. (po and po:id() or '') end");
}

#[test]
fn stats_that_never_count_or_count_twice_are_reported() {
    const NEVER: &[&str] = &["part.xml:3 warning stats-never-count"];
    const TWICE: &[&str] = &["part.xml:2 warning stat-counts-twice"];
    for (script, expected) in [
        ("function init() mem.hits = 0 end", NEVER),
        ("function ontoggle(p, po) po:state 'cooldown' return true end", NEVER),
        ("function buy() mem.slot:state(mem.next) end", &[]),
        ("function ontoggle(p, po) po:state 'on' return true end", &[]),
        ("notactive = true", &[]),
        ("notactive = true function ontoggle() end", &["part.xml:3 warning conflicting-values"]),
        ("notactive = true function init(p, po) po:set('shield', 40) end", TWICE),
        ("notactive = true function init(p, po) po:set('shield', 5) end", &[]),
        ("notactive = true function init(p) p:intrinsicSet('shield', 40) end", TWICE),
        ("function ontoggle(p, po) po:state 'on' po:set('shield', 40) return true end", TWICE),
        ("notactive = true function onhit(p, po) po:set('shield', 40) end", &["part.xml:2 note stat-counts-twice"]),
        ("require('outfits.lib.multicore').init { { 'shield', 5, 5 } }", TWICE),
        ("notactive = true function onhit(p) p:effectAdd 'Ward' end", &["part.xml:2 note stat-counts-twice"]),
    ] {
        let home = plugin("<shield>40</shield>", script);
        let effect = "<effect name='Ward'><description>A</description><duration>5</duration>\
            <icon>gfx/outfit/store/shakedown</icon><buff/><stats><shield>40</shield></stats></effect>";
        assert_eq!(findings(home.write("mod/effects/ward.xml", effect)), expected, "{script}");
    }
}

#[test]
fn luajits_syntax_and_library_give_the_figures_that_arithmetic_does() {
    let script = "notactive = true
        function init(p, po)
           local sum = 0
           for i = 1, 4 do if i % 2 == 0 then goto skip end sum = sum + i ::skip:: end
           po:set('cargo', sum + bit.band(12, 10) + math.log(8, 2))
        end";
    let home = plugin("", script);
    assert_eq!(findings(&home), [""; 0]);
    let hold = |more: &[&str]| {
        number(
            &home.json(&[&["stats", "Tern", "--data", "game", "--data", "mod", "--json"], more].concat())["cargo_capacity"],
        )
    };
    assert_eq!(hold(&["--fit", "Part"]) - hold(&[]), (1.0 + 3.0) + 8.0 + 3.0);
}

#[test]
fn a_field_of_the_scripts_own_hides_no_dropped_call_and_a_guard_makes_one_a_warning() {
    check(
        "local own = { disable = 1 }
        function own.numOutfit(name) return player.numOutfit(name) end --! error wrong-era
        function buy()
           mem.temp = player.pilot():temp() --! warning wrong-era
           if mem.disable then mem.p:disable() end --! warning wrong-era
           local allow = player.allowLand --! error wrong-era
           pcall(function() player.addOutfit('A') end) --! warning wrong-era
           if type(prints) == 'function' then prints(allow) end --! warning undefined-global
        end",
    );
}

#[test]
fn a_module_that_is_required_in_another_way_may_define_a_global() {
    for require in ["local name = 'outfits.m' require(name)", "require [[outfits.m]]", "pcall(require, 'outfits.m')"] {
        let home = plugin("", &format!("{require} function init() helper() end"));
        let all = findings(home.write("mod/outfits/m.lua", "function helper() end"));
        assert!(all.iter().all(|finding| !finding.contains("error")), "{require}: {all:?}");
    }
}

#[test]
fn without_the_game_packing_is_stopped_by_a_scripts_own_errors_alone() {
    let pack = |script: &str| plugin("", script).run(&["pack", "mod", "-o", "out.zip"]);
    pack("local pir function onload() pir = require 'common.pirate' end function onhit() pir.isPirate() end").exits(0);
    pack("local fmt = require 'format' function onhit() mem.n = mem.n + 1 end").exits(1).says("part.lua:1");
}

#[test]
fn a_lacking_call_excuses_an_error_only_if_it_stopped_the_script_from_starting() {
    let with_lack_in = |hook: &str| {
        findings(&plugin("", &format!("function {hook}(p) p:weapset() end\nfunction onhit() mem.n = mem.n + 1 end")))
    };
    assert_eq!(with_lack_in("init")[1], "part.lua:2 note script-error");
    assert_eq!(with_lack_in("update")[1], "part.lua:2 warning script-error");
}

#[test]
fn the_flight_has_a_spell_with_no_target_and_runs_init_again_after_a_landing() {
    check("function ontoggle(p) p:target():addHealth(-1) end --! error script-error");
    check("function init() mem.s = {} end function land() mem.s = nil end function takeoff() mem.s.n = 0 end");
    check("function init() mem.s = {} end function cleanup() mem.s = nil end function onremove() mem.s.n = 0 end");
    check(
        "function init() assert(not mem.on) end function ontoggle(p, po, on) mem.on = on po:state(on and 'on' or 'off') end",
    );
}

#[test]
fn what_only_draws_still_answers_with_numbers() {
    check(
        "function update(p)
           local red = colour.new('Red'):rgb()
           mem.n = math.max(camera.getZoom(), red, p:pos():dist(camera.pos()), audio.new('a'):getDuration())
        end",
    );
}

#[test]
fn an_outfit_that_fits_no_ship_is_tried_in_a_slot_of_its_own_size() {
    let home = plugin("", "function init(p, po) assert(po:slot().size == 'Small') end");
    home.write(
        "mod/outfits/part.xml",
        edited(&read(home.path("mod/outfits/part.xml")), "<slot>", "<slot prop='mine'>"),
    );
    home.write("mod/slots/mine.xml", "<slot name='mine'><display>Mine</display><description>A</description></slot>");
    assert!(findings(&home).iter().all(|finding| !finding.contains(".lua")));
}

#[test]
fn going_through_a_long_list_or_emptying_a_table_is_within_a_scripts_time() {
    check(
        "local list, set = {}, {}
        function init()
           for i = 1, 2000 do list[i] = i end
           for i = 1, 200 do set['key' .. i] = i end
           while next(set) do set[next(set)] = nil end
        end
        function update() for _, item in pairs(list) do mem.last = item end end",
    );
}

#[test]
fn a_mission_can_be_checked_by_its_own_path() {
    let home = plugin("", "");
    home.write("mod/missions/a.lua", "player.numOutfit('A')");
    home.run(&["check", "mod/missions/a.lua"]).exits(1).says("has no `player.numOutfit`");
}

#[test]
fn the_camera_and_the_screen_give_as_many_numbers_as_in_the_game() {
    check(
        "function update(p)
           local x, y, zoom = camera.get()
           local _, _, scale = gfx.dim()
           mem.big = x + y + zoom * scale > colour.new('Red'):alpha()
        end",
    );
}

#[test]
fn a_test_guards_a_dropped_call_only_if_it_asks_the_game() {
    check(
        "local settings = { temp = true }
        function onscanned(p)
           if mem.never and settings.temp then p:temp() end --! error wrong-era
           if mem.never and p.setTemp then p:setTemp(1) end
        end",
    );
}

#[test]
fn a_pilots_call_on_a_slot_is_a_mistake() {
    check(
        "local function slow(p) mem.speed = p:shipstat('speed_mod') end --! error script-error
        function init(p, po) slow(po) end",
    );
}

#[test]
fn a_script_that_is_not_lua_is_reported_with_the_file_that_names_it() {
    let home = plugin("", "function init(p) if p then end");
    home.run(&["check", "mod/outfits/part.xml", "--data", "game"]).exits(1).says("lua-syntax");
}

#[test]
fn lua_is_checked_wherever_it_lies_in_a_plugin_and_however_it_is_named() {
    let (home, code) = (plugin("", ""), "return player.numOutfit('Pulse Cannon')");
    for path in ["mod/top.lua", "mod/lib/a.lua", "mod/missions/a.lua"] {
        home.write(path, code).run(&["check", path, "--data", "game"]).exits(1).says("wrong-era");
    }
    home.run(&["check", "mod/missions", "--data", "game"]).exits(1).says("wrong-era");
    let inside = home.command(&["check", "a.lua"]).current_dir(home.path("mod/missions")).output().unwrap();
    Run::from(inside).exits(1).says("wrong-era");
    home.write("notes/a.lua", code).run(&["check", "notes/a.lua"]).exits(1).says("from which Lua is read");
}

#[test]
fn the_condition_of_a_mission_is_compiled_and_one_in_a_comment_is_not() {
    let home = plugin("", "");
    let header = "<mission name='A'>\n<!-- <cond>an old idea</cond> -->\n<cond>1 &gt;</cond></mission>";
    home.write("mod/missions/a.lua", format!("--[[\n{header}\n--]]"));
    assert_eq!(findings(&home), ["a.lua:4 error lua-syntax"]);
}
