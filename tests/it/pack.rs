//! `pack`: what goes into the zip, what is refused, and the page.

use std::{
    fs::{self, File},
    time::{Duration, SystemTime},
};

use zip::ZipArchive;

use crate::support::{Home, Run, edited, fleet, manifest, number, read, with_game};

const KITE: &str = "mod/ships/kite.xml";

/// A game, and a plugin with a copy of its Tern.
fn with_plugin() -> Home {
    let home = with_game();
    let kite = edited(&read(fleet("ships/shakedown/tern.xml")), "name=\"Tern\"", "name=\"Kite &lt;b>\"");
    home.write("mod/plugin.toml", manifest("")).write(KITE, kite);
    home
}

fn pack(home: &Home, flags: &str) -> Run {
    home.run(&["pack", "mod", "--data", "game"].into_iter().chain(flags.split(' ')).collect::<Vec<_>>())
}

fn names_in(home: &Home, zip: &str) -> Vec<String> {
    let archive = ZipArchive::new(File::open(home.path(zip)).unwrap()).unwrap();
    archive.file_names().map(|name| name.unwrap().into_owned()).collect()
}

#[test]
fn the_zip_has_the_plugin_and_nothing_stray_and_serves_as_the_folder_does() {
    let home = with_plugin();
    let strays = [
        ".git/",
        ".editorconfig",
        "__MACOSX/",
        "gfx/Thumbs.db",
        "gfx/kite.blend",
        "gfx/kite.blend1",
        "ships/#kite.xml#",
        "ships/kite.xml~",
        "ships/kite.xml.bak",
        "render.py",
        "earlier.ZIP",
    ];
    for stray in strays {
        home.write(&format!("mod/{stray}{}", if stray.ends_with('/') { "inside" } else { "" }), "");
    }
    home.write("mod/LICENSE", "").write("mod/shaders/é.frag", "").write("mod/gfx/kept.xcf", "");
    let run = pack(&home, "-o mod.zip --keep gfx/kept.xcf").exits(0).says("Wrote mod.zip: 5 files");
    strays.iter().fold(run, |run, stray| run.says(&format!("Left out {stray}: ")));
    assert_eq!(
        names_in(&home, "mod.zip"),
        ["plugin.toml", "LICENSE", "gfx/kept.xcf", "shaders/é.frag", "ships/kite.xml"]
    );
    let stats = |ship| home.json(&["stats", ship, "--json", "--data", "game", "--data", "mod.zip"]);
    assert_eq!(stats("Kite <b>"), stats("Tern"));
}

#[test]
fn the_same_files_give_the_same_bytes_whatever_their_times_and_wherever_the_zip_lies() {
    let home = with_plugin();
    pack(&home, "-o first.zip").exits(0);
    let kite = File::options().write(true).open(home.path(KITE)).unwrap();
    kite.set_modified(SystemTime::UNIX_EPOCH + Duration::from_secs(1 << 30)).unwrap();
    for _ in 0..2 {
        pack(&home, "-o mod/inside.zip --page mod/README.md --no-clips").exits(0);
        assert!(fs::read(home.path("mod/inside.zip")).unwrap() == fs::read(home.path("first.zip")).unwrap());
    }
}

#[test]
fn an_error_is_shown_and_leaves_an_earlier_zip_alone_even_under_another_plugins_override() {
    let home = with_plugin();
    let sound = read(home.path(KITE));
    home.write("mod.zip", "earlier").write(KITE, edited(&sound, "</mass>", "</mas>"));
    home.write("above/plugin.toml", manifest("priority = 1")).write("above/ships/kite.xml", &sound);
    pack(&home, "-o mod.zip --data above").exits(1).says("kite.xml:").says("not packed");
    home.write(KITE, &sound).write("mod/plugin.toml", "name = ");
    pack(&home, "-o mod.zip").exits(1).says("plugin.toml:1");
    home.write("mod/plugin.toml", manifest("colour = 'red'"));
    pack(&home, "-o mod.zip --deny-warnings").exits(1).says("`colour`");
    assert_eq!(read(home.path("mod.zip")), "earlier");
    pack(&home, "-o mod.zip").exits(0).says("`colour`");
    pack(&home, "-o mod/plugin.toml").exits(2);
}

