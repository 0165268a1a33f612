//! Real data from Naikari, Naev 0.12 and 0.13, and published plugins.

#[cfg(feature = "engine")]
use serde_json::{Value, json};

#[cfg(feature = "engine")]
use crate::support::list;
use crate::support::{Home, assert_near, number, reference};

/// Each root or plugin, what it lies over, and its era.
#[cfg(feature = "engine")]
const CORPUS: [(&str, Option<&str>, &str); 9] = [
    ("naikari", None, "Naikari"),
    ("naev-0.12", None, "Naev 0.12"),
    ("naev-0.13", None, "Naev 0.13"),
    ("plugins/fractalcarrier", Some("naev-0.12"), "Naev 0.12"),
    ("plugins/total-conversion-example", Some("naev-0.12"), "Naev 0.12"),
    ("plugins/naev-variants", Some("naev-0.13"), "Naev 0.13"),
    ("plugins/naev-auxiliary-bay", Some("naev-0.13"), "Naev 0.13"),
    ("plugins/fractalcarrier", None, "Naev 0.12"),
    ("plugins/stars-of-call", None, "Naev 0.14"),
];

fn corpus(root: &str) -> String {
    reference(&format!("corpus/{root}"))
}

#[test]
#[ignore = "needs the reference files"]
fn reference_the_worked_examples_come_out_of_stats() {
    let keys = ["mass", "engine_limit", "thrust", "turn", "speed", "speed_max", "armour", "shield", "time_mod"];
    for (root, ship, figures) in [
        ("naev-0.12", "Llama", [102.0, 160.0, 148.5, 126.0, 300.0, 349.5, 82.5, 150.0, 0.9]),
        ("naev-0.12", "Empire Peacemaker", [5195.0, 6500.0, 45.0, 24.75, 92.0, 107.0, 4100.0, 862.5, 1.5]),
        ("naev-0.13", "Llama", [98.0, 160.0, 299.0, 181.0, 295.0, 369.75, 85.0, 150.0, 1.0]),
        ("naev-0.13", "Lancelot", [198.0, 345.0, 201.0, 142.0, 256.0, 306.25, 150.0, 198.0, 0.9]),
        ("naev-0.13", "Empire Peacemaker", [4515.0, 6500.0, 28.0, 33.3, 92.0, 99.0, 4100.0, 862.5, 1.5]),
    ] {
        let stats = Home::new().json(&["stats", ship, "--json", "--data", &corpus(root)]);
        for (key, expected) in keys.into_iter().zip(figures) {
            assert_near(number(&stats[key]), expected, 1e-6, &format!("{key} of {ship} in {root}"));
        }
    }
}

#[test]
#[ignore = "needs the reference files"]
#[cfg(feature = "engine")]
fn reference_each_root_is_read_in_its_era_with_every_ship_listed_and_stepped() {
    for (root, base, era) in CORPUS {
        let home = Home::new();
        let roots = base.into_iter().chain([root]).map(corpus).collect::<Vec<_>>();
        let data: Vec<&str> = roots.iter().flat_map(|root| ["--data", root]).collect();
        home.run(&[&["list"], &data[..]].concat()).exits(0).says(&format!("by the rules of {era} "));

        let ships = home.json(&[&["list", "--json"], &data[..]].concat());
        let files = walkdir::WalkDir::new(corpus(root) + "/ships").into_iter().map(Result::unwrap);
        for file in files.filter(|file| file.path().extension().is_some_and(|extension| extension == "xml")) {
            assert!(list(&ships).iter().any(|ship| ship["file"] == json!(file.path())), "{file:?} is not listed");
        }

        let drive = json!([{ "seconds": 1, "thrust": true, "turn": 1 }]);
        let cases: Value = list(&ships).iter().map(|ship| json!({ "ship": ship["name"], "drive": drive })).collect();
        home.write("cases.json", cases.to_string());
        for case in list(&home.json(&[&["simulate", "cases.json"], &data[..]].concat())) {
            let moved = number(&list(&case["trace"]).last().unwrap()[6]) > 0.0;
            assert_eq!(moved, number(&case["stats"]["thrust"]) > 0.0, "{}", case["ship"]);
        }
    }
}

#[test]
#[ignore = "needs the reference files"]
fn reference_era_overrides_what_is_detected() {
    let stats = Home::new().json(&["stats", "Llama", "--json", "--era", "0.12", "--data", &corpus("naev-0.13")]);
    // Drag is 3 before 0.13.
    assert_near(number(&stats["speed_max"]), 295.0 + 299.0 / 3.0, 1e-9, "top speed");
}

#[test]
#[ignore = "needs the reference files"]
fn reference_a_figure_that_an_unbuilt_outfit_would_change_says_so() {
    Home::new().run(&["stats", "Soromid Brigand", "--data", &corpus("naev-0.13")]).exits(0).says("not built yet");
}

#[test]
#[ignore = "needs the reference files"]
#[cfg(feature = "engine")]
fn reference_a_plugin_without_its_base_game_gets_one_message_and_still_flies() {
    let home = Home::new();
    let plugin = corpus("plugins/naev-variants");
    let findings = home.findings(&["--data", &plugin]);
    assert_eq!(findings.iter().filter(|(code, _)| code == "base-game-missing").count(), 1, "{findings:?}");
    assert!(findings.iter().all(|(code, _)| !code.starts_with("unknown-")), "{findings:?}");

    let ships = home.json(&["list", "--json", "--data", &plugin]);
    let ship = ships[0]["name"].as_str().unwrap();
    let run = home.run(&["record", ship, "--data", &plugin, "-o", "still.png", "--json"]).exits(0).says("stand-in");
    assert!(number(&run.json()["position"][0]).abs() > 10.0);
    assert!(home.path("still.png").is_file());
}

#[test]
#[ignore = "needs the reference files"]
fn reference_the_slot_properties_that_stars_of_call_never_defines_are_found() {
    let run = Home::new().run(&["check", "--data", &corpus("plugins/stars-of-call")]);
    run.exits(1).says("there is no slot property named `Computer Core`");
}
