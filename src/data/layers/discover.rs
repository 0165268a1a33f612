//! Where Naev and its plugins are installed on each platform.

use std::{env, path::PathBuf};

use etcetera::{BaseStrategy, base_strategy::choose_native_strategy};

/// Data roots to try, under the home folder when they are relative.
const INSTALLS: &[&str] = if cfg!(target_os = "macos") {
    &[
        "/Applications/Naev.app/Contents/Resources/dat",
        "Applications/Naev.app/Contents/Resources/dat",
        "Library/Application Support/Steam/steamapps/common/Naev/Naev.app/Contents/Resources/dat",
    ]
} else if cfg!(windows) {
    &[
        r"C:\Program Files\Naev\dat",
        r"C:\Program Files (x86)\Naev\dat",
        r"C:\Program Files (x86)\Steam\steamapps\common\Naev\dat",
        r"AppData\Local\Programs\Naev\dat",
    ]
} else {
    &[
        "/usr/local/share/naev/dat",
        "/usr/share/naev/dat",
        "/usr/share/games/naev/dat",
        "/var/lib/flatpak/app/org.naev.Naev/current/active/files/share/naev/dat",
        ".local/share/flatpak/app/org.naev.Naev/current/active/files/share/naev/dat",
        ".local/share/Steam/steamapps/common/Naev/dat",
    ]
};

fn installs() -> Vec<PathBuf> {
    let home = etcetera::home_dir().unwrap_or_default();
    INSTALLS.iter().map(|place| home.join(place)).collect()
}

/// The installed game's data. `SHAKEDOWN_NAEV` names another place, or none when it is empty.
pub(super) fn installed_game() -> Option<PathBuf> {
    match env::var_os("SHAKEDOWN_NAEV") {
        Some(place) => Some(PathBuf::from(place)).filter(|place| place.is_dir()),
        None => installs().into_iter().find(|root| root.join("VERSION").is_file()),
    }
}

/// Whether `place`, with links resolved, belongs to an installed game.
#[cfg(feature = "engine")]
pub(super) fn is_installed(place: &std::path::Path) -> bool {
    installs()
        .into_iter()
        .chain(installed_game())
        .filter_map(|root| root.canonicalize().ok())
        .any(|root| place.starts_with(root))
}

/// The folder in which the game looks for this user's plugins. It may not exist yet.
pub(crate) fn user_plugin_folder() -> Option<PathBuf> {
    let game = if cfg!(target_os = "macos") { "org.naev.Naev" } else { "naev" };
    Some(choose_native_strategy().ok()?.data_dir().join(game).join("plugins"))
}
