//! `shakedown rename`.

use std::fs;

use proptest::prelude::*;

use crate::{
    family::{GUN, KITE, MISSION, PATROL, fleet_file, with_family},
    support::{Home, Run, edited, fleet, list, manifest, read, seeded},
};

fn rename(home: &Home, old: &str, new: &str, more: &[&str]) -> Run {
    home.over_game(&[&["rename", "--in", "mod", old, new], more].concat())
}

#[test]
fn a_ships_name_changes_wherever_it_is_meant_and_one_undo_takes_all_back() {
    let home = with_family();
    let (before, game) = (home.files("mod"), home.files("game"));
    rename(&home, "Kite", "Harrier", &["--diff"]).exits(0).says("+<ship name='Red Kite' inherits='Harrier'/>");
    assert!(home.files("mod") == before);

    rename(&home, "kite", "Harrier", &[]).exits(0).says("and 5 places that name it");
    let mut expected = before.clone();
    for text in expected.values_mut() {
        let whole = String::from_utf8(text.clone()).unwrap();
        let pairs = [(">Kite<", ">Harrier<"), ("\"Kite\"", "\"Harrier\""), ("'Kite'", "'Harrier'")];
        *text = pairs.into_iter().fold(whole, |text, (old, new)| text.replace(old, new)).into_bytes();
    }
    assert!(home.files("mod") == expected && home.files("game") == game);
    home.over_game(&["check", "mod"]).exits(0);

    home.run(&["undo", "mod"]).exits(0);
    assert!(home.files("mod") == before);
}

#[test]
fn saved_fits_follow_a_ship_and_a_gun() {
    let home = with_family();
    let fit = "version = 1\nship = 'Kite'\nname = 'Guns'\n[fit.slots]\n'weapon 3' = 'Thorn'\n";
    home.write("config/fits/kite/guns.toml", fit);
    let damage = |ship| {
        home.over_game(&["stats", ship, "--data", "mod", "--json"]).exits(0).json().to_string().replace(ship, "")
    };
    let [stock, fitted] = ["Kite", "Kite@Guns"].map(damage);
    assert_ne!(stock, fitted);
    rename(&home, "Kite", "Harrier", &[]).exits(0);
    rename(&home, "Thorn", "Briar", &[]).exits(0);
    assert_eq!(damage("Harrier@Guns").replace("Harrier", "Kite").replace("Briar", "Thorn"), fitted);
}

#[test]
fn an_army_follows_a_vehicle() {
    let home = Home::new();
    home.copy(fleet("vehicles/shakedown"), "mod/vehicles").write("mod/plugin.toml", manifest(""));
    let cost = || home.json(&["dirtside", "mod/vehicles/army.xml", "--json"]).to_string();
    let before = cost();
    home.run(&["rename", "Badger", "Wolverine", "--in", "mod"]).exits(0);
    let [army, original] = [home.path("mod/vehicles/army.xml"), fleet("vehicles/shakedown/army.xml")].map(read);
    assert!(army.contains("Wolverine") && army == original.replace("Badger", "Wolverine"));
    assert_eq!(cost(), before);
}

#[test]
fn what_lies_outside_the_plugin_or_cannot_be_read_is_listed_and_left_alone() {
    let home = with_family();
    home.write("other/plugin.toml", manifest("").replace("mod", "other").replace("Mod", "Other"))
        .write("other/ships/blue.xml", "<ship name='Blue' inherits='Kite'/>")
        .write("mod/own/helper.lua", "\n\nship.get('Kite')")
        .write("mod/ships/torn.xml", "<ship name='Torn'\n inherits='Kite'><mass></ship>");
    let before = (home.files("other"), read(home.path("mod/ships/torn.xml")));
    rename(&home, "Kite", "Harrier", &["--data", "other"])
        .exits(0)
        .says("blue.xml:1")
        .says("lies outside the plugin")
        .says("helper.lua:3")
        .says("reads no scripts in that folder")
        .says("torn.xml:2")
        .says("its file cannot be read");
    assert!((home.files("other"), read(home.path("mod/ships/torn.xml"))) == before);
}

