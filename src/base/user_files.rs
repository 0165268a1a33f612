//! The files that the sandbox makes for its user: where they go, and names for them that nothing else has.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use etcetera::BaseStrategy;
use serde::Serialize;

use super::storage;

/// The platform's folder for our settings and saved fits. `SHAKEDOWN_CONFIG` names another.
pub(crate) fn config_folder() -> Option<PathBuf> {
    std::env::var_os("SHAKEDOWN_CONFIG")
        .map(PathBuf::from)
        .or_else(|| Some(etcetera::base_strategy::choose_native_strategy().ok()?.config_dir().join("shakedown")))
}

/// `name` reduced to what is safe in a file name on every platform.
pub(crate) fn file_stem(name: &str) -> String {
    let words: Vec<&str> = name.split(|c: char| !c.is_alphanumeric()).filter(|word| !word.is_empty()).collect();
    let stem: String = words.join("_").to_lowercase().chars().take(60).collect();
    match stem.as_bytes() {
        [] => "unnamed".to_owned(),
        // Windows keeps these names for devices, whatever the extension.
        b"con" | b"prn" | b"aux" | b"nul" | [b'c', b'o', b'm', b'1'..=b'9'] | [b'l', b'p', b't', b'1'..=b'9'] => {
            stem + "_"
        }
        _ => stem,
    }
}

pub(crate) fn write_toml(path: &Path, value: &impl Serialize) -> io::Result<()> {
    storage::write(path, toml::to_string(value).map_err(io::Error::other)?.as_bytes())
}

/// A file name that nothing has, and that no other `NewName` in any process gets while this one lives.
pub(crate) struct NewName {
    pub path: PathBuf,
    /// A hidden file beside it, which holds the claim.
    claim: PathBuf,
}

impl NewName {
    /// The first of `name.extension`, `name-2.extension` and so on that is free in `folder`.
    pub fn claim(folder: &Path, name: &str, extension: &str) -> io::Result<Self> {
        fs::create_dir_all(folder)?;
        let stem = file_stem(name);
        let mut number = 0;
        loop {
            number += 1;
            let file = if number == 1 { format!("{stem}.{extension}") } else { format!("{stem}-{number}.{extension}") };
            let (path, claim) = (folder.join(&file), folder.join(format!(".{file}.claimed")));
            if path.exists() {
                continue;
            }
            match File::create_new(&claim).map(|_| Self { path, claim }) {
                // Its last holder may have finished between the two looks.
                Ok(name) if name.path.exists() => {}
                Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
                outcome => return outcome,
            }
        }
    }
}

impl Drop for NewName {
    fn drop(&mut self) {
        // A claim that stays behind only makes later names skip a number.
        let _ = fs::remove_file(&self.claim);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_stem_is_the_name_of_a_device() {
        assert_eq!(["Aux", "COM1", "Aux II", "?"].map(file_stem), ["aux_", "com1_", "aux_ii", "unnamed"]);
    }

    #[test]
    fn a_name_is_not_given_twice_even_before_its_file_is_written() {
        let folder = tempfile::tempdir().unwrap();
        let claim = || NewName::claim(folder.path(), "A b", "gif").unwrap();
        fs::write(folder.path().join("a_b.gif"), "").unwrap();
        let names = [claim(), claim()];
        assert_eq!(names.each_ref().map(|name| name.path.file_name().unwrap()), ["a_b-2.gif", "a_b-3.gif"]);
        drop(names);
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    }
}
