//! What a designer waits for, timed from outside on a virtual screen. It needs Linux and Debian's `naev-data`.

// The tests' helpers, of which this uses a part.
#![allow(dead_code)]

#[path = "../it/desktop.rs"]
mod desktop;
#[path = "../it/support.rs"]
mod support;

use std::{
    fs,
    thread::sleep,
    time::{Duration, Instant},
};

use desktop::{Desktop, Process};
use support::{Home, NAEV, edited, read, wait_for};

/// The middle of the ship, and the figures beside it.
const HULL: [u32; 4] = [580, 345, 30, 30];
const FIGURES: [u32; 4] = [1180, 130, 90, 200];
const LLAMA: &str = "dat/ships/llama.xml";

fn main() {
    let desktop = Desktop::new();
    for copies in [1, 10] {
        let home = Home::new();
        let ships = lay_out(&home, copies);
        println!("\n{ships} ships");
        show("list", median(5, || timed(|| drop(home.run(&["list", "--data", "dat"]).exits(0)))));
        show("check one ship", median(5, || timed(|| drop(home.run(&["check", LLAMA]).exits(0)))));
        show("check everything", median(1, || timed(|| drop(home.run(&["check", "dat"]).exits(0)))));
        show("launch to the ship on screen", median(5, || launch(&desktop, &home).1));

        let (program, _) = launch(&desktop, &home);
        let llama = read(home.path(LLAMA));
        let mut versions = [edited(&llama, "<mass>40", "<mass>41"), llama.clone()].into_iter().cycle();
        show(
            "save a number to changed pixels",
            median(10, || save(&desktop, &home, &versions.next().unwrap(), FIGURES)),
        );
        let mut versions = [edited(&llama, ">llama<", ">hyena<"), llama.clone()].into_iter().cycle();
        show(
            "save a new graphic to changed pixels",
            median(10, || save(&desktop, &home, &versions.next().unwrap(), HULL)),
        );
        if copies == 1 {
            endure(&desktop, &home, &program, &llama);
        }
    }
    let home = Home::new();
    let clip = ["record", "--seconds", "10", "--size", "640x360", "--fps", "25", "-o", "clip.gif"];
    println!();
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
            for (index, file) in
                files.filter(|file| file.path().extension().is_some_and(|kind| kind == "xml")).enumerate()
            {
                for copy in 1..copies {
                    home.write(
                        &format!("dat/{name}/{copy}/{index}.xml"),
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

fn launch(desktop: &Desktop, home: &Home) -> (Process, Duration) {
    let lit = || desktop.capture(HULL).pixels().filter(|pixel| pixel[0] > 60).count();
    wait_for("an empty screen", || (lit() == 0).then_some(()));
    let start = Instant::now();
    let program = desktop.launch(home, &["Llama", "--data", "dat"]);
    wait_for("the ship", || (lit() > 100).then_some(()));
    (program, start.elapsed())
}

/// The time from writing `text` until `area` changes, starting from a window at rest.
fn save(desktop: &Desktop, home: &Home, text: &str, area: [u32; 4]) -> Duration {
    sleep(Duration::from_millis(1700));
    let before = desktop.capture(area);
    timed(|| {
        home.write(LLAMA, text);
        wait_for("the change", || (desktop.capture(area) != before).then_some(()));
    })
}

fn endure(desktop: &Desktop, home: &Home, program: &Process, llama: &str) {
    let about = |file: &str| read(format!("/proc/{}/{file}", program.0.id()));
    let megabytes = |key: &str| {
        about("status").split_once(key).unwrap().1.split_whitespace().next().unwrap().parse::<u64>().unwrap() / 1024
    };
    // The 14th and 15th fields are hundredths of a second in the program and in the kernel.
    let ticks = || about("stat").split(' ').skip(13).take(2).map(|field| field.parse::<f64>().unwrap()).sum::<f64>();

    desktop.wait_for_title("Llama");
    desktop.xdotool("keydown w keydown space sleep 5 keyup w keyup space key p sleep 2");
    println!("peak memory, flying: {} MB", megabytes("VmHWM:"));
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