#[test]
fn a_string_that_may_be_a_systems_name_is_listed_and_not_changed() {
    let home = with_family();
    home.write("game/ssys/kite.xml", "<ssys name='Kite'/>").write(MISSION, format!("{PATROL}system.get('Kite')"));
    rename(&home, "Kite", "Harrier", &[]).exits(0).says("patrol.lua:2").says("it may mean something else");
    assert_eq!(read(home.path(MISSION)), PATROL.replace("add(\"Kite", "add(\"Harrier") + "system.get('Kite')");
}

#[test]
fn a_word_that_a_script_also_uses_in_its_own_way_is_listed_and_not_changed() {
    for script in [
        "ship.get('Kite' .. ' Ace')",
        "hook.timer(1, 'Kite') function Kite() end",
        "vn.menu{ { 'Go on', 'Kite' } } vn.label('Kite')",
    ] {
        let home = with_family();
        home.write("mod/events/own.lua", script);
        let run = rename(&home, "Kite", "Harrier", &[]).exits(0).says("own.lua:1").says("it may mean something else");
        run.says("may be meant otherwise").says("patrol.lua:2");
        assert_eq!(read(home.path("mod/events/own.lua")), script);
    }
}

#[test]
fn a_licence_follows_its_outfit_only_if_it_has_that_outfits_name() {
    for (provides, kind, licence) in [
        ("", "outfit", "Pass"),
        ("<provides>Permit</provides>", "outfit", "Pass"),
        ("<provides>Permit</provides>", "licence", "Pass"),
        ("<provides>Leave</provides>", "outfit", "Leave"),
    ] {
        let home = with_family();
        let permit = fleet_file("outfits/shakedown/guild_charter.xml");
        let permit = edited(&permit, "<provides>Guild Charter</provides>", provides).replace("Guild Charter", "Permit");
        let needed = if licence == "Pass" { "Permit" } else { licence };
        home.write("mod/outfits/permit.xml", permit).edit(
            KITE,
            "<class>",
            &format!("<licence>{needed}</licence><class>"),
        );
        rename(&home, "Permit", "Pass", &["--kind", kind]).exits(0);
        assert!(read(home.path(KITE)).contains(&format!("<licence>{licence}<")));
        assert_eq!(home.coded("unknown-licence", &[]), [""; 0]);
    }
}

#[test]
fn a_faction_is_followed_through_factions_unidiffs_and_the_header_of_a_mission() {
    let home = with_family();
    let files = [
        ("factions/a.xml", "<faction name='Corsairs'/>"),
        (
            "factions/b.xml",
            "<faction name='B'><generator>Corsairs</generator><allies><ally>Corsairs</ally></allies></faction>",
        ),
        ("unidiff/a.xml", "<unidiff name='a'><spob name='Port'><faction>Corsairs</faction></spob></unidiff>"),
        (
            "unidiff/b.xml",
            "<unidiff name='b'><faction name='B'><faction name='Corsairs'>ally</faction></faction></unidiff>",
        ),
        ("missions/a.lua", "--[[\n<mission name='A'><avail><faction>Corsairs</faction></avail></mission>\n--]]"),
    ];
    for (path, text) in files {
        home.write(&format!("mod/{path}"), text);
    }
    rename(&home, "Corsairs", "Raiders", &[]).exits(0);
    for (path, text) in files {
        assert_eq!(read(home.path(&format!("mod/{path}"))), text.replace("Corsairs", "Raiders"));
    }
}

