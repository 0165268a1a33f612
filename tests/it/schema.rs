//! Outfits and the other files against the schema, and the schema against the game.

use std::path::Path;

use rayon::prelude::*;
use serde_json::Value;

use crate::support::{Home, NAEV, edited, line_of, list, number, read, recorded, reference, with_game};

#[test]
fn the_reference_page_is_what_the_program_prints() {
    let page = read(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/reference.md"));
    assert!(Home::new().run(&["reference"]).stdout == page, "run `shakedown reference > docs/reference.md`");
}

#[test]
fn mistakes_in_outfits_are_found_on_their_line() {
    let home = with_game();
    home.write("game/damagetype/energy.xml", "<dtype name='energy'/>").write("game/spfx/a.xml", "<spfx name='Puff'/>");
    for (outfit, old, new, code) in [
        ("pulse_cannon", "<cpu>-4", "<cpu>4", "wrong-sign"),
        ("pulse_cannon", "<mass>3", "<mass>-3", "out-of-range"),
        ("pulse_cannon", "<physical>9", "<physical>-9", "out-of-range"),
        ("pulse_cannon", "<falloff>620", "<falloff>900", "conflicting-values"),
        ("pulse_cannon", "<energy>5", "<energy>0", "missing-value"),
        ("pulse_cannon", "<type>energy", "<type>lemon", "unknown-name"),
        ("pulse_cannon", "<delay>", "<spfx_shield>Bang</spfx_shield><delay>", "unknown-name"),
        ("pulse_cannon", "<delay>", "<heatup>9</heatup><delay>", "wrong-era"),
        ("pulse_cannon", "<delay>", "<amount>9</amount><delay>", "wrong-era"),
        ("pulse_cannon", "<delay>", "<price>9</price><delay>", "unknown-element"),
        ("pulse_cannon", "<slot>weapon", "<slot>Weapon", "unknown-value"),
        ("pulse_cannon", "<gfx_store>shakedown", "<gfx_store>absent", "missing-file"),
        ("pulse_cannon", "type=\"bolt\"", "type=\"ammo\"", "wrong-era"),
        ("tern_bay", "<mass>255", "<mass>100", "conflicting-values"),
    ] {
        let file = format!("game/outfits/shakedown/{outfit}.xml");
        let clean = read(home.path(&file));
        let findings = home.write(&file, edited(&clean, old, new)).findings(&[&file]);
        assert!(findings.contains(&(code.to_owned(), line_of(&clean, old))), "{new} should give {code}: {findings:?}");
        home.write(&file, clean);
    }
}

#[test]
fn a_ship_in_a_subfolder_is_of_the_wrong_era_in_0_8() {
    let home = Home::new();
    home.write("mod/ships/mine/a.xml", "<ship name='A'/>");
    let is_unread = |era| home.findings(&["mod", "--era", era]).contains(&("wrong-era".to_owned(), 1));
    assert_eq!(["0.8", "0.10"].map(is_unread), [true, false]);
}

#[test]
fn an_override_under_a_new_name_is_told_who_needs_the_old_one() {
    let home = with_game();
    let path = "outfits/shakedown/breeze_drive.xml";
    home.write(&format!("mod/{path}"), edited(&read(home.path(&format!("game/{path}"))), "Breeze Drive", "Zephyr"));
    home.run(&["check", "mod", "--data", "game"]).exits(1).says("error[lost-name]").says("`Breeze Drive`");
}

#[test]
#[ignore = "needs Naev's data"]
fn all_that_0_8_2_warns_of_or_dies_on_is_found() {
    let mutations: Value = serde_json::from_str(&read(recorded("naev-0.8.2/mutations.json"))).unwrap();
    let refused: Vec<&Value> = list(&mutations).iter().filter(|one| one["game"] != "quiet").collect();
    let is_missed = |mutation: &&&Value| {
        let file = mutation["file"].as_str().unwrap();
        let mut bytes = std::fs::read(format!("{NAEV}/{file}")).unwrap();
        let [from, to] = ["from", "to"].map(|end| number(&mutation[end]) as usize);
        bytes.splice(from..to, mutation["text"].as_str().unwrap().bytes());
        let home = Home::new();
        home.write(&format!("mod/{file}"), bytes);
        // The game's own files earn these, so they prove nothing.
        let earned = "over-engine-limit,empty-number";
        let findings = home.run(&["check", "mod", "--data", NAEV, "--json", "--allow", earned]).json();
        !list(&findings).iter().any(|one| one["severity"] != "note" && one["file"] == format!("mod/{file}"))
    };
    let missed: Vec<&Value> = refused.par_iter().filter(is_missed).map(|mutation| &mutation["change"]).collect();
    assert!(refused.len() > 200 && missed.is_empty(), "of {}, these pass: {missed:#?}", refused.len());
}

#[test]
#[ignore = "needs the reference files"]
fn reference_games_get_no_error_and_no_note_on_most_ships() {
    for game in ["naev-0.9-alpha", "naikari", "naev-0.10.4", "naev-0.13"] {
        let findings = Home::new().json(&["check", "--json", "--data", &reference(&format!("corpus/{game}"))]);
        assert!(list(&findings).len() < 40, "{game}: {findings:#}");
    }
}

#[test]
#[ignore = "needs the reference files"]
fn reference_outfits_get_each_finding_that_the_game_gave() {
    for (case, expected) in [
        (
            "outfit-missing-fields",
            &[
                "pin_dart mass",
                "pin_dart turn",
                "pin_launcher cpu",
                "pin_launcher reload_time",
                "pin_launcher ew_target",
                "pin_launcher lockon",
                "pin_launcher arc",
                "noslot slot",
                "nosize size",
                "nodamage gfx",
                "nodamage physical",
                "nodamage energy",
                "nodamage heatup",
                "nodamage description",
                "falloff falloff",
            ][..],
        ),
        ("outfit-unknown-names", &["spfx effect", "dmgtype damage", "group group"]),
        ("outfit-wrong-sign", &["cpu_sign CPU", "negmass mass", "negmass physical"]),
        (
            "old-weapon-fields/dat",
            &[
                "rack thrust",
                "rack speed",
                "rack mass",
                "burner thrust",
                "gun heatup",
                "gun track`",
                "gun trackmin",
                "gun trackmax",
            ],
        ),
    ] {
        let data: &[&str] = if case.ends_with("dat") { &[] } else { &["--data", NAEV] };
        let findings =
            Home::new().run(&[&["check", "--json", &reference(&format!("cases/check/{case}"))], data].concat()).json();
        for (file, word) in expected.iter().map(|pair| pair.split_once(' ').unwrap()) {
            let has = |one: &Value, key: &str, part: &str| one[key].as_str().unwrap().contains(part);
            let is_it = |one: &Value| has(one, "file", &format!("/{file}.xml")) && has(one, "message", word);
            assert!(list(&findings).iter().any(is_it), "{case}: nothing on `{word}` in {file}");
        }
    }
}
