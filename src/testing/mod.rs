//! Helpers for unit tests, and the fuzzer.

mod fuzz;

use proptest::test_runner::{Config, RngSeed};
use tempfile::TempDir;

use crate::{base::writer::own, data::prelude::*};

/// A proptest configuration that runs the same cases every time. `PROPTEST_CASES` and `PROPTEST_RNG_SEED` override it.
pub(crate) fn seeded(cases: u32) -> Config {
    let config = Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() };
    proptest::test_runner::contextualize_config(config)
}

/// The built-in fleet alone.
pub(crate) fn fleet() -> Catalogue {
    Catalogue::read(Layers::built_in(), Choices::default())
}

/// A temporary folder that holds `files`, each given as its path and its text.
pub(crate) fn folder(files: &[(&str, &str)]) -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(path, text)| own::write(&folder.path().join(path), text.as_bytes()).unwrap());
    folder
}

/// A plugin made of `files`, over the built-in fleet.
pub(crate) fn plugin(files: &[(&str, &str)]) -> (TempDir, Catalogue) {
    let folder = folder(files);
    let catalogue = Catalogue::open(&[folder.path().to_owned()]).unwrap();
    (folder, catalogue)
}

/// As [`plugin`], read by the rules of `era`.
pub(crate) fn plugin_in(era: Era, files: &[(&str, &str)]) -> (TempDir, Catalogue) {
    let (folder, found) = plugin(files);
    (folder, Catalogue::read(found.layers, Choices { era: Some(era), ..Choices::default() }))
}

/// Writes a change that must be allowed.
#[track_caller]
pub(crate) fn write(change: &crate::tools::change::Change) {
    change.write(&mut Layers::built_in()).unwrap();
}

/// Where Debian's `naev-data` puts Naev 0.8.2.
pub(crate) const NAEV: &str = "/usr/share/naev/dat";

/// A data root among the reference files, whose folder `SHAKEDOWN_REFERENCE` names.
pub(crate) fn corpus(root: &str) -> Catalogue {
    let folder = std::env::var("SHAKEDOWN_REFERENCE").expect("SHAKEDOWN_REFERENCE names the reference files");
    Catalogue::open(&[format!("{folder}/corpus/{root}").into()]).unwrap()
}
