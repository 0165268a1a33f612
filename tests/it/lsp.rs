//! The language server, driven over stdin and stdout as an editor drives it.

use serde_json::{Value, json};

use crate::{
    lsp_client::{Editor, applied, position, with_code},
    support::{Home, NAEV, edited, fleet, list, manifest, read},
};

const SHIP: &str = "mod/ships/kite.xml";
const GUN: &str = "mod/outfits/sting.xml";

/// A ship on a sheet of the built-in fleet, with a gun of its own plugin.
fn kite() -> String {
    let petrel = read(fleet("ships/shakedown/petrel.xml"));
    let slot = regex::Regex::new("(<weapon [^>]*[^/]>)[^<]+").unwrap();
    slot.replace(&edited(&petrel, "name=\"Petrel\"", "name=\"Kite\""), "${1}Sting").into_owned()
}

fn outfit(name: &str, slot: &str, size: &str, specific: &str) -> String {
    format!(
        "<outfit name=\"{name}\">\n <general>\n  <slot>{slot}</slot>\n  <size>{size}</size>\n  <mass>3</mass>\n  \
         <price>100</price>\n  <description>Plain.</description>\n </general>\n \
         <specific type=\"modification\">{specific}</specific>\n</outfit>\n"
    )
}

/// A total conversion, so that an unknown name cannot be one of the absent game's.
fn plugin() -> Home {
    let home = Home::new();
    home.write("mod/plugin.toml", manifest("total_conversion = true"))
        .write(SHIP, kite())
        .write(GUN, outfit("Sting", "weapon", "small", ""));
    home
}

#[test]
fn wrong_messages_get_the_protocols_errors_and_only_a_shutdown_earns_exit_code_0() {
    let home = plugin();
    let mut editor = Editor::launch(&home, &["--stdio"]);
    assert_eq!(editor.request("shutdown", Value::Null)["error"]["code"], -32002);
    let mut editor = editor.greet(json!({}));
    assert_eq!(editor.request("initialize", json!({}))["error"]["code"], -32600);
    assert_eq!(editor.request("textDocument/formatting", json!({}))["error"]["code"], -32601);
    assert_eq!(editor.request("textDocument/hover", json!({ "position": "here" }))["error"]["code"], -32602);
    for (body, code) in [("{ half", -32700), ("[]", -32600)] {
        editor.write(body);
        assert!(editor.receive(|message| message["error"]["code"] == code)["id"].is_null());
    }
    editor.notify("textDocument/didOpen", json!(7));
    editor.notify("$/unheardOf", json!({}));
    let unopened = json!({ "textDocument": { "uri": "untitled:1" }, "position": { "line": 9, "character": 9 } });
    assert_eq!(editor.request("textDocument/hover", unopened.clone()).get("result"), Some(&Value::Null));
    assert_eq!(editor.request("shutdown", Value::Null).get("result"), Some(&Value::Null));
    assert_eq!(editor.request("textDocument/hover", unopened)["error"]["code"], -32600);
    assert_eq!(editor.exit(), Some(0));

    assert_eq!(Editor::start(&home, &[]).exit(), Some(1));
    home.run(&["lsp"]).exits(1).says("without asking for a shutdown");
}

#[test]
fn unsaved_text_gets_the_findings_that_check_gives_once_it_is_saved() {
    let home = plugin();
    let mut editor = Editor::start(&home, &[]);
    assert_eq!(with_code(&editor.open(SHIP, &kite()), "unknown-outfit"), None);
    let slot = "<slots>\n<weapon size=\"small\" x=\"900\" y=\"0\" h=\"0\">Stang</weapon>";
    let text = edited(&kite(), "<slots>", slot);
    let findings = editor.retype(SHIP, &text);
    assert!(with_code(&findings, "unknown-outfit").is_some() && with_code(&findings, "mount-off-hull").is_some());
    assert_eq!(read(home.path(SHIP)), kite());

    let checked = home.write(SHIP, &text).run(&["check", SHIP, "--json"]).json();
    let line = |one: &Value| json!(one["range"]["start"]["line"].as_u64().unwrap() + 1);
    let mut served: Vec<String> = findings.iter().map(|one| format!("{} {}", one["code"], line(one))).collect();
    let mut checked: Vec<String> =
        list(&checked).iter().map(|one| format!("{} {}", one["code"], one["line"])).collect();
    served.sort();
    checked.sort();
    assert_eq!(served, checked);
}

