//! What the commands that change a plugin may touch, and taking their changes back.

use std::fs;

use image::{Rgba, RgbaImage};

use crate::support::{Home, Run, edited, fleet, manifest, read, with_game};

const KITE: &str = "mod/ships/kite.xml";
const SLIP: &str = "<ship name='Other' inherits='Tern'><Points>4</Points></ship>";

fn run(home: &Home, command: &str) -> Run {
    home.run(&command.split(' ').collect::<Vec<_>>())
}

/// A game, two pictures, and a plugin with the Kite, which `new` has made from the first.
fn with_kite() -> Home {
    let home = with_game();
    for (name, colour) in [("red.png", [255, 0, 0, 255]), ("blue.png", [0, 0, 255, 255])] {
        let pixel = |x: u32, y: u32| Rgba(if 3 * x.abs_diff(20) < y { colour } else { [0; 4] });
        RgbaImage::from_fn(41, 40, pixel).save(home.path(name)).unwrap();
    }
    run(&home, "new Kite --art red.png --like Tern --into mod --size 16 --grid 2x2 --data game").exits(0);
    home
}

/// Requires that `command` fails for this reason, and changes nothing anywhere.
#[track_caller]
fn assert_refused(home: &Home, command: &str, why: &str) {
    let before = home.files("");
    assert_ne!(run(home, command).says(why).code, Some(0), "{command}");
    assert!(home.files("") == before, "{command}");
}

#[test]
fn undo_takes_back_each_kind_of_change_in_turn() {
    let home = with_kite();
    home.write("mod/ships/other.xml", SLIP);
    let commands = ["check mod --fix", "remake Kite --art blue.png --data mod", "upgrade mod --to 0.14"];
    let earlier = commands.map(|command| {
        let before = home.files("mod");
        run(&home, &command.replacen(' ', " --data game ", 1));
        assert!(home.files("mod") != before, "{command}");
        before
    });
    assert_eq!(run(&home, "undo mod --list").exits(0).stdout.lines().count(), 4);
    for before in earlier.iter().rev() {
        run(&home, "undo mod").exits(0).says("Restored mod");
        assert!(home.files("mod") == *before);
    }
    run(&home, "undo mod").exits(0).says("Removed mod");
    assert_eq!(Vec::from_iter(home.files("mod").into_values()), [SLIP.as_bytes()]);
    run(&home, "undo mod").exits(1);
}

#[test]
fn undo_refuses_once_a_file_has_changed() {
    let home = with_kite();
    home.write(KITE, read(home.path(KITE)) + "<!-- mine -->");
    assert_refused(&home, "undo mod", "kite.xml");
}

#[test]
fn an_installed_game_and_a_strangers_installed_plugin_are_never_fixed() {
    let home = with_game();
    home.write("game/ships/other.xml", SLIP).write("share/naev/plugins/theirs/plugin.toml", manifest(""));
    home.write("share/naev/plugins/theirs/ships/third.xml", SLIP.replace("Other", "Third"));
    let before = home.files("");
    for target in ["Other", "game/ships/other.xml", "game", "Third"] {
        let output = home.command(&["check", target, "--fix"]).env("SHAKEDOWN_NAEV", home.path("game")).output();
        Run::from(output.unwrap()).says("letter-case").says("Fixed 0 findings");
        assert!(home.files("") == before, "{target}");
    }
}

#[test]
fn art_that_is_remade_into_a_plugin_leaves_the_game_as_it_is() {
    let home = with_kite();
    let game = home.files("game");
    run(&home, "remake Tern --art blue.png --into skin --data game").exits(0);
    assert!(home.files("game") == game && home.path("skin/gfx/ship/tern/tern.webp").exists());
}

