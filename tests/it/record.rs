//! `shakedown record`, with no display. Each file is decoded again.

use std::{
    fs::{self, File},
    io::BufReader,
    path::Path,
    process::Command,
};

use image::{AnimationDecoder, RgbaImage, codecs::png::PngDecoder, imageops};

use crate::{
    family::{DRIVE, KITE, with_family},
    probe::{self, BOLT, ENGINE, HULL, SPARE, count},
    support::{Home, Run, assert_near, edited, fleet, number, read, reference},
};

const SHORT: [&str; 6] = ["--size", "160x90", "--fps", "10", "--seconds", "1.2"];
const FRAMES: usize = 12;

fn record(home: &Home, arguments: &[&str]) -> Run {
    home.run(&[&["record"], arguments, &SHORT].concat()).exits(0)
}

fn picture(path: impl AsRef<Path>) -> RgbaImage {
    image::open(path).unwrap().into_rgba8()
}

fn apng(path: impl AsRef<Path>) -> Vec<RgbaImage> {
    let decoder = PngDecoder::new(BufReader::new(File::open(path).unwrap())).unwrap();
    decoder.apng().unwrap().into_frames().map(|frame| frame.unwrap().into_buffer()).collect()
}

fn ffmpeg(path: &Path, arguments: &str) -> Vec<u8> {
    let output = Command::new("ffmpeg").arg("-i").arg(path).args(arguments.split(' ')).output();
    output.expect("ffmpeg is needed; `./dev test` installs it").stdout
}

pub fn decoded_at(path: impl AsRef<Path>, [width, height]: [u32; 2]) -> Vec<RgbaImage> {
    let pixels = ffmpeg(path.as_ref(), "-vsync passthrough -f rawvideo -pix_fmt rgba -");
    let frames = pixels.chunks((4 * width * height) as usize);
    frames.map(|frame| RgbaImage::from_raw(width, height, frame.to_vec()).unwrap()).collect()
}

fn decoded(path: impl AsRef<Path>) -> Vec<RgbaImage> {
    decoded_at(path, [160, 90])
}

/// The pixels that differ by more than a codec's noise.
fn difference(a: &RgbaImage, b: &RgbaImage) -> usize {
    a.pixels().zip(b.pixels()).filter(|(a, b)| (0..3).any(|channel| a[channel].abs_diff(b[channel]) > 24)).count()
}

#[track_caller]
fn assert_whole_and_moving(frames: &[RgbaImage]) {
    assert_eq!(frames.len(), FRAMES);
    assert!(frames.iter().all(|frame| difference(frame, &RgbaImage::new(160, 90)) > 100), "a frame is blank");
    assert!(frames.windows(2).all(|pair| difference(&pair[0], &pair[1]) > 10), "a frame is doubled");
}

#[test]
fn a_sprite_ship_and_a_model_each_give_the_same_frames_on_two_runs() {
    for ship in ["Petrel", "Skua Raider"] {
        let home = Home::new();
        record(&home, &[ship, "-o", "clip.apng"]);
        record(&home, &[ship, "-o", "frames/%02d.png"]);
        let sequence: Vec<RgbaImage> =
            (1..=FRAMES).map(|index| picture(home.path(&format!("frames/{index:02}.png")))).collect();
        assert_whole_and_moving(&sequence);
        assert_eq!(fs::read_dir(home.path("frames")).unwrap().count(), FRAMES);
        assert!(apng(home.path("clip.apng")) == sequence, "the runs differ");
    }
}

#[test]
fn gif_mp4_and_webm_have_every_frame_and_video_has_sound() {
    let home = Home::new();
    for name in ["clip.gif", "clip.mp4", "clip.webm"] {
        record(&home, &["Petrel", "-o", name]);
        assert_whole_and_moving(&decoded(home.path(name)));
    }
    for name in ["clip.mp4", "clip.webm"] {
        let bytes = ffmpeg(&home.path(name), "-f f32le -ar 8000 -ac 1 -");
        let samples: Vec<f32> = bytes.as_chunks().0.iter().map(|sample| f32::from_le_bytes(*sample)).collect();
        assert_near(samples.len() as f64 / 8000.0, 1.2, 0.1, "the sound's length");
        assert!(samples.iter().any(|level| level.abs() > 0.05), "{name} is silent");
    }
}

