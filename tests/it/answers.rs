//! A command fails on a broken file that its answer depends on, and names that file. Other broken files do not affect
//! it.

use std::{fs::File, io::Write};

use crate::support::{Home, Run, assert_near, edited, fleet, line_of, list, number, read, with_game};

const PETREL: &str = "ships/shakedown/petrel.xml";
const TERN: &str = "ships/shakedown/tern.xml";
const DRIVE: &str = "outfits/shakedown/breeze_drive.xml";
const CANNON: &str = "outfits/shakedown/pulse_cannon.xml";

/// Each command whose answer rests on the Petrel's figures.
const ON_THE_PETREL: &[&str] = &[
    "stats Petrel",
    "stats Petrel --json",
    "compare Tern Petrel --csv",
    "compare --all",
    #[cfg(feature = "engine")]
    "trials Petrel",
    #[cfg(feature = "engine")]
    "simulate petrel.json",
    #[cfg(feature = "engine")]
    "record Petrel --size 32x32 --seconds 0.1 -o a.png",
];

/// A home with a game, an empty plugin in `mod`, and a case to simulate.
fn with_plugin() -> Home {
    let home = with_game();
    home.write("mod/plugin.xml", "<plugin name='Mod'/>")
        .write("petrel.json", r#"[{ "ship": "Petrel", "drive": [{ "seconds": 1, "thrust": true }] }]"#);
    home
}

/// Runs `command` on the game with the plugin over it.
fn run(home: &Home, command: &str) -> Run {
    home.run(&command.split(' ').chain(["--data", "game", "--data", "mod"]).collect::<Vec<_>>())
}

/// Puts a changed copy of one of the fleet's files in the plugin. Returns the place of the change, as `name:line`.
fn plant(home: &Home, file: &str, old: &str, new: &str) -> String {
    let text = read(fleet(file));
    home.write(&format!("mod/{file}"), edited(&text, old, new));
    format!("{}:{}", file.rsplit('/').next().unwrap(), line_of(&text, old))
}

/// One of the fleet's ships under another name, as it is written in XML.
fn renamed(file: &str, name: &str) -> String {
    let text = read(fleet(file));
    let tag = text.lines().find(|line| line.starts_with("<ship ")).unwrap();
    edited(&text, tag, &format!("<ship name=\"{name}\">"))
}

#[track_caller]
fn assert_fails_naming(home: &Home, command: &str, words: &str) {
    let Run { code, stderr, .. } = run(home, command);
    assert!(code == Some(1) && stderr.contains(words), "`{command}` exits {code:?}, and must name {words}:\n{stderr}");
}

#[test]
fn every_answer_names_the_line_of_a_malformed_outfit() {
    let home = with_plugin();
    let place = plant(&home, DRIVE, "</accel>", "</acel>");
    for command in ON_THE_PETREL {
        assert_fails_naming(&home, command, &place);
    }
    run(&home, "check").exits(1).says(&place);
}

#[test]
fn every_answer_names_a_number_that_the_game_would_misread() {
    let home = with_plugin();
    let place = plant(&home, PETREL, "<mass>70", "<mass>7,0");
    for command in ON_THE_PETREL {
        assert_fails_naming(&home, command, &place);
    }
}

#[test]
fn a_broken_file_that_an_answer_does_not_rest_on_is_not_mentioned() {
    let home = with_plugin();
    plant(&home, "outfits/shakedown/siege_turret.xml", "</mass>", "</mas>");
    plant(&home, "ships/shakedown/pelican.xml", "</mass>", "</mas>");
    for command in ON_THE_PETREL.iter().filter(|command| !command.contains("--all")) {
        let stderr = run(&home, command).exits(0).stderr;
        assert!(!stderr.contains(".xml"), "`{command}`:\n{stderr}");
    }
}

#[test]
fn a_list_of_ships_rests_on_every_ship_but_on_no_outfit() {
    let home = with_plugin();
    plant(&home, DRIVE, "</accel>", "</acel>");
    run(&home, "list").exits(0);

    let home = with_plugin();
    let place = plant(&home, TERN, "</mass>", "</mas>");
    for command in ["list", "list --json", "compare --all"] {
        assert_fails_naming(&home, command, &place);
        assert!(run(&home, command).stdout.contains("Petrel"), "`{command}` leaves out the ships that it could read");
    }
}

#[test]
fn asking_for_a_ship_whose_file_is_malformed_names_that_file() {
    let home = with_plugin();
    let place = plant(&home, PETREL, "</mass>", "</mas>");
    for command in ON_THE_PETREL {
        assert_fails_naming(&home, command, &place);
    }
}

#[test]
fn a_manifest_that_cannot_be_read_is_named() {
    const MANIFEST: &str = "identifier = 'kite'\nname = 'Kites'\nauthor = 'Jane Doe'\nversion = '0.1.0'\n\
        abstract = 'Some ships'\nnaev_version = '>= 0.12.0'\npriority = 3\nblacklist = ['^ships/shakedown/tern']\n";
    let home = with_plugin();
    std::fs::remove_file(home.path("mod/plugin.xml")).unwrap();
    home.write("mod/ships/kite.xml", renamed(PETREL, "Kite")).write("mod/plugin.toml", MANIFEST);
    assert!(!run(&home, "list").exits(0).stdout.contains("Tern"));
    for broken in [
        edited(MANIFEST, "= 3", "= '3'"),
        MANIFEST.replace('\n', "\r"),
        edited(MANIFEST, "name = 'Kites'\n", ""),
        edited(MANIFEST, "priority ", "priority\u{a0}"),
        String::new(),
    ] {
        home.write("mod/plugin.toml", broken);
        for command in ["list", "stats Kite"] {
            assert_fails_naming(&home, command, "plugin.toml");
        }
    }
}

#[test]
fn an_army_names_the_mistakes_in_the_vehicles_that_it_fields() {
    let home = Home::new();
    let vehicles = read(fleet("vehicles/shakedown/vehicles.xml"));
    home.copy(fleet("vehicles/shakedown"), "in");
    assert_eq!(home.json(&["dirtside", "in/army.xml", "--json"])["armies"][0]["points"], 1559);
    for (old, new) in [("equipment>", "equipement>"), ("front=\"4\"", "front=\"four\""), ("front=\"4\"", "frnt=\"4\"")]
    {
        home.write("in/vehicles.xml", vehicles.replacen(old, new, 2));
        let place = format!("vehicles.xml:{}", line_of(&vehicles, old));
        for command in ["dirtside", "check"] {
            home.run(&[command, "in/army.xml"]).exits(1).says(&place);
        }
    }
}

#[test]
fn an_army_does_not_rest_on_a_vehicle_that_it_does_not_field() {
    let home = Home::new();
    let without_badgers = edited(&read(fleet("vehicles/shakedown/army.xml")), ">Badger<", ">Stoat<");
    let bad_badger = edited(&read(fleet("vehicles/shakedown/vehicles.xml")), "front=\"4\"", "front=\"four\"");
    home.write("army.xml", without_badgers).write("vehicles.xml", bad_badger);
    assert_eq!(home.run(&["dirtside", "army.xml"]).exits(0).stderr, "");
}

#[cfg(target_os = "linux")]
#[test]
fn check_reports_a_file_with_a_latin_1_name_and_a_link_to_nothing() {
    use std::{ffi::OsStr, fs, os::unix};

    let home = with_plugin();
    home.write("mod/ships/kite.xml", renamed(PETREL, "Kite"));
    let name: &OsStr = unix::ffi::OsStrExt::from_bytes(b"caf\xe9.xml");
    fs::write(home.path("mod/ships").join(name), renamed(PETREL, "Auk")).unwrap();
    unix::fs::symlink("gone.xml", home.path("mod/ships/link.xml")).unwrap();
    let findings = run(&home, "check mod --json").exits(1).json();
    let unread = list(&findings).iter().filter(|finding| finding["code"] == "unreadable-file");
    let files: Vec<_> = unread.map(|finding| &finding["file"]).collect();
    assert_eq!(files, ["mod/ships/caf\u{fffd}.xml", "mod/ships/link.xml"]);
}

#[test]
fn a_users_control_characters_never_reach_the_terminal() {
    // Escape sequences in their 7-bit and 8-bit forms, and a line that GitHub Actions would obey.
    const NAME: &str = "Ki&#27;[31m\u{1b}]0;\u{7}\u{9b}2J&#13;&#10;::error::te";
    let home = with_plugin();
    let vehicles = edited(&read(fleet("vehicles/shakedown/vehicles.xml")), "Badger", NAME);
    let army = read(fleet("vehicles/shakedown/army.xml")).replace("Badger", NAME).replace("Screen", NAME);
    let kite = edited(&edited(&renamed(PETREL, NAME), "Fighter", NAME), "Retro Jets", NAME);
    home.write("mod/ships/kite.xml", kite).write("vehicles.xml", vehicles).write("army.xml", army);
    let colours = regex::Regex::new(r"\x1b\[[0-9;]*m").unwrap();
    for command in [
        "list",
        "list --json",
        "stats mod/ships/kite.xml --explain",
        "stats mod/ships/kite.xml --explain --json",
        "compare --all",
        "compare --all --csv",
        "compare --all --json",
        "dirtside army.xml",
        "dirtside army.xml --json",
        "check mod",
        "check mod --json",
    ] {
        // Colour is forced, or else the program strips every escape sequence that is bound for a pipe.
        let arguments: Vec<&str> = command.split(' ').chain(["--data", "game", "--data", "mod"]).collect();
        let mut coloured = home.command(&arguments);
        let Run { stdout, stderr, .. } =
            coloured.env("CLICOLOR_FORCE", "1").env_remove("NO_COLOR").output().unwrap().into();
        let all = stdout + &stderr;
        assert!(all.contains("::error::te"), "`{command}` does not show the name:\n{all}");
        assert!(!all.contains("Ki\u{1b}[31m"), "`{command}`: {all:?}");
        let plain = colours.replace_all(&all, "");
        assert!(!plain.contains(|c: char| c.is_control() && c != '\n'), "`{command}`: {plain:?}");
        assert!(!plain.lines().any(|line| line.trim_start().starts_with("::")), "`{command}`: {plain:?}");
    }
}

#[test]
fn a_ship_may_have_a_name_like_a_files() {
    let home = with_plugin();
    home.write("mod/ships/kite.xml", renamed(PETREL, "Kite.xml"));
    for command in ["compare --all --json", "compare Petrel Kite.xml --json"] {
        let rows = run(&home, command).exits(0).json();
        let stats = |name: &str| &list(&rows).iter().find(|row| row["name"] == name).unwrap()["stats"];
        assert_eq!(stats("Kite.xml"), stats("Petrel"));
    }
}

#[test]
fn an_heir_has_its_figures_through_32_levels_and_is_refused_at_33() {
    let home = with_plugin();
    home.write("mod/ships/1.xml", "<ship name='K1' inherits='Petrel'/>");
    for level in 2..=33 {
        home.write(&format!("mod/ships/{level}.xml"), format!("<ship name='K{level}' inherits='K{}'/>", level - 1));
    }
    let mass = |ship: &str| number(&run(&home, &format!("stats {ship} --json")).exits(0).json()["mass"]);
    assert_eq!(mass("K32"), mass("Petrel"));
    assert_fails_naming(&home, "stats K33", "over-limit");
}

#[test]
fn check_fails_a_zip_whose_files_lie_in_a_wrapping_folder() {
    let home = with_plugin();
    for (name, wrapper, code) in [("flat.zip", "", 0), ("wrapped.zip", "kites-main/", 1)] {
        let mut zip = zip::ZipWriter::new(File::create(home.path(name)).unwrap());
        let kite = "<ship name='Kite' inherits='Petrel'/>";
        for (path, text) in [("plugin.xml", "<plugin name='Kites'/>"), ("ships/kite.xml", kite)] {
            zip.start_file(format!("{wrapper}{path}"), zip::write::SimpleFileOptions::default()).unwrap();
            zip.write_all(text.as_bytes()).unwrap();
        }
        zip.finish().unwrap();
        let checked = home.run(&["check", name, "--data", "game"]).exits(code);
        assert_eq!(checked.stdout.contains("wrapped-zip"), code == 1, "{checked:?}");
    }
}

#[test]
fn a_project_reads_the_same_under_a_folder_named_as_one_of_the_games() {
    for folder in ["work", "gfx", "snd", "ships", "outfits"] {
        let home = Home::new();
        let [project, ship] = ["kites", "kites/ships/kite.xml"].map(|path| format!("{folder}/{path}"));
        let drive = edited(&edited(&read(fleet(DRIVE)), "Breeze", "Kite"), "<speed>280", "<speed>400");
        home.write(&ship, edited(&renamed(TERN, "Kite"), "Breeze", "Kite"))
            .write(&format!("{project}/outfits/drive.xml"), drive);
        let whole = home.path(&ship);
        for given in [&[ship.as_str()][..], &[whole.to_str().unwrap()], &["Kite", "--data", &project]] {
            let stats = home.json(&[&["stats", "--json"], given].concat());
            assert_near(number(&stats["speed"]), 400.0 * 1.15, 1e-9, &format!("the speed from {given:?}"));
        }
        let loose = format!("{folder}/sketches/auk.xml");
        let stats = home.write(&loose, renamed(TERN, "Auk")).json(&["stats", &loose, "--json"]);
        assert_near(number(&stats["speed"]), 280.0 * 1.15, 1e-9, &format!("the speed from {loose}"));
    }
}

#[test]
fn lua_that_spends_its_time_inside_library_calls_is_stopped_and_named() {
    let home = with_plugin();
    home.write("mod/constants.lua", "while true do table.insert({}, -2^31+1, 0) end return {}");
    run(&home, "stats Petrel").says("constants.lua").says("stopped after 1000000 instructions");
}

#[test]
fn compare_shows_a_change_in_a_guns_damage() {
    let home = with_plugin();
    let damage = || {
        let rows = home.json(&["compare", "Tern", "Tern+Pulse Cannon", "--json", "--data", "game", "--data", "mod"]);
        [0, 1].map(|row| number(&rows[row]["stats"]["damage_per_second"]).round())
    };
    // 9 and then 18 damage, every 0.36 seconds.
    assert_eq!(damage(), [0.0, 25.0]);
    plant(&home, CANNON, "<physical>9", "<physical>18");
    assert_eq!(damage(), [0.0, 50.0]);
}

#[cfg(feature = "engine")]
mod in_flight {
    use super::*;

    /// Adds `Kite`, an Albatross whose only weapon is a bay of this many of `fighter`.
    fn add_carrier(home: &Home, fighter: &str, amount: u32) {
        let albatross = renamed("ships/shakedown/albatross.xml", "Kite");
        let others = regex::Regex::new(r">(Tern Bay|\w+ Turret)<").unwrap();
        home.write("mod/ships/kite.xml", others.replace_all(&albatross, "><").replace("Petrel Bay", "Kite Bay"));
        let bay = edited(&read(fleet("outfits/shakedown/petrel_bay.xml")), "Petrel Bay", "Kite Bay");
        let bay = edited(&bay, "<ship>Petrel", &format!("<ship>{fighter}"));
        home.write("mod/outfits/bay.xml", edited(&bay, "<amount>3", &format!("<amount>{amount}")));
    }

    #[test]
    fn against_reports_a_change_in_a_guns_damage() {
        let home = with_plugin();
        plant(&home, TERN, r#"h="0" />"#, r#"h="0">Pulse Cannon</weapon>"#);
        plant(&home, CANNON, "<physical>9", "<physical>18");
        home.copy(home.path("mod"), "old");
        home.write(&format!("mod/{CANNON}"), read(fleet(CANNON)));
        run(&home, "record Tern --against old --seconds 0.1 --size 64x32 -o a.png").exits(0);
        // 18 and then 9 damage, every 0.36 seconds.
        assert!(read(home.path("a.png.md")).contains("| Damage | 50 | 25 | -50.0% |"));
    }

    #[test]
    fn a_flight_says_that_an_engine_was_left_out() {
        let home = with_plugin();
        plant(&home, PETREL, "Breeze Drive", "Lost Drive");
        for command in ["simulate petrel.json", "trials Petrel"] {
            let stderr = run(&home, command).stderr;
            assert!(stderr.contains("Lost Drive"), "`{command}`:\n{stderr}");
        }
    }

    #[test]
    fn a_carriers_trials_rest_on_its_fighters_outfits_but_its_figures_do_not() {
        let home = with_plugin();
        add_carrier(&home, "Petrel", 1);
        let place = plant(&home, CANNON, "</delay>", "</dealy>");
        run(&home, "stats Kite").exits(0);
        assert_fails_naming(&home, "trials Kite", &place);
    }

    #[test]
    fn trials_lend_no_guns_to_unarmed_fighters() {
        let home = with_plugin();
        let damage = |fighter| {
            add_carrier(&home, fighter, 1);
            number(&run(&home, "trials Kite --json").exits(0).json()["sustained_damage"])
        };
        assert_eq!(damage("Tern"), 0.0);
        assert!(damage("Petrel") > 0.0);
    }

    #[test]
    fn the_trials_of_a_carrier_that_carries_its_own_kind_end_and_say_where_they_were_cut() {
        let home = with_plugin();
        add_carrier(&home, "Kite", 100);
        run(&home, "trials Kite").exits(0).says("the first 100 fighters");
    }
}
