//! `shakedown diff`.

use std::{fs, process::Command};

use serde_json::{Value, json};

use crate::{
    family::{DRIVE, GUN, KITE, fleet_file, in_brief, with_family},
    support::{Home, NAEV, assert_near, edited, list, number, read, reference},
};

/// [`with_family`], with a copy of the plugin in `old`.
fn with_versions() -> Home {
    let home = with_family();
    home.copy(home.path("mod"), "old");
    home
}

fn diff(home: &Home) -> Value {
    home.over_game(&["diff", "old", "mod", "--json"]).exits(0).json()
}

fn names(things: &Value) -> Vec<&str> {
    list(things).iter().map(|thing| thing["name"].as_str().unwrap()).collect()
}

/// The old and the new value of a figure of the thing `name`.
#[track_caller]
fn moved(difference: &Value, name: &str, key: &str) -> [f64; 2] {
    let thing = list(&difference["changed"]).iter().find(|thing| thing["name"] == name).expect(name);
    [0, 1].map(|side| number(&thing["figures"][key][side]))
}

fn git(home: &Home, arguments: &[&str]) {
    let mut command = Command::new("git");
    command.args(["-c", "user.name=A", "-c", "user.email=a@example.org"]).args(arguments).current_dir(home.path(""));
    let output = command.env("GIT_CONFIG_GLOBAL", home.path("none")).output().expect("git is needed");
    assert!(output.status.success(), "{output:?}");
}

#[test]
fn layout_encoding_and_the_place_of_a_file_change_nothing() {
    let home = with_versions();
    let ship = read(home.path(KITE)).replace('\n', "\r\n").replace("<mass>70<", "<!-- dry --><mass>70.0<");
    fs::remove_file(home.path(KITE)).unwrap();
    let tags = ship.replace(">guild<", ">was<").replace(">military<", ">guild<").replace(">was<", ">military<");
    home.write("mod/ships/moved/kite.xml", format!("\u{feff}{tags}"));
    home.edit("mod/ships/red.xml", "/>", "><class>Fighter</class></ship>");
    let script = fleet_file("outfits/shakedown/ember_cannon.lua");
    home.write("mod/outfits/shakedown/ember_cannon.lua", format!("-- A copy.\r\n{}", script.replace('\n', "\r\n")));
    let nothing = json!({ "added": [], "removed": [], "renamed": [], "changed": [], "edited": [], "broken": [] });
    assert_eq!(diff(&home), nothing);
    home.over_game(&["diff", "old", "mod"]).exits(0).says("Nothing has changed.");
}

#[test]
fn a_figure_moves_in_an_outfit_and_in_every_ship_that_carries_it() {
    let home = with_versions();
    home.edit(GUN, "<physical>9", "<physical>18");
    let difference = diff(&home);
    assert_eq!(names(&difference["changed"]), ["Kite", "Red Kite", "Hangar", "Thorn"]);
    // The gun fires every 0.36 s. The Kite has two, and adds 10% to their damage.
    assert_eq!(moved(&difference, "Thorn", "damage_per_second"), [25.0, 50.0]);
    let [before, after] = moved(&difference, "Red Kite", "damage_per_second");
    assert_near(after - before, 2.0 * 25.0 * 1.1, 1e-3, "the gain in damage");
    home.over_game(&["diff", "old", "mod"]).says("### Thorn").says("| 25 | 50 | +100.0% |");
}

#[test]
fn an_outfits_figures_include_what_its_script_sets() {
    let home = with_family();
    let script = "<lua_inline>function init(p, po) po:set('mass', 20) end</lua_inline></specific>";
    let plate = edited(&fleet_file(DRIVE), "</specific>", script).replace("Breeze Drive", "Plate");
    home.write("mod/outfits/plate.xml", &plate).copy(home.path("mod"), "old");
    assert_eq!(moved(&diff(home.edit("mod/outfits/plate.xml", "<mass>10", "<mass>15")), "Plate", "mass"), [30.0, 35.0]);
    assert_eq!(moved(&diff(home.edit("mod/outfits/plate.xml", "', 20", "', 1")), "Plate", "mass"), [30.0, 16.0]);
    home.edit("old/outfits/plate.xml", "po:set(", "po:set('shield', 9) po:set(");
    let broken = diff(home.edit("mod/outfits/plate.xml", "po:set(", "p.none.none = po:set("));
    assert!(list(&broken["changed"][0]["uncertain"]).contains(&json!("shield")), "{broken}");
}

