//! Tests of scripts on a ship at rest. Each expected figure is worked out beside its script.

use super::*;
use crate::{
    data::naev::Era::{V0_9, V0_12, V0_13, V0_14},
    model::prelude::*,
    testing,
};

const HULL: &str = "<characteristics><mass>100</mass></characteristics><health><armour>50</armour></health>\
    <movement><accel>100</accel><turn>90</turn><speed>200</speed></movement><stats><speed_mod>10</speed_mod></stats>";

/// A ship with two of a part that gives 20% more speed and has `script`, and with any `more` files.
fn fitted_with(era: Era, script: &str, more: &[(&str, &str)]) -> Fitted {
    let slots = "<slots><utility size='small' name='fore'>Part</utility><utility size='small'>Part</utility></slots>";
    let lua = if more.iter().any(|(path, _)| *path == "ships/lua/hull.lua") { "<lua>hull.lua</lua>" } else { "" };
    let ship = format!("<ship name='Probe'>{HULL}{slots}{lua}</ship>");
    let part = "<outfit name='Part'><general><slot>utility</slot></general>\
        <specific type='modification'><speed_mod>20</speed_mod><lua>outfits/part.lua</lua></specific></outfit>";
    let files = [("ships/probe.xml", &*ship), ("outfits/part.xml", part), ("outfits/part.lua", script)];
    let (_folder, catalogue) = testing::plugin_in(era, &[&files, more].concat());

    Fitted::stock(&catalogue, "Probe").unwrap()
}

fn fitted(script: &str) -> Fitted {
    fitted_with(V0_13, script, &[])
}

#[track_caller]
fn assert_speed(fitted: &Fitted, expected: f64) {
    let speed = fitted.figures()[Figure::Speed];
    assert!((speed - expected).abs() < 1e-9, "{speed} is not {expected}: {:?}", fitted.scripts.findings);
}

/// Each finding as its code and line.
fn findings(fitted: &Fitted) -> Vec<(Code, usize)> {
    fitted.scripts.findings.iter().map(|finding| (finding.code, finding.line())).collect()
}

/// Runs `body` in `init`, where it may `assert`.
#[track_caller]
fn holds(era: Era, body: &str) {
    let fitted = fitted_with(era, &format!("function init(p, po)\n{body}\npo:set('crew', 1) end"), &[]);
    assert!(fitted.scripts.findings.is_empty(), "{:?}", fitted.scripts.findings);
    assert_eq!(fitted.figures()[Figure::Crew], 2.0);
}

#[test]
fn an_outfits_own_stats_count_only_while_its_script_has_it_on() {
    assert_speed(&fitted(""), 220.0);
    assert_speed(&fitted("function init(p, po) po:state('warmup') end"), 220.0);
    assert_speed(&fitted("function init(p, po) po:state('on') end"), 220.0 * 1.4);
    assert_speed(&fitted("notactive = true"), 220.0 * 1.4);
    // The game makes a plain outfit of one whose script does not load.
    assert_speed(&fitted("function ("), 220.0 * 1.4);
}

#[test]
fn what_scripts_set_stacks_in_its_own_groups() {
    let part =
        "function init(p, po) po:set('speed_mod', 99) po:set('speed_mod', 25) p:intrinsicSet('speed_mod', 50) end";
    let hull = [("ships/lua/hull.lua", "function init(p) p:shippropSet{ speed_mod = 40, speed = 100 } end")];
    assert_speed(&fitted_with(V0_13, part, &hull), 300.0 * 1.5 * 1.5 * 2.0);
    assert_speed(&fitted_with(V0_12, part, &hull), 300.0 * (1.0 + 0.5 + 0.5 + 1.0));
}