#[test]
fn a_plugin_with_no_manifest_is_refused_until_one_is_asked_for() {
    let home = with_plugin();
    fs::remove_file(home.path("mod/plugin.toml")).unwrap();
    pack(&home, "-o mod.zip").exits(1).says("--add-manifest");
    pack(&home, "-o mod.zip --add-manifest --deny-warnings").exits(0);
    assert_eq!(names_in(&home, "mod.zip"), ["plugin.toml", "plugin.xml", "ships/kite.xml"]);
}

#[cfg(unix)]
#[test]
fn a_link_is_packed_as_its_file_but_leaves_the_plugin_only_when_asked() {
    let home = with_plugin();
    home.write("notes.txt", "outside");
    let link = |target, path| std::os::unix::fs::symlink(target, home.path(path)).unwrap();
    link("plugin.toml", "mod/README.txt");
    link("gone", "mod/broken");
    link("..", "mod/ships/loop");
    pack(&home, "-o mod.zip").exits(0).says("broken: a link to nothing").says("ships/loop: a link to a folder");
    assert_eq!(names_in(&home, "mod.zip"), ["plugin.toml", "README.txt", "ships/kite.xml"]);
    link("../notes.txt", "mod/LICENSE");
    pack(&home, "-o mod.zip").exits(1).says("LICENSE is a link to");
    pack(&home, "-o mod.zip --follow-links").exits(0);
    let mut archive = ZipArchive::new(File::open(home.path("mod.zip")).unwrap()).unwrap();
    assert_eq!(std::io::read_to_string(archive.by_name("LICENSE").unwrap()).unwrap(), "outside");
}

#[test]
fn the_page_shows_the_plugins_own_ships_and_never_replaces_a_users_file() {
    let home = with_plugin();
    home.write("README.md", "Mine");
    pack(&home, "-o mod.zip --page README.md").exits(1).says("does not replace it");
    assert!(read(home.path("README.md")) == "Mine" && !home.path("mod.zip").exists());

    let run = pack(&home, "-o mod.zip --page out/ships.md").exits(0);
    let page = read(home.path("out/ships.md"));
    let mass = number(&home.json(&["stats", "Tern", "--json"])["mass"]);
    assert!(page.contains("\n# Mod\n") && page.contains(&format!("| Mass | {mass} t |")), "{page}");
    assert_eq!(Vec::from_iter(page.lines().filter(|line| line.starts_with("## "))), ["## Kite \\<b\\>"]);
    assert!(page.contains("](ships.pictures/kite_b.png)"), "{page}");
    assert!(image::open(home.path("out/ships.pictures/kite_b.png")).unwrap().width() > 16);
    let has_clip = cfg!(feature = "engine");
    assert_eq!(page.contains("](ships.pictures/kite_b.gif)"), has_clip);
    assert_eq!(home.path("out/ships.pictures/kite_b.gif").exists(), has_clip);
    assert_eq!(run.stderr.contains("the page has no clips"), !has_clip);
}

#[test]
fn notes_sources_and_the_record_of_changes_stay_out_and_only_a_named_file_is_kept() {
    let home = with_plugin();
    let left_out = ["TODO.txt", "docs/plan.md", "gfx/kite.psd", "budget.xlsx", ".private/key.txt"];
    for path in left_out.iter().chain(&["README.md", "COPYING", ".private/LICENSE.txt"]) {
        home.write(&format!("mod/{path}"), "");
    }
    home.write(KITE, edited(&read(home.path(KITE)), "<crew>1</crew>", "<Crew>1</Crew>"));
    home.run(&["check", "mod", "--data", "game", "--fix"]).exits(0);
    let said = pack(&home, "-o mod.zip --keep .private/LICENSE.txt").exits(0);
    assert!(left_out.iter().all(|path| said.stdout.contains(path) || said.stderr.contains(path)), "{said:?}");
    assert_eq!(
        names_in(&home, "mod.zip"),
        ["plugin.toml", ".private/LICENSE.txt", "COPYING", "README.md", "ships/kite.xml"]
    );
}

