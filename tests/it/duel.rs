//! The `duel` command, and how often it names the same winner as fights recorded from the game.

use regex::Regex;
use serde_json::{Value, json};

use crate::{equip::with_corsairs, support::{Home, NAEV, list, number, read, recorded, with_game}};

fn wins(result: &Value) -> [f64; 2] {
    [0, 1].map(|side| number(&result["sides"][side]["wins"]))
}

#[test]
fn a_seed_gives_one_result_on_any_number_of_threads_and_a_mirror_match_is_even() {
    let home = Home::new();
    let duel =
        |seed, jobs| home.json(&["duel", "Skua", "skua", "--runs", "4", "--seed", seed, "--jobs", jobs, "--json"]);
    let result = duel("3", "1");
    assert_eq!(result, duel("3", "3"));
    assert_ne!(result["game_seconds"], duel("4", "2")["game_seconds"]);
    let [first, second] = wins(&result);
    assert_eq!((first, first + second + number(&result["draws"])), (second, 4.0));
}

#[test]
fn a_wing_beats_one_of_its_ships_and_the_bout_is_saved_as_a_demo_that_records() {
    let home = Home::new();
    let result = home.json(&["duel", "Petrel", "2xPetrel, Skua", "--runs", "2", "--json", "--save", "bout.toml"]);
    assert_eq!((wins(&result), &result["sides"][1]["name"]), ([0.0, 2.0], &json!("2 × Petrel, Skua")));
    let shares: f64 = list(&result["sides"][1]["weapons"]).iter().map(|weapon| number(&weapon["share"])).sum();
    assert!((shares - 1.0).abs() < 1e-9);
    home.run(&["record", "--demo", "bout.toml", "--seconds", "1", "-o", "bout.png"]).exits(0);
    assert!(read(home.path("bout.toml")).contains("autopilot = true"));
}

#[test]
fn an_unarmed_side_and_a_stalemate_are_said_plainly() {
    let home = Home::new();
    home.run(&["duel", "Pelican", "Tern", "--as-sold"]).exits(0).says("Neither side is armed").says("SHIP+OUTFIT");
    let wall = "<ship name='Wall' inherits='Tern'><health><armour>1e9</armour></health></ship>";
    home.write("wall.xml", wall);
    home.run(&["duel", "Petrel", "wall.xml", "--runs", "1", "--as-sold"]).exits(0).says("Wall is unarmed. A stalemate");
}

/// The Corsairs give each ship one of two guns, by the toss of a coin.
fn with_two_guns() -> Home {
    with_corsairs("p:outfitRm('all') p:outfitAdd(rnd.rnd() < 0.5 and 'Pulse Cannon' or 'Ember Cannon')")
}

fn weapons(side: &Value) -> Vec<&str> {
    let mut names = Vec::from_iter(list(&side["weapons"]).iter().filter_map(|weapon| weapon["name"].as_str()));
    names.sort_unstable();
    names
}

#[test]
fn a_factions_ship_is_fitted_afresh_for_each_bout_and_one_with_no_gun_is_armed() {
    let home = with_two_guns();
    let duel = |sides: [&str; 2], jobs| home.over_game(&["duel", sides[0], sides[1], "--runs", "12", "--jobs", jobs, "--json"]);
    let mirror = duel(["Tern@Corsairs"; 2], "1").exits(0).json();
    assert_eq!(mirror, duel(["Tern@Corsairs"; 2], "2").json());
    assert_eq!((weapons(&mirror["sides"][0]), &mirror["sides"][0]["share"]), (vec!["Ember Cannon", "Pulse Cannon"], &json!(0.5)));
    assert!(number(&mirror["sides"][0]["margin"]).abs() < 1e-9);

    let cases = json!([{ "sides": [{ "ship": "Tern", "faction": "Corsairs" }, { "ship": "Tern", "faction": "corsairs" }] }]);
    home.write("cases.json", cases.to_string());
    let listed = home.over_game(&["duel", "--cases", "cases.json", "--runs", "12"]).exits(0).json();
    assert_eq!(listed[0]["game_seconds"], mirror["game_seconds"]);

    let kept = duel(["Tern@Corsairs+Squib Rockets", "Tern"], "2").exits(0).says("Tern has no gun, so it is fitted afresh");
    let kept = kept.says("plain fitter").json();
    assert_eq!((weapons(&kept["sides"][0]), &kept["sides"][1]["is_armed"]), (vec!["Squib Rockets"], &json!(true)));
}

#[test]
fn a_saved_bout_holds_the_fits_that_it_was_fought_with() {
    let home = with_two_guns();
    let duel = ["duel", "Tern@Corsairs", "Albatross@Corsairs", "--runs", "1", "--json", "--save", "bout.toml"];
    home.edit("game/factions/equip/corsair.lua", "p:outfitRm('all')", "");
    let result = home.over_game(&duel).exits(0).json();
    let demo: toml::Table = read(home.path("bout.toml")).parse().unwrap();
    assert_eq!([demo["scene"]["fit"]["slots"]["weapon 1"].as_str().unwrap()], weapons(&result["sides"][0])[..]);
    let fighters = &demo["scene"]["bout"]["opponents"][0]["fit"]["fighters"];
    assert!(fighters["Tern"]["slots"]["weapon 1"].as_str().unwrap().ends_with("Cannon"));
}