#[test]
fn columns_count_utf_16_in_text_with_crlf_and_a_byte_order_mark() {
    let home = plugin();
    let mut editor = Editor::start(&home, &[]);
    let text = format!("\u{feff}{}", edited(&kite(), ">Sting", "><!-- é🚀 -->Stang")).replace('\n', "\r\n");
    let findings = editor.open(SHIP, &text);
    let range = &with_code(&findings, "unknown-outfit").unwrap()["range"];
    assert_eq!(range["start"], position(&text, "Stang"));

    // The second change counts its columns in the text that the first leaves.
    let rest = position(&text, "ng</weapon>");
    let changes = json!([{ "range": range, "text": "Sting?" }, { "range": { "start": rest, "end": rest }, "text": "" },
        { "range": { "start": range["end"], "end": position(&text, "/weapon>") }, "text": "" }]);
    let findings = editor.change(SHIP, changes);
    assert_eq!((with_code(&findings, "unknown-outfit"), with_code(&findings, "malformed")), (None, None));

    let first_line = "\u{feff}<ship name='é'><mass>1</ship>";
    assert_eq!(
        editor.retype(SHIP, first_line)[0]["range"]["start"]["character"],
        position(first_line, "</ship")["character"]
    );
}

#[test]
fn text_is_read_in_the_encoding_that_it_would_be_saved_in() {
    let home = plugin();
    let gun = outfit("Stíng", "weapon", "small", "");
    let declared = format!("<?xml version=\"1.0\" encoding=\"ISO-8859-1\"?>\n{gun}");
    home.write(GUN, encoding_rs::WINDOWS_1252.encode(&declared).0);
    let mut editor = Editor::start(&home, &[]);
    assert_eq!(with_code(&editor.open(GUN, &declared), "bad-encoding"), None);
    assert_eq!(with_code(&editor.open(SHIP, &edited(&kite(), "Sting", "Stíng")), "unknown-outfit"), None);
    assert!(with_code(&editor.retype(GUN, &gun), "bad-encoding").is_some());
}

#[test]
fn a_half_typed_file_gets_its_parse_error_and_leaves_other_files_quiet() {
    let home = plugin();
    let mut editor = Editor::start(&home, &[]);
    let gun = read(home.path(GUN));
    editor.open(GUN, &gun);
    editor.open(SHIP, &kite());
    for end in (0..gun.trim_end().len()).step_by(7) {
        let findings = editor.retype(GUN, &gun[..end]);
        assert_eq!((findings.len(), &findings[0]["code"]), (1, &json!("malformed")), "{}", &gun[..end]);
        for method in ["completion", "hover", "definition"] {
            let params =
                json!({ "textDocument": { "uri": editor.uri(GUN) }, "position": { "line": 99, "character": 0 } });
            assert_eq!(editor.request(&format!("textDocument/{method}"), params).get("error"), None);
        }
    }
    assert_eq!(with_code(&editor.retype(SHIP, &kite()), "unknown-outfit"), None);
}

#[test]
fn a_ship_follows_its_outfit_as_that_is_renamed_closed_deleted_and_written_anew() {
    let home = plugin();
    let watching = json!({ "workspace": { "didChangeWatchedFiles": { "dynamicRegistration": true } } });
    let mut editor = Editor::launch(&home, &[]).greet(watching);
    editor.receive(|message| message["method"] == "client/registerCapability");
    let gun = read(home.path(GUN));
    editor.open(SHIP, &kite());
    editor.open(GUN, &edited(&gun, "Sting", "Barb"));
    editor.awaits(SHIP, "unknown-outfit", true);
    editor.tell_of(GUN, "textDocument/didClose");
    editor.awaits(SHIP, "unknown-outfit", false);

    std::fs::remove_file(home.path(GUN)).unwrap();
    editor.notify("workspace/didChangeWatchedFiles", json!({ "changes": [{ "uri": editor.uri(GUN), "type": 3 }] }));
    editor.awaits(SHIP, "unknown-outfit", true);
    editor.open("mod/outfits/never saved.xml", &gun);
    editor.awaits(SHIP, "unknown-outfit", false);
    editor.tell_of("mod/outfits/never saved.xml", "textDocument/didClose");
    editor.awaits(SHIP, "unknown-outfit", true);
    home.write("mod/outfits/guns/sting.xml", gun);
    editor.tell_of(SHIP, "textDocument/didSave");
    editor.awaits(SHIP, "unknown-outfit", false);
}