#[test]
fn a_ship_that_shares_its_art_gets_its_own() {
    let home = with_kite();
    home.write("mod/ships/red.xml", "<ship name='Red Kite' inherits='Kite'/>");
    let mut before = home.files("mod");
    run(&home, "remake mod/ships/red.xml --art blue.png --data game").exits(0).says("shared its art with the Kite");
    let after = home.files("mod");
    before.retain(|path, bytes| after[path] != *bytes);
    assert_eq!(Vec::from_iter(before.keys().map(|path| path.file_name().unwrap())), [".shakedown-art.toml", "red.xml"]);
    assert!(read(home.path("mod/ships/red.xml")).contains(">red_kite</gfx>"));
    assert!(!home.findings(&["mod", "--data", "game"]).iter().any(|(code, _)| code == "missing-file"));
}

#[test]
fn force_removes_only_what_shakedown_made() {
    let home = with_kite();
    let painted = "mod/gfx/ship/kite/kite_final.webp";
    fs::copy(fleet("gfx/ship/tern/tern.webp"), home.path(painted)).unwrap();
    home.write(KITE, edited(&read(home.path(KITE)), ">kite</gfx>", ">kite_final</gfx>"));
    run(&home, "new Kite --art blue.png --like Tern --into mod --size 16 --grid 2x2 --data game --force").exits(0);
    assert!(home.path(painted).exists());

    let portrait = "mod/gfx/ship/kite/kite_comm.webp";
    home.write(portrait, "repainted");
    run(&home, "new Kite --art red.png --like Tern --into mod --size 16 --grid 2x2 --data game --force").exits(0);
    assert_eq!(read(home.path(portrait)), "repainted");
}

#[test]
fn art_that_an_unreadable_ship_or_an_outfit_uses_is_not_replaced() {
    let hawk = "<ship name='Hawk'><gfx>kite</gfx> & </ship>";
    let badge = "<outfit name='Badge'><general><gfx_store>/gfx/ship/kite/kite_comm.webp</gfx_store></general></outfit>";
    for (path, text) in [("mod/ships/hawk.xml", hawk), ("mod/outfits/badge.xml", badge)] {
        let home = with_kite();
        let art = home.write(path, text).files("mod/gfx/ship/kite");
        run(&home, "remake mod/ships/kite.xml --art blue.png --data game").exits(0).says("files of its own");
        assert!(art.iter().all(|(name, bytes)| home.files("mod/gfx/ship/kite")[name] == *bytes), "{path}");
    }
}

#[test]
fn a_portrait_from_another_picture_leaves_the_source_of_the_sheets() {
    let home = with_kite();
    run(&home, "remake mod/ships/kite.xml --portrait --art blue.png --data game").exits(0);
    let sheet = || fs::read(home.path("mod/gfx/ship/kite/kite.webp")).unwrap();
    let red = sheet();
    run(&home, "remake mod/ships/kite.xml --sheets --data game").exits(0);
    assert!(sheet() == red);
}

#[test]
fn a_new_ship_joins_the_plugins_own_list_for_sale() {
    let home = with_kite();
    let list = |item: &str| format!("<tech name='Scouts'>\n <item>Tern</item>\n <item>{item}</item>\n</tech>\n");
    home.write("mod/tech/scouts.xml", list("Mine"));
    home.write("other/tech/scouts.xml", list("Theirs")).write("other/plugin.toml", manifest("priority = 1"));
    run(&home, "new Owl --art red.png --like Tern --into mod --size 16 --grid 2x2 --data game --data other").exits(0);
    let own = read(home.path("mod/tech/scouts.xml"));
    assert!(own.contains("Mine") && own.contains("Owl") && !own.contains("Theirs"), "{own}");
}

#[test]
fn a_polygon_is_never_written_over_a_file_of_another_kind() {
    let home = with_kite();
    home.write("mod/outfits/gun.xml", "<outfit name='Gun'/>");
    home.write(KITE, edited(&read(home.path(KITE)), "<gfx ", "<gfx polygon='../../outfits/gun' "));
    assert_refused(&home, "remake mod/ships/kite.xml --polygons --data game", "gun.xml");
}

