//! `check` against the schema, and the schema against what the game itself reads and warns of.

use std::{collections::BTreeMap, path::Path};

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
        // The game reads `recoil` only beside `damage`, and not inside it.
        ("pulse_cannon", "<physical>", "<recoil>1</recoil><physical>", "unknown-element"),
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
fn comm_is_of_the_wrong_era_until_0_12() {
    let home = Home::new();
    home.write("mod/ships/a.xml", "<ship name='A'><GFX\ncomm='a.png'>a</GFX></ship>");
    let is_unread = |era| home.findings(&["mod", "--era", era]).contains(&("wrong-era".to_owned(), 2));
    assert_eq!(["0.11", "0.12"].map(is_unread), [true, false]);
}

#[test]
fn an_outfit_of_an_unknown_type_is_not_asked_for_a_weapons_fields() {
    let home = Home::new();
    home.write("mod/outfits/a.xml", "<outfit name='A'><specific type='liceense'/></outfit>");
    let said = home.run(&["check", "mod", "--era", "0.8"]).says("is not a known outfit type").stdout;
    assert!(!said.contains("physical"), "{said}");
}

/// The codes that answer each of the game's warnings, by how the warning starts in `mutations.json`.
const ANSWERS: [(&str, &[&str]); 21] = [
    ("element not read there", &["unknown-element", "unknown-stat", "wrong-era"]),
    ("has cpu", &["conflicting-values"]),
    ("has mass or cpu", &["conflicting-values"]),
    ("a shop list refers to the old name", &["lost-name"]),
    ("a fleet refers to the old name", &["lost-name"]),
    ("reference to an absent outfit", &["unknown-outfit", "lost-name"]),
    ("required slot left empty", &["unknown-outfit"]),
    ("size has to be guessed", &["missing-value", "unknown-value", "unknown-element"]),
    ("no such slot prop", &["unknown-slot-property"]),
    ("no such image", &["missing-file"]),
    ("no such sound", &["unknown-sound"]),
    ("no such system", &["unknown-name", "missing-value"]),
    ("no such planet", &["unknown-name"]),
    ("no such jump", &["unknown-name"]),
    ("no such damage type", &["unknown-name"]),
    ("no such", &["unknown-value", "missing-value"]),
    ("no name", &["missing-value"]),
    ("no type attribute", &["missing-value"]),
    ("mount has no", &["missing-value"]),
    ("weapon group out of range", &["out-of-range"]),
    ("frames and collision outlines differ", &["collision-polygon"]),
];

/// Whether `finding` is about the same thing as the game's `warning`, in a file that was changed on `line`.
fn answers(finding: &Value, warning: &str, line: usize) -> bool {
    let said = format!("{} {}", finding["message"], finding["help"]);
    let names = |field: &str| said.contains(&format!("`{field}`")) || said.contains(&format!("`<{field}>`"));
    match warning.strip_prefix("lacks a usable ") {
        // The game asks an outfit with no `<specific>` for a type, and for the slot and size of one that is fitted.
        Some("type" | "slot" | "size") if names("specific") => true,
        // The game says this of a ship with no portrait.
        Some("GFX") if finding["code"] == "comm-image" => true,
        Some(field) => names(field) || finding["line"] == line,
        None if warning.ends_with("given twice") => finding["code"] == "repeated-element",
        // The game died without a word.
        None if warning.is_empty() => finding["severity"] == "error",
        None => {
            let (_, codes) = ANSWERS.iter().find(|(start, _)| warning.starts_with(start)).expect(warning);
            codes.iter().any(|code| finding["code"] == *code)
        }
    }
}

#[test]
#[ignore = "needs Naev's data"]
fn each_warning_or_death_of_0_8_2_gets_a_finding_on_the_same_thing() {
    let mutations: Value = serde_json::from_str(&read(recorded("naev-0.8.2/mutations.json"))).unwrap();
    let refused: Vec<&Value> = list(&mutations).iter().filter(|one| one["game"] != "quiet").collect();
    let unanswered = |mutation: &&Value| {
        let file = mutation["file"].as_str().unwrap();
        let mut bytes = std::fs::read(format!("{NAEV}/{file}")).unwrap();
        let [from, to] = ["from", "to"].map(|end| number(&mutation[end]) as usize);
        let line = bytes[..from].split(|byte| *byte == b'\n').count();
        bytes.splice(from..to, mutation["text"].as_str().unwrap().bytes());
        let home = Home::new();
        home.write(&format!("mod/{file}"), bytes);
        // The game's own files earn these, so they prove nothing.
        let earned = "over-engine-limit,empty-number";
        let findings = home.run(&["check", "mod", "--data", NAEV, "--json", "--allow", earned]).json();
        let own =
            || list(&findings).iter().filter(|one| one["severity"] != "note" && one["file"] == format!("mod/{file}"));
        let warnings = mutation["says"].as_str().unwrap_or_default().split("; ");
        let missed = warnings.filter(|warning| !own().any(|finding| answers(finding, warning, line)));
        missed.map(|warning| format!("{}: {warning}", mutation["change"])).collect::<Vec<_>>()
    };
    let missed: Vec<String> = refused.par_iter().flat_map(unanswered).collect();
    assert_eq!((refused.len(), missed), (237, Vec::new()));
}