#[test]
fn a_picture_that_changes_on_disk_is_decoded_again() {
    let home = plugin();
    let sheet = "mod/gfx/ship/petrel/petrel.webp";
    home.copy(fleet("gfx/ship/petrel"), "mod/gfx/ship/petrel");
    let mut editor = Editor::start(&home, &[]);
    assert_eq!(with_code(&editor.open(SHIP, &kite()), "bad-image"), None);
    home.write(sheet, "no picture");
    editor.tell_of(SHIP, "textDocument/didSave");
    let uri = editor.uri(sheet);
    let links_to_sheet = |finding: &Value| finding["relatedInformation"][0]["location"]["uri"] == uri;
    editor.receive(|message| {
        message["params"]["diagnostics"].as_array().is_some_and(|all| all.iter().any(links_to_sheet))
    });
}

#[test]
fn unsaved_manifests_and_scripts_get_findings_and_other_files_get_none() {
    let home = plugin();
    home.write("mod/outfits/charm.xml", outfit("Charm", "utility", "small", "<lua>outfits/charm.lua</lua>"))
        .write("mod/outfits/charm.lua", "")
        .write("mod/scripts/util.lua", "")
        .write("mod/ssys/sol.xml", "<ssys name='Sol'/>")
        .write("pom.xml", "<project/>");
    let mut editor = Editor::start(&home, &[]);
    let text = manifest("priorty = 3");
    assert_eq!(editor.open("mod/plugin.toml", &text)[0]["range"]["start"], position(&text, "priorty"));
    assert_eq!(editor.retype("mod/plugin.toml", &manifest("priority = 3")), [] as [Value; 0]);

    let findings = editor.open("mod/scripts/util.lua", "local a = 1\nlocal = 2\n");
    assert_eq!(with_code(&findings, "lua-syntax").unwrap()["range"]["start"]["line"], 1);
    let findings = editor.open("mod/outfits/charm.lua", "function init()\n  local none\n  return none.x\nend\n");
    assert_eq!((findings.len(), &findings[0]["range"]["start"]["line"]), (1, &json!(2)));

    for path in ["mod/ssys/sol.xml", "pom.xml"] {
        assert_eq!(editor.open(path, "<half"), [] as [Value; 0]);
    }
}

#[test]
fn data_flags_put_layers_beneath_a_lone_file_and_a_wrong_one_is_shown() {
    let home = plugin();
    let text = edited(&kite(), "Kite", "Lone");
    home.write("lone.xml", &text);
    let is_lacking =
        |findings: &[Value]| findings.iter().any(|one| one["message"].as_str().unwrap().contains("`Sting`"));
    assert!(is_lacking(&Editor::start(&home, &[]).open("lone.xml", &text)));
    assert!(!is_lacking(&Editor::start(&home, &["--data", "mod"]).open("lone.xml", &text)));

    let mut editor = Editor::start(&home, &["--data", "nowhere"]);
    editor.open("lone.xml", &text);
    let shown = editor.receive(|message| message["method"] == "window/showMessage");
    assert!(shown["params"]["message"].as_str().unwrap().starts_with("nowhere: "));
}

