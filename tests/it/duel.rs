//! The `duel` command, and how often it names the same winner as fights recorded from the game.

use regex::Regex;
use serde_json::{Value, json};

use crate::support::{Home, NAEV, list, number, read, recorded, with_game};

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
    home.run(&["duel", "Pelican", "Tern"]).exits(0).says("Neither side is armed").says("--test-weapons");
    let wall = "<ship name='Wall' inherits='Tern'><health><armour>1e9</armour></health></ship>";
    home.write("wall.xml", wall);
    home.run(&["duel", "Petrel", "wall.xml", "--runs", "1"]).exits(0).says("Wall is unarmed. A stalemate");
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