/// Every finding on the games among the reference files: its code, and then the files that get it, once for each time.
/// The games load these files, so none is an error. Each is a real oddity, or a gap in an extract.
#[rustfmt::skip]
const ON_REFERENCE_GAMES: [(&str, &[&str]); 4] = [
    ("naev-0.9-alpha", &[
        "askew-pair: sindbad soromid_vox soromid_vox thurion_certitude thurion_certitude",
        "base-game-missing: admonisher",
        "empty-number: active_plating adaptive_stealth_plating biometal_armour nanobond_plating plasteel_plating",
        "over-engine-limit: pirate_ancestor pirate_rhino pirate_shark pirate_vendetta raelid_outpost raglan_outpost \
            sindbad",
        "repeated-element: zalek_bomber_drone_fighter_bay",
        "unusual-for-class: ultralight_shell_stage_2 emp_grenade_launcher base_ripper_mk2 base_ripper_mk2 \
            base_ripper_mk2 base_ripper_mk2 cheaters_laser_cannon hyena proteron_kahan raelid_outpost raglan_outpost \
            raglan_outpost sindbad sindbad zalek_drone_bomber",
    ]),
    ("naikari", &[
        "askew-pair: sindbad soromid_vox soromid_vox thurion_certitude thurion_certitude",
        "base-game-missing: admonisher",
        "comm-image: hyena imperial_shark",
        "empty-number: active_plating adaptive_stealth_plating biometal_armor nanobond_plating plasteel_plating \
            zalek_drone_bomber",
        "repeated-element: gawain pirate_phalanx",
        "unusual-for-class: ultralight_shell_stage_2 beat_up_large_engine beat_up_medium_engine \
            beat_up_small_engine ngl_large_cargo_hull trv250m_venom_grenade_turret base_ripper base_ripper hyena \
            pirate_phalanx zalek_diablo zalek_drone_scout",
    ]),
    ("naev-0.10.4", &[
        "askew-pair: sindbad soromid_vox soromid_vox thurion_certitude thurion_certitude zalek_mammon",
        "base-game-missing: drone",
        "empty-number: adaptive_stealth_plating",
        "over-engine-limit: pirate_ancestor pirate_rhino pirate_shark pirate_vendetta",
        "repeated-element: adrenal_gland_iii",
        "unusual-for-class: neutron_disruptor drone_carrier zalek_drone_bomber zalek_drone_heavy",
    ]),
    ("naev-0.13", &[
        "base-game-missing: empire_peacemaker",
        "missing-value: nebula soromid",
        "stand-in-library: krain_remige_engine krain_remige_engine",
        "unbuilt-outfit: soromid_brigand soromid_brigand soromid_brigand soromid_brigand soromid_brigand",
        "unknown-faction: soromid_brigand",
        "wrong-era: nebula soromid",
    ]),
];

#[test]
#[ignore = "needs the reference files"]
fn reference_games_get_no_error_and_only_the_known_findings() {
    for (game, expected) in ON_REFERENCE_GAMES {
        let findings = Home::new().json(&["check", "--json", "--data", &reference(&format!("corpus/{game}"))]);
        let mut files: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
        for finding in list(&findings) {
            let stem = Path::new(finding["file"].as_str().unwrap()).file_stem().unwrap();
            files.entry(finding["code"].as_str().unwrap()).or_default().push(stem.to_str().unwrap());
        }
        let found: Vec<String> = files.iter().map(|(code, files)| format!("{code}: {}", files.join(" "))).collect();
        assert_eq!(found, expected, "{game}");
    }
}

#[test]
fn outfits_get_each_finding_that_the_game_gave() {
    let home = Home::new();
    home.write("game/VERSION", "0.8.2")
        .write("game/ships/a.xml", "<ship name='A'/>")
        .write("game/damagetype.xml", "<dtypes><dtype name='kinetic'/></dtypes>")
        .write("game/spfx.xml", "<spfxs><spfx name='ExpS'/><spfx name='ShiS'/></spfxs>");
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
            "old-weapon-fields",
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
        // The last case is a game of its own.
        let data: &[&str] = if case == "old-weapon-fields" { &[] } else { &["--data", "game"] };
        home.copy(Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures/check").join(case), case);
        let findings = home.run(&[&["check", "--json", case], data].concat()).json();
        for (file, word) in expected.iter().map(|pair| pair.split_once(' ').unwrap()) {
            let has = |one: &Value, key: &str, part: &str| one[key].as_str().unwrap().contains(part);
            let is_it = |one: &Value| has(one, "file", &format!("/{file}.xml")) && has(one, "message", word);
            assert!(list(&findings).iter().any(is_it), "{case}: nothing on `{word}` in {file}");
        }
    }
}