#[test]
fn colours_survive_each_format_and_video_says_how_to_read_them() {
    let home = probe::home();
    let colour = [200, 60, 120];
    probe::paint(&home, "ship/probe/probe", 48, colour);
    for name in ["clip.gif", "clip.mp4", "clip.webm"] {
        record(&home, &["Probe", "--data", "mod", "--turntable", "-o", name]);
        let frames = decoded(home.path(name));
        for (level, painted) in frames[0].get_pixel(80, 45).0.into_iter().zip(colour) {
            assert_near(level.into(), painted.into(), 5.0, name);
        }
    }
    let asked = "-v error -select_streams v -show_entries stream=color_space,color_primaries -of csv=p=0";
    for name in ["clip.mp4", "clip.webm"] {
        let tags = Command::new("ffprobe").args(asked.split(' ')).arg(home.path(name)).output().unwrap().stdout;
        assert_eq!(String::from_utf8_lossy(&tags).trim(), "bt709,bt709", "{name}");
    }
}

#[test]
fn a_good_run_complains_of_nothing_that_the_machine_lacks() {
    let home = Home::new();
    let mut command = home.command(&["record", "-o", "a.png", "--size", "64x64"]);
    let output = command.env_remove("XDG_RUNTIME_DIR").output().unwrap();
    assert_eq!(String::from_utf8_lossy(&output.stderr).trim(), "Wrote a.png");
}

#[cfg(unix)]
#[test]
fn an_mp4_takes_whichever_encoder_is_there() {
    use std::os::unix::fs::PermissionsExt;

    let home = Home::new();
    let with = |encoder: &str| {
        let script =
            format!("#!/bin/sh\ncase $* in *-encoders) echo ' V..... {encoder} ';; *) echo \"$*\" >&2; exit 1;; esac");
        home.write("bin/ffmpeg", script);
        fs::set_permissions(home.path("bin/ffmpeg"), fs::Permissions::from_mode(0o755)).unwrap();
        let mut command = home.command(&[&["record", "-o", "a.mp4"], &SHORT[..]].concat());
        Run::from(command.env("PATH", home.path("bin")).output().unwrap()).exits(1)
    };
    with("libopenh264").says("-c:v libopenh264");
    with("h264_nvenc").says("record a .webm instead");
}

#[test]
fn a_showcase_keeps_both_ships_within_the_frame() {
    let home = probe::home();
    probe::paint(&home, "ship/probe/probe_engine", 48, HULL);
    home.run(&["record", "Probe", "--data", "mod", "--size", "320x180", "--fps", "4", "-o", "a.apng"]).exits(0);
    for frame in apng(home.path("a.apng")) {
        let inside = imageops::crop_imm(&frame, 1, 1, 318, 178).to_image();
        assert!(count(&inside, HULL) > 100 && count(&inside, HULL) == count(&frame, HULL));
    }
}

#[test]
fn a_clip_shows_all_that_the_window_did_and_is_framed_alike_at_any_size() {
    let home = probe::home();
    home.write("mod/ships/mark.xml", "<ship name='Mark'><GFX sx='2' sy='2'>spare</GFX></ship>").write(
        "a.toml",
        "version = 3\nview = [800, 600]\n[scene]\nship = 'Probe'\ntargets = [{ ship = 'Mark', at = [0, 170] }]",
    );
    let mark = |[width, height]: [u32; 2]| {
        let size = format!("{width}x{height}");
        home.run(&["record", "--data", "mod", "--demo", "a.toml", "--size", &size, "-o", "a.png"]).exits(0);
        let still = picture(home.path("a.png"));
        assert_eq!(count(&imageops::crop_imm(&still, 0, 0, width, 1).to_image(), SPARE), 0, "it is cut at {size}");
        count(&still, SPARE) as f64 / f64::from(height).powi(2)
    };
    // The mark is a square of 36 px, which the camera enlarges by half, in a view that is 600 px high.
    for size in [[640, 360], [1280, 720], [800, 600]] {
        assert_near(mark(size).sqrt(), 1.5 * 36.0 / 600.0, 0.006, "the mark's share of the height");
    }
}

