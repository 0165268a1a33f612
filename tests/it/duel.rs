//! `duel`, and how it stands to the game's own pilots.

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

#[test]
#[ignore = "needs Naev's data"]
fn the_pilot_names_the_games_winner_in_four_pairings_of_five() {
    let file = recorded("naev-0.8.2/duels.json");
    let ours = Home::new().json(&["duel", "--cases", file.to_str().unwrap(), "--runs", "2", "--data", NAEV]);
    let games: Value = serde_json::from_str(&read(file)).unwrap();
    let agrees = |(game, ours): (&Value, &Value)| {
        let winner = wins(game).iter().position(|wins| *wins >= 0.8 * number(&game["runs"]))?;
        Some(wins(ours)[winner] > wins(ours)[1 - winner])
    };
    let agreements: Vec<bool> = list(&games).iter().zip(list(&ours)).filter_map(agrees).collect();
    assert_eq!(agreements.len(), 24);
    assert!(agreements.iter().filter(|agrees| **agrees).count() >= 20, "{agreements:?}");
}
