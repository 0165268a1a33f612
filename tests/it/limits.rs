//! Input beyond the limits is refused by name, and damaged input never panics.

use std::{fs, io::Write, process::Command};

use crate::support::{Home, Run, edited, fleet, read};

const TERN: &str = "mod/ships/shakedown/tern.xml";

/// `check` on `layer`. On Linux it may have 1 GB of memory.
fn check(home: &Home, layer: &str) -> Run {
    let mut command = home.command(&["check", "--data", layer]);
    if cfg!(target_os = "linux") {
        let mut capped = Command::new("prlimit");
        capped.arg("--data=1073741824").arg(command.get_program()).args(command.get_args()).current_dir(home.path(""));
        command = capped;
    }
    command.output().unwrap().into()
}

fn tern() -> String {
    read(fleet("ships/shakedown/tern.xml"))
}

#[test]
fn a_ship_beyond_any_limit_is_refused_by_name() {
    for (old, new) in [
        ("<tags>", format!("<!--{}--><tags>", " ".repeat(9 << 20))),
        ("<tags>", "<tags>".repeat(50_000)),
        ("<tags>", format!("<tags>{}", "<tag/>".repeat(200_000))),
        ("<slots>", format!("<slots>{}", "<weapon size='small'/>".repeat(5000))),
        ("sx=\"8\"", "sx=\"100000\"".to_owned()),
        ("<time_mod>0.9", "<time_mod>1000".to_owned()),
        ("<mass>24", "<mass>1e300".to_owned()),
    ] {
        let home = Home::new();
        home.write(TERN, edited(&tern(), old, &new));
        check(&home, "mod").exits(1).says("over-limit").says("tern.xml");
    }
}

#[test]
fn a_long_line_of_parents_is_refused() {
    let home = Home::new();
    for generation in 1..=40 {
        home.write(
            &format!("mod/ships/{generation}.xml"),
            format!("<ship name='{generation}' inherits='{}'/>", generation - 1),
        );
    }
    check(&home, "mod").exits(1).says("more than 32 levels of inheritance");
}

#[test]
fn an_image_that_claims_to_be_huge_is_refused_from_its_header() {
    let (home, mut bytes) = (Home::new(), Vec::new());
    let mut writer = png::Encoder::new(&mut bytes, 60_000, 60_000).write_header().unwrap();
    writer.write_chunk(png::chunk::IDAT, &[0; 16]).unwrap();
    drop(writer);
    home.write(TERN, tern()).write("mod/gfx/ship/tern/tern.webp", bytes);
    check(&home, "mod").exits(1).says("60000×60000").says("tern.webp");
}

#[test]
fn a_zip_that_expands_too_far_is_refused() {
    let home = Home::new();
    let mut zip = zip::ZipWriter::new(fs::File::create(home.path("bomb.zip")).unwrap());
    zip.start_file("ships/bomb.xml", zip::write::SimpleFileOptions::default()).unwrap();
    zip.write_all(&vec![b' '; 40 << 20]).unwrap();
    zip.finish().unwrap();
    check(&home, "bomb.zip").exits(1).says("larger than 8 MB").says("bomb.xml");
}

#[cfg(unix)]
#[test]
fn a_loop_of_links_is_read_once() {
    let home = Home::new();
    home.write(TERN, tern());
    std::os::unix::fs::symlink("..", home.path("mod/ships/shakedown/up")).unwrap();
    check(&home, "mod").exits(0).says("Checked 1 file ");
    std::os::unix::fs::symlink("knot.xml", home.path("mod/ships/knot.xml")).unwrap();
    check(&home, "mod").exits(1).says("knot.xml");
}

#[test]
#[cfg(feature = "engine")]
fn truncated_art_and_sound_are_reported_and_the_ship_still_records() {
    for (ship, file, words) in [
        ("Tern", "gfx/ship/tern/tern.webp", "cannot decode the image"),
        ("Tern", "snd/sounds/shakedown/engine_light.wav", "cannot play the sound"),
        ("Skua", "gfx/ship3d/Skua/skua.bin", "its buffer is too short"),
        ("Skua", "gfx/ship3d/Skua/skua.gltf", "not valid JSON"),
    ] {
        let home = Home::new();
        home.write(&format!("mod/{file}"), &fs::read(fleet(file)).unwrap()[..40]);
        home.run(&["record", ship, "--data", "mod", "-o", "a.png", "--size", "64x64"]).exits(0).says(words);
    }
}

#[test]
#[cfg(feature = "engine")]
fn a_ship_whose_every_number_is_nonsense_still_records() {
    let numbers = regex::Regex::new(r#"([>"])-?[0-9.]+([<"])"#).unwrap();
    for nonsense in ["NaN", "0", "-5", "1e12", "1e-300"] {
        let home = Home::new();
        home.copy(fleet("ships"), "mod/ships")
            .copy(fleet("outfits"), "mod/outfits")
            .copy(fleet("trails"), "mod/trails");
        for file in
            walkdir::WalkDir::new(home.path("mod")).into_iter().map(Result::unwrap).filter(|file| file.path().is_file())
        {
            let text = read(file.path());
            let (declaration, rest) = text.split_once('\n').unwrap();
            fs::write(
                file.path(),
                format!("{declaration}{}", numbers.replace_all(rest, format!("${{1}}{nonsense}${{2}}"))),
            )
            .unwrap();
        }
        let shown = ["--hud", "--mounts", "--size", "128x72", "--seconds", "1"];
        let run = home.run(&[&["record", "Albatross", "--data", "mod", "-o", "a.png"], &shown[..]].concat());
        // A number that cannot be read fails the answer, though the picture is still made.
        let code = i32::from(run.stderr.contains("error["));
        assert!(code == 1 || nonsense != "NaN");
        run.exits(code);
        assert_eq!(image::image_dimensions(home.path("a.png")).unwrap(), (128, 72));
    }
}