#[test]
fn things_are_added_removed_and_renamed_and_a_rename_changes_nothing_else() {
    let home = with_versions();
    for (old, new) in [("Kite", "Harrier"), ("Thorn", "*Briar*")] {
        home.over_game(&["rename", old, new, "--in", "mod"]).exits(0);
    }
    fs::rename(home.path(GUN), home.path("mod/outfits/briar.xml")).unwrap();
    fs::remove_file(home.path("mod/outfits/hangar.xml")).unwrap();
    home.over_game(&["new", "Wren", "--variant-of", "Tern", "--into", "mod"]).exits(0);
    let renamed = [("ship", "Kite", "Harrier"), ("outfit", "Thorn", "*Briar*")];
    let expected = json!({
        "added": [{ "kind": "ship", "name": "Wren" }], "removed": [{ "kind": "outfit", "name": "Hangar" }],
        "renamed": renamed.map(|(kind, from, to)| json!({ "kind": kind, "from": from, "to": to })),
        "changed": [], "edited": [], "broken": [],
    });
    assert_eq!(diff(&home), expected);
    home.over_game(&["diff", "old", "mod"])
        .says("- **Wren** (ship): Scout, a variant of the Tern; sold at Port (Sol)")
        .says(r"- Thorn is now **\*Briar\*** (outfit)");
}

#[test]
fn a_removed_slot_is_seen_though_it_was_empty() {
    let home = with_versions();
    home.edit(KITE, "<structure size=\"small\" />", "");
    assert_eq!(moved(&diff(&home), "Kite", "structure_slots"), [4.0, 3.0]);
    home.over_game(&["diff", "old", "mod"]).says("It loses a small structure slot.");
}

#[test]
fn each_change_that_is_no_number_gets_a_sentence_and_reaches_the_heirs() {
    for (old, new, sentence, ships) in [
        ("\"small\">Retro", "\"small\" locked=\"1\">Retro", "It gains a small structure slot (locked)", 2),
        ("<class>Fighter", "<class>Bomber", "Its class is now Bomber, and was Fighter", 2),
        ("<tags>", "<flags><noescort/></flags><tags>", "It is now marked noescort", 2),
        (">guild<", ">rare<", "It gains rare among its tags", 2),
        ("x=\"-26\"", "x=\"-4\"", "Its trail emitters have moved", 1),
        ("ion wake", "vapour wake", "It loses the trail ion wake", 1),
    ] {
        let home = with_versions();
        let difference = diff(home.edit(KITE, old, new));
        let says_it =
            list(&difference["edited"]).iter().filter(|ship| list(&ship["details"]).contains(&json!(sentence)));
        assert_eq!(says_it.count(), ships, "{sentence}: {difference}");
    }
}

#[test]
fn a_change_of_shops_is_seen_however_it_comes_about() {
    let home = with_family();
    home.over_game(&["sell", "Kite", "--beside", "Tern", "--in", "mod"]).exits(0);
    home.copy(home.path("mod"), "old");
    let dock =
        "<spob name='Dock'><general><services><shipyard/></services></general><tech><item>Own</item></tech></spob>";
    home.write("mod/spob/dock.xml", dock)
        .write("mod/ssys/far.xml", "<ssys name='Far'><spobs><spob>Dock</spob></spobs></ssys>");
    fs::remove_file(home.path("mod/events/mod_shops.lua")).unwrap();
    let details = ["It is now sold at Dock (Far)", "It is no longer sold at Port (Sol)"];
    assert_eq!(diff(&home)["edited"], json!([{ "kind": "ship", "name": "Kite", "details": details }]));
}

#[test]
fn two_new_ships_are_not_taken_for_one_by_their_stock_description() {
    let home = with_versions();
    let ship = |name, price| {
        let description = format!("<description>The {name} is a new scout.</description>");
        format!("<ship name='{name}' inherits='Tern'><price>{price}</price>{description}</ship>")
    };
    let difference = diff(home.write("old/ships/a.xml", ship("Minnow", 1)).write("mod/ships/b.xml", ship("Whale", 2)));
    assert_eq!([names(&difference["removed"]), names(&difference["added"])], [["Minnow"], ["Whale"]]);
}

#[test]
#[ignore = "needs the reference files"]
fn reference_a_cores_figures_are_given_for_both_of_its_slots() {
    let home = Home::new();
    let core = |rows| {
        let general = "<slot prop='hull' prop_extra='hull_secondary'>structure</slot><size>small</size>";
        let script = format!("<lua_inline>require('outfits.lib.multicore').init({{ {rows} }})</lua_inline>");
        format!(
            "<outfit name='Plate'><general>{general}</general><specific type='modification'>{script}</specific></outfit>"
        )
    };
    home.write("old/outfits/plate.xml", core("{'mass', 8}, {'armour', 50, 30}"))
        .write("new/outfits/plate.xml", core("{'mass', 20}, {'armour', 50, 45}"));
    let difference = home.json(&["diff", "old", "new", "--data", &reference("corpus/naev-0.13"), "--json"]);
    let figures = json!({ "mass": [8, 20], "secondary_mass": [8, 20], "secondary_armour": [30, 45] });
    assert_eq!(difference["changed"][0]["figures"], figures);
}

#[test]
fn only_a_mistake_that_is_new_is_reported_as_broken() {
    let home = with_family();
    home.edit(KITE, "Retro Jets", "Retro Jest").copy(home.path("mod"), "old");
    // The old mistake moves down a line, in a ship with a new name.
    home.edit(KITE, "<slots>", "\n<slots>").over_game(&["rename", "Kite", "Harrier", "--in", "mod"]).exits(0);
    assert_eq!(diff(&home)["broken"], json!([]));

    home.edit("mod/tech/own.xml", "Harrier", "Kite");
    let broken = Vec::from_iter(list(&diff(&home)["broken"]).iter().map(in_brief));
    assert!(matches!(&broken[..], [only] if only.starts_with("error mod/tech/own.xml:2 ")), "{broken:?}");
}

