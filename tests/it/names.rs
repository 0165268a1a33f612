//! What `check` and `uses` make of the names that lead from one file to another.

use crate::{
    family::{DRIVE, GUN, KITE, MISSION, fleet_file, with_family, with_shops},
    support::{Home, NAEV, edited, line_of, list, manifest, read},
};

#[test]
fn a_stale_name_is_found_in_every_kind_of_file_and_its_suggestion_mends_it() {
    let home = with_family();
    let unidiff = "<unidiff name='own'>\n<tech name='Boats'>\n<item_add>Kite</item_add></tech></unidiff>";
    home.write("mod/unidiff/own.xml", unidiff)
        .write(
            "mod/events/own.lua",
            "diff.apply('own')\nplayer.pilot():effectAdd[[Embers]]\nfleet.add(2, { 'Tern', 'Skua' })",
        )
        .write("mod/spob/yard.xml", "<spob name='Yard'><tech><item>Boats</item></tech></spob>")
        .write("mod/start.toml", "ship_model = 'Kite'\nlocal_map_default = ''\n");
    assert_eq!(home.coded("unknown-name", &[]), [""; 0]);

    for (file, right, wrong, line) in [
        ("mod/tech/own.xml", ">Thorn<", ">Thorm<", 3),
        ("mod/unidiff/own.xml", "'Boats'", "'Baots'", 2),
        ("mod/unidiff/own.xml", ">Kite<", ">Kitte<", 3),
        ("mod/spob/yard.xml", "Boats", "boats", 1),
        ("mod/events/own.lua", "Embers", "Embrs", 2),
        ("mod/events/own.lua", "Skua", "Scua", 3),
        ("mod/start.toml", "Kite", "Kitte", 1),
        (MISSION, "add(\"Kite", "add(\"Kitte", 4),
        (MISSION, "'Thorn'", "'Thorm'", 5),
    ] {
        let before = read(home.path(file));
        let found = home.edit(file, right, wrong).coded("unknown-name", &[]);
        assert!(matches!(&found[..], [only] if only.contains(&format!(" {file}:{line} "))), "{wrong}: {found:?}");
        home.over_game(&["check", "mod", "--fix", "--accept", "unknown-name"]);
        assert_eq!(read(home.path(file)), before);
    }
}

#[test]
fn a_name_that_a_script_is_ready_to_miss_is_no_mistake() {
    let home = with_family();
    let script = "-- ship.get('Gone')\nif outfit.exists('Extra') then outfit.get('Extra') end\n\
                  pcall(function() print(1, 2, 3, 4, 5, 6) return ship.get('Other') end)\noutfit.get('\\84horn')\nship.get('Ki' .. 'te')\nplayer.pilot():outfitRm('all')";
    assert_eq!(home.write(MISSION, script).coded("unknown-name", &[]), [""; 0]);
}

#[test]
fn an_override_that_grounds_the_games_ships_is_an_error_on_its_own_line_and_is_not_packed() {
    let home = with_shops();
    let engine = fleet_file(DRIVE);
    home.write(&format!("mod/{DRIVE}"), edited(&engine, "<speed>280", "<speed>270"));
    home.over_game(&["check", "mod", "--deny-warnings"]).exits(0);

    let greedy = edited(&engine, "<fuel>", "<energy_regen_malus>90</energy_regen_malus>\n<fuel>");
    let found = home.write(&format!("mod/{DRIVE}"), &greedy).coded("negative-figure", &[]);
    let place = format!("error mod/{DRIVE}:{} this breaks the game's", line_of(&greedy, "malus"));
    let ships = Vec::from_iter(found.iter().map(|one| one.strip_prefix(&place).unwrap().split('`').nth(1).unwrap()));
    assert_eq!(ships, ["Petrel", "Tern"]);
    home.over_game(&["pack", "mod", "-o", "mod.zip"]).exits(1);
    assert!(!home.path("mod.zip").exists());
}

