//! Compares `simulate` with the answers recorded from Naev 0.8.2 and 0.9.0-alpha.1.

use serde_json::{Value, json};

use crate::support::{self, Home, NAEV, assert_near, list, number, read};

fn recorded(file: &str) -> Vec<Value> {
    serde_json::from_str(&read(support::recorded("naev-0.8.2").join(file))).unwrap()
}

fn simulate(cases: &[Value]) -> Vec<Value> {
    simulate_in(NAEV, cases)
}

fn simulate_in(data: &str, cases: &[Value]) -> Vec<Value> {
    let home = Home::new();
    home.write("cases.json", json!(cases).to_string());
    let answers = list(&home.json(&["simulate", "cases.json", "--data", data])).to_vec();
    assert!(!cases.is_empty() && answers.len() == cases.len());
    answers
}

/// Each of the game's answers beside ours to the same question.
fn pairs(game: Vec<Value>) -> Vec<(Value, Value)> {
    pairs_in(NAEV, game)
}

fn alpha(file: &str) -> Vec<(Value, Value)> {
    let game = serde_json::from_str(&read(support::recorded("naev-0.9-alpha").join(file))).unwrap();
    pairs_in(&support::reference("corpus/naev-0.9-alpha"), game)
}

fn pairs_in(data: &str, game: Vec<Value>) -> Vec<(Value, Value)> {
    let question = |case: &Value| {
        let asked = ["ship", "outfits", "cargo", "drive", "sample", "target", "watch", "attacker"];
        case.as_object().unwrap().clone().into_iter().filter(|(key, _)| asked.contains(&key.as_str())).collect()
    };
    let ours = simulate_in(data, &game.iter().map(question).collect::<Vec<_>>());
    game.into_iter().zip(ours).collect()
}

fn assert_same_stats(game: &Value, ours: &Value, what: &str) {
    for (key, expected) in game.as_object().unwrap() {
        match expected.as_f64() {
            Some(expected) => assert_near(number(&ours[key]), expected, 1e-4, &format!("{key} of {what}")),
            None => assert_eq!(&ours[key], expected, "{key} of {what}"),
        }
    }
}

/// Compares every sample in one column of a trace, to within `share` of the game's largest value in that column.
fn assert_same_column(game: &Value, ours: &Value, column: &str, share: f64) {
    let series = |case: &Value| -> Vec<f64> {
        let index = list(&case["columns"]).iter().position(|name| name == column).unwrap();
        list(&case["trace"]).iter().map(|row| number(&row[index])).collect()
    };
    let expected = series(game);
    let actual = series(ours);
    let scale = expected.iter().fold(1.0, |most, value| value.abs().max(most));
    assert_eq!(actual.len(), expected.len());
    for (actual, expected) in actual.into_iter().zip(expected) {
        assert_near(actual, expected, share * scale, &format!("{column} in {}", game["label"]));
    }
}

fn assert_same_shots(game: &Value, ours: &Value, seconds: f64) {
    assert_eq!(list(&ours["shots"]).len(), list(&game["shots"]).len(), "{}", game["label"]);
    for (expected, actual) in list(&game["shots"]).iter().zip(list(&ours["shots"])) {
        assert_eq!(actual[1], expected[1], "the gun at {} in {}", expected[0], game["label"]);
        assert_near(number(&actual[0]), number(&expected[0]), seconds, "a shot's time");
    }
}

#[test]
#[ignore = "needs Naev's data"]
fn every_stock_ship_and_loadout_has_the_games_figures() {
    for (game, ours) in ["stock.json", "loadouts.json"].map(recorded).into_iter().flat_map(pairs) {
        assert_same_stats(&game["stats"], &ours["stats"], &format!("{} {}", game["ship"], game["label"]));
        assert_eq!((&ours["ammo"], &ours["cargo"]), (&game["ammo"], &game["cargo"]), "{}", game["label"]);
    }
}

#[test]
#[ignore = "needs Naev's data"]
fn every_stock_ship_is_detected_and_identified_as_far_off_as_in_the_game() {
    for (game, ours) in pairs(recorded("sensors.json")) {
        assert_same_stats(&game["stats"], &ours["stats"], &game["ship"].to_string());
    }
}

#[test]
#[ignore = "needs Naev's data"]
fn a_ship_with_no_outfits_named_is_stock() {
    let game = recorded("stock.json");
    let ours = simulate(&game.iter().map(|case| json!({ "ship": case["ship"] })).collect::<Vec<_>>());
    for (game, ours) in game.iter().zip(ours) {
        assert_same_stats(&game["stats"], &ours["stats"], &game["ship"].to_string());
    }
}

#[test]
#[ignore = "needs Naev's data"]
fn mounts_sit_where_the_game_fires_from() {
    let game = recorded("mounts.json");
    let cases: Vec<Value> = game.iter().map(|row| json!({ "ship": row["ship"], "heading": row["heading"] })).collect();
    for (row, ours) in game.iter().zip(simulate(&cases)) {
        let mount = &ours["mounts"][number(&row["weapon_slot"]) as usize];
        assert_near(number(&mount[0]), number(&row["x"]), 0.01, &row.to_string());
        assert_near(number(&mount[1]), number(&row["y"]), 0.01, &row.to_string());
    }
}

#[test]
#[ignore = "needs Naev's data"]
fn flights_follow_the_games_path_with_and_without_afterburners() {
    for (game, ours) in pairs(recorded("flight.json")) {
        for column in ["t", "x", "y", "vx", "vy", "heading", "distance", "energy"] {
            assert_same_column(&game, &ours, column, 1e-4);
        }
    }
}