#[test]
fn globals_belong_to_the_type_and_mem_to_the_slot() {
    let library = [("scripts/lib/count.lua", "return function() mem.own = (mem.own or 0) + 1 return mem.own end")];
    let script = "local count = require 'lib.count' assert(count == require 'lib/count') all = 0
        function onadd() count() end
        function init(p, po) all = all + 1 po:set('speed', 100 * all + count()) end";
    assert_speed(&fitted_with(V0_13, script, &library), (200.0 + 102.0 + 202.0) * 1.1);
}

#[test]
fn a_message_runs_with_the_receivers_mem_and_gives_the_senders_back() {
    let script = "function onadd(p, po) mem.id = po:id() end
        function message(p, po, kind, data) return mem.id * data end
        function init(p, po) po:set('speed', p:outfitMessageSlot('fore', 'ask', 10) + mem.id) end";
    assert_speed(&fitted(script), (200.0 + 11.0 + 12.0) * 1.1);
}

#[test]
fn an_explanation_names_the_line_that_set_the_stat() {
    let figures = fitted("function init(p, po)\n\n po:set('speed', 5)\nend").figures();
    let term = figures.terms(Figure::Speed).iter().find(|term| term.what == "Part, by script").unwrap();
    let at = term.at.as_ref().unwrap();
    assert_eq!((at.origin().path.as_str(), at.line()), ("outfits/part.lua", 3));
}

#[test]
fn a_failure_is_reported_once_and_keeps_what_was_set_before_it() {
    let fitted = fitted("function init(p, po)\n po:set('speed', 50)\n return mem.none.more\nend");
    assert_eq!(findings(&fitted), [(Code::ScriptError, 3)]);
    assert_speed(&fitted, 330.0);
    assert!(!fitted.figures().caveats(Figure::Speed).is_empty());
}

#[test]
fn only_a_failure_or_a_lacking_call_makes_a_figure_uncertain() {
    for (body, code, is_uncertain) in [
        ("camera.shake(2) require('love.audio').newSource('a'):play() player.msg('Hello')", None, false),
        ("p:setHide(true)", Some(Code::UnsupportedCall), false),
        ("warn('odd')", Some(Code::ScriptWarning), false),
        ("po:set('sped', 1)", Some(Code::UnknownStat), false),
        ("p:land()", Some(Code::UnsupportedCall), true),
        ("p:setNoBoard(true)", None, false),
        ("if jit then jit.off() end", None, false),
        ("pcall(p.lockon, p)", Some(Code::UnsupportedCall), true),
        ("po:set('speed', gfx.dim() / 2)", Some(Code::UnsupportedCall), true),
        ("if camera.getZoom() > 0 then po:set('speed', 5) end", Some(Code::UnsupportedCall), true),
        ("po:set('speed', tex.open('a'):sprites() / 2)", Some(Code::UnsupportedCall), true),
        ("p:effectAdd('Of the Base Game')", Some(Code::UnsupportedCall), true),
        ("po:set('speed', 0/0)", Some(Code::ScriptError), true),
        ("po:state('sideways')", Some(Code::ScriptError), true),
    ] {
        let fitted = fitted(&format!("function init(p, po)\n{body}\nend"));
        assert_eq!(findings(&fitted), Vec::from_iter(code.map(|code| (code, 2))), "{body}");
        assert_eq!(!fitted.figures().caveats(Figure::Speed).is_empty(), is_uncertain, "{body}");
    }
}

#[test]
fn a_made_up_value_in_the_first_update_makes_a_figure_uncertain() {
    let fitted = fitted("function update(p, po) po:set('speed', gfx.dim() / 2) end");
    assert!(!fitted.figures().caveats(Figure::Speed).is_empty());
}

#[test]
fn a_lacking_call_gives_no_value() {
    assert_speed(&fitted("function init(p, po) if not p:lockon() then po:set('speed', 1) end end"), 220.0);
}

