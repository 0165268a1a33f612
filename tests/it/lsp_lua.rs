//! The language server in Lua, whose text here seldom parses.

use serde_json::{Value, json};

use crate::{
    lsp_client::{Editor, with_code},
    support::{Home, list, manifest},
};

const XML: &str = "mod/outfits/charm.xml";
const LUA: &str = "mod/outfits/charm.lua";

fn outfit(general: &str, specific: &str) -> String {
    let specific = format!("<specific type='modification'>{specific}</specific>");
    format!("<outfit name='Charm'><general>{general}</general>\n{specific}</outfit>")
}

fn plugin() -> Home {
    let home = Home::new();
    home.write("mod/plugin.toml", manifest("")).write(XML, outfit("", "<lua>outfits/charm.lua</lua>")).write(LUA, "");
    home
}

fn editing<'a>(home: &'a Home, era: &str) -> Editor<'a> {
    let mut editor = Editor::start(home, &["--era", era]);
    editor.open(LUA, "");
    editor
}

#[track_caller]
fn assert_offers(editor: &mut Editor, path: &str, marked: &str, wanted: &str, unwanted: &str) {
    let offers = editor.offers(path, marked);
    let has = |label: &str| offers.iter().any(|offer| offer == label);
    assert!(has(wanted) && !has(unwanted), "{marked}: {offers:?}");
}

#[test]
fn hooks_are_completed_with_their_parameters_by_the_kind_of_script() {
    let home = plugin();
    home.write("mod/ships/kite.xml", "<ship name='Kite'><lua>/scripts/kite.lua</lua></ship>");
    let mut editor = editing(&home, "0.13");
    assert_eq!(editor.accept(LUA, "function upd|", "update"), "function update(p, po, dt)");
    assert_eq!(editor.accept(LUA, "if x then\nupd|", "update"), "if x then\nfunction update(p, po, dt)");
    assert_eq!(editor.accept(LUA, "function upd|(a)\nend", "update"), "function update(a)\nend");
    assert_offers(&mut editor, LUA, "function init() end\nnot|", "notactive", "init");
    assert_offers(&mut editor, LUA, "function init()\n   pl|", "player", "update");
    for (path, label, written) in [
        ("mod/scripts/kite.lua", "update", "function update(p, dt)"),
        ("mod/ships/lua/unnamed.lua", "init", "function init(p)"),
        ("mod/effects/burn.lua", "extend", "function extend(p)"),
    ] {
        home.write(path, "");
        editor.open(path, "");
        assert_eq!(editor.accept(path, "function |", label), written);
        assert_offers(&mut editor, path, "function |", label, "ontoggle");
    }

    let snippets = json!({ "textDocument": { "completion": { "completionItem": { "snippetSupport": true } } } });
    let mut editor = Editor::launch(&home, &[]).greet(snippets);
    editor.open(LUA, "");
    assert_eq!(editor.accept(LUA, "function |", "init"), "function init(p, po)$0\nend");
}

#[test]
fn calls_are_those_of_the_object_before_the_cursor() {
    let home = plugin();
    let mut editor = editing(&home, "0.13");
    for (marked, wanted, unwanted) in [
        ("pilot.|", "add", "progress"),
        ("function init(p, po)\n if p:|", "effectAdd", "progress"),
        ("function init(p, po)\n po:pro|(1", "progress", "effectAdd"),
        ("function init(me, slot) slot:|", "progress", "effectAdd"),
        ("function onimpact(_p, victim) victim:|", "effectAdd", "progress"),
        ("p:ship():|", "getSlots", "effectAdd"),
        ("player.pilot():pos():|", "dist2", "effectAdd"),
        ("local o = p:target()\nlocal x = f(1)\no:|", "effectAdd", "typeBroad"),
        ("local gun = outfit.get(_('A (b'))\ngun -- the gun\n :|", "typeBroad", "effectAdd"),
        ("x = 'é🚀' .. mem.target:|", "name", "progress"),
    ] {
        assert_offers(&mut editor, LUA, marked, wanted, unwanted);
    }
    assert_eq!(editor.accept(LUA, "x = 'é🚀' po:pro|gr(1)", "progress"), "x = 'é🚀' po:progress(1)");
    for marked in
        ["-- p:|", "--[[\np:|", "x = 'p:|", "x = 1.|", "x = a..|", "if a <|", "x = 'a'|", "unknown:|", "mem.pilot.|"]
    {
        assert_eq!(editor.offers(LUA, marked), [""; 0], "{marked}");
    }
}