#[test]
fn a_quick_fix_mends_its_line_and_fix_all_mends_the_file_leaving_the_rest_as_it_was() {
    let home = plugin();
    let mut editor = Editor::start(&home, &[]);
    let right = edited(&kite(), "<price>", "<!-- 🚀 --><price>").replace(">35<", ">3500<").replace('\n', "\r\n");
    let half_right = edited(&right, ">3500<", ">3,500<");
    let wrong = edited(&half_right, "380000", "380,000");
    editor.open(SHIP, &wrong);
    let (uri, at) = (editor.uri(SHIP), position(&wrong, "380,000"));
    let mut results = |only: &str| {
        let range = json!({ "start": at, "end": at });
        let params =
            json!({ "textDocument": { "uri": uri }, "range": range, "context": { "diagnostics": [], "only": [only] } });
        let actions = editor.request("textDocument/codeAction", params);
        let result = |action: &Value| applied(&wrong, list(&action["edit"]["changes"][&uri]));
        list(&actions["result"]).iter().map(result).collect::<Vec<_>>()
    };
    assert_eq!(results("quickfix"), [half_right]);
    assert_eq!(results("source"), [right]);
    assert!(results("refactor").is_empty());
}

#[test]
fn only_what_the_era_and_the_outfits_type_read_is_offered_and_nothing_twice() {
    let home = plugin();
    let has = |offers: &[String], names: [&str; 2]| names.map(|name| offers.iter().any(|offer| offer == name));
    for (era, expected) in [("0.8", [true, false]), ("0.13", [false, true])] {
        let mut editor = Editor::start(&home, &["--era", era]);
        editor.open(SHIP, "");
        assert_eq!(editor.offers(SHIP, "<|"), ["ship"]);
        let offers = editor.offers(SHIP, "<ship name='Kite'>\n <movement>\n  <turn>9</turn>\n  <|");
        assert_eq!((has(&offers, ["thrust", "accel"]), has(&offers, ["speed", "turn"])), (expected, [true, false]));
        let offers = editor.offers(SHIP, "<ship name='Kite'>\n <stats>\n  |\n </stats>\n</ship>");
        assert_eq!(has(&offers, ["thrust_mod", "accel_mod"]), expected);
        let offers = editor.offers(SHIP, "<ship name='Kite'><class>|</class></ship>");
        assert_eq!(has(&offers, ["Luxury Yacht", "Battleship"]), expected);
    }
    let mut editor = Editor::start(&home, &[]);
    editor.open(GUN, "");
    for (kind, expected) in [("bolt", [true, false]), ("afterburner", [false, true])] {
        let offers = editor.offers(GUN, &format!("<outfit name='A'><specific type='{kind}'><|</specific>"));
        assert_eq!(has(&offers, ["delay", "mass_limit"]), expected);
    }
    editor.open(SHIP, "");
    let offers = editor.offers(SHIP, "<ship><slots><weapon size='small' |/>");
    assert_eq!(has(&offers, ["x", "size"]), [true, false]);
    assert_eq!(editor.offers(SHIP, "<ship><slots><weapon size=\"|\n</slots>"), ["small", "medium", "large"]);
    assert!(editor.offers(SHIP, "<ship><!-- <| --></ship>").is_empty());
    editor.open("mod/plugin.toml", "");
    assert_eq!(has(&editor.offers("mod/plugin.toml", &manifest("pri|")), ["priority", "author"]), [true, false]);
}

#[test]
fn an_accepted_offer_replaces_what_was_typed_and_closes_what_it_opens() {
    let home = plugin();
    home.write("mod/outfits/odd.xml", outfit("Bell &amp; Book", "utility", "small", ""));
    let snippets = json!({ "textDocument": { "completion": { "completionItem": { "snippetSupport": true } } } });
    let mut editor = Editor::launch(&home, &[]).greet(snippets);
    editor.open(SHIP, "");
    for (marked, label, expected) in [
        ("<health><arm|", "armour", "<health><armour>$0</armour>"),
        ("<health>\narm|", "armour", "<health>\n<armour>$0</armour>"),
        ("<health><arm|></health>", "armour", "<health><armour>$0</armour></health>"),
        ("<health><a|r>5", "armour", "<health><armour>5"),
        ("<health><armour>5</|", "armour", "<health><armour>5</armour>"),
        ("<slots><utility pr|/>", "prop", "<slots><utility prop=\"$0\"/>"),
        ("<slots><utility prop='sy|'/>", "systems", "<slots><utility prop='systems'/>"),
        ("<slots><utility>Bell &|</utility>", "Bell & Book", "<slots><utility>Bell &amp; Book</utility>"),
        ("<gfx>pe|</gfx>", "pelican", "<gfx>pelican</gfx>"),
    ] {
        let start = "<ship name='🚀'>";
        assert_eq!(editor.accept(SHIP, &format!("{start}{marked}"), label), format!("{start}{expected}"));
    }
    let mut plain = Editor::start(&home, &[]);
    plain.open(SHIP, "");
    assert_eq!(plain.accept(SHIP, "<ship><pri|", "price"), "<ship><price>");
}

