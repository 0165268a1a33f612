//! What a designer waits for, timed from outside on a virtual screen. It needs Linux and Debian's `naev-data`.

// The tests' helpers, of which this uses a part.
#![allow(dead_code)]

#[path = "../it/desktop.rs"]
mod desktop;
#[path = "../it/support.rs"]
mod support;

use std::{
    fs,
    io::Cursor,
    thread::sleep,
    time::{Duration, Instant},
};

use desktop::{Desktop, Process};
use image::{ImageFormat, imageops::FilterType};
use support::{Home, NAEV, edited, number, read, wait_for};

/// The middle of the ship, and the figures beside it.
const HULL: [u32; 4] = [580, 345, 30, 30];
const FIGURES: [u32; 4] = [1180, 130, 90, 200];
const LLAMA: &str = "dat/ships/llama.xml";
const FLY_THE_LLAMA: &[&str] = &["Llama", "--data", "dat"];

/// `cargo bench -- WORD` runs only the parts whose name has that word.
fn main() {
    let wanted = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let desktop = Desktop::new();
    let parts: [(&str, &dyn Fn()); 6] = [
        ("duels", &duels),
        ("graphics in a plugin", &|| graphics(&desktop)),
        ("stock data", &|| data(&desktop, 1)),
        ("tenfold data", &|| data(&desktop, 10)),
        ("endurance", &|| endure(&desktop)),
        ("recording", &recording),
    ];
    for (name, part) in parts.into_iter().filter(|(name, _)| name.contains(&wanted)) {
        println!("\n{name}");
        part();
    }
}

/// The time of one bout is taken off, since that run reads the data as well.
fn duels() {
    let home = Home::new();
    for sides in [
        &["Shark", "Hyena"][..],
        &["Shark", "Hyena", "--own-pilot"],
        &["Dvaered Vendetta", "Empire Lancelot"],
        &["Hawking", "Kestrel"],
    ] {
        let start = Instant::now();
        let result = home.json(&[&["duel", "--json", "--data", NAEV], sides].concat());
        let (fought, took) = (number(&result["game_seconds"]), start.elapsed().as_secs_f64());
        println!("duel {}: 200 bouts in {took:.2} s, at {:.0} times real time", sides.join(" "), fought / took);
    }
}

/// A ship in a plugin above the game, with sheets of 1024×1024 and their glow, saved as editors do: by a rename.
fn graphics(desktop: &Desktop) {
    let home = Home::new();
    let sheet = |name: &str| {
        let sheet = image::open(format!("{NAEV}/gfx/ship/kestrel/{name}.png")).unwrap();
        let mut bytes = Cursor::new(Vec::new());
        sheet.resize_exact(1024, 1024, FilterType::Triangle).write_to(&mut bytes, ImageFormat::Png).unwrap();
        bytes.into_inner()
    };
    let looks = [("kite", "kestrel"), ("hawk", "kestrel_pirate")].map(|(name, original)| {
        let sheets = ["", "_engine"].map(|suffix| (suffix, sheet(&format!("{original}{suffix}"))));
        for (suffix, bytes) in &sheets {
            home.write(&format!("mod/gfx/ship/{name}/{name}{suffix}.png"), bytes);
        }
        let ship = edited(&read(format!("{NAEV}/ships/kestrel.xml")), ">kestrel<", &format!(">{name}<"));
        (edited(&ship, "\"Kestrel\"", "\"Kite\""), sheets)
    });
    home.write("mod/ships/kite.xml", &looks[0].0);
    let _program = launch(desktop, &home, &["Kite", "--data", NAEV, "--data", "mod"]);
    let mut turns = looks.iter().cycle().skip(1);
    show(
        "save the name of another graphic to changed pixels",
        median(10, || save(desktop, &home, &[("mod/ships/kite.xml", turns.next().unwrap().0.as_bytes())], HULL)),
    );
    let repaint = || {
        let [(_, plain), (_, glow)] = &turns.next().unwrap().1;
        save(
            desktop,
            &home,
            &[("mod/gfx/ship/kite/kite_engine.png", glow), ("mod/gfx/ship/kite/kite.png", plain)],
            HULL,
        )
    };
    show("save new sheets to changed pixels", median(10, repaint));
}

fn data(desktop: &Desktop, copies: usize) {
    let home = Home::new();
    println!("{} ships", lay_out(&home, copies));
    show("list", median(5, || timed(|| drop(home.run(&["list", "--data", "dat"]).exits(0)))));
    show("check one ship", median(5, || timed(|| drop(home.run(&["check", LLAMA]).exits(0)))));
    show("check everything", median(1, || timed(|| drop(home.run(&["check", "dat"]).exits(0)))));
    let other = Home::new();
    lay_out(&other, copies);
    for (path, bytes) in other.files("dat/outfits") {
        let heavier = String::from_utf8_lossy(&bytes).replace("<mass>", "<mass>1");
        other.write(&format!("dat/outfits/{}", path.display()), heavier);
    }
    let later = other.path("dat").display().to_string();
    show("diff", median(3, || timed(|| drop(home.run(&["diff", "dat", &later]).exits(0)))));
    show("launch to the ship on screen", median(5, || launch(desktop, &home, FLY_THE_LLAMA).1));

    let (program, _) = launch(desktop, &home, FLY_THE_LLAMA);
    desktop.wait_for_title("Llama");
    desktop.xdotool("keydown w keydown space sleep 5 keyup w keyup space key r sleep 2");
    println!("peak memory, flying: {} MB", megabytes(&program, "VmHWM:"));
    let llama = read(home.path(LLAMA));
    let mut versions = [edited(&llama, "<mass>40", "<mass>41"), llama].into_iter().cycle();
    show(
        "save a number to changed pixels",
        median(10, || save(desktop, &home, &[(LLAMA, versions.next().unwrap().as_bytes())], FIGURES)),
    );
}

