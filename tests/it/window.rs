//! The sandbox in a real window.

use std::{fs, process::Command, thread};

use image::RgbaImage;

use crate::{
    desktop::{Desktop, Process, SCENE},
    probe::{self, BOLT, ENGINE, FILE, HULL, SHIP, SPARE, count},
    record::decoded_at,
    support::{Home, Run, edited, list, number, read, wait_for},
};

const DEMO: &str = "Shakedown/probe.demo.toml";

/// Fields drop in this order, so the program ends before its screen and its files do.
struct Sandbox {
    program: Process,
    desktop: Desktop,
    home: Home,
}

impl Sandbox {
    fn flying_the_probe() -> Self {
        Self::flying(probe::home(), &[])
    }

    fn flying(home: Home, more: &[&str]) -> Self {
        Self::on(Desktop::new(), home, more)
    }

    fn on(desktop: Desktop, home: Home, more: &[&str]) -> Self {
        let sandbox =
            Self { program: desktop.launch(&home, &[&["Probe", "--data", "mod"], more].concat()), desktop, home };
        sandbox.desktop.wait_for_title("Probe");
        sandbox.wait_to_see(HULL);
        sandbox
    }

    fn sees(&self, colour: [u8; 3]) -> bool {
        count(&self.desktop.capture(SCENE), colour) > 100
    }

    #[track_caller]
    fn wait_to_see(&self, colour: [u8; 3]) {
        wait_for(&format!("the colour {colour:?}"), || self.sees(colour).then_some(()));
    }

    /// Goes to the workbench, and drags the one mount to the right.
    fn drag_the_mount(&self) {
        self.desktop.xdotool("key v");
        // The picture shifts once, when the turntable's bar takes its room. Hovering waits for that to be over.
        let mut places = Vec::new();
        let (x, y) = wait_for("the mount's marker to settle", || {
            let (x, y) = marker(&self.desktop.capture(SCENE))?;
            self.desktop.xdotool(&format!("mousemove {x} {y}"));
            places.push((x, y));
            places.ends_with(&[(x, y); 30]).then_some((x, y))
        });
        self.desktop.xdotool("mousedown 1");
        let mut reach = 0;
        wait_for("the marker to follow", || {
            reach = 60.min(reach + 5);
            self.desktop.xdotool(&format!("mousemove {} {y}", x + reach));
            marker(&self.desktop.capture(SCENE)).filter(|(now, _)| *now > x + 50)
        });
        self.desktop.xdotool("mouseup 1");
        self.desktop.wait_for_title("Probe (unsaved)");
    }

    /// Opens the review, which dims the hull, and accepts it.
    fn save(&self) {
        self.desktop.xdotool("key ctrl+s");
        wait_for("the review", || (!self.sees(HULL)).then_some(()));
        self.desktop.xdotool("key Return");
    }
}

/// The middle of a mount's large amber dot, on the screen.
fn marker(scene: &RgbaImage) -> Option<(u32, u32)> {
    let is_amber = |x, y| scene.get_pixel_checked(x, y).is_some_and(|pixel| pixel.0 == [255, 192, 80, 255]);
    let (x, y, _) =
        scene.enumerate_pixels().find(|(x, y, _)| (0..49).all(|step| is_amber(x + step % 7, y + step / 7)))?;
    Some((SCENE[0] + x + 3, SCENE[1] + y + 3))
}

#[test]
fn it_thrusts_fires_and_shows_each_save_but_a_broken_one() {
    let sandbox = Sandbox::flying_the_probe();
    let Sandbox { desktop, home, .. } = &sandbox;
    assert!(!sandbox.sees(ENGINE) && !sandbox.sees(BOLT));
    desktop.xdotool("keydown w");
    sandbox.wait_to_see(ENGINE);
    desktop.xdotool("keyup w keydown space");
    sandbox.wait_to_see(BOLT);
    desktop.xdotool("keyup space key p");

    home.write(FILE, edited(SHIP, ">probe<", ">spare<"));
    sandbox.wait_to_see(SPARE);
    home.write(FILE, edited(SHIP, "</slots>", ""));
    desktop.wait_for_title("Probe (broken file)");
    assert!(sandbox.sees(SPARE));
    home.write(FILE, SHIP);
    desktop.wait_for_title("Probe");

    for sheet in ["ship/probe/probe", "ship/probe/probe_engine"] {
        probe::paint(home, sheet, 48, [0, 255, 255]);
    }
    sandbox.wait_to_see([0, 255, 255]);
    let log = read(home.path("log"));
    assert!(!log.contains("ALSA") && !log.contains("XDG"), "{log}");
}