#[test]
fn a_bout_does_not_open_on_specks() {
    let home = probe::home();
    home.write("mod/ships/foe.xml", edited(&edited(probe::SHIP, ">probe<", ">spare<"), "\"Probe\"", "\"Foe\""));
    home.write("a.toml", "version = 3\n[scene]\nship = 'Probe'\n[scene.bout]\nopponents = [{ ship = 'Foe' }]");
    home.run(&["record", "--data", "mod", "--demo", "a.toml", "--seconds", "0.01", "-o", "a.png"]).exits(0);
    let still = picture(home.path("a.png"));
    assert!([HULL, SPARE].iter().all(|colour| count(&still, *colour) > 20 * 20));
}

#[test]
#[cfg(target_os = "linux")]
fn with_no_vulkan_it_draws_the_same_by_opengl_3_3() {
    let home = Home::new();
    for ship in ["Pelican", "Skua"] {
        let [vulkan, opengl] = [false, true].map(|hides_vulkan| {
            let mut command = home.command(&["record", ship, "--size", "320x180", "--seconds", "1", "-o", "a.png"]);
            command.envs(
                ["VK_ICD_FILENAMES", "VK_DRIVER_FILES"].map(|it| (it, "none")).into_iter().filter(|_| hides_vulkan),
            );
            command.env("MESA_GL_VERSION_OVERRIDE", "3.3").env("MESA_GLSL_VERSION_OVERRIDE", "330");
            command.env("MESA_EXTENSION_OVERRIDE", "-GL_ARB_compute_shader -GL_ARB_shader_storage_buffer_object");
            Run::from(command.output().unwrap()).exits(0);
            picture(home.path("a.png"))
        });
        assert!(difference(&vulkan, &RgbaImage::new(320, 180)) > 1000 && difference(&vulkan, &opengl) < 50, "{ship}");
    }
}

#[test]
fn without_ffmpeg_it_says_so() {
    let home = Home::new();
    Run::from(home.command(&["record", "-o", "a.mp4"]).env("PATH", "").output().unwrap()).exits(1).says("need ffmpeg");
    assert!(!home.path("a.mp4").exists());
}

#[cfg(unix)]
#[test]
fn an_interrupted_run_spoils_no_earlier_file_and_leaves_nothing_behind() {
    use std::process::Stdio;

    use crate::support::wait_for;

    let home = Home::new();
    home.write("out/clip.gif", "earlier");
    let mut run =
        home.command(&["record", "-o", "out/clip.gif", "--seconds", "900"]).stderr(Stdio::null()).spawn().unwrap();
    let files = || walkdir::WalkDir::new(home.path("out")).min_depth(1).into_iter().flatten();
    let sizes = || files().filter_map(|file| file.metadata().ok()).map(|file| file.len());
    wait_for("the first frames", || sizes().find(|size| *size > 10_000));
    Command::new("sh").args(["-c", "kill -INT $0", &run.id().to_string()]).status().unwrap();
    assert_eq!(run.wait().unwrap().code(), Some(1));
    assert_eq!((sizes().count(), read(home.path("out/clip.gif"))), (1, "earlier".to_owned()));
}

#[test]
fn a_demo_written_by_hand_is_flown_at_any_frame_rate_and_time_mod_shows_in_it() {
    let home = probe::home();
    home.write(probe::FILE, edited(probe::SHIP, "<slots>", "<time_mod>2</time_mod><slots>")).write(
        "turn.toml",
        "version = 1\nticks = 120\n[scene]\nship = 'probe'\n[controls]\n0 = 'left'\n60 = 'thrust primary'",
    );
    let end = |more: &[&str]| {
        let usual = "record --data mod --era 0.12 --demo turn.toml --size 320x240 -o a.apng --json".split(' ');
        home.json(&usual.chain(more.iter().copied()).collect::<Vec<_>>())
    };
    let quick = end(&["--fps", "7", "--time-mod", "off"]);
    let slow = end(&["--fps", "10"]);
    assert_eq!([&quick["frames"], &slow["frames"]], [14, 10]);
    assert_eq!(quick["position"], slow["position"]);
    assert_near(number(&slow["heading"]), 90.0, 1e-3, "the heading");

    let frames = apng(home.path("a.apng"));
    let shown = |frame: &RgbaImage| [HULL, ENGINE, BOLT].map(|colour| count(frame, colour) > 30);
    assert_eq!([shown(&frames[0]), shown(&frames[9])], [[true, false, false], [false, true, true]]);
}