fn recording() {
    let home = Home::new();
    let clip = ["record", "--seconds", "10", "--size", "640x360", "--fps", "25", "-o", "clip.gif"];
    show("record a 10 s GIF", median(3, || timed(|| drop(home.run(&clip).exits(0)))));
}

/// Debian's data in `dat`, with `copies` of each ship and outfit. Returns the number of ships.
fn lay_out(home: &Home, copies: usize) -> usize {
    fs::create_dir(home.path("dat")).unwrap();
    for entry in fs::read_dir(NAEV).unwrap().map(Result::unwrap) {
        let name = entry.file_name().into_string().unwrap();
        if name == "ships" || name == "outfits" {
            home.copy(entry.path(), &format!("dat/{name}"));
            let files = walkdir::WalkDir::new(entry.path()).into_iter().map(Result::unwrap);
            for file in files.filter(|file| file.path().extension().is_some_and(|kind| kind == "xml")) {
                // The game cares which folder a file is in, so each copy lies beside its original.
                let stem = file.path().strip_prefix(NAEV).unwrap().with_extension("");
                for copy in 1..copies {
                    home.write(
                        &format!("dat/{}_{copy}.xml", stem.display()),
                        edited(&read(file.path()), " name=\"", &format!(" name=\"{copy} ")),
                    );
                }
            }
        } else {
            std::os::unix::fs::symlink(entry.path(), home.path("dat").join(name)).unwrap();
        }
    }
    home.run(&["list", "--data", "dat"]).stdout.lines().count()
}

fn launch(desktop: &Desktop, home: &Home, arguments: &[&str]) -> (Process, Duration) {
    let lit = || desktop.capture(HULL).pixels().filter(|pixel| pixel[0] > 60).count();
    wait_for("an empty screen", || (lit() == 0).then_some(()));
    let start = Instant::now();
    let program = desktop.launch(home, arguments);
    wait_for("the ship", || (lit() > 100).then_some(()));
    (program, start.elapsed())
}

/// The time from renaming `files` into place until `area` changes, starting from a window at rest.
fn save(desktop: &Desktop, home: &Home, files: &[(&str, &[u8])], area: [u32; 4]) -> Duration {
    for (index, (_, bytes)) in files.iter().enumerate() {
        home.write(&index.to_string(), bytes);
    }
    sleep(Duration::from_millis(1700));
    let before = desktop.capture(area);
    timed(|| {
        for (index, (path, _)) in files.iter().enumerate() {
            fs::rename(home.path(&index.to_string()), home.path(path)).unwrap();
        }
        wait_for("the change", || (desktop.capture(area) != before).then_some(()));
    })
}

fn about(program: &Process, file: &str) -> String {
    read(format!("/proc/{}/{file}", program.0.id()))
}

fn megabytes(program: &Process, key: &str) -> u64 {
    about(program, "status").split_once(key).unwrap().1.split_whitespace().next().unwrap().parse::<u64>().unwrap()
        / 1024
}

fn endure(desktop: &Desktop) {
    let home = Home::new();
    lay_out(&home, 1);
    let (llama, (program, _)) = (&read(home.path(LLAMA)), launch(desktop, &home, FLY_THE_LLAMA));
    let megabytes = |key| megabytes(&program, key);
    // The 14th and 15th fields are hundredths of a second in the program and in the kernel.
    let ticks =
        || about(&program, "stat").split(' ').skip(13).take(2).map(|field| field.parse::<f64>().unwrap()).sum::<f64>();

    desktop.wait_for_title("Llama");
    desktop.xdotool("keydown w keydown space sleep 2 keyup w keyup space key p sleep 4");
    let before = ticks();
    sleep(Duration::from_secs(10));
    println!("CPU while paused: {:.1}% of a core", (ticks() - before) / 10.0);

    desktop.xdotool("key --delay 700 --repeat 79 bracketright");
    println!("after browsing every ship: {} MB, with a peak of {} MB", megabytes("VmRSS:"), megabytes("VmHWM:"));
    for round in 1..=1000 {
        home.write(LLAMA, edited(llama, "<mass>40", &format!("<mass>{round}")));
        desktop.xdotool(if round % 2 == 0 { "key bracketleft sleep 0.05" } else { "key bracketright sleep 0.05" });
        if round == 100 || round == 1000 {
            sleep(Duration::from_secs(2));
            println!("after {round} saves and switches: {} MB", megabytes("VmRSS:"));
        }
    }
}

fn timed(work: impl FnOnce()) -> Duration {
    let start = Instant::now();
    work();
    start.elapsed()
}

fn median(runs: usize, measure: impl FnMut() -> Duration) -> Duration {
    let mut times: Vec<Duration> = std::iter::repeat_with(measure).take(runs).collect();
    times.sort();
    times[runs / 2]
}

fn show(what: &str, time: Duration) {
    println!("{what}: {:.3} s", time.as_secs_f64());
}