#[test]
fn a_file_that_the_data_refers_to_is_packed_whatever_it_is_called() {
    let home = with_plugin();
    let sheet = "gfx/ship/cvs/cvs_kite.webp";
    home.write(&format!("mod/{sheet}"), fs::read(fleet("gfx/ship/tern/tern.webp")).unwrap());
    home.write(KITE, edited(&read(home.path(KITE)), ">tern<", ">cvs_kite<"));
    pack(&home, "-o mod.zip").exits(0);
    assert!(names_in(&home, "mod.zip").contains(&sheet.to_owned()));
}

#[test]
fn names_that_only_the_game_could_vouch_for_are_listed() {
    let home = with_plugin();
    home.write(KITE, edited(&read(home.path(KITE)), "Breeze Drive", "Zephyr Engine"));
    home.run(&["pack", "mod", "-o", "mod.zip"]).exits(0).says("could not be checked").says("`Zephyr Engine`");
}

#[test]
fn only_a_string_that_names_a_file_or_its_folder_brings_it_in_and_a_note_says_so() {
    let home = with_plugin();
    let script =
        "-- See 'TODO.txt' and 'private/'.\nreturn { d .. '/' .. n, [[data/table.json]], ('text/%s.txt'):format(n) }";
    home.write("mod/scripts/util.lua", script);
    for path in ["TODO.txt", "contract.pdf", "invoice.xml", "private/keys.txt", "data/table.json", "text/intro.txt"] {
        home.write(&format!("mod/{path}"), "");
    }
    pack(&home, "-o mod.zip").exits(0).says("seems to open them: `data/table.json`, `text/intro.txt`");
    assert_eq!(
        names_in(&home, "mod.zip"),
        ["plugin.toml", "data/table.json", "scripts/util.lua", "ships/kite.xml", "text/intro.txt"]
    );
}

#[test]
fn a_folder_is_kept_without_its_hidden_files_and_backups() {
    let home = with_plugin();
    for path in ["art/kite.blend", "art/kite.blend1", "art/.env", "art/.git/config", ".git/config"] {
        home.write(&format!("mod/{path}"), "");
    }
    for kept in ["art", "mod/art", "."] {
        pack(&home, &format!("-o mod.zip --keep {kept}")).exits(0);
        assert_eq!(names_in(&home, "mod.zip"), ["plugin.toml", "art/kite.blend", "ships/kite.xml"], "{kept}");
    }
}

#[test]
fn an_installed_release_is_replaced_and_hides_nothing_that_the_plugin_has_lost() {
    let home = with_plugin();
    let sheet = "mod/gfx/ship/kite/kite.webp";
    home.write(sheet, fs::read(fleet("gfx/ship/tern/tern.webp")).unwrap());
    home.write(KITE, edited(&read(home.path(KITE)), ">tern<", ">kite<"));
    let pack = || {
        let mut command = home.command(&["pack", "mod", "-o", "share/naev/plugins/mod.zip"]);
        Run::from(command.env("SHAKEDOWN_NAEV", home.path("game")).output().unwrap())
    };
    pack().exits(0);
    pack().exits(0);
    fs::remove_file(home.path(sheet)).unwrap();
    pack().exits(1).says("missing-file");
}

#[test]
fn a_plugins_own_version_file_does_not_make_it_a_game() {
    let home = with_plugin();
    fs::remove_file(home.write("mod/VERSION", "1.2.0").path("mod/plugin.toml")).unwrap();
    pack(&home, "-o mod.zip --add-manifest").exits(0);
}
