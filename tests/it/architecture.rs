//! The order of the modules, and the docs' agreement with the code.

use std::path::Path;

use regex::Regex;
use shakedown::Code;

use crate::support::read;

#[test]
fn each_module_uses_only_those_declared_before_it() {
    let source = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let library = read(source.join("lib.rs"));
    let order: Vec<&str> = library.lines().filter_map(|line| line.strip_prefix("mod ")?.strip_suffix(';')).collect();
    // A path from the root, or a line of a `use crate::{…}` block.
    let direct = Regex::new(r"crate::(\w+)").unwrap();
    let block = Regex::new(r"(?s)\nuse crate::\{(.*?)\};").unwrap();
    let inner = Regex::new(r"::\{[^{}]*\}").unwrap();
    let item = Regex::new(r"(?:^|,)\s*(\w+)").unwrap();
    let mut uses = 0;
    for file in walkdir::WalkDir::new(&source).into_iter().map(Result::unwrap).filter(|file| file.path().is_file()) {
        let module = Path::new(file.path().strip_prefix(&source).unwrap().iter().next().unwrap()).file_stem().unwrap();
        let own = order.iter().position(|name| module == *name);
        let Some(own) = own.filter(|_| file.file_name() != "tests.rs") else { continue };
        let text = read(file.path());
        let code = text.split("#[cfg(test)]").next().unwrap();
        let grouped: String =
            block.captures_iter(code).map(|found| inner.replace_all(&found[1], "").into_owned()).collect();
        for found in direct.captures_iter(code).chain(item.captures_iter(&grouped)) {
            if let Some(used) = order.iter().position(|name| *name == &found[1]) {
                assert!(used <= own, "{} uses `{}`, which lies above it", file.path().display(), &found[1]);
                uses += 1;
            }
        }
    }
    assert!(uses > order.len(), "the patterns no longer match the code");
}

#[test]
fn the_docs_list_every_code_with_its_reason() {
    let page = read(Path::new(env!("CARGO_MANIFEST_DIR")).join("docs/check.md"));
    for code in Code::ALL {
        assert!(page.lines().any(|row| row.contains(&format!("`{code}`")) && row.contains(code.why())), "{code}");
    }
}
