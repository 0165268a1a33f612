//! Shakedown beside Naev 0.8.2, in one run. The game is timed by `tests/oracle/peer-bench`, before and after.

use std::{io::Cursor, process::Command};

use image::{ImageFormat, imageops::FilterType};
use serde_json::Value;

use crate::{
    desktop::Desktop,
    support::{Home, NAEV, Run, edited, list, number, read},
    watch::{self, FIGURES, HULL},
};

const KITE: &str = "mod/ships/kite.xml";
const DATA: &[&str] = &["--data", NAEV, "--data", "mod"];

/// Each figure's name, where `peer-bench` reports the game's, and Shakedown's.
type Row = (&'static str, &'static str, f64);

pub fn with_the_game(desktop: &Desktop) {
    let (before, rows, after) = (time_the_game(), measure(desktop), time_the_game());
    for (name, place, ours) in rows {
        let [before, after] = [&before, &after].map(|report| number(report.pointer(place).unwrap()));
        let times = before.midpoint(after) / ours;
        println!("{name}: {ours:.3}, and in Naev {before:.3} and {after:.3}: {times:.1} times better");
    }
}

pub fn alone(desktop: &Desktop) {
    for (name, _, ours) in measure(desktop) {
        println!("{name}: {ours:.3}");
    }
}

fn time_the_game() -> Value {
    let script = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/oracle/peer-bench");
    Run::from(Command::new(script).output().unwrap()).exits(0).json()
}

/// A ship in a plugin above the game, with sheets of 1024×1024 and their glow, and then `shakedown bench`.
fn measure(desktop: &Desktop) -> Vec<Row> {
    const RESTART: &str = "/start_to_space/wall_s";
    let home = Home::new();
    let looks = [("kite", "kestrel"), ("hawk", "kestrel_pirate")].map(|(name, original)| {
        let [plain, glow] = ["", "_engine"].map(|suffix| {
            let bytes = sheet(&format!("{original}{suffix}"));
            home.write(&format!("mod/gfx/ship/{name}/{name}{suffix}.png"), &bytes);
            bytes
        });
        let ship = edited(&read(format!("{NAEV}/ships/kestrel.xml")), ">kestrel<", &format!(">{name}<"));
        (edited(&ship, "\"Kestrel\"", "\"Kite\""), plain, glow)
    });
    home.write(KITE, &looks[0].0);
    let launch = watch::launch_time(desktop, &home, "Kite", DATA);
    let program = watch::open(desktop, &home, "Kite", DATA);
    let peak = watch::peak_in_flight(desktop, &program);

    let [(kite, ..), (hawk, ..)] = &looks;
    let save = |other: &str, area| {
        watch::save_time(desktop, &home, [&[(KITE, other.as_bytes())], &[(KITE, kite.as_bytes())]], area)
    };
    let rename = save(hawk, HULL);
    let [own, other] = looks.each_ref().map(|(_, plain, glow)| {
        [("mod/gfx/ship/kite/kite_engine.png", &glow[..]), ("mod/gfx/ship/kite/kite.png", &plain[..])]
    });
    let repaint = watch::save_time(desktop, &home, [&other, &own], HULL);
    // This comes last, since the bar of changed figures moves the ship.
    let renumber = save(&edited(kite, "<mass>", "<mass>1"), FIGURES);
    drop(program);

    let mut bench = home.command(&["bench", "--json", "--data", NAEV]);
    let report = Run::from(bench.env("DISPLAY", &desktop.display).output().unwrap()).exits(0).json();
    assert_eq!(report["ship"], "Llama");
    let frame = |index: usize| {
        let timing = &list(&report["frames"])[index];
        assert!(number(&timing["shots_in_flight"]) > 0.0, "nothing was firing");
        number(&timing["mean_frame_ms"])
    };
    println!("a frame with 100 models, ms: {:.1}", number(&report["models"][0]["mean_frame_ms"]));
    vec![
        ("a saved number to its pixels, s", RESTART, renumber),
        ("the saved name of another graphic to its pixels, s", RESTART, rename),
        ("saved sheets to their pixels, s", RESTART, repaint),
        ("launch to the ship on screen, s", RESTART, launch),
        ("peak memory, MB", "/start_to_space/peak_rss_mb", peak),
        ("a frame with 1 ship, ms", "/frames/0/mean_frame_ms", frame(0)),
        ("a frame with 100 ships, ms", "/frames/1/mean_frame_ms", frame(1)),
        ("a frame with 1,000 ships, ms", "/frames/2/mean_frame_ms", frame(2)),
    ]
}

/// One of the Kestrel's sheets as a PNG of 1024×1024.
fn sheet(name: &str) -> Vec<u8> {
    let sheet = image::open(format!("{NAEV}/gfx/ship/kestrel/{name}.png")).unwrap();
    let mut bytes = Cursor::new(Vec::new());
    sheet.resize_exact(1024, 1024, FilterType::Triangle).write_to(&mut bytes, ImageFormat::Png).unwrap();
    bytes.into_inner()
}
