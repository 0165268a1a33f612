//! Mistakes are planted one at a time, and each must be found on its own line.

use std::fs;

use serde_json::Value;

use crate::support::{Home, NAEV, edited, fleet, line_of, list, read, with_game};

const PETREL: &str = "game/ships/shakedown/petrel.xml";

/// Requires `code` on the line of `new`, once that has replaced `old` in `file`.
#[track_caller]
fn plant(home: &Home, data: &[&str], file: &str, (old, new, code): (&str, &str, &str)) {
    let clean = read(home.path(file));
    let text = edited(&clean, old, new);
    let findings = home.write(file, &text).findings(&[&[file], data].concat());
    assert!(findings.contains(&(code.to_owned(), line_of(&clean, old))), "{new} should give {code}: {findings:?}");
    home.write(file, clean);
}

#[test]
fn the_built_in_fleet_has_no_mistake() {
    for data in [&[][..], &[fleet("").to_str().unwrap()]] {
        Home::new().run(&[&["check"], data].concat()).exits(0).says("Naev 0.13: 0 errors, 0 warnings, 0 notes");
    }
    with_game().run(&["check", "game", "--deny-warnings"]).exits(0).says("0 errors, 0 warnings");
}

#[test]
fn mistakes_of_form_are_found_on_their_line() {
    let home = with_game();
    for mistake in [
        ("</price>", "</prize>", "malformed"),
        ("380000", "120,000", "bad-number"),
        ("<time_mod>1<", "<time_mod>-1<", "out-of-range"),
        ("<crew>1</crew>", "<crwe>1</crwe>", "unknown-element"),
        ("<crew>1</crew>", "<Crew>1</Crew>", "letter-case"),
        ("<crew>1</crew>", "<crew>1</crew><crew>2</crew>", "repeated-element"),
        ("<mass>70<", "<mass>0<", "missing-value"),
        ("</points>", "</points><mass>70</mass>", "unknown-element"),
        ("</fwd_damage>", "</fwd_damage><fwd_damage>5</fwd_damage>", "repeated-element"),
        ("x=\"33\"", "x=\"\"", "empty-number"),
        ("x=\"33\"", "z=\"33\"", "unknown-attribute"),
        ("size=\"small\" x=\"33\"", "size=\"tiny\" x=\"33\"", "unknown-value"),
        (">Fighter<", ">Figther<", "unknown-class"),
        ("<accel_mod>10</accel_mod>", "<acel_mod>10</acel_mod>", "unknown-stat"),
        ("<accel_mod>10</accel_mod>", "<thrust_mod>10</thrust_mod>", "wrong-era"),
        ("</points>", "</points><cond>1 +</cond><condstr>No.</condstr>", "lua-syntax"),
    ] {
        plant(&home, &[], PETREL, mistake);
    }
}

#[test]
fn names_that_nothing_defines_are_found_on_their_line() {
    let home = with_game();
    for mistake in [
        ("Breeze Drive", "Breeze Drove", "unknown-outfit"),
        ("prop=\"hull\"", "prop=\"hul\"", "unknown-slot-property"),
        ("ion wake", "iron wake", "unknown-trail"),
        ("engine_light", "engine_lite", "unknown-sound"),
        ("</points>", "</points><licence>Dog</licence>", "unknown-licence"),
        ("Pilots' Guild", "Pilots Guild", "unknown-faction"),
        (">petrel<", ">petrol<", "missing-file"),
        (">petrel<", ">Petrel<", "path-case"),
    ] {
        plant(&home, &[], PETREL, mistake);
    }
    plant(&home, &[], "game/outfits/shakedown/tern_bay.xml", (">Tern<", ">Turn<", "unknown-ship"));
    plant(&home, &[], "game/ships/shakedown/tern.xml", ("name=\"Tern\"", "name=\"Petrel\"", "duplicate-name"));
}

