//! Where each system's installers and Steam put the game's data, going by the game's `ndata::setup` and packaging
//! scripts.

use std::sync::LazyLock;

use regex::Regex;

use crate::base::prelude::*;

/// Data roots, under the home folder when they are relative.
const USUAL: &[&str] = if cfg!(target_os = "macos") {
    &["/Applications/Naev.app/Contents/Resources/dat", "Applications/Naev.app/Contents/Resources/dat"]
} else if cfg!(windows) {
    &[r"C:\Program Files\Naev\dat", r"C:\Program Files (x86)\Naev\dat", r"AppData\Local\Programs\Naev\dat"]
} else {
    &[
        "/usr/local/share/naev/dat",
        "/usr/share/naev/dat",
        "/usr/share/games/naev/dat",
        "/var/lib/flatpak/app/org.naev.Naev/current/active/files/share/naev/dat",
        ".local/share/flatpak/app/org.naev.Naev/current/active/files/share/naev/dat",
    ]
};

/// Steam's own folder, under the home folder when it is relative.
const STEAM: &[&str] = if cfg!(target_os = "macos") {
    &["Library/Application Support/Steam"]
} else if cfg!(windows) {
    &[r"C:\Program Files (x86)\Steam"]
} else {
    &[".local/share/Steam", ".steam/steam", ".var/app/com.valvesoftware.Steam/.local/share/Steam"]
};

/// Where the game's data lies in an unpacked AppImage, under an install's prefix, and in a macOS app.
pub(super) const PACKAGED: [&str; 3] = ["usr/share/naev/dat", "share/naev/dat", "Contents/Resources/dat"];

/// The game's data, if `top` is the top folder of a packaged game.
pub(super) fn packaged_in(top: &Path) -> Option<PathBuf> {
    PACKAGED.iter().map(|inner| top.join(inner)).find(|data| super::is_root(data))
}

/// The data roots to try. They need not exist.
pub(super) fn installs() -> &'static [PathBuf] {
    static INSTALLS: LazyLock<Vec<PathBuf>> = LazyLock::new(|| {
        let home = etcetera::home_dir().unwrap_or_default();
        let chosen = [r"Software\Naev", r"Software\WOW6432Node\Naev"].into_iter().flat_map(|key| registered(key, ""));
        let steams = STEAM.iter().map(|place| home.join(place)).chain(registered(r"Software\Valve\Steam", "SteamPath"));
        let usual = USUAL.iter().map(|place| home.join(place));
        usual.chain(chosen.map(|folder| folder.join("dat"))).chain(steams.flat_map(|steam| in_steam(&steam))).collect()
    });
    &INSTALLS
}

/// Where the game's data would be in each of the libraries that Steam at `steam` keeps, which may be on other drives.
fn in_steam(steam: &Path) -> Vec<PathBuf> {
    let Ok(list) = storage::read_text(&steam.join("steamapps/libraryfolders.vdf")) else {
        return in_library(steam).into();
    };
    let entry = Regex::new(r#""path"\s+"([^"]*)""#).expect("the pattern is valid");
    let others = entry.captures_iter(&list.text).map(|found| PathBuf::from(found[1].replace(r"\\", r"\")));
    [steam.to_owned()].into_iter().chain(others).flat_map(|library| in_library(&library)).collect()
}

fn in_library(library: &Path) -> [PathBuf; 2] {
    ["dat", "Naev.app/Contents/Resources/dat"].map(|data| library.join("steamapps/common/Naev").join(data))
}

/// The folders that an installer has noted in the registry, for this user or for all.
#[cfg(windows)]
fn registered(key: &str, value: &str) -> Vec<PathBuf> {
    let hives = [windows_registry::CURRENT_USER, windows_registry::LOCAL_MACHINE];
    hives.into_iter().filter_map(|hive| Some(hive.open(key).ok()?.get_string(value).ok()?.into())).collect()
}

#[cfg(not(windows))]
fn registered(_key: &str, _value: &str) -> Vec<PathBuf> {
    Vec::new()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_of_steams_libraries_is_looked_in() {
        let list = "\"libraryfolders\"\n{\n\t\"1\"\n\t{\n\t\t\"path\"\t\t\"D:\\\\Jeux vidéo\"\n\t\t\"label\"\t\t\"\"\n\t}\n}\n";
        let steam = crate::testing::folder(&[("steamapps/libraryfolders.vdf", list)]);
        let roots = in_steam(steam.path());
        for library in [steam.path(), Path::new(r"D:\Jeux vidéo")] {
            assert!(roots.contains(&library.join("steamapps/common/Naev/dat")), "{roots:?}");
        }
    }
}
