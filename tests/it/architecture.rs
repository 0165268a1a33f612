//! The order of the parts, and the docs' agreement with the code.

use std::path::Path;

use regex::Regex;
use shakedown::Code;

use crate::support::read;

/// From the bottom up.
const PARTS: [&str; 7] = ["base", "data", "model", "tools", "engine", "sandbox", "cli"];

/// The text of each file under `folder` of the source, without its closing module of tests.
fn code_in(folder: &str) -> Vec<(String, String)> {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("src").join(folder);
    let files = walkdir::WalkDir::new(folder).into_iter().map(Result::unwrap);
    let code: Vec<_> = files
        .filter(|file| file.path().is_file() && file.file_name() != "tests.rs")
        .map(|file| (file.path().display().to_string(), without_tests(&read(file.path()))))
        .collect();
    assert!(!code.is_empty());
    code
}

fn without_tests(text: &str) -> String {
    Regex::new(r"(?ms)^mod tests \{$.*?^\}$").unwrap().replace_all(text, "").into_owned()
}

/// The first name of each path in `code` that starts at the crate's root.
fn parts_used(code: &str) -> Vec<String> {
    let name = |text: &str| text.trim_start().split(|c: char| !c.is_alphanumeric()).next().unwrap().to_owned();
    let mut used = Vec::new();
    for rest in code.split("crate::").skip(1) {
        let mut depth = 0;
        used.push(name(rest));
        for (index, letter) in rest.char_indices() {
            depth += i32::from(letter == '{') - i32::from(letter == '}');
            match (depth, letter) {
                (0, _) => break,
                (1, '{' | ',') => used.push(name(&rest[index + 1..])),
                _ => {}
            }
        }
    }
    used.retain(|name| PARTS.contains(&name.as_str()));
    used
}

#[test]
fn uses_are_found_in_nested_groups_and_after_code_for_tests() {
    let code = "#[cfg(test)]\nmod tests;\nuse crate::{base::{a::{b, cli}, c}, model};\n\
        #[cfg(test)]\nmod tests {\n    use crate::sandbox;\n}\nfn f() { crate::engine::g() }\n";
    assert_eq!(parts_used(&without_tests(code)), ["base", "model", "engine"]);
}

#[test]
fn each_part_uses_only_those_below_it() {
    let library = read(Path::new(env!("CARGO_MANIFEST_DIR")).join("src/lib.rs"));
    let declared = library.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';'));
    assert_eq!(declared.filter(|name| *name != "testing").collect::<Vec<_>>(), PARTS);
    for (index, part) in PARTS.iter().enumerate() {
        for (file, code) in code_in(part) {
            for used in parts_used(&code) {
                assert!(PARTS[..=index].contains(&used.as_str()), "{file} uses `{used}`, which lies above it");
            }
        }
    }
}

#[test]
fn the_lower_parts_know_no_bevy_and_the_simulation_knows_no_renderer() {
    let renderer = r"egui|\b(view|hud|capture)::|\b(Sprite|Mesh2d|Camera2d|Visibility)\b|\bAssets<(Image|Mesh)>";
    // A public type may derive Bevy's traits, in the build that has Bevy.
    let derives =
        Regex::new(r#"#\[cfg_attr\(feature = "engine", derive.*|use bevy::prelude::\{Component, Reflect.*"#).unwrap();
    let rules = PARTS[..4].iter().map(|part| (*part, r"\bbevy\w*::")).chain([("engine/sim", renderer)]);
    for (folder, forbidden) in rules {
        let forbidden = Regex::new(forbidden).unwrap();
        for (file, code) in code_in(folder) {
            assert_eq!(forbidden.find(&derives.replace_all(&code, "")).map(|found| found.as_str()), None, "{file}");
        }
    }
}

#[test]
fn the_docs_list_every_code_with_its_reason() {
    let page = read(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/check.md"));
    for code in Code::ALL {
        assert!(page.lines().any(|row| row.contains(&format!("`{code}`")) && row.contains(code.why())), "{code}");
    }
}

/// Fails if any code outside the folders that are `allowed` matches `pattern`, or if none inside them does.
fn assert_only_in(allowed: &[&str], pattern: &str) {
    let pattern = Regex::new(pattern).unwrap();
    let is_product = |file: &String| !file.contains("/tests/") && !file.contains("/testing/");
    let users = code_in("").into_iter().filter(|(_, code)| pattern.is_match(code));
    let users: Vec<String> = users.map(|(file, _)| file.replace('\\', "/")).filter(is_product).collect();
    assert!(!users.is_empty());
    for file in users {
        assert!(allowed.iter().any(|folder| file.contains(&format!("src/{folder}/"))), "{file} has {pattern}");
    }
}

#[test]
fn only_the_writer_opens_a_file_for_writing_and_only_a_judged_change_reaches_it() {
    let calls = r"\bfs::(write|copy|rename|remove_\w+|create_dir\w*|set_permissions|hard_link)\b|\bsymlink\(";
    let openers = r"\bFile::(create|create_new|options)\b|\b(OpenOptions|DirBuilder|tempfile)\b|\.save_with_format\(";
    assert_only_in(&["base/writer"], &format!("{calls}|{openers}"));
    assert_only_in(&["base/writer", "tools/change"], r"\bTransaction\b");
}