#[test]
fn mistakes_of_fit_art_and_balance_are_found_on_their_line() {
    let home = with_game();
    for mistake in [
        ("Breeze Drive", "Tempest Drive", "outfit-does-not-fit"),
        ("Squib Rockets", "Clinker Plating", "outfit-does-not-fit"),
        ("Breeze Drive", "", "empty-required-slot"),
        ("<mass>70<", "<mass>4000<", "over-engine-limit"),
        ("x=\"33\"", "x=\"700\"", "mount-off-hull"),
        ("x=\"-26\" y=\"7\"", "x=\"-26\" y=\"90\"", "emitter-off-hull"),
        ("sx=\"8\" sy=\"8\"", "sx=\"6\" sy=\"6\"", "sheet-grid"),
        ("size=\"88\"", "size=\"50\"", "sprite-size"),
        ("380000", "38000", "unusual-for-class"),
    ] {
        plant(&home, &[], PETREL, mistake);
    }
    let skua = "game/ships/shakedown/skua.xml";
    plant(&home, &[], skua, ("<weapon ", "<weapon x=\"5\" ", "overridden-by-model"));
}

#[test]
fn a_ship_that_lacks_cpu_energy_or_an_engine_is_reported() {
    let home = with_game();
    let clean = read(fleet("ships/shakedown/petrel.xml"));
    for (old, new, code) in [
        ("<crew>", "<cpu>-500</cpu><crew>", "cpu-overdrawn"),
        ("<stats>", "<stats><energy_regen_malus>900</energy_regen_malus>", "negative-figure"),
        (" prop=\"engines\">Breeze Drive", ">", "cannot-move"),
    ] {
        let findings = home.write(PETREL, edited(&clean, old, new)).findings(&[PETREL]);
        assert!(findings.iter().any(|(found, _)| found == code), "{code}: {findings:?}");
    }
}

#[test]
fn a_ship_with_no_engine_limit_cannot_move_from_0_14() {
    let home = with_game();
    let moving = "<movement><accel>9</accel><turn>9</turn><speed>9</speed></movement>";
    home.write("game/ships/raft.xml", format!("<ship name='Raft'>{moving}</ship>"));
    let is_still = |era| home.findings(&["game/ships/raft.xml", "--era", era]).contains(&("cannot-move".to_owned(), 1));
    assert_eq!(["0.13", "0.14"].map(is_still), [false, true]);
}

#[test]
fn pictures_and_polygons_are_checked_against_the_sheet() {
    let home = with_game();
    let square =
        |shift: i32| format!("<polygon><x>{0},{1},{1},{0}</x><y>-44,-44,44,44</y></polygon>\n", shift - 44, shift + 44);
    let polygons: String = (0..64).map(|frame| square(if frame == 21 { 70 } else { 0 })).collect();
    home.write("game/collision/ship2d/petrel.xml", format!("<polygons>{polygons}</polygons>"))
        .write("game/gfx/ship/petrel/petrel_engine.webp", fs::read(fleet("gfx/ship/tern/tern_engine.webp")).unwrap())
        .write("game/gfx/ship/petrel/petrel_comm.webp", "RIFF");
    let run = home.run(&["check", PETREL]).exits(1);
    run.says("collision-polygon").says("in frame 21 ").says("engine-image").says("bad-image");
}