#[test]
#[ignore = "needs Naev's data"]
fn guns_fire_when_the_games_do_and_cost_the_same() {
    for (game, ours) in pairs(recorded("weapons.json")) {
        assert_same_shots(&game, &ours, 1e-4);
        for column in ["energy", "weapon_heat", "hull_temp"] {
            assert_same_column(&game, &ours, column, 1e-3);
        }
    }
}

#[test]
#[ignore = "needs Naev's data"]
fn seekers_beams_and_flat_batteries_behave_as_the_games_do() {
    for (game, ours) in pairs(serde_json::from_str(include_str!("../fixtures/naev-0.8.2.json")).unwrap()) {
        let is_beam = game["label"].as_str().unwrap().ends_with("beam");
        for column in ["x", "y", "vx", "vy", "energy", "hull_temp"] {
            assert_same_column(&game, &ours, column, if is_beam && column == "energy" { 0.02 } else { 1e-3 });
        }
        if game.get("target").is_some() {
            assert_same_shots(&game, &ours, 1e-4);
        }
    }
}

#[test]
#[ignore = "needs Naev's data"]
fn hits_do_what_they_do_in_the_game() {
    let combat: Value = read(support::recorded("naev-0.8.2/combat.json")).parse().unwrap();
    let runs = list(&combat["damage"]);
    let stock = simulate(&runs.iter().map(|run| json!({ "ship": run["ship"] })).collect::<Vec<_>>());
    let question = |(run, stock): (&Value, &Value)| {
        let cores = &stock["outfits"];
        let (fire, seconds) = (number(&run["fire"]), number(&run["seconds"]));
        json!({
            "ship": run["ship"], "outfits": list(cores).iter().chain([&run["gun"]]).collect::<Vec<_>>(),
            "target": run["target"], "target_ship": run["target_ship"], "target_velocity": run["target_velocity"],
            "drive": [{ "seconds": fire, "fire": true }, { "seconds": seconds - fire }],
        })
    };
    for (game, ours) in runs.iter().zip(simulate(&runs.iter().zip(&stock).map(question).collect::<Vec<_>>())) {
        let label = format!("{} with {}", game["label"], game["gun"]);
        assert_eq!(list(&ours["hits"]).len(), list(&game["hits"]).len(), "{label}");
        let [shield, armour] = ["shield", "armour"].map(|figure| number(&game["target_stats"][figure]) / 100.0);
        let tolerances = [(0, 0.06), (1, shield), (2, armour), (3, armour), (4, 0.0), (7, 1.0), (8, 1.0)];
        for (expected, actual) in list(&game["hits"]).iter().zip(list(&ours["hits"])) {
            for (column, tolerance) in tolerances {
                let what = format!("{} at {} in {label}", game["columns"][column], expected[0]);
                assert_near(number(&actual[column]), number(&expected[column]), tolerance, &what);
            }
        }
    }
}

#[test]
#[ignore = "needs the reference files"]
fn reference_the_alphas_ships_loadouts_and_outfits_have_its_figures() {
    for (game, ours) in ["stock.json", "loadouts.json", "each-outfit.json"].into_iter().flat_map(alpha) {
        assert_same_stats(&game["stats"], &ours["stats"], &format!("{} {}", game["ship"], game["label"]));
        assert_eq!((&ours["ammo"], &ours["cargo"]), (&game["ammo"], &game["cargo"]), "{}", game["label"]);
    }
}

#[test]
#[ignore = "needs the reference files"]
fn reference_flights_follow_the_alphas_path() {
    for (game, ours) in alpha("flight.json") {
        for column in ["t", "x", "y", "vx", "vy", "heading", "distance", "energy"] {
            assert_same_column(&game, &ours, column, 1e-4);
        }
    }
}

#[test]
#[ignore = "needs the reference files"]
fn reference_the_alphas_guns_and_seekers_fire_when_its_own_do() {
    for (game, ours) in ["weapons.json", "each-weapon.json"].into_iter().flat_map(alpha) {
        assert_same_shots(&game, &ours, 1e-4);
        for column in ["energy", "weapon_heat", "hull_temp"] {
            assert_same_column(&game, &ours, column, 1e-3);
        }
    }
}

/// Compares two logs of script activity. Numbers may differ by 0.0001.
fn assert_same_notes(game: &Value, ours: &Value, what: &str) {
    match (game, ours) {
        (Value::Number(_), Value::Number(_)) => assert_near(number(ours), number(game), 1e-4, what),
        (Value::Array(game), Value::Array(ours)) => {
            assert_eq!(ours.len(), game.len(), "{what}: {ours:?}");
            game.iter().zip(ours).for_each(|(game, ours)| assert_same_notes(game, ours, &format!("{what} {game}")));
        }
        (Value::Object(game), Value::Object(ours)) => {
            assert_eq!(ours.len(), game.len(), "{what}: {ours:?}");
            game.iter().for_each(|(key, game)| assert_same_notes(game, &ours[key], &format!("{what} {key}")));
        }
        _ => assert_eq!(ours, game, "{what}"),
    }
}

#[test]
fn scripted_outfits_do_what_they_do_in_the_alpha() {
    let folder = support::recorded("naev-0.9-alpha");
    let game: Vec<Value> = serde_json::from_str(&read(folder.join("scripts.json"))).unwrap();
    for (game, ours) in pairs_in(folder.join("plugin").to_str().unwrap(), game) {
        let label = game["label"].as_str().unwrap();
        assert_same_stats(&game["stats"], &ours["stats"], label);
        for answer in ["columns", "states", "calls", "mem", "shots"] {
            assert_same_notes(&game[answer], &ours[answer], &format!("{answer} in `{label}`"));
        }
        for column in game["columns"].as_array().into_iter().flatten() {
            assert_same_column(&game, &ours, column.as_str().unwrap(), 1e-3);
        }
    }
}