#[test]
fn a_saved_include_shows_and_a_broken_one_leaves_the_last_good_shader() {
    let home = probe::with_shaded_bolt("colour = tint;");
    home.write("mod/shaders/tint.glsl", "vec4 tint = vec4(0, 1, 0, 1);");
    let sandbox = Sandbox::flying(home, &["--era", "0.13"]);
    let Sandbox { desktop, home, .. } = &sandbox;
    desktop.xdotool("keydown space");
    sandbox.wait_to_see(BOLT);
    home.write("mod/shaders/tint.glsl", "vec4 tint = vec4(0, 1, 1, 1);");
    sandbox.wait_to_see([0, 255, 255]);
    // The second save is seen after the first, so by then the broken shader has been read.
    home.write("mod/shaders/tint.glsl", "vec4 tint = ;").write(FILE, edited(SHIP, ">probe<", ">spare<"));
    sandbox.wait_to_see(SPARE);
    assert!(sandbox.sees([0, 255, 255]));
}

#[test]
fn dragging_a_mount_and_saving_changes_one_line() {
    let sandbox = Sandbox::flying_the_probe();
    sandbox.drag_the_mount();
    assert_eq!(read(sandbox.home.path(FILE)), SHIP);
    sandbox.desktop.xdotool("key ctrl+z");
    sandbox.desktop.wait_for_title("Probe");
    sandbox.desktop.xdotool("key ctrl+y");
    sandbox.desktop.wait_for_title("Probe (unsaved)");
    sandbox.save();
    sandbox.desktop.wait_for_title("Probe");

    let saved = read(sandbox.home.path(FILE));
    let x = saved.split(" x=\"").nth(1).unwrap().split('"').next().unwrap();
    assert!(x.parse::<f64>().unwrap() > 10.0, "{saved}");
    assert_eq!(saved, SHIP.replace("+10", x));
}

#[test]
fn a_file_that_changed_on_disk_is_not_overwritten_by_the_default_answer() {
    let sandbox = Sandbox::flying_the_probe();
    sandbox.drag_the_mount();
    let theirs = edited(SHIP, "</slots>", "");
    sandbox.home.write(FILE, &theirs);
    sandbox.desktop.wait_for_title("Probe (unsaved) (broken file)");
    sandbox.save();
    sandbox.desktop.xdotool("key Escape");
    sandbox.wait_to_see(HULL);
    sandbox.desktop.wait_for_title("Probe (unsaved) (broken file)");
    assert_eq!(read(sandbox.home.path(FILE)), theirs);
}

#[test]
fn a_demo_flown_with_real_keys_replays_to_the_same_place() {
    let sandbox = Sandbox::flying_the_probe();
    let Sandbox { desktop, home, .. } = &sandbox;
    desktop.xdotool("key F9");
    desktop.wait_for_title("Probe (recording)");
    desktop.xdotool("keydown w keydown a");
    sandbox.wait_to_see(ENGINE);
    desktop.xdotool("keyup a keydown space");
    sandbox.wait_to_see(BOLT);
    desktop.xdotool("keyup w keyup space key F9");
    desktop.wait_for_title("Probe");

    let flown: toml::Table = read(home.path(DEMO)).parse().unwrap();
    let replay = home
        .run(&["record", "--data", "mod", "--demo", DEMO, "--fps", "3", "--size", "64x64", "-o", "a.gif", "--json"]);
    assert!(!replay.stderr.contains("has changed"), "{}", replay.stderr);
    let end = replay.exits(0).json()["position"].clone();
    assert_eq!(end, serde_json::json!(flown["end"]));
    assert!(number(&end[0]).hypot(number(&end[1])) > 1.0);

    wait_for("the clip", || read(home.path("log")).contains("probe.gif").then_some(()));
    assert!(decoded_at(home.path("Shakedown/probe.gif"), [640, 360]).iter().any(|frame| count(frame, ENGINE) > 30));
}

