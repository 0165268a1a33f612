//! What a port to 0.13 takes beyond new spellings: paired cores, shaders, borrowed pictures and Lua calls.

use crate::{
    support::{Home, fleet, manifest, read, reference, with_game},
    upgrade::upgrade,
};

/// Makes `mod` a plugin for Naev 0.`minor`.
fn plugin(home: &Home, minor: u32) -> &Home {
    let about = "<author>A</author><version>1.0.0</version><description>B</description>";
    home.write(
        "mod/plugin.xml",
        format!(r"<plugin name='Mod'>{about}<compatibility>^0\.{minor}\..*</compatibility></plugin>"),
    )
}

/// A ship with one of `slots` on each line.
fn ship(attributes: &str, slots: &[&str]) -> String {
    format!("<ship {attributes}>\r\n <slots>\r\n  {}\r\n </slots>\r\n</ship>\r\n", slots.join("\r\n  "))
}

fn core(name: &str, prop: &str) -> String {
    let general = format!("<general><slot prop='{prop}'>structure</slot></general>");
    format!("<outfit name='{name}'>{general}<specific type='modification'/></outfit>")
}

/// The names after the upgrade are those that the author of a published variant of the Goddard chose.
#[test]
fn a_heavy_core_of_the_game_becomes_a_pair_and_a_renamed_one_keeps_its_slot() {
    let home = Home::new();
    let old = [
        "<utility size='large' prop='systems' required='1'>Unicorp PT-2200 Core System</utility>",
        "<utility size='large' prop='accessory'/>",
        "<structure size='large' prop='engines'>Unicorp Eagle 7000 Engine</structure>",
        "<structure size='large' prop='hull' name='shell'>S&amp;K Heavy Combat Plating</structure>",
    ];
    plugin(&home, 10).write("mod/ships/ox.xml", ship("name='Ox'", &old));
    let report = upgrade(&home, "0.13", &[]);
    let new = [
        "<utility size='large' prop='systems' required='1' name='systems'>Unicorp PT-440 Core System</utility>",
        "<utility size='large' prop='systems_secondary' name='systems_secondary'>Unicorp PT-440 Core System</utility>",
        "<utility size='large' prop='accessory' name='accessory'/>",
        "<structure size='large' prop='engines' name='engines'>Unicorp Eagle 3000 Engine</structure>",
        "<structure size='large' prop='engines_secondary' name='engines_secondary'>\
         Unicorp Eagle 3000 Engine</structure>",
        "<structure size='large' prop='hull' name='shell'>S&amp;K War Plating</structure>",
    ];
    assert_eq!(read(home.path("mod/ships/ox.xml")), ship("name='Ox'", &new));
    assert!(report.contains("this slot is new") && report.contains("ox.xml:7"), "{report}");
    assert!(report.contains("Ox: not compared") && !report.contains("take off"), "{report}");
}

#[test]
fn an_heir_gains_the_secondary_slots_of_its_parent_and_their_cores_only_beside_the_parents_own() {
    let home = with_game();
    let parent = [
        "<structure size='large' prop='engines'>Tempest Drive</structure>",
        "<structure size='medium' prop='engines_secondary'>Gale Drive</structure>",
        "<structure size='large' prop='hull'>Ironclad Plating</structure>",
        "<structure size='large' prop='hull_secondary'>Ironclad Plating</structure>",
    ];
    let old = [parent[0], "<structure size='large' prop='hull'>Carvel Plating</structure>"];
    home.write("game/ships/twin.xml", ship("name='Twin' inherits='Albatross'", &parent));
    plugin(&home, 12).write("mod/ships/heir.xml", ship("name='Heir' inherits='Twin'", &old));
    let report = upgrade(&home, "0.13", &["--data", "game"]);
    let new = [
        "<structure size='large' prop='engines' name='engines'>Tempest Drive</structure>",
        "<structure size='medium' prop='engines_secondary' name='engines_secondary'>Gale Drive</structure>",
        "<structure size='large' prop='hull' name='hull'>Carvel Plating</structure>",
        "<structure size='large' prop='hull_secondary' name='hull_secondary'></structure>",
    ];
    assert_eq!(read(home.path("mod/ships/heir.xml")), ship("name='Heir' inherits='Twin'", &new));
    assert!(report.contains("and is empty"), "{report}");
}