#[test]
fn a_misspelt_call_is_an_error_with_advice() {
    for (call, right) in [("po:sett('speed', 5)", "set"), ("p:setenergy(0)", "setEnergy"), ("vec2.nwe()", "new")] {
        let fitted = fitted(&format!("function init(p, po) {call} end"));
        assert_eq!(findings(&fitted), [(Code::ScriptError, 1)], "{call}");
        assert!(fitted.scripts.findings[0].message.ends_with(&format!("did you mean `{right}`?")), "{call}");
    }
}

#[test]
fn an_error_of_the_hosts_is_caught_as_a_string() {
    holds(
        V0_13,
        "assert(select(2, pcall(require, 'optional')) == 'there is no module `optional`')
        assert(select(2, xpcall(function() p:outfitSlot(99) end, type)) == 'string')
        local own = {} assert(select(2, pcall(error, own)) == own)",
    );
}

#[test]
fn the_traceback_of_a_load_error_names_only_the_scripts_own_functions() {
    let fitted = fitted_with(V0_13, "\nrequire 'lib'", &[("scripts/lib.lua", "error('no')")]);
    let help = fitted.scripts.findings[0].help.as_deref();
    assert_eq!(help, Some("traceback: scripts/lib.lua:1, from outfits/part.lua:2"));
}

#[test]
fn the_shader_module_runs_only_where_it_defines_globals() {
    let module = [("scripts/outfits/shaders.lua", "function shader_new() end")];
    assert_eq!(findings(&fitted_with(V0_9, "require 'outfits.shaders' shader_new()", &module)), []);
    let script = "require('outfits.shaders').new():on()";
    assert_eq!(findings(&fitted_with(V0_13, script, &module)), []);
    assert_eq!(findings(&fitted_with(V0_9, script, &[])), []);
}

#[test]
fn ship_memory_is_the_mem_of_the_ships_script() {
    let hull = [("ships/lua/hull.lua", "function init(p) mem.bonus = 50 end")];
    let part = "function init(p, po) po:set('speed', p:shipMemory().bonus or 5) end";
    assert_speed(&fitted_with(V0_13, part, &hull), 300.0 * 1.1);
    assert_speed(&fitted(part), 210.0 * 1.1);
}

#[test]
fn starting_keeps_the_shares_of_health_and_energy_unless_a_script_sets_them() {
    // The two parts give a shield of 40 and a battery of 60. It starts with half of each, and all its 50 of armour.
    let gives = "function onadd(p, po) po:set('shield', 20) po:set('energy', 30) end";
    for (body, expected) in [
        ("", [50.0, 20.0, 30.0]),
        ("p:setHealth(50, 0)", [25.0, 0.0, 30.0]),
        ("p:setEnergy(0)", [50.0, 20.0, 0.0]),
        ("p:addHealth(-5, 5) p:addEnergy(5)", [40.0, 30.0, 40.0]),
    ] {
        let fitted = fitted(&format!("{gives} function init(p) {body} end"));
        assert_eq!(fitted.scripts.acts_in_flight, !body.is_empty(), "{body}");
        let mut pilot = Pilot::at_rest(Arc::new(fitted));
        (pilot.vitals.shield, pilot.energy) = (20.0, 30.0);
        let pilot = Scripts::default().answer_alone(pilot, &[Cue::Start]);
        assert_eq!([pilot.vitals.armour, pilot.vitals.shield, pilot.energy], expected, "{body}");
    }
}

#[test]
fn an_outfit_and_its_slot_give_a_property_the_same_name() {
    let core = "<outfit name='Core'><general><slot prop='odd'>utility</slot></general>\
        <specific type='modification'/></outfit>";
    let property = "<slot name='odd'><display>Odd Bay</display><exclusive/></slot>";
    let script = "local _, _, name, is_required, is_exclusive = outfit.get('Core'):slot()
        assert(name == 'Odd Bay' and is_required == false and is_exclusive)";
    assert_eq!(findings(&fitted_with(V0_13, script, &[("outfits/core.xml", core), ("slots/odd.xml", property)])), []);
}