#[test]
fn a_demo_says_when_its_data_has_changed() {
    let home = Home::new();
    home.write("old.toml", "version = 3\ndata = '0'\n[scene]\nship = 'Tern'");
    record(&home, &["--demo", "old.toml", "-o", "a.png"]).says("the data has changed");
}

#[test]
fn the_turntable_loops_without_a_seam_on_a_clear_background() {
    let home = Home::new();
    record(&home, &["Petrel", "--turntable", "--transparent", "-o", "a.apng"]);
    let frames = apng(home.path("a.apng"));
    assert_whole_and_moving(&frames);
    let steps: Vec<usize> =
        (0..FRAMES).map(|index| difference(&frames[index], &frames[(index + 1) % FRAMES])).collect();
    let (seam, others) = steps.split_last().unwrap();
    assert!(
        others.iter().any(|step| step * 3 > seam * 2) && others.iter().any(|step| step * 2 < seam * 3),
        "{steps:?}"
    );
    assert_eq!([frames[0][(0, 0)][3], frames[0][(80, 45)][3]], [0, 255]);
}

#[test]
fn each_overlay_adds_to_the_picture() {
    let home = Home::new();
    let still = |more: &[&str]| {
        home.run(&[&["record", "Petrel", "-o", "a.png"], more].concat()).exits(0);
        picture(home.path("a.png"))
    };
    let plain = still(&[]);
    for overlay in ["--hud", "--mounts", "--arcs", "--polygon", "--title"] {
        assert!(difference(&plain, &still(&[overlay])) > 100, "{overlay}");
    }
}

#[test]
fn against_puts_the_old_version_on_the_left_and_writes_what_changed() {
    let home = probe::home();
    home.copy(home.path("mod"), "old");
    home.write(probe::FILE, edited(&edited(probe::SHIP, ">probe<", ">spare<"), "<turn>90", "<turn>99"));
    home.run(&["record", "Probe", "--data", "mod", "--against", "old", "--turntable", "-o", "pr.png"]).exits(0);
    let both = picture(home.path("pr.png"));
    let shown = |left| {
        [HULL, SPARE].map(|colour| count(&imageops::crop_imm(&both, left, 0, 320, 360).to_image(), colour) > 1000)
    };
    assert_eq!([shown(0), shown(320)], [[true, false], [false, true]]);
    assert!((0..360).all(|y| both[(320, y)] == both[(320, 0)] && both[(320, y)] != both[(325, y)]), "no divider");
    assert!(read(home.path("pr.png.md")).contains("| Turn | 90 | 99 | +10.0% |"));
}

#[test]
fn against_follows_a_renamed_ship_over_an_older_game_and_sees_a_lost_slot() {
    let home = with_family();
    home.copy(home.path("mod"), "old").copy(home.path("game"), "older");
    home.edit(&format!("older/{DRIVE}"), "<speed>280", "<speed>200").edit(KITE, "<structure size=\"small\" />", "");
    home.over_game(&["rename", "Kite", "Harrier", "--in", "mod"]).exits(0);
    let against = ["--against", "old", "--against", "older", "--seconds", "0.1", "-o", "pr.png"];
    home.run(&[&["record", "Harrier", "--data", "game", "--data", "mod"], &against[..]].concat()).exits(0);
    let note = read(home.path("pr.png.md"));
    for words in ["renamed from Kite", "| Speed | 200 | 280 | +40.0% |", "It loses a small structure slot"] {
        assert!(note.contains(words), "{note}");
    }
}

#[test]
fn against_shows_the_slower_version_falling_behind() {
    let home = probe::home();
    home.copy(home.path("mod"), "old").write(probe::FILE, edited(probe::SHIP, "<speed>100", "<speed>40"));
    home.write("run.toml", "version = 1\nticks = 120\n[scene]\nship = 'Probe'\n[controls]\n0 = 'thrust'");
    let clip = ["--against", "old", "--size", "640x180", "--fps", "2", "-o", "pr.apng"];
    home.run(&[&["record", "--demo", "run.toml", "--data", "mod"], &clip[..]].concat()).exits(0);
    let last = apng(home.path("pr.apng")).pop().unwrap();
    let [before, after] = [0, 320].map(|left| {
        // The hull is part of the way from red to blue, and all else has some green.
        let is_ship = |x: &u32| last.get_pixel(left + x, 90)[1] == 0;
        (0..320).find(is_ship).expect("the ship is in the picture")
    });
    assert!(before > after + 10, "the ships are at {before} and {after}");
}

