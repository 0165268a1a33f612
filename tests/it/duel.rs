//! The `duel` command, and how near it comes to fights recorded from the game.

use serde_json::{Value, json};

use crate::{
    equip::with_corsairs,
    support::{Home, NAEV, list, number, read, recorded, with_game},
};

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
    let duel = |sides: [&str; 2], jobs| {
        home.over_game(&["duel", sides[0], sides[1], "--runs", "12", "--jobs", jobs, "--json"])
    };
    let mirror = duel(["Tern@Corsairs"; 2], "1").exits(0).json();
    assert_eq!(mirror, duel(["Tern@Corsairs"; 2], "2").json());
    assert_eq!(
        (weapons(&mirror["sides"][0]), &mirror["sides"][0]["share"]),
        (vec!["Ember Cannon", "Pulse Cannon"], &json!(0.5))
    );
    assert!(number(&mirror["sides"][0]["margin"]).abs() < 1e-9);

    let cases =
        json!([{ "sides": [{ "ship": "Tern", "faction": "Corsairs" }, { "ship": "Tern", "faction": "corsairs" }] }]);
    home.write("cases.json", cases.to_string());
    let listed = home.over_game(&["duel", "--cases", "cases.json", "--runs", "12"]).exits(0).json();
    assert_eq!(listed[0]["game_seconds"], mirror["game_seconds"]);

    let kept =
        duel(["Tern@Corsairs+Squib Rockets", "Tern"], "2").exits(0).says("Tern has no gun, so it is fitted afresh");
    let kept = kept.says("plain fitter").json();
    assert_eq!((weapons(&kept["sides"][0]), &kept["sides"][1]["is_armed"]), (vec!["Squib Rockets"], &json!(true)));
}

#[test]
fn the_answer_says_who_fights_as_it_is_and_in_how_many_bouts_a_script_failed() {
    let home = with_corsairs("calls = (calls or 0) + 1 assert(calls ~= 2) p:outfitAdd('Ember Cannon')");
    home.write("game/ships/pod.xml", "<ship name='Pod' inherits='Petrel'><tags><tag>bioship</tag></tags></ship>");
    let mut run = home.over_game(&["duel", "Tern@Corsairs", "Petrel,Pod", "--runs", "4"]);
    // Long sentences are wrapped.
    run.stdout = run.stdout.replace("\n  ", " ");
    let run = run.says("corsair.lua (in 3 of 4 bouts)").says("corsair.lua failed (in 1 of 4 bouts)");
    run.says("Petrel has a gun, so it fights as it is").says("Pod is a bioship that has yet to grow, so it is fitted");
    home.over_game(&["equip", "Tern@Corsairs", "--count", "5"]).says("corsair.lua (4 of 5)").says("failed (1 of 5)");
}

#[test]
fn a_ship_with_empty_slots_is_said_to_be_at_a_loss_and_can_be_filled_around_its_guns() {
    let home = with_game();
    home.write(
        "game/factions/equip/generic.lua",
        "function equip_generic(p) p:outfitRm('all') p:outfitAdd('Ember Cannon') end",
    );
    let duel = |more: &[&str]| home.over_game(&[&["duel", "Petrel", "Tern", "--runs", "2"], more].concat()).exits(0);
    duel(&[]).says("Petrel has 1 slot empty, while the other side is fitted in full");
    let filled = duel(&["--fill", "--json"]).says("Petrel keeps its guns");
    assert!(weapons(&filled.json()["sides"][0]).contains(&"Pulse Cannon") && !filled.stderr.contains("slot empty"));
    assert!(!duel(&["--test-weapons"]).says("Tern is lent 1 test weapon").stdout.contains("Tern has a gun"));
}

#[test]
fn a_sweep_does_not_take_stalemates_for_an_even_match() {
    let sweep = "duel|Tern+Pulse Cannon|Tern|--as-sold|--runs|2|--steps|2|--sweep|Pulse Cannon:physical=0..90";
    Home::new().run(&Vec::from_iter(sweep.split('|'))).exits(0).says("even only where most bouts are stalemates");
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
    for wrong in ["Kite:armour=1..1", "Kite:armour=1..nan", "Kite:armour=1...5", "armour=1..2", "Kite:armour"] {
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
    home.write("cases.json", r#"[{"runs": 2, "sides": [{"ship": "Tern", "wins": 50}, {"ship": "Tern"}]}]"#);
    home.run(&["duel", "--cases", "cases.json"]).exits(1).says("pairing 1 has more wins");
    home.run(&["duel", ",", "Tern"]).exits(2).says("from 1 to 32");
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

/// The first side's wins and half the draws, as a share of the bouts.
fn share(result: &Value) -> f64 {
    (wins(result)[0] + number(&result["draws"]) / 2.0) / number(&result["runs"])
}

/// The figure in the docs takes thousands of bouts. This fights a few of each pairing, and asks whether they stray
/// further from the game's than chance and a true gap of 7 points would take them.
#[test]
#[ignore = "needs Naev's data"]
fn the_share_of_wins_is_the_games_in_pairings_that_nothing_was_tuned_on() {
    const RUNS: f64 = 20.0;
    const TRUE_GAP: f64 = 0.07;
    let games: Vec<Value> = serde_json::from_str(&read(recorded("naev-0.8.2/fresh-duels.json"))).unwrap();
    // The two longest fights, with their swarms of drones, would take as long as all the rest.
    let games = Vec::from_iter(games.into_iter().filter(|game| number(&game["median_seconds"]) < 60.0));
    let home = Home::new();
    home.write("cases.json", json!(games).to_string());
    let ours = home.json(&["duel", "--cases", "cases.json", "--runs", &RUNS.to_string(), "--data", NAEV]);
    let score = |(game, ours): (&Value, &Value)| {
        let variance = share(game) * (1.0 - share(game)) * (1.0 / RUNS + 1.0 / number(&game["runs"]));
        (share(ours) - share(game)) / (variance + TRUE_GAP.powi(2)).sqrt()
    };
    let scores = Vec::from_iter(games.iter().zip(list(&ours)).map(score));
    let mean_square = scores.iter().map(|score| score * score).sum::<f64>() / scores.len() as f64;
    assert!(scores.len() == 18 && mean_square < 1.0 && scores.iter().all(|score| score.abs() < 3.0), "{scores:?}");
}

#[test]
#[ignore = "needs Naev's data"]
fn shakedowns_own_pilot_names_the_games_winner_in_four_clear_pairings_of_five() {
    let games: Vec<Value> = serde_json::from_str(&read(recorded("naev-0.8.2/duels.json"))).unwrap();
    let is_clear = |game: &Value| wins(game).iter().any(|wins| *wins >= 0.8 * number(&game["runs"]));
    let (home, games) = (Home::new(), Vec::from_iter(games.into_iter().filter(is_clear)));
    home.write("cases.json", json!(games).to_string());
    let ours = home.json(&["duel", "--cases", "cases.json", "--runs", "2", "--own-pilot", "--data", NAEV]);
    let agreed = games.iter().zip(list(&ours)).filter(|(game, ours)| (share(game) - 0.5) * (share(ours) - 0.5) > 0.0);
    let agreed = agreed.count();
    assert!(games.len() == 24 && agreed >= 20, "{agreed} of {}", games.len());
}