#[test]
fn an_heir_whose_parent_is_not_here_is_listed_and_a_plugins_own_core_keeps_its_name() {
    let home = Home::new();
    let slots = |name: &str| {
        let hull = format!("<structure prop='hull'{name}>Unicorp D-72 Heavy Plating</structure>");
        ship(
            "name='Heir' inherits='Goddard'",
            &[&hull, "<structure prop='engines' name='e'>Krain Remige Engine</structure>"],
        )
    };
    plugin(&home, 12).write("mod/ships/heir.xml", slots(""));
    home.write("mod/outfits/plating.xml", core("Unicorp D-72 Heavy Plating", "hull"));
    let report = upgrade(&home, "0.13", &[]);
    assert_eq!(read(home.path("mod/ships/heir.xml")), slots(" name='hull'"));
    assert!(report.contains("slots such as `engines_secondary`") && report.contains("heir.xml:2"), "{report}");
    assert!(!report.contains("in place of"), "{report}");
}

#[test]
fn an_heir_with_slots_of_its_own_is_listed_when_its_parent_is_upgraded_with_it() {
    let home = with_game();
    let engine = |name: &str| format!("<structure size='large' prop='engines'>{name}</structure>");
    plugin(&home, 12).write("mod/ships/ox.xml", ship("name='Ox'", &[&engine("Unicorp Eagle 6500 Engine")]));
    home.write("mod/ships/calf.xml", ship("name='Calf' inherits='Ox'", &[&engine("Krain Remige Engine")]));
    let report = upgrade(&home, "0.13", &["--data", "game"]);
    assert!(read(home.path("mod/ships/ox.xml")).contains("engines_secondary"));
    assert!(report.contains("slots such as `engines_secondary`") && report.contains("calf.xml:2"), "{report}");
}

#[test]
fn a_task_is_given_once_with_each_of_its_places_under_it() {
    let home = Home::new();
    plugin(&home, 12).write("mod/scripts/kit.lua", "return { 'Nexus Stealth Coating',\n'Nexus Stealth Coating' }");
    let report = upgrade(&home, "0.13", &[]);
    let lines = Vec::from_iter(report.lines().skip_while(|line| !line.contains("Nexus Concealment Coating")));
    assert!(lines[1].contains("kit.lua:1") && lines[2].contains("kit.lua:2"), "{report}");
    assert_eq!(report.matches("Nexus Concealment Coating").count(), 1, "{report}");
}

#[test]
#[ignore = "needs the reference files"]
fn reference_an_heir_of_the_peacemaker_keeps_its_parents_engine_limit() {
    let (home, game) = (Home::new(), reference("corpus/naev-0.13"));
    let slots = ["<structure size='large' prop='engines'>Unicorp Eagle 3000 Engine</structure>"];
    plugin(&home, 12).write("mod/ships/tender.xml", ship("name='Tender' inherits='Empire Peacemaker'", &slots));
    upgrade(&home, "0.13", &["--data", &game]);
    // The game's file gives the Eagle a limit of 3,000 t in the main slot, and 3,500 t in the secondary one.
    home.run(&["stats", "Tender", "--data", &game, "--data", "mod"]).says("6500");
}

#[test]
fn a_replaced_outfit_is_listed_where_a_script_or_a_shop_names_it() {
    let home = Home::new();
    let script =
        "-- Kit\nlocal kit = { 'Nexus Stealth Coating',\n \"Melendez Ox XL Engine\", 'Nexus Stealth Coating II' }";
    plugin(&home, 12).write("mod/scripts/kit.lua", script);
    home.write("mod/tech/shop.xml", "<tech name='Shop'>\n<item>S&amp;K Medium Combat Plating</item></tech>");
    let report = upgrade(&home, "0.13", &[]);
    let tasks = ["`Nexus Concealment Coating`", "a pair of `Melendez Ox Engine`", "`S&K Battle Plating`"];
    for part in tasks.into_iter().chain(["kit.lua:2", "kit.lua:3", "shop.xml:2"]) {
        assert_eq!(report.matches(part).count(), 1, "{part} in {report}");
    }
    assert_eq!(read(home.path("mod/scripts/kit.lua")), script);
}

#[test]
fn a_picture_that_is_borrowed_from_the_game_loses_its_extension() {
    let home = Home::new();
    let model = |shared: &str| {
        format!(
            r#"{{"buffers": [{{"uri": "ox.bin"}}], "images": [{{"uri": "paint.webp"}}, {{"uri" : "../{shared}"}}]}}"#
        )
    };
    let outfit = |picture: &str| {
        let general = format!("<general><gfx_store>{picture}</gfx_store></general>");
        format!("<outfit name='Pod'>{general}<specific type='modification'/></outfit>")
    };
    plugin(&home, 12).write("mod/gfx/ship3d/Ox/ox.gltf", model("glow.webp")).write("mod/gfx/ship3d/Ox/paint.webp", "");
    home.write("mod/outfits/pod.xml", outfit("cargo_pod.webp"));
    home.write("mod/outfits/own.xml", outfit("own.png").replace("Pod", "Own"))
        .write("mod/gfx/outfit/store/own.png", "");
    upgrade(&home, "0.13", &[]);
    assert_eq!(read(home.path("mod/gfx/ship3d/Ox/ox.gltf")), model("glow"));
    assert_eq!(read(home.path("mod/outfits/pod.xml")), outfit("cargo_pod"));
    assert!(read(home.path("mod/outfits/own.xml")).contains("own.png"));
}

