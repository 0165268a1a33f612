//! `check` must agree on which files are well formed with libxml2, the game's parser, which is run as `xmllint`.

use std::{collections::BTreeSet, fs, process::Command};

use crate::support::{Home, edited, fleet, list, read};

/// What a mutation may put into a file: markup, whole and in part, and characters at the edges of what XML allows.
#[rustfmt::skip]
const PIECES: &[&str] = &[
    "<", ">", "&", "\"", "'", "=", "/", "?", "!", "-", "--", ";", ".", "1", "x", " ", "\t", "\r", "\n", "]]>", "]]",
    "&amp;", "&amp", "&nbsp;", "&#12;", "&#0;", "&#65;", "&#x41;", "&#X41;", "&#+65;", "&#;", "&#xD800;", "&#xFFFE;",
    "&#x110000;", "\0", "\u{c}", "\u{1b}", "\u{7f}", "\u{85}", "\u{a0}", "é", "×", "·", "\u{301}", "’", "\u{feff}",
    "\u{ffff}", "🚀", "<!-- a -->", "<!-- a -- b -->", "<!-- a --->", "<!--", "<![CDATA[<]]>", "<![cdata[a]]>",
    "<![CDATA[", "<?a b?>", "<??>", "<?xml version='1.0'?>", "<!DOCTYPE ship>", "<!doctype ship>", "<a/>", "<a/ >",
    "<a>", "</a>", "<1/>", " a='1'", "a='1'", " a=1", " a", " a='<'", " a='1' a='2'",
];

/// Knuth's linear congruential generator, so that every run makes the same files.
struct Dice(u64);

impl Dice {
    fn below(&mut self, bound: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % bound
    }

    fn mutate(&mut self, mut bytes: Vec<u8>) -> Vec<u8> {
        // Most bytes are plain text, so half of the changes are aimed at the markup.
        let marks: Vec<usize> = (0..bytes.len()).filter(|at| b"<>\"=/? ".contains(&bytes[*at])).collect();
        let at = if self.below(2) == 0 { marks[self.below(marks.len())] } else { self.below(bytes.len()) };
        let piece = PIECES[self.below(PIECES.len())].as_bytes().to_vec();
        let (removed, added) = match self.below(10) {
            0 => (1, Vec::new()),
            1 => (1 + self.below(20), Vec::new()),
            2 => (1, vec![self.below(256) as u8]),
            3 | 4 => (1, piece),
            _ => (0, piece),
        };
        bytes.splice(at..bytes.len().min(at + removed), added);
        bytes
    }
}

/// Requires the same verdict from both on each of `files`, which lie in `mod`. Returns those that are refused.
fn refused_by_both(home: &Home, files: &[String]) -> BTreeSet<String> {
    let judged = Command::new("xmllint").args(["--noout", "--nonet"]).args(files).current_dir(home.path("")).output();
    let judged = judged.expect("xmllint is needed; `./dev test` installs it");
    let complaints = String::from_utf8_lossy(&judged.stderr);
    let refusals = complaints.lines().filter(|line| line.starts_with("mod/") && line.contains(": parser error : "));
    let refused: BTreeSet<String> = refusals.map(|line| line.split(':').next().unwrap().to_owned()).collect();

    // Most of the files have other errors, such as a name used twice, so only these codes count.
    let findings = home.run(&["check", "mod", "--json"]).json();
    let malformed: BTreeSet<String> = list(&findings)
        .iter()
        .filter(|one| one["severity"] == "error" && (one["code"] == "malformed" || one["code"] == "bad-encoding"))
        .map(|one| one["file"].as_str().unwrap().replace('\\', "/"))
        .collect();

    let describe = |file: &String| {
        let verdict = if refused.contains(file) { "only xmllint refuses" } else { "only `check` refuses" };
        format!("{verdict} {file}: {}", fs::read(home.path(file)).unwrap().escape_ascii())
    };
    let disputed: Vec<String> = refused.symmetric_difference(&malformed).map(describe).collect();
    assert!(disputed.is_empty(), "{}", disputed.join("\n\n"));
    refused
}

/// Writes the Petrel once for each change, and returns the files.
fn petrels(home: &Home, changes: &[(&str, &str)]) -> Vec<String> {
    let petrel = read(fleet("ships/shakedown/petrel.xml"));
    let write = |(index, (old, new)): (usize, &(&str, &str))| {
        let file = format!("mod/ships/{index}.xml");
        home.write(&file, edited(&petrel, old, new));
        file
    };
    changes.iter().enumerate().map(write).collect()
}

#[test]
fn both_refuse_what_a_lenient_parser_would_read() {
    let home = Home::new();
    let files = petrels(
        &home,
        &[
            (r#"x="33" y="0""#, r#"x="7"y="0""#),
            ("escort", "&#12;"),
            ("escort", "]]>"),
            ("escort", "\u{1b}[31m"),
            ("name=\"Petrel", "name=\"&#27;Petrel"),
            ("<tags>", "<!-- a -- b --><tags>"),
            ("<?xml", " <?xml"),
            ("UTF-8", "UTF-9"),
            ("</ship>", "</ship>\u{a0}"),
        ],
    );
    assert_eq!(refused_by_both(&home, &files).len(), files.len());
}

#[test]
fn both_accept_what_is_rare_but_well_formed() {
    let home = Home::new();
    let files = petrels(
        &home,
        &[
            (r#"x="33" y="0""#, "x = '7'\n\ty='0'"),
            ("escort", "]]&gt; ]] > &#9;&#x1F680;\u{85}"),
            ("escort", "<![CDATA[<&#12;]]>"),
            ("name=\"Petrel", "name=\"]]>Petrel"),
            ("<tags>", "<!-- &#12; - ]]> --><?editor folded?><tags>"),
            ("<?xml", "\u{feff}<?xml"),
            ("<ship ", "<!DOCTYPE ship><ship "),
            ("</ship>", "</ship >\r\n<!-- end -->"),
        ],
    );
    assert_eq!(refused_by_both(&home, &files), BTreeSet::new());
}

#[test]
fn both_refuse_the_same_mutations_of_the_fleet() {
    const MUTATIONS: usize = 600;
    let originals = [
        "ships/shakedown/tern.xml",
        "outfits/shakedown/pulse_cannon.xml",
        "slots/shakedown/engines.xml",
        "trails/shakedown/ion.xml",
        "factions/shakedown/guild.xml",
        "vehicles/shakedown/army.xml",
    ];
    let (home, mut dice) = (Home::new(), Dice(1));
    let write = |(index, original): (usize, &&str)| {
        let file = format!("mod/{}/{index}.xml", original.split('/').next().unwrap());
        home.write(&file, dice.mutate(fs::read(fleet(original)).unwrap()));
        file
    };
    let files: Vec<String> = originals.iter().cycle().take(MUTATIONS).enumerate().map(write).collect();
    let refused = refused_by_both(&home, &files).len();
    assert!((MUTATIONS / 10..MUTATIONS * 9 / 10).contains(&refused), "one verdict is hardly tried: {refused} refused");
}