#[test]
fn a_save_ends_a_recording_whose_clip_is_of_the_ship_that_was_flown_and_so_does_quitting() {
    let mut sandbox = Sandbox::flying_the_probe();
    let Sandbox { desktop, home, .. } = &sandbox;
    let record = |demo: &str| {
        desktop.xdotool("key F9 keydown a");
        wait_for(demo, || fs::read_to_string(home.path(demo)).ok().filter(|text| text.contains("left")));
        desktop.xdotool("keyup a");
    };
    let shown_in = |clip: &str| {
        wait_for(clip, || sandbox.home.path(clip).exists().then_some(()));
        let first = decoded_at(sandbox.home.path(clip), [640, 360]).remove(0);
        [HULL, SPARE].map(|colour| count(&first, colour) > 100)
    };
    record(DEMO);
    home.write(FILE, edited(&edited(SHIP, ">probe<", ">spare<"), "<turn>90", "<turn>9"));
    assert_eq!(shown_in("Shakedown/probe.gif"), [true, false]);

    record("Shakedown/probe-2.demo.toml");
    desktop.xdotool("key ctrl+q");
    assert_eq!(shown_in("Shakedown/probe-2.gif"), [false, true]);
    assert!(wait_for("it to end", || sandbox.program.0.try_wait().unwrap()).success());
}

#[test]
fn a_kill_keeps_the_demo_so_far_and_the_settings() {
    let mut sandbox = Sandbox::flying_the_probe();
    for (keys, file, words) in [
        ("key F12", "log", "probe.png"),
        ("key x", "config/settings.toml", "muted = true"),
        ("key F9 keydown w", DEMO, "thrust"),
    ] {
        sandbox.desktop.xdotool(keys);
        wait_for(words, || fs::read_to_string(sandbox.home.path(file)).ok().filter(|text| text.contains(words)));
    }
    sandbox.program.0.kill().unwrap();
    let replay = sandbox.home.json(&["record", "--data", "mod", "--demo", DEMO, "-o", "a.png", "--json"]);
    assert!(number(&replay["position"][0]) > 0.0);
    let screenshot = image::open(sandbox.home.path("Shakedown/probe.png")).unwrap().into_rgba8();
    assert!(screenshot.width() < 1280 - 400 && screenshot.height() < 720 - 50, "the panels are in the screenshot");
    assert!(count(&screenshot, HULL) > 100);
}

#[test]
fn with_no_vulkan_the_window_opens_by_opengl_and_names_a_french_keyboards_keys() {
    let (desktop, home) = (Desktop::new(), probe::home());
    assert!(Command::new("setxkbmap").args(["-display", &desktop.display, "fr"]).status().unwrap().success());
    let mut command = home.command(&["Probe", "--data", "mod"]);
    let program = desktop.start(command.env("VK_ICD_FILENAMES", "none").env("VK_DRIVER_FILES", "none"), &home);
    let sandbox = Sandbox { program, desktop, home };
    sandbox.wait_to_see(HULL);
    let settings = || fs::read_to_string(sandbox.home.path("config/settings.toml")).unwrap_or_default();
    wait_for("the names of the keys", || settings().contains("KeyW = \"Z\"").then_some(()));
}

#[test]
fn frames_in_shared_memory_are_those_that_mesa_would_send_at_any_size() {
    let desktops = [Desktop::new(), Desktop::with(&["-extension", "MIT-SHM"])];
    let both = desktops.map(|desktop| Sandbox::on(desktop, probe::home(), &[]));
    let shares = |sandbox: &Sandbox| {
        let files = fs::read_dir(format!("/proc/{}/fd", sandbox.program.0.id())).unwrap();
        let files = files.filter_map(|file| fs::read_link(file.ok()?.path()).ok());
        files.filter(|file| file.to_string_lossy().starts_with("/memfd:frame")).count()
    };
    // A row of 1,203 pixels is padded on its way.
    for [width, height] in [[1203, 667], [1280, 720]] {
        let picture = |sandbox: &Sandbox| sandbox.desktop.capture([0, 0, width, SCENE[1] + SCENE[3]]);
        let before = picture(&both[1]);
        for sandbox in &both {
            sandbox.desktop.xdotool(&format!("search --onlyvisible --name Shakedown windowsize {width} {height}"));
        }
        wait_for("the two windows to match", || {
            let [shared, sent] = both.each_ref().map(picture);
            (shared == sent && sent != before && count(&sent, HULL) > 100).then_some(())
        });
        assert_eq!(both.each_ref().map(shares), [1, 0]);
    }
}