#[test]
fn a_mistake_that_the_game_has_by_itself_is_not_laid_on_a_plugin() {
    let home = with_shops();
    home.edit("game/ships/shakedown/tern.xml", "<turn_mod>", "<energy_regen_malus>90</energy_regen_malus><turn_mod>");
    home.write(&format!("mod/{DRIVE}"), edited(&fleet_file(DRIVE), "<speed>280", "<speed>270"));
    home.over_game(&["check", "mod", "--deny-warnings"]).exits(0);
}

#[test]
fn an_override_under_another_name_takes_the_old_one_from_the_games_lists() {
    let home = with_shops();
    home.write("mod/tech/boats.xml", "<tech name='Ships'><item>Tern</item></tech>");
    let lost =
        "error mod/tech/boats.xml:1 this file replaces the one that defines `Boats`, which `tech/all.xml` still names";
    assert_eq!(home.coded("lost-name", &[]), [lost]);
}

#[test]
fn a_file_that_hides_another_plugins_is_reported_unless_the_two_are_alike() {
    let home = with_shops();
    let list = |item| format!("<tech name='Boats'><item>{item}</item></tech>");
    home.write("other/plugin.toml", manifest("").replace("mod", "other").replace("Mod", "Other"))
        .write("other/tech/boats.xml", list("Petrel"))
        .write("other/README.md", "Other")
        .write("mod/README.md", "Mod");
    let hidden = |item| home.write("mod/tech/boats.xml", list(item)).coded("hides-file", &["--data", "other"]);
    assert_eq!(hidden("Petrel"), [""; 0]);
    let found = hidden("Skua");
    assert!(
        matches!(&found[..], [only] if only.starts_with("warning mod/tech/boats.xml") && only.ends_with("`Other`"))
    );
}

#[test]
fn a_saved_fit_with_a_stale_name_is_noted_and_rename_mends_it_afterwards() {
    let home = with_family();
    let fit = "version = 1\nship = 'Kite'\nname = 'Guns'\n[fit.slots]\n'weapon 3' = 'Thorn'\n";
    home.write("config/fits/kite/guns.toml", fit).edit(GUN, "Thorn", "Briar");
    let found = home.coded("stale-record", &[]);
    assert!(matches!(&found[..], [only] if only.contains("guns.toml:5 the saved fit `Guns` names the outfit `Thorn`")));
    home.over_game(&["rename", "Thorn", "Briar", "--in", "mod"]).exits(0);
    assert_eq!(home.coded("stale-record", &[]), [""; 0]);
    home.over_game(&["check", "mod"]).exits(0);
}

#[test]
fn uses_lists_each_place_that_names_a_thing_and_no_comment_or_sentence() {
    let home = with_family();
    let places = |name| {
        let answer = home.over_game(&["uses", name, "--data", "mod", "--json"]).exits(0).json();
        let place = |one: &serde_json::Value| format!("{}:{}", one["file"].as_str().unwrap(), one["line"]);
        Vec::from_iter(list(&answer["uses"]).iter().map(|one| place(one).replace('\\', "/")))
    };
    let line = |path, needle| line_of(&read(home.path(path)), needle);
    let bay = format!("mod/outfits/hangar.xml:{}", line("mod/outfits/hangar.xml", ">Kite<"));
    let (table, call) = (format!("{MISSION}:2"), format!("{MISSION}:4"));
    assert_eq!(places("kite"), [&table, &call, &bay, "mod/ships/red.xml:1", "mod/tech/own.xml:2"]);
    let slot = line(KITE, ">Thorn<");
    let expected = [(MISSION, 5), (KITE, slot), (KITE, slot + 1), ("mod/tech/own.xml", 3)];
    assert_eq!(places("Thorn"), expected.map(|(file, line)| format!("{file}:{line}")));
    home.over_game(&["uses", "Tern"]).exits(0).says("It is sold at Port (Sol)");
    home.over_game(&["uses", "Trn"]).exits(1).says("did you mean `Tern`?");
}

#[test]
#[ignore = "needs Naev's data"]
fn the_real_games_own_lists_places_and_scripts_have_no_stale_name() {
    let found = Home::new().findings(&["--data", NAEV]);
    assert!(!found.is_empty() && found.iter().all(|(code, _)| !code.starts_with("unknown-")), "{found:?}");
}