#[test]
fn each_format_and_flag_reports_the_same_finding() {
    let home = with_game();
    let clean = read(fleet("ships/shakedown/petrel.xml"));
    home.write(PETREL, edited(&clean, "380000", "380,000"));
    let line = line_of(&clean, "<price>");
    let human = home.run(&["check", PETREL]).exits(1).says("error[bad-number]").says(&format!("{PETREL}:{line}:9"));
    human.says("<price>380,000</price>").says("^^^^^^^").says("did you mean `380000`?");
    home.run(&["check", PETREL, "--format", "github"])
        .exits(1)
        .says(&format!("::error file={PETREL},line={line},col=9,"));
    let json = home.run(&["check", PETREL, "--format", "json"]).exits(1).json();
    let error = list(&json).iter().find(|finding| finding["severity"] == "error").unwrap();
    assert_eq!([&error["file"], &error["line"], &error["column"]], [&Value::from(PETREL), &line.into(), &9.into()]);
    home.run(&["check", PETREL, "--allow", "bad-number"]).exits(0);

    home.write(PETREL, edited(&clean, "x=\"33\"", "x=\"\""));
    home.run(&["check", PETREL]).exits(0);
    home.run(&["check", PETREL, "--deny-warnings"]).exits(1);
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let home = with_game();
    let clean = edited(&read(fleet("ships/shakedown/petrel.xml")), "\"Petrel\"", "\"Pétrel\"");
    let result = |bytes: Vec<u8>| {
        home.write(PETREL, bytes);
        (home.json(&["stats", "Pétrel", "--json", "--data", "game"]), home.findings(&[PETREL]))
    };
    let expected = result(clean.clone().into());
    for bytes in [
        format!("\u{feff}{clean}").into_bytes(),
        clean.replace('\n', "\r\n").into(),
        format!("\u{feff}{}", edited(&clean, "UTF-8", "UTF-16")).encode_utf16().flat_map(u16::to_le_bytes).collect(),
        edited(&clean, "UTF-8", "ISO-8859-1").chars().map(|letter| letter as u8).collect(),
        edited(&clean, ">70<", ">\t 70\n <").replace(">Breeze Drive<", "> Breeze Drive <").into(),
        edited(&clean, ">70<", ">7<!-- was 65 -->0<").into(),
        edited(&clean, "Breeze Drive", "<![CDATA[Breeze Drive]]>").into(),
        edited(&clean, "<ship ", "<!DOCTYPE ship><ship ").into(),
    ] {
        assert_eq!(result(bytes), expected);
    }
}

#[test]
#[ignore = "needs Naev's data"]
fn the_real_mistakes_of_0_8_2_are_found_and_nothing_there_is_an_error() {
    let all = Home::new().json(&["check", "--json", "--data", NAEV]);
    let text = |finding: &Value, key: &str| finding[key].as_str().unwrap().to_owned();
    for (code, file, words) in [
        ("empty-number", "zalek_drone_bomber.xml", "empty"),
        ("over-engine-limit", ".xml", "`Pirate Rhino`"),
        ("over-engine-limit", ".xml", "`Pirate Ancestor`"),
        ("over-engine-limit", ".xml", "`Pirate Vendetta`"),
        ("collision-polygon", "certitude.xml", "in frame 121 "),
    ] {
        let is_it = |one: &Value| {
            one["code"] == code && text(one, "file").ends_with(file) && text(one, "message").contains(words)
        };
        assert!(list(&all).iter().any(is_it), "{words}");
    }
    let mut on_llama = list(&all).iter().filter(|finding| text(finding, "file").ends_with("/llama.xml"));
    assert!(on_llama.all(|finding| finding["severity"] == "note"));
}

#[test]
#[ignore = "needs Naev's data"]
fn the_mistakes_that_0_8_2_takes_in_silence_are_found() {
    let home = Home::new();
    home.write("mod/ships/llama.xml", read(format!("{NAEV}/ships/llama.xml")));
    for mistake in [
        ("x=\"7\"", "x=\"700\"", "mount-off-hull"),
        ("Unicorp Hawk 150 Engine", "Unicorp Eagle 6500 Engine", "outfit-does-not-fit"),
        ("h=\"1\" />", "h=\"1\">Unicorp D-2 Light Plating</weapon>", "outfit-does-not-fit"),
        ("<mass>40<", "<mass>4000<", "unusual-for-class"),
        ("120000", "120,000", "bad-number"),
        ("<time_mod>1<", "<time_mod>-1<", "out-of-range"),
    ] {
        plant(&home, &["--data", NAEV], "mod/ships/llama.xml", mistake);
    }
}