#[cfg(unix)]
#[test]
fn a_link_that_leads_out_is_written_through_only_when_asked() {
    let home = with_kite();
    home.write("elsewhere/other.xml", SLIP);
    std::os::unix::fs::symlink("../../elsewhere/other.xml", home.path("mod/ships/other.xml")).unwrap();
    assert_refused(&home, "check mod --fix --data game", "--follow-links");
    fs::remove_dir_all(home.path("mod/collision/ship2d")).unwrap();
    std::os::unix::fs::symlink("../../elsewhere", home.path("mod/collision/ship2d")).unwrap();
    assert_refused(&home, "remake mod/ships/kite.xml --polygons --data game", "--follow-links");

    run(&home, "check mod --fix --follow-links --data game");
    assert_eq!(read(home.path("elsewhere/other.xml")), SLIP.replace("Points", "points"));
    assert!(home.path("mod/ships/other.xml").is_symlink());

    let before = home.files("");
    run(&home, "upgrade mod --to 0.14 --follow-links").exits(0);
    assert!(read(home.path("elsewhere/other.xml")).contains("<points>1<"));
    run(&home, "undo mod").exits(0).says("other.xml");
    assert!(home.files("") == before);
    run(&home, "undo mod").exits(0);
    assert_eq!(read(home.path("elsewhere/other.xml")), SLIP);
}

#[cfg(feature = "engine")]
#[test]
fn an_output_never_replaces_data_or_a_file_of_another_kind() {
    let home = with_kite();
    home.write("Cargo.toml", "[package]\nname = 'mine'").write("rules.toml", "version = 1");
    for (command, why) in [
        ("duel Kite Tern --runs 1 --data mod --save mod/plugin.toml", "being read"),
        ("duel Kite Tern --runs 1 --data mod --save mod/ships/kite.xml", ".toml"),
        ("duel Petrel Tern --runs 1 --rules rules.toml --save rules.toml", "being read"),
        ("duel Petrel Tern --runs 1 --save Cargo.toml", "Cargo.toml"),
        ("duel Petrel Tern --runs 1 --save mod/slots/bout.toml", "a plugin's data"),
        ("compare mod/ships/kite.xml Tern --line-up red.png", "being read"),
    ] {
        assert_refused(&home, command, why);
    }
}

#[cfg(unix)]
#[test]
fn a_ship_that_does_not_fit_on_the_disk_leaves_nothing() {
    let home = with_kite();
    let before = home.files("");
    for folder in ["mod", "new"] {
        let arguments = ["new", "Owl", "--art", "red.png", "--like", "Tern", "--size", "16", "--into", folder];
        home.run_on_a_full_disk(&arguments).exits(1).says("No file was changed");
    }
    assert!(home.files("") == before && !home.path("new").exists());
}

#[cfg(unix)]
#[test]
fn an_upgrade_that_is_interrupted_or_killed_converts_every_ship_once() {
    use std::process::{Command, Stdio};

    const SHIPS: usize = 300;
    for signal in ["-INT", "-KILL"] {
        let home = Home::new();
        home.write("mod/plugin.toml", manifest("").replace(">=0.13", "=0.13"));
        for number in 0..SHIPS {
            home.write(
                &format!("mod/ships/{number}.xml"),
                format!("<ship name='S{number}'><points>50</points></ship>"),
            );
        }
        let mut command = home.command(&["upgrade", "mod", "--to", "0.14"]);
        let mut upgrade = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap();
        // The signal is sent just as the first file is renamed into place.
        let wait_and_send = format!("while grep -q 50 mod/ships/0.xml; do :; done; kill {signal} {}", upgrade.id());
        let mut sender = Command::new("sh").args(["-c", &wait_and_send]).current_dir(home.path("")).spawn().unwrap();
        upgrade.wait().unwrap();
        sender.kill().and_then(|()| sender.wait()).unwrap();

        run(&home, "upgrade mod --to 0.14").exits(0).says("Changed 0 files");
        let converted = |bytes: &Vec<u8>| String::from_utf8_lossy(bytes).contains("<points>10<");
        assert_eq!(home.files("mod/ships").into_values().filter(converted).count(), SHIPS, "{signal}");
    }
}