#[test]
fn a_sheet_looks_the_same_in_png_jpeg_and_avif() {
    let home = probe::home();
    let [png, avif, jpeg] = ["png", "avif", "jpg"].map(|kind| home.path(&format!("mod/gfx/ship/probe/probe.{kind}")));
    let hull = || {
        record(&home, &["Probe", "--data", "mod", "--turntable", "-o", "a.png"]);
        count(&picture(home.path("a.png")), HULL) as f64
    };
    let expected = hull();
    assert!(expected > 1000.0);
    let encoded = Command::new("avifenc").args(["--speed", "10"]).args([&png, &avif]).output();
    assert!(encoded.expect("avifenc is needed; `./dev test` installs it").status.success());
    let original = picture(&png);
    fs::remove_file(png).unwrap();
    assert_near(hull(), expected, 0.1 * expected, "red pixels from AVIF");

    fs::remove_file(avif).unwrap();
    image::DynamicImage::from(original).into_rgb8().save(jpeg).unwrap();
    assert!(hull() > expected, "with no alpha, the whole frame is red");
}

#[test]
fn a_small_sheet_and_a_large_one_both_show_the_artists_colour() {
    const COLOUR: [u8; 3] = [201, 100, 9];
    let home = probe::home();
    // They lie on either side of the size up to which a sheet is decoded from sRGB beforehand.
    for side in [256, 264] {
        probe::paint(&home, "ship/probe/probe", side, COLOUR);
        record(&home, &["Probe", "--data", "mod", "--turntable", "-o", "a.png"]);
        let is_true = |pixel: &&image::Rgba<u8>| (0..3).all(|channel| pixel[channel].abs_diff(COLOUR[channel]) <= 1);
        assert!(picture(home.path("a.png")).pixels().filter(is_true).count() > 500, "frames of {side} px");
    }
}

#[test]
fn a_line_up_draws_ships_to_one_scale() {
    let home = probe::home();
    probe::paint(&home, "ship/spare/spare", 96, SPARE);
    home.write("mod/ships/big.xml", "<ship name='Big'><GFX sx='2' sy='2'>spare</GFX></ship>");
    home.run(&["compare", "Probe", "Big", "--data", "mod", "--line-up", "a.png"]).exits(0);
    let both = picture(home.path("a.png"));
    assert_near(count(&both, SPARE) as f64 / count(&both, HULL) as f64, 4.0, 0.4, "the ratio of areas");
}

#[test]
fn a_models_markers_replace_the_xmls_mounts() {
    let home = Home::new();
    let file = "ships/shakedown/skua.xml";
    home.write("cases.json", r#"[{ "ship": "Skua", "heading": 0 }]"#);
    let mounts = || home.json(&["simulate", "cases.json", "--data", "mod"])[0]["mounts"].clone();
    home.write(&format!("mod/{file}"), read(fleet(file)));
    let marked = mounts();
    home.write(&format!("mod/{file}"), edited(&read(fleet(file)), "<weapon ", "<weapon x='500' "));
    assert!(number(&marked[0][0]) > 0.0 && mounts() == marked);
}

#[test]
#[ignore = "needs the reference files"]
fn reference_the_fractalcarrier_model_is_drawn() {
    let home = Home::new();
    let plugin = reference("corpus/plugins/fractalcarrier");
    let run = record(&home, &["--data", &plugin, "--turntable", "--transparent", "-o", "a.apng"]);
    assert!(!run.stderr.contains("Drawn as a stand-in"), "{}", run.stderr);
    assert_whole_and_moving(&apng(home.path("a.apng")));
}

#[test]
fn a_demo_of_version_1_ends_where_it_did() {
    let (home, text) = (Home::new(), include_str!("../fixtures/demo-1.toml"));
    let flown: toml::Table = text.parse().unwrap();
    home.write("old.toml", text);
    let replay = home.json(&["record", "--demo", "old.toml", "--fps", "1", "--size", "64x64", "-o", "a.gif", "--json"]);
    for axis in 0..2 {
        assert_near(number(&replay["position"][axis]), flown["end"][axis].as_float().unwrap(), 0.5, "the end");
    }
}