#[test]
fn shaders_move_with_the_paths_that_scripts_give_them_and_none_is_lost() {
    let home = Home::new();
    let script = |folder: &str| format!("\u{feff}local code = file.new('{folder}/glow.frag')\r\n");
    plugin(&home, 12).write("mod/glsl/trail/dashes.frag", "dashes").write("mod/scripts/glow.lua", script("glsl"));
    home.write("mod/glsl/both.frag", "old").write("mod/shaders/both.frag", "new");
    let before = home.files("mod");
    let report = upgrade(&home, "0.13", &[]);
    let texts = ["shaders/trail/dashes.frag", "glsl/both.frag", "shaders/both.frag", "scripts/glow.lua"];
    assert_eq!(texts.map(|path| read(home.path(&format!("mod/{path}")))), ["dashes", "old", "new", &script("shaders")]);
    assert!(!home.path("mod/glsl/trail/dashes.frag").exists());
    assert!(report.contains("`shaders/both.frag`, which differs"), "{report}");
    home.run(&["undo", "mod"]).exits(0);
    assert!(home.files("mod") == before);
}

#[test]
fn check_reports_a_shader_in_another_eras_folder_unless_a_script_reads_it() {
    for (era, wrong, right) in [("0.13", "glsl", "shaders"), ("0.12", "shaders", "glsl")] {
        let home = Home::new();
        plugin(&home, 12).write("mod/plugin.toml", manifest("")).write(&format!("mod/{right}/fine.frag"), "");
        home.write(&format!("mod/{wrong}/read/glow.frag"), "");
        home.write("mod/scripts/glow.lua", format!("return '{wrong}/read/glow.frag'"));
        let check = || home.run(&["check", "mod", "--era", era]);
        check().exits(0);
        home.write(&format!("mod/{wrong}/trail/dashes.frag"), "");
        check().exits(1).says(&format!("save it as `{right}/trail/dashes.frag`")).says("1 error");
    }
}

#[test]
fn a_ship_that_can_no_longer_take_off_is_listed() {
    let home = Home::new();
    let hull = |name: &str, more: &str, slots: &str| {
        format!("<ship name='{name}'><health><armour>60</armour><energy>150</energy>{more}</health>{slots}</ship>")
    };
    plugin(&home, 10).write("mod/ships/skiff.xml", hull("Skiff", "", ""));
    home.write("mod/ships/yawl.xml", hull("Yawl", "<energy_regen>1</energy_regen>", ""));
    // The game's core, which is not here, may well give the Ketch its energy.
    home.write("mod/ships/ketch.xml", hull("Ketch", "", "<slots><utility prop='systems'>Core</utility></slots>"));
    let report = upgrade(&home, "0.11", &[]);
    assert!(report.contains("`Skiff` can no longer take off, since it has no energy regen"), "{report}");
    assert_eq!(report.matches("take off").count(), 1, "{report}");
}

#[test]
fn a_key_of_0_14_is_an_error_in_a_manifest_that_claims_0_13() {
    let home = Home::new();
    let text = manifest("conflicts = ['Other']");
    home.write("mod/plugin.toml", &text);
    assert_eq!(home.findings(&["mod"]), [("wrong-era".to_owned(), 7)]);
    home.run(&["check", "mod"]).exits(1).says("Naev 0.13 has no key `conflicts`");
    home.write("mod/plugin.toml", text.replace("0.13", "0.14"));
    assert_eq!(home.findings(&["mod"]), []);
}

fn seal(call: &str) -> String {
    format!(
        "<outfit name='Seal'><general><cond>faction.{call}(\"Pilots' Guild\") &gt;= 25</cond></general>\
         <specific type='modification'/></outfit>"
    )
}

fn errand(call: &str) -> String {
    format!("\u{feff}-- numOutfit, café\r\nfunction create()\r\n   return player.{call}('Seal')\r\nend\r\n")
}

