//! `check --fix` and `--diff`.

use std::fs;

use crate::support::{edited, fleet, line_of, manifest, read, with_game};

const PETREL: &str = "game/ships/shakedown/petrel.xml";

/// Typos that each have only one possible meaning, and so a safe fix.
const SLIPS: [(&str, &str); 6] = [
    ("380000", "380,000"),
    ("<crew>1</crew>", "<Crew>1</Crew>"),
    ("<accel_mod>10</accel_mod>", "<thrust_mod>10</thrust_mod>"),
    ("prop=\"hull\"", "Prop=\"hull\""),
    (">petrel<", ">Petrel<"),
    ("<mass>70<", "<mass>70,0<"),
];

/// Typos whose fix is only a suggestion. Mending the last brings a safe fix to light.
const NEAR_NAMES: [(&str, &str); 6] = [
    ("Breeze Drive", "Breze Drive"),
    (">Fighter<", ">Figther<"),
    ("engine_light", "engine_ligth"),
    ("<crew>1</crew>", "<Crew>1</Crew>"),
    ("<characteristics>", "<charateristics>"),
    ("</characteristics>", "</charateristics>"),
];

#[test]
fn every_certain_slip_is_mended_and_no_other_byte_changes() {
    let home = with_game();
    let clean = read(fleet("ships/shakedown/petrel.xml")).replace("\"Petrel\"", "'Pétrel' ");
    let broken = SLIPS.iter().fold(clean.clone(), |text, (old, new)| edited(&text, old, new));
    let mended = edited(&clean, "<mass>70<", "<mass>70.0<");
    let savers: [fn(&str) -> Vec<u8>; 3] = [
        |text| text.into(),
        |text| format!("\u{feff}{}", text.replace('\n', "\r\n")).into(),
        |text| {
            format!("\u{feff}{}", text.replace("UTF-8", "UTF-16")).encode_utf16().flat_map(u16::to_le_bytes).collect()
        },
    ];
    for save in savers {
        home.write(PETREL, save(&broken));
        home.run(&["check", PETREL, "--diff"]).exits(1).says("- <price>380,000<").says("+ <price>380000<");
        assert_eq!(fs::read(home.path(PETREL)).unwrap(), save(&broken));
        home.run(&["check", PETREL, "--fix"]).exits(0).says("Fixed 6 findings in 1 file").says("0 errors");
        assert!(fs::read(home.path(PETREL)).unwrap() == save(&mended));
    }
}

#[test]
fn a_suggestion_is_shown_and_made_only_when_it_is_chosen() {
    let home = with_game();
    let clean = read(home.path(PETREL));
    let broken = NEAR_NAMES.iter().fold(clean.clone(), |text, (old, new)| edited(&text, old, new));
    home.write(PETREL, &broken).run(&["check", PETREL, "--fix"]).exits(1).says("suggestion: write `Breeze Drive`");
    assert_eq!(read(home.path(PETREL)), broken);
    home.run(&["check", PETREL, "--accept", "unknown-outfit", "--accept", "petrel.xml:1"])
        .exits(1)
        .says("no suggestion at petrel.xml:1");
    assert_eq!(read(home.path(PETREL)), edited(&broken, "Breze", "Breeze"));
    home.run(&["check", PETREL, "--accept", &format!("petrel.xml:{}", line_of(&broken, "Figther"))]).exits(1);
    assert_eq!(read(home.path(PETREL)), edited(&broken, "Breze", "Breeze").replace("Figther", "Fighter"));
    home.run(&["check", PETREL, "--fix", "--accept", "all"]).exits(0);
    assert_eq!(read(home.path(PETREL)), clean);
}

#[test]
fn no_name_is_suggested_while_a_file_that_may_define_it_cannot_be_read() {
    let home = with_game();
    let text = edited(&read(home.path(PETREL)), "Pulse Cannon", "Pulsar Cannon");
    home.write(PETREL, &text).write("game/outfits/pulsar.xml", "<outfit name='Pulsar Cannon'>Light & quick");
    home.run(&["check", PETREL, "--accept", "all"]).exits(1).says("pulsar.xml");
    assert_eq!(read(home.path(PETREL)), text);
}

#[test]
fn what_could_mean_two_things_is_left_alone() {
    let home = with_game();
    let clean = read(home.path(PETREL));
    for (old, new) in [
        ("<time_mod>1<", "<time_mod>1,250<"),
        ("<crew>1</crew>", "<crew>1</crew><crwe>2</crwe>"),
        ("Breeze Drive", "Bronze Hive"),
        ("<mass>70<", "<mass>70,500<"),
        ("<accel_mod>10</accel_mod>", "<speed_max>300</speed_max>"),
        ("380000", "380,<!-- was 300 -->000"),
    ] {
        let text = edited(&clean, old, new);
        home.write(PETREL, &text).run(&["check", PETREL, "--fix"]).exits(1).says("Fixed 0 findings");
        assert_eq!(read(home.path(PETREL)), text);
    }
}

#[test]
fn a_plugin_and_its_manifest_are_mended_but_not_the_game_beneath_or_an_allowed_code() {
    let home = with_game();
    let of_game = edited(&read(home.path(PETREL)), "380000", "380,000");
    home.write(PETREL, &of_game).write("mod/plugin.toml", manifest("priorty = 5"));
    home.write("mod/ships/a.xml", "<ship name='A' inherits='Petrl'><Points>4</Points></ship>");
    home.run(&["check", "--data", "game", "--data", "mod", "--fix", "--accept", "all", "--allow", "letter-case"]);
    assert_eq!(read(home.path("mod/ships/a.xml")), "<ship name='A' inherits='Petrel'><Points>4</Points></ship>");
    assert_eq!(read(home.path("mod/plugin.toml")), manifest("priority = 5"));
    assert_eq!(read(home.path(PETREL)), of_game);
}

#[test]
fn a_file_is_fixed_although_its_encoding_has_two_ways_to_write_a_character() {
    let home = with_game();
    let head = b"<?xml version='1.0' encoding='Shift_JIS'?><ship name='A' inherits='Tern'><!-- \x87\x90 -->";
    home.write("mod/ships/a.xml", [&head[..], b"<Points>4</Points></ship>"].concat());
    home.run(&["check", "mod", "--data", "game", "--fix"]).exits(0).says("Fixed 1 finding");
}