#[test]
fn what_would_stack_beyond_the_limit_of_a_number_is_left_out() {
    let effect = "<effect name='Heavy'><duration>5</duration><stats><mass_mod>100</mass_mod></stats></effect>";
    for call in ["p:intrinsicSet('mass_mod', 1e12)", "p:effectAdd('Heavy', 1, 1e10)"] {
        let script = format!("function init(p) for _ = 1, 40 do {call} end end");
        let fitted = fitted_with(V0_13, &script, &[("effects/heavy.xml", effect)]);
        assert_eq!(findings(&fitted), [(Code::ScriptWarning, 1)], "{call}");
        assert_eq!(fitted.figures()[Figure::Mass], 100.0 * (1.0 + 1e10), "{call}");
    }
}

#[test]
fn a_script_that_fails_after_taking_its_outfit_out_makes_the_figures_uncertain() {
    let fitted = fitted("function init(p) p:outfitRmSlot(2) p:outfitRmSlot(1) while true do end end");
    assert_eq!(findings(&fitted), [(Code::OverLimit, 1)]);
    assert!(!fitted.figures().caveats(Figure::Speed).is_empty());
}

#[test]
fn lists_are_repeated_item_by_item_and_reversed() {
    holds(
        V0_13,
        "assert(table.concat(trepeat({1, 2, 3}, 2)) == '112233' and table.concat(treverse{1, 2, 3}) == '321')",
    );
}

#[test]
fn require_cannot_leave_the_layers() {
    for name in ["../../../../../etc/hostname", "/etc/hostname", "..\\\\secret", "io", "os", "ffi", "debug"] {
        assert_eq!(findings(&fitted(&format!("require '{name}'"))), [(Code::MissingFile, 1)], "{name}");
    }
    assert_eq!(findings(&fitted("require 'outfits.part'")), [(Code::ScriptError, 1)]);
}

#[test]
fn a_script_over_a_limit_is_switched_off_and_loses_what_it_set() {
    for body in [
        "while true do end",
        "local s = 'x' while true do s = s .. s end",
        "p:outfitMessageSlot(1, 'again')",
        "while true do po:munition(p, 'Pulse Cannon') end",
        "while true do p:effectAdd('Embers') end",
        "while true do p:outfitAddIntrinsic('Trim Gyro') end",
        "rnd.permutation(2^31)",
    ] {
        let hooks = format!("function init(p, po) po:set('crew', 5) {body} end message = init");
        let fitted = fitted(&hooks);
        let found: Vec<_> = fitted.scripts.findings.iter().map(|finding| (finding.code, finding.severity)).collect();
        assert_eq!((found, fitted.figures()[Figure::Crew]), (vec![(Code::OverLimit, Severity::Error)], 0.0), "{body}");
    }
}

#[test]
fn a_script_saved_in_any_usual_way_runs_the_same() {
    let script = "-- Ω\nfunction init(p, po)\n po:set('speed', 50)\nend\n";
    for text in [format!("\u{feff}{script}"), script.replace('\n', "\r\n")] {
        assert_speed(&fitted(&text), 330.0);
    }
}

#[test]
fn angles_dice_and_absorb_are_in_each_eras_units() {
    holds(V0_9, "assert(vec2.newP(2, 90):dist(vec2.new(0, 2)) < 1e-9)");
    holds(V0_13, "assert(vec2.newP(2, math.pi / 2):dist(vec2.new(0, 2)) < 1e-9)");
    let least = "local least = 9 for _ = 1, 99 do least = math.min(least, rnd.rnd(2)) end";
    holds(V0_13, &format!("{least} assert(least == 0)"));
    holds(V0_14, &format!("{least} assert(least == 1)"));
    holds(V0_13, "p:intrinsicSet('absorb', 25, true) assert(p:stats().absorb == 0.25)");
    holds(V0_14, "p:intrinsicSet('absorb', 25, true) assert(p:stats().absorb == 25)");
}