#[test]
fn renamed_lua_calls_are_rewritten_and_every_other_byte_is_kept() {
    let home = Home::new();
    plugin(&home, 10).write("mod/outfits/seal.xml", seal("playerStanding"));
    home.write("mod/missions/errand.lua", errand("numOutfit"));
    home.run(&["check", "mod", "--era", "0.13"]).exits(1).says("playerStanding");
    upgrade(&home, "0.13", &[]);
    assert_eq!(read(home.path("mod/outfits/seal.xml")), seal("reputationGlobal"));
    assert_eq!(read(home.path("mod/missions/errand.lua")), errand("outfitNum"));
}

#[test]
fn renamed_lua_calls_are_among_the_safe_fixes() {
    let home = Home::new();
    home.write("mod/plugin.toml", manifest("")).write("mod/missions/errand.lua", errand("numOutfit"));
    home.run(&["check", "mod", "--fix"]).exits(0);
    assert_eq!(read(home.path("mod/missions/errand.lua")), errand("outfitNum"));
}

#[test]
fn lua_calls_and_stats_that_need_a_person_are_listed_with_advice() {
    let home = Home::new();
    let script = "function chill(p)\n   p:setTemp(250)\n   p:intrinsicSet('thrust_mod', 5)\nend\n";
    plugin(&home, 10).write("mod/events/chill.lua", script);
    let run = home.run(&["upgrade", "mod", "--to", "0.13"]).exits(0);
    run.says("no heat").says("chill.lua:2").says("`accel_mod`").says("chill.lua:3");
    assert_eq!(read(home.path("mod/events/chill.lua")), script);
}

#[test]
fn the_fleets_conditions_of_sale_use_the_call_that_0_13_has() {
    for name in ["cormorant", "albatross"] {
        assert!(read(fleet(&format!("ships/shakedown/{name}.xml"))).contains("<cond>faction.reputationGlobal("));
    }
}

#[test]
fn the_condition_in_a_missions_header_and_a_shader_named_in_xml_are_rewritten() {
    let mission = |call: &str| {
        format!("--[[\n<mission name='A'>\n <cond>0 &lt; player.{call}('X')</cond>\n</mission>\n--]]\nlocal a\n")
    };
    let outfit = |stat: &str, folder: &str| {
        let code = format!("<lua_inline>path = [[{folder}/a.frag]]</lua_inline>");
        format!("<outfit name='Glow'><specific type='modification'><{stat}>5</{stat}>{code}</specific></outfit>")
    };
    let home = Home::new();
    plugin(&home, 10).write("mod/missions/a.lua", mission("numOutfit"));
    home.write("mod/outfits/glow.xml", outfit("thrust_mod", "glsl"));
    upgrade(&home, "0.13", &[]);
    assert_eq!(read(home.path("mod/missions/a.lua")), mission("outfitNum"));
    assert_eq!(read(home.path("mod/outfits/glow.xml")), outfit("accel_mod", "shaders"));
}

#[test]
fn lua_that_cannot_be_upgraded_safely_is_listed_and_kept() {
    for (script, advice) in [
        ("local value, text = faction.playerStanding('A')", "`reputationText`"),
        ("player.pilot():intrinsicSet { ew_hide = 25 }", "into −20"),
        ("player.pilot():intrinsicSet('Detection', 25)", "not a stat"),
        ("player.numOutfit('A'", "not valid Lua"),
    ] {
        let home = Home::new();
        plugin(&home, 10).write("mod/events/a.lua", script);
        home.run(&["upgrade", "mod", "--to", "0.13"]).exits(0).says(advice).says("a.lua:1");
        assert_eq!(read(home.path("mod/events/a.lua")), script);
    }
}

#[test]
fn a_script_inside_xml_that_is_not_lua_is_listed() {
    let home = Home::new();
    let script = "<lua_inline>player.numOutfit('A'</lua_inline>";
    let outfit = format!("<outfit name='A'><specific type='modification'>\n{script}</specific></outfit>");
    plugin(&home, 12).write("mod/outfits/a.xml", outfit);
    home.run(&["upgrade", "mod", "--to", "0.13"]).exits(0).says("not valid Lua").says("a.xml:2");
}

#[cfg(unix)]
#[test]
fn no_shader_is_removed_through_a_link() {
    for (real, link, target) in
        [("shaders/a.frag", "glsl", "shaders"), ("glsl/a.frag", "shaders", "glsl"), ("gfx/a.frag", "glsl", "gfx")]
    {
        let home = Home::new();
        plugin(&home, 12).write(&format!("mod/{real}"), "glow");
        std::os::unix::fs::symlink(target, home.path(&format!("mod/{link}"))).unwrap();
        upgrade(&home, "0.13", &[]);
        assert_eq!([real, "shaders/a.frag"].map(|path| read(home.path(&format!("mod/{path}")))), ["glow"; 2]);
    }
}
