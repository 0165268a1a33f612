//! Putting goods on sale, and making variants.

use serde_json::{Value, json};

use crate::{
    family::{KITE, with_family, with_shops},
    support::{Home, NAEV, Run, assert_near, list, number, read},
};

fn sell(home: &Home, name: &str, like: &str) -> Run {
    home.over_game(&["sell", name, "--beside", like, "--in", "mod"])
}

fn outlets(home: &Home, name: &str, data: &[&str]) -> Value {
    let data = data.iter().flat_map(|folder| ["--data", folder]);
    home.json(&Vec::from_iter(["uses", name, "--json"].into_iter().chain(data)))["sold"].take()
}

fn variant(home: &Home, name: &str, parent: &str, plugin: &str) -> Run {
    home.over_game(&["new", name, "--variant-of", parent, "--into", plugin])
}

fn stats(home: &Home, ship: &str) -> Value {
    home.over_game(&["stats", ship, "--data", "mod", "--json"]).exits(0).json()
}

#[test]
fn goods_go_on_sale_by_one_unidiff_that_an_event_applies() {
    let home = with_family();
    let unsold = |name: &str| home.coded("not-on-sale", &[]).iter().any(|note| note.contains(&format!("`{name}`,")));
    // The mission hands out the Thorn, so that needs no shop.
    assert!(!unsold("Thorn") && unsold("Red Kite"));
    assert_eq!(outlets(&home, "Thorn", &["game", "mod"]), json!([]));
    sell(&home, "thorn", "pulse cannon").exits(0).says("beside the Pulse Cannon at Port (Sol)");
    sell(&home, "Red Kite", "Tern").exits(0);
    assert!(!unsold("Red Kite") && unsold("Hangar"));

    let adding = " <tech name=\"Boats\">\n  <item_add>Thorn</item_add>\n  <item_add>Red Kite</item_add>\n </tech>\n";
    assert!(read(home.path("mod/unidiff/mod_shops.xml")).ends_with(&format!("\"mod_shops\">\n{adding}</unidiff>\n")));
    assert!(!home.path("mod/tech/boats.xml").exists());
    assert_eq!(outlets(&home, "Thorn", &["game", "mod"]), json!([{ "place": "Port", "system": "Sol", "after": null }]));

    let before = home.files("mod");
    sell(&home, "Thorn", "Pulse Cannon").exits(1).says("already on sale");
    sell(&home, "Kite", "Skua").exits(1).says("does not sell the Skua");
    sell(&home, "Kite", "Pulse Cannon").exits(1).says("among the ships");
    assert!(home.files("mod") == before);
}

#[test]
fn a_unidiff_sells_nothing_until_a_script_applies_it() {
    let home = with_family();
    sell(&home, "Thorn", "Pulse Cannon").exits(0);
    assert_eq!(home.coded("unapplied-unidiff", &[]), [""; 0]);
    home.edit("mod/events/mod_shops.lua", "<chance>100", "<chance>50");
    assert_eq!(outlets(&home, "Thorn", &["game", "mod"])[0]["after"], "mod_shops");
    std::fs::remove_file(home.path("mod/events/mod_shops.lua")).unwrap();
    let unapplied = "warning mod/unidiff/mod_shops.xml:2 no script applies `mod_shops`";
    assert_eq!(home.coded("unapplied-unidiff", &[]), [unapplied]);
    assert_eq!(outlets(&home, "Thorn", &["game", "mod"]), json!([]));
}

#[test]
fn a_list_of_the_plugins_own_is_edited_in_place() {
    let home = with_family();
    sell(&home, "Red Kite", "Kite").exits(0);
    assert!(read(home.path("mod/tech/own.xml")).contains(" <item>Kite</item>\n <item>Red Kite</item>\n"));
    assert!(!home.path("mod/unidiff").exists());
}

#[test]
fn two_plugins_sell_beside_one_ship_and_neither_hides_the_other() {
    let home = with_shops();
    variant(&home, "Wren", "Tern", "one").exits(0);
    variant(&home, "Lark", "Tern", "two").exits(0);
    for ship in ["Wren", "Lark"] {
        assert_eq!(outlets(&home, ship, &["game", "one", "two"])[0]["place"], "Port");
    }
    home.over_game(&["check", "one", "two", "--deny-warnings"]).exits(0).says("0 notes");
}