#[test]
fn a_figure_that_rests_on_a_missing_outfit_is_marked() {
    let home = with_versions();
    home.edit("old/ships/kite.xml", "Clinker Plating", "Lost Plating").edit(KITE, "<crew>1", "<crew>2");
    let difference = diff(&home);
    let is_marked = |key: &str| list(&difference["changed"][0]["uncertain"]).contains(&json!(key));
    assert_eq!(["armour", "price_stock", "crew"].map(is_marked), [true, true, false]);
    home.over_game(&["diff", "old", "mod"]).says("| Armour | 45 (uncertain) |").says("Before: leaves out");
}

#[test]
fn a_new_override_changes_the_games_outfit_and_shows_what_it_grounds() {
    let home = with_versions();
    let greedy = edited(&fleet_file(DRIVE), "<fuel>", "<energy_regen_malus>90</energy_regen_malus><fuel>");
    let difference = diff(home.write(&format!("mod/{DRIVE}"), greedy));
    assert_eq!(names(&difference["changed"]), ["Kite", "Petrel", "Red Kite", "Tern", "Breeze Drive"]);
    let [before, after] = moved(&difference, "Tern", "energy_regen");
    assert_eq!((before - after, &difference["added"]), (90.0, &json!([])));
    assert!(list(&difference["broken"]).iter().any(|one| in_brief(one).contains("breaks the game's `Tern`")));
}

#[test]
fn a_ship_that_cannot_be_read_is_broken_and_neither_it_nor_its_heir_is_compared() {
    let home = with_versions();
    let difference = home.edit(KITE, "</health>", "").over_game(&["diff", "old", "mod", "--json"]).exits(1).json();
    assert!(list(&difference["removed"]).is_empty() && !names(&difference["changed"]).contains(&"Red Kite"));
    assert!(list(&difference["broken"]).iter().any(|one| in_brief(one).starts_with("error mod/ships/kite.xml")));
}

#[test]
fn a_zip_and_a_git_revision_give_what_a_folder_does_and_git_is_left_as_it_was() {
    let home = with_versions();
    home.over_game(&["pack", "mod", "-o", "old.zip"]).exits(0);
    for step in [&["init", "-q"][..], &["add", "mod"], &["commit", "-qm", "One"], &["tag", "v1"]] {
        git(&home, step);
    }
    let expected = diff(home.edit(GUN, "<physical>9", "<physical>18"));
    git(&home, &["commit", "-qam", "Two"]);
    let repository = home.files(".git");
    for versions in [&["old.zip", "mod"][..], &["v1", "mod"], &["HEAD~1", "HEAD", "--in", "mod"], &["v1:mod", "mod"]] {
        assert_eq!(home.over_game(&[&["diff", "--json"], versions].concat()).exits(0).json(), expected, "{versions:?}");
    }
    assert!(home.files(".git") == repository);
    home.over_game(&["diff", "v1", "HEAD"]).exits(1);
    home.over_game(&["diff", "v2", "mod"]).exits(1).says("git has no such revision");
    home.over_game(&["diff", "--", "--output=x", "mod"]).exits(2);
    home.over_game(&["diff", "old", KITE]).exits(2).says("`compare` takes the files of ships");
}

#[test]
fn the_old_version_can_lie_over_an_older_game_whose_own_changes_are_left_out() {
    let home = with_versions();
    home.copy(home.path("game"), "older").edit(&format!("older/{DRIVE}"), "<speed>280", "<speed>200");
    let difference = home.over_game(&["diff", "old", "mod", "--old-data", "older", "--json"]).exits(0).json();
    assert_eq!(names(&difference["changed"]), ["Kite", "Red Kite"]);
    assert_eq!(moved(&difference, "Kite", "speed"), [200.0, 280.0]);

    let of_games = home.json(&["diff", "older", "game", "--json"]);
    assert_eq!(names(&of_games["changed"]), ["Petrel", "Tern", "Breeze Drive"]);
    assert_near(moved(&of_games, "Tern", "speed")[0], 200.0 * 1.15, 1e-6, "the Tern's old speed");
}

#[test]
#[ignore = "needs Naev's data and the reference files"]
fn reference_games_differ_as_their_files_do() {
    let difference = Home::new().run(&["diff", NAEV, &reference("corpus/naev-0.10.4"), "--json"]).json();
    let price = |path: String| {
        let text = read(path);
        text.split(['<', '>']).skip_while(|piece| *piece != "price").nth(1).unwrap().parse::<f64>().unwrap()
    };
    let prices =
        [format!("{NAEV}/ships/kestrel.xml"), reference("corpus/naev-0.10.4/ships/neutral/kestrel.xml")].map(price);
    assert_eq!(moved(&difference, "Kestrel", "price_hull"), prices);
    assert!(!names(&difference["removed"]).contains(&"Llama") && names(&difference["added"]).contains(&"Starbridge"));
}