#[test]
fn a_slot_is_offered_only_the_outfits_that_fit_it() {
    let home = plugin();
    let core = edited(&outfit("My Core", "utility", "small", ""), "<slot>", "<slot prop=\"systems\">");
    home.write("mod/outfits/core.xml", core)
        .write("mod/outfits/small.xml", outfit("My Small", "utility", "small", ""))
        .write("mod/outfits/large.xml", outfit("My Large", "utility", "large", ""));
    let mut editor = Editor::start(&home, &[]);
    editor.open(SHIP, "");
    for (slot, expected) in [
        ("utility size='small'", &["My Small"][..]),
        ("utility size='large'", &["My Large", "My Small"]),
        ("utility size='large' prop='systems' exclusive='1'", &["My Core"]),
        ("structure size='large'", &[]),
    ] {
        let mut offers = editor.offers(SHIP, &format!("<ship name='Kite'>\n<slots>\n<{slot}>|\n</slots>"));
        offers.retain(|name| name.starts_with("My "));
        assert_eq!(offers, expected, "{slot}");
    }
}

#[test]
fn hover_gives_the_help_and_the_figure_of_the_unsaved_ship_and_keeps_names_as_text() {
    let home = plugin();
    home.write("mod/outfits/plate.xml", outfit("`Plate` *x*", "structure", "small", "<armour>30</armour>"));
    let mut editor = Editor::start(&home, &[]);
    let ship = "<ship name='Kite'>\n<characteristics><mass>50</mass></characteristics>\n<health><armour>70</armour></health>\n\
        <slots><structure size='small'>`Plate` *x*</structure></slots>\n<stats><armour_mod>20</armour_mod></stats>\n</ship>";
    editor.open(SHIP, ship);
    let mass = editor.hover(SHIP, &edited(ship, "<mass", "<ma|ss"));
    assert!(mass.contains("What the bare hull weighs") && mass.contains("Mass: **53 t**"), "{mass}");
    // (70 + 30) × 1.2, and a file that is broken further on keeps the figure that it had.
    for marked in [edited(ship, "70", "7|0"), edited(ship, "20", "2|0"), edited(ship, "0</armour_mod>", "|0<")] {
        let hover = editor.hover(SHIP, &marked);
        assert!(hover.contains("Armour: **120 MJ**"), "{hover}");
    }
    let plate = editor.hover(SHIP, &edited(ship, "Plate", "Pl|ate"));
    assert!(plate.contains("`` `Plate` *x* `` (small structure, 3 t, 100 credits)"), "{plate}");

    let plate = read(home.path("mod/outfits/plate.xml"));
    editor.open("mod/outfits/plate.xml", &plate);
    let hover = editor.hover("mod/outfits/plate.xml", &edited(&plate, "30", "4|0"));
    assert!(hover.contains("`Kite` with its stock outfits") && hover.contains("Armour: **132 MJ**"), "{hover}");
    let hover = editor.hover(SHIP, "<ship><movement><thr|ust>");
    assert!(hover.contains("px/s²") && hover.contains("0.8 to 0.10"), "{hover}");
}