#[test]
fn calls_and_stats_follow_the_era() {
    let home = plugin();
    let (mut old, mut new) = (editing(&home, "0.10"), editing(&home, "0.13"));
    assert_offers(&mut old, LUA, "p:|", "temp", "progress");
    assert_offers(&mut new, LUA, "p:|", "health", "temp");
    assert_offers(&mut old, LUA, "po:set('|", "thrust_mod", "accel_mod");
    assert_offers(&mut new, LUA, "po:set('|", "accel_mod", "thrust_mod");
}

#[test]
fn stats_are_completed_wherever_a_script_names_one() {
    let home = plugin();
    let mut editor = editing(&home, "0.13");
    for marked in [
        "function init(p, po)\n po:set( \"|",
        "p:intrinsicSet('spe|', 1)",
        "x = who:shipstat \"|\"",
        "p:shippropSet{ turn_mod = f(1, 2), spe|",
        "p:shippropSet({\n|\n})",
        "require('outfits.lib.multicore').init({\n {'mass', 6, 14},\n {'|",
    ] {
        assert_offers(&mut editor, LUA, marked, "speed_mod", "player");
    }
    assert_eq!(editor.accept(LUA, "po:set(\"spe|, 10)", "speed_mod"), "po:set(\"speed_mod, 10)");
    for marked in ["po:state('|", "po:set('speed', '|", "pos:set('|", "x = { {'|", "po:set('speed'|"] {
        assert_eq!(editor.offers(LUA, marked), [""; 0], "{marked}");
    }
}

#[test]
fn hover_explains_hooks_and_stats_and_a_require_leads_to_its_module() {
    let home = plugin();
    home.write("mod/scripts/my/util.lua", "");
    let mut editor = editing(&home, "0.13");
    let hook = editor.hover(LUA, "function up|date(");
    assert!(hook.contains("update(p, po, dt)") && hook.contains("ten times a second"), "{hook}");
    assert!(editor.hover(LUA, "po:set('mass|_mod'").contains("lower is better"));
    assert!(editor.hover(LUA, "not|active = true").contains("always count"));
    assert!(editor.ask("hover", LUA, "local function up|date(").is_null());
    assert_eq!(
        editor.ask("definition", LUA, "local u = require 'my.u|til'")["uri"],
        editor.uri("mod/scripts/my/util.lua")
    );
}

#[test]
fn lua_inside_xml_is_completed_and_the_xml_around_it_still_is() {
    let home = plugin();
    let mut editor = Editor::start(&home, &[]);
    editor.open(XML, "");
    for (marked, wanted, unwanted) in [
        (outfit("", "<lua_inline>\n  require('outfits.lib.multicore').init({ {'|\n</lua_inline>"), "mass", "init"),
        (outfit("", "<lua_inline>\n  x = 1\n  |\n</lua_inline>"), "init", "mass"),
        (outfit("", "<lua_inline><![CDATA[if a < b then po:| end]]></lua_inline>"), "progress", "init"),
        (outfit("<cond>player.|</cond>", ""), "credits", "init"),
        (outfit("<cond>|</cond>", ""), "player", "init"),
        (outfit("", "<lua_inline>x = 1</lua_inline>\n |"), "speed_mod", "player"),
        (outfit("", "<lua_inline/>\n |"), "speed_mod", "player"),
    ] {
        assert_offers(&mut editor, XML, &marked, wanted, unwanted);
    }
    assert_eq!(editor.offers(XML, &outfit("<mass>1.|</mass>", "")), [""; 0]);
}

#[test]
fn a_script_gets_findings_on_its_unsaved_text_whether_or_not_it_is_named_or_saved() {
    let home = plugin();
    home.write("mod/outfits/spare.lua", "").write("mod/scripts/outfits/shared.lua", "");
    let mut editor = Editor::start(&home, &[]);
    for path in [LUA, "mod/outfits/spare.lua", "mod/outfits/new.lua", "mod/scripts/outfits/shared.lua"] {
        let findings = editor.open(path, "notactive = true\nlocal = 2\n");
        assert_eq!(with_code(&findings, "lua-syntax").expect(path)["range"]["start"]["line"], 1);
        assert_eq!(editor.retype(path, "notactive = true\n"), [] as [Value; 0], "{path}");
    }
}

#[test]
fn lua_at_the_top_of_a_plugin_is_served_and_that_of_another_program_is_not() {
    let home = plugin();
    home.write("mod/top.lua", "").write("app/constants/keys.lua", "").write("ide/a.lua", "");
    home.write("ide/plugin.xml", "<plugin><extension point='views'/></plugin>");
    let mut editor = Editor::start(&home, &[]);
    for (path, is_served) in [("mod/top.lua", true), ("app/constants/keys.lua", false), ("ide/a.lua", false)] {
        editor.open(path, "");
        assert_eq!(!list(&editor.ask("completion", path, "player.|")).is_empty(), is_served, "{path}");
    }
}
