//! The commands' output and exit codes, on the built-in fleet. Expected figures are worked from its files.

use serde_json::json;

use crate::support::{Home, assert_near, edited, fleet, line_of, list, number, read};

#[test]
fn list_gives_each_ships_name_class_and_file() {
    let ships = Home::new().json(&["list", "--json"]);
    for class in ["Scout", "Fighter", "Freighter", "Destroyer", "Carrier"] {
        let ship = list(&ships).iter().find(|ship| ship["class"] == class).unwrap();
        let file = format!("{}.xml", ship["name"].as_str().unwrap().to_lowercase());
        assert!(ship["file"].as_str().unwrap().ends_with(&file), "{ship}");
    }
}

#[test]
fn stats_applies_the_hulls_stats_to_its_engine() {
    let stats = Home::new().json(&["stats", "tern", "--json"]);
    for (key, expected) in
        [("speed", 280.0 * 1.15), ("turn", 135.0 * 1.15), ("speed_max", (280.0 + 190.0 / 4.0) * 1.15)]
    {
        assert_near(number(&stats[key]), expected, 1e-9, key);
    }
    assert_eq!((&stats["time_mod"], &stats["spaceworthy"]), (&json!(0.9), &json!(true)));
}

#[test]
fn fit_and_cargo_add_their_mass_and_an_outfit_that_cannot_fit_says_why() {
    let home = Home::new();
    let mass = |more: &[&str]| number(&home.json(&[&["stats", "Tern", "--json"], more].concat())["mass"]);
    assert_eq!(mass(&["--fit", "Pulse Cannon", "--cargo", "2"]) - mass(&[]), 3.0 + 2.0);
    home.run(&["stats", "Tern", "--fit", "Siege Turret"]).exits(1).says("it is large, and the slot is small");
}

#[test]
fn explain_names_the_file_and_line_of_each_term() {
    let engine = read(fleet("outfits/shakedown/breeze_drive.xml"));
    let run = Home::new().run(&["stats", "Tern", "--explain"]).exits(0);
    run.says(&format!("breeze_drive.xml:{}", line_of(&engine, "<speed>"))).says("× 1.15");
}

#[test]
fn a_ship_may_be_given_as_a_file() {
    let home = Home::new();
    home.write("my tern.xml", edited(&read(fleet("ships/shakedown/tern.xml")), "<speed_mod>15", "<speed_mod>50"));
    assert_eq!(home.json(&["stats", "my tern.xml", "--json"])["speed"], 420);
}

#[test]
fn wrong_usage_exits_2_and_wrong_input_1() {
    let home = Home::new();
    for usage in
        [&["stats"][..], &["compare", "Tern"], &["list", "--era", "7"], &["record", "-o", "a.bmp"], &["--nonsense"]]
    {
        home.run(usage).exits(2);
    }
    home.run(&["stats", "Petrol"]).exits(1).says("did you mean `Petrel`?");
    home.run(&["list", "--data", "nowhere"]).exits(1).says("nowhere");
}

#[test]
#[cfg(feature = "engine")]
fn a_mistake_in_a_file_of_cases_is_given_its_line() {
    let home = Home::new();
    home.write("cases.json", "[\n{\"ship\": 5}]").run(&["simulate", "cases.json"]).exits(1).says("cases.json:2");
}

#[test]
#[cfg(not(feature = "engine"))]
fn the_light_build_says_how_to_get_the_other_commands() {
    for command in [&[][..], &["trials", "Tern"], &["record", "-o", "a.png"], &["simulate", "cases.json"]] {
        Home::new().run(command).exits(2).says("without `--no-default-features`");
    }
}

#[test]
fn compare_gives_each_ship_the_figures_that_stats_does() {
    let home = Home::new();
    let stats = |name: &str| json!({ "name": name, "stats": home.json(&["stats", name, "--json"]) });
    assert_eq!(home.json(&["compare", "Tern", "Petrel", "--json"]), json!([stats("Tern"), stats("Petrel")]));
    home.run(&["compare", "Tern", "Petrel"]).exits(0).says("280 -");
    home.run(&["compare", "--all", "--csv"]).exits(0).says("name,class,mass,").says("\nTern,Scout,");
}

#[test]
#[cfg(feature = "engine")]
fn trials_measure_what_the_figures_predict() {
    let trials = Home::new().json(&["trials", "Tern", "--fit", "Pulse Cannon", "--json"]);
    let (speed, thrust) = (280.0 * 1.15, 190.0_f64);
    // Drag is 4 a second, and `speed_mod` eases it.
    let drag = 4.0 / 1.15;
    let top = speed + thrust / drag;
    assert_near(number(&trials["half_turn"]), 180.0 / (135.0 * 1.15), 1.0 / 60.0, "the half turn");
    // It gains speed evenly up to `speed`, and then closes on the top speed at the rate of the drag.
    let sprint = speed / thrust + (thrust / drag / (0.01 * top)).ln() / drag;
    assert_near(number(&trials["time_to_top_speed"]), sprint, 0.1, "the sprint");
    assert_near(number(&trials["burst_damage"]), 9.0 / 0.36, 2.0, "the burst");

    // Thrust that turns at ω makes a circle of radius thrust ÷ ω². The game's integrator adds 2.5% at 60 Hz.
    let turn = (135.0 * 1.15_f64).to_radians();
    let circle = 2.0 * thrust / (turn * turn) * (1.0 + 1.5 / 60.0);
    assert_near(number(&trials["turning_circle"]), circle, 0.005 * circle, "the turning circle");

    // The ship coasts against the drag until it faces within 0.1 radians of astern, and then brakes evenly.
    let (coast, excess) = ((std::f64::consts::PI - 0.1) / turn, 0.99 * top - speed);
    let left = excess * (-drag * coast).exp();
    let stop = speed * coast + (excess - left) / drag + (speed + left).powi(2) / (2.0 * thrust);
    assert_near(number(&trials["stopping_distance"]), stop, 0.01 * stop, "the stopping distance");
}

#[test]
fn the_manual_has_a_page_for_each_command() {
    let home = Home::new();
    home.run(&["manual", "man"]).exits(0);
    assert!(read(home.path("man/shakedown.1")).contains(r"shakedown\-pack(1)"));
    assert!(read(home.path("man/shakedown-check.1")).contains(r"\-\-deny\-warnings"));
}

#[test]
fn completions_know_the_commands() {
    Home::new().run(&["completions", "bash"]).exits(0).says("dirtside").says("--deny-warnings");
}

#[cfg(all(feature = "engine", target_os = "linux"))]
#[test]
fn with_no_display_or_no_adapter_it_says_what_to_install() {
    let home = Home::new();
    home.run(&[]).exits(1).says("there is no display").says("xvfb");
    let mut blind = home.command(&["record", "-o", "a.png"]);
    blind.env("WGPU_BACKEND", "vulkan").env("VK_ICD_FILENAMES", "none").env("VK_DRIVER_FILES", "none");
    crate::support::Run::from(blind.output().unwrap()).exits(1).says("no graphics adapter").says("mesa-vulkan-drivers");
}

#[test]
fn a_misread_number_is_reported_once() {
    let home = Home::new();
    let gun = "outfits/shakedown/pulse_cannon.xml";
    home.write(&format!("mod/{gun}"), edited(&read(fleet(gun)), "0.36", "0,36"));
    let run = home.run(&["stats", "Petrel", "--data", "mod"]).exits(1);
    assert_eq!(run.stderr.matches("error[bad-number]").count(), 1, "{}", run.stderr);
}