#[test]
fn each_kind_of_name_leads_to_its_file() {
    let home = plugin();
    home.write("mod/ships/mother é.xml", "<!-- 🚀 --><ship name='Mother'/>")
        .write("mod/trails/soot.xml", "<trail name='soot'/>")
        .write("mod/slots/pod.xml", "<slot name='pod'/>")
        .write("mod/ships/lua/kite.lua", "")
        .write("mod/snd/sounds/hum.ogg", "")
        .write("mod/gfx/ship/kite/kite.webp", "");
    let ship = "<ship name='Kite' inherits='Mother'><gfx>kite</gfx><sound>hum</sound><lua>kite.lua</lua>\n\
        <trail_generator>soot</trail_generator><slots><weapon prop='pod'>Sting</weapon></slots></ship>";
    let mut editor = Editor::start(&home, &[]);
    editor.open(SHIP, ship);
    for (name, path, column) in [
        ("Mother", "mod/ships/mother é.xml", "<!-- .. --><ship name='".len()),
        ("Sting", GUN, "<outfit name='".len()),
        ("soot", "mod/trails/soot.xml", "<trail name='".len()),
        ("pod", "mod/slots/pod.xml", "<slot name='".len()),
        ("kite.lua", "mod/ships/lua/kite.lua", 0),
        ("hum", "mod/snd/sounds/hum.ogg", 0),
        ("kite<", "mod/gfx/ship/kite/kite.webp", 0),
    ] {
        let place = editor.ask("definition", SHIP, &edited(ship, name, &format!("|{name}")));
        assert_eq!(place["uri"], editor.uri(path), "{name}");
        assert_eq!(place["range"]["start"], json!({ "line": 0, "character": column }), "{name}");
    }
    assert!(editor.ask("definition", SHIP, &edited(ship, "Sting", "No|thing")).is_null());
}

#[test]
#[ignore = "needs Naev's data"]
fn a_plugin_over_the_game_is_offered_the_games_outfits_and_led_to_them() {
    let home = Home::new();
    let llama = edited(&read(format!("{NAEV}/ships/llama.xml")), "\"Llama\"", "\"Alpaca\"");
    home.write(SHIP, &llama);
    let mut editor = Editor::start(&home, &["--data", NAEV]);
    assert!(editor.open(SHIP, &llama).iter().all(|finding| finding["severity"] != 1));
    let marked = edited(&llama, "Unicorp Hawk 150", "Unicorp| Hawk 150");
    let offers = editor.offers(SHIP, &marked);
    assert!(offers.contains(&"Nexus Dart 150 Engine".to_owned()), "{offers:?}");
    assert!(offers.iter().all(|name| name != "Breeze Drive" && name != "Unicorp D-2 Light Plating"), "{offers:?}");
    let place = editor.ask("definition", SHIP, &marked);
    assert!(read(place["uri"].as_str().unwrap().strip_prefix("file://").unwrap()).contains("Unicorp Hawk 150 Engine"));
}

#[test]
fn the_files_of_other_programs_get_no_findings() {
    let home = Home::new();
    let files = [
        ("ide/plugin.xml", "<plugin><extension point='views'/></plugin>"),
        ("tool/plugin.toml", "[plugin]\nname = 'x'"),
        ("racer/vehicles/handling.xml", "<handling/>"),
        ("app/constants/keys.lua", "return 1 // 2"),
        ("rpg/outfits/outfits.xml", "<outfits><outfit type='0'/></outfits>"),
        ("phone/plugin.xml", "<plugin><name/><description/><js-module/><platform/></plugin>"),
        ("crate/plugin.toml", "name = 'x'\nauthor = 'Minaev'"),
    ];
    let mut editor = Editor::start(&home, &[]);
    for (path, text) in files {
        home.write(path, text);
        assert_eq!(editor.open(path, text), [Value::Null; 0], "{path}");
    }
    for (path, text) in [
        ("tool/plugin.toml", "identifier = 'a'\nname = 'A'\nabstract = 'B'"),
        ("ide/plugin.xml", "<plugin name='A'><description>B</description><priority>x</priority></plugin>"),
        ("rpg/outfits/outfits.xml", "<outfit name='A'><general></outfit>"),
    ] {
        assert!(!editor.retype(path, text).is_empty(), "{path}");
    }
}