#[test]
fn a_sweep_shows_the_margin_growing_where_the_win_rate_says_no_more() {
    let home = with_game();
    let kite = "<ship name='Kite' inherits='Petrel'><health><armour>50</armour></health></ship>";
    home.write("game/ships/kite.xml", kite);
    let sweep = |range: &str, more: &[&str]| {
        home.over_game(&[&["duel", "Kite", "Petrel", "--runs", "4", "--steps", "3", "--sweep", range], more].concat())
    };
    let points = sweep("kite:Armour=1000..3000", &["--json"]).exits(0).json();
    let each = |key: &str| Vec::from_iter(list(&points).iter().map(|point| number(point.pointer(key).unwrap())));
    assert_eq!((each("/value"), each("/sides/0/share")), (vec![1000.0, 2000.0, 3000.0], vec![1.0; 3]));
    assert!(each("/sides/0/margin").is_sorted_by(|less, more| less < more), "{points}");
    assert_eq!(read(home.path("game/ships/kite.xml")), kite);

    // A point of the sweep is the duel that the edited file gives.
    home.edit("game/ships/kite.xml", "50", "2000");
    let edited = home.over_game(&["duel", "Kite", "Petrel", "--runs", "4", "--json"]).exits(0).json();
    assert_eq!(edited["sides"], points[1]["sides"]);

    sweep("Siege Turret:damage_physical=1..2", &[]).exits(0).says("specific/damage/physical").says("changed nothing");
    sweep("Pulse Canon:physical=1..2", &[]).exits(1).says("`Pulse Cannon`");
    sweep("Kite:shield=1..2", &[]).exits(1).says("`health/armour`");
    sweep("Petrel:@x=1..2", &[]).exits(1).says("slots/weapon[2]/@x");
    for wrong in ["Kite:armour=1..1", "Kite:armour=1..nan", "armour=1..2", "Kite:armour"] {
        sweep(wrong, &[]).exits(2).says("write it as");
    }
}

#[test]
fn a_wrong_side_or_case_is_refused_with_its_cause() {
    let home = Home::new();
    home.run(&["duel", "Petrel", "Badger"]).exits(1).says("only ships fight");
    home.run(&["duel", "Petrel", "2xPetrle"]).exits(1).says("Petrel");
    home.run(&["duel", "Petrel", "33xTern"]).exits(2).says("from 1 to 32");
    home.run(&["duel", "Petrel"]).exits(2);
    home.write("cases.json", r#"[{"sides": [{"ship": "Tern", "outfits": ["Siege Turret"]}, {"ship": "Tern"}]}]"#);
    home.run(&["duel", "--cases", "cases.json"]).exits(1).says("cases.json: pairing 1").says("Siege Turret");
}

#[test]
fn the_note_of_a_change_gives_the_win_rate_before_and_after() {
    let home = with_game();
    let kite =
        |armour| format!("<ship name='Kite' inherits='Petrel'><health><armour>{armour}</armour></health></ship>");
    home.write("old/ships/kite.xml", kite(1)).write("new/ships/kite.xml", kite(9000));
    let data = ["--data", "game", "--data", "new", "--against", "old"];
    home.run(&[&["record", "Kite", "-o", "a.png", "--versus", "Skua", "--runs", "2"], &data[..]].concat()).exits(0);
    assert!(read(home.path("a.png.md")).contains("| Skua | 0% (0–66) | 100% (34–100) | +100 points"));
}

/// The side that won at least four in five of the game's bouts.
fn clear_winner(game: &Value) -> Option<usize> {
    wins(game).iter().position(|wins| *wins >= 0.8 * number(&game["runs"]))
}

fn clear_pairings(file: &str) -> Vec<Value> {
    let games: Vec<Value> = serde_json::from_str(&read(recorded(file))).unwrap();
    games.into_iter().filter(|game| clear_winner(game).is_some()).collect()
}

/// Fights `runs` bouts of each pairing, and gives the lead in wins of the side that won in the game.
fn leads(games: &[Value], runs: &str) -> Vec<f64> {
    let home = Home::new();
    home.write("cases.json", json!(games).to_string());
    let ours = home.json(&["duel", "--cases", "cases.json", "--runs", runs, "--data", NAEV]);
    let lead = |(game, ours)| clear_winner(game).map(|winner| wins(ours)[winner] - wins(ours)[1 - winner]);
    games.iter().zip(list(&ours)).filter_map(lead).collect()
}

#[test]
#[ignore = "needs Naev's data"]
fn the_pilot_names_the_games_winner_in_four_pairings_of_five() {
    let leads = leads(&clear_pairings("naev-0.8.2/duels.json"), "2");
    assert_eq!(leads.len(), 24);
    assert!(leads.iter().filter(|lead| **lead > 0.0).count() >= 20, "{leads:?}");
}

/// The README's figure is for 20 bouts of each pairing, which is too slow for a test. Most pairings end the same way
/// every time, so this fights two bouts of each, and eight only where the game's winner does not win both.
#[test]
#[ignore = "needs Naev's data"]
fn the_pilot_names_the_games_winner_as_often_as_the_readme_says() {
    let readme = include_str!("../../README.md");
    let claim = Regex::new(r"(\d+)\s+of\s+(\d+)\s+clear\s+pairings").unwrap().captures(readme).unwrap();
    let [claimed, total]: [usize; 2] = [1, 2].map(|group| claim[group].parse().unwrap());
    let games = clear_pairings("naev-0.8.2/random-duels.json");
    assert_eq!(games.len(), total);

    let first = leads(&games, "2");
    let doubtful = games.into_iter().zip(&first).filter(|(_, lead)| **lead < 2.0);
    let doubtful: Vec<Value> = doubtful.map(|(game, _)| game).collect();
    let second = leads(&doubtful, "8");
    let agreed = total - second.iter().filter(|lead| **lead <= 0.0).count();
    assert!(agreed >= claimed, "only {agreed} of {total}: {first:?}, and then {second:?}");
}