#[test]
fn the_window_never_goes_black_while_it_is_resized() {
    let sandbox = Sandbox::flying_the_probe();
    let is_black = |left| sandbox.desktop.capture([left, 0, 10, 10]).pixels().all(|pixel| pixel.0[..3] == [0; 3]);
    let steps = String::from_iter((1200..1240).map(|width| format!(" windowsize {width} 700 sleep 0.05")));
    thread::scope(|scope| {
        let drag = scope.spawn(|| sandbox.desktop.xdotool(&format!("search --onlyvisible --name Shakedown{steps}")));
        while !drag.is_finished() {
            assert!(!is_black(0));
        }
    });
    assert!(is_black(1270), "the window did not shrink");
}

#[test]
fn the_program_ends_when_its_window_is_destroyed() {
    let mut sandbox = Sandbox::flying_the_probe();
    sandbox.desktop.xdotool("search --onlyvisible --name Shakedown windowclose");
    assert!(!wait_for("it to end", || sandbox.program.0.try_wait().unwrap()).success());
}

#[test]
fn a_screenshot_shows_the_ship_and_the_window_draws_on() {
    let sandbox = Sandbox::flying_the_probe();
    sandbox.desktop.xdotool("key F12");
    let shot = wait_for("the screenshot", || image::open(sandbox.home.path("Shakedown/probe.png")).ok());
    assert!(count(&shot.into_rgba8(), HULL) > 100);
    sandbox.desktop.xdotool("keydown w");
    sandbox.wait_to_see(ENGINE);
}

#[test]
fn the_readmes_tour_runs_as_written_in_an_empty_folder() {
    let (desktop, home) = (Desktop::new(), Home::new());
    let lines = include_str!("../../README.md").lines().filter_map(|line| line.strip_prefix("shakedown "));
    let tour: Vec<Vec<&str>> =
        lines.map(|line| line.split_whitespace().take_while(|word| *word != "#").collect()).collect();
    assert!(tour.len() > 5, "{tour:?}");
    for words in tour {
        let mut program = desktop.launch(&home, &words);
        let has_window = words[0].ends_with(".xml");
        if has_window {
            desktop.wait_for_title("Kite");
        }
        // The title comes before the menus, whose keys do nothing until then.
        let status = wait_for(words[0], || {
            has_window.then(|| desktop.xdotool("key ctrl+q"));
            program.0.try_wait().unwrap()
        });
        assert!(status.success(), "{words:?}: {}", read(home.path("log")));
    }
    assert!(home.path("kite.zip").exists() && read(home.path("kite/ships/kite.xml")).contains("name=\"Kite\""));
}

#[test]
fn ctrl_c_keeps_unsaved_edits_for_the_next_start() {
    let mut sandbox = Sandbox::flying_the_probe();
    sandbox.drag_the_mount();
    assert!(Command::new("kill").args(["-INT", &sandbox.program.0.id().to_string()]).status().unwrap().success());
    wait_for("it to end", || sandbox.program.0.try_wait().unwrap());
    assert_eq!(read(sandbox.home.path(FILE)), SHIP);

    sandbox.program = sandbox.desktop.launch(&sandbox.home, &["Probe", "--data", "mod"]);
    sandbox.desktop.wait_for_title("Probe");
    // Enter answers the offer, and does nothing before that is on the screen.
    wait_for("the edits to come back", || {
        sandbox.desktop.xdotool("key Return");
        sandbox.desktop.title().contains("(unsaved)").then_some(())
    });
}

#[test]
fn a_window_that_was_left_off_the_screen_opens_on_it() {
    let (desktop, home) = (Desktop::new(), probe::home());
    home.write("config/settings.toml", "version = 1\nposition = [5000, 5000]\n");
    let sandbox = Sandbox { program: desktop.launch(&home, &["Probe", "--data", "mod"]), desktop, home };
    sandbox.wait_to_see(HULL);
}

#[test]
fn bench_times_each_scene_with_its_guns_firing() {
    let desktop = Desktop::new();
    let home = Home::new();
    let mut bench =
        home.command(&["bench", "--ships", "1", "--ships", "20", "--models", "2", "--seconds", "0.1", "--json"]);
    let report = Run::from(bench.env("DISPLAY", &desktop.display).output().unwrap()).exits(0).json();
    let [one, many] = list(&report["frames"]) else { panic!("{report}") };
    assert_eq!([&one["ships"], &many["ships"], &report["models"][0]["ships"]], [1, 20, 2]);
    assert!(["mean_frame_ms", "peak_rss_mb", "shots_in_flight"].iter().all(|key| number(&many[key]) > 0.0), "{report}");
}
