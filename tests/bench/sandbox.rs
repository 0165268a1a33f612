//! What a designer waits for, timed from outside on a virtual screen. It needs Linux and Debian's `naev-data`.

mod beside;
// The tests' helpers, of which this uses a part.
#[expect(dead_code)]
#[path = "../it/desktop.rs"]
mod desktop;
#[expect(dead_code)]
#[path = "../it/support.rs"]
mod support;
mod watch;

use std::{
    fs,
    path::Path,
    process::Stdio,
    thread::sleep,
    time::{Duration, Instant},
};

use desktop::{Desktop, Process};
use support::{Home, NAEV, edited, number, read, wait_for};
use watch::{FIGURES, median, megabytes, seconds};

const LLAMA: &str = "dat/ships/llama.xml";
const DATA: &[&str] = &["--data", "dat"];

/// `cargo bench -- WORD` runs only the parts whose name has that word.
fn main() {
    let wanted = std::env::args().skip(1).find(|word| !word.starts_with('-')).unwrap_or_default();
    let desktop = Desktop::new();
    let first: (&str, &dyn Fn()) = if Path::new("/usr/games/naev").exists() && wanted != "alone" {
        ("beside Naev", &|| beside::with_the_game(&desktop))
    } else {
        ("alone", &|| beside::alone(&desktop))
    };
    let parts = [
        first,
        ("duels", &duels),
        ("recording", &recording),
        ("stock data", &|| data(&desktop, 1)),
        ("tenfold data", &|| data(&desktop, 10)),
        ("endurance", &|| endure(&desktop)),
    ];
    println!("the program: {:.1} MB", fs::metadata(env!("CARGO_BIN_EXE_shakedown")).unwrap().len() as f64 / 1e6);
    for (name, part) in parts.into_iter().filter(|(name, _)| name.contains(&wanted)) {
        println!("\n{name}");
        part();
    }
}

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

fn recording() {
    let clip = ["record", "--seconds", "10", "--size", "640x360", "--fps", "25", "-o", "clip.gif"];
    time_command("record a 10 s GIF", &Home::new(), &clip);
}

fn data(desktop: &Desktop, copies: usize) {
    let (home, other) = (Home::new(), Home::new());
    println!("{} ships", lay_out(&home, copies));
    time_command("list", &home, &["list", "--data", "dat"]);
    time_command("check one ship", &home, &["check", LLAMA]);
    time_command("check everything", &home, &["check", "dat"]);
    lay_out(&other, copies);
    for (path, bytes) in other.files("dat/outfits") {
        let heavier = String::from_utf8_lossy(&bytes).replace("<mass>", "<mass>1");
        other.write(&format!("dat/outfits/{}", path.display()), heavier);
    }
    time_command("diff", &home, &["diff", "dat", &other.path("dat").display().to_string()]);
    home.copy(home.path("dat/ships"), "mod/ships").copy(home.path("dat/outfits"), "mod/outfits");
    time_command("upgrade", &home, &["upgrade", "mod", "--data", NAEV, "--to", "0.13", "--diff"]);

    println!("launch to the ship on screen: {:.3} s", watch::launch_time(desktop, &home, "Llama", DATA));
    let program = watch::open(desktop, &home, "Llama", DATA);
    println!("peak memory, flying: {:.0} MB", watch::peak_in_flight(desktop, &program));
    println!("a saved number to its pixels: {:.3} s", renumber_time(desktop, &home));
}

fn renumber_time(desktop: &Desktop, home: &Home) -> f64 {
    let llama = read(format!("{NAEV}/ships/llama.xml"));
    let heavier = edited(&llama, "<mass>40", "<mass>41");
    watch::save_time(desktop, home, [&[(LLAMA, heavier.as_bytes())], &[(LLAMA, llama.as_bytes())]], FIGURES)
}

/// Prints the median time of three runs, and the most memory that any was seen to take.
fn time_command(name: &str, home: &Home, arguments: &[&str]) {
    let mut peak = 0.0_f64;
    let mut run = || {
        let mut program = Process(home.command(arguments).stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        let status = wait_for(name, || {
            peak = peak.max(megabytes(&program, "VmHWM:"));
            program.0.try_wait().unwrap()
        });
        // 1 means that the command ran, and has findings.
        assert!(matches!(status.code(), Some(0 | 1)), "{name}: {status}");
    };
    let took = median(3, || seconds(&mut run));
    println!("{name}: {took:.2} s and {peak:.0} MB");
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

/// A rest, and then three minutes of keys at random, with 1,500 saves.
fn endure(desktop: &Desktop) {
    const KEYS: &str = "bracketright bracketright bracketright bracketright bracketleft space w r t n Escape \
        ctrl+1 ctrl+1 ctrl+1 ctrl+2 ctrl+3 ctrl+4 ctrl+5 ctrl+6";
    let home = Home::new();
    lay_out(&home, 1);
    let (llama, program) = (read(home.path(LLAMA)), watch::open(desktop, &home, "Llama", DATA));
    desktop.xdotool("keydown w keydown space sleep 2 keyup w keyup space key p sleep 4");
    let before = watch::cpu_time(&program);
    sleep(Duration::from_secs(10));
    println!("CPU while paused: {:.1}% of a core", 10.0 * (watch::cpu_time(&program) - before));

    desktop.xdotool("key p");
    let (keys, mut rng, start) = (Vec::from_iter(KEYS.split(' ')), fastrand::Rng::with_seed(1), Instant::now());
    for save in 1..=1500 {
        home.write(LLAMA, edited(&llama, "<mass>40", &format!("<mass>{}", 40 + save)));
        if save % 3 == 0 {
            desktop.xdotool(&format!("key {}", rng.choice(&keys).unwrap()));
        }
        sleep((start + save * Duration::from_millis(120)).saturating_duration_since(Instant::now()));
        if save % 500 == 0 {
            let [now, peak] = ["VmRSS:", "VmHWM:"].map(|key| megabytes(&program, key));
            assert!(now > 0.0, "the program has ended: {}", read(home.path("log")));
            println!("after {save} saves: {now:.0} MB, with a peak of {peak:.0} MB");
        }
    }
    // The window must still answer a save.
    home.write(LLAMA, "<ship");
    wait_for("the broken file", || desktop.title().contains("(broken file)").then_some(()));
}