#[test]
fn the_copy_of_a_built_in_gun_moves_so_that_the_built_in_ships_and_their_fits_keep_theirs() {
    let home = Home::new();
    home.run(&[
        "new",
        "Kite",
        "--art",
        fleet("gfx/ship/tern/tern.webp").to_str().unwrap(),
        "--like",
        "Petrel",
        "--into",
        "mod",
    ])
    .exits(0);
    let fit = "version = 1\nship = 'Petrel'\nname = 'Guns'\n[fit.slots]\n'weapon 3' = 'Pulse Cannon'\n";
    home.write("config/fits/petrel/guns.toml", fit).copy(home.path("mod"), "old");
    home.run(&["rename", "Pulse Cannon", "Thorn", "--in", "mod"]).exits(0);
    assert!(
        home.path("mod/outfits/thorn.xml").exists() && !home.path("mod/outfits/shakedown/pulse_cannon.xml").exists()
    );
    assert_eq!(read(home.path("config/fits/petrel/guns.toml")), fit);
    let notes = home.run(&["diff", "old", "mod"]).exits(0).stdout;
    assert_eq!(notes, "## Renamed\n\n- Pulse Cannon is now **Thorn** (outfit)\n");
}

#[test]
fn a_part_of_a_plugin_is_refused() {
    let home = with_family();
    let before = home.files("");
    for command in [&["rename", "Kite", "Harrier"][..], &["sell", "Kite", "--beside", "Tern"]] {
        home.over_game(&[command, &["--in", "mod/ships"]].concat()).exits(1).says("is only a part of");
    }
    assert!(home.files("") == before);
}

#[test]
fn a_name_that_is_taken_or_is_the_games_is_refused_and_nothing_is_written() {
    let home = with_family();
    let before = home.files("");
    for (old, new, why) in [
        ("Kite", "Tern", "already defined"),
        // A list would sell the outfit in its place.
        ("Kite", "Pulse Cannon", "already defined"),
        ("Tern", "Swift", "cannot be renamed"),
        ("Kite", " ", "give it a name"),
        ("Kite", "Two\nLines", "on one line"),
        ("Kite", "Kite", "has that name already"),
        ("Kyte", "Harrier", "did you mean `Kite`?"),
    ] {
        rename(&home, old, new, &[]).exits(1).says(why);
    }
    assert!(home.files("") == before);
}

#[test]
fn a_name_that_two_kinds_share_needs_its_kind() {
    let home = with_family();
    home.write("mod/trails/kite.xml", read(fleet("trails/shakedown/ion.xml")).replace("ion wake", "Kite"));
    home.edit(KITE, "ion wake", "Kite");
    let ship = read(home.path(KITE));
    rename(&home, "Kite", "wake", &[]).exits(2).says("ship or trail");
    rename(&home, "Kite", "wake", &["--kind", "Trail"]).exits(0);
    assert_eq!(read(home.path(KITE)), ship.replace("Kite</trail", "wake</trail"));
}

#[test]
fn each_file_keeps_its_encoding_and_its_line_endings() {
    let home = with_family();
    let utf16 = |text: &str| Vec::from_iter(format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes));
    let saved = |name: &str| {
        let list = format!("<tech name='Own'>\r\n <!-- Thorn -->\r\n <item>{name}</item>\r\n</tech>\r\n");
        (utf16(&list), format!("\u{feff}outfit.get( \"{name}\" )\r\n").into_bytes())
    };
    let (list, script) = saved("Thorn");
    home.write("mod/tech/own.xml", list).write(MISSION, script);
    rename(&home, "Thorn", "Épine", &[]).exits(0);
    let [list, script] = ["mod/tech/own.xml", MISSION].map(|path| fs::read(home.path(path)).unwrap());
    assert!((list, script) == saved("Épine"));
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn any_name_is_read_back_from_every_file_and_renaming_back_restores_them(
        name in r#"[A-Z]([a-z é&<>'"\\%\]]){0,8}[&<'"\\z]"#,
    ) {
        let home = with_family();
        home.edit(GUN, "</general>", "<cond>return not outfit.get(\"Thorn\") or 1 &lt; 2</cond></general>");
        let before = home.files("mod");
        let count = |name: &str| list(&home.over_game(&["uses", name, "--data", "mod", "--json"]).json()["uses"]).len();
        assert_eq!(count("Thorn"), 5);

        rename(&home, "Thorn", &name, &[]).exits(0);
        assert_eq!(count(&name), 5);
        home.over_game(&["check", "mod"]).exits(0);
        rename(&home, &name, "Thorn", &[]).exits(0);
        assert!(home.files("mod") == before);
    }
}
