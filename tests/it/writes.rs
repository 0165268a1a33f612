//! Tests that a command's output is either complete or absent, and never replaces one of its inputs.

use std::fs;

use crate::support::{Home, fleet, read};

fn with_vehicles() -> Home {
    let home = Home::new();
    home.copy(fleet("vehicles/shakedown"), "in");
    home
}

/// The name and bytes of everything in `folder`, hidden or not. A folder has no bytes.
fn contents(home: &Home, folder: &str) -> Vec<(String, Option<Vec<u8>>)> {
    let entries = fs::read_dir(home.path(folder)).unwrap().map(Result::unwrap);
    let mut all: Vec<_> =
        entries.map(|entry| (entry.file_name().into_string().unwrap(), fs::read(entry.path()).ok())).collect();
    all.sort();
    all
}

#[test]
fn a_page_must_be_named_as_a_page() {
    let home = with_vehicles();
    let before = contents(&home, "in");
    for page in ["in/vehicles.xml", "in/army.xml"] {
        home.run(&["dirtside", "in/vehicles.xml", "--html", page]).exits(2).says(".html");
    }
    assert!(contents(&home, "in") == before);
}

#[test]
fn a_page_never_replaces_an_input_that_is_named_as_one() {
    let home = with_vehicles();
    home.write("in/vehicles.html", read(home.path("in/vehicles.xml"))).write("in/rules.html", "");
    let before = contents(&home, "in");
    for page in ["in/../in/vehicles.html", "in/rules.html"] {
        home.run(&["dirtside", "in/vehicles.html", "--rules", "in/rules.html", "--html", page])
            .exits(2)
            .says("is one of the files being read");
    }
    assert!(contents(&home, "in") == before);
}

#[cfg(unix)]
#[test]
fn a_page_never_replaces_an_armys_vehicles_through_a_link() {
    let home = with_vehicles();
    std::os::unix::fs::symlink("vehicles.xml", home.path("in/page.html")).unwrap();
    let before = contents(&home, "in");
    home.run(&["dirtside", "in/army.xml", "--html", "in/page.html"]).exits(2).says("is one of the files being read");
    assert!(contents(&home, "in") == before);
}

#[cfg(unix)]
#[test]
fn a_page_that_does_not_fit_on_the_disk_leaves_the_old_one() {
    let home = with_vehicles();
    let before = contents(home.write("out/page.html", "earlier"), "out");
    home.run_on_a_full_disk(&["dirtside", "in/army.xml", "--html", "out/page.html"]).exits(1).says("cannot write");
    assert_eq!(contents(&home, "out"), before);
}

#[cfg(feature = "engine")]
mod pictures {
    use super::*;
    use crate::probe;

    /// A `record` of the Tern at 25 frames a second.
    fn record<'a>(seconds: &'a str, output: &'a str) -> [&'a str; 8] {
        ["record", "Tern", "--size", "96x96", "--seconds", seconds, "-o", output]
    }

    /// A home with stand-ins for this many earlier frames in `out`.
    fn with_frames(count: usize) -> Home {
        let home = Home::new();
        for number in 1..=count {
            home.write(&format!("out/{number:02}.png"), format!("earlier {number}"));
        }
        home
    }

    #[test]
    fn a_picture_never_replaces_the_sheet_that_it_is_drawn_from() {
        let home = probe::home();
        let sheet = "mod/gfx/ship/probe/probe.png";
        let before = contents(&home, "mod/gfx/ship/probe");
        for command in [["record", "Probe", "-o", sheet], ["compare", "Probe", "--line-up", sheet]] {
            home.run(&[&command[..], &["--data", "mod"]].concat()).exits(2).says("is one of the files being read");
        }
        assert!(contents(&home, "mod/gfx/ship/probe") == before);
    }

    #[test]
    fn a_shorter_sequence_warns_of_the_older_frames_that_follow_it() {
        let home = with_frames(10);
        let before = contents(&home, "out");
        home.run(&record("0.12", "out/%02d.png")).exits(0).says("7 frames from an earlier").says("04.png");
        assert_eq!(image::image_dimensions(home.path("out/03.png")).unwrap(), (96, 96));
        assert_eq!(contents(&home, "out")[3..], before[3..]);
    }

    #[test]
    fn a_sequence_with_one_name_that_cannot_be_written_replaces_no_frame() {
        let home = with_frames(2);
        let before = contents(home.write("out/03.png/kept", ""), "out");
        home.run(&record("0.2", "out/%02d.png")).exits(1).says("cannot write");
        assert_eq!(contents(&home, "out"), before);
    }

    #[cfg(unix)]
    #[test]
    fn a_recording_that_does_not_fit_on_the_disk_leaves_the_old_files() {
        let home = with_frames(5);
        let before = contents(home.write("out/clip.gif", "earlier").write("out/clip.apng", "earlier"), "out");
        for output in ["out/%02d.png", "out/01.png", "out/clip.gif", "out/clip.apng"] {
            home.run_on_a_full_disk(&record("0.2", output)).exits(1).says("cannot write");
            assert_eq!(contents(&home, "out"), before, "{output}");
        }
    }

    #[cfg(unix)]
    #[test]
    fn a_signal_stops_an_hours_flight_to_a_still_or_a_sequence_and_nothing_is_written() {
        use std::process::{Child, Command, Stdio};

        use crate::support::wait_for;

        /// A running command that is killed on drop, so that a failed test leaves no process behind.
        struct Running(Child);

        impl Drop for Running {
            fn drop(&mut self) {
                let _ = self.0.kill();
            }
        }

        for (signal, output) in [("-INT", "out/01.png"), ("-TERM", "out/%02d.png")] {
            let home = Home::new();
            let mut command = home.command(&["record", "Albatross", "--size", "64x64", "--seconds", "3600"]);
            let mut run = Running(command.args(["-o", output]).stderr(Stdio::null()).spawn().unwrap());
            // The folder is made just before the flight begins.
            wait_for("the output's folder", || home.path("out").exists().then_some(()));
            Command::new("sh").args(["-c", "kill $0 $1", signal, &run.0.id().to_string()]).status().unwrap();
            assert_eq!(wait_for("the run to end", || run.0.try_wait().unwrap()).code(), Some(1), "{output}");
            assert_eq!(contents(&home, "out"), [], "{output}");
        }
    }

    #[test]
    fn a_demo_whose_fit_names_a_lost_outfit_replays_with_a_note() {
        let home = Home::new();
        home.write("old.toml", "version = 1\nticks = 6\n[scene]\nship = 'Petrel'\nfit.slots = { 'weapon 1' = 'Nope' }");
        home.run(&["record", "--demo", "old.toml", "--size", "64x64", "-o", "a.png"]).exits(0).says("`Nope`");
        assert_eq!(image::image_dimensions(home.path("a.png")).unwrap(), (64, 64));
    }
}