#[test]
fn a_variant_holds_only_what_the_game_does_not_hand_down_and_follows_its_parent() {
    let home = with_family();
    variant(&home, "Kite & Co", "Kite", "mod").exits(0).says("inherits from the Kite");
    let text = read(home.path("mod/ships/kite_co.xml"));
    let (emitters, rest): (Vec<_>, Vec<_>) = text.lines().skip(1).partition(|line| line.contains("trail_generator"));
    assert_eq!((emitters.len(), rest), (4, vec![r#"<ship name="Kite &amp; Co" inherits="Kite">"#, "</ship>"]));

    let mass = number(&stats(&home, "Kite")["mass"]);
    home.edit(KITE, "<mass>70", "<mass>75");
    assert_eq!(stats(&home, "Kite & Co"), stats(&home, "Kite"));
    assert_near(number(&stats(&home, "Kite & Co")["mass"]), mass + 5.0, 1e-9, "the variant's mass");
    variant(&home, "Kite & Co", "Kite", "mod").exits(1).says("already has a ship named");
    variant(&home, "Tern", "Kite", "mod").exits(1);
}

#[test]
fn a_variant_of_an_heir_is_its_sibling_since_the_game_follows_no_chain() {
    let home = with_family();
    home.write("mod/ships/red.xml", "<ship name='Red Kite' inherits='Kite'><price>5</price></ship>");
    variant(&home, "Rust Kite", "Red Kite", "mod").exits(0);
    assert_eq!(read(home.path("mod/ships/rust_kite.xml")), read(home.path("mod/ships/red.xml")).replace("Red", "Rust"));
}

#[test]
fn stats_that_an_heir_copied_are_noted_once_the_parent_moves_on() {
    let home = with_family();
    let stats = "<!-- copied from the parent: accel_mod 10, fwd_damage 10 -->\
                 <fwd_damage>10</fwd_damage><accel_mod>30</accel_mod>";
    home.write("mod/ships/red.xml", format!("<ship name='Red Kite' inherits='Kite'><stats>{stats}</stats></ship>"));
    // The heir's acceleration is meant to differ.
    assert_eq!(home.edit(KITE, "<accel_mod>10", "<accel_mod>20").coded("drifted-from-parent", &[]), [""; 0]);
    let found = home.edit(KITE, "<fwd_damage>10", "<fwd_damage>15").coded("drifted-from-parent", &[]);
    assert!(matches!(&found[..], [only] if only.ends_with("`Kite`, and `fwd_damage` is 15 there and 10 here")));

    home.over_game(&["check", "mod", "--fix", "--accept", "drifted-from-parent"]);
    assert!(read(home.path("mod/ships/red.xml")).contains("<fwd_damage>15</fwd_damage><accel_mod>30</accel_mod>"));
    assert_eq!(home.coded("drifted-from-parent", &[]), [""; 0]);
}

#[test]
fn an_earlier_games_spellings_sell_nothing_until_they_are_fixed() {
    let home = with_family();
    sell(&home, "Thorn", "Pulse Cannon").exits(0);
    let current = home.files("mod");
    for (file, now, earlier) in
        [("unidiff/mod_shops.xml", "item_add", "add"), ("events/mod_shops.lua", "location", "trigger")]
    {
        let path = format!("mod/{file}");
        home.write(&path, read(home.path(&path)).replace(now, earlier));
    }
    assert_eq!(outlets(&home, "Thorn", &["game", "mod"]), json!([]));
    home.over_game(&["check", "mod", "--fix"]).exits(0);
    assert!(home.files("mod") == current);
}

#[test]
#[ignore = "needs Naev's data"]
fn where_ships_cannot_inherit_a_variant_is_a_copy_and_is_sold_wherever_its_model_is() {
    let home = Home::new();
    home.run(&["new", "Alpaca", "--variant-of", "Llama", "--into", "mod", "--data", NAEV]).exits(0).says("as a copy");
    home.run(&["check", "mod", "--data", NAEV, "--deny-warnings"]).exits(0);
    assert!(!read(home.path("mod/ships/alpaca.xml")).contains("inherits") && !home.path("mod/gfx").exists());
    let [alpaca, llama] = ["Alpaca", "Llama"].map(|ship| outlets(&home, ship, &[NAEV, "mod"]));
    assert!(list(&llama).len() > 10 && alpaca == llama);
}
