//! Where Naev and its plugins are installed on each platform.

use std::env;

use etcetera::{BaseStrategy, base_strategy::choose_native_strategy};
use semver::Version;

use super::installs::{installs, packaged_in};
use crate::{base::prelude::*, data::naev::Era};

/// The folder of plugins, within the user's folder.
pub(super) const PLUGINS: &str = "plugins";

fn version_of(game: &Path) -> Option<Version> {
    Version::parse(storage::read_text(&game.join("VERSION")).ok()?.text.trim().trim_start_matches('v')).ok()
}

/// The game with the highest version among `roots`, and the first of them if several tie.
fn newest(roots: Vec<PathBuf>) -> Option<PathBuf> {
    roots.into_iter().rev().filter(|root| root.join("VERSION").is_file()).max_by_key(|root| version_of(root))
}

/// The data of the newest installed game. `SHAKEDOWN_NAEV` names another place, or none when it is empty.
pub(super) fn installed_game() -> Option<PathBuf> {
    match env::var_os("SHAKEDOWN_NAEV") {
        Some(place) => {
            Some(PathBuf::from(place)).filter(|place| place.is_dir()).map(|top| packaged_in(&top).unwrap_or(top))
        }
        None => newest(installs().to_vec()),
    }
}

/// The era of the installed game.
pub(crate) fn installed_era() -> Option<Era> {
    Era::of_version(&version_of(&installed_game()?)?.to_string())
}

/// Whether `place`, with links resolved, belongs to an installed game. A portable game keeps the user's plugins in its
/// own folder, and those do not.
pub(super) fn is_installed(place: &Path) -> bool {
    let holds = |root: PathBuf| root.canonical().is_ok_and(|root| place.starts_with(root));
    installs().iter().cloned().chain(installed_game()).any(holds) && !user_plugin_folder().is_some_and(holds)
}

/// The folder in which the game looks for this user's plugins. It may not exist yet.
pub(crate) fn user_plugin_folder() -> Option<PathBuf> {
    Some(users_own_folder()?.join(PLUGINS))
}

/// The folder in which the installed game keeps this user's files.
pub(super) fn users_own_folder() -> Option<PathBuf> {
    let places = choose_native_strategy().ok()?;
    let game = installed_game();
    Some(user_folder(game.as_deref(), places.home_dir(), &places.data_dir(), cfg!(target_os = "macos")))
}

/// Where the game at `game` keeps a user's files, given the user's `home` and the platform's folder for `data`.
fn user_folder(game: Option<&Path>, home: &Path, data: &Path, is_macos: bool) -> PathBuf {
    let lies_in = |app: &str| game.is_some_and(|game| game.ancestors().any(|folder| folder.ends_with(app)));
    if let Some(folder) = game.and_then(portable_folder) {
        return folder;
    } else if lies_in("app/org.naev.Naev") {
        return home.join(".var/app/org.naev.Naev/data/naev");
    } else if !is_macos {
        return data.join("naev");
    }
    let era = game.and_then(version_of).and_then(|version| Era::of_version(&version.to_string()));
    let [own, old] = [era.unwrap_or(Era::BUILT_IN), Era::V0_12].map(|era| data.join(era.rules().macos_folder));
    // A newer game renames the old folder when it first starts, and until then the plugins are there.
    if !own.exists() && old.exists() { old } else { own }
}

/// A portable install names the user's folder in a `datapath.lua` beside the program.
fn portable_folder(game: &Path) -> Option<PathBuf> {
    let program = game.parent()?;
    let script = storage::read_text(&program.join("datapath.lua")).ok()?;
    let setting = regex::Regex::new(r#"(?m)^\s*datapath\s*=\s*["']([^"']+)["']"#).expect("the pattern is valid");
    Some(program.join(&setting.captures(&script.text)?[1]))
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    fn game(folder: &Path, version: &str) -> PathBuf {
        let root = folder.join(version);
        fs::create_dir(&root).unwrap();
        fs::write(root.join("VERSION"), version).unwrap();
        root
    }

    #[test]
    fn the_newest_game_is_preferred() {
        let folder = tempfile::tempdir().unwrap();
        let games =
            ["0.8.2", "0.13.0-beta.1", "0.13.1", "0.9.4", "unknown"].map(|version| game(folder.path(), version));
        assert_eq!(newest(games.to_vec()).as_ref(), Some(&games[2]));
    }

    #[test]
    fn a_portable_install_keeps_the_users_files_where_it_says() {
        let folder = tempfile::tempdir().unwrap();
        let (root, game) = (folder.path(), game(folder.path(), "0.12.6"));
        fs::write(root.join("datapath.lua"), "-- datapath = 'old'\r\ndatapath = \"naev-data/\"\r\n").unwrap();
        assert_eq!(user_folder(Some(&game), root, root, false), root.join("naev-data"));
    }

    #[test]
    fn on_macos_the_users_folder_goes_by_the_version_unless_it_is_not_renamed_yet() {
        let folder = tempfile::tempdir().unwrap();
        let data = folder.path();
        let games = ["0.12.6", "0.13.0"].map(|version| game(data, version));
        let folders = || games.each_ref().map(|game| user_folder(Some(game), data, data, true));
        assert_eq!(folders(), ["org.naev.Naev", "naev"].map(|name| data.join(name)));
        fs::create_dir(data.join("org.naev.Naev")).unwrap();
        assert_eq!(folders()[1], data.join("org.naev.Naev"));
    }
}