#[test]
fn xml_that_only_the_games_parser_refuses_is_an_error_and_still_reads() {
    let home = with_game();
    let clean = read(home.path(PETREL));
    let figures = home.json(&["stats", PETREL, "--json"]);
    for text in [format!("\n{clean}"), edited(&clean, "<ship ", "<!-- a -- b --><ship ")] {
        assert_eq!(home.write(PETREL, text).findings(&[PETREL]), [("malformed".to_owned(), 2)]);
        assert_eq!(home.json(&["stats", PETREL, "--json"]), figures);
    }
}

#[test]
fn a_gun_that_cannot_fire_is_found_on_its_line() {
    let home = with_game();
    for mistake in [("0.36", "0", "missing-value"), ("760", "-760", "out-of-range")] {
        plant(&home, &[], "game/outfits/shakedown/pulse_cannon.xml", mistake);
    }
}

#[test]
fn a_manifests_unknown_and_missing_keys_are_found() {
    let home = with_game();
    home.write(
        "mod/ships/heir.xml",
        "<ship name='Heir' inherits='Petrel'><trail_generator>ion wake</trail_generator></ship>",
    );
    home.write("mod/plugin.toml", "name = 'Mod'\npriorty = 1");
    let expected = [("missing-value".to_owned(), 1), ("unknown-value".to_owned(), 2)];
    assert_eq!(home.findings(&["mod/plugin.toml", "--data", "game"]), expected);
}

#[test]
fn a_missing_grandparent_is_one_message() {
    let home = Home::new();
    home.write("mod/ships/a.xml", "<ship name='A' inherits='Absent'/>")
        .write("mod/ships/b.xml", "<ship name='B' inherits='A'/>");
    let codes: Vec<String> = home.findings(&["mod"]).into_iter().map(|(code, _)| code).collect();
    assert_eq!(codes, ["base-game-missing", "inheritance"]);
}

#[test]
fn a_named_file_is_checked_though_another_covers_it_or_it_lies_in_no_root() {
    let home = with_game();
    let clean = read(home.path(PETREL));
    let wrong = edited(&clean, "380000", "120,000");
    home.write("old/ships/shakedown/petrel.xml", &wrong)
        .write("new/ships/shakedown/petrel.xml", &clean)
        .write("loose/a.xml", &wrong);
    let files = ["old/ships/shakedown/petrel.xml", "new/ships/shakedown/petrel.xml"];
    for paths in [&["old", "new"][..], &files, &["loose"]] {
        let findings = home.findings(&[paths, &["--data", "game"]].concat());
        assert!(findings.contains(&("bad-number".to_owned(), line_of(&clean, "380000"))), "{paths:?}: {findings:?}");
    }
}

#[test]
fn a_reader_that_stops_early_leaves_the_exit_code_as_it_is() {
    let home = with_game();
    home.write(PETREL, edited(&read(home.path(PETREL)), "380000", "120,000"));
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let status = home.command(&["check", PETREL]).stdout(writer.try_clone().unwrap()).stderr(writer).status();
    assert_eq!(status.unwrap().code(), Some(1));
}

#[test]
fn errors_come_first_and_repeats_are_counted_unless_all_are_asked_for() {
    let home = with_game();
    for name in ["a", "b", "c"] {
        home.write(&format!("mod/ships/{name}.xml"), format!("<ship name='{name}' inherits='Petrel' colour='red'/>"));
    }
    home.write("mod/ships/z.xml", "<ship name='z' inherits='Petrel'><price>380,000</price></ship>");
    let check = |more: &[&str]| home.run(&[&["check", "mod", "--data", "game"], more].concat()).exits(1);
    let brief = check(&[]).says("and 2 more like it").says("1 can be fixed");
    assert!(brief.stdout.starts_with("error[bad-number]"), "{}", brief.stdout);
    let count = |text: &str| text.matches("warning[unknown-attribute]").count();
    assert_eq!([count(&brief.stdout), count(&check(&["--all"]).stdout)], [1, 3]);
    assert_eq!(list(&check(&["--json"]).json()).iter().filter(|one| one["code"] == "unknown-attribute").count(), 3);
}
