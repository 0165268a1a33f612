//! Times the program, and reads its screen and its memory, from outside.

use std::{
    fs,
    thread::sleep,
    time::{Duration, Instant},
};

use crate::{
    desktop::{Desktop, Process},
    support::{Home, read, wait_for},
};

/// The middle of the ship, and the figures beside it.
pub const HULL: [u32; 4] = [580, 345, 30, 30];
pub const FIGURES: [u32; 4] = [1180, 130, 90, 200];
/// Long enough for the window to stop drawing after a save.
const REST: Duration = Duration::from_millis(1700);

pub fn seconds(work: impl FnOnce()) -> f64 {
    let start = Instant::now();
    work();
    start.elapsed().as_secs_f64()
}

pub fn median(runs: usize, measure: impl FnMut() -> f64) -> f64 {
    let mut figures: Vec<f64> = std::iter::repeat_with(measure).take(runs).collect();
    figures.sort_by(f64::total_cmp);
    figures[runs / 2]
}

/// Opens the window on `ship`, and waits until it has settled.
pub fn open(desktop: &Desktop, home: &Home, ship: &str, data: &[&str]) -> Process {
    let program = desktop.launch(home, &[&[ship], data].concat());
    desktop.wait_for_title(ship);
    sleep(Duration::from_secs(3));
    program
}

/// The time from launch until `ship` looks as it does in a settled window. The progress bar lies in the same place.
pub fn launch_time(desktop: &Desktop, home: &Home, ship: &str, data: &[&str]) -> f64 {
    let settled = {
        let _program = open(desktop, home, ship, data);
        desktop.capture(HULL)
    };
    median(9, || {
        wait_for("an empty screen", || (desktop.capture(HULL) != settled).then_some(()));
        let (start, _program) = (Instant::now(), desktop.launch(home, &[&[ship], data].concat()));
        wait_for("the ship", || (desktop.capture(HULL) == settled).then(|| start.elapsed().as_secs_f64()))
    })
}

/// The peak memory once the ship has thrust and fired for five seconds.
pub fn peak_in_flight(desktop: &Desktop, program: &Process) -> f64 {
    desktop.xdotool("keydown w keydown space sleep 5 keyup w keyup space key r sleep 2");
    megabytes(program, "VmHWM:")
}

/// The median time of ten saves, from renaming one of two `versions` of some files into place until `area` looks as it
/// does once that version has settled. Each save finds the window at rest, and the second version is left in place.
pub fn save_time(desktop: &Desktop, home: &Home, versions: [&[(&str, &[u8])]; 2], area: [u32; 4]) -> f64 {
    let save = |files: &[(&str, &[u8])]| {
        let drafts = Vec::from_iter(files.iter().enumerate().map(|(index, (path, bytes))| {
            home.write(&index.to_string(), bytes);
            (home.path(&index.to_string()), home.path(path))
        }));
        let start = Instant::now();
        drafts.into_iter().for_each(|(draft, place)| fs::rename(draft, place).unwrap());
        start
    };
    let settled = versions.map(|files| {
        save(files);
        sleep(REST);
        desktop.capture(area)
    });
    assert!(settled[0] != settled[1], "the two versions look alike");
    let mut turns = versions.iter().zip(&settled).cycle();
    median(10, || {
        let (files, settled) = turns.next().unwrap();
        let start = save(files);
        let took = wait_for("the change", || (desktop.capture(area) == *settled).then(|| start.elapsed()));
        sleep(REST);
        took.as_secs_f64()
    })
}

/// A figure of `/proc/PID/status`. It is 0 once the program has ended.
pub fn megabytes(program: &Process, key: &str) -> f64 {
    let status = read(format!("/proc/{}/status", program.0.id()));
    status
        .split_once(key)
        .map_or(0.0, |(_, rest)| rest.split_whitespace().next().unwrap().parse::<f64>().unwrap() / 1024.0)
}

/// The seconds of CPU that the program has had.
pub fn cpu_time(program: &Process) -> f64 {
    // The 14th and 15th fields are hundredths of a second in the program and in the kernel.
    let stat = read(format!("/proc/{}/stat", program.0.id()));
    stat.split(' ').skip(13).take(2).map(|field| field.parse::<f64>().unwrap()).sum::<f64>() / 100.0
}
