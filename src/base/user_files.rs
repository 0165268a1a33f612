//! Where Shakedown keeps a user's settings, and the names that it gives to files.

use std::path::{Path, PathBuf};

use etcetera::BaseStrategy;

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

/// `stem`, and then `stem_2`, `stem_3` and so on, for choosing a name that is free.
pub(crate) fn numbered(stem: &str) -> impl Iterator<Item = String> {
    (1..).map(move |number| if number == 1 { stem.to_owned() } else { format!("{stem}_{number}") })
}

/// Whether `path` ends in one of `extensions`, in any letter case.
pub(crate) fn has_extension(path: &Path, extensions: &[&str]) -> bool {
    path.extension().is_some_and(|own| extensions.iter().any(|known| own.eq_ignore_ascii_case(known)))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_stem_is_the_name_of_a_device() {
        assert_eq!(["Aux", "COM1", "Aux II", "?"].map(file_stem), ["aux_", "com1_", "aux_ii", "unnamed"]);
    }
}