#[test]
fn vectors_do_arithmetic_and_only_their_methods_change_them() {
    holds(
        V0_13,
        "local v = vec2.new(3, 4) local w = -(v * 2 + vec2.new(1)) / 2
        assert(v:mod() == 5 and w.x == -3.5 and w.y == -4.5 and v:dot(w) == -28.5)
        v:add(v) assert(v.x == 6 and v:dist2() == 100) v:normalize(5) assert(v.y == 4)",
    );
}

#[test]
fn a_pilot_tells_of_its_ship_and_its_outfits() {
    holds(
        V0_13,
        "assert(p == player.pilot() and p:ship() == ship.get('Probe') and p:outfits()[2] == outfit.get('Part'))
        assert(#p:outfitsList('utility') == 2 and #p:outfitsList('weapon') == 0 and po:slot().type == 'Utility')
        assert(math.abs(p:shipstat('speed_mod') - 10) < 1e-9 and po:outfit():shipstat('speed_mod', true) == 1.2)
        p:setHealth(40) assert(p:health(true) == 20 and p:armour() == 40)
        assert(p:damage(5) == 5 and p:armour(true) == 15)",
    );
}

#[test]
fn effects_stack_or_replace_one_another_and_run_their_hooks() {
    let effect = |name: &str, more: &str| {
        format!("<effect name='{name}'><duration>5</duration><stats><speed>10</speed></stats>{more}</effect>")
    };
    let (loose, sole) = (effect("Loose", ""), effect("Sole", "<overwrite>a</overwrite><lua>effects/sole.lua</lua>"));
    let hooks = "function add(p) p:intrinsicSet('crew', 1) end function extend(p) p:intrinsicSet('crew', 10) end
        function remove(p) p:intrinsicSet('crew', 100) end";
    let files = [("effects/loose.xml", &*loose), ("effects/sole.xml", &sole), ("effects/sole.lua", hooks)];
    for (body, gain, crew) in [
        ("p:effectAdd('Loose', 1, 3)", 60.0, 0.0),
        ("p:effectAdd('Sole', 1, po:id())", 20.0, 11.0),
        ("p:effectAdd('Sole', 1, 3 - po:id())", 20.0, 1.0),
        ("p:effectAdd('Sole') p:effectRm('Sole')", 0.0, 202.0),
    ] {
        let fitted = fitted_with(V0_13, &format!("function init(p, po) {body} end"), &files);
        assert_speed(&fitted, (200.0 + gain) * 1.1);
        assert_eq!(fitted.figures()[Figure::Crew], crew, "{body}");
    }
}

#[test]
fn a_ship_that_is_started_again_is_given_its_intrinsics_once() {
    let hull = [("ships/lua/hull.lua", "function init(p) p:outfitAddIntrinsic('Trim Gyro') end")];
    let fitted = fitted_with(V0_13, "", &hull);
    let pilot = Scripts::default().answer_alone(Pilot::at_rest(Arc::new(fitted)), &[Cue::Start]);
    assert_eq!(pilot.fitted.intrinsics.len(), 1);
}

#[test]
fn the_docs_list_every_hook_and_every_function() {
    let page = include_str!("../../../docs/scripts.md");
    let scripts = Scripts::default();
    let mut names: Vec<String> = hook::Hooks::all().iter().map(|hook| hook.name().to_owned()).collect();
    for module in "pilot pilotoutfit outfit ship munition faction vec2 collide rnd player time var".split(' ') {
        let functions: mlua::Table = scripts.lua.globals().get(module).unwrap();
        names.extend(functions.pairs::<String, mlua::Value>().map(|pair| pair.unwrap().0));
    }
    names.retain(|name| !page.contains(&format!("`{name}`")) && !page.contains(&format!("`{name}(")));
    assert_eq!(names, [""; 0]);
}
